use jam_rhythm::{DetectError, DetectedTempo, TempoDetector};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use std::f32::consts::TAU;

const FRAMES_PER_SECOND: usize = 48_000;
/// A drum sounds for 0.1 s.
const DRUM_FRAMES: usize = 4800;
/// One wave of the drone, which makes it 300 Hz.
const DRONE_PERIOD_FRAMES: usize = 160;

/// Mono audio with a kick drum at each of `beat_times`, a brighter hi-hat halfway between, a drone
/// and some hiss.
fn song(seconds: usize, beat_times: impl Iterator<Item = f64>) -> Vec<f32> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut audio = Vec::new();
    for frame in 0..seconds * FRAMES_PER_SECOND {
        let angle = TAU * (frame % DRONE_PERIOD_FRAMES) as f32 / DRONE_PERIOD_FRAMES as f32;
        let hiss = rng.random_range(-0.004..0.004);
        audio.push(0.1 * angle.sin() + hiss);
    }

    let beat_frames: Vec<usize> = beat_times
        .map(|time| (time * FRAMES_PER_SECOND as f64) as usize)
        .take_while(|&frame| frame < audio.len())
        .collect();
    for pair in beat_frames.windows(2) {
        let beat = pair[0];
        let off_beat = (pair[0] + pair[1]) / 2;
        for frame in 0..DRUM_FRAMES {
            // Each sound is noise or a sine wave that dies away exponentially.
            let time = frame as f32 / FRAMES_PER_SECOND as f32;
            let kick_body = 0.6 * (TAU * 70.0 * time).sin() * (-time * 40.0).exp();
            let kick_click = rng.random_range(-0.15..0.15) * (-time * 300.0).exp();
            let hi_hat = rng.random_range(-0.25..0.25) * (-time * 120.0).exp();
            audio[beat + frame] += kick_body + kick_click;
            audio[off_beat + frame] += hi_hat;
        }
    }
    audio
}

/// Feeds `audio` to a detector, in pieces that are no whole number of milliseconds.
fn detect(audio: &[f32]) -> Result<DetectedTempo, DetectError> {
    let mut detector = TempoDetector::new();
    for piece in audio.chunks(10_001) {
        let stereo: Vec<[f32; 2]> = piece.iter().map(|&sample| [sample; 2]).collect();
        detector.feed(&stereo);
    }
    detector.finish()
}

#[test]
fn a_steady_song_is_found_to_a_hundredth_of_a_bpm_and_on_the_beat_not_the_off_beat() {
    for (bpm, offset) in [(90.0, 0.0), (113.37, 0.21), (128.0, 0.45), (174.5, 0.03)] {
        let beat_times = (0..).map(|beat| offset + f64::from(beat) * 60.0 / bpm);

        let found = detect(&song(40, beat_times)).unwrap();

        // Double the tempo is a right answer too.
        let multiple = if found.bpm > 1.5 * bpm { 2.0 } else { 1.0 };
        let bpm_error = found.bpm / multiple - bpm;
        assert!(bpm_error.abs() < 0.01, "{bpm}: {found:?}");
        assert!(found.sure, "{bpm}: {found:?}");

        // So is an offset that is a whole number of beats away.
        let period = 60.0 / found.bpm;
        let late_by = (found.offset.0 - offset).rem_euclid(period);
        let offset_error = late_by.min(period - late_by);
        assert!(offset_error < 0.005, "{offset}: {found:?}");
    }
}

#[test]
fn a_song_that_speeds_up_is_unsure() {
    let beat_times = (0..).map(|beat| 0.55 * f64::from(beat).powf(0.96));

    let found = detect(&song(40, beat_times)).unwrap();

    assert!(!found.sure);
}

#[test]
fn drums_at_random_times_are_unsure() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let beat_times =
        std::iter::successors(Some(0.1), |time| Some(time + rng.random_range(0.25..0.8)));

    let found = detect(&song(40, beat_times)).unwrap();

    assert!(!found.sure);
}

#[test]
fn a_song_with_no_drums_is_unsure_or_refused() {
    let result = detect(&song(20, std::iter::empty()));

    assert!(!result.is_ok_and(|found| found.sure));
}

#[test]
fn silence_and_very_short_audio_are_refused() {
    let mut detector = TempoDetector::new();

    detector.feed(&vec![[0.0; 2]; FRAMES_PER_SECOND]);
    assert_eq!(detector.finish(), Err(DetectError::TooShort));

    detector.feed(&vec![[0.0; 2]; 10 * FRAMES_PER_SECOND]);
    assert_eq!(detector.finish(), Err(DetectError::Silent));
}
