//! Parameters, layers' volumes and voices, from the rules.

use crate::rig::Rig;
use crate::stems::{song_of_levels, steady_song};
use jam_sim::glam::vec2;
use jam_sim::jam_clock::{Beats, Seconds};
use jam_sim::jam_mixer::{Effect, Song, Sound};
use jam_sim::{Pad, Recording, Tick};

/// Its level is 0.25 in the calm and 0.5 in the chase, times a volume that follows `loudness`.
fn song_with_parameters() -> Song {
    song_of_levels(
        "bpm = 120
        parameter.danger.sections = [[0, 'calm'], [0.6, 'chase']]
        parameter.loudness = { default = 1, glide_ms = 200 }
        layer = [{ name = 'pad', volume = { by = 'loudness', curve = [[0, 0], [1, 1]] } }]
        section = [
            { name = 'calm', bars = 1, files.pad = '0.25 for 2' },
            { name = 'chase', bars = 1, files.pad = '0.5 for 2' },
        ]",
    )
}

#[test]
fn asking_for_the_same_value_in_every_tick_makes_one_glide_on_its_beat() {
    let mut rig = Rig::new(&[("song", &song_with_parameters())]).with_latency(Seconds(0.3));
    rig.wait_to(0.4);

    rig.run_to(2.0, |tick| {
        tick.music().on_next(Beats(1.0)).set("loudness", 0.5);
    });

    // The beat at 0.5 s has been mixed already.
    assert_eq!(rig.level_at(1.0), 0.25);
    assert_eq!(rig.level_at(1.1), 0.1875);
    assert_eq!(rig.level_at(1.2), 0.125);
    assert_eq!(
        rig.runner.context().music().parameter("loudness"),
        Some(0.5)
    );
}

#[test]
fn a_parameter_asks_for_sections_also_of_a_later_song_and_a_replay_agrees() {
    let song = song_with_parameters();
    let rules = |tick: &mut Tick<Pad>| {
        let time = tick.time().to_f32();
        tick.music().set("danger", time / 4.0);
        if time == 5.0 {
            tick.music().at(Beats(12.0)).play("song");
        }
    };
    let mut rig = Rig::new(&[("song", &song)]).with_latency(Seconds(0.1));
    rig.run_to(10.0, rules);

    let levels = [3.0, 5.0, 7.0, 9.0].map(|time| rig.level_at(time));
    assert_eq!(levels, [0.25, 0.5, 0.25, 0.5]);

    let stored = serde_json::to_string(&rig.runner.recorder().snapshot()).unwrap();
    let recording: Recording = serde_json::from_str(&stored).unwrap();
    let mut replay = Rig::starting(recording.start().clone(), &[("song", &song)]);
    replay.runner.replay(&recording);
    replay.run_to(10.0, rules);
    assert_eq!(replay.logged("section"), rig.logged("section"));
}

#[test]
fn a_layers_volume_lasts_for_one_performance() {
    let mut rig = Rig::new(&[("song", &steady_song(0.5))]);

    rig.ask(0.5, |tick| {
        tick.music().fade(Seconds(1.0)).layer_volume("pad", 0.5);
    });
    rig.ask(2.0, |tick| tick.music().play("song"));
    rig.ask(3.0, |tick| {
        tick.music().play("song");
        tick.music().layer_volume("pad", 0.25);
    });
    rig.wait_to(4.0);

    let levels = [1.0, 1.9, 2.5, 3.5].map(|time| rig.level_at(time));
    assert_eq!(levels, [0.375, 0.25, 0.5, 0.125]);
}

#[test]
fn a_senseless_value_or_layer_is_a_mistake() {
    let mut rig = Rig::new(&[("song", &song_with_parameters())]);

    rig.ask(0.5, |tick| {
        tick.music().set("danger", f32::NAN);
        tick.music().layer_volume("pad", -1.0);
        tick.music().layer_volume("pod", 1.0);
    });

    assert!(rig.mistakes[0].starts_with(r#"music().set: "danger" cannot be NaN"#));
    assert!(rig.mistakes[1].ends_with("cannot be -1. Use 0 to 16."));
    assert!(rig.mistakes[2].ends_with(r#"Did you mean "pad"?"#));
}

#[test]
fn the_rules_move_and_stop_one_voice_of_two() {
    let mut rig = Rig::new(&[]);
    let mut hum = Effect::new(Sound::from_frames(vec![[0.25; 2]; 100]));
    hum.settings.looping = true;
    rig.jukebox.mixer().add_effect("hum", hum);

    let [near, far] = rig.ask(0.1, |tick| {
        [0.0, 850.0].map(|y| tick.play("hum").place(vec2(0.0, y)).voice())
    });
    rig.ask(0.5, |tick| {
        tick.voice(near).at(Beats(2.0)).stop();
    });
    rig.ask(1.5, |tick| tick.listen_from(vec2(0.0, 850.0)));
    rig.ask(2.0, |tick| {
        tick.voice(far).volume(2.0);
        tick.voice(near).volume(2.0);
    });
    rig.wait_to(2.5);

    let levels = [0.99, 1.4, 1.9, 2.4].map(|time| rig.level_at(time));
    assert_eq!(levels, [0.3125, 0.0625, 0.25, 0.5]);
}
