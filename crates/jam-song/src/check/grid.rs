//! Whether the beats in the audio lie on the *grid*: the beats that the manifest describes.
//!
//! The tempo detector is run on each part of the song that has one tempo. If it finds another
//! tempo, the beats drift. If it finds the same tempo at another phase, they are all early or late.

use crate::part::{Part, rounded_bpm};
use jam_clock::{Beats, Frames, Seconds};
use jam_rhythm::TempoDetector;
use std::ops::Range;

/// How far the beats may lie from the grid.
const MAX_OFFSET: Seconds = Seconds(0.012);
/// How far they may drift during one span: from too early to too late.
const MAX_DRIFT: Seconds = Seconds(2.0 * MAX_OFFSET.0);
/// The detector may count another note value as the beat. Its tempo times one of these is then the
/// song's.
const TEMPO_RATIOS: [f64; 9] = [0.25, 0.5, 2.0 / 3.0, 0.75, 1.0, 4.0 / 3.0, 1.5, 2.0, 4.0];
/// Two tempos that differ by less than this share count the same note value.
const SAME_NOTE_VALUE: f64 = 0.03;

/// A warning for each span of `part` that is off the grid.
pub fn warnings(part: &Part) -> Vec<String> {
    let mut warnings = Vec::new();
    for span in steady_spans(part) {
        if let Some(fault) = check_span(part, &span) {
            let bar = part.section.bar_at(span.start);
            warnings.push(format!("from bar {bar} {fault}"));
        }
    }
    warnings
}

/// The stretches between its changes of tempo, in whole beats.
fn steady_spans(part: &Part) -> Vec<Range<Beats>> {
    let bpm_at = |beat| part.section.bpm_at(beat);
    let mut spans: Vec<Range<Beats>> = Vec::new();
    for index in 0..part.length().0 as u32 {
        let beat = Beats(f64::from(index));
        let next_beat = beat + Beats(1.0);
        match spans.last_mut() {
            Some(span) if bpm_at(span.start) == bpm_at(beat) => span.end = next_beat,
            _ => spans.push(beat..next_beat),
        }
    }
    spans
}

/// Describes how `span` is off the grid. A span whose beat is too faint to be sure of passes.
fn check_span(part: &Part, span: &Range<Beats>) -> Option<String> {
    let bpm = part.section.bpm_at(span.start);
    let frames = part.frame_of(span.start)..part.frame_of(span.end);
    let duration = Frames(frames.end - frames.start).to_seconds();
    let mut detector = TempoDetector::new();
    detector.feed(&part.mix(frames));
    let detected = detector.finish().ok()?;
    if !detected.sure {
        return None;
    }

    if let Some(actual_bpm) = drifting_tempo(detected.bpm, bpm, duration) {
        return Some(format!(
            "the beats drift off the grid: the audio runs at {actual_bpm:.3} bpm, not {}.",
            rounded_bpm(bpm)
        ));
    }

    // The detector may have taken the off-beat for the beat, so whole half beats do not count.
    let half_beat = Seconds(30.0 / bpm.max(detected.bpm));
    let lateness = wrap_around_zero(detected.offset, half_beat);
    if lateness.abs() <= MAX_OFFSET {
        return None;
    }
    let late_ms = lateness.to_millis();
    let advice = match part.section.name {
        Some(_) => format!("Change offset_ms by {late_ms:+.0}."),
        None => {
            let offset = part.section.offset + lateness;
            format!("Try offset_ms = {:.0}.", offset.to_millis())
        }
    };
    Some(format!(
        "the beats lie {late_ms:+.0} ms off the grid. {advice}"
    ))
}

/// The audio's tempo, if it drifts too far from `written_bpm` within `duration`.
fn drifting_tempo(detected_bpm: f64, written_bpm: f64, duration: Seconds) -> Option<f64> {
    let distance = |bpm: &f64| (bpm - written_bpm).abs();
    let candidates = TEMPO_RATIOS.iter().map(|ratio| detected_bpm * ratio);
    let nearest_bpm = candidates.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;

    let relative_error = nearest_bpm / written_bpm - 1.0;
    let drift = duration * relative_error;
    if drift.abs() <= MAX_DRIFT {
        None
    } else if relative_error.abs() < SAME_NOTE_VALUE {
        Some(nearest_bpm)
    } else {
        // The manifest is far off, so it says nothing about which note value is the beat.
        Some(detected_bpm)
    }
}

/// Takes whole periods off `time`, until it is within half a period of zero.
fn wrap_around_zero(time: Seconds, period: Seconds) -> Seconds {
    let half_period = period.0 / 2.0;
    Seconds((time.0 + half_period).rem_euclid(period.0) - half_period)
}
