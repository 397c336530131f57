//! Finding impure rules with a `Sim`, and what the default hash tells apart.

use crate::{Game, Setup, Sim};
use jam_clock::Seconds;
use jam_sim::{Pad, Tick};
use std::sync::atomic::{AtomicU32, Ordering};

/// From its hundredth tick it logs a number. That comes from a static if it `IS_IMPURE`.
#[derive(Clone, Default)]
struct Logger<const IS_IMPURE: bool> {
    ticks: u32,
    score: f64,
}

impl<const IS_IMPURE: bool> Game for Logger<IS_IMPURE> {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        // It forgets the ticks, which the default hash does not have.
        Setup::new("Logger").run_start(|game| game.score, |score, _| Ok(Self { ticks: 0, score }))
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        self.ticks += 1;
        if self.ticks >= 100 {
            let number = CALLS.fetch_add(u32::from(IS_IMPURE), Ordering::Relaxed);
            tick.log("number")
                .field("is", number * u32::from(IS_IMPURE));
        }
        self.score += f64::from(tick.pressed(Pad::A));
        if tick.pressed(Pad::B) {
            tick.begin_run();
        }
    }

    fn score(&self) -> f64 {
        self.score
    }
}

fn verifying<G: Game + Default>() -> Sim<G> {
    Sim::new(G::default(), 1).verifying(G::default())
}

#[test]
fn the_default_state_differs_with_the_score() {
    let [mut idle, mut busy] = [(); 2].map(|()| verifying::<Logger<false>>());
    busy.tap(Pad::A, Seconds(0.5));
    assert_eq!(
        idle.run_to(Seconds(0.4)).state(),
        busy.run_to(Seconds(0.4)).state()
    );
    assert_ne!(
        idle.run_to(Seconds(2.0)).state(),
        busy.run_to(Seconds(2.0)).state()
    );
}

#[test]
#[should_panic = "first differ in tick 100, at 0.833 s. They may read the clock"]
fn rules_that_read_a_static_are_found_in_the_first_tick_that_shows_it() {
    verifying::<Logger<true>>().run_to(Seconds(2.0));
}

#[test]
#[should_panic = "first differ in tick 100, at 0.833 s. The second began at the run's start"]
fn so_is_a_run_start_that_leaves_something_out() {
    let mut sim = verifying::<Logger<false>>();
    sim.tap(Pad::B, Seconds(0.5));
    sim.run_to(Seconds(2.0));
}
