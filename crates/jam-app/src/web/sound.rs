//! The page's side of the sound: messages to the worklet, and the clock that follows the audio context.

use super::page;
use super::worklet::Message;
use crate::audio::{Audio, AudioStatus};
use jam_clock::{Clock, DeviceReport, Frames, Instant, Seconds};
use jam_mixer::{Effect, Song, SongLayout, Sound as Samples};
use jam_sim::AudioCue;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

/// A context that has fallen this far behind was suspended. The sound then skips to where the game is.
const MAX_SLIP: Seconds = Seconds(0.2);
/// In ms: how long a new context's timestamps take to settle, and how long one may be silent.
const WARM_UP: f64 = 400.0;
const PATIENCE: f64 = 4000.0;
/// How long a message may take to reach the worklet.
const POST: Seconds = Seconds(0.03);

/// What the page knows of its audio context. Page times are in ms.
#[derive(serde::Deserialize)]
pub(super) struct Report {
    /// When the player's first click or key allowed sound.
    allowed_at: Option<f64>,
    problem: Option<String>,
    /// The output timestamp: a page time, and the context's time being heard then.
    heard: Option<(f64, Seconds)>,
    /// The context's time that is being mixed.
    mixed: Seconds,
    /// The length of the blocks in which the context mixes.
    block: Seconds,
}

pub(super) struct Output {
    /// Stands for page time 0.
    epoch: Instant,
    clock: Clock,
    /// Stream time less the context's time.
    shift: Frames,
    /// The page times of the first and the latest timestamp.
    stamps: Option<[f64; 2]>,
    soonest: Seconds,
    status: AudioStatus,
}

fn post(message: &Message) {
    page::post_message(&serde_json::to_vec(message).unwrap_or_default());
}

fn post_samples(sound: &Samples) {
    page::post_samples(sound.frames().as_flattened());
}

impl Output {
    pub fn new() -> Self {
        let (epoch, status) = (Instant::now(), AudioStatus::default());
        Self {
            epoch,
            clock: Clock::new(epoch),
            shift: Frames(0),
            stamps: None,
            soonest: Seconds(0.0),
            status,
        }
    }

    fn instant(&self, page_time: f64) -> Instant {
        self.epoch + Duration::from_secs_f64(page_time.max(0.0) / 1000.0)
    }

    pub fn time_at(&mut self, page_time: f64) -> Seconds {
        self.clock.time_at(self.instant(page_time))
    }

    pub fn take_report(&mut self, now: f64, report: Report) {
        let Some(allowed_at) = report.allowed_at else {
            return;
        };
        if let Some((at, heard)) = report
            .heard
            .filter(|&(at, _)| self.stamps.is_none_or(|stamps| at > stamps[1]))
        {
            let first = self.stamps.map_or(at, |stamps| stamps[0]);
            self.stamps = Some([first, at]);
            if at > first + WARM_UP {
                self.follow(at, heard);
                self.status.latency = report.mixed - heard - Seconds::from_millis(now - at);
            }
        }
        let is_silent = now > self.stamps.map_or(allowed_at, |stamps| stamps[1]) + PATIENCE;
        if let Some(problem) = report
            .problem
            .or(is_silent.then(|| "the browser is holding it back".to_owned()))
        {
            (self.status.ready, self.status.device, self.status.problem) =
                (true, None, Some(problem));
        }
        let mixed = report.mixed + self.shift.to_seconds() + report.block;
        self.soonest = mixed.max(self.time_at(now)) + POST;
    }

    fn follow(&mut self, page_time: f64, heard: Seconds) {
        let at = self.instant(page_time);
        let behind = self.clock.device_time_at(at) - heard;
        if self.status.device.is_none() || behind - self.shift.to_seconds() > MAX_SLIP {
            self.shift = behind.to_frames();
            post(&Message::Shift(self.shift));
        }
        self.clock.report(DeviceReport::new(
            at,
            heard.to_frames() + self.shift,
            Seconds(0.0),
        ));
        // A page is not told which device it plays through.
        self.status
            .device
            .get_or_insert_with(|| "This browser".to_owned());
        (
            self.status.ready,
            self.status.problem,
            self.status.underruns,
        ) = (true, None, self.clock.underruns());
    }
}

pub(super) struct Sound(pub Rc<RefCell<Output>>);

impl Audio for Sound {
    fn send(&mut self, cue: AudioCue) {
        post(&Message::Cue(cue));
    }

    fn add_effect(&mut self, name: &str, effect: Effect) {
        post_samples(&effect.sound);
        post(&Message::Effect(name.to_owned(), effect.settings));
    }

    fn add_song(&mut self, name: &str, song: Song) {
        song.layers()
            .iter()
            .for_each(|layer| post_samples(&layer.sound()));
        post(&Message::Song(
            name.to_owned(),
            Box::new(SongLayout::of(&song)),
        ));
    }

    fn soonest(&mut self) -> Seconds {
        self.0.borrow().soonest
    }

    fn poll(&mut self) -> AudioStatus {
        self.0.borrow().status.clone()
    }

    fn set_sound_offset(&mut self, offset: Seconds) {
        self.0.borrow_mut().clock.set_sound_offset(offset);
    }
}
