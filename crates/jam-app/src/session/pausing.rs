//! Stopping and starting game time.

use super::Session;
use crate::shell::Page;
use glam::Vec2;
use jam_clock::{Beats, Seconds, Transport};
use jam_sim::{AudioCue, Input, LogEvent};

/// A frame that takes longer than this pauses a person's run, which would otherwise go on unseen.
const STALL: Seconds = Seconds(0.5);
/// The breath before a count-in's first click.
const BREATH: Seconds = Seconds(0.3);

impl Session {
    pub(super) fn set_transport(&mut self, transport: Transport) {
        self.transport = transport;
        self.shell.audio.send(AudioCue::SetTransport(transport));
    }

    /// Freezes the game at stream time `at`, if it is running, and shows `page`.
    pub(super) fn open(&mut self, at: Seconds, page: Page) {
        if self.loading.is_some() {
            return;
        }
        if self.transport.runs_from().is_some() {
            self.set_transport(Transport::paused(self.time.max(self.transport.time_at(at))));
            self.time = self.transport.time_at(at);
            self.let_go();
            let _ = (self.log)(&LogEvent::new(self.time, "pause"));
        }
        self.shell
            .open(page, self.run_began.is_some() && self.flags.is_played());
    }

    /// Pauses a person's game, because they can no longer see or steer it.
    pub fn interrupt(&mut self, at: Seconds) {
        if self.flags.is_played() && !self.shell.is_open() {
            self.open(at, Page::Pause);
        }
    }

    pub(super) fn pause_if_stalled(&mut self, now: Seconds) {
        let last = self.shell.now;
        if now - last > STALL
            && self.run_began.is_some()
            && self.transport.time_at(now) > self.time + STALL
        {
            self.interrupt(last);
        }
    }

    /// Releases whatever the player holds.
    pub(super) fn let_go(&mut self) {
        let edges = self.shell.controls.release_all();
        self.send_edges(self.time, edges);
        self.send(self.time, Input::stick(Vec2::ZERO));
        self.gestures.clear();
    }

    /// Goes on from the frame of the pause. A count-in is three clicks on the beats that lead up to it.
    pub(super) fn resume(&mut self, with_count_in: bool) {
        self.shell.close();
        let mut at = self.shell.audio.soonest();
        if with_count_in && self.flags.is_played() {
            let map = self.game.context().tempo();
            let last_beat = Beats(map.beat_at(self.time).0.floor());
            let (length, first_click) = (map.beat_length(last_beat), at + BREATH);
            at = first_click + length * 2.0 + (self.time - map.time_of(last_beat));
            self.shell.count_in(first_click, length);
        }
        if self.game.ticks() > 1 && self.flags.is_played() {
            let _ = (self.log)(&LogEvent::new(self.time, "resume"));
        }
        self.set_transport(self.transport.resumed(at));
    }
}
