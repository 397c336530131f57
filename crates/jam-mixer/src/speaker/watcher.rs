//! Keeps a stream open on the default device, and feeds its reports to the clock.

use super::stream::{SharedRenderer, Stream};
use super::{Shared, lock};
use crate::Renderer;
use cpal::traits::{DeviceTrait, HostTrait};
use jam_clock::{Instant, Seconds};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(20);
/// How often to look for a device, or for a change of the default one.
const POLL: Duration = Duration::from_millis(700);
/// A stream that has not called back for this long is dead. An idle sink can hold a new one back for two seconds.
const SILENCE: Duration = Duration::from_millis(800);
const FIRST_SILENCE: Duration = Duration::from_secs(3);
/// The block that is asked for, and the most that it grows to.
pub(super) const BUFFER: [Seconds; 2] = [Seconds(0.0107), Seconds(0.0856)];
/// Two underruns within this time double the block.
const TROUBLE: Duration = Duration::from_secs(20);

struct Watcher<'a> {
    shared: &'a Mutex<Shared>,
    renderer: SharedRenderer,
    last_underrun: Option<Instant>,
}

pub(super) fn watch(shared: &Mutex<Shared>, renderer: Renderer) {
    let mut watcher = Watcher {
        shared,
        renderer: Arc::new(Mutex::new(renderer)),
        last_underrun: None,
    };
    while !lock(shared).closing {
        // ALSA prints a screenful for each device that it fails to open. This catches it instead.
        #[cfg(target_os = "linux")]
        let _chatter = alsa::Output::local_error_handler();
        // A new connection for each stream: the sound server may have been restarted, and PulseAudio's client can
        // fail to make a stream while it closes another.
        if let Err(problem) = watcher.play(&cpal::default_host()) {
            watcher.go_without(problem);
        }
    }
}

impl Watcher<'_> {
    /// Plays through the default device. Returns `Ok` when the stream should be opened afresh.
    fn play(&mut self, host: &cpal::Host) -> Result<(), String> {
        let device = host
            .default_output_device()
            .ok_or("there is no output device")?;
        let name = device.description().map_or_else(
            |_| device.to_string(),
            |description| description.name().to_owned(),
        );
        let (id, opened) = (device.id().ok(), Instant::now());
        let line = (opened, lock(self.shared).clock.device_time_at(opened));
        let asked = lock(self.shared).buffer;
        let mut stream = Stream::open(&device, asked, &self.renderer, line)?;

        let (mut polled, mut deadline) = (opened, Instant::now() + FIRST_SILENCE);
        loop {
            std::thread::sleep(TICK);
            let (now, mut shared) = (Instant::now(), lock(self.shared));
            while let Ok((report, buffer)) = stream.reports.pop() {
                shared.clock.report(report);
                deadline = report.at + SILENCE + Duration::from_secs_f64(2.0 * buffer.0);
                let status = &mut shared.status;
                (status.ready, status.problem, status.rate) = (true, None, stream.rate);
                (status.buffer, status.latency) = (buffer, report.delay);
                if status.device.as_ref() != Some(&name) {
                    status.device = Some(name.clone());
                }
            }
            let underruns = shared.clock.underruns();
            let ran_dry = std::mem::replace(&mut shared.status.underruns, underruns) < underruns;
            if ran_dry && self.is_in_trouble(now) {
                shared.buffer = (shared.buffer * 2.0).min(BUFFER[1]);
            }
            if shared.closing || shared.buffer != asked {
                return Ok(());
            }
            drop(shared);
            if stream.has_failed() || now > deadline {
                return Err(format!("{name} has stopped"));
            }
            if now > polled + POLL {
                polled = now;
                if host
                    .default_output_device()
                    .and_then(|device| device.id().ok())
                    != id
                {
                    return Ok(());
                }
            }
        }
    }

    /// Notes an underrun, and returns whether it is the second of a pair.
    fn is_in_trouble(&mut self, now: Instant) -> bool {
        let is_second = self
            .last_underrun
            .take()
            .is_some_and(|last| now < last + TROUBLE);
        self.last_underrun = (!is_second).then_some(now);
        is_second
    }

    /// Keeps the renderer up with the wall clock until it is time to try again.
    fn go_without(&mut self, problem: String) {
        let mut shared = lock(self.shared);
        (shared.status.ready, shared.status.device) = (true, None);
        if shared.status.problem.is_none() {
            log::warn!("no sound: {problem}");
            shared.status.problem = Some(problem);
        }
        drop(shared);
        let retry = Instant::now() + POLL;
        while Instant::now() < retry {
            let heard = lock(self.shared).clock.device_time_at(Instant::now());
            if let Ok(mut renderer) = self.renderer.try_lock() {
                renderer.seek(heard.to_frames());
            }
            std::thread::sleep(TICK);
        }
    }
}
