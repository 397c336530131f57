//! What runs on cpal's audio thread. It never allocates or waits.

use crate::sound::SILENCE;
use crate::{Frame, RateConverter, Renderer};
use cpal::{FromSample, OutputCallbackInfo, SizedSample};
use jam_clock::{DeviceReport, Instant, Seconds};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// A new stream calls back in a burst, then pauses, and reports a wrong latency meanwhile. So it
/// gets silence for this many callbacks, and then for [`WARM_UP_TIME`] more.
const WARM_UP_CALLS: u32 = 4;
const WARM_UP_TIME: Seconds = Seconds(0.12);
/// If the audio falls behind the wall clock by more than this and two buffers, it skips ahead.
/// After a shorter stall it plays on, and the clock follows it.
const MAX_LAG: Seconds = Seconds(0.2);
/// The most frames that are rendered in one go. A larger buffer is filled in pieces.
const PIECE_LENGTH: usize = 4096;
/// The largest sample that still fits in a 16-bit integer: 32,767 / 32,768.
const MAX_SAMPLE: f32 = 0.999_97;

/// The renderer outlives every stream. It is only ever taken with `try_lock`, so nobody waits for
/// it. It is shared and not moved into the callback, because a host that has hung may never drop
/// the callback.
pub(super) type SharedRenderer = Arc<Mutex<Renderer>>;

/// Ties stream time to the wall clock: at `instant`, the device was playing `stream_time`.
#[derive(Clone, Copy)]
pub(super) struct SyncPoint {
    pub instant: Instant,
    pub stream_time: Seconds,
}

impl SyncPoint {
    /// What the device should be playing at `later`, if it has not stalled since.
    fn stream_time_at(self, later: Instant) -> Seconds {
        self.stream_time + Seconds((later - self.instant).as_secs_f64())
    }
}

/// What one callback tells the watcher.
pub(super) struct Report {
    /// Which frame was written, when, and with what latency.
    pub timing: DeviceReport,
    /// The length of the buffer.
    pub buffer: Seconds,
}

/// Counts down the start of a stream.
#[derive(Default)]
struct WarmUp {
    calls: u32,
    /// When the first call after the burst came.
    timed_from: Option<Instant>,
}

impl WarmUp {
    /// Counts a callback, and returns whether the warm-up is over.
    fn count_call(&mut self, now: Instant) -> bool {
        self.calls = self.calls.saturating_add(1);
        if self.calls <= WARM_UP_CALLS {
            return false;
        }
        let start = *self.timed_from.get_or_insert(now);
        Seconds((now - start).as_secs_f64()) > WARM_UP_TIME
    }
}

/// The state of one stream's audio callback.
pub(super) struct Callback {
    renderer: SharedRenderer,
    converter: RateConverter,
    reports: rtrb::Producer<Report>,
    /// Set when the stream is dropped. It may call back for a while after that, and must then leave
    /// the renderer to the next stream.
    is_closed: Arc<AtomicBool>,
    /// The device's sample rate.
    rate: u32,
    /// The device's number of channels.
    channels: usize,
    /// What was heard at the latest callback, or when the stream was opened.
    sync: SyncPoint,
    warm_up: WarmUp,
    /// Whether this stream has played anything but the silence of its warm-up.
    has_started: bool,
    /// Stereo frames on their way to the device's own format.
    frames: Vec<Frame>,
}

impl Callback {
    /// A callback that continues the sound from `sync`. Returns `None` if the sample rate is not
    /// supported.
    pub fn new(
        config: &cpal::StreamConfig,
        renderer: SharedRenderer,
        sync: SyncPoint,
        reports: rtrb::Producer<Report>,
        is_closed: Arc<AtomicBool>,
    ) -> Option<Self> {
        Some(Self {
            renderer,
            converter: RateConverter::new(config.sample_rate)?,
            reports,
            is_closed,
            rate: config.sample_rate,
            channels: usize::from(config.channels.max(1)),
            sync,
            warm_up: WarmUp::default(),
            has_started: false,
            frames: vec![SILENCE; PIECE_LENGTH],
        })
    }

    /// Fills one of the device's buffers, whose samples are interleaved.
    pub fn fill<T>(&mut self, out: &mut [T], info: &OutputCallbackInfo)
    where
        T: SizedSample + FromSample<f32>,
    {
        let now = Instant::now();
        // Silence, for each early return and for the channels after the first two.
        out.fill(T::EQUILIBRIUM);
        let is_warm = self.warm_up.count_call(now);
        if !is_warm || self.is_closed.load(Relaxed) {
            return;
        }
        let Ok(mut renderer) = self.renderer.try_lock() else {
            return;
        };

        // Skip to where the game is, at the start of the stream and after a long stall.
        let latency = latency_of(info);
        let buffer = Seconds((out.len() / self.channels) as f64 / f64::from(self.rate));
        let due = self.sync.stream_time_at(now) + latency;
        let lag = due - self.converter.position();
        if !self.has_started || lag > MAX_LAG + buffer * 2.0 {
            self.converter.seek(&mut renderer, due.to_frames());
        }
        self.has_started = true;

        let position = self.converter.position();
        self.sync = SyncPoint {
            instant: now,
            stream_time: position - latency,
        };
        let timing = DeviceReport::new(now, position.to_frames(), latency);
        // If the queue is full, the clock does without this report.
        let _ = self.reports.push(Report { timing, buffer });

        for piece in out.chunks_mut(PIECE_LENGTH * self.channels) {
            let frames = &mut self.frames[..piece.len() / self.channels];
            self.converter.render(&mut renderer, frames);
            for (samples, frame) in piece.chunks_exact_mut(self.channels).zip(frames) {
                write_frame(samples, *frame);
            }
        }
    }
}

/// How long after the callback its first frame will be heard.
fn latency_of(info: &OutputCallbackInfo) -> Seconds {
    let times = info.timestamp();
    let latency = times.playback.saturating_duration_since(times.callback);
    Seconds(latency.as_secs_f64())
}

/// Writes `frame` to `out`, which has one sample for each of the device's channels.
fn write_frame<T: SizedSample + FromSample<f32>>(out: &mut [T], frame: Frame) {
    // Resampling comes after the limiter, and can overshoot it.
    let [left, right] = frame.map(|sample| sample.clamp(-1.0, MAX_SAMPLE));
    match out {
        [] => {}
        [mono] => *mono = T::from_sample(0.5 * (left + right)),
        [first, second, ..] => {
            *first = T::from_sample(left);
            *second = T::from_sample(right);
        }
    }
}
