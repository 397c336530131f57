//! Two players on one board.

use super::*;
use crate::rules::{Mode, Screen};

/// The leaders stand at `[4, 0]` and `[6, 0]` on an open meadow, with no strays.
fn duel() -> Scene {
    let mut sim = Sim::new(Lemmings::default(), 1);
    tap_each(&mut sim, &[Mode::Duel.card(), Act::Flourish]);
    for seat in 0..2 {
        // It cannot be started until both have joined.
        tap_each(&mut sim, &[Act::Flourish]);
        assert_eq!(sim.game().scenes.current(), Screen::Lobby);
        sim.send(Input::join(seat), sim.time());
        sim.step();
    }
    tap_each(&mut sim, &[Act::Flourish]);
    Scene::cleared(sim)
}

impl Scene {
    fn press_by(&mut self, seat: usize, act: Act, beat: i64, late_ms: f64) {
        let time = self.time(beat, late_ms);
        self.sim.send(Input::press(act).by(seat), time);
        self.sim.send(Input::release(act).by(seat), time);
    }

    fn bands(&mut self) -> [usize; 2] {
        [0, 1].map(|seat| self.run().players[seat].followers())
    }
}

#[test]
fn a_stray_between_two_leaders_goes_to_the_better_press_whoever_makes_it() {
    for (better_ms, worse_ms) in [(-10.0, -60.0), (10.0, 60.0)] {
        for winner in 0..2 {
            let mut scene = duel();
            scene.run().world.strays.add(ivec2(5, 0));

            for (seat, act) in [Act::Right, Act::Left].into_iter().enumerate() {
                let late_ms = if seat == winner { better_ms } else { worse_ms };
                scene.press_by(seat, act, 0, late_ms);
            }
            scene.run_to(0, 200.0);

            assert_eq!(scene.run().winner(), Some(winner));
            assert_eq!(scene.bands().iter().sum::<usize>(), 1);
        }
    }
}

#[test]
fn a_mishap_drops_half_a_band_as_strays_and_ends_nothing() {
    let mut scene = duel().with(1, car(4, 0)).followed_by(5);

    scene.press_by(0, Act::Up, 0, 0.0);
    scene.run_to(0, 200.0);

    assert_eq!(scene.fate(), Ok([4, 0]));
    assert_eq!(scene.bands(), [2, 0]);
    assert_eq!(scene.run().world.strays.count(), 3);
}

#[test]
fn the_owl_brings_a_leader_who_is_left_behind_up_to_the_other() {
    let mut scene = duel();
    for beat in 0..12 {
        scene.press_by(0, Act::Up, beat, 0.0);
        scene.press_by(1, Act::Flourish, beat, 10.0);
    }

    scene.run_to(8, 100.0);
    assert_eq!(scene.run().players[1].parade.leader(), ivec2(6, 0));
    // It is six rows behind on beat 5, and has a bar of warning.
    scene.run_to(9, 100.0);
    assert_eq!(scene.run().players[1].parade.leader(), ivec2(4, 10));
}

#[test]
fn two_tails_on_one_road_never_make_a_car_go_backwards() {
    let mut cars = stream(1, &single(1), 5, 0);

    cars.brake(0, 1);
    cars.brake(-1, 1);

    assert!(cars.items(1, 100).all(|car| car.to >= car.from));
}

#[test]
fn it_ends_with_a_full_band_or_its_last_beat_and_one_player_then_has_every_device_again() {
    let mut full = duel().followed_by(12);
    full.sim.step();
    assert!(full.run().is_finished());
    assert_eq!(full.run().winner(), Some(0));

    let mut scene = duel();
    scene.sim.run_to(Beats(158.5));
    assert!(!scene.run().is_over());
    scene.sim.run_to(Beats(164.0));
    assert!(scene.run().is_finished());
    assert_eq!(scene.run().winner(), None);
    assert_eq!(scene.sim.best("points"), 0.0);

    tap_each(&mut scene.sim, &[Act::Title]);
    assert_eq!(scene.sim.context().seat_count(), 1);
}
