//! Notes as events, and judging them, while the song changes course.

use crate::random_song::{Overlaps, jump_now_and_then, meddle_now_and_then, random_song};
use crate::rig::Rig;
use crate::stems::song_with_chart;
use jam_sim::jam_clock::{Beats, Seconds};
use jam_sim::jam_mixer::Song;
use jam_sim::jam_rhythm::{ChartJudge, Grade, Outcome};
use jam_sim::{Input, Pad, Recording, Runner, SongInfo};

const LANES: [Pad; 4] = [Pad::Left, Pad::Down, Pad::Up, Pad::Right];

/// A loop of one bar, with one of `rows` on each beat.
fn song(rows: &str) -> Song {
    let steps = format!(
        "#BPMS:0=120;#NOTES:steps::::: \n{};",
        rows.replace(' ', "\n")
    );
    song_with_chart(
        "chart = 'a.sm'\nlayer = [{ name = 'pad', file = '0.1 for 2' }]",
        &steps,
    )
}

#[test]
fn a_saved_chart_takes_over_and_cancels_the_early_notes_that_it_lacks() {
    let mut rig = Rig::new(&[("a", &song("1000 0100 0010 0001"))]);
    let edited = song("1000 0100 1000 0001");
    let info = SongInfo::new("a", "a", edited.plan().clone());
    rig.runner.send(Seconds(0.7), Input::song("a", info));
    let mut delivered = Vec::new();
    let mut cancelled = Vec::new();

    for _ in 0..170 {
        rig.runner.tick(|tick| {
            let notes = tick.notes("steps").early(Beats(1.0));
            cancelled.extend(
                notes
                    .clone()
                    .cancelled()
                    .map(|note| (note.beat.0, note.lane)),
            );
            delivered.extend(notes.map(|note| (note.beat.0, note.lane)));
        });
    }

    assert_eq!(
        delivered,
        [(0.0, 0), (1.0, 1), (2.0, 2), (2.0, 0), (3.0, 3)]
    );
    assert_eq!(cancelled, [(2.0, 2)]);
}

#[test]
fn a_song_that_is_stopped_has_no_more_notes_to_deliver_show_or_miss() {
    let mut rig = Rig::new(&[("a", &song("1000 0100 0010 0001"))]);
    let mut judge = ChartJudge::default();
    let mut delivered = 0;

    rig.run_to(0.1, |tick| _ = tick.judge(&mut judge, "steps", &LANES));
    rig.ask(0.2, |tick| tick.music().at(Beats(3.0)).stop());
    assert_eq!(
        rig.runner
            .context()
            .notes("steps", Beats(0.5)..Beats(9.0))
            .len(),
        2
    );
    rig.run_to(4.0, |tick| {
        delivered += tick.notes("steps").count();
        tick.judge(&mut judge, "steps", &LANES);
    });

    assert_eq!((delivered, judge.tally().count(Outcome::Missed)), (2, 3));
    assert_eq!(rig.mistakes, [""; 0]);
}

#[test]
fn a_queued_songs_notes_come_early_in_the_beats_that_are_counted() {
    let mut rig = Rig::new(&[
        ("a", &song("0000 0000 0000 1000")),
        ("b", &song("0001 0000 0000 0000")),
    ]);
    let mut delivered = Vec::new();

    rig.ask(0.1, |tick| tick.music().on_next(Beats(4.0)).play("b"));
    rig.run_to(2.5, |tick| {
        delivered.extend(
            tick.notes("steps")
                .early(Beats(2.0))
                .map(|note| (note.beat.0, note.lane)),
        )
    });

    assert_eq!(delivered, [(3.0, 0), (4.0, 3)]);
}

#[test]
fn a_track_that_no_song_has_is_a_mistake() {
    let mut rig = Rig::new(&[("a", &song("1000"))]);

    rig.ask(0.1, |tick| tick.notes("step").count());

    assert!(
        rig.mistakes[0].contains("\"step\"") && rig.mistakes[0].contains("steps"),
        "{:?}",
        rig.mistakes
    );
}

/// In a random song, the track "marker" has a note where the marker is, and "steps" has many.
#[test]
fn notes_come_exactly_as_markers_do_through_any_jumps_and_speeds() {
    let mut count = 0;
    for seed in 0..24 {
        let (song, manifest) = random_song(seed, Overlaps::All);
        let mut rig = Rig::with_seed(&[("song", &song)], seed).with_tick(0.1);
        let lead = Beats([0.0, 2.0, 9.0][seed as usize % 3]);
        let rounded = |beat: Beats| (beat.0 * 1e6).round();

        for _ in 0..15 * 120 {
            rig.tick(|tick| {
                let notes = tick.notes("marker").early(lead);
                let markers = tick.markers("m").early(lead);
                let gone = Vec::from_iter(notes.clone().cancelled().map(|note| rounded(note.beat)));
                assert_eq!(
                    gone,
                    Vec::from_iter(markers.clone().cancelled().map(|mark| rounded(mark.beat))),
                    "seed {seed}\n{manifest}"
                );
                let come = Vec::from_iter(notes.map(|note| rounded(note.beat)));
                assert_eq!(
                    come,
                    Vec::from_iter(markers.map(|mark| rounded(mark.beat))),
                    "seed {seed}\n{manifest}"
                );
                count += come.len();
                jump_now_and_then(tick);
                meddle_now_and_then(tick);
            });
        }
    }
    assert!(count > 200, "{count}");
}

#[test]
fn the_stock_bot_is_perfect_through_any_jumps_and_speeds_and_a_replay_agrees() {
    for seed in 0..12 {
        let (song, manifest) = random_song(seed, Overlaps::All);
        let mut runner = Rig::with_seed(&[], seed).runner;
        runner.send(
            Seconds(0.0),
            Input::song("song", SongInfo::new("", "", song.plan().clone())),
        );
        let play = |runner: &mut Runner<Pad>, judge: &mut ChartJudge| {
            runner.tick(|tick| {
                if tick.is_first() {
                    tick.music().play("song");
                }
                for verdict in tick.judge(judge, "steps", &LANES) {
                    assert_eq!(
                        verdict.grade,
                        Grade::Perfect,
                        "seed {seed}: {verdict:?}\n{manifest}"
                    );
                }
                jump_now_and_then(tick);
                meddle_now_and_then(tick);
            });
        };

        let mut judge = ChartJudge::default();
        for _ in 0..15 * 120 {
            runner.hands().play_chart(&judge, &LANES);
            play(&mut runner, &mut judge);
        }

        assert!(judge.tally().combo() > 3, "seed {seed}");
        let stored = serde_json::to_string(&runner.recorder().snapshot()).unwrap();
        let recording: Recording = serde_json::from_str(&stored).unwrap();
        let mut replay = Runner::new(recording.start().clone());
        replay.replay(&recording);
        let mut replayed = ChartJudge::default();
        for _ in 0..15 * 120 {
            play(&mut replay, &mut replayed);
        }
        assert_eq!(replayed.tally(), judge.tally());
    }
}
