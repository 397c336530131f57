//! Requests that meet a slow device, a change of speed, each other or a limit.

use crate::rig::Rig;
use crate::stems::steady_song;
use jam_sim::jam_clock::{Beats, Seconds};
use jam_sim::jam_mixer::{Effect, Sound};
use jam_sim::jam_rhythm::Rhythm;
use jam_sim::{Pad, Tick};

/// Devices from wired to the slowest Bluetooth, in seconds.
const LATENCIES: [f64; 5] = [0.0, 0.1, 0.4, 0.65, 1.0];

fn silent_game() -> Rig {
    Rig::new(&[("song", &steady_song(0.0))]).with_tick(0.5)
}

/// A game whose songs a to f are at the levels 0.1 to 0.6. It plays a.
fn game_with_songs() -> Rig {
    let songs = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6].map(steady_song);
    let names = ["a", "b", "c", "d", "e", "f"];
    Rig::new(&Vec::from_iter(names.into_iter().zip(&songs)))
}

#[test]
fn a_sound_on_the_next_sixteenth_is_whole_and_on_the_grid_at_any_latency() {
    for latency in LATENCIES {
        let mut rig = silent_game().with_latency(Seconds(latency));

        for request in 0..8 {
            rig.ask(1.0 + f64::from(request) * 0.3, |tick| {
                tick.play("tick").on_next(Beats(0.25));
            });
        }
        rig.wait_to(5.0);

        let heard = rig.ticks_heard(0.5);
        assert_eq!(heard.len(), 8, "{latency}");
        assert!(heard.iter().all(|time| time % 0.125 == 0.0), "{heard:?}");
    }
}

#[test]
fn a_metronome_sounds_every_click_on_its_beat_at_any_latency() {
    for latency in LATENCIES {
        let mut rig = silent_game().with_latency(Seconds(latency));

        rig.run_to(5.25, |tick| {
            for step in tick.every(Rhythm::from(Beats(1.0)).early(Beats(1.0))) {
                tick.play("tick").at(step.beat);
            }
        });

        let beats = Vec::from_iter((0..11).map(|beat| f64::from(beat) / 2.0));
        assert_eq!(rig.ticks_heard(0.5)[..11], beats, "{latency}");
    }
}

#[test]
fn a_sound_that_is_asked_for_on_its_very_beat_is_late_but_whole() {
    let mut rig = silent_game().with_latency(Seconds(0.65));

    rig.run_to(5.25, |tick| {
        for step in tick.every(Beats(1.0)) {
            tick.play("tick").at(step.beat);
        }
    });

    assert_eq!(rig.ticks_heard(0.5).len(), 11);
}

#[test]
fn sounds_and_fades_stay_on_their_beats_when_the_speed_changes() {
    let mut rig = Rig::new(&[("song", &steady_song(0.1))]).with_tick(0.4);

    rig.ask(0.5, |tick| {
        tick.play("tick").at(Beats(16.0));
        tick.music().at(Beats(20.0)).layer("pad", false);
    });
    rig.ask(1.0, |tick| tick.music().change_speed(2.0, Beats(8.0)));
    rig.wait_to(9.0);

    let sound = rig.audio.iter().position(|frame| frame[0] > 0.3);
    assert_eq!(sound, Some(6 * 48_000));
    assert!((rig.level_at(6.95) - 0.1).abs() < 0.01);
    assert!(rig.level_at(7.1).abs() < 1e-4);
    let fade = r#"{"t":7.0,"event":"layer","name":"pad","on":false}"#;
    assert_eq!(rig.logged("layer")[1], fade);
}

#[test]
fn every_way_to_say_when_applies_to_playing_and_to_stopping() {
    type Request = fn(&mut Tick<Pad>);
    // Each is made at 0.5 s. A stop fades for 5 ms.
    let cases: [(Request, f64, f32); 6] = [
        (|tick| tick.music().on_next(Beats(4.0)).play("b"), 2.0, 0.2),
        (|tick| tick.music().after(Seconds(1.0)).play("b"), 1.5, 0.2),
        (|tick| tick.music().at(Beats(5.0)).play("b"), 2.5, 0.2),
        (|tick| tick.music().on_next(Beats(4.0)).stop(), 2.0, 0.0),
        (|tick| tick.music().after(Seconds(1.0)).stop(), 1.5, 0.0),
        (|tick| tick.music().at(Beats(5.0)).stop(), 2.5, 0.0),
    ];
    for (request, time, level) in cases {
        let mut rig = game_with_songs();

        rig.ask(0.5, request);
        rig.wait_to(3.0);

        assert_eq!(rig.level_at(time - 0.001), 0.1);
        assert_eq!(rig.level_at(time + 0.005), level);
        assert_eq!(rig.mistakes, [""; 0]);
    }
}

#[test]
fn volumes_and_pitches_combine() {
    let mut rig = silent_game();
    let long = Sound::from_frames(vec![[0.5; 2]; 48_000]);
    rig.jukebox.mixer().add_effect("long", Effect::new(long));

    rig.ask(0.5, |tick| {
        let sound = tick.play("long").volume(0.5).volume(0.5);
        sound.pitch(2.0).semitones(12.0);
    });
    rig.wait_to(2.0);

    // Four times as fast, a second lasts a quarter.
    assert!((rig.level_at(0.74) - 0.125).abs() < 1e-4);
    assert_eq!(rig.level_at(0.76), 0.0);
}

#[test]
fn a_setting_that_makes_no_sense_is_a_mistake() {
    let mut rig = game_with_songs();

    rig.ask(0.5, |tick| {
        tick.music().after(Seconds(-1.0)).stop();
        tick.music().speed(2.0).stop();
        tick.music().fade(Seconds(f64::NAN)).play("b");
    });

    let expected = [
        "music().stop: after(-1 s) must be 0 or more.",
        "music().stop: speed means nothing to it. Remove that call.",
        "music().play: fade(NaN s) must be 0 or more.",
    ];
    assert_eq!(rig.mistakes, expected);
}

#[test]
fn a_negative_delay_joins_a_song_that_began_that_long_ago() {
    let mut rig = game_with_songs();
    let mut beats = Vec::new();

    rig.ask(2.0, |tick| tick.music().after(Seconds(-1.0)).play("b"));
    rig.run_to(3.0, |tick| {
        beats.extend(tick.every(Beats(1.0)).map(|step| step.beat.0));
    });

    assert_eq!(rig.runner.context().beat(), Beats(4.0));
    assert_eq!(beats, [3.0, 4.0]);
    assert_eq!(rig.level_at(2.11), 0.2);
}

/// The levels that were heard, in order.
fn songs_heard(rig: &Rig) -> Vec<f32> {
    rig.levels().into_iter().map(|(_, level)| level).collect()
}

#[test]
fn playing_a_song_ends_the_one_that_is_heard_and_drops_the_one_that_is_queued() {
    let mut rig = game_with_songs();

    rig.ask(0.5, |tick| tick.music().after(Seconds(2.0)).play("b"));
    rig.ask(1.0, |tick| tick.music().play("c"));
    rig.wait_to(4.0);

    assert_eq!(songs_heard(&rig), [0.1, 0.3]);
}

#[test]
fn stopping_ends_the_song_that_is_heard_and_drops_the_one_that_is_queued() {
    let mut rig = game_with_songs();

    rig.ask(0.5, |tick| tick.music().after(Seconds(2.0)).play("b"));
    rig.ask(1.0, |tick| tick.music().stop());
    rig.wait_to(4.0);

    assert_eq!(songs_heard(&rig), [0.1, 0.0]);
    assert_eq!(rig.level_at(1.005), 0.0);
}

#[test]
fn five_queued_songs_play_in_turn() {
    let mut rig = game_with_songs();

    rig.ask(0.5, |tick| {
        for (name, delay) in ["b", "c", "d", "e", "f"].into_iter().zip(1..) {
            tick.music().after(Seconds(f64::from(delay))).play(name);
        }
    });
    rig.wait_to(7.0);

    assert_eq!(songs_heard(&rig), [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]);
}

#[test]
fn while_a_song_is_queued_the_rules_keep_the_beats_and_layers_of_the_one_that_is_heard() {
    let mut rig = game_with_songs();
    let mut beat_times = Vec::new();

    rig.ask(0.25, |tick| tick.music().after(Seconds(2.0)).play("b"));
    rig.run_to(3.0, |tick| {
        let steps = tick.every(Beats(1.0));
        beat_times.extend(steps.map(|step| tick.tempo().time_of(step.beat).0));
        if tick.time() == Seconds(1.0) {
            let music = tick.music_status();
            assert_eq!(music.song(), Some("a"));
            assert_eq!(music.bar(), 1);
            assert_eq!(music.beat_in_bar(), Beats(2.0));
            assert_eq!(Vec::from_iter(music.layers()), ["pad"]);
            assert_eq!(music.next_song().unwrap().time, Seconds(2.25));
            tick.music().on_next(Beats(1.0)).layer("pad", false);
        }
    });

    assert_eq!(beat_times, [0.5, 1.0, 1.5, 2.0, 2.25, 2.75]);
    assert_eq!(rig.level_at(1.5), 0.1);
    assert_eq!(rig.level_at(1.7), 0.0);
}

#[test]
fn stopping_an_effect_drops_its_loop_that_was_to_start_later() {
    let mut rig = silent_game();
    let mut hum = Effect::new(Sound::from_frames(vec![[0.25; 2]; 100]));
    hum.settings.looping = true;
    rig.jukebox.mixer().add_effect("hum", hum);

    rig.ask(0.5, |tick| drop(tick.play("hum").at(Beats(4.0))));
    rig.ask(1.0, |tick| tick.stop("hum"));
    rig.wait_to(3.0);

    assert_eq!(songs_heard(&rig), [0.0]);
}

fn schedule_ticks(tick: &mut Tick<Pad>, count: u32) {
    for index in 0..count {
        tick.play("tick").at(Beats(1.0 + f64::from(index) / 500.0));
    }
}

#[test]
fn a_game_can_schedule_2500_sounds_and_hears_them_all() {
    let mut rig = silent_game();

    rig.ask(0.25, |tick| schedule_ticks(tick, 2500));
    rig.wait_to(3.5);

    assert_eq!(rig.ticks_heard(0.5).len(), 2500);
}

#[test]
fn a_game_that_schedules_past_the_limit_is_told_of_each_sound_that_it_loses() {
    let mut rig = silent_game();

    rig.ask(0.25, |tick| schedule_ticks(tick, 16_005));
    rig.wait_to(17.0);

    assert_eq!(rig.ticks_heard(0.5).len(), 16_000);
    assert_eq!(rig.mistakes.len(), 5);
    assert!(rig.mistakes[0].contains("16000 sounds are scheduled already"));
}
