//! The difficulty, as bots find it. `--nocapture` prints the table in the game's doc.

use super::{Gardener, Skill};
use crate::actions::Act;
use crate::rules::harvest::Harvest;
use crate::rules::{Mode, Rootscaped, Scene, Species};
use jam_engine::prelude::*;

const NOVICE: Skill = Skill {
    reaction: 0.7,
    look_ahead: 0.8,
    attention: 1,
    clumsiness: 0.3,
};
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
    measure_games(name, seed_count(50), |seed| {
        let sim = Sim::new(Rootscaped::default(), seed).skipping_title();
        sim.with_bot(make_bot(seed))
    })
}

/// The same for `count` games that `make_game` sets up, each with its bot.
fn measure_games(name: &str, count: u64, make_game: impl Fn(u64) -> Sim<Rootscaped>) -> Summary {
    let mut outcomes = Vec::new();
    for seed in 0..count {
        let mut sim = make_game(seed);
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

fn assert_species_are_balanced(player: &str, skill: Skill) {
    let heights = Species::ALL.map(|species| {
        let name = format!("{}, {player}", species.name());
        let summary = measure_games(&name, seed_count(16), |seed| {
            Sim::new(Rootscaped::default(), seed)
                .skipping_title()
                .with_option("species", f64::from(species as u8))
                .with_bot(Gardener::new(skill, seed))
        });
        summary.median_height
    });

    let is_near_wild = |height: &f64| (0.65..1.5).contains(&(height / heights[0]));
    assert!(heights.iter().all(is_near_wild), "{heights:?}");
}

/// On how many seeds a bot plays a run: `usual`, unless `BOT_SEEDS` says otherwise.
fn seed_count(usual: u64) -> u64 {
    std::env::var("BOT_SEEDS").map_or(usual, |count| count.parse().unwrap())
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
    fn a_novice_grows_every_species_about_as_tall_as_a_wild_seed() {
        assert_species_are_balanced("novice", NOVICE);
    }

    #[test]
    #[ignore = "it takes minutes"]
    fn a_good_player_grows_every_species_about_as_tall_as_a_wild_seed() {
        assert_species_are_balanced("good player", Skill::GOOD);
    }

    #[test]
    fn two_novices_do_better_than_one_but_not_as_well_as_a_good_player() {
        let duo = measure_games("Two novices", seed_count(16), |seed| {
            let mut bots = [
                Gardener::new(NOVICE, seed),
                Gardener::new(NOVICE, !seed).second(),
            ];
            let both = move |game: &Rootscaped, hands: &mut Hands<Act>| {
                for bot in &mut bots {
                    bot.act(game, hands);
                }
            };
            let mut sim = Sim::new(Rootscaped::default(), seed).with_bot(both);
            sim.tap(Act::Pick(Mode::Duo as u8), Seconds(0.0));
            sim.tap(Act::Continue, Seconds(0.1));
            sim.tap(Act::Continue, Seconds(0.3));
            sim
        });

        assert!((13.0..35.0).contains(&duo.median_height));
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
