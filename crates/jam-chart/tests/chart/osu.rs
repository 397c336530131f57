//! osu!'s beatmaps.

use crate::{assert_refused, bar_lines, names, times};
use jam_chart::jam_clock::Beats;
use jam_chart::{Chart, NoteKind};

pub const SAMPLE: &str = "osu file format v14\n\n[General]\nAudioFilename: audio.mp3\nMode: 3\n\n\
    [Metadata]\nTitle:Keys\nVersion:4K Hard\n\n[Difficulty]\nCircleSize:4\nSliderMultiplier:1\n\n\
    [TimingPoints]\n1000,500,4,1,0,100,1,0\n1500,-50,4,1,0,100,0,0\n3600,250,3,1,0,100,1,0\n\n\
    [HitObjects]\n64,192,1000,1,0,0:0:0:0:\n192,192,2003,1,0,0:0:0:0:\n\
    320,192,3500,128,0,4100:0:0:0:0:\n448,192,3850,1,0,0:0:0:0:\n";

fn parse(text: &str) -> Chart {
    Chart::parse("a.osu", text.as_bytes()).unwrap()
}

#[test]
fn each_note_keeps_its_millisecond_and_has_the_lane_of_its_x() {
    let chart = parse(SAMPLE);

    assert_eq!(times(&chart), [1.0, 2.003, 3.5, 3.85]);
    let notes = chart.tracks()[0].notes();
    assert_eq!(
        Vec::from_iter(notes.iter().map(|note| note.lane)),
        [0, 1, 2, 3]
    );
    assert_eq!(notes[2].kind, NoteKind::Hold);
    assert!((chart.tempo().time_of(notes[2].end()).0 - 4.1).abs() < 1e-9);
    assert_eq!(
        (chart.title(), names(&chart)),
        (Some("Keys"), vec!["4K Hard"])
    );
}

#[test]
fn an_inherited_point_changes_no_tempo_and_an_uninherited_one_starts_a_bar() {
    let chart = parse(SAMPLE);

    let time_of = |beat: f64| (chart.tempo().time_of(Beats(beat)).0 * 1e3).round();
    assert_eq!(
        bar_lines::<4>(&chart).map(time_of),
        [1000.0, 3000.0, 3600.0, 4350.0]
    );
}

#[test]
fn a_note_before_the_first_timing_point_is_played() {
    let chart = parse(&SAMPLE.replace("64,192,1000", "64,192,250"));

    assert_eq!(times(&chart)[0], 0.25);
    assert!(chart.tracks()[0].notes()[0].beat.0 >= 0.0);
}

#[test]
fn a_slider_is_a_hold_whose_length_follows_the_inherited_speed() {
    let text = SAMPLE
        .replace("Mode: 3", "Mode: 0")
        .replace("192,192,2003,1,0,0:0:0:0:", "0,0,2000,2,0,L|100:0,1,100");

    let slider = parse(&text).tracks()[0].notes()[1];

    assert_eq!((slider.kind, slider.length.0), (NoteKind::Hold, 0.5));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    assert_eq!(
        parse(&format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"))),
        parse(SAMPLE)
    );
}

#[test]
fn a_senseless_or_cut_off_file_is_refused_with_its_line() {
    assert_refused(
        "a.osu",
        &SAMPLE[..SAMPLE.len() - 20],
        "a.osu:24: `448,19` makes no sense here, or is cut off.",
    );
    assert_refused(
        "a.osu",
        SAMPLE.split("[HitObjects]").next().unwrap(),
        "a.osu: it has no [HitObjects]",
    );
    assert_refused("a.osu", "<html>", "a.osu:1: a beatmap starts with");
}
