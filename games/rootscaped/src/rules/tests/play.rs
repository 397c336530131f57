//! How tips split, and what stops them.

use super::{
    give_drinks, is_over, living_tips, new_sim, run_of, start_in_empty_earth,
    start_with_lasting_tips, stop_causes,
};
use crate::actions::Act;
use crate::rules::bugs::{Bug, Kind};
use crate::rules::disc::Disc;
use crate::rules::finale::SONG_END;
use crate::rules::tip::Tip;
use crate::rules::{ASCENT, Rootscaped, SURFACE_SONG, Scene};
use jam_engine::prelude::*;

fn round_to_tenth(time: Seconds) -> f64 {
    (time.0 * 10.0).round() / 10.0
}

#[test]
fn a_child_leaves_at_30_to_90_degrees_and_past_256_tips_a_drink_only_refills() {
    let mut sim = start_with_lasting_tips();

    give_drinks(&mut sim, 300);

    // The parent, which is the first tip, heads straight down.
    let tips = living_tips(&sim);
    let angles: Vec<f32> = tips[1..]
        .iter()
        .map(|child| Vec2::Y.angle_to(child.heading).to_degrees())
        .collect();
    for angle in &angles {
        assert!((29.9..90.1).contains(&angle.abs()), "{angle} degrees");
    }
    assert!(angles.iter().any(|&angle| angle < 0.0));
    assert_eq!(tips.len(), 256);
    assert_eq!(run_of(&mut sim).harvest.splits, 255);
    assert_eq!(run_of(&mut sim).harvest.water, 300);
}

#[test]
fn a_tip_dries_after_8_seconds() {
    let mut sim = start_in_empty_earth(new_sim());

    sim.run_until(Seconds(20.0), is_over);

    assert_eq!(stop_causes(&sim), ["dry"]);
    assert_eq!(round_to_tenth(sim.time()), 8.0);
    assert_eq!(run_of(&mut sim).harvest.length.round(), 56.0);
}

#[test]
fn a_tip_that_is_sped_up_dries_sooner_and_gets_no_deeper() {
    let mut sim = start_in_empty_earth(new_sim());

    sim.send(Input::press(Act::Boost), Seconds(0.0));
    sim.run_until(Seconds(20.0), is_over);

    assert_eq!(stop_causes(&sim), ["dry"]);
    assert_eq!(round_to_tenth(sim.time()), 3.4);
    assert_eq!(run_of(&mut sim).harvest.length.round(), 50.0);
}

#[test]
fn speeding_up_can_be_a_toggle() {
    let mut sim = start_in_empty_earth(new_sim().with_option("boost", 1.0));
    sim.tap(Act::Boost, Seconds(0.1));
    sim.tap(Act::Boost, Seconds(1.0));

    sim.run_to(Seconds(0.9));
    assert!(run_of(&mut sim).is_boosted());

    sim.run_to(Seconds(1.1));
    assert!(!run_of(&mut sim).is_boosted());
}

#[test]
fn no_tip_passes_through_a_pebble_at_any_speed() {
    for speed in [7, 15, 200, 4800] {
        let line = format!("speed = [{speed}, 15]");
        let sim = new_sim().with_tuning(|text| text.replace("speed = [7, 15]", &line));
        let mut sim = start_in_empty_earth(sim);
        let pebble = Disc {
            center: vec2(0.0, 30.0),
            radius: 0.02,
        };
        run_of(&mut sim).earth.rocks.push(pebble);

        sim.run_until(Seconds(20.0), is_over);

        assert_eq!(stop_causes(&sim), ["rock"], "at {speed} u/s");
        let depth = run_of(&mut sim).harvest.depth;
        assert_eq!(depth.round(), 30.0, "at {speed} u/s");
    }
}

#[test]
fn walls_and_the_surface_turn_a_tip_back_and_one_left_behind_withers() {
    let mut sim = start_in_empty_earth(new_sim().with_tuning(|text| {
        text.replace("capacity = 8", "capacity = 600")
            .replace("droop = 20", "droop = 0")
    }));
    // It heads for the corner between the right wall and the surface.
    let stray = Tip {
        number: 9,
        position: vec2(45.0, 2.0),
        heading: vec2(0.99, -0.14),
        water: 1.0,
        player: 0,
        is_mirrored: false,
    };
    run_of(&mut sim).tips.spawn((stray,));

    while stop_causes(&sim).is_empty() {
        sim.step();
        for tip in living_tips(&sim) {
            assert!(tip.position.x <= 50.0);
            assert!(tip.position.y >= 1.0);
        }
    }

    assert_eq!(stop_causes(&sim), ["withered"]);
    assert_eq!(living_tips(&sim).len(), 1);
}

#[test]
fn reaching_the_water_table_wins() {
    let mut sim = start_with_lasting_tips();

    assert!(sim.run_until(Seconds(300.0), is_over));

    assert!(run_of(&mut sim).harvest.has_won);
    assert!(stop_causes(&sim).is_empty());
    let sounds = sim.sounds();
    let strata_entered = sounds.iter().filter(|sound| *sound == "stratum").count();
    assert_eq!(strata_entered, 4);
}

#[test]
fn a_grub_warns_for_a_beat_or_more_and_lunges_on_one() {
    let mut sim = start_in_empty_earth(new_sim());
    // It sleeps beside the tip's path, where only a lunge can reach the tip.
    let grub = Bug {
        kind: Kind::Grub,
        home: vec2(4.0, 30.0),
        phase: 0.0,
        facing: 1.0,
        lunge: None,
    };
    run_of(&mut sim).earth.bugs.push(grub);

    sim.run_until(Seconds(9.0), is_over);

    assert_eq!(stop_causes(&sim), ["bug"]);
    let stop_time = sim.time();
    let run = run_of(&mut sim);
    let lunge = run.earth.bugs[0].lunge.unwrap();
    assert_eq!(lunge.start_beat.fract(), 0.0);
    assert!(lunge.start_beat >= lunge.wake_beat + 1.0);
    assert!(run.beat_at(stop_time) > lunge.start_beat);
}

#[test]
fn zen_has_no_bugs_stops_no_tip_sets_no_best_and_is_ended_by_the_player() {
    let mut sim = new_sim()
        .with_option("zen", 1.0)
        .with_option("tips", 200.0)
        .skipping_title();

    sim.run_to(Seconds(60.0));

    let tips = living_tips(&sim);
    assert_eq!(tips.len(), 256);
    assert!(stop_causes(&sim).is_empty());
    let earth = &run_of(&mut sim).earth;
    assert!(earth.bugs.is_empty());
    // No tip is inside a rock's hitbox, which has 0.9 of its radius.
    for tip in &tips {
        for rock in &earth.rocks {
            assert!(rock.center.distance(tip.position) > 0.89 * rock.radius);
        }
    }

    sim.tap(Act::Continue, sim.time());
    sim.step();

    assert_eq!(sim.game().scene(), Scene::Over);
    assert_eq!(sim.best("height"), 0.0);
}

/// A Zen run in which the water table is 70 deep, so that a tip is there in ten seconds.
fn shallow_zen(change: impl FnOnce(String) -> String) -> Sim<Rootscaped> {
    let sim = new_sim()
        .with_option("zen", 1.0)
        .with_tuning(|text| change(text.replace("water_table = 1500", "water_table = 70")));
    start_in_empty_earth(sim)
}

#[test]
fn the_water_table_turns_zen_roots_back_and_ends_nothing() {
    let mut sim = shallow_zen(|text| text);

    assert!(!sim.run_until(Seconds(60.0), is_over));

    assert!(run_of(&mut sim).harvest.has_won);
    assert!(living_tips(&sim)[0].position.y <= 70.0);
}

#[test]
fn the_water_table_still_ends_zen_in_a_recording_of_the_first_release() {
    let mut sim = shallow_zen(|text| text.replace("water_table_ends_zen = false", ""));

    assert!(sim.run_until(Seconds(60.0), is_over));
}

#[test]
fn the_surface_song_follows_the_trees_even_if_a_poster_is_saved_in_that_tick() {
    let mut sim = start_in_empty_earth(new_sim());
    sim.run_until(Seconds(20.0), is_over);
    sim.tap(Act::Continue, sim.time() + Seconds(1.0));
    sim.run_until(Seconds(2.0), |game| game.scene() == Scene::Tree);

    let song_end = sim.time() + ASCENT + SONG_END;
    sim.run_to(song_end - Seconds(0.1));
    while sim.time() < song_end + Seconds(0.1) {
        sim.tap(Act::Poster, sim.time());
        sim.step();
    }

    assert_eq!(sim.context().playing(), Some(SURFACE_SONG));
}

#[test]
fn only_a_given_seed_holds_for_the_next_run() {
    for (sim, is_given) in [(new_sim(), false), (new_sim().holding_seed(), true)] {
        let mut sim = sim.skipping_title();
        sim.tap(Act::Finish, Seconds(1.0));
        sim.tap(Act::Continue, Seconds(2.0));
        sim.tap(Act::Continue, Seconds(3.0));
        sim.run_to(Seconds(3.1));

        assert_eq!(sim.game().run_count, 2);
        assert_eq!(run_of(&mut sim).seed == 1, is_given);
    }
}
