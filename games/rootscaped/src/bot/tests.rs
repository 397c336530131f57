//! The difficulty, as bots find it. `--nocapture` prints the table in the game's doc.

use super::{Gardener, Skill};
use crate::actions::Act;
use crate::rules::{Rootscaped, Scene};
use jam_engine::prelude::*;

const NOVICE: Skill = Skill {
    reaction: 0.7,
    look_ahead: 0.8,
    attention: 1,
    clumsiness: 0.3,
};

struct Results {
    /// These two are medians.
    seconds: f64,
    height: f64,
    /// The share of runs that reach 25 splits.
    thriving: f64,
}

fn results<B: Bot<Rootscaped>>(name: &str, bot: impl Fn(u64) -> B) -> Results {
    let runs = (0..200).map(|seed| {
        let mut sim = Sim::new(Rootscaped::default(), seed)
            .skipping_title()
            .with_bot(bot(seed));
        assert!(
            sim.run_until(Seconds(600.0), |game| game.scene == Scene::Over),
            "{name} never ends on seed {seed}"
        );
        let harvest = sim.game().run.as_ref().unwrap().harvest;
        [
            sim.time().0,
            harvest.splits.into(),
            harvest.depth.into(),
            harvest.height(),
            harvest.has_won.into(),
        ]
    });
    let mut runs: Vec<[f64; 5]> = runs.collect();
    let [seconds, splits, depth, height] = [0, 1, 2, 3].map(|column| {
        runs.select_nth_unstable_by(100, |a, b| a[column].total_cmp(&b[column]))
            .1[column]
    });
    let [thriving, won] = [(1, 25.0), (4, 1.0)].map(|(column, least)| {
        runs.iter().filter(|run| run[column] >= least).count() as f64 / 200.0
    });
    println!(
        "| {name} | {seconds:.0} s | {splits} | {depth:.0} | {height} m | {:.0}% | {:.0}% |",
        thriving * 100.0,
        won * 100.0
    );
    Results {
        seconds,
        height,
        thriving,
    }
}

fn holding(act: Option<Act>) -> impl Bot<Rootscaped> {
    move |_: &Rootscaped, hands: &mut Hands<Act>| {
        act.into_iter().for_each(|act| hands.hold(act, true))
    }
}

#[test]
fn no_hands_last_seconds_a_novice_a_minute_and_no_held_key_pays() {
    let idle = results("No hands", |_| holding(None));
    let novice = results("Novice", |seed| Gardener::new(NOVICE, seed));
    let [turning, speeding] = [("Holding a turn", Act::Left), ("Holding Up", Act::Boost)]
        .map(|(name, act)| results(name, |_| holding(Some(act))));
    assert!(idle.seconds < 25.0 && (45.0..=80.0).contains(&novice.seconds));
    assert!(turning.height < idle.height && speeding.height <= idle.height);
}

#[test]
fn a_good_player_lasts_three_to_four_minutes_and_does_worse_by_always_speeding() {
    let good = results("Good player", |seed| Gardener::new(Skill::GOOD, seed));
    let hasty = results("Good player who holds Up", |seed| {
        let mut gardener = Gardener::new(Skill::GOOD, seed);
        move |game: &Rootscaped, hands: &mut Hands<Act>| {
            hands.hold(Act::Boost, true);
            gardener.act(game, hands);
        }
    });
    assert!((180.0..=240.0).contains(&good.seconds) && good.thriving >= 0.9);
    assert!(hasty.height < 0.8 * good.height);
}
