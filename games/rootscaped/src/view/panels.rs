//! The counters and prompts that the screens are made of.

use super::{CREAM, INK};
use crate::actions::Act;
use jam_engine::prelude::*;

/// Depth, water and roots, from `at` rightwards.
pub fn counters(canvas: &mut Canvas, mut at: Vec2, values: [u32; 3]) {
    for ((icon, scale, label), value) in [
        ("icon-depth", 0.95, "depth"),
        ("droplet", 0.8, "water"),
        ("icon-roots", 0.95, "roots"),
    ]
    .into_iter()
    .zip(values)
    {
        canvas.sprite(icon, at).scale(scale);
        let number = canvas
            .text(at + vec2(17.0, 0.0), value)
            .align(Anchor::Left)
            .size(27.0)
            .color(CREAM)
            .draw();
        canvas
            .text(at + vec2(18.0, 24.0), label)
            .align(Anchor::Left)
            .size(15.0)
            .color(CREAM.alpha(0.75));
        at.x += number.size().x.max(48.0) + 56.0;
    }
}

/// A row of key caps, each with what it does. Each can be clicked or touched too.
pub fn prompts(
    canvas: &mut Canvas,
    view: &View,
    at: Vec2,
    align: Anchor,
    size: f32,
    entries: &[(Act, &str)],
) {
    let key = |act: Act| {
        view.prompt(act)
            .unwrap_or(if view.device() == Device::Touch {
                "Tap"
            } else {
                "–"
            })
    };
    let mut x = 0.0;
    // Once to measure, and once to draw.
    for is_drawn in [false, true] {
        x = if is_drawn {
            align.rect(at, vec2(x - 1.3 * size, 0.0)).min.x
        } else {
            0.0
        };
        for &(act, words) in entries {
            let widths =
                [key(act), words].map(|text| canvas.text(at, text).size(size).measure().size().x);
            let cap = Anchor::Left.rect(vec2(x, at.y), vec2(widths[0] + 0.9 * size, 1.5 * size));
            x = cap.max.x
                + if words.is_empty() {
                    0.3 * size
                } else {
                    widths[1] + 1.75 * size
                };
            if is_drawn {
                canvas
                    .rect(Rect::centered(cap.center() + vec2(0.0, 3.5), cap.size()))
                    .rounded(8.0)
                    .color(Color::hex(0xb08a62));
                canvas.rect(cap).rounded(8.0).color(CREAM);
                canvas
                    .text(cap.center(), key(act))
                    .size(0.9 * size)
                    .color(INK.mix(CREAM, 0.12));
                canvas
                    .text(vec2(cap.max.x + 0.45 * size, at.y), words)
                    .align(Anchor::Left)
                    .size(size)
                    .color(CREAM)
                    .outline(2.5, INK.alpha(0.45));
                view.button(cap.including(vec2(x - size, at.y)).grown(10.0), act);
            }
        }
    }
}
