//! Turns the players' input into the run's steering.

use super::run::Run;
use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::prelude::*;

pub fn steer(run: &mut Run, tick: &Tick<Act>, numbers: &Numbers) {
    let boost_is_toggle = tick.option("boost") > 0.0;
    for (seat, steering) in run.steerings.iter_mut().enumerate() {
        // Each action comes from the player's own device, or from their side of the touch screen.
        let player = tick.player(seat);
        let touch = |index: usize| Act::Touch(seat as u8, index as u8);
        let [left, boost, right] = std::array::from_fn(|index| {
            player.is_held(Act::STEERING[index]) || tick.is_held(touch(index))
        });

        steering.ease_towards(f32::from(right) - f32::from(left), tick.dt(), numbers);
        if !boost_is_toggle {
            steering.is_boosted = boost;
        } else if player.pressed(Act::Boost) || tick.pressed(touch(1)) {
            steering.is_boosted = !steering.is_boosted;
        }
    }
}
