//! A game's browser build in Firefox, WebKitGTK or Chromium, with only real keys and a real mouse.

use super::Site;
use crate::desk::Desk;
use crate::log::{self, GameLog};
use crate::platform::Platform;
use crate::process::Process;
use crate::wait::wait_for;
use serde_json::{Value, json};
use std::fs;
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// No welcome pages, and no traffic of its own: with no names looked up, only the site is reached.
const FIREFOX_PREFERENCES: &str = r#"
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("termsofuse.bypassNotification", true);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("webgl.force-enabled", true);
"#;
/// In the window, this is below each browser's bars, and on the game.
const ON_THE_GAME: &str = "20 260";

pub(crate) struct PlainBrowser {
    pub site: Site,
    _browser: Process,
    _profile: TempDir,
}

impl PlainBrowser {
    pub fn start(desk: &Desk, platform: Platform, site: Site) -> Self {
        let profile = TempDir::new().unwrap();
        let mut command = match platform {
            Platform::Firefox => firefox(desk, &profile),
            Platform::WebKit => webkit(desk),
            _ => super::devtools::plain_chromium(desk, profile.path()),
        };
        command.arg(site.address() + "remote").stdout(Stdio::null());
        Self {
            _browser: Process::start(&mut command),
            _profile: profile,
            site,
        }
    }

    pub fn evaluate(&self, script: &str) -> Value {
        self.site.remote.evaluate(script)
    }

    /// Loads the game with the parameters in `query`, and clicks on it to start it.
    pub fn play(&mut self, desk: &Desk, query: &str) {
        const GATE: &str = "frames[0].document.getElementById('jam-gate')";
        self.evaluate(&format!("play({})", json!(query)));
        wait_for("the game to load", || {
            self.assert_running();
            self.evaluate(&format!("{GATE}.textContent.includes('to start')")) == true
        });
        wait_for("the game to take a click", || {
            let window = desk.window();
            desk.xdotool(&format!(
                "mousemove --window {window} {ON_THE_GAME} click 1 sleep 0.5"
            ));
            self.evaluate(&format!("{GATE}.hidden")) == true
        });
    }

    /// The text of the file of this name that the game has stored. It is empty if there is none.
    pub fn stored(&self, name: &str) -> String {
        let key = format!("Object.keys(localStorage).find((key) => key.endsWith('/{name}'))");
        let text = self.evaluate(&format!("localStorage[{key}]"));
        text.as_str().unwrap_or_default().to_owned()
    }
}

impl GameLog for PlainBrowser {
    fn all_events(&mut self) -> Vec<Value> {
        log::parse(serde_json::from_value::<Vec<String>>(self.evaluate("logged")).unwrap())
    }

    fn assert_running(&mut self) {
        assert_eq!(self.evaluate("errors"), json!([]));
    }
}

fn firefox(desk: &Desk, profile: &TempDir) -> Command {
    fs::write(profile.path().join("user.js"), FIREFOX_PREFERENCES).unwrap();
    let mut firefox = desk.command("firefox-esr");
    firefox.args([
        "--no-remote",
        "--width",
        "800",
        "--height",
        "600",
        "--profile",
    ]);
    firefox.arg(profile.path());
    firefox
}

/// WebKitGTK's own small browser. Debian keeps it among the libraries.
fn webkit(desk: &Desk) -> Command {
    let cpu = std::env::consts::ARCH;
    let mut webkit = desk.command(&format!(
        "/usr/lib/{cpu}-linux-gnu/webkit2gtk-4.1/MiniBrowser"
    ));
    webkit.arg("--geometry=800x600");
    webkit
}
