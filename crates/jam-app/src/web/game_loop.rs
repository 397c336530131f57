//! Stepping and drawing a session whenever the page calls. Times in `f64` are page times, in ms.

use super::audio::{AudioClock, AudioReport};
use super::{folders, page};
use crate::input::{Event, Stamped};
use crate::load::{SongFile, SongFolder, song_extensions};
use crate::saves::Stored;
use crate::screen::{CapturedImage, NoFrame, Screen};
use crate::session::{FrameReport, HostRequest, Session};
use crate::{Assets, Outcome};
use glam::UVec2;
use jam_clock::Seconds;
use jam_sim::Control;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// The wait between two tries to open a lost screen again.
const SCREEN_RETRY_MS: f64 = 500.0;

const NO_WEBGL: &str =
    "This game needs WebGL2, which this browser does not offer. Try another browser.";

/// Keys that the browser has a use for. The page leaves them to it, unless the game needs them.
const BROWSER_KEYS: [Control; 4] = [
    Control::ControlLeft,
    Control::ControlRight,
    Control::Tab,
    Control::F5,
];

/// What has happened on the page since its last call. `advance` in `page.js` writes it as JSON.
#[derive(Deserialize)]
struct PageUpdate {
    now: f64,
    /// The canvas's size in pixels.
    size: UVec2,
    events: Vec<PageEvent>,
    audio: AudioReport,
    /// Whether the canvas has lost its WebGL context.
    has_lost_context: bool,
    is_hidden: bool,
    /// Whether the page is about to be unloaded, so that this is its last call.
    is_closing: bool,
}

#[derive(Deserialize)]
struct PageEvent {
    at: f64,
    /// An [`Event`]. It is parsed later, so that one unknown key does not spoil the whole update.
    event: serde_json::Value,
}

pub(super) struct GameLoop {
    session: Session,
    clock: Rc<RefCell<AudioClock>>,
    /// `None` while it is lost.
    screen: Option<Screen>,
    /// When to try to open a lost screen again.
    reopen_at: f64,
    /// Whether the page has been told that all has loaded.
    has_loaded: bool,
    /// Whether the page was hidden at the last step.
    was_hidden: bool,
    /// With `fps` in the address, no frame is drawn before this.
    next_frame_at: f64,
    /// Those of [`BROWSER_KEYS`] that the page has been told to pass on.
    claimed_keys: Vec<Control>,
    frames: FrameCounter,
}

impl GameLoop {
    /// Fails if the browser cannot draw the game.
    pub fn new(session: Session, clock: Rc<RefCell<AudioClock>>) -> Outcome<Self> {
        let screen = open_screen(&session)?;
        page::set_has_picture(true);
        Ok(Self {
            session,
            clock,
            screen: Some(screen),
            reopen_at: 0.0,
            has_loaded: false,
            was_hidden: false,
            next_frame_at: 0.0,
            claimed_keys: Vec::new(),
            frames: FrameCounter::default(),
        })
    }

    /// Takes in a [`PageUpdate`] and runs the rules. If the browser wants a frame, it also draws.
    pub fn step(&mut self, update_json: &str, is_frame: bool) -> Outcome {
        let mut update: PageUpdate = read_json(update_json)?;
        if let Some(json) = page::poll_gamepads() {
            update.events.extend(read_json::<Vec<PageEvent>>(&json)?);
        }
        self.clock
            .borrow_mut()
            .take_report(update.now, update.audio);
        let stream_now = self.stream_time_at(update.now);

        let mut events = self.read_events(update.events, update.now);
        let brought = [
            take_file().map(Event::File),
            take_folder().map(Event::Folder),
        ];
        for event in brought.into_iter().flatten() {
            let at = stream_now;
            events.push(Stamped { at, event });
        }
        self.step_session(stream_now, events)?;
        self.claim_keys();

        if update.has_lost_context {
            self.screen = None;
            self.reopen_at = update.now;
        }
        if self.screen.is_none() && self.reopen_at <= update.now {
            self.reopen_screen(update.now);
        }
        self.follow_visibility(stream_now, update.is_hidden);
        if is_frame {
            self.download_images();
            self.draw_if_due(update.now, update.size);
        }
        if update.is_closing || self.session.is_over() {
            self.finish()?;
        }
        Ok(())
    }

    fn stream_time_at(&self, page_time: f64) -> Seconds {
        self.clock.borrow_mut().time_at(page_time)
    }

    /// Gives the events their stream times. Of a control that we do not know, only the press is kept.
    fn read_events(&self, page_events: Vec<PageEvent>, now: f64) -> Vec<Stamped> {
        let mut events = Vec::new();
        for page_event in page_events {
            let at = self.stream_time_at(page_event.at.min(now));
            let is_press = page_event.event.get("Down").is_some();
            let event = match Event::deserialize(page_event.event) {
                Ok(event) => event,
                Err(_) if is_press => Event::UnknownKey,
                Err(_) => continue,
            };
            events.push(Stamped { at, event });
        }
        events
    }

    fn step_session(&mut self, stream_now: Seconds, events: Vec<Stamped>) -> Outcome {
        let was_loading = self.session.is_loading();
        self.session.step(stream_now, events)?;
        self.show_progress();
        if was_loading {
            // The step that ends loading starts a new recording, so the hook is set after it too.
            self.offer_recording_on_panic();
        }
        for request in self.session.take_host_requests() {
            match request {
                HostRequest::FullScreen(on) => page::set_full_screen(on),
                HostRequest::ChooseFile => {
                    // A chart can bring a MIDI file and an INI file along.
                    let endings = [&song_extensions()[..], &["mid", "ini"]].concat();
                    page::choose_file(&format!("audio/*,.{}", endings.join(",.")));
                }
                HostRequest::ChooseFolder => folders::choose_folder(),
                HostRequest::Typing(state) => {
                    page::set_typing(&serde_json::json!(state).to_string())
                }
                HostRequest::ChooseReplay => page::choose_file(".json,application/json"),
                HostRequest::SaveReplay { stem, text } => {
                    page::download(&format!("{stem}.json"), text.as_bytes());
                    let news = format!("Saved to your downloads as {stem}.json");
                    self.session.shell.answer(news);
                }
                HostRequest::Share { text, news } => page::share(&text, &news),
                HostRequest::Relaunch(handover) => {
                    if page::relaunch(handover.map(|handover| handover.to_json())) {
                        self.session.quit();
                    } else {
                        let refusal = "That needs storage, which this browser does not give.";
                        self.session.shell.answer(refusal.to_owned());
                    }
                }
                // The page's own field uses the clipboard by itself.
                HostRequest::Copy(_) | HostRequest::Paste => {}
            }
        }
        Ok(())
    }

    /// Tells the page how much has loaded, until all has.
    fn show_progress(&mut self) {
        /// The share of the bar for what the game needs before its first frame.
        const BEFORE_START: f32 = 0.2;
        if self.has_loaded {
            return;
        }
        match (self.session.progress(), self.session.audio_progress()) {
            (Some(share), _) if share < 1.0 => page::show_progress(BEFORE_START * share),
            (_, Some(share)) => page::show_progress(BEFORE_START + (1.0 - BEFORE_START) * share),
            _ => {
                self.has_loaded = true;
                page::show_loaded();
            }
        }
    }

    fn offer_recording_on_panic(&self) {
        let make_replay = self.session.replay_maker();
        std::panic::set_hook(Box::new(move |panic| {
            page::fail_by_panic(panic, make_replay().encode().ok());
        }));
    }

    /// Tells the page which of the browser's keys the game needs, if that has changed.
    fn claim_keys(&mut self) {
        let mut keys = BROWSER_KEYS.to_vec();
        keys.retain(|&key| self.session.shell.needs_key(key));
        if keys != self.claimed_keys {
            // A key's variant has the name that a browser gives it.
            page::claim_keys(keys.iter().map(|key| format!("{key:?}")).collect());
            self.claimed_keys = keys;
        }
    }

    /// Pauses the game while it cannot be seen, and saves as the page becomes hidden.
    fn follow_visibility(&mut self, stream_now: Seconds, is_hidden: bool) {
        if is_hidden || self.screen.is_none() {
            self.session.note_unseen(stream_now);
        }
        // A browser may discard a hidden page without another call.
        if is_hidden && !self.was_hidden {
            self.session.shell.saves.store();
            self.session.keep_run();
        }
        self.was_hidden = is_hidden;
    }

    /// Tries to replace the lost screen. If that fails, the page says so until a later try works.
    fn reopen_screen(&mut self, now: f64) {
        self.screen = open_screen(&self.session).ok();
        self.session.shell.is_stale = true;
        self.reopen_at = now + SCREEN_RETRY_MS;
        page::set_has_picture(self.screen.is_some());
    }

    /// Hands the player the screenshots and posters that have come back from the GPU.
    fn download_images(&mut self) {
        let Some(screen) = &mut self.screen else {
            return;
        };
        let shell = &mut self.session.shell;
        for CapturedImage { kind, image } in screen.take_images() {
            let file_name = format!("{}.png", kind.file_stem(&shell.info.name));
            match image {
                Ok(image) => {
                    page::download(&file_name, &image.to_png());
                    shell.answer(format!("Saved to your downloads as {file_name}"));
                }
                Err(cause) => shell.tell_picture_unsaved(&cause),
            }
        }
    }

    fn draw_if_due(&mut self, now: f64, size: UVec2) {
        let Some(screen) = &mut self.screen else {
            return;
        };
        let is_unchanged = self.session.is_still() && screen.size() == size;
        // The page has a progress bar of its own, so nothing is drawn while loading.
        if self.session.is_loading() || is_unchanged || now < self.next_frame_at {
            return;
        }
        if let Some(fps) = self.session.flags.fps {
            self.next_frame_at = (self.next_frame_at + 1000.0 / fps).max(now);
        }

        let no_fault = std::convert::identity;
        match screen.acquire(size, no_fault) {
            Ok(texture) => {
                self.session.animate(size);
                screen.show(&mut self.session, texture);
                if self.frames.first_at.is_none() {
                    page::show_picture();
                }
                self.frames.add(now);
            }
            Err(NoFrame::NotNow) => {}
            Err(NoFrame::Lost { cause }) => {
                page::say(&format!("Reopening the picture: {cause}"));
                self.screen = None;
                self.reopen_at = now + SCREEN_RETRY_MS;
            }
        }
    }

    fn finish(&mut self) -> Outcome {
        self.session.close();
        self.session.log_end(Some(self.frames.report()))?;
        page::finish();
        Ok(())
    }
}

fn read_json<T: DeserializeOwned>(json: &str) -> Outcome<T> {
    serde_json::from_str(json).map_err(|error| format!("The page and the game disagree: {error}"))
}

/// The song that the player has chosen or dropped since the last call, if any.
fn take_file() -> Option<SongFile> {
    let file = |name: &String| {
        let bytes = page::take_bytes(&format!("file {name}"))?;
        Some(jam_mixer::AudioFile::from_bytes(name, bytes))
    };
    SongFile::among(page::take_file_names().iter().filter_map(file).collect())
}

fn take_folder() -> Option<SongFolder> {
    let [key, name] = folders::take_chosen_folder()?.try_into().ok()?;
    Some(SongFolder {
        files: Assets::fetched(&key),
        path: name,
    })
}

/// Opens a screen on a new canvas.
fn open_screen(session: &Session) -> Outcome<Screen> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let surface = instance
        .create_surface(wgpu::SurfaceTarget::Canvas(page::new_canvas()))
        .map_err(|_| NO_WEBGL)?;
    // With WebGL2 the future is ready at its first poll, so it needs no executor.
    let opening = std::pin::pin!(Screen::open(&instance, surface, session));
    match opening.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(screen) => screen,
        Poll::Pending => Err(NO_WEBGL.into()),
    }
}

/// Measures the frame rate, for the log's last line.
#[derive(Default)]
struct FrameCounter {
    count: u32,
    first_at: Option<f64>,
    last_at: f64,
}

impl FrameCounter {
    fn add(&mut self, now: f64) {
        self.count += 1;
        if self.first_at.is_none() {
            self.first_at = Some(now);
        }
        self.last_at = now;
    }

    fn report(&self) -> FrameReport {
        let intervals = f64::from(self.count.saturating_sub(1));
        // Never zero, so that a run with no frames reports a rate of 0.
        let elapsed_ms = (self.last_at - self.first_at.unwrap_or(0.0)).max(1.0);
        FrameReport {
            fps: intervals * 1000.0 / elapsed_ms,
            first_frame_ms: self.first_at,
        }
    }
}
