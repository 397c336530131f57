//! Tests of the rules, and the helpers that they share.

mod earth;
mod keeping;
mod music;
mod play;
mod twists;

use super::disc::Disc;
use super::run::Run;
use super::tip::Tip;
use super::{Rootscaped, Scene};
use crate::actions::Act;
use jam_engine::prelude::*;

/// The game at launch, with seed 1.
fn new_sim() -> Sim<Rootscaped> {
    Sim::new(Rootscaped::default(), 1)
}

/// Starts a run, and removes every pool, rock and bug from it.
fn start_in_empty_earth(sim: Sim<Rootscaped>) -> Sim<Rootscaped> {
    let mut sim = sim.skipping_title();
    sim.step();
    let earth = &mut run_of(&mut sim).earth;
    earth.pools.clear();
    earth.rocks.clear();
    earth.bugs.clear();
    sim
}

/// Starts a run in empty earth, whose tips neither dry out nor wither while a test lasts.
fn start_with_lasting_tips() -> Sim<Rootscaped> {
    start_in_empty_earth(new_sim().with_tuning(|text| {
        text.replace("capacity = 8", "capacity = 600")
            .replace("wither = 45", "wither = 9999")
    }))
}

fn run_of(sim: &mut Sim<Rootscaped>) -> &mut Run {
    sim.game_mut().run.as_mut().unwrap()
}

fn living_tips(sim: &Sim<Rootscaped>) -> Vec<Tip> {
    let run = sim.game().run.as_ref().unwrap();
    run.tips.query::<&Tip>().iter().copied().collect()
}

/// Why each tip so far has stopped, as the log has it.
fn stop_causes(sim: &Sim<Rootscaped>) -> Vec<String> {
    sim.events("stop")
        .filter_map(|stop| stop.get("cause"))
        .collect()
}

fn is_over(game: &Rootscaped) -> bool {
    game.scene() == Scene::Over
}

/// Gives the first tip `count` drinks in one tick, by putting that many pools where it is.
fn give_drinks(sim: &mut Sim<Rootscaped>, count: usize) {
    let pool = Disc {
        center: living_tips(sim)[0].position,
        radius: 0.2,
    };
    let run = run_of(sim);
    run.earth.pools = vec![pool; count];
    run.drunk_at = vec![None; count];
    sim.step();
}

/// Taps each of `acts`, and after each waits until a new scene would take presses again.
fn tap_each(sim: &mut Sim<Rootscaped>, acts: &[Act]) {
    for &act in acts {
        sim.tap(act, sim.time());
        sim.run_to(sim.time() + Seconds(0.6));
    }
}
