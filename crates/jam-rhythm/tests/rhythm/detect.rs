use jam_clock::{Beats, Seconds};
use jam_rhythm::{DetectError, DetectedTempo, TempoDetector, TrackedBeats};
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

fn track(audio: &[f32], hint: Option<f64>) -> TrackedBeats {
    let mut detector = TempoDetector::new();
    detector.feed(&Vec::from_iter(audio.iter().map(|&sample| [sample; 2])));
    if let Some(bpm) = hint {
        detector.hint(bpm);
    }
    detector.track().unwrap()
}

/// How far the beat of `found` that is furthest from the one of `beat_times` is, in seconds.
fn worst_error(found: &TrackedBeats, beat_times: &[f64]) -> f64 {
    let map = found.tempo_map().unwrap();
    let first = map.beat_at(Seconds(beat_times[0])).0.round();
    let errors = (0..)
        .zip(beat_times)
        .map(|(index, time)| (map.time_of(Beats(first + f64::from(index))).0 - time).abs());
    errors.fold(0.0, f64::max)
}

#[test]
fn tracking_gives_a_steady_song_one_exact_tempo() {
    for (bpm, offset) in [(113.37, 0.21), (128.0, 0.0), (174.5, 0.03)] {
        let times = Vec::from_iter((0..70).map(|beat| offset + f64::from(beat) * 60.0 / bpm));

        let found = track(&song(40, times.iter().copied()), None);

        assert!((found.bpm - bpm).abs() < 0.01, "{bpm}: {found:?}");
        assert!(found.sure && found.changes.is_empty(), "{bpm}: {found:?}");
        assert!(worst_error(&found, &times) < 0.005, "{bpm}: {found:?}");
    }
}

#[test]
fn the_beats_of_a_bare_click_track_are_its_clicks() {
    for (bpm, hz) in [
        (120.0, 1000.0),
        (75.0, 60.0),
        (96.0, 300.0),
        (150.0, 8000.0),
    ] {
        let period = 60.0 / bpm;
        let click = |frame: u32| {
            let age = (f64::from(frame) / 48_000.0 - 0.25).rem_euclid(period);
            (0.5 * (std::f64::consts::TAU * hz * age).sin() * (-60.0 * age).exp()) as f32
        };

        let found = track(&Vec::from_iter((0..20 * 48_000).map(click)), None);

        let times = Vec::from_iter((4..20).map(|beat| 0.25 + f64::from(beat) * period));
        assert!(worst_error(&found, &times) < 0.01, "{bpm} bpm: {found:?}");
        assert!(
            found.changes.is_empty() && (found.bpm - bpm).abs() < 0.05,
            "{bpm} bpm: {found:?}"
        );
    }
}

#[test]
fn tracking_follows_a_tempo_that_wanders() {
    // It swings by 4% to each side.
    let time_of = |beat: f64| 0.1 + 0.47 * beat + 0.19 * (beat / 10.0).sin();
    let times = Vec::from_iter((0..125).map(|beat| time_of(beat.into())));

    let found = track(&song(60, times.iter().copied()), None);

    assert!(found.sure);
    assert!(worst_error(&found, &times[..124]) < 0.02, "{found:?}");
    assert!((4..25).contains(&found.changes.len()), "{found:?}");
}

#[test]
fn one_change_of_tempo_is_written_as_hardly_more() {
    let time_of =
        |beat: u32| 0.2 + 0.5 * f64::from(beat) - 0.04 * f64::from(beat.saturating_sub(48));
    let times = Vec::from_iter((0..102).map(time_of));

    let found = track(&song(49, times.iter().copied()), None);

    assert!(worst_error(&found, &times[..101]) < 0.03, "{found:?}");
    assert!(found.changes.len() <= 3, "{found:?}");
}

#[test]
fn the_downbeat_is_where_the_chords_change() {
    const BEAT_FRAMES: usize = 24_000;
    for (beats_per_bar, upbeats) in [(4, 1), (4, 2), (3, 2)] {
        let mut audio = song(40, (0..).map(|beat| 0.5 * f64::from(beat)));
        for (frame, sample) in audio.iter_mut().enumerate() {
            let bar = (frame / BEAT_FRAMES + beats_per_bar - upbeats) / beats_per_bar;
            let root = [220.0, 293.7, 246.9, 329.6, 174.6][bar % 5];
            for ratio in [1.0, 1.26, 1.5] {
                let cycles = root * ratio * frame as f64 / FRAMES_PER_SECOND as f64;
                *sample += 0.08 * (TAU * cycles.fract() as f32).sin();
            }
        }

        let found = track(&audio, None);

        assert_eq!(found.beats_per_bar as usize, beats_per_bar);
        assert!(
            (found.offset.0 - 0.5 * upbeats as f64).abs() < 0.005,
            "{found:?}"
        );
    }
}

#[test]
fn a_hint_settles_half_or_double_and_a_wrong_one_is_passed_over() {
    let audio = song(30, (0..).map(|beat| 0.4 * f64::from(beat)));

    for (hint, expected) in [(75.0, 75.0), (151.0, 150.0), (133.0, 150.0)] {
        let found = track(&audio, Some(hint));
        assert!((found.bpm - expected).abs() < 0.02, "{hint}: {found:?}");
    }
}

#[test]
fn tracking_is_unsure_of_what_has_no_beat() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let random = std::iter::successors(Some(0.1), |time| Some(time + rng.random_range(0.25..0.8)));

    assert!(!track(&song(40, random), None).sure);
    assert!(!track(&song(20, std::iter::empty()), None).sure);
    assert!(!track(&song(4, [1.0, 1.3].into_iter()), None).sure);
}
