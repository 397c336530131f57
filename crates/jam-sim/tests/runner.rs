//! The runner's contract with the rules.

use jam_sim::jam_clock::{Beats, Seconds};
use jam_sim::jam_mixer::Manifest;
use jam_sim::rand::RngExt;
use jam_sim::{
    Action, Binding, Cue, Input, Pad, Recording, Runner, SongInfo, Start, StateHash, Tick, Tuning,
    TuningFile,
};

fn start() -> Start {
    let text = r#"bpm = 120
        bars = 2
        layer = [{ name = "drums", file = "x" }, { name = "bass", file = "x", enters_at = 8 }]"#;
    let mut start = Start::new(7);
    start.songs.insert(
        "song".into(),
        SongInfo::new(
            "Song",
            "",
            Manifest::parse("", text).unwrap().plan().unwrap().clone(),
        ),
    );
    start.first_song = Some("song".into());
    start
}

fn run_to<A: Action>(runner: &mut Runner<A>, seconds: f64, mut update: impl FnMut(&mut Tick<A>)) {
    while runner.is_due(Seconds(seconds)) {
        runner.tick(&mut update);
    }
}

fn log(runner: &mut Runner<Pad>) -> Vec<String> {
    let lines = runner.drain_cues().filter_map(|cue| match cue {
        Cue::Log(event) => Some(event.to_string()),
        Cue::Mistake(text) => Some(text),
        _ => None,
    });
    lines.collect()
}

#[test]
fn every_beat_comes_once_through_loops_speed_changes_and_a_new_song() {
    let (mut runner, mut beats) = (Runner::<Pad>::new(start()), Vec::new());
    run_to(&mut runner, 8.0, |tick| {
        beats.extend(
            tick.every(Beats(4.0))
                .map(|step| (step.beat.0, (tick.time().0 * 10.0).round() / 10.0)),
        );
        if tick.is_first() {
            assert_eq!(tick.music().change_speed(2.0, Beats(8.0)), Beats(8.0));
        }
        if tick.time() == Seconds(5.5) {
            tick.music().play("song");
        }
    });
    assert_eq!(
        beats,
        [
            (0.0, 0.0),
            (4.0, 2.0),
            (8.0, 4.0),
            (12.0, 5.0),
            (0.0, 5.6),
            (4.0, 7.6)
        ]
    );
}

#[test]
fn layers_and_speeds_change_on_the_grid_and_are_logged_then() {
    let mut runner = Runner::<Pad>::new(start());
    run_to(&mut runner, 6.0, |tick| match tick.time().0 {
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
    let expected = [
        r#"{"t":0.0,"event":"layer","name":"drums","on":true}"#,
        r#"{"t":2.0,"event":"layer","name":"bass","on":true}"#,
        r#"{"t":3.0,"event":"speed","speed":1.5}"#,
        r#"{"t":5.0,"event":"layer","name":"drums","on":false}"#,
        r#"no layer is named "base". Did you mean "bass"?"#,
    ];
    assert_eq!(log(&mut runner), expected);
}

#[test]
fn a_late_press_enters_the_next_tick_at_once_and_keeps_its_own_time() {
    let (mut runner, mut seen) = (Runner::<Pad>::new(start()), Vec::new());
    run_to(&mut runner, 1.0, |_| {});
    runner.send(Seconds(0.48), Input::press(Pad::A));
    runner.send(Seconds(0.481), Input::release(Pad::A));
    run_to(&mut runner, 1.0001, |tick| {
        seen.extend(
            tick.presses(Pad::A)
                .map(|press| (press.time, press.timing.beat, tick.is_held(Pad::A))),
        )
    });
    assert_eq!(seen, [(Seconds(0.48), Beats(1.0), true)]);
    runner.tick(|tick| assert!(!tick.is_held(Pad::A)));
}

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

#[test]
fn a_stored_recording_gives_the_same_game_even_if_the_actions_were_reordered() {
    fn rules<A: Action>(action: A, hash: &mut StateHash) -> impl FnMut(&mut Tick<A>) {
        move |tick| {
            tick.presses(action).for_each(|press| {
                _ = hash
                    .add_floats([press.time, tick.time()])
                    .add(tick.rng().random::<u32>())
            })
        }
    }
    let (mut live, mut played) = (Runner::<Pad>::new(start()), StateHash::default());
    for frame in 1..=30 {
        let now = f64::from(frame) / 7.0;
        live.send(
            Seconds(now - 0.19),
            Input::press(if frame % 3 == 0 { Pad::Up } else { Pad::A }),
        );
        run_to(&mut live, now, rules(Pad::A, &mut played));
    }
    let recording: Recording =
        serde_json::from_str(&serde_json::to_string(&live.recorder().snapshot()).unwrap()).unwrap();
    let (mut again, mut replayed) = (
        Runner::<Reordered>::new(recording.start().clone()),
        StateHash::default(),
    );
    again.replay(&recording);
    (0..recording.ticks()).for_each(|_| again.tick(rules(Reordered::A, &mut replayed)));
    assert_ne!(played.to_string(), StateHash::default().to_string());
    assert_eq!(
        [replayed, again.state_hash()].map(|hash| hash.to_string()),
        [played, live.state_hash()].map(|hash| hash.to_string())
    );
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
fn tuning_is_checked_and_can_change_on_the_way() {
    let file = TuningFile::new::<Numbers>("tuning.toml");
    assert_eq!(
        file.check("speed = 0").unwrap_err().to_string(),
        "tuning.toml: speed must be above 0"
    );
    assert!(
        file.check("speed = 1\nsped = 2")
            .unwrap_err()
            .to_string()
            .starts_with("tuning.toml:2: unknown field `sped`")
    );
    let mut start = Start::new(1);
    start.tuning = "speed = 1".into();
    let mut runner = Runner::<Pad>::new(start).with_tuning(file).unwrap();
    runner.send(Seconds(0.01), Input::tuning("speed = 2"));
    for speed in [1.0, 2.0] {
        runner.tick(|tick| assert_eq!(tick.tuning::<Numbers>().speed, speed));
    }
}

#[test]
fn the_state_hash_does_not_depend_on_the_width_of_usize() {
    assert_eq!(
        StateHash::default().add(5_usize).to_string(),
        StateHash::default().add(5_u64).to_string()
    );
    assert_eq!(
        StateHash::default().add(b'a').to_string(),
        "af63dc4c8601ec8c"
    );
}
