//! The calls into `page.js`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/web/page.js")]
extern "C" {
    /// The address's parameters, as a JSON list of pairs.
    pub fn query() -> String;
    /// Readies the sound, fetches the files that the address names, and then calls `start`.
    pub fn open(module: JsValue, worklet: &str, start: JsValue);
    /// From now on calls `step` with the news as JSON, and whether a frame is due.
    pub fn run(step: JsValue);
    /// Stops for good, and leaves the last frame.
    pub fn finish();
    /// Stops for good, and shows why. A recording is offered for download.
    pub fn fail(message: &str, recording: Option<String>);
    pub fn show_progress(share: f32);
    /// A canvas in place of the one before, whose context may be lost.
    pub fn new_canvas() -> web_sys::HtmlCanvasElement;
    pub fn set_full_screen(on: bool);
    pub fn choose_file();
    /// The name of a file that the player has brought. Its bytes are under "file".
    pub fn take_file_name() -> Option<String>;
    pub fn take_bytes(kind: &str) -> Option<Vec<u8>>;
    pub fn download(name: &str, bytes: &[u8]);
    /// Sends the worklet one sound's samples, for the message that follows.
    pub fn post_samples(samples: &[f32]);
    pub fn post_message(json: &[u8]);
    /// These two fail with a string.
    #[wasm_bindgen(catch)]
    pub fn read_item(key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch)]
    pub fn write_item(key: &str, text: Option<&str>) -> Result<(), JsValue>;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = info)]
    pub fn say(message: &str);
    #[wasm_bindgen(js_namespace = console)]
    pub fn log(line: &str);
    #[wasm_bindgen(js_namespace = Math)]
    pub fn random() -> f64;
}
