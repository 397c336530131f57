//! What lies over a run: the cards in the corners, the drum, the notices and the count-in.

mod cards;
mod duel;
mod notice;

pub use notice::Lessons;

use super::instruments::Levels;
use super::layout::standing;
use super::palette::{CREAM, INK, LEMON};
use crate::actions::Act;
use crate::rules::run::Run;
use crate::rules::soundtrack::COUNT_IN;
use crate::rules::{Lemmings, Playing};
use jam_engine::prelude::*;

/// The space that is left free at the edges of the screen.
const MARGIN: f32 = 24.0;
const SCORE_CARD_SIZE: Vec2 = vec2(220.0, 116.0);
const CARD_SIZE: Vec2 = vec2(220.0, 126.0);
/// A screen narrower than this has no room for cards beside the drum.
const NARROW_SCREEN: f32 = 960.0;
/// The area around the drum in which a finger makes a flourish.
const DRUM_AREA: Vec2 = vec2(260.0, 130.0);
const TRACK_SIZE: Vec2 = vec2(480.0, 46.0);
/// The markers on their way to the drum show this many of the song's beats.
const MARKED_BEATS: f64 = 3.0;

/// Where the parts of the HUD go.
struct Layout {
    score: Rect,
    band: Rect,
    combo: Rect,
    drum: Vec2,
}

impl Layout {
    fn new(screen: Rect) -> Self {
        let score = Anchor::TopLeft.rect(screen.min, SCORE_CARD_SIZE);
        if screen.size().x < NARROW_SCREEN {
            // All the cards go to the top, clear of the corner that pauses the game.
            let is_upright = screen.size().x < screen.size().y;
            let below_pause = Anchor::TopRight.of(screen) + vec2(0.0, 76.0);
            Self {
                score,
                band: Anchor::TopLeft.rect(screen.min + vec2(0.0, 136.0), CARD_SIZE),
                combo: Anchor::TopRight.rect(below_pause, CARD_SIZE),
                drum: Anchor::Bottom.of(screen) - vec2(0.0, if is_upright { 70.0 } else { 26.0 }),
            }
        } else {
            Self {
                score,
                band: Anchor::BottomLeft.rect(Anchor::BottomLeft.of(screen), CARD_SIZE),
                combo: Anchor::BottomRight.rect(screen.max, CARD_SIZE),
                drum: Anchor::Bottom.of(screen) - vec2(0.0, 26.0),
            }
        }
    }
}

/// Draws the whole HUD, in screen space.
pub fn draw(
    game: &Lemmings,
    playing: &Playing,
    lessons: Lessons,
    levels: &Levels,
    canvas: &mut Canvas,
    view: &View,
) {
    let run = &playing.run;
    let layout = Layout::new(view.safe_area().grown(-MARGIN));
    let mut track = Rect::centered(layout.drum, TRACK_SIZE);
    if run.is_duel() {
        track = duel::draw(run, game.shares_screen, track, canvas, view);
    } else {
        cards::draw_score(run, canvas, view, layout.score);
        cards::draw_band(playing, levels, canvas, view, layout.band);
        cards::draw_combo(run, canvas, view, layout.combo);
    }
    draw_beat_track(run, canvas, view, track);
    draw_drum(run, canvas, view, track.center());
    if run.is_over() {
        return;
    }
    // The drum is the button for a flourish. The notice lies above it, where a tap hops.
    let drum_area = Rect::centered(track.center(), DRUM_AREA);
    if !(run.is_duel() && game.shares_screen) {
        view.ui(canvas).touch_area(drum_area, Act::Flourish);
    }
    let above_drum = Anchor::Top.of(drum_area) - vec2(0.0, 16.0);
    notice::draw(playing, lessons, canvas, view, above_drum);
    draw_count_in(canvas, view);
}

/// Markers come from both sides and meet on the drum, so that each beat can be seen coming.
fn draw_beat_track(run: &Run, canvas: &mut Canvas, view: &View, track: Rect) {
    let track_color = if run.players.iter().all(|it| it.flow.is_out_of_step) {
        Color::hex(0x8a2438)
    } else {
        Color::hex(0x54364e)
    };
    canvas
        .rect(track)
        .rounded(23.0)
        .color(track_color)
        .outline(3.0, INK);
    if run.is_over() {
        return;
    }

    let pulse = &run.world.pulse;
    // The count-in has a marker on each of its beats.
    let count_in = (-COUNT_IN..0).map(|beat| Beats(beat as f64));
    let first_hop = (pulse.latest(view.beat()) + 1).max(0);
    let hops = (first_hop..).map(|beat| pulse.song_beat(beat));
    for beat in count_in.chain(hops).skip_while(|&beat| beat <= view.beat()) {
        // 1 at the end of the track, and 0 at the drum.
        let distance = ((beat - view.beat()).0 / MARKED_BEATS) as f32;
        if distance > 1.0 {
            break;
        }
        for side in [-1.0, 1.0] {
            let x = side * (44.0 + (track.size().x / 2.0 - 62.0) * distance);
            canvas
                .sprite("beat-marker", track.center() + vec2(x, 0.0))
                .scale(1.05 - 0.5 * distance)
                .alpha(8.0 * (1.0 - distance));
        }
    }
}

/// It jumps on each of the run's beats.
fn draw_drum(run: &Run, canvas: &mut Canvas, view: &View, at: Vec2) {
    let beats = &run.world.pulse;
    let since_hop = view.beat() - beats.song_beat(beats.latest(view.beat()));
    let is_still = view.reduced_motion() || since_hop >= Beats(1.0);
    let pulse = if is_still { 0.0 } else { since_hop.pulse() };
    standing(canvas, "beat-drum", at + vec2(0.0, -3.0), 1.1, 0.13 * pulse);
    // A fan of five rays flies up from it on each beat.
    for ray in -2..=2 {
        let direction = Vec2::from_angle(0.5 * ray as f32).rotate(-Vec2::Y) * vec2(1.35, 1.0);
        let from = at + direction * (66.0 - 16.0 * pulse);
        canvas
            .line(from, from + direction * 11.0)
            .color(Color::WHITE.alpha(pulse));
    }
}

/// One word springs up on each beat before the song's first.
fn draw_count_in(canvas: &mut Canvas, view: &View) {
    let beat = view.beat();
    let beats_counted = beat.0.floor() as i64 + COUNT_IN;
    let (word, color) = match beats_counted {
        0 => ("3", CREAM),
        1 => ("2", CREAM),
        2 => ("1", CREAM),
        3 => ("Go!", LEMON),
        _ => return,
    };
    let growth = if view.reduced_motion() {
        1.0
    } else {
        ease::overshoot(beat.phase() * 4.0)
    };
    let size = 70.0 + 50.0 * growth;
    canvas
        .text(vec2(0.0, -120.0), word)
        .font("black")
        .size(size)
        .rotate(-0.06)
        .color(color)
        .outline(size * 0.09, INK);
}
