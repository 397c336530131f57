//! The tour's stages.

use super::*;
use crate::bot::{Marcher, Skill};
use crate::rules::tour::{self, Course, STAGES};
use crate::rules::{Mode, Progress, Screen, Stars};

/// A game that starts at a stage.
fn at_stage(name: &str) -> Sim<Lemmings> {
    let index = STAGES.iter().position(|&stage| stage == name).unwrap();
    Sim::new(Lemmings::default(), 1)
        .skipping_title()
        .with_option("stage", index as f64 + 1.0)
}

/// Waits for the stage's song, and so for its run to begin.
fn begun(mut sim: Sim<Lemmings>) -> Sim<Lemmings> {
    sim.run_until(Seconds(0.1), |game| game.playing.is_some());
    assert_eq!(sim.game().stage_fault, None);
    sim
}

fn course_of(sim: &Sim<Lemmings>) -> &Course {
    run_of(sim).world.course().unwrap()
}

#[test]
fn every_stage_fits_its_score_and_is_proved_fair() {
    let fault_of = |name| {
        at_stage(name)
            .run_to(Seconds(0.1))
            .game()
            .stage_fault
            .clone()
    };

    let faults: Vec<String> = STAGES.into_iter().filter_map(fault_of).collect();

    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_bot_wins_the_three_stars_of_every_stage_and_hears_its_ending() {
    for (index, name) in STAGES.into_iter().enumerate() {
        let sim = at_stage(name).with_bot(Marcher::new(Skill::FLAWLESS, 0));
        let mut sim = begun(sim.verifying(Lemmings::default()));

        assert!(sim.run_until(Seconds(90.0), is_over), "{name}");
        sim.run_to(sim.time() + Seconds(1.5));

        let stars = sim.context().save::<Progress>().stars(index);
        assert_eq!(stars, Stars([true; 3]), "{name}: {:?}", run_of(&sim).end());
        assert_eq!(sim.context().music().section(), Some("ending"));
        assert_eq!(sim.best("rows"), 0.0);
    }
}

#[test]
fn a_stage_that_is_unfair_or_does_not_fit_its_score_is_refused_with_its_row() {
    let sim = begun(at_stage("waltz"));
    let song = &sim.context().song(&tour::song_of(1)).unwrap().plan;
    let fault_of = |kind, cells, notes| {
        let meadow = "{ kind = 'meadow', cells = '...........' }";
        let text = format!(
            "title = ''\nidea = ''\ncountry = 'farm'\n\
             lanes = [{meadow}, {{ kind = '{kind}', cells = '{cells}', notes = '{notes}' }}, {meadow}]"
        );
        let stage = Arc::new(toml::from_str(&text).unwrap());
        Course::new(1, stage, song).err().unwrap_or_default()
    };

    assert_eq!(fault_of("pads", "...x...x...", "bass"), "");
    let no_way = "waltz: there is not always a way from row 0 to 2";
    assert_eq!(fault_of("pads", "...x...x...", "hops"), no_way);
    let no_notes = "waltz, row 1: its song has no notes called \"tuba\"";
    assert_eq!(fault_of("cars", "o...", "tuba"), no_notes);
    assert!(fault_of("pads", "xxx", "bass").ends_with("it needs 11 cells, not 3"));
    assert!(fault_of("logs", "o...", "bass").contains("runs of 2 to 3"));
}

#[test]
fn lanes_move_on_the_scores_own_notes() {
    let first_stream = |name| {
        let sim = begun(at_stage(name));
        let streams = course_of(&sim).lanes.iter().find_map(|lane| match lane {
            Lane::Road { stream, .. } | Lane::Logs(stream) => Some(stream.clone()),
            _ => None,
        });
        streams.unwrap()
    };

    let logs = first_stream("waltz");
    let steps: Vec<i64> = (0..10).filter(|&beat| logs.steps_on(beat)).collect();
    assert_eq!(steps, [0, 3, 6, 9]);
    assert!(!logs.notes.unwrap().is_off_beat);
    assert!(first_stream("off-beat").notes.unwrap().is_off_beat);

    // The marsh's tune starts G, G, A flat, B flat, and G is the third of its nine pitches.
    let marsh = begun(at_stage("marsh"));
    let pads = |beat| !course_of(&marsh).lanes[4].ground(beat).deadly & 0x7ff;
    assert_eq!(
        [0, 1, 2, 3].map(pads),
        [2, 2, 3, 4].map(|left| 0b111 << left)
    );
}

#[test]
fn a_rest_needs_no_press_and_a_press_in_it_is_a_miss_that_moves_nothing() {
    // Its second bar has three hops, and then a rest.
    let flow_after = |song_beats: &[i32]| {
        let mut sim = begun(at_stage("stop-time"));
        for &beat in song_beats {
            let act = if beat == 7 { Act::Up } else { Act::Flourish };
            sim.tap(act, Beats(beat.into()));
        }
        sim.run_to(Beats(8.4));
        assert_eq!(run_of(&sim).rows(), 0);
        run_of(&sim).player().flow.combo
    };

    assert_eq!(flow_after(&[0, 1, 2, 3, 4, 5, 6, 8]), 8);
    assert_eq!(flow_after(&[0, 1, 2, 3, 4, 5, 6, 7, 8]), 1);
}

#[test]
fn a_star_opens_the_next_stage_and_a_locked_one_does_not_start() {
    let mut sim = Sim::new(Lemmings::default(), 1).with_bot(Marcher::new(Skill::FLAWLESS, 0));
    sim.step();
    tap_each(&mut sim, &[Mode::Tour.card(), Act::Flourish]);

    tap_each(&mut sim, &[Act::Right, Act::Flourish, Act::Left, Act::Left]);
    assert_eq!(sim.game().scenes.current(), Screen::Stages);
    tap_each(&mut sim, &[Act::Stage(0), Act::Flourish]);
    assert!(sim.run_until(Seconds(90.0), is_over));
    assert!(sim.context().save::<Progress>().is_open(1));
    assert!(!sim.context().save::<Progress>().is_open(2));

    // The bot presses "Next".
    sim.run_to(sim.time() + Seconds(5.0));
    assert_eq!(course_of(&sim).index, 1);
}
