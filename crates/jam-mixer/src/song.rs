//! Layered songs.
//!
//! A place in a song is counted in two ways. A *recording frame* counts from the start of the
//! audio, once each layer's offset is taken off. A *song frame* is the same during the first pass,
//! but keeps counting up when the song loops.

use crate::layer::{Audio, Layer};
use crate::{Arrangement, Sound};
use jam_clock::{Beats, SAMPLE_RATE, TempoMap};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// All that a game's rules need to know of a song: everything but its audio.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SongPlan {
    pub(crate) map: TempoMap,
    /// The layers' names.
    pub(crate) layers: Vec<String>,
    pub(crate) arrangement: Arrangement,
    /// How long a layer takes to fade in or out.
    pub(crate) fade: Beats,
}

impl SongPlan {
    /// How long a layer fades, unless the manifest says otherwise.
    pub(crate) const DEFAULT_FADE: Beats = Beats(0.25);

    /// A plan for layers that all play from the start.
    pub fn new(map: TempoMap, layers: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let layers: Vec<String> = layers.into_iter().map(Into::into).collect();
        let thresholds = vec![Some(0); layers.len()];
        Self {
            map,
            layers,
            arrangement: Arrangement::new(thresholds, None),
            fade: Self::DEFAULT_FADE,
        }
    }

    /// The song's beats, as if it started at time 0.
    pub fn map(&self) -> &TempoMap {
        &self.map
    }

    /// The layers' names, in order.
    pub fn layers(&self) -> &[String] {
        &self.layers
    }

    /// The arrangement, at progress 0.
    pub fn arrangement(&self) -> &Arrangement {
        &self.arrangement
    }

    /// How long a layer takes to fade in or out.
    pub fn fade(&self) -> Beats {
        self.fade
    }
}

/// Named layers of audio that share one playhead, and so cannot drift apart. Clones share the
/// audio.
#[derive(Clone, Debug)]
pub struct Song(pub(crate) Arc<SongData>);

impl Song {
    /// The most layers that a song can have.
    pub const MAX_LAYERS: usize = 32;

    /// The song's tempo, layers and arrangement.
    pub fn plan(&self) -> &SongPlan {
        &self.0.plan
    }

    /// Its layers, in the plan's order.
    pub fn layers(&self) -> &[Layer] {
        &self.0.layers
    }
}

/// All of a [`Song`] but its audio, as plain data. It is for moving a song to where memory is not
/// shared, such as a browser's audio worklet. Its serialised form may change between versions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SongLayout {
    plan: SongPlan,
    /// Each layer's `volume` and `shift`.
    layers: Vec<(f32, i64)>,
    pins: Vec<i64>,
}

impl SongLayout {
    /// The layout of `song`.
    pub fn of(song: &Song) -> Self {
        let layers = song.layers().iter();
        Self {
            plan: song.plan().clone(),
            layers: layers.map(|layer| (layer.volume, layer.shift)).collect(),
            pins: song.0.pins.clone(),
        }
    }

    /// The song again, given the sound of each of its [layers](Song::layers).
    pub fn with_sounds(self, sounds: impl IntoIterator<Item = Sound>) -> Song {
        let mut layers = Vec::new();
        for ((volume, shift), sound) in self.layers.into_iter().zip(sounds) {
            layers.push(Layer {
                audio: Audio::Whole(sound),
                volume,
                shift,
                format: None,
            });
        }
        Song(Arc::new(SongData::new(self.plan, layers, self.pins)))
    }
}

/// The contents of a [`Song`], which the game and the renderer share.
#[derive(Debug)]
pub(crate) struct SongData {
    pub plan: SongPlan,
    pub layers: Vec<Layer>,
    /// The *pins*: the attacks that stay unstretched and exactly on time when the speed changes.
    /// They are recording frames, in order.
    pins: Vec<i64>,
    /// `None` if the song plays once.
    loop_region: Option<LoopRegion>,
}

/// The part of the recording that repeats, in frames. The fractions are kept, because a rounded
/// length would drift from the beat a little more with each pass.
#[derive(Clone, Copy, Debug)]
struct LoopRegion {
    start: f64,
    length: f64,
}

impl LoopRegion {
    fn of(map: &TempoMap) -> Option<Self> {
        let frame_of = |beat| map.song_time_of(beat).0 * f64::from(SAMPLE_RATE);
        let start = frame_of(Beats(0.0));
        let end = frame_of(map.loop_length()?);
        Some(Self {
            start,
            length: end - start,
        })
    }

    /// The song frame nearest to where pass number `index` starts. The first pass is number 0.
    fn start_of_pass(self, index: f64) -> i64 {
        (self.start + index * self.length).round() as i64
    }

    /// The number of the pass that holds song frame `frame`.
    fn pass_index_at(self, frame: i64) -> f64 {
        // Starts are rounded, so rounding this quotient down could be wrong by one. Instead, take
        // the nearest start and see which side of it the frame is on.
        let nearest = ((frame as f64 - self.start) / self.length).round().max(0.0);
        if nearest > 0.0 && self.start_of_pass(nearest) > frame {
            nearest - 1.0
        } else {
            nearest
        }
    }
}

/// One pass through the recording.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    /// Its first song frame. For the first pass, which includes the intro, this is `i64::MIN`.
    pub start: i64,
    /// The song frame after its last. If the song does not loop, this is `i64::MAX`.
    pub end: i64,
    /// During this pass, `song frame = recording frame + shift`.
    pub shift: i64,
}

impl SongData {
    pub fn new(plan: SongPlan, layers: Vec<Layer>, pins: Vec<i64>) -> Self {
        Self {
            loop_region: LoopRegion::of(&plan.map),
            plan,
            layers,
            pins,
        }
    }

    /// The pass that holds song frame `frame`.
    pub fn pass_at(&self, frame: i64) -> Pass {
        let Some(region) = self.loop_region else {
            return Pass {
                start: i64::MIN,
                end: i64::MAX,
                shift: 0,
            };
        };
        let index = region.pass_index_at(frame);
        let start = region.start_of_pass(index);
        Pass {
            start: if index == 0.0 { i64::MIN } else { start },
            end: region.start_of_pass(index + 1.0),
            shift: start - region.start_of_pass(0.0),
        }
    }

    /// The last pin at or before `frame`. Both are song frames.
    pub fn pin_at_or_before(&self, frame: i64) -> Option<i64> {
        let pass = self.pass_at(frame);
        let pins = self.pins_in(pass);
        let passed = pins.partition_point(|pin| pin + pass.shift <= frame);
        if let Some(pin) = pins[..passed].last() {
            return Some(pin + pass.shift);
        }
        if pass.start == i64::MIN {
            return None;
        }
        let previous_pass = self.pass_at(pass.start - 1);
        Some(self.pins.last()? + previous_pass.shift)
    }

    /// The first pin after `frame`. Both are song frames.
    pub fn pin_after(&self, frame: i64) -> Option<i64> {
        let pass = self.pass_at(frame);
        let pins = self.pins_in(pass);
        let passed = pins.partition_point(|pin| pin + pass.shift <= frame);
        if let Some(pin) = pins.get(passed) {
            return Some(pin + pass.shift);
        }
        if pass.end == i64::MAX {
            return None;
        }
        let next_pass = self.pass_at(pass.end);
        Some(self.pins_in(next_pass).first()? + next_pass.shift)
    }

    /// The pins that `pass` plays, as recording frames. Only the first pass has those of the intro.
    fn pins_in(&self, pass: Pass) -> &[i64] {
        let skipped = self
            .pins
            .partition_point(|pin| pin + pass.shift < pass.start);
        &self.pins[skipped..]
    }
}
