//! Getting ready for the first tick, and reloading what changes after it.

use super::Session;
use crate::Outcome;
use crate::load::{Catalogue, Loaded, OwnSong, SongFile, Stamps, Task, open_song, read_art};
use crate::saves::Replay;
use jam_clock::{Seconds, Transport};
use jam_draw::Art;
use jam_sim::{Input, OWN_SONG, Start, TICKS_PER_SECOND};

/// How often the folder of assets is looked at.
const WATCH_EVERY: Seconds = Seconds(0.15);

pub(super) struct Loading {
    assets: Option<Task<Loaded>>,
    own_song: Option<(SongFile, Task<OwnSong>)>,
    start: Start,
    replay: Option<Replay>,
    /// What the player has done meanwhile, for the first tick.
    pub inputs: Vec<Input>,
}

impl Loading {
    pub fn start(
        catalogue: &Catalogue,
        seed: u64,
        replay: Option<Replay>,
        song: Option<SongFile>,
    ) -> Outcome<Self> {
        // A replay goes on in silence if its song has been moved.
        let recorded = replay
            .as_ref()
            .and_then(|replay| replay.song_path.as_ref())
            .map(|path| SongFile {
                path: path.into(),
                bytes: None,
            });
        let own_song = match song.or(recorded.filter(|file| file.path.is_file())) {
            Some(file) => Some((file.clone(), Task::start(open_song(file)?))),
            None => None,
        };
        let assets = Some(Task::start(catalogue.decode(&Catalogue::default())));
        Ok(Self {
            assets,
            own_song,
            start: Start::new(seed),
            replay,
            inputs: Vec::new(),
        })
    }

    pub fn progress(&self) -> f32 {
        let own_song = self
            .own_song
            .as_ref()
            .map_or(1.0, |(_, task)| task.progress.min(0.99));
        self.assets
            .as_ref()
            .map_or(1.0, |task| task.progress.min(0.99))
            .min(own_song)
    }
}

pub(super) struct Watch {
    looked_at: Seconds,
    /// The files as they were at the last attempt, good or bad.
    stamps: Stamps,
    pending: Option<(Catalogue, Option<Art>, Task<Loaded>)>,
}

impl Watch {
    pub fn new(catalogue: &Catalogue) -> Self {
        Self {
            looked_at: Seconds(0.0),
            stamps: catalogue.stamps.clone(),
            pending: None,
        }
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }
}

impl Session {
    /// How much has loaded, until the game has started.
    pub fn progress(&self) -> Option<f32> {
        self.loading.as_ref().map(Loading::progress)
    }

    pub(super) fn load(&mut self) -> Outcome {
        let Some(loading) = &mut self.loading else {
            return Ok(());
        };
        if let Some(loaded) = loading.assets.as_mut().and_then(Task::poll).transpose()? {
            loading.assets = None;
            loading.start.songs.extend(
                loaded
                    .songs
                    .iter()
                    .map(|(path, song)| (path.clone(), Catalogue::song_info(path, song.plan()))),
            );
            self.shell.add_audio(loaded);
        }
        if let Some((file, task)) = &mut loading.own_song {
            match task.poll().transpose()? {
                Some(OwnSong::Draft(draft)) => {
                    if !draft.sure && loading.replay.is_none() {
                        self.shell.tell(format!(
                            "The beat of {} is faint or unsteady, so its tempo is a guess.",
                            draft.title
                        ));
                    }
                    *task = Task::start(draft.finish()?);
                }
                Some(OwnSong::Ready(song, info)) => {
                    self.song_path = file.lasting_path();
                    self.shell.audio.add_song(OWN_SONG, song);
                    loading.start.songs.insert(OWN_SONG.to_owned(), *info);
                    loading.own_song = None;
                }
                None => {}
            }
        }
        let is_ready = self.shell.status.ready;
        match self
            .loading
            .take_if(|loading| is_ready && loading.assets.is_none() && loading.own_song.is_none())
        {
            Some(loading) => self.begin(loading),
            None => Ok(()),
        }
    }

    fn begin(&mut self, loading: Loading) -> Outcome {
        let (
            Loading {
                mut start,
                replay,
                inputs,
                ..
            },
            info,
        ) = (loading, &self.shell.info);
        (start.tuning, start.first_song) = (self.catalogue.tuning.clone(), info.first_song.clone());
        start.skips_title = self.flags.play || self.flags.autoplay;
        start.options = self.flags.options.clone();
        // The bot plays alike for everyone.
        let chosen = |choice| {
            if self.flags.autoplay {
                0.0
            } else {
                self.shell.chosen(choice) as f64
            }
        };
        start.options.extend(
            info.choices
                .iter()
                .map(|choice| (choice.name.to_owned(), chosen(choice))),
        );

        let mut first_tick = 0;
        if let Some(replay) = &replay {
            self.start_replay(replay, start)?;
            (self.last_tick, first_tick) = (
                replay.recording.ticks(),
                replay.shown_from.min(replay.recording.ticks()),
            );
        } else {
            self.game.start(info, start, None)?;
            inputs
                .into_iter()
                .for_each(|input| self.game.send(Seconds(0.0), input));
        }
        if let Some(seconds) = self
            .flags
            .seconds
            .or((self.flags.headless && replay.is_none()).then_some(60.0))
        {
            self.last_tick = self
                .last_tick
                .min(first_tick + (seconds * f64::from(TICKS_PER_SECOND)).round() as u64);
        }
        // Drawing never sees a game that has not had its first tick.
        while self.game.ticks() < first_tick.max(1) {
            self.tick(first_tick == 0)?;
        }
        self.time = Seconds(first_tick as f64 / f64::from(TICKS_PER_SECOND));
        self.shown = self.time;
        self.set_transport(Transport::paused(self.time));
        self.resume(false);
        Ok(())
    }

    /// What the game has gained since `replay` was made is taken from `today`.
    fn start_replay(&mut self, replay: &Replay, today: Start) -> Outcome {
        let (mut start, info) = (replay.recording.start().clone(), &self.shell.info);
        start.options = today.options.into_iter().chain(start.options).collect();
        let lacks_song = replay.song_path.is_some() && !today.songs.contains_key(OWN_SONG);
        start.songs = today
            .songs
            .into_iter()
            .filter(|(name, _)| name != OWN_SONG)
            .chain(start.songs)
            .collect();
        let tuning_fits = info
            .tuning
            .as_ref()
            .is_none_or(|file| file.check(&start.tuning).is_ok());
        if !tuning_fits {
            start.tuning = today.tuning;
        }
        self.game.start(info, start, Some(&replay.recording))?;
        if replay.rules_version != info.rules_version || !tuning_fits {
            self.shell.tell(
                "The rules have changed since this was recorded, so the outcome may differ.".into(),
            );
        }
        if lacks_song {
            self.shell
                .tell("This recording's song was not found, so it has no music. Give the file with --song.".into());
        }
        Ok(())
    }

    /// Picks up changed assets. If any is faulty, the error is shown and all of them stay as they were.
    pub(super) fn reload(&mut self) {
        if let Some((.., task)) = &mut self.watch.pending {
            let Some(loaded) = task.poll() else { return };
            match self
                .watch
                .pending
                .take()
                .zip(loaded.map_err(|message| self.shell.report(message)).ok())
            {
                Some(((catalogue, art, _), loaded)) => self.swap_in(catalogue, art, loaded),
                None => return,
            }
        }
        let is_watched = self.loading.is_none()
            && !self.flags.headless
            && self.shell.now > self.watch.looked_at + WATCH_EVERY;
        let Some(assets) = self
            .shell
            .info
            .assets
            .as_ref()
            .filter(|assets| is_watched && assets.can_change())
        else {
            return;
        };
        self.watch.looked_at = self.shell.now;
        let Some(stamps) = assets
            .stamps()
            .ok()
            .filter(|stamps| *stamps != self.watch.stamps)
        else {
            return;
        };
        self.watch.stamps = stamps;
        let read = Catalogue::read(&self.shell.info).and_then(|catalogue| {
            let art_of = |catalogue: &Catalogue| {
                catalogue
                    .stamps
                    .clone()
                    .into_iter()
                    .filter(|(path, _)| Art::takes(path))
            };
            let art = art_of(&catalogue)
                .ne(art_of(&self.catalogue))
                .then(|| read_art(&self.shell.info, &catalogue.stamps));
            let (art, task) = (
                art.transpose()?,
                Task::start(catalogue.decode(&self.catalogue)),
            );
            Ok((catalogue, art, task))
        });
        self.watch.pending = read.map_err(|message| self.shell.report(message)).ok();
    }

    fn swap_in(&mut self, catalogue: Catalogue, art: Option<Art>, loaded: Loaded) {
        let songs = loaded
            .songs
            .iter()
            .map(|(path, song)| Input::song(path, Catalogue::song_info(path, song.plan())));
        let inputs: Vec<Input> = songs
            .chain(
                (catalogue.tuning != self.catalogue.tuning)
                    .then(|| Input::tuning(&catalogue.tuning)),
            )
            .collect();
        self.shell.add_audio(loaded);
        // Even a bot's game takes these. A replay has its own.
        for input in inputs.into_iter().filter(|_| self.flags.replay.is_none()) {
            self.game.send(self.time, input);
        }
        if let Some(art) = art {
            (self.art, self.has_new_art) = (art, true);
        }
        self.catalogue = catalogue;
        self.shell.mistake = None;
        self.shell.is_stale = true;
    }
}
