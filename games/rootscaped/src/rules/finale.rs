//! The music to which the tree grows. The taller it gets, the more instruments join.

use super::{Rootscaped, SURFACE_SONG, TREE_SONG};
use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// How long the camera takes to rise to the surface. The tree and its song start on arrival.
pub const ASCENT: Seconds = Seconds(2.6);
/// How long the wood takes to grow.
pub const GROWING_SECONDS: f32 = 7.0;
/// How far into the tree's song its major chord comes. The blossom opens then.
pub const BLOOM: Seconds = Seconds(10.0);
/// How far into the song it has died away.
pub(super) const SONG_END: Seconds = Seconds(16.5);
/// A tree of this many metres gets the song's coda, which lasts this long.
const CODA_METRES: f64 = 20.0;
const CODA: Seconds = Seconds(10.0);

/// The share of its height that a tree has `age` seconds after it began to grow. It slows down
/// towards the end.
pub fn growth_at(age: f32) -> f32 {
    let progress = ease::progress(age, 0.0, GROWING_SECONDS + 1.5);
    1.0 - (1.0 - progress) * (1.0 - progress)
}

/// Schedules the song for the moment at which the camera arrives.
pub fn start(tick: &mut Tick<Act>) {
    tick.play("rise");
    tick.music().fade(ASCENT / 2.0).stop();
    tick.music().after(ASCENT).play(TREE_SONG);
    let bloom_beat = tick.tempo().beat_at(tick.time() + ASCENT + BLOOM);
    tick.play("bloom").at(bloom_beat);
}

impl Rootscaped {
    /// Follows the tree for one tick of its scene.
    pub(super) fn conduct_finale(&self, tick: &mut Tick<Act>) {
        let Some(run) = &self.run else { return };
        let has_orchestra = !tick.tuning::<Numbers>().is_first_edition();
        let height = run.harvest.height();
        let has_coda = has_orchestra && height >= CODA_METRES;

        let age = self.scenes.age(tick) - ASCENT;
        if has_orchestra && (Seconds(0.0)..BLOOM).contains(&age) {
            // The manifest says at how many metres each layer enters.
            let metres = height as f32 * growth_at(age.to_f32());
            tick.music().progress(metres as u32);
        }
        if has_coda && self.scenes.reaches(ASCENT + BLOOM, tick) {
            tick.music().go_to("canopy");
        }
        let end = if has_coda { SONG_END + CODA } else { SONG_END };
        if self.scenes.reaches(ASCENT + end, tick) {
            tick.music().fade(Seconds(3.0)).play(SURFACE_SONG);
        }
    }
}
