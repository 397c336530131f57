//! How exactly a section begins where it was promised, beside kira doing the same with its clock.
//!
//! Each section has a pip on its first beat. Sections are asked for at random moments while the
//! audio is being rendered, and the pips are then looked for in the output.

use super::measure::{largest, quantile, row};
use super::offline_kira::OfflineKira;
use super::signal::{BLOCK, FRAMES_PER_MS, RATE, add_pips, find_pips, music, render, write_wav};
use jam_bench_scene::NoDevice;
use jam_engine::clock::{Beats, Seconds};
use jam_engine::mixer::{Frame, Mixer, Playback, Song};
use jam_engine::prelude::{Dice, RngExt, SeedableRng};
use kira::clock::{ClockSpeed, ClockTime};
use kira::{StartTime, Tween};
use std::time::Duration;

const TRANSITIONS: usize = 1000;
/// The held-pitch transitions are shared among these speeds.
const SPEEDS: [f64; 10] = [0.5, 0.6, 0.75, 0.9, 1.1, 1.25, 1.4, 1.6, 1.8, 2.0];
/// Longer than any stay in a section, so that its pip comes only once.
const SECTION_SECONDS: u32 = 20;
/// How far on each side of its expected place a pip is looked for: 20 ms.
const SEARCH: usize = 960;

struct Section {
    name: &'static str,
    /// At none of these is a beat a whole number of frames.
    bpm: f64,
    metre: &'static str,
    /// The sync point of the transition that leaves it, as the manifest has it.
    left_on: &'static str,
}

const SECTIONS: [Section; 4] = [
    Section {
        name: "a",
        bpm: 137.0,
        metre: "4/4",
        left_on: "'beat'",
    },
    Section {
        name: "b",
        bpm: 113.0,
        metre: "7/8",
        left_on: "'bar'",
    },
    Section {
        name: "c",
        bpm: 171.0,
        metre: "3/4",
        left_on: "0.5",
    },
    Section {
        name: "d",
        bpm: 149.0,
        metre: "4/4",
        left_on: "'now'",
    },
];

pub fn run() {
    // With nothing under it, a pip's place can be told to the frame.
    let silence = vec![[0.0; 2]; (SECTION_SECONDS * RATE) as usize];
    let bare = with_pip(silence);
    let ours = largest(our_errors(&song_of(&bare), 1.0, TRANSITIONS));
    let kira = largest(kiras_errors(&bare));
    row(
        "Worst error of 1,000 transitions, at speed 1",
        format!("{ours:.2} frames"),
        format!("kira {kira:.0} frames"),
    );

    let song = song_of(&with_pip(music(SECTION_SECONDS)));
    let each = TRANSITIONS / SPEEDS.len();
    let errors = SPEEDS.map(|speed| our_errors(&song, speed, each)).concat();
    let usual = quantile(errors.clone(), 0.95) / FRAMES_PER_MS;
    let worst = largest(errors) / FRAMES_PER_MS;
    row(
        "1,000 more under music, with the pitch held at speeds 0.5 to 2: p95, worst",
        format!("{usual:.2} ms, {worst:.2} ms"),
        "kira cannot hold the pitch",
    );
}

/// `frames`, turned down to make room for one pip at their start.
fn with_pip(mut frames: Vec<Frame>) -> Vec<Frame> {
    for sample in frames.as_flattened_mut() {
        *sample *= 0.6;
    }
    add_pips(&mut frames, RATE, SECTION_SECONDS.into(), 0.35);
    frames
}

/// A song whose sections all play `audio`.
fn song_of(audio: &[Frame]) -> Song {
    let mut manifest = "bpm = 120\nlayer = [{ name = 'all' }]\n".to_owned();
    for Section {
        name,
        bpm,
        metre,
        left_on,
    } in SECTIONS
    {
        manifest += &format!(
            "[[section]]\nname = '{name}'\nbpm = {bpm}\nmetre = '{metre}'\nbars = 8\n\
             tail = false\nfiles = {{ all = 'section.wav' }}\n\
             [[transition]]\nfrom = '{name}'\non = {left_on}\n"
        );
    }
    let folder = jam_desk::TempDir::new().unwrap();
    write_wav(&folder.path().join("section.wav"), RATE, audio);
    std::fs::write(folder.path().join("song.toml"), manifest).unwrap();
    Song::load(folder.path().join("song.toml")).unwrap()
}

/// How long to play on before the next request: 0.2 to 0.8 s.
fn random_wait(rng: &mut Dice) -> usize {
    rng.random_range(20..75_u32) as usize * BLOCK
}

/// For each of `count` transitions, how many frames its pip is off.
fn our_errors(song: &Song, speed: f64, count: usize) -> Vec<f64> {
    let mut rng = Dice::seed_from_u64(speed.to_bits());
    let (mut mixer, mut renderer) = Mixer::new();
    let map = song.plan().map().clone().starting_at(Seconds(0.0), speed);
    mixer.play_song(song, Playback::new(map));

    let mut errors = Vec::new();
    let mut section = 0;
    let mut began = Beats(0.0);
    // The exact frame of `began`. It is added up here, and not asked of the engine.
    let mut exact_frame = 0.0;
    for _ in 0..count {
        render(&mut renderer, random_wait(&mut rng));
        mixer.maintain();
        let next = (section + rng.random_range(1..4_u32) as usize) % SECTIONS.len();
        let asked = mixer.edit_song(|map, jump| map.go_to(SECTIONS[next].name, jump));
        let promised = asked.unwrap().unwrap();
        exact_frame += (promised - began).0 * frames_per_beat(SECTIONS[section].bpm) / speed;

        let start = renderer.position().0 as usize;
        let heard = render(&mut renderer, exact_frame as usize + SEARCH - start);
        errors.push(pip_error(&heard, exact_frame - start as f64));
        section = next;
        began = promised;
    }
    errors
}

/// The same on the next beat of one clock, whose tempo stays the same to keep it simple.
fn kiras_errors(audio: &[Frame]) -> Vec<f64> {
    let bpm = SECTIONS[0].bpm;
    let mut rng = Dice::seed_from_u64(1);
    let mut kira = OfflineKira::new();
    let section = NoDevice::sound(RATE, audio);
    let clock = kira.manager.add_clock(ClockSpeed::TicksPerMinute(bpm));
    let mut clock = clock.unwrap();
    let mut playing = kira.manager.play(section.clone()).unwrap();
    clock.start();

    let mut errors = Vec::new();
    let mut position = 0;
    for _ in 0..TRANSITIONS {
        position += kira.render(random_wait(&mut rng)).len();
        let beat = ((position + 2 * SEARCH) as f64 / frames_per_beat(bpm)).ceil();
        let start_time = StartTime::ClockTime(ClockTime {
            clock: clock.id(),
            ticks: beat as u64,
            fraction: 0.0,
        });
        playing.stop(Tween {
            start_time,
            duration: Duration::from_millis(5),
            ..Tween::default()
        });
        playing = kira.manager.play(section.start_time(start_time)).unwrap();

        let expected = beat * frames_per_beat(bpm) - position as f64;
        let heard = kira.render((expected as usize + SEARCH).next_multiple_of(BLOCK));
        errors.push(pip_error(&heard, expected));
        position += heard.len();
    }
    errors
}

fn frames_per_beat(bpm: f64) -> f64 {
    60.0 / bpm * f64::from(RATE)
}

/// How far from the frame `expected` the pip in `heard` starts. There must be exactly one near it.
fn pip_error(heard: &[f32], expected: f64) -> f64 {
    let first = expected as usize - SEARCH;
    let pips = find_pips(&heard[first..first + 2 * SEARCH]);
    assert_eq!(pips.len(), 1, "a pip was lost or doubled");
    ((first + pips[0]) as f64 - expected).abs()
}
