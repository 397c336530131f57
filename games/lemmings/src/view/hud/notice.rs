//! The one line above the drum, which says the most pressing thing.

use crate::actions::Act;
use crate::rules::Playing;
use crate::rules::lane::Kind;
use crate::rules::run::Run;
use crate::tuning::Numbers;
use crate::view::country::Country;
use crate::view::palette::{CREAM, INK, LEMON, RED};
use jam_engine::prelude::*;

/// How to hop is explained until this row is reached.
const HOP_HINT_ROWS: i32 = 2;
/// Right of way is explained until this one is.
const RIGHT_OF_WAY_HINT_ROWS: i32 = 12;
/// A new kind of lane is explained from this many rows before it.
const DEBUT_HINT_ROWS: i32 = 4;
/// A country's name shows in this many of its first rows.
const COUNTRY_NAME_ROWS: i32 = 5;

/// A line of text on a coloured backdrop.
struct Notice {
    text: String,
    color: Color,
    backdrop: Color,
}

impl Notice {
    fn new(text: impl Into<String>, color: Color, backdrop: Color) -> Self {
        Self {
            text: text.into(),
            color,
            backdrop,
        }
    }

    fn danger(text: impl Into<String>) -> Self {
        Self::new(text, CREAM, RED)
    }

    fn hint(text: impl Into<String>) -> Self {
        Self::new(text, CREAM, INK.alpha(0.88))
    }
}

/// Draws the most pressing notice, if there is any.
pub fn draw(playing: &Playing, numbers: &Numbers, canvas: &mut Canvas, view: &View, at: Vec2) {
    let Some(notice) = most_pressing(playing, numbers, view) else {
        return;
    };
    canvas
        .text(at, &notice.text)
        .font("black")
        .size(24.0)
        .fit(640.0)
        .color(notice.color)
        .backdrop(notice.backdrop);
}

fn most_pressing(playing: &Playing, numbers: &Numbers, view: &View) -> Option<Notice> {
    let run = &playing.run;
    if run.owl.hunting_since.is_some() {
        return Some(Notice::danger("The owl! Hop ahead!"));
    }
    if run.flow.is_out_of_step {
        let hits_left = u32::from(numbers.timing.hits_to_recover).saturating_sub(run.flow.combo);
        let text = format!("Out of step! Hit {hits_left} more on the beat");
        return Some(Notice::danger(text));
    }
    if let Some(speed) = speed_within_a_bar(playing, view) {
        let text = format!("Faster! {speed:.1}× is coming");
        return Some(Notice::new(text, INK, LEMON));
    }
    if run.rows < HOP_HINT_ROWS {
        let key = view.prompt(Act::Up).unwrap_or("Hop");
        let text = format!("{key}: hop when the dots meet on the drum");
        return Some(Notice::hint(text));
    }
    if let Some(kind) = debut_ahead(run) {
        return Some(Notice::hint(explain(kind, view)));
    }
    if run.rows < RIGHT_OF_WAY_HINT_ROWS && is_tail_on_road(run) {
        return Some(Notice::hint("Keep the beat, and cars brake for your band"));
    }

    let row = run.parade.leader().y;
    if numbers.board.country_at(row) != numbers.board.country_at(row - COUNTRY_NAME_ROWS) {
        return Some(Notice::new(Country::at(row, numbers).name, INK, CREAM));
    }
    None
}

/// The song's next speed, if it comes within one bar.
fn speed_within_a_bar(playing: &Playing, view: &View) -> Option<f64> {
    let speed_up = playing.soundtrack.next_speed_up?;
    let last_bar = speed_up.beat - view.tempo().bar()..speed_up.beat;
    last_bar.contains(&view.beat()).then_some(speed_up.speed)
}

/// The new kind of lane that the leader is near or on, and has never been past.
fn debut_ahead(run: &Run) -> Option<Kind> {
    let row = run.parade.leader().y;
    for debut in &run.board.debuts {
        let is_near = (debut.row - DEBUT_HINT_ROWS..=debut.row).contains(&row);
        if is_near && run.rows <= debut.row {
            return Some(debut.kind);
        }
    }
    None
}

/// What a player needs to know about a kind of lane.
fn explain(kind: Kind, view: &View) -> String {
    let flourish = if view.device() == Device::Touch {
        "Tap the drum"
    } else {
        view.prompt(Act::Flourish).unwrap_or("A flourish")
    };
    match kind {
        Kind::Road => format!("Arrows show where cars go next. {flourish} waits in step"),
        Kind::Logs => "Ride the logs. Your band can swim".to_owned(),
        Kind::Railway => format!("Trains stop for no one. {flourish} pulls your tail clear"),
        Kind::Pads => "Lily pads dip, unless they have a flower".to_owned(),
        Kind::Cliff | Kind::Meadow => "A red plank folds away on the next beat".to_owned(),
    }
}

fn is_tail_on_road(run: &Run) -> bool {
    run.parade
        .tail()
        .any(|follower| run.board.kind(follower.cell.y) == Kind::Road)
}
