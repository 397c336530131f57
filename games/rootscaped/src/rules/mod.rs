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
pub mod harvest;
pub mod run;
mod run_start;
mod sounds;
#[cfg(test)]
mod tests;
pub mod tip;

pub use run_start::RunStart;

use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use run::{Event, Run};
use serde::{Deserialize, Serialize};

/// Plays at the title and after a run.
pub const SURFACE_SONG: &str = "music/surface.toml";
/// Plays during a run, and gains layers as the roots split.
pub const ROOTS_SONG: &str = "music/roots.toml";
/// Plays once, while the tree grows.
pub const TREE_SONG: &str = "music/tree.toml";

/// How long the camera takes to rise to the surface. The tree and its song start on arrival.
pub const ASCENT: Seconds = Seconds(2.6);
/// How far into the tree's song its major chord comes. The blossom opens then.
pub const BLOOM: Seconds = Seconds(10.0);
/// How far into the tree's song it has died away.
pub const TREE_SONG_END: Seconds = Seconds(16.5);
/// A new scene ignores presses for this long. The engine holds a player's back for longer, but the
/// first release's recordings have such presses in them.
const INPUT_DELAY: Seconds = Seconds(0.5);
/// Random seeds are below this, so that a player can read one off the screen and type it.
const SEED_LIMIT: u64 = 1_000_000;

/// The scenes, in the order that they are played. That order is part of the state hash.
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
}

/// The whole state of the game.
#[derive(Clone, Default)]
pub struct Rootscaped {
    pub scenes: Scenes<Scene>,
    /// The latest run, or at the title the one about to be played. `None` before the first tick.
    pub run: Option<Run>,
    /// How many runs have been prepared. The view tells by this that `run` is a new one.
    pub run_count: u32,
    pub is_zen: bool,
    /// The height in metres of the tallest tree since launch.
    pub tallest: f64,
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
            self.is_zen = tick.option("zen") > 0.0;
            self.prepare_run(tick, Some(tick.seed()));
            if tick.skips_title() {
                self.enter(Scene::Underground, tick);
                return;
            }
            self.enter(Scene::Title, tick);
        }
        match self.scene() {
            Scene::Title => self.step_title(tick),
            Scene::Underground => self.step_underground(tick),
            Scene::Over | Scene::Tree => self.step_after_run(tick),
        }
    }

    fn step_title(&mut self, tick: &mut Tick<Act>) {
        if tick.pressed(Act::Continue) {
            self.enter(Scene::Underground, tick);
        } else if tick.pressed(Act::Left) || tick.pressed(Act::Right) {
            self.is_zen = !self.is_zen;
            self.prepare_run(tick, self.seed());
            tick.play("select");
        }
    }

    fn step_underground(&mut self, tick: &mut Tick<Act>) {
        let ends_zen = self.is_zen && self.accepts_press(Act::Continue, tick);
        let gives_up = ends_zen || tick.pressed(Act::Finish);
        let numbers = tick.tuning::<Numbers>();
        let Some(run) = &mut self.run else { return };

        let was_boosted = run.steering.is_boosted;
        let had_won = run.harvest.has_won;
        steer(run, tick, &numbers);
        run.update(tick.time(), tick.dt(), &numbers);
        self.tallest = self.tallest.max(run.harvest.height());

        for &event in &run.events {
            log_event(event, tick);
            sounds::play_event(event, run, tick);
        }
        // The digging sound follows the tips once a beat, but answers the boost at once.
        let is_on_beat = tick.every(Beats(1.0)).next().is_some();
        if is_on_beat || run.steering.is_boosted != was_boosted {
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
        }
        if self.scene() == Scene::Tree && self.scenes.reaches(ASCENT + TREE_SONG_END, tick) {
            tick.music().fade(Seconds(3.0)).play(SURFACE_SONG);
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

    /// Replaces the run with a new one, from `seed`, or else from the player's or a random one.
    fn prepare_run(&mut self, tick: &mut Tick<Act>, seed: Option<u64>) {
        let seed = seed.or(tick.given_seed());
        let seed = seed.unwrap_or_else(|| tick.rng().random_range(0..SEED_LIMIT));
        let tip_count = tips_at_start(self.is_zen, tick.option("tips"));
        self.run = Some(Run::new(seed, self.is_zen, tip_count, &tick.tuning()));
        self.run_count += 1;
    }

    /// Starts a scene, with its music and sounds.
    fn enter(&mut self, scene: Scene, tick: &mut Tick<Act>) {
        let Some(run) = &mut self.run else { return };
        tick.cancel_scheduled();
        match scene {
            Scene::Title => {
                tick.music().fade(Seconds(0.3)).play(SURFACE_SONG);
            }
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
                record_result(run, tick);
            }
            Scene::Tree => {
                tick.play("rise");
                tick.music().fade(ASCENT / 2.0).stop();
                tick.music().after(ASCENT).play(TREE_SONG);
                let bloom_beat = tick.tempo().beat_at(tick.time() + ASCENT + BLOOM);
                tick.play("bloom").at(bloom_beat);
            }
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

/// How many tips a run starts with. `flag` is the value of `--tips`.
fn tips_at_start(is_zen: bool, flag: f64) -> usize {
    if is_zen { flag as usize } else { 1 }
}

/// Turns the player's input into the run's steering.
fn steer(run: &mut Run, tick: &Tick<Act>, numbers: &Numbers) {
    let steering = &mut run.steering;
    steering.ease_towards(tick.axis(Act::Left, Act::Right), tick.dt(), numbers);

    let boost_is_toggle = tick.option("boost") > 0.0;
    if !boost_is_toggle {
        steering.is_boosted = tick.is_held(Act::Boost);
    } else if tick.pressed(Act::Boost) {
        steering.is_boosted = !steering.is_boosted;
    }
}

/// Writes splits and stopped tips to the `--log` file.
fn log_event(event: Event, tick: &mut Tick<Act>) {
    match event {
        Event::Drank {
            child: Some(_),
            splits,
            living_tips,
            ..
        } => {
            tick.log("split")
                .field("splits", splits)
                .field("tips", living_tips);
        }
        Event::Stopped { cause, .. } => {
            tick.log("stop").field("cause", cause.name());
        }
        _ => {}
    }
}

/// Logs how a run ended, and offers it as a best unless it was in Zen.
fn record_result(run: &Run, tick: &mut Tick<Act>) {
    let harvest = run.harvest;
    tick.log("over")
        .field("height_m", harvest.height())
        .field("depth", harvest.depth.round() as u32)
        .field("won", harvest.has_won);
    if !run.is_zen {
        tick.record_best("height", harvest.height());
        tick.record_best("depth", harvest.depth.floor());
    }
}

/// 1 or -1, with equal chances.
pub fn random_sign(rng: &mut Dice) -> f32 {
    if rng.random() { 1.0 } else { -1.0 }
}
