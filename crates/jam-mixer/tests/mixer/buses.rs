//! Routing, the player's sliders, pauses and reloads.

use crate::desk::{Desk, assert_near, clicks, frames, rms, song_of};
use crate::{largest_step, mono, peak, tone};
use jam_mixer::jam_clock::Seconds;
use jam_mixer::{Adjustment, Glide, Mix, Play, Volume};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ONE_LAYER: &str = "bpm = 120\nlayer = [{ name = 'a', file = '0' }]";
const ECHO: &str = "kind = 'echo', beats = 1, feedback = 0.5, wet = 0.5";

#[test]
fn each_slider_applies_once_to_its_own_sounds_and_to_what_they_send() {
    let level = |music, effects| {
        let mut desk = Desk::new(
            "bus.music.sends.hall = 0.5
            bus.wind = { volume = 0.5, sends.hall = 1 }
            bus.stingers.output = 'music'
            bus.clicks.output = 'master'
            bus.hall.volume = 0.5",
        );
        desk.mixer.set_volume(Volume::Music, music);
        desk.mixer.set_volume(Volume::Effects, effects);
        desk.play_song(&song_of(ONE_LAYER, &[mono(48_000, |_| 0.1)]), 1.0);
        desk.play_loop("stingers", mono(100, |_| 0.1));
        desk.play_loop("wind", mono(100, |_| 0.2));
        desk.play_loop("clicks", mono(100, |_| 0.01));
        desk.render(0.1)[1000]
    };

    assert_eq!(level(0.0, 0.0), 0.0);
    assert_near(level(0.5, 0.0), 0.5 * 0.2 * (1.0 + 0.25), 1e-6);
    assert_near(level(0.0, 0.5), 0.5 * (0.1 * (1.0 + 0.5) + 0.01), 1e-6);
}

#[test]
fn a_menus_sound_passes_through_no_bus() {
    let mut desk = Desk::new("bus.master.volume = 0");
    desk.add("sounds", mono(100, |_| 0.5), false);
    desk.mixer.play("sounds", Play::now().on_stream()).unwrap();

    assert_eq!(desk.render(0.01)[50], 0.5);
}

#[test]
fn a_pause_holds_an_echo_which_then_goes_on_in_time() {
    let mut desk = Desk::with_processor(ECHO);
    desk.play("sounds", mono(1, |_| 0.5));
    desk.render(0.4);

    // The mixer was 0.1 s ahead of what was heard.
    desk.mixer.pause(Seconds(0.3));
    assert_eq!(peak(&desk.render(2.0)), 0.0);
    let resumed = desk.mixer.transport().resumed(Seconds(2.5));
    desk.mixer.set_transport(resumed);

    // Game time 0.5 is now stream time 2.7.
    let expected = [(frames(0.3), 0.25), (frames(0.8), 0.125)];
    assert_eq!(clicks(&desk.render(1.0), 0.01), expected);
}

#[test]
fn a_bus_can_play_on_or_be_muffled_during_a_pause() {
    let paused_gain = |pause: &str, hz: f64| {
        let mut desk = Desk::new(&format!(
            "bus.world.pause = '{pause}'\nbus.wind.output = 'world'"
        ));
        desk.play_loop("wind", mono(48_000, |frame| 0.2 * tone(hz, frame)));
        let playing = rms(&desk.render(0.5)[frames(0.25)..]);
        desk.play_loop("sounds", mono(100, |_| 0.3));
        desk.render(0.1);

        desk.mixer.pause(Seconds(0.55));
        let paused = desk.render(0.5);
        desk.mixer.resume();
        let resumed = desk.render(0.5);
        if hz < 1000.0 {
            assert!(largest_step(&[&paused[..], &resumed].concat()) < 0.006);
        }
        let wind: Vec<f32> = resumed[frames(0.25)..]
            .iter()
            .map(|sample| sample - 0.3)
            .collect();
        assert_near(rms(&wind) / playing, 1.0, 0.001);
        rms(&paused[frames(0.25)..]) / playing
    };

    assert_eq!(paused_gain("hold", 100.0), 0.0);
    assert_near(paused_gain("play", 4000.0), 1.0, 0.001);
    assert_near(paused_gain("muffle", 100.0), 1.0, 0.01);
    // Three octaves above 500 Hz, at 12 dB each.
    assert_near(paused_gain("muffle", 4000.0), 1.0 / 64.0, 0.001);
}

#[test]
fn a_sound_that_outlasts_a_pause_still_starts_stops_and_ducks_in_game_time() {
    let mut desk = Desk::new("bus.speech.pause = 'play'");
    desk.play_song(&song_of(ONE_LAYER, &[mono(48_000, |_| 0.2)]), 1.0);
    desk.add("speech", mono(48_000, |_| 0.5), false);
    let play = Play::at(Seconds(0.5)).duck(0.5);
    let voice = desk.mixer.play_voice("speech", play).unwrap();
    desk.mixer
        .adjust_voice(voice, Adjustment::at(Seconds(0.8)).stop());
    desk.render(0.25);
    desk.mixer.pause(Seconds(0.25));
    assert_eq!(desk.render(1.0)[frames(0.9)], 0.0);

    let resumed = desk.mixer.transport().resumed(Seconds(1.5));
    desk.mixer.set_transport(resumed);
    let out = desk.render(1.0);

    assert_eq!(out[frames(0.5) - 1], 0.2);
    assert_near(out[frames(0.5)], 0.7, 1e-6);
    assert_near(out[frames(0.7)], 0.6, 1e-6);
    assert!(out[frames(0.85)] <= 0.2);
}

#[test]
fn a_reload_keeps_tails_and_voices() {
    let mut desk = Desk::new(&format!(
        "[bus.gone]\n[bus.sounds]\nprocessor = [{{ {ECHO} }}]"
    ));
    desk.play("sounds", mono(1, |_| 0.5));
    desk.add("gone", mono(1, |_| 0.75), false);
    desk.mixer.play("gone", Play::at(Seconds(0.6))).unwrap();
    desk.render(0.25);

    let text = format!("bus.sounds.processor = [{{ kind = 'drive', wet = 0 }}, {{ {ECHO} }}]");
    // More than can wait to be freed.
    for _ in 0..100 {
        desk.mixer
            .set_mix(Mix::parse("mix.toml", &text).unwrap())
            .unwrap();
    }
    desk.render(0.05);
    desk.mixer.maintain();

    let expected = [(frames(0.2), 0.25), (frames(0.3), 0.75)];
    assert_eq!(clicks(&desk.render(0.5), 0.01), expected);
}

const EVERYTHING: &str = "
    [parameter.p]
    [bus.wind]
    pause = 'muffle'
    volume = { by = 'p', curve = [[0, 1], [1, 0.2]] }
    sends.hall = { by = 'p', curve = [[0, 0], [1, 1]] }
    processor = [
        { kind = 'eq', hz = { by = 'p', curve = [[0, 100], [1, 5000]] }, gain_db = 6 },
        { kind = 'drive', gain_db = { by = 'p', curve = [[0, 0], [1, 30]] } },
    ]
    [bus.hall]
    processor = [{ kind = 'reverb', seconds = { by = 'p', curve = [[0, 0.2], [1, 0.4]] } }]
    [bus.music]
    processor = [{ kind = 'compressor', sidechain = 'sounds', threshold_db = -40, release_ms = 5 }]";
const PROCESSED_SONG: &str = "
    bpm = 133
    parameter.p = {}
    layer = [
        { name = 'a', file = '0', volume = { by = 'p', curve = [[0.2, 0], [0.7, 1]] } },
        { name = 'b', file = '1' },
    ]
    processor = [
        { kind = 'echo', layers = ['b'], beats = { by = 'p', curve = [[0, 0.1], [1, 0.3]] } },
        { kind = 'highpass', hz = { by = 'p', curve = [[0, 20], [1, 2000]] } },
    ]";

/// A second and a half of everything, with a pause in it. Each event is a time and a value.
fn render_everything(block_size: usize, speed: f64, events: &[(f64, f32)]) -> Vec<[f32; 2]> {
    let mut desk = Desk::new(EVERYTHING);
    desk.block_size = block_size;
    let notes = |hz| {
        mono(30_000, move |frame| {
            0.2 * tone(hz, frame) * f32::from(frame < 9000)
        })
    };
    desk.play_song(
        &song_of(PROCESSED_SONG, &[notes(300.0), notes(700.0)]),
        speed,
    );
    desk.add("wind", mono(777, |frame| 0.2 * tone(500.0, frame)), false);
    let mut time = Seconds(0.0);
    for &(wait, value) in events {
        time += Seconds(wait);
        let voice = desk.mixer.play_voice("wind", Play::at(time)).unwrap();
        let moved = Adjustment::at(time + Seconds(0.005)).place([900.0 * value, 0.0]);
        desk.mixer.adjust_voice(voice, moved);
        desk.mixer
            .set_parameter("p", Glide::to(value).at(time))
            .unwrap();
        desk.mixer
            .set_layer_volume("b", Glide::to(value).at(time))
            .unwrap();
    }
    let mut out = desk.stereo(0.7);
    desk.mixer.pause(Seconds(0.66));
    out.extend(desk.stereo(0.1));
    let resumed = desk.mixer.transport().resumed(Seconds(0.83));
    desk.mixer.set_transport(resumed);
    desk.mixer.set_volume(Volume::Effects, 0.5);
    out.extend(desk.stereo(0.7));
    out
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn processed_audio_is_the_same_at_any_block_size(
        block_size in prop_oneof![1_usize..70, 70_usize..3000],
        speed in prop_oneof![Just(1.0), Just(1.3)],
        events in prop::collection::vec((0.0..0.6, 0.0_f32..1.0), 1..8),
    ) {
        let usual = render_everything(512, speed, &events);
        let other = render_everything(block_size, speed, &events);
        prop_assert_eq!(usual.iter().zip(&other).position(|(a, b)| a != b), None);
        prop_assert!(peak(usual.as_flattened()) > 0.05);
    }
}
