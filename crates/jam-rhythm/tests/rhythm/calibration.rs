use jam_rhythm::jam_clock::Seconds;
use jam_rhythm::{Calibration, CalibrationError};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

/// A player who hears everything `delay` late, reacts to the lone clicks, and keeps the steady beat within `wobble`.
fn round(delay: f64, reaction: f64, wobble: f64) -> Calibration {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut calibration = Calibration::new(Seconds(5.0));
    for click in calibration.clicks() {
        let reaction = if click < calibration.steady_start() {
            reaction
        } else {
            0.0
        };
        calibration.tap(click + Seconds(delay + reaction + rng.random_range(-wobble..wobble)));
    }
    calibration
}

#[test]
fn any_offset_within_a_second_is_found_though_it_exceeds_a_beat() {
    for delay in [-0.95, -0.2, 0.0, 0.04, 0.375, 0.65, 0.98] {
        for reaction in [0.0, 0.25, 0.4] {
            let offset = round(delay, reaction, 0.025).offset().unwrap();
            assert!(
                (offset.0 - delay).abs() < 0.01,
                "{delay} s was taken for {offset:?}"
            );
        }
    }
}

#[test]
fn stray_taps_are_ignored() {
    let mut calibration = round(0.1, 0.2, 0.01);
    for stray in [4.1, 7.15, 9.4] {
        calibration.tap(calibration.steady_start() + Seconds(stray));
    }
    assert!((calibration.offset().unwrap().0 - 0.1).abs() < 0.005);
}

#[test]
fn taps_that_cannot_be_trusted_are_refused() {
    assert_eq!(
        round(0.1, 0.2, 0.3).offset(),
        Err(CalibrationError::Scattered)
    );
    assert_eq!(
        round(1.15, 0.1, 0.01).offset(),
        Err(CalibrationError::TooLarge)
    );
    assert_eq!(
        Calibration::new(Seconds(0.0)).offset(),
        Err(CalibrationError::TooFewTaps)
    );
}
