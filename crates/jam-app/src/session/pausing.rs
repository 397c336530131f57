//! Stopping and starting game time.

use super::Session;
use crate::shell::Page;
use jam_clock::{Beats, Seconds, Transport};
use jam_mixer::AudioCue;
use jam_sim::LogEvent;

/// A longer gap than this between two steps pauses a person's run, which would go on unseen.
const STALL: Seconds = Seconds(0.5);
/// The silence before a count-in's first click.
const COUNT_IN_DELAY: Seconds = Seconds(0.3);
/// The beats from a count-in's first click to its third and last.
const COUNT_IN_SPAN: f64 = 2.0;

impl Session {
    /// Sets the transport here and in the mixer, which must always agree.
    pub(super) fn set_transport(&mut self, transport: Transport) {
        self.transport = transport;
        self.shell.audio.send(AudioCue::SetTransport(transport));
    }

    /// Pauses the game at stream time `at`, if it is running, and shows a page of the menu.
    pub(super) fn open_page(&mut self, at: Seconds, page: Page) {
        if self.is_loading() {
            return;
        }
        let is_running = self.transport.runs_from().is_some();
        if is_running {
            self.pause(at);
        }
        let is_in_run = self.run_began.is_some() && self.flags.is_played();
        self.shell.open(page, is_in_run);
    }

    /// Pauses a person's game, because they can no longer see or steer it.
    pub fn interrupt(&mut self, at: Seconds) {
        if self.flags.is_played() && !self.shell.is_open() {
            self.open_page(at, Page::Pause);
        }
    }

    /// If the last step was long ago, pauses the run where it was then.
    pub(super) fn pause_if_stalled(&mut self, now: Seconds) {
        let last_step_at = self.shell.now;
        let has_stalled = now - last_step_at > STALL;
        // A stall does no harm while game time stands still, as it does in a count-in.
        let has_missed_play = self.transport.time_at(now) > self.time + STALL;
        if has_stalled && has_missed_play && self.run_began.is_some() {
            self.interrupt(last_step_at);
        }
    }

    /// Closes the menu, and lets game time run on from where it stopped, as soon as the mixer can.
    pub(super) fn resume(&mut self) {
        self.shell.close();
        let at = self.shell.audio.soonest();
        self.run_from(at);
    }

    /// Resumes after a count-in, if the game has one and a person is in a run. Otherwise at once.
    pub(super) fn resume_with_count_in(&mut self) {
        let is_in_run = self.run_began.is_some() && self.flags.is_played();
        if !self.shell.info.count_in || !is_in_run {
            self.resume();
            return;
        }
        self.shell.close();

        // The last click stands for the last beat before the pause. The game goes on as long after
        // that click as it stopped after that beat, so its next beat keeps the clicks' rhythm.
        let tempo = self.game.context().tempo();
        let last_beat = Beats(tempo.beat_at(self.time).0.floor());
        let beat_length = tempo.beat_length(last_beat);
        let since_last_beat = self.time - tempo.time_of(last_beat);

        let first_click = self.shell.audio.soonest() + COUNT_IN_DELAY;
        let last_click = first_click + beat_length * COUNT_IN_SPAN;
        self.shell.count_in(first_click, beat_length);
        self.run_from(last_click + since_last_beat);
    }

    fn pause(&mut self, at: Seconds) {
        // The rules may have run past `at` already, and game time never goes back.
        let time = self.time.max(self.transport.time_at(at));
        self.set_transport(Transport::paused(time));
        // The transport has rounded the time up to a whole sample.
        self.time = self.transport.time_at(at);
        self.release_everything();
        self.log_now("pause");
    }

    /// Lets game time run from stream time `at`.
    fn run_from(&mut self, at: Seconds) {
        let is_launch = self.game.ticks() <= 1;
        if !is_launch && self.flags.is_played() {
            self.log_now("resume");
        }
        self.set_transport(self.transport.resumed(at));
    }

    fn log_now(&mut self, name: &'static str) {
        // If the log cannot be written, the rules' next event or the last line reports that.
        let _ = (self.write_log)(&LogEvent::new(self.time, name));
    }
}
