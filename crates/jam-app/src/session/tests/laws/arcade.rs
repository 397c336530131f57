//! A game that has every kind of widget, and notes the presses that reach its rules.

use crate::{Game, Setup, Theme, View};
use glam::{Vec2, vec2};
use jam_clock::Seconds;
use jam_draw::{Anchor, Canvas, Color, Rect};
use jam_sim::{Pad, Scenes, Tick};

/// How long a run lasts.
pub const RUN: Seconds = Seconds(1.0);
/// The seconds for which the results stay hidden.
pub const RESULTS_DELAY: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scene {
    #[default]
    Title,
    Run,
    Results,
}

#[derive(Default)]
pub struct Arcade {
    pub scenes: Scenes<Scene>,
    /// Each press, with the scene that it came in.
    pub presses: Vec<(Scene, Pad)>,
    /// What the title's slider sets.
    pub level: i32,
    /// Whether a run's touch areas let a finger slide.
    pub slides: bool,
}

impl Game for Arcade {
    type Action = Pad;

    /// Its theme has far too little contrast.
    fn setup() -> Setup<Self> {
        let [panel, text, accent, ink] = [0xd8c8a0, 0xb09060, 0xff7070, 0x9090c0].map(Color::hex);
        Setup::new("Arcade")
            .theme(Theme::new(panel, text, accent, ink))
            .option("hats", "Hats", &["None", "Some", "Many"])
            .pause_item("Give up", Pad::B)
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        self.scenes.launch(Scene::Title, Scene::Run, tick);
        let scene = self.scenes.current();
        for press in tick.all_presses() {
            self.presses.push((scene, press.action));
        }
        self.level += tick.presses(Pad::Up).count() as i32;
        self.level -= tick.presses(Pad::Down).count() as i32;

        match scene {
            Scene::Title | Scene::Results if tick.pressed(Pad::A) => {
                self.scenes.play(Scene::Run, tick);
            }
            Scene::Results if tick.pressed(Pad::B) => self.scenes.show(Scene::Title, tick),
            Scene::Run if self.scenes.reaches(RUN, tick) => {
                tick.record_best("score", 12);
                self.scenes.show(Scene::Results, tick);
            }
            _ => {}
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        match self.scenes.current() {
            Scene::Title => self.draw_title(canvas, view),
            Scene::Run => self.draw_run(canvas, view),
            Scene::Results => {
                view.ui(canvas)
                    .card("The clock has run out")
                    .after(RESULTS_DELAY)
                    .score(12, "points")
                    .best("score")
                    .stat(3, "hats")
                    .stat(40, "longest combo")
                    .picture(400.0)
                    .line(
                        "Each hat that you catch is worth four points, and a bonnet is worth none.",
                    )
                    .button("Again", Pad::A)
                    .button("Title", Pad::B)
                    .tap_anywhere();
            }
        }
    }
}

impl Arcade {
    /// Its widgets ask for too little room, and one for a place off the screen.
    fn draw_title(&self, canvas: &mut Canvas, view: &View) {
        let row = |index: f32, width: f32| {
            let y = index * (view.target_size() + 8.0);
            Rect::centered(vec2(0.0, y), vec2(width, 10.0))
        };
        let mut ui = view.ui(canvas);
        ui.cover(view.screen());
        ui.button(row(-1.0, 300.0), "Play", Pad::A).primary();
        ui.button(row(0.0, 300.0), "Left", Pad::Left)
            .color(Color::hex(0x808080));
        ui.slider(
            row(1.0, 560.0),
            "Level",
            self.level,
            0..=10,
            [Pad::Down, Pad::Up],
        );
        let off_screen = Rect::centered(Vec2::splat(5000.0), vec2(260.0, 10.0));
        ui.button(off_screen, "Right", Pad::Right);
        ui.hint(
            vec2(0.0, -200.0),
            "Catch the hats as they fall, and keep clear of the bonnets",
        );
        ui.keys(
            row(2.0, 0.0).center(),
            &[(Pad::Left, ""), (Pad::Right, "run")],
        );
    }

    /// The upper half of the screen is left to taps and swipes.
    fn draw_run(&self, canvas: &mut Canvas, view: &View) {
        let screen = view.screen();
        for (corner, action) in [
            (Anchor::BottomLeft, Pad::Left),
            (Anchor::BottomRight, Pad::Right),
        ] {
            let area = corner.rect(corner.of(screen), screen.size() / 2.0);
            if self.slides {
                view.ui(canvas).sliding_touch_area(area, action);
            } else {
                view.ui(canvas).touch_area(area, action);
            }
        }
    }
}
