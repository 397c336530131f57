//! The thread that runs the rules and draws, for a game in a window.

use super::audio::NativeAudio;
use super::faults::Faults;
use super::frame_counter::FrameCounter;
use super::messages::{Ending, ToGame, ToWindow};
use super::pacing::Pacing;
use super::surface::{Api, NewSurface};
use super::watched::{self, Order};
use super::{crash_message, images, lifecycle, relaunch, say, signals};
use crate::Outcome;
use crate::flags::Flags;
use crate::input::Stamped;
use crate::screen::{NoFrame, Screen, shrink_to_fit};
use crate::session::{Handover, HostRequest, Launcher, Session};
use crate::shell::BuildNews;
use glam::{IVec2, UVec2};
use jam_clock::Seconds;
use jam_mixer::Speaker;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};
use winit::event_loop::EventLoopProxy;

/// The rules run at least this often between frames, so that a low frame rate delays no sound.
const STEP_INTERVAL: Duration = Duration::from_millis(8);
/// The same, while the game is paused and there is nothing new to show.
const IDLE_STEP_INTERVAL: Duration = Duration::from_millis(100);
/// The wait for the next frame, after the surface could not take one.
const SKIPPED_FRAME_WAIT: Duration = Duration::from_millis(16);
/// If a lost screen is not back after this long, the game pauses and asks for a surface again.
const SURFACE_RETRY: Duration = Duration::from_millis(500);

/// The cap on the frame rate while loading, which leaves the CPU to the decoders.
const LOADING_FPS: f64 = 20.0;
/// The cap for a software rasteriser. It has no vsync, and would take every core from the mixer.
const SOFTWARE_FPS: f64 = 60.0;
/// The same while `cargo xtask watch` is building, which needs those cores.
const BUILDING_FPS: f64 = 8.0;
/// The cap for a real GPU, where vsync normally sets the pace.
const GPU_FPS: f64 = 1000.0;
/// The audio buffer for when a software rasteriser shares the cores with the mixer: 1,024 samples.
const SOFTWARE_AUDIO_BUFFER: Seconds = Seconds(0.0214);

/// Starts the game's thread. However the game ends, its last message is [`ToWindow::Exit`].
///
/// Returns a channel that closes then, for when the event loop no longer takes messages.
pub(super) fn spawn(
    launcher: Launcher,
    flags: Flags,
    handover: Option<Handover>,
    inbox: Receiver<ToGame>,
    to_window: EventLoopProxy<ToWindow>,
    launched_at: Instant,
) -> Receiver<()> {
    let (is_running, game_end) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let play =
            AssertUnwindSafe(|| run(launcher, flags, handover, &inbox, &to_window, launched_at));
        let outcome = catch_unwind(play).unwrap_or_else(|panic| Err(crash_message(&*panic)));
        let _ = to_window.send_event(ToWindow::Exit(outcome));
        drop(is_running);
    });
    game_end
}

fn run(
    launcher: Launcher,
    flags: Flags,
    handover: Option<Handover>,
    inbox: &Receiver<ToGame>,
    to_window: &EventLoopProxy<ToWindow>,
    launched_at: Instant,
) -> Outcome<Ending> {
    let (audio, speaker) = NativeAudio::live();
    let mut session = lifecycle::open_session(launcher, flags, handover, audio)?;
    let mut ending = Ending::Quit;
    lifecycle::play_and_close(&mut session, |session| {
        let mut game_loop = GameLoop {
            session,
            speaker: &speaker,
            inbox,
            to_window,
            screen: None,
            surface_asked_at: None,
            api: Api::Best,
            pacing: Pacing::default(),
            window_size: UVec2::ZERO,
            window_place: None,
            ending: &mut ending,
            is_hidden: false,
            is_closed: false,
            next_frame_at: launched_at,
            frames: FrameCounter::default(),
            faults: Faults::from_environment(),
        };
        let played = catch_unwind(AssertUnwindSafe(|| game_loop.run()));
        played.unwrap_or_else(|panic| {
            // Whoever mends the crash goes on from just before it.
            let _ = game_loop.leave_handover();
            std::panic::resume_unwind(panic)
        })?;
        game_loop.finish(launched_at)
    })?;
    Ok(ending)
}

struct GameLoop<'a> {
    session: &'a mut Session,
    /// The audio device, whose clock gives stream time.
    speaker: &'a Speaker,
    inbox: &'a Receiver<ToGame>,
    to_window: &'a EventLoopProxy<ToWindow>,
    /// `None` until the first surface has come, and while the screen is lost.
    screen: Option<Screen>,
    /// While the screen is lost: when a new surface was last asked for.
    surface_asked_at: Option<Instant>,
    api: Api,
    pacing: Pacing,
    window_size: UVec2,
    /// `None` where the system does not tell.
    window_place: Option<IVec2>,
    ending: &'a mut Ending,
    is_hidden: bool,
    is_closed: bool,
    /// No frame begins before this.
    next_frame_at: Instant,
    frames: FrameCounter,
    faults: Faults,
}

impl GameLoop<'_> {
    /// Steps and draws until the window is closed or the game is over.
    fn run(&mut self) -> Outcome {
        self.open_first_screen()?;
        loop {
            let first_message = self.inbox.recv_timeout(self.time_to_wait()).ok();
            self.step(first_message)?;
            if self.is_closed || self.session.is_over() || signals::has_come() {
                return Ok(());
            }
            self.draw_if_due()?;
        }
    }

    /// Opening a screen compiles every pipeline. A game that had started by then would take that for
    /// a stall, and pause. The assets go on loading meanwhile.
    fn open_first_screen(&mut self) -> Outcome {
        let mut events = Vec::new();
        while self.screen.is_none()
            && !self.is_closed
            && let Ok(message) = self.inbox.recv()
        {
            events.extend(self.take_messages(Some(message))?);
        }
        self.session.step(self.speaker.now(), events)
    }

    /// Takes in `first_message` and all that is in the inbox, and runs the rules up to now.
    fn step(&mut self, first_message: Option<ToGame>) -> Outcome {
        // The clock is read before the inbox is emptied, so that no earlier press is left behind.
        let now = self.speaker.now();
        let events = self.take_messages(first_message)?;
        self.session.step(now, events)?;
        self.faults.inject_panic(self.session.time());
        if self.faults.inject_quit(self.session.time()) {
            self.send(ToWindow::QuitAtOnce);
        }

        let is_surface_overdue = self
            .surface_asked_at
            .is_some_and(|at| at.elapsed() > SURFACE_RETRY);
        if is_surface_overdue {
            self.ask_for_surface();
        }
        if is_surface_overdue || self.is_unseen() {
            self.session.note_unseen(now);
        }

        for request in self.session.take_host_requests() {
            match request {
                HostRequest::Relaunch(handover) => self.relaunch(handover.map(|it| *it)),
                HostRequest::SaveReplay { stem, text } => {
                    images::save_replay(self.session, &stem, &text);
                }
                _ => self.send(ToWindow::Request(request)),
            }
        }
        if let Some(screen) = &mut self.screen {
            for captured in screen.take_images() {
                images::save_for_player(self.session, captured);
            }
        }
        Ok(())
    }

    /// Has the next launch open its window where this one is.
    fn with_window(&self, mut handover: Handover) -> Handover {
        let is_usual = !self.session.shell.saves.settings.full_screen;
        handover.window_size = is_usual.then_some(self.window_size);
        handover.window_place = self.window_place.filter(|_| is_usual);
        handover
    }

    fn relaunch(&mut self, handover: Option<Handover>) {
        let handover = handover.map(|handover| self.with_window(handover));
        match handover.as_ref().map(relaunch::write_handover).transpose() {
            Ok(file) => {
                *self.ending = Ending::Relaunch(file);
                self.session.quit();
            }
            Err(cause) => self.session.shell.answer(cause),
        }
    }

    fn follow_watch(&mut self, order: Order) -> Outcome {
        self.session.shell.build_news = match order {
            Order::Building => Some(BuildNews::Building),
            Order::Failed(error) => Some(BuildNews::Failed(error)),
            Order::GoOn => None,
            Order::HandOver => {
                self.is_closed = true;
                return self.leave_handover();
            }
        };
        Ok(())
    }

    /// Writes where the game is for the next build, if it is being watched and has begun.
    fn leave_handover(&mut self) -> Outcome {
        let Some(path) = watched::handover_file() else {
            return Ok(());
        };
        let Some(handover) = self.session.handover_for_reload() else {
            return Ok(());
        };
        std::fs::write(&path, self.with_window(handover).to_json())
            .map_err(|error| format!("{} cannot be written: {error}.", path.display()))
    }

    fn is_unseen(&self) -> bool {
        self.is_hidden || self.pacing.is_hidden()
    }

    /// How long the thread may sleep before the next step or frame is due.
    fn time_to_wait(&self) -> Duration {
        let is_paused_unseen = self.is_unseen() && self.session.shell.is_open();
        let until_step = if self.session.is_still() || is_paused_unseen {
            IDLE_STEP_INTERVAL
        } else {
            STEP_INTERVAL
        };
        if !self.wants_frames() || self.pacing.is_waiting() {
            return until_step;
        }
        let until_frame = self.next_frame_at.saturating_duration_since(Instant::now());
        until_frame.min(until_step)
    }

    /// Acts on `first` and on all that is in the inbox. Returns the events, in stream time.
    fn take_messages(&mut self, first: Option<ToGame>) -> Outcome<Vec<Stamped>> {
        let mut events = Vec::new();
        for message in first.into_iter().chain(self.inbox.try_iter()) {
            self.session.shell.is_stale |= !matches!(message, ToGame::FrameWanted);
            match message {
                ToGame::Event(Stamped { at, event }) => {
                    let at = self.speaker.time_at(at);
                    events.push(Stamped { at, event });
                }
                ToGame::Surface(surface) => self.take_surface(surface)?,
                ToGame::Resized(size) => {
                    self.window_size = size;
                    // A compositor may wait for a frame of the new size.
                    self.pacing.stop_waiting();
                }
                ToGame::Pace(pacing) => self.pacing = pacing,
                ToGame::FrameWanted => self.pacing.stop_waiting(),
                ToGame::Hidden(is_hidden) => self.is_hidden = is_hidden,
                ToGame::Moved(place) => self.window_place = Some(place),
                ToGame::Watch(order) => self.follow_watch(order)?,
                ToGame::Close => self.is_closed = true,
            }
        }
        Ok(events)
    }

    fn send(&self, message: ToWindow) {
        // This only fails once the window's thread has ended, and the process with it.
        let _ = self.to_window.send_event(message);
    }

    fn ask_for_surface(&mut self) {
        self.surface_asked_at = Some(Instant::now());
        self.send(ToWindow::MakeSurface(self.api));
    }

    /// Opens the screen on a new surface. A failure ends the game only if it is the first screen.
    fn take_surface(&mut self, surface: Outcome<Box<NewSurface>>) -> Outcome {
        // A retry can bring one surface too many.
        if self.screen.is_some() {
            return Ok(());
        }
        let is_first_screen = self.surface_asked_at.is_none();
        let has_fallback = surface.as_ref().is_ok_and(|new| new.has_fallback);
        match surface.and_then(|surface| self.open_screen(*surface)) {
            Ok(screen) => {
                if screen.is_software() {
                    self.speaker.grow_buffer(SOFTWARE_AUDIO_BUFFER);
                    #[cfg(all(target_os = "linux", target_env = "gnu"))]
                    super::heap::suit_software_rasteriser();
                }
                self.screen = Some(screen);
                self.surface_asked_at = None;
                self.pacing.stop_waiting();
                Ok(())
            }
            Err(message) if is_first_screen && has_fallback => {
                say(&format!("Trying OpenGL, because {message}"));
                self.api = Api::OpenGl;
                self.send(ToWindow::MakeSurface(self.api));
                Ok(())
            }
            Err(message) if is_first_screen => Err(message),
            // `step` asks again.
            Err(_) => Ok(()),
        }
    }

    fn open_screen(&mut self, new: NewSurface) -> Outcome<Screen> {
        self.faults.inject_refused_device()?;
        pollster::block_on(Screen::open(&new.instance, new.surface, self.session))
    }

    fn wants_frames(&self) -> bool {
        self.screen.is_some() && !self.is_unseen() && !self.session.is_still()
    }

    fn draw_if_due(&mut self) -> Outcome {
        let began = Instant::now();
        if !self.wants_frames() {
            self.frames.note_break();
            return Ok(());
        }
        if began < self.next_frame_at || self.pacing.is_waiting() {
            return Ok(());
        }
        // A late frame is not made up for by a burst of frames.
        let frame_length = Duration::from_secs_f64(1.0 / self.max_fps());
        self.next_frame_at = (self.next_frame_at + frame_length).max(began);
        self.draw(began)
    }

    fn max_fps(&self) -> f64 {
        let is_software = self.screen.as_ref().is_some_and(Screen::is_software);
        let is_building = matches!(self.session.shell.build_news, Some(BuildNews::Building));
        if self.session.is_loading() {
            LOADING_FPS
        } else if is_building && is_software {
            BUILDING_FPS
        } else if let Some(fps) = self.session.flags.fps {
            fps
        } else if is_software {
            SOFTWARE_FPS
        } else {
            GPU_FPS
        }
    }

    /// Draws the frame that `began` just now.
    fn draw(&mut self, began: Instant) -> Outcome {
        let Some(screen) = &mut self.screen else {
            return Ok(());
        };
        let time = self.session.time();
        self.faults.inject_lost_device(time, &screen.gpu);
        let size = self.faults.inject_size(time, self.window_size);

        let inject_fault = |texture| self.faults.inject_surface_error(time, texture);
        match screen.acquire(size, inject_fault) {
            Ok(texture) => self.show(texture, size, began)?,
            Err(NoFrame::NotNow) => self.next_frame_at = began + SKIPPED_FRAME_WAIT,
            Err(NoFrame::Lost { cause }) => {
                say(&format!("Reopening the picture: {cause}"));
                self.screen = None;
                self.ask_for_surface();
            }
        }
        Ok(())
    }

    /// Draws on `texture` for a window of `size`, and shows it.
    fn show(&mut self, texture: wgpu::SurfaceTexture, size: UVec2, began: Instant) -> Outcome {
        // Getting the texture may have waited for vsync, and the frame is to show the present.
        self.step(None)?;
        let Some(screen) = &mut self.screen else {
            return Ok(());
        };
        self.session.animate(size);
        self.pacing
            .show_frame(|| screen.show(self.session, texture));

        self.frames.note_first();
        if !self.session.is_loading() {
            let number = self.frames.count;
            images::save_frame(self.session, &mut screen.painter, size, number)?;
            self.frames.add(began);
        }
        Ok(())
    }

    /// Saves the images that flags ask for at the end, and writes the log's last line.
    fn finish(&mut self, launched_at: Instant) -> Outcome {
        if let Ending::Relaunch(_) = self.ending {
            return Ok(());
        }
        if let Some(screen) = &mut self.screen {
            self.session.animate(self.window_size);
            let size = shrink_to_fit(self.window_size, screen.gpu.max_side());
            images::save_last_images(self.session, &mut screen.painter, size)?;
        }
        self.session.log_end(Some(self.frames.report(launched_at)))
    }
}
