//! Judging a chart. A beat is a second.

use jam_rhythm::jam_chart::{Note, NoteKind, Track};
use jam_rhythm::jam_clock::{Beats, Seconds, TempoMap};
use jam_rhythm::{ChartJudge, Grade, NoteState, Outcome, Verdict};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use Grade::*;
use Outcome::*;

const TICK: f64 = 1.0 / 120.0;

fn map() -> TempoMap {
    TempoMap::new(60.0).unwrap()
}

fn tap(beat: f64, lane: u8) -> Note {
    Note::tap(Beats(beat), lane)
}

fn long(kind: NoteKind, beat: f64, length: f64) -> Note {
    let mut note = Note::hold(Beats(beat), 0, Beats(length));
    note.kind = kind;
    note
}

/// A press on a lane, from one time to another.
struct Touch(usize, f64, f64);

fn taps(lane: usize, times: &[f64]) -> Vec<Touch> {
    times.iter().map(|&time| Touch(lane, time, time)).collect()
}

/// Plays the first five seconds, a tick at a time.
fn play(judge: &mut ChartJudge, notes: &[Note], touches: &[Touch]) -> Vec<Verdict> {
    let track = Track::new("test", notes.iter().copied());
    let mut verdicts = Vec::new();
    for tick in 0..600 {
        let times = f64::from(tick) * TICK..f64::from(tick + 1) * TICK;
        for &Touch(lane, down, up) in touches {
            if times.contains(&down) {
                judge.press(lane, Seconds(down));
            }
            if times.contains(&up) {
                judge.release(lane, Seconds(up));
            }
        }
        verdicts.extend(judge.update(&track, 4, &map(), Seconds(times.end)));
    }
    verdicts
}

fn outcomes(notes: &[Note], touches: &[Touch]) -> Vec<(Outcome, Grade)> {
    let verdicts = play(&mut ChartJudge::default(), notes, touches);
    verdicts
        .iter()
        .map(|verdict| (verdict.outcome, verdict.grade))
        .collect()
}

/// The beat of the note that each hit took.
fn notes_hit(notes: &[Note], touches: &[Touch]) -> Vec<f64> {
    let verdicts = play(&mut ChartJudge::default(), notes, touches);
    let hits = verdicts.iter().filter(|verdict| verdict.outcome == Hit);
    hits.map(|verdict| verdict.note.unwrap().beat.0).collect()
}

#[test]
fn each_note_of_a_chord_is_graded_and_the_last_has_the_chords_grade() {
    let touches = [Touch(2, 0.99, 1.1), Touch(0, 1.07, 1.1)];

    let verdicts = play(
        &mut ChartJudge::default(),
        &[tap(1.0, 0), tap(1.0, 2)],
        &touches,
    );

    let seen: Vec<_> = verdicts
        .iter()
        .map(|verdict| (verdict.lane, verdict.grade, verdict.chord))
        .collect();
    assert_eq!(seen, [(2, Perfect, None), (0, Great, Some(Great))]);
}

#[test]
fn a_press_on_the_wrong_lane_is_stray_and_one_in_a_rest_is_not_judged() {
    assert_eq!(
        outcomes(&[tap(1.0, 0)], &taps(1, &[0.2, 1.0, 3.0])),
        [(Stray, Miss), (Missed, Miss)]
    );
}

#[test]
fn in_a_dense_run_a_player_who_is_early_or_late_stays_in_step() {
    let beats = [1.0, 1.08, 1.16, 1.24];
    let run = beats.map(|beat| tap(beat, 0));

    for error in [-0.07, 0.0, 0.05] {
        assert_eq!(
            notes_hit(&run, &taps(0, &beats.map(|beat| beat + error))),
            beats
        );
    }
}

#[test]
fn in_a_dense_run_a_skipped_note_or_a_doubled_press_costs_only_itself() {
    let beats = [1.0, 1.08, 1.16, 1.24];
    let run = beats.map(|beat| tap(beat, 0));

    assert_eq!(
        notes_hit(&run, &taps(0, &[1.0, 1.16, 1.24])),
        [1.0, 1.16, 1.24]
    );
    let doubled = outcomes(&run, &taps(0, &[1.0, 1.015, 1.08, 1.16, 1.24]));
    assert_eq!(
        doubled,
        [
            (Hit, Perfect),
            (Stray, Miss),
            (Hit, Perfect),
            (Hit, Perfect),
            (Hit, Perfect)
        ]
    );
}

#[test]
fn a_hold_must_be_kept_until_its_end_is_within_reach() {
    let end_of =
        |up| outcomes(&[long(NoteKind::Hold, 1.0, 2.0)], &[Touch(0, 1.0, up)])[1..].to_vec();

    assert_eq!(end_of(2.8), [(Dropped, Miss)]);
    assert_eq!(end_of(2.9), [(Held, Perfect)]);
    assert_eq!(end_of(4.0), [(Held, Perfect)]);
}

#[test]
fn a_release_can_be_graded_as_a_press_is() {
    let grade_of = |up| {
        let mut judge = ChartJudge::default().grading_releases();
        play(
            &mut judge,
            &[long(NoteKind::Hold, 1.0, 2.0)],
            &[Touch(0, 1.0, up)],
        )[1]
        .grade
    };

    assert_eq!(
        [2.8, 2.9, 3.0, 3.06, 4.0].map(grade_of),
        [Miss, Okay, Perfect, Great, Miss]
    );
}

#[test]
fn a_roll_needs_presses_all_the_way() {
    let roll = [long(NoteKind::Roll, 1.0, 1.0)];

    assert_eq!(
        outcomes(&roll, &taps(0, &[1.0, 1.3, 1.6, 1.9, 2.1])),
        [(Hit, Perfect), (Held, Perfect)]
    );
    assert_eq!(
        outcomes(&roll, &[Touch(0, 1.0, 3.0)]),
        [(Hit, Perfect), (Dropped, Miss)]
    );
}

#[test]
fn a_mine_goes_off_under_a_press_or_a_resting_finger() {
    let mine = [long(NoteKind::Mine, 2.0, 0.0)];

    assert_eq!(outcomes(&mine, &[]), []);
    assert_eq!(outcomes(&mine, &taps(0, &[2.05])), [(Mine, Miss)]);
    assert_eq!(outcomes(&mine, &[Touch(0, 1.0, 3.0)]), [(Mine, Miss)]);
}

#[test]
fn the_tally_has_the_combo_the_accuracy_and_the_errors() {
    let notes = [1.0, 2.0, 3.0, 4.0].map(|beat| tap(beat, 0));
    let mut judge = ChartJudge::default();

    play(&mut judge, &notes, &taps(0, &[1.0, 2.06, 3.88]));

    let tally = judge.tally();
    assert_eq!(
        [Perfect, Great, Okay, Miss].map(|grade| tally.notes(grade)),
        [1; 4]
    );
    assert_eq!(
        (tally.combo(), tally.best_combo(), tally.accuracy()),
        (1, 2, 0.5)
    );
    assert_eq!(tally.histogram(5), [1, 0, 1, 1, 0]);
    assert!((tally.mean_error().0 + 0.02).abs() < 1e-9);
    let shown = judge.notes_in(&map(), Beats(2.5)..Beats(9.0));
    assert_eq!(
        shown,
        [(notes[2], NoteState::Failed), (notes[3], NoteState::Done)]
    );
}

#[test]
fn midi_keys_are_dealt_out_to_the_lanes_from_the_lowest() {
    let keys = [60, 62, 64, 65, 67];
    let mut notes = Vec::from_iter(
        (1..)
            .zip(keys)
            .map(|(beat, key)| tap(f64::from(beat) / 2.0, key)),
    );
    // This falls on the same lane as the first, and at once.
    notes.push(tap(0.5, 67));

    let verdicts = play(&mut ChartJudge::default(), &notes, &[]);

    assert_eq!(
        Vec::from_iter(verdicts.iter().map(|verdict| verdict.lane)),
        [0, 1, 2, 3, 0]
    );
}

fn any_notes() -> impl Strategy<Value = Vec<Note>> {
    let kinds = [
        NoteKind::Tap,
        NoteKind::Hold,
        NoteKind::Roll,
        NoteKind::Mine,
    ];
    let note =
        (0..192_u32, 0..7_u8, 1..100_u32, 0..4_usize).prop_map(move |(row, lane, rows, kind)| {
            let mut note = Note::hold(
                Beats(f64::from(row) / 48.0),
                lane,
                Beats(f64::from(rows) / 48.0),
            );
            note.kind = kinds[kind];
            note
        });
    prop::collection::vec(note, 1..60)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 64,
        ..Default::default()
    })]

    #[test]
    fn the_bot_plays_any_looping_chart_perfectly(notes in any_notes(), bpm in 60.0..400.0) {
        let track = Track::new("any", notes);
        let map = TempoMap::new(bpm).unwrap().with_loop(Beats(4.0)).unwrap().starting_at(Seconds(0.1), 1.0);
        let mut judge = ChartJudge::default();
        judge.update(&track, 4, &map, Seconds(0.0));

        for tick in 0..600 {
            let times = Seconds(f64::from(tick) * TICK)..Seconds(f64::from(tick + 1) * TICK);
            for input in judge.perfect_inputs(&map, times.clone()) {
                if input.is_press {
                    judge.press(input.lane, input.time);
                } else {
                    judge.release(input.lane, input.time);
                }
            }
            for verdict in judge.update(&track, 4, &map, times.end) {
                prop_assert_eq!(verdict.grade, Perfect, "{:?}", verdict);
            }
        }
    }

    #[test]
    fn whatever_is_pressed_each_note_gets_one_verdict_and_each_hit_hold_one_more(
        notes in any_notes(),
        touches in prop::collection::vec((0..4_usize, 0.0..4.0, 0.0..0.5), 0..80),
    ) {
        let notes: Vec<Note> = notes.into_iter().filter(|note| note.end() < Beats(4.5)).collect();
        let touches: Vec<_> = touches.into_iter().map(|(lane, down, length): (_, f64, f64)| Touch(lane, down, down + length)).collect();
        let mut judge = ChartJudge::default();

        let verdicts = play(&mut judge, &notes, &touches);

        let shown = judge.notes_in(&map(), Beats(0.0)..Beats(5.0));
        for (note, _) in shown.into_iter().filter(|(note, _)| note.kind != NoteKind::Mine) {
            let of_note = verdicts.iter().filter(|verdict| verdict.note == Some(note));
            let outcomes: Vec<Outcome> = of_note.map(|verdict| verdict.outcome).collect();
            let is_right = match outcomes[..] {
                [Missed] => true,
                [Hit] => !note.is_long(),
                [Hit, Held | Dropped] => note.is_long(),
                _ => false,
            };
            prop_assert!(is_right, "{:?}: {:?}", note, outcomes);
        }
    }
}
