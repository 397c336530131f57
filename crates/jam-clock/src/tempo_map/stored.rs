//! How a tempo map is stored in a recording: format 1.
//!
//! Players keep these files, so **no name or meaning here may change**. A new field needs a default
//! that makes older files play as they did. Reading checks every value, as a manifest's are.

use crate::form::{self, Next};
use crate::route::{Exit, Route};
use crate::{Beats, Metre, Seconds, SpeedSpan, TempoError};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub(super) struct TempoMap {
    /// These four describe a plain song in full, and the first section of any other.
    tempos: Vec<Tempo>,
    beats_per_bar: u32,
    offset: f64,
    loop_beats: Option<f64>,
    speeds: Vec<Speed>,
    /// Only for a song that the four fields above cannot describe.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    form: Option<Form>,
    /// Only for a map that is being played. Format 2 has those, for the music at a run's start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    playing: Option<Playing>,
}

#[derive(Serialize, Deserialize)]
struct Tempo {
    beat: f64,
    /// Follows from the rest, and is not read.
    seconds: f64,
    bpm: f64,
    /// Whether the tempo glides here from the change before.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    glide: bool,
}

#[derive(Serialize, Deserialize)]
struct Speed {
    time: f64,
    song_time: f64,
    speed: f64,
}

#[derive(Serialize, Deserialize)]
struct Form {
    sections: Vec<Section>,
    transitions: Vec<Transition>,
    start: usize,
}

#[derive(Serialize, Deserialize)]
struct Section {
    name: Option<String>,
    tempos: Vec<Tempo>,
    metres: Vec<MetreChange>,
    offset: f64,
    beats: Option<f64>,
    /// Indices of sections. Null is the song's end.
    then: Vec<Option<usize>>,
    pickup_beats: f64,
    markers: Vec<Marker>,
}

#[derive(Serialize, Deserialize)]
struct MetreChange {
    /// From 1.
    bar: u32,
    metre: String,
}

#[derive(Serialize, Deserialize)]
struct Marker {
    name: String,
    beat: f64,
}

#[derive(Serialize, Deserialize)]
struct Transition {
    from: Vec<usize>,
    to: Vec<usize>,
    on: SyncPoint,
    via: Option<usize>,
    fade_beats: f64,
    keep_place: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SyncPoint {
    Now,
    Every(f64),
    Bar,
    End,
    Marker(String),
}

#[derive(Serialize, Deserialize)]
struct Playing {
    route: Route,
    start: Seconds,
    first_beat: Option<Beats>,
}

impl From<super::TempoMap> for TempoMap {
    fn from(map: super::TempoMap) -> Self {
        let speed = |span: &SpeedSpan| Speed {
            time: span.time.0,
            song_time: span.song_time.0,
            speed: span.speed,
        };
        let mut stored = Self {
            tempos: store_tempos(map.opening_section()),
            beats_per_bar: map.beats_per_bar(),
            offset: map.offset().0,
            loop_beats: map.loop_length().map(f64::from),
            speeds: map.speeds.iter().map(speed).collect(),
            form: None,
            playing: None,
        };
        if stored.read_plain_form().as_ref() != Ok(&*map.form) {
            stored.form = Some(Form {
                sections: map.form.sections.iter().map(Section::from).collect(),
                transitions: map.form.transitions.iter().map(Transition::from).collect(),
                start: map.form.start,
            });
        }
        if *map.route != Route::unasked(&map.form, 0) || map.first_beat.is_some() {
            stored.playing = Some(Playing {
                route: Arc::unwrap_or_clone(map.route),
                start: map.start,
                first_beat: map.first_beat,
            });
        }
        stored
    }
}

impl TryFrom<TempoMap> for super::TempoMap {
    type Error = TempoError;

    fn try_from(mut stored: TempoMap) -> Result<Self, TempoError> {
        let form = match stored.form.take() {
            Some(form) => form.read(Seconds(stored.offset))?,
            None => stored.read_plain_form()?,
        };
        let mut map = Self::from_form(form)?;
        map.speeds = Arc::new(read_speeds(&stored.speeds)?);
        map.start = map.speeds[0].time;
        if let Some(playing) = stored.playing {
            check_route(&playing.route, &map.form)?;
            map.route = Arc::new(playing.route);
            map.start = playing.start;
            map.first_beat = playing.first_beat;
        }
        Ok(map)
    }
}

impl TempoMap {
    fn read_plain_form(&self) -> Result<form::Form, TempoError> {
        let mut section = read_tempos(&self.tempos)?;
        let metre = Metre::new(self.beats_per_bar, 4);
        section.set_metre(metre.map_err(|_| TempoError::BeatsPerBar(self.beats_per_bar))?);
        section.set_offset(Seconds(self.offset))?;
        if let Some(length) = self.loop_beats {
            section.set_length(Beats(length))?;
        }
        Ok(form::Form::of_one(section))
    }
}

impl Form {
    fn read(self, lead_in: Seconds) -> Result<form::Form, TempoError> {
        let sections = self.sections.into_iter().map(Section::read);
        Ok(form::Form {
            sections: sections.collect::<Result<_, _>>()?,
            transitions: self.transitions.into_iter().map(Into::into).collect(),
            start: self.start,
            lead_in,
        })
    }
}

fn store_tempos(section: &form::Section) -> Vec<Tempo> {
    let mut tempos = Vec::new();
    let mut glide = false;
    for span in &section.tempo.spans {
        tempos.push(Tempo {
            beat: span.beat,
            seconds: span.seconds,
            bpm: span.bpm,
            glide,
        });
        glide = span.slope != 0.0;
    }
    tempos
}

/// A section with these tempos, and nothing else.
fn read_tempos(tempos: &[Tempo]) -> Result<form::Section, TempoError> {
    let Some((first, changes)) = tempos.split_first() else {
        return Err(TempoError::Form("a song has no tempo".into()));
    };
    let mut tempo = form::TempoCurve::steady(first.bpm)?;
    for change in changes {
        tempo.change(change.beat, change.bpm, change.glide)?;
    }
    Ok(form::Section::of_tempo(tempo))
}

fn read_speeds(speeds: &[Speed]) -> Result<Vec<SpeedSpan>, TempoError> {
    let is_playable = |span: &Speed| super::TempoMap::SPEEDS.contains(&span.speed);
    if speeds.is_empty() || !speeds.iter().all(is_playable) {
        return Err(TempoError::Form("a song needs speeds from 0.5 to 2".into()));
    }
    let span = |stored: &Speed| SpeedSpan {
        time: Seconds(stored.time),
        song_time: Seconds(stored.song_time),
        speed: stored.speed,
    };
    Ok(speeds.iter().map(span).collect())
}

fn check_route(route: &Route, form: &form::Form) -> Result<(), TempoError> {
    let exists = |section: usize| section < form.sections.len();
    let leads_somewhere = |exit| match exit {
        Exit::Then => true,
        Exit::To(section) => exists(section),
        Exit::Repeat { .. } => true,
    };
    let last_exit_fits = match route.segments.last().map(|last| last.exit) {
        Some(Exit::Repeat { piece, .. }) => piece < route.pieces.len(),
        other => other.is_some(),
    };
    let fits = last_exit_fits
        && (route.segments.iter())
            .all(|segment| exists(segment.section) && leads_somewhere(segment.exit))
        && route.pieces.iter().all(|piece| exists(piece.section))
        && route
            .abandoned_pickups
            .iter()
            .all(|pickup| exists(pickup.section));
    if !fits {
        return Err(TempoError::Form("a route leads out of its song".into()));
    }
    Ok(())
}

impl From<&form::Section> for Section {
    fn from(section: &form::Section) -> Self {
        let metres = section.bars.spans.iter().map(|span| MetreChange {
            bar: span.bar as u32 + 1,
            metre: span.metre.to_string(),
        });
        let markers = section.markers.iter().map(|marker| Marker {
            name: marker.name.clone(),
            beat: marker.beat.0,
        });
        Self {
            name: section.name.clone(),
            tempos: store_tempos(section),
            metres: metres.collect(),
            offset: section.offset.0,
            beats: section.length().map(f64::from),
            then: section.then.iter().map(|next| next.section()).collect(),
            pickup_beats: section.pickup.0,
            markers: markers.collect(),
        }
    }
}

impl Section {
    fn read(self) -> Result<form::Section, TempoError> {
        let mut section = read_tempos(&self.tempos)?;
        for change in self.metres {
            match change.bar {
                1 => section.set_metre(change.metre.parse()?),
                bar => section.change_metre(bar, change.metre.parse()?)?,
            }
        }
        section.name = self.name;
        match self.beats {
            Some(length) if self.then == [None] => section.end_at(Beats(length)),
            Some(length) => section.set_length(Beats(length))?,
            None => {}
        }
        let next = |index: Option<usize>| index.map_or(Next::End, Next::Section);
        let marker = |stored: Marker| form::Marker {
            name: stored.name,
            beat: Beats(stored.beat),
        };
        section.offset = Seconds(self.offset);
        section.then = self.then.into_iter().map(next).collect();
        section.pickup = Beats(self.pickup_beats.clamp(0.0, form::MAX_PICKUP.0));
        section.markers = self.markers.into_iter().map(marker).collect();
        Ok(section)
    }
}

impl From<&form::Transition> for Transition {
    fn from(rule: &form::Transition) -> Self {
        Self {
            from: rule.from.clone(),
            to: rule.to.clone(),
            on: match &rule.on {
                form::SyncPoint::Now => SyncPoint::Now,
                form::SyncPoint::Every(step) => SyncPoint::Every(step.0),
                form::SyncPoint::Bar => SyncPoint::Bar,
                form::SyncPoint::End => SyncPoint::End,
                form::SyncPoint::Marker(name) => SyncPoint::Marker(name.clone()),
            },
            via: rule.via,
            fade_beats: rule.cross_fade.0,
            keep_place: rule.keeps_place,
        }
    }
}

impl From<Transition> for form::Transition {
    fn from(stored: Transition) -> Self {
        Self {
            from: stored.from,
            to: stored.to,
            on: match stored.on {
                SyncPoint::Now => form::SyncPoint::Now,
                SyncPoint::Every(step) => form::SyncPoint::Every(Beats(step)),
                SyncPoint::Bar => form::SyncPoint::Bar,
                SyncPoint::End => form::SyncPoint::End,
                SyncPoint::Marker(name) => form::SyncPoint::Marker(name),
            },
            via: stored.via,
            cross_fade: Beats(stored.fade_beats),
            keeps_place: stored.keep_place,
        }
    }
}
