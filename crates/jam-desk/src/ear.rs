//! Recording the speaker, and dating what is heard.

use crate::launch::Process;
use crate::wait_for;
use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const RATE: f64 = 48_000.0;

/// A mono recording at 48 kHz.
#[derive(Clone, Default)]
pub struct Heard {
    /// The sound.
    pub samples: Vec<f32>,
    /// When each piece arrived, and how many samples there were then.
    arrivals: Vec<(Instant, usize)>,
}

/// A recording in progress.
pub struct Ear {
    heard: Arc<Mutex<Heard>>,
    _recorder: Process,
}

impl Ear {
    pub(crate) fn new(mut parec: Command) -> Self {
        let flags = [
            "--device=speaker.monitor",
            "--raw",
            "--format=float32le",
            "--channels=1",
            "--rate=48000",
            "--latency-msec=5",
        ];
        let mut recorder = Process::start(parec.args(flags).stdout(Stdio::piped()));
        let (mut pipe, heard) = (
            recorder.0.stdout.take().unwrap(),
            Arc::<Mutex<Heard>>::default(),
        );
        let shared = heard.clone();
        std::thread::spawn(move || {
            let (mut piece, mut bytes) = ([0; 1 << 16], Vec::new());
            while let Ok(count @ 1..) = pipe.read(&mut piece) {
                let (now, heard) = (Instant::now(), &mut *shared.lock().unwrap());
                bytes.extend(&piece[..count]);
                heard.samples.extend(
                    bytes
                        .as_chunks()
                        .0
                        .iter()
                        .map(|&sample| f32::from_le_bytes(sample)),
                );
                bytes.drain(..bytes.len() / 4 * 4);
                heard.arrivals.push((now, heard.samples.len()));
            }
        });
        Self {
            heard,
            _recorder: recorder,
        }
    }

    /// All that has been recorded so far.
    pub fn heard(&self) -> Heard {
        self.heard.lock().unwrap().clone()
    }

    fn wait_until(&self, what: &str, is_done: impl Fn(f64) -> bool) {
        wait_for(what, || {
            let samples = &self.heard.lock().unwrap().samples;
            let last = samples.last_chunk::<24_000>();
            last.is_some_and(|last| {
                is_done(
                    10.0 * (last
                        .iter()
                        .map(|&sample| f64::from(sample).powi(2))
                        .sum::<f64>()
                        / 24e3)
                        .log10(),
                )
            })
        });
    }

    /// Waits until half a second is louder than -45 dB.
    pub fn wait_for_sound(&self) {
        self.wait_until("sound", |level| level > -45.0);
    }

    /// Waits until half a second is quieter than -80 dB.
    pub fn wait_for_silence(&self) {
        self.wait_until("silence", |level| level < -80.0);
    }
}

impl Heard {
    /// When a sample was played. Delivery is only ever late, so the earliest arrivals around it tell best.
    pub fn instant_of(&self, sample: usize) -> Instant {
        let span = |samples: usize| Duration::from_secs_f64(samples as f64 / RATE);
        let near = self
            .arrivals
            .iter()
            .filter(|(_, count)| count.abs_diff(sample) < 24_000);
        let mut guesses: Vec<Instant> = near
            .map(|&(at, count)| at + span(sample) - span(count))
            .collect();
        guesses.sort();
        guesses[guesses.len() / 20]
    }

    /// How alike some two seconds of the recording are, from 0 to 1, to some of the stereo WAV file at `path`. Both
    /// are compared by the rise and fall of their loudness, so that neither volume nor phase matters.
    pub fn likeness(&self, path: &std::path::Path) -> f64 {
        let stereo: Vec<f32> = hound::WavReader::open(path)
            .unwrap()
            .into_samples()
            .map(Result::unwrap)
            .collect();
        let contour = |samples: &[f32]| -> Vec<f32> {
            let level = |cell: &[f32]| {
                cell.iter()
                    .map(|sample| sample * sample)
                    .sum::<f32>()
                    .sqrt()
            };
            let levels: Vec<f32> = samples.chunks_exact(240).map(level).collect();
            let rise =
                |levels: &[f32]| levels[4..].iter().sum::<f32>() - levels[..4].iter().sum::<f32>();
            levels.windows(8).map(rise).collect()
        };
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let mono: Vec<f32> = stereo.chunks(2).map(|frame| frame[0] + frame[1]).collect();
        let (heard, whole) = (contour(&self.samples), contour(&mono));
        let pairs = heard
            .chunks_exact(400)
            .flat_map(|piece| whole.windows(400).map(move |part| (piece, part)));
        pairs
            .map(|(a, b)| dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(1e-3))
            .fold(0.0, f32::max)
            .into()
    }
}
