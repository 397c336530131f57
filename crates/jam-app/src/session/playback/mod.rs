//! Rules that follow a recording: `--replay`, a replay that the player watches, and a rehearsal.
//!
//! All three can pause, change speed and seek. Seeking forwards runs the rules fast. Seeking
//! backwards first gets an earlier game, by the first of these that the game's setup allows:
//!
//! 1. A clone that was made on the way.
//! 2. A new game, which plays the recording from its start.
//! 3. A new launch of the program, which gets a [`Handover`].
//!
//! | File | Part |
//! |---|---|
//! | `seeking`, `checkpoints` | Going to any tick |
//! | `fitting` | Checking a recording, and fitting it to today's game |
//! | `handover` | Starting with a recording, and passing one on to the next launch |
//! | `watching` | A replay in place of the live game |
//! | `rehearsing`, `sheet` | Loops and taking over, and the bars that they go by |
//! | `controls`, `bar`, `lane` | The buttons, and how they are drawn |

mod bar;
mod checkpoints;
mod controls;
mod fitting;
mod handover;
mod lane;
mod rehearsing;
mod seeking;
mod sheet;
mod watching;

pub(super) use checkpoints::Checkpoints;
pub(crate) use controls::BarButton;
pub(super) use fitting::{check_fits, is_plain_path};
#[cfg(not(target_arch = "wasm32"))]
pub(super) use handover::Errand;
pub(crate) use handover::Handover;
pub(super) use handover::Opening;
pub(super) use rehearsing::Rehearsal;
pub(super) use sheet::Sheet;
pub(super) use watching::REPLAYS_SONG;

use super::Session;
use crate::Outcome;
use crate::saves::Replay;
use jam_clock::Seconds;
use jam_sim::Cue;
use seeking::{Seek, Then};
use std::panic::{AssertUnwindSafe, catch_unwind};
use watching::Watched;

/// A recording that is being played.
pub(super) struct Playback {
    source: Source,
    /// Whether the rehearsal bar is open. It always is for the live game.
    is_rehearsal: bool,
    /// The earliest tick that can be shown of a replay.
    first: u64,
    /// The tick up to which the inputs are known.
    end: u64,
    /// The tick at the right end of the bar.
    reach: u64,
    /// The furthest tick that has run.
    furthest: u64,
    /// Whether the recording is the player's own, so that files which it names may be opened.
    is_own: bool,
    is_paused: bool,
    seek: Option<Seek>,
    /// The stream time at which the bar hides, while a replay plays.
    bar_hides_at: Seconds,
    held: Option<controls::HeldButton>,
    /// Whether its rules have panicked.
    has_crashed: bool,
}

/// Whose recording it is.
enum Source {
    /// That of `--replay`.
    Launch(Box<Replay>),
    Watched(Box<Watched>),
    /// The live game's own.
    Live,
}

impl Playback {
    fn new(source: Source, first: u64, end: u64, is_own: bool) -> Self {
        Self {
            is_rehearsal: matches!(source, Source::Live),
            source,
            first,
            end,
            reach: end,
            furthest: 0,
            is_own,
            is_paused: true,
            seek: None,
            bar_hides_at: Seconds(0.0),
            held: None,
            has_crashed: false,
        }
    }

    /// The replay as it was opened.
    fn replay(&self) -> Option<&Replay> {
        match &self.source {
            Source::Launch(replay) => Some(replay),
            Source::Watched(watched) => Some(&watched.replay),
            Source::Live => None,
        }
    }
}

impl Session {
    fn is_playback(&self, is_so: impl Fn(&Playback) -> bool) -> bool {
        self.playback.as_ref().is_some_and(is_so)
    }

    /// Whether the rules are running fast, and unheard.
    pub(in crate::session) fn is_seeking(&self) -> bool {
        self.is_playback(|playback| playback.seek.is_some())
    }

    pub(in crate::session) fn is_playback_paused(&self) -> bool {
        self.is_playback(|playback| playback.is_paused)
    }

    /// Whether a replay has taken the live game's place.
    pub(in crate::session) fn is_watching(&self) -> bool {
        self.is_playback(|playback| matches!(playback.source, Source::Watched(_)))
    }

    pub(in crate::session) fn is_rehearsing(&self) -> bool {
        self.is_playback(|playback| playback.is_rehearsal)
    }

    /// Whether the rules have all their inputs already. A rehearsal can go on past those.
    pub(in crate::session) fn is_following_recording(&self) -> bool {
        self.is_playback(|playback| !playback.is_rehearsal || self.game.ticks() < playback.end)
    }

    pub(in crate::session) fn trusts_recording(&self) -> bool {
        !self.is_playback(|playback| !playback.is_own)
    }

    /// Whether Esc leads to the menu. Otherwise it closes the bar.
    pub(in crate::session) fn has_menu_button(&self) -> bool {
        !self.is_watching() && !self.is_rehearsing()
    }

    /// The log has each tick of the live game and of `--replay` once.
    pub(in crate::session) fn writes_log(&self) -> bool {
        self.playback.as_ref().is_none_or(|playback| {
            let is_new = self.game.ticks() >= playback.furthest;
            matches!(playback.source, Source::Launch(_)) && is_new
        })
    }

    /// The earliest tick that a seek can go to.
    fn first_tick(&self) -> u64 {
        match &self.playback {
            Some(playback) if playback.replay().is_some() => playback.first.max(1),
            _ => self.run.latest_began + 1,
        }
    }

    /// The tick that playing does not go past: the end of a loop or of the recording.
    pub(in crate::session) fn turning_point(&self) -> u64 {
        let repeat = self.rehearsal.repeat.as_ref();
        let repeat = repeat.filter(|_| !self.is_watching());
        match (repeat, &self.playback) {
            (Some(repeat), _) => repeat.end.max(self.game.ticks()),
            (None, Some(playback)) => playback.end.max(self.game.ticks()),
            (None, None) => u64::MAX,
        }
    }

    /// Runs one tick of the rules, and returns their cues.
    pub(in crate::session) fn tick_game(&mut self) -> Vec<Cue> {
        let is_watching = self.is_watching();
        let Some(playback) = &mut self.playback else {
            return self.game.tick();
        };
        let ticks = self.game.ticks();
        (self.game).let_bot_play(playback.is_rehearsal && ticks >= playback.end);
        if !is_watching {
            return self.game.tick();
        }
        // A stranger's recording must not take the player's own game down with it.
        catch_unwind(AssertUnwindSafe(|| self.game.tick())).unwrap_or_else(|_| {
            playback.has_crashed = true;
            Vec::new()
        })
    }

    /// Keeps what a seek will need of the tick that has just run.
    pub(in crate::session) fn note_tick_for_playback(&mut self, has_begun_run: bool) {
        if let Some(playback) = &mut self.playback {
            let ticks = self.game.ticks();
            playback.furthest = playback.furthest.max(ticks + 1);
            playback.end = playback.end.max(ticks);
        }
        self.note_tick_on_sheet(has_begun_run);
        self.take_checkpoint_if_due();
    }

    /// Moves a seek on, and turns round or stops at an end. Call it once in each step.
    pub(in crate::session) fn update_playback(&mut self) -> Outcome {
        self.poll_chosen_replay();
        self.repeat_held_button();
        self.follow_bar()?;
        if self.is_playback(|playback| playback.has_crashed) {
            self.stop_watching();
            let news = "That replay cannot be played. It is damaged, or from another version.";
            self.shell.answer(news.to_owned());
        }
        let is_running = self.transport.runs_from().is_some();
        if is_running && !self.is_seeking() && self.game.ticks() >= self.turning_point() {
            self.turn()?;
        }
        self.continue_seek()
    }

    /// Goes back to the start of the loop, or pauses at the recording's end.
    fn turn(&mut self) -> Outcome {
        let is_live = self.playback.is_none();
        match self
            .rehearsal
            .repeat
            .clone()
            .filter(|_| !self.is_watching())
        {
            Some(repeat) if is_live => {
                self.open_rehearsal();
                self.seek(repeat.start, Then::TakeOver)
            }
            Some(repeat) => self.seek(repeat.start, Then::Play),
            None => {
                self.set_playback_paused(true);
                Ok(())
            }
        }
    }

    fn set_playback_paused(&mut self, is_paused: bool) {
        let can_run = !self.waits_for_audio() && !self.shell.is_open();
        let Some(playback) = &mut self.playback else {
            return;
        };
        playback.is_paused = is_paused;
        match &mut playback.seek {
            Some(seek) => seek.then = if is_paused { Then::Pause } else { Then::Play },
            None if is_paused => self.stand_still_at(self.time),
            None if can_run => self.run_on(),
            None => {}
        }
    }
}
