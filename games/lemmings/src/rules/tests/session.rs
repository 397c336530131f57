//! Titles, runs and modes, on real boards.

use super::*;
use crate::rules::Mode;

fn run(sim: &Sim<Lemmings>) -> &Run {
    &sim.game().playing.as_ref().unwrap().run
}

fn tap(sim: &mut Sim<Lemmings>, acts: &[Act]) {
    for &act in acts {
        sim.tap(act, sim.time());
        sim.step();
    }
}

fn is_over(game: &Lemmings) -> bool {
    game.playing
        .as_ref()
        .is_some_and(|playing| playing.run.end.is_some())
}

#[test]
fn one_press_starts_a_run_and_the_owl_takes_a_leader_who_waits() {
    let mut sim = Sim::new(Lemmings::default(), 5);
    tap(&mut sim, &[Act::Flourish]);
    assert_eq!(run(&sim).seed, 5);
    assert_eq!(sim.sounds(), ["count", "count", "count", "go"]);
    (0..40).for_each(|beat| sim.tap(Act::Flourish, Beats(beat.into())));
    assert!(sim.run_until(Seconds(30.0), is_over));
    // Six rows at a third of a row a beat, and a bar of warning.
    assert_eq!(
        (run(&sim).end.unwrap().0, run(&sim).settled.beat),
        (Cause::Owl, 21)
    );
}

#[test]
fn one_key_leads_from_a_death_to_a_count_in_within_a_second_on_either_seed() {
    for (act, is_same) in [(Act::Flourish, false), (Act::SameSeed, true)] {
        let mut sim = Sim::new(Lemmings::default(), 5).skipping_title();
        assert!(sim.run_until(Seconds(30.0), is_over));
        let died = sim.time();
        sim.tap(act, died + Seconds(0.2));
        sim.tap(act, died + Seconds(0.7));
        assert!(is_over(sim.run_to(died + Seconds(0.5)).game()));
        assert!(
            sim.run_to(died + Seconds(0.8))
                .context()
                .tempo()
                .time_of(Beats(-4.0))
                < died + Seconds(1.0)
        );
        assert_eq!((is_over(sim.game()), run(&sim).seed == 5), (false, is_same));
    }
}

#[test]
fn a_practice_holds_its_chosen_speed_never_ends_and_sets_no_best() {
    let mut sim = Sim::new(Lemmings::default(), 5);
    tap(&mut sim, &[Act::Right, Act::Up, Act::Up, Act::Flourish]);
    assert_eq!(sim.game().mode, Mode::Practice);
    (0..200).for_each(|beat| {
        sim.tap(
            if beat % 7 == 6 { Act::Left } else { Act::Up },
            Beats(beat.into()),
        )
    });
    assert!(!sim.run_until(Seconds(120.0), is_over));
    assert!(
        run(&sim).rows > 3
            && sim
                .sounds()
                .iter()
                .any(|sound| ["crash", "splash"].contains(&sound.as_str()))
    );
    assert_eq!(
        (sim.context().tempo().speed_at(sim.time()), sim.best("rows")),
        (1.2, 0.0)
    );
}

#[test]
fn the_song_gains_a_tenth_on_each_loop_up_to_double() {
    let mut sim = Sim::new(Lemmings::default(), 3).autoplaying();
    sim.run_to(Beats(64.0 * 12.0));
    let changes: Vec<(f64, f64)> = sim
        .events("speed")
        .map(|event| {
            (
                sim.context().tempo().beat_at(event.time()).0,
                event.get("speed").unwrap(),
            )
        })
        .collect();
    assert_eq!(changes.len(), 10);
    for (lap, (beat, speed)) in (1..).zip(changes) {
        assert!(
            (beat - 64.0 * f64::from(lap)).abs() < 1e-6 && speed == f64::from(10 + lap) / 10.0,
            "{speed} on beat {beat}"
        );
    }
    assert_eq!(sim.best("rows"), f64::from(run(&sim).rows));
}

#[test]
fn a_steadily_late_player_is_noticed_and_a_scattered_one_is_not() {
    let verdict = |error: fn(i64) -> f64| {
        let mut scene = Scene::new(1.0);
        (0..16).for_each(|beat| _ = scene.press(Act::Flourish, beat, error(beat)));
        scene.until(16, 0.0).run().flow.steady_error_ms()
    };
    assert_eq!(verdict(|beat| 70.0 + (beat % 3) as f64 * 10.0), Some(80));
    assert_eq!(
        verdict(|beat| if beat % 2 == 0 { 80.0 } else { -80.0 }),
        None
    );
}
