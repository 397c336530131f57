//! Levels and the spectrum.

use crate::desk::{Desk, assert_near, song_of};
use crate::{mono, tone};
use jam_mixer::Volume;
use jam_mixer::jam_clock::Seconds;
use std::f64::consts::FRAC_1_SQRT_2;

/// A bass of 100 Hz all the time, and a lead of 2 kHz in the song's second second.
fn playing(speed: f64) -> Desk {
    let manifest = "
        bpm = 120
        layer = [{ name = 'bass', file = '0', volume = 0.5 }, { name = 'lead', file = '1' }]";
    let bass = mono(96_000, |frame| 0.4 * tone(100.0, frame));
    let lead = mono(96_000, |frame| {
        0.1 * tone(2000.0, frame) * f32::from(frame >= 48_000)
    });
    let mut desk = Desk::new("[bus.wind]");
    desk.play_song(&song_of(manifest, &[bass, lead]), speed);
    desk
}

#[test]
fn levels_are_those_of_the_moment_that_is_asked_for_and_not_of_the_one_being_mixed() {
    for speed in [1.0, 2.0] {
        let mut desk = playing(speed);
        desk.mixer.set_volume(Volume::Music, 0.5);
        desk.mixer.meters();
        desk.render(1.9);
        let meters = desk.mixer.meters();
        let entry = Seconds(1.0 / speed);
        let before = entry - Seconds(0.02);
        let after = entry + Seconds(0.02);

        assert_eq!(meters.layer_level("lead", before), 0.0);
        assert_near(
            meters.layer_level("lead", after),
            0.1 * FRAC_1_SQRT_2,
            0.001,
        );
        assert_near(
            meters.layer_level("bass", after),
            0.2 * FRAC_1_SQRT_2,
            0.005,
        );
        assert_eq!(meters.bus_level("wind", after), 0.0);
        let music = meters.bus_level("music", Seconds(0.3));
        assert_near(music, 0.2 * FRAC_1_SQRT_2, 0.01);
        assert_eq!(meters.bus_level("master", Seconds(0.3)), music / 2.0);
        assert_eq!(meters.bus_level("master", Seconds(9.0)), 0.0);
    }
}

#[test]
fn the_spectrum_has_each_note_at_its_level() {
    let mut desk = playing(1.0);
    desk.mixer.meters();
    desk.render(1.9);
    let early = desk.mixer.meters().spectrum(Seconds(0.5));
    let late = desk.mixer.meters().spectrum(Seconds(1.5));

    assert_near(early.level(30.0..170.0), 0.2 * FRAC_1_SQRT_2, 0.001);
    assert!(early.level(1000.0..20_000.0) < 0.0001);
    assert_near(late.level(1900.0..2100.0), 0.1 * FRAC_1_SQRT_2, 0.001);
    // The bands' powers add up to the whole.
    let power: f32 = late.bands(30).map(|level| level * level).sum();
    assert_near(power, (0.04 + 0.01) / 2.0, 0.0002);
}

#[test]
fn measuring_changes_nothing_that_is_heard() {
    let mut measured = playing(1.5);
    measured.mixer.meters();

    assert!(measured.stereo(4.0) == playing(1.5).stereo(4.0));
}
