//! The game's name, between two lemons.

use crate::view::palette::{CREAM, INK, LEMON};
use crate::view::panels::heavy_text_width;
use crate::view::scene::beat_pulse;
use jam_engine::prelude::*;

/// The large word, whose letters hop in turn.
const WORD: &str = "Lemmings";
const WORD_SIZE: f32 = 128.0;

/// One letter of the word, and its middle.
#[derive(Clone)]
struct Letter {
    character: char,
    at: Vec2,
}

/// Draws the name, in screen space.
pub fn draw(canvas: &mut Canvas, view: &View) {
    canvas
        .text(vec2(0.0, -252.0), "When Life Gives You")
        .font("black")
        .size(50.0)
        .color(CREAM)
        .outline(8.0, INK);

    // All the shadows, then all the outlines, and then all the faces, so that no letter's outline
    // covers its neighbour.
    let letters = place_letters(canvas, view);
    draw_letters(canvas, &letters, vec2(0.0, 8.0), INK, 12.0);
    draw_letters(canvas, &letters, Vec2::ZERO, INK, 12.0);
    draw_letters(canvas, &letters, Vec2::ZERO, LEMON, 0.5);

    for side in [-1.0, 1.0] {
        canvas
            .sprite("lemon-big", vec2(side * 296.0, -256.0))
            .scale(1.0 + 0.1 * beat_pulse(view))
            .rotate(0.3 * side);
    }
}

fn place_letters(canvas: &mut Canvas, view: &View) -> Vec<Letter> {
    let mut letters = Vec::new();
    let mut right_edge = -heavy_text_width(canvas, WORD, WORD_SIZE) / 2.0;
    for (index, character) in WORD.chars().enumerate() {
        let width = heavy_text_width(canvas, character, WORD_SIZE);
        right_edge += width;
        let at = vec2(right_edge - width / 2.0, -162.0 - hop_height(index, view));
        letters.push(Letter { character, at });
    }
    letters
}

/// Each letter hops once in four beats, a quarter of a beat after the one before.
fn hop_height(index: usize, view: &View) -> f32 {
    if view.reduced_motion() {
        return 0.0;
    }
    let beats_since_take_off = (view.beat().0 - index as f64 / 4.0).rem_euclid(4.0) as f32;
    14.0 * ease::arc(beats_since_take_off * 1.5)
}

fn draw_letters(canvas: &mut Canvas, letters: &[Letter], offset: Vec2, color: Color, outline: f32) {
    for letter in letters {
        canvas
            .text(letter.at + offset, letter.character)
            .font("black")
            .size(WORD_SIZE)
            .color(color)
            .outline(outline, color);
    }
}
