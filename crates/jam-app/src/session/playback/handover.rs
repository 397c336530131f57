//! A launch that begins with a recording: that of `--replay`, or one from the launch before.
//!
//! A handover lasts only from one launch to the next, so its form is free to change.

use super::fitting::news_of_changes;
use super::rehearsing::Rehearsal;
use super::seeking::Then;
use super::watching::{Live, Watched};
use super::{Playback, Source};
use crate::Outcome;
use crate::flags::Flags;
use crate::load::SongFile;
use crate::saves::{Replay, Stored};
use crate::session::verifying::Verifier;
use crate::session::{HostRequest, Session, time_after};
use crate::setup::Info;
use glam::{IVec2, UVec2};
use jam_sim::TICKS_PER_SECOND;
use serde::{Deserialize, Serialize};

/// What one launch leaves for the next to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Handover {
    /// The text of the recording's file, or a link.
    recording: String,
    errand: Errand,
    /// Whether it is the player's own.
    is_own: bool,
    /// Where to go, if not to its start.
    tick: Option<u64>,
    then: Then,
    is_rehearsal: bool,
    speed: f64,
    rehearsal: Rehearsal,
    /// In pixels.
    pub window_place: Option<IVec2>,
    pub window_size: Option<UVec2>,
}

/// What the recording is for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::session) enum Errand {
    /// It is that of `--replay`.
    Launch,
    /// The player watches it, and then goes back to the game that they had, or to a new one.
    Watch(Option<Box<Handover>>),
    /// It is the live game.
    Live,
    /// The same, under new rules and with today's assets.
    Reload,
    /// It is to give these fingerprints.
    Verify(Vec<u64>),
}

/// A handover, and its recording.
pub(in crate::session) struct Opening {
    pub replay: Replay,
    handover: Handover,
}

impl Handover {
    fn of_text(recording: String, errand: Errand, is_own: bool) -> Self {
        Self {
            recording,
            errand,
            is_own,
            tick: None,
            then: Then::Play,
            is_rehearsal: false,
            speed: 1.0,
            rehearsal: Rehearsal::default(),
            window_place: None,
            window_size: None,
        }
    }

    /// Plays the player's own `replay` from its start.
    pub(in crate::session) fn new(replay: &Replay, errand: Errand) -> Self {
        Self::of_text(replay.encode().unwrap_or_default(), errand, true)
    }

    /// Lets the player watch the replay in a link.
    #[cfg(any(test, target_arch = "wasm32"))]
    pub fn of_link(link: String) -> Self {
        Self::of_text(link, Errand::Watch(None), false)
    }

    pub(in crate::session) fn of_launch(replay: Replay, is_own: bool) -> Opening {
        let handover = Self::of_text(String::new(), Errand::Launch, is_own);
        Opening { replay, handover }
    }

    pub(super) fn of_watching(replay: &Replay, is_own: bool, live: Option<Self>) -> Self {
        Self {
            is_own,
            ..Self::new(replay, Errand::Watch(live.map(Box::new)))
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("its keys are strings")
    }

    /// Whether it is the second half of `--verify`.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn is_verification(&self) -> bool {
        matches!(self.errand, Errand::Verify(_))
    }

    /// Reads its recording.
    pub(in crate::session) fn open(self, info: &Info, flags: &mut Flags) -> Outcome<Opening> {
        let replay = match self.recording.starts_with('{') {
            true => Replay::open("The recording", self.recording.as_bytes(), &info.name)?,
            false => Replay::open_link(&self.recording, &info.name)?,
        };
        // The first launch has gone there already.
        flags.from = None;
        let handover = self;
        Ok(Opening { replay, handover })
    }
}

impl Opening {
    /// The song that it was played to, unless its file has been moved. A stranger's recording could
    /// name any file, and so gets none.
    pub fn song(&self) -> Option<SongFile> {
        let path = self
            .replay
            .song_path
            .as_ref()
            .filter(|_| self.handover.is_own)?;
        Some(SongFile::on_disk(path.into())).filter(|file| file.path.exists())
    }
}

impl Session {
    /// Starts the game with a recording. `seed` is for a live game that may follow.
    pub(in crate::session) fn open_with(
        &mut self,
        opening: Opening,
        seed: u64,
        has_own_song: bool,
    ) -> Outcome {
        let Opening { replay, handover } = opening;
        let mut fitted = self.fitted(&replay);
        let info = &self.shell.info;
        if matches!(handover.errand, Errand::Watch(None))
            && !info.reads_flags
            && (self.game.remake(info, &self.catalogue, &fitted.recording)?).is_some()
        {
            // The game can be made twice, so the live one can wait behind the replay.
            self.flags.of_game = self.launch_flags.clone();
            self.start_live(self.start_of_today(seed), Vec::new())?;
            return self.watch(replay, handover.is_own);
        }

        let is_reload = matches!(handover.errand, Errand::Reload);
        if is_reload {
            let start = fitted.recording.start_mut();
            self.catalogue.give_tunings(start);
            start.songs.extend(self.songs.clone());
        }
        let recording = fitted.recording;
        self.game.let_bot_play(false);
        (self.game).replay(&self.shell.info, &self.catalogue, &recording)?;
        if is_reload {
            let today = self.start_of_today(seed);
            self.game.take_assets_of(&today);
        }

        let first = replay.first_shown_tick();
        let end = recording.ticks();
        let is_first_showing = handover.tick.is_none();
        if is_first_showing {
            let changed = self.game.data_changed_since(&recording);
            let lacks_song = replay.song_path.is_some() && !has_own_song;
            self.tell_of_replay(fitted.news, &changed, lacks_song);
        }
        let goal = match handover.tick {
            Some(tick) => tick,
            None => self.tick_of_from(first, end)?,
        };
        let source = match handover.errand {
            Errand::Launch if is_first_showing => {
                self.last_tick = end;
                self.quit_after(self.flags.seconds, goal);
                Source::Launch(Box::new(replay))
            }
            Errand::Verify(fingerprints) => {
                self.last_tick = end;
                self.verifier = Some(Verifier::expecting(fingerprints));
                Source::Launch(Box::new(replay))
            }
            Errand::Launch => Source::Launch(Box::new(replay)),
            Errand::Watch(live) => {
                Source::Watched(Box::new(Watched::new(replay, Live::Away(live))))
            }
            Errand::Live | Errand::Reload => Source::Live,
        };
        let mut playback = Playback::new(source, first, end, handover.is_own);
        playback.is_rehearsal |= handover.is_rehearsal;
        self.playback = Some(playback);
        self.rehearsal = handover.rehearsal;
        self.transport.speed = handover.speed;
        self.open_library()?;

        if goal == 0 {
            // As in a live game, the first tick runs at once and game time starts at 0.
            self.tick()?;
            self.set_playback_paused(false);
        } else {
            self.seek(goal, handover.then)?;
            self.begin_recording(&recording);
        }
        if is_reload && let Some(seek) = self.playback.as_mut().and_then(|it| it.seek.as_mut()) {
            seek.watches_run_from = first + 1;
        }
        if !is_first_showing || self.is_watching() {
            self.show_bar();
        }
        self.continue_seek()
    }

    /// The tick that `--from` asks for, in a replay that is shown from `first` to `end`.
    fn tick_of_from(&self, first: u64, end: u64) -> Outcome<u64> {
        let seconds = self.flags.from.unwrap_or(0.0);
        let tick = first + (seconds * f64::from(TICKS_PER_SECOND)).round() as u64;
        if tick > end {
            let length = time_after(end - first).0;
            return Err(format!("--from: the replay lasts only {length:.1} s."));
        }
        Ok(tick)
    }

    /// Tells the watcher what may make a replay differ: some `news`, and the `changed` files.
    pub(super) fn tell_of_replay(
        &mut self,
        news: Vec<String>,
        changed: &[String],
        lacks_song: bool,
    ) {
        for news in news_of_changes(changed).into_iter().chain(news) {
            self.shell.tell(news);
        }
        if lacks_song {
            let news = "This recording's song was not found, so it has no music.";
            self.shell.tell(news.into());
            crate::host::say("Give the file with --song.");
        }
    }

    /// What lets a new launch go to `tick` of the game that is shown, and `then` go on.
    pub(super) fn handover_at(&self, tick: u64, then: Then) -> Handover {
        let playback = self.playback.as_ref();
        let mut handover = match playback.map(|playback| &playback.source) {
            Some(Source::Watched(watched)) => {
                Handover::new(&watched.replay, Errand::Watch(watched.way_back()))
            }
            Some(Source::Launch(replay)) if !self.is_rehearsing() => {
                Handover::new(replay, Errand::Launch)
            }
            _ => {
                let end = playback.map_or(self.game.ticks(), |playback| playback.end);
                let mut replay = self.replay_of(self.game.recording_up_to(end));
                replay.shown_from = self.run.latest_began;
                Handover::new(&replay, Errand::Live)
            }
        };
        handover.is_own = self.trusts_recording();
        handover.tick = Some(tick);
        handover.then = then;
        handover.is_rehearsal = self.is_rehearsing();
        handover.speed = self.transport.speed;
        handover.rehearsal = self.rehearsal.clone();
        handover
    }

    /// Seeks by starting the program again.
    pub(super) fn relaunch_at(&mut self, tick: u64, then: Then) {
        if self.is_rehearsing() {
            self.shell.warn(
                "going back starts this game again. For that to be instant, derive `Clone` and \
                 add `.cloneable()` to its setup.",
            );
        }
        self.relaunch(Some(self.handover_at(tick, then)));
    }

    pub(super) fn relaunch(&mut self, handover: Option<Handover>) {
        let request = HostRequest::Relaunch(handover.map(Box::new));
        self.host_requests.push(request);
    }

    /// What lets a new build go on a bar before where the live game is. `None` if it has not begun.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn handover_for_reload(&mut self) -> Option<Handover> {
        if self.is_loading() {
            return None;
        }
        if self.is_watching() {
            self.stop_watching();
        }
        let ticks = self.game.ticks();
        let mut handover = match &self.playback {
            Some(playback) => match &playback.seek {
                Some(seek) => self.handover_at(seek.goal, seek.then),
                None if playback.is_paused => self.handover_at(ticks, Then::Pause),
                None => self.handover_at(self.sheet.a_bar_before(ticks), Then::Play),
            },
            None if self.run.began.is_none() => self.handover_at(ticks, Then::GoOn),
            None => {
                let then = if self.is_played() {
                    Then::TakeOver
                } else {
                    Then::GoOn
                };
                let tick = self.sheet.a_bar_before(ticks);
                self.handover_at(tick.max(self.first_tick()), then)
            }
        };
        if matches!(handover.errand, Errand::Live) {
            handover.errand = Errand::Reload;
            handover.rehearsal.spoil();
        }
        Some(handover)
    }
}
