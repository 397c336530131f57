//! A game with its type erased.
//!
//! The session and the shell are not generic, so they are compiled once, in this crate, and not
//! again in every game. They reach the game through [`AnyGame`].

use super::Stage;
use crate::load::Catalogue;
use crate::makers::Makers;
use crate::setup::Info;
use crate::shell::Shell;
use crate::{FlagValues, Game, Look, Outcome, Setup, View};
use jam_clock::Seconds;
use jam_draw::{Camera, Canvas};
use jam_mixer::Play;
use jam_sim::{
    Action, Checkpoint, Context, Cue, DataSource, Input, Recorder, Recording, RunStart, Runner,
    Start, TICKS_PER_SECOND,
};
use std::any::Any;
use std::rc::Rc;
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
            let mut makers = setup.makers;
            makers.remember(&game);
            let stage = Stage {
                game,
                // A placeholder until `start`, when the songs have loaded.
                runner: Runner::new(Start::default()),
                bot: if autoplay { setup.bot } else { None },
            };
            let game = TypedGame {
                stage,
                look: setup.look,
                makers: Rc::new(makers),
                flags: flags.clone(),
            };
            Ok((setup.info, Box::new(game)))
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
pub(crate) trait AnyGame: Any {
    /// Makes the rules ready for their first tick.
    fn start(&mut self, info: &Info, catalogue: &Catalogue, start: Start) -> Outcome;

    /// Makes rules that have had no tick ready to play `recording`.
    fn replay(&mut self, info: &Info, catalogue: &Catalogue, recording: &Recording) -> Outcome;

    /// The same with a new copy of the game. `None` if its setup gives no way to make one.
    fn remake(
        &self,
        info: &Info,
        catalogue: &Catalogue,
        recording: &Recording,
    ) -> Outcome<Option<Box<dyn AnyGame>>>;

    /// See [`Runner::data_changed_since`].
    fn data_changed_since(&self, recording: &Recording) -> Vec<String>;

    /// A copy of the game, its look and its runner, if they can be cloned.
    fn checkpoint(&self) -> Option<Box<dyn Any>>;

    /// Goes back to one of its checkpoints. The inputs since then wait to enter again.
    fn go_back(&mut self, checkpoint: &dyn Any);

    /// See [`Runner::recording_up_to`].
    fn recording_up_to(&self, end: u64) -> Recording;

    /// See [`Runner::forget_future`].
    fn forget_future(&mut self);

    /// See [`Runner::take_assets_of`].
    fn take_assets_of(&mut self, today: &Start);

    /// See [`Stage::run_start`].
    fn run_start(&self, sounds: Vec<(String, Play)>) -> Option<Outcome<RunStart>>;

    /// See [`Stage::follow`]. The leader is the same game.
    fn follow(&mut self, leader: &dyn AnyGame) -> Outcome;

    /// Lets the game's bot play, if it has one, or stops it.
    fn let_bot_play(&mut self, plays: bool);

    /// The presses of the latest tick.
    fn latest_presses(&self) -> Vec<PressMark>;

    /// The game itself.
    fn game(&self) -> &dyn Any;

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

    /// The cues that no tick has returned yet.
    fn take_cues(&mut self) -> Vec<Cue>;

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

    /// See [`Stage::fingerprint`].
    fn fingerprint(&self) -> u64;
}

/// A press, for the rehearsal bar.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PressMark {
    pub action: usize,
    pub time: Seconds,
    /// How long after the nearest beat it came.
    pub error: Seconds,
}

/// The [`AnyGame`] for a game of type `G`.
pub(super) struct TypedGame<G: Game> {
    pub stage: Stage<G>,
    look: Option<Box<dyn Look<G>>>,
    makers: Rc<Makers<G>>,
    /// What its setup was made for.
    flags: FlagValues,
}

/// What [`AnyGame::checkpoint`] makes.
struct Snapshot<G: Game> {
    game: G,
    look: Option<Box<dyn Look<G>>>,
    runner: Checkpoint,
}

impl<G: Game> Makers<G> {
    /// Clones of a game and of any look, unless one of them cannot be cloned.
    fn clone_both(&self, game: &G, look: Option<&dyn Look<G>>) -> Option<GameAndLook<G>> {
        let clone_game = self.clone_game?;
        let look = match look {
            Some(look) => Some(self.clone_look?(look)),
            None => None,
        };
        Some((clone_game(game), look))
    }
}

type GameAndLook<G> = (G, Option<Box<dyn Look<G>>>);

impl<G: Game> AnyGame for TypedGame<G> {
    fn start(&mut self, info: &Info, catalogue: &Catalogue, start: Start) -> Outcome {
        self.stage.runner = Stage::<G>::runner(info, catalogue, start)?;
        Ok(())
    }

    fn replay(&mut self, info: &Info, catalogue: &Catalogue, recording: &Recording) -> Outcome {
        self.start(info, catalogue, recording.start().clone())?;
        let stage = &mut self.stage;
        stage.runner.replay(recording);
        if let Some(description) = recording.game_at_start() {
            stage.game = self.makers.rebuilt(description, stage.runner.context())?;
        }
        Ok(())
    }

    fn remake(
        &self,
        info: &Info,
        catalogue: &Catalogue,
        recording: &Recording,
    ) -> Outcome<Option<Box<dyn AnyGame>>> {
        let Some(stage) = Stage::remade(&self.makers, info, catalogue, recording)? else {
            return Ok(None);
        };
        Ok(Some(Box::new(Self {
            stage,
            look: Setup::<G>::of_launch(&self.flags)?.look,
            makers: self.makers.clone(),
            flags: self.flags.clone(),
        })))
    }

    fn data_changed_since(&self, recording: &Recording) -> Vec<String> {
        self.stage.runner.data_changed_since(recording)
    }

    fn checkpoint(&self) -> Option<Box<dyn Any>> {
        let (game, look) = (self.makers).clone_both(&self.stage.game, self.look.as_deref())?;
        let runner = self.stage.runner.checkpoint();
        Some(Box::new(Snapshot { game, look, runner }))
    }

    fn go_back(&mut self, checkpoint: &dyn Any) {
        let kept: &Snapshot<G> = checkpoint.downcast_ref().expect("it is this game's");
        let clones = self.makers.clone_both(&kept.game, kept.look.as_deref());
        (self.stage.game, self.look) = clones.expect("they have been cloned before");
        self.stage.runner.go_back(&kept.runner);
    }

    fn recording_up_to(&self, end: u64) -> Recording {
        self.stage.runner.recording_up_to(end)
    }

    fn forget_future(&mut self) {
        self.stage.runner.forget_future();
    }

    fn take_assets_of(&mut self, today: &Start) {
        self.stage.runner.take_assets_of(today);
    }

    fn run_start(&self, sounds: Vec<(String, Play)>) -> Option<Outcome<RunStart>> {
        self.stage.run_start(&self.makers, sounds)
    }

    fn follow(&mut self, leader: &dyn AnyGame) -> Outcome {
        let leader: &dyn Any = leader;
        let leader: &Self = leader.downcast_ref().expect("it is the same game");
        self.stage.follow(&leader.stage)
    }

    fn let_bot_play(&mut self, plays: bool) {
        if !plays {
            self.stage.bot = None;
        } else if self.stage.bot.is_none() {
            let setup = Setup::<G>::of_launch(&self.flags);
            self.stage.bot = setup.ok().and_then(|setup| setup.bot);
        }
    }

    fn latest_presses(&self) -> Vec<PressMark> {
        let presses = self.stage.runner.latest_presses().iter();
        let mark = |press: &jam_sim::Press<G::Action>| PressMark {
            action: press.action.index(),
            time: press.time,
            error: press.timing.error,
        };
        presses.map(mark).collect()
    }

    fn game(&self) -> &dyn Any {
        &self.stage.game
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
        self.take_cues()
    }

    fn take_cues(&mut self) -> Vec<Cue> {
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

    fn fingerprint(&self) -> u64 {
        self.stage.fingerprint()
    }
}
