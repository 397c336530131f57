//! The mixer's calls for sound effects.

use super::{Mixer, MixerError};
use crate::bounds::Bounds;
use crate::command::{Command, EffectId, Scheduled, TimedCommand, VoiceStart, to_frames};
use crate::effect::Start;
use crate::mix::{Key, SOUNDS};
use crate::voice::Place;
use crate::{Adjustment, Effect, Play, Voice};
use jam_clock::Seconds;
use rand::RngExt;
use std::sync::atomic::Ordering::Relaxed;

const SEMITONES_PER_OCTAVE: f32 = 12.0;

/// An effect that was added.
pub(super) struct EffectEntry {
    /// The number by which the renderer knows it.
    id: EffectId,
    pub effect: Effect,
    /// How often it has been played.
    pub turn: u64,
}

/// Sound effects.
impl Mixer {
    /// Adds an effect, or replaces the one of that name.
    pub fn add_effect(&mut self, name: impl Into<String>, effect: Effect) {
        let name = name.into();
        let Some(entry) = self.effects.get_mut(&name) else {
            let id = self.effects.len() as EffectId;
            let turn = 0;
            self.effects.insert(name, EffectEntry { id, effect, turn });
            return;
        };
        // A voice may still be playing an old sound.
        let old = std::mem::replace(&mut entry.effect, effect);
        for sound in old.sounds() {
            self.keep_alive(sound.frames.clone());
        }
    }

    /// Plays an effect.
    pub fn play(&mut self, name: &str, play: Play) -> Result<(), MixerError> {
        let EffectEntry { id, effect, turn } = self.effect(name)?;
        let bus = effect.bus.as_deref().unwrap_or(SOUNDS);
        self.buses.mix.check_sound_bus(bus)?;
        let settings = effect.settings;
        let mut start = VoiceStart {
            effect: *id,
            handle: play.voice,
            bus: Key::of_bus(bus),
            sound: effect.sound_on_turn(*turn).clone(),
            panning: play.panning(&settings),
            effect_pitch: settings.pitch,
            pitch: play.pitch,
            voice_limit: settings.voices,
            looping: settings.looping,
            plays_whole: !matches!(play.start, Start::Exact(_)),
            duck: play.duck,
        };
        start.effect_pitch *= self.random_detune(settings.variation);
        self.skip_turns(name, 1)?;
        let command = TimedCommand::StartVoice(start);
        self.schedule_or_drop(timed(play.start, play.on_stream, command));
        Ok(())
    }

    /// Plays an effect, and returns a handle with which that one voice can be adjusted or stopped.
    pub fn play_voice(&mut self, name: &str, play: Play) -> Result<Voice, MixerError> {
        let mut voice = Voice::new(Voice::FIRST_OF_MIXER + self.voices_given);
        voice.on_stream = play.on_stream;
        self.play(name, play.as_voice(voice))?;
        self.voices_given += 1;
        Ok(voice)
    }

    /// Changes or stops one voice. For one that plays [in stream time](Play::on_stream), the
    /// adjustment's time is stream time too.
    pub fn adjust_voice(&mut self, voice: Voice, adjustment: Adjustment) {
        let Adjustment { start, change } = adjustment;
        let command = TimedCommand::AdjustVoice { voice, change };
        let scheduled = timed(start, voice.on_stream, command);
        if change.stops {
            self.send(Command::Schedule(scheduled));
        } else {
            self.schedule_or_drop(scheduled);
        }
    }

    /// Moves the listener, from whom the sounds that have a [place](Play::place) are heard. It is at
    /// the origin at first.
    pub fn set_listener(&mut self, place: impl Into<[f32; 2]>, time: Seconds) {
        let command = TimedCommand::SetListener(Place::new(place.into()));
        self.send(Command::Schedule(timed(Start::Whole(time), false, command)));
    }

    /// Glides every voice of an effect, such as a loop, to the volume, pan and pitch of `play`.
    pub fn adjust(&mut self, name: &str, play: Play) -> Result<(), MixerError> {
        let entry = self.effect(name)?;
        let settings = entry.effect.settings;
        let command = TimedCommand::AdjustEffect {
            effect: entry.id,
            panning: play.panning(&settings),
            effect_pitch: settings.pitch,
            pitch: play.pitch,
        };
        self.schedule_or_drop(timed(play.start, play.on_stream, command));
        Ok(())
    }

    /// Fades out every voice of an effect at `time`. A loop that was scheduled for later is dropped.
    pub fn stop(&mut self, name: &str, time: Seconds) -> Result<(), MixerError> {
        let effect = self.effect(name)?.id;
        let command = TimedCommand::StopEffect { effect };
        self.send(Command::Schedule(timed(Start::Exact(time), false, command)));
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

    /// How many effects were dropped because too many came at once.
    pub fn dropped(&self) -> u64 {
        self.feedback.dropped.load(Relaxed)
    }

    /// Lets a group go on as if it had been played `count` times.
    pub(crate) fn skip_turns(&mut self, name: &str, count: u64) -> Result<(), MixerError> {
        self.effect(name)?;
        if let Some(entry) = self.effects.get_mut(name) {
            entry.turn += count;
        }
        Ok(())
    }

    fn effect(&self, name: &str) -> Result<&EffectEntry, MixerError> {
        let known = self.effects.keys().map(String::as_str);
        self.effects
            .get(name)
            .ok_or_else(|| MixerError::unknown("sound", name, known))
    }

    /// A random ratio of frequencies, up to `variation` semitones either way.
    fn random_detune(&mut self, variation: f32) -> f32 {
        let variation = Bounds::VARIATION.clamp(variation);
        if variation == 0.0 {
            return 1.0;
        }
        let semitones = self.rng.random_range(-variation..variation);
        (semitones / SEMITONES_PER_OCTAVE).exp2()
    }

    /// If the queue is full, the command is dropped and counted.
    fn schedule_or_drop(&mut self, scheduled: Scheduled) {
        // The backlog goes first, so that commands stay in order.
        self.flush_backlog();
        if self.commands.push(Command::Schedule(scheduled)).is_err() {
            self.feedback.dropped.fetch_add(1, Relaxed);
        }
    }
}

fn timed(start: Start, on_stream: bool, command: TimedCommand) -> Scheduled {
    Scheduled {
        at: to_frames(start.time()),
        on_stream,
        beat: start.beat(),
        command,
    }
}
