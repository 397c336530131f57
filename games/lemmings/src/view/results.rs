//! The card at the end of a run.

use super::instruments::{FULL_BAND, Instrument};
use super::layout::standing;
use super::palette::WOOD;
use super::panels::{WithCommas, star, team_badge};
use super::scene::beat_pulse;
use super::{bests, histogram};
use crate::actions::Act;
use crate::rules::event::Cause;
use crate::rules::run::Run;
use crate::rules::tour::{Course, STAGES};
use crate::rules::{Lemmings, Playing, Progress, Stars};
use jam_engine::app::Card;
use jam_engine::prelude::*;

/// The seconds from the end of a run until the card comes, in which the end itself can be seen.
pub const DELAY: f32 = 0.9;
/// With its labels.
const HISTOGRAM_HEIGHT: f32 = 160.0;
/// With their goals.
const STARS_HEIGHT: f32 = 130.0;
/// The seconds from one star's coming to the next one's.
const STAR_DELAY: f32 = 0.3;

/// Draws the results, in screen space.
pub fn draw(game: &Lemmings, playing: &Playing, canvas: &mut Canvas, view: &View) {
    let run = &playing.run;
    match run.world.course() {
        Some(course) => draw_stage(game, run, course, canvas, view),
        None if run.is_duel() => draw_duel(run, canvas, view),
        None => draw_parade(playing, canvas, view),
    }
    canvas.set_opacity(1.0);
}

fn draw_parade(playing: &Playing, canvas: &mut Canvas, view: &View) {
    let run = &playing.run;
    let player = run.player();
    let record = bests::record(playing, view);
    let rows_to_beat = bests::rows_to_beat(playing, view);

    let mut ui = view.ui(canvas);
    let mut card = ui
        .card(headline(run))
        .after(DELAY)
        .score(player.rows, if player.rows == 1 { "row" } else { "rows" });
    if let Some(record) = record {
        card = card.badge(record);
    } else if rows_to_beat > 0 {
        card = card.line(format_args!("best {rows_to_beat}"));
    }
    card = card
        .stat(WithCommas(player.points), "points")
        .stat(player.longest_parade + 1, "longest parade")
        .stat(player.flow.longest_combo, "longest combo")
        .picture(HISTOGRAM_HEIGHT);
    card = match playing.daily {
        Some(daily) => {
            let streak = view.save::<Progress>().daily.streak(daily.day);
            card.line(format_args!("{} · day {streak} of your streak", daily.day))
                .button("Again", Act::Flourish)
        }
        None => card
            .line(format_args!("board {}", run.world.seed))
            .button("Again", Act::Flourish)
            .button("Same board", Act::SameSeed),
    };
    card = card.button("Share", Act::Share).button("Title", Act::Title);
    let parts = offer_calibration(card, run).draw();

    canvas.set_opacity(parts.opacity);
    draw_beside_score(parts.score, record.is_some(), canvas, view);
    histogram::draw(&player.flow, parts.picture, canvas, view);
}

fn draw_stage(game: &Lemmings, run: &Run, course: &Course, canvas: &mut Canvas, view: &View) {
    let ends_tour = run.is_finished() && !game.has_next_stage();
    let mut ui = view.ui(canvas);
    let mut card = if ends_tour {
        let stars = view.save::<Progress>().total_stars();
        ui.card("The band is home!").line(format_args!(
            "That was the whole tour. You have {stars} of its {} stars.",
            STAGES.len() * Stars::GOALS.len()
        ))
    } else if run.is_finished() {
        let beats = run.player().next_beat();
        ui.card("Bravo!")
            .line(format_args!("{}, in {beats} beats", course.stage.title))
    } else {
        let rows_left = course.finish_row() - run.rows();
        ui.card(headline(run)).line(format_args!(
            "{}: {rows_left} more to the finish",
            course.stage.title
        ))
    };
    card = card.after(DELAY).picture(STARS_HEIGHT + HISTOGRAM_HEIGHT);
    if game.has_next_stage() {
        card = card
            .button("Next", Act::Flourish)
            .button("Again", Act::SameSeed);
    } else {
        card = card.button("Again", Act::Flourish);
    }
    card = card
        .button("Share", Act::Share)
        .button("Stages", Act::Title);
    let parts = offer_calibration(card, run).draw();

    canvas.set_opacity(parts.opacity);
    let mut below = parts.picture;
    below.min.y += STARS_HEIGHT;
    let above = Rect::new(parts.picture.min, Anchor::TopRight.of(below));
    draw_stars(Stars::of(run), above, canvas, view);
    if ends_tour {
        draw_whole_band(below, canvas, view);
    } else {
        histogram::draw(&run.player().flow, below, canvas, view);
    }
}

fn draw_duel(run: &Run, canvas: &mut Canvas, view: &View) {
    let heading = match run.winner() {
        _ if !run.is_finished() => headline(run).to_owned(),
        Some(seat) => format!("Player {} wins!", seat + 1),
        None => "A dead heat!".to_owned(),
    };
    let [first, second] = [0, 1].map(|seat| &run.players[seat]);
    let score = format!("{} : {}", first.followers(), second.followers());
    let parts = view
        .ui(canvas)
        .card(heading)
        .after(DELAY)
        .score(score, "strays")
        .stat(WithCommas(first.points), "points for 1")
        .stat(WithCommas(second.points), "points for 2")
        .picture(HISTOGRAM_HEIGHT + 80.0)
        .button("Again", Act::Flourish)
        .button("Same board", Act::SameSeed)
        .button("Share", Act::Share)
        .button("Title", Act::Title)
        .draw();

    canvas.set_opacity(parts.opacity);
    let half = parts.picture.size() * vec2(1.0, 0.5);
    for (seat, anchor) in [Anchor::Top, Anchor::Bottom].into_iter().enumerate() {
        let mut area = anchor.rect(anchor.of(parts.picture), half);
        let badge = Anchor::Left.of(area) + vec2(22.0, -12.0);
        team_badge(canvas, seat, badge, view.text_size(24.0));
        area.min.x += 50.0;
        histogram::draw(&run.players[seat].flow, area, canvas, view);
    }
}

/// Adds a button for calibrating, if the player has been steadily early or late.
fn offer_calibration<'a>(card: Card<'a>, run: &Run) -> Card<'a> {
    let Some(error_ms) = run.player().flow.steady_error_ms() else {
        return card;
    };
    let way = if error_ms > 0 { "late" } else { "early" };
    let ms = error_ms.abs();
    card.badge(format_args!(
        "Steadily {ms} ms {way}? It may be your speakers."
    ))
    .button("Calibrate", Act::Calibrate)
}

/// Each star is over its goal. Those that have been won spring up one after another.
fn draw_stars(stars: Stars, area: Rect, canvas: &mut Canvas, view: &View) {
    const RADIUS: f32 = 42.0;
    let spacing = (area.size().x / 3.0).min(200.0);
    for (index, goal) in Stars::GOALS.into_iter().enumerate() {
        let x = area.center().x + spacing * (index as f32 - 1.0);
        let at = vec2(x, area.min.y + RADIUS + 6.0);
        star(canvas, at, RADIUS, false);
        let age = view.scene_age() - DELAY - STAR_DELAY * (index + 1) as f32;
        if stars.0[index] && age > 0.0 {
            star(canvas, at, RADIUS * ease::overshoot(4.0 * age), true);
        }
        canvas
            .text(vec2(x, area.max.y - 22.0), goal)
            .size(view.text_size(21.0))
            .color(WOOD);
    }
}

/// The tour's last picture: the band in a row, with the leader in its middle, hopping in a wave.
fn draw_whole_band(area: Rect, canvas: &mut Canvas, view: &View) {
    let spacing = area.size().x / (FULL_BAND + 1) as f32;
    for place in 0..=FULL_BAND {
        let from_middle = place as f32 - FULL_BAND as f32 / 2.0;
        let phase = view.scene_age() * 1.5 - 0.08 * from_middle.abs();
        let hop = if view.reduced_motion() {
            0.0
        } else {
            ease::arc(2.0 * phase.fract())
        };
        let at = area.center() + vec2(spacing * from_middle, 16.0 - 26.0 * hop);
        let name = match place.cmp(&(FULL_BAND / 2)) {
            std::cmp::Ordering::Less => Instrument::of_follower(place).player_sprite,
            std::cmp::Ordering::Equal => "leader-flourish",
            std::cmp::Ordering::Greater => Instrument::of_follower(place - 1).player_sprite,
        };
        standing(canvas, name, at, 0.95, 0.0).flip(from_middle > 0.0);
    }
}

/// The leader stands to the left of the score, and cheers at a trophy to the right of it.
fn draw_beside_score(score: Rect, has_record: bool, canvas: &mut Canvas, view: &View) {
    let aside = vec2(245.0, 0.0);
    let leader = if has_record {
        "leader-flourish"
    } else {
        "leader-down"
    };
    standing(
        canvas,
        leader,
        score.center() - aside + vec2(0.0, 24.0),
        1.35,
        0.0,
    );
    if has_record {
        canvas
            .sprite("trophy", score.center() + aside)
            .scale(1.5 + 0.12 * beat_pulse(view))
            .rotate(0.12);
    }
}

fn headline(run: &Run) -> &'static str {
    match run.end().map_or(Cause::GaveUp, |end| end.cause) {
        Cause::Traffic => "Bowled over by the traffic",
        Cause::Train => "Caught by the train",
        Cause::Water => "Into the drink",
        Cause::Adrift => "Carried off downstream",
        Cause::Ravine => "Over the edge",
        Cause::Owl => "Carried off by the owl",
        Cause::GaveUp | Cause::Finished => "The band takes a bow",
    }
}
