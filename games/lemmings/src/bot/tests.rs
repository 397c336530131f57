//! The difficulty, as bots find it. `--nocapture` prints the table in the game's doc.

use super::{Marcher, Skill};
use crate::actions::Act;
use crate::rules::Lemmings;
use crate::rules::run::Run;
use jam_engine::prelude::*;

const NOVICE: Skill = Skill {
    scatter: Seconds(0.07),
    reaction: Seconds(0.4),
    look_ahead: 2,
    slips: 0.05,
};
const GOOD: Skill = Skill {
    scatter: Seconds(0.025),
    reaction: Seconds(0.25),
    look_ahead: 5,
    slips: 0.006,
};

fn run(game: &Lemmings) -> &Run {
    &game.playing.as_ref().unwrap().run
}

fn new(seed: u64) -> Sim<Lemmings> {
    Sim::new(Lemmings::default(), seed).skipping_title()
}

fn play(sim: Sim<Lemmings>, bot: impl Bot<Lemmings>, done: impl Fn(&Run) -> bool) -> Sim<Lemmings> {
    let mut sim = sim.with_bot(bot);
    sim.step().run_until(Seconds(900.0), |game| {
        run(game).end.is_some() || done(run(game))
    });
    sim
}

/// The median seconds, rows and points over 200 seeds.
fn medians<B: Bot<Lemmings>>(name: &str, bot: impl Fn(u64) -> B) -> [f64; 3] {
    let results = (0..200).map(|seed| {
        let sim = play(new(seed), bot(seed), |_| false);
        [
            (sim.time() - sim.context().tempo().start()).0,
            run(sim.game()).rows.into(),
            run(sim.game()).points.into(),
        ]
    });
    let mut results: Vec<[f64; 3]> = results.collect();
    let medians = [0, 1, 2].map(|column| {
        results
            .select_nth_unstable_by(100, |a, b| a[column].total_cmp(&b[column]))
            .1[column]
    });
    println!(
        "| {name} | {:.0} s | {} | {} |",
        medians[0], medians[1], medians[2]
    );
    medians
}

#[test]
fn the_flawless_bot_gathers_a_full_band_and_lives_past_double_speed() {
    for seed in 0..60 {
        let sim = play(new(seed), Marcher::new(Skill::FLAWLESS, 0), |run| {
            run.settled.beat > 64 * 12
        });
        let run = run(sim.game());
        assert_eq!(
            (run.end, run.longest_parade, run.flow.last_miss),
            (None, 12, None),
            "seed {seed}"
        );
    }
}

#[test]
fn runs_last_as_designed_and_nothing_pays_like_keeping_time() {
    let novice = medians("Novice", |seed| Marcher::new(NOVICE, seed));
    let good = medians("Good player", |seed| Marcher::new(GOOD, seed));
    let deaf = medians("Good player who ignores the beat", |seed| {
        Marcher::new(
            Skill {
                scatter: Seconds(0.16),
                ..GOOD
            },
            seed,
        )
    });
    let masher = medians("Mashing keys", |seed| {
        let mut dice = Dice::seed_from_u64(seed);
        move |_: &Lemmings, hands: &mut Hands<Act>| {
            let keys = [Act::Up, Act::Up, Act::Up, Act::Left, Act::Right];
            keys.get(dice.random_range(0..90_u32) as usize)
                .into_iter()
                .for_each(|&act| hands.tap(act));
        }
    });
    let idler = medians("Keeping time in the first meadow", |_| {
        |game: &Lemmings, hands: &mut Hands<Act>| {
            if game.playing.as_ref().is_some_and(|playing| {
                hands.context().beat().0 >= (playing.run.settled.beat + 1) as f64
            }) {
                hands.tap(Act::Flourish);
            }
        }
    });
    assert!((30.0..=60.0).contains(&novice[0]) && (120.0..=240.0).contains(&good[0]));
    for [_, rows, points] in [deaf, masher, idler] {
        assert!(rows < novice[1] / 2.0 && points < novice[2] / 4.0);
    }
}
