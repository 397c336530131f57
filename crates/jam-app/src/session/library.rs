//! Listing and loading the library's songs, as the rules ask.
//!
//! The rules hear of each result through an input. A replay has those in its recording, so there the
//! session only loads the audio, and holds game time if that is late.

use super::Session;
use super::playback::{REPLAYS_SONG, is_plain_path};
use crate::Outcome;
use crate::load::{OwnSong, SongFolder, Task, open_library_song};
use jam_sim::{Input, LibrarySong, OWN_SONG, SongInfo, SongState};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

#[derive(Default)]
pub(super) struct Library {
    /// The player's folder that the rules have been told of.
    folder: Option<SongFolder>,
    /// The one that is being listed.
    listing: Option<(SongFolder, Task<Vec<LibrarySong>>)>,
    /// By the song's name.
    pub loads: BTreeMap<String, Task<OwnSong>>,
    /// The names of those that the mixer has.
    loaded: BTreeSet<String>,
    /// The songs to take from the mixer, once it has had the cues of the tick that unloaded them.
    unloaded: Vec<String>,
    /// Whether a replay has been paused for a song.
    is_holding: bool,
}

#[cfg(test)]
impl Library {
    pub fn is_idle(&self) -> bool {
        self.listing.is_none() && self.loads.is_empty()
    }
}

impl Session {
    /// Tells the rules of the game's songs, and starts to list the player's.
    pub(super) fn open_library(&mut self) -> Outcome {
        self.list_game_songs();
        let given = self.flags.songs.as_deref().map(SongFolder::on_disk);
        if self.playback.is_some() {
            self.library.folder = given;
        } else if let Some(folder) = given {
            let songs = Task::start(folder.list()).wait();
            self.take_listing(folder, songs.map_err(|cause| format!("--songs: {cause}"))?);
        } else if let Some(path) = &self.shell.saves.settings.song_folder
            && self.shell.info.own_library
            && self.is_played()
        {
            self.choose_folder(SongFolder::on_disk(Path::new(path)));
        }
        Ok(())
    }

    pub(super) fn list_game_songs(&mut self) {
        if self.shell.info.library.is_some() {
            self.tell_rules(Input::library(self.catalogue.library.clone()));
        }
    }

    pub(super) fn choose_folder(&mut self, folder: SongFolder) {
        let task = Task::start(folder.list());
        self.library.listing = Some((folder, task));
    }

    pub(super) fn load_song(&mut self, name: String) {
        self.library.unloaded.retain(|other| *other != name);
        match self.start_load(&name) {
            Ok(task) => {
                self.library.loads.insert(name, task);
            }
            Err(cause) => self.finish_load(&name, Err(cause)),
        }
        // A headless run does not depend on how long anything takes.
        while self.flags.headless && !self.library.loads.is_empty() {
            std::thread::sleep(std::time::Duration::from_millis(1));
            self.poll_loads();
        }
    }

    pub(super) fn unload_song(&mut self, name: String) {
        self.library.loads.remove(&name);
        self.shell.song_progress.remove(&name);
        self.library.loaded.remove(&name);
        self.library.unloaded.push(name);
    }

    /// Loads and unloads songs so that the mixer has those of the rules, after a jump in time.
    pub(super) fn match_library_to_rules(&mut self) {
        let mut unwanted = self.library.loaded.clone();
        unwanted.extend(self.library.loads.keys().cloned());
        if self.is_watching() {
            unwanted.remove(REPLAYS_SONG);
        }
        for song in self.game.context().library().iter() {
            let needs_load = match song.state {
                // The rules wait to be told that it has come, even if the mixer has it.
                SongState::Loading => !self.library.loads.contains_key(&song.name),
                SongState::Loaded => !unwanted.contains(&song.name),
                _ => continue,
            };
            unwanted.remove(&song.name);
            if needs_load {
                self.load_song(song.name.clone());
            }
        }
        for name in unwanted {
            self.unload_song(name);
        }
    }

    /// Call it in each step, after the rules have run.
    pub(super) fn update_library(&mut self) {
        for name in std::mem::take(&mut self.library.unloaded) {
            self.shell.audio.remove_song(&name);
        }
        self.poll_listing();
        self.poll_loads();
        if self.playback.is_some() {
            self.hold_replay_for_songs();
        }
    }

    fn poll_listing(&mut self) {
        let Some((folder, mut task)) = self.library.listing.take() else {
            return;
        };
        match task.poll() {
            None => self.library.listing = Some((folder, task)),
            Some(Ok(songs)) => {
                // A page cannot open a folder again by itself.
                if !cfg!(target_arch = "wasm32") {
                    self.shell.saves.settings.song_folder = Some(folder.path.clone());
                }
                self.take_listing(folder, songs);
            }
            Some(Err(cause)) => self.shell.answer(cause),
        }
    }

    fn take_listing(&mut self, folder: SongFolder, songs: Vec<LibrarySong>) {
        self.tell_rules(Input::own_library(&folder.path, songs));
        self.library.folder = Some(folder);
    }

    fn start_load(&self, name: &str) -> Outcome<Task<OwnSong>> {
        // A stranger's recording may name any folder, and any path in one.
        let recorded = self.game.context().own_folder().map(Path::new);
        let recorded = recorded.filter(|_| self.trusts_recording());
        if !is_plain_path(name) {
            return Err(format!("{name} is not among the game's songs."));
        }
        let folder = self.library.folder.clone();
        let (files, path) = match SongFolder::path_of(name) {
            Some(path) => {
                let folder = folder.or_else(|| recorded.map(SongFolder::on_disk));
                (folder.map(|folder| folder.files), path)
            }
            None => (self.shell.info.assets.clone(), name),
        };
        let files = files.ok_or_else(|| format!("{path} cannot be found."))?;
        Ok(Task::start(open_library_song(&files, path)?))
    }

    fn poll_loads(&mut self) {
        for (name, mut task) in std::mem::take(&mut self.library.loads) {
            // An audio file takes two tasks: one finds its beats, and the next makes a song of it.
            let next = match task.poll() {
                None => {
                    let progress = self.shell.song_progress.entry(name.clone()).or_default();
                    *progress = progress.max(task.progress);
                    Ok(task)
                }
                Some(Ok(OwnSong::Draft(draft))) => {
                    self.shell.corrected(draft).finish().map(Task::start)
                }
                Some(Ok(OwnSong::Ready(song, info))) => {
                    for warning in song.warnings() {
                        crate::host::say(&format!("warning: {warning}"));
                    }
                    self.shell.audio.add_song(&name, song);
                    self.library.loaded.insert(name.clone());
                    self.finish_load(&name, Ok(*info));
                    continue;
                }
                Some(Err(cause)) => Err(cause),
            };
            match next {
                Ok(task) => drop(self.library.loads.insert(name, task)),
                Err(cause) => self.finish_load(&name, Err(cause)),
            }
        }
    }

    fn finish_load(&mut self, name: &str, song: Outcome<SongInfo>) {
        self.shell.song_progress.remove(name);
        if let Err(cause) = &song {
            crate::host::say(cause);
            if self.is_following_recording() {
                let news = "One of this recording's songs cannot be loaded, so it has no music.";
                self.shell.tell(news.into());
            }
        }
        self.tell_rules(Input::loaded_song(name, song));
    }

    /// A bot's game gets these inputs too, so they bypass `Session::send`.
    fn tell_rules(&mut self, input: Input) {
        if !self.is_following_recording() {
            self.game.send(self.game.context().time(), input);
        }
    }

    /// Holds game time for as long as the rules have a song whose audio is still loading.
    fn hold_replay_for_songs(&mut self) {
        let mut loading = self.library.loads.keys();
        let is_late = loading.any(|name| {
            let name = if name == REPLAYS_SONG { OWN_SONG } else { name };
            self.game.context().song(name).is_some()
        });
        let is_running = self.transport.runs_from().is_some();
        if is_late && is_running {
            self.library.is_holding = true;
            self.stand_still_at(self.time);
        } else if !is_late && std::mem::take(&mut self.library.is_holding) && !self.shell.is_open()
        {
            self.resume();
        }
    }
}
