//! Clones of the game that a seek can go back to.

use crate::session::Session;
use crate::session::recording::Run;
use crate::session::skipped_audio::SkippedAudio;
use crate::ui::Story;
use jam_sim::TICKS_PER_SECOND;
use std::any::Any;

const INTERVAL: u64 = TICKS_PER_SECOND as u64;
/// After ten minutes they then lie a second apart near the present, and five seconds far back.
const MAX_FOR_REHEARSING: usize = 256;
/// A player has less memory to spare, and their optimised build runs the rules faster.
const MAX_FOR_REPLAYS: usize = 12;

/// What the session knows of a game at one tick.
#[derive(Clone)]
pub(super) struct Bookmark {
    pub run: Run,
    pub heard: SkippedAudio,
    pub story: Story,
}

struct Checkpoint {
    ticks: u64,
    game: Box<dyn Any>,
    bookmark: Bookmark,
}

/// In order of their ticks.
#[derive(Default)]
pub(in crate::session) struct Checkpoints(Vec<Checkpoint>);

impl Checkpoints {
    /// Drops the one that will be missed least: that which leaves the smallest gap for its age.
    fn thin_out(&mut self) {
        let now = self.0.last().map_or(0, |latest| latest.ticks);
        let loss = |index: usize| {
            let gap = self.0[index + 1].ticks - self.0[index - 1].ticks;
            gap as f64 / ((now - self.0[index].ticks) as f64).sqrt()
        };
        let inner = 1..self.0.len() - 1;
        if let Some(index) = inner.min_by(|&a, &b| loss(a).total_cmp(&loss(b))) {
            self.0.remove(index);
        }
    }
}

impl Session {
    pub(super) fn bookmark(&self) -> Bookmark {
        Bookmark {
            run: self.run.clone(),
            heard: self.heard.clone(),
            story: self.shell.ui.story(),
        }
    }

    pub(super) fn go_to_bookmark(&mut self, bookmark: Bookmark) {
        self.run = bookmark.run;
        self.heard = bookmark.heard;
        self.shell.ui.set_story(bookmark.story);
    }

    pub(super) fn take_checkpoint_if_due(&mut self) {
        let can_seek = self.playback.is_some() || self.can_rehearse();
        if !can_seek || self.flags.headless {
            return;
        }
        let ticks = self.game.ticks();
        let first = self.first_tick();
        let list = &mut self.checkpoints.0;
        if ticks == first {
            list.clear();
        }
        let is_due = list
            .last()
            .is_none_or(|last| ticks >= last.ticks + INTERVAL);
        if is_due
            && ticks >= first
            && let Some(game) = self.game.checkpoint()
        {
            let bookmark = self.bookmark();
            self.checkpoints.0.push(Checkpoint {
                ticks,
                game,
                bookmark,
            });
            let max_count = match self.can_rehearse() {
                true => MAX_FOR_REHEARSING,
                false => MAX_FOR_REPLAYS,
            };
            if self.checkpoints.0.len() > max_count {
                self.checkpoints.thin_out();
            }
        }
    }

    /// Goes back to the latest that is not after `goal`. Returns whether there is one.
    pub(super) fn go_back_to_checkpoint(&mut self, goal: u64) -> bool {
        let list = &mut self.checkpoints.0;
        list.retain(|checkpoint| checkpoint.ticks <= goal);
        let Some(checkpoint) = list.last() else {
            return false;
        };
        self.game.go_back(&*checkpoint.game);
        let bookmark = checkpoint.bookmark.clone();
        self.go_to_bookmark(bookmark);
        true
    }
}
