//! The ways in which the engine can make a second copy of a game: for going back in time, for
//! replays and ghosts, and for a recording that begins at a run.

use crate::{Game, Look, Outcome, Setup};
use jam_sim::Context;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::any::Any;
use std::rc::Rc;

type CloneLook<G> = fn(&dyn Look<G>) -> Box<dyn Look<G>>;
type Describe<G> = Rc<dyn Fn(&G) -> Outcome<Value>>;
type Rebuild<G> = Rc<dyn Fn(&Value, &Context) -> Outcome<G>>;

/// What a game's setup has declared. Each is `None` if it has not.
pub(crate) struct Makers<G: Game> {
    pub clone_game: Option<fn(&G) -> G>,
    pub clone_look: Option<CloneLook<G>>,
    /// Makes the game as it is at launch.
    pub new_game: Option<Rc<dyn Fn() -> G>>,
    /// The two halves of [`Setup::run_start`].
    pub describe: Option<Describe<G>>,
    pub rebuild: Option<Rebuild<G>>,
}

impl<G: Game> Default for Makers<G> {
    fn default() -> Self {
        Self {
            clone_game: None,
            clone_look: None,
            new_game: None,
            describe: None,
            rebuild: None,
        }
    }
}

impl<G: Game> Makers<G> {
    /// Keeps a copy of the game as it is at launch, if that is the way to make a new one.
    pub fn remember(&mut self, game: &G) {
        if let Some(clone) = self.clone_game {
            let first = clone(game);
            self.new_game.get_or_insert(Rc::new(move || clone(&first)));
        }
    }

    /// The game as its run began, from what it said of itself then.
    pub fn rebuilt(&self, description: &Value, context: &Context) -> Outcome<G> {
        let rebuild = self.rebuild.as_ref().ok_or("its setup has no `run_start`");
        let game = rebuild.map_err(str::to_owned);
        game.and_then(|rebuild| rebuild(description, context))
            .map_err(|cause| format!("The game cannot start this recording's run: {cause}."))
    }
}

/// Rehearsing, replays and ghosts.
impl<G: Game> Setup<G> {
    /// Lets the engine clone the game. Then it can go back in time at once, and run a replay or a
    /// ghost beside the live game. If the game has a look, give that by
    /// [`cloneable_look`](Self::cloneable_look).
    #[doc(alias("rewind", "snapshot", "rehearse"))]
    pub fn cloneable(mut self) -> Self
    where
        G: Clone,
    {
        self.makers.clone_game = Some(G::clone);
        self
    }

    /// The same as [`look`](Self::look), and lets the engine clone it.
    pub fn cloneable_look<L: Look<G> + Clone>(self, look: L) -> Self {
        let mut setup = self.look(look);
        setup.makers.clone_look = Some(|look| {
            let look: &dyn Any = look;
            let look: &L = look.downcast_ref().expect("a game has one look");
            Box::new(look.clone())
        });
        setup
    }

    /// For a game that cannot be [cloned](Self::cloneable): says how to make it as it is at launch,
    /// such as by `Self::default`. Going back in time then runs the rules again from the start.
    pub fn made_by(mut self, make: fn() -> G) -> Self {
        self.makers.new_game = Some(Rc::new(make));
        self
    }

    /// Lets a run's recording begin at that run, and not at launch.
    ///
    /// At the end of each tick that [begins a run](jam_sim::Tick::begin_run), `describe` gives what
    /// the game carries into it, such as a mode and a seed. The recording holds that, so keep it
    /// small and its field names fixed. `rebuild` makes the same game from it again. A recording
    /// may come from a stranger, so it should refuse, with a clause, what the rules cannot take.
    ///
    /// The engine restores the rest: the time, the RNG, the music, the tuning and the save.
    pub fn run_start<T: Serialize + DeserializeOwned + 'static>(
        mut self,
        describe: fn(&G) -> T,
        rebuild: fn(T, &Context) -> Result<G, String>,
    ) -> Self {
        self.makers.describe = Some(Rc::new(move |game| {
            serde_json::to_value(describe(game)).map_err(|error| error.to_string())
        }));
        self.makers.rebuild = Some(Rc::new(move |value, context| {
            let description = T::deserialize(value).map_err(|error| error.to_string())?;
            rebuild(description, context)
        }));
        self
    }
}
