//! A parameter, a sound that moves, and a spectrum.
//!
//! Dive, and `music/dive.toml` muffles the song, brings in a pad and adds an echo. The drone is one
//! looping voice with a place, on a bus of `mix.toml`. Pause the game to hear that bus go on.

use jam_engine::libm;
use jam_engine::prelude::*;

const LAYERS: [&str; 4] = ["drums", "bass", "pad", "lead"];
/// Where the diver is at the depths 0 and 1.
const SURFACE_Y: f32 = -220.0;
const BOTTOM_Y: f32 = 120.0;
/// The seconds from the surface to the bottom.
const DIVE_SECONDS: f32 = 2.0;
const BANDS: usize = 40;

#[derive(Default)]
struct Mixing {
    depth: f32,
    hum: Option<Voice>,
}

impl Mixing {
    fn diver(&self) -> Vec2 {
        vec2(0.0, SURFACE_Y + (BOTTOM_Y - SURFACE_Y) * self.depth)
    }
}

/// The drone flies from side to side, above the water.
fn drone_at(time: Seconds) -> Vec2 {
    vec2(520.0 * libm::sinf(0.6 * time.to_f32()), -290.0)
}

impl Game for Mixing {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Mixing")
            .assets(assets!("examples/assets"))
            .song("music/dive.toml")
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        let dive = tick.stick().y * tick.dt() / DIVE_SECONDS;
        self.depth = (self.depth + dive).clamp(0.0, 1.0);
        tick.music().set("depth", self.depth);
        tick.listen_from(self.diver());

        let drone = drone_at(tick.time());
        match self.hum {
            None => self.hum = Some(tick.play("hum").place(drone).voice()),
            Some(hum) => {
                tick.voice(hum).place(drone);
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        let screen = view.screen();
        let water = Rect::new(vec2(screen.min.x, SURFACE_Y), screen.max);
        canvas.rect(water).color(Color::SKY.alpha(0.15));
        draw_spectrum(canvas, view);
        draw_layers(canvas, view);

        let drone = drone_at(view.time());
        let loudness = height_of(view.bus_level("machines"));
        let halo = Color::ROSE.alpha(0.3);
        canvas.circle(drone, 90.0 * loudness).color(halo);
        canvas.sprite("drone", drone);
        canvas.sprite("ship", self.diver());

        let mut ui = view.ui(canvas);
        ui.keys(vec2(0.0, 320.0), &[(Pad::Down, "dive"), (Pad::Up, "rise")]);
        let half = screen.size() * vec2(1.0, 0.5);
        ui.touch_area(Anchor::TopLeft.rect(screen.min, half), Pad::Up);
        ui.touch_area(Anchor::BottomRight.rect(screen.max, half), Pad::Down);
    }
}

/// Draws a bar for each band, from the lowest notes on the left to the highest.
fn draw_spectrum(canvas: &mut Canvas, view: &View) {
    let screen = view.screen();
    let width = screen.size().x / BANDS as f32;
    for (band, level) in view.spectrum().bands(BANDS).enumerate() {
        let foot = vec2(screen.min.x + width * (band as f32 + 0.5), screen.max.y);
        let size = vec2(0.8 * width, 420.0 * height_of(level));
        let color = Color::MINT.mix(Color::SKY, band as f32 / BANDS as f32);
        canvas
            .rect(Anchor::Bottom.rect(foot, size))
            .color(color.alpha(0.5));
    }
}

/// Draws each layer's name beside a meter.
fn draw_layers(canvas: &mut Canvas, view: &View) {
    for (row, layer) in LAYERS.into_iter().enumerate() {
        let left = vec2(view.screen().min.x + 130.0, -170.0 + 40.0 * row as f32);
        canvas
            .text(left - vec2(14.0, 0.0), layer)
            .size(26.0)
            .align(Anchor::Right);
        let size = vec2(240.0 * height_of(view.layer_level(layer)), 20.0);
        canvas
            .rect(Anchor::Left.rect(left, size))
            .color(Color::GOLD);
    }
}

/// A level as the ear judges it: 0 at -60 dB, and 1 at full scale.
fn height_of(level: f32) -> f32 {
    (1.0 + 20.0 * level.log10() / 60.0).max(0.0)
}

fn main() -> ExitCode {
    run(Mixing::default())
}
