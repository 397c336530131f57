//! Parameters, layers' volumes, and the processors of a song.

use crate::desk::{Desk, assert_near, clicks, frames, rms, song_of};
use crate::{largest_step, mono, peak, tone};
use jam_mixer::jam_clock::{Beats, Seconds};
use jam_mixer::{Glide, Playback, Song};

/// A song whose one layer is 0.5 times `depth`, which is 0.5 at first.
fn following_song() -> Song {
    let manifest = "
        bpm = 120
        parameter.depth = { default = 0.5, glide_ms = 200 }
        layer = [{ name = 'pad', file = '0', volume = { by = 'depth', curve = [[0, 0], [1, 1]] } }]";
    song_of(manifest, &[mono(96_000, |_| 0.5)])
}

#[test]
fn a_glide_starts_on_its_beat_even_if_the_speed_changes_and_takes_its_time() {
    let mut desk = Desk::new(
        "parameter.depth.glide_ms = 200
        bus.sounds.volume = { by = 'depth', curve = [[0, 0], [1, 1]] }",
    );
    desk.play_song(
        &song_of(
            "bpm = 120\nlayer = [{ name = 'a', file = '0' }]",
            &[mono(96_000, |_| 0.0)],
        ),
        1.0,
    );
    desk.play_loop("sounds", mono(100, |_| 0.5));
    desk.mixer
        .set_parameter("depth", Glide::to(1.0).on_beat(Beats(4.0)))
        .unwrap();
    desk.mixer
        .edit_song(|map, _| map.set_speed(Beats(2.0), 2.0));

    let out = desk.render(2.0);

    assert_eq!(out[frames(1.5)], 0.0);
    assert_near(out[frames(1.6)], 0.25, 1e-5);
    assert_eq!(out[frames(1.7)], 0.5);
}

#[test]
fn a_layer_follows_its_curve_and_the_value_lasts_into_the_next_song() {
    let mut desk = Desk::new("");
    desk.play_song(&following_song(), 1.0);
    assert_eq!(desk.render(0.1)[100], 0.25);

    // Past the end of the curve nothing changes.
    desk.mixer.set_parameter("depth", Glide::to(1.5)).unwrap();
    let out = desk.render(0.3);
    // The mixer is 64 frames ahead of its output.
    assert_near(out[frames(0.05) + 64], 0.375, 1e-6);
    assert_eq!(out[frames(0.11)], 0.5);

    let next = following_song();
    let map = next.plan().map().clone().starting_at(Seconds(0.5), 1.0);
    desk.mixer.play_song(&next, Playback::new(map));
    assert_eq!(desk.render(0.5)[frames(0.4)], 0.5);
    let error = desk
        .mixer
        .set_parameter("deep", Glide::to(0.0))
        .unwrap_err();
    assert!(error.to_string().ends_with(r#"Did you mean "depth"?"#));
}

#[test]
fn a_parameter_that_is_set_all_the_time_moves_smoothly_for_as_long_as_it_is() {
    let mut desk = Desk::new("");
    desk.play_song(&following_song(), 1.0);
    let mut out = Vec::new();
    for tick in 0..1200 {
        let value = f32::from(tick % 200 < 100);
        desk.mixer.set_parameter("depth", Glide::to(value)).unwrap();
        desk.mixer.maintain();
        out.extend(desk.render(1.0 / 120.0));
    }

    // A whole glide moves 0.5 in 9,600 frames.
    assert!(largest_step(&out) < 1.01 * 0.5 / 9600.0);
    assert_near(out[frames(9.16)], 0.5, 0.01);
    assert_near(out[frames(9.99)], 0.0, 0.01);
}

#[test]
fn a_layers_own_volume_multiplies_its_fades_and_its_curve() {
    let mut desk = Desk::new("");
    desk.play_song(&following_song(), 1.0);
    let mixer = &mut desk.mixer;
    mixer.set_layer_volume("pad", Glide::to(0.5)).unwrap();
    mixer
        .fade_layer("pad", 0.0, Seconds(0.2), Seconds(0.0))
        .unwrap();
    mixer
        .fade_layer("pad", 1.0, Seconds(0.4), Seconds(0.0))
        .unwrap();

    let out = desk.render(0.6);

    assert_eq!(
        [0.1, 0.3, 0.5].map(|at| out[frames(at)]),
        [0.125, 0.0, 0.125]
    );
}

#[test]
fn a_parameter_asks_for_sections() {
    let manifest = "
        bpm = 120
        parameter.danger.sections = [[0, 'calm'], [0.6, 'chase']]
        layer = [{ name = 'a' }]
        section = [
            { name = 'calm', bars = 1, files.a = '0' },
            { name = 'chase', bars = 1, files.a = '1' },
        ]";
    let mut desk = Desk::new("");
    desk.play_song(
        &song_of(manifest, &[0.25, 0.5].map(|level| mono(96_000, |_| level))),
        1.0,
    );
    for (beat, value) in [(1.0, 0.5), (5.0, 0.6), (12.0, -3.0)] {
        let glide = Glide::to(value).on_beat(Beats(beat));
        desk.mixer.set_parameter("danger", glide).unwrap();
    }

    let out = desk.render(8.0);

    assert_eq!(
        [1.0, 3.0, 5.0, 7.0].map(|at| out[frames(at)]),
        [0.25, 0.25, 0.5, 0.25]
    );
}

#[test]
fn a_processor_works_on_its_own_layers_at_any_speed() {
    let manifest = "
        bpm = 120
        layer = [{ name = 'low', file = '0' }, { name = 'high', file = '1' }]
        processor = [
            { kind = 'eq', hz = 100, gain_db = -6.0206, q = 4 },
            { kind = 'highpass', hz = 20000, layers = ['high'] },
        ]";
    let layers = [100.0, 1000.0].map(|hz| mono(96_000, |frame| 0.2 * tone(hz, frame)));
    for speed in [1.0, 1.5] {
        let mut desk = Desk::new("");
        desk.play_song(&song_of(manifest, &layers), speed);
        let out = desk.render(1.0).split_off(frames(0.5));

        // The high layer is gone, and the low one is halved.
        assert_near(rms(&out), 0.1 / 2_f64.sqrt(), 0.004);
    }
}

#[test]
fn one_layer_can_duck_another() {
    let manifest = "
        bpm = 120
        layer = [{ name = 'pad', file = '0' }, { name = 'kick', file = '1' }]
        [[processor]]
        kind = 'compressor'
        layers = 'pad'
        sidechain = 'kick'
        threshold_db = -40
        ratio = 100";
    let kick = mono(96_000, |frame| if frame < 48_000 { 0.0 } else { 0.1 });
    let mut desk = Desk::new("");
    desk.play_song(&song_of(manifest, &[mono(96_000, |_| 0.5), kick]), 1.0);

    let out = desk.render(2.0);

    assert_eq!(out[frames(0.9)], 0.5);
    assert_near(out[frames(1.9)], 0.1 + 0.05, 0.002);
}

#[test]
fn each_songs_tail_rings_on_after_it_however_many_songs_there_are() {
    let manifest = "
        bpm = 120
        layer = [{ name = 'a', file = '0' }]
        processor = [{ kind = 'echo', beats = 0.5, feedback = 0 }]";
    let mut desk = Desk::new("");
    for round in 0..20 {
        let song = song_of(
            manifest,
            &[mono(96_000, |frame| 0.5 * f32::from(frame == 0))],
        );
        let start = Seconds(0.5 * f64::from(round) + 0.1);
        let map = song.plan().map().clone().starting_at(start, 1.0);
        desk.mixer.play_song(&song, Playback::new(map));
        desk.mixer.stop_song(start + Seconds(0.1), Seconds(0.0));

        let expected = [(frames(0.1), 0.5), (frames(0.35), 0.25)];
        assert_eq!(clicks(&desk.render(0.5), 0.001), expected);
    }
    assert_eq!(peak(&desk.render(0.5)), 0.0);
}
