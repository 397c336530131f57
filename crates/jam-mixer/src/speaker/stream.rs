//! Opening and closing one cpal stream.

use super::callback::{Callback, Report, SharedRenderer, SyncPoint};
use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{
    BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, SupportedBufferSize,
    SupportedStreamConfig,
};
use jam_clock::Seconds;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// How many reports can wait for the watcher: about ten seconds' worth at the smallest buffer.
const REPORT_CAPACITY: usize = 1024;
/// How long the host may take to open a stream.
const OPEN_TIMEOUT: Duration = Duration::from_secs(2);

/// A stream that is playing. Dropping it closes it.
pub(super) struct Stream {
    /// `None` only while it is dropped.
    stream: Option<cpal::Stream>,
    /// Set when cpal reports an error that the stream cannot survive.
    has_failed: Arc<AtomicBool>,
    /// Tells the callback to stop.
    is_closed: Arc<AtomicBool>,
    /// One report from each callback.
    pub reports: rtrb::Consumer<Report>,
    /// The device's sample rate.
    pub rate: u32,
}

impl Stream {
    /// Opens `device` in its default format, and asks for buffers that last `buffer`. The sound
    /// continues from `sync`.
    pub fn open(
        device: &cpal::Device,
        buffer: Seconds,
        renderer: &SharedRenderer,
        sync: SyncPoint,
    ) -> Result<Self, cpal::Error> {
        let default = device.default_output_config()?;
        let format = default.sample_format();
        let config_with = |buffer_size| cpal::StreamConfig {
            buffer_size,
            ..default.config()
        };

        let config = config_with(BufferSize::Fixed(buffer_frames(&default, buffer)));
        match Self::start(device, config, format, renderer, sync) {
            // Some hosts do not let us choose a size. No other failure may fall back to the default
            // size, because PulseAudio's is two seconds.
            Err(error) if error.kind() == ErrorKind::UnsupportedConfig => {
                let config = config_with(BufferSize::Default);
                Self::start(device, config, format, renderer, sync)
            }
            result => result,
        }
    }

    fn start(
        device: &cpal::Device,
        config: cpal::StreamConfig,
        format: SampleFormat,
        renderer: &SharedRenderer,
        sync: SyncPoint,
    ) -> Result<Self, cpal::Error> {
        let rate = config.sample_rate;
        let has_failed = Arc::new(AtomicBool::new(false));
        let is_closed = Arc::new(AtomicBool::new(false));
        let (sender, reports) = rtrb::RingBuffer::new(REPORT_CAPACITY);
        let callback = Callback::new(&config, renderer.clone(), sync, sender, is_closed.clone())
            .ok_or_else(|| unsupported(&format!("sample rate of {rate} Hz")))?;

        let build = match format {
            SampleFormat::F32 => build_stream::<f32>,
            SampleFormat::F64 => build_stream::<f64>,
            SampleFormat::I8 => build_stream::<i8>,
            SampleFormat::I16 => build_stream::<i16>,
            SampleFormat::I24 => build_stream::<cpal::I24>,
            SampleFormat::I32 => build_stream::<i32>,
            SampleFormat::I64 => build_stream::<i64>,
            SampleFormat::U8 => build_stream::<u8>,
            SampleFormat::U16 => build_stream::<u16>,
            SampleFormat::U24 => build_stream::<cpal::U24>,
            SampleFormat::U32 => build_stream::<u32>,
            SampleFormat::U64 => build_stream::<u64>,
            other => return Err(unsupported(&format!("sample format {other}"))),
        };
        let stream = build(device, config, callback, has_failed.clone())?;
        stream.play()?;
        Ok(Self {
            stream: Some(stream),
            has_failed,
            is_closed,
            reports,
            rate,
        })
    }

    /// A stream of no device, which has sent `reports` and then had an `error`.
    #[cfg(test)]
    pub fn scripted(reports: impl Iterator<Item = Report>, error: &cpal::Error) -> Self {
        let (mut sender, queue) = rtrb::RingBuffer::new(REPORT_CAPACITY);
        for report in reports {
            let _ = sender.push(report);
        }
        Self {
            stream: None,
            has_failed: Arc::new(is_fatal(error).into()),
            is_closed: Arc::default(),
            reports: queue,
            rate: 48_000,
        }
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.is_closed.store(true, Relaxed);
        // Closing waits for the host, which may have hung. So another thread does the waiting.
        let stream = self.stream.take();
        std::thread::spawn(move || drop(stream));
    }
}

/// The frames in `buffer`, kept within the sizes that the device supports.
fn buffer_frames(config: &SupportedStreamConfig, buffer: Seconds) -> u32 {
    let frames = (buffer.0 * f64::from(config.sample_rate())) as u32;
    match *config.buffer_size() {
        // Not `clamp`, which would panic if a device gave a `min` above its `max`.
        SupportedBufferSize::Range { min, max } => frames.min(max).max(min),
        SupportedBufferSize::Unknown => frames,
    }
}

/// Builds a stream whose samples are of type `T`.
fn build_stream<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    mut callback: Callback,
    has_failed: Arc<AtomicBool>,
) -> Result<cpal::Stream, cpal::Error> {
    device.build_output_stream(
        config,
        move |out: &mut [T], info| callback.fill(out, info),
        move |error| {
            if is_fatal(&error) {
                has_failed.store(true, Relaxed);
            }
        },
        Some(OPEN_TIMEOUT),
    )
}

/// Other kinds of error can come by the thousand from a stream that works. If one of them does stop
/// the stream, the watcher notices that the reports have stopped.
fn is_fatal(error: &cpal::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated | ErrorKind::HostUnavailable
    )
}

fn unsupported(what: &str) -> cpal::Error {
    let message = format!("its {what} is not supported");
    cpal::Error::with_message(ErrorKind::UnsupportedConfig, message)
}
