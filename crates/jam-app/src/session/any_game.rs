//! A game with its type erased.
//!
//! The session and the shell are not generic, so they are compiled once, in this crate, and not
//! again in every game. They reach the game through [`AnyGame`].

use super::Stage;
use crate::load::Catalogue;
use crate::setup::Info;
use crate::shell::Shell;
use crate::{FlagValues, Game, Look, Outcome, Setup, View};
use jam_clock::Seconds;
use jam_draw::{Camera, Canvas};
use jam_sim::{
    Action, Context, Cue, DataSource, Input, Recorder, Recording, Runner, Start, TICKS_PER_SECOND,
};
use std::sync::Arc;

/// A game that is set up, and all that its setup has declared.
type Launched = (Info, Box<dyn AnyGame>);
/// Takes the game's own flags, and whether the bot plays.
type SetUp = Box<dyn FnOnce(&FlagValues, bool) -> Outcome<Launched> + Send>;

/// A game on its way to the thread that will run it.
///
/// A game is `Send`, but its look and its bot need not be. So those are made after it has arrived.
pub(crate) struct Launcher {
    /// What the game declares before its flags are known.
    pub info: Info,
    set_up: SetUp,
}

impl Launcher {
    pub fn new<G: Game>(game: G) -> Self {
        let set_up = |flags: &FlagValues, autoplay| -> Outcome<Launched> {
            let setup = Setup::<G>::of_launch(flags)?;
            let stage = Stage {
                game,
                // A placeholder until `start`, when the songs have loaded.
                runner: Runner::new(Start::default()),
                bot: if autoplay { setup.bot } else { None },
            };
            let look = setup.look;
            Ok((setup.info, Box::new(TypedGame { stage, look })))
        };
        Self {
            info: G::setup().info,
            set_up: Box::new(set_up),
        }
    }

    /// Finishes the setup, and gives the game its look, and its bot if it should `autoplay`.
    pub(super) fn launch(self, flags: &FlagValues, autoplay: bool) -> Outcome<Launched> {
        (self.set_up)(flags, autoplay)
    }
}

/// What a session needs of a game. An action is its index in the game's list of bindings.
pub(super) trait AnyGame: std::any::Any {
    /// Makes the rules ready for their first tick.
    fn start(&mut self, info: &Info, catalogue: &Catalogue, start: Start) -> Outcome;

    /// Takes the inputs from `recording`. Returns the files that its rules read, and that hold
    /// something else now.
    fn replay(&mut self, recording: &Recording) -> Vec<String>;

    /// See [`Runner::set_data`].
    fn set_data(&mut self, source: Arc<dyn DataSource>, changed: &[String]);

    fn context(&self) -> &Context;

    fn recorder(&self) -> &Recorder;

    /// How many ticks have run.
    fn ticks(&self) -> u64;

    /// Whether the next tick should have run by game time `time`.
    fn is_due(&self, time: Seconds) -> bool;

    /// The input that presses `action`.
    fn press_input(&self, action: usize) -> Input;

    /// The input that holds `action` down with no press.
    fn hold_input(&self, action: usize) -> Input;

    /// The input that releases `action`.
    fn release_input(&self, action: usize) -> Input;

    /// The input that pushes `action` by `strength`.
    fn push_input(&self, action: usize, strength: f32) -> Input;

    /// Queues an input for the tick in which game time `time` falls.
    fn send(&mut self, time: Seconds, input: Input);

    /// Runs one tick, and returns what the rules ask for.
    fn tick(&mut self) -> Vec<Cue>;

    /// Lets the look see the game after a tick.
    fn observe(&mut self, shell: &Shell);

    /// Moves the look on by `dt` seconds, to game time `time`.
    fn animate(&mut self, shell: &Shell, time: Seconds, dt: f32);

    /// Draws the game, and its look over it.
    fn draw(&self, canvas: &mut Canvas, view: &View);

    /// Draws the look's poster. A game with no look is drawn as in a frame.
    fn draw_poster(&self, canvas: &mut Canvas, view: &View);

    fn score(&self) -> f64;

    /// The hash of the state.
    fn state(&self) -> String;
}

/// The [`AnyGame`] for a game of type `G`.
pub(super) struct TypedGame<G: Game> {
    pub stage: Stage<G>,
    look: Option<Box<dyn Look<G>>>,
}

impl<G: Game> AnyGame for TypedGame<G> {
    fn start(&mut self, info: &Info, catalogue: &Catalogue, start: Start) -> Outcome {
        self.stage.runner = Stage::<G>::runner(info, catalogue, start)?;
        Ok(())
    }

    fn replay(&mut self, recording: &Recording) -> Vec<String> {
        self.stage.runner.replay(recording);
        self.stage.runner.data_changed_since(recording)
    }

    fn set_data(&mut self, source: Arc<dyn DataSource>, changed: &[String]) {
        self.stage.runner.set_data(source, changed);
    }

    fn context(&self) -> &Context {
        self.stage.runner.context()
    }

    fn recorder(&self) -> &Recorder {
        self.stage.runner.recorder()
    }

    fn ticks(&self) -> u64 {
        self.stage.runner.ticks()
    }

    fn is_due(&self, time: Seconds) -> bool {
        self.stage.runner.is_due(time)
    }

    fn press_input(&self, action: usize) -> Input {
        Input::press(G::Action::BINDINGS[action].action)
    }

    fn hold_input(&self, action: usize) -> Input {
        Input::hold(G::Action::BINDINGS[action].action)
    }

    fn release_input(&self, action: usize) -> Input {
        Input::release(G::Action::BINDINGS[action].action)
    }

    fn push_input(&self, action: usize, strength: f32) -> Input {
        Input::push(G::Action::BINDINGS[action].action, strength)
    }

    fn send(&mut self, time: Seconds, input: Input) {
        self.stage.runner.send(time, input);
    }

    fn tick(&mut self) -> Vec<Cue> {
        self.stage.tick();
        self.stage.runner.drain_cues().collect()
    }

    fn observe(&mut self, shell: &Shell) {
        let Some(look) = &mut self.look else { return };
        let context = self.stage.runner.context();
        let view = View {
            context,
            shell,
            time: context.time(),
            dt: 1.0 / TICKS_PER_SECOND as f32,
        };
        look.observe(&self.stage.game, &view);
    }

    fn animate(&mut self, shell: &Shell, time: Seconds, dt: f32) {
        let Some(look) = &mut self.look else { return };
        let view = View {
            context: self.stage.runner.context(),
            shell,
            time,
            dt,
        };
        look.update(&self.stage.game, &view);
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        let game = &self.stage.game;
        game.draw(canvas, view);
        if let Some(look) = &self.look {
            // The game may have left a camera of its own.
            canvas.set_camera(&Camera::SCREEN);
            look.draw(game, canvas, view);
        }
    }

    fn draw_poster(&self, canvas: &mut Canvas, view: &View) {
        let game = &self.stage.game;
        match &self.look {
            Some(look) => look.draw_poster(game, canvas, view),
            None => game.draw(canvas, view),
        }
    }

    fn score(&self) -> f64 {
        self.stage.game.score()
    }

    fn state(&self) -> String {
        self.stage.state()
    }
}
