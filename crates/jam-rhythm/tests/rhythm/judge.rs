use jam_rhythm::jam_clock::{Beats, Seconds, TempoMap};
use jam_rhythm::{Grade, Judge, Timing};

/// What a new judge makes of a press that is `error_ms` late for a beat.
fn grade_of_error(map: &TempoMap, error_ms: f64) -> Grade {
    let time = map.time_of(Beats(8.0)) + Seconds::from_millis(error_ms);
    press(&mut Judge::default(), map, time)
}

fn press(judge: &mut Judge, map: &TempoMap, time: Seconds) -> Grade {
    judge.grade(Timing::nearest_beat(map, time))
}

fn unplayed(judge: &mut Judge, map: &TempoMap, now: Seconds) -> Vec<f64> {
    judge.unplayed(map, now).map(f64::from).collect()
}

#[test]
fn the_default_windows_end_at_45_90_and_135_ms() {
    let map = TempoMap::default();

    assert_eq!(grade_of_error(&map, 44.0), Grade::Perfect);
    assert_eq!(grade_of_error(&map, -46.0), Grade::Great);
    assert_eq!(grade_of_error(&map, 89.0), Grade::Great);
    assert_eq!(grade_of_error(&map, -91.0), Grade::Okay);
    assert_eq!(grade_of_error(&map, 134.0), Grade::Okay);
    assert_eq!(grade_of_error(&map, 136.0), Grade::Miss);
}

#[test]
fn windows_narrow_when_the_beat_is_too_short_for_them() {
    // At double speed a beat is 250 ms: Great ends at 62.5 and Okay at 83.3.
    let map = TempoMap::default().starting_at(Seconds(0.0), 2.0);

    assert_eq!(grade_of_error(&map, 44.0), Grade::Perfect);
    assert_eq!(grade_of_error(&map, 62.0), Grade::Great);
    assert_eq!(grade_of_error(&map, 63.0), Grade::Okay);
    assert_eq!(grade_of_error(&map, -83.0), Grade::Okay);
    assert_eq!(grade_of_error(&map, -84.0), Grade::Miss);
}

#[test]
fn a_beat_takes_one_press_and_a_new_song_has_new_beats() {
    let mut judge = Judge::default();
    let song = TempoMap::default();
    let next_song = TempoMap::default().starting_at(Seconds(10.0), 1.0);

    // All three presses are for beat 2.
    assert_eq!(press(&mut judge, &song, Seconds(0.98)), Grade::Perfect);
    assert_eq!(press(&mut judge, &song, Seconds(1.0)), Grade::Miss);
    assert_eq!(press(&mut judge, &next_song, Seconds(11.0)), Grade::Perfect);
}

#[test]
fn a_beat_with_no_press_is_reported_once_when_its_window_closes() {
    let mut judge = Judge::default();
    let map = TempoMap::default();
    assert_eq!(unplayed(&mut judge, &map, Seconds(0.0)), []);

    // Only beat 1 is pressed. The window of beat 2 closes at 1.135 s.
    press(&mut judge, &map, Seconds(0.5));

    assert_eq!(unplayed(&mut judge, &map, Seconds(1.13)), [0.0]);
    assert_eq!(unplayed(&mut judge, &map, Seconds(1.14)), [2.0]);
    assert_eq!(unplayed(&mut judge, &map, Seconds(2.2)), [3.0, 4.0]);
}
