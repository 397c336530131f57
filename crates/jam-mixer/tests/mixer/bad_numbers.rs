//! NaN and infinity, given as a time, a beat or a gain.

use crate::desk::{Desk, song_of};
use crate::mono;
use jam_mixer::jam_clock::{Beats, Seconds};
use jam_mixer::{Glide, Mixer, Play, Volume};

/// Each call's code, and a function that makes it.
macro_rules! calls {
    (|$mixer:ident, $bad:ident| $($call:expr;)*) => {
        [$((stringify!($call), (|$mixer, $bad| _ = $call) as fn(&mut Mixer, f64))),*]
    };
}

#[test]
fn no_bad_number_stays_in_the_mixer() {
    let calls = calls! { |mixer, bad|
        mixer.set_volume(Volume::Music, bad as f32);
        mixer.set_parameter("depth", Glide::to(bad as f32));
        mixer.set_parameter("depth", Glide::to(0.1).at(Seconds(bad)));
        mixer.set_parameter("depth", Glide::to(0.1).on_beat(Beats(bad)));
        mixer.set_parameter("depth", Glide::to(0.1).over(Seconds(bad)));
        mixer.set_listener([bad as f32; 2], Seconds(bad));
        mixer.play("sounds", Play::at(Seconds(bad)));
        mixer.play("sounds", Play::after(Seconds(bad)));
        mixer.play_on_beat("sounds", Beats(bad), Play::now());
        mixer.stop("sounds", Seconds(bad));
        mixer.edit_song(|map, _| map.set_speed(Beats(bad), 1.0));
        mixer.edit_song(|map, _| map.set_speed(Beats(bad), bad));
        mixer.edit_song(|map, _| map.move_to(Seconds(bad)));
        { mixer.pause(Seconds(bad)); mixer.resume() };
    };
    let manifest = "
        bpm = 120
        parameter.depth = { default = 1 }
        layer = [{ name = 'pad', file = '0', volume = { by = 'depth', curve = [[0, 0], [1, 1]] } }]";
    let song = song_of(manifest, &[mono(96_000, |_| 0.25)]);

    for (code, call) in calls {
        for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
            // This shows only if the test fails.
            println!("{code} with {bad}");
            let mut desk = Desk::new("");
            desk.add("sounds", mono(10, |_| 0.1), false);
            desk.play_song(&song, 1.0);
            desk.render(0.05);

            call(&mut desk.mixer, bad);
            let meanwhile = desk.render(0.05);
            desk.mixer.set_volume(Volume::Music, 1.0);
            let glide = Glide::to(0.5).at(Seconds(0.1));
            desk.mixer.set_parameter("depth", glide).unwrap();
            let after = desk.render(0.5);

            let level = after[after.len() - 1];
            assert!(meanwhile.iter().all(|sample| sample.is_finite()));
            assert!((level - 0.125).abs() < 0.01, "{level} after {code}: {bad}");
        }
    }
}
