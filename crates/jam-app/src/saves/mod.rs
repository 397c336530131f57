//! Settings, bests and recordings. They are read at launch and written off the game's thread. No
//! fault of the disk stops a game: it becomes a notice for the player.

mod formats;
mod keeper;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use formats::{Bests, Replay, Settings, Stored};
pub(crate) use keeper::{Keeper, Shelf};

use writer::Writer;

const SETTINGS: &str = "settings.toml";

/// Makes `text` safe as a file's name: "Star Dance!" becomes "star-dance".
pub(crate) fn slug(text: &str) -> String {
    let lowercase = text.to_lowercase();
    let words: Vec<&str> = lowercase
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        "game".to_owned()
    } else {
        words.join("-")
    }
}

/// The player's settings and bests, in memory, and the means to store them. The default stores
/// nothing.
#[derive(Default)]
pub(crate) struct Saves {
    /// Change them freely: `store` notices, and writes them.
    pub settings: Settings,
    bests: Bests,
    /// The settings as they were last read or sent to be written.
    stored_settings: Settings,
    /// The bests as they were last read or sent to be written.
    stored_bests: Bests,
    /// The bests that the run in progress has set.
    improved: Bests,
    /// `None` if there is nowhere to write, and after `close`.
    writer: Option<Writer>,
    /// What the player has yet to be told.
    notices: Vec<String>,
}

impl Saves {
    /// Reads the settings and the bests. With no shelf, nothing is read or written.
    pub fn open(shelf: Option<Box<dyn Shelf>>) -> Self {
        let Some(shelf) = shelf else {
            return Self::default();
        };
        let mut keeper = Keeper::new(shelf);
        let settings: Settings = keeper.load(SETTINGS);
        let bests = keeper.load_bests();
        let notices = std::mem::take(&mut keeper.notices);
        Self {
            stored_settings: settings.clone(),
            stored_bests: bests.clone(),
            settings,
            bests,
            improved: Bests::default(),
            writer: Some(Writer::start(keeper)),
            notices,
        }
    }

    /// The highest value under `name`, or 0.
    pub fn best(&self, name: &str) -> f64 {
        self.bests.bests.get(name).copied().unwrap_or(0.0)
    }

    /// Keeps `value` if it is a new best.
    pub fn offer_best(&mut self, name: &str, value: f64) {
        let is_new_best = self.bests.offer(name, value);
        if is_new_best {
            self.improved.offer(name, value);
        }
    }

    /// Writes the settings and the bests, if they have changed. It does not wait for the disk.
    pub fn store(&mut self) {
        let Some(writer) = &mut self.writer else {
            return;
        };
        if self.settings != self.stored_settings {
            self.stored_settings = self.settings.clone();
            let settings = self.settings.clone();
            writer.run(move |keeper| keeper.replace(SETTINGS, &settings));
        }
        if self.bests != self.stored_bests {
            self.stored_bests = self.bests.clone();
            let bests = self.bests.clone();
            writer.run(move |keeper| {
                keeper.raise_bests(&bests)?;
                Ok(())
            });
        }
    }

    /// Stores a run as the last run, and as the best run for each best that has been set since
    /// the previous call. `make_replay` is called only if there is somewhere to write.
    pub fn keep_run(&mut self, make_replay: impl FnOnce() -> Replay) {
        let improved = std::mem::take(&mut self.improved);
        if let Some(writer) = &mut self.writer {
            let replay = make_replay();
            writer.run(move |keeper| keeper.keep_run(&replay, &improved));
        }
    }

    /// What the player should be told since the last call.
    pub fn take_notices(&mut self) -> Vec<String> {
        if let Some(writer) = &mut self.writer {
            self.notices.extend(writer.take_notices());
        }
        std::mem::take(&mut self.notices)
    }

    /// Writes what is left, and waits for the disk.
    pub fn close(&mut self) {
        // Write the bests once more, in case an earlier attempt failed.
        self.stored_bests = Bests::default();
        self.store();
        if let Some(writer) = self.writer.take() {
            self.notices.extend(writer.finish());
        }
    }
}
