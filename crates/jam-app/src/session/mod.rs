//! One launch of a game, on no platform in particular. A host feeds it stream time and events, and draws it.

mod any_game;
mod events;
mod loading;
mod pausing;
mod picture;
mod stage;
#[cfg(test)]
mod tests;

pub(crate) use any_game::Launcher;
pub(crate) use picture::Picture;
pub(crate) use stage::Stage;

use crate::Outcome;
use crate::audio::Audio;
use crate::flags::Flags;
use crate::input::{Event, Gestures};
use crate::load::{Catalogue, SongFile};
use crate::saves::{Replay, Saves, Shelf};
use crate::shell::{Order, Page, Shell};
use jam_clock::{Seconds, Transport};
use jam_draw::Art;
use jam_sim::{AudioCue, Cue, Input, LogEvent, Recorder, Request, TICKS_PER_SECOND};

/// How often changed settings and bests are written.
const STORE_EVERY: Seconds = Seconds(1.0);

/// What a platform lends a session.
pub(crate) struct Parts {
    pub flags: Flags,
    pub audio: Box<dyn Audio>,
    pub shelf: Option<Box<dyn Shelf>>,
    pub log: Box<dyn FnMut(&LogEvent) -> Outcome>,
    pub replay: Option<Replay>,
    pub song: Option<SongFile>,
    /// The seed, if neither a flag nor a recording gives one.
    pub entropy: u64,
}

/// What a session asks of its platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wish {
    FullScreen(bool),
    ChooseFile,
}

pub(crate) struct Session {
    game: Box<dyn any_game::AnyGame>,
    pub shell: Shell,
    pub flags: Flags,
    log: Box<dyn FnMut(&LogEvent) -> Outcome>,
    catalogue: Catalogue,
    art: Art,
    /// Whether the painter has yet to be given `art`.
    has_new_art: bool,
    loading: Option<loading::Loading>,
    watch: loading::Watch,
    gestures: Gestures,
    transport: Transport,
    /// The game time of the latest step, and of the latest frame.
    time: Seconds,
    shown: Seconds,
    /// The tick at which the game quits.
    last_tick: u64,
    /// The tick at which the run in progress began. A game that marks no runs is one run from launch.
    run_began: Option<u64>,
    song_path: Option<String>,
    stored_at: Seconds,
    pictures: Vec<Picture>,
    wishes: Vec<Wish>,
    has_quit: bool,
}

impl Session {
    pub fn new(game: Launcher, parts: Parts) -> Outcome<Self> {
        let Parts {
            flags,
            audio,
            shelf,
            log,
            replay,
            song,
            entropy,
        } = parts;
        let (info, game) = game.launch(flags.autoplay);
        let catalogue = Catalogue::read(&info)?;
        let loading = loading::Loading::start(
            &catalogue,
            flags.seed.unwrap_or(entropy % 1_000_000),
            replay,
            song,
        )?;
        let art = crate::load::read_art(&info, &catalogue.stamps)?;
        let shell = Shell::new(info, Saves::open(shelf), audio);
        let mut session = Self {
            game,
            wishes: Vec::from_iter(
                (shell.saves.settings.full_screen && flags.size.is_none())
                    .then_some(Wish::FullScreen(true)),
            ),
            song_path: None,
            shell,
            flags,
            log,
            watch: loading::Watch::new(&catalogue),
            catalogue,
            art,
            has_new_art: false,
            loading: Some(loading),
            gestures: Gestures::default(),
            transport: Transport::default(),
            time: Seconds(0.0),
            shown: Seconds(0.0),
            last_tick: u64::MAX,
            run_began: Some(0),
            stored_at: Seconds(0.0),
            pictures: Vec::new(),
            has_quit: false,
        };
        session.set_transport(Transport::paused(Seconds(0.0)));
        Ok(session)
    }

    /// Takes in the events, each with its own stream time, and runs the rules up to stream time `now`.
    pub fn step(
        &mut self,
        now: Seconds,
        events: impl IntoIterator<Item = (Seconds, Event)>,
    ) -> Outcome {
        self.pause_if_stalled(now);
        self.shell.begin_step(now);
        for (time, event) in events {
            self.take_event(time, event);
            self.follow_orders();
        }
        self.load()?;
        self.reload();
        self.shell.update();
        self.follow_orders();
        self.take_rested_fingers(now);

        if self.loading.is_none() {
            self.time = self
                .time
                .max(self.transport.time_at(now))
                .min(self.end_time());
            let reached = self.gestures.undecided_since().map_or(self.time, |since| {
                self.transport.time_at(since).min(self.time)
            });
            while self.game.ticks() < self.last_tick && self.game.is_due(reached) {
                self.tick(true)?;
            }
        }
        if now > self.stored_at + STORE_EVERY {
            self.stored_at = now;
            self.shell.saves.store();
        }
        Ok(())
    }

    fn tick(&mut self, is_heard: bool) -> Outcome {
        for cue in self.game.tick() {
            if let Err(mistake) = self.catalogue.check(&cue) {
                self.shell.report(mistake);
                continue;
            }
            match cue {
                Cue::Audio(AudioCue::Play(..)) if !is_heard => {}
                Cue::Audio(cue) => self.shell.audio.send(cue),
                Cue::Log(event) => (self.log)(&event)?,
                Cue::Best(name, value) if self.keeps_runs() => {
                    self.shell.saves.offer_best(&name, value)
                }
                Cue::Request(request) if self.flags.is_played() => self.grant(request),
                Cue::RunBegan => self.run_began = Some(self.game.ticks() - 1),
                Cue::RunEnded => self.end_run(),
                _ => {}
            }
        }
        self.game.observe(&self.shell);
        Ok(())
    }

    fn grant(&mut self, request: Request) {
        match request {
            Request::Options => self.open(self.shell.now, Page::Options),
            Request::Calibrate => self.open(self.shell.now, Page::Calibration),
            Request::ChooseSong => self.wishes.push(Wish::ChooseFile),
            Request::SavePoster => self.pictures.push(Picture::Poster),
            _ => {}
        }
    }

    fn follow_orders(&mut self) {
        for order in std::mem::take(&mut self.shell.orders) {
            match order {
                Order::Resume => self.resume(self.shell.info.count_in && self.run_began.is_some()),
                Order::Press(action) => {
                    self.resume(false);
                    self.send_edges(self.time, [(action, true), (action, false)]);
                }
                Order::SetOption(name, value) => self.send(self.time, Input::option(name, value)),
                Order::PlaySong(song, info, path) => {
                    self.shell.audio.add_song(jam_sim::OWN_SONG, song);
                    self.song_path = path;
                    self.send(self.time, Input::song(jam_sim::OWN_SONG, *info));
                    self.resume(false);
                }
                Order::FullScreen(on) => self.wishes.push(Wish::FullScreen(on)),
                Order::Quit => self.has_quit = true,
            }
        }
    }

    fn keeps_runs(&self) -> bool {
        !self.flags.autoplay && self.flags.replay.is_none()
    }

    fn end_run(&mut self) {
        self.keep_run();
        self.run_began = None;
    }

    /// Stores the recording of the run in progress, as far as it has come.
    pub fn keep_run(&mut self) {
        // A game that marks runs has none before its first.
        if let Some(began) = self
            .run_began
            .filter(|_| self.keeps_runs() && self.game.ticks() > 1)
        {
            let replay = self.replay_maker();
            self.shell.saves.keep_run(|| Replay {
                shown_from: began,
                ..replay()
            });
        }
    }

    /// Makes the recording from launch. It works even while the session is in use, as it is in a panic.
    pub fn replay_maker(&self) -> impl Fn() -> Replay + Send + Sync + use<> {
        let (info, recorder): (_, Recorder) = (&self.shell.info, self.game.recorder().clone());
        let (game, rules_version, song_path) = (
            info.name.clone(),
            info.rules_version,
            self.song_path.clone(),
        );
        move || Replay {
            game: game.clone(),
            rules_version,
            shown_from: 0,
            song_path: song_path.clone(),
            recording: recorder.snapshot(),
        }
    }

    /// The game time at which it quits.
    pub fn end_time(&self) -> Seconds {
        Seconds(self.last_tick as f64 / f64::from(TICKS_PER_SECOND))
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn time(&self) -> Seconds {
        self.time
    }

    pub fn is_over(&self) -> bool {
        self.has_quit || self.game.ticks() >= self.last_tick
    }

    pub fn take_wishes(&mut self) -> Vec<Wish> {
        std::mem::take(&mut self.wishes)
    }

    /// Stores everything, and waits for that.
    pub fn close(&mut self) {
        self.end_run();
        self.shell.saves.close();
        self.shell.take_notices();
    }

    /// Writes the log's last line, with a window's frame rate and the ms until its first frame.
    pub fn log_end(&mut self, window: Option<(f64, Option<f64>)>) -> Outcome {
        let (event, score) = (
            LogEvent::new(self.game.context().time(), "end"),
            self.game.score(),
        );
        let event = if score.fract() == 0.0 {
            event.field("score", score as i64)
        } else {
            event.field("score", score)
        };
        let mut event = event.field("state", self.game.state());
        if let Some((fps, first_frame_ms)) = window {
            event = event
                .field("fps", (fps * 10.0).round() / 10.0)
                .field("first_frame_ms", first_frame_ms.map(|ms| ms as u64))
                .field("underruns", self.shell.status.underruns);
        }
        (self.log)(&event)
    }
}
