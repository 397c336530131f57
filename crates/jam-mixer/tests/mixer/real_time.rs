use crate::{mono, peak, render, song, tone};
use assert_no_alloc::{assert_no_alloc, violation_count};
use jam_mixer::jam_clock::{Beats, Frames, Seconds, TempoMap};
use jam_mixer::{Effect, Mixer, Play, Playback, RateConverter, Stretch, Volume};

#[test]
fn the_audio_thread_never_allocates_or_frees() {
    let (mut mixer, mut renderer) = Mixer::new();
    let mut converter = RateConverter::new(44_100).unwrap();
    let mut block = [[0.0; 2]; 1500];
    let mut loudest = 0.0_f32;
    for round in 0..60 {
        // Songs, maps and sounds are all dropped on this side while the renderer still plays them.
        let now = mixer.transport().time_at(converter.position());
        let mut map = TempoMap::default()
            .with_loop(Beats(1.0))
            .unwrap()
            .starting_at(now, 1.0 + f64::from(round % 3) / 2.0);
        let mut playback = Playback::new(map.clone());
        playback.cross_fade = Seconds(0.1);
        playback.stretch = if round % 2 == 0 {
            Stretch::Tape
        } else {
            Stretch::HoldPitch
        };
        mixer.play_song(
            &song(&map, [mono(24_000, |frame| tone(300.0, frame))]),
            playback,
        );
        map.set_speed(Beats(0.1), 0.7);
        mixer.retime(map);
        mixer.fade_layer("a", 0.5, now, Seconds(0.01)).unwrap();
        mixer.add_effect("ping", Effect::new(mono(3000, |frame| tone(900.0, frame))));
        for voice in 0..if round == 30 { 9000 } else { 20 } {
            mixer
                .play(
                    "ping",
                    Play::at(now + Seconds(f64::from(voice) / 500.0))
                        .pitch(1.2)
                        .duck(0.5),
                )
                .unwrap();
        }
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
    drop(mixer);
    (0..200).for_each(|_| assert_no_alloc(|| converter.render(&mut renderer, &mut block)));
    assert_eq!(violation_count(), 0);
    assert!(loudest > 0.9);
}

#[test]
fn a_flood_drops_and_counts_effects_but_loses_no_music_command() {
    let (mut mixer, mut renderer) = Mixer::new();
    mixer.add_effect("ping", Effect::new(mono(10, |_| 0.0)));
    (0..10_000).for_each(|_| mixer.play("ping", Play::at(Seconds(100.0))).unwrap());
    let map = TempoMap::default();
    mixer.play_song(&song(&map, [mono(48_000, |_| 0.5)]), Playback::new(map));
    render(&mut renderer, 512);
    mixer.maintain();
    assert_eq!(render(&mut renderer, 512).last(), Some(&0.5));
    assert_eq!(mixer.dropped(), 10_000 - 2048);
}

#[test]
fn voices_past_256_are_dropped_and_counted() {
    let (mut mixer, mut renderer) = Mixer::new();
    for index in 0..300 {
        mixer.add_effect(index.to_string(), Effect::new(mono(1000, |_| 1.0 / 1024.0)));
        mixer.play(&index.to_string(), Play::now()).unwrap();
    }
    assert_eq!((render(&mut renderer, 10)[5], mixer.dropped()), (0.25, 44));
}
