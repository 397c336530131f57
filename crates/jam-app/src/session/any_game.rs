//! A game with its type erased. The shell is then compiled once, in this crate, and not again in every game.

use super::Stage;
use crate::setup::Info;
use crate::shell::Shell;
use crate::{Game, Look, Outcome, Setup, View};
use jam_clock::Seconds;
use jam_draw::{Camera, Canvas};
use jam_sim::{Action, Context, Cue, Input, Recorder, Recording, Runner, Start, TICKS_PER_SECOND};

/// A game that has not been set up. Unlike its look, it can move to another thread.
pub(crate) struct Launcher {
    pub info: Info,
    make: Box<dyn FnOnce(bool) -> Box<dyn AnyGame> + Send>,
}

impl Launcher {
    pub fn new<G: Game>(game: G) -> Self {
        let make = |with_bot: bool| -> Box<dyn AnyGame> {
            let Setup { look, bot, .. } = G::setup();
            let stage = Stage {
                game,
                runner: Runner::new(Start::default()),
                bot: bot.filter(|_| with_bot),
            };
            Box::new(Typed { stage, look })
        };
        Self {
            info: G::setup().info,
            make: Box::new(make),
        }
    }

    /// The game's runner is a stand-in until it is [started](AnyGame::start).
    pub(super) fn launch(self, with_bot: bool) -> (Info, Box<dyn AnyGame>) {
        (self.info, (self.make)(with_bot))
    }
}

pub(super) trait AnyGame: std::any::Any {
    fn start(&mut self, info: &Info, start: Start, replay: Option<&Recording>) -> Outcome;
    fn context(&self) -> &Context;
    fn recorder(&self) -> &Recorder;
    fn ticks(&self) -> u64;
    fn is_due(&self, now: Seconds) -> bool;
    /// The press or the release of an action, by its index.
    fn edge(&self, action: usize, is_press: bool) -> Input;
    fn send(&mut self, time: Seconds, input: Input);
    fn tick(&mut self) -> Vec<Cue>;
    /// Shows the look the latest tick.
    fn observe(&mut self, shell: &Shell);
    /// Moves the look on by `dt`, to `time`.
    fn animate(&mut self, shell: &Shell, time: Seconds, dt: f32);
    fn draw(&self, canvas: &mut Canvas, view: &View, is_poster: bool);
    fn score(&self) -> f64;
    fn state(&self) -> String;
}

pub(super) struct Typed<G: Game> {
    pub stage: Stage<G>,
    look: Option<Box<dyn Look<G>>>,
}

impl<G: Game> AnyGame for Typed<G> {
    fn start(&mut self, info: &Info, start: Start, replay: Option<&Recording>) -> Outcome {
        self.stage.runner = Stage::<G>::runner(info, start)?;
        replay.inspect(|recording| self.stage.runner.replay(recording));
        Ok(())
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

    fn is_due(&self, now: Seconds) -> bool {
        self.stage.runner.is_due(now)
    }

    fn edge(&self, action: usize, is_press: bool) -> Input {
        let action = G::Action::BINDINGS[action].action;
        if is_press {
            Input::press(action)
        } else {
            Input::release(action)
        }
    }

    fn send(&mut self, time: Seconds, input: Input) {
        self.stage.runner.send(time, input);
    }

    fn tick(&mut self) -> Vec<Cue> {
        self.stage.tick();
        self.stage.runner.drain_cues().collect()
    }

    fn observe(&mut self, shell: &Shell) {
        let (context, dt) = (self.stage.runner.context(), 1.0 / TICKS_PER_SECOND as f32);
        if let Some(look) = &mut self.look {
            look.observe(
                &self.stage.game,
                &View {
                    context,
                    shell,
                    time: context.time(),
                    dt,
                },
            );
        }
    }

    fn animate(&mut self, shell: &Shell, time: Seconds, dt: f32) {
        if let Some(look) = &mut self.look {
            look.update(
                &self.stage.game,
                &View {
                    context: self.stage.runner.context(),
                    shell,
                    time,
                    dt,
                },
            );
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View, is_poster: bool) {
        let game = &self.stage.game;
        if let Some(look) = self.look.as_ref().filter(|_| is_poster) {
            return look.draw_poster(game, canvas, view);
        }
        game.draw(canvas, view);
        if let Some(look) = &self.look {
            canvas.set_camera(&Camera::SCREEN);
            look.draw(game, canvas, view);
        }
    }

    fn score(&self) -> f64 {
        self.stage.game.score()
    }

    fn state(&self) -> String {
        self.stage.state()
    }
}
