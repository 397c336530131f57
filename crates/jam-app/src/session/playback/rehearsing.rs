//! Rehearsing the live game: going to any bar, looping some, and taking over from there.

use super::seeking::Then;
use super::{Playback, Source};
use crate::Outcome;
use crate::session::Session;
use crate::shell::Page;
use jam_sim::Control;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Opens and closes the rehearsal bar, unless the game has bound it.
pub(super) const REHEARSAL_KEY: Control = Control::F4;
/// The bar reaches so many bars past what has been played, and to this bar at least.
const BARS_PAST_END: i64 = 16;
const LEAST_BARS: i64 = 64;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::session) struct Rehearsal {
    /// The ticks that loop.
    pub(super) repeat: Option<Range<u64>>,
    /// Whether the player has taken the controls in a rehearsal, perhaps from the bot or a replay.
    pub has_taken_over: bool,
    /// Whether the latest run has been rehearsed, and so can set no best.
    pub has_spoilt_run: bool,
    /// Whether any has. The rules' save may then hold what was never earned.
    pub has_spoilt_save: bool,
    /// Whether the bars and the presses stay on screen while the player has the controls.
    pub(super) shows_lane: bool,
}

impl Rehearsal {
    pub(super) fn spoil(&mut self) {
        self.has_spoilt_run = true;
        self.has_spoilt_save = true;
    }

    /// A new run counts again, unless it is slowed down.
    pub fn begin_run(&mut self, speed: f64) {
        self.repeat = None;
        self.has_spoilt_run = speed != 1.0;
    }
}

impl Session {
    /// Only a debug build has the rehearsal bar.
    pub(super) fn can_rehearse(&self) -> bool {
        cfg!(debug_build) && !self.flags.headless
    }

    pub(in crate::session) fn is_rehearsal_key(&self, control: Control) -> bool {
        let is_free = || {
            self.shell
                .controls
                .bindings
                .slots_with(control)
                .next()
                .is_none()
        };
        let can_open = self.can_rehearse() && !self.is_loading() && !self.is_watching();
        control == REHEARSAL_KEY && can_open && is_free()
    }

    pub(super) fn note_tick_on_sheet(&mut self, has_begun_run: bool) {
        if self.can_rehearse() && !self.is_watching() {
            let begins_afresh = has_begun_run && !self.is_playback(|it| it.replay().is_some());
            self.sheet.note(&*self.game, begins_afresh);
        }
        // A game that has been started again has a new bar, which ends with its recording.
        if self.is_playback(|it| it.is_rehearsal && it.reach <= it.end) {
            self.extend_reach();
        }
    }

    /// Pauses the game, and opens the bar.
    pub(super) fn open_rehearsal(&mut self) {
        self.pause(self.shell.now);
        self.shell.close();
        // What has been played so far counts.
        self.keep_run();
        self.shell.typing = None;
        let ticks = self.game.ticks();
        let live = || Playback::new(Source::Live, 0, ticks, true);
        self.playback.get_or_insert_with(live).is_rehearsal = true;
        self.last_tick = u64::MAX;
        self.set_playback_paused(true);
        self.extend_reach();
    }

    /// Lets the bar reach some way past what has been played.
    pub(super) fn extend_reach(&mut self) {
        let first = self.first_tick();
        if let Some(playback) = self.playback.as_mut().filter(|it| it.is_rehearsal) {
            let sheet = &self.sheet;
            let past_end = sheet.bars_on(playback.end, BARS_PAST_END);
            playback.reach = past_end.max(sheet.bars_on(first, LEAST_BARS));
        }
    }

    /// Closes the bar, and goes on from where the recording ends, at the usual speed.
    pub(super) fn close_rehearsal(&mut self) -> Outcome {
        self.rehearsal.repeat = None;
        self.rehearsal.shows_lane = false;
        self.transport.speed = 1.0;
        let ticks = self.game.ticks();
        let Some(playback) = &mut self.playback else {
            return Ok(());
        };
        let end = playback.end;
        if playback.replay().is_none() {
            return self.seek(end, Then::GoOn);
        }
        playback.is_rehearsal = false;
        playback.reach = end;
        self.seek(ticks, Then::Play)
    }

    /// Marks the run as rehearsed. The ghost would be out of step with it.
    pub(super) fn spoil_run(&mut self) {
        if self.is_rehearsing() {
            self.rehearsal.spoil();
            self.shell.saves.end_run();
            self.drop_ghost();
        }
    }

    /// Makes the present the live game, and forgets what was played after it.
    pub(super) fn leave_rehearsal(&mut self, then: Then) {
        self.playback = None;
        self.rehearsal.has_taken_over |= then == Then::TakeOver;
        self.sheet.forget_after(self.game.ticks());
        self.game.forget_future();
        self.lead_meter = Default::default();
        self.sent_analog = Default::default();
        if self.rehearsal.has_spoilt_run {
            let today = self.start_of_today(0);
            self.game.take_assets_of(&today);
            self.match_library_to_rules();
        }
        let seat_count = self.game.context().seat_count();
        if seat_count != self.shell.controls.seats.count() {
            self.seat_players(seat_count);
        }
        self.game
            .let_bot_play(self.flags.autoplay && !self.is_played());

        let is_in_run = self.run.began.is_some() && self.is_played();
        match then {
            Then::Wait if is_in_run => self.open_page(self.shell.now, Page::Pause),
            Then::TakeOver if is_in_run => self.count_in(),
            _ => self.resume_with_count_in(),
        }
    }

    /// Has the loop start in the present bar, or end in it.
    pub(super) fn set_loop(&mut self, is_start: bool) {
        let bar = self.sheet.bar_at(self.game.ticks());
        let bar = bar.ticks.start.max(self.first_tick())..bar.ticks.end;
        let old = self.rehearsal.repeat.clone().unwrap_or(bar.clone());
        self.rehearsal.repeat = Some(match is_start {
            true => bar.start..old.end.max(bar.end),
            false => old.start.min(bar.start)..bar.end,
        });
    }
}
