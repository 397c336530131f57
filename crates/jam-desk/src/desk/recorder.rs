//! Recording the audio device, and telling when each sample was played.

use crate::process::Process;
use crate::sound::{SAMPLE_RATE, Sound};
use crate::wait::wait_for;
use std::io::Read;
use std::ops::Deref;
use std::process::{ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const HALF_A_SECOND: usize = SAMPLE_RATE / 2;
/// Anything above this level is sound, in dB below full scale.
const SOUND_DB: f64 = -45.0;
/// Anything below this level is silence.
const SILENCE_DB: f64 = -80.0;

/// A recording of the audio device. It is a [`Sound`] that also knows when it was played.
#[derive(Clone, Default)]
pub struct Heard {
    sound: Sound,
    deliveries: Vec<Delivery>,
}

/// The arrival of one block of samples from the sound server.
#[derive(Clone, Copy)]
struct Delivery {
    at: Instant,
    /// The length of the recording with this block.
    total_samples: usize,
}

impl Deref for Heard {
    type Target = Sound;

    fn deref(&self) -> &Sound {
        &self.sound
    }
}

impl Heard {
    /// When a sample was played. On a busy machine the answer can be late, but not early.
    pub fn instant_of(&self, sample: usize) -> Instant {
        let duration =
            |samples: usize| Duration::from_secs_f64(samples as f64 / SAMPLE_RATE as f64);
        // Each delivery near the sample gives an estimate, by counting on or back from its end.
        let mut estimates = Vec::new();
        for delivery in &self.deliveries {
            if delivery.total_samples.abs_diff(sample) < HALF_A_SECOND {
                estimates.push(delivery.at + duration(sample) - duration(delivery.total_samples));
            }
        }
        // A delivery is only ever late, so the early estimates are the best: take the 5th
        // percentile. After a long stall there may be none, and the next delivery has to do.
        estimates.sort();
        match estimates.get(estimates.len() / 20) {
            Some(&estimate) => estimate,
            None => self.delivery_of(sample).at,
        }
    }

    fn delivery_of(&self, sample: usize) -> Delivery {
        let is_before = |delivery: &Delivery| delivery.total_samples <= sample;
        self.deliveries[self.deliveries.partition_point(is_before)]
    }
}

/// A recording in progress. Dropping it stops the recording.
pub struct Recorder {
    heard: Arc<Mutex<Heard>>,
    _parec: Process,
}

impl Recorder {
    /// Records `device` with `parec`, which is PulseAudio's recording program.
    pub(super) fn start(mut parec: Command, device: &str) -> Self {
        parec
            .arg(format!("--device={device}.monitor"))
            .arg(format!("--rate={SAMPLE_RATE}"))
            .args(["--raw", "--format=float32le", "--channels=1"])
            .arg("--latency-msec=5")
            .stdout(Stdio::piped());
        let mut parec = Process::start(&mut parec);
        let pipe = parec.child.stdout.take().unwrap();
        let heard = Arc::new(Mutex::new(Heard::default()));
        let shared = heard.clone();
        std::thread::spawn(move || read_samples(pipe, &shared));
        Self {
            heard,
            _parec: parec,
        }
    }

    /// All that has been recorded so far.
    pub fn heard(&self) -> Heard {
        self.heard.lock().unwrap().clone()
    }

    /// Whether the last half second is louder than -45 dB.
    pub fn hears_sound(&self) -> bool {
        self.level().is_some_and(|level| level > SOUND_DB)
    }

    /// Waits until half a second is louder than -45 dB.
    #[track_caller]
    pub fn wait_for_sound(&self) {
        wait_for("sound", || self.hears_sound());
    }

    /// Waits until half a second is quieter than -80 dB.
    #[track_caller]
    pub fn wait_for_silence(&self) {
        wait_for("silence", || {
            self.level().is_some_and(|level| level < SILENCE_DB)
        });
    }

    /// Waits until the recording has `seconds` of [unbroken sound](Sound::unbroken_seconds).
    #[track_caller]
    pub fn wait_for_unbroken_sound(&self, seconds: f64) {
        wait_for("unbroken sound", || {
            self.heard().unbroken_seconds() >= seconds
        });
    }

    /// The RMS level of the last half second in dB, once that much has been recorded.
    fn level(&self) -> Option<f64> {
        let heard = self.heard.lock().unwrap();
        let last = heard.samples.last_chunk::<HALF_A_SECOND>()?;
        let energy: f64 = last.iter().map(|&sample| f64::from(sample).powi(2)).sum();
        Some(10.0 * (energy / HALF_A_SECOND as f64).log10())
    }
}

/// Adds what comes from `pipe` to `heard`, until the pipe closes.
fn read_samples(mut pipe: ChildStdout, heard: &Mutex<Heard>) {
    let mut buffer = [0; 1 << 16];
    // A read can end in the middle of a sample, whose first bytes then wait here.
    let mut bytes = Vec::new();
    while let Ok(count @ 1..) = pipe.read(&mut buffer) {
        let at = Instant::now();
        bytes.extend(&buffer[..count]);
        let (whole_samples, rest) = bytes.as_chunks();

        let mut heard = heard.lock().unwrap();
        for &sample in whole_samples {
            heard.sound.samples.push(f32::from_le_bytes(sample));
        }
        let total_samples = heard.samples.len();
        heard.deliveries.push(Delivery { at, total_samples });
        bytes = rest.to_vec();
    }
}
