//! Reading what plays and what is planned.

use super::Conductor;
use jam_clock::{Beats, Metre, Position, Seconds, TempoMap};

/// A section or a song that is planned.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Upcoming<'a> {
    /// Its name.
    pub name: &'a str,
    /// When its first beat comes, in the beats that the game is counting.
    pub beat: Beats,
    /// The same in game time.
    pub time: Seconds,
}

/// What the music is doing at one moment, and what is planned. It describes the song that is
/// heard, even while another is queued.
#[derive(Clone, Copy, Debug)]
pub struct MusicStatus<'a> {
    pub(crate) conductor: &'a Conductor,
    pub(crate) time: Seconds,
}

impl<'a> MusicStatus<'a> {
    /// The song that is heard.
    pub fn song(&self) -> Option<&'a str> {
        let heard = self.conductor.heard(self.time)?;
        Some(&self.conductor.performance(heard.id).name)
    }

    /// Its section. `None` if it has none, or has ended.
    pub fn section(&self) -> Option<&'a str> {
        self.song().and(self.position().section)
    }

    /// The number of the bar, counted from 1 and on through loops and sections.
    pub fn bar(&self) -> i64 {
        self.position().bar.number
    }

    /// The bar's time signature.
    pub fn metre(&self) -> Metre {
        self.position().bar.metre
    }

    /// How far it is into the bar, from 0. Its [`pulse`](Beats::pulse) follows any metre.
    pub fn beat_in_bar(&self) -> Beats {
        self.position().beat_in_bar
    }

    /// How far it is into the section, or into the loop of a song without sections.
    pub fn beat_in_section(&self) -> Beats {
        self.position().beat_in_section
    }

    /// The layers that sound, or have begun to fade in.
    pub fn layers(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.conductor.layers(self.time)
    }

    /// The value that a parameter was last [set](crate::Music::set) to, if it has been. Its glide
    /// may not be over.
    pub fn parameter(&self, name: &str) -> Option<f32> {
        Some(self.conductor.parameters.get(name)?.value)
    }

    /// The next section that is not this one, as it is planned now.
    pub fn next_section(&self) -> Option<Upcoming<'a>> {
        let performance = self.conductor.heard_or_counted(self.time);
        let next = performance.map.next_section(self.beat())?;
        let time = performance.map.time_of(next.beat);
        (!performance.has_stopped_by(time)).then(|| self.upcoming(next.name, self.map(), next.beat))
    }

    /// The song that is queued to play next.
    pub fn next_song(&self) -> Option<Upcoming<'a>> {
        let next = self.conductor.next_song(self.time)?;
        Some(self.upcoming(&next.name, &next.map, next.map.first_beat()))
    }

    /// Whether the song has played to its end. Its tail may still ring, and its beats go on.
    pub fn has_ended(&self) -> bool {
        self.position().has_ended
    }

    fn map(&self) -> &'a TempoMap {
        &self.conductor.heard_or_counted(self.time).map
    }

    fn beat(&self) -> Beats {
        self.map().beat_at(self.time)
    }

    fn position(&self) -> Position<'a> {
        self.map().position(self.beat())
    }

    /// What begins on `beat` of `map`.
    fn upcoming(&self, name: &'a str, map: &TempoMap, beat: Beats) -> Upcoming<'a> {
        let time = map.time_of(beat);
        let counted = &self.conductor.counted().map;
        let is_counted = std::ptr::eq(map, counted);
        Upcoming {
            name,
            beat: if is_counted {
                beat
            } else {
                counted.beat_at(time)
            },
            time,
        }
    }
}
