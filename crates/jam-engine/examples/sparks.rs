//! A `Look`: particles and a camera that follows and shakes, kept apart from the rules. A row in the options, too.
use jam_engine::prelude::*;

#[derive(Default)]
struct Rocket {
    at: Vec2,
    /// An event, kept for one tick.
    has_popped: bool,
}

impl Game for Rocket {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Sparks").look(Sparks::default()).option(
            "pace",
            "Pace",
            &["Each beat", "Each bar"],
        )
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        self.at = Vec2::from_angle(tick.time().to_f32() * 1.5) * vec2(700.0, 300.0);
        self.has_popped = tick
            .every(Beats(if tick.option("pace") == 0.0 { 1.0 } else { 4.0 }))
            .next()
            .is_some();
    }
}

#[derive(Default)]
struct Sparks {
    particles: Particles,
    camera: Camera,
}

impl Look<Rocket> for Sparks {
    fn observe(&mut self, rocket: &Rocket, view: &View) {
        self.particles.emit(
            rocket.at,
            300.0 * view.dt(),
            Burst::dots(9.0).speed(60.0).color(Color::GOLD).additive(),
        );
        if rocket.has_popped {
            let confetti = Burst::confetti(22.0)
                .speed(700.0)
                .gravity(vec2(0.0, 300.0))
                .life(1.8);
            for color in [Color::ROSE, Color::SKY, Color::MINT] {
                self.particles.emit(rocket.at, 40.0, confetti.color(color));
            }
            self.camera.shake(10.0);
        }
    }

    fn update(&mut self, rocket: &Rocket, view: &View) {
        self.particles.update(view.dt());
        self.camera.follow(rocket.at, 0.3, view.dt());
        self.camera.settle(view.dt());
    }

    fn draw(&self, rocket: &Rocket, canvas: &mut Canvas, _: &View) {
        canvas.set_camera(&self.camera);
        self.particles.draw(canvas);
        canvas.circle(rocket.at, 20.0);
    }
}

fn main() -> ExitCode {
    run(Rocket::default())
}
