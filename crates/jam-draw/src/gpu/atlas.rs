//! Texture pages that hold every sprite and glyph at the sizes they have been drawn at.

use super::Gpu;
use crate::art::Bitmap;
use etagere::{AtlasAllocator, size2};
use glam::{UVec2, Vec2, uvec2};
use jam_2d::Rect;

/// A page's side: the largest texture that WebGL2 promises.
const PAGE: u32 = 2048;
/// The longest side of a picture, which leaves room for its border and the white spot.
pub(crate) const MAX_SIDE: u32 = PAGE - 16;
/// The middle of the white spot in the corner of every page, which lets shapes share a draw call with sprites.
pub(crate) const WHITE: Vec2 = Vec2::splat(2.0 / PAGE as f32);
/// One pixel of a page.
pub(crate) const TEXEL: f32 = 1.0 / PAGE as f32;

/// Where a picture lies. It has a transparent border one pixel wide around `uv`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    pub page: usize,
    pub uv: Rect,
}

struct Page {
    space: AtlasAllocator,
    texture: wgpu::Texture,
    /// Smooth, and pixelated.
    groups: [wgpu::BindGroup; 2],
}

pub(crate) struct Atlas {
    gpu: Gpu,
    pub layout: wgpu::BindGroupLayout,
    pages: Vec<Page>,
    /// More pages than this mean that most of what they hold is no longer drawn.
    tolerated: usize,
    is_fresh: bool,
}

impl Atlas {
    pub fn new(gpu: &Gpu) -> Self {
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        };
        let entries = &[
            entry(0, texture),
            entry(
                1,
                wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            ),
        ];
        let layout = gpu
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some("atlas"),
                entries,
            });
        let mut atlas = Self {
            gpu: gpu.clone(),
            layout,
            pages: Vec::new(),
            tolerated: 1,
            is_fresh: true,
        };
        atlas.add_page();
        atlas
    }

    pub fn bind_group(&self, page: usize, pixelated: bool) -> &wgpu::BindGroup {
        &self.pages[page].groups[usize::from(pixelated)]
    }

    /// Whether it is time to [`clear`](Self::clear). Ask between frames.
    pub fn is_cluttered(&mut self) -> bool {
        if std::mem::take(&mut self.is_fresh) {
            self.tolerated = 2 * self.pages.len() - 1 + usize::from(self.pages.len() == 1);
        }
        self.pages.len() > self.tolerated
    }

    pub fn clear(&mut self) {
        self.pages.clear();
        self.add_page();
        self.is_fresh = true;
    }

    /// `bitmap` must be no larger than `MAX_SIDE`.
    pub fn insert(&mut self, bitmap: &Bitmap) -> Option<Placed> {
        let wanted = size2(bitmap.size.x as i32 + 2, bitmap.size.y as i32 + 2);
        let fits = |(index, page): (usize, &mut Page)| {
            Some((index, page.space.allocate(wanted)?.rectangle.min))
        };
        let (page, corner) = self
            .pages
            .iter_mut()
            .enumerate()
            .find_map(fits)
            .or_else(|| {
                self.add_page();
                self.pages.iter_mut().enumerate().next_back().and_then(fits)
            })?;
        let corner = uvec2(corner.x as u32, corner.y as u32) + 1;
        self.write(page, corner, bitmap.size, &bitmap.pixels);
        Some(Placed {
            page,
            uv: Rect::new(
                corner.as_vec2() * TEXEL,
                (corner + bitmap.size).as_vec2() * TEXEL,
            ),
        })
    }

    fn write(&self, page: usize, corner: UVec2, size: UVec2, pixels: &[[u8; 4]]) {
        let origin = wgpu::Origin3d {
            x: corner.x,
            y: corner.y,
            z: 0,
        };
        self.gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin,
                ..self.pages[page].texture.as_image_copy()
            },
            pixels.as_flattened(),
            wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(size.x * 4),
                ..Default::default()
            },
            wgpu::Extent3d {
                width: size.x,
                height: size.y,
                depth_or_array_layers: 1,
            },
        );
    }

    fn add_page(&mut self) {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture = self
            .gpu
            .texture(UVec2::splat(PAGE), wgpu::TextureFormat::Rgba8Unorm, usage);
        let view = texture.create_view(&Default::default());
        let groups = [wgpu::FilterMode::Linear, wgpu::FilterMode::Nearest].map(|filter| {
            let sampler = self.gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            });
            let entries = &[
                wgpu::BindGroupEntry {
                    binding: 0,
                    resource: wgpu::BindingResource::TextureView(&view),
                },
                wgpu::BindGroupEntry {
                    binding: 1,
                    resource: wgpu::BindingResource::Sampler(&sampler),
                },
            ];
            self.gpu
                .device
                .create_bind_group(&wgpu::BindGroupDescriptor {
                    label: Some("atlas"),
                    layout: &self.layout,
                    entries,
                })
        });
        let mut space = AtlasAllocator::new(size2(PAGE as i32, PAGE as i32));
        space.allocate(size2(4, 4));
        self.pages.push(Page {
            space,
            texture,
            groups,
        });
        self.write(
            self.pages.len() - 1,
            UVec2::ZERO,
            UVec2::splat(4),
            &[[255; 4]; 16],
        );
    }
}
