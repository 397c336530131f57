//! Running scripts in any browser, through the page around the game.
//!
//! That page asks the site for a script, runs it, and sends the value along with its next question.
//! So no browser needs a driver, and each runs just as a player's does.

use crate::wait::TIMEOUT;
use oxhttp::model::{Body, Request, Response};
use serde_json::Value;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};

/// The page. `play(query)` starts the game, whose console goes to `logged` and `errors`.
const PAGE: &str = r#"<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">
<iframe allow="autoplay; fullscreen; gamepad" style="border: 0; width: 640px; height: 360px"></iframe>
<script type="module">
  window.play = (query) => new Promise((resolve) => {
    const frame = document.querySelector("iframe");
    frame.onload = () => {
      window.logged = [];
      window.errors = [];
      frames[0].console.log = (line) => logged.push(line);
      frames[0].console.error = (...parts) => errors.push(parts.join(" "));
      frames[0].onerror = (message) => { errors.push(message) };
      resolve();
    };
    frame.src = "html/1234/index.html?" + query;
  });
  let body = "";
  while (true) {
    const script = await (await fetch("remote/next", { method: "POST", body })).text();
    try {
      body = JSON.stringify({ value: await window.eval(script) });
    } catch (error) {
      body = JSON.stringify({ error: String(error) });
    }
  }
</script>"#;

/// A queue whose two ends any thread can use.
struct Queue(Sender<String>, Mutex<Receiver<String>>);

impl Default for Queue {
    fn default() -> Self {
        let (sender, receiver) = channel();
        Self(sender, Mutex::new(receiver))
    }
}

impl Queue {
    fn push(&self, text: String) {
        self.0.send(text).unwrap();
    }

    fn wait(&self) -> Option<String> {
        self.1.lock().unwrap().recv_timeout(TIMEOUT).ok()
    }
}

#[derive(Default)]
pub(super) struct Remote {
    scripts: Queue,
    results: Queue,
}

impl Remote {
    /// The value of `script` in the page. A promise is awaited.
    #[track_caller]
    pub fn evaluate(&self, script: &str) -> Value {
        self.scripts.push(script.to_owned());
        let result = self.results.wait().expect("the browser did not answer");
        let mut result: Value = serde_json::from_str(&result).unwrap();
        assert!(result["error"].is_null(), "{script} failed: {result}");
        result["value"].take()
    }

    /// `None` if the request is for something else.
    pub fn answer(&self, request: &mut Request<Body>) -> Option<Response<Body>> {
        let text = match request.uri().path() {
            "/remote" => PAGE.to_owned(),
            "/remote/next" => {
                let result = std::io::read_to_string(request.body_mut()).ok()?;
                if !result.is_empty() {
                    self.results.push(result);
                }
                self.scripts.wait().unwrap_or_default()
            }
            _ => return None,
        };
        let response = Response::builder().header("Content-Type", "text/html");
        response.body(text.into()).ok()
    }
}
