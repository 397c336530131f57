//! A song as it is being played: the sum of its clips and layers, at any song frame.

use super::clip::{self, Clip, ROUNDING_SLACK};
use super::envelope::Ramp;
use super::pins::Pins;
use super::sum::Sum;
use crate::command::{MIN_RAMP, to_frames};
use crate::layer::{Audio, Layer};
use crate::score::Part;
use crate::song::SongData;
use crate::sound::{CHANNELS, SILENCE};
use crate::stream::{Page, PageKey, Pages};
use crate::{Frame, Song};
use jam_clock::{Frames, TempoMap};
use std::ops::Range;
use std::sync::Arc;

/// How many clips can sound at once. Past that, the oldest tails are dropped.
const MAX_CLIPS: usize = 64;
/// Clips are listed for one cell of this many song frames at a time. Cells do not depend on where
/// blocks begin, and so neither does the list.
const CELL: i64 = 32_768;
/// How far beyond its cell a block can make the phase vocoder read, with room to spare.
const CELL_MARGIN: i64 = 12_288;

/// The clips of a cell. It outlives its tracks, so that the audio thread need not allocate it.
pub(super) struct ClipList {
    clips: Vec<Clip>,
    cell: Option<i64>,
}

impl ClipList {
    pub fn new() -> Self {
        Self {
            clips: Vec::with_capacity(MAX_CLIPS),
            cell: None,
        }
    }

    pub fn clear(&mut self) {
        self.cell = None;
    }

    /// Lists the clips that a block which begins at `game_frame` may read.
    pub fn prepare(&mut self, part: &Part, game_frame: i64) {
        let song_frame = to_frames(part.map.song_time_at(Frames(game_frame).to_seconds()));
        let cell = song_frame.div_euclid(CELL);
        if self.cell == Some(cell) {
            return;
        }
        self.cell = Some(cell);
        self.clips.clear();
        let window = cell * CELL - CELL_MARGIN..(cell + 1) * CELL + CELL_MARGIN;
        clip::for_each_clip(&part.song, &part.map, &window, |clip| {
            if self.clips.len() == MAX_CLIPS {
                self.clips.remove(0);
            }
            self.clips.push(clip);
        });
    }
}

/// A part, and what the audio thread adds to its gains.
///
/// An edit can arrive too late, and say that a fade has begun already. The difference between the
/// gain that was being played and the new one is then added, and dies away in 5 ms.
pub(super) struct Playing {
    pub part: Arc<Part>,
    pub fade_correction: Ramp,
    layer_corrections: [Ramp; Song::MAX_LAYERS],
}

/// A correction that makes `new` sound like `old` at frame `now`.
pub(super) fn correction(now: i64, old: f32, new: f32) -> Ramp {
    if old == new {
        return Ramp::level(0.0);
    }
    Ramp {
        start: now,
        end: now + MIN_RAMP,
        from: old - new,
        to: 0.0,
    }
}

impl Playing {
    pub fn new(part: Arc<Part>) -> Self {
        Self {
            part,
            fade_correction: Ramp::level(0.0),
            layer_corrections: [Ramp::level(0.0); Song::MAX_LAYERS],
        }
    }

    /// Goes on with a later edit of the same performance, from game frame `now`.
    pub fn update(&mut self, part: Arc<Part>, now: i64) {
        let mut updated = Self::new(part);
        updated.fade_correction = correction(now, self.fade_at(now), updated.fade_at(now));
        for layer in 0..self.part.layer_gains.len() {
            let old = self.layer_gain_at(layer, now);
            updated.layer_corrections[layer] =
                correction(now, old, updated.layer_gain_at(layer, now));
        }
        *self = updated;
    }

    /// The whole song's gain.
    ///
    /// Its straight fade `x` is bent to `x (2 - x)`, which is close to an equal-power fade. Halfway
    /// through a cross-fade each song has 0.75, so the music does not dip as it would at 0.5.
    pub fn fade_at(&self, frame: i64) -> f32 {
        let straight = self.part.fade.at(frame);
        straight * (2.0 - straight) + self.fade_correction.at(frame)
    }

    fn layer_gain_at(&self, layer: usize, frame: i64) -> f32 {
        self.part.layer_gains[layer].at(frame) + self.layer_corrections[layer].at(frame)
    }

    fn steady_layer_gain(&self, layer: usize, first: i64, last: i64) -> Option<f32> {
        let gain = self.part.layer_gains[layer].steady(first, last);
        gain.filter(|_| self.layer_corrections[layer].end <= first)
    }
}

/// Some song frames of a clip, which lie together in memory.
struct Piece<'a> {
    clip: &'a Clip,
    frames: Range<i64>,
    /// Of a streamed song, the page that holds them if it is decoded, and its first song frame.
    page: Option<&'a Page>,
    page_start: i64,
}

/// What the ways of changing speed read from.
pub(super) struct Track<'a> {
    playing: &'a Playing,
    clips: &'a [Clip],
    pages: &'a Pages,
    song: &'a SongData,
    pub map: &'a TempoMap,
    /// The layers that are read, as one bit for each.
    layers: u32,
}

impl<'a> Track<'a> {
    pub fn new(playing: &'a Playing, clips: &'a ClipList, pages: &'a Pages, layers: u32) -> Self {
        Self {
            playing,
            clips: &clips.clips,
            pages,
            song: &playing.part.song,
            map: &playing.part.map,
            layers,
        }
    }

    /// Fills `out` with the song from song frame `start` on. `game_frame_of` says whose layer gains
    /// apply to a song frame.
    pub fn read(&self, out: &mut [Frame], start: i64, game_frame_of: impl Fn(i64) -> i64) {
        out.fill(SILENCE);
        let end = start + out.len() as i64;
        for piece in self.pieces(start..end) {
            let frames = &piece.frames;
            let covered = (frames.start - start) as usize..(frames.end - start) as usize;
            let mut sum = Sum::new(&mut out[covered]);
            for (layer, stem) in self.song.stems_of(piece.clip.section) {
                if self.layers & (1 << layer) != 0 {
                    self.add_layer(&mut sum, &piece, layer, stem, &game_frame_of);
                }
            }
            sum.flush();
        }
    }

    /// Whether all that it plays in the song frames `frames` has been decoded.
    pub fn has_audio(&self, frames: Range<i64>) -> bool {
        self.song.streamed.is_none() || self.pieces(frames).all(|piece| piece.page.is_some())
    }

    pub fn pins(&self) -> Pins<'a> {
        Pins {
            song: self.song,
            map: self.map,
            pages: self.pages,
        }
    }

    /// Its clips within the song frames `within`. A streamed song's are cut wherever a page ends.
    fn pieces(&self, within: Range<i64>) -> impl Iterator<Item = Piece<'a>> {
        self.clips.iter().flat_map(move |clip| {
            let mut rest = within.start.max(clip.frames.start)..within.end.min(clip.frames.end);
            std::iter::from_fn(move || {
                let piece = self.first_piece(clip, rest.clone())?;
                rest.start = piece.frames.end;
                Some(piece)
            })
        })
    }

    fn first_piece(&self, clip: &'a Clip, frames: Range<i64>) -> Option<Piece<'a>> {
        let mut piece = Piece {
            clip,
            frames,
            page: None,
            page_start: 0,
        };
        if let Some(streamed) = &self.song.streamed {
            let recorded = piece.frames.start - clip.shift..piece.frames.end - clip.shift;
            let key = PageKey::covering(streamed.number, clip.section, recorded).next()?;
            piece.page = self.pages.find(streamed, key);
            piece.page_start = key.frames().start + clip.shift;
            piece.frames.end = piece.frames.end.min(key.frames().end + clip.shift);
        }
        (!piece.frames.is_empty()).then_some(piece)
    }

    /// Adds one layer of a piece to `sum`, which covers just that.
    fn add_layer(
        &self,
        sum: &mut Sum<'a>,
        piece: &Piece<'a>,
        layer: usize,
        stem: &'a Layer,
        game_frame_of: &impl Fn(i64) -> i64,
    ) {
        let Piece { clip, frames, .. } = piece;
        let paged = piece.page.map(|page| &page.layers[layer][..]);
        if self.song.streamed.is_some() && paged.is_none_or(<[Frame]>::is_empty) {
            return;
        }
        let in_page = |frame: i64| (frame - piece.page_start) as usize;

        // The song frames on which the file starts and ends.
        let file_start = clip.shift - stem.shift;
        let file_end = file_start + stem.audio.len() as i64;
        let is_a_little_short = |end: &i64| (file_end..=file_end + ROUNDING_SLACK).contains(end);
        let held_until = clip
            .section_end
            .filter(is_a_little_short)
            .unwrap_or(file_end);
        let mut unread = frames.start.max(file_start)..frames.end.min(held_until);
        if unread.is_empty() || file_start == file_end {
            return;
        }

        // Where no gain changes, whole slices are added at once.
        let first = game_frame_of(frames.start);
        let last = game_frame_of(frames.end);
        let steady = self.playing.steady_layer_gain(layer, first, last);
        if steady == Some(0.0) {
            return;
        }
        if let Some(gain) = steady.filter(|_| clip.is_level(frames) && unread.start < file_end) {
            let slice_end = unread.end.min(file_end);
            let offset = (unread.start - frames.start) as usize;
            let slice = (unread.start - file_start) as usize..(slice_end - file_start) as usize;
            let gain = gain * stem.volume;
            match &stem.audio {
                Audio::Whole(sound) => sum.add(offset, &sound.frames()[slice], [gain; CHANNELS]),
                Audio::Packed(packed, step) => sum.add_packed(offset, &packed[slice], *step, gain),
                Audio::Streamed(_) | Audio::Remote { .. } => {
                    let slice = in_page(unread.start)..in_page(slice_end);
                    sum.add(offset, &paged.unwrap_or_default()[slice], [gain; CHANNELS]);
                }
            }
            unread.start = slice_end;
        }
        if unread.is_empty() {
            return;
        }

        let out = sum.flush();
        for at in unread {
            let in_file = (at.min(file_end - 1) - file_start) as usize;
            let sample = match paged {
                Some(page) => page[in_page(at)],
                None => stem.audio.frame(in_file),
            };
            let layer_gain =
                steady.unwrap_or_else(|| self.playing.layer_gain_at(layer, game_frame_of(at)));
            let gain = layer_gain * stem.volume * clip.gain_at(at);
            let frame = &mut out[(at - frames.start) as usize];
            for channel in 0..CHANNELS {
                frame[channel] += sample[channel] * gain;
            }
        }
    }
}
