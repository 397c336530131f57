//! The difficulty, as bots find it. `--nocapture` prints the table in the game's doc.

use super::{Gardener, Skill};
use crate::actions::Act;
use crate::rules::harvest::Harvest;
use crate::rules::{Rootscaped, Scene};
use jam_engine::prelude::*;

const NOVICE: Skill = Skill {
    reaction: 0.7,
    look_ahead: 0.8,
    attention: 1,
    clumsiness: 0.3,
};
/// Each bot plays one run on each of this many seeds.
const SEED_COUNT: u64 = 200;
/// A run with this many splits or more is thriving.
const THRIVING_SPLITS: u32 = 25;

/// How one run ended.
struct Outcome {
    seconds: f64,
    harvest: Harvest,
}

/// How a bot did over all the seeds.
struct Summary {
    median_seconds: f64,
    median_height: f64,
    thriving_share: f64,
}

/// Lets a bot play every seed, and prints its row of the table. `make_bot` is given the seed.
fn measure<B: Bot<Rootscaped>>(name: &str, make_bot: impl Fn(u64) -> B) -> Summary {
    let mut outcomes = Vec::new();
    for seed in 0..SEED_COUNT {
        let mut sim = Sim::new(Rootscaped::default(), seed)
            .skipping_title()
            .with_bot(make_bot(seed));
        let has_ended = sim.run_until(Seconds(600.0), |game| game.scene() == Scene::Over);
        assert!(has_ended, "{name} never ends on seed {seed}");
        outcomes.push(Outcome {
            seconds: sim.time().0,
            harvest: sim.game().run.as_ref().unwrap().harvest,
        });
    }

    let seconds = median(&outcomes, |run| run.seconds);
    let splits = median(&outcomes, |run| run.harvest.splits.into());
    let depth = median(&outcomes, |run| run.harvest.depth.into());
    let height = median(&outcomes, |run| run.harvest.height());
    let thriving = share(&outcomes, |run| run.harvest.splits >= THRIVING_SPLITS);
    let won = share(&outcomes, |run| run.harvest.has_won);
    println!(
        "| {name} | {seconds:.0} s | {splits} | {depth:.0} | {height} m | {:.0}% | {:.0}% |",
        thriving * 100.0,
        won * 100.0
    );
    Summary {
        median_seconds: seconds,
        median_height: height,
        thriving_share: thriving,
    }
}

fn median(outcomes: &[Outcome], value_of: impl Fn(&Outcome) -> f64) -> f64 {
    let mut values: Vec<f64> = outcomes.iter().map(value_of).collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The share of `outcomes` that pass `test`, from 0 to 1.
fn share(outcomes: &[Outcome], test: impl Fn(&Outcome) -> bool) -> f64 {
    let count = outcomes.iter().filter(|outcome| test(outcome)).count();
    count as f64 / outcomes.len() as f64
}

/// A bot that presses nothing.
fn do_nothing(_: &Rootscaped, _: &mut Hands<Act>) {}

/// A bot that holds one key for the whole run.
fn holding(act: Act) -> impl Bot<Rootscaped> {
    move |_: &Rootscaped, hands: &mut Hands<Act>| hands.hold(act, true)
}

/// A good player, except that it speeds up for the whole run.
fn good_but_always_boosting(seed: u64) -> impl Bot<Rootscaped> {
    let mut gardener = Gardener::new(Skill::GOOD, seed);
    move |game: &Rootscaped, hands: &mut Hands<Act>| {
        hands.hold(Act::Boost, true);
        gardener.act(game, hands);
    }
}

/// These play many whole runs, so the quick tests leave them out.
mod sweeps {
    use super::*;

    #[test]
    fn no_input_lasts_seconds_a_novice_a_minute_and_no_held_key_pays() {
        let idle = measure("No input", |_| do_nothing);
        let novice = measure("Novice", |seed| Gardener::new(NOVICE, seed));
        let turning = measure("Holding a turn", |_| holding(Act::Left));
        let boosting = measure("Holding Up", |_| holding(Act::Boost));

        assert!(idle.median_seconds < 25.0);
        assert!((45.0..=80.0).contains(&novice.median_seconds));
        assert!(turning.median_height < idle.median_height);
        assert!(boosting.median_height <= idle.median_height);
    }

    #[test]
    fn a_good_player_lasts_three_to_four_minutes_and_does_worse_by_always_speeding() {
        let good = measure("Good player", |seed| Gardener::new(Skill::GOOD, seed));
        let hasty = measure("Good player who holds Up", good_but_always_boosting);

        assert!((180.0..=240.0).contains(&good.median_seconds));
        assert!(good.thriving_share >= 0.9);
        assert!(hasty.median_height < 0.8 * good.median_height);
    }
}
