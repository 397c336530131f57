use jam_clock::{Beats, Frames, Seconds, TempoError, TempoMap, Transport};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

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
    let times = [4.0, 8.0, 12.0, 14.0].map(|beat| map.time_of(Beats(beat)).0);
    assert_eq!(times, [4.0, 6.0, 10.0, 11.0]);
    assert_eq!(
        [map.bpm_at(Beats(9.0)), map.bpm_at(Beats(13.0))],
        [60.0, 120.0]
    );
}

#[test]
fn a_speed_change_moves_only_later_beats_and_replaces_later_plans() {
    let mut map = TempoMap::default()
        .with_offset(Seconds(1.0))
        .unwrap()
        .starting_at(Seconds(10.0), 1.0);
    map.set_speed(Beats(8.0), 0.5);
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

#[test]
fn a_resumed_transport_holds_until_its_frame_is_heard() {
    let transport = Transport::paused(Seconds(3.0)).resumed(Seconds(10.0));
    assert_eq!(
        [9.0, 10.0, 10.5].map(|stream| transport.time_at(Seconds(stream)).0),
        [3.0, 3.0, 3.5]
    );
    assert_eq!(transport.frame_at(Frames(479_999)), None);
    assert_eq!(transport.frame_at(Frames(480_001)), Some(Frames(144_001)));
}

prop_compose! {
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
        speeds.into_iter().for_each(|(beat, speed)| map.set_speed(Beats(beat), speed));
        map
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn beats_and_frames_convert_both_ways(map in any_map(), frame in 0..2_000_000_000_i64, beat in -8.0..1e5) {
        prop_assert_eq!(map.frame_of(map.beat_at(Frames(frame).to_seconds())), Frames(frame));
        prop_assert!((map.beat_at(map.time_of(Beats(beat))).0 - beat).abs() < 1e-7);
        prop_assert!(map.time_of(Beats(beat + 0.001)) > map.time_of(Beats(beat)));
    }

    #[test]
    fn a_stored_map_is_the_same_map(map in any_map()) {
        prop_assert_eq!(serde_json::from_str::<TempoMap>(&serde_json::to_string(&map).unwrap()).unwrap(), map);
    }
}
