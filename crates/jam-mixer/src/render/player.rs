//! Plays one song, at whatever speed its tempo map says.
//!
//! The map divides game time into *spans*, each with one speed. A span is played in one of three
//! ways:
//!
//! | Speed | [`Stretch`] | Method |
//! |---|---|---|
//! | 1 | Either | The samples are copied unchanged. |
//! | Any other | `HoldPitch` | The phase vocoder, [`Stretcher`] |
//! | Any other | `Tape` | Resampling, by [`Tape`] |
//!
//! The vocoder shifts phases, so its waveform does not line up with the unchanged one, and a cut
//! between the two would click. Such a change of speed gets a short cross-fade, the *hand-over*.

use super::envelope::Envelope;
use super::interpolate::Interpolator;
use super::stretch::Stretcher;
use super::tape::Tape;
use super::track::Track;
use super::{MAX_BLOCK, sum};
use crate::command::{MIN_RAMP, SongStart};
use crate::sound::{CHANNELS, SILENCE};
use crate::{Frame, Stretch};
use jam_clock::{SpeedSpan, TempoMap};
use realfft::RealFftPlanner;
use std::sync::Arc;

/// The length of a hand-over, in frames: about 5 ms. It ends on the change of speed, so that a beat
/// there is not softened.
const HAND_OVER_LENGTH: i64 = 256;

/// A slot for one song. Players are made in advance and used again, because making one allocates.
pub(super) struct Player {
    /// `None` while the player is idle.
    track: Option<Track>,
    /// The fade of the whole song, from 0 to 1, in game time.
    fade: Envelope,
    spans: SpanRenderer,
    /// One block of the song, before its fade.
    output: Vec<Frame>,
    /// During a hand-over, the same frames as the next span plays them.
    incoming: Vec<Frame>,
}

impl Player {
    pub fn new(planner: &mut RealFftPlanner<f32>) -> Self {
        Self {
            track: None,
            fade: Envelope::level(0.0),
            spans: SpanRenderer {
                stretch: Stretch::default(),
                stretcher: Stretcher::new(planner),
                tape: Tape::new(),
            },
            output: vec![SILENCE; MAX_BLOCK],
            incoming: vec![SILENCE; MAX_BLOCK],
        }
    }

    /// The serial number of its song, or `None` while it is idle.
    pub fn serial(&self) -> Option<u64> {
        self.track.as_ref().map(|track| track.serial)
    }

    /// Takes a new song in place of any other. `now` is the game frame that is mixed next.
    pub fn start(&mut self, now: i64, start: SongStart) {
        let first_frame = start.map.start().to_frames().0;
        // A late song begins in the middle of its waveform, which would click without a fade.
        let is_late = first_frame < now;
        let fades_in = start.fade_in > 0 || is_late;
        self.fade = Envelope::level(if fades_in { 0.0 } else { 1.0 });
        self.fade
            .ramp(now, first_frame, start.fade_in.max(MIN_RAMP), 1.0);

        self.spans.stretch = start.stretch;
        self.spans.stretcher.reset();
        self.track = Some(Track::new(start));
    }

    /// Replaces the song's tempo map.
    pub fn retime(&mut self, map: Arc<TempoMap>) {
        if let Some(track) = &mut self.track {
            track.map = map;
        }
    }

    /// Fades one layer. The other arguments are those of [`Envelope::ramp`].
    pub fn fade_layer(&mut self, layer: usize, now: i64, start: i64, length: i64, gain: f32) {
        if let Some(track) = &mut self.track {
            track.gains[layer].ramp(now, start, length, gain);
        }
    }

    /// Fades the whole song out. The arguments are those of [`Envelope::ramp`].
    pub fn fade_out(&mut self, now: i64, start: i64, length: i64) {
        self.fade.ramp(now, start, length, 0.0);
    }

    /// Becomes idle if the song had faded out for good by game frame `frame`.
    pub fn unload_if_silent_since(&mut self, frame: i64) {
        if self.fade.steady(frame, i64::MAX) == Some(0.0) {
            self.track = None;
        }
    }

    /// Adds the song to `out`, which begins at game frame `start`.
    pub fn mix(&mut self, out: &mut [Frame], start: i64, interpolator: &Interpolator) {
        let end = start + out.len() as i64;
        let steady_fade = self.fade.steady(start, end);
        if self.track.is_none() || steady_fade == Some(0.0) {
            return;
        }
        self.render(start, end, interpolator);
        let output = &mut self.output[..out.len()];
        if steady_fade != Some(1.0) {
            apply_fade(&self.fade, output, start);
        }
        sum::add(out, output);
    }

    /// Fills the front of `self.output` with the song's game frames `start..end`.
    fn render(&mut self, start: i64, end: i64, interpolator: &Interpolator) {
        let Some(track) = &self.track else {
            return;
        };
        let output = &mut self.output[..(end - start) as usize];
        output.fill(SILENCE);

        let spans = track.map.speed_spans();
        // Before its first span, the song has not begun.
        let mut from = start.max(start_of(&spans[0]));
        while from < end {
            let section = Section::at(from, spans, self.spans.stretch);
            let to = end.min(section.end);
            let piece = &mut output[(from - start) as usize..(to - start) as usize];
            self.spans
                .render(track, section.span, piece, from, interpolator);

            if let Some(next_span) = section.hands_over_to {
                let incoming = &mut self.incoming[..piece.len()];
                self.spans
                    .render(track, next_span, incoming, from, interpolator);
                let hand_over_start = section.end - HAND_OVER_LENGTH;
                cross_fade(piece, incoming, from - hand_over_start);
            }
            from = to;
        }
    }
}

/// A run of game frames that are all made in the same way: a span, or the hand-over at its end.
struct Section<'a> {
    span: &'a SpeedSpan,
    /// The game frame after its last.
    end: i64,
    /// The next span, if this section is the hand-over to it.
    hands_over_to: Option<&'a SpeedSpan>,
}

impl<'a> Section<'a> {
    /// The section that holds game frame `frame`, which must not lie before the first span.
    fn at(frame: i64, spans: &'a [SpeedSpan], stretch: Stretch) -> Self {
        let index = spans.partition_point(|span| start_of(span) <= frame) - 1;
        let span = &spans[index];
        let plain_until = |end| Self {
            span,
            end,
            hands_over_to: None,
        };

        let Some(next) = spans.get(index + 1) else {
            return plain_until(i64::MAX);
        };
        let change = start_of(next);
        // The tape is smooth at any change, and so is the vocoder from one speed to another.
        let needs_hand_over =
            stretch == Stretch::HoldPitch && (span.speed == 1.0 || next.speed == 1.0);
        if !needs_hand_over {
            return plain_until(change);
        }
        let hand_over_start = change - HAND_OVER_LENGTH;
        if frame < hand_over_start {
            return plain_until(hand_over_start);
        }
        Self {
            span,
            end: change,
            hands_over_to: Some(next),
        }
    }
}

/// The three ways to play a span.
struct SpanRenderer {
    stretch: Stretch,
    stretcher: Stretcher,
    tape: Tape,
}

impl SpanRenderer {
    /// Fills `out`, which begins at game frame `start`, in the way that suits `span`.
    fn render(
        &mut self,
        track: &Track,
        span: &SpeedSpan,
        out: &mut [Frame],
        start: i64,
        interpolator: &Interpolator,
    ) {
        if span.speed == 1.0 {
            // All through this span, `game frame = song frame + shift`.
            let shift = (span.time - span.song_time).to_frames().0;
            track.read(out, start - shift, |song_frame| song_frame + shift);
            return;
        }
        match self.stretch {
            Stretch::HoldPitch => self.stretcher.render(track, out, start),
            Stretch::Tape => self.tape.render(track, span, out, start, interpolator),
        }
    }
}

/// The first game frame of a span.
fn start_of(span: &SpeedSpan) -> i64 {
    span.time.to_frames().0
}

/// Moves `outgoing` towards `incoming` in a straight line. Both begin `frames_done` frames into the
/// hand-over.
fn cross_fade(outgoing: &mut [Frame], incoming: &[Frame], frames_done: i64) {
    for (index, (old, new)) in outgoing.iter_mut().zip(incoming).enumerate() {
        let share = (frames_done + index as i64) as f32 / HAND_OVER_LENGTH as f32;
        for channel in 0..CHANNELS {
            old[channel] += (new[channel] - old[channel]) * share;
        }
    }
}

/// Applies a song's fade to `audio`, which begins at game frame `start`.
///
/// The straight ramp `x` is bent to the gain `x (2 - x)`, which is close to an equal-power fade.
/// Halfway through a cross-fade each song has 0.75, so the music does not dip as it would at 0.5.
fn apply_fade(fade: &Envelope, audio: &mut [Frame], start: i64) {
    for (at, frame) in (start..).zip(audio) {
        let ramp = fade.at(at);
        let gain = ramp * (2.0 - ramp);
        *frame = frame.map(|sample| sample * gain);
    }
}
