use jam_rhythm::jam_clock::{Beats, Seconds, TempoMap};
use jam_rhythm::{Bus, Rhythm};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn beats(rhythm: Rhythm, up_to: f64) -> Vec<f64> {
    rhythm
        .between(Beats(f64::NEG_INFINITY), Beats(up_to))
        .map(|step| step.beat.0)
        .collect()
}

#[test]
fn a_stalled_frame_delivers_every_beat_it_skipped() {
    let mut bus = Bus::new();
    bus.subscribe(Beats(2.0), ());
    assert_eq!(
        bus.advance_to(Beats(7.5))
            .map(|event| event.index)
            .collect::<Vec<_>>(),
        [0, 1, 2, 3]
    );
    assert_eq!(bus.advance_to(Beats(3.0)).count(), 0);
}

#[test]
fn each_kind_of_rhythm_has_its_beats() {
    let map = TempoMap::default()
        .with_beats_per_bar(3)
        .unwrap()
        .with_loop(Beats(6.0))
        .unwrap();
    assert_eq!(
        beats(Rhythm::every(Beats(2.0)).shifted(Beats(1.0)), 5.0),
        [1.0, 3.0, 5.0]
    );
    assert_eq!(beats(Rhythm::every(Beats(0.25)), 0.6), [0.0, 0.25, 0.5]);
    assert_eq!(beats(Rhythm::bars(&map), 7.0), [0.0, 3.0, 6.0]);
    assert_eq!(beats(Rhythm::loops(&map), 12.0), [0.0, 6.0, 12.0]);
    assert_eq!(
        beats(Rhythm::pattern("x..x | ..x.", Beats(0.5)), 5.5),
        [0.0, 1.5, 3.0, 4.0, 5.5]
    );
    assert_eq!(beats(Rhythm::pattern("....", Beats(1.0)), 99.0), []);
    assert_eq!(beats(Rhythm::once(Beats(2.5)), 99.0), [2.5]);
}

#[test]
fn a_pattern_is_on_for_the_whole_of_a_hit_step() {
    let rhythm = Rhythm::pattern("xx.", Beats(1.0));
    assert_eq!(
        [0.0, 1.9, 2.0, 3.0, -0.5].map(|beat| rhythm.is_on(Beats(beat))),
        [true, true, false, true, false]
    );
}

#[test]
fn an_early_event_keeps_its_own_beat_and_a_late_subscriber_misses_none_ahead() {
    let mut bus = Bus::new();
    assert_eq!(bus.advance_to(Beats(4.5)).count(), 0);
    let bell = bus.subscribe(Rhythm::every(Beats(1.0)).early(Beats(2.0)), ());
    assert_eq!(
        bus.advance_to(Beats(5.0))
            .map(|event| event.beat.0)
            .collect::<Vec<_>>(),
        [5.0, 6.0, 7.0]
    );
    bus.unsubscribe(bell);
    assert_eq!(bus.advance_to(Beats(50.0)).count(), 0);
}

fn any_rhythm() -> impl Strategy<Value = Rhythm> {
    let step = prop::sample::select(vec![0.1, 0.25, 1.0 / 3.0, 1.0, 4.0]);
    ("[x.]{1,9}", step, 0..8_u8, 0..3_u8).prop_map(|(pattern, step, phase, lead)| {
        Rhythm::pattern(&pattern, Beats(step))
            .shifted(Beats(f64::from(phase) / 2.0))
            .early(Beats(lead.into()))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn each_event_comes_exactly_once_and_in_order_however_time_is_sliced(
        rhythms in prop::collection::vec(any_rhythm(), 1..5),
        slices in prop::collection::vec(prop_oneof![Just(0.0), Just(0.25), 0.0..0.02, 0.0..5.0], 1..80),
    ) {
        let mut map = TempoMap::default().with_loop(Beats(8.0)).unwrap();
        map.set_speed(Beats(8.0), 1.7);
        let mut sliced = Bus::new();
        for (index, &rhythm) in rhythms.iter().enumerate() {
            sliced.subscribe(rhythm, index);
        }
        let mut whole = sliced.clone();

        let (mut time, mut reached) = (Seconds(0.0), Beats(f64::NEG_INFINITY));
        let (mut events, mut windows) = (Vec::new(), Vec::new());
        for slice in slices {
            time += Seconds(slice);
            events.extend(sliced.advance_to(map.beat_at(time)));
            windows.extend(rhythms[0].between(reached, map.beat_at(time)).map(|step| step.index));
            reached = map.beat_at(time);
        }
        prop_assert_eq!(&events, &whole.advance_to(reached).collect::<Vec<_>>());
        let first: Vec<u64> = events.iter().filter(|event| event.value == 0).map(|event| event.index).collect();
        prop_assert_eq!(&first, &(0..first.len() as u64).collect::<Vec<_>>());
        prop_assert_eq!(first, windows);
    }
}
