//! The dawn sky and the hills. All of it is far away, so it is drawn in screen space, and follows
//! the world's camera only a little. A height is measured up from the surface.

use super::animation_time;
use super::ground::{Quality, view_size};
use jam_engine::prelude::*;

/// The backdrop reaches this far below the surface, so that no gap shows behind the grass.
const BELOW_SURFACE: f32 = 20.0;
/// The backdrop shrinks when the view is larger than this.
const SHRINK_FROM_VIEW: f32 = 110.0;
/// The share of the surface's sideways movement on screen that the backdrop follows.
const PARALLAX: f32 = 0.1;
const CLOUD_COUNT: i32 = 5;
/// Where each bird is in its flock.
const FLOCK: [Vec2; 3] = [vec2(0.0, 0.0), vec2(26.0, 12.0), vec2(44.0, -7.0)];

/// The sky's colour at one height.
struct GradientStop {
    height: f32,
    color: u32,
}

#[rustfmt::skip]
const GRADIENT: [GradientStop; 7] = [
    GradientStop { height: -BELOW_SURFACE, color: 0xffe0a3 },
    GradientStop { height: 100.0, color: 0xffdca6 },
    GradientStop { height: 195.0, color: 0xf7b39a },
    GradientStop { height: 300.0, color: 0xb391ac },
    GradientStop { height: 400.0, color: 0x4f6f9c },
    GradientStop { height: 520.0, color: 0x27406e },
    GradientStop { height: 4000.0, color: 0x101a3c },
];

/// A range of hills.
struct Hills {
    /// The mean height of its crest.
    height: f32,
    /// The crest rises and dips by up to 1.5 times this.
    amplitude: f32,
    crest_color: u32,
    foot_color: u32,
}

/// From the farthest to the nearest.
#[rustfmt::skip]
const HILLS: [Hills; 3] = [
    Hills { height: 100.0, amplitude: 15.0, crest_color: 0xd9a0a8, foot_color: 0xe6b1ac },
    Hills { height: 66.0, amplitude: 17.0, crest_color: 0xa888ad, foot_color: 0xb896b0 },
    Hills { height: 30.0, amplitude: 22.0, crest_color: 0x6f74a0, foot_color: 0x7a7ba3 },
];

/// Where the backdrop is on screen in this frame.
struct Backdrop {
    screen: Rect,
    /// The world's origin, on the surface above the seed, in screen space.
    origin: Vec2,
    /// The size of the sun, the clouds and the hills.
    scale: f32,
    /// Scales the heights of the colours and the stars, which spread out to fill a tall sky.
    sky_scale: f32,
    /// The width of the screen and a margin, before `scale`. Clouds and birds wrap round at it.
    width: f32,
    /// In seconds.
    time: f32,
}

/// Draws the backdrop down to where `camera` has the surface. It leaves screen space set.
pub fn draw(canvas: &mut Canvas, camera: &Camera, quality: Quality, time: Seconds) {
    canvas.set_camera(camera);
    let origin = canvas.to_screen(Vec2::ZERO);
    let scale = (SHRINK_FROM_VIEW / view_size(canvas)).clamp(0.3, 1.0);

    canvas.set_camera(&Camera::SCREEN);
    let screen = canvas.visible();
    if origin.y < screen.min.y - BELOW_SURFACE {
        return;
    }
    let sky_height = origin.y - screen.min.y;
    let backdrop = Backdrop {
        screen,
        origin,
        scale,
        sky_scale: scale * (sky_height / 540.0).max(1.0),
        width: screen.size().x / scale + 400.0,
        time: animation_time(time),
    };

    backdrop.draw_gradient(quality, canvas);
    backdrop.draw_stars(canvas);
    backdrop.draw_sun(canvas);
    backdrop.draw_clouds(canvas);
    backdrop.draw_birds(canvas);
    for range in 0..HILLS.len() {
        // The farthest range is too far away for its trees to show.
        if range > 0 {
            backdrop.draw_trees(range, canvas);
        }
        backdrop.draw_hills(range, canvas);
    }
}

impl Backdrop {
    /// Where a point of the backdrop is in screen space.
    fn point(&self, x: f32, height: f32) -> Vec2 {
        vec2(
            x * self.scale + PARALLAX * self.origin.x,
            self.origin.y - height * self.scale,
        )
    }

    /// The y in screen space of a height among the sky's colours and stars.
    fn sky_y(&self, height: f32) -> f32 {
        self.origin.y - height * self.sky_scale
    }

    /// The x of something that has drifted `distance` to the right, and comes back in on the left.
    fn wrap(&self, distance: f32) -> f32 {
        distance % self.width - self.width / 2.0
    }

    fn draw_gradient(&self, quality: Quality, canvas: &mut Canvas) {
        for [lower, upper] in GRADIENT.array_windows() {
            let top_left = vec2(self.screen.min.x, self.sky_y(upper.height));
            let bottom_right = vec2(self.screen.max.x, self.sky_y(lower.height));
            let strip = canvas
                .rect(Rect::new(top_left, bottom_right))
                .gradient(Color::hex(upper.color), Color::hex(lower.color));
            if quality == Quality::Full {
                strip.grainy();
            }
        }
    }

    fn draw_stars(&self, canvas: &mut Canvas) {
        let screen_width = self.screen.size().x;
        for star in 0..(screen_width / 16.0) as i32 {
            let random = |property| ease::scatter([star, property, 0]);
            let x = self.screen.min.x + random(0) * screen_width;
            // The higher a star is above the dawn, the brighter it shows.
            let altitude = random(1);
            let y = self.sky_y(360.0 + 190.0 * altitude);
            let twinkle = 0.6 + 0.4 * (self.time * (0.6 + random(2)) + 9.0 * random(3)).sin();
            canvas
                .circle(vec2(x, y), 0.7 + 0.8 * random(4))
                .color(Color::WHITE.alpha(twinkle * altitude));
        }
    }

    /// Draws two faint halos, and the sun over them.
    fn draw_sun(&self, canvas: &mut Canvas) {
        let center = self.point(-150.0, 118.0);
        let color = Color::hex(0xfff8e0);
        canvas
            .circle(center, 108.0 * self.scale)
            .color(color.alpha(0.1));
        canvas
            .circle(center, 78.0 * self.scale)
            .color(color.alpha(0.16));
        canvas.circle(center, 52.0 * self.scale).color(color);
    }

    fn draw_clouds(&self, canvas: &mut Canvas) {
        for cloud in 0..CLOUD_COUNT {
            let random = |property| ease::scatter([cloud, property, 1]);
            let start = self.width * cloud as f32 / CLOUD_COUNT as f32;
            let speed = 2.0 + 3.0 * random(0);
            let x = self.wrap(start + self.time * speed);
            let height = 130.0 + 110.0 * random(1);
            let sprite = if cloud % 2 == 0 { "cloud-a" } else { "cloud-b" };
            canvas
                .sprite(sprite, self.point(x, height))
                .scale(self.scale * (0.7 + 0.4 * random(2)))
                .alpha(0.7);
        }
    }

    fn draw_birds(&self, canvas: &mut Canvas) {
        let flock_x = self.wrap(self.time * 14.0 + 0.3 * self.width);
        let bob = 5.0 * (self.time * 0.7).sin();
        for (bird, offset) in FLOCK.into_iter().enumerate() {
            let wing_phase = (self.time * 2.2 + bird as f32 * 0.37) % 1.0;
            let sprite = if wing_phase < 0.55 {
                "bird-up"
            } else {
                "bird-down"
            };
            canvas
                .sprite(
                    sprite,
                    self.point(flock_x + offset.x, 150.0 + offset.y + bob),
                )
                .scale(0.6 * self.scale)
                .color(Color::hex(0x7a5a86));
        }
    }

    /// The point at `x` on the crest of the range with this index: a long wave plus a short one.
    fn crest(&self, range: usize, x: f32) -> Vec2 {
        let hills = &HILLS[range];
        let phase = 2.1 * range as f32;
        let wave = (x * 0.0052 + 1.7 + phase).sin() + 0.5 * (x * 0.0121 + 3.0 * phase).sin();
        self.point(x, hills.height + hills.amplitude * wave)
    }

    /// The numbers of the points along a crest, and of the places for trees. 0 is in the middle.
    fn steps_across(&self) -> std::ops::RangeInclusive<i32> {
        let steps_each_way = (self.width / 40.0) as i32;
        -steps_each_way..=steps_each_way
    }

    /// Draws small trees along the crest of the range with this index.
    fn draw_trees(&self, range: usize, canvas: &mut Canvas) {
        let color = Color::hex(HILLS[range].crest_color) * Color::hex(0xb4bcc8);
        let range_scale = self.scale * (0.25 + 0.1 * range as f32);
        for tree in self.steps_across() {
            // Three neighbours share one of the two numbers, so the trees stand in groves.
            let grove_chance = ease::scatter([tree / 3, range as i32, 2]);
            let own_chance = ease::scatter([tree, range as i32, 3]);
            if grove_chance * own_chance > 0.45 {
                let foot = self.crest(range, tree as f32 * 15.0) + vec2(0.0, 2.0);
                let size = 0.7 + 0.6 * ease::scatter([tree, 0, 4]);
                canvas
                    .sprite("far-tree", foot)
                    .scale(range_scale * size)
                    .color(color);
            }
        }
    }

    /// Draws the range with this index.
    fn draw_hills(&self, range: usize, canvas: &mut Canvas) {
        // It reaches down only as far as the range in front of it can dip.
        let foot_height = match HILLS.get(range + 1) {
            Some(nearer) => nearer.height - 1.5 * nearer.amplitude,
            None => -BELOW_SURFACE,
        };
        let ribs = self.steps_across().map(|step| {
            let x = step as f32 * 20.0;
            let crest = self.crest(range, x);
            [crest, self.point(x, foot_height).max(crest)]
        });
        let hills = &HILLS[range];
        canvas
            .band(ribs)
            .gradient(Color::hex(hills.crest_color), Color::hex(hills.foot_color));
    }
}
