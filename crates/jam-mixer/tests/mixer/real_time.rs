//! The rules of the audio thread, and what happens under too much load.

use crate::{mono, peak, render, song, tone};
use assert_no_alloc::{assert_no_alloc, violation_count};
use jam_mixer::jam_clock::{Beats, Frames, Seconds, TempoMap};
use jam_mixer::{Effect, Mixer, Play, Playback, RateConverter, Stretch, Volume};

/// Cross-fades to a new song, changes its speed and fades its layer. The song and its maps are
/// dropped on this side while the renderer still plays them.
fn replace_song(mixer: &mut Mixer, now: Seconds, speed: f64, stretch: Stretch) {
    let one_beat_loop = TempoMap::default().with_loop(Beats(1.0)).unwrap();
    let mut map = one_beat_loop.starting_at(now, speed);
    let song = song(&map, [mono(24_000, |frame| tone(300.0, frame))]);
    let mut playback = Playback::new(map.clone());
    playback.cross_fade = Seconds(0.1);
    playback.stretch = stretch;
    mixer.play_song(&song, playback);

    map.set_speed(Beats(0.1), 0.7);
    mixer.retime(map);
    mixer.fade_layer("a", 0.5, now, Seconds(0.01)).unwrap();
}

/// Replaces an effect whose old sound is still playing, and plays it `count` times, 2 ms apart.
fn replace_effect(mixer: &mut Mixer, now: Seconds, count: u32) {
    mixer.add_effect("ping", Effect::new(mono(3000, |frame| tone(900.0, frame))));
    for index in 0..count {
        let time = now + Seconds(f64::from(index) / 500.0);
        let play = Play::at(time).pitch(1.2).duck(0.5);
        mixer.play("ping", play).unwrap();
    }
}

#[test]
fn the_audio_thread_never_allocates_or_frees() {
    let (mut mixer, mut renderer) = Mixer::new();
    let mut converter = RateConverter::new(44_100).unwrap();
    let mut block = [[0.0; 2]; 1500];
    let mut loudest = 0.0_f32;

    // The rounds repeat each action with a different period, to try many combinations.
    for round in 0..60 {
        let now = mixer.transport().time_at(converter.position());
        let speed = [1.0, 1.5, 2.0][round % 3];
        let stretch = [Stretch::Tape, Stretch::HoldPitch][round % 2];
        replace_song(&mut mixer, now, speed, stretch);
        // One round floods every queue.
        let effect_count = if round == 30 { 20_000 } else { 20 };
        replace_effect(&mut mixer, now, effect_count);
        mixer.set_volume(Volume::Music, 0.9);
        match round % 10 {
            4 => mixer.pause(now),
            6 => mixer.resume(),
            8 => mixer.cancel_scheduled(),
            _ => {}
        }

        assert_no_alloc(|| {
            if round % 7 == 6 {
                let ahead = renderer.position() + Frames(5000);
                converter.seek(&mut renderer, ahead);
            }
            converter.render(&mut renderer, &mut block);
        });
        loudest = loudest.max(peak(block.as_flattened()));
    }
    // The rule still holds when the mixer is gone.
    drop(mixer);
    for _ in 0..200 {
        assert_no_alloc(|| converter.render(&mut renderer, &mut block));
    }

    assert_eq!(violation_count(), 0);
    assert!(loudest > 0.9);
}

#[test]
fn a_flood_drops_and_counts_effects_but_loses_no_music_command() {
    let (mut mixer, mut renderer) = Mixer::new();
    mixer.add_effect("ping", Effect::new(mono(10, |_| 0.0)));
    for _ in 0..20_000 {
        mixer.play("ping", Play::at(Seconds(100.0))).unwrap();
    }

    // The queue is full, so the song waits until a block has emptied it.
    let map = TempoMap::default();
    mixer.play_song(&song(&map, [mono(48_000, |_| 0.5)]), Playback::new(map));
    render(&mut renderer, 512);
    mixer.maintain();
    let out = render(&mut renderer, 512);

    assert_eq!(out.last(), Some(&0.5));
    assert_eq!(mixer.dropped(), 20_000 - Mixer::MAX_SCHEDULED as u64);
}

#[test]
fn voices_past_256_are_dropped_and_counted() {
    let (mut mixer, mut renderer) = Mixer::new();

    for index in 0..300 {
        let name = index.to_string();
        mixer.add_effect(&name, Effect::new(mono(1000, |_| 1.0 / 1024.0)));
        mixer.play(&name, Play::now()).unwrap();
    }
    let out = render(&mut renderer, 10);

    assert_eq!(out[5], 256.0 / 1024.0);
    assert_eq!(mixer.dropped(), 300 - 256);
}
