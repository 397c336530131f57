//! The dawn, the hills and the grass.

use jam_engine::prelude::*;

/// From the horizon up: each height in screen space, and its colour.
const SKY: [(f32, u32); 7] = [
    (-20.0, 0xffe0a3),
    (100.0, 0xffdca6),
    (195.0, 0xf7b39a),
    (300.0, 0xb391ac),
    (400.0, 0x4f6f9c),
    (520.0, 0x27406e),
    (4000.0, 0x101a3c),
];
/// From the farthest: height, how much it rolls, and its colours at the crest and the foot.
const HILLS: [(f32, f32, u32, u32); 3] = [
    (100.0, 15.0, 0xd9a0a8, 0xe6b1ac),
    (66.0, 17.0, 0xa888ad, 0xb896b0),
    (30.0, 22.0, 0x6f74a0, 0x7a7ba3),
];

/// Draws in screen space, since all of it is far away, down to where `camera` has the ground.
pub fn draw(canvas: &mut Canvas, camera: &Camera, time: Seconds) {
    canvas.set_camera(camera);
    let (origin, far) = (
        canvas.to_screen(Vec2::ZERO),
        (110.0 / canvas.visible().size().min_element()).clamp(0.3, 1.0),
    );
    canvas.set_camera(&Camera::SCREEN);
    let (screen, time) = (canvas.visible(), (time.0 % 3600.0) as f32);
    if origin.y < screen.min.y - 20.0 {
        return;
    }
    // The taller the sky, the further its colours are spread.
    let spread = far * ((origin.y - screen.min.y) / 540.0).max(1.0);
    for pair in SKY.windows(2) {
        let band = Rect::new(
            vec2(screen.min.x, origin.y - pair[1].0 * spread),
            vec2(screen.max.x, origin.y - pair[0].0 * spread),
        );
        canvas
            .rect(band)
            .gradient(Color::hex(pair[1].1), Color::hex(pair[0].1))
            .grainy();
    }
    let at = |x: f32, height: f32| vec2(x * far + 0.1 * origin.x, origin.y - height * far);
    for star in 0..(screen.size().x / 16.0) as i32 {
        let roll = |salt| ease::scatter([star, salt, 0]);
        let twinkle = 0.6 + 0.4 * (time * (0.6 + roll(2)) + 9.0 * roll(3)).sin();
        let place = vec2(
            screen.min.x + roll(0) * screen.size().x,
            origin.y - (360.0 + 190.0 * roll(1)) * spread,
        );
        canvas
            .circle(place, 0.7 + 0.8 * roll(4))
            .color(Color::WHITE.alpha(twinkle * roll(1)));
    }
    for (radius, alpha) in [(108.0, 0.1), (78.0, 0.16), (52.0, 1.0)] {
        canvas
            .circle(at(-150.0, 118.0), radius * far)
            .color(Color::hex(0xfff8e0).alpha(alpha));
    }
    let lap = screen.size().x / far + 400.0;
    for cloud in 0..5 {
        let roll = |salt| ease::scatter([cloud, salt, 1]);
        let x = (lap * cloud as f32 / 5.0 + time * (2.0 + 3.0 * roll(0))) % lap - lap / 2.0;
        canvas
            .sprite(
                ["cloud-a", "cloud-b"][cloud as usize % 2],
                at(x, 130.0 + 110.0 * roll(1)),
            )
            .scale(far * (0.7 + 0.4 * roll(2)))
            .alpha(0.7);
    }
    for (bird, offset) in [vec2(0.0, 0.0), vec2(26.0, 12.0), vec2(44.0, -7.0)]
        .into_iter()
        .enumerate()
    {
        let name = if (time * 2.2 + bird as f32 * 0.37) % 1.0 < 0.55 {
            "bird-up"
        } else {
            "bird-down"
        };
        let x = (time * 14.0 + 0.3 * lap) % lap - lap / 2.0;
        canvas
            .sprite(
                name,
                at(x + offset.x, 150.0 + offset.y + 5.0 * (time * 0.7).sin()),
            )
            .scale(0.6 * far)
            .color(Color::hex(0x7a5a86));
    }
    for (range, (height, roll, crest, foot)) in HILLS.into_iter().enumerate() {
        let seed = 2.1 * range as f32;
        let top = |x: f32| {
            at(
                x,
                height
                    + roll
                        * ((x * 0.0052 + 1.7 + seed).sin() + 0.5 * (x * 0.0121 + 3.0 * seed).sin()),
            )
        };
        let steps = (lap / 40.0) as i32;
        for tree in (-steps..=steps).filter(|&tree| {
            range > 0
                && ease::scatter([tree / 3, range as i32, 2])
                    * ease::scatter([tree, range as i32, 3])
                    > 0.45
        }) {
            let size =
                far * (0.25 + 0.1 * range as f32) * (0.7 + 0.6 * ease::scatter([tree, 0, 4]));
            canvas
                .sprite("far-tree", top(tree as f32 * 15.0) + vec2(0.0, 2.0))
                .scale(size)
                .color(Color::hex(crest) * Color::hex(0xb4bcc8));
        }
        // Each range reaches down only as far as the next can dip.
        let depth = HILLS
            .get(range + 1)
            .map_or(-20.0, |next| next.0 - 1.5 * next.1);
        let ribs = (-steps..=steps)
            .map(|step| step as f32 * 20.0)
            .map(|x| [top(x), at(x, depth).max(top(x))]);
        canvas
            .band(ribs)
            .gradient(Color::hex(crest), Color::hex(foot));
    }
}

/// The surface, under the current camera.
pub fn draw_turf(canvas: &mut Canvas, time: Seconds) {
    let area = canvas.visible();
    // From afar the grass is drawn larger, in steps that it grows into.
    let zoom = (area.size().min_element() / 70.0).max(1.0);
    let (size, time) = (zoom.log2().floor().exp2(), (time.0 % 3600.0) as f32);
    if area.min.y > 2.0 * zoom {
        return;
    }
    let lie = |x: f32| 0.3 * (x * 0.09).sin() * (x * 0.05).sin();
    let steps = |length: f32| {
        (area.min.x / length).floor() as i32 - 1..=(area.max.x / length).ceil() as i32 + 1
    };
    let ribs = steps(0.45 * size).map(|step| {
        let (x, tooth) = (
            step as f32 * 0.45 * size,
            0.1 + 0.45 * (step % 2).abs() as f32 * (0.4 + ease::scatter([step, 0, 5])),
        );
        [
            vec2(x, lie(x) - 0.25 * zoom),
            vec2(x, lie(x) + (0.45 + tooth) * zoom),
        ]
    });
    canvas
        .band(ribs)
        .gradient(Color::hex(0x4f9455), Color::hex(0x2f6a4c));
    for step in steps(0.6 * size) {
        let (roll, x) = (
            |salt| ease::scatter([step, salt, 6]),
            step as f32 * 0.6 * size,
        );
        let name = if roll(0) < 0.1 {
            "grass-c"
        } else {
            ["grass-a", "grass-b"][usize::from(roll(1) < 0.5)]
        };
        let wind = 0.14 * (time * 1.6 - x * 0.25).sin() + 0.06 * (time * 2.9 + 6.0 * roll(2)).sin();
        // It is shorter about the seed, so that the sprout shows.
        let scale = zoom
            * (0.02 + 0.016 * roll(3))
            * (0.5 + x.abs() / 5.0).min(1.0)
            * if name == "grass-c" { 1.25 } else { 1.0 };
        canvas
            .sprite(name, vec2(x, lie(x) + 0.15 * zoom * roll(4)))
            .scale(scale)
            .rotate(wind)
            .flip(roll(5) < 0.5);
    }
}
