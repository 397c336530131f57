//! `jam-song render` and `check` on songs that branch. At 120 bpm a bar is two seconds.

use crate::Studio;
use crate::check::assert_warns;
use crate::render::render;
use std::f64::consts::TAU;

const SONG: &str = "
bpm = 120
layer = [{ name = 'band' }]
section = [
    { name = 'intro', bars = 1, then = 'verse', files = { band = 'intro.wav' } },
    { name = 'verse', bars = 2, files = { band = 'verse.wav' } },
    { name = 'fill', bars = 1, metre = '7/8', files = { band = 'fill.wav' } },
    { name = 'outro', bars = 1, then = 'end', files = { band = 'outro.wav' } },
]
marker = [{ name = 'drop', section = 'verse', beat = 1.5 }]
transition = [{ to = 'outro', via = 'fill' }]
";

/// A note that swells from silence, and has died away after `seconds`.
fn note(hz: f64, seconds: f64) -> impl Fn(f64) -> f64 {
    move |time| 0.3 * (TAU * hz * time).sin() * (TAU / 2.0 * time / seconds).sin()
}

/// The files of [`SONG`], each with a tail of a second, and `manifest`.
fn studio(manifest: &str) -> Studio {
    let studio = Studio::new();
    for (name, hz, seconds) in [
        ("intro", 110.0, 3.0),
        ("verse", 220.0, 5.0),
        ("fill", 330.0, 2.75),
        ("outro", 440.0, 3.0),
    ] {
        studio.record(&format!("{name}.wav"), seconds, note(hz, seconds));
    }
    studio.manifest(manifest, &[]);
    studio
}

fn logged(studio: &Studio, flags: &str) -> Vec<String> {
    render(studio, &format!("--log log.jsonl {flags}"));
    let log = std::fs::read_to_string(studio.0.path().join("log.jsonl")).unwrap();
    log.lines().map(str::to_owned).collect()
}

#[test]
fn the_log_has_each_section_bar_beat_and_marker_up_to_the_songs_end() {
    let log = logged(&studio(SONG), "--go 5:outro --from 5");

    let expected = [
        r#"{"t":0.0,"beat":5.0,"event":"section","name":"verse"}"#,
        r#"{"t":0.0,"beat":5.0,"event":"beat"}"#,
        r#"{"t":0.25,"beat":5.5,"event":"marker","name":"drop"}"#,
        r#"{"t":0.5,"beat":6.0,"event":"beat"}"#,
        r#"{"t":1.0,"beat":7.0,"event":"beat"}"#,
        r#"{"t":1.5,"beat":8.0,"event":"section","name":"fill"}"#,
        r#"{"t":1.5,"beat":8.0,"event":"bar"}"#,
        r#"{"t":1.5,"beat":8.0,"event":"beat"}"#,
        r#"{"t":2.0,"beat":9.0,"event":"beat"}"#,
        r#"{"t":2.5,"beat":10.0,"event":"beat"}"#,
        r#"{"t":3.0,"beat":11.0,"event":"beat"}"#,
        r#"{"t":3.25,"beat":11.5,"event":"section","name":"outro"}"#,
        r#"{"t":3.25,"beat":11.5,"event":"bar"}"#,
        r#"{"t":3.25,"beat":11.5,"event":"beat"}"#,
        r#"{"t":3.75,"beat":12.5,"event":"beat"}"#,
        r#"{"t":4.25,"beat":13.5,"event":"beat"}"#,
        r#"{"t":4.75,"beat":14.5,"event":"beat"}"#,
    ];
    assert_eq!(log, expected);
}

#[test]
fn a_request_needs_a_lead_of_100_ms() {
    let studio = studio(SONG);
    let fill_begins = |flags| {
        let log = logged(&studio, flags);
        log.into_iter().find(|line| line.contains("fill")).unwrap()
    };

    assert!(fill_begins("--go 7.8:outro").contains(r#""beat":8.0"#));
    assert!(fill_begins("--go 7.81:outro").contains(r#""beat":12.0"#));
}

#[test]
fn by_default_a_render_lasts_until_the_music_comes_round_or_has_rung_out() {
    let studio = studio(SONG);
    let seconds = |flags| render(&studio, flags).samples.len() as f64 / 48_000.0;

    assert_eq!(seconds(""), 6.0);
    assert_eq!(seconds("--go 5:outro"), 4.0 + 1.75 + 3.0);
}

#[test]
fn a_render_from_a_beat_is_the_rest_of_the_whole_at_any_speed() {
    let studio = studio(SONG);
    for (speed, frames_per_beat) in [(1.0, 24_000), (1.5, 16_000)] {
        let flags = format!("--go 17:outro --click --speed {speed}");

        let whole = render(&studio, &flags).samples;
        let rest = render(&studio, &format!("{flags} --from 19")).samples;

        assert!(rest == whole[19 * frames_per_beat..], "speed {speed}");
    }
}

#[test]
fn a_request_or_a_start_that_makes_no_sense_is_refused() {
    let studio = studio(SONG);
    let error = |flags| {
        let arguments = format!("render song.toml -o out.wav {flags}");
        studio.run(&arguments).unwrap_err()
    };

    assert!(error("--go 4:otro").contains(r#"Did you mean "outro"?"#));
    assert!(error("--go outro").contains("like 16:chorus"));
    assert!(error("--go -4:outro").contains("for the beat, use 0 to"));
    assert!(error("--go 0:outro --from 50").contains("beat 50 lies outside"));
    assert!(error("--log verse.wav").contains("is part of the song"));
    assert!(!studio.0.path().join("out.wav").exists());
}

#[test]
fn a_clean_song_has_its_sections_listed_and_no_warning() {
    let report = studio(SONG).run("check --strict song.toml").unwrap();

    let fill = "fill: 120 bpm, 1 bar of 7/8, a tail of 1.00 s, a fill";
    for expected in ["band (verse.wav)", "(outro)", fill] {
        assert!(report.contains(expected), "no {expected:?} in {report}");
    }
}

#[test]
fn a_section_with_no_way_in_or_out_gets_a_warning() {
    let studio = studio(&SONG.replace("to = 'outro', via", "from = 'intro', to = 'outro', via"));
    assert_warns(&studio, r#"section "verse" is a dead end"#);

    studio.manifest(&SONG.replace(", via = 'fill'", ""), &[]);
    assert_warns(&studio, r#"section "fill" is unreachable"#);
}

#[test]
fn a_click_at_a_seam_that_only_a_request_leads_to_gets_a_warning() {
    let studio = studio(SONG);
    // The fill now starts at the top of a wave.
    studio.record("fill.wav", 2.75, |time| {
        0.3 * (TAU * 50.0 * time).cos() * (1.0 - time / 2.75)
    });

    assert_warns(&studio, r#""verse" or "fill" or "outro" into "fill""#);
}

#[test]
fn a_tail_that_is_cut_gets_a_warning() {
    let studio = studio(&SONG.replace("bars = 2,", "bars = 2, tail = false,"));
    assert_warns(&studio, r#"cut off after section "verse". Set tail = true"#);

    studio.manifest(SONG, &[]);
    studio.record("outro.wav", 2.5, note(440.0, 3.0));
    assert_warns(&studio, "its file ends while it still sounds");

    let plain = "bpm = 120\nbars = 2";
    studio.manifest(plain, &["verse"]);
    assert_warns(&studio, "If that is its tail, set tail = true.");
    studio.manifest(&format!("{plain}\ntail = true"), &["verse"]);
    studio.run("check --strict song.toml").unwrap();
}

#[test]
fn the_plot_shows_a_tail_in_proportion() {
    /// The colours of the backdrop.
    const BARS: [u8; 3] = [243, 245, 249];
    const TAIL: [u8; 3] = [200, 238, 208];
    let studio = studio("");
    studio.manifest("bpm = 120\nbars = 2\ntail = true", &["verse"]);

    studio.run("check song.toml --plot song.png").unwrap();

    let file = std::fs::read(studio.0.path().join("song.png")).unwrap();
    let decoder = png::Decoder::new(std::io::Cursor::new(file));
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let row_length = reader.next_frame(&mut bytes).unwrap().line_size;
    let count = |row: &[u8], color| row.chunks(3).filter(|&pixel| pixel == color).count() as f64;
    // The lane's top row lies above the waveform.
    let mut rows = bytes.chunks(row_length);
    let top = rows.find(|row| count(row, BARS) > 100.0).unwrap();
    let seconds_of_bars_to_one_of_tail = count(top, BARS) / count(top, TAIL);
    assert!((seconds_of_bars_to_one_of_tail - 4.0).abs() < 0.1);
}
