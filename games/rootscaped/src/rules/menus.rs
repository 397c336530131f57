//! What presses do before a run: at the title, among the seeds, in the grove and in the lobby.

use super::progress::Progress;
use super::species::Species;
use super::{Mode, Rootscaped, Scene};
use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// The title of the first release had only the first two modes.
const MODES_OF_FIRST_EDITION: usize = 2;
/// A key that is held in the grove walks on by a tree this often.
const WALKING_PACE: Seconds = Seconds(0.45);

impl Rootscaped {
    pub(super) fn step_title(&mut self, tick: &mut Tick<Act>) {
        let count = if tick.tuning::<Numbers>().is_first_edition() {
            MODES_OF_FIRST_EDITION
        } else {
            Mode::ALL.len()
        };
        if tick.pressed(Act::Continue) && self.mode == Mode::Duo {
            self.enter(Scene::Lobby, tick);
        } else if tick.pressed(Act::Continue) {
            self.take_root(tick);
        } else if let Some(index) = picked(self.mode as usize, count, tick) {
            // The day's world stays with its mode.
            let seed = self.seed().filter(|_| self.mode != Mode::Daily);
            self.mode = Mode::ALL[index];
            self.prepare_run(tick, seed);
            tick.play("select");
        } else if tick.pressed(Act::Seeds) {
            self.cursor = self.species as usize;
            self.enter(Scene::Seeds, tick);
        } else if tick.pressed(Act::Grove) {
            self.cursor = tick.save::<Progress>().grove.len().saturating_sub(1);
            self.enter(Scene::Grove, tick);
        }
    }

    /// Starts the run that has been prepared, or a new one if midnight has passed since.
    fn take_root(&mut self, tick: &mut Tick<Act>) {
        if self.day != tick.today() {
            self.prepare_run(tick, self.seed());
        }
        self.enter(Scene::Underground, tick);
    }

    /// Whether a seed can be planted: it has been unlocked, or a friend's link has brought it.
    /// `flag` is the value of `--species`.
    pub fn can_plant(species: Species, progress: &Progress, flag: f64) -> bool {
        progress.has_unlocked(species) || species as usize == flag as usize
    }

    pub(super) fn step_seeds(&mut self, tick: &mut Tick<Act>) {
        let species = Species::ALL[self.cursor];
        let can_plant = Self::can_plant(species, &tick.save(), tick.option("species"));
        if tick.pressed(Act::Continue) && can_plant {
            self.species = species;
            // The day's world is for wild seeds, and whoever picks another wants to plant it.
            let leaves_daily = self.mode == Mode::Daily && species != Species::Wild;
            if leaves_daily {
                self.mode = Mode::Grow;
            }
            self.prepare_run(tick, self.seed().filter(|_| !leaves_daily));
            tick.play("water");
            self.enter(Scene::Title, tick);
        } else if tick.pressed(Act::Continue) {
            tick.play("rock");
        } else if tick.pressed(Act::Title) {
            self.enter(Scene::Title, tick);
        } else if let Some(index) = picked(self.cursor, Species::ALL.len(), tick) {
            self.cursor = index;
            tick.play("select");
        }
    }

    pub(super) fn step_grove(&mut self, tick: &mut Tick<Act>) {
        let Some(last) = tick.save::<Progress>().grove.len().checked_sub(1) else {
            if tick.pressed(Act::Title) || tick.pressed(Act::Continue) {
                self.enter(Scene::Title, tick);
            }
            return;
        };
        let is_new_press = tick.pressed(Act::Left) || tick.pressed(Act::Right);
        let way = tick.axis(Act::Left, Act::Right) as isize;
        let place = self.cursor.saturating_add_signed(way).min(last);
        if place != self.cursor && (is_new_press || tick.time() >= self.next_step) {
            self.cursor = place;
            self.next_step = tick.time() + WALKING_PACE;
            tick.play("select").volume(0.5);
        }

        if tick.pressed(Act::Poster) {
            tick.request(Request::SavePoster);
        } else if tick.pressed(Act::Title) {
            self.enter(Scene::Title, tick);
        }
    }

    pub(super) fn step_lobby(&mut self, tick: &mut Tick<Act>) {
        let are_both_here = tick.players().count() == 2;
        self.shares_screen = tick.pressed(Act::ShareScreen);
        if tick.pressed(Act::Title) {
            self.enter(Scene::Title, tick);
        } else if self.shares_screen {
            tick.seat_players(1);
            self.take_root(tick);
        } else if are_both_here && tick.pressed(Act::Continue) {
            self.take_root(tick);
        } else if tick.players().any(|player| player.is_new()) {
            tick.play("water");
        }
    }
}

/// The index among `count` things that this tick's press goes to from `current`, if there is one.
fn picked(current: usize, count: usize, tick: &Tick<Act>) -> Option<usize> {
    tick.all_presses().find_map(|press| match press.action {
        Act::Left => Some((current + count - 1) % count),
        Act::Right => Some((current + 1) % count),
        Act::Pick(index) => Some(usize::from(index)).filter(|&index| index < count),
        _ => None,
    })
}
