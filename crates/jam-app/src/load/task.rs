//! Long work that must not hold up a frame. Natively it runs on a thread. A browser has no thread
//! to spare, so there it runs for a slice of each frame.

use crate::Outcome;
use jam_clock::Instant;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::Duration;

/// How much of a frame the work may take in a browser.
const SLICE: Duration = Duration::from_millis(25);

/// Work that makes a `T` in short steps. A [`Task`] runs it.
pub(crate) trait Job<T>: Send {
    /// Does a few milliseconds of work.
    fn step(&mut self) -> Outcome<Step>;

    /// Gives the result, after `step` has returned [`Step::Done`].
    fn finish(self: Box<Self>) -> Outcome<T>;
}

/// Where a job stands after a step.
pub(crate) enum Step {
    /// There is more to do. `progress` runs from 0 to 1.
    Busy { progress: f32 },
    /// The same, but it can do nothing until a download has come.
    Waiting { progress: f32 },
    /// The job is ready to finish.
    Done,
}

/// A job that is running. Dropping it abandons the job.
pub(crate) struct Task<T> {
    worker: Worker<T>,
    /// How much was done at the last `poll`, from 0 to 1.
    pub progress: f32,
}

/// Where a task's job runs.
enum Worker<T> {
    /// Inside `poll`. The job is gone once it has finished.
    Slices(Option<Box<dyn Job<T>>>),
    /// On a thread of its own, which sends these reports.
    Thread(Receiver<Report<T>>),
}

/// What a job's thread tells its task.
enum Report<T> {
    Progress(f32),
    Finished(Outcome<T>),
}

impl<T: Send + 'static> Task<T> {
    pub fn start(job: Box<dyn Job<T>>) -> Self {
        let worker = if cfg!(target_arch = "wasm32") {
            Worker::Slices(Some(job))
        } else {
            let (sender, reports) = mpsc::channel();
            std::thread::spawn(move || run_to_end(job, &sender));
            Worker::Thread(reports)
        };
        Self {
            worker,
            progress: 0.0,
        }
    }

    /// Returns the result once there is one. Call it every frame until then, and not after.
    pub fn poll(&mut self) -> Option<Outcome<T>> {
        match &mut self.worker {
            Worker::Slices(job) => run_slice(job, &mut self.progress),
            Worker::Thread(reports) => read_reports(reports, &mut self.progress),
        }
    }

    /// Waits for the result. A browser cannot do that.
    pub fn wait(mut self) -> Outcome<T> {
        loop {
            match self.poll() {
                Some(outcome) => return outcome,
                None => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    }
}

/// Runs the job for one [`SLICE`]. Returns its result if it ends in that time.
fn run_slice<T>(job: &mut Option<Box<dyn Job<T>>>, latest: &mut f32) -> Option<Outcome<T>> {
    let began = Instant::now();
    while began.elapsed() <= SLICE {
        match job.as_mut()?.step() {
            Ok(Step::Busy { progress }) => *latest = progress,
            Ok(Step::Waiting { progress }) => {
                *latest = progress;
                break;
            }
            Ok(Step::Done) => return Some(job.take()?.finish()),
            Err(message) => return Some(Err(message)),
        }
    }
    None
}

/// The body of a job's thread.
fn run_to_end<T>(mut job: Box<dyn Job<T>>, reports: &Sender<Report<T>>) {
    let outcome = loop {
        match job.step() {
            Ok(Step::Busy { progress } | Step::Waiting { progress }) => {
                let is_abandoned = reports.send(Report::Progress(progress)).is_err();
                if is_abandoned {
                    return;
                }
            }
            Ok(Step::Done) => break job.finish(),
            Err(message) => break Err(message),
        }
    };
    // If the task has been dropped, nobody wants the result.
    let _ = reports.send(Report::Finished(outcome));
}

/// Catches up with a job's thread, without waiting. Returns its result if it has ended.
fn read_reports<T>(reports: &Receiver<Report<T>>, latest: &mut f32) -> Option<Outcome<T>> {
    loop {
        match reports.try_recv() {
            Ok(Report::Progress(progress)) => *latest = progress,
            Ok(Report::Finished(outcome)) => return Some(outcome),
            Err(TryRecvError::Empty) => return None,
            // The thread has panicked.
            Err(TryRecvError::Disconnected) => {
                return Some(Err("loading failed. The file may be damaged.".into()));
            }
        }
    }
}
