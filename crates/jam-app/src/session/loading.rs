//! Start-up: decoding the audio in the background, and then starting the rules.

use super::Session;
use super::late_audio::LateAudio;
use super::playback::Opening;
use crate::Outcome;
use crate::load::{Catalogue, Loaded, OpenedSong, OwnSong, SongFile, Task, open_song};
use jam_clock::Seconds;
use jam_sim::{Input, OWN_SONG, Start, TICKS_PER_SECOND};
use std::collections::BTreeMap;

/// How many seconds a headless run lasts, if neither `--seconds` nor a replay says.
const HEADLESS_SECONDS: f64 = 60.0;
/// The progress shown for a task that has done all its work, but has not yet given its result.
const ALMOST_DONE: f32 = 0.99;

/// A game that has not started yet.
pub(super) struct Loading {
    /// Decodes the game's songs and effects. `None` once that is done.
    assets: Option<Task<Loaded>>,
    /// Whether `assets` has only what the rules need, and the rest comes [late](super::late_audio).
    is_audio_late: bool,
    /// `None` once it has loaded, or if the player has brought no song.
    own_song: Option<LoadingSong>,
    /// What the rules will start with. Songs are added as they load.
    start: Start,
    /// The recording that it begins by playing, if it does.
    opening: Option<Opening>,
    /// What the player has done meanwhile. The first tick gets it.
    pub early_inputs: Vec<Input>,
}

/// A song that the player has brought, while it loads.
struct LoadingSong {
    file: SongFile,
    task: Task<OwnSong>,
    /// For the player, once it has loaded.
    news: Option<String>,
}

impl Loading {
    /// Starts to decode the assets, and the player's `song` or else the one that `opening` names.
    pub fn start(
        catalogue: &Catalogue,
        seed: u64,
        opening: Option<Opening>,
        song: Option<SongFile>,
        comes_late: bool,
    ) -> Outcome<Self> {
        let mut own_song = None;
        if let Some(file) = song.or_else(|| opening.as_ref()?.song()) {
            let OpenedSong { job, news } = open_song(&file)?;
            let task = Task::start(job);
            own_song = Some(LoadingSong { file, task, news });
        }
        // A replay or a song of the player's has no title to show meanwhile.
        let is_audio_late = comes_late && opening.is_none() && own_song.is_none();
        let mut start = Start::new(seed);
        let job = if is_audio_late {
            start.songs.extend(catalogue.stated_songs());
            catalogue.decode_for_rules()
        } else {
            catalogue.decode(&Catalogue::default(), None)
        };
        Ok(Self {
            assets: Some(Task::start(job)),
            is_audio_late,
            own_song,
            start,
            opening,
            early_inputs: Vec::new(),
        })
    }

    /// The progress of the slower task, from 0 to 1. It is 1 only when both are done.
    fn progress(&self) -> f32 {
        let assets = match &self.assets {
            Some(task) => task.progress.min(ALMOST_DONE),
            None => 1.0,
        };
        let own_song = match &self.own_song {
            Some(song) => song.task.progress.min(ALMOST_DONE),
            None => 1.0,
        };
        assets.min(own_song)
    }

    fn is_done(&self) -> bool {
        self.assets.is_none() && self.own_song.is_none()
    }
}

impl Session {
    /// How much has loaded, from 0 to 1. `None` once the game has started.
    pub fn progress(&self) -> Option<f32> {
        self.loading.as_ref().map(Loading::progress)
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Takes in what has been decoded. Starts the game when that is all, and the audio is ready.
    pub(super) fn continue_loading(&mut self) -> Outcome {
        self.poll_assets()?;
        self.poll_own_song()?;
        let is_audio_ready = self.shell.status.ready;
        let can_start =
            |loading: &mut Loading| loading.is_done() && (is_audio_ready || loading.is_audio_late);
        if let Some(loading) = self.loading.take_if(can_start) {
            if loading.is_audio_late {
                let task = Task::start(self.catalogue.decode_the_rest());
                self.late_audio = Some(LateAudio { task: Some(task) });
            }
            self.start_game(loading)?;
        }
        Ok(())
    }

    /// If the assets have been decoded, gives them to the mixer and notes the songs for the rules.
    fn poll_assets(&mut self) -> Outcome {
        let Some(loading) = &mut self.loading else {
            return Ok(());
        };
        let Some(result) = loading.assets.as_mut().and_then(Task::poll) else {
            return Ok(());
        };
        let loaded = result?;
        loading.assets = None;
        for (path, song) in &loaded.songs {
            let info = self.catalogue.song_info(path, song.plan());
            loading.start.songs.insert(path.clone(), info);
        }
        self.shell.add_audio(loaded);
        Ok(())
    }

    /// Moves the player's song on. An audio file takes two tasks: one finds its tempo, and the next
    /// makes a song of it.
    fn poll_own_song(&mut self) -> Outcome {
        let Some(loading) = &mut self.loading else {
            return Ok(());
        };
        let Some(own_song) = &mut loading.own_song else {
            return Ok(());
        };
        let Some(result) = own_song.task.poll() else {
            return Ok(());
        };
        match result? {
            OwnSong::Draft(draft) => {
                // A replay has the tempo in its recording.
                let draft = match loading.opening {
                    Some(_) => draft,
                    None => self.shell.take_launch_song(&own_song.file, draft),
                };
                own_song.task = Task::start(draft.finish()?);
            }
            OwnSong::Ready(song, info) => {
                if let Some(news) = own_song.news.take() {
                    self.shell.answer(news);
                }
                self.song_path = own_song.file.lasting_path();
                self.shell.audio.add_song(OWN_SONG, song);
                loading.start.songs.insert(OWN_SONG.to_owned(), *info);
                loading.own_song = None;
            }
        }
        Ok(())
    }

    /// Starts the rules, runs them up to the first tick that is shown, and lets game time run.
    fn start_game(&mut self, loading: Loading) -> Outcome {
        let mut songs = loading.start.songs;
        let own_song = songs.remove(OWN_SONG);
        self.songs = songs;
        if let Some(opening) = loading.opening {
            return self.open_with(opening, loading.start.seed, own_song.is_some());
        }
        let mut start = self.start_of_today(loading.start.seed);
        start
            .songs
            .extend(own_song.map(|song| (OWN_SONG.to_owned(), song)));
        self.start_live(start, loading.early_inputs)
    }

    /// Starts the rules for a player or the bot.
    pub(super) fn start_live(&mut self, start: Start, early_inputs: Vec<Input>) -> Outcome {
        self.game.start(&self.shell.info, &self.catalogue, start)?;
        for input in early_inputs {
            self.game.send(Seconds(0.0), input);
        }
        let headless_seconds = self.flags.headless.then_some(HEADLESS_SECONDS);
        self.quit_after(self.flags.seconds.or(headless_seconds), 0);
        self.open_library()?;

        // A game is never drawn before it has had its first tick.
        self.tell_lead(Seconds(0.0));
        self.tick()?;
        if !self.waits_for_audio() {
            self.resume();
        }
        Ok(())
    }

    /// Has the game quit so many `seconds` after `first_tick`, if any are given.
    pub(super) fn quit_after(&mut self, seconds: Option<f64>, first_tick: u64) {
        if let Some(seconds) = seconds {
            let ticks = (seconds * f64::from(TICKS_PER_SECOND)).round() as u64;
            self.last_tick = self.last_tick.min(first_tick + ticks);
        }
    }

    /// What a new game would start with, but for any song of the player's.
    pub(super) fn start_of_today(&self, seed: u64) -> Start {
        let mut start = Start::new(seed);
        self.catalogue.give_tunings(&mut start);
        start.songs = self.songs.clone();
        start.save = self.shell.saves.game_save().cloned();
        start.first_song = self.shell.info.first_song.clone();
        start.today = (self.calendar)();
        start.is_seed_given = self.flags.seed.is_some();
        start.skips_title = self.flags.play || self.flags.autoplay;
        start.options = self.starting_options();
        start.text_options = self.flags.of_game.text_options();
        start
    }

    /// The game's own flags, and the values that are chosen in the options menu.
    fn starting_options(&self) -> BTreeMap<String, f64> {
        let mut options = self.flags.of_game.numbers.clone();
        for choice in &self.shell.info.choices {
            // The bot gets the defaults, so that it plays the same game for everyone.
            let index = if self.flags.autoplay {
                0
            } else {
                self.shell.chosen(choice)
            };
            options.insert(choice.name.to_owned(), index as f64);
        }
        options
    }
}
