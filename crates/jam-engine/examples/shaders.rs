//! Shaders of your own on a shape, a sprite and the whole frame, beside a flash and an outline.
//!
//! The shaders are in `assets/shaders`. Change one and save it while this runs.

use jam_engine::prelude::*;

/// How far down the screen the lake begins, from 0 to 1.
const SHORE: f32 = 0.7;
const SPRITE_SCALE: f32 = 3.5;

#[derive(Default)]
struct Shaders {
    /// When the drone on the right was last hit.
    hit_at: Option<Seconds>,
}

impl Game for Shaders {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Shaders")
            .assets(assets!("examples/assets"))
            .song("music/pulse.toml")
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        for _ in tick.every(Beats(1.0)) {
            self.hit_at = Some(tick.time());
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        let screen = canvas.visible();
        canvas
            .rect(screen)
            .gradient(Color::hex(0x080a24), Color::hex(0x2b3a78))
            .shader("aurora", []);
        let shore_y = screen.min.y + SHORE * screen.size().y;
        draw_hills(canvas, shore_y);

        // It burns away and comes back in every eight beats.
        let gone = ease::arc((view.beat() / 8.0).phase());
        let place = |x: f32| vec2(x, shore_y - 110.0);
        canvas
            .sprite("ship", place(-320.0))
            .scale(SPRITE_SCALE)
            .outline(6.0, Color::GOLD);
        canvas
            .sprite("drone", place(0.0))
            .scale(SPRITE_SCALE)
            .shader("burn", [0.6 * gone]);
        canvas
            .sprite("drone", place(320.0))
            .scale(SPRITE_SCALE)
            .flash(self.hit_at, Color::WHITE);

        // This sees all that is above, and nothing that follows.
        canvas.effects().shader("lake", [SHORE]);
        for (x, label) in [(-320.0, "outline"), (0.0, "burn.wgsl"), (320.0, "flash")] {
            canvas.text(vec2(x, screen.max.y - 40.0), label);
        }
    }
}

fn draw_hills(canvas: &mut Canvas, shore_y: f32) {
    let screen = canvas.visible();
    let ribs = (0..=80).map(|step| {
        let x = screen.min.x + screen.size().x * step as f32 / 80.0;
        let height = 45.0 + 22.0 * (x / 110.0).sin() + 12.0 * (x / 43.0).sin();
        [vec2(x, shore_y - height), vec2(x, shore_y)]
    });
    canvas.band(ribs).color(Color::hex(0x0b0e26));
}

fn main() -> ExitCode {
    run(Shaders::default())
}
