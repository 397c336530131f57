//! An earlier run, as a view sees it beside the live one.

use crate::session::{AnyGame, time_after};
use crate::{Game, View};

/// A recording that runs in step with the live run.
pub(crate) struct GhostRun {
    pub game: Box<dyn AnyGame>,
    /// How many ticks it had run as its run began, and how many the live game had.
    pub began: u64,
    pub live_began: u64,
    /// The tick at which its recording ends.
    pub end: u64,
    pub score: f64,
    /// Whether it has caught up with the live run.
    pub is_level: bool,
}

/// The player's best run on the same course, at the same moment of that run. See
/// [`View::ghost`].
pub struct Ghost<'a, G> {
    game: &'a G,
    view: View<'a>,
    run: &'a GhostRun,
}

impl<'a, G> Ghost<'a, G> {
    /// Its state.
    pub fn game(&self) -> &'a G {
        self.game
    }

    /// The view to draw it with. It has the ghost's own time and beat.
    pub fn view(&self) -> &View<'a> {
        &self.view
    }

    /// The score that it ends with.
    pub fn score(&self) -> f64 {
        self.run.score
    }

    /// Whether its run has ended. Its state then stands still, and its view's time goes on.
    pub fn has_ended(&self) -> bool {
        self.run.game.ticks() >= self.run.end
    }
}

impl<'a> View<'a> {
    /// The ghost that the run [races](jam_sim::Tick::race), if there is one. `G` is the game.
    ///
    /// ```
    /// # use jam_app::{Game, View};
    /// # use jam_draw::{Canvas, Color};
    /// # fn draw<G: Game>(canvas: &mut Canvas, view: &View, place_of: fn(&G) -> glam::Vec2) {
    /// if let Some(ghost) = view.ghost::<G>() {
    ///     canvas.circle(place_of(ghost.game()), 20.0).color(Color::WHITE.alpha(0.3));
    /// }
    /// # }
    /// ```
    #[doc(alias("time_trial", "replay"))]
    pub fn ghost<G: Game>(&self) -> Option<Ghost<'a, G>> {
        let run = self.shell.ghost.as_ref().filter(|run| run.is_level)?;
        let view = View {
            context: run.game.context(),
            time: self.time - time_after(run.live_began) + time_after(run.began),
            ..*self
        };
        let game = run.game.game().downcast_ref()?;
        Some(Ghost { game, view, run })
    }
}

impl<G> std::fmt::Debug for Ghost<'_, G> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Ghost")
            .field("score", &self.run.score)
            .finish_non_exhaustive()
    }
}
