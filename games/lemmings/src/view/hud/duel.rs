//! The HUD of a duel: a card for each player, the time that is left, and buttons for two on one
//! touch screen.

use super::{MARGIN, SCORE_CARD_SIZE, cards};
use crate::actions::Act;
use crate::rules::run::Run;
use crate::tuning::Numbers;
use crate::view::palette::{CREAM, INK, TEAM_COLORS};
use crate::view::panels::team_badge;
use jam_engine::prelude::*;

/// The side of a touch button, unless a thumb needs more.
const BUTTON_SIDE: f32 = 100.0;
/// Where the button of each of [`Act::ONWARD_MOVES`] lies, in sides from the middle of the four.
const BUTTON_PLACES: [Vec2; 4] = [
    vec2(0.0, -0.5),
    vec2(0.0, 0.5),
    vec2(-1.0, 0.5),
    vec2(1.0, 0.5),
];
/// The drum's track can shrink to this width, to fit between the buttons.
const SHORTEST_TRACK: f32 = 260.0;

/// Draws it all but the drum's `track`. If the buttons are in its way, this returns another place
/// for it.
pub fn draw(run: &Run, shares_screen: bool, track: Rect, canvas: &mut Canvas, view: &View) -> Rect {
    let screen = view.safe_area().grown(-MARGIN);
    // The corner on the right pauses the game.
    let below_pause = vec2(0.0, view.target_size());
    for (seat, anchor) in [Anchor::TopLeft, Anchor::TopRight].into_iter().enumerate() {
        let area = anchor.rect(anchor.of(screen) + below_pause, SCORE_CARD_SIZE);
        cards::draw_team(run, seat, canvas, view, area);
    }
    let beats_left = i64::from(view.tuning::<Numbers>().duel.beats) - run.player().next_beat();
    let top = Anchor::Top.of(screen) + vec2(0.0, 24.0);
    view.ui(canvas)
        .hint(top, format_args!("{} beats left", beats_left.max(0)));
    if !shares_screen || run.is_over() {
        return track;
    }

    // A tap beside the buttons would be a hop of the first player's.
    view.ui(canvas).cover(view.screen());
    let side = BUTTON_SIDE.max(view.target_size());
    let size = vec2(3.0, 2.0) * side;
    for (seat, anchor) in (0..).zip([Anchor::BottomLeft, Anchor::BottomRight]) {
        let center = anchor.rect(anchor.of(screen), size).center();
        draw_buttons(seat, center, side, canvas, view);
    }
    let room_between = screen.size().x - 2.0 * size.x - MARGIN;
    if room_between >= SHORTEST_TRACK {
        Rect::centered(track.center(), track.size().min(Vec2::splat(room_between)))
    } else {
        let above = vec2(track.center().x, screen.max.y - size.y - 50.0);
        Rect::centered(above, track.size())
    }
}

fn draw_buttons(seat: u8, center: Vec2, side: f32, canvas: &mut Canvas, view: &View) {
    let color = TEAM_COLORS[usize::from(seat)];
    let badge = center + side * vec2(-1.0, -0.4);
    team_badge(canvas, seat.into(), badge, view.text_size(26.0));
    for (index, act) in (0..).zip(Act::ONWARD_MOVES) {
        let button = Act::Touch(seat, index);
        let area = Rect::centered(
            center + side * BUTTON_PLACES[usize::from(index)],
            Vec2::splat(side),
        );
        view.button(area, button);

        let alpha = if view.is_held(button) { 1.0 } else { 0.7 };
        canvas
            .rect(area.grown(-4.0))
            .rounded(22.0)
            .color(color.alpha(alpha))
            .outline(3.0, INK);
        let step = act.step().unwrap_or_default().as_vec2() * vec2(1.0, -1.0);
        if step == Vec2::ZERO {
            canvas.sprite("drum", area.center()).scale(1.2);
        } else {
            let arrow = [vec2(-9.0, -19.0), vec2(10.0, 0.0), vec2(-9.0, 19.0)];
            let points = arrow.map(|corner| area.center() + step.rotate(corner));
            canvas.polyline(points).width(8.0).color(CREAM);
        }
    }
}
