//! Plays one song, at whatever speed its map says.

use super::envelope::Envelope;
use super::interpolate::{Interpolator, TAPS};
use super::stretch::Stretcher;
use super::track::Track;
use super::{BLOCK, sum};
use crate::command::{RAMP, SongStart};
use crate::{Frame, Stretch};
use jam_clock::{SAMPLE_RATE, SpeedSpan};
use realfft::RealFftPlanner;

/// Frames over which plain and stretched audio are cross-faded, ending on the change of speed.
const HAND_OVER: i64 = 256;

pub(super) struct Player {
    pub track: Option<Track>,
    pub fade: Envelope,
    stretch: Stretch,
    stretcher: Stretcher,
    output: Vec<Frame>,
    /// The song under the tape head, or the incoming side of a hand-over.
    scratch: Vec<Frame>,
}

impl Player {
    pub fn new(planner: &mut RealFftPlanner<f32>) -> Self {
        Self {
            track: None,
            fade: Envelope::level(0.0),
            stretch: Stretch::default(),
            stretcher: Stretcher::new(planner),
            output: vec![[0.0; 2]; BLOCK],
            scratch: vec![[0.0; 2]; 2 * BLOCK + 2 * TAPS],
        }
    }

    pub fn start(&mut self, now: i64, start: SongStart) {
        let at = start.map.start().to_frames().0;
        self.fade = Envelope::level(if start.fade_in > 0 || at < now {
            0.0
        } else {
            1.0
        });
        self.fade.ramp(now, at, start.fade_in.max(RAMP), 1.0);
        self.stretch = start.stretch;
        self.stretcher.reset();
        self.track = Some(Track::new(start));
    }

    /// Adds the song to `out`, which starts at game frame `first`.
    pub fn mix(&mut self, out: &mut [Frame], first: i64, interpolator: &Interpolator) {
        let last = first + out.len() as i64;
        let Some(track) = self
            .track
            .as_ref()
            .filter(|_| self.fade.steady(first, last) != Some(0.0))
        else {
            return;
        };
        let spans = track.map.speed_spans();
        let start_of = |span: &SpeedSpan| span.time.to_frames().0;
        let output = &mut self.output[..out.len()];
        output.fill([0.0; 2]);

        let mut from = first.max(start_of(&spans[0]));
        while from < last {
            let index = spans.partition_point(|span| start_of(span) <= from) - 1;
            let (span, next) = (&spans[index], spans.get(index + 1));
            let change = next.map_or(i64::MAX, start_of);
            let holds = self.stretch == Stretch::HoldPitch;
            let incoming = next.filter(|next| holds && (span.speed == 1.0 || next.speed == 1.0));
            let fade_from = if incoming.is_some() {
                change - HAND_OVER
            } else {
                change
            };
            let to = last.min(if from < fade_from { fade_from } else { change });
            let piece = &mut output[(from - first) as usize..(to - first) as usize];

            let mut held = |span: &SpeedSpan, out: &mut [Frame]| {
                if span.speed == 1.0 {
                    let shift = (span.time - span.song_time).to_frames().0;
                    track.read(out, from - shift, |frame| frame + shift);
                } else {
                    self.stretcher.render(track, out, from);
                }
            };
            if holds || span.speed == 1.0 {
                held(span, piece);
            } else {
                tape(track, span, piece, from, &mut self.scratch, interpolator);
            }
            if let Some(incoming) = incoming.filter(|_| from >= fade_from) {
                held(incoming, &mut self.scratch[..piece.len()]);
                for ((at, old), new) in (from..).zip(piece).zip(&self.scratch) {
                    let part = (at - fade_from) as f32 / HAND_OVER as f32;
                    *old = [0, 1].map(|ear| old[ear] + (new[ear] - old[ear]) * part);
                }
            }
            from = to;
        }

        if self.fade.steady(first, last) != Some(1.0) {
            for (at, frame) in (first..).zip(&mut *output) {
                // Bowed, so that two songs keep about their power as they cross.
                let gain = self.fade.at(at);
                *frame = frame.map(|sample| sample * (gain * (2.0 - gain)));
            }
        }
        sum::add(out, output);
    }
}

fn tape(
    track: &Track,
    span: &SpeedSpan,
    out: &mut [Frame],
    first: i64,
    scratch: &mut [Frame],
    interpolator: &Interpolator,
) {
    let [time, song_time] =
        [span.time, span.song_time].map(|seconds| seconds.0 * f64::from(SAMPLE_RATE));
    let position = |frame: i64| song_time + (frame as f64 - time) * span.speed;
    let start = position(first).floor() as i64 - TAPS as i64 / 2;
    let source = &mut scratch[..(out.len() as f64 * span.speed) as usize + TAPS + 2];
    track.read(source, start, |frame| {
        (time + (frame as f64 - song_time) / span.speed) as i64
    });
    for (at, frame) in (first..).zip(out) {
        let (position, index) = (position(at), position(at).floor());
        *frame = interpolator.read_at(source, index as i64 - start, position - index, false);
    }
}
