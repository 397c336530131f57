//! A streamer beside a renderer that plays in real time.

use super::{Page, PageKey, Pages, Streamer};
use crate::command::Feedback;
use crate::score::Score;
use jam_clock::{Frames, Transport};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

/// How many copies of the pages can wait for the renderer.
const QUEUE_CAPACITY: usize = 16;
/// How long the thread sleeps when it has nothing to do. An edit wakes it at once.
const REST: Duration = Duration::from_millis(20);
/// Where there are no threads, each [`Feed::maintain`] decodes up to this many pages.
const PAGES_PER_CALL: usize = 2;

/// The mixer's handle on its streamer.
pub(crate) struct Feed(Place);

enum Place {
    /// It stays here until a song is streamed, and for good where there are no threads.
    Here(Box<Supplier>),
    Thread(Sender<Plan>),
    /// The renderer has its own.
    Offline,
}

/// What the renderer has been told to play.
#[derive(Default)]
struct Plan {
    score: Arc<Score>,
    transport: Transport,
}

impl Feed {
    /// A feed, and the end of it that goes to the renderer.
    pub fn new(feedback: Arc<Feedback>) -> (Self, rtrb::Consumer<Arc<Pages>>) {
        let (queue, receiver) = rtrb::RingBuffer::new(QUEUE_CAPACITY);
        let supplier = Supplier {
            streamer: Streamer::default(),
            plan: Plan::default(),
            feedback,
            queue,
            sent: Vec::new(),
            has_new_wishes: false,
        };
        (Self(Place::Here(Box::new(supplier))), receiver)
    }

    pub fn offline() -> Self {
        Self(Place::Offline)
    }

    /// Tells it of a new score or transport.
    pub fn follow(&mut self, score: &Arc<Score>, transport: Transport) {
        let mut songs = score.parts.iter().map(|part| &part.song);
        let is_needed = songs.any(|song| song.streamed.is_some() && !song.is_remote());
        if is_needed && !cfg!(target_arch = "wasm32") {
            self.move_to_thread();
        }
        let score = score.clone();
        let plan = Plan { score, transport };
        match &mut self.0 {
            Place::Here(supplier) => supplier.plan = plan,
            // The thread only ends when the renderer is gone.
            Place::Thread(plans) => drop(plans.send(plan)),
            Place::Offline => {}
        }
    }

    /// Does the streamer's work, if it has no thread.
    pub fn maintain(&mut self) {
        if let Place::Here(supplier) = &mut self.0 {
            for _ in 0..PAGES_PER_CALL {
                supplier.work();
            }
        }
    }

    /// The pages that have to be decoded elsewhere, if that may have changed since the last call.
    pub fn take_wishes(&mut self) -> Option<Vec<PageKey>> {
        let Place::Here(supplier) = &mut self.0 else {
            return None;
        };
        supplier.work();
        std::mem::take(&mut supplier.has_new_wishes).then(|| supplier.streamer.missing())
    }

    pub fn add_page(&mut self, key: PageKey, page: Page) {
        if let Place::Here(supplier) = &mut self.0 {
            supplier.streamer.add(key, page);
            supplier.publish();
        }
    }

    fn move_to_thread(&mut self) {
        self.0 = match std::mem::replace(&mut self.0, Place::Offline) {
            Place::Here(supplier) => {
                let (sender, plans) = mpsc::channel();
                let thread = std::thread::Builder::new().name("jam-streamer".to_owned());
                let spawned = thread.spawn(move || supplier.run(&plans));
                spawned.expect("a thread for streaming can be started");
                Place::Thread(sender)
            }
            elsewhere => elsewhere,
        };
    }
}

/// A streamer, and its queue to the renderer.
struct Supplier {
    streamer: Streamer,
    plan: Plan,
    feedback: Arc<Feedback>,
    queue: rtrb::Producer<Arc<Pages>>,
    /// The copies that the renderer may still point to. It must never be the one to free them.
    sent: Vec<Arc<Pages>>,
    has_new_wishes: bool,
}

impl Supplier {
    /// The body of its thread. It outlives the mixer if the renderer does.
    fn run(mut self, plans: &Receiver<Plan>) {
        let mut is_busy = false;
        while !self.queue.is_abandoned() {
            let patience = if is_busy { Duration::ZERO } else { REST };
            match plans.recv_timeout(patience) {
                Ok(plan) => self.plan = plans.try_iter().last().unwrap_or(plan),
                Err(RecvTimeoutError::Disconnected) => std::thread::sleep(patience),
                Err(RecvTimeoutError::Timeout) => {}
            }
            is_busy = self.work();
        }
    }

    /// Decodes the most urgent page. Returns false if there was none.
    fn work(&mut self) -> bool {
        let stream_frame = self.feedback.next_frame.load(Relaxed);
        let time = self
            .plan
            .transport
            .time_at(Frames(stream_frame).to_seconds());
        let score = &self.plan.score;
        self.has_new_wishes |= self
            .streamer
            .follow(score, time.to_frames().0, stream_frame);
        let has_decoded = self.streamer.decode_next();
        self.publish();
        has_decoded
    }

    fn publish(&mut self) {
        self.sent.retain(|pages| Arc::strong_count(pages) > 1);
        if !self.queue.is_full()
            && let Some(pages) = self.streamer.take_changes()
        {
            self.sent.push(pages.clone());
            // This cannot fail: there is room, and nobody else pushes.
            let _ = self.queue.push(pages);
        }
    }
}
