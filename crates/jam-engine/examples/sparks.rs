//! Particles, and a camera that follows and shakes.
//!
//! They live in a `Look`, which can read the game but not change it, so they can never upset a
//! replay. The example also adds a row to the options: press Esc to find "Pace".

use jam_engine::prelude::*;

/// Half the width and half the height of the ellipse that the rocket flies.
const ORBIT: Vec2 = vec2(700.0, 300.0);
/// In radians a second.
const ORBIT_SPEED: f32 = 1.5;

const SPARKS_PER_SECOND: f32 = 300.0;
/// The seconds in which the camera halves its distance to the rocket.
const CAMERA_HALF_LIFE: f32 = 0.3;

/// The rules: a rocket that flies round and round, and pops in time with the beat.
#[derive(Default)]
struct Rocket {
    position: Vec2,
    /// An event for the look. It is true for one tick only.
    has_popped: bool,
}

impl Game for Rocket {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Sparks")
            // The option's name for the rules, its label in the menu, and its values.
            .option("pace", "Pace", &["Each beat", "Each bar"])
            .look(Sparks::default())
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        let angle = tick.time().to_f32() * ORBIT_SPEED;
        self.position = Vec2::from_angle(angle) * ORBIT;

        // An option reads as the index of the chosen value.
        let pops_each_beat = tick.option("pace") == 0.0;
        let period = Beats(if pops_each_beat { 1.0 } else { 4.0 });
        self.has_popped = tick.every(period).next().is_some();
    }
}

/// The look: all that is only visual.
#[derive(Default)]
struct Sparks {
    particles: Particles,
    camera: Camera,
}

impl Look<Rocket> for Sparks {
    // This runs after every tick, so it misses no event.
    fn observe(&mut self, rocket: &Rocket, view: &View) {
        let spark = Burst::dots(9.0).speed(60.0).color(Color::GOLD).additive();
        let count = SPARKS_PER_SECOND * view.dt();
        self.particles.emit(rocket.position, count, spark);

        if rocket.has_popped {
            let confetti = Burst::confetti(22.0)
                .speed(700.0)
                .gravity(vec2(0.0, 300.0))
                .life(1.8);
            for color in [Color::ROSE, Color::SKY, Color::MINT] {
                self.particles
                    .emit(rocket.position, 40.0, confetti.color(color));
            }
            self.camera.shake(10.0);
        }
    }

    // This runs once a frame.
    fn update(&mut self, rocket: &Rocket, view: &View) {
        let dt = view.dt();
        self.particles.update(dt);
        self.camera.follow(rocket.position, CAMERA_HALF_LIFE, dt);
        // Lets the shake die down.
        self.camera.settle(dt);
    }

    fn draw(&self, rocket: &Rocket, canvas: &mut Canvas, _: &View) {
        canvas.set_camera(&self.camera);
        self.particles.draw(canvas);
        canvas.circle(rocket.position, 20.0);
    }
}

fn main() -> ExitCode {
    run(Rocket::default())
}
