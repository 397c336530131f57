//! Where a recording of one run begins: all that the rules knew at the end of the tick that began
//! the run, beyond what a [`Start`](crate::Start) holds. This is part of format 2.
//!
//! Players keep these files, so **no name or meaning here may change**.

use super::{Recording, is_sound_rng};
use crate::music::StoredMusic;
use crate::players::Seat;
use crate::{Action, AudioCue, Context, Cue, Dice, LibrarySong, MAX_PLAYERS, SongState};
use glam::Vec2;
use jam_clock::{Beats, Seconds};
use jam_mixer::Play;
use serde::{Deserialize, Serialize};

/// A song that has just been started may be this far ahead of what its rules have been told.
const MAX_LAG: Beats = Beats(1000.0);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub ticks: u64,
    /// What the game needs to make itself again.
    pub game: serde_json::Value,
    rng: Dice,
    cue_hash: u64,
    /// In seconds.
    pub lead: Option<f64>,
    voices_given: u64,
    focuses_given: u64,
    listener: [f32; 2],
    pub pointer: [f32; 2],
    /// One for each player who may join.
    seats: Vec<StoredSeat>,
    library: Vec<StoredSong>,
    pub own_folder: Option<String>,
    music: StoredMusic,
    /// The effects that were still to be heard, each with its name.
    sounds: Vec<(String, Play)>,
}

/// Actions are given by their index in the recording's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct StoredSeat {
    is_taken: bool,
    is_unplugged: bool,
    held: Vec<bool>,
    pushes: Vec<f32>,
    stick: [f32; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct StoredSong {
    name: String,
    title: String,
    artist: String,
    is_own: bool,
    state: StoredState,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredState {
    Unloaded,
    Loading,
    Loaded,
    Failed(String),
}

impl Origin {
    pub fn of(context: &Context, game: serde_json::Value, sounds: Vec<(String, Play)>) -> Self {
        let seats = context.seats[..context.seat_count].iter();
        Self {
            ticks: context.ticks,
            game,
            rng: context.rng.clone(),
            cue_hash: context.cue_hash.sum,
            lead: context.lead.map(f64::from),
            voices_given: context.voices_given,
            focuses_given: context.focuses_given,
            listener: context.listener.into(),
            pointer: context.pointer.into(),
            seats: seats.map(StoredSeat::of).collect(),
            library: context.library.iter().map(StoredSong::of).collect(),
            own_folder: context.own_folder.clone(),
            music: StoredMusic::of(&context.conductor, &context.songs),
            sounds,
        }
    }

    /// The same for the `context` that it has been [restored](Self::restore) to.
    pub fn retaken(&self, context: &Context) -> Self {
        Self::of(context, self.game.clone(), self.sounds.clone())
    }

    /// Whether the rules can go on from it. `recording` is the one that it is in.
    pub fn is_sound(&self, recording: &Recording) -> bool {
        let songs = &recording.start.songs;
        let time = crate::context::time_after(self.ticks);
        (1..=recording.ticks).contains(&self.ticks)
            && is_sound_rng(&self.rng)
            && self.voices_given.max(self.focuses_given) < u32::MAX.into()
            && (1..=MAX_PLAYERS).contains(&self.seats.len())
            && self.seats.iter().all(StoredSeat::is_sound)
            && self.music.restore(songs, &mut Vec::new()).is_some()
            && !self.music.is_off_by_over(MAX_LAG, time)
    }

    /// Takes a `context` that has the start of `recording` on to here. Its cues then say what the
    /// mixer needs to know.
    pub fn restore<A: Action>(&self, recording: &Recording, context: &mut Context) {
        context.ticks = self.ticks;
        context.rng = self.rng.clone();
        context.cue_hash.sum = self.cue_hash;
        context.lead = self.lead.map(Seconds);
        context.voices_given = self.voices_given;
        context.focuses_given = self.focuses_given;
        context.listener = self.listener.into();
        context.pointer = self.pointer.into();
        context.seat_count = self.seats.len().clamp(1, MAX_PLAYERS);
        for (seat, stored) in context.seats.iter_mut().zip(&self.seats) {
            *seat = stored.restore::<A>(recording);
        }
        context.library = self.library.iter().map(StoredSong::restore).collect();
        context.own_folder = self.own_folder.clone();

        context.cues.clear();
        if let Some(conductor) = self.music.restore(&context.songs, &mut context.cues) {
            context.conductor = conductor;
        }
        let listener = AudioCue::SetListener(self.listener, context.time());
        context.cues.push(Cue::Audio(listener));
        for (name, play) in &self.sounds {
            let cue = AudioCue::Play(name.clone(), play.bounded());
            context.cues.push(Cue::Audio(cue));
        }
    }
}

impl StoredSeat {
    fn of(seat: &Seat) -> Self {
        Self {
            is_taken: seat.is_taken,
            is_unplugged: seat.is_unplugged,
            held: seat.held.clone(),
            pushes: seat.pushes.clone(),
            stick: seat.stick.into(),
        }
    }

    fn is_sound(&self) -> bool {
        super::limits::is_sound_stick(self.stick.into())
            && self.pushes.iter().all(|push| (0.0..=1.0).contains(push))
    }

    fn restore<A: Action>(&self, recording: &Recording) -> Seat {
        let mut seat = Seat {
            is_taken: self.is_taken,
            is_unplugged: self.is_unplugged,
            stick: Vec2::from(self.stick),
            ..Seat::empty::<A>()
        };
        for (recorded, (&is_held, &push)) in self.held.iter().zip(&self.pushes).enumerate() {
            if let Some(action) = recording.index_today::<A>(recorded) {
                seat.held[action] = is_held;
                seat.pushes[action] = push;
            }
        }
        seat
    }
}

impl StoredSong {
    fn of(song: &LibrarySong) -> Self {
        Self {
            name: song.name.clone(),
            title: song.title.clone(),
            artist: song.artist.clone(),
            is_own: song.is_own,
            state: match &song.state {
                SongState::Unloaded => StoredState::Unloaded,
                SongState::Loading => StoredState::Loading,
                SongState::Loaded => StoredState::Loaded,
                SongState::Failed(cause) => StoredState::Failed(cause.clone()),
            },
        }
    }

    fn restore(&self) -> LibrarySong {
        LibrarySong {
            name: self.name.clone(),
            title: self.title.clone(),
            artist: self.artist.clone(),
            is_own: self.is_own,
            state: match &self.state {
                StoredState::Unloaded => SongState::Unloaded,
                StoredState::Loading => SongState::Loading,
                StoredState::Loaded => SongState::Loaded,
                StoredState::Failed(cause) => SongState::Failed(cause.clone()),
            },
        }
    }
}
