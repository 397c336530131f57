//! NaN and infinity, given to every call of the rules that takes a number.

use crate::rig::Rig;
use crate::stems::song_of_levels;
use jam_sim::glam::Vec2;
use jam_sim::jam_clock::{Beats, Seconds};
use jam_sim::jam_mixer::Song;
use jam_sim::{Pad, Tick};

const BAD_NUMBERS: [f64; 3] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];

/// Each call's code, and a function that makes it.
macro_rules! calls {
    (|$tick:ident, $bad:ident| $($call:expr;)*) => {
        [$((stringify!($call), (|$tick, $bad| _ = $call) as fn(&mut Tick<Pad>, f64))),*]
    };
}

/// Its level is 0.25, times `loudness`.
fn song() -> Song {
    song_of_levels(
        "bpm = 120
        parameter.loudness = { default = 1 }
        layer = [{ name = 'pad', volume = { by = 'loudness', curve = [[0, 0], [1, 1]] } }]
        section = [{ name = 'calm', bars = 1, files.pad = '0.25 for 2' }]",
    )
}

/// Asserts that after `call` the beats go on, and the music and the sounds do as they are told.
fn assert_recovers(song: &Song, call: impl FnOnce(&mut Tick<Pad>)) {
    let mut rig = Rig::new(&[("song", song)]).with_tick(0.25);
    rig.ask(0.1, call);

    let earlier = rig.ask(0.2, |tick| tick.beat());
    let later = rig.ask(0.3, |tick| {
        tick.music().set("loudness", 0.5);
        tick.music().layer_volume("pad", 1.0);
        tick.music().layer("pad", true);
        tick.listen_from(Vec2::ZERO);
        tick.beat()
    });
    rig.ask(2.5, |tick| _ = tick.play("tick").place(Vec2::ZERO));
    rig.wait_to(2.6);

    assert!(earlier < later && later.abs() < Beats(4.0), "{later:?}");
    assert!(rig.audio.as_flattened().iter().all(|it| it.is_finite()));
    assert!((rig.level_at(2.45) - 0.125).abs() < 0.01);
    let last_tenth = &rig.audio[Seconds(2.5).to_frames().0 as usize..];
    assert!(last_tenth.iter().any(|frame| frame[0] > 0.25));
}

#[test]
fn no_bad_number_stays_in_the_music_or_the_sounds() {
    let calls = calls! { |tick, bad|
        tick.music().set("loudness", bad as f32);
        tick.music().fade(Seconds(bad)).set("loudness", 0.1);
        tick.music().at(Beats(bad)).set("loudness", 0.1);
        tick.music().layer_volume("pad", bad as f32);
        tick.music().after(Seconds(bad)).layer("pad", false);
        tick.music().on_next(Beats(bad)).go_to("calm");
        tick.music().seek(Beats(bad));
        tick.music().repeat(Beats(bad)..Beats(2.0));
        tick.music().repeat(Beats(0.0)..Beats(bad));
        tick.music().change_speed(bad, Beats(0.0));
        tick.music().change_speed(1.5, Beats(bad));
        tick.music().speed(bad).play("song");
        tick.music().from(Beats(bad)).play("song");
        tick.listen_from(Vec2::splat(bad as f32));
        tick.play("tick").at(Beats(bad));
        tick.play("tick").on_next(Beats(bad));
        tick.play("tick").volume(bad as f32).pan(bad as f32);
        tick.play("tick").pitch(bad as f32).semitones(bad as f32);
        tick.play("tick").duck(bad as f32).place(Vec2::splat(bad as f32));
        { let voice = tick.play("tick").voice(); tick.voice(voice).at(Beats(bad)).stop(); };
        { let voice = tick.play("tick").voice(); tick.voice(voice).fade(Seconds(bad)).stop(); };
    };
    let song = song();
    for (code, call) in calls {
        for bad in BAD_NUMBERS {
            // This shows only if the test fails.
            println!("{code} with {bad}");
            assert_recovers(&song, |tick| call(tick, bad));
        }
    }
}

#[test]
fn a_sound_on_a_beat_that_never_comes_is_reported_and_takes_no_room() {
    for bad in BAD_NUMBERS {
        let mut rig = Rig::new(&[]).with_tick(0.25);

        // That is more than can be scheduled at once.
        rig.ask(0.1, |tick| {
            for _ in 0..20_000 {
                tick.play("tick").at(Beats(bad));
            }
        });
        rig.ask(0.2, |tick| _ = tick.play("tick").at(Beats(1.0)));
        rig.wait_to(0.6);

        assert_eq!(rig.ticks_heard(0.25), [0.5]);
        assert!(rig.mistakes[0].starts_with("\"tick\" will not be heard"));
    }
}
