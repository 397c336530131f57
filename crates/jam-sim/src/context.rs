//! What the rules, the view and a bot can read of the world around a game.

use crate::music::Conductor;
use crate::playing::moment_of;
use crate::scheduled::ScheduledSounds;
use crate::tuning::LoadedTuning;
use crate::{
    Action, Cue, Dice, LibrarySong, MusicStatus, SongInfo, Start, TICKS_PER_SECOND, Tuning,
};
use glam::Vec2;
use jam_clock::{Beats, Seconds, TempoMap};
use jam_mixer::timeline::Moment;
use jam_names::UnknownName;
use rand::SeedableRng;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How far the mixer usually runs ahead of what is heard, for when the host has not said.
const USUAL_LEAD: Seconds = Seconds(0.04);

/// What the rules can read of the world around them, as of the latest tick.
#[derive(Debug)]
pub struct Context {
    /// How many ticks have begun.
    pub(crate) ticks: u64,
    pub(crate) seed: u64,
    pub(crate) is_seed_given: bool,
    pub(crate) skips_title: bool,
    /// Whether this is the replay of a recording that the first release made.
    pub(crate) is_first_release: bool,
    /// See [`Input::lead`](crate::Input::lead).
    pub(crate) lead: Option<Seconds>,
    pub(crate) scheduled: ScheduledSounds,
    /// How many voices have been given a handle.
    pub(crate) voices_given: u64,
    /// Where sounds are heard from.
    pub(crate) listener: Vec2,
    pub(crate) rng: Dice,
    pub(crate) conductor: Conductor,
    pub(crate) songs: BTreeMap<String, SongInfo>,
    pub(crate) library: Arc<[LibrarySong]>,
    pub(crate) own_folder: Option<String>,
    /// For each action, whether it is down.
    pub(crate) held: Vec<bool>,
    pub(crate) stick: Vec2,
    pub(crate) pointer: Vec2,
    /// What the rules have given out, until the host takes it.
    pub(crate) cues: Vec<Cue>,
    pub(crate) options: BTreeMap<String, f64>,
    pub(crate) tuning: Option<LoadedTuning>,
}

/// The game time after `ticks` ticks.
pub(crate) fn time_after(ticks: u64) -> Seconds {
    Seconds(ticks as f64 / f64::from(TICKS_PER_SECOND))
}

impl Context {
    /// The context at time 0, with no song playing and no tuning read.
    pub(crate) fn new<A: Action>(start: &Start) -> Self {
        Self {
            ticks: 0,
            seed: start.seed,
            is_seed_given: start.is_seed_given,
            skips_title: start.skips_title,
            is_first_release: start.is_first_release,
            lead: None,
            scheduled: ScheduledSounds::default(),
            voices_given: 0,
            listener: Vec2::ZERO,
            rng: Dice::seed_from_u64(start.seed),
            conductor: Conductor::new(start.seed),
            songs: start.songs.clone(),
            library: Arc::default(),
            own_folder: None,
            held: vec![false; A::BINDINGS.len()],
            stick: Vec2::ZERO,
            pointer: Vec2::ZERO,
            cues: Vec::new(),
            options: start.options.clone(),
            tuning: None,
        }
    }

    /// The game time.
    pub fn time(&self) -> Seconds {
        time_after(self.ticks)
    }

    /// The beat.
    pub fn beat(&self) -> Beats {
        self.tempo().beat_at(self.time())
    }

    /// Where the current song's beats fall.
    pub fn tempo(&self) -> &TempoMap {
        &self.conductor.counted().map
    }

    /// Whether `action` is down.
    pub fn is_held(&self, action: impl Action) -> bool {
        self.held[action.index()]
    }

    /// Where the mouse or the latest finger is, in screen space.
    pub fn pointer(&self) -> Vec2 {
        self.pointer
    }

    /// The name of the song that was asked for last, unless it has been stopped. It may still be
    /// waiting to start: [`music`](Self::music) tells what is heard.
    pub fn playing(&self) -> Option<&str> {
        self.conductor.latest_song(self.time())
    }

    /// The layers that sound, or have begun to fade in.
    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.conductor.layers(self.time())
    }

    /// What the music is doing, and what is planned.
    pub fn music(&self) -> MusicStatus<'_> {
        self.music_at(self.time())
    }

    /// The same at a time near the latest tick, such as the one that a frame shows.
    pub fn music_at(&self, time: Seconds) -> MusicStatus<'_> {
        MusicStatus {
            conductor: &self.conductor,
            time,
        }
    }

    /// How far the mixer runs ahead of what is heard. It is 0 with no audio device.
    pub fn lead(&self) -> Seconds {
        self.lead.unwrap_or_default()
    }

    /// A song by its name.
    pub fn song(&self, name: &str) -> Option<&SongInfo> {
        self.songs.get(name)
    }

    /// The layers of all songs, playing or not.
    #[doc(hidden)]
    pub fn layer_names(&self) -> impl Iterator<Item = &str> + Clone {
        let layers = self.songs.values().flat_map(|song| song.plan.layers());
        layers.map(String::as_str)
    }

    /// One of the game's own flags or options. A switch is 0 or 1, and a choice is its index.
    ///
    /// # Panics
    /// If the game has declared none of that name.
    pub fn option(&self, name: &str) -> f64 {
        let Some(&value) = self.options.get(name) else {
            let known = self.options.keys().map(String::as_str);
            panic!("{}", UnknownName::new("option", name, known));
        };
        value
    }

    /// The game's tuning.
    ///
    /// # Panics
    /// If the game has declared no tuning file of this type.
    pub fn tuning<T: Tuning>(&self) -> Arc<T> {
        let Some(tuning) = self.tuning.as_ref().and_then(LoadedTuning::value) else {
            let type_name = std::any::type_name::<T>();
            panic!("no tuning file was declared for {type_name}");
        };
        tuning
    }

    /// The next multiple of `step` that the mixer can still reach.
    pub(crate) fn next_reachable(&self, step: Beats) -> Moment {
        let earliest = self.time() + self.sound_lead();
        let song = self.conductor.heard_or_counted(earliest);
        let beat = song.map.next_on_grid(song.map.beat_at(earliest), step);
        moment_of(song, beat)
    }

    /// How far ahead something must be scheduled, to be sure that it is played on time.
    pub(crate) fn sound_lead(&self) -> Seconds {
        self.lead.unwrap_or(USUAL_LEAD)
    }
}
