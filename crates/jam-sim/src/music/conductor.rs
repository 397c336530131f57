//! The owner of a game's timeline.
//!
//! Several songs can be on it at once, and the rules see them in three ways:
//!
//! - The *cued* songs play or are queued. Their beats and markers are events, and their layers can
//!   be switched.
//! - The *heard* song is the cued one that is playing now.
//! - The *counted* song is the one whose beats `Tick::beat` counts. It is usually the heard one, but
//!   it is the coming song during a count-in, and the last one after a stop.

use super::cued_song::CuedSong;
use super::request::Requested;
use crate::{AudioCue, Cue, Dice, LogEvent};
use jam_clock::{Beats, Seconds, TempoMap};
use jam_mixer::timeline::{Moment, Performance, PerformanceId};
use jam_mixer::{Playback, SongPlan, Timeline};
use jam_rhythm::{Followed, Playhead};
use rand::{RngExt, SeedableRng};
use std::collections::BTreeMap;

/// How a new song relates to those before it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entrance {
    /// It replaces them at once, as far as the rules are concerned.
    Replaces,
    /// Its beats count at once, but the others' events go on until it starts.
    CountsIn,
    /// The others' beats count until it starts.
    Queued,
}

#[derive(Clone, Debug)]
pub(crate) struct Conductor {
    pub(super) timeline: Timeline,
    /// Oldest first.
    pub(super) cued: Vec<CuedSong>,
    pub(super) counted: PerformanceId,
    /// The parameters that have been set, by name.
    pub(super) parameters: BTreeMap<String, Requested>,
    /// Whether the mixer has yet to be sent the timeline as it is.
    pub(super) is_edited: bool,
    pub(super) playhead: Playhead,
    /// The speed that was logged last.
    pub(super) speed: f64,
    /// For the arrangement's swaps. The rules' own RNG must not depend on the music.
    pub(super) swap_rng: Dice,
    /// For the seed of each performance.
    pub(super) route_rng: Dice,
}

impl Conductor {
    pub fn new(seed: u64) -> Self {
        // Until a song plays, beats are those of one that is never heard.
        let mut timeline = Timeline::default();
        let at_launch = Moment::at(Seconds(0.0));
        let counted = timeline.play("", Playback::new(TempoMap::default()), &[], at_launch);
        timeline.stop(at_launch, Seconds(0.0));
        Self {
            timeline,
            cued: Vec::new(),
            counted,
            parameters: BTreeMap::new(),
            is_edited: false,
            playhead: Playhead::default(),
            speed: 1.0,
            swap_rng: Dice::seed_from_u64(!seed),
            route_rng: Dice::seed_from_u64(seed.rotate_left(32) ^ 1),
        }
    }

    pub fn counted(&self) -> &Performance {
        self.performance(self.counted)
    }

    /// The song that is playing at `now`, or else the counted one.
    pub fn heard_or_counted(&self, now: Seconds) -> &Performance {
        self.heard(now)
            .map_or(self.counted(), |song| self.performance(song.id))
    }

    /// The name of the song that was asked for last, unless it has been stopped by `now`.
    pub fn latest_song(&self, now: Seconds) -> Option<&str> {
        let mut latest_first = self.cued.iter().rev().map(|song| self.performance(song.id));
        let latest = latest_first.find(|performance| !performance.has_stopped_by(now));
        latest.map(|performance| performance.name.as_str())
    }

    /// The layers that sound at `now`, or have begun to fade in.
    pub fn layers(&self, now: Seconds) -> impl Iterator<Item = &str> {
        self.heard(now)
            .into_iter()
            .flat_map(CuedSong::sounding_layers)
    }

    /// The plan of the counted song, until it has stopped.
    pub fn counted_plan(&self) -> Option<&SongPlan> {
        self.plan_of(self.counted)
    }

    /// The plans of the songs that play or are queued.
    pub fn plans(&self) -> impl Iterator<Item = &SongPlan> + Clone {
        self.cued.iter().map(|song| &song.plan)
    }

    fn plan_of(&self, id: PerformanceId) -> Option<&SongPlan> {
        self.cued
            .iter()
            .find(|song| song.id == id)
            .map(|song| &song.plan)
    }

    /// What has fallen due in the latest tick.
    pub fn playhead(&self) -> &Playhead {
        &self.playhead
    }

    /// Moves on to the tick that runs from `began` to `now`, and logs what has come due in it.
    pub fn advance(&mut self, began: Seconds, now: Seconds, lead: Seconds, cues: &mut Vec<Cue>) {
        // A song is kept for the tick in which it stops, which may hold its last beat.
        let timeline = &self.timeline;
        let goes_on = |performance: &Performance| !performance.has_stopped_by(began);
        self.cued
            .retain(|song| timeline.performance(song.id).is_some_and(goes_on));
        if began.0.floor() != now.0.floor() {
            self.is_edited |= self.timeline.forget_past(now, Some(self.counted));
        }
        if let Some(heard) = self.heard(now) {
            self.counted = self.counted.max(heard.id);
        }

        let others = self
            .cued
            .iter()
            .map(|song| song.id)
            .filter(|&id| id != self.counted);
        let followed: Vec<Followed> = [self.counted]
            .into_iter()
            .chain(others)
            .map(|id| self.followed(id))
            .collect();
        self.playhead.advance_all(followed, now, lead);

        self.log_speed(now, cues);
        for song in &mut self.cued {
            if let Some(performance) = self.timeline.performance(song.id) {
                song.log_layers(performance, now, cues);
            }
        }
        self.log_landmarks(cues);
    }

    /// Gives out the timeline, if it has changed.
    pub fn publish(&mut self, cues: &mut Vec<Cue>) {
        if self.is_edited {
            self.is_edited = false;
            let timeline = Box::new(self.timeline.clone());
            cues.push(Cue::Audio(AudioCue::SetTimeline(timeline)));
        }
    }

    /// Carries on from `time` with an edited song, wherever it is cued.
    pub fn reload(&mut self, name: &str, plan: &SongPlan, time: Seconds, is_first_release: bool) {
        for index in 0..self.cued.len() {
            let id = self.cued[index].id;
            if self.performance(id).name != name {
                continue;
            }
            self.is_edited = true;
            let song = &mut self.cued[index];
            if is_first_release {
                self.timeline.edit(id, |performance| {
                    song.reload_as_first_release(performance, plan)
                });
                self.playhead.skip_to(self.followed(id), time);
            } else {
                let rng = &mut self.swap_rng;
                self.timeline
                    .edit(id, |performance| song.reload(performance, plan, time, rng));
            }
        }
    }

    /// A map for a new performance of `plan`.
    pub(super) fn new_map(&mut self, plan: &SongPlan) -> TempoMap {
        let map = plan.map().clone();
        // The map of a plain song stays equal to its plan's.
        if map.section_names().next().is_none() {
            return map;
        }
        map.with_seed(self.route_rng.random())
    }

    pub(super) fn play(
        &mut self,
        name: &str,
        plan: &SongPlan,
        playback: Playback,
        takes_over: Moment,
        entrance: Entrance,
    ) {
        self.is_edited = true;
        let id = self
            .timeline
            .play(name, playback, plan.arrangement().sounding(), takes_over);
        if entrance == Entrance::Replaces {
            self.cued.clear();
        }
        self.cued.push(CuedSong::new(id, plan));
        if entrance != Entrance::Queued {
            self.counted = id;
        }
    }

    /// Stops all songs from `at`. With `is_at_once`, the rules take them to have stopped already.
    pub(super) fn stop(&mut self, at: Moment, fade: Seconds, is_at_once: bool) {
        self.is_edited |= !self.cued.is_empty();
        self.timeline.stop(at, fade);
        if is_at_once {
            self.cued.clear();
        }
    }

    pub(super) fn edit<T>(
        &mut self,
        id: PerformanceId,
        change: impl FnOnce(&mut Performance) -> T,
    ) -> T {
        self.is_edited = true;
        self.timeline
            .edit(id, change)
            .expect("a cued or counted song is on the timeline")
    }

    /// Changes the counted song's map. Asking for what is planned already costs the mixer nothing.
    pub(super) fn edit_map<T>(&mut self, change: impl FnOnce(&mut TempoMap) -> T) -> T {
        let mut map = self.counted().map.clone();
        let result = change(&mut map);
        if map != self.counted().map {
            self.edit(self.counted, |performance| performance.map = map);
        }
        result
    }

    pub(super) fn performance(&self, id: PerformanceId) -> &Performance {
        self.timeline
            .performance(id)
            .expect("a cued or counted song is on the timeline")
    }

    pub(super) fn heard(&self, now: Seconds) -> Option<&CuedSong> {
        let is_playing = |song: &&CuedSong| {
            let performance = self.performance(song.id);
            performance.map.start() <= now && !performance.has_stopped_by(now)
        };
        // A queued song's lead-in overlaps the song before, which counts as heard until it stops.
        self.cued.iter().find(is_playing)
    }

    /// The first song that is yet to be heard at `now`.
    pub(super) fn next_song(&self, now: Seconds) -> Option<&Performance> {
        let heard = self.heard(now).map_or(0, |song| song.id);
        let later = self.cued.iter().filter(|song| song.id > heard);
        later
            .map(|song| self.performance(song.id))
            .find(|next| !next.has_stopped_by(now))
    }

    /// A song as the playhead follows it. Its markers end with its audio. So do its beats, unless no
    /// song comes after it.
    fn followed(&self, id: PerformanceId) -> Followed {
        let performance = self.performance(id);
        let stop = performance
            .stop
            .map(|stop| performance.map.beat_at(stop.at.time));
        let stop = if performance.never_starts() {
            Some(Beats(f64::MIN))
        } else {
            stop
        };
        let follows = |song: &CuedSong| song.id > id && !self.performance(song.id).never_starts();
        let is_succeeded = id != self.counted || self.cued.iter().any(follows);
        Followed {
            id,
            map: performance.map.clone(),
            tracks: self
                .plan_of(id)
                .map(SongPlan::shared_tracks)
                .unwrap_or_default(),
            beats_until: stop.filter(|_| is_succeeded),
            marks_until: stop,
        }
    }

    fn log_speed(&mut self, now: Seconds, cues: &mut Vec<Cue>) {
        let spans = self.counted().map.speed_spans();
        let Some(&span) = spans.iter().rfind(|span| span.time <= now) else {
            return;
        };
        if span.speed != self.speed {
            self.speed = span.speed;
            cues.push(Cue::Log(
                LogEvent::new(span.time, "speed").field("speed", span.speed),
            ));
        }
    }

    fn log_landmarks(&self, cues: &mut Vec<Cue>) {
        let has_landmarks = |song: &CuedSong| {
            let map = song.plan.map();
            let is_named = map
                .section_names()
                .chain(map.marker_names())
                .next()
                .is_some();
            is_named || map.loop_length().is_none()
        };
        if !self.cued.iter().any(has_landmarks) {
            return;
        }
        let event = |name, beat: Beats| {
            LogEvent::new(self.counted().map.time_of(beat), name).field("beat", beat)
        };
        for section in self.playhead.sections() {
            cues.push(Cue::Log(
                event("section", section.beat).field("name", section.name),
            ));
        }
        for marker in self.playhead.all_markers() {
            cues.push(Cue::Log(
                event("marker", marker.beat).field("name", marker.name),
            ));
        }
        if let Some(beat) = self.playhead.song_end() {
            cues.push(Cue::Log(event("song_end", beat)));
        }
    }
}
