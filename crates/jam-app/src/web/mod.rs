//! A game in a browser.
//!
//! `page.js` gathers the page's events, each with its own time, and calls the [`GameLoop`] to step
//! and to draw. The mixer runs in the browser's audio thread: see [`worklet`].
//!
//! *Page time* is the time of `performance.now()`: milliseconds since the page began to load.

mod audio;
pub(crate) mod folders;
mod game_loop;
mod page;
mod storage;
mod streaming;
mod worklet;

use crate::address::Address;
use crate::flags::Flags;
use crate::load::SongFile;
use crate::saves::Replay;
use crate::session::{Handover, HostParts, Launcher, Session, Surroundings};
use crate::{Assets, Outcome};
use audio::{AudioClock, WorkletAudio};
use game_loop::GameLoop;
use jam_mixer::{AUDIO_EXTENSIONS, AudioFile};
use jam_sim::LogEvent;
use std::cell::RefCell;
use std::process::ExitCode;
use std::rc::Rc;
use storage::LocalStorage;
use wasm_bindgen::prelude::*;

/// Whether the pause menu offers "Quit". A page cannot close itself.
pub(crate) const CAN_QUIT: bool = false;
/// Whether the platform gives a finger a keyboard.
pub(crate) const HAS_TOUCH_KEYBOARD: bool = true;

/// Writes a line to the browser's console.
pub(crate) fn say(message: &str) {
    page::say(message);
}

/// Asks the page to start the game, and returns at once. Errors are shown on the page.
pub(crate) fn run(launcher: Launcher) -> ExitCode {
    std::panic::set_hook(Box::new(|panic| page::fail_by_panic(panic, None)));
    fail_on_error(open_page(launcher));
    ExitCode::SUCCESS
}

fn fail_on_error(outcome: Outcome) {
    if let Err(message) = outcome {
        page::fail(&message, None, None);
    }
}

/// Has the page set up its audio and fetch the files that the address names, and then [`start`].
fn open_page(launcher: Launcher) -> Outcome {
    let address = Address(serde_json::from_str(&page::query()).unwrap_or_default());
    let flags = address.flags(&launcher.info)?;
    let key = launcher.info.assets.as_ref().and_then(Assets::key);
    let audio_extensions = AUDIO_EXTENSIONS.map(str::to_owned).to_vec();
    let assets = key.map(|key| folders::open_assets(key, audio_extensions));
    let on_ready = move || fail_on_error(start(launcher, flags, &address));
    page::open(
        wasm_bindgen::module(),
        include_str!("worklet.js"),
        assets.unwrap_or_default(),
        Closure::once_into_js(on_ready),
    );
    Ok(())
}

/// Makes the session, and has the page call it from now on.
fn start(launcher: Launcher, flags: Flags, address: &Address) -> Outcome {
    let game_name = launcher.info.name.clone();
    let mut replay = None;
    if let Some(path) = &flags.replay
        && let Some(bytes) = page::take_bytes("replay")
    {
        replay = Some(Replay::open(&path.to_string_lossy(), &bytes, &game_name)?);
    }
    let song = flags.song.as_ref().and_then(|path| {
        let name = path.file_name()?.to_string_lossy();
        SongFile::among(vec![AudioFile::from_bytes(
            &name,
            page::take_bytes("song")?,
        )])
    });
    let wants_log = address.is_on("log");
    let write_log = move |event: &LogEvent| {
        if wants_log {
            page::log(&event.to_string());
        }
        Ok(())
    };
    let clock = Rc::new(RefCell::new(AudioClock::new()));
    let handover = page::take_handover().and_then(|json| serde_json::from_str(&json).ok());
    page::listen_for_links();

    let parts = HostParts {
        flags,
        audio: Box::new(WorkletAudio::new(clock.clone())),
        shelf: Some(Box::new(LocalStorage::of(&launcher.info))),
        write_log: Box::new(write_log),
        replay,
        surroundings: Surroundings {
            is_replay_own: false,
            handover: handover.or(page::take_link().map(Handover::of_link)),
            page_address: Some(page::page_address()),
        },
        song,
        // A random fraction has about 15 decimal digits.
        entropy: (page::random() * 1e15) as u64,
    };
    let session = Session::new(launcher, parts)?;
    let mut game_loop = GameLoop::new(session, clock)?;
    let step = move |update: String, is_frame| fail_on_error(game_loop.step(&update, is_frame));
    page::run(Closure::<dyn FnMut(String, bool)>::new(step).into_js_value());
    Ok(())
}
