use jam_rhythm::jam_clock::{Beats, Seconds, TempoMap};
use jam_rhythm::{Grade, Judge, Timing};

fn grade(map: &TempoMap, error_ms: f64) -> Grade {
    Judge::default().grade(Timing::nearest_beat(
        map,
        map.time_of(Beats(8.0)) + Seconds::from_millis(error_ms),
    ))
}

#[test]
fn windows_are_in_real_time_until_the_beat_is_too_short_for_them() {
    use Grade::*;
    let slow = TempoMap::default();
    assert_eq!(
        [44.0, -46.0, 89.0, -91.0, 134.0, 136.0].map(|ms| grade(&slow, ms)),
        [Perfect, Great, Great, Okay, Okay, Miss]
    );
    // A beat is 250 ms: Great ends at 62.5 and Okay at 83.3.
    let fast = slow.starting_at(Seconds(0.0), 2.0);
    assert_eq!(
        [44.0, 62.0, 63.0, -83.0, -84.0].map(|ms| grade(&fast, ms)),
        [Perfect, Great, Okay, Okay, Miss]
    );
}

#[test]
fn a_beat_takes_one_press_and_a_new_song_has_new_beats() {
    let (mut judge, map) = (Judge::default(), TempoMap::default());
    assert_eq!(
        judge.grade(Timing::nearest_beat(&map, Seconds(0.98))),
        Grade::Perfect
    );
    assert_eq!(
        judge.grade(Timing::nearest_beat(&map, Seconds(1.0))),
        Grade::Miss
    );
    let next = map.starting_at(Seconds(10.0), 1.0);
    assert_eq!(
        judge.grade(Timing::nearest_beat(&next, Seconds(11.0))),
        Grade::Perfect
    );
}

#[test]
fn a_beat_with_no_press_is_reported_once_when_its_window_closes() {
    let (mut judge, map) = (Judge::default(), TempoMap::default());
    let unplayed = |judge: &mut Judge, now| {
        judge
            .unplayed(&map, Seconds(now))
            .map(f64::from)
            .collect::<Vec<_>>()
    };
    assert_eq!(unplayed(&mut judge, 0.0), []);
    judge.grade(Timing::nearest_beat(&map, Seconds(0.5)));
    assert_eq!(unplayed(&mut judge, 1.13), [0.0]);
    assert_eq!(unplayed(&mut judge, 1.14), [2.0]);
    assert_eq!(unplayed(&mut judge, 2.2), [3.0, 4.0]);
}
