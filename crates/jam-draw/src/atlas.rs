//! The texture atlas: pages that hold every sprite and glyph at the sizes they have been drawn at.
//!
//! Nothing is ever removed from a page. When the pages pile up, the whole atlas is cleared, and
//! what is still in use is rasterised again.

use crate::art::Bitmap;
use crate::gpu::Gpu;
use etagere::{AtlasAllocator, size2};
use glam::{UVec2, Vec2, uvec2};
use jam_2d::Rect;

/// A page's side: the largest texture that WebGL2 promises.
const PAGE_SIDE: u32 = 2048;
/// The width of the border around each bitmap, which keeps its neighbours from bleeding into it.
const BORDER: u32 = 1;
/// The side of the white spot in the corner of every page. A shape samples it, and so can share a
/// draw call with sprites.
const WHITE_SIDE: u32 = 4;

/// The longest side of a bitmap, which leaves room for its border and the white spot.
pub(crate) const MAX_SIDE: u32 = PAGE_SIDE - 16;
/// One pixel of a page, in texture coordinates.
pub(crate) const TEXEL: f32 = 1.0 / PAGE_SIDE as f32;
/// The texture coordinates of the middle of the white spot.
pub(crate) const WHITE_UV: Vec2 = Vec2::splat(WHITE_SIDE as f32 / 2.0 * TEXEL);

/// Where a bitmap lies in the atlas.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    pub page: usize,
    /// Its texture coordinates, without the border.
    pub uv: Rect,
}

pub(crate) struct Atlas {
    gpu: Gpu,
    /// The layout of each page's bind groups.
    pub layout: wgpu::BindGroupLayout,
    /// Never empty.
    pages: Vec<Page>,
    /// More pages than this mean that most of what they hold is no longer drawn. `None` if it has
    /// not been set since the atlas was cleared.
    page_limit: Option<usize>,
}

impl Atlas {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = create_layout(&gpu.device);
        Self {
            gpu: gpu.clone(),
            pages: vec![Page::new(gpu, &layout)],
            layout,
            page_limit: None,
        }
    }

    /// Binds a page for `canvas.wgsl`.
    pub fn bind_group(&self, page: usize, pixelated: bool) -> &wgpu::BindGroup {
        if pixelated {
            &self.pages[page].pixelated
        } else {
            &self.pages[page].smooth
        }
    }

    /// Whether it is time to [`clear`](Self::clear). Ask between frames.
    pub fn needs_clearing(&mut self) -> bool {
        // The first frame after a clear shows how many pages a frame needs. Clear again at twice
        // that many, but always allow two.
        let page_count = self.pages.len();
        let limit = *self.page_limit.get_or_insert((2 * page_count - 1).max(2));
        page_count > limit
    }

    /// Forgets every bitmap. All regions become invalid.
    pub fn clear(&mut self) {
        self.pages.clear();
        self.pages.push(Page::new(&self.gpu, &self.layout));
        self.page_limit = None;
    }

    /// Copies `bitmap` in, with a transparent border. Its sides must be no longer than
    /// [`MAX_SIDE`].
    pub fn insert(&mut self, bitmap: &Bitmap) -> Option<Region> {
        self.place(bitmap, BORDER)
    }

    /// The same for a bitmap whose outermost pixels are its border already.
    pub fn insert_bordered(&mut self, bitmap: &Bitmap) -> Option<Region> {
        let mut region = self.place(bitmap, 0)?;
        region.uv = region.uv.grown(-(BORDER as f32) * TEXEL);
        Some(region)
    }

    /// Copies `bitmap` to the first page that has room, or else to a new one. It keeps `margin`
    /// free on every side.
    fn place(&mut self, bitmap: &Bitmap, margin: u32) -> Option<Region> {
        for (index, page) in self.pages.iter_mut().enumerate() {
            if let Some(uv) = page.insert(&self.gpu, bitmap, margin) {
                return Some(Region { page: index, uv });
            }
        }
        let index = self.pages.len();
        self.pages.push(Page::new(&self.gpu, &self.layout));
        let uv = self.pages[index].insert(&self.gpu, bitmap, margin)?;
        Some(Region { page: index, uv })
    }
}

struct Page {
    /// Keeps track of the free space.
    allocator: AtlasAllocator,
    texture: wgpu::Texture,
    /// The texture with linear filtering.
    smooth: wgpu::BindGroup,
    /// The texture with nearest-neighbour filtering.
    pixelated: wgpu::BindGroup,
}

impl Page {
    /// A page that is transparent but for the white spot.
    fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        let texture = gpu.create_texture(
            UVec2::splat(PAGE_SIDE),
            wgpu::TextureFormat::Rgba8Unorm,
            wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        );
        let view = texture.create_view(&Default::default());
        let mut page = Self {
            allocator: AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32)),
            texture,
            smooth: create_bind_group(&gpu.device, layout, &view, wgpu::FilterMode::Linear),
            pixelated: create_bind_group(&gpu.device, layout, &view, wgpu::FilterMode::Nearest),
        };

        // The first allocation is always in the corner.
        let white_size = UVec2::splat(WHITE_SIDE);
        let white_pixels = [[255; 4]; (WHITE_SIDE * WHITE_SIDE) as usize];
        page.allocate(white_size);
        page.write(gpu, UVec2::ZERO, white_size, &white_pixels);
        page
    }

    /// Copies `bitmap` in, if there is room. Returns its texture coordinates.
    fn insert(&mut self, gpu: &Gpu, bitmap: &Bitmap, margin: u32) -> Option<Rect> {
        let top_left = self.allocate(bitmap.size + 2 * margin)? + margin;
        let bottom_right = top_left + bitmap.size;
        self.write(gpu, top_left, bitmap.size, &bitmap.pixels);
        Some(Rect::new(
            top_left.as_vec2() * TEXEL,
            bottom_right.as_vec2() * TEXEL,
        ))
    }

    /// Reserves a rectangle of `size`, if there is room. Returns its top left corner.
    fn allocate(&mut self, size: UVec2) -> Option<UVec2> {
        let size = size2(size.x as i32, size.y as i32);
        let corner = self.allocator.allocate(size)?.rectangle.min;
        Some(uvec2(corner.x as u32, corner.y as u32))
    }

    fn write(&self, gpu: &Gpu, top_left: UVec2, size: UVec2, pixels: &[[u8; 4]]) {
        let destination = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d {
                x: top_left.x,
                y: top_left.y,
                z: 0,
            },
            ..self.texture.as_image_copy()
        };
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(size.x * 4),
            ..Default::default()
        };
        let extent = wgpu::Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: 1,
        };
        gpu.queue
            .write_texture(destination, pixels.as_flattened(), layout, extent);
    }
}

/// A texture and its sampler, as `canvas.wgsl` declares them.
fn create_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let texture = wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty: wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        },
        count: None,
    };
    let sampler = wgpu::BindGroupLayoutEntry {
        binding: 1,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty: wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        count: None,
    };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("atlas"),
        entries: &[texture, sampler],
    })
}

fn create_bind_group(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    view: &wgpu::TextureView,
    filter: wgpu::FilterMode,
) -> wgpu::BindGroup {
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: filter,
        min_filter: filter,
        ..Default::default()
    });
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("atlas"),
        layout,
        entries: &[
            wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(view),
            },
            wgpu::BindGroupEntry {
                binding: 1,
                resource: wgpu::BindingResource::Sampler(&sampler),
            },
        ],
    })
}
