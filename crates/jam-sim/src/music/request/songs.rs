//! Starting and stopping songs.

use super::Music;
use super::options::Verb;
use crate::Cue;
use crate::music::conductor::Entrance;
use jam_clock::{JumpError, Seconds, TempoMap};
use jam_mixer::timeline::Moment;
use jam_mixer::{Playback, SongPlan};

/// The least time from the tick that asks for a song to its first frame.
const SONG_LEAD: Seconds = Seconds(0.1);

const PLAY: Verb = Verb {
    name: "play",
    takes: &[
        "on_next", "after", "at", "fade", "speed", "tape", "from", "within",
    ],
    took: &["after", "fade", "speed", "tape"],
};
const STOP: Verb = Verb {
    name: "stop",
    takes: &["on_next", "after", "at", "fade"],
    took: &["fade"],
};

impl Music<'_> {
    /// Starts a song, by its manifest's path, a tenth of a second from now unless told when. Songs
    /// that were queued to start later are dropped, and those that start sooner play until then.
    pub fn play(mut self, name: &str) {
        let missed = self.take_missed_time();
        self.accept(&PLAY);
        let Some(plan) = self.context.song(name).map(|song| song.plan.clone()) else {
            let mistake = self.context.missing_song(name);
            return self.context.cues.push(Cue::Mistake(mistake));
        };
        let map = match self.opening_map(&plan, missed) {
            Ok(map) => map,
            Err(error) => return self.report(&PLAY, format!("{name}: {error}")),
        };

        let now = self.context.time();
        let speed = map.speed_at(Seconds(0.0));
        // On a beat, it is the song's first beat that goes there, after any pickup.
        let lead_in = map.time_of(map.first_beat());
        let on_beat = self.moment_on_beat(self.song_lead() + lead_in.max(Seconds(0.0)));
        let start = match on_beat {
            Some(moment) => moment.time - lead_in,
            None => self.options.earliest(now, self.song_lead()),
        };
        let entrance = match on_beat {
            Some(_) => Entrance::Queued,
            None if self.options.after.is_some() && !self.context.is_first_release => {
                Entrance::CountsIn
            }
            None => Entrance::Replaces,
        };

        let mut playback = Playback::new(map.starting_at(start, speed));
        playback.cross_fade = self.options.fade.unwrap_or_default();
        playback.stretch = self.options.stretch.unwrap_or_default();
        let takes_over = on_beat.unwrap_or(Moment::at(playback.map.start()));
        self.context
            .conductor
            .play(name, &plan, playback, takes_over, entrance);
        if self.options.within.is_none() {
            self.follow_all_parameters();
        }
    }

    /// Stops the music, and drops the songs that were queued to start later. Its beats go on.
    pub fn stop(mut self) {
        self.accept(&STOP);
        let lead = self.context.lead();
        let earliest = Moment::at(self.options.earliest(self.context.time(), lead));
        let at = self.moment_on_beat(lead).unwrap_or(earliest);
        let fade = self.options.fade.unwrap_or_default();
        self.context
            .conductor
            .stop(at, fade, !self.options.is_timed());
    }

    /// If a negative `after` puts the song's start in the past, how much of it can no longer be
    /// played. The first release started such a song from its beginning.
    fn take_missed_time(&mut self) -> Option<Seconds> {
        let is_on_beat = self.options.on_next.is_some() || self.options.at.is_some();
        if is_on_beat || self.context.is_first_release {
            return None;
        }
        let delay = self.options.after.take_if(|delay| delay.0 < 0.0)?;
        Some(self.song_lead() - delay)
    }

    /// A new performance of `plan` that starts at time 0, with the section, the beat and the speed
    /// that were asked for.
    fn opening_map(
        &mut self,
        plan: &SongPlan,
        missed: Option<Seconds>,
    ) -> Result<TempoMap, JumpError> {
        let mut map = self.context.conductor.new_map(plan);
        if let Some(section) = &self.options.within {
            map = map.starting_in(section)?;
        }
        if let Some(beat) = self.options.from {
            map = map.starting_from(beat)?;
        }
        map = map.starting_at(Seconds(0.0), self.options.speed.unwrap_or(1.0));
        match missed.map(|missed| map.beat_at(missed)) {
            Some(beat) => map.starting_from(beat),
            None => Ok(map),
        }
    }

    /// How soon a song can start. The mixer waits for the first tick, and so needs no lead then.
    fn song_lead(&self) -> Seconds {
        match self.context.ticks {
            0 => Seconds(0.0),
            1 => SONG_LEAD,
            _ => SONG_LEAD.max(self.context.lead()),
        }
    }

    /// The beat that was asked for, if one was: one of the counted song for `at`, and the next of
    /// the song that is heard for `on_next`.
    pub(super) fn moment_on_beat(&self, lead: Seconds) -> Option<Moment> {
        let now = self.context.time();
        let conductor = &self.context.conductor;
        let song = match self.options.at {
            Some(_) => conductor.counted(),
            None => conductor.heard_or_counted(self.options.earliest(now, lead)),
        };
        let beat = self.options.beat(&song.map, now, lead)?;
        Some(Moment::on_beat(song.id, beat, &song.map))
    }
}
