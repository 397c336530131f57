//! The title, the modes and whole runs, on real boards.

use super::*;
use crate::rules::run::Style;
use crate::rules::soundtrack::SongChoice;
use crate::rules::{Mode, SONG};

fn is_practice(sim: &Sim<Lemmings>) -> bool {
    matches!(run_of(sim).world.style, Style::Practice)
}

#[test]
fn one_press_starts_a_run_and_the_owl_takes_a_leader_who_waits() {
    let mut sim = Sim::new(Lemmings::default(), 5);

    tap_each(&mut sim, &[Act::Flourish]);
    assert_eq!(run_of(&sim).world.seed, 5);

    for beat in 0..40 {
        sim.tap(Act::Flourish, Beats(beat.into()));
    }
    assert!(sim.run_until(Seconds(30.0), is_over));
    assert_eq!(run_of(&sim).player().end.unwrap().cause, Cause::Owl);
    // Six rows at a third of a row a beat, and a bar of warning.
    assert_eq!(run_of(&sim).player().settled.beat, 21);
}

#[test]
fn one_key_leads_from_a_death_to_a_count_in_within_a_second_on_either_seed() {
    for (act, keeps_seed) in [(Act::Flourish, false), (Act::SameSeed, true)] {
        let mut sim = Sim::new(Lemmings::default(), 5).skipping_title();
        assert!(sim.run_until(Seconds(30.0), is_over));
        let died = sim.time();

        // So soon after the end, a press is ignored.
        sim.tap(act, died + Seconds(0.2));
        sim.run_to(died + Seconds(0.5));
        assert!(is_over(sim.game()));

        sim.tap(act, died + Seconds(0.7));
        sim.run_to(died + Seconds(0.8));
        let count_in_starts = sim.context().tempo().time_of(Beats(-4.0));
        assert!(count_in_starts < died + Seconds(1.0));
        assert!(!is_over(sim.game()));
        assert_eq!(run_of(&sim).world.seed == 5, keeps_seed);
    }
}

#[test]
fn a_practice_holds_its_chosen_speed_never_ends_and_sets_no_best() {
    let mut sim = Sim::new(Lemmings::default(), 5);
    tap_each(&mut sim, &[Act::Right, Act::Up, Act::Up, Act::Flourish]);
    assert_eq!(sim.game().mode, Mode::Practice);

    // Hop blindly ahead, with a step aside now and then to get round trees.
    for beat in 0..200 {
        let act = if beat % 7 == 6 { Act::Left } else { Act::Up };
        sim.tap(act, Beats(beat.into()));
    }
    let has_ended = sim.run_until(Seconds(120.0), is_over);

    assert!(!has_ended);
    assert!(run_of(&sim).player().rows > 3);
    let is_mishap = |sound: &String| sound == "crash" || sound == "splash";
    assert!(sim.sounds().iter().any(is_mishap));
    assert_eq!(sim.context().tempo().speed_at(sim.time()), 1.2);
    assert_eq!(sim.best("rows"), 0.0);
}

#[test]
fn the_song_gains_a_tenth_every_16_bars_up_to_double() {
    const BEATS_PER_LAP: f64 = 64.0;
    let mut sim = Sim::new(Lemmings::default(), 3).autoplaying();

    for lap in 1..=12 {
        let beat = Beats(BEATS_PER_LAP * f64::from(lap));
        sim.run_to(beat + Beats(1.0));

        let tempo = sim.context().tempo();
        let [before, after] =
            [-1e-4, 1e-4].map(|by| tempo.speed_at(tempo.time_of(beat + Beats(by))));
        assert_eq!(before, f64::from((9 + lap).min(20)) / 10.0);
        assert_eq!(after, f64::from((10 + lap).min(20)) / 10.0);
    }
    assert_eq!(sim.events("speed").count(), 10);
    assert_eq!(sim.best("rows"), f64::from(run_of(&sim).player().rows));
}

/// The steady error that is found in 16 presses, whose errors go round `errors_ms`.
fn steady_error_of(errors_ms: &[f64]) -> Option<i32> {
    let mut scene = Scene::new(1.0);
    for (beat, &late_ms) in (0..16).zip(errors_ms.iter().cycle()) {
        scene.press(Act::Flourish, beat, late_ms);
    }
    scene.run_to(16, 0.0);
    scene.player().flow.steady_error_ms()
}

#[test]
fn a_steadily_late_player_is_noticed_and_a_scattered_one_is_not() {
    assert_eq!(steady_error_of(&[70.0, 80.0, 90.0]), Some(80));
    assert_eq!(steady_error_of(&[80.0, -80.0]), None);
}

#[test]
fn a_given_seed_holds_for_a_practice_a_restart_and_every_run_after() {
    let mut sim = Sim::new(Lemmings::default(), 7).holding_seed();
    tap_each(&mut sim, &[Act::Right, Act::Flourish, Act::Restart]);
    assert!(is_practice(&sim));
    assert_eq!(run_of(&sim).world.seed, 7);

    let by_the_title = [Act::Title, Act::Left, Act::Flourish];
    for acts in [&by_the_title[..], &[Act::Flourish]] {
        end_the_run(&mut sim);
        tap_each(&mut sim, acts);
        assert!(!is_over(sim.game()) && !is_practice(&sim));
        assert_eq!(run_of(&sim).world.seed, 7);
    }
}

/// Gives up, and waits until the results take presses.
fn end_the_run(sim: &mut Sim<Lemmings>) {
    tap_each(sim, &[Act::GiveUp]);
    sim.run_to(sim.time() + Seconds(1.0));
}

/// Brings a song, as a file that is dropped on the window does.
fn bring_song(sim: &mut Sim<Lemmings>) {
    let song = sim.context().song(SONG).unwrap().clone();
    sim.send(Input::song(OWN_SONG, song), sim.time());
    sim.step();
}

/// Ends the run, goes to the title, and plays the mode one card to the `side`. Returns its song.
fn play_next_mode(sim: &mut Sim<Lemmings>, side: Act) -> SongChoice {
    end_the_run(sim);
    tap_each(sim, &[Act::Title, side, Act::Flourish]);
    sim.game().playing.as_ref().unwrap().soundtrack.song
}

#[test]
fn a_practice_is_to_the_song_that_was_played_last() {
    let mut sim = Sim::new(Lemmings::default(), 5);
    sim.step();
    bring_song(&mut sim);

    // The cards are Parade, Practice and Own song.
    assert_eq!(play_next_mode(&mut sim, Act::Left), SongChoice::Own);
    assert_eq!(play_next_mode(&mut sim, Act::Left), SongChoice::Parade);
    assert_eq!(play_next_mode(&mut sim, Act::Right), SongChoice::Parade);

    // A song that comes during a practice is practised.
    bring_song(&mut sim);
    assert!(is_practice(&sim));
    assert_eq!(sim.context().playing(), Some(OWN_SONG));
}

#[test]
fn with_the_first_releases_tuning_a_practice_ignores_a_song_that_was_brought() {
    let mut sim = Sim::new(Lemmings::default(), 5).with_tuning(|text| {
        text.replace("[practice]", "")
            .replace("follows_song = true", "")
    });
    sim.step();
    bring_song(&mut sim);

    assert_eq!(play_next_mode(&mut sim, Act::Left), SongChoice::Parade);
}
