//! A game in a browser. The page's script gathers events with their own times, and calls in to step and to draw.

mod page;
mod sound;
mod storage;
mod worklet;

use crate::Outcome;
use crate::flags::Flags;
use crate::input::Event;
use crate::load::SongFile;
use crate::saves::{Replay, Stored};
use crate::screen::{Drawn, Screen};
use crate::session::{Launcher, Parts, Session, Wish};
use crate::setup::Info;
use glam::UVec2;
use jam_sim::LogEvent;
use serde::Deserialize;
use sound::{Output, Sound};
use std::cell::RefCell;
use std::process::ExitCode;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use wasm_bindgen::prelude::*;

pub(crate) const CAN_QUIT: bool = false;

/// The engine's flags that a page's address may give, besides the game's own.
const ADDRESS_FLAGS: [&str; 7] = [
    "seed", "play", "autoplay", "seconds", "fps", "replay", "song",
];
/// How long to wait before another try at a lost picture, in ms.
const RETRY: f64 = 500.0;

pub(crate) fn say(message: &str) {
    page::say(message);
}

/// What has happened on the page since it was last asked. Times are the page's, in ms.
#[derive(Deserialize)]
struct News {
    now: f64,
    size: UVec2,
    /// Each is an [`Event`], unless it names a key that the engine does not know.
    events: Vec<(f64, serde_json::Value)>,
    sound: sound::Report,
    has_lost_picture: bool,
    is_hidden: bool,
    is_closing: bool,
}

struct Loop {
    session: Session,
    output: Rc<RefCell<Output>>,
    screen: Result<Screen, f64>,
    is_hidden: bool,
    next_frame: f64,
    first_frame: Option<f64>,
    /// How many frames the running game has shown, and when the first and the last were.
    frames: (u32, f64, f64),
}

pub(crate) fn run(game: Launcher) -> ExitCode {
    std::panic::set_hook(Box::new(|panic| {
        page::fail(&format!("The game has crashed: {panic}"), None)
    }));
    let query: Vec<(String, String)> = serde_json::from_str(&page::query()).unwrap_or_default();
    let is_logged = query.iter().any(|(name, _)| name == "log");
    match read_flags(&game.info, &query) {
        Ok(flags) => {
            let start = move || {
                start(game, flags, is_logged).unwrap_or_else(|message| page::fail(&message, None))
            };
            page::open(
                wasm_bindgen::module(),
                include_str!("worklet.js"),
                Closure::once_into_js(start),
            );
        }
        Err(message) => page::fail(&message, None),
    }
    ExitCode::SUCCESS
}

/// Hosts add parameters of their own to an address, so unknown ones are passed over.
fn read_flags(info: &Info, query: &[(String, String)]) -> Outcome<Flags> {
    let is_known = |name: &str| {
        ADDRESS_FLAGS.contains(&name) || info.flags.iter().any(|flag| flag.name == name)
    };
    let arguments =
        query
            .iter()
            .filter(|(name, _)| is_known(name))
            .map(|(name, value)| match value.as_str() {
                "" => format!("--{name}"),
                value => format!("--{name}={value}"),
            });
    Flags::parse(
        info,
        [String::new()].into_iter().chain(arguments).map(Into::into),
    )
    .map_err(|error| {
        let text = error.to_string();
        format!(
            "The page's address has an {}.",
            text.lines().next().unwrap_or_default().replace("--", "")
        )
    })
}

fn start(game: Launcher, flags: Flags, is_logged: bool) -> Outcome {
    let name = game.info.name.clone();
    let replay = flags.replay.as_ref().zip(page::take_bytes("replay"));
    let replay = replay
        .map(|(path, bytes)| Replay::open(&path.to_string_lossy(), &bytes, &name))
        .transpose()?;
    let output = Rc::new(RefCell::new(Output::new()));
    let log = move |event: &LogEvent| {
        if is_logged {
            page::log(&event.to_string());
        }
        Ok(())
    };
    let parts = Parts {
        audio: Box::new(Sound(output.clone())),
        shelf: Some(Box::new(storage::Storage(name))),
        log: Box::new(log),
        replay,
        song: flags.song.clone().map(|path| SongFile {
            path,
            bytes: page::take_bytes("song"),
        }),
        entropy: (page::random() * 1e15) as u64,
        flags,
    };
    let session = Session::new(game, parts)?;
    let screen = Ok(open_screen(&session)?);
    let mut game = Loop {
        session,
        output,
        screen,
        is_hidden: false,
        next_frame: 0.0,
        first_frame: None,
        frames: (0, 0.0, 0.0),
    };
    let step = move |news: String, is_frame: bool| {
        let news = serde_json::from_str(&news)
            .map_err(|error| format!("The page and the game disagree: {error}"));
        news.and_then(|news| game.step(news, is_frame))
            .unwrap_or_else(|message| page::fail(&message, None));
    };
    page::run(Closure::<dyn FnMut(String, bool)>::new(step).into_js_value());
    Ok(())
}

fn open_screen(session: &Session) -> Outcome<Screen> {
    const NO_WEBGL: &str =
        "This game needs WebGL2, which this browser does not offer. Try another browser.";
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let surface = instance
        .create_surface(wgpu::SurfaceTarget::Canvas(page::new_canvas()))
        .map_err(|_| NO_WEBGL)?;
    // WebGL2 answers at once.
    match std::pin::pin!(Screen::open(&instance, surface, session.art()))
        .poll(&mut Context::from_waker(Waker::noop()))
    {
        Poll::Ready(screen) => screen,
        Poll::Pending => Err(NO_WEBGL.into()),
    }
}

impl Loop {
    fn step(&mut self, news: News, is_frame: bool) -> Outcome {
        let mut output = self.output.borrow_mut();
        output.take_report(news.now, news.sound);
        let now = output.time_at(news.now);
        let mut events: Vec<_> = (news.events.into_iter())
            .filter_map(|(at, event)| {
                Some((
                    output.time_at(at.min(news.now)),
                    Event::deserialize(event).ok()?,
                ))
            })
            .collect();
        drop(output);
        if let Some(path) = page::take_file_name() {
            events.push((
                now,
                Event::File(SongFile {
                    path: path.into(),
                    bytes: page::take_bytes("file"),
                }),
            ));
        }

        let was_loading = self.session.progress().is_some();
        self.session.step(now, events)?;
        if was_loading {
            page::show_progress(self.session.progress().unwrap_or(1.0));
            self.keep_crashes();
        }
        for wish in self.session.take_wishes() {
            match wish {
                Wish::FullScreen(on) => page::set_full_screen(on),
                Wish::ChooseFile => page::choose_file(),
            }
        }
        if news.is_hidden {
            self.session.interrupt(now);
        }
        // A hidden page can be discarded with no further word.
        if !std::mem::replace(&mut self.is_hidden, news.is_hidden) && news.is_hidden {
            self.session.shell.saves.store();
            self.session.keep_run();
        }
        if news.has_lost_picture {
            self.screen = Err(news.now);
        }
        if self.screen.as_ref().is_err_and(|&retry| retry <= news.now) {
            self.screen = open_screen(&self.session).map_err(|_| news.now + RETRY);
            self.session.shell.is_stale = true;
            if self.screen.is_err() {
                self.session.interrupt(now);
            }
        }
        if is_frame {
            self.draw(news.now, news.size);
        }
        if news.is_closing || self.session.is_over() {
            self.finish()
        } else {
            Ok(())
        }
    }

    /// Makes a panic offer the recording that led to it.
    fn keep_crashes(&self) {
        let replay = self.session.replay_maker();
        std::panic::set_hook(Box::new(move |panic| {
            page::fail(
                &format!("The game has crashed: {panic}"),
                replay().encode().ok(),
            );
        }));
    }

    fn draw(&mut self, now: f64, size: UVec2) {
        let Ok(screen) = &mut self.screen else { return };
        for (picture, image) in screen.take_images() {
            let name = format!("{}.png", picture.file_stem(&self.session.shell.info.name));
            match image {
                Ok(image) => page::download(&name, &image.to_png()),
                Err(cause) => self
                    .session
                    .shell
                    .tell(format!("The picture could not be saved ({cause}).")),
            }
        }
        // The page shows the progress of loading.
        let is_unchanged = self.session.is_still() && screen.size() == size;
        if self.session.progress().is_some() || is_unchanged || now < self.next_frame {
            return;
        }
        self.next_frame = self
            .session
            .flags
            .fps
            .map_or(0.0, |fps| (self.next_frame + 1000.0 / fps).max(now));
        self.session.animate(size);
        match screen.draw(&mut self.session, size, |acquired| acquired) {
            Drawn::Shown => {
                self.frames = (self.frames.0 + 1, *self.first_frame.get_or_insert(now), now)
            }
            Drawn::Skipped => {}
            Drawn::Lost(cause) => {
                say(&format!("Reopening the picture: {cause}"));
                self.screen = Err(now + RETRY);
            }
        }
    }

    fn finish(&mut self) -> Outcome {
        self.session.close();
        let (count, first, last) = self.frames;
        let fps = f64::from(count.saturating_sub(1)) * 1000.0 / (last - first).max(1.0);
        self.session.log_end(Some((fps, self.first_frame)))?;
        page::finish();
        Ok(())
    }
}
