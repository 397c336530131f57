//! What happens. Nothing here draws.

pub mod bugs;
pub mod earth;
pub mod run;
#[cfg(test)]
mod tests;
pub mod tip;

use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use run::{Cause, Event, Run};
use tip::Tip;

pub const SURFACE_SONG: &str = "music/surface.toml";
pub const ROOTS_SONG: &str = "music/roots.toml";
pub const TREE_SONG: &str = "music/tree.toml";
/// How long the way back to the surface takes. The tree and its music start on arrival.
pub const ASCENT: Seconds = Seconds(2.6);
/// When the tree's music reaches its major chord and the blossom opens, and when it has died away.
pub const BLOOM: Seconds = Seconds(10.0);
const TREE_ENDS: Seconds = Seconds(16.5);
/// A scene ignores presses for this long, which were meant for the one before.
const SETTLE: Seconds = Seconds(0.5);
/// D, G and A are never a semitone from any note of the song. The chime itself is a D.
const CHIMES: [f32; 6] = [-5.0, 0.0, 5.0, 7.0, 12.0, 7.0];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scene {
    #[default]
    Title,
    Underground,
    /// The camera pulls back over the roots.
    Over,
    Tree,
}

#[derive(Default)]
pub struct Rootscaped {
    pub scene: Scene,
    pub since: Seconds,
    /// At the title, the run that is about to be played. `None` only before the first tick.
    pub run: Option<Run>,
    /// How many runs have been prepared.
    pub runs: u32,
    pub is_zen: bool,
    /// Of any run since launch, in metres.
    pub tallest: f64,
}

impl Rootscaped {
    pub fn step(&mut self, tick: &mut Tick<Act>) {
        let numbers = tick.tuning::<Numbers>();
        self.run.iter_mut().for_each(|run| run.events.clear());
        if tick.is_first() {
            self.is_zen = tick.option("zen") > 0.0;
            self.prepare(tick, Some(tick.seed()));
            self.enter(
                if tick.skips_title() {
                    Scene::Underground
                } else {
                    Scene::Title
                },
                tick,
            );
            if tick.skips_title() {
                return;
            }
        }
        let (seed, age) = (
            self.run.as_ref().map(|run| run.seed),
            tick.time() - self.since,
        );
        let pressed = |act| tick.pressed(act) && (age > SETTLE || self.scene == Scene::Title);
        match self.scene {
            Scene::Title if pressed(Act::Continue) => self.enter(Scene::Underground, tick),
            Scene::Title if pressed(Act::Left) || pressed(Act::Right) => {
                self.is_zen ^= true;
                self.prepare(tick, seed);
                tick.play("select");
            }
            Scene::Title => {}
            Scene::Underground => {
                let gives_up = tick.pressed(Act::Finish) || self.is_zen && pressed(Act::Continue);
                if !self.grow(tick, &numbers) || gives_up {
                    self.enter(Scene::Over, tick);
                }
            }
            Scene::Over if pressed(Act::Continue) => self.enter(Scene::Tree, tick),
            _ if pressed(Act::Continue) || pressed(Act::SameSeed) || pressed(Act::Title) => {
                let (scene, seed) = (
                    if pressed(Act::Title) {
                        Scene::Title
                    } else {
                        Scene::Underground
                    },
                    seed.filter(|_| pressed(Act::SameSeed)),
                );
                self.prepare(tick, seed);
                self.enter(scene, tick);
            }
            _ if pressed(Act::Poster) => tick.request(Request::SavePoster),
            Scene::Tree
                if age >= ASCENT + TREE_ENDS
                    && age - Seconds(tick.dt().into()) < ASCENT + TREE_ENDS =>
            {
                tick.music().fade(Seconds(3.0)).play(SURFACE_SONG);
            }
            Scene::Over | Scene::Tree => {}
        }
    }

    fn prepare(&mut self, tick: &mut Tick<Act>, seed: Option<u64>) {
        let seed = seed.unwrap_or_else(|| tick.rng().random_range(0..1_000_000));
        self.run = Some(Run::new(
            seed,
            self.is_zen,
            if self.is_zen {
                tick.option("tips") as usize
            } else {
                1
            },
            &tick.tuning(),
        ));
        self.runs += 1;
    }

    fn enter(&mut self, scene: Scene, tick: &mut Tick<Act>) {
        let Some(run) = &mut self.run else { return };
        (self.scene, self.since) = (scene, tick.time());
        tick.cancel_scheduled();
        match scene {
            Scene::Title => {
                tick.end_run();
                tick.music().fade(Seconds(0.3)).play(SURFACE_SONG);
            }
            Scene::Underground => {
                tick.begin_run();
                tick.music().fade(Seconds(0.5)).play(ROOTS_SONG);
                tick.play("dive");
                tick.play("dig");
                run.tempo = tick.tempo().clone();
            }
            Scene::Over => {
                let harvest = run.harvest;
                tick.stop("dig");
                tick.play(if harvest.has_won { "win" } else { "over" });
                tick.music().fade(Seconds(3.0)).play(SURFACE_SONG);
                tick.log("over")
                    .field("height_m", harvest.height())
                    .field("depth", harvest.depth.round() as u32)
                    .field("won", harvest.has_won);
                if !run.is_zen {
                    tick.record_best("height", harvest.height());
                    tick.record_best("depth", harvest.depth.floor());
                }
                tick.end_run();
            }
            Scene::Tree => {
                tick.play("rise");
                tick.music().fade(ASCENT / 2.0).stop();
                tick.music().after(ASCENT).play(TREE_SONG);
                let bloom = tick.tempo().beat_at(tick.time() + ASCENT + BLOOM);
                tick.play("bloom").at(bloom);
            }
        }
    }

    /// Returns whether the run goes on.
    fn grow(&mut self, tick: &mut Tick<Act>, numbers: &Numbers) -> bool {
        let Some(run) = &mut self.run else {
            return false;
        };
        let was_boosted = run.steering.is_boosted;
        run.steering
            .ease(tick.axis(Act::Left, Act::Right), tick.dt(), numbers);
        run.steering.is_boosted = if tick.option("boost") > 0.0 {
            was_boosted ^ tick.pressed(Act::Boost)
        } else {
            tick.is_held(Act::Boost)
        };
        run.update(tick.time(), tick.dt(), numbers);
        self.tallest = self.tallest.max(run.harvest.height());

        let pan = |at: Vec2| 0.8 * at.x / run.earth.half_width;
        for &event in &run.events {
            match event {
                Event::Drank {
                    tip,
                    child,
                    splits,
                    tips,
                } => {
                    tick.play("water")
                        .on_next(Beats(0.25))
                        .pan(pan(tip.at))
                        .semitones(CHIMES[splits as usize % CHIMES.len()]);
                    if child.is_some() {
                        tick.log("split")
                            .field("splits", splits)
                            .field("tips", tips);
                        tick.music().progress(splits);
                    }
                }
                Event::Stopped { tip, cause } => {
                    tick.play(["rock", "eaten", "dry", "dry"][cause as usize])
                        .pan(pan(tip.at))
                        .volume(if cause == Cause::Withered { 0.5 } else { 1.0 });
                    tick.log("stop").field("cause", cause.name());
                }
                Event::Woke { at, beat } => {
                    tick.play("wake").pan(pan(at));
                    tick.play("lunge").at(Beats(beat.into())).pan(pan(at));
                }
                Event::Entered { .. } => drop(tick.play("stratum").on_next(Beats(1.0)).duck(0.7)),
            }
        }
        if run.steering.is_boosted != was_boosted || tick.every(Beats(1.0)).next().is_some() {
            let middle = Rect::around(run.tips.query::<&Tip>().iter().map(|tip| tip.at)).center();
            let (pitch, volume) = if run.steering.is_boosted {
                (1.5, 1.7)
            } else {
                (1.0, 1.0)
            };
            tick.adjust("dig")
                .pitch(pitch)
                .volume(volume)
                .pan(pan(middle));
        }
        !run.tips.is_empty() && !run.harvest.has_won
    }

    pub fn add_to(&self, hash: &mut StateHash) {
        hash.add((self.scene, self.runs))
            .add_floats([self.since.0, self.tallest]);
        self.run.iter().for_each(|run| run.add_to(hash));
    }
}
