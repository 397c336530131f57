//! Starting Chromium, and talking to it in the Chrome DevTools Protocol.
//!
//! Each message is a JSON object that ends in a zero byte. A call has an `id`, and its answer has
//! the same one. Every other message from Chromium is a notification.

use crate::desk::Desk;
use crate::process::Process;
use crate::wait::{TIMEOUT, wait_for_some};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

const FLAGS: &[&str] = &[
    // No dialogs or warning bars.
    "--no-first-run",
    "--password-store=basic",
    "--test-type",
    // No traffic of its own. No name is looked up, so only the site can be reached.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    // WebGL with no GPU.
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    // A window that fits the desk's screen.
    "--window-position=0,0",
    "--window-size=1400,880",
];
/// How long Chromium has to end by itself, before it is killed.
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

/// A running Chromium, and the connection to it.
pub(super) struct DevTools {
    chromium: Process,
    inbox: Receiver<Value>,
    /// The session that calls go to. Without one they go to the browser itself.
    session_id: Option<String>,
    last_call_id: u64,
    notifications: Vec<Value>,
}

impl DevTools {
    /// Starts Chromium with its profile in `folder`, and with further `flags`.
    pub fn start(desk: &Desk, folder: &Path, flags: &str) -> Self {
        let mut chromium = Process::start(&mut chromium_command(desk, folder, flags));
        let pipe = chromium.child.stdout.take().unwrap();
        let (sender, inbox) = channel();
        std::thread::spawn(move || read_messages(pipe, &sender));
        Self {
            chromium,
            inbox,
            session_id: None,
            last_call_id: 0,
            notifications: Vec::new(),
        }
    }

    /// Waits for the first tab, and sends all later calls to it.
    pub fn attach_to_tab(&mut self) {
        let tab_id = wait_for_some("a tab", || {
            let answer = self.call("Target.getTargets", json!({}));
            let targets = answer["targetInfos"].as_array().unwrap();
            let tab = targets.iter().find(|target| target["type"] == "page")?;
            Some(tab["targetId"].clone())
        });
        let parameters = json!({ "targetId": tab_id, "flatten": true });
        let answer = self.call("Target.attachToTarget", parameters);
        self.session_id = answer["sessionId"].as_str().map(str::to_owned);
    }

    /// Calls a method, waits for its answer, and returns the result.
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.last_call_id += 1;
        let mut call = json!({ "id": self.last_call_id, "method": method, "params": parameters });
        if let Some(session_id) = &self.session_id {
            call["sessionId"] = json!(session_id);
        }
        let pipe = self.chromium.child.stdin.as_mut().unwrap();
        pipe.write_all(format!("{call}\0").as_bytes()).unwrap();

        loop {
            let Ok(mut message) = self.inbox.recv_timeout(TIMEOUT) else {
                panic!("Chromium did not answer {method}");
            };
            if message["id"] == self.last_call_id {
                assert!(message["error"].is_null(), "{method} failed: {message}");
                return message["result"].take();
            }
            self.notifications.push(message);
        }
    }

    /// The same for a method of the browser itself, with no parameters.
    pub fn call_browser(&mut self, method: &str) -> Value {
        let session_id = self.session_id.take();
        let result = self.call(method, json!({}));
        self.session_id = session_id;
        result
    }

    /// The parameters of each notification of one kind so far.
    pub fn notifications(&mut self, method: &str) -> Vec<Value> {
        self.notifications.extend(self.inbox.try_iter());
        self.notifications
            .iter()
            .filter(|notification| notification["method"] == method)
            .map(|notification| notification["params"].clone())
            .collect()
    }

    /// Forgets the notifications that came before the last answer.
    pub fn clear_notifications(&mut self) {
        self.notifications.clear();
    }
}

impl Drop for DevTools {
    /// Closing the pipe makes Chromium end its child processes too. Killing it would leave them
    /// behind for a while.
    fn drop(&mut self) {
        drop(self.chromium.child.stdin.take());
        while self.inbox.recv_timeout(EXIT_TIMEOUT).is_ok() {}
    }
}

/// Runs `chromium`, or the program that the environment variable `CHROMIUM` names, with its profile
/// in `folder`.
pub(super) fn plain_chromium(desk: &Desk, folder: &Path) -> Command {
    let mut command = desk.command(&std::env::var("CHROMIUM").unwrap_or("chromium".into()));
    command.args(FLAGS);
    command.arg(format!("--user-data-dir={}/profile", folder.display()));
    // The sandbox refuses to run as root. We made the folder, so its owner is our user.
    let is_root = folder.metadata().unwrap().uid() == 0;
    if is_root {
        command.arg("--no-sandbox");
    }
    command
}

/// The same with a pipe for the protocol, and with further `flags`.
fn chromium_command(desk: &Desk, folder: &Path, flags: &str) -> Command {
    let chromium = plain_chromium(desk, folder);
    let mut command = desk.command("sh");
    command
        // Chromium reads from descriptor 3 and writes to 4. The shell moves stdin and stdout there.
        .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 >/dev/null"#])
        .arg(chromium.get_program())
        .args(chromium.get_args())
        .arg("--remote-debugging-pipe")
        .args(flags.split_whitespace())
        .arg("about:blank")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    command
}

/// Passes each message from `pipe` on, until either end closes.
fn read_messages(pipe: ChildStdout, sender: &Sender<Value>) {
    for text in BufReader::new(pipe).split(0).map_while(Result::ok) {
        let message = serde_json::from_slice(&text).unwrap();
        if sender.send(message).is_err() {
            return;
        }
    }
}
