//! `jam-song play`, through a real sound server whose audio device comes and goes.
//!
//! The song is a tone whose pitch rises steadily, so any piece of a recording tells its own place
//! in the song.

use crate::{PROGRAM, Studio};
use jam_desk::{Desk, Piece, Process, Recorder, SAMPLE_RATE, wait_for, wait_for_some};
use std::f64::consts::TAU;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Instant;

/// The song's pitch at time `t` is `FIRST_HERTZ + HERTZ_PER_SECOND * t`. It stays below the 4 kHz
/// that the worst device can play.
const FIRST_HERTZ: f64 = 400.0;
const HERTZ_PER_SECOND: f64 = 10.0;
/// Long enough for a machine on which the test takes ten times as long.
const SONG_SECONDS: f64 = 120.0;
/// The song is at 120 bpm, in bars of four beats.
const BEAT_SECONDS: f64 = 0.5;
/// How far from its place the song may come back when there is no underrun. Devices differ in a
/// latency that they do not report.
const MAX_SLIP_SECONDS: f64 = 0.15;
/// The player looks for a missing device every 0.7 s. After this long its next look is due.
const RETRY_SECONDS: f64 = 0.7;

/// The song's sample at `time`. Its phase is the integral of its pitch.
fn rising_tone(time: f64) -> f64 {
    let cycles = FIRST_HERTZ * time + HERTZ_PER_SECOND * time * time / 2.0;
    0.5 * (TAU * cycles).sin()
}

/// The place in the song, in seconds, at which `piece` starts.
fn place_of(piece: Piece) -> f64 {
    // Where the wave rises through zero, between samples, by linear interpolation.
    let mut crossings = Vec::new();
    for (index, pair) in piece.samples.windows(2).enumerate() {
        if pair[0] < 0.0 && pair[1] >= 0.0 {
            crossings.push(index as f64 + f64::from(pair[0] / (pair[0] - pair[1])));
        }
    }
    // The median period gives the pitch in the middle of the piece, and ignores any click.
    let mut periods: Vec<f64> = crossings.windows(2).map(|pair| pair[1] - pair[0]).collect();
    periods.sort_by(f64::total_cmp);
    let hertz = SAMPLE_RATE as f64 / periods[periods.len() / 2];
    (hertz - FIRST_HERTZ) / HERTZ_PER_SECOND - Piece::SECONDS / 2.0
}

/// A place in the song, in seconds, and an instant that goes with it.
struct Mark {
    place: f64,
    instant: Instant,
}

impl Mark {
    /// Where the song is at `instant` if it has gone on at its normal speed.
    fn place_at(&self, instant: Instant) -> f64 {
        self.place + (instant - self.instant).as_secs_f64()
    }
}

/// The place of the first piece that `recorder` gets, and when that piece was played.
fn first_sound(recorder: &Recorder) -> Mark {
    recorder.wait_for_unbroken_sound(Piece::SECONDS);
    let heard = recorder.heard();
    let piece = heard.pieces()[0];
    Mark {
        place: place_of(piece),
        instant: heard.instant_of(piece.start),
    }
}

/// A running `jam-song play`. It prints a status line on each beat, and when the sound goes.
struct Player {
    process: Process,
    output: PathBuf,
}

impl Player {
    fn start(desk: &Desk, studio: &Studio) -> Self {
        let output = studio.0.path().join("status.txt");
        let process = Process::start(
            desk.command(PROGRAM)
                .args(["play", "song.toml"])
                .current_dir(&studio.0)
                .stdin(Stdio::null())
                .stdout(File::create(&output).unwrap()),
        );
        Self { process, output }
    }

    /// The complete lines that it has printed.
    fn status_lines(&self) -> Vec<String> {
        let text = fs::read_to_string(&self.output).unwrap();
        let lines = text.split_inclusive('\n');
        let complete_lines = lines.filter_map(|line| line.strip_suffix('\n'));
        complete_lines.map(str::to_owned).collect()
    }

    /// Unplugs the device, and waits until the player has counted a beat without it.
    ///
    /// A line is read after it is printed, so the song is at the returned mark or beyond it.
    fn unplug(&self, desk: &Desk) -> Mark {
        let old_lines = self.status_lines().len();
        desk.unplug();
        let line = wait_for_some("a beat with no sound", || {
            let mut lines = self.status_lines().split_off(old_lines);
            lines.retain(|line| line.contains("no sound"));
            // The first of these comes when the device goes, and the others on a beat.
            if lines.len() < 2 { None } else { lines.pop() }
        });
        assert!(
            line.contains("  speed 1.00  layers 1  no sound: "),
            "{line}"
        );
        Mark {
            place: place_in_status(&line),
            instant: Instant::now(),
        }
    }
}

/// The place in seconds of a status line that starts like `bar 2 beat 3`.
fn place_in_status(line: &str) -> f64 {
    let words: Vec<&str> = line.split_whitespace().collect();
    let ["bar", bar, "beat", beat, ..] = words[..] else {
        panic!("this is no status line: {line}");
    };
    let whole_bars = bar.parse::<f64>().unwrap() - 1.0;
    let whole_beats = beat.parse::<f64>().unwrap() - 1.0;
    (4.0 * whole_bars + whole_beats) * BEAT_SECONDS
}

/// Replaces the audio device with `device`. Returns by how many seconds the song is then ahead of
/// where it would have been with no change.
///
/// It checks that the song does not start again or go on where it stopped. No load can cause that.
fn change_device(desk: &Desk, player: &Player, device: &str) -> f64 {
    let before = first_sound(&desk.listen());
    let reached = player.unplug(desk);

    // The player is stopped until the new device is being recorded, so that its very first sound
    // is caught. It then finds the device at once, so that sound follows `earliest` closely.
    player.process.signal("STOP");
    jam_desk::sleep(RETRY_SECONDS);
    desk.plug_in(device);
    let recorder = desk.listen();
    wait_for("the recording", || !recorder.heard().samples.is_empty());
    let earliest = reached.place_at(Instant::now());
    player.process.signal("CONT");

    let after = first_sound(&recorder);
    let place = after.place;
    assert!(
        place >= earliest,
        "{device}: back at {place} s, before {earliest} s"
    );
    place - before.place_at(after.instant)
}

#[test]
fn a_song_comes_back_at_the_right_place_on_a_device_of_any_kind() {
    let studio = Studio::new();
    studio
        .record("tone.wav", SONG_SECONDS, rising_tone)
        .manifest("bpm = 120", &["tone"]);
    let desk = Desk::new(48_000);
    let player = Player::start(&desk, &studio);

    for device in [
        "rate=44100 format=s16le",
        "rate=192000 channels=8 format=s32le",
        "rate=8000 channels=1 format=u8",
    ] {
        // An underrun holds the song back, and rightly so. Wait for a change that has none.
        wait_for("a change of device with no slip", || {
            let slip = change_device(&desk, &player, device);
            println!("{device}: slipped by {slip:+.3} s");
            slip.abs() < MAX_SLIP_SECONDS
        });
    }
}
