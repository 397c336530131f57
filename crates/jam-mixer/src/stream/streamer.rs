//! Keeping the pages that are wanted, and only those.

use super::forecast::{self, Wish};
use super::{Page, PageKey, Pages};
use crate::load::PageDecoder;
use crate::score::Score;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// The forecast is made again when game time has moved by this many frames: 85 ms.
const FORECAST_EVERY: i64 = 4096;
/// A page that is no longer wanted is kept for this many stream frames, since the renderer may not
/// have the new score yet, and fades out what it has.
const GRACE: i64 = 7200;

#[derive(Default)]
pub(crate) struct Streamer {
    score: Arc<Score>,
    /// The game frame of the latest forecast. `None` if the score has changed since.
    forecast_at: Option<i64>,
    /// The pages that are wanted but not here, the most urgent first.
    missing: VecDeque<Wish>,
    pages: Pages,
    /// The pages that are here but not wanted, each with the stream frame since which.
    unwanted: BTreeMap<PageKey, i64>,
    has_changed: bool,
    decoder: PageDecoder,
}

impl Streamer {
    /// Brings its wishes up to date with what the renderer mixes next. Returns whether they may have
    /// changed.
    pub fn follow(&mut self, score: &Arc<Score>, game_frame: i64, stream_frame: i64) -> bool {
        if !Arc::ptr_eq(score, &self.score) {
            self.score = score.clone();
            self.forecast_at = None;
        }
        let is_near = |at: i64| (game_frame - at).abs() < FORECAST_EVERY;
        let is_due = !self.forecast_at.is_some_and(is_near);
        if is_due {
            self.forecast(game_frame, stream_frame);
        }
        let is_expired = |_: &PageKey, since: &mut i64| (stream_frame - *since).abs() > GRACE;
        for (key, _) in self.unwanted.extract_if(.., is_expired) {
            self.pages.0.remove(&key);
            self.has_changed = true;
        }
        is_due
    }

    fn forecast(&mut self, game_frame: i64, stream_frame: i64) {
        self.forecast_at = Some(game_frame);
        let wishes = forecast::wishes(&self.score, game_frame);
        self.decoder
            .retain(|song| wishes.iter().any(|wish| wish.key.song == song));

        for &key in self.pages.0.keys() {
            self.unwanted.entry(key).or_insert(stream_frame);
        }
        self.missing.clear();
        for wish in wishes {
            let is_here = self.unwanted.remove(&wish.key).is_some();
            let streamed = wish.song.streamed.as_ref();
            let is_opening = streamed.is_some_and(|song| song.opening.0.contains_key(&wish.key));
            if !is_here && !is_opening {
                self.missing.push_back(wish);
            }
        }
    }

    /// Decodes the most urgent page. Returns false if there is none that can be decoded here.
    pub fn decode_next(&mut self) -> bool {
        let Some(wish) = self.missing.pop_front_if(|wish| !wish.song.is_remote()) else {
            return false;
        };
        let page = self.decoder.decode(&wish.song, wish.key);
        self.add(wish.key, page);
        true
    }

    /// The pages that it lacks, the most urgent first.
    pub fn missing(&self) -> Vec<PageKey> {
        self.missing.iter().map(|wish| wish.key).collect()
    }

    pub fn add(&mut self, key: PageKey, page: Page) {
        self.missing.retain(|wish| wish.key != key);
        self.pages.0.insert(key, Arc::new(page));
        self.has_changed = true;
    }

    /// A copy of its pages, if they have changed since the last.
    pub fn take_changes(&mut self) -> Option<Arc<Pages>> {
        std::mem::take(&mut self.has_changed).then(|| Arc::new(self.pages.clone()))
    }
}
