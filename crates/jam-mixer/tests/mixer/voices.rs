//! Handles, groups and places.

use crate::desk::{Desk, assert_near, clicks, frames};
use crate::{largest_step, left_channel, mono};
use jam_mixer::jam_clock::Seconds;
use jam_mixer::{Adjustment, Effect, Pick, Play};

/// A desk with the looping effect "sounds", whose level is 0.25.
fn humming() -> Desk {
    let mut desk = Desk::new("");
    desk.add("sounds", mono(100, |_| 0.25), true);
    desk
}

#[test]
fn a_handle_changes_or_stops_its_own_voice_alone() {
    let mut desk = humming();
    let mixer = &mut desk.mixer;
    let first = mixer.play_voice("sounds", Play::now()).unwrap();
    let second = mixer.play_voice("sounds", Play::now().volume(0.5)).unwrap();
    mixer.adjust_voice(second, Adjustment::at(Seconds(0.2)).pan(-1.0));
    mixer.adjust_voice(
        first,
        Adjustment::at(Seconds(0.4)).stop().over(Seconds(0.2)),
    );
    mixer.adjust_voice(first, Adjustment::at(Seconds(0.45)).volume(2.0));
    mixer.adjust_voice(first, Adjustment::at(Seconds(0.7)).volume(2.0));

    let out = desk.stereo(1.0);

    assert_eq!(out[frames(0.1)], [0.375, 0.375]);
    // Its volume stays as it was, since the change does not name it.
    assert_eq!(out[frames(0.3)], [0.375, 0.25]);
    assert_near(out[frames(0.5)][1], 0.125, 1e-6);
    assert_eq!(out[frames(0.9)], [0.125, 0.0]);
}

#[test]
fn a_voice_that_has_not_started_takes_its_changes_or_never_starts() {
    let mut desk = humming();
    let mixer = &mut desk.mixer;
    let changed = mixer.play_voice("sounds", Play::at(Seconds(0.5))).unwrap();
    let stopped = mixer.play_voice("sounds", Play::at(Seconds(0.4))).unwrap();
    mixer.adjust_voice(changed, Adjustment::now().volume(2.0));
    mixer.adjust_voice(stopped, Adjustment::now().stop());

    assert_eq!(clicks(&desk.render(1.0), 0.0)[0], (frames(0.5), 0.5));
}

/// Which of `count` sounds a group plays in its first 600 turns.
fn picks(pick: Pick, count: usize) -> Vec<usize> {
    let mut desk = Desk::new("");
    let sounds = (0..count).map(|index| mono(1, |_| (index + 1) as f32 / 16.0));
    let mut group = Effect::group(sounds);
    group.settings.pick = pick;
    desk.mixer.add_effect("step", group);
    for turn in 0..600 {
        let play = Play::at(Seconds(f64::from(turn) / 1000.0));
        desk.mixer.play("step", play).unwrap();
    }
    let heard = clicks(&desk.render(0.6), 0.0).into_iter();
    heard
        .map(|(_, level)| (level * 16.0) as usize - 1)
        .collect()
}

#[test]
fn a_group_plays_in_turn_or_at_random_with_no_repeat() {
    assert_eq!(picks(Pick::InTurn, 3)[..7], [0, 1, 2, 0, 1, 2, 0]);
    for count in [2, 3, 4, 6] {
        let picks = picks(Pick::Random, count);
        assert!(picks.array_windows().all(|[a, b]| a != b));
        // Each sound is followed by each other, about equally often.
        let expected = 600.0 / (count * (count - 1)) as f64;
        for pair in (0..count * count).map(|pair| [pair / count, pair % count]) {
            let times = picks
                .array_windows()
                .filter(|&&other| other == pair)
                .count();
            if pair[0] != pair[1] {
                assert_near(times as f64, expected, 3.5 * expected.sqrt());
            }
        }
    }
}

#[test]
fn a_place_is_heard_from_the_listener() {
    let heard = |place: [f32; 2]| {
        let mut desk = humming();
        desk.mixer.set_listener([1000.0, 1000.0], Seconds(0.0));
        let place = place.map(|offset| 1000.0 + offset);
        desk.mixer.play("sounds", Play::now().place(place)).unwrap();
        desk.stereo(0.01)[100].map(|sample| 4.0 * sample)
    };

    assert_eq!(heard([0.0, 0.0]), [1.0, 1.0]);
    assert_eq!(heard([0.0, -200.0]), [1.0, 1.0]);
    // Halfway from `near` to `far`.
    assert_eq!(heard([0.0, 850.0]), [0.25, 0.25]);
    let [left, right] = heard([850.0, 0.0]);
    assert_near(left, 0.25 * 0.1_f64.sqrt(), 1e-6);
    assert_eq!(right, 0.25);
    assert_eq!(heard([-850.0, 0.0]), [right, left]);
    assert_eq!(heard([1500.0, 0.0]), [0.0, 0.0]);
    assert!(
        heard([f32::NAN, f32::INFINITY])
            .iter()
            .all(|gain| gain.is_finite())
    );
}

#[test]
fn a_listener_who_runs_through_a_sound_hears_no_click() {
    let mut desk = humming();
    desk.mixer
        .play("sounds", Play::now().place([2000.0, 0.0]))
        .unwrap();
    for tick in 0..120_u8 {
        let place = [f32::from(tick) * 40.0, 0.0];
        desk.mixer
            .set_listener(place, Seconds(f64::from(tick) / 120.0));
    }

    let out = desk.stereo(1.0);

    let [left, right] = out[frames(0.3)];
    assert!(right > 2.0 * left);
    let [left, right] = out[frames(0.65)];
    assert!(left > 2.0 * right);
    assert!(largest_step(&left_channel(&out)) < 0.0001);
}
