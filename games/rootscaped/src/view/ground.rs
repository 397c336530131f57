//! What everything that draws the ground needs to know.

use crate::rules::run::Run;
use crate::tuning::{Numbers, STRATUM_COUNT};
use jam_engine::prelude::*;

/// The index of the crystal caves, the deepest stratum.
pub const CAVES: usize = STRATUM_COUNT - 1;
/// When [`view_size`] is larger than this, things are too small on screen for their details.
pub const DISTANT_VIEW: f32 = 220.0;

/// How much care goes into a picture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quality {
    Full,
    /// With no grain, simpler lighting and coarser trails, to be quick with no GPU.
    Plain,
}

/// A run's ground, and how it is to be drawn in this frame.
pub struct Ground<'a> {
    pub run: &'a Run,
    pub numbers: &'a Numbers,
    /// How many times wider than it is the ground is drawn. Seen whole and not stretched, a deep
    /// root system would look like a thread.
    pub stretch: f32,
    /// 1 during a run, and 0 when the roots are seen whole. The walls and the dark fade with it.
    pub closeness: f32,
    /// How far the roots have slimmed so that they do not dwarf the trunk, from 0 to 1.
    pub root_slimness: f32,
    pub quality: Quality,
    /// The moment that is shown.
    pub time: Seconds,
}

impl Ground<'_> {
    /// The opacity of pebbles and rootlets in a view of this [size](view_size).
    pub fn details_at(&self, view_size: f32) -> f32 {
        let gone = match self.quality {
            Quality::Full => DISTANT_VIEW,
            Quality::Plain => 100.0,
        };
        1.0 - ease::progress(view_size, 0.65 * gone, gone)
    }

    /// Where to draw something that the rules have at `position`.
    pub fn stretched(&self, position: Vec2) -> Vec2 {
        position * vec2(self.stretch, 1.0)
    }
}

/// How far the camera is zoomed out: the length in u of the screen's shorter side.
pub fn view_size(canvas: &Canvas) -> f32 {
    canvas.visible().size().min_element()
}

/// Whether the camera is so far out that details should be left out.
pub fn is_distant(canvas: &Canvas) -> bool {
    view_size(canvas) > DISTANT_VIEW
}

/// The largest power of two that is not above `value`.
///
/// The spacing of scenery is rounded to a power of two. It then stays the same while the camera
/// zooms, and when it does change, every second item stays where it was.
pub fn power_of_two_below(value: f32) -> f32 {
    value.log2().floor().exp2()
}

/// Evenly spaced numbers that cover the range from `from` to `to`, at least `min_step` apart.
///
/// They are multiples of a power of two, so a curve that is sampled at them does not shimmer as the
/// camera moves.
pub fn sample_points(from: f32, to: f32, min_step: f32) -> Vec<f32> {
    let step = min_step.log2().ceil().exp2();
    let first = (from / step).floor() as i32;
    let last = (to / step).ceil() as i32;
    (first..=last).map(|index| index as f32 * step).collect()
}
