use jam_rhythm::{DetectError, DetectedTempo, TempoDetector};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use std::f32::consts::TAU;

/// A kick at each of `beats`, a brighter hi-hat halfway between, a drone and some hiss.
fn detect(seconds: usize, beats: impl Iterator<Item = f64>) -> Result<DetectedTempo, DetectError> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let drone = |frame: usize| 0.1 * (TAU * (frame % 160) as f32 / 160.0).sin();
    let mut audio: Vec<f32> = (0..seconds * 48_000)
        .map(|frame| drone(frame) + rng.random_range(-0.004..0.004))
        .collect();
    let beats: Vec<usize> = beats
        .map(|time| (time * 48e3) as usize)
        .take_while(|&at| at < audio.len())
        .collect();
    for pair in beats.windows(2) {
        for n in 0..4800 {
            let time = n as f32 / 48e3;
            let click = rng.random_range(-0.15..0.15) * (-time * 300.0).exp();
            audio[pair[0] + n] += 0.6 * (TAU * 70.0 * time).sin() * (-time * 40.0).exp() + click;
            audio[(pair[0] + pair[1]) / 2 + n] +=
                rng.random_range(-0.25..0.25) * (-time * 120.0).exp();
        }
    }
    let mut detector = TempoDetector::new();
    audio.chunks(10_001).for_each(|piece| {
        detector.feed(&piece.iter().map(|&sample| [sample; 2]).collect::<Vec<_>>())
    });
    detector.finish()
}

#[test]
fn a_steady_song_is_found_to_a_hundredth_of_a_bpm_and_on_the_beat_not_the_off_beat() {
    for (bpm, offset) in [(90.0, 0.0), (113.37, 0.21), (128.0, 0.45), (174.5, 0.03)] {
        let found = detect(40, (0..).map(|beat| offset + f64::from(beat) * 60.0 / bpm)).unwrap();
        let multiple = if found.bpm > 1.5 * bpm { 2.0 } else { 1.0 };
        assert!(
            (found.bpm / multiple - bpm).abs() < 0.01 && found.sure,
            "{bpm}: {found:?}"
        );
        let period = 60.0 / found.bpm;
        let miss = (found.offset.0 - offset + period / 2.0).rem_euclid(period) - period / 2.0;
        assert!(miss.abs() < 0.005, "{offset}: {found:?}");
    }
}

#[test]
fn a_song_that_speeds_up_or_has_no_beat_is_unsure() {
    assert!(
        !detect(40, (0..).map(|beat| 0.55 * f64::from(beat).powf(0.96)))
            .unwrap()
            .sure
    );
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let random = std::iter::successors(Some(0.1), |time| Some(time + rng.random_range(0.25..0.8)));
    assert!(!detect(40, random).unwrap().sure);
    assert!(!detect(20, std::iter::empty()).is_ok_and(|found| found.sure));
}

#[test]
fn silence_and_scraps_are_refused() {
    let mut detector = TempoDetector::new();
    detector.feed(&vec![[0.0; 2]; 48_000]);
    assert_eq!(detector.finish(), Err(DetectError::TooShort));
    detector.feed(&vec![[0.0; 2]; 480_000]);
    assert_eq!(detector.finish(), Err(DetectError::Silent));
}
