//! One launch of a game, on no platform in particular.
//!
//! A host (a window, a headless run or a web page) makes a [`Session`], and then calls
//! [`Session::step`] with the time and the latest events, and [`Session::paint`] for each frame.
//!
//! There are two kinds of time here. *Stream time* counts all the audio played and never stops.
//! *Game time* stands still while the game loads or is paused. The [`Transport`] maps one to the
//! other. In this module `now` and `at` are stream times, and `time` is a game time.

mod any_game;
mod drawing;
mod early_holds;
mod events;
mod gamepads;
mod hot_reload;
mod late_audio;
mod lead;
mod library;
mod loading;
mod pausing;
mod players;
mod pointing;
mod recording;
mod skipped_audio;
mod stage;
#[cfg(not(target_arch = "wasm32"))]
pub mod tester;
#[cfg(test)]
mod tests;
mod typing;

pub(crate) use any_game::Launcher;
pub(crate) use drawing::ImageKind;
pub(crate) use stage::Stage;
pub(crate) use typing::TypingState;

use crate::Outcome;
use crate::audio::Audio;
use crate::flags::Flags;
use crate::input::{Gamepads, Gestures, PlayerAction, Stamped};
use crate::load::{Catalogue, SongFile, read_art};
use crate::saves::{Replay, Saves, Shelf};
use crate::shell::{Order, Page, Shell};
use any_game::AnyGame;
use hot_reload::AssetWatcher;
use jam_clock::{Seconds, Transport};
use jam_draw::Art;
use jam_mixer::AudioCue;
use jam_sim::{Cue, Input, LogEvent, MAX_PLAYERS, OWN_SONG, Request, TICKS_PER_SECOND};
use lead::LeadMeter;
use loading::Loading;
use std::sync::Arc;

/// How often settings and bests are synced with their files.
const STORE_EVERY: Seconds = Seconds(1.0);
/// The furthest that the rules fall behind for a finger that may yet tap or swipe. With Okay ending
/// 135 ms after the beat, even a finger that rests for 200 ms is in time if it landed on the beat.
const MAX_GESTURE_WAIT: Seconds = Seconds(0.07);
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
    /// The file that `--song` names.
    pub song: Option<SongFile>,
    /// A random number. The seed is made from it, if neither a flag nor a recording gives one.
    pub entropy: u64,
}

/// What a session asks its host to do.
#[derive(Clone, Debug, PartialEq)]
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
    /// The path of the song that the player brought, for recordings.
    song_path: Option<String>,

    gestures: Gestures,
    gamepads: Gamepads,
    /// By the player's number.
    sent_analog: [gamepads::SentAnalog; MAX_PLAYERS],
    /// What the host was last told of typing.
    told_typing: Option<TypingState>,
    early_holds: Vec<early_holds::EarlyHold>,
    transport: Transport,
    lead_meter: LeadMeter,
    /// The game time of the latest step.
    time: Seconds,
    /// The game time that the latest frame shows.
    frame_time: Seconds,
    /// The tick at which the game quits by itself, or `u64::MAX`.
    last_tick: u64,
    /// The tick at which the run in progress began, or `None` between runs. A game that marks no
    /// runs is one run from launch.
    run_began: Option<u64>,
    /// The stream time at which the saves were last stored.
    stored_at: Seconds,

    /// The screenshots and posters to capture after the next frame.
    image_requests: Vec<ImageKind>,
    host_requests: Vec<HostRequest>,
    has_quit: bool,
}

/// The game time once `ticks` ticks have run.
fn time_after(ticks: u64) -> Seconds {
    Seconds(ticks as f64 / f64::from(TICKS_PER_SECOND))
}

impl Session {
    /// Reads the saves and checks the assets. Decoding goes on during the first steps.
    pub fn new(launcher: Launcher, host: HostParts) -> Outcome<Self> {
        let mut flags = host.flags;
        if let Some(replay) = &host.replay {
            flags.of_game.take_recorded(replay.recording.start());
        }
        let (info, game) = launcher.launch(&flags.of_game, flags.autoplay)?;
        let catalogue = Catalogue::read(&info)?;
        let seed = flags.seed.unwrap_or(host.entropy % RANDOM_SEED_LIMIT);
        let comes_late = host.audio.comes_late();
        let loading = Loading::start(&catalogue, seed, host.replay, host.song, comes_late)?;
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
            flags,
            write_log: host.write_log,
            catalogue: Arc::new(catalogue),
            art: Arc::new(loaded_art.art),
            has_new_art: false,
            loading: Some(loading),
            late_audio: None,
            watcher,
            library: library::Library::default(),
            song_path: None,
            gestures: Gestures::default(),
            gamepads: Gamepads::default(),
            sent_analog: Default::default(),
            told_typing: None,
            early_holds: Vec::new(),
            transport: Transport::default(),
            lead_meter: LeadMeter::default(),
            time: Seconds(0.0),
            frame_time: Seconds(0.0),
            last_tick: u64::MAX,
            run_began: Some(0),
            stored_at: Seconds(0.0),
            image_requests: Vec::new(),
            host_requests,
            has_quit: false,
        };
        session.set_transport(Transport::paused(Seconds(0.0)));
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
            self.take_event(at, event);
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

    /// The game time of the latest step.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn time(&self) -> Seconds {
        self.time
    }

    /// The game time at which the game quits by itself.
    pub fn end_time(&self) -> Seconds {
        time_after(self.last_tick)
    }

    /// Whether the player has quit, or the end time has come.
    pub fn is_over(&self) -> bool {
        self.has_quit || self.game.ticks() >= self.last_tick
    }

    pub fn take_host_requests(&mut self) -> Vec<HostRequest> {
        std::mem::take(&mut self.host_requests)
    }

    /// Stores the run in progress, the settings and the bests, and waits until they are written.
    pub fn close(&mut self) {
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

    /// Moves game time on to stream time `now`, and runs the ticks that are due.
    fn run_rules(&mut self, now: Seconds) -> Outcome {
        let time_now = self.transport.time_at(now);
        self.time = self.time.max(time_now).min(self.end_time());

        // A tap or a swipe counts from when the finger landed. The rules wait there a moment to
        // learn which it is, so that it does not miss its tick. A slower one enters a later tick,
        // and is still judged by its landing.
        let mut run_until = self.time;
        if let Some(landed_at) = self.gestures.undecided_since() {
            let landing = self.transport.time_at(landed_at);
            run_until = landing.max(self.time - MAX_GESTURE_WAIT).min(self.time);
        }
        self.tell_lead(self.time - time_after(self.game.ticks() + 1).min(self.time));
        while self.game.ticks() < self.last_tick && self.game.is_due(run_until) {
            self.tick_aloud()?;
        }
        Ok(())
    }

    /// Runs one tick of the rules, and carries out what they ask for.
    fn tick_aloud(&mut self) -> Outcome {
        for cue in self.tick()? {
            self.send_audio(cue);
        }
        Ok(())
    }

    /// The same, but what they ask of the mixer is returned.
    fn tick(&mut self) -> Outcome<Vec<AudioCue>> {
        let mut audio = Vec::new();
        for cue in self.game.tick() {
            self.tell_ui(&cue);
            match (self.catalogue.check(&cue), cue) {
                (Err(mistake), cue) => {
                    self.shell.report(mistake);
                    self.watcher.faulty_cue = Some(cue);
                }
                (Ok(()), Cue::Audio(cue)) => audio.extend(self.for_mixer(cue)),
                (Ok(()), cue) => self.follow_cue(cue)?,
            }
        }
        self.game.observe(&self.shell);
        if let Some(fault) = self.game.context().take_data_fault() {
            self.shell.report(fault);
        }
        self.follow_text_focus();
        Ok(audio)
    }

    /// A cue of the rules as the mixer needs it. An effect whose file is broken is reported, and
    /// its cue is dropped unless the mixer has an earlier version.
    fn for_mixer(&mut self, mut cue: AudioCue) -> Option<AudioCue> {
        let (AudioCue::Play(name, _) | AudioCue::Adjust(name, _) | AudioCue::Stop(name, _)) =
            &mut cue
        else {
            return Some(cue);
        };
        *name = self.catalogue.effects.find(name).ok()?.to_owned();
        if let Some(fault) = self.shell.broken_effects.get(name) {
            self.shell.report(fault.clone());
        }
        let may_come = self.late_audio.is_some();
        (may_come || self.shell.loaded_effects.contains(name)).then_some(cue)
    }

    fn follow_cue(&mut self, cue: Cue) -> Outcome {
        match cue {
            Cue::Log(event) => (self.write_log)(&event)?,
            Cue::Best(name, value) if self.flags.is_players_own() => {
                self.shell.saves.offer_best(&name, value);
            }
            Cue::Save(save) => self.shell.saves.change_game_save(save),
            Cue::SeatPlayers(count) => self.seat_players(count),
            Cue::DismissPlayer(player) => self.dismiss_player(player),
            Cue::Request(request) if self.flags.is_played() => self.follow_request(request),
            // The tick that gave this cue has been counted already.
            Cue::RunBegan => self.run_began = Some(self.game.ticks() - 1),
            Cue::LoadSong(name) => self.load_song(name),
            Cue::UnloadSong(name) => self.unload_song(name),
            Cue::RunEnded => {
                self.play_best_sound();
                self.end_run();
            }
            _ => {}
        }
        Ok(())
    }

    /// Lets the UI follow the game's runs and scenes. Call it before the cue is carried out.
    fn tell_ui(&mut self, cue: &Cue) {
        let time = self.game.context().time();
        let beat_length = self.beat_length();
        // Every game is assumed to start in a run. If that ends in the first tick, it was none.
        let is_in_run = self.run_began.is_some();
        let ui = &mut self.shell.ui;
        match cue {
            Cue::RunBegan => ui.begin_run(),
            Cue::RunEnded if is_in_run && self.game.ticks() > 1 => {
                ui.end_run(time, self.shell.now, beat_length);
            }
            Cue::SceneBegan => ui.begin_scene(time, is_in_run),
            Cue::Best(name, value) => ui.note_best(name, *value, self.shell.saves.best(name)),
            _ => return,
        }
        // With no player there are no hands to wait for.
        if self.flags.headless || !self.flags.is_played() {
            ui.gate.open();
        }
    }

    /// Opens a menu, or does another of the things that the rules can ask the engine for.
    fn follow_request(&mut self, request: Request) {
        match request {
            Request::Options => self.open_page(self.shell.now, Page::Options),
            Request::Calibrate => self.open_page(self.shell.now, Page::Calibration),
            Request::ChooseSong => self.host_requests.push(HostRequest::ChooseFile),
            Request::ChooseFolder if self.shell.info.own_library => {
                self.host_requests.push(HostRequest::ChooseFolder);
            }
            Request::ChooseFolder => {
                let mistake =
                    "the rules ask for a folder of songs. Add `.own_library()` to the setup.";
                self.shell.report(mistake.to_owned());
            }
            Request::SavePoster => self.image_requests.push(ImageKind::Poster),
            _ => {}
        }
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
                Order::Quit => self.has_quit = true,
            }
        }
    }
}
