//! Hands out slots of the data texture, and finds which texels a frame really changes.
//!
//! Nobody gives a slot back. Its holder *claims* it in each frame that needs it, and when room runs
//! short, the store frees the slots that were not claimed. A slot's generation then goes up, which
//! is how the old holder finds out.
//!
//! The store keeps a copy of the texture. Writing the value that a texel already has uploads
//! nothing, so callers can write their data in every frame.

use super::texture::{DataTexture, ROW_TEXELS, Texel, TexelChange};

/// Texels in a slot. `trail.wgsl` has the same number.
const SLOT_TEXELS: usize = 16;
/// The texture starts with this many rows, and doubles when it is full.
const MIN_ROWS: usize = 32;
/// The tallest texture that WebGL2 promises.
const MAX_ROWS: usize = 2048;
/// The generation of a slot that has never been freed. No slot has generation 0.
const FIRST_GENERATION: u32 = 1;

/// A handle to a slot. It can be lost after any frame that does not claim it. The default handle
/// has no slot yet.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub index: u32,
    generation: u32,
}

/// What came of claiming a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Claim {
    /// The handle still has its slot, with what was written there.
    Kept,
    /// The handle has a new slot, which must be written.
    New,
    /// The handle has no slot.
    StoreFull,
}

/// A slot as the store knows it.
#[derive(Clone, Copy)]
struct SlotState {
    /// Only a handle of this generation is valid.
    generation: u32,
    /// The last frame that claimed it, or `None` if it is free.
    last_claimed: Option<u32>,
}

pub(super) struct Store {
    /// What the texture will hold after the next upload.
    texels: Vec<Texel>,
    /// The texels that differ from the texture now.
    changes: Vec<TexelChange>,
    slots: Vec<SlotState>,
    /// The indices of the free slots.
    free: Vec<u32>,
    /// The number of the current frame.
    frame: u32,
    texture: DataTexture,
}

impl Store {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            texels: Vec::new(),
            changes: Vec::new(),
            slots: Vec::new(),
            free: Vec::new(),
            frame: 0,
            texture: DataTexture::new(device),
        }
    }

    pub fn texture(&self) -> &DataTexture {
        &self.texture
    }

    /// Makes `slot` valid for this frame, by giving it a free slot if it has lost its own.
    pub fn claim(&mut self, slot: &mut Slot) -> Claim {
        if let Some(state) = self.slots.get_mut(slot.index as usize)
            && state.generation == slot.generation
        {
            state.last_claimed = Some(self.frame);
            return Claim::Kept;
        }

        if self.free.is_empty() {
            self.grow();
        }
        let Some(index) = self.free.pop() else {
            return Claim::StoreFull;
        };
        let state = &mut self.slots[index as usize];
        state.last_claimed = Some(self.frame);
        *slot = Slot {
            index,
            generation: state.generation,
        };
        Claim::New
    }

    /// Writes texels from the start of a slot that has been claimed in this frame.
    pub fn write(&mut self, slot: Slot, values: impl IntoIterator<Item = Texel>) {
        let start = slot.index as usize * SLOT_TEXELS;
        let slot_texels = &mut self.texels[start..start + SLOT_TEXELS];
        for (offset, (texel, value)) in slot_texels.iter_mut().zip(values).enumerate() {
            if *texel != value {
                *texel = value;
                self.changes.push(TexelChange::new(start + offset, value));
            }
        }
    }

    /// Brings the texture up to date. Returns how many bytes that took.
    pub fn upload(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
    ) -> usize {
        let rows = (self.texels.len() / ROW_TEXELS) as u32;
        self.texture.grow_to(device, encoder, rows);
        let bytes_sent = self
            .texture
            .apply(device, queue, encoder, &mut self.changes);
        self.changes.clear();
        bytes_sent
    }

    /// Ends a frame. If less than a quarter of the slots are free, it frees those that the frame
    /// did not claim. What stays in view keeps its slot, and so is never sent again.
    pub fn end_frame(&mut self) {
        if self.free.len() < self.slots.len() / 4 {
            self.free_unclaimed_slots();
        }
        self.frame = self.frame.wrapping_add(1);
    }

    fn free_unclaimed_slots(&mut self) {
        for (index, state) in self.slots.iter_mut().enumerate() {
            let is_abandoned = state.last_claimed.is_some_and(|frame| frame != self.frame);
            if is_abandoned {
                state.last_claimed = None;
                state.generation = state.generation.wrapping_add(1).max(FIRST_GENERATION);
                self.free.push(index as u32);
            }
        }
    }

    /// Doubles the number of slots, unless the texture would get too tall.
    fn grow(&mut self) {
        let texel_count = (2 * self.texels.len()).max(MIN_ROWS * ROW_TEXELS);
        if texel_count > MAX_ROWS * ROW_TEXELS {
            return;
        }
        let old_slot_count = self.slots.len();
        let slot_count = texel_count / SLOT_TEXELS;
        let unused = SlotState {
            generation: FIRST_GENERATION,
            last_claimed: None,
        };
        self.texels.resize(texel_count, [0; 4]);
        self.slots.resize(slot_count, unused);
        // In reverse, so that the lowest index is handed out first.
        let new_slots = old_slot_count as u32..slot_count as u32;
        self.free.extend(new_slots.rev());
    }
}
