//! What the rules, the view and a bot can read of the world around a game.

use crate::data::DataStore;
use crate::music::Conductor;
use crate::players::Seat;
use crate::playing::moment_of;
use crate::save::LoadedSave;
use crate::scheduled::ScheduledSounds;
use crate::senses::Senses;
use crate::tuning::LoadedTuning;
use crate::{
    Action, Cue, Data, Day, Dice, LibrarySong, MAX_PLAYERS, MusicStatus, SongInfo, Start,
    StateHash, TICKS_PER_SECOND, TextFocus, Tuning,
};
use glam::Vec2;
use jam_clock::{Beats, Seconds, TempoMap};
use jam_mixer::SongPlan;
use jam_mixer::timeline::Moment;
use jam_names::UnknownName;
use rand::SeedableRng;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How far the mixer usually runs ahead of what is heard, for when the host has not said.
const USUAL_LEAD: Seconds = Seconds(0.04);

/// What the rules can read of the world around them, as of the latest tick.
#[derive(Clone, Debug)]
pub struct Context {
    /// How many ticks have begun.
    pub(crate) ticks: u64,
    pub(crate) seed: u64,
    pub(crate) is_seed_given: bool,
    pub(crate) skips_title: bool,
    pub(crate) today: Day,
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
    pub(crate) seats: [Seat; MAX_PLAYERS],
    /// How many of them players may take.
    pub(crate) seat_count: usize,
    pub(crate) text_focus: Option<TextFocus>,
    /// How many times the editing of a field has begun.
    pub(crate) focuses_given: u64,
    pub(crate) pointer: Vec2,
    /// What the rules have given out, until the host takes it.
    pub(crate) cues: Vec<Cue>,
    /// Sums up all that they have ever given out.
    pub(crate) cue_hash: StateHash,
    /// The course and the score that were last given to [`Tick::race`](crate::Tick::race).
    pub(crate) race: Option<(String, f64)>,
    pub(crate) senses: Arc<Senses>,
    pub(crate) options: BTreeMap<String, f64>,
    pub(crate) text_options: BTreeMap<String, String>,
    pub(crate) tunings: Vec<LoadedTuning>,
    pub(crate) data: DataStore,
    /// `None` if the game has declared none.
    pub(crate) save: Option<LoadedSave>,
}

/// The game time after `ticks` ticks.
pub(crate) fn time_after(ticks: u64) -> Seconds {
    Seconds(ticks as f64 / f64::from(TICKS_PER_SECOND))
}

impl Context {
    /// The context at time 0, with no song playing and no tuning read.
    pub(crate) fn new<A: Action>(start: &Start) -> Self {
        let mut seats = std::array::from_fn(|_| Seat::empty::<A>());
        seats[0].is_taken = true;
        Self {
            ticks: 0,
            seed: start.seed,
            is_seed_given: start.is_seed_given,
            skips_title: start.skips_title,
            today: start.today,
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
            seats,
            seat_count: 1,
            text_focus: None,
            focuses_given: 0,
            pointer: Vec2::ZERO,
            cues: Vec::new(),
            cue_hash: StateHash::default(),
            race: None,
            senses: Arc::default(),
            options: start.options.clone(),
            text_options: start.text_options.clone(),
            tunings: Vec::new(),
            data: DataStore::default(),
            save: None,
        }
    }

    /// The game time.
    pub fn time(&self) -> Seconds {
        time_after(self.ticks)
    }

    /// See [`Tick::today`](crate::Tick::today).
    pub fn today(&self) -> Day {
        self.today
    }

    /// The beat.
    pub fn beat(&self) -> Beats {
        self.tempo().beat_at(self.time())
    }

    /// Where the current song's beats fall.
    pub fn tempo(&self) -> &TempoMap {
        &self.conductor.counted().map
    }

    /// Whether `action` is down, for any player.
    pub fn is_held(&self, action: impl Action) -> bool {
        let index = action.index();
        self.seats.iter().any(|seat| seat.held[index])
    }

    /// Where the mouse or the latest finger is, in screen space.
    pub fn pointer(&self) -> Vec2 {
        self.senses.note_pointer();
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

    /// The plan of the song whose beats are being counted, until that has stopped.
    #[doc(hidden)]
    pub fn counted_plan(&self) -> Option<&SongPlan> {
        self.conductor.counted_plan()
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

    /// One of the game's own flags that takes text or a path. A path that was not given is empty.
    ///
    /// # Panics
    /// If the game has declared none of that name.
    pub fn text_option(&self, name: &str) -> &str {
        let Some(value) = self.text_options.get(name) else {
            let known = self.text_options.keys().map(String::as_str);
            panic!("{}", UnknownName::new("text flag", name, known));
        };
        value
    }

    /// The game's own files, for a view or a bot. The rules use [`Tick::data`](crate::Tick::data).
    pub fn data(&self) -> Data<'_> {
        Data::for_onlooker(&self.data)
    }

    /// The first fault that reading [data](Self::data) has met since the last call, for a host to show.
    #[doc(hidden)]
    pub fn take_data_fault(&self) -> Option<String> {
        self.data.take_fault()
    }

    /// The game's tuning.
    ///
    /// # Panics
    /// If the game has declared no tuning file of this type.
    pub fn tuning<T: Tuning>(&self) -> Arc<T> {
        let Some(tuning) = self.tunings.iter().find_map(LoadedTuning::value) else {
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
