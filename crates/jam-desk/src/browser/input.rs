//! A browser's keys, mouse and touch screen. Each method returns once the page has had its input.
//!
//! A position is `[x, y]`, as shares of the page's width and height: `[0.5, 0.5]` is the centre.

use super::Browser;
use crate::desk::Key;
use crate::wait::wait_for;
use serde_json::{Value, json};

/// Counts the keys that have been released in any frame of the page. Escape is left out, because
/// `Desk::resume_if_paused` taps it without waiting for the count.
pub(super) const COUNT_KEYS: &str = "
    window.releasedKeys = 0;
    addEventListener('keyup', (event) => event.code === 'Escape' || top.releasedKeys++);";

impl Browser<'_> {
    /// Taps a real key. For Escape, use [`Desk::tap`](crate::Desk::tap).
    pub fn tap(&mut self, key: Key) {
        let count_before = self.evaluate("releasedKeys");
        self.desk.tap(key);
        wait_for("the page to get the key", || {
            self.evaluate("releasedKeys") != count_before
        });
    }

    /// Clicks the left mouse button.
    pub fn click(&mut self, at: [f64; 2]) {
        self.drag(&[at]);
    }

    /// Presses the left mouse button at the first position, moves through the others, and releases.
    pub fn drag(&mut self, path: &[[f64; 2]]) {
        self.send_mouse("mousePressed", path[0]);
        for &at in &path[1..] {
            self.send_mouse("mouseMoved", at);
        }
        self.send_mouse("mouseReleased", path[path.len() - 1]);
    }

    /// Touches the screen and lifts the finger again.
    pub fn touch(&mut self, at: [f64; 2]) {
        self.swipe(&[at]);
    }

    /// Puts a finger down at the first position, moves it through the others, and lifts it.
    pub fn swipe(&mut self, path: &[[f64; 2]]) {
        let points: Vec<Value> = path.iter().map(|&at| self.css_point(at)).collect();
        self.send_touch("touchStart", &points[..1]);
        for point in points[1..].chunks(1) {
            self.send_touch("touchMove", point);
        }
        self.send_touch("touchEnd", &[]);
    }

    /// Waits until the game has had the chance to draw what the input so far has changed.
    pub fn next_frame(&mut self) {
        // The first may be the frame that was under way.
        for _ in 0..2 {
            self.evaluate("new Promise((resolve) => frames[0].requestAnimationFrame(resolve))");
        }
    }

    fn send_mouse(&mut self, kind: &str, at: [f64; 2]) {
        let point = self.css_point(at);
        let event = json!({
            "type": kind,
            "x": point["x"],
            "y": point["y"],
            "button": "left",
            "clickCount": 1,
        });
        self.call("Input.dispatchMouseEvent", event);
    }

    /// `fingers` are the points of all fingers that are down after the event.
    fn send_touch(&mut self, kind: &str, fingers: &[Value]) {
        let event = json!({ "type": kind, "touchPoints": fingers });
        self.call("Input.dispatchTouchEvent", event);
    }

    /// A position in CSS pixels, as `{ x, y }`.
    fn css_point(&mut self, [x, y]: [f64; 2]) -> Value {
        self.evaluate(&format!(
            "({{ x: innerWidth * {x}, y: innerHeight * {y} }})"
        ))
    }
}
