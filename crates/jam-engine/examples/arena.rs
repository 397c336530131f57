//! An arena shooter whose music follows the danger. Move with WASD, aim with the mouse, and hold a click to fire.
use jam_engine::prelude::*;

const ARENA: Vec2 = vec2(620.0, 340.0);
const RIBBON: Seconds = Seconds(0.35);

struct Drone(Vec2);

struct Shot {
    at: Vec2,
    velocity: Vec2,
    ribbon: Trail,
}

#[derive(Default)]
struct Arena {
    ship: Vec2,
    aim: Vec2,
    world: hecs::World,
    score: u32,
    /// Where things blew up in this tick, and how hard.
    blasts: Vec<(Vec2, f32)>,
}

impl Game for Arena {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Arena")
            .assets(assets!("examples/assets"))
            .song("music/pulse.toml")
            .look(Sparks::default())
            .bot(aim)
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        self.blasts.clear();
        self.ship = (self.ship + tick.stick() * 320.0 * tick.dt()).clamp(-ARENA, ARENA);
        self.aim = (tick.pointer() - self.ship).normalize_or(Vec2::X);
        for _ in tick
            .every(Rhythm::pattern("x.xxx.x.", Beats(0.5)))
            .flat_map(|_| 0..=self.score / 30)
        {
            self.world.spawn((Drone(
                Vec2::from_angle(tick.rng().random_range(0.0..6.3)) * 760.0,
            ),));
        }
        // Asked for early, so that each shot sounds exactly on its eighth note.
        for step in tick.every(Rhythm::every(Beats(0.5)).early(Beats(0.2))) {
            if tick.is_held(Pad::A) {
                self.world.spawn((Shot {
                    at: self.ship,
                    velocity: self.aim * 1000.0,
                    ribbon: Trail::ribbon(RIBBON),
                },));
                tick.play("shot").at(step.beat).pan(self.ship.x / ARENA.x);
            }
        }

        let (mut gone, mut danger, mut is_hit) = (Vec::new(), 0, false);
        for (entity, shot) in self.world.query_mut::<(hecs::Entity, &mut Shot)>() {
            shot.at += shot.velocity * tick.dt();
            shot.ribbon.push(shot.at, tick.time());
            gone.extend((shot.at.length() > 1500.0).then_some(entity));
        }
        for (entity, Drone(at)) in &mut self.world.query::<(hecs::Entity, &mut Drone)>() {
            *at = at.move_towards(self.ship, (70.0 + 260.0 * tick.beat().pulse()) * tick.dt());
            danger += if at.distance(self.ship) < 520.0 { 8 } else { 0 };
            is_hit |= at.distance(self.ship) < 30.0;
            if self
                .world
                .query::<&Shot>()
                .iter()
                .any(|shot| shot.at.distance(*at) < 30.0)
            {
                gone.push(entity);
                self.blasts.push((*at, 1.0));
                self.score += 1;
                tick.play("hit").pan(at.x / ARENA.x);
                if self.score.is_multiple_of(10) {
                    tick.play("stinger").on_next(Beats(1.0)).duck(0.5);
                }
            }
        }
        gone.into_iter()
            .for_each(|entity| _ = self.world.despawn(entity));
        tick.music().on_next(Beats(1.0)).progress(danger);
        tick.record_best("score", self.score);
        if is_hit {
            tick.play("boom").duck(0.2);
            *self = Self {
                blasts: vec![(self.ship, 5.0)],
                ..Self::default()
            };
        }
    }

    fn score(&self) -> f64 {
        self.score.into()
    }
}

/// What is only for looks, and so no part of a recording.
#[derive(Default)]
struct Sparks {
    particles: Particles,
    camera: Camera,
}

impl Look<Arena> for Sparks {
    fn observe(&mut self, game: &Arena, _: &View) {
        for &(at, force) in &game.blasts {
            self.particles.emit(
                at,
                24.0 * force,
                Burst::dots(5.0)
                    .speed(420.0)
                    .life(0.6)
                    .color(Color::GOLD)
                    .additive(),
            );
            self.camera.shake(5.0 * force);
        }
    }

    fn update(&mut self, _: &Arena, view: &View) {
        self.particles.update(view.dt());
        self.camera.settle(view.dt());
    }

    fn draw(&self, game: &Arena, canvas: &mut Canvas, view: &View) {
        canvas.set_camera(&self.camera);
        let (floor, rim) = (
            Rect::new(-ARENA, ARENA),
            Color::SKY.alpha(0.3 + 0.5 * view.beat().pulse()),
        );
        canvas
            .rect(floor)
            .rounded(24.0)
            .color(Color::hex(0x1e2342))
            .outline(3.0, rim);
        for shot in &mut game.world.query::<&Shot>() {
            canvas
                .trail(&shot.ribbon)
                .width(Width::ribbon(9.0))
                .material(Material::glow())
                .color(Color::SKY)
                .fade_over(RIBBON);
        }
        for Drone(at) in &mut game.world.query::<&Drone>() {
            canvas
                .sprite("drone", *at)
                .rotate(view.beat().phase())
                .scale(1.2 + 0.3 * view.beat().pulse());
        }
        canvas
            .sprite("ship", game.ship)
            .rotate(game.aim.to_angle())
            .scale(1.3);
        self.particles.draw(canvas);
        canvas.set_camera(&Camera::SCREEN);
        canvas
            .text(
                Anchor::Top,
                format_args!("{}  best {}", game.score, view.best("score")),
            )
            .offset(vec2(0.0, 16.0));
    }
}

fn aim(game: &Arena, hands: &mut Hands<Pad>) {
    let mut drones = game.world.query::<&Drone>();
    let nearest = drones
        .iter()
        .map(|drone| drone.0)
        .min_by_key(|at| at.distance(game.ship) as u32);
    hands.hold(
        Pad::A,
        nearest.is_some_and(|at| at.distance(game.ship) < 420.0),
    );
    hands.point(nearest.unwrap_or(Vec2::X));
}

fn main() -> ExitCode {
    run(Arena::default())
}

#[test]
fn the_music_thickens_as_drones_close_in() {
    let mut sim = Sim::new(Arena::default(), 1);
    assert_eq!(sim.run_to(Beats(2.0)).layers(), ["drums"]);
    assert_eq!(
        sim.run_to(Beats(8.5)).layers(),
        ["drums", "bass", "pad", "lead"]
    );
}
