//! Recordings that are damaged, or have been made to do harm.

use super::*;
use crate::input::Event;
use crate::load::SongFile;
use crate::saves::Stored;
use serde_json::{Value, json};

/// A game in a run, and the recording of the run before.
fn rig_and_replay() -> (Rig, Replay) {
    let mut rig = launch(Tally::<CLONE>::default());
    rig.play_bars(1);
    rig.tap(&[B]);
    let replay = rig.stored("last-run.json");
    rig.play_bars(1);
    (rig, replay)
}

/// Drops a file on the window, and returns the notice that answers it.
fn answer_to(rig: &mut Rig, text: &str) -> String {
    std::fs::write(rig.path("x.json"), text).unwrap();
    rig.send(Event::File(SongFile::on_disk(rig.path("x.json"))));
    if rig.session.is_watching() {
        // Some damage shows only as it plays.
        rig.rest();
    }
    assert!(!rig.session.is_watching());
    rig.session.shell.notices()[0].to_owned()
}

/// `replay` as plain JSON, with the value at `pointer` replaced.
fn edited(replay: &Replay, pointer: &str, value: Value) -> String {
    let mut file = json!(replay);
    file["format"] = json!(1);
    file["recording"] = json!(replay.recording);
    *file["recording"].pointer_mut(pointer).expect(pointer) = value;
    file.to_string()
}

#[test]
fn each_kind_of_nonsense_is_refused_with_its_cause_and_the_run_goes_on() {
    let (mut rig, replay) = rig_and_replay();
    let map = "/start/songs/song.toml/plan/map";
    let zeros = json!({ "s": [0, 0, 0, 0] });
    let cases = [
        (format!("{map}/tempos"), json!([]), "no tempo"),
        (format!("{map}/beats_per_bar"), json!(0), "0 beats in a bar"),
        (format!("{map}/tempos/0/bpm"), json!(1e11), "10,000 bpm"),
        (
            format!("{map}/speeds/0/time"),
            json!(-1e12),
            "times are out of range",
        ),
        (
            "/start/options".into(),
            json!({ "lives": 1e9 }),
            "its lives is 1000000000",
        ),
        ("/ticks".into(), json!(1_u64 << 60), "a million seconds"),
        ("/inputs/0/1".into(), json!(1e15), "out of range"),
        (
            "/origin/music/readings/0/mixed".into(),
            json!(1e19),
            "makes no sense",
        ),
        ("/origin/rng".into(), zeros, "makes no sense"),
        ("/origin/music/counted".into(), json!(99), "makes no sense"),
        (
            "/origin/game/score".into(),
            json!("many"),
            "cannot start this recording's run",
        ),
        // Nothing but the rules can know that this is too many.
        (
            "/origin/game/runs".into(),
            json!(5000),
            "That replay cannot be played",
        ),
    ];
    for (pointer, value, cause) in cases {
        let answer = answer_to(&mut rig, &edited(&replay, &pointer, value));
        assert!(answer.contains(cause), "{pointer}: {answer}");
    }
    rig.tap(&[Control::Escape, A]);
    assert_eq!(rig.game_as::<Tally<CLONE>>().score, 2);
}

#[test]
fn a_file_that_is_cut_short_is_of_another_game_or_unpacks_to_too_much_is_refused() {
    let (mut rig, mut replay) = rig_and_replay();
    let link = replay.link("");
    rig.send(Event::Link(link[..link.len() - 9].to_owned()));
    assert!(rig.session.shell.notices()[0].contains("a part of it is missing"));

    assert!(answer_to(&mut rig, "{\"format\":1}").contains("not a recording"));
    assert!(answer_to(&mut rig, "{\"format\":3}").contains("a later version"));
    replay.game = "chess".into();
    assert!(answer_to(&mut rig, &replay.encode().unwrap()).contains("a recording of chess"));

    let zeros = miniz_oxide::deflate::compress_to_vec_zlib(&vec![0; 33 << 20], 1);
    let packed = base64::Engine::encode(&base64::prelude::BASE64_URL_SAFE_NO_PAD, zeros);
    let bomb = json!({ "format": 2, "game": "tally", "packed": packed });
    assert!(answer_to(&mut rig, &bomb.to_string()).contains("over 32 MB"));

    std::fs::File::create(rig.path("big.json"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    rig.send(Event::File(SongFile::on_disk(rig.path("big.json"))));
    assert!(rig.session.shell.notices()[0].contains("over 256 MB"));
}

#[test]
fn the_song_that_a_recording_names_is_opened_only_if_the_recording_is_the_players_own() {
    let (rig, mut replay) = rig_and_replay();
    replay.song_path = Some(rig.path("assets/beat.wav").display().to_string());
    assert!(Handover::of_launch(replay.clone(), true).song().is_some());
    assert!(Handover::of_launch(replay.clone(), false).song().is_none());
    assert_eq!(replay.for_sharing().song_path.as_deref(), Some(""));
}
