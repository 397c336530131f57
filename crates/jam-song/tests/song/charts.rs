//! `notes`, and the other commands on a chart.

use crate::{Studio, drum};

const STEPS: &str = "#MUSIC:It's loud.wav;#OFFSET:-0.25;#BPMS:0=120,2=60;#BANNER:b.png;\n\
    #NOTES:dance-single::Easy:1::\n0010\n0000\n2000\n3000\n;#NOTES:dance-single::Hard:5::\n0000\nM000\n0000\n0000\n;";

fn studio() -> Studio {
    let studio = Studio::new();
    studio.record("It's loud.wav", 3.25, drum(120.0, 0.25));
    std::fs::write(studio.0.path().join("steps.sm"), STEPS).unwrap();
    studio
}

#[test]
fn notes_are_printed_in_time_order_for_a_chart_or_its_folder() {
    let studio = studio();

    let printed = studio.run("notes steps.sm").unwrap();

    let expected = [
        r#"{"t":0.25,"beat":0.0,"length":0.0,"track":"dance-single Easy","lane":2,"velocity":127,"kind":"tap","t_end":0.25}"#,
        r#"{"t":0.75,"beat":1.0,"length":0.0,"track":"dance-single Hard","lane":0,"velocity":127,"kind":"mine","t_end":0.75}"#,
        r#"{"t":1.25,"beat":2.0,"length":1.0,"track":"dance-single Easy","lane":0,"velocity":127,"kind":"hold","t_end":2.25}"#,
    ];
    assert_eq!(Vec::from_iter(printed.lines()), expected);
    assert_eq!(studio.run("notes ."), Ok(printed));
}

#[test]
fn detect_writes_a_manifest_that_plays_the_chart_as_it_is() {
    let studio = studio();

    let manifest = studio.run("detect steps.sm").unwrap();

    std::fs::write(studio.0.path().join("song.toml"), &manifest).unwrap();
    assert_eq!(studio.run("notes song.toml"), studio.run("notes steps.sm"));
    assert_eq!(studio.run("detect ."), Ok(manifest));
}

#[test]
fn check_lists_the_tracks_and_what_was_left_out() {
    let report = studio().run("check steps.sm --plot plot.png").unwrap();

    assert!(
        report.contains("track \"dance-single Easy\": 2 notes on 4 lanes"),
        "{report}"
    );
    assert!(
        report.contains("note: left out of steps.sm: the tags #BANNER."),
        "{report}"
    );
}

#[test]
fn a_chart_is_never_overwritten() {
    let error = studio().run("render . -o steps.sm").unwrap_err();

    assert!(error.contains("is part of the song"), "{error}");
}
