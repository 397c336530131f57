//! Audio on the page's thread: messages to the worklet, and the clock that follows what is heard.
//!
//! Three kinds of time meet here:
//! - *Page time*, in milliseconds, dates events. Every `f64` here is one.
//! - *Context time* is the `AudioContext`'s. It stands still while the browser suspends audio.
//! - *Stream time* is the engine's, and never stops. It is context time plus a `shift`.

use super::page;
use super::streaming::Streaming;
use super::worklet::Message;
use crate::audio::{Audio, AudioStatus};
use crate::page_audio::{ContextState, Timestamp, TimestampReader};
use jam_clock::{Clock, DeviceReport, Frames, Instant, Seconds};
use jam_mixer::{AudioCue, Effect, Reading, Song, SongLayout, Sound};
use serde::Deserialize;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

/// A context that has fallen this far behind was suspended. The audio then skips to catch up.
const MAX_SLIP: Seconds = Seconds(0.2);
/// How long a new context's timestamps take to settle. They are not used before that.
const WARM_UP_MS: f64 = 400.0;
/// If no new timestamp has come for this long, the game goes on without sound.
const SILENCE_TIMEOUT_MS: f64 = 4000.0;
/// How long a message may take to reach the worklet.
const MESSAGE_DELAY: Seconds = Seconds(0.03);

/// What the page knows of its audio context. `audioReport` in `audio.js` writes it as JSON.
#[derive(Deserialize)]
pub(super) struct AudioReport {
    /// When the player's first click or key allowed audio. `None` until then, and while loading.
    allowed_at: Option<f64>,
    /// Why there can be no sound.
    problem: Option<String>,
    /// `None` unless the context is running.
    running: Option<ContextState>,
}

/// Turns page times into stream times, by following the audio context's timestamps.
pub(super) struct AudioClock {
    /// The instant that stands for page time 0, since a [`Clock`] takes instants.
    epoch: Instant,
    clock: Clock,
    /// Stream time minus context time. The worklet has a copy.
    shift: Frames,
    reader: TimestampReader,
    first_timestamp_at: Option<f64>,
    latest_timestamp_at: Option<f64>,
    /// See [`Audio::soonest`].
    soonest: Seconds,
    status: AudioStatus,
}

impl AudioClock {
    pub fn new() -> Self {
        let epoch = Instant::now();
        Self {
            epoch,
            clock: Clock::new(epoch),
            shift: Frames(0),
            reader: TimestampReader::default(),
            first_timestamp_at: None,
            latest_timestamp_at: None,
            soonest: Seconds(0.0),
            status: AudioStatus::default(),
        }
    }

    /// The stream time that is heard at `page_time`.
    pub fn time_at(&mut self, page_time: f64) -> Seconds {
        self.clock.time_at(self.instant_of(page_time))
    }

    /// Takes in a report that the page has made just `now`.
    pub fn take_report(&mut self, now: f64, report: AudioReport) {
        self.soonest = self.time_at(now) + MESSAGE_DELAY;
        let Some(allowed_at) = report.allowed_at else {
            return;
        };
        if let Some(state) = report.running {
            if let Some(timestamp) = self.reader.read(now, state) {
                self.take_timestamp(now, timestamp, state.mixing_time);
            }
            let next_buffer = state.mixing_time + self.shift.to_seconds() + state.base_latency;
            self.soonest = next_buffer.max(self.time_at(now)) + MESSAGE_DELAY;
        }

        let silent_since = self.latest_timestamp_at.unwrap_or(allowed_at);
        if let Some(problem) = report.problem {
            self.go_on_without_sound(problem);
        } else if now > silent_since + SILENCE_TIMEOUT_MS {
            self.go_on_without_sound("the browser is holding it back".to_owned());
        }
    }

    fn instant_of(&self, page_time: f64) -> Instant {
        self.epoch + Duration::from_secs_f64(page_time.max(0.0) / 1000.0)
    }

    /// Follows a timestamp, if it is a new one and the context has warmed up.
    fn take_timestamp(&mut self, now: f64, timestamp: Timestamp, mixing_time: Seconds) {
        let at = timestamp.page_time;
        let is_new = self.latest_timestamp_at.is_none_or(|latest| at > latest);
        if !is_new {
            return;
        }
        self.latest_timestamp_at = Some(at);
        let first_at = *self.first_timestamp_at.get_or_insert(at);
        if at > first_at + WARM_UP_MS {
            self.follow(timestamp);
            // The latency is how far the mixing is ahead of what is heard now.
            let age = Seconds::from_millis(now - at);
            self.status.latency = mixing_time - timestamp.context_time - age;
        }
    }

    /// Steers the clock by a timestamp, which also shows that audio is playing.
    fn follow(&mut self, timestamp: Timestamp) {
        let at = self.instant_of(timestamp.page_time);

        // Stream time runs on while there is no audio. So when audio starts, or comes back, the
        // shift is set to join it where it has got to.
        let needed_shift = self.clock.device_time_at(at) - timestamp.context_time;
        let is_starting = self.status.device.is_none();
        let has_slipped = needed_shift - self.shift.to_seconds() > MAX_SLIP;
        if is_starting || has_slipped {
            self.shift = needed_shift.to_frames();
            post_message(&Message::Shift(self.shift));
        }

        // The timestamp is of what is heard, so no delay is left to allow for.
        let heard = timestamp.context_time.to_frames() + self.shift;
        let report = DeviceReport::new(at, heard, Seconds(0.0));
        self.clock.report(report);

        if is_starting {
            // A page is not told which device it plays through.
            self.status.device = Some("This browser".to_owned());
        }
        self.status.ready = true;
        self.status.problem = None;
        self.status.underruns = self.clock.underruns();
    }

    fn go_on_without_sound(&mut self, problem: String) {
        self.status.ready = true;
        self.status.device = None;
        self.status.problem = Some(problem);
    }
}

/// The session's handle to the mixer in the worklet.
pub(super) struct WorkletAudio {
    /// Shared with the game loop, which gives it the page's reports.
    clock: Rc<RefCell<AudioClock>>,
    is_measuring: bool,
    streaming: Streaming,
}

impl WorkletAudio {
    pub fn new(clock: Rc<RefCell<AudioClock>>) -> Self {
        Self {
            clock,
            is_measuring: false,
            streaming: Streaming::default(),
        }
    }
}

impl Audio for WorkletAudio {
    fn comes_late(&self) -> bool {
        true
    }

    fn send(&mut self, cue: AudioCue) {
        post_message(&Message::Cue(cue));
    }

    fn add_effect(&mut self, name: &str, effect: Effect) {
        for sound in effect.sounds() {
            post_samples(sound);
        }
        post_message(&Message::AddEffect {
            name: name.to_owned(),
            settings: effect.settings,
            loop_points: effect.sounds().map(Sound::loop_points).collect(),
            bus: effect.bus,
        });
    }

    fn add_song(&mut self, name: &str, song: Song) {
        if let Some(number) = song.stream_number() {
            return self.streaming.add_song(name, number, song);
        }
        for stem in song.stems() {
            post_samples(&stem.sound());
        }
        post_message(&Message::AddSong {
            name: name.to_owned(),
            layout: Box::new(SongLayout::of(&song)),
        });
    }

    fn remove_song(&mut self, name: &str) {
        post_message(&Message::RemoveSong(name.to_owned()));
    }

    fn measure(&mut self, _: Seconds, is_wanted: bool) -> Vec<Reading> {
        if !is_wanted {
            return Vec::new();
        }
        if !std::mem::replace(&mut self.is_measuring, true) {
            post_message(&Message::Measure);
        }
        let batches = std::iter::from_fn(page::take_readings);
        let read = |json: Vec<u8>| serde_json::from_slice::<Vec<Reading>>(&json);
        batches.flat_map(read).flatten().collect()
    }

    fn soonest(&mut self) -> Seconds {
        self.clock.borrow().soonest
    }

    fn poll(&mut self) -> AudioStatus {
        self.streaming.step();
        AudioStatus {
            dropouts: self.streaming.dropouts,
            ..self.clock.borrow().status.clone()
        }
    }

    fn set_sound_offset(&mut self, offset: Seconds) {
        self.clock.borrow_mut().clock.set_sound_offset(offset);
    }
}

pub(super) fn post_message(message: &Message) {
    page::post_message(&serde_json::to_vec(message).unwrap_or_default());
}

fn post_samples(sound: &Sound) {
    page::post_samples(sound.frames().as_flattened());
}
