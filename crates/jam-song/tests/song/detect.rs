//! `jam-song detect`.

use crate::{Studio, drum};

#[test]
fn detect_prints_a_manifest_that_works_whatever_the_file_is_named() {
    let name = "Zoë's#1.WAV";
    let studio = Studio::new();
    studio.record(name, 30.0, drum(126.5, 0.2));

    let text = studio.run(&format!("detect {name}")).unwrap();

    let manifest: toml::Table = text.parse().unwrap();
    let bpm = manifest["bpm"].as_float().unwrap();
    let offset_ms = manifest["offset_ms"].as_float().unwrap();
    assert!((bpm - 126.5).abs() < 0.01, "{text}");
    assert!((offset_ms - 200.0).abs() < 10.0, "{text}");
    assert!(!text.contains("Unsure"), "{text}");

    studio.manifest(&text, &[]);
    assert!(studio.run("check song.toml").is_ok());
}

#[test]
fn detect_says_that_it_is_unsure_of_a_tempo_that_changes() {
    let steady = drum(120.0, 0.0);
    let speeding_up = |time: f64| steady(time + 0.002 * time * time);
    let studio = Studio::new();
    studio.record("rubato.wav", 30.0, speeding_up);

    let text = studio.run("detect rubato.wav").unwrap();

    assert!(text.contains("Unsure"), "{text}");
}

#[test]
fn detect_fails_on_silence() {
    let studio = Studio::new();
    studio.record("hush.wav", 30.0, |_| 0.0);

    let error = studio.run("detect hush.wav").unwrap_err();

    assert!(error.contains("hush.wav has no tempo"), "{error}");
}
