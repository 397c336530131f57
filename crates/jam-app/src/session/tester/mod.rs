//! Playing a whole game from a test, by what its screen shows. This is for this workspace's tests,
//! and may change in any release.
//!
//! Where a [`Sim`](crate::Sim) sends actions to the rules, a [`Tester`] moves fingers, the mouse
//! and keys. Its time is simulated, and its positions are points from the screen's top left.

mod audit;
mod fuzz;
mod silent_audio;

pub use fuzz::fuzz_recording;

use super::any_game::TypedGame;
use super::{HostParts, ImageKind, Launcher, Session};
use crate::Game;
use crate::flags::Flags;
use crate::input::{Event, FingerPhase, Stamped};
use crate::ui::{Display, Target};
use glam::{UVec2, Vec2, uvec2, vec2};
use jam_clock::Seconds;
use jam_draw::{Gpu, Painter, Rect};
use jam_sim::Control;
use silent_audio::SilentAudio;
use std::any::Any;
use std::cell::Cell;
use std::marker::PhantomData;
use std::rc::Rc;

/// The time from one frame to the next.
const FRAME: Seconds = Seconds(0.04);

/// A device's screen. Lengths are in points.
#[derive(Clone, Copy, Debug)]
pub struct TestScreen {
    /// Its width and height.
    pub size: UVec2,
    /// Whether it is a touch screen.
    pub is_touched: bool,
    /// How far a notch reaches in from the left and the top.
    pub top_left_inset: Vec2,
    /// The same from the right and the bottom.
    pub bottom_right_inset: Vec2,
}

impl TestScreen {
    /// A phone's browser, with a home bar at the bottom.
    pub const UPRIGHT_PHONE: Self = Self {
        size: uvec2(390, 664),
        is_touched: true,
        top_left_inset: Vec2::ZERO,
        bottom_right_inset: vec2(0.0, 20.0),
    };
    /// The same on its side, with a notch.
    pub const WIDE_PHONE: Self = Self {
        size: uvec2(750, 342),
        is_touched: true,
        top_left_inset: vec2(40.0, 0.0),
        bottom_right_inset: vec2(40.0, 0.0),
    };
    /// A small window.
    pub const DESKTOP: Self = Self {
        size: uvec2(800, 600),
        is_touched: false,
        top_left_inset: Vec2::ZERO,
        bottom_right_inset: Vec2::ZERO,
    };
    /// The three above.
    pub const ALL: [Self; 3] = [Self::UPRIGHT_PHONE, Self::WIDE_PHONE, Self::DESKTOP];

    fn pixels(&self) -> UVec2 {
        self.size * DENSITY
    }

    fn safe_area(&self) -> Rect {
        Rect::new(
            self.top_left_inset,
            self.size.as_vec2() - self.bottom_right_inset,
        )
    }
}

/// Pixels for each point. More would only make the tests slower.
const DENSITY: u32 = 1;
/// A long wait draws only one frame in this many, for the same reason.
const FRAMES_PER_DRAWING: u32 = 4;

/// A game with its menus, on a screen that is not shown, with no sound and no saves.
pub struct Tester<G> {
    pub(super) session: Session,
    painter: Painter,
    screen: TestScreen,
    /// The stream time, which the audio shares.
    now: Rc<Cell<Seconds>>,
    game: PhantomData<G>,
}

impl<G: Game> Tester<G> {
    /// Launches `game` with `flags`, such as `--seed 1`, and shows its first frames.
    pub fn new(game: G, flags: &str, screen: TestScreen) -> Self {
        let now = Rc::default();
        let session = open_session(game, flags, &now);
        let painter = Painter::offscreen(&Gpu::headless().unwrap(), session.art());
        let mut tester = Self {
            session,
            painter,
            screen,
            now,
            game: PhantomData,
        };
        tester.start(screen);
        tester
    }

    /// Launches the game afresh. That is much quicker than making another tester.
    pub fn relaunch(&mut self, game: G, flags: &str, screen: TestScreen) {
        self.now.set(Seconds(0.0));
        self.session = open_session(game, flags, &self.now);
        self.start(screen);
    }

    /// Moves the game to another screen, and tells it of that as a page does.
    pub fn set_screen(&mut self, screen: TestScreen) {
        self.screen = screen;
        self.send(Event::Display(Display {
            density: DENSITY as f32,
            top_left_inset: screen.top_left_inset,
            bottom_right_inset: screen.bottom_right_inset,
        }));
        let control = if screen.is_touched {
            Control::Tap
        } else {
            Control::MouseLeft
        };
        self.send(Event::InUse(control));
        self.wait(FRAME.0);
    }

    /// The game's state.
    pub fn game(&self) -> &G {
        let game: &dyn Any = &*self.session.game;
        &game.downcast_ref::<TypedGame<G>>().unwrap().stage.game
    }

    /// Whether one of the engine's pages is open.
    pub fn is_menu_open(&self) -> bool {
        self.session.shell.is_open()
    }

    /// Lets `seconds` pass, and draws the frame at its end.
    pub fn wait(&mut self, seconds: f64) {
        let frames = (seconds / FRAME.0).ceil();
        for frames_left in (0..frames as u32).rev() {
            self.now.set(self.now.get() + Seconds(seconds / frames));
            self.session.step(self.now.get(), []).unwrap();
            self.session.animate(self.screen.pixels());
            if frames_left % FRAMES_PER_DRAWING == 0 {
                self.paint();
            }
        }
    }

    /// Waits until `is_done`. Panics if that takes longer than `limit` seconds.
    #[track_caller]
    pub fn wait_until(&mut self, limit: f64, is_done: impl Fn(&G) -> bool) {
        let end = self.now.get() + Seconds(limit);
        while !is_done(self.game()) {
            assert!(self.now.get() < end, "it did not happen within {limit} s");
            self.wait(FRAME.0 * f64::from(FRAMES_PER_DRAWING));
        }
    }

    /// Puts a finger down, or on a desktop the mouse's button. No time passes.
    pub fn press(&mut self, at: Vec2) {
        self.point(FingerPhase::Down, at);
    }

    /// Moves the finger or the mouse.
    pub fn move_to(&mut self, at: Vec2) {
        self.point(FingerPhase::Moved, at);
    }

    /// Lifts the finger or the mouse's button.
    pub fn release(&mut self, at: Vec2) {
        self.point(FingerPhase::Up, at);
    }

    /// Presses at the first point, moves through the others a frame apart, and releases.
    pub fn drag(&mut self, path: &[Vec2]) {
        self.press(path[0]);
        for &at in &path[1..] {
            self.wait(FRAME.0);
            self.move_to(at);
        }
        self.wait(FRAME.0);
        self.release(path[path.len() - 1]);
        self.wait(FRAME.0);
    }

    /// Taps or clicks as a real hand does: it rolls by two points.
    pub fn tap(&mut self, at: Vec2) {
        self.drag(&[at, at + vec2(2.0, 1.0)]);
    }

    /// Taps the widget with this label, and waits so that the next tap is not its double.
    #[track_caller]
    pub fn tap_on(&mut self, label: &str) {
        self.tap(self.area_of(label).center());
        self.wait(0.5);
    }

    /// Presses and releases a key or a gamepad's button.
    pub fn tap_key(&mut self, control: Control) {
        self.hold_key(control, FRAME.0);
    }

    /// The same, but holds it down for `seconds`.
    pub fn hold_key(&mut self, control: Control, seconds: f64) {
        self.send(Event::down(control));
        self.wait(seconds);
        self.send(Event::Up(control));
        self.wait(FRAME.0);
    }

    /// The labels of the widgets that can be pressed, from the bottom to the top.
    pub fn labels(&self) -> Vec<String> {
        let targets = self.session.shell.targets().into_iter();
        let mut labels: Vec<String> = targets.map(|target| target.label).collect();
        labels.retain(|label| !label.is_empty());
        labels.dedup();
        labels
    }

    /// Where the topmost widget with this label is.
    #[track_caller]
    pub fn area_of(&self, label: &str) -> Rect {
        let targets = self.session.shell.targets();
        match targets.iter().rfind(|target| target.label == label) {
            Some(target) => self.area_in_points(target),
            None => panic!("there is no {label:?} among {:?}", self.labels()),
        }
    }

    pub(super) fn area_in_points(&self, target: &Target) -> Rect {
        let screen = self.session.shell.ui.metrics.screen;
        let scale = self.screen.size.as_vec2() / screen.size();
        let corner = (target.area.min - screen.min) * scale;
        Rect::new(corner, corner + target.area.size() * scale)
    }

    pub(super) fn send(&mut self, event: Event) {
        let at = self.now.get();
        self.session.step(at, [Stamped { at, event }]).unwrap();
    }

    fn start(&mut self, screen: TestScreen) {
        while self.session.is_loading() {
            std::thread::sleep(std::time::Duration::from_millis(1));
            self.session.step(Seconds(0.0), []).unwrap();
        }
        self.set_screen(screen);
    }

    fn paint(&mut self) {
        let pixels = self.screen.pixels();
        self.session
            .paint(&mut self.painter, pixels, ImageKind::Frame);
        assert_eq!(self.session.shell.mistake, None);
    }

    fn point(&mut self, phase: FingerPhase, at: Vec2) {
        let position = at / self.screen.size.as_vec2();
        if self.screen.is_touched {
            let finger = 1;
            self.send(Event::Touch {
                finger,
                phase,
                position,
            });
            return;
        }
        self.send(Event::Mouse(position));
        match phase {
            FingerPhase::Down => self.send(Event::down(Control::MouseLeft)),
            FingerPhase::Up => self.send(Event::Up(Control::MouseLeft)),
            FingerPhase::Moved | FingerPhase::Cancelled => {}
        }
    }
}

fn open_session<G: Game>(game: G, flags: &str, now: &Rc<Cell<Seconds>>) -> Session {
    let launcher = Launcher::new(game);
    let arguments = ["game"].into_iter().chain(flags.split_whitespace());
    let parts = HostParts {
        flags: Flags::parse(&launcher.info, arguments.map(Into::into)).unwrap(),
        audio: Box::new(SilentAudio { now: now.clone() }),
        shelf: None,
        write_log: Box::new(|_| Ok(())),
        replay: None,
        song: None,
        surroundings: Default::default(),
        entropy: 1,
    };
    Session::new(launcher, parts).unwrap()
}
