//! The cards of the HUD: the score, the band and the combo, or one for each player of a duel.

use crate::rules::Playing;
use crate::rules::run::{Run, Style};
use crate::rules::soundtrack::SongChoice;
use crate::view::instruments::{INSTRUMENTS, Levels};
use crate::view::palette::{CREAM, DEEP_RED, INK, WOOD};
use crate::view::panels::{WithCommas, big_number, card, team_badge};
use jam_engine::prelude::*;

/// Where each instrument is, from the middle of the band's card.
const INSTRUMENT_PLACES: [Vec2; INSTRUMENTS.len()] = [
    vec2(-71.0, -5.0),
    vec2(-24.0, -5.0),
    vec2(23.0, -5.0),
    vec2(70.0, -5.0),
    vec2(-52.0, 36.0),
    vec2(0.0, 36.0),
    vec2(52.0, 36.0),
];

/// The rows, and below them the points or a stage's length.
pub fn draw_score(run: &Run, canvas: &mut Canvas, view: &View, area: Rect) {
    let player = run.player();
    card(canvas, area, CREAM);
    // Each digit after the second makes the number smaller, so that it fits.
    let size = 77.0 - 11.0 * player.rows.max(10).ilog10() as f32;
    big_number(
        canvas,
        area.center() + vec2(0.0, 12.0),
        player.rows,
        size,
        INK,
        if player.rows == 1 { "row" } else { "rows" },
    );
    let below = match run.world.course() {
        Some(course) => format!("finish at {}", course.finish_row()),
        None => format!("{} points", WithCommas(player.points)),
    };
    canvas
        .text(area.center() + vec2(0.0, 35.0), below)
        .size(view.text_size(20.0))
        .fit(area.size().x - 14.0)
        .color(WOOD);
}

/// The size of the band, with the leader, and its instruments. Those that are silent are faint.
pub fn draw_band(playing: &Playing, levels: &Levels, canvas: &mut Canvas, view: &View, area: Rect) {
    let followers = playing.run.player().followers();
    card(canvas, area, CREAM);
    if let Some(course) = playing.run.world.course() {
        return draw_strays(followers, course.strays.len(), canvas, view, area);
    }
    canvas
        .text(
            Anchor::Top.of(area) + vec2(0.0, 21.0),
            format_args!("band of {}", followers + 1),
        )
        .size(view.text_size(22.0))
        .color(WOOD);

    for (index, instrument) in INSTRUMENTS.iter().enumerate() {
        // Go by what is heard, since a layer waits for the next bar. All of the player's song plays.
        let is_playing = playing.soundtrack.song == SongChoice::Own
            || view.beat() < Beats(0.0) && index < 2
            || view.music().layers().any(|layer| layer == instrument.layer);
        let sprite = canvas.sprite(instrument.sprite, area.center() + INSTRUMENT_PLACES[index]);
        if is_playing {
            sprite.scale(0.76 + 0.18 * levels.of_instrument(index));
        } else {
            sprite.scale(0.76).alpha(0.25);
        }
    }
}

/// How many of a stage's strays have joined. The others are faint.
fn draw_strays(joined: usize, total: usize, canvas: &mut Canvas, view: &View, area: Rect) {
    let heading = format_args!("{joined} of {total} strays");
    canvas
        .text(Anchor::Top.of(area) + vec2(0.0, 28.0), heading)
        .size(view.text_size(24.0))
        .color(WOOD);
    let spacing = (area.size().x - 36.0) / total.max(5) as f32;
    for index in 0..total {
        let x = spacing * (index as f32 - (total - 1) as f32 / 2.0);
        canvas
            .sprite("stray", area.center() + vec2(x, 20.0))
            .scale(0.75)
            .alpha(if index < joined { 1.0 } else { 0.25 });
    }
}

/// One player's followers and combo in a duel.
pub fn draw_team(run: &Run, seat: usize, canvas: &mut Canvas, view: &View, area: Rect) {
    let player = &run.players[seat];
    card(canvas, area, CREAM);
    team_badge(
        canvas,
        seat,
        area.min + vec2(14.0, 12.0),
        view.text_size(26.0),
    );
    let at = area.center() + vec2(6.0, 12.0);
    big_number(canvas, at, player.followers(), 66.0, INK, "strays");

    let (state, color) = if player.flow.is_out_of_step {
        ("out of step".to_owned(), DEEP_RED)
    } else {
        (format!("combo {}", player.flow.combo), WOOD)
    };
    canvas
        .text(area.center() + vec2(0.0, 35.0), state)
        .size(view.text_size(20.0))
        .color(color);
}

/// The combo, and under a line the song's speed.
pub fn draw_combo(run: &Run, canvas: &mut Canvas, view: &View, area: Rect) {
    card(canvas, area, CREAM);
    let center = area.center();
    let combo = run.player().flow.combo;
    let color = if combo > 0 { DEEP_RED } else { WOOD };
    let size = if combo > 99 { 48.0 } else { 60.0 };
    big_number(canvas, center + vec2(0.0, 2.0), combo, size, color, "combo");

    canvas
        .line(center + vec2(-84.0, 17.0), center + vec2(84.0, 17.0))
        .width(2.0)
        .color(WOOD.alpha(0.2));

    let label = match run.world.style {
        Style::Practice => "practice",
        _ => "speed",
    };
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
