//! The board of the day.

use super::*;
use crate::rules::{Mode, Progress};

/// Noon on 31 December 2026.
const NOON: u64 = 1_798_718_400;

/// Hops `rows` ahead, gives up, and waits for the results.
fn play_rows(sim: &mut Sim<Lemmings>, rows: i32) {
    for beat in 0..rows {
        sim.tap(Act::Up, Beats(beat.into()));
    }
    sim.run_to(Beats(rows.into()));
    tap_each(sim, &[Act::GiveUp]);
    sim.run_to(sim.time() + Seconds(1.0));
}

#[test]
fn it_is_the_same_for_everyone_and_keeps_its_own_best_and_a_streak_across_midnight() {
    let today = Day::of_unix_time(NOON);
    let mut sim = Sim::new(Lemmings::default(), 5)
        .on_day(today)
        .verifying(Lemmings::default());
    tap_each(&mut sim, &[Act::Left, Act::Flourish]);
    assert_eq!(run_of(&sim).world.seed, 20_261_231);
    play_rows(&mut sim, 2);

    // This run begins before midnight, and so counts for that day.
    tap_each(&mut sim, &[Act::Flourish]);
    sim.send(Input::today(today.next()), sim.time());
    play_rows(&mut sim, 1);
    let daily = sim.context().save::<Progress>().daily;
    assert_eq!((daily.best(today), daily.streak(today)), (Some(2.0), 1));

    tap_each(&mut sim, &[Act::Flourish]);
    assert_eq!(run_of(&sim).world.seed, 20_270_101);
    play_rows(&mut sim, 1);
    let daily = sim.context().save::<Progress>().daily;
    assert_eq!(daily.best(today.next()), Some(1.0));
    assert_eq!(daily.streak(today.next()), 2);
    assert_eq!(sim.best("rows"), 2.0);
}

#[test]
fn a_link_to_todays_board_opens_the_daily_and_an_older_one_a_parade_on_that_board() {
    for (day, mode) in [(NOON, Mode::Daily), (NOON + 86_400, Mode::Parade)] {
        let mut sim = Sim::new(Lemmings::default(), 20_261_231)
            .on_day(Day::of_unix_time(day))
            .holding_seed();

        tap_each(&mut sim, &[Act::Flourish]);

        assert_eq!(sim.game().mode, mode);
        assert_eq!(run_of(&sim).world.seed, 20_261_231);
    }
}
