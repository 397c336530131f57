use super::{PIECE_LENGTH, SAMPLE_RATE, Sound};
use std::f32::consts::TAU;

/// Eight notes of a quarter of a second each, in semitones above 220 Hz.
const TUNE: [u8; 8] = [0, 2, 4, 5, 7, 9, 11, 12];

/// Plays each note as a pure tone for the length of one piece.
fn play(notes: impl IntoIterator<Item = u8>) -> Sound {
    let mut samples = Vec::new();
    for note in notes {
        let hertz = 220.0 * (f32::from(note) / 12.0).exp2();
        for index in 0..PIECE_LENGTH {
            let time = index as f32 / SAMPLE_RATE as f32;
            samples.push(0.5 * (TAU * hertz * time).cos());
        }
    }
    Sound { samples }
}

fn silence(seconds: f64) -> Sound {
    let samples = vec![0.0; (seconds * SAMPLE_RATE as f64) as usize];
    Sound { samples }
}

fn join(sounds: &[Sound]) -> Sound {
    let samples = sounds.iter().flat_map(|sound| &sound.samples);
    Sound {
        samples: samples.copied().collect(),
    }
}

#[test]
fn a_tune_is_found_in_itself_at_another_volume() {
    let mut quiet = play(TUNE);
    for sample in &mut quiet.samples {
        *sample *= 0.1;
    }
    assert_eq!(quiet.seconds_found_in(&play(TUNE)), 2.0);
}

#[test]
fn gaps_cost_nothing_and_a_skip_costs_only_what_it_skips() {
    // The third gap takes the place of the notes 7 and 9.
    let heard = join(&[
        silence(0.123),
        play([0, 2]),
        silence(0.011),
        play([4, 5]),
        silence(0.6),
        play([11, 12]),
    ]);
    assert_eq!(heard.seconds_found_in(&play(TUNE)), 1.5);
}

#[test]
fn other_notes_are_not_found() {
    let black_keys = play([1, 3, 6, 8, 10, 13, 15, 18]);
    assert_eq!(black_keys.seconds_found_in(&play(TUNE)), 0.0);
}

#[test]
fn notes_in_the_wrong_order_or_a_stuck_note_count_as_one_piece() {
    let backwards = play(TUNE.into_iter().rev());
    let stuck = play([4; 8]);
    assert_eq!(backwards.seconds_found_in(&play(TUNE)), 0.25);
    assert_eq!(stuck.seconds_found_in(&play(TUNE)), 0.25);
}

#[test]
fn silence_is_never_found_and_holds_nothing() {
    let tune_with_a_rest = join(&[play(TUNE), silence(2.0)]);
    assert_eq!(silence(2.0).seconds_found_in(&tune_with_a_rest), 0.0);
    assert_eq!(play(TUNE).seconds_found_in(&silence(2.0)), 0.0);
    assert_eq!(play(TUNE).seconds_found_in(&Sound::default()), 0.0);
}

#[test]
fn a_sound_that_stutters_has_no_pieces() {
    let mut stuttering = play(TUNE);
    for fifth_of_a_second in stuttering.samples.chunks_mut(SAMPLE_RATE / 5) {
        fifth_of_a_second[..100].fill(0.0);
    }
    assert_eq!(stuttering.unbroken_seconds(), 0.0);
}
