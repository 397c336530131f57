//! Songs that the rules can list, and load when they need them.
//!
//! Loading takes time, which the rules must not see. So the list, and the end of each load, reach
//! them as recorded inputs.

use crate::{Action, Context, Cue, SongInfo, Tick};
use jam_names::UnknownName;
use std::sync::Arc;

/// A song that can be [loaded](Tick::load_song).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LibrarySong {
    /// What to load and play it by. For a song in the assets, that is its path there.
    pub name: String,
    /// What to call it on screen: its manifest's `title`, or else the name of its file or folder.
    pub title: String,
    /// Its manifest's `artist`. It is empty if there is none.
    pub artist: String,
    /// Whether it is from the player's folder, and not from the game's assets.
    pub is_own: bool,
    /// Whether it can be played yet.
    pub state: SongState,
}

impl LibrarySong {
    /// A song of the game's that is not loaded.
    pub fn new(name: impl Into<String>, title: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            artist: String::new(),
            is_own: false,
            state: SongState::Unloaded,
        }
    }
}

/// How far a [`LibrarySong`] has got.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SongState {
    /// It takes no memory.
    Unloaded,
    /// It has been asked for.
    Loading,
    /// It can be played.
    Loaded,
    /// It cannot be loaded. The text says why, in words for the player.
    Failed(String),
}

/// The songs of the game's assets, or those of the player's folder.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Listing {
    /// Where the player's folder was. `None` for the assets.
    pub own_folder: Option<String>,
    pub songs: Vec<LibrarySong>,
}

/// The end of a load.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Arrival {
    pub name: String,
    pub song: Result<SongInfo, String>,
}

impl Context {
    /// The songs that can be loaded: the game's, and then the player's, each in the order of their
    /// paths.
    pub fn library(&self) -> Arc<[LibrarySong]> {
        self.library.clone()
    }

    /// Where the folder of the player's songs was, when they were listed.
    #[doc(hidden)]
    pub fn own_folder(&self) -> Option<&str> {
        self.own_folder.as_deref()
    }

    /// Replaces the game's songs, which keep their states, or the player's, which are unloaded.
    pub(crate) fn take_listing(&mut self, listing: &Listing) {
        let is_own = listing.own_folder.is_some();
        let mut songs = listing.songs.clone();
        for song in &mut songs {
            song.is_own = is_own;
        }
        for old in self.library().iter() {
            match songs.iter_mut().find(|song| song.name == old.name) {
                _ if old.is_own != is_own => songs.push(old.clone()),
                Some(song) if !is_own => song.state = old.state.clone(),
                _ => self.unload(&old.name),
            }
        }
        // The sort is stable, so each kind keeps its order.
        songs.sort_by_key(|song| song.is_own);
        self.library = songs.into();
        if is_own {
            self.own_folder = listing.own_folder.clone();
        }
    }

    /// Returns whether the song is now loaded. One that is no longer wanted is not.
    pub(crate) fn take_arrival(&mut self, arrival: &Arrival) -> bool {
        let state = self.state_mut(&arrival.name);
        let Some(state) = state.filter(|state| **state == SongState::Loading) else {
            return false;
        };
        match &arrival.song {
            Ok(song) => {
                *state = SongState::Loaded;
                self.songs.insert(arrival.name.clone(), song.clone());
            }
            Err(cause) => *state = SongState::Failed(cause.clone()),
        }
        arrival.song.is_ok()
    }

    /// The mistake of playing a song that the rules do not have.
    pub(crate) fn missing_song(&self, name: &str) -> String {
        if self.library.iter().any(|song| song.name == name) {
            return format!(
                "the song {name:?} is not loaded. Call `load_song`, and play it once it has arrived."
            );
        }
        let listed = self.library.iter().map(|song| song.name.as_str());
        let known = self.songs.keys().map(String::as_str).chain(listed);
        UnknownName::new("song", name, known).to_string()
    }

    fn unload(&mut self, name: &str) {
        if let Some(state @ (SongState::Loading | SongState::Loaded)) = self.state_mut(name) {
            *state = SongState::Unloaded;
            self.songs.remove(name);
            self.cues.push(Cue::UnloadSong(name.to_owned()));
        }
    }

    fn state_mut(&mut self, name: &str) -> Option<&mut SongState> {
        let index = self.library.iter().position(|song| song.name == name)?;
        Some(&mut Arc::make_mut(&mut self.library)[index].state)
    }

    /// It is a mistake to name a song that neither the library nor the game's setup has.
    fn check_is_known(&mut self, name: &str) {
        let is_listed = self.library.iter().any(|song| song.name == name);
        if !is_listed && !self.songs.contains_key(name) {
            self.cues.push(Cue::Mistake(self.missing_song(name)));
        }
    }
}

/// The library.
impl<A: Action> Tick<'_, A> {
    /// See [`Context::library`].
    pub fn library(&self) -> Arc<[LibrarySong]> {
        self.context.library()
    }

    /// Starts to load one of the [library](Self::library)'s songs, unless it is loading or loaded.
    /// It [arrives](Self::song_arrived) in a later tick, and in the same one in a replay.
    pub fn load_song(&mut self, name: &str) {
        self.context.check_is_known(name);
        let state = self.context.state_mut(name);
        if let Some(state @ (SongState::Unloaded | SongState::Failed(_))) = state {
            *state = SongState::Loading;
            self.context.cues.push(Cue::LoadSong(name.to_owned()));
        }
    }

    /// Frees a song of the library, or stops loading it. If it is playing, it plays on.
    pub fn unload_song(&mut self, name: &str) {
        self.context.check_is_known(name);
        self.context.unload(name);
    }

    /// Whether a song has finished loading in this very tick, so that it can now be played.
    pub fn song_arrived(&self, name: &str) -> bool {
        self.inputs.arrived_songs.iter().any(|song| song == name)
    }
}
