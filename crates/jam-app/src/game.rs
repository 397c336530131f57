//! What a game provides.

use crate::{Setup, View};
use jam_draw::Canvas;
use jam_sim::{Action, Hands, StateHash, Tick};

/// A game: its state, its rules and how it is drawn.
///
/// The rules must depend on nothing but this state and their [`Tick`]. Then a replay, a test and a browser all give
/// the same game. Keep out wall clocks, `HashMap` order and the standard library's `sin`, `cos`, `exp` and `powf`;
/// `libm` and glam have portable ones.
#[allow(unused_variables)]
pub trait Game: Sized + Send + 'static {
    /// What the player can do: [`Pad`](jam_sim::Pad), or an enum of your own.
    type Action: Action;

    /// The game's title, assets and extras.
    fn setup() -> Setup<Self>;

    /// Runs the rules for a 120th of a second.
    fn update(&mut self, tick: &mut Tick<Self::Action>) {}

    /// Draws a frame. A game with particles or a moving camera can draw in a [`Look`] instead, or as well.
    fn draw(&self, canvas: &mut Canvas, view: &View) {}

    /// The score that the log's last line reports.
    fn score(&self) -> f64 {
        0.0
    }

    /// Adds the state to the hash that the log's last line reports, by which two runs can be compared.
    fn hash_state(&self, hash: &mut StateHash) {}
}

/// State that is only for looks: particles, a camera, animations. It reads the game and cannot change it.
#[allow(unused_variables)]
pub trait Look<G: Game>: 'static {
    /// Sees the game after every tick, and so can pick up events that the rules keep for one tick.
    fn observe(&mut self, game: &G, view: &View) {}

    /// Lets [`View::dt`] pass, once a frame.
    fn update(&mut self, game: &G, view: &View) {}

    /// Draws a frame, over what [`Game::draw`] drew. It may be called more than once for one frame, or never.
    fn draw(&self, game: &G, canvas: &mut Canvas, view: &View);

    /// Draws the picture that [`Setup::poster`] declares.
    fn draw_poster(&self, game: &G, canvas: &mut Canvas, view: &View) {
        self.draw(game, canvas, view);
    }
}

/// Plays a game, for `--autoplay` and for tests.
pub trait Bot<G: Game>: 'static {
    /// Acts before each tick.
    fn act(&mut self, game: &G, hands: &mut Hands<G::Action>);
}

impl<G: Game, F: FnMut(&G, &mut Hands<G::Action>) + 'static> Bot<G> for F {
    fn act(&mut self, game: &G, hands: &mut Hands<G::Action>) {
        self(game, hands);
    }
}
