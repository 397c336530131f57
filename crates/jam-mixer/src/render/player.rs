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

use super::envelope::Ramp;
use super::interpolate::Interpolator;
use super::rack::Timing;
use super::stretch::Stretcher;
use super::tap::Tap;
use super::tape::Tape;
use super::track::{ClipList, Playing, Track, correction};
use super::{MAX_BLOCK, sum};
use crate::command::{MIN_RAMP, to_frames};
use crate::score::Part;
use crate::sound::{CHANNELS, SILENCE};
use crate::timeline::PerformanceId;
use crate::{Frame, Stretch};
use jam_clock::{Frames, SpeedSpan, TempoMap};
use realfft::RealFftPlanner;
use std::ops::Range;
use std::sync::Arc;

/// The length of a hand-over, in frames: about 5 ms. It ends on the change of speed, so that a beat
/// there is not softened.
const HAND_OVER_LENGTH: i64 = 256;
/// At any speed but 1, this many song frames beyond a block go into it.
const STRETCH_REACH: i64 = 2048;

/// A slot for one song. Players are made in advance and used again, because making one allocates.
pub(super) struct Player {
    /// The layers that it plays, as one bit for each.
    layers: u32,
    /// `None` while the player is idle.
    playing: Option<Playing>,
    /// The game frame at which a song that has left the score has faded away.
    gone_at: Option<i64>,
    /// Its gain, which is 0 while a streamed song lacks its audio. `None` before its first block.
    dropout: Option<Ramp>,
    clips: ClipList,
    spans: SpanRenderer,
    /// One block of the song, before its fade.
    output: Vec<Frame>,
    /// During a hand-over, the same frames as the next span plays them.
    incoming: Vec<Frame>,
}

impl Player {
    pub fn new(planner: &mut RealFftPlanner<f32>, layers: u32) -> Self {
        Self {
            layers,
            playing: None,
            gone_at: None,
            dropout: None,
            clips: ClipList::new(),
            spans: SpanRenderer {
                stretch: Stretch::default(),
                stretcher: Stretcher::new(planner),
                tape: Tape::new(),
            },
            output: vec![SILENCE; MAX_BLOCK],
            incoming: vec![SILENCE; MAX_BLOCK],
        }
    }

    /// Which performance it plays. `None`, which is less than any `Some`, while it is idle.
    pub fn performance(&self) -> Option<PerformanceId> {
        self.playing.as_ref().map(|playing| playing.part.id)
    }

    /// Whether it plays `part`, or another edit of it.
    pub fn plays(&self, part: &Part) -> bool {
        let is_it = |playing: &Playing| playing.part.is_same_as(part);
        self.gone_at.is_none() && self.playing.as_ref().is_some_and(is_it)
    }

    /// Takes a new song in place of any other.
    pub fn start(&mut self, part: Arc<Part>) {
        self.gone_at = None;
        self.dropout = None;
        self.clips.clear();
        self.spans.stretch = part.stretch;
        self.spans.stretcher.reset();
        self.playing = Some(Playing::new(part));
    }

    /// The same for a song that should have been sounding before game frame `now`. It begins in the
    /// middle of its waveform, which would click without a fade.
    pub fn join(&mut self, part: Arc<Part>, now: i64) {
        self.start(part);
        if let Some(playing) = &mut self.playing {
            playing.fade_correction = correction(now, 0.0, playing.fade_at(now));
        }
    }

    /// Goes on with a later edit of its song.
    pub fn update(&mut self, part: Arc<Part>, now: i64) {
        if let Some(playing) = &mut self.playing {
            playing.update(part, now);
            self.clips.clear();
        }
    }

    /// Fades its song out from game frame `now`, as quickly as makes no click.
    pub fn fade_away(&mut self, now: i64) {
        self.gone_at.get_or_insert(now + MIN_RAMP);
    }

    pub fn stop(&mut self) {
        self.playing = None;
    }

    /// Becomes idle if its song is silent from game frame `frame` on.
    pub fn stop_if_over(&mut self, frame: i64) {
        if let Some(playing) = &self.playing {
            let end = playing.part.frames.end.max(playing.fade_correction.end);
            if self.gone_at.unwrap_or(end) <= frame {
                self.stop();
            }
        }
    }

    /// Whether its song lacked its audio in the latest block.
    pub fn is_starved(&self) -> bool {
        self.playing.is_some() && self.dropout.is_some_and(|gain| gain.to == 0.0)
    }

    /// Adds the song to `out`.
    pub fn mix(&mut self, out: &mut [Frame], timing: Timing, interpolator: &Interpolator) {
        let start = timing.game_start;
        let Some(playing) = &self.playing else {
            return;
        };
        let end = start + out.len() as i64;
        let output = &mut self.output[..out.len()];
        output.fill(SILENCE);
        self.clips.prepare(&playing.part, start);
        let track = Track::new(playing, &self.clips, timing.pages, self.layers);

        let spans = track.map.speed_spans();
        let mut from = start.max(playing.part.frames.start);
        while from < end {
            let run = Run::at(from, spans, self.spans.stretch);
            let to = end.min(run.end);
            let piece = &mut output[(from - start) as usize..(to - start) as usize];
            self.spans
                .render(&track, run.span, piece, from, interpolator);

            if let Some(next_span) = run.hands_over_to {
                let incoming = &mut self.incoming[..piece.len()];
                self.spans
                    .render(&track, next_span, incoming, from, interpolator);
                let hand_over_start = run.end - HAND_OVER_LENGTH;
                cross_fade(piece, incoming, from - hand_over_start);
            }
            from = to;
        }
        apply_fade(playing, self.gone_at, output, start);
        // Looking a fade ahead leaves time to fade out before the audio ends.
        let heard = start.max(playing.part.frames.start)..end + MIN_RAMP;
        let has_audio = track.has_audio(song_frames_of(track.map, heard));
        apply_dropout(&mut self.dropout, has_audio, output, start);
        sum::add(out, output);
    }

    /// Measures each layer of the frames that were mixed last.
    ///
    /// It reads the audio that those frames were made from, before any change of speed.
    pub fn measure(&mut self, timing: Timing, tap: &mut Tap) {
        let start = timing.game_start;
        let length = timing.length;
        let Some(playing) = &self.playing else {
            return;
        };
        let part = &playing.part;
        let time = Frames(start).to_seconds();
        let song_frame = to_frames(part.map.song_time_at(time));
        let speed = part.map.speed_at(time);
        let song_length = ((length as f64 * speed) as usize).clamp(1, MAX_BLOCK);
        let audio = &mut self.incoming[..song_length];
        let middle = start + length as i64 / 2;
        let weight = playing.fade_at(middle).powi(2) * length as f32 / song_length as f32;

        for (layer, &key) in part.song.layer_keys.iter().enumerate() {
            if self.layers & (1 << layer) != 0 {
                let track = Track::new(playing, &self.clips, timing.pages, 1 << layer);
                track.read(audio, song_frame, |_| middle);
                tap.add_level(key, audio, weight);
            }
        }
    }
}

/// A run of game frames that are all made in the same way: a span, or the hand-over at its end.
struct Run<'a> {
    span: &'a SpeedSpan,
    /// The game frame after its last.
    end: i64,
    /// The next span, if this run is the hand-over to it.
    hands_over_to: Option<&'a SpeedSpan>,
}

impl<'a> Run<'a> {
    /// The run that holds game frame `frame`. The first span also reaches back before its start.
    fn at(frame: i64, spans: &'a [SpeedSpan], stretch: Stretch) -> Self {
        let started = spans.partition_point(|span| start_of(span) <= frame);
        let index = started.saturating_sub(1);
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

/// Applies a song's fade to `audio`, which begins at game frame `start`. If the song has left the
/// score, it is silent from `gone_at`.
fn apply_fade(playing: &Playing, gone_at: Option<i64>, audio: &mut [Frame], start: i64) {
    let end = start + audio.len() as i64;
    let is_full = playing.part.fade.steady(start, end) == Some(1.0);
    if is_full && playing.fade_correction.end <= start && gone_at.is_none() {
        return;
    }
    for (at, frame) in (start..).zip(audio) {
        let left = gone_at.map_or(1.0, |gone_at| {
            (gone_at - at).max(0) as f32 / MIN_RAMP as f32
        });
        let gain = playing.fade_at(at) * left;
        *frame = frame.map(|sample| sample * gain);
    }
}

/// The song frames that go into some game frames.
fn song_frames_of(map: &TempoMap, game_frames: Range<i64>) -> Range<i64> {
    let start = Frames(game_frames.start).to_seconds();
    let end = Frames(game_frames.end).to_seconds();
    let reach = match map.speed_at(end) {
        1.0 => 0,
        _ => STRETCH_REACH,
    };
    to_frames(map.song_time_at(start))..to_frames(map.song_time_at(end)) + reach
}

/// Fades `audio`, which begins at game frame `start`, out when its song's audio is missing, and in
/// when that is back.
fn apply_dropout(gain: &mut Option<Ramp>, has_audio: bool, audio: &mut [Frame], start: i64) {
    let goal = if has_audio { 1.0 } else { 0.0 };
    let gain = gain.get_or_insert(Ramp::level(goal));
    if gain.to != goal {
        *gain = Ramp {
            start,
            end: start + MIN_RAMP,
            from: gain.at(start),
            to: goal,
        };
    }
    if !has_audio || gain.end > start {
        for (at, frame) in (start..).zip(audio) {
            *frame = frame.map(|sample| sample * gain.at(at));
        }
    }
}
