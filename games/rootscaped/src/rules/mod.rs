//! The rules: what happens, and what sounds it makes. Nothing here draws.
//!
//! This file goes from scene to scene. The play itself is a [`Run`], in which [`tip`]s grow through
//! the [`earth`], avoid its [`bugs`] and gather a [`harvest`].
//!
//! Lengths are in world units (u). The surface is at y = 0, y is depth, and x = 0 is half way
//! between the walls.

pub mod bugs;
pub mod disc;
pub mod earth;
mod finale;
pub mod harvest;
mod menus;
mod progress;
mod results;
pub mod run;
mod run_start;
mod sounds;
mod species;
mod steering;
#[cfg(test)]
mod tests;
pub mod tip;

pub use finale::{ASCENT, BLOOM, GROWING_SECONDS, growth_at};
pub use progress::{GROVE_SIZE, GrownTree, Progress};
pub use results::best_name;
pub use run_start::RunStart;
pub use species::{Feat, Species};

use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use run::{Planting, Run};
use serde::{Deserialize, Serialize};

/// Plays at the title and after a run.
pub const SURFACE_SONG: &str = "music/surface.toml";
/// Plays during a run, and gains layers as the roots split.
pub const ROOTS_SONG: &str = "music/roots.toml";
/// Plays once, while the tree grows.
pub const TREE_SONG: &str = "music/tree.toml";

/// A new scene ignores presses for this long. The engine holds a player's back for longer, but the
/// first release's recordings have such presses in them.
const INPUT_DELAY: Seconds = Seconds(0.5);
/// Random seeds are below this, so that a player can read one off the screen and type it.
const SEED_LIMIT: u64 = 1_000_000;

/// The scenes. Their order is part of the state hash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scene {
    #[default]
    Title,
    /// The player steers the roots.
    Underground,
    /// The run has ended, and the camera pulls back over the roots.
    Over,
    /// The tree grows.
    Tree,
    /// The seeds, to choose from.
    Seeds,
    /// The trees that have been grown.
    Grove,
    /// Where two players join.
    Lobby,
}

/// What can be chosen at the title. Recordings hold these by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Grow,
    /// Nothing stops a tip.
    Zen,
    /// A wild seed, in the world that everyone has today.
    Daily,
    /// Two players steer one tree.
    Duo,
}

impl Mode {
    /// In the order of the title's buttons.
    pub const ALL: [Self; 4] = [Self::Grow, Self::Zen, Self::Daily, Self::Duo];
}

/// The whole state of the game.
#[derive(Clone, Default)]
pub struct Rootscaped {
    pub scenes: Scenes<Scene>,
    /// The latest run, or at the title the one about to be played. `None` before the first tick.
    pub run: Option<Run>,
    /// How many runs have been prepared. The view tells by this that `run` is a new one.
    pub run_count: u32,
    pub mode: Mode,
    /// The seed that has been chosen for planting.
    pub species: Species,
    /// The date on which `run` began, or was prepared.
    pub day: Day,
    /// The height in metres of the tallest tree since launch.
    pub tallest: f64,
    /// The index of the seed, or of the grove's tree, that is being looked at.
    pub cursor: usize,
    /// Whether two players both use the touch screen.
    pub shares_screen: bool,
    /// The seeds that the latest run has unlocked.
    pub new_seeds: Vec<Species>,
    /// Whether it has set the best of its day's world.
    pub is_best_of_day: bool,
    /// In the grove, when a key that is held takes its next step.
    next_step: Seconds,
}

impl Rootscaped {
    pub fn scene(&self) -> Scene {
        self.scenes.current()
    }

    /// Runs the rules for one tick.
    pub fn step(&mut self, tick: &mut Tick<Act>) {
        if let Some(run) = &mut self.run {
            run.events.clear();
        }
        if tick.is_first() {
            self.read_flags(tick);
            self.prepare_run(tick, Some(tick.seed()));
            if tick.skips_title() {
                self.enter(Scene::Underground, tick);
                return;
            }
            self.enter(Scene::Title, tick);
        }
        match self.scene() {
            Scene::Title => self.step_title(tick),
            Scene::Seeds => self.step_seeds(tick),
            Scene::Grove => self.step_grove(tick),
            Scene::Lobby => self.step_lobby(tick),
            Scene::Underground => self.step_underground(tick),
            Scene::Over | Scene::Tree => self.step_after_run(tick),
        }
    }

    /// Takes the mode and the species from the command line, or from a friend's link.
    fn read_flags(&mut self, tick: &Tick<Act>) {
        self.species = Species::ALL[tick.option("species") as usize];
        let is_todays_world = tick.given_seed() == Some(tick.today().seed());
        if tick.option("zen") > 0.0 {
            self.mode = Mode::Zen;
        } else if is_todays_world && self.species == Species::Wild {
            self.mode = Mode::Daily;
        }
    }

    fn step_underground(&mut self, tick: &mut Tick<Act>) {
        let ends_zen = self.mode == Mode::Zen && self.accepts_press(Act::Continue, tick);
        let gives_up = ends_zen || tick.pressed(Act::Finish);
        let numbers = tick.tuning::<Numbers>();
        let Some(run) = &mut self.run else { return };

        let was_boosted = run.is_boosted();
        let had_won = run.harvest.has_won;
        steering::steer(run, tick, &numbers);
        run.update(tick.time(), tick.dt(), &numbers);
        self.tallest = self.tallest.max(run.harvest.height());

        for &event in &run.events {
            results::log_event(event, tick);
            sounds::play_event(event, run, tick);
        }
        results::race(run, tick);
        if !numbers.is_first_edition() {
            sounds::follow_depth_and_thirst(run, tick);
        }
        // The digging sound follows the tips once a beat, but answers the boost at once.
        let is_on_beat = tick.every(Beats(1.0)).next().is_some();
        if is_on_beat || run.is_boosted() != was_boosted {
            sounds::adjust_digging(run, tick);
        }

        if run.has_ended() || gives_up {
            self.enter(Scene::Over, tick);
        } else if run.harvest.has_won && !had_won {
            // Zen goes on at the water table.
            tick.play("stratum").duck(0.7);
        }
    }

    /// The two scenes after a run take the same keys, except that `Continue` goes one scene on.
    fn step_after_run(&mut self, tick: &mut Tick<Act>) {
        let continues = self.accepts_press(Act::Continue, tick);
        let wants_same_seed = self.accepts_press(Act::SameSeed, tick);
        let wants_title = self.accepts_press(Act::Title, tick);

        if continues && self.scene() == Scene::Over {
            self.enter(Scene::Tree, tick);
        } else if continues || wants_same_seed || wants_title {
            let seed = if wants_same_seed { self.seed() } else { None };
            self.prepare_run(tick, seed);
            let scene = if wants_title {
                Scene::Title
            } else {
                Scene::Underground
            };
            self.enter(scene, tick);
        } else if self.accepts_press(Act::Poster, tick) {
            tick.request(Request::SavePoster);
        } else if self.accepts_press(Act::Share, tick) {
            self.share(tick);
        }
        if self.scene() == Scene::Tree {
            self.conduct_finale(tick);
        }
    }

    /// Whether `act` was pressed in this tick, and late enough to be meant for this scene.
    fn accepts_press(&self, act: Act, tick: &Tick<Act>) -> bool {
        tick.pressed(act) && self.scenes.age(tick) > INPUT_DELAY
    }

    /// The seed of the latest run.
    fn seed(&self) -> Option<u64> {
        self.run.as_ref().map(|run| run.seed)
    }

    /// Replaces the run with a new one. Unless the mode has the day's world, it is from `seed`, or
    /// else from the player's or a random one.
    fn prepare_run(&mut self, tick: &mut Tick<Act>, seed: Option<u64>) {
        self.day = tick.today();
        let days_seed = (self.mode == Mode::Daily).then(|| self.day.seed());
        let seed = days_seed.or(seed).or(tick.given_seed());
        let seed = seed.unwrap_or_else(|| tick.rng().random_range(0..SEED_LIMIT));
        let planting = self.planting(seed, tick.option("tips"));
        self.run = Some(Run::new(planting, &tick.tuning()));
        self.run_count += 1;
    }

    /// What the chosen mode plants in the world of `seed`. `zen_tips` is the value of `--tips`.
    fn planting(&self, seed: u64, zen_tips: f64) -> Planting {
        let players = if self.mode == Mode::Duo { 2 } else { 1 };
        let is_zen = self.mode == Mode::Zen;
        Planting {
            seed,
            species: match self.mode {
                Mode::Daily => Species::Wild,
                _ => self.species,
            },
            is_zen,
            players,
            tips: if is_zen { zen_tips as usize } else { players },
        }
    }

    /// Starts a scene, with its music and sounds.
    fn enter(&mut self, scene: Scene, tick: &mut Tick<Act>) {
        let is_from_menu = matches!(self.scene(), Scene::Seeds | Scene::Grove | Scene::Lobby);
        let Some(run) = &mut self.run else { return };
        tick.cancel_scheduled();
        match scene {
            Scene::Title => {
                tick.seat_players(1);
                if !is_from_menu {
                    tick.music().fade(Seconds(0.3)).play(SURFACE_SONG);
                }
            }
            Scene::Seeds | Scene::Grove => {}
            Scene::Lobby => tick.seat_players(2),
            Scene::Underground => {
                tick.music().fade(Seconds(0.5)).play(ROOTS_SONG);
                tick.play("dive");
                tick.play("dig");
                run.tempo = tick.tempo().clone();
            }
            Scene::Over => {
                tick.stop("dig");
                tick.play(if run.harvest.has_won { "win" } else { "over" });
                tick.music().fade(Seconds(3.0)).play(SURFACE_SONG);
                self.record_result(tick);
            }
            Scene::Tree => finale::start(tick),
        }
        // This comes last, since a run's bests must be recorded before it ends.
        if scene == Scene::Underground {
            self.scenes.play(scene, tick);
        } else {
            self.scenes.show(scene, tick);
        }
    }

    /// Adds the state to `hash`. Recordings are checked against it, so the order must not change.
    pub fn add_to_hash(&self, hash: &mut StateHash) {
        hash.add(self.scene()).add(self.run_count);
        hash.add_floats([self.scenes.began().0, self.tallest]);
        if let Some(run) = &self.run {
            run.add_to_hash(hash);
        }
    }
}

/// 1 or -1, with equal chances.
pub fn random_sign(rng: &mut Dice) -> f32 {
    if rng.random() { 1.0 } else { -1.0 }
}
