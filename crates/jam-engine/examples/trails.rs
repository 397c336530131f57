//! A trail that forks on every bar and thickens by itself, beside a glowing ribbon.
use jam_engine::prelude::*;

#[derive(Default)]
struct Trails {
    root: Trail,
    /// Each growing end, with its heading.
    tips: Vec<(Branch, f32)>,
    ribbon: Trail,
}

impl Game for Trails {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Trails")
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        let now = tick.time();
        if tick.every(Beats(14.0)).next().is_some() {
            (self.root, self.tips) = (Trail::new(), vec![(Branch::MAIN, 1.57)]);
            self.root.push(vec2(-240.0, -340.0), now);
        }
        if tick
            .every(Rhythm::pattern("..x.x.x.x.x...", Beats(1.0)))
            .next()
            .is_some()
        {
            for (branch, heading) in std::mem::take(&mut self.tips) {
                self.root.pulse(branch, now, 400.0);
                self.tips.extend([
                    (branch, heading - 0.3),
                    (self.root.fork(branch), heading + 0.3),
                ]);
            }
        }
        for (branch, heading) in &mut self.tips {
            *heading += tick.rng().random_range(-0.05..0.05);
            let step = Vec2::from_angle(*heading) * 95.0 * tick.dt();
            self.root.grow(
                *branch,
                self.root.tip(*branch).unwrap_or_default() + step,
                now,
            );
        }
        let turn = |rate: f32| Vec2::from_angle(now.to_f32() * rate);
        self.ribbon.push(
            vec2(400.0, 0.0) + turn(2.0) * 120.0 + turn(-7.0) * 70.0,
            now,
        );
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        let (width, material) = (Width::botanical(5.0, 40.0), Material::hydration(120.0));
        canvas
            .trail(&self.root)
            .width(width)
            .material(material)
            .color(Color::hex(0xf1dbb0))
            .at_time(view.time());
        let (width, material) = (Width::ribbon(14.0), Material::glow());
        canvas
            .trail(&self.ribbon)
            .width(width)
            .material(material)
            .color(Color::ROSE)
            .fade_over(Seconds(2.0));
    }
}

fn main() -> ExitCode {
    run(Trails {
        ribbon: Trail::ribbon(Seconds(2.0)),
        ..Trails::default()
    })
}
