//! The main thread, which has the window and winit's event loop.
//!
//! winit gives no event times. So this thread does little but stamp events and pass them on, and it
//! never waits for the game's thread. Every `Window` method is called here, because Windows and
//! macOS allow them nowhere else.

use super::clipboard::{self, Errand};
use super::messages::{Ending, ToGame, ToWindow};
use super::pacing::{Pacing, is_wayland};
use super::surface::{self, Api};
use super::window_events::Translator;
use super::{DEFAULT_SIZE, game_thread, gamepads, watched};
use crate::Outcome;
use crate::flags::Flags;
use crate::input::{Event, Stamped};
use crate::load::{SongFile, SongFolder, song_extensions};
use crate::session::{Handover, HostRequest, Launcher, TypingState};
use crate::ui::Display;
use glam::{IVec2, ivec2, uvec2};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::ThreadId;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Size};
use winit::error::EventLoopError;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, Window, WindowAttributes, WindowId};

/// How long a closed window waits for the game to end. After that the game is taken to have hung.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(4);

const NO_DISPLAY: &str = "there is no display to open a window on. Start the game from a desktop, \
    or use --headless. On X11 it also needs the libraries libxkbcommon-x11, libXcursor and libXi.";
pub(super) const DISPLAY_GONE: &str = "the display has gone. Any run so far has been kept.";
const NO_SONG_CHOSEN: &str = "No song was chosen. You can also drop an audio file on the window.";
const NO_REPLAY_CHOSEN: &str = "No replay was chosen. You can also drop one on the window.";
const NO_FOLDER_CHOSEN: &str = "No folder was chosen. You can also drop one on the window.";

/// Opens a window and runs the game in it, until the game ends.
pub(super) fn run(
    launcher: Launcher,
    flags: Flags,
    handover: Option<Handover>,
    launched_at: Instant,
) -> Outcome<Ending> {
    let event_loop = EventLoop::with_user_event()
        .build()
        .map_err(|_| NO_DISPLAY)?;
    let (to_game, game_inbox) = std::sync::mpsc::channel();
    let initial_place = handover.as_ref().and_then(|it| it.window_place);
    let size_before = handover.as_ref().and_then(|it| it.window_size);
    let initial_size = match size_before.or(flags.size) {
        Some(size) => PhysicalSize::new(size.x, size.y).into(),
        None => LogicalSize::new(DEFAULT_SIZE.x, DEFAULT_SIZE.y).into(),
    };
    let title = launcher.info.title.clone();
    let to_window = event_loop.create_proxy();
    let game_end = game_thread::spawn(
        launcher,
        flags,
        handover,
        game_inbox,
        to_window,
        launched_at,
    );
    let mut handler = WindowHandler {
        title,
        game: GameLink {
            to_game: to_game.clone(),
            game_end: Arc::new(Mutex::new(game_end)),
        },
        initial_size,
        initial_place,
        to_game: to_game.clone(),
        thread: std::thread::current().id(),
        window: None,
        translator: Translator::new(),
        is_full_screen: false,
        is_typing: false,
        clipboard: None,
        outcome: Ok(Ending::Quit),
    };

    watched::listen(to_game.clone());
    gamepads::spawn(to_game);
    match event_loop.run_app(&mut handler) {
        Ok(()) => {
            #[cfg(target_os = "linux")]
            if handler.outcome.is_ok() {
                super::lost_display::expect_closing();
            }
            handler.outcome
        }
        Err(EventLoopError::ExitFailure(_)) => Err(DISPLAY_GONE.to_owned()),
        Err(error) => Err(format!("the window failed: {error}")),
    }
}

/// The means to end the game from outside its thread.
#[derive(Clone)]
pub(super) struct GameLink {
    to_game: Sender<ToGame>,
    /// Closes once the game has ended, and has stored everything.
    game_end: Arc<Mutex<Receiver<()>>>,
}

impl GameLink {
    /// Returns when the game has stored everything, or is taken to have hung.
    pub fn close_and_wait(&self) {
        let _ = self.to_game.send(ToGame::Close);
        if let Ok(game_end) = self.game_end.lock() {
            let _ = game_end.recv_timeout(CLOSE_TIMEOUT);
        }
    }
}

struct WindowHandler {
    title: String,
    initial_size: Size,
    initial_place: Option<IVec2>,
    to_game: Sender<ToGame>,
    game: GameLink,
    /// The only thread that may use the window.
    thread: ThreadId,
    /// Use it through [`Self::window`].
    window: Option<Arc<Window>>,
    translator: Translator,
    /// Whether the window was in full screen when it was last resized.
    is_full_screen: bool,
    /// Whether input methods are allowed.
    is_typing: bool,
    /// Its thread starts when it is first needed.
    clipboard: Option<Sender<Errand>>,
    /// How the game has ended.
    outcome: Outcome<Ending>,
}

impl WindowHandler {
    /// The window, once it is open.
    fn window(&self) -> Option<&Arc<Window>> {
        // X11 would let another thread pass, so this is checked here for every platform.
        assert_eq!(
            std::thread::current().id(),
            self.thread,
            "the window may only be used on winit's thread"
        );
        self.window.as_ref()
    }

    fn send(&self, message: ToGame) {
        // This only fails once the game has ended, and then its `Exit` is on the way.
        let _ = self.to_game.send(message);
    }

    fn send_surface(&self, api: Api) {
        if let Some(window) = self.window() {
            self.send(ToGame::Surface(surface::make(window, api)));
        }
    }

    fn on_resized(&mut self, size: PhysicalSize<u32>) {
        let size = uvec2(size.width, size.height);
        self.translator.window_size = size;
        if let Some(window) = self.window() {
            // A move to a monitor of another density resizes the window too.
            let display = Display::with_density(window.scale_factor() as f32);
            self.send(ToGame::event_now(Event::Display(display)));
        }
        self.send(ToGame::Resized(size));

        // winit has no event for full screen, but entering or leaving it resizes the window.
        let is_full_screen = self
            .window()
            .is_some_and(|window| window.fullscreen().is_some());
        if is_full_screen != self.is_full_screen {
            self.is_full_screen = is_full_screen;
            self.send(ToGame::event_now(Event::FullScreen(is_full_screen)));
        }
    }

    /// Passes on an event that came `at` that instant, if it is one that a game can use.
    fn forward(&mut self, at: Instant, event: WindowEvent) {
        let edit = self.translator.edit(&event);
        for event in edit.into_iter().chain(self.translator.translate(event)) {
            self.send(ToGame::Event(Stamped { at, event }));
        }
    }

    /// X11 has no event for minimising, but minimising takes the focus away.
    fn check_if_minimised(&self, has_focus: bool) {
        if let Some(window) = self.window()
            && let Some(is_minimised) = window.is_minimized()
        {
            self.send(ToGame::Hidden(is_minimised && !has_focus));
        }
    }

    fn set_full_screen(&self, on: bool) {
        if let Some(window) = self.window() {
            window.set_fullscreen(on.then_some(Fullscreen::Borderless(None)));
        }
    }

    /// An input method would swallow a game's keys, so it is allowed only while the player types.
    fn set_typing(&mut self, typing: Option<TypingState>) {
        let was_typing = std::mem::replace(&mut self.is_typing, typing.is_some());
        let Some(window) = self.window() else { return };
        if self.is_typing != was_typing {
            window.set_ime_allowed(self.is_typing);
        }
        if let Some(typing) = typing {
            let window_size = self.translator.window_size.as_vec2();
            let corner = typing.top_left * window_size;
            let size = typing.bottom_right * window_size - corner;
            let position = PhysicalPosition::new(corner.x, corner.y);
            window.set_ime_cursor_area(position, PhysicalSize::new(size.x, size.y));
        }
    }

    fn use_clipboard(&mut self, errand: Errand) {
        let start = || clipboard::spawn(self.to_game.clone());
        // This fails only if that thread has panicked, which must not stop the game.
        let _ = self.clipboard.get_or_insert_with(start).send(errand);
    }

    /// Opens the system's file chooser.
    fn choose_file(&self) {
        let mut dialog = rfd::AsyncFileDialog::new().set_title("Choose a song");
        // On a Mac rfd merges all filters into one, in which `*` is a plain letter.
        if !cfg!(target_os = "macos") {
            dialog = dialog
                .add_filter("Music", &song_extensions())
                .add_filter("All files", &["*"]);
        }
        let answer = dialog.pick_file();
        let event_of = |path| Event::File(SongFile::on_disk(path));
        self.await_choice(answer, event_of, NO_SONG_CHOSEN);
    }

    fn choose_replay(&self) {
        let dialog = rfd::AsyncFileDialog::new().set_title("Choose a replay");
        let answer = dialog.add_filter("Replays", &["json"]).pick_file();
        let event_of = |path| Event::File(SongFile::on_disk(path));
        self.await_choice(answer, event_of, NO_REPLAY_CHOSEN);
    }

    fn choose_folder(&self) {
        let dialog = rfd::AsyncFileDialog::new().set_title("Choose a folder of songs");
        let event_of = |path: PathBuf| Event::Folder(SongFolder::on_disk(&path));
        self.await_choice(dialog.pick_folder(), event_of, NO_FOLDER_CHOSEN);
    }

    /// Has another thread wait for a chooser's answer, and tell the game.
    fn await_choice(
        &self,
        answer: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
        event_of: fn(PathBuf) -> Event,
        if_none: &'static str,
    ) {
        let to_game = self.to_game.clone();
        std::thread::spawn(move || {
            let event = match pollster::block_on(answer) {
                Some(chosen) => event_of(chosen.path().to_owned()),
                // A system with no file chooser answers just as a player who cancels does.
                None => Event::Notice(if_none.into()),
            };
            let _ = to_game.send(ToGame::event_now(event));
        });
    }
}

/// Gives the window the icon that `cargo xtask dist` has put into the program, if it has.
#[cfg(windows)]
fn with_program_icon(attributes: WindowAttributes) -> WindowAttributes {
    use winit::platform::windows::{IconExtWindows, WindowAttributesExtWindows};
    let icon = winit::window::Icon::from_resource_name("MAINICON", None).ok();
    attributes
        .with_window_icon(icon.clone())
        .with_taskbar_icon(icon)
}

#[cfg(not(windows))]
fn with_program_icon(attributes: WindowAttributes) -> WindowAttributes {
    attributes
}

impl ApplicationHandler<ToWindow> for WindowHandler {
    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        // The only timer that is ever set is `CLOSE_TIMEOUT`.
        if let StartCause::ResumeTimeReached { .. } = cause {
            event_loop.exit();
        }
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_some() {
            return;
        }
        let mut attributes = Window::default_attributes()
            .with_title(&self.title)
            .with_inner_size(self.initial_size);
        if let Some(place) = self.initial_place {
            attributes = attributes.with_position(PhysicalPosition::new(place.x, place.y));
        }
        match event_loop.create_window(with_program_icon(attributes)) {
            Ok(window) => {
                let size = window.inner_size();
                #[cfg(target_os = "linux")]
                super::lost_display::prepare_for(&window, self.game.clone());
                let window = Arc::new(window);
                if is_wayland(&window) {
                    self.send(ToGame::Pace(Pacing::of(window.clone())));
                }
                self.window = Some(window);
                self.on_resized(size);
                self.send_surface(Api::Best);
            }
            // The game's thread ends with this error, as it does when it gets no first surface.
            Err(error) => {
                let message = format!("the window cannot be opened: {error}");
                self.send(ToGame::Surface(Err(message)));
            }
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: ToWindow) {
        match message {
            ToWindow::Request(HostRequest::FullScreen(on)) => self.set_full_screen(on),
            ToWindow::Request(HostRequest::ChooseFile) => self.choose_file(),
            ToWindow::Request(HostRequest::ChooseFolder) => self.choose_folder(),
            ToWindow::Request(HostRequest::Typing(typing)) => self.set_typing(typing),
            ToWindow::Request(HostRequest::Copy(text)) => self.use_clipboard(Errand::Copy(text)),
            ToWindow::Request(HostRequest::Paste) => self.use_clipboard(Errand::Paste),
            ToWindow::Request(HostRequest::ChooseReplay) => self.choose_replay(),
            ToWindow::Request(HostRequest::Share { text, news }) => {
                self.use_clipboard(Errand::Share { text, news });
            }
            // The game's thread carries these out.
            ToWindow::Request(HostRequest::SaveReplay { .. } | HostRequest::Relaunch(_)) => {}
            ToWindow::MakeSurface(api) => self.send_surface(api),
            ToWindow::QuitAtOnce => event_loop.exit(),
            ToWindow::Exit(outcome) => {
                self.outcome = outcome;
                event_loop.exit();
            }
        }
    }

    /// On a Mac, Cmd+Q comes straight here, and the process ends as soon as this returns.
    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        // A game that has hung has been waited for already.
        if !matches!(event_loop.control_flow(), ControlFlow::WaitUntil(at) if at <= Instant::now())
        {
            self.game.close_and_wait();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let now = Instant::now();
        match event {
            WindowEvent::CloseRequested => {
                self.send(ToGame::Close);
                event_loop.set_control_flow(ControlFlow::WaitUntil(now + CLOSE_TIMEOUT));
            }
            WindowEvent::Moved(place) => self.send(ToGame::Moved(ivec2(place.x, place.y))),
            WindowEvent::Resized(size) => self.on_resized(size),
            WindowEvent::RedrawRequested if self.window().is_some_and(|it| is_wayland(it)) => {
                self.send(ToGame::FrameWanted);
            }
            // Any other message makes a paused game draw again.
            WindowEvent::RedrawRequested => self.send(ToGame::Resized(self.translator.window_size)),
            WindowEvent::Occluded(is_hidden) => self.send(ToGame::Hidden(is_hidden)),
            WindowEvent::Focused(has_focus) => {
                self.forward(now, event);
                self.check_if_minimised(has_focus);
            }
            _ => self.forward(now, event),
        }
    }
}
