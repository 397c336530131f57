//! The rules' side of the music. It owns the tempo map and works out "the next bar"; the mixer only follows.

use crate::{AudioCue, Context, Cue, Dice, LogEvent};
use jam_clock::{Beats, Seconds, TempoMap};
use jam_mixer::{Playback, SongPlan, Stretch};
use jam_names::UnknownName;
use rand::SeedableRng;

/// How soon after the tick that asks for it a song starts, so that the mixer is in time for its first frame.
const SONG_LEAD: Seconds = Seconds(0.1);
/// How far ahead a change of speed must be planned: more than any device's delay.
const SPEED_LEAD: Seconds = Seconds(2.0);

#[derive(Clone, Debug)]
struct Current {
    name: String,
    plan: SongPlan,
    arrangement: jam_mixer::Arrangement,
    stretch: Stretch,
    /// Which layers sound now.
    sounding: Vec<bool>,
    /// Fades that have yet to start: when, which layer, and whether in.
    planned: Vec<(Seconds, usize, bool)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Conductor {
    pub map: TempoMap,
    /// Whether the map has been replaced since the last tick, so that its beats start afresh.
    pub is_new: bool,
    current: Option<Current>,
    speed: f64,
    /// For the arrangement's swaps, apart from the rules' dice.
    dice: Dice,
}

impl Conductor {
    pub fn new(seed: u64) -> Self {
        Self {
            map: TempoMap::default(),
            is_new: true,
            current: None,
            speed: 1.0,
            dice: Dice::seed_from_u64(!seed),
        }
    }

    pub fn song(&self) -> Option<&str> {
        self.current.as_ref().map(|current| current.name.as_str())
    }

    pub fn layers(&self) -> impl Iterator<Item = &str> {
        let layers = self
            .current
            .iter()
            .flat_map(|current| current.plan.layers().iter().zip(&current.sounding));
        layers.filter(|&(_, &on)| on).map(|(name, _)| name.as_str())
    }

    /// Notes and logs the planned changes that have come due by `now`.
    pub fn catch_up(&mut self, now: Seconds, cues: &mut Vec<Cue>) {
        let span = self.map.speed_spans().iter().rfind(|span| span.time <= now);
        if let Some(span) = span.filter(|span| span.speed != self.speed) {
            self.speed = span.speed;
            cues.push(Cue::Log(
                LogEvent::new(span.time, "speed").field("speed", span.speed),
            ));
        }
        let Some(Current {
            plan,
            sounding,
            planned,
            ..
        }) = &mut self.current
        else {
            return;
        };
        for (time, layer, on) in planned.extract_if(.., |&mut (time, ..)| time <= now) {
            if std::mem::replace(&mut sounding[layer], on) != on {
                cues.push(Cue::Log(
                    LogEvent::new(time, "layer")
                        .field("name", &plan.layers()[layer])
                        .field("on", on),
                ));
            }
        }
    }

    /// Starts a song with `sounding` layers, or with those of its arrangement.
    fn start(&mut self, name: &str, plan: &SongPlan, mut playback: Playback, cues: &mut Vec<Cue>) {
        let arrangement = plan.arrangement().clone();
        let wanted = playback
            .sounding
            .get_or_insert_with(|| arrangement.sounding().to_vec());
        let planned = wanted
            .iter()
            .enumerate()
            .map(|(layer, &on)| (playback.map.start(), layer, on))
            .collect();
        let sounding = vec![false; wanted.len()];
        self.current = Some(Current {
            name: name.to_owned(),
            plan: plan.clone(),
            arrangement,
            stretch: playback.stretch,
            sounding,
            planned,
        });
        self.map = playback.map.clone();
        cues.push(Cue::Audio(AudioCue::PlaySong(
            name.to_owned(),
            Box::new(playback),
        )));
    }

    /// Carries on with a song whose files have changed, if it is the one playing.
    pub fn refresh(&mut self, name: &str, plan: &SongPlan, cues: &mut Vec<Cue>) {
        let Some(current) = self.current.as_ref().filter(|current| current.name == name) else {
            return;
        };
        let spans = self.map.speed_spans();
        let mut playback = Playback::new(
            plan.map()
                .clone()
                .starting_at(spans[0].time, spans[0].speed),
        );
        spans[1..].iter().for_each(|span| {
            playback
                .map
                .set_speed(plan.map().beat_at_song_time(span.song_time), span.speed)
        });
        playback.stretch = current.stretch;
        let mut sounding = current.sounding.clone();
        current
            .planned
            .iter()
            .for_each(|&(_, layer, on)| sounding[layer] = on);
        playback.sounding = (current.plan.layers() == plan.layers()).then_some(sounding);
        let kept =
            (current.plan.arrangement() == plan.arrangement()).then(|| current.arrangement.clone());
        self.start(name, plan, playback, cues);
        if let Some((current, arrangement)) = self.current.as_mut().zip(kept) {
            current.arrangement = arrangement;
        }
    }
}

/// The rules' hold on the music. See [`Tick::music`](crate::Tick::music).
///
/// Its settings apply to the call that follows: `tick.music().fade(Seconds(2.0)).play("tree.toml")`.
#[derive(Debug)]
#[must_use]
pub struct Music<'a> {
    context: &'a mut Context,
    fade: Option<Seconds>,
    grid: Option<Beats>,
    delay: Seconds,
    speed: f64,
    stretch: Stretch,
}

impl<'a> Music<'a> {
    pub(crate) fn new(context: &'a mut Context) -> Self {
        let delay = if context.time() > Seconds(0.0) {
            SONG_LEAD
        } else {
            Seconds(0.0)
        };
        Self {
            context,
            fade: None,
            grid: None,
            delay,
            speed: 1.0,
            stretch: Stretch::default(),
        }
    }

    /// Sets how long the fade takes. Songs cut by default, and layers take their manifest's `fade_beats`.
    pub fn fade(self, length: Seconds) -> Self {
        Self {
            fade: Some(length),
            ..self
        }
    }

    /// Makes layers change from the next multiple of `step` and not the next bar. `Beats(0.0)` is now.
    pub fn on_next(self, step: Beats) -> Self {
        Self {
            grid: Some(step),
            ..self
        }
    }

    /// Makes the song start after `delay`, not a tenth of a second from now. Until then its beats are negative, which
    /// makes a count-in.
    pub fn after(self, delay: Seconds) -> Self {
        Self {
            delay: delay.max(self.delay),
            ..self
        }
    }

    /// Makes the song start at `speed`, from 0.5 to 2.
    pub fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// Makes the song's pitch follow its speed, like a tape's.
    pub fn tape(self) -> Self {
        Self {
            stretch: Stretch::Tape,
            ..self
        }
    }

    /// Starts a song, by its manifest's path. Beats count from it at once.
    pub fn play(self, name: &str) {
        let now = self.context.time();
        let Context {
            conductor,
            songs,
            cues,
            ..
        } = self.context;
        let Some(song) = songs.get(name) else {
            return cues.push(Cue::Mistake(
                UnknownName::new("song", name, songs.keys().map(String::as_str)).to_string(),
            ));
        };
        let mut playback = Playback::new(
            song.plan
                .map()
                .clone()
                .starting_at(now + self.delay, self.speed),
        );
        (playback.cross_fade, playback.stretch) = (self.fade.unwrap_or_default(), self.stretch);
        conductor.start(name, &song.plan, playback, cues);
        conductor.is_new = true;
    }

    /// Stops the song. Its beats go on.
    pub fn stop(self) {
        if self.context.conductor.current.take().is_some() {
            let cue = AudioCue::StopSong(self.context.time(), self.fade.unwrap_or_default());
            self.context.cues.push(Cue::Audio(cue));
        }
    }

    /// Gives the song's arrangement its number. The layers that it calls for fade in or out from the next bar.
    pub fn progress(mut self, progress: u32) {
        let Conductor {
            current: Some(current),
            dice,
            ..
        } = &mut self.context.conductor
        else {
            return;
        };
        for (layer, on) in current.arrangement.advance(progress, dice) {
            self.plan_fade(layer, on);
        }
    }

    /// Fades a layer in or out from the next bar.
    pub fn layer(mut self, name: &str, on: bool) {
        let Some(current) = &self.context.conductor.current else {
            return;
        };
        match current.plan.layers().iter().position(|layer| layer == name) {
            Some(layer) => self.plan_fade(layer, on),
            None => {
                let error = UnknownName::new(
                    "layer",
                    name,
                    current.plan.layers().iter().map(String::as_str),
                );
                self.context.cues.push(Cue::Mistake(error.to_string()));
            }
        }
    }

    /// Changes the speed, from 0.5 to 2, on `beat`, or else on the first whole beat that is two seconds away.
    /// Returns the beat on which it will change.
    pub fn change_speed(self, speed: f64, beat: Beats) -> Beats {
        let earliest = self
            .context
            .tempo()
            .beat_at(self.context.time() + SPEED_LEAD);
        let beat = if beat >= earliest {
            beat
        } else {
            earliest.next_multiple_of(Beats(1.0))
        };
        let Context {
            conductor, cues, ..
        } = self.context;
        conductor.map.set_speed(beat, speed);
        if conductor.current.is_some() {
            cues.push(Cue::Audio(AudioCue::Retime(Box::new(
                conductor.map.clone(),
            ))));
        }
        beat
    }

    fn plan_fade(&mut self, layer: usize, on: bool) {
        let (map, now) = (self.context.tempo(), self.context.time());
        let step = self.grid.unwrap_or(map.bar());
        // Strictly after this tick, whose own bar line has been played.
        let beat = if step > Beats(0.0) {
            (map.beat_at(now) + Beats(1e-6)).next_multiple_of(step)
        } else {
            map.beat_at(now)
        };
        let Context {
            conductor:
                Conductor {
                    current: Some(current),
                    map,
                    ..
                },
            cues,
            ..
        } = self.context
        else {
            return;
        };
        let time = map.time_of(beat).max(map.start()).max(now);
        let last = current.planned.iter().rfind(|planned| planned.1 == layer);
        if last.map_or(current.sounding[layer], |planned| planned.2) == on {
            return;
        }
        // The mixer would still play a fade that is planned for later, so it is overridden there too.
        let mut times: Vec<Seconds> = current
            .planned
            .extract_if(.., |old| old.1 == layer && old.0 >= time)
            .map(|old| old.0)
            .collect();
        times.retain(|&later| later > time);
        current.planned.push((time, layer, on));
        let fade = self
            .fade
            .unwrap_or(map.time_of(beat + current.plan.fade()) - map.time_of(beat));
        for time in [time].into_iter().chain(times) {
            cues.push(Cue::Audio(AudioCue::FadeLayer(
                current.plan.layers()[layer].clone(),
                on.into(),
                time,
                fade,
            )));
        }
    }
}
