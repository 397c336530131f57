//! Where a run's beats fall in its song.
//!
//! The rules count one *beat* for each hop. In most modes those are the song's own beats. A stage of
//! the tour takes them from its score instead, so they can have rests between them, or be uneven.

use jam_engine::prelude::*;
use std::sync::Arc;

/// The places of a run's beats among the song's. The default has one on each of those.
#[derive(Clone, Debug, Default)]
pub struct Pulse {
    /// The song's beat for each beat of one loop, in order and at least 1 apart. Empty by default.
    hops: Arc<[f64]>,
    /// The length of that loop, in the song's beats.
    loop_length: f64,
}

impl Pulse {
    /// `None` unless there are hops, and each is at least a beat after the one before.
    pub fn of_hops(hops: Vec<f64>, loop_length: Beats) -> Option<Self> {
        let pulse = Self {
            hops: hops.into(),
            loop_length: loop_length.0,
        };
        let mut beats = 0..pulse.hops.len() as i64;
        (!beats.is_empty() && beats.all(|beat| pulse.gap_after(beat) >= 1.0)).then_some(pulse)
    }

    /// How many beats one loop of the song has, or 0 by default.
    pub fn beats_per_loop(&self) -> usize {
        self.hops.len()
    }

    /// The song's beat on which `beat` falls.
    pub fn song_beat(&self, beat: i64) -> Beats {
        let count = self.hops.len() as i64;
        if count == 0 {
            return Beats(beat as f64);
        }
        let loops = beat.div_euclid(count) as f64;
        Beats(loops * self.loop_length + self.hops[beat.rem_euclid(count) as usize])
    }

    /// The song's beats from `beat` to the next.
    pub fn gap_after(&self, beat: i64) -> f64 {
        (self.song_beat(beat + 1) - self.song_beat(beat)).0
    }

    /// The last beat that is not after `song_beat`.
    pub fn latest(&self, song_beat: Beats) -> i64 {
        if self.hops.is_empty() {
            return song_beat.0.floor() as i64;
        }
        let loops = song_beat.0.div_euclid(self.loop_length) as i64;
        let within_loop = song_beat.0.rem_euclid(self.loop_length);
        let passed = self.hops.partition_point(|&hop| hop <= within_loop) as i64;
        loops * self.hops.len() as i64 + passed - 1
    }

    /// The beat at `song_beat`, with its fraction. That moves at the song's pace near each beat,
    /// and waits at one half through any rest between two.
    pub fn beat_at(&self, song_beat: Beats) -> f64 {
        let beat = self.latest(song_beat);
        let since = (song_beat - self.song_beat(beat)).0;
        let until = self.gap_after(beat) - since;
        beat as f64 + since.min(0.5).max(1.0 - until)
    }

    /// The beat that a press is nearest to, and how near.
    pub fn measure<A>(&self, press: Press<A>, tempo: &TempoMap) -> (i64, Timing) {
        if self.hops.is_empty() {
            return (press.timing.beat.0.floor() as i64, press.timing);
        }
        let timing_of = |beat| Timing::new(tempo, press.time, self.song_beat(beat));
        let before = self.latest(tempo.beat_at(press.time));
        let is_nearer_next = timing_of(before + 1).error.abs() < timing_of(before).error.abs();
        let beat = before + i64::from(is_nearer_next);
        (beat, timing_of(beat))
    }

    /// Whether a press with this timing fell where there is no hop at all.
    pub fn is_in_rest(&self, timing: Timing) -> bool {
        !self.hops.is_empty() && timing.error.abs() > timing.beat_length * 0.5
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_of_seven_eight_has_two_short_beats_and_a_long_one() {
        let pulse = Pulse::of_hops(vec![0.0, 1.0, 2.0], Beats(3.5)).unwrap();

        let song_beats = [-1, 2, 3, 7].map(|beat| pulse.song_beat(beat).0);
        assert_eq!(song_beats, [-1.5, 2.0, 3.5, 8.0]);
        let beats = [1.25, 2.25, 2.75, 3.25, 3.5].map(|beat| pulse.beat_at(Beats(beat)));
        assert_eq!(beats, [1.25, 2.25, 2.5, 2.75, 3.0]);
        assert!(Pulse::of_hops(vec![0.0, 3.0], Beats(3.5)).is_none());
    }
}
