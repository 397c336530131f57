//! Parameters, and hearing a song as its game plays it.

use crate::Studio;
use crate::check::assert_warns;
use crate::render::render_with;
use std::f64::consts::TAU;

/// A song of one bar whose level is 0.5 times `depth`, which is 1 at first.
fn studio_with_depth() -> Studio {
    let studio = Studio::new();
    studio.record("pad.wav", 2.0, |_| 0.5);
    let manifest = "bpm = 120
        parameter.depth = { default = 1, glide_ms = 200 }
        layer = [{ name = 'pad', file = 'pad.wav', volume = { by = 'depth', curve = [[0, 0], [1, 1]] } }]";
    studio.manifest(manifest, &[]);
    studio
}

#[test]
fn a_song_is_rendered_as_loud_as_a_game_plays_it_and_through_the_games_buses() {
    let studio = studio_with_depth();
    let level = |flags| render_with(&studio, flags).samples[1000];
    assert_eq!(level(""), 0.5 * 0.7);

    std::fs::write(studio.0.path().join("mix.toml"), "bus.music.volume = 0.5").unwrap();
    assert_eq!(level(""), 0.25 * 0.7);
    assert_eq!(level("--no-mix --gain 1"), 0.5);
    let error = studio.run("render song.toml -o mix.toml").unwrap_err();
    assert!(error.contains("mix.toml is part of the song"));
}

#[test]
fn set_starts_a_glide_on_its_beat() {
    let studio = studio_with_depth();

    let samples = render_with(&studio, "--gain 1 --set 5:depth=1 --set 1:depth=0").samples;

    // The render goes on to the end of the loop that holds the last request.
    assert_eq!(samples.len(), 4 * 48_000);
    let levels = [24_000, 28_800, 33_600, 144_000].map(|frame| samples[frame]);
    assert_eq!(levels, [0.5, 0.25, 0.0, 0.5]);
    let error = studio.run("render song.toml -o out.wav --set 1:deep=0");
    assert!(error.unwrap_err().contains(r#"Did you mean "depth"?"#));
}

#[test]
fn check_finds_clipping_between_the_corners_of_a_curve() {
    let studio = Studio::new();
    studio.record("pad.wav", 2.0, |time| 0.4 * (TAU * 1000.0 * time).sin());
    let head = "bpm = 120
        parameter.depth = {}
        processor = [{ kind = 'lowpass', q = 8, hz = { by = 'depth', curve = [[0, 10000], [1, 100]] } }]";
    studio.manifest(head, &["pad"]);

    // At 1 kHz the filter rings: 0.4 × 8 × 0.7 = 2.24.
    let warning = "clip with depth = 0.5, so the limiter will work. Scale their volumes by 0.44.";
    assert_warns(&studio, warning);
}

#[test]
fn check_finds_clipping_in_the_loudest_passage_of_a_long_section() {
    let studio = Studio::new();
    let level = |time| {
        if (5.0..6.0).contains(&time) {
            0.4
        } else {
            0.01
        }
    };
    studio.record("pad.wav", 8.0, |time| {
        level(time) * (TAU * 1000.0 * time).sin()
    });
    let head = "bpm = 120
        parameter.depth = {}
        parameter.air = {}
        processor = [
            { kind = 'lowpass', q = 8, hz = { by = 'depth', curve = [[0, 10000], [1, 100]] } },
            { kind = 'highpass', hz = { by = 'air', curve = [[0, 20], [1, 8000]] } },
        ]";
    studio.manifest(head, &["pad"]);

    // That is 81 combinations of 10 s each.
    assert_warns(&studio, "depth = 0.5");
}

#[test]
fn check_finds_the_loudest_of_many_parameters() {
    let studio = Studio::new();
    studio.record("pad.wav", 2.0, |_| 0.3);
    let mut manifest = "bpm = 120".to_owned();
    for (name, curve) in [
        ("a", "[0, 0], [1, 2]"),
        ("b", "[0, 2], [1, 0]"),
        ("c", "[0, 0], [3, 1], [4, 0]"),
    ] {
        manifest += &format!(
            "\n[parameter.{name}]\n[[layer]]\nname = '{name}'\nfile = 'pad.wav'\n\
             volume = {{ by = '{name}', curve = [{curve}] }}"
        );
    }
    studio.manifest(&manifest, &[]);

    assert_warns(&studio, "clip with a = 1 and b = 0 and c = 3,");
}
