//! The music as it stands at the start of a run, as format 2 stores it.
//!
//! Players keep these files, so **no name or meaning here may change**.

use super::Conductor;
use super::cued_song::CuedSong;
use super::request::Requested;
use crate::recording::is_sound_rng;
use crate::{AudioCue, Cue, Dice, SongInfo};
use jam_clock::{Beats, Seconds, TempoMap};
use jam_mixer::timeline::PerformanceId;
use jam_mixer::{Arrangement, SongPlan, Timeline};
use jam_rhythm::{Followed, Playhead, Reading};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

type Songs = BTreeMap<String, SongInfo>;

/// A [`Conductor`]. What the rules' songs say already is left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredMusic {
    timeline: Timeline,
    cued: Vec<StoredSong>,
    counted: PerformanceId,
    parameters: BTreeMap<String, Requested>,
    readings: Vec<StoredReading>,
    speed: f64,
    swap_rng: Dice,
    route_rng: Dice,
}

/// A [`CuedSong`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct StoredSong {
    id: PerformanceId,
    /// `None` if it is the plan of the song that the performance names.
    plan: Option<SongPlan>,
    arrangement: Arrangement,
    progress: u32,
    layer_volumes: BTreeMap<String, Requested>,
    sounding: Vec<bool>,
}

/// A [`Reading`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct StoredReading {
    id: PerformanceId,
    map: TempoMap,
    beats_until: Option<Beats>,
    marks_until: Option<Beats>,
    heard: Beats,
    mixed: Beats,
}

/// The plan that the rules have for a performance's song.
fn plan_of<'a>(id: PerformanceId, timeline: &Timeline, songs: &'a Songs) -> Option<&'a SongPlan> {
    Some(&songs.get(&timeline.performance(id)?.name)?.plan)
}

impl StoredMusic {
    pub fn of(conductor: &Conductor, songs: &Songs) -> Self {
        let store_song = |song: &CuedSong| {
            let is_known = plan_of(song.id, &conductor.timeline, songs) == Some(&song.plan);
            StoredSong {
                id: song.id,
                plan: (!is_known).then(|| song.plan.clone()),
                arrangement: song.arrangement.clone(),
                progress: song.progress,
                layer_volumes: song.layer_volumes.clone(),
                sounding: song.sounding.clone(),
            }
        };
        let store_reading = |reading: &Reading| StoredReading {
            id: reading.song.id,
            map: reading.song.map.clone(),
            beats_until: reading.song.beats_until,
            marks_until: reading.song.marks_until,
            heard: reading.heard,
            mixed: reading.mixed,
        };
        let readings = conductor.playhead.readings();
        Self {
            timeline: conductor.timeline.clone(),
            cued: conductor.cued.iter().map(store_song).collect(),
            counted: conductor.counted,
            parameters: conductor.parameters.clone(),
            readings: readings.iter().map(store_reading).collect(),
            speed: conductor.speed,
            swap_rng: conductor.swap_rng.clone(),
            route_rng: conductor.route_rng.clone(),
        }
    }

    /// The conductor again, and in `cues` what the mixer needs to know of it. `None` if it makes no
    /// sense, as one from a stranger may not.
    pub fn restore(&self, songs: &Songs, cues: &mut Vec<Cue>) -> Option<Conductor> {
        let is_sound = self.timeline.is_sound()
            && self.timeline.performance(self.counted).is_some()
            && [&self.swap_rng, &self.route_rng]
                .into_iter()
                .all(is_sound_rng);
        if !is_sound {
            return None;
        }
        let cued = self.cued.iter().map(|song| self.restore_song(song, songs));
        let readings = (self.readings.iter()).map(|reading| self.restore_reading(reading, songs));
        let mut conductor = Conductor {
            timeline: self.timeline.clone(),
            cued: cued.collect::<Option<_>>()?,
            counted: self.counted,
            parameters: self.parameters.clone(),
            is_edited: true,
            playhead: Playhead::from_readings(readings.collect::<Option<_>>()?),
            speed: self.speed,
            swap_rng: self.swap_rng.clone(),
            route_rng: self.route_rng.clone(),
        };

        conductor.publish(cues);
        for (name, requested) in &self.parameters {
            let cue = AudioCue::SetParameter(name.clone(), requested.glide());
            cues.push(Cue::Audio(cue));
        }
        for song in &self.cued {
            for (layer, requested) in &song.layer_volumes {
                let cue = AudioCue::SetLayerVolume(song.id, layer.clone(), requested.glide());
                cues.push(Cue::Audio(cue));
            }
        }
        Some(conductor)
    }

    fn restore_song(&self, song: &StoredSong, songs: &Songs) -> Option<CuedSong> {
        let known = || plan_of(song.id, &self.timeline, songs);
        let plan = song.plan.as_ref().or_else(known)?;
        let layer_counts = [
            self.timeline.performance(song.id)?.gains.len(),
            song.arrangement.sounding().len(),
            song.sounding.len(),
        ];
        let fits = layer_counts == [plan.layers().len(); 3] && plan.map().check_limits().is_ok();
        fits.then(|| CuedSong {
            id: song.id,
            plan: plan.clone(),
            arrangement: song.arrangement.clone(),
            progress: song.progress,
            layer_volumes: song.layer_volumes.clone(),
            sounding: song.sounding.clone(),
        })
    }

    fn restore_reading(&self, reading: &StoredReading, songs: &Songs) -> Option<Reading> {
        reading.map.check_limits().ok()?;
        let plan = plan_of(reading.id, &self.timeline, songs);
        Some(Reading {
            song: Followed {
                id: reading.id,
                map: reading.map.clone(),
                tracks: plan.map(SongPlan::shared_tracks).unwrap_or_default(),
                beats_until: reading.beats_until,
                marks_until: reading.marks_until,
            },
            heard: reading.heard,
            mixed: reading.mixed,
        })
    }

    /// Whether the next tick would have to deliver, or to cancel, more than `limit` beats of some
    /// song at once. `time` is that of the run's start.
    pub fn is_off_by_over(&self, limit: Beats, time: Seconds) -> bool {
        let is_off = |map: &TempoMap, beat: Beats| {
            let now = map.beat_at(time);
            // A song that is queued waits at its first beat.
            now - beat > limit || beat - now.max(map.first_beat()) > limit
        };
        let is_reading_off = |map: &TempoMap, reading: &StoredReading| {
            is_off(map, reading.heard) || is_off(map, reading.mixed)
        };
        self.timeline.performances().iter().any(|performance| {
            let is_followed = performance.id == self.counted
                || self.cued.iter().any(|song| song.id == performance.id);
            let map = &performance.map;
            let is_this_off = match self.readings.iter().find(|at| at.id == performance.id) {
                Some(reading) => is_reading_off(map, reading),
                None => is_off(map, map.first_beat()),
            };
            is_followed && is_this_off
        }) || (self.readings.iter()).any(|reading| is_reading_off(&reading.map, reading))
    }
}
