//! Loading a large chart, and what its size adds to a tick.

use super::measure::{median, row, timed};
use jam_engine::chart::Chart;
use jam_engine::mixer::Manifest;
use jam_engine::prelude::*;
use jam_engine::sim::{Runner, SongInfo, Start};
use midly::num::u28;
use midly::{Format, Header, MetaMessage, MidiMessage, Smf, Timing, TrackEvent, TrackEventKind};
use std::fmt::Write;
use std::hint::black_box;

const MANY: usize = 100_000;
const FEW: usize = 100;
const ROUNDS: usize = 9;
/// Twelve seconds, which the small chart still fills.
const TICKS: u32 = 1440;
const LANES: [Pad; 4] = [Pad::Left, Pad::Down, Pad::Up, Pad::Right];

pub fn run() {
    let ms = |work: &dyn Fn()| 1e3 * median((0..ROUNDS).map(|_| timed(work).seconds));
    let parsing = |name: &str, bytes: &[u8]| {
        let ms = ms(&|| {
            assert_eq!(
                Chart::parse(name, bytes).unwrap().tracks()[0].notes().len(),
                MANY
            )
        });
        format!("{ms:.0} ms")
    };
    let midi = midi_file();
    let events_only = ms(&|| _ = black_box(Smf::parse(&midi).unwrap()));
    row(
        "Loading 100,000 notes: MIDI",
        parsing("a.mid", &midi),
        format!("midly {events_only:.0} ms, for the events alone"),
    );
    row("StepMania", parsing("a.sm", steps(MANY).as_bytes()), "");
    let beatmap = beatmap();
    let objects_only =
        ms(&|| _ = black_box(rosu_map::from_str::<rosu_map::Beatmap>(&beatmap).unwrap()));
    row(
        "osu!",
        parsing("a.osu", beatmap.as_bytes()),
        format!("rosu-map {objects_only:.0} ms, for the objects alone"),
    );

    // The two take turns, so that a change in the machine's speed affects both.
    let songs = [FEW, MANY].map(song);
    let rounds: Vec<[f64; 2]> = (0..ROUNDS)
        .map(|_| songs.each_ref().map(microseconds_per_tick))
        .collect();
    let [few, many] = [0, 1].map(|index| median(rounds.iter().map(|round| round[index])));
    row(
        "A tick with 100 notes, and with 100,000",
        format!("{few:.1} µs, {many:.1} µs"),
        "",
    );
}

/// Plays the start of a small chart, or the middle of a large one. In each tick the bot plays, the
/// judge grades, early notes are delivered, and two seconds of notes are fetched for drawing.
fn microseconds_per_tick(song: &SongInfo) -> f64 {
    let notes = song.plan.tracks()[0].notes().len();
    let mut start = Start::new(1);
    start.songs.insert("song".to_owned(), song.clone());
    let mut runner = Runner::new(start);
    let mut judge = ChartJudge::default();
    runner.tick(|tick: &mut Tick<Pad>| {
        tick.music()
            .from(Beats(((notes - FEW) / 8) as f64))
            .play("song");
        tick.judge(&mut judge, "steps", &LANES);
    });
    let playing = timed(|| {
        for _ in 0..TICKS {
            runner.hands().play_chart(&judge, &LANES);
            runner.tick(|tick| {
                black_box(tick.notes("steps").early(Beats(2.0)).count());
                tick.judge(&mut judge, "steps", &LANES);
                black_box(judge.notes_in(tick.tempo(), tick.beat()..tick.beat() + Beats(4.0)));
            });
        }
    });
    assert_eq!(judge.tally().accuracy(), 1.0);
    assert!(judge.tally().combo() > 90);
    1e6 * playing.seconds / f64::from(TICKS)
}

fn song(notes: usize) -> SongInfo {
    let text = "chart = 'a.sm'\nlooping = false\nlayer = [{ name = 'a', file = 'a.ogg' }]";
    let manifest = Manifest::parse_with("a.toml", text, |_| Ok(steps(notes).into_bytes()));
    SongInfo::new("", "", manifest.unwrap().plan().unwrap().clone())
}

/// Each of these files has sixteenth notes at 120 bpm, which go round four lanes.
fn steps(notes: usize) -> String {
    let mut text = "#BPMS:0=120;#NOTES:steps:::::\n".to_owned();
    for index in 0..notes.next_multiple_of(16) {
        text += if index > 0 && index % 16 == 0 {
            ",\n"
        } else {
            ""
        };
        text += if index < notes {
            ["1000\n", "0100\n", "0010\n", "0001\n"][index % 4]
        } else {
            "0000\n"
        };
    }
    text + ";"
}

fn beatmap() -> String {
    let mut text = "osu file format v14\n[General]\nMode: 3\n[Difficulty]\nCircleSize:4\n\
                    [TimingPoints]\n0,500,4,1,0,100,1,0\n[HitObjects]\n"
        .to_owned();
    for index in 0..MANY {
        writeln!(
            text,
            "{},192,{},1,0,0:0:0:0:",
            64 + index % 4 * 128,
            index * 125
        )
        .unwrap();
    }
    text
}

fn midi_file() -> Vec<u8> {
    let event = |delta, kind| TrackEvent {
        delta: u28::new(delta),
        kind,
    };
    let mut track = Vec::new();
    for index in 0..MANY {
        for velocity in [100, 0] {
            let message = MidiMessage::NoteOn {
                key: (60 + (index % 4) as u8).into(),
                vel: velocity.into(),
            };
            track.push(event(
                60,
                TrackEventKind::Midi {
                    channel: 0.into(),
                    message,
                },
            ));
        }
    }
    track.push(event(0, TrackEventKind::Meta(MetaMessage::EndOfTrack)));
    let header = Header::new(Format::SingleTrack, Timing::Metrical(480.into()));
    let mut bytes = Vec::new();
    Smf {
        header,
        tracks: vec![track],
    }
    .write_std(&mut bytes)
    .unwrap();
    bytes
}
