use crate::{Studio, drum};

/// The rate and the left ear of what `render` writes.
fn render(studio: &Studio, flags: &str) -> (u32, Vec<f32>) {
    studio
        .run(format!("render song.toml -o out.wav {flags}").trim())
        .unwrap();
    let reader = hound::WavReader::open(studio.0.path().join("out.wav")).unwrap();
    (
        reader.spec().sample_rate,
        reader
            .into_samples()
            .step_by(2)
            .map(Result::unwrap)
            .collect(),
    )
}

fn studio() -> Studio {
    let studio = Studio::new();
    studio
        .record("drums.wav", 2.0, drum(120.0, 0.0))
        .record("hum.wav", 2.0, |_| 0.125)
        .record("hush.wav", 2.0, |_| 0.0);
    studio.manifest("bpm = 120", &["drums", "hum", "hush"]);
    studio
}

#[test]
fn one_loop_is_the_sum_of_the_chosen_layers_at_any_block_size() {
    let studio = studio();
    let sum = (0..96_000).map(|frame| drum(120.0, 0.0)(f64::from(frame) / 48e3) as f32 + 0.125);
    assert_eq!(render(&studio, ""), (48_000, sum.collect()));
    assert_eq!(
        render(&studio, "--layers hum --seconds 0.5").1,
        [0.125; 24_000]
    );
    let busy = |block| {
        render(
            &studio,
            &format!(
                "--speed 1.3 --speed-step 0.4 --click --seconds 5 --rate 44100 --block {block}"
            ),
        )
    };
    assert_eq!((busy(1).0, busy(1).1.len()), (44_100, 220_500));
    assert!(busy(1) == busy(8192));
}

#[test]
fn the_click_follows_the_speed_which_steps_at_each_loop_and_stops_at_2() {
    let (_, out) = render(
        &studio(),
        "--layers hush --click --speed-step 0.6 --seconds 5",
    );
    let starts: Vec<usize> = (0..out.len()).filter(|&frame| out[frame] == 0.4).collect();
    let gaps: Vec<usize> = starts.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert_eq!(
        (starts[0], gaps),
        (0, [&[24_000; 4][..], &[15_000; 4], &[12_000; 6]].concat())
    );
}

#[test]
fn a_wrong_call_is_named_and_no_source_is_overwritten() {
    let studio = studio();
    for (flags, complaint) in [
        ("-o out.wav --layers drms", "Did you mean \"drums\"?"),
        ("-o out.wav --speed 3", "use 0.5 to 2"),
        ("-o out.wav --seconds 100000", "Lower --seconds"),
        ("-o ./hum.wav", "is part of the song"),
        ("-o nowhere/out.wav", "nowhere/out.wav cannot be written"),
    ] {
        let said = studio
            .run(&format!("render song.toml {flags}"))
            .unwrap_err();
        assert!(said.contains(complaint), "{said}");
    }
    assert!(
        studio
            .run("render gone.toml -o out.wav")
            .unwrap_err()
            .contains("gone.toml")
    );
}
