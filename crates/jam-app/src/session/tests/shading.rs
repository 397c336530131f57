//! Shaders and pixel art, in a whole game.

use super::probe::Probe;
use super::rig::Rig;
use crate::input::Event;
use crate::session::ImageKind;
use crate::session::tester::{TestScreen, Tester};
use crate::{Game, Setup, View};
use glam::{UVec2, Vec2, uvec2, vec2};
use jam_draw::jam_trail::{Material, Trail};
use jam_draw::{Camera, Canvas, Color, Gpu, Image, Painter, Rect};
use jam_sim::{Control, Pad, Tick};

const RESOLUTION: UVec2 = uvec2(320, 180);
const CAMERA: Camera = Camera::new(vec2(160.0, 90.0), vec2(320.0, 180.0));

/// Has the probe's song and assets. It draws a glowing trail, and then shades the frame.
struct Shaded;

impl Game for Shaded {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        let assets = Probe::setup().info.assets.unwrap();
        Setup::new("Shaded")
            .assets(assets)
            .song("song.toml")
            .trail_style(Material::glow())
    }

    fn draw(&self, canvas: &mut Canvas, _view: &View) {
        canvas.trail(&Trail::new()).material(Material::glow());
        canvas.effects().bloom(1.0).shader("look", []);
    }
}

/// Marks the pixel of the art that the pointer is on, and has a button.
#[derive(Default)]
struct Pointing {
    pixel: Vec2,
    presses: usize,
}

impl Game for Pointing {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Pointing").pixel_art(RESOLUTION)
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        self.pixel = CAMERA.to_world(tick.pointer(), CAMERA.size).floor();
        self.presses += usize::from(tick.pressed(Pad::B));
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        canvas.set_camera(&CAMERA);
        let pixel = Rect::new(self.pixel, self.pixel + 1.0);
        canvas.rect(pixel).color(Color::hex(0xff0000));

        let corner = view.safe_area().max - vec2(150.0, 80.0);
        let area = Rect::centered(corner, vec2(240.0, 100.0));
        view.ui(canvas).button(area, "Go", Pad::B);
    }
}

fn shader_returning(color: &str) -> String {
    format!("fn shade(pixel: Pixel) -> vec4f {{\n    return {color};\n}}\n")
}

/// A running [`Shaded`], whose shader returns `color`.
fn shaded_rig(color: &str) -> Rig {
    let rig = Rig::new();
    std::fs::write(rig.path("assets/look.wgsl"), shader_returning(color)).unwrap();
    rig.relaunch_as(Shaded, Default::default(), None)
}

fn frame(rig: &mut Rig, painter: &mut Painter, size: UVec2) -> Image {
    rig.session.animate(size);
    rig.session.paint(painter, size, ImageKind::Frame);
    painter.capture().wait().unwrap()
}

/// The colour near the top of a new frame, which a mistake's banner does not reach.
fn top_color(rig: &mut Rig, painter: &mut Painter) -> [u8; 4] {
    frame(rig, painter, uvec2(640, 360)).pixel(320, 100)
}

#[test]
fn a_saved_shader_is_used_and_a_broken_one_names_its_line_and_keeps_the_last_good() {
    let mut rig = shaded_rig("vec4f(1.0, 0.0, 0.0, 1.0)");
    let mut painter = rig.painter(&Gpu::headless().unwrap());
    assert_eq!(top_color(&mut rig, &mut painter), [255, 0, 0, 255]);

    let blue = shader_returning("vec4f(0.0, 0.0, 1.0, 1.0)");
    rig.save_asset("look.wgsl", &blue);
    assert_eq!(top_color(&mut rig, &mut painter), [0, 0, 255, 255]);

    rig.save_asset("look.wgsl", &shader_returning("pixel.colour"));
    assert_eq!(top_color(&mut rig, &mut painter), [0, 0, 255, 255]);
    assert!(
        rig.mistake().starts_with("look.wgsl:2: "),
        "{}",
        rig.mistake()
    );

    rig.save_asset("look.wgsl", &shader_returning("vec4f(1.0)"));
    assert_eq!(top_color(&mut rig, &mut painter), [255; 4]);
    assert_eq!(rig.mistake(), "");
}

#[test]
fn a_shader_gets_the_beat_and_the_bar_of_the_song() {
    let mut rig = shaded_rig("vec4f(pixel.beat, pixel.bar, pixel.beat_in_bar, 10.0) / 10.0");
    let mut painter = rig.painter(&Gpu::headless().unwrap());
    rig.wait(2.5);

    let [beat, bar, beat_in_bar, _] =
        top_color(&mut rig, &mut painter).map(|byte| f64::from(byte) / 25.5);

    // The song has two beats a second, and four in a bar. This is its second bar.
    let heard = 2.0 * rig.session.frame_time.0;
    assert!((4.0..8.0).contains(&heard), "{heard}");
    assert!((beat - heard).abs() < 0.05, "{beat}");
    assert!((bar - (1.0 + heard / 4.0)).abs() < 0.05, "{bar}");
    assert!((beat_in_bar - (heard - 4.0)).abs() < 0.05, "{beat_in_bar}");
}

#[test]
fn no_frame_compiles_what_the_game_has_declared() {
    let mut rig = shaded_rig("pixel.color");
    let mut painter = rig.painter(&Gpu::headless().unwrap());
    rig.session.prepare(&mut painter);

    for _ in ["playing", "in the menu"] {
        frame(&mut rig, &mut painter, uvec2(640, 360));
        assert_eq!(painter.stats().pipelines_compiled, 0);
        rig.tap(&[Control::Escape]);
    }
}

#[test]
fn the_pointer_finds_the_pixel_of_the_art_that_is_under_it() {
    let mut rig = Rig::new().relaunch_as(Pointing::default(), Default::default(), None);
    let mut painter = rig.painter(&Gpu::headless().unwrap());
    // Each has bars, and so a screen space that is not the art's.
    for window in [uvec2(900, 700), uvec2(700, 1200)] {
        frame(&mut rig, &mut painter, window);
        for from_middle in [vec2(-300.5, -150.5), vec2(0.5, 0.5), vec2(251.5, 77.5)] {
            let pixel = window.as_vec2() / 2.0 + from_middle;
            rig.send(Event::Mouse(pixel / window.as_vec2()));
            rig.wait(0.05);

            let under = pixel.as_uvec2();
            let image = frame(&mut rig, &mut painter, window);
            assert_eq!(
                image.pixel(under.x, under.y),
                [255, 0, 0, 255],
                "{window} {from_middle}"
            );
        }
    }
}

#[test]
fn widgets_and_menus_work_and_can_be_read_over_pixel_art() {
    for screen in TestScreen::ALL {
        let mut tester = Tester::new(Pointing::default(), "", screen);
        tester.wait(1.0);
        tester.tap_on("Go");
        assert_eq!(tester.game().presses, 1);
        tester.assert_fit_for_thumbs("pixel art");

        tester.tap_key(Control::Escape);
        tester.wait(1.0);
        tester.assert_fit_for_thumbs("the menu over pixel art");
        tester.tap_on("Resume");
        assert!(!tester.is_menu_open());
    }
}
