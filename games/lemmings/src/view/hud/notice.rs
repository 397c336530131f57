//! The one line above the drum, which says the most pressing thing.

use crate::actions::Act;
use crate::rules::Playing;
use crate::rules::cells::is_free;
use crate::rules::event::Event;
use crate::rules::lane::Kind;
use crate::rules::run::{Player, Run};
use crate::tuning::Numbers;
use crate::view::country::Country;
use crate::view::palette::{CREAM, DEEP_RED, INK, LEMON};
use jam_engine::prelude::*;

/// How to hop is explained until this row is reached.
const HOP_HINT_ROWS: i32 = 2;
/// Right of way, and the way round a rock, are explained until this one is.
const EARLY_HINT_ROWS: i32 = 12;
/// A new kind of lane is explained from this many rows before it.
const DEBUT_HINT_ROWS: i32 = 4;
/// A country's name shows in this many of its first rows.
const COUNTRY_NAME_ROWS: i32 = 5;

/// What the player has shown that they know, in any run since launch.
#[derive(Clone, Copy, Default)]
pub struct Lessons {
    has_hopped_sideways: bool,
}

impl Lessons {
    pub fn observe(&mut self, event: &Event) {
        if let Event::Pressed { act, .. } = event {
            self.has_hopped_sideways |= matches!(act, Act::Left | Act::Right);
        }
    }
}

/// A line of text on a coloured plate.
#[derive(Clone)]
struct Notice {
    text: String,
    plate: Color,
}

impl Notice {
    fn new(text: impl Into<String>, plate: Color) -> Self {
        let text = text.into();
        Self { text, plate }
    }

    fn danger(text: impl Into<String>) -> Self {
        Self::new(text, DEEP_RED)
    }

    fn hint(text: impl Into<String>) -> Self {
        Self::new(text, INK)
    }
}

/// Draws the most pressing notice, if there is any, with its last line at `bottom`.
pub fn draw(playing: &Playing, lessons: Lessons, canvas: &mut Canvas, view: &View, bottom: Vec2) {
    if let Some(notice) = most_pressing(playing, lessons, view) {
        view.ui(canvas)
            .colored_hint(bottom, notice.text, notice.plate);
    }
    if playing.run.rows() < HOP_HINT_ROWS
        && !playing.run.is_duel()
        && view.device() == Device::Touch
    {
        draw_place_to_tap(canvas, view);
    }
}

/// A ring closes on each beat around a place where a tap hops, well away from the drum.
fn draw_place_to_tap(canvas: &mut Canvas, view: &View) {
    const RADIUS: f32 = 58.0;
    let x = (view.safe_area().max.x - 140.0).min(500.0);
    let at = vec2(x, 20.0);
    let phase = view.beat().phase();
    canvas
        .ring(at, RADIUS + 50.0 * (1.0 - phase))
        .width(6.0)
        .color(CREAM.alpha(phase));
    canvas.circle(at, RADIUS).color(CREAM).outline(4.0, INK);
    canvas
        .text(at, "Tap\nhere")
        .font("black")
        .size(view.text_size(27.0))
        .color(INK);
}

fn most_pressing(playing: &Playing, lessons: Lessons, view: &View) -> Option<Notice> {
    let run = &playing.run;
    if run.is_duel() {
        return duel_notice(run, view);
    }
    let player = run.player();
    let numbers = &view.tuning::<Numbers>();
    let is_blocked = is_blocked_ahead(run);
    if player.owl.hunting_since.is_some() {
        let text = if is_blocked {
            format!("The owl! {} to get round, then hop ahead!", sideways(view))
        } else {
            "The owl! Hop ahead!".to_owned()
        };
        return Some(Notice::danger(text));
    }
    if is_blocked && (player.rows < EARLY_HINT_ROWS || !lessons.has_hopped_sideways) {
        return Some(Notice::hint(format!("{} to get round it", sideways(view))));
    }
    if player.flow.is_out_of_step {
        let hits_left = u32::from(numbers.timing.hits_to_recover).saturating_sub(player.flow.combo);
        let text = format!("Out of step! Hit {hits_left} more on the beat");
        return Some(Notice::danger(text));
    }
    if let Some(speed) = speed_within_a_bar(playing, view) {
        let text = format!("Faster! {speed:.1}× is coming");
        return Some(Notice::new(text, LEMON));
    }
    if let Some(notice) = stage_notice(run, view) {
        return Some(notice);
    }
    if player.rows < HOP_HINT_ROWS {
        let text = match view.prompt(Act::Up) {
            _ if view.device() == Device::Touch => {
                "Tap the field to hop, each time the dots meet".to_owned()
            }
            Some(key) => format!("Press {key} to hop, each time the dots meet"),
            None => "Hop each time the dots meet".to_owned(),
        };
        return Some(Notice::hint(text));
    }
    if run.world.course().is_some() {
        return None;
    }
    if let Some(kind) = debut_ahead(run) {
        return Some(Notice::hint(explain(kind, view)));
    }
    if player.rows < EARLY_HINT_ROWS && !lessons.has_hopped_sideways {
        return Some(Notice::hint(format!("{} to hop sideways", sideways(view))));
    }
    if player.rows < EARLY_HINT_ROWS && is_tail_on_road(run) {
        return Some(Notice::hint("Keep the beat, and cars brake for your band"));
    }

    let row = player.parade.leader().y;
    if numbers.board.country_at(row) != numbers.board.country_at(row - COUNTRY_NAME_ROWS) {
        return Some(Notice::new(
            Country::at(row, Some(run), numbers).name,
            CREAM,
        ));
    }
    None
}

/// What a stage has to say: its idea during the count-in, a word in each rest, and its rows' hints.
fn stage_notice(run: &Run, view: &View) -> Option<Notice> {
    let course = run.world.course()?;
    let pulse = &run.world.pulse;
    let now = view.beat();
    if now < Beats(0.0) && course.index > 0 {
        return Some(Notice::new(&course.stage.idea, CREAM));
    }
    // A rest is named from half a beat after its last hop, until half a beat before the next.
    let latest = pulse.latest(now);
    let is_long_gap = pulse.gap_after(latest) >= course.stage.shortest_rest;
    if let Some(words) = &course.stage.in_rests
        && is_long_gap
        && pulse.beat_at(now).rem_euclid(1.0) == 0.5
    {
        return Some(Notice::new(words, LEMON));
    }
    let row = run.player().parade.leader().y;
    let hint = course.hint_at(row).filter(|_| row >= HOP_HINT_ROWS)?;
    Some(Notice::hint(hint.replace("{flourish}", &flourish(view))))
}

fn duel_notice(run: &Run, view: &View) -> Option<Notice> {
    let is_hunted = |player: &Player| player.owl.hunting_since.is_some();
    if let Some(seat) = run.players.iter().position(is_hunted) {
        return Some(Notice::danger(format!(
            "The owl! Catch up, player {}!",
            seat + 1
        )));
    }
    let full_band = view.tuning::<Numbers>().parade.most_followers;
    let goal = format!("Race for the strays! A band of {full_band} wins at once");
    (run.rows() < EARLY_HINT_ROWS / 2).then(|| Notice::hint(goal))
}

/// The song's next speed, if it comes within one bar.
fn speed_within_a_bar(playing: &Playing, view: &View) -> Option<f64> {
    let speed_up = playing.soundtrack.next_speed_up?;
    let last_bar = speed_up.beat - view.tempo().bar()..speed_up.beat;
    last_bar.contains(&view.beat()).then_some(speed_up.speed)
}

/// The new kind of lane that the leader is near or on, and has never been past.
fn debut_ahead(run: &Run) -> Option<Kind> {
    let player = run.player();
    let row = player.parade.leader().y;
    for debut in &run.world.board.debuts {
        let is_near = (debut.row - DEBUT_HINT_ROWS..=debut.row).contains(&row);
        if is_near && player.rows <= debut.row {
            return Some(debut.kind);
        }
    }
    None
}

/// What a player needs to know about a kind of lane.
fn explain(kind: Kind, view: &View) -> String {
    let flourish = flourish(view);
    match kind {
        Kind::Road => format!("Arrows show where cars go next. {flourish} to wait in step"),
        Kind::Logs => "Ride the logs. Your band can swim".to_owned(),
        Kind::Railway => format!("Trains stop for no one. {flourish} to pull your tail clear"),
        Kind::Pads => "Lily pads dip, unless they have a flower".to_owned(),
        Kind::Cliff | Kind::Meadow => "A red plank folds away on the next beat".to_owned(),
    }
}

/// How to flourish on the device in use, as the start of a sentence.
fn flourish(view: &View) -> String {
    match view.prompt(Act::Flourish) {
        _ if view.device() == Device::Touch => "Tap the drum".to_owned(),
        Some(key) => format!("Press {key}"),
        None => "Flourish".to_owned(),
    }
}

/// How to hop sideways on the device in use, as the start of a sentence.
fn sideways(view: &View) -> String {
    match (view.prompt(Act::Left), view.prompt(Act::Right)) {
        _ if view.device() == Device::Touch => "Swipe left or right".to_owned(),
        (Some(left), Some(right)) => format!("Press {left} or {right}"),
        _ => "Hop sideways".to_owned(),
    }
}

/// Whether a rock or a tree stands right in front of the leader.
fn is_blocked_ahead(run: &Run) -> bool {
    let player = run.player();
    let leader = player.motion.landing.cell;
    let ahead = run.world.board.ground(leader.y + 1, player.next_beat());
    !is_free(ahead.blocked, leader.x)
}

fn is_tail_on_road(run: &Run) -> bool {
    run.player()
        .parade
        .tail()
        .any(|follower| run.world.board.kind(follower.cell.y) == Kind::Road)
}
