//! The runner's contract with the rules.

use crate::rig::Rig;
use crate::stems::song_of_levels;
use jam_sim::jam_clock::{Beats, Seconds};
use jam_sim::rand::RngExt;
use jam_sim::{
    Action, Binding, Input, LogEvent, Pad, Recording, Runner, Start, StateHash, Tick, Tuning,
    TuningFile,
};

/// A game that plays two bars at 120 bpm over and over. The bass enters at a progress of 8.
fn game() -> Rig {
    let song = song_of_levels(
        r#"
        bpm = 120
        layer = [
            { name = "drums", file = "0.1 for 4" },
            { name = "bass", file = "0.2 for 4", enters_at = 8 },
        ]
        "#,
    );
    Rig::new(&[("song", &song)])
}

/// Runs the ticks that are due by `seconds`, as a host does.
fn run_due<A: Action>(runner: &mut Runner<A>, seconds: f64, mut rules: impl FnMut(&mut Tick<A>)) {
    while runner.is_due(Seconds(seconds)) {
        runner.tick(&mut rules);
    }
}

#[test]
fn every_beat_comes_once_through_loops_speed_changes_and_a_new_song() {
    let mut beats = Vec::new();
    let mut times = Vec::new();

    run_due(&mut game().runner, 8.0, |tick| {
        for step in tick.every(Beats(4.0)) {
            beats.push(step.beat.0);
            times.push((tick.time().0 * 10.0).round() / 10.0);
        }
        if tick.is_first() {
            assert_eq!(tick.music().change_speed(2.0, Beats(8.0)), Beats(8.0));
        }
        if tick.time() == Seconds(5.5) {
            tick.music().play("song");
        }
    });

    assert_eq!(beats, [0.0, 4.0, 8.0, 12.0, 0.0, 4.0]);
    assert_eq!(times, [0.0, 2.0, 4.0, 5.0, 5.6, 7.6]);
}

#[test]
fn layers_and_speeds_change_on_the_grid_and_are_logged_then() {
    let mut rig = game();

    rig.run_to(6.0, |tick| match tick.time().0 {
        0.5 => tick.music().progress(8),
        // Too soon for the mixer: it moves to beat 6.
        1.0 => _ = tick.music().change_speed(1.5, Beats(3.0)),
        // Out and in again before the bar is no change.
        3.25 => tick.music().progress(0),
        3.5 => tick.music().progress(9),
        5.0 => tick.music().on_next(Beats(0.0)).layer("drums", false),
        5.5 => tick.music().layer("base", true),
        _ => {}
    });

    let log: Vec<String> = rig.log.iter().map(LogEvent::to_string).collect();
    let expected = [
        r#"{"t":0.0,"event":"layer","name":"drums","on":true}"#,
        r#"{"t":2.0,"event":"layer","name":"bass","on":true}"#,
        r#"{"t":3.0,"event":"speed","speed":1.5}"#,
        r#"{"t":5.0,"event":"layer","name":"drums","on":false}"#,
    ];
    assert_eq!(log, expected);
    let mistake = r#"no layer is named "base". Did you mean "bass"?"#;
    assert_eq!(rig.mistakes, [mistake]);
}

#[test]
fn a_late_press_enters_the_next_tick_at_once_and_keeps_its_own_time() {
    let mut runner = game().runner;
    let mut presses = Vec::new();
    run_due(&mut runner, 1.0, |_| {});

    runner.send(Seconds(0.48), Input::press(Pad::A));
    runner.send(Seconds(0.481), Input::release(Pad::A));
    run_due(&mut runner, 1.0001, |tick| {
        presses.extend(tick.presses(Pad::A));
        assert!(tick.is_held(Pad::A));
    });

    assert_eq!(presses.len(), 1);
    assert_eq!(presses[0].time, Seconds(0.48));
    assert_eq!(presses[0].timing.beat, Beats(1.0));
    runner.tick(|tick| assert!(!tick.is_held(Pad::A)));
}

/// A later version of a game's actions, in which A is no longer where [`Pad`] has it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reordered {
    New,
    A,
}

impl Action for Reordered {
    const BINDINGS: &'static [Binding<Self>] = &[
        Binding::new(Self::New, "New", &[]),
        Binding::new(Self::A, "A", &[]),
    ];
}

/// What the rules saw of one press.
#[derive(Debug, PartialEq)]
struct Seen {
    pressed_at: Seconds,
    entered_at: Seconds,
    random: u32,
}

fn note_presses<A: Action>(tick: &mut Tick<A>, action: A, seen: &mut Vec<Seen>) {
    for press in tick.presses(action) {
        seen.push(Seen {
            pressed_at: press.time,
            entered_at: tick.time(),
            random: tick.rng().random(),
        });
    }
}

#[test]
fn a_stored_recording_gives_the_same_game_even_if_the_actions_were_reordered() {
    let mut live = game().runner;
    let mut played = Vec::new();
    // Seven frames a second, each with a press that is over a frame late.
    for frame in 1..=30 {
        let now = f64::from(frame) / 7.0;
        let action = if frame % 3 == 0 { Pad::Up } else { Pad::A };
        live.send(Seconds(now - 0.19), Input::press(action));
        run_due(&mut live, now, |tick| {
            note_presses(tick, Pad::A, &mut played)
        });
    }

    let file = serde_json::to_string(&live.recorder().snapshot()).unwrap();
    let recording: Recording = serde_json::from_str(&file).unwrap();
    let mut replay = Runner::<Reordered>::new(recording.start().clone());
    let mut replayed = Vec::new();
    replay.replay(&recording);
    for _ in 0..recording.ticks() {
        replay.tick(|tick| note_presses(tick, Reordered::A, &mut replayed));
    }

    assert_eq!(played.len(), 20);
    assert_eq!(replayed, played);
    let states = [replay.state_hash(), live.state_hash()].map(|hash| hash.to_string());
    assert_eq!(states[0], states[1]);
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Numbers {
    speed: f32,
}

impl Tuning for Numbers {
    fn check(&self) -> Result<(), String> {
        if self.speed > 0.0 {
            Ok(())
        } else {
            Err("speed must be above 0".into())
        }
    }
}

#[test]
fn a_faulty_tuning_is_an_error_that_names_its_file() {
    let file = TuningFile::new::<Numbers>("tuning.toml");
    let error = |text| file.check(text).unwrap_err().to_string();

    assert_eq!(error("speed = 0"), "tuning.toml: speed must be above 0");
    assert!(error("speed = 1\nsped = 2").starts_with("tuning.toml:2: unknown field `sped`"));
}

#[test]
fn the_tuning_can_change_on_the_way() {
    let file = TuningFile::new::<Numbers>("tuning.toml");
    let mut start = Start::new(1);
    start.tuning = "speed = 1".into();
    let mut runner = Runner::<Pad>::new(start).with_tuning(file).unwrap();

    runner.send(Seconds(0.01), Input::tuning("speed = 2"));

    for speed in [1.0, 2.0] {
        runner.tick(|tick| assert_eq!(tick.tuning::<Numbers>().speed, speed));
    }
}

/// FNV-1a in 64 bits, written out.
fn fnv(bytes: &[u8]) -> String {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for &byte in bytes {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    }
    format!("{hash:016x}")
}

fn hash_of(value: impl std::hash::Hash) -> String {
    StateHash::default().add(value).to_string()
}

/// On a 64-bit machine the types' own bytes would pass too, so the browser's tests also compare a
/// whole game's state with the native one.
#[test]
fn the_state_hash_is_fnv_of_little_endian_bytes_with_eight_for_any_size() {
    assert_eq!(hash_of(b'a'), "af63dc4c8601ec8c");
    assert_eq!(hash_of(0x0102_0304_u32), fnv(&[4, 3, 2, 1]));
    assert_eq!(hash_of(5_usize), fnv(&[5, 0, 0, 0, 0, 0, 0, 0]));
    assert_eq!(hash_of(-1_isize), fnv(&[255; 8]));
    // A list's length and an enum's variant are sizes too.
    assert_eq!(hash_of(vec![7_u8]), fnv(&[1, 0, 0, 0, 0, 0, 0, 0, 7]));
    assert_eq!(hash_of(Some(7_u8)), fnv(&[1, 0, 0, 0, 0, 0, 0, 0, 7]));
}

#[test]
fn the_state_hash_tells_apart_runs_that_differ_in_one_thing() {
    let state_after = |rules: fn(&mut Tick<Pad>)| {
        let mut runner = game().runner;
        run_due(&mut runner, 5.0, rules);
        runner.state_hash().to_string()
    };

    let plain = state_after(|_| ());
    assert_eq!(plain, state_after(|_| ()));
    assert_ne!(plain, state_after(|tick| _ = tick.rng().random::<u32>()));
    assert_ne!(plain, state_after(|tick| tick.music().progress(8)));
    let faster = state_after(|tick| _ = tick.music().change_speed(2.0, Beats(8.0)));
    assert_ne!(plain, faster);
}
