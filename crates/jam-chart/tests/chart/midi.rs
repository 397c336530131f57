//! MIDI files, and Frets on Fire's.

use crate::{assert_refused, bar_lines, names, times};
use jam_chart::jam_clock::Beats;
use jam_chart::{Chart, ChartError, NoteKind};

/// 96 ticks to a beat.
const BEAT: u8 = 96;
const END: [u8; 4] = [0, 0xff, 0x2f, 0];

/// A file of type 1. Each track is its events' bytes, without the end marker.
pub fn file(division: [u8; 2], tracks: &[&[u8]]) -> Vec<u8> {
    let mut bytes = b"MThd\0\0\0\x06\0\x01\0".to_vec();
    bytes.push(tracks.len() as u8);
    bytes.extend(division);
    for track in tracks {
        bytes.extend(b"MTrk");
        bytes.extend((track.len() as u32 + 4).to_be_bytes());
        bytes.extend(*track);
        bytes.extend(END);
    }
    bytes
}

fn parse(tracks: &[&[u8]]) -> Chart {
    Chart::parse("song.MID", &file([0, BEAT], tracks)).unwrap()
}

/// A meta event, `delta` ticks after the one before.
fn meta(delta: u8, kind: u8, data: &[u8]) -> Vec<u8> {
    [&[delta, 0xff, kind, data.len() as u8], data].concat()
}

fn tempo(delta: u8, microseconds: u32) -> Vec<u8> {
    meta(delta, 0x51, &microseconds.to_be_bytes()[1..])
}

/// Four notes of a beat each, in running status, which end by a velocity of 0.
const SCALE: [u8; 25] = [
    0, 0x90, 60, 100, BEAT, 60, 0, 0, 62, 90, BEAT, 62, 0, 0, 64, 80, BEAT, 64, 0, 0, 65, 70, BEAT,
    65, 0,
];

/// A file with a little of everything.
pub fn sample() -> Vec<u8> {
    let conductor = [
        meta(0, 3, b"Tune"),
        tempo(0, 600_000),
        meta(0, 0x58, &[7, 3, 24, 8]),
        meta(BEAT, 6, b"drop"),
    ];
    file(
        [0, BEAT],
        &[
            &conductor.concat(),
            &SCALE,
            &[0, 0xb9, 7, 100, 0, 0x99, 36, 99, 5, 0xe9, 0, 0],
        ],
    )
}

#[test]
fn notes_keep_their_keys_lengths_and_velocities() {
    let chart = parse(&[&SCALE]);

    let notes = chart.tracks()[0].notes().iter();
    let notes: Vec<_> = notes
        .map(|note| (note.beat.0, note.length.0, note.lane, note.velocity))
        .collect();
    assert_eq!(
        notes,
        [
            (0.0, 1.0, 60, 100),
            (1.0, 1.0, 62, 90),
            (2.0, 1.0, 64, 80),
            (3.0, 1.0, 65, 70)
        ]
    );
    assert_eq!(times(&chart), [0.0, 0.5, 1.0, 1.5]);
}

#[test]
fn a_tempo_on_any_track_times_all_of_them() {
    let chart = parse(&[&SCALE, &tempo(BEAT, 250_000), &tempo(BEAT + 24, 1_000_000)]);

    assert_eq!(times(&chart), [0.0, 0.5, 1.3125, 2.3125]);
}

#[test]
fn smpte_ticks_are_times_whatever_the_tempo() {
    // 24 frames a second, of 8 ticks each.
    let bytes = file([-24_i8 as u8, 8], &[&SCALE, &tempo(50, 250_000)]);

    assert_eq!(
        times(&Chart::parse("a.mid", &bytes).unwrap()),
        [0.0, 0.5, 1.0, 1.5]
    );
}

#[test]
fn overlapping_notes_of_one_key_end_in_the_order_that_they_began() {
    let chart = parse(&[&[0, 0x90, 60, 9, 48, 60, 9, 48, 0x80, 60, 0, 96, 60, 0]]);

    let lengths: Vec<_> = chart.tracks()[0]
        .notes()
        .iter()
        .map(|note| note.length.0)
        .collect();
    assert_eq!(lengths, [1.0, 1.5]);
}

#[test]
fn running_status_goes_on_past_a_meta_event() {
    let chart = parse(&[&[&SCALE[..7], &meta(0, 5, b"la"), &SCALE[7..]].concat()]);

    assert_eq!(chart.tracks()[0].notes().len(), 4);
    assert_eq!(chart.lyrics(), [(Beats(1.0), "la".to_owned())]);
}

#[test]
fn the_title_the_metre_and_the_markers_are_kept_and_the_rest_is_reported() {
    let chart = Chart::parse("a.mid", &sample()).unwrap();

    assert_eq!(chart.title(), Some("Tune"));
    assert_eq!(names(&chart), ["channel 1", "drums"]);
    assert_eq!(bar_lines(&chart), [0.0, 3.5, 7.0]);
    let marker = chart
        .tempo()
        .markers_in(Beats(0.0)..Beats(9.0))
        .next()
        .unwrap();
    assert_eq!((marker.name, marker.beat), ("drop", Beats(1.0)));
    assert_eq!(
        chart.left_out(),
        ["1 pitch bends", "1 changes of controller or instrument"]
    );
}

#[test]
fn a_metre_that_starts_within_a_bar_cuts_that_short() {
    let chart = parse(&[&meta(BEAT, 0x58, &[3, 2, 24, 8])]);

    assert_eq!(bar_lines(&chart), [0.0, 1.0, 4.0, 7.0]);
}

#[test]
fn one_track_with_several_channels_is_split_and_twin_names_are_numbered() {
    let two_channels = [meta(0, 3, b"Band"), vec![0, 0x90, 60, 9, 0, 0x99, 36, 9]].concat();
    let named = [meta(0, 3, b"Fl\xf6te"), SCALE.to_vec()].concat();

    let chart = parse(&[&[], &two_channels, &named, &named]);

    assert_eq!(
        names(&chart),
        [
            "Band (channel 1)",
            "Band (drums)",
            "Fl\u{fffd}te",
            "Fl\u{fffd}te 2"
        ]
    );
    assert_eq!(
        chart.warnings(),
        ["has 1 notes that never end, which last to the end of their track"]
    );
    assert_eq!(chart.left_out(), ["the letters that are not UTF-8"]);
}

#[test]
fn a_riff_wrapper_unknown_chunks_and_trailing_bytes_are_passed_over() {
    let plain = file([0, BEAT], &[&SCALE]);
    let odd = [
        b"RIFF\0\0\0\0RMIDdata\0\0\0\0",
        &plain[..14],
        b"XFIH\0\0\0\x02ab",
        &plain[14..],
        b"\0\0\0",
    ]
    .concat();

    assert_eq!(Chart::parse("a.mid", &odd), Chart::parse("a.mid", &plain));
}

#[test]
fn a_file_that_was_saved_twice_over_is_read_once() {
    assert_eq!(
        Chart::parse("a.mid", &sample().repeat(2)),
        Chart::parse("a.mid", &sample())
    );
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_refused() {
    let whole = sample();

    for length in 0..whole.len() {
        assert_refused("a.mid", &whole[..length], "a.mid: ");
    }
    assert_refused(
        "a.mid",
        &whole[..70],
        "a.mid: track 2 is damaged or cut off at byte 69.",
    );
}

#[test]
fn a_senseless_file_is_refused_with_the_place() {
    let refuse =
        |track: &[u8], expected| assert_refused("a.mid", file([0, BEAT], &[track]), expected);

    refuse(
        &[0, 60, 100],
        "a.mid: track 1 is damaged or cut off at byte 22.",
    );
    refuse(
        &tempo(7, 0),
        "a.mid: track 1 has a beat of no length at tick 7.",
    );
    refuse(
        &[0xff, 0xff, 0xff, 0x7f, 0x99, 36, 9],
        "a.mid: track \"drums\" has a note at beat 2796203, past the limit",
    );
    assert_refused("a.mid", file([0, 0], &[]), "a.mid: it is not a MIDI file");
    assert_refused(
        "a.mid",
        vec![0; Chart::MAX_BYTES + 1],
        "a.mid: it is larger than the limit of 32 MB.",
    );
}

#[test]
fn frets_on_fire_has_five_lanes_for_each_difficulty_and_a_delay() {
    let keys = [
        0, 0x90, 96, 9, 0, 61, 9, 0, 116, 9, 12, 96, 0, 84, 61, 0, 0, 116, 0,
    ];
    let midi = file(
        [0, BEAT],
        &[&[meta(0, 3, b"PART GUITAR"), keys.to_vec()].concat()],
    );
    let read = |file: &str| match file {
        "a/song.ini" => Ok(b"\xef\xbb\xbf[song]\r\nName = Riff\r\ndelay = 250\r\n".to_vec()),
        "a/notes.mid" => Ok(midi.clone()),
        _ => Err(ChartError::new("missing")),
    };

    let chart = Chart::parse_with("a/song.ini", read).unwrap();

    assert_eq!(names(&chart), ["PART GUITAR Easy", "PART GUITAR Expert"]);
    assert_eq!((chart.title(), times(&chart)), (Some("Riff"), vec![0.25]));
    let easy = chart.tracks()[0].notes()[0];
    assert_eq!((easy.lane, easy.kind), (1, NoteKind::Hold));
    let hardest = chart.track("PART GUITAR").unwrap().notes()[0];
    assert_eq!((hardest.lane, hardest.kind), (0, NoteKind::Tap));
    assert_eq!(
        chart.left_out(),
        ["1 notes that are on no fret, such as star power"]
    );
}
