use jam_rhythm::jam_clock::{Beats, Seconds, TempoMap};
use jam_rhythm::{Bus, Rhythm};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const BEFORE_EVERYTHING: Beats = Beats(f64::NEG_INFINITY);

/// All of a rhythm's beats up to and including `up_to`.
fn beats(rhythm: Rhythm, up_to: f64) -> Vec<f64> {
    rhythm
        .between(BEFORE_EVERYTHING, Beats(up_to))
        .map(|step| step.beat.0)
        .collect()
}

#[test]
fn a_stalled_frame_delivers_every_beat_it_skipped() {
    let mut bus = Bus::new();
    bus.subscribe(Beats(2.0), ());

    let events = bus.advance_to(Beats(7.5));

    let indices: Vec<u64> = events.map(|event| event.index).collect();
    assert_eq!(indices, [0, 1, 2, 3]);
    // Going back delivers nothing again.
    assert_eq!(bus.advance_to(Beats(3.0)).count(), 0);
}

#[test]
fn each_kind_of_rhythm_has_its_beats() {
    let odd_beats = Rhythm::every(Beats(2.0)).shifted(Beats(1.0));
    assert_eq!(beats(odd_beats, 5.0), [1.0, 3.0, 5.0]);
    assert_eq!(beats(Rhythm::every(Beats(0.25)), 0.6), [0.0, 0.25, 0.5]);
    assert_eq!(beats(Rhythm::once(Beats(2.5)), 99.0), [2.5]);

    let waltz = TempoMap::default()
        .with_beats_per_bar(3)
        .unwrap()
        .with_loop(Beats(6.0))
        .unwrap();
    assert_eq!(beats(Rhythm::bars(&waltz), 7.0), [0.0, 3.0, 6.0]);
    assert_eq!(beats(Rhythm::loops(&waltz), 12.0), [0.0, 6.0, 12.0]);

    let tresillo = Rhythm::pattern("x..x | ..x.", Beats(0.5));
    assert_eq!(beats(tresillo, 5.5), [0.0, 1.5, 3.0, 4.0, 5.5]);
    assert_eq!(beats(Rhythm::pattern("....", Beats(1.0)), 99.0), []);
}

#[test]
fn a_pattern_is_on_for_the_whole_of_a_hit_step() {
    let rhythm = Rhythm::pattern("xx.", Beats(1.0));

    assert!(rhythm.is_on(Beats(0.0)));
    assert!(rhythm.is_on(Beats(1.9)));
    assert!(!rhythm.is_on(Beats(2.0)));
    assert!(rhythm.is_on(Beats(3.0)));
    assert!(!rhythm.is_on(Beats(-0.5)));
}

#[test]
fn an_early_event_keeps_its_own_beat_and_a_late_subscriber_misses_none_ahead() {
    let mut bus = Bus::new();
    assert_eq!(bus.advance_to(Beats(4.5)).count(), 0);

    // Beats 5 and 6 were due at 3 and 4, before this subscription, but they still lie ahead.
    let bell = bus.subscribe(Rhythm::every(Beats(1.0)).early(Beats(2.0)), ());
    let events = bus.advance_to(Beats(5.0));

    let delivered: Vec<f64> = events.map(|event| event.beat.0).collect();
    assert_eq!(delivered, [5.0, 6.0, 7.0]);

    bus.unsubscribe(bell);
    assert_eq!(bus.advance_to(Beats(50.0)).count(), 0);
}

prop_compose! {
    /// A pattern of up to nine steps, which may be shifted and delivered early.
    fn any_rhythm()(
        pattern in "[x.]{1,9}",
        step in prop::sample::select(vec![0.1, 0.25, 1.0 / 3.0, 1.0, 4.0]),
        shift_in_half_beats in 0..8_u8,
        lead in 0..3_u8,
    ) -> Rhythm {
        Rhythm::pattern(&pattern, Beats(step))
            .shifted(Beats(f64::from(shift_in_half_beats) / 2.0))
            .early(Beats(f64::from(lead)))
    }
}

/// How many seconds a frame lasts: no time, exactly half a beat, a usual time, or a stall.
fn any_frame_time() -> impl Strategy<Value = f64> {
    prop_oneof![Just(0.0), Just(0.25), 0.0..0.02, 0.0..5.0]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn each_event_comes_exactly_once_and_in_order_however_time_is_sliced(
        rhythms in prop::collection::vec(any_rhythm(), 1..5),
        frame_times in prop::collection::vec(any_frame_time(), 1..80),
    ) {
        let mut map = TempoMap::default().with_loop(Beats(8.0)).unwrap();
        map.set_speed(Beats(8.0), 1.7);
        let mut bus = Bus::new();
        for (number, &rhythm) in rhythms.iter().enumerate() {
            bus.subscribe(rhythm, number);
        }
        let mut one_step_bus = bus.clone();

        // Go frame by frame, with the bus and also with the first rhythm alone.
        let mut time = Seconds(0.0);
        let mut reached = BEFORE_EVERYTHING;
        let mut events = Vec::new();
        let mut indices_from_between = Vec::new();
        for frame_time in frame_times {
            time += Seconds(frame_time);
            let beat = map.beat_at(time);
            events.extend(bus.advance_to(beat));
            indices_from_between.extend(rhythms[0].between(reached, beat).map(|step| step.index));
            reached = beat;
        }

        let events_in_one_step: Vec<_> = one_step_bus.advance_to(reached).collect();
        prop_assert_eq!(&events, &events_in_one_step);

        let indices_from_bus: Vec<u64> = events
            .iter()
            .filter(|event| event.value == 0)
            .map(|event| event.index)
            .collect();
        let counting_up: Vec<u64> = (0..indices_from_bus.len() as u64).collect();
        prop_assert_eq!(&indices_from_bus, &counting_up);
        prop_assert_eq!(indices_from_bus, indices_from_between);
    }
}

#[test]
fn a_single_beat_is_on_only_while_it_lasts() {
    let once = Rhythm::once(Beats(4.0));

    let is_on = [-1.0, 3.9, 4.0, 4.9, 5.0].map(|beat| once.is_on(Beats(beat)));

    assert_eq!(is_on, [false, false, true, true, false]);
}
