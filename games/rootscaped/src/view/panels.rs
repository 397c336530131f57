//! The counters and key prompts that the screens are made of. All of it is in screen space.

use super::palette::{CREAM, INK};
use crate::actions::Act;
use crate::rules::run::Run;
use jam_engine::prelude::*;

/// A row of three numbers, each with an icon and a label.
pub struct Counters {
    depth: u32,
    water: u32,
    roots: u32,
}

impl Counters {
    /// For a run in progress: it counts the roots that still grow.
    pub fn current(run: &Run) -> Self {
        Self {
            depth: run.harvest.depth as u32,
            water: run.harvest.water,
            roots: run.tips.len(),
        }
    }

    /// For a run that has ended: it counts the first root, and one for each split.
    pub fn totals(run: &Run) -> Self {
        Self {
            roots: run.harvest.splits + 1,
            ..Self::current(run)
        }
    }

    /// Draws the row from `at` to the right.
    pub fn draw(&self, canvas: &mut Canvas, mut at: Vec2) {
        canvas.sprite("icon-depth", at).scale(0.95);
        at.x += draw_count(canvas, at, self.depth, "depth");
        canvas.sprite("droplet", at).scale(0.8);
        at.x += draw_count(canvas, at, self.water, "water");
        canvas.sprite("icon-roots", at).scale(0.95);
        draw_count(canvas, at, self.roots, "roots");
    }
}

/// Draws a number and its label beside the icon at `icon`. Returns the distance to the next icon.
fn draw_count(canvas: &mut Canvas, icon: Vec2, count: u32, label: &str) -> f32 {
    let number = canvas
        .text(icon + vec2(17.0, 0.0), count)
        .align(Anchor::Left)
        .size(27.0)
        .color(CREAM)
        .draw();
    canvas
        .text(icon + vec2(18.0, 24.0), label)
        .align(Anchor::Left)
        .size(15.0)
        .color(CREAM.alpha(0.75));
    number.size().x.max(48.0) + 56.0
}

/// A row of key caps, each followed by what the key does. Each can be clicked or touched too.
pub struct PromptRow {
    pub at: Vec2,
    /// Which point of the row is at `at`.
    pub align: Anchor,
    pub text_size: f32,
}

/// Where one prompt of a row goes.
struct PromptLayout {
    cap: Rect,
    /// The x at which the next prompt starts.
    end: f32,
}

impl PromptRow {
    /// Draws each action's key and label. A key with an empty label shares the next key's.
    pub fn draw(&self, canvas: &mut Canvas, view: &View, prompts: &[(Act, &str)]) {
        let size = self.text_size;

        // Measure the row first, to know where it starts.
        let mut end = 0.0;
        for &(act, label) in prompts {
            end = self.lay_out(canvas, end, key_name(act, view), label).end;
        }
        let gap_after_last = 1.3 * size;
        let mut x = self
            .align
            .rect(self.at, vec2(end - gap_after_last, 0.0))
            .min
            .x;

        for &(act, label) in prompts {
            let key = key_name(act, view);
            let PromptLayout { cap, end } = self.lay_out(canvas, x, key, label);
            self.draw_cap(canvas, cap, key);
            canvas
                .text(vec2(cap.max.x + 0.45 * size, self.at.y), label)
                .align(Anchor::Left)
                .size(size)
                .color(CREAM)
                .outline(2.5, INK.alpha(0.45));
            // The button covers the label too, with a margin for fingers.
            let label_end = vec2(end - size, self.at.y);
            view.button(cap.including(label_end).grown(10.0), act);
            x = end;
        }
    }

    /// Lays out a prompt that starts at `x`.
    fn lay_out(&self, canvas: &mut Canvas, x: f32, key: &str, label: &str) -> PromptLayout {
        let size = self.text_size;
        let key_width = self.text_width(canvas, key);
        let cap_size = vec2(key_width + 0.9 * size, 1.5 * size);
        let cap = Anchor::Left.rect(vec2(x, self.at.y), cap_size);
        let after_cap = if label.is_empty() {
            0.3 * size
        } else {
            self.text_width(canvas, label) + 1.75 * size
        };
        PromptLayout {
            cap,
            end: cap.max.x + after_cap,
        }
    }

    fn text_width(&self, canvas: &mut Canvas, text: &str) -> f32 {
        canvas
            .text(self.at, text)
            .size(self.text_size)
            .measure()
            .size()
            .x
    }

    /// Draws a key: its darker side, its top and its name.
    fn draw_cap(&self, canvas: &mut Canvas, cap: Rect, key: &str) {
        const CORNER_RADIUS: f32 = 8.0;
        let side = Rect::centered(cap.center() + vec2(0.0, 3.5), cap.size());
        canvas
            .rect(side)
            .rounded(CORNER_RADIUS)
            .color(Color::hex(0xb08a62));
        canvas.rect(cap).rounded(CORNER_RADIUS).color(CREAM);
        canvas
            .text(cap.center(), key)
            .size(0.9 * self.text_size)
            .color(INK.mix(CREAM, 0.12));
    }
}

/// What to write on the key cap of `act`, for the device in use.
fn key_name<'a>(act: Act, view: &'a View) -> &'a str {
    match view.prompt(act) {
        Some(name) => name,
        None if view.device() == Device::Touch => "Tap",
        None => "–",
    }
}
