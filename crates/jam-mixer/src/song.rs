//! Layered songs.

use crate::layer::{Audio, Layer};
use crate::{Arrangement, LoadError, SongLoader, Sound};
use jam_clock::{Beats, SAMPLE_RATE, TempoMap};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;

/// All that a game's rules need to know of a song: everything but its audio.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SongPlan {
    pub(crate) map: TempoMap,
    pub(crate) layers: Vec<String>,
    pub(crate) arrangement: Arrangement,
    pub(crate) fade: Beats,
}

impl SongPlan {
    /// A plan for layers that all sound from the start.
    pub fn new(map: TempoMap, layers: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let layers: Vec<String> = layers.into_iter().map(Into::into).collect();
        Self {
            map,
            arrangement: Arrangement::new(vec![Some(0); layers.len()], None),
            layers,
            fade: Beats(0.25),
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

#[derive(Debug)]
pub(crate) struct SongData {
    pub plan: SongPlan,
    pub layers: Vec<Layer>,
    /// The attacks that the stretcher keeps whole and in place, as frames of the recording, in order.
    pub pins: Vec<i64>,
    /// The loop's exact start and length, in frames.
    cycle: Option<(f64, f64)>,
}

/// Named layers of audio that share one playhead, and so cannot drift apart. Clones share the audio.
#[derive(Clone, Debug)]
pub struct Song(pub(crate) Arc<SongData>);

impl Song {
    /// The most layers that a song can have.
    pub const MAX_LAYERS: usize = 32;

    /// Loads a manifest and its layers. [`SongLoader`] does the same in steps.
    pub fn load(manifest: impl AsRef<Path>) -> Result<Self, LoadError> {
        SongLoader::open(manifest)?.finish()
    }

    /// The song's tempo, layers and arrangement.
    pub fn plan(&self) -> &SongPlan {
        &self.0.plan
    }

    /// Its layers, in the plan's order.
    pub fn layers(&self) -> &[Layer] {
        &self.0.layers
    }
}

/// All of a [`Song`] but its audio, as plain data: for moving a song to where memory is not shared, such as a
/// browser's audio worklet. Its serialised form may change between versions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SongLayout {
    plan: SongPlan,
    /// Each layer's volume and shift.
    layers: Vec<(f32, i64)>,
    pins: Vec<i64>,
}

impl SongLayout {
    /// The layout of `song`.
    pub fn of(song: &Song) -> Self {
        let SongData {
            plan, layers, pins, ..
        } = &*song.0;
        Self {
            plan: plan.clone(),
            layers: layers
                .iter()
                .map(|layer| (layer.volume, layer.shift))
                .collect(),
            pins: pins.clone(),
        }
    }

    /// The song again, given the sound of each of its [layers](Song::layers).
    pub fn with_sounds(self, sounds: impl IntoIterator<Item = Sound>) -> Song {
        let layers = self
            .layers
            .into_iter()
            .zip(sounds)
            .map(|((volume, shift), sound)| Layer {
                audio: Audio::Whole(sound),
                volume,
                shift,
                format: None,
            });
        Song(Arc::new(SongData {
            pins: self.pins,
            ..SongData::new(self.plan, layers.collect())
        }))
    }
}

/// One pass through the recording, in song frames, which count on across loops.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    pub start: i64,
    pub end: i64,
    /// A song frame less its frame in the recording.
    pub shift: i64,
}

impl SongData {
    pub fn new(plan: SongPlan, layers: Vec<Layer>) -> Self {
        let frames = |beat| plan.map.song_time_of(beat).0 * f64::from(SAMPLE_RATE);
        let cycle = plan
            .map
            .loop_length()
            .map(|length| (frames(Beats(0.0)), frames(length) - frames(Beats(0.0))));
        Self {
            plan,
            layers,
            pins: Vec::new(),
            cycle,
        }
    }

    /// The pass that `frame` lies in. Each starts on the frame nearest its exact time.
    pub fn pass_at(&self, frame: i64) -> Pass {
        let Some((first, length)) = self.cycle else {
            return Pass {
                start: i64::MIN,
                end: i64::MAX,
                shift: 0,
            };
        };
        let start = |pass: f64| (first + pass * length).round() as i64;
        let guess = ((frame as f64 - first) / length).round().max(0.0);
        let pass = if guess > 0.0 && start(guess) > frame {
            guess - 1.0
        } else {
            guess
        };
        Pass {
            start: if pass == 0.0 { i64::MIN } else { start(pass) },
            end: start(pass + 1.0),
            shift: start(pass) - start(0.0),
        }
    }

    /// The last pin at or before song frame `frame`, and the first after it.
    pub fn pins_around(&self, frame: i64) -> [Option<i64>; 2] {
        let pass = self.pass_at(frame);
        let within = |pass: Pass| {
            let first = self
                .pins
                .partition_point(|pin| pin + pass.shift < pass.start);
            &self.pins[first..]
        };
        let pins = within(pass);
        let (before, after) = pins.split_at(pins.partition_point(|pin| pin + pass.shift <= frame));
        let earlier = || Some(self.pins.last()? + self.pass_at(pass.start.checked_sub(1)?).shift);
        let later = || {
            let next = self.cycle.map(|_| self.pass_at(pass.end))?;
            Some(within(next).first()? + next.shift)
        };
        [
            before.last().map(|pin| pin + pass.shift).or_else(earlier),
            after.first().map(|pin| pin + pass.shift).or_else(later),
        ]
    }
}
