//! The decoded pieces of streamed songs.

use super::forecast;
use crate::Frame;
use crate::load::PageDecoder;
use crate::song::SongData;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// The frames in a page: a third of a second.
const PAGE_LENGTH: i64 = 16_384;

/// Names a [`Page`].
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PageKey {
    /// The song's [number](crate::Song::stream_number).
    pub song: u64,
    pub(crate) section: usize,
    pub(crate) index: i64,
}

impl PageKey {
    /// The pages that hold some recording frames of a section, in order.
    pub(crate) fn covering(
        song: u64,
        section: usize,
        frames: Range<i64>,
    ) -> impl DoubleEndedIterator<Item = Self> {
        let first = frames.start.div_euclid(PAGE_LENGTH);
        let last = (frames.end - 1).div_euclid(PAGE_LENGTH);
        let indices = (first..=last).filter(move |_| !frames.is_empty());
        indices.map(move |index| Self {
            song,
            section,
            index,
        })
    }

    /// Its recording frames.
    pub(crate) fn frames(self) -> Range<i64> {
        self.index * PAGE_LENGTH..(self.index + 1) * PAGE_LENGTH
    }

    /// The most bytes that it takes.
    pub(crate) fn size_in(self, song: &SongData) -> usize {
        song.stems_of(self.section).count() * PAGE_LENGTH as usize * size_of::<Frame>()
    }
}

/// A short stretch of all the layers of a section.
#[doc(hidden)]
#[derive(Default, Serialize, Deserialize)]
pub struct Page {
    /// For each layer, all the page's frames, or none if it is silent.
    pub layers: Vec<Vec<Frame>>,
    /// As recording frames, in order.
    pub(crate) pins: Vec<i64>,
    /// Whether one of its files could not be read.
    pub(crate) is_unreadable: bool,
}

impl Page {
    /// A copy whose layers are all empty.
    #[must_use]
    pub fn without_samples(&self) -> Self {
        Self {
            layers: vec![Vec::new(); self.layers.len()],
            pins: self.pins.clone(),
            is_unreadable: self.is_unreadable,
        }
    }
}

impl std::fmt::Debug for Page {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Page({} layers)", self.layers.len())
    }
}

/// Some pages. The renderer gets a new copy whenever they change, and never changes it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pages(pub BTreeMap<PageKey, Arc<Page>>);

impl Pages {
    /// One of `song`'s pages, if it is here or in the song's opening.
    pub fn find<'a>(&'a self, song: &'a Streamed, key: PageKey) -> Option<&'a Page> {
        let page = self.0.get(&key).or_else(|| song.opening.0.get(&key))?;
        (!page.is_unreadable).then_some(page)
    }
}

/// What only a streamed song has.
#[derive(Clone, Debug)]
pub(crate) struct Streamed {
    /// Names it in its pages' keys.
    pub number: u64,
    /// The pages with which it starts. They stay decoded, so that it can start at any moment.
    pub opening: Pages,
}

impl Streamed {
    pub fn with_opening_of(song: &SongData) -> Self {
        let mut decoder = PageDecoder::default();
        let mut opening = Pages::default();
        for key in forecast::opening(song, song.id) {
            opening.0.insert(key, Arc::new(decoder.decode(song, key)));
        }
        Self {
            number: song.id,
            opening,
        }
    }
}
