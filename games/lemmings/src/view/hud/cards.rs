//! The three cards of the HUD: the score, the band and the combo.

use crate::rules::Playing;
use crate::rules::run::Run;
use crate::rules::soundtrack::SongChoice;
use crate::view::palette::{CREAM, DEEP_RED, INK, WOOD};
use crate::view::panels::{WithCommas, big_number, card};
use crate::view::scene::beat_pulse;
use jam_engine::prelude::*;

/// An instrument on the band's card.
struct Instrument {
    sprite: &'static str,
    /// The layer of the game's song that it plays in.
    layer: &'static str,
    /// The followers with which that layer enters, as the song's manifest has it.
    enters_at: usize,
    /// Where it is, from the middle of the card.
    offset: Vec2,
}

const INSTRUMENTS: [Instrument; 7] = [
    Instrument {
        sprite: "drum",
        layer: "drums",
        enters_at: 0,
        offset: vec2(-71.0, -5.0),
    },
    Instrument {
        sprite: "tuba",
        layer: "tuba",
        enters_at: 0,
        offset: vec2(-24.0, -5.0),
    },
    Instrument {
        sprite: "banjo",
        layer: "banjo",
        enters_at: 2,
        offset: vec2(23.0, -5.0),
    },
    Instrument {
        sprite: "trumpet",
        layer: "trumpet",
        enters_at: 4,
        offset: vec2(70.0, -5.0),
    },
    Instrument {
        sprite: "fiddle",
        layer: "fiddle",
        enters_at: 7,
        offset: vec2(-52.0, 36.0),
    },
    Instrument {
        sprite: "piccolo",
        layer: "piccolo",
        enters_at: 11,
        offset: vec2(0.0, 36.0),
    },
    Instrument {
        sprite: "glockenspiel",
        layer: "piccolo",
        enters_at: 11,
        offset: vec2(52.0, 36.0),
    },
];

impl Instrument {
    fn is_playing(&self, playing: &Playing, view: &View) -> bool {
        match playing.soundtrack.song {
            // Go by what is heard, since a layer waits for the next bar.
            SongChoice::Parade => {
                self.enters_at == 0 || view.context().layers().any(|layer| layer == self.layer)
            }
            // The player's song has no such layers, so go by the followers.
            SongChoice::Own => playing.run.parade.followers.len() >= self.enters_at,
        }
    }
}

/// The rows and the points.
pub fn draw_score(run: &Run, canvas: &mut Canvas, view: &View, area: Rect) {
    card(canvas, area, CREAM);
    // Each digit after the second makes the number smaller, so that it fits.
    let size = 77.0 - 11.0 * run.rows.max(10).ilog10() as f32;
    big_number(
        canvas,
        area.center() + vec2(0.0, 12.0),
        run.rows,
        size,
        INK,
        if run.rows == 1 { "row" } else { "rows" },
    );
    let points = WithCommas(run.points);
    canvas
        .text(
            area.center() + vec2(0.0, 35.0),
            format_args!("{points} points"),
        )
        .size(view.text_size(20.0))
        .fit(area.size().x - 14.0)
        .color(WOOD);
}

/// The size of the band, with the leader, and its instruments. Those that are silent are faint.
pub fn draw_band(playing: &Playing, canvas: &mut Canvas, view: &View, area: Rect) {
    card(canvas, area, CREAM);
    let members = playing.run.parade.followers.len() + 1;
    canvas
        .text(
            Anchor::Top.of(area) + vec2(0.0, 21.0),
            format_args!("band of {members}"),
        )
        .size(view.text_size(22.0))
        .color(WOOD);
    for instrument in &INSTRUMENTS {
        let sprite = canvas.sprite(instrument.sprite, area.center() + instrument.offset);
        if instrument.is_playing(playing, view) {
            sprite.scale(0.8 + 0.1 * beat_pulse(view));
        } else {
            sprite.scale(0.8).alpha(0.25);
        }
    }
}

/// The combo, and under a line the song's speed.
pub fn draw_combo(run: &Run, canvas: &mut Canvas, view: &View, area: Rect) {
    card(canvas, area, CREAM);
    let center = area.center();
    let combo = run.flow.combo;
    let color = if combo > 0 { DEEP_RED } else { WOOD };
    let size = if combo > 99 { 48.0 } else { 60.0 };
    big_number(canvas, center + vec2(0.0, 2.0), combo, size, color, "combo");

    canvas
        .line(center + vec2(-84.0, 17.0), center + vec2(84.0, 17.0))
        .width(2.0)
        .color(WOOD.alpha(0.2));

    let label = if run.is_practice { "practice" } else { "speed" };
    let speed = view.tempo().speed_at(view.time());
    canvas
        .text(center + vec2(-80.0, 40.0), label)
        .align(Anchor::Left)
        .size(view.text_size(23.0))
        .color(WOOD);
    canvas
        .text(center + vec2(80.0, 40.0), format_args!("{speed:.1}×"))
        .align(Anchor::Right)
        .font("black")
        .size(29.0)
        .color(INK);
}
