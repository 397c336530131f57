use crate::{largest_step, mono, render, song, tone};
use jam_mixer::jam_clock::{Beats, Frames, Seconds, TempoMap};
use jam_mixer::{Effect, Mixer, Play, Playback, Stretch};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Four beats at 113 bpm: 101,946.9 frames.
fn short_loop() -> TempoMap {
    TempoMap::new(113.0).unwrap().with_loop(Beats(4.0)).unwrap()
}

/// A sample that tells which frame it is.
fn numbered(frame: usize) -> f32 {
    (frame + 1) as f32 / 262_144.0
}

#[test]
fn every_loop_starts_on_its_nearest_frame_with_no_gap_and_speed_1_is_untouched() {
    let (mut mixer, mut renderer) = Mixer::new();
    mixer.play_song(
        &song(&short_loop(), [mono(101_946, numbered)]),
        Playback::new(short_loop()),
    );
    let out = render(&mut renderer, 102_000);
    assert!((0..101_946).all(|frame| out[frame] == numbered(frame)));
    assert_eq!(out[101_946..101_948], [numbered(101_945), numbered(0)]);
    // Loop 1,700 starts at 173,309,734.5, an hour in.
    renderer.seek(Frames(173_309_000));
    assert_eq!(render(&mut renderer, 1000)[735], numbered(0));
}

#[test]
fn layers_of_different_lengths_loop_together_after_an_intro_that_plays_once() {
    let map = TempoMap::default()
        .with_offset(Seconds(0.25))
        .unwrap()
        .with_loop(Beats(2.0))
        .unwrap();
    let (mut mixer, mut renderer) = Mixer::new();
    mixer.play_song(
        &song(&map, [mono(200_000, numbered), mono(20_000, |_| 0.25)]),
        Playback::new(map),
    );
    let out = render(&mut renderer, 120_000);
    assert_eq!(
        [out[59_999], out[60_000], out[68_000]],
        [numbered(59_999), numbered(12_000) + 0.25, numbered(20_000)]
    );
    assert_eq!(out[108_000], out[60_000]);
}

#[test]
fn a_layer_fades_from_its_exact_frame_and_a_late_fade_catches_up() {
    let map = TempoMap::default();
    let (mut mixer, mut renderer) = Mixer::new();
    let mut playback = Playback::new(map.clone());
    playback.sounding = Some(vec![false]);
    mixer.play_song(&song(&map, [mono(200_000, |_| 0.5)]), playback);
    mixer
        .fade_layer("a", 1.0, Seconds(1.0), Seconds(0.5))
        .unwrap();
    let mut out = render(&mut renderer, 100_000);
    assert_eq!([out[48_000], out[60_000], out[72_000]], [0.0, 0.25, 0.5]);
    mixer
        .fade_layer("a", 0.0, Seconds(2.0), Seconds(0.5))
        .unwrap();
    out.extend(render(&mut renderer, 30_000));
    assert!(out[119_990] > 0.0 && out[120_000] == 0.0 && largest_step(&out) < 0.001);
    assert!(
        mixer
            .fade_layer("b", 0.0, Seconds(0.0), Seconds(0.0))
            .is_err()
    );
}

#[test]
fn songs_cross_fade() {
    let map = TempoMap::default();
    let (mut mixer, mut renderer) = Mixer::new();
    mixer.play_song(
        &song(&map, [mono(200_000, |_| 0.5)]),
        Playback::new(map.clone()),
    );
    let mut playback = Playback::new(map.clone().starting_at(Seconds(1.0), 1.0));
    playback.cross_fade = Seconds(1.0);
    mixer.play_song(&song(&map, [mono(200_000, |_| -0.25)]), playback);
    let out = render(&mut renderer, 100_000);
    assert_eq!(
        [out[48_000], out[72_000], out[96_000]],
        [0.5, 0.75 * 0.25, -0.25]
    );
}

#[test]
fn a_thousand_pauses_move_the_music_against_the_clock_by_nothing() {
    let (mut mixer, mut renderer) = Mixer::new();
    let map = TempoMap::default().with_loop(Beats(4.0)).unwrap();
    mixer.play_song(&song(&map, [mono(96_000, numbered)]), Playback::new(map));
    let mut out = render(&mut renderer, 3000);
    for pause in 0..1000 {
        // The ear is 700 frames behind the mixer.
        let heard = Frames(out.len() as i64 - 700).to_seconds() + Seconds(0.000_007);
        mixer.pause(mixer.transport().time_at(heard));
        out.extend(render(&mut renderer, 400 + pause % 97));
        assert_eq!(out.last(), Some(&0.0));
        mixer.resume();
        out.extend(render(&mut renderer, 3500 + pause % 13));
        let game_frame = mixer
            .transport()
            .frame_at(Frames(out.len() as i64 - 1))
            .unwrap();
        assert_eq!(out.last(), Some(&numbered(game_frame.0 as usize % 96_000)));
    }
}

#[test]
fn a_sound_that_was_mixed_but_not_yet_heard_at_a_pause_plays_after_it() {
    let (mut mixer, mut renderer) = Mixer::new();
    mixer.add_effect("tick", Effect::new(mono(10, |_| 0.5)));
    mixer.play("tick", Play::at(Seconds(0.5))).unwrap();
    render(&mut renderer, 30_000);
    mixer.pause(Seconds(0.4));
    mixer.set_transport(mixer.transport().resumed(Seconds(1.0)));
    assert_eq!(
        render(&mut renderer, 30_000)
            .iter()
            .position(|&sample| sample != 0.0),
        Some(52_800 - 30_000)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn output_is_the_same_at_any_block_size(
        blocks in prop::collection::vec(prop_oneof![1..4_usize, 1..8193_usize], 1..6),
        speeds in [prop_oneof![Just(1.0), 0.5..2.0], prop_oneof![Just(1.0), 0.5..2.0]],
        tape: bool,
        plays in prop::collection::vec((0.0..1.5, prop_oneof![Just(1.0_f32), 0.5..2.0_f32], -1.0..1.0_f32), 0..24),
        fade in 0.0..1.5,
    ) {
        let mut map = TempoMap::new(226.0).unwrap().with_loop(Beats(2.0)).unwrap().starting_at(Seconds(0.01), speeds[0]);
        let song = song(&map, [220.0, 333.0].map(|hz| mono(25_487, |frame| 0.3 * tone(hz, frame))));
        map.set_speed(Beats(2.0), speeds[1]);
        let mix = |blocks: &[usize]| {
            let (mut mixer, mut renderer) = Mixer::new();
            let mut playback = Playback::new(map.clone());
            playback.stretch = if tape { Stretch::Tape } else { Stretch::HoldPitch };
            mixer.play_song(&song, playback);
            mixer.fade_layer("b", 0.2, Seconds(fade), Seconds(0.1)).unwrap();
            mixer.add_effect("ping", Effect::new(mono(30_000, |frame| 0.3 * tone(900.0, frame))));
            for &(time, pitch, pan) in &plays {
                mixer.play("ping", Play::at(Seconds(time)).pitch(pitch).pan(pan).duck(0.5 + pitch / 2.0)).unwrap();
            }
            let mut out = vec![[0.0; 2]; 80_000];
            let mut rest = &mut out[..];
            for &size in blocks.iter().cycle() {
                let Some(block) = rest.split_off_mut(..size.min(rest.len())).filter(|block| !block.is_empty()) else { break };
                renderer.render(block);
            }
            out
        };
        let (sliced, whole) = (mix(&blocks), mix(&[80_000]));
        prop_assert_eq!(sliced.iter().zip(&whole).position(|(a, b)| a != b), None);
    }
}
