//! The thread that runs the rules and draws, for a game in a window.

use super::audio::NativeAudio;
use super::faults::Faults;
use super::messages::{NewSurface, ToGame, ToWindow};
use super::{images, lifecycle, say};
use crate::Outcome;
use crate::flags::Flags;
use crate::input::Stamped;
use crate::screen::{Drawn, Screen, shrink_to_fit};
use crate::session::{FrameReport, Launcher, Session};
use glam::UVec2;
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
/// The cap for a real GPU, where vsync normally sets the pace.
const GPU_FPS: f64 = 1000.0;
/// The audio buffer for when a software rasteriser shares the cores with the mixer: 1,024 samples.
const SOFTWARE_AUDIO_BUFFER: Seconds = Seconds(0.0214);

/// Starts the game's thread. However the game ends, its last message is [`ToWindow::Exit`].
pub(super) fn spawn(
    launcher: Launcher,
    flags: Flags,
    inbox: Receiver<ToGame>,
    to_window: EventLoopProxy<ToWindow>,
    launched_at: Instant,
) {
    std::thread::spawn(move || {
        let play = AssertUnwindSafe(|| run(launcher, flags, &inbox, &to_window, launched_at));
        let outcome = catch_unwind(play).unwrap_or(Err("the game has crashed.".into()));
        let _ = to_window.send_event(ToWindow::Exit(outcome));
    });
}

fn run(
    launcher: Launcher,
    flags: Flags,
    inbox: &Receiver<ToGame>,
    to_window: &EventLoopProxy<ToWindow>,
    launched_at: Instant,
) -> Outcome {
    let (audio, speaker) = NativeAudio::live();
    let mut session = lifecycle::open_session(launcher, flags, audio)?;
    lifecycle::play_and_close(&mut session, |session| {
        let mut game_loop = GameLoop {
            session,
            speaker: &speaker,
            inbox,
            to_window,
            screen: None,
            surface_asked_at: None,
            window_size: UVec2::ZERO,
            is_hidden: false,
            is_closed: false,
            next_frame_at: launched_at,
            frames: FrameCounter::default(),
            faults: Faults::from_environment(),
        };
        game_loop.run()?;
        game_loop.finish(launched_at)
    })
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
    window_size: UVec2,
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
            self.step()?;
            if self.is_closed || self.session.is_over() {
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

    /// Waits until a message comes or work is due, and then runs the rules.
    fn step(&mut self) -> Outcome {
        let first_message = self.inbox.recv_timeout(self.time_to_wait()).ok();
        // The clock is read before the inbox is emptied, so that no earlier press is left behind.
        let now = self.speaker.now();
        let events = self.take_messages(first_message)?;
        self.session.step(now, events)?;
        self.faults.inject_panic(self.session.time());

        let is_surface_overdue = self
            .surface_asked_at
            .is_some_and(|at| at.elapsed() > SURFACE_RETRY);
        if is_surface_overdue {
            self.ask_for_surface();
        }
        if is_surface_overdue || self.is_hidden {
            self.session.note_unseen(now);
        }

        for request in self.session.take_host_requests() {
            self.send(ToWindow::Request(request));
        }
        if let Some(screen) = &mut self.screen {
            for captured in screen.take_images() {
                images::save_for_player(self.session, captured);
            }
        }
        Ok(())
    }

    /// How long the thread may sleep before the next step or frame is due.
    fn time_to_wait(&self) -> Duration {
        let is_paused_unseen = self.is_hidden && self.session.shell.is_open();
        let until_step = if self.session.is_still() || is_paused_unseen {
            IDLE_STEP_INTERVAL
        } else {
            STEP_INTERVAL
        };
        if !self.wants_frames() {
            return until_step;
        }
        let until_frame = self.next_frame_at.saturating_duration_since(Instant::now());
        until_frame.min(until_step)
    }

    /// Acts on `first` and on all that is in the inbox. Returns the events, in stream time.
    fn take_messages(&mut self, first: Option<ToGame>) -> Outcome<Vec<Stamped>> {
        let mut events = Vec::new();
        for message in first.into_iter().chain(self.inbox.try_iter()) {
            self.session.shell.is_stale = true;
            match message {
                ToGame::Event(Stamped { at, event }) => {
                    let at = self.speaker.time_at(at);
                    events.push(Stamped { at, event });
                }
                ToGame::Surface(surface) => self.take_surface(surface)?,
                ToGame::Resized(size) => self.window_size = size,
                ToGame::Hidden(is_hidden) => self.is_hidden = is_hidden,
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
        self.send(ToWindow::MakeSurface);
    }

    /// Opens the screen on a new surface. A failure ends the game only if it is the first screen.
    fn take_surface(&mut self, surface: Outcome<Box<NewSurface>>) -> Outcome {
        // A retry can bring one surface too many.
        if self.screen.is_some() {
            return Ok(());
        }
        let is_first_screen = self.surface_asked_at.is_none();
        match surface.and_then(|surface| self.open_screen(*surface)) {
            Ok(screen) => {
                if is_software(&screen) {
                    self.speaker.grow_buffer(SOFTWARE_AUDIO_BUFFER);
                }
                self.screen = Some(screen);
                self.surface_asked_at = None;
                Ok(())
            }
            Err(message) if is_first_screen => Err(message),
            // `step` asks again.
            Err(_) => Ok(()),
        }
    }

    fn open_screen(&self, new: NewSurface) -> Outcome<Screen> {
        pollster::block_on(Screen::open(&new.instance, new.surface, self.session))
    }

    fn wants_frames(&self) -> bool {
        self.screen.is_some() && !self.is_hidden && !self.session.is_still()
    }

    fn draw_if_due(&mut self) -> Outcome {
        let began = Instant::now();
        if !self.wants_frames() {
            self.frames.note_break();
            return Ok(());
        }
        if began < self.next_frame_at {
            return Ok(());
        }
        // A late frame is not made up for by a burst of frames.
        let frame_length = Duration::from_secs_f64(1.0 / self.max_fps());
        self.next_frame_at = (self.next_frame_at + frame_length).max(began);
        self.draw(began)
    }

    fn max_fps(&self) -> f64 {
        if self.session.is_loading() {
            LOADING_FPS
        } else if let Some(fps) = self.session.flags.fps {
            fps
        } else if self.screen.as_ref().is_some_and(is_software) {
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

        self.session.animate(size);
        let inject_fault = |texture| self.faults.inject_surface_error(time, texture);
        match screen.draw(self.session, size, inject_fault) {
            Drawn::Shown => {
                self.frames.note_first();
                if !self.session.is_loading() {
                    let number = self.frames.count;
                    images::save_frame(self.session, &mut screen.painter, size, number)?;
                    self.frames.add(began);
                }
            }
            Drawn::Skipped => self.next_frame_at = began + SKIPPED_FRAME_WAIT,
            Drawn::Lost { cause } => {
                say(&format!("Reopening the picture: {cause}"));
                self.screen = None;
                self.ask_for_surface();
            }
        }
        Ok(())
    }

    /// Saves the images that flags ask for at the end, and writes the log's last line.
    fn finish(&mut self, launched_at: Instant) -> Outcome {
        if let Some(screen) = &mut self.screen {
            self.session.animate(self.window_size);
            let size = shrink_to_fit(self.window_size, screen.gpu.max_side());
            images::save_last_images(self.session, &mut screen.painter, size)?;
        }
        self.session.log_end(Some(self.frames.report(launched_at)))
    }
}

/// Whether the screen is drawn by the CPU.
fn is_software(screen: &Screen) -> bool {
    screen.gpu.adapter().get_info().device_type == wgpu::DeviceType::Cpu
}

/// Measures the frame rate, for the log's last line.
#[derive(Default)]
struct FrameCounter {
    /// When the first frame was shown. That may be one of the loading screen.
    first_shown_at: Option<Instant>,
    /// The frames shown since loading ended.
    count: u64,
    /// The sum of the times from one of those frames to the next, without the breaks.
    total_time: Duration,
    /// When the latest frame began, unless there has been a break since.
    last_began: Option<Instant>,
}

impl FrameCounter {
    /// Notes the time, if the frame that has just been shown is the first.
    fn note_first(&mut self) {
        if self.first_shown_at.is_none() {
            self.first_shown_at = Some(Instant::now());
        }
    }

    /// Counts a frame of the game.
    fn add(&mut self, began: Instant) {
        self.count += 1;
        if let Some(last_began) = self.last_began {
            self.total_time += began - last_began;
        }
        self.last_began = Some(began);
    }

    /// Notes that no frames are wanted for a while, which says nothing about their speed.
    fn note_break(&mut self) {
        self.last_began = None;
    }

    fn report(&self, launched_at: Instant) -> FrameReport {
        let intervals = self.count.saturating_sub(1);
        // Never zero, so that a run with no frames reports a rate of 0.
        let seconds = self.total_time.as_secs_f64().max(1e-9);
        let until_first_frame = self.first_shown_at.map(|at| at - launched_at);
        FrameReport {
            fps: intervals as f64 / seconds,
            first_frame_ms: until_first_frame.map(|time| time.as_secs_f64() * 1000.0),
        }
    }
}
