//! Going to any tick of a recording.

use super::Playback;
use super::checkpoints::Bookmark;
use crate::Outcome;
use crate::session::recording::Run;
use crate::session::{Session, time_after};
use crate::ui::Story;
use jam_clock::Instant;
use jam_sim::{LogEvent, Recording, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A long seek gives way after this, so that a frame can show how far it has come.
const SLICE: Duration = Duration::from_millis(80);
/// The look is moved on every so many ticks: often near the goal, so that a camera has settled there.
const NEAR_GOAL: u64 = TICKS_PER_SECOND as u64;
const TICKS_PER_FRAME_NEAR_GOAL: u64 = 8;
const TICKS_PER_FRAME: u64 = 120;

/// A seek that is under way.
pub(super) struct Seek {
    pub goal: u64,
    pub then: Then,
    /// If a run ends after this tick, the seek stops short.
    pub watches_run_from: u64,
    began: Instant,
}

/// What follows a seek.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Then {
    Pause,
    Play,
    /// The player gets the controls, after a count-in.
    TakeOver,
    /// The live game goes on with whoever was playing it.
    GoOn,
    /// The same, but a run waits in the pause menu.
    Wait,
}

impl Session {
    /// Starts to go to `goal`, or as near as the recording allows.
    pub(super) fn seek(&mut self, goal: u64, then: Then) -> Outcome {
        let first = self.first_tick();
        let Some(playback) = &mut self.playback else {
            return Ok(());
        };
        let last = if playback.is_rehearsal {
            u64::MAX
        } else {
            playback.end
        };
        let goal = goal.min(last).max(first);
        playback.is_paused = true;
        playback.seek = Some(Seek {
            goal,
            then,
            watches_run_from: playback.end,
            began: Instant::now(),
        });
        self.shell.close();
        self.stand_still_at(self.time);
        if goal < self.game.ticks() {
            self.go_back_to(goal, then)?;
        }
        Ok(())
    }

    /// Gets a game that has run no more than `goal` ticks.
    fn go_back_to(&mut self, goal: u64, then: Then) -> Outcome {
        self.drop_ghost();
        if self.go_back_to_checkpoint(goal) {
            return Ok(());
        }
        let end = self.playback.as_ref().map_or(0, |playback| playback.end);
        let recording = self.game.recording_up_to(end);
        match (self.game).remake(&self.shell.info, &self.catalogue, &recording)? {
            Some(game) => {
                self.game = game;
                self.begin_recording(&recording);
            }
            None => {
                self.relaunch_at(goal, then);
                // If the host cannot, the game stays where it is.
                if let Some(seek) = self.playback.as_mut().and_then(|it| it.seek.as_mut()) {
                    seek.goal = self.game.ticks();
                    seek.then = Then::Pause;
                }
            }
        }
        Ok(())
    }

    /// Forgets the game before, for one that has just been made ready to play `recording`.
    pub(super) fn begin_recording(&mut self, recording: &Recording) {
        let first = recording.first_tick();
        self.checkpoints = Default::default();
        self.go_to_bookmark(Bookmark {
            run: Run::from_tick(first.saturating_sub(1)),
            heard: Default::default(),
            story: Story::default(),
        });
        if first > 0 {
            self.shell.ui.begin_scene(time_after(first), true);
            for cue in self.game.take_cues() {
                if let jam_sim::Cue::Audio(cue) = cue {
                    self.send_audio(cue);
                }
            }
            self.game.observe(&self.shell);
            self.note_tick_for_playback(true);
        }
    }

    /// Runs the rules towards the goal for a while, and ends the seek if they get there.
    pub(super) fn continue_seek(&mut self) -> Outcome {
        let slice_began = Instant::now();
        while let Some(Playback {
            seek: Some(seek),
            has_crashed: false,
            ..
        }) = &self.playback
        {
            let ticks = self.game.ticks();
            let Some(ticks_left) = seek.goal.checked_sub(ticks + 1) else {
                return self.arrive();
            };
            // Neither a headless run nor a test depends on how long anything takes.
            let is_sliced = !self.flags.headless && !cfg!(test);
            if is_sliced && slice_began.elapsed() > SLICE {
                self.show_latest_tick();
                break;
            }
            let is_watched_run = self.run.began.is_some() && ticks >= seek.watches_run_from;
            self.tick()?;
            self.animate_on_the_way(ticks_left);
            if is_watched_run && self.run.began != Some(self.run.latest_began.min(ticks - 1)) {
                self.stop_short()?;
            }
        }
        Ok(())
    }

    fn animate_on_the_way(&mut self, ticks_left: u64) {
        let ticks_per_frame = if ticks_left < NEAR_GOAL {
            TICKS_PER_FRAME_NEAR_GOAL
        } else {
            TICKS_PER_FRAME
        };
        if ticks_left > 0 && ticks_left.is_multiple_of(ticks_per_frame) {
            let time = self.game.context().time();
            let dt = time_after(ticks_per_frame).to_f32();
            self.game.animate(&self.shell, time, dt);
        }
    }

    fn show_latest_tick(&mut self) {
        self.time = time_after(self.game.ticks());
        // The next frame moves the look on by the last few ticks, and no more.
        let earliest = self.time - time_after(TICKS_PER_FRAME_NEAR_GOAL);
        self.frame_time = self.frame_time.max(earliest).min(self.time);
    }

    /// The run has ended before the goal. Whoever is to take over gets it a bar before that.
    fn stop_short(&mut self) -> Outcome {
        let Some(seek) = self.playback.as_mut().and_then(|it| it.seek.take()) else {
            return Ok(());
        };
        let ended = self.game.ticks();
        let bar = self.sheet.bar_at(ended.saturating_sub(1)).number;
        self.shell.answer(format!("The run ends in bar {bar}."));
        match seek.then {
            Then::TakeOver => self.seek(self.sheet.a_bar_before(ended), seek.then),
            _ => self.seek(ended, Then::Pause),
        }
    }

    fn arrive(&mut self) -> Outcome {
        let Some(seek) = self.playback.as_mut().and_then(|it| it.seek.take()) else {
            return Ok(());
        };
        self.show_latest_tick();
        self.match_library_to_rules();
        if self.is_rehearsing() {
            let today = self.start_of_today(0);
            self.game.take_assets_of(&today);
        }
        self.restart_audio();
        // `--replay` logs no more than it did before there was any seeking.
        if self.last_tick == u64::MAX || self.is_rehearsing() {
            let ms = (seek.began.elapsed().as_secs_f64() * 1e4).round() / 10.0;
            (self.write_log)(&LogEvent::new(self.time, "seek").field("ms", ms))?;
        }
        match seek.then {
            Then::Pause => {}
            Then::Play => self.set_playback_paused(false),
            Then::TakeOver | Then::GoOn | Then::Wait => self.leave_rehearsal(seek.then),
        }
        Ok(())
    }
}
