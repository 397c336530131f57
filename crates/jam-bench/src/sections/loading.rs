//! Loading long files, and finding their tempo.

use super::signal::{music, write_wav};
use super::{row, timed};
use jam_engine::mixer::Sound;
use jam_engine::rhythm::TempoDetector;

pub fn run() {
    let folder = jam_desk::TempDir::new().unwrap();
    let path = folder.path().join("song.wav");
    let loads = [1, 4, 16].map(|minutes| {
        write_wav(
            &path,
            44_100,
            &music(60 * minutes)[..44_100 * 60 * minutes as usize],
        );
        format!("{:.2} s", timed(|| Sound::load(&path).unwrap()).1)
    });
    row(
        "Loading and resampling a WAV of 1, 4 and 16 minutes",
        loads.join(", "),
        "",
    );

    // The beat lies 100 ms in.
    let song = [vec![[0.0; 2]; 4800], music(240)].concat();
    let (tempo, seconds) = timed(|| {
        let mut detector = TempoDetector::new();
        detector.feed(&song);
        detector.finish().unwrap()
    });
    let (bpm, beat) = (
        (tempo.bpm - 113.0).abs(),
        (tempo.offset.to_millis() - 100.0).abs(),
    );
    let found = format!("{seconds:.2} s, {bpm:.4} bpm, {beat:.1} ms");
    row(
        "Finding the tempo of four minutes: time, error of tempo, error of the beat",
        found,
        "",
    );
}
