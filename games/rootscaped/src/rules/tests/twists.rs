//! The twist of each species, and two players.

use super::{
    give_drinks, living_tips, new_sim, run_of, start_in_empty_earth, stop_causes, tap_each,
};
use crate::actions::Act;
use crate::rules::bugs::{Bug, Kind};
use crate::rules::disc::Disc;
use crate::rules::tip::Tip;
use crate::rules::{Mode, Rootscaped, Species};
use jam_engine::prelude::*;

fn planted(species: Species) -> Sim<Rootscaped> {
    start_in_empty_earth(new_sim().with_option("species", f64::from(species as u8)))
}

/// A disc of radius 1.5 beside the first tip's way down.
fn disc_at(x: f32) -> Disc {
    Disc {
        center: vec2(x, 12.0),
        radius: 1.5,
    }
}

/// Holds Right for a tenth of a second as `seat`. Returns how each tip has turned: 1 to its left,
/// which is the screen's right on the way down, -1 the other way, or 0.
fn turns(sim: &mut Sim<Rootscaped>, seat: usize) -> Vec<i32> {
    let before = living_tips(sim);
    sim.send(Input::press(Act::Right).by(seat), sim.time());
    sim.run_to(sim.time() + Seconds(0.15));
    let turn = |(before, after): (&Tip, Tip)| {
        -(5.0 * before.heading.perp_dot(after.heading)).round() as i32
    };
    before.iter().zip(living_tips(sim)).map(turn).collect()
}

#[test]
fn a_willow_finds_a_pool_that_a_wild_root_passes() {
    let drinks = |species| {
        let mut sim = planted(species);
        run_of(&mut sim).earth.pools = vec![disc_at(4.0)];
        run_of(sim.run_to(Seconds(3.0))).harvest.water
    };

    assert_eq!([Species::Wild, Species::Willow].map(drinks), [0, 1]);
}

#[test]
fn a_maples_new_tip_turns_against_its_parent() {
    for (species, expected) in [(Species::Wild, [1, 1]), (Species::Maple, [1, -1])] {
        let mut sim = planted(species);
        sim.run_to(Seconds(1.0));
        give_drinks(&mut sim, 1);

        assert_eq!(turns(&mut sim, 0), expected);
    }
}

#[test]
fn a_pine_glances_off_a_rock_and_pays_for_one_knock() {
    let water_after = |rocks| {
        let mut sim = planted(Species::Pine);
        run_of(&mut sim).earth.rocks = rocks;
        living_tips(sim.run_to(Seconds(3.0)))[0].water
    };

    let cost = water_after(vec![]) - water_after(vec![disc_at(0.1)]);

    assert!((cost - 0.3).abs() < 1e-3, "{cost}");
}

#[test]
fn a_baobabs_tips_share_each_drink_and_run_dry_together() {
    let mut sim = planted(Species::Baobab);
    give_drinks(&mut sim, 2);
    sim.run_to(Seconds(2.0));

    give_drinks(&mut sim, 1);
    assert!(living_tips(&sim).iter().all(|tip| tip.water == 1.0));

    sim.run_to(Seconds(9.0));
    let stops: Vec<Seconds> = sim.events("stop").map(|stop| stop.time()).collect();
    assert_eq!(stops, [stops[0]; 4]);
}

#[test]
fn a_fig_eats_the_bug_that_stops_a_wild_root() {
    for (species, stops) in [(Species::Wild, 1), (Species::Fig, 0)] {
        let mut sim = planted(species);
        // A grub that has woken beside the tip cannot get out of its way.
        run_of(&mut sim).earth.bugs = vec![Bug {
            kind: Kind::Grub,
            home: vec2(0.0, 3.0),
            phase: 0.0,
            facing: 1.0,
            lunge: None,
        }];

        sim.run_to(Seconds(0.5));

        assert_eq!(stop_causes(&sim).len(), stops);
        assert_eq!(run_of(&mut sim).earth.bugs.len(), stops);
    }
}

#[test]
fn a_poplar_is_fast_until_it_is_braked() {
    let mut sim = planted(Species::Poplar);
    let mut depth_at = |seconds| run_of(sim.run_to(Seconds(seconds))).harvest.depth;
    assert!((depth_at(1.0) - 1.2 - 7.0 * 1.6).abs() < 0.2);

    let before = run_of(&mut sim).harvest.depth;
    sim.send(Input::press(Act::Boost), sim.time());
    let gained = run_of(sim.run_to(Seconds(2.0))).harvest.depth - before;
    assert!((gained - 7.0).abs() < 0.2);
}

#[test]
fn each_of_two_players_turns_only_their_own_half_of_the_tips() {
    let mut sim = new_sim();
    tap_each(&mut sim, &[Act::Pick(Mode::Duo as u8), Act::Continue]);
    sim.send(Input::join(0), sim.time());
    sim.send(Input::join(1), sim.time());
    tap_each(&mut sim, &[Act::Continue]);
    assert_eq!(turns(&mut sim, 1), [1, 0]);

    // One player's tip makes all the splits.
    give_drinks(&mut sim, 6);

    let run = run_of(&mut sim);
    assert_eq!([run.tips_of(0), run.tips_of(1)], [4, 4]);
}
