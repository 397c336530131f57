//! Writes the notes of a score's layers as a MIDI file, for a manifest's `chart`.

use anyhow::Result;
use midly::num::{u4, u7};
use midly::{Format, Header, MetaMessage, MidiMessage, Smf, TrackEvent, TrackEventKind};

/// abc2midi starts each note this many ticks late.
const LATE_TICKS: u32 = 1;
const DRUM_CHANNEL: u4 = u4::new(9);

/// An event, with its tick from the start.
type Timed<'a> = (u32, TrackEventKind<'a>);

/// One file with a track for each of `layers`. Each of those is a name, and the MIDI file that
/// abc2midi has made of its voices. The tempos and metres are those of the first.
pub fn merge(layers: &[(&str, Vec<u8>)]) -> Result<Vec<u8>> {
    let mut merged: Option<Smf> = None;
    for (name, bytes) in layers {
        let played = Smf::parse(bytes)?;
        let events: Vec<Timed> = played
            .tracks
            .iter()
            .flat_map(|track| timed(track))
            .collect();
        let merged = merged.get_or_insert_with(|| Smf {
            header: Header::new(Format::Parallel, played.header.timing),
            tracks: vec![track_of(events.iter().copied().filter(is_timing).collect())],
        });
        let mut notes = vec![(
            0,
            TrackEventKind::Meta(MetaMessage::TrackName(name.as_bytes())),
        )];
        for event in events.into_iter().filter_map(note_event) {
            // Voices in unison are one note.
            if !notes.contains(&event) {
                notes.push(event);
            }
        }
        merged.tracks.push(track_of(notes));
    }
    let mut bytes = Vec::new();
    if let Some(merged) = merged {
        merged.write_std(&mut bytes)?;
    }
    Ok(bytes)
}

/// A MIDI file that goes on in silence for a while, since FluidSynth stops where the file does.
pub fn with_rest_at_end(midi: &[u8]) -> Result<Vec<u8>> {
    /// Twelve beats, as abc2midi has 480 ticks in each.
    const REST_TICKS: u32 = 12 * 480;
    let mut file = Smf::parse(midi)?;
    for end_of_track in file.tracks.iter_mut().filter_map(|track| track.last_mut()) {
        end_of_track.delta += REST_TICKS.into();
    }
    let mut bytes = Vec::new();
    file.write_std(&mut bytes)?;
    Ok(bytes)
}

fn timed<'a>(track: &[TrackEvent<'a>]) -> Vec<Timed<'a>> {
    let mut tick = 0;
    let with_tick = |event: &TrackEvent<'a>| {
        tick += event.delta.as_int();
        (tick, event.kind)
    };
    track.iter().map(with_tick).collect()
}

fn is_timing((_, kind): &Timed) -> bool {
    matches!(
        kind,
        TrackEventKind::Meta(MetaMessage::Tempo(_) | MetaMessage::TimeSignature(..))
    )
}

/// A note's start or end, on time. All voices go on one channel, so that they are read as one track.
fn note_event((tick, kind): Timed) -> Option<Timed> {
    let TrackEventKind::Midi { channel, message } = kind else {
        return None;
    };
    let channel = if channel == DRUM_CHANNEL {
        channel
    } else {
        u4::new(0)
    };
    let (tick, message) = match message {
        MidiMessage::NoteOn { vel, .. } if vel > 0 => (tick.saturating_sub(LATE_TICKS), message),
        MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => (
            tick,
            MidiMessage::NoteOff {
                key,
                vel: u7::new(0),
            },
        ),
        _ => return None,
    };
    Some((tick, TrackEventKind::Midi { channel, message }))
}

fn track_of(mut events: Vec<Timed>) -> Vec<TrackEvent> {
    events.sort_by_key(|(tick, _)| *tick);
    let end = events.last().map_or(0, |(tick, _)| *tick);
    events.push((end, TrackEventKind::Meta(MetaMessage::EndOfTrack)));
    let mut previous = 0;
    let with_delta = |(tick, kind): (u32, _)| TrackEvent {
        delta: (tick - std::mem::replace(&mut previous, tick)).into(),
        kind,
    };
    events.into_iter().map(with_delta).collect()
}
