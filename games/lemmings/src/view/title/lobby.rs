//! Where the two players of a duel join.

use super::menu::GAP;
use crate::actions::Act;
use crate::view::layout::standing;
use crate::view::palette::{INK, WOOD};
use crate::view::panels::team_badge;
use jam_engine::prelude::*;

const SEATS_HEIGHT: f32 = 250.0;

/// Draws it, in screen space.
pub fn draw(canvas: &mut Canvas, view: &View) {
    let are_both_here = (0..2).all(|seat| view.context().has_joined(seat));
    let mut ui = view.ui(canvas);
    let mut card = ui
        .card("Duel")
        .line("Race for the same strays. The larger band wins.")
        .picture(SEATS_HEIGHT);
    if are_both_here {
        card = card.button("Start", Act::Flourish);
    } else if view.device() == Device::Touch {
        card = card.button("Or share this screen", Act::ShareScreen);
    }
    let parts = card.draw();
    let size = vec2(190.0, view.target_size().max(58.0));
    let corner = Anchor::TopLeft.rect(view.safe_area().min + GAP, size);
    view.ui(canvas).button(corner, "Title", Act::Title);

    canvas.set_opacity(parts.opacity);
    let half = parts.picture.size() * vec2(0.5, 1.0);
    for (seat, anchor) in [Anchor::Left, Anchor::Right].into_iter().enumerate() {
        let area = anchor.rect(anchor.of(parts.picture), half);
        draw_seat(seat, area, canvas, view);
    }
    canvas.set_opacity(1.0);
}

/// A leader, over its player's controls or how to join.
fn draw_seat(seat: usize, area: Rect, canvas: &mut Canvas, view: &View) {
    let has_joined = view.context().has_joined(seat);
    let at = Anchor::Top.of(area) + vec2(0.0, 112.0);
    if has_joined {
        standing(canvas, "leader-flourish", at, 1.4, 0.0);
    } else {
        standing(canvas, "leader-down", at, 1.4, 0.0).alpha(0.25);
    }
    team_badge(canvas, seat, at + vec2(-78.0, -30.0), view.text_size(26.0));

    let is_next = (0..seat).all(|earlier| view.context().has_joined(earlier));
    let prompt = |act| view.prompt_for(seat, act);
    let words = match (prompt(Act::Up), prompt(Act::Flourish)) {
        (Some(hop), Some(flourish)) => format!("Ready! {hop} hops, and {flourish} waits"),
        _ if has_joined => "Ready!".to_owned(),
        _ if view.device() == Device::Touch => "Join on a gamepad".to_owned(),
        _ => match view.join_prompt(Act::Flourish) {
            Some(keys) if is_next => format!("Join with {keys}"),
            _ => "Waiting…".to_owned(),
        },
    };
    canvas
        .text(at + vec2(0.0, 48.0), words)
        .align(Anchor::Top)
        .size(view.text_size(22.0))
        .wrap(area.size().x - 24.0)
        .color(if has_joined { INK } else { WOOD });
}
