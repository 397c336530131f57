//! A song on a mixer, with a metronome click, jumps and changes of speed. `play` and `render` share
//! it.
//!
//! A looping song never ends, so its clicks and changes are scheduled bit by bit, a little ahead.
//! All times here are game time, in which the song's first frame is at 0.

use crate::length::section_at;
use crate::load::LoadedSong;
use crate::mixing::Knob;
use anyhow::{Context, Result};
use jam_clock::{Beats, Jump, Seconds, TempoMap};
use jam_mixer::{Effect, Glide, Mixer, Play, Playback, SongPlan, Sound};
use jam_names::UnknownName;
use std::collections::{BTreeMap, VecDeque};

/// How long before it is due a change of the tempo map is sent, as [`Mixer::retime`] asks.
const PLAN_AHEAD: Seconds = Seconds(2.0);
/// How far the mixer is taken to be ahead when `--go` asks for a section.
const REQUEST_LEAD: Seconds = Seconds(0.1);
const BEAT: Beats = Beats(1.0);
/// Added to a beat, to find what comes strictly after it.
pub const A_HAIR: Beats = Beats(1e-6);
/// How long a layer fades when it is switched on or off.
const LAYER_FADE: Seconds = Seconds(0.02);
/// The name of the metronome's effect.
const CLICK: &str = "click";

/// How the user asked for the song to be played.
pub struct Settings {
    /// The sections to ask for and the parameters to set, on the way.
    pub requests: Vec<Request>,
    /// Where to start, if not at the beginning.
    pub from: Option<Beats>,
    /// The speed at the start.
    pub speed: f64,
    /// What is added to the speed at each loop or section.
    pub speed_step: f64,
    /// The names of the layers that play. `None` means all of them.
    pub layers: Option<Vec<String>>,
    /// Whether there is a click on each beat.
    pub click: bool,
    /// How long to play, if the user said.
    pub duration: Option<Seconds>,
}

/// One `--go` or `--set`.
#[derive(Clone)]
pub struct Request {
    pub beat: Beats,
    pub wish: Wish,
}

#[derive(Clone)]
pub enum Wish {
    Section(String),
    Parameter { name: String, value: f32 },
}

pub struct Performance {
    mixer: Mixer,
    /// The song's tempo map, with the jumps and the changes of speed so far.
    map: TempoMap,
    plan: SongPlan,
    knobs: Vec<Knob>,
    /// The parameters that have been set, by name.
    values: BTreeMap<String, f32>,
    /// For each layer, whether it plays.
    sounding: Vec<bool>,
    has_click: bool,
    /// The speed after the latest change, which may not be heard yet.
    speed: f64,
    speed_step: f64,
    /// The requests that have not been made yet, in order.
    requests: VecDeque<Request>,
    /// The beat on which the section that was asked for last begins.
    last_arrival: Beats,
    /// The clicks before this beat have been scheduled.
    clicked_until: Beats,
    /// So have the steps of speed up to this one.
    stepped_until: Beats,
    /// When the first beat that the user wants to hear comes.
    start: Seconds,
}

impl Performance {
    /// Starts the song at time 0, and plans it as far as the beat that `settings` start from.
    pub fn start(mut mixer: Mixer, loaded: &LoadedSong, settings: &Settings) -> Result<Self> {
        let song = &loaded.song;
        let knobs = loaded.mixing.parameters(song);
        let sounding = choose_layers(song.plan().layers(), settings.layers.as_deref())?;
        let map = song.plan().map().clone();
        let map = map.starting_at(Seconds(0.0), settings.speed);
        let mut requests = settings.requests.clone();
        requests.sort_by(|a, b| a.beat.0.total_cmp(&b.beat.0));
        for request in &requests {
            check_name(&request.wish, &map, &knobs)?;
        }

        let mut playback = Playback::new(map.clone());
        playback.sounding = Some(sounding.clone());
        mixer.play_song(song, playback);
        mixer.add_effect(CLICK, Effect::new(click_sound()));

        let mut performance = Self {
            mixer,
            map,
            plan: song.plan().clone(),
            knobs,
            values: BTreeMap::new(),
            sounding,
            has_click: settings.click,
            speed: settings.speed,
            speed_step: settings.speed_step,
            requests: requests.into(),
            last_arrival: Beats(0.0),
            clicked_until: Beats(0.0),
            stepped_until: Beats(0.0),
            start: Seconds(0.0),
        };
        if let Some(beat) = settings.from {
            performance.skip_to(beat).context("--from")?;
        }
        Ok(performance)
    }

    fn skip_to(&mut self, beat: Beats) -> Result<()> {
        self.plan_while(|_, next| next <= beat)?;
        // This only checks that the music gets that far.
        self.map.clone().starting_from(beat)?;
        self.start = self.map.time_of(beat).max(Seconds(0.0));
        // The click before may still be ringing.
        self.clicked_until = (beat - BEAT).max(Beats(0.0));
        Ok(())
    }

    /// When the part that the user wants to hear begins.
    pub fn start_time(&self) -> Seconds {
        self.start
    }

    pub fn mixer(&mut self) -> &mut Mixer {
        &mut self.mixer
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

    /// The first beat whose click has not been scheduled, and which can therefore still be moved.
    pub fn next_beat(&self) -> Beats {
        self.map.next_on_grid(self.clicked_until.max(A_HAIR), BEAT)
    }

    pub fn has_requests_to_come(&self) -> bool {
        !self.requests.is_empty()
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
            .fade_layer(&self.plan.layers()[layer], gain, time, LAYER_FADE)?;
        Ok(())
    }

    /// Each parameter, with the value that it was last given.
    pub fn parameters(&self) -> impl Iterator<Item = (&Knob, f32)> {
        let value = |knob: &Knob| self.values.get(&knob.name).copied();
        let knobs = self.knobs.iter();
        knobs.map(move |knob| (knob, value(knob).unwrap_or(knob.default)))
    }

    /// Moves parameter number `index` by so many tenths of its range, as soon as the mixer allows.
    pub fn step_parameter(&mut self, index: usize, tenths: f32) -> Result<()> {
        let Some((knob, value)) = self.parameters().nth(index) else {
            return Ok(());
        };
        let name = knob.name.clone();
        let value = knob.stepped(value, tenths);
        self.set_parameter(&name, value, self.clicked_until)
    }

    /// Starts a parameter's glide on `beat`, and goes to the section that it asks for.
    fn set_parameter(&mut self, name: &str, value: f32, beat: Beats) -> Result<()> {
        let glide = Glide::to(value).on_beat(beat);
        self.mixer.glide_parameter(name, glide, [])?;
        let before = self.values.insert(name.to_owned(), value);
        match self.plan.section_after(name, before, value) {
            Some(section) => self.ask_for(String::from(section), beat),
            None => Ok(()),
        }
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

    /// Asks for the section of that index, if there is one, as soon as the mixer allows.
    pub fn go_to(&mut self, index: usize) -> Result<()> {
        let Some(section) = self.map.section_names().nth(index).map(str::to_owned) else {
            return Ok(());
        };
        self.last_arrival = self.map.go_to(&section, Jump::new(self.clicked_until))?;
        self.mixer.retime(self.map.clone());
        Ok(())
    }

    /// The index of the section that has been asked for, or else of the one that plays.
    pub fn latest_section(&self) -> usize {
        section_at(&self.map, self.clicked_until.max(self.last_arrival))
    }

    /// On the next beat, moves so many bars on or back. It goes no further back than the start of
    /// the section, and stays where it is rather than go past the song's end.
    pub fn skip_bars(&mut self, bars: f64) {
        let beat = self.next_beat();
        let position = self.map.position(beat);
        let place = position.beat_in_section + position.bar.metre.bar() * bars;
        let mut jump = Jump::new(beat).at(beat);
        if let Some(section) = position.section {
            jump = jump.within(section);
        }
        if self.map.seek(place.max(Beats(0.0)), jump).is_ok() {
            self.mixer.retime(self.map.clone());
        }
    }

    /// On the next beat, goes back to the song's first.
    pub fn restart(&mut self) -> Result<()> {
        let beat = self.next_beat();
        self.last_arrival = self.map.seek(Beats(0.0), Jump::new(beat).at(beat))?;
        self.mixer.retime(self.map.clone());
        Ok(())
    }

    /// Makes all the requests. Returns the beat on which the last one takes effect.
    pub fn plan_requests(&mut self) -> Result<Beats> {
        if let Some(last) = self.requests.back().map(|request| request.beat) {
            self.plan_while(|_, next| next <= last)?;
            return Ok(self.last_arrival.max(last));
        }
        Ok(self.last_arrival)
    }

    /// Makes the requests and the steps of speed in the order of their beats, for as long as the
    /// next one `is_due`. Each can move the beats of those after it.
    pub fn plan_while(&mut self, is_due: impl Fn(&TempoMap, Beats) -> bool) -> Result<()> {
        loop {
            let step = self.next_step().filter(|&beat| is_due(&self.map, beat));
            let comes_first = |request: &mut Request| {
                is_due(&self.map, request.beat) && step.is_none_or(|step| request.beat < step)
            };
            if let Some(request) = self.requests.pop_front_if(comes_first) {
                self.make_request(request)?;
            } else if let Some(beat) = step {
                self.change_speed(self.speed_step, beat);
                self.stepped_until = beat;
            } else {
                return Ok(());
            }
        }
    }

    fn make_request(&mut self, request: Request) -> Result<()> {
        match request.wish {
            Wish::Section(section) => self.ask_for(section, request.beat),
            Wish::Parameter { name, value } => self.set_parameter(&name, value, request.beat),
        }
    }

    /// Asks for a section as a game would on `beat`.
    fn ask_for(&mut self, section: String, beat: Beats) -> Result<()> {
        let earliest = self.map.time_of(beat) + REQUEST_LEAD;
        let jump = Jump::new(self.map.beat_at(earliest));
        self.last_arrival = self.map.go_to(&section, jump)?;
        self.mixer.retime(self.map.clone());
        Ok(())
    }

    /// Where the next loop or section begins, if the speed is to step there.
    fn next_step(&self) -> Option<Beats> {
        if self.speed_step == 0.0 {
            return None;
        }
        let next_pass = self.map.passes(self.stepped_until + A_HAIR).nth(1)?;
        Some(next_pass.beats.start)
    }

    /// Schedules all that is due by `time`.
    pub fn schedule_until(&mut self, time: Seconds) -> Result<()> {
        self.plan_while(|map, beat| map.time_of(beat) <= time + PLAN_AHEAD)?;
        let until = self.map.beat_at(time).max(self.clicked_until);
        let mut beat = self.map.next_on_grid(self.clicked_until, BEAT);
        while self.has_click && beat < until {
            self.mixer.play(CLICK, Play::at(self.map.time_of(beat)))?;
            beat = self.map.next_on_grid(beat + A_HAIR, BEAT);
        }
        self.clicked_until = until;
        self.mixer.maintain();
        Ok(())
    }
}

fn check_name(wish: &Wish, map: &TempoMap, knobs: &[Knob]) -> Result<()> {
    let known = || knobs.iter().map(|knob| knob.name.as_str());
    match wish {
        Wish::Section(section) => map.form().find(section).map(drop).context("--go"),
        Wish::Parameter { name, .. } if known().any(|other| other == name) => Ok(()),
        Wish::Parameter { name, .. } => {
            Err(UnknownName::new("parameter", name, known())).context("--set")
        }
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
