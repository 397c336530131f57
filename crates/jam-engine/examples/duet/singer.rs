//! How a singer runs and jumps. Speeds are in pixels a second.

use super::level::{Level, TILE_SIZE};
use jam_engine::prelude::*;

const RUN_SPEED: f32 = 90.0;
const JUMP_SPEED: f32 = 240.0;
const GRAVITY: f32 = 640.0;
/// How long after leaving the ground a singer can still jump, which players call coyote time.
const JUMP_GRACE: Seconds = Seconds(0.1);
/// From a singer's middle to the soles, and to the outside of each foot.
const LEG_LENGTH: f32 = 8.0;
const HALF_STANCE: f32 = 4.0;
/// A singer who falls this far below the level goes back to the start.
const PIT_DEPTH: f32 = 40.0;

#[derive(Clone, Copy, Default)]
pub struct Singer {
    pub position: Vec2,
    pub velocity: Vec2,
    pub faces_left: bool,
    /// How many notes they have gathered.
    pub notes: u32,
    start: Vec2,
    /// They can jump until this time. Standing on something puts it off.
    can_jump_until: Seconds,
}

impl Singer {
    pub fn at(start: Vec2) -> Self {
        Self {
            position: start,
            start,
            ..Self::default()
        }
    }

    /// Moves them on by one tick, as their `player` asks.
    pub fn update(&mut self, player: &PlayerInput<Pad>, level: &Level, tick: &mut Tick<Pad>) {
        let wants_to_jump = player.pressed(Pad::A) || player.pressed(Pad::Up);
        if wants_to_jump && tick.time() < self.can_jump_until {
            self.velocity.y = -JUMP_SPEED;
            self.can_jump_until = Seconds(0.0);
            // The two sing a fifth apart.
            tick.play("jump").semitones(-7.0 * player.index() as f32);
        }
        // A stick that is pushed half way gives half the speed.
        self.velocity.x = RUN_SPEED * player.analog_axis(Pad::Left, Pad::Right);
        self.velocity.y += GRAVITY * tick.dt();
        if self.velocity.x != 0.0 {
            self.faces_left = self.velocity.x < 0.0;
        }

        self.move_and_land(level, tick);
        if self.position.y > level.extent().y + PIT_DEPTH {
            self.position = self.start;
            self.velocity = Vec2::ZERO;
        }
    }

    /// Tiles stop only a fall, so a platform that comes back never traps anyone.
    fn move_and_land(&mut self, level: &Level, tick: &Tick<Pad>) {
        let soles_before = self.position.y + LEG_LENGTH;
        self.position += self.velocity * tick.dt();
        self.position.x = self
            .position
            .x
            .clamp(HALF_STANCE, level.extent().x - HALF_STANCE);

        // The top of the first row of tiles that was not above their soles.
        let floor = (soles_before / TILE_SIZE as f32).ceil() * TILE_SIZE as f32;
        let has_reached_floor = self.position.y + LEG_LENGTH >= floor;
        let is_under_foot = |side| level.is_solid(vec2(self.position.x + side, floor), tick.beat());
        if has_reached_floor && (is_under_foot(-HALF_STANCE) || is_under_foot(HALF_STANCE)) {
            self.position.y = floor - LEG_LENGTH;
            self.velocity.y = 0.0;
            self.can_jump_until = tick.time() + JUMP_GRACE;
        }
    }
}
