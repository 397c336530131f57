use jam_clock::{Beats, Frames, Seconds, TempoError, TempoMap};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A loop of 64 beats at 113 bpm, which is not a whole number of frames.
fn parade() -> TempoMap {
    TempoMap::new(113.0)
        .unwrap()
        .with_loop(Beats(64.0))
        .unwrap()
}

#[test]
fn loop_1000_starts_on_the_frame_nearest_its_exact_time() {
    // 64 beats at 113 bpm are 1,631,150.44 frames.
    assert_eq!(parade().frame_of(Beats(64.0)), Frames(1_631_150));
    assert_eq!(parade().frame_of(Beats(64_000.0)), Frames(1_631_150_442));
}

#[test]
fn a_tempo_change_repeats_in_each_loop() {
    let map = TempoMap::new(60.0)
        .unwrap()
        .with_tempo_change(Beats(4.0), 120.0)
        .unwrap()
        .with_loop(Beats(8.0))
        .unwrap();

    // Four beats of 1 s and four of 0.5 s make a loop of 6 s.
    let times = [4.0, 8.0, 12.0, 14.0].map(|beat| map.time_of(Beats(beat)).0);
    assert_eq!(times, [4.0, 6.0, 10.0, 11.0]);
    assert_eq!(map.bpm_at(Beats(9.0)), 60.0);
    assert_eq!(map.bpm_at(Beats(13.0)), 120.0);
}

#[test]
fn a_speed_change_moves_only_later_beats_and_replaces_later_plans() {
    let mut map = TempoMap::default()
        .with_offset(Seconds(1.0))
        .unwrap()
        .starting_at(Seconds(10.0), 1.0);

    map.set_speed(Beats(8.0), 0.5);
    // This replaces the change at beat 8, and is limited to a speed of 2.
    map.set_speed(Beats(4.0), 9.0);

    let times = [-2.0, 0.0, 4.0, 12.0].map(|beat| map.time_of(Beats(beat)).0);
    assert_eq!(times, [10.0, 11.0, 13.0, 15.0]);
    assert_eq!(map.speed_at(Seconds(13.0)), 2.0);
}

#[test]
fn senseless_values_are_refused() {
    assert_eq!(TempoMap::new(0.0), Err(TempoError::Bpm(0.0)));
    assert!(TempoMap::new(f64::NAN).is_err());
    assert_eq!(
        parade().with_beats_per_bar(0),
        Err(TempoError::BeatsPerBar(0))
    );
    assert_eq!(
        parade().with_tempo_change(Beats(0.0), 90.0),
        Err(TempoError::ChangeOrder(0.0))
    );
    assert_eq!(
        parade().with_tempo_change(Beats(64.0), 90.0),
        Err(TempoError::ChangePastLoop(64.0))
    );
}

prop_compose! {
    /// A looping song with up to two tempo changes and up to four speed changes.
    fn any_map()(
        bpms in prop::collection::vec(40.0..300.0, 1..4),
        speeds in prop::collection::vec((0.0..500.0, 0.5..2.0), 0..5),
        offset in -1.0..3.0,
        start in 0.0..1000.0,
    ) -> TempoMap {
        let mut map = TempoMap::new(bpms[0]).unwrap().with_offset(Seconds(offset)).unwrap();
        for (index, &bpm) in bpms.iter().enumerate().skip(1) {
            map = map.with_tempo_change(Beats(index as f64 * 7.5), bpm).unwrap();
        }
        map = map.with_loop(Beats(32.0)).unwrap().starting_at(Seconds(start), 1.0);
        for (beat, speed) in speeds {
            map.set_speed(Beats(beat), speed);
        }
        map
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn beats_and_frames_convert_both_ways(
        map in any_map(),
        frame in 0..2_000_000_000_i64,
        beat in -8.0..1e5,
    ) {
        let beat_of_frame = map.beat_at(Frames(frame).to_seconds());
        prop_assert_eq!(map.frame_of(beat_of_frame), Frames(frame));

        let time_of_beat = map.time_of(Beats(beat));
        prop_assert!((map.beat_at(time_of_beat).0 - beat).abs() < 1e-7);
        prop_assert!(map.time_of(Beats(beat + 0.001)) > time_of_beat);
    }

    #[test]
    fn a_stored_map_is_the_same_map(map in any_map()) {
        let json = serde_json::to_string(&map).unwrap();
        let restored: TempoMap = serde_json::from_str(&json).unwrap();
        prop_assert_eq!(restored, map);
    }
}
