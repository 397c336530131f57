//! Standard MIDI files.

use super::midi_events::{self, Event, Kind, Ticks};
use super::timing::Timing;
use super::{add_track, check_size, counted, unless_blank};
use crate::error::Fault;
use crate::track::Label;
use crate::{Chart, Note, NoteKind};
use jam_clock::{Beats, Metre};
use std::collections::{BTreeMap, VecDeque};

/// General MIDI's channel 10, counted from 0.
const DRUMS: u8 = 9;
/// A longer note is a hold. The little extra allows for an export that rounds.
const LONGEST_TAP: Beats = Beats(1.01);
const MICROSECONDS_PER_MINUTE: f64 = 60e6;
const DEFAULT_BPM: f64 = 120.0;

pub(super) fn read(bytes: &[u8]) -> Result<Chart, Fault> {
    let (ticks, tracks) = midi_events::read(bytes)?;
    let tempos = read_tempos(&tracks)?;
    let clock = Clock::new(ticks, &tempos);
    let mut reader = Reader::default();
    for (tick, bpm) in tempos {
        reader.timing.tempos.push((clock.beat_of(tick).0, bpm));
    }
    for (index, events) in tracks.iter().enumerate() {
        reader.read_track(index, events, &clock)?;
    }
    reader.finish()
}

/// The changes of tempo of all tracks, in order, each with its tick.
fn read_tempos(tracks: &[Vec<Event>]) -> Result<Vec<(u64, f64)>, Fault> {
    let mut tempos = Vec::new();
    for (number, events) in (1..).zip(tracks) {
        for &Event { tick, kind } in events {
            let Kind::Tempo {
                microseconds_per_beat: microseconds,
            } = kind
            else {
                continue;
            };
            if microseconds == 0 {
                return Err(Fault::new(format!(
                    "track {number} has a beat of no length at tick {tick}."
                )));
            }
            tempos.push((tick, MICROSECONDS_PER_MINUTE / f64::from(microseconds)));
        }
    }
    tempos.sort_by_key(|&(tick, _)| tick);
    Ok(tempos)
}

/// Turns ticks into beats. Usually a tick is a part of a beat. In SMPTE timing it is a part of a
/// second, and so depends on the tempo.
struct Clock {
    /// In order, from tick 0.
    spans: Vec<ClockSpan>,
}

#[derive(Clone, Copy)]
struct ClockSpan {
    tick: u64,
    beat: Beats,
    ticks_per_beat: f64,
}

impl Clock {
    fn new(ticks: Ticks, tempos: &[(u64, f64)]) -> Self {
        let ticks_per_beat = |bpm: f64| match ticks {
            Ticks::PerBeat(ticks) => ticks,
            Ticks::PerSecond(ticks) => ticks * 60.0 / bpm,
        };
        let first = ClockSpan {
            tick: 0,
            beat: Beats(0.0),
            ticks_per_beat: ticks_per_beat(DEFAULT_BPM),
        };
        let mut clock = Self { spans: vec![first] };
        if matches!(ticks, Ticks::PerSecond(_)) {
            for &(tick, bpm) in tempos {
                clock.spans.push(ClockSpan {
                    tick,
                    beat: clock.beat_of(tick),
                    ticks_per_beat: ticks_per_beat(bpm),
                });
            }
        }
        clock
    }

    fn beat_of(&self, tick: u64) -> Beats {
        let span = self.spans[self.spans.partition_point(|span| span.tick <= tick) - 1];
        span.beat + Beats((tick - span.tick) as f64 / span.ticks_per_beat)
    }
}

/// One channel of one track.
#[derive(Default)]
struct Channel {
    notes: Vec<Note>,
    /// For each key, the indices of its notes that still sound, oldest first.
    sounding: BTreeMap<u8, VecDeque<usize>>,
}

impl Channel {
    fn start(&mut self, beat: Beats, key: u8, velocity: u8) {
        self.sounding
            .entry(key)
            .or_default()
            .push_back(self.notes.len());
        self.notes.push(Note {
            velocity,
            ..Note::tap(beat, key)
        });
    }

    /// Of two notes of one key that overlap, the first to start is the first to end.
    fn end(&mut self, beat: Beats, key: u8) {
        if let Some(index) = self.sounding.get_mut(&key).and_then(VecDeque::pop_front) {
            self.notes[index].length = beat - self.notes[index].beat;
        }
    }
}

#[derive(Default)]
struct Reader {
    chart: Chart,
    timing: Timing,
    notes: usize,
    /// How many there are of each thing that is warned of or left out.
    endless_notes: usize,
    odd_metres: usize,
    bends: usize,
    controls: usize,
    texts: usize,
}

impl Reader {
    fn read_track(&mut self, index: usize, events: &[Event], clock: &Clock) -> Result<(), Fault> {
        let mut name = None;
        let mut channels: BTreeMap<u8, Channel> = BTreeMap::new();
        let mut beat = Beats(0.0);
        for event in events {
            beat = clock.beat_of(event.tick);
            match event.kind {
                Kind::NoteOn {
                    channel,
                    key,
                    velocity,
                } => {
                    self.notes += 1;
                    check_size(0, self.notes)?;
                    channels
                        .entry(channel)
                        .or_default()
                        .start(beat, key, velocity);
                }
                Kind::NoteOff { channel, key } => {
                    channels.entry(channel).or_default().end(beat, key)
                }
                Kind::TrackName(bytes) => name = name.or(text_of(bytes)),
                other => self.read_other(beat, other),
            }
        }
        check_size(self.chart.tracks.len(), self.notes)?;

        channels.retain(|_, channel| !channel.notes.is_empty());
        let is_split = channels.len() > 1;
        // The first track's name is the song's, unless it is one instrument's.
        if index == 0 && channels.len() != 1 {
            self.chart.title = name.take();
        }
        for (number, mut channel) in channels {
            for note in std::mem::take(&mut channel.sounding)
                .into_values()
                .flatten()
            {
                channel.notes[note].length = beat - channel.notes[note].beat;
                self.endless_notes += usize::from(number != DRUMS);
            }
            for note in channel
                .notes
                .iter_mut()
                .filter(|note| note.length > LONGEST_TAP)
            {
                note.kind = if number == DRUMS {
                    NoteKind::Tap
                } else {
                    NoteKind::Hold
                };
            }
            let of_channel = match number {
                DRUMS => "drums".to_owned(),
                _ => format!("channel {}", number + 1),
            };
            let name = match &name {
                Some(name) if is_split => format!("{name} ({of_channel})"),
                Some(name) => name.clone(),
                None => of_channel,
            };
            add_track(
                &mut self.chart.tracks,
                Label {
                    name,
                    ..Label::default()
                },
                channel.notes,
            );
        }
        Ok(())
    }

    fn read_other(&mut self, beat: Beats, event: Kind) {
        match event {
            Kind::TimeSignature { numerator, power } => {
                let denominator = 1_u32.checked_shl(power.into()).unwrap_or(0);
                match Metre::new(numerator.into(), denominator) {
                    Ok(metre) => self.timing.metres.push((beat.0, metre)),
                    Err(_) => self.odd_metres += 1,
                }
            }
            Kind::Marker(bytes) => self
                .timing
                .markers
                .extend(text_of(bytes).map(|name| (beat.0, name))),
            // A syllable's spaces tell where words end.
            Kind::Lyric(bytes) if !bytes.is_empty() => {
                self.chart
                    .lyrics
                    .push((beat, String::from_utf8_lossy(bytes).into_owned()));
            }
            Kind::PitchBend => self.bends += 1,
            Kind::Control => self.controls += 1,
            Kind::Text => self.texts += 1,
            _ => {}
        }
    }

    fn finish(mut self) -> Result<Chart, Fault> {
        let chart = &mut self.chart;
        chart.lyrics.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
        let warnings = [
            counted(
                "has ",
                self.endless_notes,
                "notes that never end, which last to the end of their track",
            ),
            counted(
                "has ",
                self.odd_metres,
                "time signatures that are passed over: use 1 to 64 over 1 to 32",
            ),
        ];
        chart.warnings.extend(warnings.into_iter().flatten());
        let left_out = [
            counted("", self.bends, "pitch bends"),
            counted("", self.controls, "changes of controller or instrument"),
            counted("", self.texts, "texts and key signatures"),
        ];
        chart.left_out.extend(left_out.into_iter().flatten());
        chart.tempo = self.timing.build(&mut chart.warnings)?;
        Ok(self.chart)
    }
}

fn text_of(bytes: &[u8]) -> Option<String> {
    unless_blank(&String::from_utf8_lossy(bytes))
}
