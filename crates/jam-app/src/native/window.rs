//! winit's thread. winit gives no event times, so this thread only stamps events and passes them on, and never waits
//! for the game's. Every `Window` method is called here, because Windows and macOS allow them nowhere else.

use super::game_thread::{self, Letter, Message};
use crate::Outcome;
use crate::flags::Flags;
use crate::input::{Event, Finger};
use crate::load::SongFile;
use crate::session::{Launcher, Wish};
use glam::{UVec2, Vec2, uvec2, vec2};
use jam_sim::Control;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread::ThreadId;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Size};
use winit::event::{MouseButton, MouseScrollDelta, StartCause, TouchPhase, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{Fullscreen, Window, WindowId};

/// How long a closed window waits for a game that may have hung.
const PATIENCE: Duration = Duration::from_secs(4);

/// What the game's thread asks of this one.
pub(super) enum Command {
    Wish(Wish),
    NewSurface,
    Exit(Outcome),
}

struct Forwarder {
    title: String,
    size: Size,
    mail: Sender<Letter>,
    thread: ThreadId,
    window: Option<Arc<Window>>,
    pixels: UVec2,
    had_focus: bool,
    is_full_screen: bool,
    /// Scrolling that has not yet added up to a row.
    scrolled: f32,
    outcome: Outcome,
}

pub(super) fn run(game: Launcher, title: &str, flags: Flags, launched: Instant) -> Outcome {
    let event_loop = EventLoop::with_user_event().build().map_err(|_| {
        "there is no display to open a window on. Start the game from a desktop, or use --headless. On X11 it also needs the \
         libraries libxkbcommon-x11, libXcursor and libXi."
    })?;
    let (mail, mailbox) = std::sync::mpsc::channel();
    let size = flags
        .size
        .map_or(LogicalSize::new(1280, 720).into(), |size| {
            PhysicalSize::new(size.x, size.y).into()
        });
    let (proxy, pads) = (event_loop.create_proxy(), mail.clone());
    std::thread::spawn(move || {
        let command = |command| drop(proxy.send_event(command));
        let play = std::panic::AssertUnwindSafe(|| {
            game_thread::run(game, flags, &mailbox, &command, launched)
        });
        command(Command::Exit(
            std::panic::catch_unwind(play).unwrap_or(Err("the game has crashed.".into())),
        ));
    });
    super::gamepads::watch(move |event| pads.send((Instant::now(), Message::Input(event))).is_ok());
    let mut forwarder = Forwarder {
        title: title.to_owned(),
        size,
        mail,
        thread: std::thread::current().id(),
        window: None,
        pixels: UVec2::ONE,
        had_focus: false,
        is_full_screen: false,
        scrolled: 0.0,
        outcome: Ok(()),
    };
    event_loop
        .run_app(&mut forwarder)
        .map_err(|error| format!("the window failed: {error}"))?;
    forwarder.outcome
}

impl Forwarder {
    fn window(&self) -> Option<&Arc<Window>> {
        // X11 would let this pass, so it is checked here for every platform.
        assert_eq!(
            std::thread::current().id(),
            self.thread,
            "the window may only be used on winit's thread"
        );
        self.window.as_ref()
    }

    fn send(&self, message: Message) {
        let _ = self.mail.send((Instant::now(), message));
    }

    fn send_surface(&self) {
        let Some(window) = self.window() else { return };
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let target = wgpu::SurfaceTarget::from(window.clone());
        #[cfg(target_os = "linux")]
        let target = super::x11::Reconnected::new(window).map_or(target, Into::into);
        let surface = instance
            .create_surface(target)
            .map_err(|_| jam_draw::GpuError::NoAdapter.to_string());
        self.send(Message::Surface(
            surface.map(|surface| Box::new((instance, surface))),
        ));
    }

    fn resized(&mut self, size: PhysicalSize<u32>) {
        self.pixels = uvec2(size.width, size.height);
        self.send(Message::Resized(self.pixels));
        let is_full_screen = self
            .window()
            .is_some_and(|window| window.fullscreen().is_some());
        if std::mem::replace(&mut self.is_full_screen, is_full_screen) != is_full_screen {
            self.send(Message::Input(Event::FullScreen(is_full_screen)));
        }
    }

    fn share(&self, position: PhysicalPosition<f64>) -> Vec2 {
        vec2(position.x as f32, position.y as f32) / self.pixels.max(UVec2::ONE).as_vec2()
    }

    fn choose_file(&self) {
        let dialog = rfd::AsyncFileDialog::new().set_title("Choose a song");
        let endings = ["ogg", "mp3", "wav", "flac", "m4a", "aiff", "aif", "toml"];
        let (chosen, mail) = (
            dialog
                .add_filter("Music", &endings)
                .add_filter("All files", &["*"])
                .pick_file(),
            self.mail.clone(),
        );
        std::thread::spawn(move || {
            let event = match pollster::block_on(chosen) {
                Some(file) => Event::File(SongFile { path: file.path().to_owned(), bytes: None }),
                // A system with no file chooser answers just as a player who cancels does.
                None => Event::Notice(
                    "No song was chosen. You can also drop an audio file on the window, or use --song.".into(),
                ),
            };
            let _ = mail.send((Instant::now(), Message::Input(event)));
        });
    }

    fn translate(&mut self, event: WindowEvent) -> Option<Event> {
        let edge = |control, is_down: bool, label| {
            if is_down {
                Event::Down(control, label)
            } else {
                Event::Up(control)
            }
        };
        Some(match event {
            // Synthetic presses are keys that were down when the focus came, such as the Tab of Alt+Tab.
            WindowEvent::KeyboardInput {
                event,
                is_synthetic,
                ..
            } if !(event.repeat || is_synthetic && event.state.is_pressed()) => {
                let PhysicalKey::Code(code) = event.physical_key else {
                    return None;
                };
                edge(
                    Control::from_name(&format!("{code:?}"))?,
                    event.state.is_pressed(),
                    event.logical_key.to_text().map(str::to_owned),
                )
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let control = match button {
                    MouseButton::Left => Control::MouseLeft,
                    MouseButton::Right => Control::MouseRight,
                    MouseButton::Middle => Control::MouseMiddle,
                    _ => return None,
                };
                edge(control, state.is_pressed(), None)
            }
            WindowEvent::CursorMoved { position, .. } => Event::Mouse(self.share(position)),
            WindowEvent::MouseWheel { delta, .. } => {
                self.scrolled -= match delta {
                    MouseScrollDelta::LineDelta(_, rows) => rows,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 40.0,
                };
                let rows = self.scrolled.trunc();
                self.scrolled -= rows;
                (rows != 0.0).then_some(Event::Wheel(rows as i32))?
            }
            WindowEvent::Touch(touch) => {
                let finger = match touch.phase {
                    TouchPhase::Started => Finger::Down,
                    TouchPhase::Moved => Finger::Moved,
                    TouchPhase::Ended | TouchPhase::Cancelled => Finger::Up,
                };
                Event::Touch(touch.id, finger, self.share(touch.location))
            }
            // macOS reports a lost focus as the window opens.
            WindowEvent::Focused(has_focus) => (std::mem::replace(&mut self.had_focus, has_focus)
                && !has_focus)
                .then_some(Event::FocusLost)?,
            WindowEvent::DroppedFile(path) => Event::File(SongFile { path, bytes: None }),
            _ => return None,
        })
    }
}

impl ApplicationHandler<Command> for Forwarder {
    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if let StartCause::ResumeTimeReached { .. } = cause {
            event_loop.exit();
        }
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_some() {
            return;
        }
        match event_loop.create_window(
            Window::default_attributes()
                .with_title(&self.title)
                .with_inner_size(self.size),
        ) {
            Ok(window) => {
                let size = window.inner_size();
                self.window = Some(Arc::new(window));
                self.resized(size);
                self.send_surface();
            }
            Err(error) => self.send(Message::Surface(Err(format!(
                "the window cannot be opened: {error}"
            )))),
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, command: Command) {
        match command {
            Command::Wish(Wish::FullScreen(on)) => {
                self.window().inspect(|window| {
                    window.set_fullscreen(on.then_some(Fullscreen::Borderless(None)))
                });
            }
            Command::Wish(Wish::ChooseFile) => self.choose_file(),
            Command::NewSurface => self.send_surface(),
            Command::Exit(outcome) => {
                self.outcome = outcome;
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let now = Instant::now();
        match event {
            WindowEvent::CloseRequested => {
                self.send(Message::Close);
                event_loop.set_control_flow(ControlFlow::WaitUntil(now + PATIENCE));
            }
            WindowEvent::Resized(size) => self.resized(size),
            WindowEvent::RedrawRequested => self.send(Message::Resized(self.pixels)),
            WindowEvent::Occluded(is_hidden) => self.send(Message::Hidden(is_hidden)),
            event => {
                let is_focus = matches!(event, WindowEvent::Focused(_));
                if let Some(event) = self.translate(event) {
                    let _ = self.mail.send((now, Message::Input(event)));
                }
                // X11 has no event for minimising, but it takes the focus.
                if let Some(is_hidden) = self
                    .window()
                    .filter(|_| is_focus)
                    .and_then(|window| window.is_minimized())
                {
                    self.send(Message::Hidden(is_hidden && !self.had_focus));
                }
            }
        }
    }
}
