//! A game's browser build, in Chromium on a desk.

mod devtools;
mod input;
mod plain;
mod remote;
mod site;

pub(crate) use plain::PlainBrowser;
pub use site::Site;
pub(crate) use site::unpack;

use crate::desk::Desk;
use crate::log::{self, GameLog};
use crate::wait::{wait_for, wait_for_some};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use devtools::DevTools;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A position near the top of the page, where no game has a button.
const TOP_CENTRE: [f64; 2] = [0.5, 0.1];

/// One tab that shows a [`Site`]. In its scripts, the game's iframe is `frames[0]`.
pub struct Browser<'a> {
    desk: &'a Desk,
    site: &'a Site,
    devtools: DevTools,
    /// Holds the profile and the downloads.
    folder: TempDir,
}

impl<'a> Browser<'a> {
    /// Starts `chromium`, or the program that `CHROMIUM` names, with a fresh profile and further
    /// `flags`.
    pub fn new(desk: &'a Desk, site: &'a Site, flags: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let mut browser = Self {
            desk,
            site,
            devtools: DevTools::start(desk, folder.path(), flags),
            folder,
        };
        let downloads = json!({ "behavior": "allow", "downloadPath": browser.download("") });
        browser.call("Browser.setDownloadBehavior", downloads);
        browser.devtools.attach_to_tab();
        // A domain sends no notifications until it is enabled.
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.inject(input::COUNT_KEYS);
        browser
    }

    /// Calls a method of the Chrome DevTools Protocol, and returns its result.
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.devtools.call(method, parameters)
    }

    /// Makes the page `[width, height]` CSS pixels large, with `density` device pixels to each.
    /// A phone has a touch screen.
    pub fn emulate(&mut self, [width, height]: [u32; 2], density: f64, is_phone: bool) {
        let metrics = json!({
            "width": width,
            "height": height,
            "deviceScaleFactor": density,
            "mobile": is_phone,
        });
        self.call("Emulation.setDeviceMetricsOverride", metrics);
        let touch = json!({ "enabled": is_phone });
        self.call("Emulation.setTouchEmulationEnabled", touch);
    }

    /// Emulates a desktop whose page has this size in pixels.
    pub fn emulate_desktop(&mut self, size: [u32; 2]) {
        self.emulate(size, 1.0, false);
    }

    /// Emulates a phone of this size in CSS pixels, with two device pixels to each.
    pub fn emulate_phone(&mut self, size: [u32; 2]) {
        self.emulate(size, 2.0, true);
    }

    /// Runs `script` in every page and iframe from now on, before their own scripts.
    pub fn inject(&mut self, script: &str) {
        let parameters = json!({ "source": script });
        self.call("Page.addScriptToEvaluateOnNewDocument", parameters);
    }

    /// Opens the site with the parameters in `query`. Returns what the game's page says once it has
    /// loaded: how to start, or why the game cannot run.
    pub fn open(&mut self, query: &str) -> String {
        self.navigate(query);
        wait_for_some("the page to load", || {
            self.message()
                .filter(|message| !message.starts_with("Loading"))
        })
    }

    /// The same, but it returns the very first message.
    pub fn open_until_any_message(&mut self, query: &str) -> String {
        self.navigate(query);
        wait_for_some("a message", || self.message())
    }

    /// Starts to open the site.
    pub fn navigate(&mut self, query: &str) {
        let url = match self.desk.fps_cap {
            Some(fps) => format!("{}?log&fps={fps}&{query}", self.site.address()),
            None => format!("{}?log&{query}", self.site.address()),
        };
        self.call("Page.navigate", json!({ "url": url }));
        self.devtools.clear_notifications();
    }

    fn message(&mut self) -> Option<String> {
        let text = self.evaluate("frames[0]?.document.getElementById('jam-message')?.textContent");
        text.as_str()
            .filter(|text| !text.is_empty())
            .map(str::to_owned)
    }

    /// Opens the site, starts the game by a click or a touch, and waits until it moves.
    pub fn play(&mut self, query: &str) {
        let press = match self.open(query).as_str() {
            "Tap to start" => Self::touch,
            "Click or press a key to start" => Self::click,
            message => panic!("the page says: {message}"),
        };
        // Chromium drops input to a page that it has not painted yet.
        wait_for("the game to take a press", || {
            self.next_frame();
            let is_open =
                self.evaluate("frames[0].document.getElementById('jam-gate').hidden") == true;
            if !is_open {
                press(self, TOP_CENTRE);
            }
            is_open
        });
        wait_for("a first frame", || self.canvas_width().is_some());
        let desk = self.desk;
        desk.play_until_motion(self);
    }

    /// The width in device pixels of the last frame that the game drew, if it has drawn one.
    pub fn canvas_width(&mut self) -> Option<u32> {
        let width =
            self.evaluate("frames[0].document.querySelector('canvas').getAttribute('width')");
        width.as_str()?.parse().ok()
    }

    /// The ids of the processes that run pages, and their audio worklets.
    pub fn page_processes(&mut self) -> Vec<u32> {
        let answer = self.devtools.call_browser("SystemInfo.getProcessInfo");
        let all = answer["processInfo"].as_array().unwrap().iter();
        let pages = all.filter(|process| process["type"] == "renderer");
        pages
            .map(|page| page["id"].as_u64().unwrap() as u32)
            .collect()
    }

    /// The value of a JavaScript expression in the page around the game. A promise is awaited.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let parameters = json!({
            "expression": expression,
            "returnByValue": true,
            "awaitPromise": true,
        });
        let mut answer = self.call("Runtime.evaluate", parameters);
        answer["result"]["value"].take()
    }

    /// The text of a file that the game has stored, by its key: `NAME-ID/bests.toml`.
    #[track_caller]
    pub fn stored(&mut self, name: &str) -> String {
        match self.evaluate(&format!("localStorage['{name}']")) {
            Value::String(text) => text,
            _ => panic!("the game has not stored {name}"),
        }
    }

    /// The `game`'s last run. `game` is its name and its id, as in its keys. It waits until that run
    /// has been stored.
    pub fn stored_run(&mut self, game: &str) -> crate::StoredRun {
        let script = format!("localStorage['{game}/last-run.json']");
        wait_for_some("the recording", || {
            self.evaluate(&script).as_str().map(crate::StoredRun::read)
        })
    }

    /// The parameters of each DevTools notification of one kind since the page was opened.
    pub fn notifications(&mut self, method: &str) -> Vec<Value> {
        self.devtools.notifications(method)
    }

    /// What has been written to the console at one level, such as `info`.
    pub fn console(&mut self, level: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for call in self.notifications("Runtime.consoleAPICalled") {
            if call["type"] == level {
                let text = call["args"][0]["value"].as_str().unwrap_or("");
                lines.push(text.to_owned());
            }
        }
        lines
    }

    /// The game's log events of one name so far.
    pub fn events(&mut self, name: &str) -> Vec<Value> {
        log::events_named(self.all_events(), name)
    }

    /// Waits until the log has `count` events of one name, and returns the last of those.
    #[track_caller]
    pub fn wait_for(&mut self, name: &str, count: usize) -> Value {
        wait_for(&format!("{name} number {count}"), || {
            self.assert_clean();
            self.count(name) >= count
        });
        self.events(name).swap_remove(count - 1)
    }

    /// Checks that the page has had no error, and has asked no other host for anything.
    #[track_caller]
    pub fn assert_clean(&mut self) {
        let errors = self.console("error");
        assert!(errors.is_empty(), "{errors:?}");
        let exceptions = self.notifications("Runtime.exceptionThrown");
        assert!(exceptions.is_empty(), "{exceptions:?}");
        for added in self.notifications("Log.entryAdded") {
            assert_ne!(added["entry"]["level"], "error", "{added}");
        }
        for sent in self.notifications("Network.requestWillBeSent") {
            let url = sent["request"]["url"].as_str().unwrap();
            let url = url.trim_start_matches("blob:");
            let is_local = url.starts_with(&self.site.address()) || url.starts_with("data:");
            assert!(is_local, "the page asked for {url}");
        }
    }

    /// Where a download of this name is saved. The file appears when it is complete.
    pub fn download(&self, name: &str) -> PathBuf {
        self.folder.path().join("downloads").join(name)
    }

    /// Saves what the page shows as a PNG file, for a person to look at.
    pub fn screenshot(&mut self, path: impl AsRef<Path>) {
        let answer = self.call("Page.captureScreenshot", json!({}));
        let png = BASE64_STANDARD.decode(answer["data"].as_str().unwrap());
        std::fs::write(path, png.unwrap()).unwrap();
    }
}

impl GameLog for Browser<'_> {
    /// With `log` in its address, the game writes each event to the console.
    fn all_events(&mut self) -> Vec<Value> {
        log::parse(self.console("log"))
    }

    fn assert_running(&mut self) {
        self.assert_clean();
    }
}

impl Drop for Browser<'_> {
    /// Shows a failed test what happened.
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The game's log:\n{}", self.console("log").join("\n"));
        }
    }
}
