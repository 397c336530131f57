//! The faults that one layer can have.

use super::samples::{peak, song_frame};
use jam_clock::{Seconds, TempoMap};
use jam_mixer::{Frame, Layer};

/// How much a layer's length may differ from the song's.
const LENGTH_TOLERANCE: Seconds = Seconds(0.012);
/// How much longer it may be if its format hides a delay. Such an encoder pads both ends.
const ENCODER_PADDING: Seconds = Seconds(0.1);

/// A sample of this size counts as being at full scale.
const CLIPPED_LEVEL: f32 = 0.999;
/// This many in a row are a flat top. One or two may be an honest peak.
const CLIPPED_RUN: usize = 3;

/// The frames on each side of the loop's seam that show how the audio usually bends: 10 ms.
const SEAM_SURROUNDINGS: i64 = 480;
/// The frames on each side that count as the seam itself.
const SEAM_WIDTH: i64 = 8;
/// A click bends this many times more sharply than its surroundings.
const CLICK_RATIO: f32 = 3.0;
/// A smaller bend than this is too quiet to report.
const MIN_CLICK_BEND: f32 = 0.02;
/// A layer whose samples stay below this has died away: -40 dB.
const SILENT_LEVEL: f32 = 0.01;
/// If a file is up to this many frames shorter than the loop, the mixer holds its last frame.
const HELD_FRAMES: i64 = 2;

/// Describes each fault of `layer`, in words that follow its name. The song ends at `end`.
pub fn find(layer: &Layer, map: &TempoMap, end: Seconds) -> Vec<String> {
    let mut faults = Vec::new();
    if let Some(fault) = late_start(layer, map) {
        faults.push(fault);
    }
    if let Some(fault) = unequal_length(layer, end) {
        faults.push(fault);
    }
    if is_clipping(layer.sound().frames()) {
        faults.push("is clipping. Export it more quietly.".to_owned());
    }
    if map.loop_length().is_some() && Seam::new(layer, map.offset(), end).has_click() {
        let advice = "Let its tail ring on into its start, or fade it out.";
        faults.push(format!("has a click at the loop's seam. {advice}"));
    }
    faults
}

/// The encoder's delay that is left in the layer's audio, if there is one.
fn hidden_delay(layer: &Layer) -> Option<Seconds> {
    layer.format()?.hidden_delay
}

/// Reports a hidden delay, unless the manifest's offsets already skip at least half of it.
fn late_start(layer: &Layer, map: &TempoMap) -> Option<String> {
    let delay = hidden_delay(layer)?;
    let skipped = layer.offset() + map.offset();
    if skipped >= delay / 2.0 {
        return None;
    }
    let ms = delay.to_millis();
    Some(format!(
        "probably sounds {ms:.0} ms late, a delay that its format hides. \
         Give the layer offset_ms = {ms:.1}."
    ))
}

fn unequal_length(layer: &Layer, end: Seconds) -> Option<String> {
    let surplus = layer.sound().length() - layer.offset() - end;
    let allowed_surplus = match hidden_delay(layer) {
        Some(_) => ENCODER_PADDING,
        None => LENGTH_TOLERANCE,
    };
    let problem = if surplus > allowed_surplus {
        "longer than the song, so its end is cut off"
    } else if surplus.0 < -LENGTH_TOLERANCE.0 {
        "shorter than the song, so silence follows it"
    } else {
        return None;
    };
    let seconds = surplus.0.abs();
    Some(format!(
        "has an unequal length: it is {seconds:.3} s {problem}."
    ))
}

fn is_clipping(frames: &[Frame]) -> bool {
    for run in frames.windows(CLIPPED_RUN) {
        for channel in 0..2 {
            let is_clipped = |frame: &Frame| frame[channel].abs() >= CLIPPED_LEVEL;
            if run.iter().all(is_clipped) {
                return true;
            }
        }
    }
    false
}

/// The place where a layer's loop jumps back. Frames are counted from there: -1 is the last of the
/// loop, and 0 is its first.
struct Seam<'a> {
    layer: &'a Layer,
    /// The frames of the song on which the loop starts and ends.
    loop_start: i64,
    loop_end: i64,
}

impl<'a> Seam<'a> {
    fn new(layer: &'a Layer, loop_start: Seconds, loop_end: Seconds) -> Self {
        let mut loop_end = loop_end.to_frames().0;
        // The frames that the mixer holds are not silence, so they are no click.
        let layer_end = (layer.sound().length() - layer.offset()).to_frames().0;
        if (loop_end - HELD_FRAMES..loop_end).contains(&layer_end) {
            loop_end = layer_end;
        }
        Self {
            layer,
            loop_start: loop_start.to_frames().0,
            loop_end,
        }
    }

    /// Whether the waveform bends much more sharply at the seam than anywhere around it.
    fn has_click(&self) -> bool {
        // A jump out of silence is an attack on the first beat, and is meant.
        let last_frames: Vec<Frame> = (-SEAM_WIDTH..0).map(|at| self.frame(at)).collect();
        if peak(&last_frames) <= SILENT_LEVEL {
            return false;
        }
        let before = -SEAM_SURROUNDINGS..-SEAM_WIDTH;
        let after = SEAM_WIDTH..SEAM_SURROUNDINGS;
        let mut usual_bend = 0.0;
        for at in before.chain(after) {
            usual_bend = self.bend(at).max(usual_bend);
        }
        let bend_at_seam = self.bend(-1).max(self.bend(0));
        bend_at_seam > (CLICK_RATIO * usual_bend).max(MIN_CLICK_BEND)
    }

    /// The size of the second difference, `x[n - 1] - 2 x[n] + x[n + 1]`, in the channel where it
    /// is larger. It is small for a smooth wave, and large at a jump or a corner.
    fn bend(&self, at: i64) -> f32 {
        let previous = self.frame(at - 1);
        let current = self.frame(at);
        let next = self.frame(at + 1);
        let left = previous[0] - 2.0 * current[0] + next[0];
        let right = previous[1] - 2.0 * current[1] + next[1];
        left.abs().max(right.abs())
    }

    fn frame(&self, at: i64) -> Frame {
        if at < 0 {
            song_frame(self.layer, self.loop_end + at)
        } else {
            song_frame(self.layer, self.loop_start + at)
        }
    }
}
