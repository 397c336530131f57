//! Chromium on a desk, driven through its DevTools pipe.

use crate::launch::{Process, named};
use crate::{Desk, Key, Site, TempDir, Value, json, sleep, wait_for};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

const FLAGS: &str = "--remote-debugging-pipe --no-first-run --disable-background-networking --disable-component-update \
    --disable-sync --disable-quic --use-angle=swiftshader --enable-unsafe-swiftshader --password-store=basic --test-type \
    --window-position=0,0 --window-size=1400,880";
/// No name is looked up, so nothing but the site can be reached.
const OFFLINE: &str = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";

/// One tab that shows a [`Site`].
pub struct Browser<'a> {
    desk: &'a Desk,
    site: &'a Site,
    process: Process,
    inbox: Receiver<Value>,
    session: Option<String>,
    calls: u64,
    /// The tab's events since the page was opened.
    events: Vec<Value>,
    folder: TempDir,
}

impl<'a> Browser<'a> {
    /// Starts `chromium`, or the program that `CHROMIUM` names, with a fresh profile and further `flags`.
    pub fn new(desk: &'a Desk, site: &'a Site, flags: &str) -> Self {
        let (folder, mut command) = (TempDir::new().unwrap(), desk.command("sh"));
        // The pipe is on descriptors 3 and 4.
        command.args([
            "-c",
            r#"exec "$0" "$@" 3<&0 4>&1 >/dev/null"#,
            &std::env::var("CHROMIUM").unwrap_or("chromium".into()),
        ]);
        command
            .args(FLAGS.split(' '))
            .arg(OFFLINE)
            .args(flags.split_whitespace());
        command.arg(format!(
            "--user-data-dir={}/profile",
            folder.path().display()
        ));
        // Its sandbox refuses to run as root.
        command
            .args((folder.path().metadata().unwrap().uid() == 0).then_some("--no-sandbox"))
            .arg("about:blank");
        let mut process = Process::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let (messages, (sender, inbox)) = (
            BufReader::new(process.0.stdout.take().unwrap()).split(0),
            channel(),
        );
        std::thread::spawn(move || {
            messages
                .map_while(Result::ok)
                .try_for_each(|text| sender.send(serde_json::from_slice(&text).unwrap()))
        });
        let mut browser = Self {
            desk,
            site,
            process,
            inbox,
            session: None,
            calls: 0,
            events: Vec::new(),
            folder,
        };

        let mut tab = None;
        wait_for("a tab", || {
            let targets = browser.call("Target.getTargets", json!({}))["targetInfos"].take();
            tab = targets
                .as_array()
                .unwrap()
                .iter()
                .find(|target| target["type"] == "page")
                .cloned();
            tab.is_some()
        });
        browser.call(
            "Browser.setDownloadBehavior",
            json!({ "behavior": "allow", "downloadPath": browser.download("") }),
        );
        let session = browser.call(
            "Target.attachToTarget",
            json!({ "targetId": tab.unwrap()["targetId"], "flatten": true }),
        );
        browser.session = session["sessionId"].as_str().map(str::to_owned);
        ["Page", "Runtime", "Log", "Network"]
            .into_iter()
            .for_each(|domain| drop(browser.call(&format!("{domain}.enable"), json!({}))));
        browser
    }

    /// Calls a DevTools method, and returns its result.
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": parameters });
        self.session
            .iter()
            .for_each(|session| message["sessionId"] = json!(session));
        self.process
            .0
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("{message}\0").as_bytes())
            .unwrap();
        loop {
            let mut message = self
                .inbox
                .recv_timeout(Duration::from_secs(90))
                .unwrap_or_else(|_| panic!("Chromium did not answer {method}"));
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method} failed: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    /// Makes the page `size` CSS pixels large, with `density` pixels to each. A phone has a touch screen.
    pub fn emulate(&mut self, [width, height]: [u32; 2], density: f64, is_phone: bool) {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": density, "mobile": is_phone });
        self.call("Emulation.setDeviceMetricsOverride", metrics);
        self.call(
            "Emulation.setTouchEmulationEnabled",
            json!({ "enabled": is_phone }),
        );
    }

    /// Runs `script` in every page from now on, before the page's own.
    pub fn inject(&mut self, script: &str) {
        self.call(
            "Page.addScriptToEvaluateOnNewDocument",
            json!({ "source": script }),
        );
    }

    /// Opens the site with the parameters in `query`, and returns the first thing that the game's page says.
    pub fn open(&mut self, query: &str) -> String {
        self.call(
            "Page.navigate",
            json!({ "url": format!("{}?log&{query}", self.site.address()) }),
        );
        self.events.clear();
        let mut message = Value::Null;
        wait_for("the page to load", || {
            message =
                self.evaluate("frames[0]?.document.getElementById('jam-message')?.textContent");
            message.as_str().is_some_and(|message| !message.is_empty())
        });
        message.as_str().unwrap().to_owned()
    }

    /// Opens the site, and starts the game by a click or a tap.
    pub fn play(&mut self, query: &str) {
        match self.open(query).as_str() {
            "Tap to start" => self.swipe([0.5, 0.1], [0.5, 0.1]),
            "Click or press a key to start" => self.click([0.5, 0.1]),
            message => panic!("the page says: {message}"),
        }
        wait_for("a first frame", || {
            self.evaluate("frames[0].document.querySelector('canvas').hasAttribute('width')")
                == true
        });
        self.desk.wait_for_motion();
    }

    /// The value of a JavaScript expression in the page around the game, which is `frames[0]`.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let parameters =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        self.call("Runtime.evaluate", parameters)["result"]["value"].take()
    }

    fn place(&mut self, share: [f64; 2]) -> Value {
        self.evaluate(&format!(
            "({{ x: innerWidth * {}, y: innerHeight * {} }})",
            share[0], share[1]
        ))
    }

    /// Clicks at a place, given as shares of the page's width and height.
    pub fn click(&mut self, at: [f64; 2]) {
        let at = self.place(at);
        for kind in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({ "type": kind, "x": at["x"], "y": at["y"], "button": "left", "clickCount": 1 }),
            );
        }
    }

    /// Puts a finger down, or moves it, or with `None` lifts it.
    pub fn touch(&mut self, kind: &str, at: Option<[f64; 2]>) {
        let points = Vec::from_iter(at.map(|at| self.place(at)));
        self.call(
            "Input.dispatchTouchEvent",
            json!({ "type": kind, "touchPoints": points }),
        );
    }

    /// Draws a finger from one place to another.
    pub fn swipe(&mut self, from: [f64; 2], to: [f64; 2]) {
        self.touch("touchStart", Some(from));
        if from != to {
            self.touch("touchMove", Some(to));
        }
        self.touch("touchEnd", None);
    }

    /// Taps a real key, and lets the game take it.
    pub fn tap(&self, key: Key) {
        self.desk.tap(key);
        sleep(0.15);
    }

    /// The parameters of the tab's events of one kind since the page was opened.
    pub fn reports(&mut self, method: &str) -> Vec<Value> {
        self.events.extend(self.inbox.try_iter());
        self.events
            .iter()
            .filter(|event| event["method"] == method)
            .map(|event| event["params"].clone())
            .collect()
    }

    /// What has been written to the console at one level, such as `info`.
    pub fn console(&mut self, level: &str) -> Vec<String> {
        let calls = self
            .reports("Runtime.consoleAPICalled")
            .into_iter()
            .filter(|call| call["type"] == level);
        calls
            .map(|call| call["args"][0]["value"].as_str().unwrap_or("").to_owned())
            .collect()
    }

    /// The game's log events of one name so far.
    pub fn events(&mut self, name: &str) -> Vec<Value> {
        named(self.console("log").iter().map(String::as_str), name)
    }

    /// Waits until the log has `count` events of one name, and returns the last of those.
    #[track_caller]
    pub fn wait_for(&mut self, name: &str, count: usize) -> Value {
        wait_for(&format!("{name} number {count}"), || {
            self.assert_clean();
            self.events(name).len() >= count
        });
        self.events(name).swap_remove(count - 1)
    }

    /// Resumes the game if it has paused, as it does when a busy machine stalls a frame.
    pub fn go_on(&mut self) {
        let pauses = self.events("pause").len();
        if pauses > self.events("resume").len() {
            self.tap(Key::Escape);
            self.wait_for("resume", pauses);
        }
    }

    /// Keeps the game going until the log has an event of one name, and returns that.
    #[track_caller]
    pub fn play_until(&mut self, name: &str) -> Value {
        wait_for(name, || {
            self.go_on();
            !self.events(name).is_empty()
        });
        self.wait_for(name, 1)
    }

    /// Checks that the page has had no error, and has asked no other host for anything.
    #[track_caller]
    pub fn assert_clean(&mut self) {
        assert_eq!(self.console("error"), [""; 0]);
        assert_eq!(self.reports("Runtime.exceptionThrown"), Vec::<Value>::new());
        for report in self.reports("Log.entryAdded") {
            assert_ne!(report["entry"]["level"], "error", "{report}");
        }
        for report in self.reports("Network.requestWillBeSent") {
            let address = report["request"]["url"]
                .as_str()
                .unwrap()
                .trim_start_matches("blob:");
            assert!(
                address.starts_with(&self.site.address()) || address.starts_with("data:"),
                "the page asked for {address}"
            );
        }
    }

    /// Where a download of this name lands.
    pub fn download(&self, name: &str) -> PathBuf {
        self.folder.path().join("downloads").join(name)
    }

    /// Saves what the page shows as a PNG, to be looked at.
    pub fn screenshot(&mut self, path: impl AsRef<Path>) {
        use base64::Engine;
        let data = self.call("Page.captureScreenshot", json!({}))["data"].take();
        std::fs::write(
            path,
            base64::prelude::BASE64_STANDARD
                .decode(data.as_str().unwrap())
                .unwrap(),
        )
        .unwrap();
    }
}

impl Drop for Browser<'_> {
    /// Closing the pipe makes Chromium end its helpers too, which a kill would leave behind for a while.
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The game's log:\n{}", self.console("log").join("\n"));
        }
        self.process.0.stdin.take();
        while self.inbox.recv_timeout(Duration::from_secs(5)).is_ok() {}
    }
}
