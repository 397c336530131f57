//! Watching a replay in place of the live game, which waits meanwhile.

use super::checkpoints::{Bookmark, Checkpoints};
use super::fitting::check_fits;
use super::handover::Handover;
use super::seeking::Then;
use super::{Playback, Source};
use crate::Outcome;
use crate::ghost::GhostRun;
use crate::load::{SongFile, Task, open_song};
use crate::saves::{MAX_FILE_BYTES, Replay, Stored};
use crate::session::{AnyGame, HostRequest, Session};
use crate::shell::{Page, ReplayChoice};
use jam_clock::Seconds;
use jam_mixer::Timeline;
use jam_sim::{OWN_SONG, TICKS_PER_SECOND};

/// The mixer's name for a replay's own song, since the live game may have another.
pub(in crate::session) const REPLAYS_SONG: &str = "own song of a replay";
/// A replay plays on for so many ticks after its run, so that its end can be seen.
const AFTERMATH: u64 = 3 * TICKS_PER_SECOND as u64 / 2;

pub(super) struct Watched {
    pub replay: Replay,
    live: Live,
    /// Whether its own song is not the one that the mixer has under that name.
    has_other_song: bool,
}

/// Where the live game is.
pub(super) enum Live {
    Waiting(Box<Waiting>),
    /// It takes a new launch, which gets this.
    Away(Option<Box<Handover>>),
}

pub(super) struct Waiting {
    game: Box<dyn AnyGame>,
    bookmark: Bookmark,
    checkpoints: Checkpoints,
    ghost: Option<GhostRun>,
    time: Seconds,
    speed: f64,
    last_tick: u64,
    /// Whether the replay was chosen in the menu.
    was_in_menu: bool,
}

impl Watched {
    pub fn new(replay: Replay, live: Live) -> Self {
        Self {
            replay,
            live,
            has_other_song: false,
        }
    }

    /// What a new launch needs to get the live game back, unless that waits in this one.
    pub fn way_back(&self) -> Option<Box<Handover>> {
        match &self.live {
            Live::Away(handover) => handover.clone(),
            Live::Waiting(_) => None,
        }
    }
}

/// Opening a replay.
impl Session {
    /// Follows a choice on the menu's page of replays.
    pub(in crate::session) fn choose_replay(&mut self, choice: ReplayChoice) {
        match choice {
            ReplayChoice::ThisRun => self.offer_replay(Ok(self.replay_of_run()), true),
            ReplayChoice::Other => self.host_requests.push(HostRequest::ChooseReplay),
            ReplayChoice::Stored(file) => {
                const NONE: &str = "There is no recording of that yet.";
                let game = self.shell.info.name.clone();
                self.fetches.replay = self.shell.saves.fetch(move |keeper| {
                    let bytes = keeper.read_bytes(&file).ok().flatten();
                    Replay::open("That recording", &bytes.ok_or(NONE)?, &game)
                });
                if self.fetches.replay.is_none() {
                    self.shell.answer(NONE.to_owned());
                }
            }
        }
    }

    pub(super) fn poll_chosen_replay(&mut self) {
        if let Some(replay) = self.fetches.replay.as_ref().and_then(|it| it.poll(false)) {
            self.fetches.replay = None;
            // The player may have gone back to their run meanwhile.
            if self.shell.is_open() {
                self.offer_replay(replay, true);
            }
        }
    }

    pub(in crate::session) fn open_replay_file(&mut self, file: &SongFile) {
        let name = file.name();
        let replay = match file.read_at_most(MAX_FILE_BYTES) {
            Ok(bytes) => Replay::open(&name, &bytes, &self.shell.info.name),
            Err(cause) => Err(format!("{name} cannot be read: {cause}.")),
        };
        self.offer_replay(replay, false);
    }

    pub(in crate::session) fn open_link(&mut self, link: String) {
        self.offer_replay(Replay::open_link(&link, &self.shell.info.name), false);
    }

    /// Shows a replay that the player has asked for, or tells them why not.
    fn offer_replay(&mut self, replay: Outcome<Replay>, is_own: bool) {
        let outcome = if self.is_loading() || !(self.is_played() || self.is_watching()) {
            Err("A replay can be opened only while you have the controls.".to_owned())
        } else {
            replay.and_then(|replay| self.watch(replay, is_own))
        };
        if let Err(refusal) = outcome {
            self.shell.answer(refusal);
        }
    }

    pub(super) fn watch(&mut self, replay: Replay, is_own: bool) -> Outcome {
        let info = &self.shell.info;
        check_fits(&replay, info)?;
        let fitted = self.fitted(&replay);
        let recording = fitted.recording;
        // Other flags may give the game other assets, and only a new launch loads those.
        let mut flags = self.flags.of_game.clone();
        flags.take_recorded(recording.start());
        let game = match info.reads_flags && flags != self.flags.of_game {
            true => None,
            false => self.game.remake(info, &self.catalogue, &recording)?,
        };

        self.pause(self.shell.now);
        self.keep_run();
        let Some(game) = game else {
            self.watch_in_new_launch(&replay, is_own);
            return Ok(());
        };
        let mut watched = Watched::new(replay, self.put_aside_for(game));
        let lacks_song = self.find_replays_song(&mut watched, is_own);
        let changed = self.game.data_changed_since(&recording);
        self.tell_of_replay(fitted.news, &changed, lacks_song);

        let first = watched.replay.first_shown_tick();
        let end = recording.ticks() + AFTERMATH;
        let source = Source::Watched(Box::new(watched));
        self.playback = Some(Playback::new(source, first, end, is_own));
        self.transport.speed = 1.0;
        self.seek(first, Then::Play)?;
        self.begin_recording(&recording);
        self.show_bar();
        Ok(())
    }

    fn watch_in_new_launch(&mut self, replay: &Replay, is_own: bool) {
        self.return_to_live_game();
        let live = match self.playback.as_ref().map(|playback| &playback.source) {
            Some(Source::Watched(watched)) => watched.way_back().map(|handover| *handover),
            _ => Some(self.handover_at(self.game.ticks(), Then::Wait)),
        };
        self.relaunch(Some(Handover::of_watching(replay, is_own, live)));
    }

    /// Puts `game` in place of the one that is shown, and returns where the live one is now.
    fn put_aside_for(&mut self, game: Box<dyn AnyGame>) -> Live {
        let shown = std::mem::replace(&mut self.game, game);
        if let Some(Source::Watched(watched)) = self.playback.take().map(|it| it.source) {
            return watched.live;
        }
        self.shell.typing = None;
        Live::Waiting(Box::new(Waiting {
            game: shown,
            bookmark: self.bookmark(),
            checkpoints: std::mem::take(&mut self.checkpoints),
            ghost: self.shell.ghost.take(),
            time: self.time,
            speed: self.transport.speed,
            last_tick: std::mem::replace(&mut self.last_tick, u64::MAX),
            was_in_menu: self.shell.is_open(),
        }))
    }

    /// Starts to load the song that the player of a replay had brought, unless the mixer has it.
    /// Returns whether it has to go without.
    fn find_replays_song(&mut self, watched: &mut Watched, is_own: bool) -> bool {
        self.unload_song(REPLAYS_SONG.to_owned());
        self.update_library();
        let Some(song) = watched.replay.recording.own_song() else {
            return false;
        };
        if let Live::Waiting(live) = &watched.live
            && live.game.context().song(OWN_SONG) == Some(song)
        {
            return false;
        }
        watched.has_other_song = true;
        let path = watched.replay.song_path.as_ref().filter(|_| is_own);
        match path.map(|path| open_song(&SongFile::on_disk(path.into()))) {
            Some(Ok(opened)) => {
                let loads = &mut self.library.loads;
                loads.insert(REPLAYS_SONG.to_owned(), Task::start(opened.job));
                false
            }
            _ => true,
        }
    }

    pub(in crate::session) fn name_replays_song(&self, timeline: &mut Timeline) {
        let has_other_song = |playback: &Playback| match &playback.source {
            Source::Watched(watched) => watched.has_other_song,
            _ => false,
        };
        if self.is_playback(has_other_song) {
            timeline.rename(OWN_SONG, REPLAYS_SONG);
        }
    }
}

/// While it plays, and after.
impl Session {
    fn live_game_waits(&self) -> bool {
        self.is_playback(|playback| match &playback.source {
            Source::Watched(watched) => matches!(watched.live, Live::Waiting(_)),
            _ => false,
        })
    }

    /// The player's own game, even while it waits behind a replay.
    pub(in crate::session) fn live_game(&mut self) -> &mut dyn AnyGame {
        if let Some(Source::Watched(watched)) = self.playback.as_mut().map(|it| &mut it.source)
            && let Live::Waiting(live) = &mut watched.live
        {
            return &mut *live.game;
        }
        &mut *self.game
    }

    pub(in crate::session) fn pause_unseen_replay(&mut self) {
        if self.is_watching() || self.is_rehearsing() {
            let is_playing = !self.is_playback_paused() && !self.is_seeking();
            if is_playing {
                self.set_playback_paused(true);
            }
        }
    }

    /// Gives the player the replay as a file.
    pub(super) fn save_replay(&mut self) {
        let replay = self.playback.as_ref().and_then(Playback::replay);
        if let Some(Ok(text)) = replay.map(|replay| replay.for_sharing().encode()) {
            let stem = format!("{}-replay", self.shell.info.name);
            self.host_requests
                .push(HostRequest::SaveReplay { stem, text });
        }
    }

    pub(super) fn copy_link(&mut self) {
        if let Some(replay) = self.playback.as_ref().and_then(Playback::replay)
            && let Some(address) = &self.shell.info.web_address
        {
            self.host_requests.push(HostRequest::Share {
                text: replay.for_sharing().link(address),
                news: "A link to this replay has been copied.".to_owned(),
            });
        }
    }

    /// Goes back to the live game, if that waits in this launch.
    pub(in crate::session) fn return_to_live_game(&mut self) {
        if self.live_game_waits() {
            self.stop_watching();
        }
    }

    /// Goes back to the live game.
    pub(super) fn stop_watching(&mut self) {
        let Some(playback) = &mut self.playback else {
            return;
        };
        let Source::Watched(watched) = &mut playback.source else {
            return;
        };
        playback.has_crashed = false;
        let live = match std::mem::replace(&mut watched.live, Live::Away(None)) {
            Live::Waiting(live) => *live,
            Live::Away(handover) => {
                watched.live = Live::Away(handover.clone());
                playback.seek = None;
                self.set_playback_paused(true);
                return self.relaunch(handover.map(|handover| *handover));
            }
        };
        self.playback = None;
        self.game = live.game;
        self.go_to_bookmark(live.bookmark);
        self.checkpoints = live.checkpoints;
        self.shell.ghost = live.ghost;
        self.time = live.time;
        self.frame_time = live.time;
        self.transport.speed = live.speed;
        self.last_tick = live.last_tick;
        self.match_library_to_rules();
        self.restart_audio();

        if live.was_in_menu || self.run.began.is_some() {
            self.open_page(self.shell.now, Page::Pause);
        } else {
            self.resume();
        }
    }
}
