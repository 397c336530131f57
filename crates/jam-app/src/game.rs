//! The traits that a game implements.

use crate::{Setup, View};
use jam_draw::Canvas;
use jam_sim::{Action, Hands, StateHash, Tick};

/// A game: its state, its rules and how it is drawn.
///
/// The rules must be deterministic: they may depend on nothing but this state and their [`Tick`].
/// Then a replay, a test and a browser all give the same game.
///
/// | Do not use | Use |
/// |---|---|
/// | The system's clock | [`Tick::time`] |
/// | An RNG with a seed from outside | [`Tick::rng`] |
/// | The order of a `HashMap` | A `BTreeMap` or a `Vec` |
/// | The standard library's `sin`, `cos`, `exp` and `powf` | Those of `libm` and glam |
///
/// `--verify` and [`Sim::verifying`](crate::Sim::verifying) find the first tick in which they are not.
#[allow(unused_variables)]
pub trait Game: Sized + Send + 'static {
    /// What the player can do: [`Pad`](jam_sim::Pad), or an enum of your own.
    type Action: Action;

    /// Declares the game's title, assets, songs and options.
    fn setup() -> Setup<Self>;

    /// Runs the rules for one tick, which is a 120th of a second at any frame rate.
    fn update(&mut self, tick: &mut Tick<Self::Action>) {}

    /// Draws a frame. A game with particles or a moving camera can draw in a [`Look`] instead, or
    /// as well.
    fn draw(&self, canvas: &mut Canvas, view: &View) {}

    /// The score that the last line of the `--log` file reports.
    fn score(&self) -> f64 {
        0.0
    }

    /// Adds the game's state to the hash that the last line of the `--log` file reports. Two runs
    /// that end with the same hash have gone the same way, and `--verify` compares it in every tick.
    ///
    /// By default it has the [score](Self::score), and all that the rules have played and logged.
    /// With `#[derive(Debug)]`, `hash.add_debug(self);` covers every field.
    fn hash_state(&self, hash: &mut StateHash) {
        hash.add_outcome(self.score());
    }
}

/// State that is only visual: particles, a camera, animations.
///
/// A look reads the game and cannot change it, so it need not be deterministic. Give it to the
/// engine with [`Setup::look`].
#[doc(alias("presentation", "visuals", "effects"))]
#[allow(unused_variables)]
pub trait Look<G: Game>: std::any::Any {
    /// Sees the game after every tick. Use it to pick up events that the rules keep for only one
    /// tick, which a frame could miss.
    fn observe(&mut self, game: &G, view: &View) {}

    /// Moves animations on by [`View::dt`]. It is called once a frame.
    fn update(&mut self, game: &G, view: &View) {}

    /// Draws a frame, over what [`Game::draw`] drew. It may be called more than once for one
    /// frame, or not at all.
    fn draw(&self, game: &G, canvas: &mut Canvas, view: &View);

    /// Draws the image that [`Setup::poster`] declares.
    fn draw_poster(&self, game: &G, canvas: &mut Canvas, view: &View) {
        self.draw(game, canvas, view);
    }
}

/// A computer player, for `--autoplay` and for tests.
///
/// Any function or closure with the arguments of [`act`](Bot::act) is a bot.
#[doc(alias("ai", "autoplay"))]
pub trait Bot<G: Game>: 'static {
    /// Looks at the game before a tick, and gives that tick's input through `hands`.
    fn act(&mut self, game: &G, hands: &mut Hands<G::Action>);
}

impl<G: Game, F: FnMut(&G, &mut Hands<G::Action>) + 'static> Bot<G> for F {
    fn act(&mut self, game: &G, hands: &mut Hands<G::Action>) {
        self(game, hands);
    }
}
