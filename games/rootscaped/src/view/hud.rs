//! What lies over a run, in screen space: the counters, the stratum's name and the controls.

use super::palette::{CREAM, INK, PLAYER_COLORS};
use super::panels::{Counters, player_badge};
use crate::actions::Act;
use crate::rules::run::Run;
use crate::rules::{Rootscaped, Species};
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// Seconds that text takes to fade in or out.
const FADE: f32 = 0.5;
/// For how many seconds of a run its controls are explained.
const HELP_SECONDS: f32 = 8.0;
/// The middle of a touch control is this far above the foot of the safe area.
const TOUCH_CONTROL_HEIGHT: f32 = 80.0;
const TOUCH_CONTROL_RADIUS: f32 = 52.0;

/// The name of a stratum, which shows for a moment when the roots enter it.
#[derive(Clone, Copy)]
pub struct StratumBanner {
    pub stratum: usize,
    pub start: Seconds,
}

/// The opacity at `age` of something that begins to fade in at `start`, and out at `end`.
fn fade_in_and_out(age: f32, start: f32, end: f32) -> f32 {
    ease::progress(age, start, start + FADE) - ease::progress(age, end, end + FADE)
}

pub fn draw(
    game: &Rootscaped,
    run: &Run,
    banner: Option<StratumBanner>,
    canvas: &mut Canvas,
    view: &View,
) {
    if run.is_duo() && game.shares_screen {
        draw_shared_touch_controls(canvas, view);
    } else {
        draw_touch_controls(view.screen(), Act::STEERING, canvas, view);
    }
    view.ui(canvas).fade_in(0.8);
    draw_counters(run, canvas, view);
    if run.is_zen {
        draw_finish_button(canvas, view);
    }
    draw_help(run, canvas, view);

    if let Some(banner) = banner {
        let numbers = view.tuning::<Numbers>();
        canvas.set_opacity(fade_in_and_out(view.since(banner.start), 0.0, 3.0));
        let at = Anchor::Top.of(view.safe_area()) + vec2(0.0, 160.0);
        canvas
            .text(at, &numbers.stratum[banner.stratum].name)
            .size(44.0)
            .color(CREAM)
            .outline(4.0, INK);
    }
}

fn draw_counters(run: &Run, canvas: &mut Canvas, view: &View) {
    let corner = view.safe_area().min;
    let counters = Counters {
        label_size: view.text_size(16.0),
        ..Counters::current(run)
    };
    counters.draw(canvas, corner + vec2(32.0, 36.0));
}

/// It is at the top, where no steering thumb goes, and beside a touch screen's pause button.
fn draw_finish_button(canvas: &mut Canvas, view: &View) {
    let (width, from_corner) = match view.device() {
        Device::Touch => (170.0, 116.0),
        _ => (230.0, 14.0),
    };
    let corner = Anchor::TopRight.of(view.safe_area()) + vec2(-from_corner, 8.0);
    let area = Anchor::TopRight.rect(corner, vec2(width, view.target_size().max(52.0)));
    view.ui(canvas).button(area, "Finish", Act::Continue);
}

/// Gives each of two players a half of the screen, with a plate under their arrows.
fn draw_shared_touch_controls(canvas: &mut Canvas, view: &View) {
    let screen = view.screen();
    for (seat, anchor) in (0..).zip([Anchor::Left, Anchor::Right]) {
        let half = anchor.rect(anchor.of(screen), screen.size() * vec2(0.5, 1.0));
        if view.device() == Device::Touch {
            let center = vec2(half.center().x, controls_y(view));
            let width = half.size().x * 2.0 / 3.0 + 2.0 * TOUCH_CONTROL_RADIUS;
            let plate = Rect::centered(center, vec2(width, 2.0 * TOUCH_CONTROL_RADIUS));
            canvas.set_opacity(1.0);
            canvas
                .rect(plate)
                .rounded(TOUCH_CONTROL_RADIUS)
                .color(PLAYER_COLORS[usize::from(seat)].alpha(0.25));
            let corner = Anchor::BottomLeft.of(plate) + vec2(width / 3.0, -4.0);
            player_badge(canvas, seat.into(), corner, view.text_size(24.0));
        }
        let acts = [0, 1, 2].map(|index| Act::Touch(seat, index));
        draw_touch_controls(half, acts, canvas, view);
    }
}

/// The y of the middle of each touch control.
fn controls_y(view: &View) -> f32 {
    view.safe_area().max.y - TOUCH_CONTROL_HEIGHT
}

/// Makes each third of `whole` a control for one of `acts`, and on a touch screen marks it with an
/// arrow.
fn draw_touch_controls(whole: Rect, acts: [Act; 3], canvas: &mut Canvas, view: &View) {
    // They get fainter once the player has had time to see them.
    let faded = ease::progress(view.scene_age(), HELP_SECONDS, HELP_SECONDS + FADE);
    let thirds: [(Anchor, Act, Vec2, &[f32]); 3] = [
        (Anchor::Left, acts[0], -Vec2::X, &[0.0]),
        (Anchor::Center, acts[1], Vec2::Y, &[-10.0, 10.0]),
        (Anchor::Right, acts[2], Vec2::X, &[0.0]),
    ];
    for (anchor, act, direction, chevron_shifts) in thirds {
        let area = anchor.rect(anchor.of(whole), whole.size() / vec2(3.0, 1.0));
        view.ui(canvas).sliding_touch_area(area, act);
        if view.device() != Device::Touch {
            continue;
        }
        canvas.set_opacity(if view.is_held(act) {
            1.0
        } else {
            0.75 - 0.35 * faded
        });
        let center = vec2(area.center().x, controls_y(view));
        canvas
            .circle(center, TOUCH_CONTROL_RADIUS)
            .color(INK.alpha(0.5))
            .outline(2.5, CREAM);
        for &shift in chevron_shifts {
            draw_chevron(canvas, center, direction, shift);
        }
    }
}

/// Draws a `>` that points in `direction`, and is moved that way from `center` by `shift`.
fn draw_chevron(canvas: &mut Canvas, center: Vec2, direction: Vec2, shift: f32) {
    let corners = [vec2(-9.0, -19.0), vec2(10.0, 0.0), vec2(-9.0, 19.0)];
    let points = corners.map(|corner| center + direction.rotate(corner + vec2(shift, 0.0)));
    canvas.polyline(points).width(6.0).color(CREAM);
}

/// Explains the controls in the first seconds of a run, and in Zen that it goes on at the bottom.
fn draw_help(run: &Run, canvas: &mut Canvas, view: &View) {
    let is_touch = view.device() == Device::Touch;
    let above_controls = if is_touch {
        TOUCH_CONTROL_HEIGHT + 84.0
    } else {
        44.0
    };
    let at = Anchor::Bottom.of(view.safe_area()) - vec2(0.0, above_controls);
    if run.is_zen && run.harvest.has_won {
        view.ui(canvas)
            .hint(at, "This is the water table. Finish when you like.");
        return;
    }

    canvas.set_opacity(fade_in_and_out(view.scene_age(), 0.5, HELP_SECONDS));
    let mut ui = view.ui(canvas);
    if run.species != Species::Wild {
        ui.hint(at, run.species.twist());
    } else if run.is_duo() {
        ui.hint(at, "Each of you steers the tips with your number");
    } else if is_touch {
        ui.hint(at, "Hold a side to turn, or the middle to speed up");
    } else {
        ui.keys(
            at,
            &[
                (Act::Left, ""),
                (Act::Right, "turn"),
                (Act::Boost, "speed up"),
            ],
        );
    }
}
