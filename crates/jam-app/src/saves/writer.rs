//! Writing files without holding up a frame.

use super::keeper::Keeper;
use crate::Outcome;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

/// A change to the stored files. It runs with other copies of the game locked out.
type Job = Box<dyn FnOnce(&mut Keeper) -> Outcome + Send>;

/// Runs jobs on a [`Keeper`], in the order in which they are given.
pub(super) enum Writer {
    /// At once, in a browser, which has no thread to spare.
    Inline(Keeper),
    /// On a thread of its own, since a disk can be slow.
    Thread {
        jobs: Sender<Job>,
        /// The notices of each job, once it is done.
        notices: Receiver<Vec<String>>,
        thread: JoinHandle<()>,
    },
}

impl Writer {
    pub fn start(mut keeper: Keeper) -> Self {
        if cfg!(target_arch = "wasm32") {
            return Self::Inline(keeper);
        }
        let (job_sender, job_receiver) = mpsc::channel::<Job>();
        let (notice_sender, notice_receiver) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            for job in job_receiver {
                keeper.locked(job);
                // The jobs that are left must be done even if nobody reads the notices.
                let _ = notice_sender.send(std::mem::take(&mut keeper.notices));
            }
        });
        Self::Thread {
            jobs: job_sender,
            notices: notice_receiver,
            thread,
        }
    }

    pub fn run(&mut self, job: impl FnOnce(&mut Keeper) -> Outcome + Send + 'static) {
        match self {
            Self::Inline(keeper) => keeper.locked(job),
            Self::Thread { jobs, .. } => {
                // This fails only if the thread has panicked, which must not stop the game.
                let _ = jobs.send(Box::new(job));
            }
        }
    }

    /// The notices of the jobs that have been done since the last call.
    pub fn take_notices(&mut self) -> Vec<String> {
        match self {
            Self::Inline(keeper) => std::mem::take(&mut keeper.notices),
            Self::Thread { notices, .. } => notices.try_iter().flatten().collect(),
        }
    }

    /// Waits until every job is done. Returns the notices that were still on their way from the
    /// thread.
    pub fn finish(self) -> Vec<String> {
        let Self::Thread {
            jobs,
            notices,
            thread,
        } = self
        else {
            return Vec::new();
        };
        // Closing the channel ends the thread's loop.
        drop(jobs);
        let _ = thread.join();
        notices.try_iter().flatten().collect()
    }
}
