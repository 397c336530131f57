//! Stopping and starting game time.

use super::{Pace, Session};
use crate::shell::Page;
use crate::ui::Gate;
use jam_clock::{Beats, Seconds, TempoMap};
use jam_mixer::AudioCue;
use jam_sim::LogEvent;
use std::ops::RangeInclusive;

/// A longer gap than this between two steps pauses a person's run, which would go on unseen.
const STALL: Seconds = Seconds(0.5);
/// The silence before a count-in's first click.
const COUNT_IN_DELAY: Seconds = Seconds(0.3);
/// How many clicks a count-in can have.
const COUNT_IN_CLICKS: RangeInclusive<usize> = 2..=7;

impl Session {
    /// Sets the transport here and in the mixer, which must always agree.
    fn set_transport(&mut self, pace: Pace) {
        self.transport = pace;
        let cue = AudioCue::SetTransport(pace.transport);
        self.shell.audio.send(cue);
    }

    /// Stops game time at `time`.
    pub(super) fn stand_still_at(&mut self, time: Seconds) {
        self.set_transport(self.transport.paused(time));
    }

    /// Lets game time run as soon as the mixer can.
    pub(super) fn run_on(&mut self) {
        let at = self.shell.audio.soonest();
        self.set_transport(self.transport.resumed(at));
    }

    /// Pauses the game at stream time `at`, if it is running, and shows a page of the menu.
    pub(super) fn open_page(&mut self, at: Seconds, page: Page) {
        if self.is_loading() {
            return;
        }
        self.pause(at);
        let is_in_run = self.run.began.is_some() && self.is_played();
        self.shell.open(page, is_in_run);
        self.shell.can_replay = self.is_played();
    }

    /// Pauses a person's game, because they can no longer see or steer it.
    pub fn interrupt(&mut self, at: Seconds) {
        // Until the sound has come, nothing is under way that could be missed.
        if self.is_played() && !self.shell.is_open() && self.late_audio.is_none() {
            self.open_page(at, Page::Pause);
        }
    }

    /// A host calls this in each step in which its window is hidden, or has no picture.
    pub fn note_unseen(&mut self, at: Seconds) {
        self.interrupt(at);
        self.pause_unseen_replay();
        self.shell.note_notice_unseen();
        if self.is_played() && self.late_audio.is_none() {
            self.shell.mute_while_unseen();
        }
    }

    /// Whether a person is in a run that is not paused.
    pub(super) fn is_in_play(&self) -> bool {
        self.run.began.is_some() && self.is_played() && !self.shell.is_open()
    }

    /// If the last step was long ago, pauses the run where it was then.
    pub(super) fn pause_if_stalled(&mut self, now: Seconds) {
        let last_step_at = self.shell.now;
        let has_stalled = now - last_step_at > STALL;
        // A stall does no harm while game time stands still, as it does in a count-in.
        let has_missed_play = self.transport.time_at(now) > self.time + STALL;
        if has_stalled && has_missed_play && self.run.began.is_some() {
            self.interrupt(last_step_at);
            self.guard_pause_menu();
        }
    }

    /// Keeps the presses of a player who is still playing from the menu that has paused their run.
    pub(super) fn guard_pause_menu(&mut self) {
        if self.run.began.is_some() && self.shell.is_open() {
            let rest = Gate::rest_after_play(self.beat_length());
            self.shell.guard_menu_from_play(rest);
        }
    }

    /// The length of the beat that the rules are in.
    pub(super) fn beat_length(&self) -> Seconds {
        let context = self.game.context();
        context.tempo().beat_length(context.beat())
    }

    /// Closes the menu, and lets game time run on from where it stopped, as soon as the mixer can.
    pub(super) fn resume(&mut self) {
        self.shell.close();
        if !self.is_playback_paused() {
            let at = self.shell.audio.soonest();
            self.run_from(at);
        }
    }

    /// Resumes after a count-in, if the game has one and a person is in a run. Otherwise at once.
    pub(super) fn resume_with_count_in(&mut self) {
        let is_in_run = self.run.began.is_some() && self.is_played();
        if !self.shell.info.count_in || !is_in_run {
            self.resume();
            return;
        }
        self.count_in();
    }

    /// Closes the menu, clicks off a bar, and lets game time run on from where it stopped.
    pub(super) fn count_in(&mut self) {
        self.shell.close();

        // The clicks are the song's last beats before the pause, played again. The game goes on as
        // long after the last click as it stopped after that beat, so it keeps their rhythm.
        let beats = beats_to_count_in(self.game.context().tempo(), self.time);
        let first_click = self.shell.audio.soonest() + COUNT_IN_DELAY;
        let speed = self.transport.speed;
        let to_stream = |time: Seconds| first_click + (time - beats[0]) / speed;
        self.shell
            .count_in(beats.iter().copied().map(to_stream).collect());
        self.run_from(to_stream(self.time));
    }

    /// Stops game time at stream time `at`, if it is running.
    pub(super) fn pause(&mut self, at: Seconds) {
        if self.transport.runs_from().is_none() {
            return;
        }
        // The rules may have run past `at` already, and game time never goes back.
        let latest = super::time_after(self.turning_point());
        self.stand_still_at(self.time.max(self.transport.time_at(at).min(latest)));
        // The transport has rounded the time up to a whole sample.
        self.time = self.transport.time_at(at);
        self.release_everything();
        if self.writes_log() {
            self.log_now("pause");
        }
    }

    /// Lets game time run from stream time `at`.
    fn run_from(&mut self, at: Seconds) {
        let is_launch = self.game.ticks() <= 1;
        if !is_launch && self.is_played() {
            self.log_now("resume");
        }
        self.set_transport(self.transport.resumed(at));
    }

    pub(super) fn log_now(&mut self, name: &'static str) {
        // If the log cannot be written, the rules' next event or the last line reports that.
        let _ = (self.write_log)(&LogEvent::new(self.time, name));
    }
}

/// The times of the beats that lead up to `time`, and then of the first beat after it. Together
/// they make a bar, so four in 4/4 and three in a waltz. In 7/8 one of them is short.
fn beats_to_count_in(tempo: &TempoMap, time: Seconds) -> Vec<Seconds> {
    const BEAT: Beats = Beats(1.0);
    const A_HAIR: Beats = Beats(1e-6);
    let now = tempo.beat_at(time);
    let beats_in_bar = tempo.bar_at(now).metre.bar().0.ceil() as usize;
    let clicks = (beats_in_bar - 1).clamp(*COUNT_IN_CLICKS.start(), *COUNT_IN_CLICKS.end());

    let mut beat = tempo.next_on_grid(now + A_HAIR, BEAT);
    let mut times = vec![tempo.time_of(beat)];
    for _ in 0..clicks {
        beat = tempo.previous_on_grid(beat - A_HAIR, BEAT);
        times.insert(0, tempo.time_of(beat));
    }
    times
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_in_follows_the_metre() {
        let count_in = |metre: &str, beat| {
            let tempo = TempoMap::default().with_metre(metre.parse().unwrap());
            let times = beats_to_count_in(&tempo, tempo.time_of(Beats(beat)));
            Vec::from_iter(times.into_iter().map(|time| tempo.beat_at(time).0))
        };

        assert_eq!(count_in("4/4", 9.5), [7.0, 8.0, 9.0, 10.0]);
        assert_eq!(count_in("3/4", 9.5), [8.0, 9.0, 10.0]);
        assert_eq!(count_in("5/4", 9.0), [6.0, 7.0, 8.0, 9.0, 10.0]);
        assert_eq!(count_in("7/8", 7.25), [5.5, 6.5, 7.0, 8.0]);
        assert_eq!(count_in("4/4", 0.5), [-2.0, -1.0, 0.0, 1.0]);
    }
}
