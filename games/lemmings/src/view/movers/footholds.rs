//! Lily pads that dip, and planks that fold away.

use super::step::{self, Wait};
use crate::rules::cells::has;
use crate::rules::lane::Footholds;
use crate::rules::pattern::Pattern;
use crate::view::layout::center_of;
use crate::view::scene::Scene;
use jam_engine::prelude::*;

/// The beats in which the warning of a change comes on.
const WARNING_FADE_IN: f32 = 0.3;

/// How a pad or a plank looks at the moment shown.
struct Appearance {
    /// 1 while it bears weight, and 0 while it is away.
    presence: f32,
    /// Rises to 1 in the beat before it gives way or returns.
    warning: f32,
    /// Swings between -1 and 1 with the warning.
    tremble: f32,
}

impl Appearance {
    /// If the foothold would give way under someone, it first waits for `wait`.
    fn of(scene: &Scene, foothold: Pattern, cell: IVec2, wait: Wait) -> Self {
        let beat = step::current_beat(scene);
        let bears_weight = foothold.has(beat);
        let is_stood_on = has(step::parade_cells(scene, cell.y, beat), cell.x);
        let progress = if is_stood_on && !bears_weight {
            step::progress(scene, beat, wait)
        } else {
            step::progress(scene, beat, Wait::Nothing)
        };
        let before = f32::from(foothold.has(beat - 1));
        let after = f32::from(bears_weight);

        let will_change = bears_weight != foothold.has(beat + 1);
        let warning = if will_change {
            ease::progress(scene.beats_past(beat), 0.0, WARNING_FADE_IN)
        } else {
            0.0
        };
        let tremble = if scene.view.reduced_motion() {
            0.0
        } else {
            warning * (scene.beat * 28.0).sin() as f32
        };
        Self {
            presence: before + (after - before) * progress,
            warning,
            tremble,
        }
    }
}

/// Draws the lily pads of one row.
pub fn draw_pads(scene: &Scene, canvas: &mut Canvas, pads: &Footholds, row: i32) {
    for (column, &pad) in (0..).zip(pads.iter()) {
        if pad != Pattern::NEVER {
            draw_pad(scene, canvas, pad, ivec2(column, row));
        }
    }
}

fn draw_pad(scene: &Scene, canvas: &mut Canvas, pad: Pattern, cell: IVec2) {
    let Appearance {
        presence,
        warning,
        tremble,
    } = Appearance::of(scene, pad, cell, Wait::Leader);
    let light = scene.country(cell.y).light;
    let at = center_of(cell) + vec2(0.0, 5.0);

    // Its outline under the water, which swells before it comes back up.
    canvas
        .sprite("lily-pad-dipped", at)
        .scale(1.0 + 0.15 * warning * (1.0 - presence))
        .color(light)
        .alpha((1.0 - presence).max(0.8 * warning));
    // The pad itself, which shrinks and turns blue before it dips.
    canvas
        .sprite("lily-pad", at)
        .scale(0.7 + 0.3 * presence - 0.12 * warning)
        .rotate(0.1 * tremble)
        .color(light.mix(Color::hex(0x5fa8c8), 0.7 * warning))
        .alpha(presence);
    // A flower marks a pad that never dips.
    if pad == Pattern::ALWAYS {
        canvas
            .sprite("lily-flower", at + vec2(-15.0, -14.0))
            .scale(1.0 + 0.12 * scene.bounce)
            .color(light);
    }
}

/// Draws the planks of one row.
pub fn draw_planks(scene: &Scene, canvas: &mut Canvas, planks: &Footholds, row: i32) {
    // Planks hold for a tail that is in step.
    let mut held_cells = 0;
    for player in scene.players().iter().filter(|it| !it.flow.is_out_of_step) {
        held_cells |= player.parade.tail_cells(row);
    }
    for (column, &plank) in (0..).zip(planks.iter()) {
        if plank == Pattern::NEVER {
            continue;
        }
        let is_held = has(held_cells, column);
        let plank = if is_held { Pattern::ALWAYS } else { plank };
        draw_plank(scene, canvas, plank, ivec2(column, row));
    }
}

fn draw_plank(scene: &Scene, canvas: &mut Canvas, plank: Pattern, cell: IVec2) {
    let Appearance {
        presence,
        warning,
        tremble,
    } = Appearance::of(scene, plank, cell, Wait::Settling);
    let light = scene.country(cell.y).light;
    let at = center_of(cell);

    canvas
        .sprite("plank-folded", at)
        .rotate(0.05 * tremble)
        .color(light)
        .alpha(2.0 - 2.0 * presence);
    // The open plank turns red before it folds. It then shortens towards its far end.
    let length = 0.42 + 0.58 * presence;
    canvas
        .sprite("plank", at + vec2(1.5 * tremble, 33.0 * (length - 1.0)))
        .stretch(vec2(1.0, length))
        .color(light.mix(Color::hex(0xff7a66), 0.75 * warning * presence))
        .alpha(2.0 * presence);
}
