use crate::{largest_step, mono, peak, purity, render, song, tone};
use jam_mixer::jam_clock::{Beats, Frames, Seconds, TempoMap};
use jam_mixer::{Effect, Mixer, Play, Playback, RateConverter, Renderer, Sound, Volume};

fn with(sound: Sound, voices: u32, looping: bool) -> (Mixer, Renderer) {
    let (mut mixer, renderer) = Mixer::new();
    let mut effect = Effect::new(sound);
    (effect.settings.voices, effect.settings.looping) = (voices, looping);
    mixer.add_effect("water", effect);
    (mixer, renderer)
}

#[test]
fn a_sound_on_a_beat_starts_on_the_nearest_frame_after_an_hour_at_any_block_size() {
    let map = TempoMap::new(113.0)
        .unwrap()
        .with_loop(Beats(64.0))
        .unwrap();
    // Beat 6,785 is at 6785 × 60 / 113 × 48000 = 172,927,433.6 frames.
    for block in [1, 7, 480, 8192] {
        let (mut mixer, mut renderer) = with(mono(8, |_| 0.5), 1, false);
        mixer
            .play("water", Play::at(map.time_of(Beats(6785.0))))
            .unwrap();
        renderer.seek(Frames(172_920_000));
        let mut out = vec![[0.0; 2]; 20_000];
        out.chunks_mut(block)
            .for_each(|block| renderer.render(block));
        assert_eq!(out.iter().position(|frame| frame[0] != 0.0), Some(7434));
    }
}

#[test]
fn a_late_sound_joins_in_progress_unless_it_was_for_now() {
    let ramp = || mono(10_000, |frame| frame as f32 / 20_000.0);
    for (play, expected) in [
        (Play::at(Seconds(0.0)), 5000.0),
        (Play::now(), 5000.0 - 4064.0),
    ] {
        let (mut mixer, mut renderer) = with(ramp(), 1, false);
        render(&mut renderer, 4000);
        mixer.play("water", play).unwrap();
        assert_eq!(render(&mut renderer, 2000)[1000], expected / 20_000.0);
    }
}

#[test]
fn pan_pitch_and_volumes_apply() {
    let (mut mixer, mut renderer) = with(mono(48_000, |frame| 0.8 * tone(1000.0, frame)), 1, false);
    mixer.set_volume(Volume::Effects, 0.5);
    mixer.set_volume(Volume::Music, 0.0);
    mixer
        .play("water", Play::now().pan(-1.0).pitch(1.5).volume(0.5))
        .unwrap();
    let mut out = vec![[0.0; 2]; 40_000];
    renderer.render(&mut out);
    let left: Vec<f32> = out.iter().map(|frame| frame[0]).collect();
    assert!(out.iter().all(|frame| frame[1] == 0.0));
    assert!((peak(&left[100..31_000]) - 0.2).abs() < 0.001 && peak(&left[32_000..]) == 0.0);
    assert!(purity(&left[320..320 + 25_600], 1500.0 / 48e3) > 70.0);
}

#[test]
fn a_hundred_at_once_sound_as_loud_as_the_voice_limit() {
    let (mut mixer, mut renderer) = with(mono(4800, |_| 0.1), 3, false);
    (0..100).for_each(|_| mixer.play("water", Play::now()).unwrap());
    assert!((peak(&render(&mut renderer, 9600)) - 0.3).abs() < 1e-6);
}

#[test]
fn a_loop_can_be_adjusted_and_stopped_without_a_click() {
    let (mut mixer, mut renderer) = with(mono(480, |frame| 0.5 * tone(100.0, frame)), 1, true);
    mixer.play("water", Play::now()).unwrap();
    mixer
        .adjust("water", Play::at(Seconds(0.503)).volume(0.5).pitch(2.0))
        .unwrap();
    mixer.stop("water", Seconds(1.001)).unwrap();
    let out = render(&mut renderer, 60_000);
    assert!(largest_step(&out) < 0.014);
    assert!(
        purity(&out[28_800..48_000], 200.0 / 48e3) > 60.0
            && (peak(&out[28_800..48_000]) - 0.25).abs() < 0.001
    );
    assert_eq!(peak(&out[48_300..]), 0.0);
}

#[test]
fn the_limiter_holds_the_ceiling_and_then_lets_go_entirely() {
    let loud = |frame| {
        tone(220.0, frame)
            * if (4800..9600).contains(&frame) {
                3.0 + tone(31.0, frame)
            } else {
                0.5
            }
    };
    let (mut mixer, mut renderer) = with(mono(144_000, loud), 1, false);
    mixer.play("water", Play::now()).unwrap();
    let out = render(&mut renderer, 144_000);
    assert!((0.98..=0.990_01).contains(&peak(&out)));
    assert!(
        (0..4700)
            .chain(96_000..144_000)
            .all(|frame| out[frame] == loud(frame))
    );
}

#[test]
fn a_stinger_ducks_the_music_while_it_sounds() {
    let (mut mixer, mut renderer) = with(mono(24_000, |_| 0.0), 1, false);
    let map = TempoMap::default();
    mixer.play_song(&song(&map, [mono(96_000, |_| 0.5)]), Playback::new(map));
    mixer
        .play("water", Play::at(Seconds(0.5)).duck(0.25))
        .unwrap();
    let out = render(&mut renderer, 96_000);
    assert_eq!(
        [out[23_999], out[30_000], out[47_000], out[70_000]],
        [0.5, 0.125, 0.125, 0.5]
    );
}

#[test]
fn menu_sounds_play_in_a_pause_and_can_be_cancelled() {
    let (mut mixer, mut renderer) = with(mono(10, |_| 0.5), 8, false);
    mixer.pause(Seconds(0.0));
    mixer.play("water", Play::at(Seconds(0.05))).unwrap();
    for time in [0.1, 0.3] {
        mixer
            .play("water", Play::at(Seconds(time)).on_stream())
            .unwrap();
    }
    assert_eq!(
        render(&mut renderer, 9600)
            .iter()
            .position(|&sample| sample != 0.0),
        Some(4800)
    );
    mixer.silence_stream();
    assert_eq!(peak(&render(&mut renderer, 9600)), 0.0);
}

#[test]
fn a_misspelt_name_suggests_the_right_one() {
    let error = with(mono(1, |_| 0.0), 1, false)
        .0
        .play("wter", Play::now())
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"no sound is named "wter". Did you mean "water"?"#
    );
}

#[test]
fn other_device_rates_are_clean_and_on_time() {
    for rate in [8000, 22_050, 44_100, 47_999, 96_000, 192_000] {
        let blip = |frame: usize| 0.5 * (-((frame as f32 - 4800.0) / 30.0).powi(2)).exp();
        let sound = mono(96_000, |frame| {
            if frame < 9600 {
                blip(frame)
            } else {
                0.5 * tone(3000.0, frame)
            }
        });
        let (mut mixer, mut renderer) = with(sound, 1, false);
        mixer.play("water", Play::now()).unwrap();
        let (mut converter, second) = (RateConverter::new(rate).unwrap(), rate as usize);
        let mut out = vec![[0.0; 2]; second * 3 / 2];
        out.chunks_mut(333)
            .for_each(|block| converter.render(&mut renderer, block));
        let left: Vec<f32> = out.iter().map(|frame| frame[0]).collect();
        let top = (0..second / 6)
            .max_by(|&a, &b| left[a].total_cmp(&left[b]))
            .unwrap();
        assert!(top.abs_diff(second / 10) <= 2, "{rate} Hz: {top}");
        assert!(
            purity(&left[left.len() - second..], 3000.0 / f64::from(rate)) > 100.0,
            "{rate} Hz"
        );
    }
}
