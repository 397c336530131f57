//! Random songs and random requests, for the laws.
//!
//! A song's audio is a click of one frame on each beat, bar line and marker, at a level that tells
//! which of the three it is. The clicks are placed here, with no help from a tempo map, so they are
//! an independent witness of what was played.

use crate::stems::wav;
use jam_sim::jam_clock::{Beats, Seconds};
use jam_sim::jam_mixer::{Manifest, Song, SongLoader};
use jam_sim::rand::{RngExt, SeedableRng};
use jam_sim::{Dice, Pad, Tick};
use std::fmt::Write;

/// The levels of the clicks. Where they fall together they add up.
pub const BEAT: f32 = 1.0 / 64.0;
pub const BAR: f32 = 1.0 / 32.0;
pub const MARKER: f32 = 1.0 / 16.0;

const NAMES: [&str; 4] = ["a", "b", "c", "d"];
/// Each with the beats in its bar.
const METRES: [(&str, f64); 5] = [
    ("4/4", 4.0),
    ("3/4", 3.0),
    ("7/8", 3.5),
    ("6/8", 3.0),
    ("5/8", 2.5),
];

/// Whether sections may sound at once, as pickups, tails and cross-fades.
#[derive(Clone, Copy, PartialEq)]
pub enum Overlaps {
    None,
    All,
}

fn one_of<T: Copy>(rng: &mut Dice, choices: &[T]) -> T {
    choices[rng.random_range(0..choices.len() as u32) as usize]
}

/// The song, and its manifest for when a test fails.
pub fn random_song(seed: u64, overlaps: Overlaps) -> (Song, String) {
    let rng = &mut Dice::seed_from_u64(seed);
    let mut manifest = "bpm = 120\nlayer = [{ name = 'clicks' }]\n".to_owned();
    let files = NAMES.map(|name| write_section(&mut manifest, name, rng, overlaps));
    for from in NAMES {
        write_transition(&mut manifest, from, rng, overlaps);
    }

    let files_of = |file: &str| {
        &files[NAMES
            .iter()
            .position(|name| file.starts_with(name))
            .unwrap()]
    };
    let parsed = Manifest::parse_with("random.toml", &manifest, |file| {
        Ok(files_of(file).chart.clone().into())
    });
    let loader = SongLoader::new(parsed.unwrap(), |file| {
        Ok(wav(file, files_of(file).samples.iter().copied()))
    });
    (loader.unwrap().finish().unwrap(), manifest)
}

struct SectionFiles {
    samples: Vec<f32>,
    chart: String,
}

/// Adds a section and its marker to `manifest`.
fn write_section(
    manifest: &mut String,
    name: &str,
    rng: &mut Dice,
    overlaps: Overlaps,
) -> SectionFiles {
    let bpm = f64::from(rng.random_range(140..=330));
    let (metre, bar) = one_of(rng, &METRES);
    let bars = rng.random_range(1..=3);
    let beats = bar * f64::from(bars);
    let marker = f64::from(rng.random_range(0..(2.0 * beats) as u32)) / 2.0;
    let then = one_of(
        rng,
        &["", "", "'a'", "'b'", "['c', 'd']", "['a', 'b', 'end']"],
    );
    let (pickup, tail) = match overlaps {
        Overlaps::None => (0.0, 0.0),
        Overlaps::All => (one_of(rng, &[0.0, 1.0]), one_of(rng, &[0.0, 5.0])),
    };

    let mut table = format!("[[section]]\nname = '{name}'\nfiles = {{ clicks = '{name}' }}\n");
    writeln!(table, "bpm = {bpm}\nmetre = '{metre}'\nbars = {bars}").unwrap();
    writeln!(table, "pickup_beats = {pickup}\nchart = '{name}.sm'").unwrap();
    if !then.is_empty() {
        writeln!(table, "then = {then}").unwrap();
    }
    writeln!(
        table,
        "[[marker]]\nname = 'm'\nsection = '{name}'\nbeat = {marker}"
    )
    .unwrap();
    manifest.push_str(&table);

    let frame_of = |beat: f64| Seconds((pickup + beat) * 60.0 / bpm).to_frames().0 as usize;
    let mut samples = vec![0.0; frame_of(beats + tail)];
    if overlaps == Overlaps::All {
        // A hum makes every gain and every seam show in the output.
        for (frame, sample) in samples.iter_mut().enumerate() {
            *sample = 0.01 * (frame as f32 * bpm as f32 / 4000.0).sin();
        }
    }
    for bar_start in (0..bars).map(|index| f64::from(index) * bar) {
        samples[frame_of(bar_start)] += BAR;
        for beat in 0..bar.ceil() as u32 {
            samples[frame_of(bar_start + f64::from(beat))] += BEAT;
        }
    }
    samples[frame_of(marker)] += MARKER;
    let chart = chart(bpm, pickup + marker, pickup + beats);
    SectionFiles { samples, chart }
}

/// A chart of `beats`. The track "marker" has one note on that beat, and "steps" has taps and holds.
fn chart(bpm: f64, marker: f64, beats: f64) -> String {
    let track = |name: &str, row_at: &dyn Fn(usize) -> &'static str| {
        let row = |index: usize| {
            if index as f64 / 2.0 < beats {
                row_at(index)
            } else {
                "0000\n"
            }
        };
        let measures = [0, 8, 16, 24].map(|first| (first..first + 8).map(row).collect::<String>());
        format!("#NOTES:{name}:::::\n{};", measures.join(","))
    };
    let marker = track("marker", &|index| {
        if index as f64 / 2.0 == marker {
            "1000\n"
        } else {
            "0000\n"
        }
    });
    let steps = track("steps", &|index| {
        ["2001\n", "0100\n", "0010\n", "3100\n"][index % 4]
    });
    format!("#BPMS:0={bpm};{marker}{steps}")
}

fn write_transition(manifest: &mut String, from: &str, rng: &mut Dice, overlaps: Overlaps) {
    let on = one_of(
        rng,
        &["'now'", "'beat'", "'bar'", "'end'", "'m'", "0.5", "2"],
    );
    writeln!(manifest, "[[transition]]\nfrom = '{from}'\non = {on}").unwrap();
    let extra = one_of(rng, &["", "", "via = 'd'", "keep_place = true"]);
    writeln!(manifest, "{extra}").unwrap();
    if overlaps == Overlaps::All {
        writeln!(manifest, "fade_beats = {}", one_of(rng, &[0, 1, 6])).unwrap();
    }
}

/// About once a second, makes one random request that changes the song's course.
pub fn jump_now_and_then(tick: &mut Tick<Pad>) {
    if !tick.rng().random_ratio(1, 120) {
        return;
    }
    let section = one_of(tick.rng(), &NAMES);
    // Every section has at least two and a half beats.
    let beat = Beats(one_of(tick.rng(), &[0.0, 0.5, 1.0]));
    match tick.rng().random_range(0..8) {
        0 => _ = tick.music().within(section).seek(beat),
        1 => _ = tick.music().within(section).repeat(beat..Beats(2.5)),
        2 => tick.music().stop_repeating(),
        3 => _ = tick.music().on_next(Beats(1.0)).go_to(section),
        _ => _ = tick.music().go_to(section),
    }
}

/// Now and then, changes the speed, switches the layer or plays a sound on a coming beat.
pub fn meddle_now_and_then(tick: &mut Tick<Pad>) {
    let ahead = tick.beat() + Beats(3.0);
    let speed = one_of(tick.rng(), &[0.5, 0.8, 1.0, 1.3, 2.0]);
    let is_on = tick.rng().random_ratio(3, 4);
    match tick.rng().random_range(0..600) {
        0 | 1 => _ = tick.music().change_speed(speed, ahead),
        2 | 3 => tick.music().layer("clicks", is_on),
        4..10 => _ = tick.play("tick").at(ahead),
        _ => {}
    }
}
