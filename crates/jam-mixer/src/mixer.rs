//! The game's handle on the mix.

use crate::command::{Command, Cue, Feedback, RAMP, SongStart, VoiceStart};
use crate::effect::{Start, sane};
use crate::{Effect, Play, Renderer, Song};
use jam_clock::{Frames, Seconds, TempoMap, Transport};
use jam_names::UnknownName;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Commands that fit between two blocks.
const QUEUE: usize = 4096;

/// How a song changes speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stretch {
    /// In tune, with each attack whole and in its place.
    #[default]
    HoldPitch,
    /// Higher when faster, like a tape.
    Tape,
}

/// One of the volumes that a player can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Volume {
    /// Everything.
    Master,
    /// Songs.
    Music,
    /// Effects.
    Effects,
}

/// When and how to play a song.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Playback {
    /// The song's own map, placed on the timeline: it says when the song starts and how fast it goes.
    pub map: TempoMap,
    /// For each layer, whether it sounds at first; `None` leaves that to the song's arrangement.
    pub sounding: Option<Vec<bool>>,
    /// How long the song fades in and the one before it fades out.
    pub cross_fade: Seconds,
    /// How it changes speed.
    pub stretch: Stretch,
}

impl Playback {
    /// Follows `map`, with no cross-fade and the pitch held.
    pub fn new(map: TempoMap) -> Self {
        Self {
            map,
            sounding: None,
            cross_fade: Seconds(0.0),
            stretch: Stretch::default(),
        }
    }
}

/// A name that the mixer does not know.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct MixerError(UnknownName);

impl MixerError {
    /// The error for a `kind` of thing that has no `name`. It suggests the nearest of `known`.
    pub fn unknown<'a>(
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self(UnknownName::new(kind, name, known))
    }
}

/// Tells a [`Renderer`] what to play. No call waits for the audio thread.
///
/// Times are game time, which is stream time until the first [`pause`](Self::pause).
///
/// Under a flood it degrades in this order. An effect over its voice limit replaces its own oldest voice. Past 256
/// voices, 2,048 effects scheduled ahead or 4,096 commands between two blocks, further effects are dropped and
/// [counted](Self::dropped). Commands for the music are not dropped: they wait their turn.
pub struct Mixer {
    commands: rtrb::Producer<Command>,
    backlog: VecDeque<Command>,
    feedback: Arc<Feedback>,
    effects: BTreeMap<String, (u32, Effect)>,
    /// What the renderer may still point to.
    lent: Vec<Arc<dyn Any + Send + Sync>>,
    song: Option<Song>,
    serial: u64,
    transport: Transport,
    variation: Xoshiro256PlusPlus,
}

impl Mixer {
    /// A silent mixer, and the renderer to move to the audio thread.
    pub fn new() -> (Self, Renderer) {
        let (commands, inbox) = rtrb::RingBuffer::new(QUEUE);
        let feedback = Arc::<Feedback>::default();
        let renderer = Renderer::new(inbox, feedback.clone());
        let mixer = Self {
            commands,
            backlog: VecDeque::new(),
            feedback,
            effects: BTreeMap::new(),
            lent: Vec::new(),
            song: None,
            serial: 0,
            transport: Transport::default(),
            variation: Xoshiro256PlusPlus::seed_from_u64(0),
        };
        (mixer, renderer)
    }

    /// Adds an effect, or replaces the one of that name.
    pub fn add_effect(&mut self, name: impl Into<String>, effect: Effect) {
        let name = name.into();
        let id = self
            .effects
            .get(&name)
            .map_or(self.effects.len() as u32, |(id, _)| *id);
        if let Some((_, old)) = self.effects.insert(name, (id, effect)) {
            self.lend(old.sound.0);
        }
    }

    /// Plays an effect.
    pub fn play(&mut self, name: &str, play: Play) -> Result<(), MixerError> {
        let (effect, Effect { sound, settings }) = self.effect(name)?.clone();
        let spread = sane(settings.variation, 0.0, 24.0, 0.0);
        let detune = if spread > 0.0 {
            (self.variation.random_range(-spread..spread) / 12.0).exp2()
        } else {
            1.0
        };
        let (gain, pitch) = voicing(settings.volume, settings.pitch * detune, play);
        let (limit, looping, whole) = (
            settings.voices,
            settings.looping,
            matches!(play.start, Start::Whole(_)),
        );
        let start = VoiceStart {
            effect,
            sound,
            gain,
            pitch,
            limit,
            looping,
            whole,
            duck: play.duck,
        };
        self.send_effect(play, Cue::Voice(start));
        Ok(())
    }

    /// Glides an effect that is sounding, such as a loop, to the volume, pan and pitch of `play`.
    pub fn adjust(&mut self, name: &str, play: Play) -> Result<(), MixerError> {
        let &(effect, Effect { settings, .. }) = self.effect(name)?;
        let (gain, pitch) = voicing(settings.volume, settings.pitch, play);
        self.send_effect(
            play,
            Cue::Adjust {
                effect,
                gain,
                pitch,
            },
        );
        Ok(())
    }

    /// Fades out every voice of an effect at `time`.
    pub fn stop(&mut self, name: &str, time: Seconds) -> Result<(), MixerError> {
        let effect = self.effect(name)?.0;
        self.send_timed(time, Cue::Stop { effect });
        Ok(())
    }

    /// Forgets the effects that are scheduled in game time and have not started.
    pub fn cancel_scheduled(&mut self) {
        self.send(Command::CancelScheduled);
    }

    /// Stops every effect that plays, or is scheduled, [in stream time](Play::on_stream).
    pub fn silence_stream(&mut self) {
        self.send(Command::SilenceStream);
    }

    /// Plays a song in place of the current one. If its start has passed, it joins in progress.
    pub fn play_song(&mut self, song: &Song, playback: Playback) {
        self.stop_song(playback.map.start(), playback.cross_fade);
        let sounding = playback
            .sounding
            .as_deref()
            .unwrap_or(song.plan().arrangement().sounding());
        let sounding = sounding
            .iter()
            .take(Song::MAX_LAYERS)
            .rev()
            .fold(0, |bits, &on| bits << 1 | u32::from(on));
        let map = Arc::new(playback.map);
        self.lend(song.0.clone());
        self.lend(map.clone());
        self.serial += 1;
        self.song = Some(song.clone());
        let (serial, stretch, fade_in) =
            (self.serial, playback.stretch, frame(playback.cross_fade));
        self.send(Command::StartSong(SongStart {
            serial,
            song: song.0.clone(),
            map,
            stretch,
            sounding,
            fade_in,
        }));
    }

    /// Fades the current song out from `time`.
    pub fn stop_song(&mut self, time: Seconds, fade: Seconds) {
        if self.song.take().is_some() {
            self.send_timed(
                time,
                Cue::FadeOut {
                    song: self.serial,
                    length: frame(fade).max(RAMP),
                },
            );
        }
    }

    /// Gives the current song its map again after [`TempoMap::set_speed`]. The mixer runs ahead of the ear, so plan
    /// a change about two seconds before it is due.
    pub fn retime(&mut self, map: TempoMap) {
        let map = Arc::new(map);
        self.lend(map.clone());
        self.send(Command::Retime(map));
    }

    /// Fades one of the current song's layers to `gain`, from `time`. A gain of 1 is its volume in the manifest.
    pub fn fade_layer(
        &mut self,
        name: &str,
        gain: f32,
        time: Seconds,
        fade: Seconds,
    ) -> Result<(), MixerError> {
        let names = self
            .song
            .as_ref()
            .map_or(&[][..], |song| song.plan().layers());
        let layer = names.iter().position(|layer| layer == name);
        let layer = layer
            .ok_or_else(|| MixerError::unknown("layer", name, names.iter().map(String::as_str)))?;
        let (gain, length) = (sane(gain, 0.0, 16.0, 0.0), frame(fade).max(RAMP));
        self.send_timed(
            time,
            Cue::Layer {
                song: self.serial,
                layer,
                gain,
                length,
            },
        );
        Ok(())
    }

    /// Sets a volume, as a gain.
    pub fn set_volume(&mut self, volume: Volume, gain: f32) {
        self.send(Command::Volume(volume, sane(gain, 0.0, 16.0, 0.0)));
    }

    /// Freezes game time at `time`, which is usually the moment being heard.
    pub fn pause(&mut self, time: Seconds) {
        self.set_transport(Transport::paused(time));
    }

    /// Goes on from the very frame of the pause, as soon as possible.
    pub fn resume(&mut self) {
        self.set_transport(self.transport.resumed(self.soonest()));
    }

    /// How game time lies on stream time.
    pub fn transport(&self) -> Transport {
        self.transport
    }

    /// Pauses, resumes at a time of your choice, or seeks.
    pub fn set_transport(&mut self, transport: Transport) {
        if std::mem::replace(&mut self.transport, transport) != transport {
            self.send(Command::Transport(transport));
        }
    }

    /// The earliest stream time that a command sent now is sure to be in time for.
    pub fn soonest(&self) -> Seconds {
        let margin = 2 * i64::from(self.feedback.block.load(Relaxed)) + 4 * RAMP;
        Frames(self.feedback.mixed.load(Relaxed) + margin).to_seconds()
    }

    /// How many effects were dropped because too many came at once.
    pub fn dropped(&self) -> u64 {
        self.feedback.dropped.load(Relaxed)
    }

    /// Sends commands that had to wait, and frees audio that is no longer in use. Call it once a frame.
    pub fn maintain(&mut self) {
        while !self.commands.is_full()
            && let Some(command) = self.backlog.pop_front()
        {
            let _ = self.commands.push(command);
        }
        self.lent.retain(|shared| Arc::strong_count(shared) > 1);
    }

    fn effect(&self, name: &str) -> Result<&(u32, Effect), MixerError> {
        self.effects.get(name).ok_or_else(|| {
            MixerError::unknown("sound", name, self.effects.keys().map(String::as_str))
        })
    }

    fn lend(&mut self, shared: Arc<dyn Any + Send + Sync>) {
        if !self.lent.iter().any(|lent| Arc::ptr_eq(lent, &shared)) {
            self.lent.push(shared);
        }
    }

    fn send_effect(&mut self, play: Play, cue: Cue) {
        self.maintain();
        let (Start::Whole(time) | Start::Exact(time)) = play.start;
        if self
            .commands
            .push(Command::Timed {
                at: frame(time),
                on_stream: play.on_stream,
                cue,
            })
            .is_err()
        {
            self.feedback.dropped.fetch_add(1, Relaxed);
        }
    }

    fn send_timed(&mut self, time: Seconds, cue: Cue) {
        self.send(Command::Timed {
            at: frame(time),
            on_stream: false,
            cue,
        });
    }

    fn send(&mut self, command: Command) {
        self.backlog.push_back(command);
        self.maintain();
    }
}

/// Hands what the renderer may still point to over to the renderer's own end, so that it is not freed mid-block.
impl Drop for Mixer {
    fn drop(&mut self) {
        let sounds = std::mem::take(&mut self.effects)
            .into_values()
            .map(|(_, effect)| effect.sound.0 as _);
        let _ = self
            .feedback
            .bequest
            .set(self.lent.drain(..).chain(sounds).collect());
    }
}

impl std::fmt::Debug for Mixer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Mixer")
            .field("transport", &self.transport)
            .finish_non_exhaustive()
    }
}

/// The nearest frame, kept far from overflow.
fn frame(time: Seconds) -> i64 {
    time.to_frames().0.clamp(-(1 << 50), 1 << 50)
}

/// The gain of each ear, and the pitch. Panning turns the far ear down and leaves the near one.
fn voicing(volume: f32, pitch: f32, play: Play) -> ([f32; 2], f64) {
    let volume = sane(volume, 0.0, 16.0, 0.0) * play.volume;
    let gain = [play.pan, -play.pan].map(|away| volume * (1.0 - away.max(0.0)).sqrt());
    (gain, sane(pitch * play.pitch, 0.125, 8.0, 1.0).into())
}
