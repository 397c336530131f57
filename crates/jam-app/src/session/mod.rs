//! One launch of a game, on no platform in particular.
//!
//! A host (a window, a headless run or a web page) makes a [`Session`], and then calls
//! [`Session::step`] with the time and the latest events, and [`Session::paint`] for each frame.
//!
//! There are two kinds of time here. *Stream time* counts all the audio played and never stops.
//! *Game time* stands still while the game loads or is paused. The [`Transport`] maps one to the
//! other. In this module `now` and `at` are stream times, and `time` is a game time.

mod any_game;
mod calendar;
mod drawing;
mod early_holds;
mod events;
mod gamepads;
mod ghost;
mod hot_reload;
mod late_audio;
mod lead;
mod library;
mod loading;
mod pace;
mod pausing;
mod playback;
mod players;
mod pointing;
mod recording;
mod skipped_audio;
mod sound;
mod stage;
#[cfg(not(target_arch = "wasm32"))]
pub mod tester;
#[cfg(test)]
mod tests;
mod ticking;
mod typing;
mod verifying;

pub(crate) use any_game::{AnyGame, Launcher};
pub(crate) use drawing::ImageKind;
pub(crate) use playback::{BarButton, Handover};
pub(crate) use stage::Stage;
pub(crate) use typing::TypingState;

use crate::audio::Audio;
use crate::flags::Flags;
use crate::input::{Gamepads, Gestures, PlayerAction, Stamped};
use crate::load::{Catalogue, SongFile, read_art};
use crate::saves::{Replay, Saves, Shelf};
use crate::shell::{Order, Shell};
use crate::{FlagValues, Outcome};
use hot_reload::AssetWatcher;
use jam_clock::Seconds;
use jam_draw::Art;
use jam_sim::{Input, LogEvent, MAX_PLAYERS, OWN_SONG, SongInfo, TICKS_PER_SECOND};
use lead::LeadMeter;
use loading::Loading;
use pace::Pace;
use playback::{Checkpoints, Playback, Rehearsal, Sheet};
use recording::Run;
use skipped_audio::SkippedAudio;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How often settings and bests are synced with their files.
const STORE_EVERY: Seconds = Seconds(1.0);
/// A random seed is below this, so that a player can type it again after `--seed`.
const RANDOM_SEED_LIMIT: u64 = 1_000_000;

/// Writes one line of the log, if there is a log.
pub(crate) type WriteLog = Box<dyn FnMut(&LogEvent) -> Outcome>;

/// What a host gives a session.
pub(crate) struct HostParts {
    pub flags: Flags,
    pub audio: Box<dyn Audio>,
    /// Where settings, bests and recordings are kept, if they are.
    pub shelf: Option<Box<dyn Shelf>>,
    pub write_log: WriteLog,
    /// The recording that `--replay` names.
    pub replay: Option<Replay>,
    pub surroundings: Surroundings,
    /// The file that `--song` names.
    pub song: Option<SongFile>,
    /// A random number. The seed is made from it, if neither a flag nor a recording gives one.
    pub entropy: u64,
}

/// What a host may know besides.
#[derive(Default)]
pub(crate) struct Surroundings {
    /// Whether the recording of `--replay` is among the player's own saves.
    pub is_replay_own: bool,
    /// What an earlier launch has left for this one to do.
    pub handover: Option<Handover>,
    /// The address of the page that the game is on.
    pub page_address: Option<String>,
}

/// What a session asks its host to do.
#[derive(Debug, PartialEq)]
pub(crate) enum HostRequest {
    /// Enter full screen, or leave it.
    FullScreen(bool),
    /// Let the player choose a song, and send it back as an event.
    ChooseFile,
    /// The same for a folder of songs.
    ChooseFolder,
    /// Let the player type, or with `None` stop that.
    Typing(Option<TypingState>),
    /// Put this text on the clipboard.
    Copy(String),
    /// Send the clipboard's text back as an edit.
    Paste,
    /// Let the player choose a recording, and send it back as an event.
    ChooseReplay,
    /// Give the player a recording as a file.
    SaveReplay { stem: String, text: String },
    /// Put this text on the clipboard, and then give the notice `news`.
    Share { text: String, news: String },
    /// Quit, and start the program again. It then gets the handover, if there is one.
    Relaunch(Option<Box<Handover>>),
}

/// How fast a host has shown frames, for the log's last line.
pub(crate) struct FrameReport {
    pub fps: f64,
    /// The time from launch to the first frame, if there was one.
    pub first_frame_ms: Option<f64>,
}

/// A running game, with its menus, assets and saves.
pub(crate) struct Session {
    game: Box<dyn AnyGame>,
    pub shell: Shell,
    pub flags: Flags,
    /// The game's own flags as they were given, before a recording replaced them.
    launch_flags: FlagValues,
    write_log: WriteLog,

    /// The assets in use.
    catalogue: Arc<Catalogue>,
    art: Arc<Art>,
    /// Whether the painter has yet to be given `art`.
    has_new_art: bool,
    /// `None` once the game has started.
    loading: Option<Loading>,
    /// `Some` while the game has started, but its sound has yet to.
    late_audio: Option<late_audio::LateAudio>,
    watcher: AssetWatcher,
    library: library::Library,
    /// The game's own songs, by their manifests' paths.
    songs: BTreeMap<String, SongInfo>,
    /// The path of the song that the player brought, for recordings.
    song_path: Option<String>,

    gestures: Gestures,
    gamepads: Gamepads,
    /// By the player's number.
    sent_analog: [gamepads::SentAnalog; MAX_PLAYERS],
    /// What the host was last told of typing.
    told_typing: Option<TypingState>,
    early_holds: Vec<early_holds::EarlyHold>,
    transport: Pace,
    /// Gives the date.
    calendar: fn() -> jam_sim::Day,
    lead_meter: LeadMeter,
    /// The game time of the latest step.
    time: Seconds,
    /// The game time that the latest frame shows.
    frame_time: Seconds,
    /// The tick at which the game quits by itself, or `u64::MAX`.
    last_tick: u64,
    run: Run,
    /// What the rules have asked of the mixer, as far as it may still be heard.
    heard: SkippedAudio,
    /// `Some` while the rules follow a recording, and not a player or the bot.
    playback: Option<Playback>,
    checkpoints: Checkpoints,
    rehearsal: Rehearsal,
    sheet: Sheet,
    /// What has been pressed on the bar, and is yet to be carried out.
    bar_presses: Vec<BarButton>,
    /// The ghost or the replay that is being read from the player's files.
    fetches: ghost::Fetches,
    /// `Some` with `--verify`.
    verifier: Option<verifying::Verifier>,
    /// The stream time at which the saves were last stored.
    stored_at: Seconds,

    /// The screenshots and posters to capture after the next frame.
    image_requests: Vec<ImageKind>,
    host_requests: Vec<HostRequest>,
    has_quit: bool,
}

/// The game time once `ticks` ticks have run.
pub(crate) fn time_after(ticks: u64) -> Seconds {
    Seconds(ticks as f64 / f64::from(TICKS_PER_SECOND))
}

impl Session {
    /// Reads the saves and checks the assets. Decoding goes on during the first steps.
    pub fn new(launcher: Launcher, host: HostParts) -> Outcome<Self> {
        let mut flags = host.flags;
        let launch_flags = flags.of_game.clone();
        let surroundings = host.surroundings;
        let opening = match (surroundings.handover, host.replay) {
            (Some(handover), _) => Some(handover.open(&launcher.info, &mut flags)?),
            (None, Some(replay)) => Some(Handover::of_launch(replay, surroundings.is_replay_own)),
            (None, None) => None,
        };
        if let Some(opening) = &opening {
            playback::check_fits(&opening.replay, &launcher.info)?;
            flags
                .of_game
                .take_recorded(opening.replay.recording.start());
        }
        let (mut info, game) = launcher.launch(&flags.of_game, flags.autoplay)?;
        info.web_address = surroundings.page_address.or(info.web_address);
        let catalogue = Catalogue::read(&info)?;
        let seed = flags.seed.unwrap_or(host.entropy % RANDOM_SEED_LIMIT);
        let comes_late = host.audio.comes_late();
        let loading = Loading::start(&catalogue, seed, opening, host.song, comes_late)?;
        let loaded_art = read_art(&catalogue);
        // A bot plays as a new player would, and a replay has the save in its recording.
        let save_type = info.save.filter(|_| flags.is_players_own());
        let mut warnings = info.warnings.clone();
        warnings.extend(catalogue.warnings.iter().cloned());
        warnings.extend(loaded_art.faults);
        let mut shell = Shell::new(info, Saves::open(host.shelf, save_type), host.audio);
        for warning in &warnings {
            shell.warn(warning);
        }
        let watcher = AssetWatcher::new(&catalogue);

        let mut host_requests = Vec::new();
        // `--size` wins over the stored setting.
        if shell.saves.settings.full_screen && flags.size.is_none() {
            host_requests.push(HostRequest::FullScreen(true));
        }

        let mut session = Self {
            game,
            shell,
            verifier: flags.verify.then(Default::default),
            flags,
            launch_flags,
            write_log: host.write_log,
            catalogue: Arc::new(catalogue),
            art: Arc::new(loaded_art.art),
            has_new_art: false,
            loading: Some(loading),
            late_audio: None,
            watcher,
            library: library::Library::default(),
            songs: BTreeMap::new(),
            song_path: None,
            gestures: Gestures::default(),
            gamepads: Gamepads::default(),
            sent_analog: Default::default(),
            told_typing: None,
            early_holds: Vec::new(),
            transport: Pace::default(),
            calendar: calendar::today,
            lead_meter: LeadMeter::default(),
            time: Seconds(0.0),
            frame_time: Seconds(0.0),
            last_tick: u64::MAX,
            run: Run::default(),
            heard: SkippedAudio::default(),
            playback: None,
            checkpoints: Checkpoints::default(),
            rehearsal: Rehearsal::default(),
            sheet: Sheet::default(),
            bar_presses: Vec::new(),
            fetches: Default::default(),
            stored_at: Seconds(0.0),
            image_requests: Vec::new(),
            host_requests,
            has_quit: false,
        };
        session.stand_still_at(Seconds(0.0));
        Ok(session)
    }

    /// Takes in the events since the last step, and runs the rules up to stream time `now`.
    pub fn step(&mut self, now: Seconds, events: impl IntoIterator<Item = Stamped>) -> Outcome {
        self.pause_if_stalled(now);
        self.shell.begin_step(now);
        for Stamped { at, event } in events {
            // The run may have ended just before a press, which then must not get through.
            if event.is_press() && !self.is_loading() && !self.shell.is_open() {
                self.run_rules(at.min(now))?;
            }
            self.take_event(at, event)?;
            // An event may close the menu, and then the next one belongs to the game.
            self.follow_orders();
        }
        self.continue_loading()?;
        self.continue_late_audio()?;
        self.hot_reload();
        self.shell.update();
        self.follow_orders();
        self.tap_resting_fingers(now);
        self.begin_early_holds(now);
        self.repeat_held_key(now);

        if !self.is_loading() {
            self.update_playback()?;
            self.run_rules(now)?;
            self.update_library();
        }
        self.shell.update_meters();
        self.tell_host_of_typing();
        if now > self.stored_at + STORE_EVERY {
            self.stored_at = now;
            self.shell.saves.store();
        }
        Ok(())
    }

    /// Whether a person is at the controls. Only then does the game take input, pause itself or
    /// open screens.
    fn is_played(&self) -> bool {
        self.playback.is_none() && (self.flags.is_played() || self.rehearsal.has_taken_over)
    }

    /// Whether the run that the rules are in can set bests, and is kept.
    fn is_players_own(&self) -> bool {
        self.flags.is_players_own() && self.playback.is_none() && !self.rehearsal.has_spoilt_run
    }

    /// The game time of the latest step.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn time(&self) -> Seconds {
        self.time
    }

    /// The game time at which the game quits by itself.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn end_time(&self) -> Seconds {
        time_after(self.last_tick)
    }

    /// Whether the player has quit, or the end time has come.
    pub fn is_over(&self) -> bool {
        self.has_quit || self.game.ticks() >= self.last_tick
    }

    /// Has the session end, as when the player quits.
    pub fn quit(&mut self) {
        self.has_quit = true;
    }

    pub fn take_host_requests(&mut self) -> Vec<HostRequest> {
        std::mem::take(&mut self.host_requests)
    }

    /// Stores the run in progress, the settings and the bests, and waits until they are written.
    pub fn close(&mut self) {
        self.return_to_live_game();
        self.end_run();
        self.shell.saves.close();
        self.shell.follow_saves();
    }

    /// Writes the log's last line. A headless run has no `frames` to report.
    pub fn log_end(&mut self, frames: Option<FrameReport>) -> Outcome {
        let mut event = LogEvent::new(self.game.context().time(), "end");
        let score = self.game.score();
        // A whole score is written as 12, not as 12.0.
        event = if score.fract() == 0.0 {
            event.field("score", score as i64)
        } else {
            event.field("score", score)
        };
        event = event.field("state", self.game.state());
        if let Some(frames) = frames {
            event = event
                .field("fps", (frames.fps * 10.0).round() / 10.0)
                .field("first_frame_ms", frames.first_frame_ms.map(|ms| ms as u64))
                .field("underruns", self.shell.status.underruns)
                .field("dropouts", self.shell.status.dropouts);
        }
        (self.write_log)(&event)
    }

    /// Carries out what the player has chosen in the menus.
    fn follow_orders(&mut self) {
        for order in std::mem::take(&mut self.shell.orders) {
            match order {
                Order::Resume => self.resume_with_count_in(),
                Order::Press(action) => {
                    self.resume();
                    let tapped = PlayerAction { player: 0, action };
                    self.send_press(self.time, tapped);
                    self.send_release(self.time, tapped);
                }
                Order::SetOption(name, value) => self.send(self.time, Input::option(name, value)),
                Order::PlaySong(song, info, path) => {
                    self.shell.audio.add_song(OWN_SONG, song);
                    self.song_path = path;
                    self.send(self.time, Input::song(OWN_SONG, *info));
                    self.resume();
                }
                Order::SetSave(save) => self.give_save(save),
                Order::FullScreen(on) => self.host_requests.push(HostRequest::FullScreen(on)),
                Order::Watch(choice) => self.choose_replay(choice),
                Order::Quit => self.has_quit = true,
            }
        }
    }
}
