//! A song on a mixer, with a metronome click and changes of speed. `play` and `render` share it.
//!
//! A looping song never ends, so its clicks and changes are scheduled bit by bit, a little ahead.

use anyhow::Result;
use jam_clock::{Beats, Seconds, TempoMap};
use jam_mixer::{Effect, Mixer, Play, Playback, Song, Sound};
use jam_names::UnknownName;

/// How long before it is due a step of speed is sent, as [`Mixer::retime`] asks.
const SPEED_LEAD: Seconds = Seconds(2.0);
/// How long a layer fades when it is switched on or off.
const LAYER_FADE: Seconds = Seconds(0.02);
/// The name of the metronome's effect.
const CLICK: &str = "click";

/// How the user asked for the song to be played.
pub struct Settings {
    /// The speed at the start.
    pub speed: f64,
    /// What is added to the speed each time the song loops.
    pub speed_step: f64,
    /// The names of the layers that play. `None` means all of them.
    pub layers: Option<Vec<String>>,
    /// Whether there is a click on each beat.
    pub click: bool,
    /// How long to play, if the user said.
    pub duration: Option<Seconds>,
}

pub struct Performance {
    mixer: Mixer,
    /// The song's tempo map on the timeline, with the changes of speed so far.
    map: TempoMap,
    layer_names: Vec<String>,
    /// For each layer, whether it plays.
    sounding: Vec<bool>,
    has_click: bool,
    /// The speed after the latest change, which may not be heard yet.
    speed: f64,
    speed_step: f64,
    /// The first beat whose click has not been scheduled.
    next_beat: Beats,
    /// Where the first loop starts whose step of speed has not been scheduled. Unused if the song
    /// does not loop.
    next_loop: Beats,
}

impl Performance {
    /// Starts `song` at `time`.
    pub fn start(
        mut mixer: Mixer,
        song: &Song,
        settings: &Settings,
        time: Seconds,
    ) -> Result<Self> {
        let layer_names = song.plan().layers().to_vec();
        let sounding = choose_layers(&layer_names, settings.layers.as_deref())?;
        let map = song.plan().map().clone().starting_at(time, settings.speed);

        let mut playback = Playback::new(map.clone());
        playback.sounding = Some(sounding.clone());
        mixer.play_song(song, playback);
        mixer.add_effect(CLICK, Effect::new(click_sound()));

        Ok(Self {
            next_beat: Beats(0.0),
            next_loop: map.loop_length().unwrap_or(Beats(f64::INFINITY)),
            mixer,
            map,
            layer_names,
            sounding,
            has_click: settings.click,
            speed: settings.speed,
            speed_step: settings.speed_step,
        })
    }

    pub fn map(&self) -> &TempoMap {
        &self.map
    }

    /// For each layer, whether it plays.
    pub fn sounding(&self) -> &[bool] {
        &self.sounding
    }

    pub fn has_click(&self) -> bool {
        self.has_click
    }

    /// The earliest time for which the mixer can still be given a sound.
    pub fn soonest(&self) -> Seconds {
        self.mixer.soonest()
    }

    /// The first beat whose click has not been scheduled, and which can therefore still be moved.
    pub fn next_beat(&self) -> Beats {
        self.next_beat
    }

    pub fn toggle_click(&mut self) {
        self.has_click = !self.has_click;
    }

    /// Switches layer number `layer` on or off, from `beat`.
    pub fn toggle_layer(&mut self, layer: usize, beat: Beats) -> Result<()> {
        self.sounding[layer] = !self.sounding[layer];
        let gain = if self.sounding[layer] { 1.0 } else { 0.0 };
        let time = self.map.time_of(beat);
        self.mixer
            .fade_layer(&self.layer_names[layer], gain, time, LAYER_FADE)?;
        Ok(())
    }

    /// Adds `step` to the speed from `beat` on, as far as the limits allow.
    pub fn change_speed(&mut self, step: f64, beat: Beats) {
        // Rounded to nine places, so that steps of 0.1 can come back to exactly 1.
        let rounded = ((self.speed + step) * 1e9).round() / 1e9;
        let speed = rounded.clamp(*TempoMap::SPEEDS.start(), *TempoMap::SPEEDS.end());
        if speed == self.speed {
            return;
        }
        self.speed = speed;
        self.map.set_speed(beat, speed);
        self.mixer.retime(self.map.clone());
    }

    /// Schedules all that is due by `time`.
    pub fn schedule_until(&mut self, time: Seconds) -> Result<()> {
        // The speed comes first, because it moves the beats.
        if let Some(loop_length) = self.map.loop_length() {
            while self.map.time_of(self.next_loop) <= time + SPEED_LEAD {
                self.change_speed(self.speed_step, self.next_loop);
                self.next_loop += loop_length;
            }
        }
        while self.map.time_of(self.next_beat) <= time {
            if self.has_click {
                let beat_time = self.map.time_of(self.next_beat);
                self.mixer.play(CLICK, Play::at(beat_time))?;
            }
            self.next_beat += Beats(1.0);
        }
        self.mixer.maintain();
        Ok(())
    }
}

/// For each of `names`, whether it is among the `wanted` layers. `None` means all of them.
fn choose_layers(names: &[String], wanted: Option<&[String]>) -> Result<Vec<bool>, UnknownName> {
    let wanted = wanted.unwrap_or(names);
    for name in wanted {
        // An empty name is allowed, so that `--layers ""` can ask for none.
        if !name.is_empty() && !names.contains(name) {
            let known = names.iter().map(String::as_str);
            return Err(UnknownName::new("layer", name, known));
        }
    }
    Ok(names.iter().map(|name| wanted.contains(name)).collect())
}

/// A short tone that dies away. It is a cosine, so its loudest frame is its first, on the beat.
fn click_sound() -> Sound {
    /// 20 ms.
    const FRAMES: u16 = 960;
    const PEAK: f32 = 0.4;
    /// About 2 kHz.
    const RADIANS_PER_FRAME: f32 = 0.26;
    /// The time constant of the decay: 2.5 ms.
    const DECAY_FRAMES: f32 = 120.0;

    let mut frames = Vec::new();
    for index in 0..FRAMES {
        let age = f32::from(index);
        let sample = PEAK * (RADIANS_PER_FRAME * age).cos() * (-age / DECAY_FRAMES).exp();
        frames.push([sample, sample]);
    }
    Sound::from_frames(frames)
}
