//! All the songs, on their way to the music's bus.
//!
//! A song with processors has a rack of its own, which all its performances share. So its reverb
//! rings on when it stops or starts again.

use super::envelope::Envelope;
use super::interpolate::Interpolator;
use super::rack::{Buffer, Rack, Timing};
use super::sliders::Sliders;
use super::songs::{Selection, Songs};
use super::sum;
use super::tap::Tap;
use crate::command::MAX_SONG_RACKS;
use crate::score::Score;
use crate::song::SongData;

/// A song's processors, and the players that feed them.
pub(crate) struct SongRack {
    rack: Rack,
    feeds: Vec<Feed>,
}

/// Plays some layers into one bus. Each has its own phase vocoder.
struct Feed {
    bus: usize,
    songs: Songs,
}

impl SongRack {
    pub fn new(song: &SongData) -> Self {
        let mut feeds = Vec::new();
        for (bus, &layers) in song.mix.bus_layers.iter().enumerate() {
            if layers != 0 {
                let rack = Some(song.id);
                let songs = Songs::new(Selection { rack, layers });
                feeds.push(Feed { bus, songs });
            }
        }
        Self {
            rack: Rack::new(&song.mix.buses, &song.mix.parameters, Some(song.id)),
            feeds,
        }
    }
}

pub(super) struct Music {
    /// Plays the songs that have no processors.
    plain: Songs,
    racks: [Option<Box<SongRack>>; MAX_SONG_RACKS],
}

impl Music {
    pub fn new() -> Self {
        Self {
            plain: Songs::new(Selection::PLAIN),
            racks: Default::default(),
        }
    }

    /// Puts a rack in `slot`, and returns the one that was there.
    pub fn set_rack(&mut self, slot: usize, mut rack: Box<SongRack>) -> Option<Box<SongRack>> {
        for feed in &mut rack.feeds {
            feed.songs.keep_up_with(&self.plain);
        }
        self.racks[slot].replace(rack)
    }

    /// Plays `score` from game frame `now` on.
    pub fn follow(&mut self, score: &Score, now: i64) {
        self.plain.follow(score, now);
        for song in self.racks.iter_mut().flatten() {
            song.rack.follow(score);
            for feed in &mut song.feeds {
                feed.songs.follow(score, now);
            }
        }
    }

    pub fn racks(&mut self) -> impl Iterator<Item = &mut Rack> {
        self.racks.iter_mut().flatten().map(|song| &mut song.rack)
    }

    /// Adds the songs to `out`.
    pub fn mix(&mut self, out: &mut Buffer, timing: Timing, interpolator: &Interpolator) {
        self.plain.mix(out, timing, interpolator);
        for song in self.racks.iter_mut().flatten() {
            for feed in &mut song.feeds {
                let buffer = &mut song.rack.inputs.buffers[feed.bus];
                feed.songs.mix(buffer, timing, interpolator);
            }
            // The music's bus has the slider and the gate.
            song.rack
                .run_held(timing, &Sliders::new(), &Envelope::level(1.0));
            let output = song.rack.output();
            if output.is_used() {
                sum::add(out.frames_mut(timing.length), output.frames(timing.length));
            }
            song.rack.clear();
        }
    }

    /// Whether a streamed song lacked its audio in the frames that have just been mixed.
    pub fn is_starved(&self) -> bool {
        let mut feeds = self.racks.iter().flatten().flat_map(|song| &song.feeds);
        self.plain.is_starved() || feeds.any(|feed| feed.songs.is_starved())
    }

    /// Measures each layer of the frames that have just been mixed.
    pub fn measure(&mut self, timing: Timing, tap: &mut Tap) {
        self.plain.measure(timing, tap);
        for song in self.racks.iter_mut().flatten() {
            for feed in &mut song.feeds {
                feed.songs.measure(timing, tap);
            }
        }
    }
}
