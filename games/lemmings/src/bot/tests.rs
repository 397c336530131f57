//! The difficulty, as bots find it. `--nocapture` prints the table that `docs/lemmings.md` has.

use super::{Marcher, Skill};
use crate::actions::Act;
use crate::rules::run::Run;
use crate::rules::tour::STAGES;
use crate::rules::{Lemmings, Mode, Stars};
use jam_engine::prelude::*;
use std::ops::Range;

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
const IGNORES_THE_BEAT: Skill = Skill {
    scatter: Seconds(0.16),
    ..GOOD
};

/// How a bot's runs went.
struct Medians {
    seconds: f64,
    rows: f64,
    points: f64,
}

fn run_of(game: &Lemmings) -> &Run {
    &game.playing.as_ref().unwrap().run
}

/// Lets `bot` play one run, until it ends or `is_enough` holds.
fn play(seed: u64, bot: impl Bot<Lemmings>, is_enough: impl Fn(&Run) -> bool) -> Sim<Lemmings> {
    let mut sim = Sim::new(Lemmings::default(), seed)
        .skipping_title()
        .with_bot(bot);
    // The first tick starts the run.
    sim.step();
    sim.run_until(Seconds(900.0), |game| {
        let run = run_of(game);
        run.is_over() || is_enough(run)
    });
    sim
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Plays many seeds to the end, each with a new bot, and prints the result as a row of the table.
/// `BOT_SEEDS` says how many.
fn medians<B: Bot<Lemmings>>(name: &str, new_bot: impl Fn(u64) -> B) -> Medians {
    let mut seconds = Vec::new();
    let mut rows = Vec::new();
    let mut points = Vec::new();
    let count = std::env::var("BOT_SEEDS").map_or(60, |count| count.parse().unwrap());
    for seed in 0..count {
        let sim = play(seed, new_bot(seed), |_| false);
        let run = run_of(sim.game());
        let length = sim.time() - sim.context().tempo().time_of(Beats(0.0));
        seconds.push(length.0);
        rows.push(run.player().rows.into());
        points.push(run.player().points.into());
    }

    let seconds = median(seconds);
    let rows = median(rows);
    let points = median(points);
    println!("| {name} | {seconds:.0} s | {rows} | {points} |");
    Medians {
        seconds,
        rows,
        points,
    }
}

/// A bot that presses a key in 5 of 90 ticks, which is about seven times a second.
fn masher(seed: u64) -> impl Bot<Lemmings> {
    const KEYS: [Act; 5] = [Act::Up, Act::Up, Act::Up, Act::Left, Act::Right];
    let mut rng = Dice::seed_from_u64(seed);
    move |_: &Lemmings, hands: &mut Hands<Act>| {
        let roll = rng.random_range(0..90_u32);
        if let Some(&act) = KEYS.get(roll as usize) {
            hands.tap(act);
        }
    }
}

/// A bot that flourishes on every beat, and never leaves the start.
fn idler(game: &Lemmings, hands: &mut Hands<Act>) {
    if let Some(playing) = &game.playing
        && hands.context().beat() >= Beats(playing.run.player().next_beat() as f64)
    {
        hands.tap(Act::Flourish);
    }
}

fn assert_flawless_bot_thrives(seeds: Range<u64>) {
    // The song's 64 beats reach double speed after ten loops.
    let has_played_12_loops = |run: &Run| run.player().settled.beat > 64 * 12;
    for seed in seeds {
        let sim = play(seed, Marcher::new(Skill::FLAWLESS, 0), has_played_12_loops);

        let run = run_of(sim.game());
        assert_eq!(run.player().end, None, "seed {seed}");
        assert_eq!(run.player().longest_parade, 12, "seed {seed}");
        assert_eq!(run.player().flow.last_miss, None, "seed {seed}");
    }
}

#[test]
fn the_flawless_bot_gathers_a_full_band_and_lives_past_double_speed() {
    assert_flawless_bot_thrives(0..2);
}

/// These play many whole runs, so the quick tests leave them out.
mod sweeps {
    use super::*;

    /// How often a bot plays each stage, or a duel.
    const TRIES: u64 = 40;

    #[test]
    fn the_flawless_bot_thrives_on_22_more_seeds() {
        assert_flawless_bot_thrives(2..24);
    }

    /// The runs of a bot of `skill` in the stage with this index.
    fn tries(stage: usize, skill: Skill) -> Vec<Run> {
        let play = |seed| {
            let mut sim = Sim::new(Lemmings::default(), seed)
                .skipping_title()
                .with_option("stage", stage as f64 + 1.0)
                .with_bot(Marcher::new(skill, seed));
            let is_over =
                |game: &Lemmings| game.playing.as_ref().is_some_and(|it| it.run.is_over());
            sim.run_until(Seconds(120.0), is_over);
            run_of(sim.game()).clone()
        };
        (0..TRIES).map(play).collect()
    }

    #[test]
    #[ignore = "it takes a minute"]
    fn a_novice_can_finish_every_stage_and_a_good_player_mostly_does() {
        for (stage, name) in STAGES.into_iter().enumerate() {
            let [novice, good] = [NOVICE, GOOD].map(|skill| tries(stage, skill));
            let percent_with = |runs: &[Run], stars| {
                let has_them = |run: &&Run| Stars::of(run).count() >= stars;
                100 * runs.iter().filter(has_them).count() / runs.len()
            };
            let finishes = [percent_with(&novice, 1), percent_with(&good, 1)];
            let flawless = percent_with(&good, 3);
            println!(
                "| {name} | {}% | {}% | {flawless}% |",
                finishes[0], finishes[1]
            );

            let least_for_novice = if stage == 0 { 95 } else { 35 };
            assert!(
                finishes[0] >= least_for_novice && finishes[1] >= 80,
                "{name}"
            );
        }
    }

    /// How many of its duels the second player wins, in percent.
    fn second_wins(first: Skill, second: Skill) -> u64 {
        let wins = |&seed: &u64| {
            let mut bots = [
                Marcher::new(first, seed),
                Marcher::new(second, !seed).second(),
            ];
            let both = move |game: &Lemmings, hands: &mut Hands<Act>| {
                for bot in &mut bots {
                    bot.act(game, hands);
                }
            };
            let mut sim = Sim::new(Lemmings::default(), seed).with_bot(both);
            sim.tap(Mode::Duel.card(), Seconds(0.0));
            sim.tap(Act::Flourish, Seconds(0.1));
            sim.send(Input::join(0), Seconds(0.2));
            sim.send(Input::join(1), Seconds(0.2));
            sim.tap(Act::Flourish, Seconds(0.3));
            sim.run_to(Seconds(0.4));
            assert!(sim.run_until(Seconds(120.0), |game| run_of(game).is_over()));
            run_of(sim.game()).winner() == Some(1)
        };
        100 * (0..TRIES).filter(wins).count() as u64 / TRIES
    }

    #[test]
    #[ignore = "it takes a minute"]
    fn a_duel_favours_the_better_player_and_neither_seat() {
        let level = second_wins(GOOD, GOOD);
        let uneven = second_wins(NOVICE, GOOD);
        println!("The second player wins {level}% when level, and {uneven}% against a novice.");

        assert!((30..=70).contains(&level) && uneven >= 80);
    }

    #[test]
    fn runs_last_as_designed_and_nothing_pays_like_keeping_time() {
        let novice = medians("Novice", |seed| Marcher::new(NOVICE, seed));
        let good = medians("Good player", |seed| Marcher::new(GOOD, seed));
        let off_beat = medians("Good player who ignores the beat", |seed| {
            Marcher::new(IGNORES_THE_BEAT, seed)
        });
        let mashing = medians("Mashing keys", masher);
        let idling = medians("Keeping time in the first meadow", |_| idler);

        assert!((30.0..=60.0).contains(&novice.seconds));
        assert!((120.0..=240.0).contains(&good.seconds));
        for shortcut in [off_beat, mashing, idling] {
            assert!(shortcut.rows < novice.rows / 2.0);
            assert!(shortcut.points < novice.points / 4.0);
        }
    }
}
