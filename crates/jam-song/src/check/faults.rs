//! The faults that one file can have.

use super::seams::SILENT_LEVEL;
use crate::part::{Part, Stem, peak};
use jam_clock::form::{MAX_OVERHANG, Next};
use jam_clock::{Frames, Seconds};
use jam_mixer::{Frame, Layer};

/// How much a layer's length may differ from the song's.
const LENGTH_TOLERANCE: Seconds = Seconds(0.012);
/// How much longer it may be if its audio has a delay in it. Such an encoder pads both ends.
const ENCODER_PADDING: Seconds = Seconds(0.1);

/// A sample of this size counts as being at full scale.
const CLIPPED_LEVEL: f32 = 0.999;
/// This many in a row are a flat top. One or two may be an honest peak.
const CLIPPED_RUN: usize = 3;

/// The frames at a file's end that show whether it has died away: 5 ms.
const LAST_FRAMES: i64 = 240;

/// Describes each fault that `stem` has in `part`, in words that follow its name.
pub fn find(stem: &Stem, part: &Part, is_timed_by_ear: bool) -> Vec<String> {
    let mut faults = Vec::from_iter(late_start(stem.layer, part).filter(|_| !is_timed_by_ear));
    let flaws = stem
        .layer
        .format()
        .into_iter()
        .flat_map(|format| &format.flaws);
    faults.extend(flaws.map(|flaw| format!("{flaw}. Export it again.")));
    faults.extend(wrong_end(stem, part));
    if is_clipping(stem.layer.sound().frames()) {
        faults.push("is clipping. Export it more quietly.".to_owned());
    }
    faults
}

/// The encoder's delay that is left in the layer's audio, if there is one.
fn hidden_delay(layer: &Layer) -> Option<Seconds> {
    layer.format()?.hidden_delay
}

/// Reports a hidden delay, unless the manifest's offsets already skip at least half of it.
fn late_start(layer: &Layer, part: &Part) -> Option<String> {
    let delay = hidden_delay(layer)?;
    let skipped = layer.offset() + part.section.offset - part.section.pickup_duration();
    if skipped >= delay / 2.0 {
        return None;
    }
    let ms = delay.to_millis();
    Some(format!(
        "probably sounds {ms:.0} ms late, a delay that its format hides. \
         Give the layer offset_ms = {ms:.1}."
    ))
}

/// Reports a file that ends too soon, or that has audio past what is played.
fn wrong_end(stem: &Stem, part: &Part) -> Option<String> {
    let seconds_past = |frame: i64| Frames(stem.end() - frame).to_seconds();
    let surplus = seconds_past(part.bars.end);
    let kept_delay = stem.layer.format().and_then(|format| format.kept_delay);
    let allowed_surplus = match hidden_delay(stem.layer).or(kept_delay) {
        Some(_) => ENCODER_PADDING,
        None => LENGTH_TOLERANCE,
    };
    let name = part.section.name.as_ref();
    let whole = name.map_or("the song".to_owned(), |name| format!("section {name:?}"));

    if surplus < -LENGTH_TOLERANCE {
        return Some(format!(
            "has an unequal length: it is {:.3} s shorter than {whole}, so silence follows it.",
            -surplus.0
        ));
    }
    let has_surplus = seconds_past(part.heard.end) > allowed_surplus;
    if has_surplus && name.is_none() && part.audio.tail == 0 {
        return Some(format!(
            "has an unequal length: it is {:.3} s longer than the song, so its end is cut off. \
             If that is its tail, set tail = true.",
            surplus.0
        ));
    }
    let after_cut = part.heard.end..part.owned.end.min(part.heard.end + LAST_FRAMES);
    if has_surplus && peak(stem.read(after_cut)) > SILENT_LEVEL {
        let advice = match part.audio.tail {
            0 => "Set tail = true there to let it ring on.".to_owned(),
            _ => format!("A tail can last {} s at most.", MAX_OVERHANG.0),
        };
        return Some(format!(
            "has a tail that is cut off after {whole}. {advice}"
        ));
    }

    // A file that ends with its last bar runs into the next, which is a matter for the seams.
    let is_left_bare = surplus > allowed_surplus || part.section.then.contains(&Next::End);
    let end = stem.end().min(part.heard.end);
    let is_loud_at_end = peak(stem.read(end - LAST_FRAMES..end)) > SILENT_LEVEL;
    let has_tail = name.is_some() || part.audio.tail > LAST_FRAMES;
    let is_all_played = !has_surplus && is_left_bare && has_tail;
    (is_all_played && is_loud_at_end).then(|| {
        format!("has a tail that is cut off after {whole}: its file ends while it still sounds. Export more of it.")
    })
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
