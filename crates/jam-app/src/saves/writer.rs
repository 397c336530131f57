//! Working on files without holding up a frame.

use super::keeper::Keeper;
use super::trouble::Trouble;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

type Job = Box<dyn FnOnce(&mut Keeper) + Send>;

/// Runs jobs on a [`Keeper`], in the order in which they are given.
pub(super) enum Writer {
    /// At once, in a browser, which has no thread to spare.
    Inline(Keeper),
    /// On a thread of its own, since a disk can be slow.
    Thread {
        jobs: Sender<Job>,
        thread: JoinHandle<()>,
    },
}

/// What a job has come to.
pub(super) struct Done<T> {
    pub result: T,
    /// What the keeper has met on the way.
    pub troubles: Vec<Trouble>,
}

impl Writer {
    pub fn start(mut keeper: Keeper) -> Self {
        if cfg!(target_arch = "wasm32") {
            return Self::Inline(keeper);
        }
        let (jobs, queue) = mpsc::channel::<Job>();
        let thread = std::thread::spawn(move || {
            for job in queue {
                job(&mut keeper);
            }
        });
        Self::Thread { jobs, thread }
    }

    /// Starts `work`. The receiver gets one message, when it is done.
    pub fn run<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Keeper) -> T + Send + 'static,
    ) -> Receiver<Done<T>> {
        let (sender, receiver) = mpsc::channel();
        let job = move |keeper: &mut Keeper| {
            let result = work(keeper);
            let troubles = std::mem::take(&mut keeper.troubles);
            // The work counts even if nobody waits for it any more.
            let _ = sender.send(Done { result, troubles });
        };
        match self {
            Self::Inline(keeper) => job(keeper),
            Self::Thread { jobs, .. } => {
                // This fails only if the thread has panicked, which must not stop the game.
                let _ = jobs.send(Box::new(job));
            }
        }
        receiver
    }

    /// Waits until every job is done.
    pub fn finish(self) {
        if let Self::Thread { jobs, thread } = self {
            // Closing the channel ends the thread's loop.
            drop(jobs);
            let _ = thread.join();
        }
    }
}
