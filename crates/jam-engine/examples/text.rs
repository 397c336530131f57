//! Text in several scripts, with symbols, and with colours and fonts that change within a line.
//!
//! The built-in font has Latin and Cyrillic letters. The others come from `fonts/greetings.ttf`,
//! only because it is among the assets. That has just the letters used here: for a game, take a
//! whole font, such as one of the Noto family.

use jam_engine::prelude::*;

/// Each is a greeting and its language.
const GREETINGS: [(&str, &str); 4] = [
    ("Привет", "Russian"),
    ("سلام", "Persian"),
    ("שלום", "Hebrew"),
    ("ハロー", "Japanese"),
];
const COLUMN_WIDTH: f32 = 290.0;
const CARD_COLOR: Color = Color::hex(0x262b4a);
const CAPTION_COLOR: Color = Color::hex(0xa9b1d6);

struct Greetings;

impl Game for Greetings {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Text").assets(assets!("examples/assets"))
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        // A wide camera keeps the four columns in a narrow window.
        canvas.set_camera(&Camera::new(Vec2::ZERO, vec2(1280.0, 720.0)));
        draw_tags(canvas);
        draw_greetings(canvas, view.beat());
        draw_wrapped_japanese(canvas, view.time().to_f32());
    }
}

/// A tag is any name that is given a colour or a font. The symbols are built in.
fn draw_tags(canvas: &mut Canvas) {
    let line = "<life>♥♥♥♡</life>  Find the <key>golden ★</key> → play its <song>song ♪</song>";
    canvas
        .text(vec2(0.0, -250.0), line)
        .size(50.0)
        .tag_color("life", Color::ROSE)
        .tag_color("song", Color::MINT)
        .tag_color("key", Color::GOLD)
        .tag_font("key", "black");
}

/// Each is written in the order in which it is read. The canvas turns and joins its letters.
fn draw_greetings(canvas: &mut Canvas, beat: Beats) {
    let lit_column = beat.0.rem_euclid(GREETINGS.len() as f64) as usize;
    for (column, (greeting, language)) in GREETINGS.into_iter().enumerate() {
        let center = vec2((column as f32 - 1.5) * COLUMN_WIDTH, -50.0);
        let card = Rect::centered(center, vec2(COLUMN_WIDTH - 24.0, 210.0));
        let color = if column == lit_column {
            Color::SKY
        } else {
            Color::WHITE
        };
        canvas.rect(card).rounded(20.0).color(CARD_COLOR);
        canvas
            .text(center - vec2(0.0, 26.0), greeting)
            .size(58.0)
            .color(color);
        canvas
            .text(center + vec2(0.0, 62.0), language)
            .color(CAPTION_COLOR);
    }
}

/// Japanese has no spaces, so a line may break between most letters. None starts with 、 or ！.
fn draw_wrapped_japanese(canvas: &mut Canvas, time: f32) {
    const PADDING: f32 = 28.0;

    let width = 600.0 + 140.0 * (0.8 * time).sin();
    let card = Rect::centered(vec2(0.0, 190.0), vec2(width, 152.0));
    let words = "ハロー、ハロー！<beat>リズム</beat>、スタート！";
    canvas.rect(card).rounded(20.0).color(CARD_COLOR);
    canvas
        .text(card.min + PADDING, words)
        .align(Anchor::TopLeft)
        .size(46.0)
        .wrap(width - 2.0 * PADDING)
        .tag_color("beat", Color::GOLD);
}

fn main() -> ExitCode {
    run(Greetings)
}
