//! One try at a level.

use super::PLAYERS;
use super::level::Level;
use super::singer::Singer;
use jam_engine::prelude::*;

/// A singer this near to a note gathers it.
const REACH: f32 = 11.0;
/// The song's manifest brings in its last layer at this progress.
const FULL_BAND: u32 = 24;

#[derive(Default)]
pub struct Run {
    /// By the player's number. One whose player has not joined waits at the start.
    pub singers: [Singer; PLAYERS],
    /// The notes that are left.
    pub notes: Vec<Vec2>,
    /// How long it has been played.
    pub seconds: f32,
    /// Its place in the level's table, from 0, once it has one.
    pub place: Option<usize>,
}

impl Run {
    /// If the level's file is faulty, the engine shows why, and the run is empty.
    pub fn new(path: &str, tick: &mut Tick<Pad>) -> Self {
        tick.music().progress(0);
        let Ok(level) = tick.data().load::<Level>(path) else {
            return Self::default();
        };
        let start_of = |player| level.starts[player % level.starts.len()];
        Self {
            singers: std::array::from_fn(|player| Singer::at(start_of(player))),
            notes: level.notes.clone(),
            ..Self::default()
        }
    }

    pub fn update(&mut self, path: &str, tick: &mut Tick<Pad>) {
        // The file is parsed only once, and again when it is saved.
        let Ok(level) = tick.data().load::<Level>(path) else {
            return;
        };
        // The clock waits for the first player to join.
        if tick.players().next().is_some() {
            self.seconds += tick.dt();
        }
        for player in tick.players() {
            let singer = &mut self.singers[player.index()];
            singer.update(&player, &level, tick);
            let position = singer.position;
            for _ in self
                .notes
                .extract_if(.., |note| note.distance(position) < REACH)
            {
                singer.notes += 1;
                // The sound waits for the next sixteenth note, so that it fits the music.
                tick.play("hit").on_next(Beats(0.25));
            }
        }
        // The whole band plays for the last note.
        let all_but_last = (level.notes.len() as u32 - 1).max(1);
        tick.music()
            .progress(FULL_BAND * self.gathered() / all_but_last);
    }

    pub fn gathered(&self) -> u32 {
        self.singers.iter().map(|singer| singer.notes).sum()
    }

    pub fn is_won(&self) -> bool {
        self.notes.is_empty() && self.gathered() > 0
    }
}
