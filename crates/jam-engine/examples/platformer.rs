//! A pixel-art platformer whose platforms blink in a rhythm. Run, jump, and gather the gems.
//!
//! Lengths are in pixels of the art, speeds are in pixels a second, and y points down.

use jam_engine::prelude::*;

/// `#` is ground and `*` is a gem. The platforms `a` and `b` are there only on their own beats.
const LEVEL: [&str; 11] = [
    "                    ",
    "  *                 ",
    " ###  bb   *        ",
    "          aa        ",
    "              bb  * ",
    "                 ###",
    "             aa     ",
    "        *           ",
    "    aa  bb ##       ",
    "               *    ",
    "###           ####  ",
];
const TILE_SIZE: f32 = 16.0;
/// The game is drawn on this many pixels, which are then enlarged by a whole number.
const RESOLUTION: Vec2 = vec2(320.0, 180.0);

const START: Vec2 = vec2(24.0, 152.0);
/// A hero who falls below this goes back to the start.
const PIT_Y: f32 = 220.0;
/// The size of the hero's hitbox.
const BODY_SIZE: Vec2 = vec2(8.0, 15.0);
/// How far the hero's feet are below their position.
const FEET: f32 = TILE_SIZE / 2.0;

const RUN_SPEED: f32 = 90.0;
const JUMP_SPEED: f32 = 235.0;
const GRAVITY: f32 = 640.0;
/// How long after leaving the ground the hero can still jump, which players call coyote time.
const JUMP_GRACE: Seconds = Seconds(0.1);

/// The song's manifest brings in another layer at 8, 16 and 24, so each gem adds one.
const PROGRESS_PER_GEM: u32 = 8;

/// `tiles.png` and `hero.png` are sprite sheets of one row. These are their frames.
const TILES_COLUMNS: u32 = 4;
const GROUND_FRAME: u32 = 0;
const PLATFORM_FRAME: u32 = 1;
const ABSENT_PLATFORM_FRAME: u32 = 2;
const GEM_FRAME: u32 = 3;
const HERO_COLUMNS: u32 = 6;
const STANDING_FRAME: u32 = 0;
const RUNNING_FRAMES: [u32; 4] = [1, 2, 3, 4];
const JUMPING_FRAME: u32 = 5;

/// One square of the level.
struct Tile {
    /// Its character in `LEVEL`.
    kind: char,
    area: Rect,
}

impl Tile {
    /// Whether the hero can stand on it at `beat`.
    fn is_solid(&self, beat: Beats) -> bool {
        match self.kind {
            '#' => true,
            // Each character is a beat. The platform is gone on the `.`.
            'a' => Rhythm::pattern("xxx.", Beats(1.0)).is_on(beat),
            'b' => Rhythm::pattern("x.xx", Beats(1.0)).is_on(beat),
            _ => false,
        }
    }
}

/// The tiles of the level whose character is one of `kinds`.
fn find_tiles(kinds: &str) -> Vec<Tile> {
    let mut tiles = Vec::new();
    for (row, line) in LEVEL.iter().enumerate() {
        for (column, kind) in line.chars().enumerate() {
            if kinds.contains(kind) {
                let center = (vec2(column as f32, row as f32) + 0.5) * TILE_SIZE;
                let area = Rect::centered(center, Vec2::splat(TILE_SIZE));
                tiles.push(Tile { kind, area });
            }
        }
    }
    tiles
}

#[derive(Default)]
struct Hero {
    position: Vec2,
    velocity: Vec2,
    faces_left: bool,
    /// The hero can jump until this time. Standing on something puts it off.
    can_jump_until: Seconds,
}

impl Hero {
    /// Sets the velocity from the player's input and from gravity.
    fn steer(&mut self, tick: &mut Tick<Pad>) {
        let wants_to_jump = tick.pressed(Pad::A) || tick.pressed(Pad::Up);
        if wants_to_jump && tick.time() < self.can_jump_until {
            self.velocity.y = -JUMP_SPEED;
            // No second jump in the air.
            self.can_jump_until = Seconds(0.0);
            tick.play("jump");
        }
        self.velocity.x = RUN_SPEED * tick.stick().x;
        self.velocity.y += GRAVITY * tick.dt();
        if self.velocity.x != 0.0 {
            self.faces_left = self.velocity.x < 0.0;
        }
    }

    /// Moves the hero, and lands them on any solid tile that they have fallen into from above.
    /// Tiles stop nothing else, so a platform that comes back never traps the hero.
    ///
    /// Returns the hitbox where the move ended, before any landing.
    fn move_and_land(&mut self, tiles: &[Tile], tick: &Tick<Pad>) -> Rect {
        let feet_before = self.position.y + FEET;
        self.position += self.velocity * tick.dt();
        let body = Rect::centered(self.position, BODY_SIZE);
        // The body is a little shorter than the hero, so it is grown to reach the feet.
        let reach = body.grown(0.5);

        for tile in tiles {
            let is_falling = self.velocity.y > 0.0;
            let was_above = feet_before <= tile.area.min.y;
            if is_falling && was_above && tile.is_solid(tick.beat()) && tile.area.overlaps(reach) {
                self.position.y = tile.area.min.y - FEET;
                self.velocity.y = 0.0;
                self.can_jump_until = tick.time() + JUMP_GRACE;
            }
        }
        body
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        let frame = if self.velocity.y != 0.0 {
            JUMPING_FRAME
        } else if self.velocity.x != 0.0 {
            let frames_per_second = 12.0;
            let frames_shown = (view.time().0 * frames_per_second) as usize;
            RUNNING_FRAMES[frames_shown % RUNNING_FRAMES.len()]
        } else {
            STANDING_FRAME
        };
        canvas
            .sprite("hero", self.position)
            .frame(frame, HERO_COLUMNS, 1)
            .flip(self.faces_left);
    }
}

struct Platformer {
    hero: Hero,
    /// The ground and the platforms.
    tiles: Vec<Tile>,
    /// The gems that are left.
    gems: Vec<Tile>,
    score: u32,
}

impl Platformer {
    fn new() -> Self {
        Self {
            hero: Hero {
                position: START,
                can_jump_until: JUMP_GRACE,
                ..Hero::default()
            },
            tiles: find_tiles("#ab"),
            gems: find_tiles("*"),
            score: 0,
        }
    }

    /// Takes the gems that `body` touches.
    fn collect_gems(&mut self, body: Rect, tick: &mut Tick<Pad>) {
        for _ in self.gems.extract_if(.., |gem| gem.area.overlaps(body)) {
            self.score += 1;
            // The sound waits for the next sixteenth note, so that it fits the music.
            tick.play("hit").on_next(Beats(0.25));
            tick.music().progress(PROGRESS_PER_GEM * self.score);
        }
    }
}

impl Game for Platformer {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Platformer")
            .assets(assets!("examples/assets"))
            .song("music/pulse.toml")
            .pixel_art(RESOLUTION.as_uvec2())
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        if self.hero.position.y > PIT_Y {
            self.hero.position = START;
            self.hero.velocity = Vec2::ZERO;
        }
        // Once all the gems are gathered, they come back.
        if self.gems.is_empty() {
            self.gems = find_tiles("*");
        }
        self.hero.steer(tick);
        let body = self.hero.move_and_land(&self.tiles, tick);
        self.collect_gems(body, tick);
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        // The sky.
        canvas
            .rect(canvas.visible())
            .gradient(Color::hex(0x2b2d5c), Color::hex(0xb1588a));

        // The level, in which a unit is one pixel of the art. It stands on the bottom edge.
        let level_bottom = vec2(0.0, LEVEL.len() as f32 * TILE_SIZE);
        let in_view = Anchor::BottomLeft.rect(level_bottom, RESOLUTION);
        canvas.set_camera(&Camera::showing(in_view));
        for tile in &self.tiles {
            draw_tile(tile, canvas, view);
        }
        for gem in &self.gems {
            let hop = vec2(0.0, 3.0 * view.beat().pulse());
            canvas
                .sprite("tiles", gem.area.center() - hop)
                .frame(GEM_FRAME, TILES_COLUMNS, 1);
        }
        self.hero.draw(canvas, view);

        // What follows has the window's own resolution, and is in screen space again.
        canvas.end_pixel_art();
        canvas.effects().scanlines(0.15);
        canvas.text(Anchor::TopRight, format!("{} gems", self.score));
    }
}

/// Draws ground or a platform. A platform turns red half a beat before it goes.
fn draw_tile(tile: &Tile, canvas: &mut Canvas, view: &View) {
    let is_solid = tile.is_solid(view.beat());
    let frame = match tile.kind {
        '#' => GROUND_FRAME,
        _ if is_solid => PLATFORM_FRAME,
        _ => ABSENT_PLATFORM_FRAME,
    };
    let is_going = is_solid && !tile.is_solid(view.beat() + Beats(0.5));
    let tint = if is_going { Color::ROSE } else { Color::WHITE };
    canvas
        .sprite("tiles", tile.area.center())
        .frame(frame, TILES_COLUMNS, 1)
        .color(tint);
}

fn main() -> ExitCode {
    run(Platformer::new())
}

#[test]
fn a_platform_drops_the_hero_on_its_rest() {
    let mut sim = Sim::new(Platformer::new(), 1);
    // Just above the lowest platform `a`, which is gone from beat 3 to beat 4.
    sim.game_mut().hero.position = vec2(72.0, 110.0);

    sim.run_to(Beats(2.9));
    assert_eq!(sim.game().hero.position.y, 120.0);

    sim.run_to(Beats(3.5));
    assert!(sim.game().hero.position.y > 130.0);
}
