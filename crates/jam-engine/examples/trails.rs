//! Two kinds of trail: a root that forks on the beat and thickens by itself, and a glowing ribbon
//! that fades behind its tip.

use jam_engine::prelude::*;

/// The root starts afresh this often.
const ROOT_LIFE: Beats = Beats(14.0);
/// One character for each beat of the root's life. On an `x`, every tip forks.
const FORKS: &str = "..x.x.x.x.x...";
const ROOT_START: Vec2 = vec2(-240.0, -340.0);
/// In units a second.
const GROWTH_SPEED: f32 = 95.0;
/// The speed of the light that runs back from a fork to the root's start.
const PULSE_SPEED: f32 = 400.0;

/// Angles are in radians, and y points down.
const DOWNWARDS: f32 = 1.57;
/// How far each side of a fork turns away.
const FORK_ANGLE: f32 = 0.3;
/// The most that a tip turns by chance in one tick.
const WANDER: f32 = 0.05;

/// How long a point of the ribbon lasts.
const RIBBON_LIFE: Seconds = Seconds(2.0);

/// A growing end of the root.
struct Tip {
    branch: Branch,
    /// The angle in which it grows.
    heading: f32,
}

struct Trails {
    root: Trail,
    tips: Vec<Tip>,
    ribbon: Trail,
}

impl Game for Trails {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        // Naming the materials here compiles their shaders while the game loads.
        Setup::new("Trails")
            .trail_style(Material::hydration(120.0))
            .trail_style(Material::glow())
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        let now = tick.time();
        for _ in tick.every(ROOT_LIFE) {
            self.plant_root(now);
        }
        for _ in tick.every(Rhythm::pattern(FORKS, Beats(1.0))) {
            self.fork_tips(now);
        }
        self.grow_tips(tick);
        self.ribbon.push(ribbon_position(now), now);
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        // A trail is only points. Its width and its material are chosen when it is drawn.
        canvas
            .trail(&self.root)
            .width(Width::botanical(5.0, 40.0))
            .material(Material::hydration(120.0))
            .color(Color::hex(0xf1dbb0))
            .at_time(view.time());
        canvas
            .trail(&self.ribbon)
            .width(Width::ribbon(14.0))
            .material(Material::glow())
            .color(Color::ROSE)
            .fade_over(RIBBON_LIFE);
    }
}

impl Trails {
    /// Replaces the root with a new one, which has one tip.
    fn plant_root(&mut self, now: Seconds) {
        self.root = Trail::new();
        self.root.push(ROOT_START, now);
        self.tips = vec![Tip {
            branch: Branch::MAIN,
            heading: DOWNWARDS,
        }];
    }

    /// Splits every tip in two: its branch turns one way, and a new branch the other.
    fn fork_tips(&mut self, now: Seconds) {
        let mut new_tips = Vec::new();
        for tip in &self.tips {
            self.root.pulse(tip.branch, now, PULSE_SPEED);
            new_tips.push(Tip {
                branch: tip.branch,
                heading: tip.heading - FORK_ANGLE,
            });
            new_tips.push(Tip {
                branch: self.root.fork(tip.branch),
                heading: tip.heading + FORK_ANGLE,
            });
        }
        self.tips = new_tips;
    }

    /// Adds a point to the end of every branch.
    fn grow_tips(&mut self, tick: &mut Tick<Pad>) {
        for tip in &mut self.tips {
            tip.heading += tick.rng().random_range(-WANDER..WANDER);
            let end = self.root.tip(tip.branch).unwrap_or_default();
            let step = Vec2::from_angle(tip.heading) * GROWTH_SPEED * tick.dt();
            self.root.grow(tip.branch, end + step, tick.time());
        }
    }
}

/// A spirograph curve: a slow, wide circle, plus a fast, small one that turns the other way.
fn ribbon_position(time: Seconds) -> Vec2 {
    let center = vec2(400.0, 0.0);
    let slow_circle = Vec2::from_angle(time.to_f32() * 2.0) * 120.0;
    let fast_circle = Vec2::from_angle(time.to_f32() * -7.0) * 70.0;
    center + slow_circle + fast_circle
}

fn main() -> ExitCode {
    run(Trails {
        root: Trail::new(),
        tips: Vec::new(),
        ribbon: Trail::ribbon(RIBBON_LIFE),
    })
}
