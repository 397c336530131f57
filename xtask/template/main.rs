//! Steer clear of the rocks, and press Space on the beat.
//!
//! The origin is the middle of the screen, y points down, and the screen's shorter side is 720
//! units long. Speeds are in units a second.

// On Windows, do not open a console beside the game.
#![windows_subsystem = "windows"]

use jam_engine::prelude::*;

const PLAYER_SPEED: f32 = 300.0;
/// How far from the middle the player can go, sideways and up or down.
const PLAYER_RANGE: Vec2 = vec2(330.0, 330.0);

const ROCK_SPEED: f32 = 200.0;
/// Rocks appear this far to the right of the middle, and are removed as far to the left.
const ROCK_RANGE_X: f32 = 900.0;
/// How far above or below the middle a rock can appear.
const ROCK_RANGE_Y: f32 = 300.0;
/// A rock this near to the player hits them.
const HIT_DISTANCE: f32 = 50.0;

/// The whole state of the game.
#[derive(Clone, Debug, Default)]
struct Pulse {
    player: Vec2,
    /// Where the player has been.
    trail: Trail,
    rocks: Vec<Vec2>,
    /// Grades each press by how near to a beat it is.
    judge: Judge,
    score: u32,
}

impl Game for Pulse {
    // The built-in actions, bound to keys, gamepad buttons and touches. You can use an enum of
    // your own instead.
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Pulse")
            .assets(assets!("assets"))
            .song("song.toml")
            // So that the rehearsal bar, on F4, can go back in time at once.
            .cloneable()
    }

    // The rules. They run 120 times a second, whatever the frame rate. Take the time, the input
    // and random numbers only from `tick`, and every recording replays exactly.
    fn update(&mut self, tick: &mut Tick<Pad>) {
        self.move_player(tick);
        self.spawn_rocks(tick);
        self.move_rocks(tick);
        if self.is_player_hit() {
            self.score = 0;
        }
        self.judge_presses(tick);

        // `assets/song.toml` says at which score each layer of the song comes in.
        tick.music().progress(self.score);
    }

    // One frame. What is drawn later lies on top.
    fn draw(&self, canvas: &mut Canvas, view: &View) {
        // 1 on each beat, falling to 0 before the next.
        let pulse = view.beat().pulse();

        canvas
            .trail(&self.trail)
            .width(Width::ribbon(28.0))
            .fade_over(Beats(1.0))
            .color(Color::SKY);
        for &rock in &self.rocks {
            // A sprite is named after its file, `assets/rock.svg`.
            canvas.sprite("rock", rock);
        }
        canvas
            .ring(self.player, 24.0 + 24.0 * pulse)
            .color(Color::GOLD);

        let best = view.best("score");
        canvas.text(Anchor::TopLeft, format!("{}  best {best}", self.score));
        // The prompt is the action's key or button, on the device that the player is using.
        let prompt = view.prompt(Pad::A).unwrap_or("Press");
        canvas.text(Anchor::Bottom, format!("{prompt} on the beat"));
    }

    // What `--verify` compares, to find rules that do not replay: every field.
    fn hash_state(&self, hash: &mut StateHash) {
        hash.add_debug(self);
    }
}

impl Pulse {
    fn move_player(&mut self, tick: &Tick<Pad>) {
        // `stick` is the direction of the arrow keys, of WASD or of a gamepad's stick.
        self.player += tick.stick() * PLAYER_SPEED * tick.dt();
        self.player = self.player.clamp(-PLAYER_RANGE, PLAYER_RANGE);
        self.trail.push(self.player, tick.beat());
    }

    fn spawn_rocks(&mut self, tick: &mut Tick<Pad>) {
        // The loop runs in the ticks that a step of the rhythm falls in, and is skipped in others.
        for _ in tick.every(Beats(4.0)) {
            let y = tick.rng().random_range(-ROCK_RANGE_Y..ROCK_RANGE_Y);
            self.rocks.push(vec2(ROCK_RANGE_X, y));
        }
    }

    fn move_rocks(&mut self, tick: &Tick<Pad>) {
        for rock in &mut self.rocks {
            rock.x -= ROCK_SPEED * tick.dt();
        }
        self.rocks.retain(|rock| rock.x > -ROCK_RANGE_X);
    }

    fn is_player_hit(&self) -> bool {
        self.rocks
            .iter()
            .any(|rock| rock.distance(self.player) < HIT_DISTANCE)
    }

    /// Scores a point for each press that is on the beat.
    fn judge_presses(&mut self, tick: &mut Tick<Pad>) {
        for press in tick.presses(Pad::A) {
            if self.judge.grade(press).is_hit() {
                self.score += 1;
                // A sound is named after its file too, `assets/hit.ogg`.
                tick.play("hit");
                // The engine saves the highest, for `draw` to show. For what the rules must read
                // back, such as unlocked levels, see `SaveData`.
                tick.record_best("score", self.score);
            }
        }
    }
}

fn main() -> ExitCode {
    run(Pulse::default())
}

// A `Sim` runs the rules with no window and no sound.
#[test]
fn eight_hits_bring_in_a_layer_on_the_next_bar() {
    let seed = 7;
    let mut sim = Sim::new(Pulse::default(), seed);
    for beat in 0..8 {
        sim.tap(Pad::A, Beats(f64::from(beat)));
    }

    sim.run_to(Beats(7.9));
    assert_eq!(sim.layers(), ["drums"]);

    sim.run_to(Beats(8.1));
    assert_eq!(sim.layers(), ["drums", "bass"]);
}
