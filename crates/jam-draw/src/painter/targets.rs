//! The textures that passes draw on. They are kept from frame to frame, and found by their size.

use crate::gpu::Gpu;
use glam::UVec2;
use jam_trail::TrailRenderer;

/// A texture that no frame has used for this many is freed. Until then, an effect that comes and
/// goes, such as a flash, finds its texture again.
const IDLE_FRAMES: u32 = 600;

/// Things of various sizes, of which each frame takes some.
struct Pool<T> {
    /// Those that this frame has taken come first, in the order in which it took them.
    slots: Vec<Slot<T>>,
    taken: usize,
    /// Whether this frame has needed something new.
    has_grown: bool,
}

struct Slot<T> {
    size: UVec2,
    idle_frames: u32,
    item: T,
}

impl<T> Pool<T> {
    fn new() -> Self {
        Self {
            slots: Vec::new(),
            taken: 0,
            has_grown: false,
        }
    }

    /// Takes something of `size` that this frame has not taken yet.
    fn take(&mut self, size: UVec2, create: impl FnOnce() -> T) {
        let mut free = self.taken..self.slots.len();
        let found = free.find(|&index| self.slots[index].size == size);
        let index = found.unwrap_or_else(|| {
            self.has_grown = true;
            self.slots.push(Slot {
                size,
                idle_frames: 0,
                item: create(),
            });
            self.slots.len() - 1
        });
        self.slots[index].idle_frames = 0;
        self.slots.swap(self.taken, index);
        self.taken += 1;
    }

    /// What this frame has taken of `size`.
    fn find_taken(&self, size: UVec2) -> Option<&T> {
        let mut taken = self.slots[..self.taken].iter();
        taken.find(|slot| slot.size == size).map(|slot| &slot.item)
    }

    fn end_frame(&mut self) {
        // A layer that changes size in every frame must not leave a texture behind each time.
        if self.has_grown {
            self.slots.truncate(self.taken);
        }
        for slot in &mut self.slots[self.taken..] {
            slot.idle_frames += 1;
        }
        self.slots.retain(|slot| slot.idle_frames < IDLE_FRAMES);
        self.taken = 0;
        self.has_grown = false;
    }
}

/// An offscreen texture.
pub(super) struct ColorTarget {
    pub view: wgpu::TextureView,
    /// The texture with linear filtering.
    smooth: wgpu::BindGroup,
    /// The texture with nearest-neighbour filtering.
    pixelated: wgpu::BindGroup,
}

impl ColorTarget {
    pub fn bind_group(&self, pixelated: bool) -> &wgpu::BindGroup {
        if pixelated {
            &self.pixelated
        } else {
            &self.smooth
        }
    }
}

pub(super) struct Targets {
    factory: Factory,
    colors: Pool<ColorTarget>,
    /// Depth and stencil attachments, which translucent trails need. Passes of one size share one.
    depths: Pool<wgpu::TextureView>,
}

impl Targets {
    /// For textures of `format`, which are bound with `layout` as the atlas's pages are.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, layout: &wgpu::BindGroupLayout) -> Self {
        let sampler = |filter| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            })
        };
        Self {
            factory: Factory {
                gpu: gpu.clone(),
                format,
                layout: layout.clone(),
                linear: sampler(wgpu::FilterMode::Linear),
                nearest: sampler(wgpu::FilterMode::Nearest),
            },
            colors: Pool::new(),
            depths: Pool::new(),
        }
    }

    /// Gets ready for a frame of `frame_size`, whose offscreen passes have `pass_sizes`.
    pub fn begin_frame(&mut self, frame_size: UVec2, pass_sizes: impl Iterator<Item = UVec2>) {
        self.take_depth(frame_size);
        for size in pass_sizes {
            self.colors.take(size, || self.factory.color(size));
            self.take_depth(size);
        }
    }

    fn take_depth(&mut self, size: UVec2) {
        if self.depths.find_taken(size).is_none() {
            self.depths.take(size, || self.factory.depth(size));
        }
    }

    /// The texture of this frame's pass number `index`.
    pub fn color(&self, index: usize) -> &ColorTarget {
        &self.colors.slots[index].item
    }

    /// The attachment for this frame's passes of `size`.
    pub fn depth(&self, size: UVec2) -> &wgpu::TextureView {
        let depth = self.depths.find_taken(size);
        depth.expect("`begin_frame` was given every size")
    }

    /// Frees what is no longer needed.
    pub fn end_frame(&mut self) {
        self.colors.end_frame();
        self.depths.end_frame();
    }
}

/// All that it takes to make a target.
struct Factory {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    layout: wgpu::BindGroupLayout,
    linear: wgpu::Sampler,
    nearest: wgpu::Sampler,
}

impl Factory {
    fn color(&self, size: UVec2) -> ColorTarget {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let texture = self.gpu.create_texture(size, self.format, usage);
        let view = texture.create_view(&Default::default());
        ColorTarget {
            smooth: self.bind_group(&view, &self.linear),
            pixelated: self.bind_group(&view, &self.nearest),
            view,
        }
    }

    fn depth(&self, size: UVec2) -> wgpu::TextureView {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        let format = TrailRenderer::DEPTH_FORMAT;
        let texture = self.gpu.create_texture(size, format, usage);
        texture.create_view(&Default::default())
    }

    fn bind_group(&self, view: &wgpu::TextureView, sampler: &wgpu::Sampler) -> wgpu::BindGroup {
        let entries = [
            wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(view),
            },
            wgpu::BindGroupEntry {
                binding: 1,
                resource: wgpu::BindingResource::Sampler(sampler),
            },
        ];
        let descriptor = wgpu::BindGroupDescriptor {
            label: Some("layer"),
            layout: &self.layout,
            entries: &entries,
        };
        self.gpu.device.create_bind_group(&descriptor)
    }
}

#[cfg(test)]
mod tests {
    use super::{IDLE_FRAMES, Pool};
    use glam::UVec2;

    /// Takes a square of each side. Returns how many had to be made.
    fn frame(pool: &mut Pool<()>, sides: &[u32]) -> usize {
        let mut made = 0;
        for &side in sides {
            pool.take(UVec2::splat(side), || made += 1);
        }
        pool.end_frame();
        made
    }

    #[test]
    fn a_texture_is_used_again_in_any_order_and_after_a_pause() {
        let mut pool = Pool::new();
        assert_eq!(frame(&mut pool, &[8, 8, 4]), 3);
        assert_eq!(frame(&mut pool, &[]), 0);
        assert_eq!(frame(&mut pool, &[4, 8, 8]), 0);
    }

    #[test]
    fn neither_a_growing_layer_nor_an_idle_one_keeps_memory() {
        let mut pool = Pool::new();
        for side in 1..100 {
            frame(&mut pool, &[side]);
            assert_eq!(pool.slots.len(), 1);
        }
        for _ in 0..IDLE_FRAMES {
            frame(&mut pool, &[]);
        }
        assert_eq!(pool.slots.len(), 0);
    }
}
