use crate::{PROGRAM, Studio, drum};
use std::process::Command;

#[test]
fn our_own_songs_have_no_warning() {
    let folders = [
        "../../assets/lemmings/music",
        "../../assets/rootscaped/music",
        "../jam-engine/examples/assets/music",
    ];
    let paths = folders
        .iter()
        .flat_map(|folder| std::fs::read_dir(folder).unwrap())
        .map(|entry| entry.unwrap().path());
    let manifests: Vec<_> = paths.filter(|path| path.is_file()).collect();
    assert_eq!(manifests.len(), 6);
    for manifest in manifests {
        let output = Command::new(PROGRAM)
            .args(["check", "--strict"])
            .arg(&manifest)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}: {}",
            manifest.display(),
            String::from_utf8_lossy(&output.stdout)
        );
    }
}

#[test]
fn it_lists_each_layer_and_warns_of_each_fault() {
    let studio = Studio::new();
    studio
        .record("drums.wav", 16.0, drum(120.0, 0.0))
        .record("short.wav", 15.0, |_| 0.0);
    studio.record("loud.wav", 16.0, |time| {
        (2.0 * (std::f64::consts::TAU * 100.0 * time).sin()).clamp(-1.0, 1.0)
    });
    studio.record("cut.wav", 16.0, |time| {
        0.3 * (std::f64::consts::TAU * (55.0 + 1.0 / 64.0) * time).sin()
    });
    studio.record("late.wav", 16.0, drum(120.0, 0.04));
    let report = |head, layers| {
        studio
            .manifest(head, layers)
            .run("check song.toml")
            .unwrap()
    };

    let clean = report("bpm = 120", &["drums"]);
    assert!(
        clean.contains("48000 Hz, 1 ch") && clean.contains("16.000 s") && clean.contains("LUFS"),
        "{clean}"
    );
    assert!(
        clean.ends_with("120 bpm, 8 bars, looping\nNo warnings.\n"),
        "{clean}"
    );
    for (head, layers, warning) in [
        (
            "bpm = 120",
            &["drums", "short"][..],
            "\"short\" has an unequal length: it is 1.000 s shorter",
        ),
        ("bpm = 120", &["loud"], "\"loud\" is clipping"),
        ("bpm = 120", &["loud", "drums"], "together the layers clip"),
        (
            "bpm = 120",
            &["cut"],
            "\"cut\" has a click at the loop's seam",
        ),
        ("bpm = 120", &["late"], "ms off the grid. Try offset_ms = 4"),
        ("bpm = 121", &["drums"], "the audio runs at 120.0"),
    ] {
        let report = report(head, layers);
        assert!(report.contains(warning), "no {warning:?} in {report}");
        assert!(studio.run("check --strict song.toml").is_err());
    }
}

#[test]
fn detect_prints_a_manifest_that_works_whatever_the_file_is_named() {
    let (studio, name) = (Studio::new(), "Zoë's#1.WAV");
    let text = studio
        .record(name, 30.0, drum(126.5, 0.2))
        .run(&format!("detect {name}"))
        .unwrap();
    let manifest: toml::Table = text.parse().unwrap();
    assert!(
        (manifest["bpm"].as_float().unwrap() - 126.5).abs() < 0.01,
        "{text}"
    );
    assert!(
        (manifest["offset_ms"].as_float().unwrap() - 200.0).abs() < 10.0
            && !text.contains("Unsure"),
        "{text}"
    );
    assert!(studio.manifest(&text, &[]).run("check song.toml").is_ok());

    let wandering = |time: f64| drum(120.0, 0.0)(time + 0.002 * time * time);
    assert!(
        studio
            .record("rubato.wav", 30.0, wandering)
            .run("detect rubato.wav")
            .unwrap()
            .contains("Unsure")
    );
    assert!(
        studio
            .record("hush.wav", 30.0, |_| 0.0)
            .run("detect hush.wav")
            .unwrap_err()
            .contains("hush.wav has no tempo")
    );
}
