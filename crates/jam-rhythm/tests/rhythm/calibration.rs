use jam_rhythm::jam_clock::Seconds;
use jam_rhythm::{Calibration, CalibrationError};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

/// A simulated player. Times are in seconds.
struct Player {
    /// How late they hear each click.
    latency: f64,
    /// How long they take to react to a sparse click. They foresee the steady ones.
    reaction: f64,
    /// Each tap is up to this much early or late, at random.
    wobble: f64,
}

impl Player {
    /// Taps once for every click of a round.
    fn play_round(&self) -> Calibration {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
        let mut calibration = Calibration::new(Seconds(5.0));
        for click in calibration.clicks() {
            let is_sparse = click < calibration.steady_start();
            let reaction = if is_sparse { self.reaction } else { 0.0 };
            let wobble = rng.random_range(-self.wobble..self.wobble);
            calibration.tap(click + Seconds(self.latency + reaction + wobble));
        }
        calibration
    }
}

#[test]
fn any_offset_within_a_second_is_found_though_it_exceeds_a_beat() {
    for latency in [-0.95, -0.2, 0.0, 0.04, 0.375, 0.65, 0.98] {
        for reaction in [0.0, 0.25, 0.4] {
            let player = Player {
                latency,
                reaction,
                wobble: 0.025,
            };

            let offset = player.play_round().offset().unwrap();

            assert!(
                (offset.0 - latency).abs() < 0.01,
                "{latency} s was taken for {offset:?}"
            );
        }
    }
}

#[test]
fn stray_taps_are_ignored() {
    let player = Player {
        latency: 0.1,
        reaction: 0.2,
        wobble: 0.01,
    };
    let mut calibration = player.play_round();

    for stray in [4.1, 7.15, 9.4] {
        calibration.tap(calibration.steady_start() + Seconds(stray));
    }

    let offset = calibration.offset().unwrap();
    assert!((offset.0 - player.latency).abs() < 0.005);
}

#[test]
fn uneven_taps_are_refused() {
    let player = Player {
        latency: 0.1,
        reaction: 0.2,
        wobble: 0.3,
    };
    let calibration = player.play_round();
    assert_eq!(calibration.offset(), Err(CalibrationError::Scattered));
}

#[test]
fn an_offset_of_more_than_a_second_is_refused() {
    let player = Player {
        latency: 1.15,
        reaction: 0.1,
        wobble: 0.01,
    };
    let calibration = player.play_round();
    assert_eq!(calibration.offset(), Err(CalibrationError::TooLarge));
}

#[test]
fn a_round_with_no_taps_is_refused() {
    let calibration = Calibration::new(Seconds(0.0));
    assert_eq!(calibration.offset(), Err(CalibrationError::TooFewTaps));
}
