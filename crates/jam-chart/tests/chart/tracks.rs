//! Finding a track's notes in a performance.

use jam_chart::jam_clock::{Beats, Jump, TempoMap};
use jam_chart::{Note, Track};

fn track() -> Track {
    Track::new(
        "a",
        [
            Note::hold(Beats(1.0), 0, Beats(6.0)),
            Note::tap(Beats(0.0), 1),
            Note::tap(Beats(5.0), 2),
        ],
    )
}

fn beats(notes: Vec<Note>) -> Vec<f64> {
    notes.iter().map(|note| note.beat.0).collect()
}

#[test]
fn notes_come_again_in_each_lap_of_a_loop() {
    let map = TempoMap::default().with_loop(Beats(8.0)).unwrap();

    assert_eq!(
        beats(track().starting_in(&map, Beats(5.0)..Beats(17.0))),
        [5.0, 8.0, 9.0, 13.0, 16.0]
    );
}

#[test]
fn a_window_has_the_long_notes_that_began_before_it() {
    let map = TempoMap::default();

    assert_eq!(
        beats(track().sounding_in(&map, Beats(4.0)..Beats(6.0))),
        [1.0, 5.0]
    );
    assert_eq!(
        beats(track().sounding_in(&map, Beats(7.0)..Beats(9.0))),
        [0.0; 0]
    );
}

#[test]
fn a_seek_cuts_a_hold_short_and_skips_the_notes_between() {
    let mut map = TempoMap::default();
    map.seek(Beats(4.5), Jump::new(Beats(0.0)).at(Beats(2.0)))
        .unwrap();

    let notes = track().starting_in(&map, Beats(0.0)..Beats(99.0));

    assert_eq!(notes[1].length, Beats(1.0));
    assert_eq!(beats(notes), [0.0, 1.0, 2.5]);
}

#[test]
fn a_stored_track_keeps_its_form() {
    let stored = r#"{"name":"a","difficulty":null,"level":null,"lanes":null,"sections":[[[0.0,0.0,1,127,0],[1.0,6.0,0,127,1],[5.0,0.0,2,127,0]]]}"#;

    assert_eq!(serde_json::to_string(&track()).unwrap(), stored);
    assert_eq!(serde_json::from_str::<Track>(stored).unwrap(), track());
}
