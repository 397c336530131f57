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
fn detect_writes_the_changes_of_a_tempo_that_drifts() {
    let steady = drum(120.0, 0.0);
    let speeding_up = |time: f64| steady(time + 0.002 * time * time);
    let studio = Studio::new();
    studio.record("rubato.wav", 30.0, speeding_up);

    let text = studio.run("detect rubato.wav").unwrap();

    assert!(!text.contains("Unsure"), "{text}");
    let manifest = jam_mixer::Manifest::parse("", &format!("looping = false\n{text}")).unwrap();
    let map = manifest.plan().unwrap().map();
    for beat in 0..56 {
        let time = map.time_of(jam_clock::Beats(beat.into())).0;
        let steady_time = time + 0.002 * time * time;
        let error = steady_time - (steady_time * 2.0).round() / 2.0;
        assert!(error.abs() < 0.02, "beat {beat} is {error} s off in {text}");
    }
}

#[test]
fn a_tempo_tag_settles_half_or_double() {
    let studio = Studio::new();
    studio.record("slow.wav", 20.0, drum(150.0, 0.0));
    let path = studio.0.path().join("slow.wav");
    let mut bytes = std::fs::read(&path).unwrap();
    bytes.extend(b"acid\x18\0\0\0");
    bytes.extend([0; 20]);
    bytes.extend(75_f32.to_le_bytes());
    std::fs::write(path, bytes).unwrap();

    let manifest: toml::Table = studio.run("detect slow.wav").unwrap().parse().unwrap();

    assert!((manifest["bpm"].as_float().unwrap() - 75.0).abs() < 0.01);
}

#[test]
fn detect_fails_on_silence() {
    let studio = Studio::new();
    studio.record("hush.wav", 30.0, |_| 0.0);

    let error = studio.run("detect hush.wav").unwrap_err();

    assert!(error.contains("hush.wav has no tempo"), "{error}");
}

/// A file that jam-mixer's tests have too: 3 s, with a pip every half second from 0.25 s on.
fn copy_pips(studio: &Studio, name: &str) {
    let folder = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../jam-mixer/tests/mixer/files/pips"
    );
    std::fs::copy(format!("{folder}/{name}"), studio.0.path().join(name)).unwrap();
}

#[test]
fn a_files_loop_points_become_the_manifests_loop() {
    for name in ["loop-points.wav", "loop-points.ogg"] {
        let studio = Studio::new();
        copy_pips(&studio, name);

        let manifest = studio.run(&format!("detect {name}")).unwrap();

        let loop_of_a_bar = "bpm = 120.0000000\noffset_ms = 1000.000\nbars = 1\n";
        assert!(manifest.contains(loop_of_a_bar), "{manifest}");
        assert!(
            manifest.contains("is taken to start on a beat"),
            "{manifest}"
        );
        studio.manifest(&manifest, &[]);
        let samples = crate::render::render(&studio, "--seconds 5").samples;
        assert!(samples[48_000..144_000] == samples[144_000..]);
    }
}

#[test]
fn whole_bars_before_a_files_loop_become_an_intro() {
    let studio = Studio::new();
    studio.record("tune.wav", 8.5, drum(120.0, 0.0));
    // A sampler's chunk, with one loop from 4.5 s to the end.
    let mut words = [0_u32; 15];
    words[7] = 1;
    words[11..13].copy_from_slice(&[216_000, 407_999]);
    let path = studio.0.path().join("tune.wav");
    let mut bytes = std::fs::read(&path).unwrap();
    bytes.extend(b"smpl\x3c\0\0\0");
    bytes.extend(words.map(u32::to_le_bytes).as_flattened());
    std::fs::write(path, bytes).unwrap();

    let manifest = studio.run("detect tune.wav").unwrap();

    assert!(manifest.contains("offset_ms = 500.000") && !manifest.contains("Unsure"));
    let report = studio
        .manifest(&manifest, &[])
        .run("check --strict song.toml")
        .unwrap();
    assert!(
        report.contains("intro: 120 bpm, 2 bars of 4/4, then loop"),
        "{report}"
    );
    assert!(
        report.contains("loop: 120 bpm, 2 bars of 4/4, looping"),
        "{report}"
    );
}

#[test]
fn check_names_the_time_of_a_gap() {
    let studio = Studio::new();
    copy_pips(&studio, "lost-frame.mp3");
    studio.manifest(
        "bpm = 120\nlayer = [{ name = 'a', file = 'lost-frame.mp3' }]",
        &[],
    );

    crate::check::assert_warns(&studio, r#"layer "a" has a gap at 0.58 s"#);
}
