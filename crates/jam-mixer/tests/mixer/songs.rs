//! Loops, fades and pauses. Unless a test says otherwise, a beat is 24,000 frames (120 bpm).

use crate::{first_sound, largest_step, mono, render, song, tone};
use jam_mixer::jam_clock::{Beats, Frames, Seconds, TempoMap};
use jam_mixer::{Effect, Mixer, Play, Playback};

/// A sample that tells which frame it is.
fn numbered(frame: usize) -> f32 {
    (frame + 1) as f32 / 262_144.0
}

#[test]
fn every_loop_starts_on_its_nearest_frame_with_no_gap_and_speed_1_is_untouched() {
    // Four beats at 113 bpm are 101,946.9 frames, so the audio is almost a frame too short.
    let map = TempoMap::new(113.0).unwrap().with_loop(Beats(4.0)).unwrap();
    let (mut mixer, mut renderer) = Mixer::new();
    mixer.play_song(&song(&map, [mono(101_946, numbered)]), Playback::new(map));

    let out = render(&mut renderer, 102_000);
    assert!((0..101_946).all(|frame| out[frame] == numbered(frame)));
    // The last frame is held to fill the gap.
    assert_eq!(out[101_946], numbered(101_945));
    assert_eq!(out[101_947], numbered(0));

    // Loop 1,700 starts at 173,309,734.5, an hour in.
    renderer.seek(Frames(173_309_000));
    assert_eq!(render(&mut renderer, 1000)[735], numbered(0));
}

#[test]
fn layers_of_different_lengths_loop_together_after_an_intro_that_plays_once() {
    // The loop is frames 12,000 to 60,000.
    let map = TempoMap::default().with_offset(Seconds(0.25)).unwrap();
    let map = map.with_loop(Beats(2.0)).unwrap();
    let long = mono(200_000, numbered);
    let short = mono(20_000, |_| 0.25);
    let (mut mixer, mut renderer) = Mixer::new();

    mixer.play_song(&song(&map, [long, short]), Playback::new(map));
    let out = render(&mut renderer, 120_000);

    assert_eq!(out[59_999], numbered(59_999));
    assert_eq!(out[60_000], numbered(12_000) + 0.25);
    assert_eq!(out[68_000], numbered(20_000));
    assert_eq!(out[108_000], out[60_000]);
}

#[test]
fn a_layer_fades_from_its_exact_frame_and_a_late_fade_catches_up() {
    let map = TempoMap::default();
    let (mut mixer, mut renderer) = Mixer::new();
    let mut playback = Playback::new(map.clone());
    playback.sounding = Some(vec![false]);
    mixer.play_song(&song(&map, [mono(200_000, |_| 0.5)]), playback);
    let fade = Seconds(0.5);

    mixer.fade_layer("a", 1.0, Seconds(1.0), fade).unwrap();
    let mut out = render(&mut renderer, 100_000);
    assert_eq!(out[48_000], 0.0);
    assert_eq!(out[60_000], 0.25);
    assert_eq!(out[72_000], 0.5);

    // This fade should have started 4,000 frames ago. It still ends on time, with no click.
    mixer.fade_layer("a", 0.0, Seconds(2.0), fade).unwrap();
    out.extend(render(&mut renderer, 30_000));
    assert!(out[119_990] > 0.0);
    assert_eq!(out[120_000], 0.0);
    assert!(largest_step(&out) < 0.001);
}

#[test]
fn fading_a_layer_that_the_song_lacks_is_an_error() {
    let map = TempoMap::default();
    let (mut mixer, _renderer) = Mixer::new();
    let only_layer_a = song(&map, [mono(1000, |frame| tone(440.0, frame))]);
    mixer.play_song(&only_layer_a, Playback::new(map));

    let result = mixer.fade_layer("b", 0.0, Seconds(0.0), Seconds(0.0));

    assert!(result.is_err());
}

#[test]
fn songs_cross_fade() {
    let map = TempoMap::default();
    let first = song(&map, [mono(200_000, |_| 0.5)]);
    let second = song(&map, [mono(200_000, |_| -0.25)]);
    let (mut mixer, mut renderer) = Mixer::new();
    mixer.play_song(&first, Playback::new(map.clone()));

    let mut playback = Playback::new(map.starting_at(Seconds(1.0), 1.0));
    playback.cross_fade = Seconds(1.0);
    mixer.play_song(&second, playback);
    let out = render(&mut renderer, 100_000);

    assert_eq!(out[48_000], 0.5);
    // Halfway, each song has a gain of 0.75.
    assert_eq!(out[72_000], 0.75 * (0.5 - 0.25));
    assert_eq!(out[96_000], -0.25);
}

#[test]
fn the_music_is_on_its_exact_frame_after_each_of_a_thousand_pauses() {
    const LATENCY: i64 = 700;
    let (mut mixer, mut renderer) = Mixer::new();
    let map = TempoMap::default().with_loop(Beats(4.0)).unwrap();
    mixer.play_song(&song(&map, [mono(96_000, numbered)]), Playback::new(map));
    let mut out = render(&mut renderer, 3000);

    for round in 0..1000 {
        // Pause at the moment being heard, which lies between two frames.
        let heard = Frames(out.len() as i64 - LATENCY).to_seconds() + Seconds(0.000_007);
        mixer.pause(mixer.transport().time_at(heard));
        // The lengths vary, so that pauses fall at many places in a block.
        out.extend(render(&mut renderer, 400 + round % 97));
        assert_eq!(out.last(), Some(&0.0));

        mixer.resume();
        out.extend(render(&mut renderer, 3500 + round % 13));
        let stream_frame = Frames(out.len() as i64 - 1);
        let game_frame = mixer.transport().frame_at(stream_frame).unwrap();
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
    let out = render(&mut renderer, 30_000);

    // The pause lasts 0.6 s, so the sound comes at 1.1 s of stream time.
    assert_eq!(first_sound(&out), Some(52_800 - 30_000));
}
