//! Where the renderer gets the pages of streamed songs.

use crate::score::Score;
use crate::stream::{Pages, Streamer};
use std::sync::Arc;

pub(super) struct Supply {
    pub pages: Arc<Pages>,
    /// The pages until the first are sent. They are kept here, so that they are never freed.
    _first_pages: Arc<Pages>,
    queue: rtrb::Consumer<Arc<Pages>>,
    /// Only an offline renderer has one. It decodes, and so it allocates.
    own_streamer: Option<Box<Streamer>>,
}

impl Supply {
    pub fn new(queue: rtrb::Consumer<Arc<Pages>>) -> Self {
        let pages = Arc::<Pages>::default();
        Self {
            _first_pages: pages.clone(),
            pages,
            queue,
            own_streamer: None,
        }
    }

    pub fn decode_by_itself(&mut self) {
        self.own_streamer = Some(Box::default());
    }

    /// Takes the latest pages that have been sent.
    pub fn receive(&mut self) {
        for _ in 0..self.queue.slots() {
            if let Ok(pages) = self.queue.pop() {
                self.pages = pages;
            }
        }
    }

    /// An offline renderer decodes all that it may read in the block that begins at these frames.
    pub fn prepare(&mut self, score: &Arc<Score>, game_frame: i64, stream_frame: i64) {
        let Some(streamer) = &mut self.own_streamer else {
            return;
        };
        streamer.follow(score, game_frame, stream_frame);
        while streamer.decode_next() {}
        if let Some(pages) = streamer.take_changes() {
            self.pages = pages;
        }
    }
}
