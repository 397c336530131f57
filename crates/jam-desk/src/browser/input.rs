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
        let point = self.css_point(at);
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({
                "type": kind,
                "x": point["x"],
                "y": point["y"],
                "button": "left",
                "clickCount": 1,
            });
            self.call("Input.dispatchMouseEvent", event);
        }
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
