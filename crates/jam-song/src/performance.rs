//! A song on a mixer, with its click and its changes of speed planned just ahead.

use anyhow::Result;
use jam_clock::{Beats, Seconds, TempoMap};
use jam_mixer::{Effect, Mixer, Play, Playback, Song, Sound};
use jam_names::UnknownName;

/// How far ahead the speed is planned.
const LEAD: Seconds = Seconds(2.0);

pub struct Settings {
    pub speed: f64,
    pub speed_step: f64,
    /// `None` is all.
    pub layers: Option<Vec<String>>,
    pub click: bool,
    pub seconds: Option<Seconds>,
}

pub struct Performance {
    pub mixer: Mixer,
    pub map: TempoMap,
    pub sounding: Vec<bool>,
    pub click: bool,
    pub speed: f64,
    speed_step: f64,
    /// The first beat and the first loop that have not been planned.
    next_beat: Beats,
    next_loop: Beats,
}

/// 20 ms of a dying tone, whose first frame is its loudest.
fn click() -> Sound {
    Sound::from_frames(
        (0..960)
            .map(|frame| frame as f32)
            .map(|frame| [0.4 * (0.26 * frame).cos() * (-frame / 120.0).exp(); 2])
            .collect(),
    )
}

/// Where the song's first pass ends: at its loop's end, or else at its longest layer's.
pub fn end_of(song: &Song) -> Beats {
    let map = song.plan().map();
    let ends = song
        .layers()
        .iter()
        .map(|layer| layer.sound().length() - layer.offset());
    map.loop_length()
        .unwrap_or(map.beat_at_song_time(ends.fold(Seconds(0.0), Seconds::max)))
}

impl Performance {
    pub fn start(
        mut mixer: Mixer,
        song: &Song,
        settings: &Settings,
        time: Seconds,
    ) -> Result<Self> {
        let names = song.plan().layers();
        let wanted = settings.layers.as_deref().unwrap_or(names);
        if let Some(name) = wanted
            .iter()
            .find(|name| !name.is_empty() && !names.contains(name))
        {
            return Err(UnknownName::new("layer", name, names.iter().map(String::as_str)).into());
        }
        let sounding: Vec<bool> = names.iter().map(|name| wanted.contains(name)).collect();
        let map = song.plan().map().clone().starting_at(time, settings.speed);
        let mut playback = Playback::new(map.clone());
        playback.sounding = Some(sounding.clone());
        mixer.play_song(song, playback);
        mixer.add_effect("click", Effect::new(click()));
        let next_loop = map.loop_length().unwrap_or(Beats(f64::INFINITY));
        let &Settings {
            click,
            speed,
            speed_step,
            ..
        } = settings;
        Ok(Self {
            mixer,
            map,
            sounding,
            click,
            speed,
            speed_step,
            next_beat: Beats(0.0),
            next_loop,
        })
    }

    pub fn change_speed(&mut self, step: f64, beat: Beats) {
        // Rounded, so that ten steps of 0.1 make 1.
        let speed = (((self.speed + step) * 1e9).round() / 1e9)
            .clamp(*TempoMap::SPEEDS.start(), *TempoMap::SPEEDS.end());
        if std::mem::replace(&mut self.speed, speed) != speed {
            self.map.set_speed(beat, speed);
            self.mixer.retime(self.map.clone());
        }
    }

    /// The first beat whose click has not been scheduled, and so can still be moved.
    pub fn next_beat(&self) -> Beats {
        self.next_beat
    }

    /// Schedules all that is due by `time`.
    pub fn plan_to(&mut self, time: Seconds) -> Result<()> {
        while let Some(length) = self
            .map
            .loop_length()
            .filter(|_| self.map.time_of(self.next_loop) <= time + LEAD)
        {
            self.change_speed(self.speed_step, self.next_loop);
            self.next_loop += length;
        }
        while self.map.time_of(self.next_beat) <= time {
            if self.click {
                self.mixer
                    .play("click", Play::at(self.map.time_of(self.next_beat)))?;
            }
            self.next_beat += Beats(1.0);
        }
        self.mixer.maintain();
        Ok(())
    }
}
