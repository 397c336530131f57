//! An arena shooter whose music follows the danger. Move with WASD, aim with the mouse, and hold a
//! click to fire.
//!
//! Drones and shots are entities in a `hecs::World`. The engine re-exports hecs, but does not need
//! it: a `Vec` does as well. Speeds are in units a second.

use jam_engine::hecs;
use jam_engine::prelude::*;

/// Half the arena's width and half its height. Its middle is the origin.
const ARENA: Vec2 = vec2(620.0, 340.0);
const SHIP_SPEED: f32 = 320.0;
/// A drone this near to a shot or to the ship hits it.
const HIT_DISTANCE: f32 = 30.0;

const SHOT_SPEED: f32 = 1000.0;
/// A shot this far from the middle is removed.
const SHOT_RANGE: f32 = 1500.0;
/// How long the ribbon behind a shot takes to fade.
const RIBBON_LIFE: Seconds = Seconds(0.35);

/// One character for each half beat. On an `x`, a wave of drones comes.
const WAVES: &str = "x.xxx.x.";
/// A wave has one drone, and one more for each time that this many points have been scored.
const POINTS_PER_EXTRA_DRONE: u32 = 30;
/// How far from the middle drones appear.
const SPAWN_DISTANCE: f32 = 760.0;
/// A whole turn in radians, rounded up.
const FULL_TURN: f32 = 6.3;
const DRONE_SPEED: f32 = 70.0;
/// What a drone adds to its speed on the beat.
const DRONE_LURCH: f32 = 260.0;

/// A drone this near to the ship is a danger.
const DANGER_DISTANCE: f32 = 520.0;
/// The song's manifest brings in another layer at 8, 16 and 24, so each such drone adds one.
const DANGER_PER_DRONE: u32 = 8;
/// A short fanfare plays each time that this many points have been scored.
const POINTS_PER_STINGER: u32 = 10;

struct Drone {
    position: Vec2,
}

struct Shot {
    position: Vec2,
    velocity: Vec2,
    ribbon: Trail,
}

/// An explosion. It is an event for the look, and has no effect on the rules.
struct Blast {
    position: Vec2,
    /// 1 for a drone, and more for the ship.
    force: f32,
}

/// The rules.
#[derive(Default)]
struct Arena {
    ship: Vec2,
    /// The direction in which the ship points, as a unit vector.
    aim: Vec2,
    world: hecs::World,
    score: u32,
    /// Those of the latest tick.
    blasts: Vec<Blast>,
}

impl Game for Arena {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Arena")
            .assets(assets!("examples/assets"))
            .song("music/pulse.toml")
            .trail_style(Material::glow())
            .look(ArenaLook::default())
            .bot(shoot_nearest_drone)
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        self.blasts.clear();
        self.steer_ship(tick);
        self.spawn_drones(tick);
        self.fire(tick);
        self.move_shots(tick);
        self.move_drones(tick);

        // These are counted before any drone is shot down, so a drone that has reached the ship
        // destroys it even if it is hit in the same tick.
        let danger = DANGER_PER_DRONE * self.drones_within(DANGER_DISTANCE);
        let is_ship_hit = self.drones_within(HIT_DISTANCE) > 0;

        let mut gone = self.shots_out_of_range();
        gone.extend(self.shoot_down_drones(tick));
        for entity in gone {
            self.world.despawn(entity).expect("it is listed only once");
        }

        // Layers usually change on the next bar. Danger cannot wait that long.
        tick.music().on_next(Beats(1.0)).progress(danger);
        tick.record_best("score", self.score);
        if is_ship_hit {
            self.explode_and_restart(tick);
        }
    }

    fn score(&self) -> f64 {
        self.score.into()
    }
}

impl Arena {
    fn steer_ship(&mut self, tick: &Tick<Pad>) {
        self.ship += tick.stick() * SHIP_SPEED * tick.dt();
        self.ship = self.ship.clamp(-ARENA, ARENA);
        self.aim = (tick.pointer() - self.ship).normalize_or(Vec2::X);
    }

    fn spawn_drones(&mut self, tick: &mut Tick<Pad>) {
        let wave_size = 1 + self.score / POINTS_PER_EXTRA_DRONE;
        for _ in tick.every(Rhythm::pattern(WAVES, Beats(0.5))) {
            for _ in 0..wave_size {
                let angle = tick.rng().random_range(0.0..FULL_TURN);
                let position = Vec2::from_angle(angle) * SPAWN_DISTANCE;
                // hecs takes an entity's components as a tuple, even if there is only one.
                self.world.spawn((Drone { position },));
            }
        }
    }

    /// Fires on every eighth note while the button is held.
    fn fire(&mut self, tick: &mut Tick<Pad>) {
        // Each step comes a little early, so that its sound can be scheduled exactly on it.
        let eighth_notes = Rhythm::every(Beats(0.5)).early(Beats(0.2));
        for step in tick.every(eighth_notes) {
            if tick.is_held(Pad::A) {
                let shot = Shot {
                    position: self.ship,
                    velocity: self.aim * SHOT_SPEED,
                    ribbon: Trail::ribbon(RIBBON_LIFE),
                };
                self.world.spawn((shot,));
                tick.play("shot").at(step.beat).pan(pan_of(self.ship));
            }
        }
    }

    fn move_shots(&mut self, tick: &Tick<Pad>) {
        for shot in self.world.query_mut::<&mut Shot>() {
            shot.position += shot.velocity * tick.dt();
            shot.ribbon.push(shot.position, tick.time());
        }
    }

    /// Drones make for the ship, and lurch forwards on each beat.
    fn move_drones(&mut self, tick: &Tick<Pad>) {
        let speed = DRONE_SPEED + DRONE_LURCH * tick.beat().pulse();
        for drone in self.world.query_mut::<&mut Drone>() {
            drone.position = drone.position.move_towards(self.ship, speed * tick.dt());
        }
    }

    /// How many drones are nearer to the ship than `distance`.
    fn drones_within(&self, distance: f32) -> u32 {
        let mut count = 0;
        for drone in &mut self.world.query::<&Drone>() {
            if drone.position.distance(self.ship) < distance {
                count += 1;
            }
        }
        count
    }

    fn shots_out_of_range(&self) -> Vec<hecs::Entity> {
        let mut entities = Vec::new();
        for (entity, shot) in &mut self.world.query::<(hecs::Entity, &Shot)>() {
            if shot.position.length() > SHOT_RANGE {
                entities.push(entity);
            }
        }
        entities
    }

    /// Scores the drones that a shot has hit. Returns them, since an entity cannot be removed
    /// during a query.
    fn shoot_down_drones(&mut self, tick: &mut Tick<Pad>) -> Vec<hecs::Entity> {
        let mut entities = Vec::new();
        for (entity, drone) in &mut self.world.query::<(hecs::Entity, &Drone)>() {
            if !self.is_shot(drone) {
                continue;
            }
            entities.push(entity);
            self.blasts.push(Blast {
                position: drone.position,
                force: 1.0,
            });
            self.score += 1;
            tick.play("hit").pan(pan_of(drone.position));
            if self.score.is_multiple_of(POINTS_PER_STINGER) {
                // It waits for the next beat, and the music is at half its gain while it plays.
                tick.play("stinger").on_next(Beats(1.0)).duck(0.5);
            }
        }
        entities
    }

    fn is_shot(&self, drone: &Drone) -> bool {
        let mut shots = self.world.query::<&Shot>();
        shots
            .iter()
            .any(|shot| shot.position.distance(drone.position) < HIT_DISTANCE)
    }

    fn explode_and_restart(&mut self, tick: &mut Tick<Pad>) {
        tick.play("boom").duck(0.2);
        let blast = Blast {
            position: self.ship,
            force: 5.0,
        };
        *self = Self::default();
        self.blasts.push(blast);
    }
}

/// Where between the speakers a sound belongs: -1 at the arena's left edge, and 1 at its right.
fn pan_of(position: Vec2) -> f32 {
    position.x / ARENA.x
}

/// What is only visual, and so is no part of the rules or of a recording.
#[derive(Default)]
struct ArenaLook {
    particles: Particles,
    camera: Camera,
}

impl Look<Arena> for ArenaLook {
    fn observe(&mut self, game: &Arena, _: &View) {
        let sparks = Burst::dots(5.0)
            .speed(420.0)
            .life(0.6)
            .color(Color::GOLD)
            .additive();
        for blast in &game.blasts {
            let count = 24.0 * blast.force;
            self.particles.emit(blast.position, count, sparks);
            self.camera.shake(5.0 * blast.force);
        }
    }

    fn update(&mut self, _: &Arena, view: &View) {
        self.particles.update(view.dt());
        self.camera.settle(view.dt());
    }

    fn draw(&self, game: &Arena, canvas: &mut Canvas, view: &View) {
        canvas.set_camera(&self.camera);
        draw_world(game, canvas, view.beat());
        self.particles.draw(canvas);

        // The score is in screen space, so that it does not shake.
        canvas.set_camera(&Camera::SCREEN);
        let score = format!("{}  best {}", game.score, view.best("score"));
        canvas.text(Anchor::Top, score).offset(vec2(0.0, 16.0));
    }
}

fn draw_world(game: &Arena, canvas: &mut Canvas, beat: Beats) {
    // The floor, whose rim flashes on the beat.
    canvas
        .rect(Rect::new(-ARENA, ARENA))
        .rounded(24.0)
        .color(Color::hex(0x1e2342))
        .outline(3.0, Color::SKY.alpha(0.3 + 0.5 * beat.pulse()));

    for shot in &mut game.world.query::<&Shot>() {
        canvas
            .trail(&shot.ribbon)
            .width(Width::ribbon(9.0))
            .material(Material::glow())
            .color(Color::SKY)
            .fade_over(RIBBON_LIFE);
    }
    for drone in &mut game.world.query::<&Drone>() {
        canvas
            .sprite("drone", drone.position)
            .rotate(beat.phase())
            .scale(1.2 + 0.3 * beat.pulse());
    }
    canvas
        .sprite("ship", game.ship)
        .rotate(game.aim.to_angle())
        .scale(1.3);
}

/// The bot that `--autoplay` uses. It stays where it is, and fires once a drone is near.
fn shoot_nearest_drone(game: &Arena, hands: &mut Hands<Pad>) {
    const FIRING_DISTANCE: f32 = 420.0;

    let mut drones = game.world.query::<&Drone>();
    let nearest = drones
        .iter()
        .map(|drone| drone.position)
        // Floats have no total order, so the distances are compared in whole units.
        .min_by_key(|position| position.distance(game.ship) as u32);
    let is_near = nearest.is_some_and(|position| position.distance(game.ship) < FIRING_DISTANCE);
    hands.hold(Pad::A, is_near);
    hands.point(nearest.unwrap_or(Vec2::X));
}

fn main() -> ExitCode {
    run(Arena::default())
}

#[test]
fn the_music_thickens_as_drones_close_in() {
    let mut sim = Sim::new(Arena::default(), 1);

    sim.run_to(Beats(2.0));
    assert_eq!(sim.layers(), ["drums"]);

    sim.run_to(Beats(8.5));
    assert_eq!(sim.layers(), ["drums", "bass", "pad", "lead"]);
}
