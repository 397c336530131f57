//! `jam-song render`.

use crate::{Studio, drum, time_of};

/// The level of the layer "hum", which never changes.
const HUM: f32 = 0.125;

/// What `render` wrote.
#[derive(PartialEq)]
pub struct Rendered {
    sample_rate: u32,
    /// The left channel.
    pub samples: Vec<f32>,
}

/// Renders at a gain of 1, so that the output has the levels of the files.
pub fn render(studio: &Studio, flags: &str) -> Rendered {
    render_with(studio, &format!("--gain 1 {flags}"))
}

pub fn render_with(studio: &Studio, flags: &str) -> Rendered {
    let arguments = format!("render song.toml -o out.wav {flags}");
    studio.run(&arguments).unwrap();

    let reader = hound::WavReader::open(studio.0.path().join("out.wav")).unwrap();
    let sample_rate = reader.spec().sample_rate;
    let left = reader.into_samples().step_by(2);
    Rendered {
        sample_rate,
        samples: left.map(Result::unwrap).collect(),
    }
}

/// A song of one bar at 120 bpm, with the layers "drums", "hum" and the silent "hush".
fn studio_with_song() -> Studio {
    let studio = Studio::new();
    studio.record("drums.wav", 2.0, drum(120.0, 0.0));
    studio.record("hum.wav", 2.0, |_| f64::from(HUM));
    studio.record("hush.wav", 2.0, |_| 0.0);
    studio.manifest("bpm = 120", &["drums", "hum", "hush"]);
    studio
}

#[test]
fn by_default_one_loop_of_all_layers_is_rendered() {
    let rendered = render(&studio_with_song(), "");

    let drums = drum(120.0, 0.0);
    let sum: Vec<f32> = (0..96_000)
        .map(|frame| drums(time_of(frame)) as f32 + HUM)
        .collect();
    assert_eq!(rendered.sample_rate, 48_000);
    assert_eq!(rendered.samples, sum);
}

#[test]
fn the_layers_and_the_length_can_be_chosen() {
    let rendered = render(&studio_with_song(), "--layers hum --seconds 0.5");

    assert_eq!(rendered.samples, [HUM; 24_000]);
}

#[test]
fn the_block_size_changes_nothing() {
    let studio = studio_with_song();
    let flags = "--speed 1.3 --speed-step 0.4 --click --seconds 5 --rate 44100";

    let smallest = render(&studio, &format!("{flags} --block 1"));
    let large = render(&studio, &format!("{flags} --block 8192"));

    assert_eq!(smallest.sample_rate, 44_100);
    assert_eq!(smallest.samples.len(), 5 * 44_100);
    // Not `assert_eq!`, which would print every sample.
    assert!(smallest == large);
}

#[test]
fn the_click_follows_the_speed_which_steps_at_each_loop_and_stops_at_2() {
    let flags = "--layers hush --click --speed-step 0.6 --seconds 5";

    let out = render(&studio_with_song(), flags).samples;

    // Only the first frame of a click is at 0.4.
    let clicks: Vec<usize> = (0..out.len()).filter(|&frame| out[frame] == 0.4).collect();
    let gaps: Vec<usize> = clicks.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert_eq!(clicks[0], 0);
    // A bar at speed 1, a bar at 1.6, and the rest at 2.
    let expected = [vec![24_000; 4], vec![15_000; 4], vec![12_000; 6]].concat();
    assert_eq!(gaps, expected);
}

#[test]
fn a_wrong_call_is_named_and_no_source_is_overwritten() {
    let studio = studio_with_song();
    let cases = [
        ("-o out.wav --layers drms", "Did you mean \"drums\"?"),
        ("-o out.wav --speed 3", "use 0.5 to 2"),
        ("-o out.wav --seconds 100000", "Lower --seconds"),
        ("-o ./hum.wav", "is part of the song"),
        ("-o nowhere/out.wav", "nowhere/out.wav cannot be written"),
    ];
    for (flags, expected) in cases {
        let arguments = format!("render song.toml {flags}");

        let error = studio.run(&arguments).unwrap_err();

        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_missing_manifest_is_named() {
    let studio = Studio::new();

    let error = studio.run("render gone.toml -o out.wav").unwrap_err();

    assert!(error.contains("gone.toml"), "{error}");
}
