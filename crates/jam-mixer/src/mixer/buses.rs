//! The mixer's calls for buses and meters, and the racks that it builds for the renderer.

use super::{Mixer, MixerError};
use crate::command::{Command, MAX_SONG_RACKS};
use crate::render::{Measured, Rack, SongRack, Tap};
use crate::song::SongData;
use crate::{Meters, Mix, Processor, Reading};

#[derive(Default)]
pub(super) struct Buses {
    pub mix: Mix,
    /// The bus of each of the user's processors, in the order in which they were added.
    own_processors: Vec<String>,
    /// The songs whose racks the renderer has, by slot.
    song_racks: Vec<SongRackEntry>,
    /// The queue of readings, once the meters have been switched on.
    readings: Option<rtrb::Consumer<Measured>>,
    meters: Meters,
}

struct SongRackEntry {
    song: u64,
    /// The latest score that needed it.
    last_needed: u64,
}

/// Buses and meters.
impl Mixer {
    /// Replaces the buses. The processors that stay keep their tails.
    ///
    /// It fails, and changes nothing, if a processor [was added](Self::add_processor) to a bus that
    /// `mix` lacks.
    pub fn set_mix(&mut self, mix: Mix) -> Result<(), MixerError> {
        for bus in &self.buses.own_processors {
            check_has_bus(&mix, bus)?;
        }
        self.buses.mix = mix;
        self.send_rack(None);
        Ok(())
    }

    /// Adds a processor of your own to `bus`, after those that it has.
    pub fn add_processor(
        &mut self,
        bus: &str,
        processor: impl Processor,
    ) -> Result<(), MixerError> {
        check_has_bus(&self.buses.mix, bus)?;
        self.buses.own_processors.push(bus.to_owned());
        self.send_rack(Some(Box::new(processor)));
        Ok(())
    }

    /// The levels and the spectrum of the last few seconds.
    ///
    /// Nothing is measured until this is first called. From then on, call it at least every two
    /// seconds, or there will be gaps.
    pub fn meters(&mut self) -> &Meters {
        for reading in self.take_readings() {
            self.buses.meters.add(reading);
        }
        &self.buses.meters
    }

    /// What has been measured since the last call, for [`Meters`] that are kept elsewhere.
    #[doc(hidden)]
    pub fn take_readings(&mut self) -> Vec<Reading> {
        let Some(queue) = &mut self.buses.readings else {
            let (tap, queue) = Tap::new();
            self.buses.readings = Some(queue);
            self.send(Command::SetTap(Box::new(tap)));
            return Vec::new();
        };
        let measured = std::iter::from_fn(|| queue.pop().ok());
        measured.map(Measured::into_reading).collect()
    }

    /// Sends a rack for the mix. `newest` is the user's last processor, if that has just been added.
    fn send_rack(&mut self, mut newest: Option<Box<dyn Processor>>) {
        let Buses {
            mix,
            own_processors,
            ..
        } = &self.buses;
        let mut rack = Rack::new(&mix.buses, &mix.parameters, None);
        for (number, bus) in own_processors.iter().enumerate() {
            let is_last = number + 1 == own_processors.len();
            rack.add_own(bus, number, newest.take_if(|_| is_last));
        }
        self.send(Command::SetRack(Box::new(rack)));
    }

    /// Sees to it that the renderer has a rack for `song`, for score number `score`. Returns whether
    /// it has: the song may need none, or all slots may be taken by earlier songs of that score.
    pub(super) fn provide_rack(&mut self, song: &SongData, score: u64) -> bool {
        if song.mix.buses.is_empty() {
            return false;
        }
        let racks = &mut self.buses.song_racks;
        if let Some(entry) = racks.iter_mut().find(|entry| entry.song == song.id) {
            entry.last_needed = score;
            return true;
        }

        let entry = SongRackEntry {
            song: song.id,
            last_needed: score,
        };
        let mut slot = racks.len();
        if slot < MAX_SONG_RACKS {
            racks.push(entry);
        } else {
            let stalest = (0..racks.len()).min_by_key(|&slot| racks[slot].last_needed);
            slot = stalest.unwrap_or(0);
            if racks[slot].last_needed == score {
                return false;
            }
            racks[slot] = entry;
        }
        let rack = Box::new(SongRack::new(song));
        self.send(Command::SetSongRack { slot, rack });
        true
    }
}

fn check_has_bus(mix: &Mix, bus: &str) -> Result<(), MixerError> {
    if mix.buses().any(|other| other == bus) {
        return Ok(());
    }
    Err(MixerError::unknown("bus", bus, mix.buses()))
}
