//! The thread that keeps a stream open on the default device, and feeds its reports to the clock.

use super::callback::{SharedRenderer, SyncPoint};
use super::output::Output;
use super::shared::{Shared, lock};
use super::stream::Stream;
use crate::Renderer;
use jam_clock::Instant;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How long the watcher sleeps between two rounds of its work.
const WAKE_INTERVAL: Duration = Duration::from_millis(20);
/// How often to look for a device, or for a change of the default one.
const DEVICE_POLL_INTERVAL: Duration = Duration::from_millis(700);
/// A stream is dead if it has sent no report for this long, plus two buffers.
const REPORT_TIMEOUT: Duration = Duration::from_millis(800);
/// The same for its first report. An idle PulseAudio sink can hold that back for two seconds.
const FIRST_REPORT_TIMEOUT: Duration = Duration::from_secs(3);
/// Two underruns within this time double the buffer. One alone may be bad luck.
const UNDERRUN_WINDOW: Duration = Duration::from_secs(20);

/// Runs until the `Speaker` is dropped.
pub(super) fn watch<O: Output>(
    shared: &Mutex<Shared>,
    renderer: Renderer,
    connect: impl Fn() -> O,
) {
    let mut watcher = Watcher {
        shared,
        renderer: Arc::new(Mutex::new(renderer)),
        last_underrun: None,
    };
    while !lock(shared).is_closing {
        // ALSA prints a screenful for each device that it fails to open. This catches the text.
        #[cfg(target_os = "linux")]
        let _alsa_messages = alsa::Output::local_error_handler();
        // Each stream gets a new connection. The sound server may have been restarted, and
        // PulseAudio's client can fail to make a stream while it closes another.
        if let Err(problem) = watcher.play(&connect()) {
            watcher.report_problem(problem);
            watcher.wait_without_device();
        }
    }
}

struct Watcher<'a> {
    shared: &'a Mutex<Shared>,
    renderer: SharedRenderer,
    /// The latest underrun, unless it has already made the buffer grow.
    last_underrun: Option<Instant>,
}

impl Watcher<'_> {
    /// Plays through the default device for as long as one stream lasts.
    ///
    /// Returns `Ok` if another stream should be opened at once: the default device or the wanted
    /// buffer has changed, or the `Speaker` was dropped. Otherwise it returns why there is no sound.
    fn play(&mut self, output: &impl Output) -> Result<(), String> {
        let name = output.device_name().ok_or("there is no output device")?;

        let opened_at = Instant::now();
        let sync = SyncPoint {
            instant: opened_at,
            stream_time: lock(self.shared).clock.device_time_at(opened_at),
        };
        let buffer = lock(self.shared).wanted_buffer;
        let mut stream = output
            .open(buffer, &self.renderer, sync)
            .map_err(|error| error.to_string())?;

        let mut polled_at = opened_at;
        let mut has_played = false;
        let mut deadline = Instant::now() + FIRST_REPORT_TIMEOUT;
        loop {
            std::thread::sleep(WAKE_INTERVAL);
            let now = Instant::now();

            let mut shared = lock(self.shared);
            if let Some(next_deadline) = read_reports(&mut stream, &name, &mut shared) {
                deadline = next_deadline;
                has_played = true;
            }
            self.handle_underruns(&mut shared, now);
            if shared.is_closing || shared.wanted_buffer != buffer {
                return Ok(());
            }
            // Asking the host for its device can be slow, and the game must not wait for that.
            drop(shared);

            // WASAPI ends a stream with an error when the default device changes, as when headphones
            // are plugged in. If there is no other device, the next round finds that out.
            if stream.has_failed() && has_played {
                return Ok(());
            }
            if stream.has_failed() || now > deadline {
                return Err(format!("{name} has stopped"));
            }
            if now > polled_at + DEVICE_POLL_INTERVAL {
                polled_at = now;
                if output.has_new_default() {
                    return Ok(());
                }
            }
        }
    }

    /// Copies the clock's count of underruns to the status, and doubles the buffer if they come
    /// close together.
    fn handle_underruns(&mut self, shared: &mut Shared, now: Instant) {
        let underruns = shared.clock.underruns();
        let has_new_underrun = underruns > shared.status.underruns;
        shared.status.underruns = underruns;
        if !has_new_underrun {
            return;
        }
        match self.last_underrun {
            Some(last) if now < last + UNDERRUN_WINDOW => {
                shared.grow_buffer(shared.wanted_buffer * 2.0);
                self.last_underrun = None;
            }
            _ => self.last_underrun = Some(now),
        }
    }

    /// Notes that there is no sound. Only the first problem is kept and logged, not that of each
    /// retry.
    fn report_problem(&self, problem: String) {
        let mut shared = lock(self.shared);
        shared.status.ready = true;
        shared.status.device = None;
        if shared.status.problem.is_none() {
            log::warn!("no sound: {problem}");
            shared.status.problem = Some(problem);
        }
    }

    /// Waits until it is time to try again. Meanwhile the renderer keeps up with the wall clock, so
    /// that commands do not pile up.
    fn wait_without_device(&self) {
        let retry_at = Instant::now() + DEVICE_POLL_INTERVAL;
        while Instant::now() < retry_at {
            let stream_time = lock(self.shared).clock.device_time_at(Instant::now());
            if let Ok(mut renderer) = self.renderer.try_lock() {
                renderer.seek(stream_time.to_frames());
            }
            std::thread::sleep(WAKE_INTERVAL);
        }
    }
}

/// Passes the stream's new reports to the clock and the status. If there were any, returns the
/// deadline for the next one.
fn read_reports(stream: &mut Stream, device_name: &str, shared: &mut Shared) -> Option<Instant> {
    let mut latest = None;
    while let Ok(report) = stream.reports.pop() {
        shared.clock.report(report.timing);
        latest = Some(report);
    }
    let report = latest?;

    let status = &mut shared.status;
    status.ready = true;
    status.problem = None;
    status.rate = stream.rate;
    status.buffer = report.buffer;
    status.latency = report.timing.delay;
    if status.device.as_deref() != Some(device_name) {
        status.device = Some(device_name.to_owned());
    }

    let two_buffers = Duration::try_from_secs_f64(2.0 * report.buffer.0).unwrap_or_default();
    let deadline = report.timing.at + REPORT_TIMEOUT;
    Some(deadline.checked_add(two_buffers).unwrap_or(deadline))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Mixer;
    use crate::speaker::callback::Report;
    use cpal::ErrorKind;
    use jam_clock::{DeviceReport, Frames, Seconds};
    use std::cell::RefCell;

    /// A system with one device, whose stream reports `buffers` and then has an `error`.
    struct Scripted {
        name: Option<&'static str>,
        buffers: Vec<Seconds>,
        error: ErrorKind,
    }

    impl Output for Scripted {
        fn device_name(&self) -> Option<String> {
            self.name.map(str::to_owned)
        }

        fn open(
            &self,
            _: Seconds,
            _: &SharedRenderer,
            _: SyncPoint,
        ) -> Result<Stream, cpal::Error> {
            let timing = DeviceReport::new(Instant::now(), Frames(0), Seconds(0.01));
            let reports = self.buffers.iter().map(|&buffer| Report { timing, buffer });
            Ok(Stream::scripted(reports, &self.error.into()))
        }

        fn has_new_default(&self) -> bool {
            false
        }
    }

    fn device(name: &'static str, buffers: &[f64], error: ErrorKind) -> Scripted {
        Scripted {
            name: Some(name),
            buffers: buffers.iter().copied().map(Seconds).collect(),
            error,
        }
    }

    /// Lets the watcher connect to each of `systems` in turn. Returns what it says after each: the
    /// device's name, or the problem.
    fn states_after(systems: Vec<Scripted>) -> Vec<String> {
        let shared = Mutex::new(Shared::new());
        let systems = RefCell::new(systems.into_iter());
        let states = RefCell::new(Vec::new());
        watch(&shared, Mixer::new().1, || {
            let status = lock(&shared).status.clone();
            states.borrow_mut().extend(status.problem.or(status.device));
            systems.borrow_mut().next().unwrap_or_else(|| {
                lock(&shared).is_closing = true;
                device("", &[], ErrorKind::Other)
            })
        });
        states.into_inner()
    }

    /// These are the two errors of cpal's `default_device_change_error`, for WASAPI.
    #[test]
    fn a_new_default_device_is_no_problem_but_the_loss_of_the_last_one_is() {
        let states = states_after(vec![
            device("Speakers", &[0.01], ErrorKind::StreamInvalidated),
            device("Headphones", &[0.01], ErrorKind::DeviceNotAvailable),
            Scripted {
                name: None,
                ..device("", &[], ErrorKind::Other)
            },
        ]);

        assert_eq!(
            states,
            ["Speakers", "Headphones", "there is no output device"]
        );
    }

    #[test]
    fn a_stream_that_fails_before_it_plays_is_a_problem() {
        let states = states_after(vec![device("Broken", &[], ErrorKind::StreamInvalidated)]);

        assert_eq!(states, ["Broken has stopped"]);
    }

    #[test]
    fn an_absurd_report_does_not_end_the_watcher() {
        for buffer in [f64::NAN, f64::INFINITY, -1.0, 1e300] {
            let odd = device("Odd", &[buffer], ErrorKind::StreamInvalidated);

            assert_eq!(states_after(vec![odd]), ["Odd"]);
        }
    }
}
