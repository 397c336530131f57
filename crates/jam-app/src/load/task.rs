//! Long work that must not hold up a frame: on a thread natively, and in slices in a browser.

use crate::Outcome;
use jam_clock::Instant;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

/// How much of a frame the work may take in a browser.
const SLICE: Duration = Duration::from_millis(25);

pub(crate) enum Step<T> {
    /// With the share that is done.
    Busy(f32),
    Done(T),
}

type Work<T> = Box<dyn FnMut() -> Outcome<Step<T>> + Send>;

enum Way<T> {
    Slices(Work<T>),
    Thread(Receiver<Outcome<Step<T>>>),
}

/// Dropping it abandons the work.
pub(crate) struct Task<T> {
    way: Way<T>,
    pub progress: f32,
}

impl<T: Send + 'static> Task<T> {
    /// `work` does a few milliseconds' worth each time that it is called.
    pub fn start(mut work: impl FnMut() -> Outcome<Step<T>> + Send + 'static) -> Self {
        if cfg!(target_arch = "wasm32") {
            return Self {
                way: Way::Slices(Box::new(work)),
                progress: 0.0,
            };
        }
        let (sender, steps) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            loop {
                let step = work();
                let is_last = !matches!(step, Ok(Step::Busy(_)));
                if sender.send(step).is_err() || is_last {
                    return;
                }
            }
        });
        Self {
            way: Way::Thread(steps),
            progress: 0.0,
        }
    }

    /// The result, once there is one. Do not ask again after that.
    pub fn poll(&mut self) -> Option<Outcome<T>> {
        let began = Instant::now();
        loop {
            let step = match &mut self.way {
                Way::Slices(_) if began.elapsed() > SLICE => return None,
                Way::Slices(work) => work(),
                Way::Thread(steps) => match steps.try_recv() {
                    Ok(step) => step,
                    Err(TryRecvError::Empty) => return None,
                    Err(TryRecvError::Disconnected) => {
                        Err("loading failed. The file may be damaged.".into())
                    }
                },
            };
            match step {
                Ok(Step::Busy(progress)) => self.progress = progress,
                Ok(Step::Done(result)) => return Some(Ok(result)),
                Err(message) => return Some(Err(message)),
            }
        }
    }
}
