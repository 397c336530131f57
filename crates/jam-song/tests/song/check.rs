//! `jam-song check`.

use crate::{PROGRAM, Studio, drum};
use std::f64::consts::TAU;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The length of every full layer in these tests: 8 bars at 120 bpm.
const SECONDS: f64 = 16.0;

/// The manifests of the games and the examples. Their audio is in folders beside them.
fn our_manifests() -> Vec<PathBuf> {
    let folders = [
        "../../assets/lemmings/music",
        "../../assets/rootscaped/music",
        "../jam-engine/examples/assets/music",
        "../jam-engine/examples/assets/songs",
    ];
    let mut manifests = Vec::new();
    for folder in folders {
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path
                .extension()
                .is_some_and(|extension| extension == "toml")
            {
                manifests.push(path);
            }
        }
    }
    manifests
}

/// Checks that `song.toml` gets `warning`, which fails only a strict check.
#[track_caller]
pub fn assert_warns(studio: &Studio, warning: &str) {
    let report = studio.run("check song.toml").unwrap();
    assert!(report.contains(warning), "no {warning:?} in {report}");
    assert!(studio.run("check --strict song.toml").is_err());
}

/// A tone that is twice too loud, with its tops cut off.
fn clipped_tone(time: f64) -> f64 {
    (2.0 * (TAU * 100.0 * time).sin()).clamp(-1.0, 1.0)
}

/// Whether it is one of the games' long songs, which take a minute to check.
fn is_long(manifest: &Path) -> bool {
    manifest.ends_with("parade.toml") || manifest.ends_with("roots.toml")
}

#[test]
fn our_short_songs_have_no_warning() {
    let mut manifests = our_manifests();
    manifests.retain(|manifest| !is_long(manifest));
    assert_eq!(manifests.len(), 8);

    assert_no_warning(&manifests);
}

#[test]
#[ignore = "`cargo xtask assets` runs it"]
fn our_long_songs_have_no_warning() {
    let mut manifests = our_manifests();
    manifests.retain(|manifest| is_long(manifest));
    let stages = std::fs::read_dir("../../assets/lemmings/music/tour").unwrap();
    let stages = stages.map(|entry| entry.unwrap().path());
    manifests.extend(stages.filter(|path| path.is_file()));
    assert_eq!(manifests.len(), 10);

    assert_no_warning(&manifests);
}

fn assert_no_warning(manifests: &[PathBuf]) {
    for manifest in manifests {
        let output = Command::new(PROGRAM)
            .args(["check", "--strict"])
            .arg(manifest)
            .output()
            .unwrap();

        let report = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{}: {report}", manifest.display());
    }
}

#[test]
fn a_clean_song_gets_its_measurements_and_no_warning() {
    let studio = Studio::new();
    studio.record("drums.wav", SECONDS, drum(120.0, 0.0));
    studio.manifest("bpm = 120", &["drums"]);

    let report = studio.run("check song.toml").unwrap();

    for expected in ["48000 Hz, 1 ch", "16.000 s", "LUFS"] {
        assert!(report.contains(expected), "no {expected:?} in {report}");
    }
    let ending = "120 bpm, 8 bars, looping\nNo warnings.\n";
    assert!(report.ends_with(ending), "{report}");
}

#[test]
fn a_short_layer_gets_a_warning() {
    let studio = Studio::new();
    studio.record("drums.wav", SECONDS, drum(120.0, 0.0));
    studio.record("short.wav", SECONDS - 1.0, |_| 0.0);
    studio.manifest("bpm = 120", &["drums", "short"]);

    let warning = "\"short\" has an unequal length: it is 1.000 s shorter";
    assert_warns(&studio, warning);
}

#[test]
fn a_clipped_layer_gets_a_warning() {
    let studio = Studio::new();
    studio.record("loud.wav", SECONDS, clipped_tone);
    studio.manifest("bpm = 120", &["loud"]);

    assert_warns(&studio, "\"loud\" is clipping");
}

#[test]
fn layers_that_clip_together_get_a_warning() {
    let studio = Studio::new();
    studio.record("loud.wav", SECONDS, clipped_tone);
    studio.record("louder.wav", SECONDS, clipped_tone);
    studio.manifest("bpm = 120", &["loud", "louder"]);

    assert_warns(&studio, "together the layers clip");
}

#[test]
fn a_click_at_the_seam_of_the_loop_gets_a_warning() {
    // This makes 880.25 cycles, so it ends at its peak and starts again from zero.
    let hz = 55.0 + 1.0 / 64.0;
    let studio = Studio::new();
    studio.record("cut.wav", SECONDS, |time| 0.3 * (TAU * hz * time).sin());
    studio.manifest("bpm = 120", &["cut"]);

    assert_warns(&studio, "\"cut\" has a click at the loop's seam");
}

#[test]
fn late_beats_get_a_warning_with_the_right_offset() {
    let studio = Studio::new();
    studio.record("late.wav", SECONDS, drum(120.0, 0.04));
    studio.manifest("bpm = 120", &["late"]);

    // The advice is 40 ms, or a few more.
    assert_warns(&studio, "ms off the grid. Try offset_ms = 4");
}

#[test]
fn a_wrong_tempo_gets_a_warning_with_the_right_one() {
    let studio = Studio::new();
    studio.record("drums.wav", SECONDS, drum(120.0, 0.0));
    studio.manifest("bpm = 121", &["drums"]);

    assert_warns(&studio, "the audio runs at 120.0");
}
