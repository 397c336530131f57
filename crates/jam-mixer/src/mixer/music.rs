//! The mixer's calls for songs. Each edits its [`Timeline`], and sends the renderer a new score.

use super::{Mixer, MixerError};
use crate::bounds::Bounds;
use crate::command::Command;
use crate::score::{Automated, Part, Score};
use crate::timeline::{Fade, Length, Moment, Performance, PerformanceId};
use crate::{Play, Playback, Song, Timeline};
use jam_clock::{Beats, Frames, Jump, Seconds, TempoMap};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// How often the timeline's past is dropped, in game time.
const FORGET_EVERY: Seconds = Seconds(1.0);
/// A streamed song is let go of this long after it has faded out, so that a game can go through many.
const LET_GO_AFTER: Seconds = Seconds(3.0);

/// The timeline, and the audio of its performances.
#[derive(Default)]
pub(super) struct Music {
    timeline: Timeline,
    audio: BTreeMap<PerformanceId, BoundAudio>,
    forgotten_at: Seconds,
    /// How many scores have been sent, and how many of them had new tempo maps.
    scores_sent: u64,
    map_edits: u64,
    /// The tempo maps of the latest score.
    maps: Arc<[(PerformanceId, TempoMap)]>,
    /// The latest score.
    pub score: Arc<Score>,
}

/// The audio that a performance began with. It keeps that even if the song is replaced.
struct BoundAudio {
    song: Song,
    name: String,
    edition: u32,
}

impl BoundAudio {
    fn new(performance: &Performance, song: &Song) -> Self {
        Self {
            song: song.clone(),
            name: performance.name.clone(),
            edition: performance.edition,
        }
    }

    fn fits(&self, performance: &Performance) -> bool {
        self.name == performance.name && self.edition == performance.edition
    }
}

fn is_let_go(performance: &Performance, song: &Song, now: Seconds) -> bool {
    let end = performance.stop.map(|stop| stop.at.time + stop.fade);
    song.is_streamed() && end.is_some_and(|end| end + LET_GO_AFTER < now)
}

/// Songs. The *current* song is the one that was asked for last, unless it has been stopped.
impl Mixer {
    /// Plays a song in place of the current one. If its start has passed, the part that was missed
    /// is skipped. If it lies ahead, the songs before it play until then, so songs can be queued.
    pub fn play_song(&mut self, song: &Song, playback: Playback) {
        let takes_over = Moment::at(playback.map.start().max(self.mixed_until()));
        let default_layers = song.plan().arrangement().sounding();
        let mut sounding = playback
            .sounding
            .clone()
            .unwrap_or_else(|| default_layers.to_vec());
        sounding.resize(default_layers.len(), false);

        let timeline = &mut self.music.timeline;
        let id = timeline.play("", playback, &sounding, takes_over);
        if let Some(performance) = timeline.performance(id) {
            self.music
                .audio
                .insert(id, BoundAudio::new(performance, song));
        }
        self.send_score();
    }

    /// Fades the music out from `time`. Songs that were to start later never do.
    pub fn stop_song(&mut self, time: Seconds, fade: Seconds) {
        let start = time.max(self.mixed_until());
        self.music
            .timeline
            .stop(Moment::at(start), time + fade - start);
        self.send_score();
    }

    /// The current song's tempo map: where its beats fall, what plays and what is planned.
    pub fn song_map(&self) -> Option<&TempoMap> {
        self.current().map(|performance| &performance.map)
    }

    /// Changes the current song's future: goes to a section, seeks, repeats a range or changes the
    /// speed. `change` gets the song's map, and the soonest [`Jump`] that the renderer is in time
    /// for. Fades and sounds that are scheduled on beats stay on them.
    ///
    /// Returns what `change` does, or `None` if there is no song.
    pub fn edit_song<T>(&mut self, change: impl FnOnce(&mut TempoMap, Jump) -> T) -> Option<T> {
        let earliest = self.transport.time_at(self.soonest()) + Timeline::LOOK_AHEAD;
        self.edit_current(|performance| {
            let jump = Jump::new(performance.map.beat_at(earliest));
            change(&mut performance.map, jump)
        })
    }

    /// Gives the current song its tempo map again, after a change such as [`TempoMap::set_speed`].
    /// Audio is mixed before it is heard, so plan a change about two seconds before it is due.
    pub fn retime(&mut self, map: TempoMap) {
        self.edit_current(|performance| performance.map = map);
    }

    /// Fades one of the current song's layers to `gain`, from `time`. A gain of 1 is its volume in
    /// the manifest.
    pub fn fade_layer(
        &mut self,
        name: &str,
        gain: f32,
        time: Seconds,
        fade: Seconds,
    ) -> Result<(), MixerError> {
        // A fade that is late starts now, and is steeper.
        let start = time.max(self.mixed_until());
        let length = Length::Seconds(time + fade - start);
        self.add_fade(name, gain, Moment::at(start), length)
    }

    /// The same from one of the song's beats, and for a number of beats, at any speed.
    pub fn fade_layer_on_beat(
        &mut self,
        name: &str,
        gain: f32,
        beat: Beats,
        fade: Beats,
    ) -> Result<(), MixerError> {
        self.add_fade(name, gain, self.moment_of(beat), Length::Beats(fade))
    }

    /// Plays an effect on a beat of the current song, even if the speed or the section changes
    /// before then. If it is too late for that, the whole effect plays late. With no song, beats
    /// run at 120 bpm from time 0.
    pub fn play_on_beat(&mut self, name: &str, beat: Beats, play: Play) -> Result<(), MixerError> {
        self.play(name, play.on(self.moment_of(beat)))
    }

    /// Replaces all the music. A performance whose song is not among `songs` is silent.
    pub(crate) fn set_timeline(&mut self, timeline: Timeline, songs: &BTreeMap<String, Song>) {
        let now = self.mixed_until();
        let audio = &mut self.music.audio;
        for performance in timeline.performances() {
            if audio
                .get(&performance.id)
                .is_some_and(|bound| bound.fits(performance))
            {
                continue;
            }
            let song = songs.get(&performance.name);
            match song.filter(|song| !is_let_go(performance, song, now)) {
                Some(song) => audio.insert(performance.id, BoundAudio::new(performance, song)),
                None => audio.remove(&performance.id),
            };
        }
        self.music.timeline = timeline;
        self.send_score();
    }

    /// Gives their audio to the performances that began without it.
    pub(crate) fn bind_late_song(&mut self, name: &str, songs: &BTreeMap<String, Song>) {
        let mut performances = self.music.timeline.performances().iter();
        if performances.any(|at| at.name == name && !self.music.audio.contains_key(&at.id)) {
            self.set_timeline(self.music.timeline.clone(), songs);
        }
    }

    /// Now and then, drops the music that can no longer be heard.
    pub(super) fn forget_past_music(&mut self) {
        let now = self.mixed_until();
        if (now - self.music.forgotten_at).abs() >= FORGET_EVERY {
            self.music.forgotten_at = now;
            let Music {
                audio, timeline, ..
            } = &mut self.music;
            let songs_before = audio.len();
            audio.retain(|&id, bound| {
                let performance = timeline.performance(id);
                !performance.is_some_and(|performance| is_let_go(performance, &bound.song, now))
            });
            if timeline.forget_past(now, None) || audio.len() < songs_before {
                self.send_score();
            }
        }
    }

    /// The game time that the renderer has reached.
    pub(super) fn mixed_until(&self) -> Seconds {
        let next_frame = Frames(self.feedback.next_frame.load(Relaxed));
        self.transport.time_at(next_frame.to_seconds())
    }

    pub(super) fn current(&self) -> Option<&Performance> {
        let latest = self.music.timeline.performances().last();
        latest.filter(|performance| performance.stop.is_none())
    }

    pub(super) fn moment_of(&self, beat: Beats) -> Moment {
        // No performance has the id 0.
        let id = self.current().map_or(0, |performance| performance.id);
        self.music.timeline.beat(id, beat)
    }

    pub(super) fn current_song(&self) -> Option<&Song> {
        Some(&self.music.audio.get(&self.current()?.id)?.song)
    }

    pub(crate) fn songs_latest_first(&self) -> impl Iterator<Item = &Song> {
        self.music.audio.values().rev().map(|bound| &bound.song)
    }

    /// The index of one of the current song's layers.
    pub(super) fn find_layer(&self, name: &str) -> Result<usize, MixerError> {
        let song = self.current_song();
        let layers = song.map_or(&[][..], |song| song.plan().layers());
        let found = layers.iter().position(|layer| layer == name);
        found.ok_or_else(|| MixerError::unknown("layer", name, layers.iter().map(String::as_str)))
    }

    fn edit_current<T>(&mut self, change: impl FnOnce(&mut Performance) -> T) -> Option<T> {
        let id = self.current()?.id;
        let result = self.music.timeline.edit(id, change);
        self.send_score();
        result
    }

    fn add_fade(
        &mut self,
        name: &str,
        gain: f32,
        at: Moment,
        length: Length,
    ) -> Result<(), MixerError> {
        let layer = self.find_layer(name)?;
        let gain = Bounds::GAIN.clamp(gain);
        self.edit_current(|performance| {
            performance.add_fade(Fade {
                layer,
                gain,
                at,
                length,
            })
        });
        Ok(())
    }

    pub(super) fn send_score(&mut self) {
        let now = self.mixed_until();
        self.music.prepare_score();
        let automated = self.automate(now);

        let mut parts = Vec::new();
        for performance in self.music.timeline.performances() {
            if let Some(bound) = self.music.audio.get(&performance.id) {
                parts.push(Part::new(performance, &bound.song, &automated));
            }
        }
        // The songs that are yet to be heard have the first claim on a rack.
        for is_over in [false, true] {
            let has_ended = |part: &Part| part.frames.end < now.to_frames().0;
            for part in parts.iter_mut().filter(|part| has_ended(part) == is_over) {
                part.has_rack = self.provide_rack(&part.song, self.music.scores_sent);
            }
        }

        let score = Arc::new(Score {
            parts: parts.into_iter().map(Arc::new).collect(),
            maps: self.music.maps.clone(),
            map_edits: self.music.map_edits,
            parameters: automated.parameters.into_iter().collect(),
        });
        for part in &score.parts {
            self.kept_alive.push(part.clone());
        }
        self.kept_alive.push(score.clone());
        self.feed.follow(&score, self.transport);
        self.music.score = score.clone();
        self.send(Command::SetScore(score));
        self.free_unused();
    }

    /// Turns the glides into curves.
    fn automate(&mut self, now: Seconds) -> Automated {
        let timeline = &self.music.timeline;
        self.layer_volumes
            .retain(|&(id, _), _| !timeline.has_forgotten(id));
        let mut automated = Automated::default();
        for (name, automation) in &mut self.parameters {
            let curve = Arc::new(automation.curve(timeline, now));
            automated.parameters.insert(name.clone(), curve);
        }
        for (layer, automation) in &mut self.layer_volumes {
            let curve = Arc::new(automation.curve(timeline, now));
            automated.layer_volumes.insert(layer.clone(), curve);
        }
        automated
    }
}

impl Music {
    /// Lets go of the songs that have left the timeline, and notes whether any beat has moved.
    fn prepare_score(&mut self) {
        self.scores_sent += 1;
        let timeline = &self.timeline;
        self.audio
            .retain(|&id, _| timeline.performance(id).is_some());
        let maps = timeline.performances().iter().map(|at| (at.id, &at.map));
        if !maps
            .clone()
            .eq(self.maps.iter().map(|(id, map)| (*id, map)))
        {
            self.maps = maps.map(|(id, map)| (id, map.clone())).collect();
            self.map_edits += 1;
        }
    }
}
