//! Start-up: decoding the audio in the background, and then starting the rules.

use super::late_audio::LateAudio;
use super::skipped_audio::SkippedAudio;
use super::{Session, time_after};
use crate::Outcome;
use crate::load::{Catalogue, Loaded, OpenedSong, OwnSong, SongFile, Task, open_song};
use crate::saves::Replay;
use crate::setup::Info;
use jam_clock::{Seconds, Transport};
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
    replay: Option<Replay>,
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
    /// Starts to decode the assets, and the player's `song` or else the one that `replay` names.
    pub fn start(
        catalogue: &Catalogue,
        seed: u64,
        replay: Option<Replay>,
        song: Option<SongFile>,
        comes_late: bool,
    ) -> Outcome<Self> {
        let mut own_song = None;
        if let Some(file) = song.or_else(|| recorded_song(replay.as_ref()?)) {
            let OpenedSong { job, news } = open_song(&file)?;
            let task = Task::start(job);
            own_song = Some(LoadingSong { file, task, news });
        }
        // A replay or a song of the player's has no title to show meanwhile.
        let is_audio_late = comes_late && replay.is_none() && own_song.is_none();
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
            replay,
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

/// The song that `replay` was played to. If its file has been moved, the replay has no music.
fn recorded_song(replay: &Replay) -> Option<SongFile> {
    let file = SongFile::on_disk(replay.song_path.as_ref()?.into());
    file.path.exists().then_some(file)
}

/// Replaces each tuning of a recording's `start` that the game can no longer read with the one of
/// today. Returns whether there was none.
fn fit_tunings(info: &Info, catalogue: &Catalogue, start: &mut Start) -> bool {
    let mut all_fit = true;
    for (index, (file, today)) in info.tunings.iter().zip(&catalogue.tunings).enumerate() {
        let recorded = match index {
            0 => &mut start.tuning,
            // A file that the game has gained since has no text there.
            _ => start.more_tunings.entry(today.file.clone()).or_default(),
        };
        if file.check(recorded).is_err() {
            recorded.clone_from(&today.text);
            all_fit = false;
        }
    }
    all_fit
}

/// What to tell the watcher of a replay whose rules read the file `first`, and `others` more, when
/// those held something else.
fn news_of_changed_data(first: &str, others: usize) -> String {
    let what = match others {
        0 => format!("{first} has"),
        _ => format!("{first} and {others} more have"),
    };
    format!("{what} changed since this was recorded, so the outcome may differ.")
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
                self.late_audio = Some(LateAudio::new(task));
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
                let draft = match loading.replay {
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
        let mut start = loading.start;
        self.catalogue.give_tunings(&mut start);
        start.save = self.shell.saves.game_save().cloned();
        start.first_song = self.shell.info.first_song.clone();
        start.is_seed_given = self.flags.seed.is_some();
        start.skips_title = self.flags.play || self.flags.autoplay;
        start.options = self.starting_options();
        start.text_options = self.flags.of_game.text_options();

        // A recording always begins at launch, but may be of a run that began later.
        let mut first_shown_tick = 0;
        let mut seconds = self.flags.seconds;
        if let Some(replay) = &loading.replay {
            self.start_replay(replay, start)?;
            self.last_tick = replay.recording.ticks();
            first_shown_tick = replay.shown_from.min(self.last_tick);
        } else {
            self.game.start(&self.shell.info, &self.catalogue, start)?;
            for input in loading.early_inputs {
                self.game.send(Seconds(0.0), input);
            }
            if self.flags.headless && seconds.is_none() {
                seconds = Some(HEADLESS_SECONDS);
            }
        }
        if let Some(seconds) = seconds {
            let ticks = (seconds * f64::from(TICKS_PER_SECOND)).round() as u64;
            self.last_tick = self.last_tick.min(first_shown_tick + ticks);
        }

        self.open_library()?;
        self.skip_to(first_shown_tick)?;
        if !self.waits_for_audio() {
            self.resume();
        }
        Ok(())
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

    /// Runs the rules up to `tick` at once, and leaves game time paused there.
    fn skip_to(&mut self, tick: u64) -> Outcome {
        if tick == 0 {
            // A game is never drawn before it has had its first tick.
            self.tell_lead(Seconds(0.0));
            self.tick_aloud()?;
        }
        let mut skipped = SkippedAudio::default();
        while self.game.ticks() < tick {
            for cue in self.tick()? {
                skipped.push(self.game.context().time(), cue);
            }
        }
        self.time = time_after(tick);
        for cue in skipped.still_heard(self.time, |name| self.catalogue.effects.voice_limit(name)) {
            self.send_audio(cue);
        }
        self.frame_time = self.time;
        self.set_transport(Transport::paused(self.time));
        Ok(())
    }

    /// Starts the rules as they were started when `replay` was recorded.
    ///
    /// The game may have gained options, songs or tuning fields since then. Those are taken from
    /// `current`, which is what a new game would start with.
    fn start_replay(&mut self, replay: &Replay, mut current: Start) -> Outcome {
        let info = &self.shell.info;
        let mut start = replay.recording.start().clone();

        for (name, value) in current.options {
            start.options.entry(name).or_insert(value);
        }
        for (name, text) in current.text_options {
            start.text_options.entry(name).or_insert(text);
        }
        // The rules get the player's song only from the recording, at the tick when it came.
        let has_own_song = current.songs.remove(OWN_SONG).is_some();
        for (name, song) in current.songs {
            start.songs.entry(name).or_insert(song);
        }
        let tuning_fits = fit_tunings(info, &self.catalogue, &mut start);
        let has_other_rules = replay.rules_version != info.rules_version || !tuning_fits;
        self.game.start(info, &self.catalogue, start)?;

        if let [first, others @ ..] = &self.game.replay(&replay.recording)[..] {
            self.shell.tell(news_of_changed_data(first, others.len()));
        }
        if has_other_rules {
            self.shell.tell(
                "The rules have changed since this was recorded, so the outcome may differ.".into(),
            );
        }
        if replay.song_path.is_some() && !has_own_song {
            let news = "This recording's song was not found, so it has no music.";
            self.shell.tell(news.into());
            crate::host::say("Give the file with --song.");
        }
        Ok(())
    }
}
