//! Settings, bests and recordings. They are read at launch and written off the game's thread, and no fault of the
//! disk stops a game.

mod formats;
mod keeper;
#[cfg(test)]
mod tests;

pub(crate) use formats::{Bests, Replay, Settings, Stored};
pub(crate) use keeper::{Keeper, Shelf};

use std::sync::mpsc::{Receiver, Sender, channel};

const SETTINGS: &str = "settings.toml";

type Job = Box<dyn FnOnce(&mut Keeper) -> crate::Outcome + Send>;

/// `text` as a file's name.
pub(crate) fn slug(text: &str) -> String {
    let lower = text.to_lowercase();
    let words: Vec<&str> = lower
        .split(|sign: char| !sign.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        "game".to_owned()
    } else {
        words.join("-")
    }
}

enum Writer {
    Nowhere,
    Here(Keeper),
    Thread(
        Sender<Job>,
        Receiver<Vec<String>>,
        std::thread::JoinHandle<()>,
    ),
}

pub(crate) struct Saves {
    /// Change them freely: `store` writes what differs.
    pub settings: Settings,
    bests: Bests,
    stored: (Settings, Bests),
    /// The bests of the run in progress.
    improved: Bests,
    writer: Writer,
    notices: Vec<String>,
}

impl Saves {
    /// With no shelf, nothing is read or kept.
    pub fn open(shelf: Option<Box<dyn Shelf>>) -> Self {
        let mut keeper = shelf.map(Keeper::new);
        let (settings, bests): (Settings, Bests) = keeper
            .as_mut()
            .map(|keeper| (keeper.load(SETTINGS), keeper.load_bests()))
            .unwrap_or_default();
        let notices = keeper
            .as_mut()
            .map(|keeper| std::mem::take(&mut keeper.notices))
            .unwrap_or_default();
        let writer = match keeper {
            None => Writer::Nowhere,
            Some(keeper) if cfg!(target_arch = "wasm32") => Writer::Here(keeper),
            Some(mut keeper) => {
                let ((sender, jobs), (reporter, reports)) = (channel::<Job>(), channel());
                let work = move || {
                    for job in jobs {
                        keeper.locked(job);
                        let _ = reporter.send(std::mem::take(&mut keeper.notices));
                    }
                };
                Writer::Thread(sender, reports, std::thread::spawn(work))
            }
        };
        Self {
            stored: (settings.clone(), bests.clone()),
            settings,
            bests,
            improved: Bests::default(),
            writer,
            notices,
        }
    }

    pub fn best(&self, name: &str) -> f64 {
        self.bests.bests.get(name).copied().unwrap_or(0.0)
    }

    pub fn offer_best(&mut self, name: &str, value: f64) {
        if self.bests.offer(name, value) {
            self.improved.offer(name, value);
        }
    }

    /// Writes the settings and the bests, if they have changed.
    pub fn store(&mut self) {
        if self.settings != self.stored.0 {
            let settings = self.settings.clone();
            self.stored.0 = settings.clone();
            self.write(Box::new(move |keeper| keeper.replace(SETTINGS, &settings)));
        }
        if self.bests != self.stored.1 {
            let bests = self.bests.clone();
            self.stored.1 = bests.clone();
            self.write(Box::new(move |keeper| keeper.raise_bests(&bests).map(drop)));
        }
    }

    /// Keeps a run as the last, and for each best that it has set since the call before.
    pub fn keep_run(&mut self, replay: impl FnOnce() -> Replay) {
        let improved = std::mem::take(&mut self.improved);
        if !matches!(self.writer, Writer::Nowhere) {
            let replay = replay();
            self.write(Box::new(move |keeper| keeper.keep_run(&replay, &improved)));
        }
    }

    /// What the player should be told since the last call.
    pub fn take_notices(&mut self) -> Vec<String> {
        match &mut self.writer {
            Writer::Nowhere => {}
            Writer::Here(keeper) => self.notices.append(&mut keeper.notices),
            Writer::Thread(_, reports, _) => self.notices.extend(reports.try_iter().flatten()),
        }
        std::mem::take(&mut self.notices)
    }

    /// Writes what is left, and waits for it. The bests are written even if that failed before.
    pub fn close(&mut self) {
        self.stored.1 = Bests::default();
        self.store();
        if let Writer::Thread(sender, reports, thread) =
            std::mem::replace(&mut self.writer, Writer::Nowhere)
        {
            drop(sender);
            let _ = thread.join();
            self.notices.extend(reports.try_iter().flatten());
        }
    }

    fn write(&mut self, job: Job) {
        match &mut self.writer {
            Writer::Nowhere => {}
            Writer::Here(keeper) => keeper.locked(job),
            Writer::Thread(sender, ..) => drop(sender.send(job)),
        }
    }
}
