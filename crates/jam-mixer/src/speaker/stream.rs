//! One open cpal stream, and its callback.

use crate::{Frame, RateConverter, Renderer};
use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, SupportedBufferSize};
use jam_clock::{DeviceReport, Instant, Seconds};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// A new stream calls back in a burst, pauses, and misreports its delay. It plays silence for this many callbacks
/// and this many seconds.
const WARM_UP: (u32, f64) = (4, 0.12);
/// A stream that has slipped by more than this many seconds skips to where the game is. The clock follows less.
const MAX_SLIP: f64 = 0.2;

/// The renderer outlives every stream. It is only ever taken with `try_lock`, so no one waits for it, and a
/// callback that a hung host never drops cannot keep it.
pub(super) type SharedRenderer = Arc<Mutex<Renderer>>;

#[derive(Default)]
struct Flags {
    failed: AtomicBool,
    retired: AtomicBool,
}

pub(super) struct Stream {
    stream: Option<cpal::Stream>,
    flags: Arc<Flags>,
    /// Each callback's report, and its block's length.
    pub reports: rtrb::Consumer<(DeviceReport, Seconds)>,
    pub rate: u32,
}

struct Callback {
    renderer: SharedRenderer,
    converter: RateConverter,
    reports: rtrb::Producer<(DeviceReport, Seconds)>,
    flags: Arc<Flags>,
    rate: u32,
    channels: usize,
    /// An instant, and the stream time heard then.
    line: (Instant, Seconds),
    first_call: Option<Instant>,
    calls: u32,
    joined: bool,
    frames: Vec<Frame>,
}

impl Callback {
    fn fill<T: SizedSample + FromSample<f32>>(
        &mut self,
        out: &mut [T],
        info: &cpal::OutputCallbackInfo,
    ) {
        let now = Instant::now();
        out.fill(T::EQUILIBRIUM);
        self.calls = self.calls.saturating_add(1);
        let is_warm = self.calls > WARM_UP.0
            && (now - *self.first_call.get_or_insert(now)).as_secs_f64() > WARM_UP.1;
        if !is_warm || self.flags.retired.load(Relaxed) {
            return;
        }
        let Ok(mut renderer) = self.renderer.try_lock() else {
            return;
        };
        let stamp = info.timestamp();
        let delay = Seconds(
            stamp
                .playback
                .saturating_duration_since(stamp.callback)
                .as_secs_f64(),
        );
        let block = Seconds((out.len() / self.channels) as f64 / f64::from(self.rate));
        let due = self.line.1 + Seconds((now - self.line.0).as_secs_f64()) + delay;
        if !std::mem::replace(&mut self.joined, true)
            || (due - self.converter.position()).0 > MAX_SLIP + 2.0 * block.0
        {
            self.converter.seek(&mut renderer, due.to_frames());
        }
        let position = self.converter.position();
        self.line = (now, position - delay);
        let _ = self
            .reports
            .push((DeviceReport::new(now, position.to_frames(), delay), block));

        for piece in out.chunks_mut(self.frames.len() * self.channels) {
            let frames = &mut self.frames[..piece.len() / self.channels];
            self.converter.render(&mut renderer, frames);
            for (slots, frame) in piece.chunks_exact_mut(self.channels).zip(frames) {
                // Resampling can overshoot the limiter, and the largest integer sample is just short of 1.
                let [left, right] = frame.map(|sample| sample.clamp(-1.0, 0.999_97));
                match slots {
                    [mono] => *mono = T::from_sample(0.5 * (left + right)),
                    [first, second, ..] => {
                        (*first, *second) = (T::from_sample(left), T::from_sample(right))
                    }
                    [] => {}
                }
            }
        }
    }
}

impl Stream {
    /// Asks for blocks of `buffer`. The sound joins `line`: an instant, and the stream time heard then.
    pub fn open(
        device: &cpal::Device,
        buffer: Seconds,
        renderer: &SharedRenderer,
        line: (Instant, Seconds),
    ) -> Result<Self, String> {
        let supported = device
            .default_output_config()
            .map_err(|error| error.to_string())?;
        let frames = (buffer.0 * f64::from(supported.sample_rate())) as u32;
        let size = match *supported.buffer_size() {
            SupportedBufferSize::Range { min, max } => frames.min(max).max(min),
            SupportedBufferSize::Unknown => frames,
        };
        let open = |buffer_size| {
            let config = cpal::StreamConfig {
                buffer_size,
                ..supported.config()
            };
            Self::build(
                device,
                config,
                supported.sample_format(),
                renderer.clone(),
                line,
            )
        };
        // Some hosts take no requests for a size. No other failure may lead here: PulseAudio's own size is two seconds.
        let is_refusal = |error: &cpal::Error| error.kind() == ErrorKind::UnsupportedConfig;
        let stream = open(BufferSize::Fixed(size)).or_else(|error| {
            if is_refusal(&error) {
                open(BufferSize::Default)
            } else {
                Err(error)
            }
        });
        stream.map_err(|error| error.to_string())
    }

    fn build(
        device: &cpal::Device,
        config: cpal::StreamConfig,
        format: SampleFormat,
        renderer: SharedRenderer,
        line: (Instant, Seconds),
    ) -> Result<Self, cpal::Error> {
        let unsupported = |what| {
            cpal::Error::with_message(
                ErrorKind::UnsupportedConfig,
                format!("its {what} is not supported"),
            )
        };
        let (rate, flags) = (config.sample_rate, Arc::<Flags>::default());
        let (sender, reports) = rtrb::RingBuffer::new(1024);
        let mut callback = Callback {
            renderer,
            converter: RateConverter::new(rate)
                .ok_or(unsupported(format!("sample rate of {rate} Hz")))?,
            reports: sender,
            flags: flags.clone(),
            rate,
            channels: config.channels.max(1).into(),
            line,
            first_call: None,
            calls: 0,
            joined: false,
            frames: vec![[0.0; 2]; 4096],
        };
        // Other kinds can come by the thousand from a stream that works. One that has stopped is noticed by its silence.
        let watched = flags.clone();
        let on_error = move |error: cpal::Error| {
            if matches!(
                error.kind(),
                ErrorKind::DeviceNotAvailable
                    | ErrorKind::StreamInvalidated
                    | ErrorKind::HostUnavailable
            ) {
                watched.failed.store(true, Relaxed);
            }
        };
        let timeout = Some(std::time::Duration::from_secs(2));
        macro_rules! build {
            ($($format:ident $sample:ty),*) => {
                match format {
                    $(SampleFormat::$format => {
                        device.build_output_stream(config, move |out: &mut [$sample], info| callback.fill(out, info), on_error, timeout)
                    })*
                    other => return Err(unsupported(format!("sample format {other}"))),
                }
            };
        }
        let stream = build!(
            F32 f32, F64 f64, I8 i8, I16 i16, I24 cpal::I24, I32 i32, I64 i64, U8 u8, U16 u16, U24 cpal::U24, U32 u32, U64 u64
        );
        let stream = stream.and_then(|stream| stream.play().map(|()| stream))?;
        Ok(Self {
            stream: Some(stream),
            flags,
            reports,
            rate,
        })
    }

    pub fn has_failed(&self) -> bool {
        self.flags.failed.load(Relaxed)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.flags.retired.store(true, Relaxed);
        // Closing waits for the host, which may be the very thing that has hung.
        let stream = self.stream.take();
        std::thread::spawn(move || drop(stream));
    }
}
