//! The page that lists the runs to watch.

use super::rows::{Item, Row};
use super::{Order, Shell};
use crate::saves::{LAST_RUN, best_run_file};

/// What the player has asked to watch.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ReplayChoice {
    /// The run that is paused, so far.
    ThisRun,
    /// One of the player's files, by its name.
    Stored(String),
    /// A file that they have yet to choose.
    Other,
}

/// The rows of the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ReplayRow {
    ThisRun,
    LastRun,
    /// The run that set the best with this index.
    Best(usize),
    OpenFile,
}

impl Shell {
    pub(super) fn replay_items(&self) -> Vec<Item> {
        let row = Row::Replay;
        let mut items = Vec::new();
        if self.menu.is_in_run {
            items.push(Item::button(row(ReplayRow::ThisRun), "This run so far"));
        }
        items.push(Item::button(row(ReplayRow::LastRun), "Last run"));
        for (index, (name, value)) in self.saves.bests().enumerate() {
            let note = ((value * 100.0).round() / 100.0).to_string();
            let label = format!("Best {name}");
            items.push(Item::note(row(ReplayRow::Best(index)), &label, note));
        }
        items.push(Item::button(row(ReplayRow::OpenFile), "Open a file…"));
        items.push(Item::button(Row::Back, "Back"));
        items
    }

    pub(super) fn choose_replay(&mut self, row: ReplayRow) {
        let choice = match row {
            ReplayRow::ThisRun => ReplayChoice::ThisRun,
            ReplayRow::LastRun => ReplayChoice::Stored(LAST_RUN.to_owned()),
            ReplayRow::Best(index) => match self.saves.bests().nth(index) {
                Some((name, _)) => ReplayChoice::Stored(best_run_file(name)),
                None => return,
            },
            ReplayRow::OpenFile => ReplayChoice::Other,
        };
        self.orders.push(Order::Watch(choice));
    }
}
