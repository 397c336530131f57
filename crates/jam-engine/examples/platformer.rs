//! A pixel-art platformer whose platforms blink on a pattern. Run, jump, and gather the gems.
use jam_engine::prelude::*;

/// `#` is ground and `*` a gem. `a` and `b` are there only on their own beats.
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
const TILE: f32 = 16.0;
const START: Vec2 = vec2(24.0, 152.0);
const BODY: Vec2 = vec2(8.0, 15.0);

#[derive(Default)]
struct Platformer {
    at: Vec2,
    velocity: Vec2,
    faces_left: bool,
    /// When the hero last stood on something. A jump is allowed a little after that.
    stood: Seconds,
    gems: Vec<Rect>,
    score: u32,
}

fn tiles() -> impl Iterator<Item = (char, Rect)> {
    let area = |x, y| Rect::centered((vec2(x as f32, y as f32) + 0.5) * TILE, Vec2::splat(TILE));
    LEVEL.iter().enumerate().flat_map(move |(y, row)| {
        row.chars()
            .enumerate()
            .map(move |(x, sign)| (sign, area(x, y)))
    })
}

fn is_solid(sign: char, beat: Beats) -> bool {
    match sign {
        'a' => Rhythm::pattern("xxx.", Beats(1.0)).is_on(beat),
        'b' => Rhythm::pattern("x.xx", Beats(1.0)).is_on(beat),
        _ => sign == '#',
    }
}

impl Game for Platformer {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Platformer")
            .assets(assets!("examples/assets"))
            .song("music/pulse.toml")
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        if tick.is_first() || self.at.y > 220.0 {
            (self.at, self.velocity) = (START, Vec2::ZERO);
        }
        if self.gems.is_empty() {
            self.gems = tiles()
                .filter(|&(sign, _)| sign == '*')
                .map(|(_, area)| area)
                .collect();
        }
        if (tick.pressed(Pad::A) || tick.pressed(Pad::Up))
            && tick.time() < self.stood + Seconds(0.1)
        {
            (self.velocity.y, self.stood) = (-235.0, Seconds(-1.0));
            tick.play("jump");
        }
        self.velocity = vec2(90.0 * tick.stick().x, self.velocity.y + 640.0 * tick.dt());
        self.faces_left = if self.velocity.x == 0.0 {
            self.faces_left
        } else {
            self.velocity.x < 0.0
        };

        // Platforms only stop a fall, so one that comes back never traps the hero.
        let feet = self.at.y + TILE / 2.0;
        self.at += self.velocity * tick.dt();
        let body = Rect::centered(self.at, BODY);
        for (_, tile) in tiles().filter(|&(sign, _)| is_solid(sign, tick.beat())) {
            if self.velocity.y > 0.0 && feet <= tile.min.y && tile.overlaps(body.grown(0.5)) {
                (self.at.y, self.velocity.y, self.stood) =
                    (tile.min.y - TILE / 2.0, 0.0, tick.time());
            }
        }
        for _ in self.gems.extract_if(.., |gem| gem.overlaps(body)) {
            self.score += 1;
            tick.play("hit").on_next(Beats(0.25));
            tick.music().progress(8 * self.score);
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        canvas
            .rect(canvas.visible())
            .gradient(Color::hex(0x2b2d5c), Color::hex(0xb1588a));
        canvas.set_camera(&Camera::showing(Rect::new(
            Vec2::ZERO,
            vec2(20.0, 11.0) * TILE,
        )));
        for (sign, tile) in tiles().filter(|(sign, _)| "#ab".contains(*sign)) {
            let is_there = is_solid(sign, view.beat());
            let frame = if sign == '#' {
                0
            } else {
                2 - u32::from(is_there)
            };
            let is_going = is_there && !is_solid(sign, view.beat() + Beats(0.5));
            let tint = if is_going { Color::ROSE } else { Color::WHITE };
            canvas
                .sprite("tiles", tile.center())
                .frame(frame, 4, 1)
                .color(tint)
                .pixelated();
        }
        for gem in &self.gems {
            canvas
                .sprite("tiles", gem.center() - Vec2::Y * 3.0 * view.beat().pulse())
                .frame(3, 4, 1)
                .pixelated();
        }
        let frame = match self.velocity {
            Vec2::ZERO => 0,
            Vec2 { y: 0.0, .. } => 1 + (view.time().0 * 12.0) as u32 % 4,
            _ => 5,
        };
        canvas
            .sprite("hero", self.at)
            .frame(frame, 6, 1)
            .flip(self.faces_left)
            .pixelated();
        canvas.set_camera(&Camera::SCREEN);
        canvas.text(Anchor::TopRight, format_args!("{} gems", self.score));
    }
}

fn main() -> ExitCode {
    run(Platformer::default())
}

#[test]
fn a_platform_drops_the_hero_on_its_rest() {
    let mut sim = Sim::new(Platformer::default(), 1);
    sim.step().game_mut().at = vec2(72.0, 110.0);
    assert_eq!(sim.run_to(Beats(2.9)).game().at.y, 120.0);
    assert!(sim.run_to(Beats(3.5)).game().at.y > 130.0);
}
