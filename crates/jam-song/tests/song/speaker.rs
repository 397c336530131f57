use crate::{PROGRAM, Studio};
use jam_desk::{Desk, wait_for};
use std::process::Stdio;
use std::time::Instant;

/// When the speaker plays the song's click for the second time from now.
fn click(desk: &Desk) -> Instant {
    let (ear, mut at) = (desk.listen(), None);
    wait_for("two clicks", || {
        let heard = ear.heard();
        let loud = |from: usize| {
            (from..heard.samples.len().saturating_sub(24_000)).find(|&n| heard.samples[n] > 0.05)
        };
        at = loud(0)
            .and_then(|first| loud(first + 24_000))
            .map(|second| heard.instant_of(second));
        at.is_some()
    });
    at.unwrap()
}

#[test]
fn a_song_comes_back_at_the_right_place_on_a_speaker_of_any_kind() {
    let (studio, desk) = (Studio::new(), Desk::new(48_000));
    studio
        .record("click.wav", 2.0, |time| {
            if (1.0..1.01).contains(&time) {
                0.8
            } else {
                0.0
            }
        })
        .manifest("bpm = 120", &["click"]);
    let mut play = desk.command(PROGRAM);
    play.args(["play", "song.toml", "--seconds", "90"])
        .current_dir(&studio.0)
        .stdin(Stdio::null())
        .stdout(Stdio::piped());
    let mut player = play.spawn().unwrap();
    let first = click(&desk);
    let slips = [
        "rate=44100 format=s16le",
        "rate=192000 channels=8 format=s32le",
        "rate=8000 channels=1 format=u8",
    ]
    .map(|kind| {
        desk.unplug();
        jam_desk::sleep(1.3);
        desk.plug_in(kind);
        ((click(&desk) - first).as_secs_f64() + 1.0) % 2.0 - 1.0
    });
    player.kill().unwrap();
    let said = String::from_utf8(player.wait_with_output().unwrap().stdout).unwrap();
    // Each underrun of a busy machine holds the song back by a buffer or two. Starting afresh would be a second off.
    assert!(slips.iter().all(|slip| slip.abs() < 0.15), "{slips:?}");
    assert!(
        said.contains("bar 1 beat 3  speed 1.00  layers 1") && said.contains("no sound"),
        "{said}"
    );
    println!("{slips:?}");
}
