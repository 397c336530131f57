//! StepMania's timing, in which the beat can also stand still or leap.
//!
//! | | In the file | Here |
//! |---|---|---|
//! | A stop | The beat stands still for some seconds, just after a beat's notes. | A sliver of a beat at a tiny tempo |
//! | A delay | The same, just before them | The same |
//! | A warp | Some beats take no time. | An enormous tempo |
//! | A negative tempo or stop | Time runs backwards, and all is skipped until it has caught up. | The same |

use super::tags::Tag;
use crate::error::Fault;
use crate::read::timing::Timing;
use jam_clock::{Metre, Seconds};
use std::ops::Range;

/// The beats that a stop takes. It is far less than one of StepMania's rows.
const SLIVER: f64 = 1.0 / 8192.0;
const WARP_BPM: f64 = 1e9;

/// The timing tags of a song, or of one of its charts.
#[derive(Clone, Copy, Default)]
pub(super) struct TimingTags<'a> {
    offset: Option<&'a Tag>,
    bpms: Option<&'a Tag>,
    stops: Option<&'a Tag>,
    delays: Option<&'a Tag>,
    warps: Option<&'a Tag>,
    metres: Option<&'a Tag>,
    labels: Option<&'a Tag>,
    fakes: Option<&'a Tag>,
}

/// What happens on a beat.
#[derive(Clone, Copy)]
enum Event {
    Bpm(f64),
    /// Up to this beat.
    Warp(f64),
    /// For these seconds.
    Stop(f64),
    /// Nothing happens, but a warp may end.
    Check,
}

impl<'a> TimingTags<'a> {
    /// Whether the tag called `name` is one of these.
    pub fn has(name: &str) -> bool {
        Self::default().slot(name).is_some()
    }

    pub fn take(&mut self, tag: &'a Tag) {
        if let Some(slot) = self.slot(&tag.name) {
            *slot = Some(tag);
        }
    }

    fn slot(&mut self, name: &str) -> Option<&mut Option<&'a Tag>> {
        Some(match name {
            "OFFSET" => &mut self.offset,
            "BPMS" => &mut self.bpms,
            "STOPS" | "FREEZES" => &mut self.stops,
            "DELAYS" => &mut self.delays,
            "WARPS" => &mut self.warps,
            "TIMESIGNATURES" => &mut self.metres,
            "LABELS" => &mut self.labels,
            "FAKES" => &mut self.fakes,
            _ => return None,
        })
    }

    /// A chart's own tags, with the song's in place of those that it lacks. One that has its own
    /// tempos takes none of the song's stops or warps.
    pub fn or(self, song: Self) -> Self {
        let of_tempos = if self.bpms.is_some() { self } else { song };
        Self {
            offset: self.offset.or(song.offset),
            bpms: of_tempos.bpms,
            stops: self.stops.or(of_tempos.stops),
            delays: self.delays.or(of_tempos.delays),
            warps: self.warps.or(of_tempos.warps),
            metres: self.metres.or(song.metres),
            labels: self.labels.or(song.labels),
            fakes: self.fakes.or(of_tempos.fakes),
        }
    }

    /// The timing, and the ranges of beats whose notes are only for show, in order.
    pub fn read(&self) -> Result<(Timing, Vec<Range<f64>>), Fault> {
        let mut walk = Walk::default();
        let offset = self.offset.filter(|tag| !tag.value.trim().is_empty());
        if let Some(tag) = offset {
            // StepMania's is how far the audio is moved, and ours is where the first beat lies in it.
            walk.timing.offset = Seconds(-tag.number(&tag.value)?);
        }
        let events = self.events()?;
        for (index, &(beat, event)) in events.iter().enumerate() {
            walk.take(beat, event);
            let next = events
                .get(index + 1)
                .map_or(f64::INFINITY, |(next, _)| *next);
            walk.go_to(next);
        }

        let mut timing = walk.timing;
        if let Some(tag) = self.metres {
            for (beat, text) in tag.entries()? {
                let metre: Result<Metre, _> = text.replace('=', "/").parse();
                timing
                    .metres
                    .push((beat, metre.map_err(|error| tag.fault(error))?));
            }
        }
        let labels = self
            .labels
            .map(Tag::entries)
            .transpose()?
            .unwrap_or_default();
        timing.markers.extend(
            labels
                .into_iter()
                .map(|(beat, name)| (beat, name.to_owned())),
        );
        let mut unplayed = walk.skipped;
        unplayed.extend(
            numbers(self.fakes)?
                .into_iter()
                .map(|(beat, length)| beat..beat + length),
        );
        unplayed.sort_by(|a, b| a.start.total_cmp(&b.start));
        // Ranges that overlap are joined, so that they can be searched by bisection.
        unplayed.dedup_by(|later, earlier| {
            let overlaps = later.start <= earlier.end;
            if overlaps {
                earlier.end = earlier.end.max(later.end);
            }
            overlaps
        });
        Ok((timing, unplayed))
    }

    /// In order. There is a tempo on beat 0.
    fn events(&self) -> Result<Vec<(f64, Event)>, Fault> {
        let tag = self
            .bpms
            .ok_or_else(|| Fault::new("it has no #BPMS, so it is no StepMania file."))?;
        let mut bpms = tag.numbers()?;
        bpms.sort_by(|a, b| a.0.total_cmp(&b.0));
        if bpms.last().is_none_or(|&(_, bpm)| bpm < 0.0)
            || bpms.iter().any(|(_, bpm)| bpm.abs() < 0.001)
        {
            return Err(
                tag.fault("it needs a tempo, none can be 0, and the last must be positive.")
            );
        }
        bpms[0].0 = 0.0;

        let mut events: Vec<_> = bpms
            .into_iter()
            .map(|(beat, bpm)| (beat, Event::Bpm(bpm)))
            .collect();
        for (beat, length) in numbers(self.warps)? {
            events.extend([
                (beat, Event::Warp(beat + length)),
                (beat + length, Event::Check),
            ]);
        }
        for (beat, seconds) in numbers(self.delays)? {
            events.push((beat - SLIVER, Event::Stop(seconds)));
        }
        for (beat, seconds) in numbers(self.stops)? {
            events.push((beat, Event::Stop(seconds)));
        }
        // The sort is stable, which keeps each beat's events in the order above.
        events.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(events)
    }
}

fn numbers(tag: Option<&Tag>) -> Result<Vec<(f64, f64)>, Fault> {
    Ok(tag.map(Tag::numbers).transpose()?.unwrap_or_default())
}

/// Goes through the beats, and writes down the tempo of each stretch.
#[derive(Default)]
struct Walk {
    timing: Timing,
    skipped: Vec<Range<f64>>,
    /// How far it has come.
    beat: f64,
    bpm: f64,
    warp_end: f64,
    /// The seconds by which the song has run backwards.
    debt: f64,
    /// The seconds for which the next sliver is to stand still.
    stop: f64,
}

impl Walk {
    fn take(&mut self, beat: f64, event: Event) {
        match event {
            Event::Bpm(bpm) => self.bpm = bpm,
            Event::Warp(end) => self.warp_end = self.warp_end.max(end),
            // Before the first beat, a pause only makes that later.
            Event::Stop(seconds) if beat < 0.0 => self.timing.offset += Seconds(seconds),
            Event::Stop(seconds) => {
                self.stop += (seconds - self.debt).max(0.0);
                self.debt = (self.debt - seconds).max(0.0);
            }
            Event::Check => {}
        }
    }

    fn go_to(&mut self, end: f64) {
        if end <= self.beat {
            return;
        }
        let beat_length = if self.beat < self.warp_end {
            0.0
        } else {
            60.0 / self.bpm
        };
        if self.stop > 0.0 {
            let seconds = std::mem::take(&mut self.stop) + SLIVER * beat_length.max(0.0);
            self.add((self.beat + SLIVER).min(end), 60.0 * SLIVER / seconds);
        }
        if beat_length <= 0.0 {
            self.debt -= (end - self.beat) * beat_length;
            return self.skip_to(end);
        }
        let caught_up = (self.beat + self.debt / beat_length).min(end);
        self.debt = (self.debt - (end - self.beat) * beat_length).max(0.0);
        self.skip_to(caught_up);
        self.add(end, self.bpm);
    }

    fn skip_to(&mut self, end: f64) {
        if end > self.beat {
            // A note at the very end is played, however the sums have been rounded.
            self.skipped.push(self.beat..end - SLIVER / 2.0);
            self.add(end, WARP_BPM);
        }
    }

    fn add(&mut self, end: f64, bpm: f64) {
        if end > self.beat {
            self.timing.tempos.push((self.beat, bpm));
            self.beat = end;
        }
    }
}
