//! The glides of one parameter or one layer's volume.
//!
//! They stand beside the timeline, since a game may add one in every tick. Like fades they are tied
//! to beats, and become a curve over frames anew for each score.

use crate::Timeline;
use crate::command::{MIN_RAMP, to_frames};
use crate::render::GainCurve;
use crate::timeline::Moment;
use jam_clock::Seconds;

/// How long a glide is kept once another has taken over. A pause steps back less far than this.
const KEEP_PAST: Seconds = Seconds(2.0);

pub(super) struct Automation {
    /// The value before the first glide.
    start: f32,
    /// In order of their starts.
    glides: Vec<PlannedGlide>,
}

pub(super) struct PlannedGlide {
    pub at: Moment,
    pub value: f32,
    pub length: Seconds,
}

impl Automation {
    pub fn new(start: f32) -> Self {
        Self {
            start,
            glides: Vec::new(),
        }
    }

    /// Adds a glide, in place of any that was to start later.
    pub fn add(&mut self, glide: PlannedGlide) {
        self.glides.retain(|other| other.at.time <= glide.at.time);
        self.glides.push(glide);
    }

    /// The value when all its glides are done.
    pub fn final_value(&self) -> f32 {
        self.glides.last().map_or(self.start, |glide| glide.value)
    }

    /// The value over game frames, with each glide where `timeline` has its beat. It also forgets
    /// what is long past at `now`.
    pub fn curve(&mut self, timeline: &Timeline, now: Seconds) -> GainCurve {
        // A glide that has begun stays where it is.
        for glide in self.glides.iter_mut().filter(|glide| glide.at.time > now) {
            let on_beat = glide.at.beat.and_then(|beat| timeline.time_of(beat));
            glide.at.time = on_beat.unwrap_or(glide.at.time).max(now);
        }
        self.glides
            .sort_by(|a, b| a.at.time.0.total_cmp(&b.at.time.0));

        let mut curve = GainCurve::level(self.start);
        for glide in &self.glides {
            let start = to_frames(glide.at.time);
            let length = to_frames(glide.length).max(MIN_RAMP);
            curve.push(start..start + length, glide.value);
        }

        let is_old = |glide: &PlannedGlide| glide.at.time < now - KEEP_PAST;
        if let Some(last_old) = self.glides.partition_point(is_old).checked_sub(1) {
            self.start = curve.start_of_ramp_at(to_frames(self.glides[last_old].at.time));
            self.glides.drain(..last_old);
        }
        curve
    }
}
