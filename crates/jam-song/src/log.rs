//! `render --log`: the beats, bars, sections and markers of a render, as JSON Lines.

use crate::performance::A_HAIR;
use anyhow::{Context, Result};
use jam_clock::{Beats, Seconds, TempoMap};
use serde_json::Value;
use std::ops::Range;
use std::path::Path;

struct Event<'a> {
    beat: Beats,
    kind: &'static str,
    /// A section's or a marker's.
    name: Option<&'a str>,
}

/// Writes the events of `map` that are heard within `times`.
pub fn write(path: &Path, map: &TempoMap, times: Range<Seconds>) -> Result<()> {
    let first = (map.beat_at(times.start) - A_HAIR).max(Beats(0.0));
    let mut text = String::new();
    for event in events(map, first..map.beat_at(times.end) - A_HAIR) {
        let time = rounded((map.time_of(event.beat) - times.start).0.max(0.0));
        let beat = rounded(event.beat.0);
        text += &format!(r#"{{"t":{time},"beat":{beat},"event":"{}""#, event.kind);
        if let Some(name) = event.name {
            text += &format!(r#","name":{}"#, Value::from(name));
        }
        text += "}\n";
    }
    std::fs::write(path, text).with_context(|| format!("{} cannot be written", path.display()))
}

/// In order. On one beat they go from the largest to the smallest: section, bar, beat, marker.
fn events(map: &TempoMap, beats: Range<Beats>) -> Vec<Event<'_>> {
    let mut events = Vec::new();
    let mut add = |kind, beat, name| events.push(Event { beat, kind, name });

    // A render that starts midway begins with its section.
    let first_beat = beats.start + A_HAIR;
    let mut sections = map.sections_in(beats.clone()).peekable();
    let begins_at_once = sections
        .peek()
        .is_some_and(|first| first.beat <= first_beat + A_HAIR);
    if let Some(name) = map.position(first_beat).section
        && !begins_at_once
    {
        add("section", first_beat, Some(name));
    }
    for section in sections {
        add("section", section.beat, Some(section.name));
    }

    // The bars and beats that the map goes on counting after the song's end are left out.
    let mut add_each = |kind, next: &dyn Fn(Beats) -> Beats| {
        let mut beat = next(beats.start);
        while beat < beats.end {
            if !map.position(beat).has_ended {
                add(kind, beat, None);
            }
            beat = next(beat + A_HAIR);
        }
    };
    add_each("bar", &|beat| map.next_bar_line(beat));
    add_each("beat", &|beat| map.next_on_grid(beat, Beats(1.0)));
    for marker in map.markers_in(beats) {
        add("marker", marker.beat, Some(marker.name));
    }

    // The sort is stable.
    events.sort_by_key(|event| (event.beat.0 / A_HAIR.0).round() as i64);
    events
}

/// To nine places, which is far finer than a frame.
fn rounded(number: f64) -> Value {
    Value::from((number * 1e9).round() / 1e9)
}
