//! What recent sprites have looked up, so that the next one like them need not.
//!
//! Both caches are direct-mapped: a cheap hash picks one slot, and a miss overwrites it.

use super::sprite_cache::Edge;
use crate::art::Cell;
use crate::{Art, Rect};

const NAME_SLOTS: usize = 128;
/// A byte can index them with no check.
const STAMP_SLOTS: usize = 1 << u8::BITS;

/// Spreads `key` over `SLOTS`, which is a power of two, by Fibonacci hashing.
#[inline]
fn slot_of<const SLOTS: usize>(key: u32) -> usize {
    /// 2³² divided by the golden ratio.
    const MULTIPLIER: u32 = 0x9e37_79b9;
    (key.wrapping_mul(MULTIPLIER) >> (u32::BITS - SLOTS.ilog2())) as usize
}

/// A name's length, its first bytes and its last. That is all of a short name, in a form that takes
/// no loop to compare.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct NameKey {
    length: usize,
    head: u64,
    tail: u64,
}

impl NameKey {
    /// The longest name of which the key has every byte.
    const MAX_WHOLE: usize = 16;

    #[inline]
    fn of(name: &str) -> Self {
        let bytes = name.as_bytes();
        let length = bytes.len();
        let mut key = Self {
            length,
            ..Self::default()
        };
        // The head and the tail may overlap.
        if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
            key.head = u64::from_be_bytes(head);
            key.tail = u64::from_be_bytes(tail);
        } else if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
            key.head = u32::from_be_bytes(head).into();
            key.tail = u32::from_be_bytes(tail).into();
        } else if length > 0 {
            key.tail =
                u32::from_be_bytes([0, bytes[0], bytes[length / 2], bytes[length - 1]]).into();
        }
        key
    }

    #[inline]
    fn slot(self) -> usize {
        // The ends of the head and of the tail, which is where numbered names differ.
        slot_of::<NAME_SLOTS>((self.head as u32).rotate_left(16) ^ self.tail as u32)
    }
}

#[derive(Default)]
struct KnownName {
    key: NameKey,
    /// Set only if the key does not have all of it.
    name: String,
    /// An index into the art's sprites. `None` in an empty slot.
    index: Option<usize>,
}

/// Sprites' names. Hashing a whole name takes longer than all the rest of drawing its sprite.
pub(super) struct RecentNames(Box<[KnownName; NAME_SLOTS]>);

impl RecentNames {
    pub fn new() -> Self {
        Self(Box::new(std::array::from_fn(|_| KnownName::default())))
    }

    /// The same as [`Art::sprite_index`].
    #[inline]
    pub fn sprite_index(&mut self, art: &Art, name: &str) -> Option<usize> {
        let key = NameKey::of(name);
        let known = &mut self.0[key.slot()];
        let is_same = known.key == key && (key.length <= NameKey::MAX_WHOLE || known.name == name);
        if !is_same || known.index.is_none() {
            known.look_up(art, name);
        }
        known.index
    }
}

impl KnownName {
    #[cold]
    fn look_up(&mut self, art: &Art, name: &str) {
        self.key = NameKey::of(name);
        self.index = art.sprite_index(name);
        if name.len() > NameKey::MAX_WHOLE {
            name.clone_into(&mut self.name);
        }
    }
}

/// All that decides a sprite's [`Stamp`], but for its zoom.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct StampKey {
    /// An index into the art's sprites.
    pub index: usize,
    pub cell: Cell,
    pub is_upright: bool,
    pub pixelated: bool,
}

/// All that it takes to draw a cell of a sprite, once that is in the atlas.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    /// What its quad covers around its pivot, in the sprite's own units.
    pub bounds: Rect,
    pub edge: Edge,
    pub page: usize,
    pub uv: Rect,
}

#[derive(Clone, Copy)]
struct KnownStamp {
    key: StampKey,
    stamp: Stamp,
    /// The least and the greatest zoom that have led to it. A greater zoom never gets a coarser
    /// raster, so all between them lead to it too.
    min_zoom: f32,
    max_zoom: f32,
}

impl KnownStamp {
    #[inline(always)]
    fn fits(&self, key: StampKey, zoom: f32) -> bool {
        self.key == key && self.min_zoom <= zoom && zoom <= self.max_zoom
    }
}

pub(super) struct RecentStamps {
    slots: Box<[Option<KnownStamp>; STAMP_SLOTS]>,
    /// The slot of the last sprite. The next is often the same, and then need not wait for a hash.
    last_slot: u8,
}

impl RecentStamps {
    pub fn new() -> Self {
        Self {
            slots: Box::new([None; STAMP_SLOTS]),
            last_slot: 0,
        }
    }

    /// Forgets every stamp, because the atlas was cleared.
    pub fn clear(&mut self) {
        self.slots.fill(None);
    }

    #[inline(always)]
    pub fn get(&mut self, key: StampKey, zoom: f32) -> Option<&Stamp> {
        if let Some(last) = &self.slots[usize::from(self.last_slot)]
            && last.fits(key, zoom)
        {
            return Some(&last.stamp);
        }
        let slot = key.slot();
        self.last_slot = slot as u8;
        let known = self.slots[slot].as_ref()?;
        known.fits(key, zoom).then_some(&known.stamp)
    }

    pub fn insert(&mut self, key: StampKey, zoom: f32, stamp: Stamp) {
        match &mut self.slots[key.slot()] {
            Some(known) if known.key == key && known.stamp == stamp => {
                known.min_zoom = known.min_zoom.min(zoom);
                known.max_zoom = known.max_zoom.max(zoom);
            }
            slot => {
                *slot = Some(KnownStamp {
                    key,
                    stamp,
                    min_zoom: zoom,
                    max_zoom: zoom,
                });
            }
        }
    }
}

impl StampKey {
    #[inline]
    fn slot(self) -> usize {
        let position = self.cell.position;
        let parts = [
            self.index as u8,
            position.x as u8,
            position.y as u8,
            self.is_upright.into(),
        ];
        slot_of::<STAMP_SLOTS>(u32::from_le_bytes(parts))
    }
}
