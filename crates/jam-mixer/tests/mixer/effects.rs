//! Sound effects, and what the whole mix goes through: the limiter and the rate converter.

use crate::{
    SAMPLE_RATE, first_sound, index_of_max, largest_step, left_channel, mono, peak, render, snr_db,
    song, tone,
};
use jam_mixer::jam_clock::{Beats, Frames, Seconds, TempoMap};
use jam_mixer::{Effect, Mixer, Play, Playback, RateConverter, Renderer, Sound, Volume};

/// A mixer with one effect, which is named "water".
fn mixer_with(effect: Effect) -> (Mixer, Renderer) {
    let (mut mixer, renderer) = Mixer::new();
    mixer.add_effect("water", effect);
    (mixer, renderer)
}

/// An effect with a voice limit of 1.
fn one_voice(sound: Sound) -> Effect {
    let mut effect = Effect::new(sound);
    effect.settings.voices = 1;
    effect
}

#[test]
fn a_sound_on_a_beat_starts_on_the_nearest_frame_after_an_hour_at_any_block_size() {
    let map = TempoMap::new(113.0).unwrap();
    let map = map.with_loop(Beats(64.0)).unwrap();
    // This is at 6785 × 60 / 113 × 48000 = 172,927,433.6 frames.
    let time = map.time_of(Beats(6785.0));

    for block_size in [1, 7, 480, 8192] {
        let (mut mixer, mut renderer) = mixer_with(one_voice(mono(8, |_| 0.5)));
        mixer.play("water", Play::at(time)).unwrap();

        renderer.seek(Frames(172_920_000));
        let mut out = vec![[0.0; 2]; 20_000];
        for block in out.chunks_mut(block_size) {
            renderer.render(block);
        }

        assert_eq!(first_sound(&left_channel(&out)), Some(7434));
    }
}

#[test]
fn a_late_sound_skips_what_it_missed_unless_it_was_for_now() {
    // Each sample of this sound tells which of its frames it is.
    let numbered = |frame: usize| frame as f32 / 20_000.0;
    // Plays it after 4,000 frames, and returns what is heard on frame 5,000.
    let heard_after = |play| {
        let (mut mixer, mut renderer) = mixer_with(one_voice(mono(10_000, numbered)));
        render(&mut renderer, 4000);
        mixer.play("water", play).unwrap();
        render(&mut renderer, 2000)[1000]
    };

    assert_eq!(heard_after(Play::at(Seconds(0.0))), numbered(5000));
    // The mix is 64 frames ahead of the output, so "now" is frame 4,064.
    assert_eq!(heard_after(Play::now()), numbered(5000 - 4064));
}

#[test]
fn pan_pitch_and_volumes_apply() {
    let sound = mono(48_000, |frame| 0.8 * tone(1000.0, frame));
    let (mut mixer, mut renderer) = mixer_with(one_voice(sound));
    mixer.set_volume(Volume::Effects, 0.5);
    mixer.set_volume(Volume::Music, 0.0);

    let play = Play::now().pan(-1.0).pitch(1.5).volume(0.5);
    mixer.play("water", play).unwrap();
    let mut out = vec![[0.0; 2]; 40_000];
    renderer.render(&mut out);

    assert!(out.iter().all(|&[_left, right]| right == 0.0));
    let left = left_channel(&out);
    // Its level is 0.8 × 0.5 × 0.5, and it lasts 48,000 / 1.5 frames.
    assert!((peak(&left[100..31_000]) - 0.2).abs() < 0.001);
    assert_eq!(peak(&left[32_000..]), 0.0);
    assert!(snr_db(&left[320..320 + 25_600], 1500.0, SAMPLE_RATE) > 70.0);
}

#[test]
fn a_hundred_at_once_sound_as_loud_as_the_voice_limit() {
    let mut effect = Effect::new(mono(4800, |_| 0.1));
    effect.settings.voices = 3;
    let (mut mixer, mut renderer) = mixer_with(effect);

    for _ in 0..100 {
        mixer.play("water", Play::now()).unwrap();
    }
    let out = render(&mut renderer, 9600);

    assert!((peak(&out) - 0.3).abs() < 1e-6);
}

#[test]
fn a_loop_can_be_adjusted_and_stopped_without_a_click() {
    let mut effect = one_voice(mono(480, |frame| 0.5 * tone(100.0, frame)));
    effect.settings.looping = true;
    let (mut mixer, mut renderer) = mixer_with(effect);

    mixer.play("water", Play::now()).unwrap();
    let quieter_and_higher = Play::at(Seconds(0.503)).volume(0.5).pitch(2.0);
    mixer.adjust("water", quieter_and_higher).unwrap();
    mixer.stop("water", Seconds(1.001)).unwrap();
    let out = render(&mut renderer, 60_000);

    // At 200 Hz and a level of 0.5, the wave itself has steps of 0.013.
    assert!(largest_step(&out) < 0.014);
    let adjusted = &out[28_800..48_000];
    assert!(snr_db(adjusted, 200.0, SAMPLE_RATE) > 60.0);
    assert!((peak(adjusted) - 0.25).abs() < 0.001);
    assert_eq!(peak(&out[48_300..]), 0.0);
}

#[test]
fn the_limiter_holds_the_ceiling_and_then_lets_go_entirely() {
    // A quiet tone, which for a tenth of a second swings between 2 and 4 times full scale.
    let input = |frame| {
        let level = if (4800..9600).contains(&frame) {
            3.0 + tone(31.0, frame)
        } else {
            0.5
        };
        tone(220.0, frame) * level
    };
    let (mut mixer, mut renderer) = mixer_with(one_voice(mono(144_000, input)));

    mixer.play("water", Play::now()).unwrap();
    let out = render(&mut renderer, 144_000);

    assert!((0.98..=0.990_01).contains(&peak(&out)));
    for frame in (0..4700).chain(96_000..144_000) {
        assert_eq!(out[frame], input(frame), "frame {frame}");
    }
}

#[test]
fn an_effect_ducks_the_music_while_it_plays() {
    let half_a_second_of_silence = mono(24_000, |_| 0.0);
    let (mut mixer, mut renderer) = mixer_with(one_voice(half_a_second_of_silence));
    let map = TempoMap::default();
    mixer.play_song(&song(&map, [mono(96_000, |_| 0.5)]), Playback::new(map));

    let play = Play::at(Seconds(0.5)).duck(0.25);
    mixer.play("water", play).unwrap();
    let out = render(&mut renderer, 96_000);

    assert_eq!(out[23_999], 0.5);
    assert_eq!(out[30_000], 0.125);
    assert_eq!(out[47_000], 0.125);
    assert_eq!(out[70_000], 0.5);
}

#[test]
fn menu_sounds_play_in_a_pause_and_can_be_cancelled() {
    let (mut mixer, mut renderer) = mixer_with(Effect::new(mono(10, |_| 0.5)));
    mixer.pause(Seconds(0.0));
    mixer.play("water", Play::at(Seconds(0.05))).unwrap();
    for time in [0.1, 0.3] {
        let play = Play::at(Seconds(time)).on_stream();
        mixer.play("water", play).unwrap();
    }

    // The sound at 0.05 s is in game time, which stands still.
    assert_eq!(first_sound(&render(&mut renderer, 9600)), Some(4800));

    mixer.silence_stream();
    assert_eq!(peak(&render(&mut renderer, 9600)), 0.0);
}

#[test]
fn a_misspelt_name_suggests_the_right_one() {
    let (mut mixer, _renderer) = mixer_with(one_voice(mono(1, |_| 0.0)));

    let error = mixer.play("wter", Play::now()).unwrap_err();

    assert_eq!(
        error.to_string(),
        r#"no sound is named "wter". Did you mean "water"?"#
    );
}

#[test]
fn other_device_rates_are_clean_and_on_time() {
    // A smooth pulse at 0.1 s shows the timing. A tone from 0.2 s on shows the noise.
    let sound = mono(96_000, |frame| {
        if frame < 9600 {
            0.5 * (-((frame as f32 - 4800.0) / 30.0).powi(2)).exp()
        } else {
            0.5 * tone(3000.0, frame)
        }
    });
    for rate in [8000, 22_050, 44_100, 47_999, 96_000, 192_000] {
        let (mut mixer, mut renderer) = mixer_with(one_voice(sound.clone()));
        let mut converter = RateConverter::new(rate).unwrap();
        let second = rate as usize;

        mixer.play("water", Play::now()).unwrap();
        let mut out = vec![[0.0; 2]; second * 3 / 2];
        for block in out.chunks_mut(333) {
            converter.render(&mut renderer, block);
        }

        let left = left_channel(&out);
        let pulse = index_of_max(&left[..second / 6]);
        assert!(pulse.abs_diff(second / 10) <= 2, "{rate} Hz: {pulse}");
        let last_second = &left[left.len() - second..];
        let snr = snr_db(last_second, 3000.0, f64::from(rate));
        assert!(snr > 100.0, "{rate} Hz: {snr} dB");
    }
}
