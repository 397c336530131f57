//! The calls into `page.js` and the scripts beside it, and into the browser itself.

use std::panic::PanicHookInfo;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/web/page.js")]
extern "C" {
    /// The address's parameters, as a JSON object.
    pub fn query() -> String;

    /// Starts the audio worklet from the game's wasm `module` and the script `worklet_source`,
    /// fetches the files that the address names, waits for the promise `assets`, and then calls
    /// `on_ready`.
    pub fn open(module: JsValue, worklet_source: &str, assets: JsValue, on_ready: JsValue);

    /// From now on calls `step` with what has happened, as JSON, and whether a frame is due.
    pub fn run(step: JsValue);

    /// Stops for good, and leaves the last frame on screen.
    pub fn finish();

    /// Stops for good, shows why, and offers to start again. The `detail` is for a developer, and
    /// a `recording` is offered for download.
    pub fn fail(message: &str, detail: Option<String>, recording: Option<String>);

    /// Shows how much has loaded, from 0 to 1.
    pub fn show_progress(progress: f32);

    /// Asks the player to start the game.
    pub fn show_loaded();

    /// Moves the gate aside, so that the game's first frames can be seen.
    pub fn show_picture();

    /// Puts a new canvas in place of the old one, whose WebGL context may be lost.
    pub fn new_canvas() -> web_sys::HtmlCanvasElement;

    /// Says whether the latest canvas has got a WebGL context. While it has none, the page says so.
    pub fn set_has_picture(has_picture: bool);

    /// Names the keys that the game needs, of those that are otherwise left to the browser.
    pub fn claim_keys(codes: Vec<String>);

    /// Asks for full screen, or to leave it. An event reports what came of that.
    pub fn set_full_screen(on: bool);

    /// Opens the browser's file chooser. The files come through [`take_file_names`].
    ///
    /// An iPhone greys out each file whose ending `accept` does not list.
    pub fn choose_file(accept: &str);

    /// Takes the names of the files that the player has just chosen or dropped together.
    pub fn take_file_names() -> Vec<String>;

    /// Takes a file's content. `kind` is "replay" or "song" for the files that the address names,
    /// and "file NAME" for one that the player has chosen or dropped.
    pub fn take_bytes(kind: &str) -> Option<Vec<u8>>;

    /// Gives the player a file.
    pub fn download(name: &str, bytes: &[u8]);
}

#[wasm_bindgen(module = "/src/web/audio.js")]
extern "C" {
    /// Sends the worklet one sound's interleaved stereo samples, for the message that follows.
    pub fn post_samples(samples: &[f32]);

    /// Sends the worklet a message.
    pub fn post_message(json: &[u8]);

    /// Takes the oldest batch of readings that the worklet has sent, as JSON.
    pub fn take_readings() -> Option<Vec<u8>>;

    /// Takes the worklet's latest report on its streamed songs, as JSON, if there is a new one.
    pub fn take_stream_report() -> Option<Vec<u8>>;
}

#[wasm_bindgen(module = "/src/web/storage.js")]
extern "C" {
    /// Reads from local storage. The error is the name of the browser's exception.
    #[wasm_bindgen(catch)]
    pub fn read_item(key: &str) -> Result<Option<String>, JsValue>;

    /// The rest of each key that starts with `prefix`.
    pub fn list_items(prefix: &str) -> Vec<String>;

    /// Writes to local storage, unless that would leave less than `spare` characters free.
    #[wasm_bindgen(catch)]
    pub fn write_item_leaving(key: &str, text: &str, spare: usize) -> Result<(), JsValue>;

    /// Writes to local storage, or removes the item if `text` is `None`. Fails like [`read_item`].
    #[wasm_bindgen(catch)]
    pub fn write_item(key: &str, text: Option<&str>) -> Result<(), JsValue>;
}

#[wasm_bindgen(module = "/src/web/sharing.js")]
extern "C" {
    /// The page's address, with no parameters.
    pub fn page_address() -> String;

    /// Takes the end of the address, if that is a link to a replay.
    pub fn take_link() -> Option<String>;

    /// From now on such a link comes as an event.
    pub fn listen_for_links();

    /// Puts `text` on the clipboard, and then gives the notice `news`.
    pub fn share(text: &str, news: &str);

    /// Loads the page again, with a handover for it. Returns whether that could be stored.
    pub fn relaunch(handover: Option<String>) -> bool;

    /// Takes the handover that the load before has left.
    pub fn take_handover() -> Option<String>;
}

#[wasm_bindgen(module = "/src/web/gamepads.js")]
extern "C" {
    /// What the gamepads have done since the last call, if anything, as a JSON list of events.
    pub fn poll_gamepads() -> Option<String>;
}

#[wasm_bindgen(module = "/src/web/typing.js")]
extern "C" {
    /// Lets the player type, or stops that. It takes an optional `TypingState` as JSON.
    pub fn set_typing(json: &str);
}

#[wasm_bindgen]
extern "C" {
    /// `console.info`, for messages to the player.
    #[wasm_bindgen(js_namespace = console, js_name = info)]
    pub fn say(message: &str);

    /// `console.log`, for the lines of the log.
    #[wasm_bindgen(js_namespace = console)]
    pub fn log(line: &str);

    /// `Math.random`: a number from 0 up to 1.
    #[wasm_bindgen(js_namespace = Math)]
    pub fn random() -> f64;
}

/// [Fails](fail) with the message of a panic.
pub fn fail_by_panic(panic: &PanicHookInfo, recording: Option<String>) {
    let message = "Sorry, the game has crashed.";
    fail(message, Some(panic.to_string()), recording);
}
