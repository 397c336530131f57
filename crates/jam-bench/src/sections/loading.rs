//! Loading long files, and finding their tempo.

use super::measure::{distance_from_grid, row, timed};
use super::signal::{FRAMES_PER_MS, MUSIC_BPM, music, write_wav};
use jam_engine::mixer::Sound;
use jam_engine::rhythm::TempoDetector;

pub fn run() {
    measure_loading();
    measure_tempo_detection();
}

fn measure_loading() {
    /// This is not the mixer's rate, so loading has to resample.
    const FILE_RATE: u32 = 44_100;

    let folder = jam_desk::TempDir::new().unwrap();
    let path = folder.path().join("song.wav");
    let mut cells = Vec::new();
    for minutes in [1, 4, 16] {
        let seconds = 60 * minutes;
        let length = (FILE_RATE * seconds) as usize;
        write_wav(&path, FILE_RATE, &music(seconds)[..length]);
        let loading_seconds = timed(|| Sound::load(&path).unwrap()).seconds;
        cells.push(format!("{loading_seconds:.2} s"));
    }
    row(
        "Loading and resampling a WAV of 1, 4 and 16 minutes",
        cells.join(", "),
        "",
    );
}

fn measure_tempo_detection() {
    /// Silence before the first beat.
    const OFFSET_MS: f64 = 100.0;

    let silence = vec![[0.0; 2]; (OFFSET_MS * FRAMES_PER_MS) as usize];
    let song = [silence, music(240)].concat();
    let detection = timed(|| {
        let mut detector = TempoDetector::new();
        detector.feed(&song);
        detector.track().unwrap()
    });

    let seconds = detection.seconds;
    let bpm_error = (detection.result.bpm - MUSIC_BPM).abs();
    let late_by = detection.result.offset.to_millis() - OFFSET_MS;
    let offset_error = distance_from_grid(late_by, 60_000.0 / MUSIC_BPM).abs();
    row(
        "Finding the tempo of four minutes: time, error of tempo, error of the beat",
        format!("{seconds:.2} s, {bpm_error:.4} bpm, {offset_error:.1} ms"),
        "",
    );
}
