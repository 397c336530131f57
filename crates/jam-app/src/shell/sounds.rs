//! The shell's own sounds: the metronome's click and the menu's blip. They are synthesised, so a
//! game needs no asset for them.

use super::Shell;
use crate::audio::Audio;
use jam_clock::{SAMPLE_RATE, Seconds};
use jam_mixer::{Effect, Play, Sound};
use jam_sim::AudioCue;
use std::f32::consts::TAU;

const CLICK: WoodBlock = WoodBlock {
    name: "/click",
    frequency: 1150.0,
    gain: 0.42,
    decay: 70.0,
};
const BLIP: WoodBlock = WoodBlock {
    name: "/blip",
    frequency: 660.0,
    gain: 0.13,
    decay: 38.0,
};

/// The first three modes of a bar that is free at both ends, as in a xylophone.
const PARTIALS: [Partial; 3] = [
    Partial {
        ratio: 1.0,
        level: 1.0,
    },
    Partial {
        ratio: 2.76,
        level: 0.45,
    },
    Partial {
        ratio: 5.4,
        level: 0.2,
    },
];

/// The length of each sound: a fifth of a second, by when it has died away.
const SOUND_FRAMES: u32 = SAMPLE_RATE / 5;

/// How far ahead the metronome schedules a click.
const METRONOME_LOOKAHEAD: Seconds = Seconds(0.3);

/// The sound of struck wood, by modal synthesis: a sum of sine waves that die away, the higher
/// ones faster. At time `t`, each [`Partial`] adds
///
/// ```text
/// level * sin(2π * frequency * ratio * t) * exp(-decay * ratio * t)
/// ```
struct WoodBlock {
    /// The effect's name in the mixer. The slash keeps it apart from every name of a file.
    name: &'static str,
    /// Of the lowest partial, in Hz.
    frequency: f32,
    gain: f32,
    /// How fast the lowest partial dies away, per second.
    decay: f32,
}

/// One sine wave in a sound.
struct Partial {
    /// Its frequency, as a multiple of the lowest.
    ratio: f32,
    level: f32,
}

impl WoodBlock {
    fn render(&self) -> Sound {
        let mut frames = Vec::new();
        for frame in 0..SOUND_FRAMES {
            let time = frame as f32 / SAMPLE_RATE as f32;
            let partials = PARTIALS.iter().map(|partial| self.ring(partial, time));
            let sample = self.gain * partials.sum::<f32>();
            frames.push([sample, sample]);
        }
        Sound::from_frames(frames)
    }

    /// The value of one partial, `time` seconds after the strike.
    fn ring(&self, partial: &Partial, time: f32) -> f32 {
        let wave = (TAU * self.frequency * partial.ratio * time).sin();
        let envelope = (-self.decay * partial.ratio * time).exp();
        partial.level * wave * envelope
    }
}

/// Gives the mixer the shell's sounds.
pub(super) fn add_to(audio: &mut dyn Audio) {
    for block in [CLICK, BLIP] {
        audio.add_effect(block.name, Effect::new(block.render()));
    }
}

/// What the menu's blip confirms. Each has a pitch of its own.
#[derive(Clone, Copy)]
pub(super) enum Blip {
    /// The selection has moved to another row.
    Selected,
    /// A row has been pressed, or its value has changed.
    Changed,
    /// An action has got a new control.
    Rebound,
}

impl Shell {
    /// Plays an effect on stream time, so that it sounds even while the game is paused.
    pub(super) fn play_sound(&mut self, name: &str, play: Play) {
        let cue = AudioCue::Play(name.to_owned(), play.on_stream());
        self.audio.send(cue);
    }

    pub(super) fn blip(&mut self, blip: Blip) {
        let play = match blip {
            Blip::Selected => Play::now().volume(0.6),
            Blip::Changed => Play::now().pitch(1.5),
            Blip::Rebound => Play::now().pitch(2.0),
        };
        self.play_sound(BLIP.name, play);
    }

    /// Schedules one click, for a stream time.
    pub(super) fn click_at(&mut self, time: Seconds) {
        self.play_sound(CLICK.name, Play::at(time));
    }

    /// Keeps clicks coming at stream time `origin` and at every `period` before and after it. Call
    /// it in every step: it schedules only the next click, so the two may change at any time.
    pub(super) fn run_metronome(&mut self, origin: Seconds, period: Seconds) {
        // Half a period's distance keeps a click from being scheduled twice, even if it has moved.
        let earliest = self.audio.soonest().max(self.last_click + period / 2.0);
        let periods = ((earliest - origin).0 / period.0).ceil();
        let next_click = origin + period * periods;
        if next_click < self.audio.soonest() + METRONOME_LOOKAHEAD {
            self.last_click = next_click;
            self.click_at(next_click);
        }
    }
}
