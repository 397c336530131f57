//! A title, a run and its results, which work by keys, gamepad, mouse and fingers.
//!
//! Press on the beat for 16 beats. Keep pressing after the last one, and see that the results wait
//! for you to stop.

use jam_engine::prelude::*;

/// How long a run lasts: 16 beats at the song's 120 bpm.
const RUN_LENGTH: Seconds = Seconds(8.0);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Scene {
    #[default]
    Title,
    Run,
    Results,
}

#[derive(Default)]
struct Menus {
    scenes: Scenes<Scene>,
    judge: Judge,
    hits: u32,
    misses: u32,
}

impl Game for Menus {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Menus")
            .assets(assets!("examples/assets"))
            .song("music/pulse.toml")
    }

    // A button presses an action, so the rules cannot tell it from a key.
    fn update(&mut self, tick: &mut Tick<Pad>) {
        self.scenes.launch(Scene::Title, Scene::Run, tick);
        match self.scenes.current() {
            Scene::Run => self.play(tick),
            Scene::Title | Scene::Results if tick.pressed(Pad::A) => {
                self.hits = 0;
                self.misses = 0;
                self.scenes.play(Scene::Run, tick);
            }
            Scene::Results if tick.pressed(Pad::B) => self.scenes.show(Scene::Title, tick),
            Scene::Title | Scene::Results => {}
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        let radius = 150.0 + 40.0 * view.beat().pulse();
        canvas.ring(Vec2::ZERO, radius).color(Color::SKY);

        match self.scenes.current() {
            Scene::Title => {
                view.ui(canvas)
                    .card("Sixteen beats")
                    .line("Press on every beat.")
                    .best("hits")
                    .button("Play", Pad::A);
            }
            Scene::Run => {
                canvas.text(Vec2::ZERO, self.hits).size(120.0);
                let prompt = view.prompt(Pad::A).unwrap_or("Press");
                view.ui(canvas)
                    .hint(vec2(0.0, 300.0), format!("{prompt} on the beat"));
            }
            Scene::Results => {
                view.ui(canvas)
                    .card("Time!")
                    .after(0.5)
                    .score(self.hits, "hits")
                    .best("hits")
                    .stat(self.misses, "misses")
                    .button("Again", Pad::A)
                    .button("Title", Pad::B);
            }
        }
    }
}

impl Menus {
    fn play(&mut self, tick: &mut Tick<Pad>) {
        for press in tick.presses(Pad::A) {
            if self.judge.grade(press).is_hit() {
                self.hits += 1;
                tick.play("hit");
            } else {
                self.misses += 1;
            }
        }
        if self.scenes.age(tick) >= RUN_LENGTH {
            tick.record_best("hits", self.hits);
            self.scenes.show(Scene::Results, tick);
        }
    }
}

fn main() -> ExitCode {
    run(Menus::default())
}
