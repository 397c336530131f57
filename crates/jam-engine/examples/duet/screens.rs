//! What is written over the picture: the title, the score, the name and the table of records.

use super::level::Level;
use super::progress::{Progress, TABLE_LENGTH};
use super::{Duet, PLAYERS, Scene, all_levels, unlocked_levels};
use jam_engine::prelude::*;

const SINGERS: [&str; PLAYERS] = ["Cat", "Frog"];
const INK: Color = Color::hex(0x1d1636);
/// From the edge of the screen to what is written beside it.
const MARGIN: f32 = 24.0;
const ROW_HEIGHT: f32 = 46.0;

pub fn draw(game: &Duet, canvas: &mut Canvas, view: &View) {
    // Words are drawn at the window's own resolution.
    canvas.end_pixel_art();
    canvas.set_camera(&Camera::SCREEN);
    let level = view.data().load::<Level>(&game.level);
    let title = level.as_ref().map_or("?", |level| &level.title);
    match game.scenes.current() {
        Scene::Title => draw_title(game, title, canvas, view),
        Scene::Run => draw_run(game, canvas, view),
        Scene::Naming => draw_naming(game, canvas, view),
        Scene::Records => draw_records(game, title, canvas, view),
    }
}

fn draw_title(game: &Duet, title: &str, canvas: &mut Canvas, view: &View) {
    let levels = all_levels(view.data());
    let unlocked = unlocked_levels(view.data(), &view.save()).len();
    let number = 1 + levels
        .iter()
        .position(|path| *path == game.level)
        .unwrap_or(0);
    let mut ui = view.ui(canvas);
    let mut card = ui
        .card("Duet")
        .line("Gather every note, alone or together.");
    card = card.badge(format_args!("{number} of {}: {title}", levels.len()));
    if number == unlocked && number < levels.len() {
        card = card.line("Win it to unlock the next.");
    }
    // A player's first press only makes them join. A finger joins as it presses the button.
    let can_play = view.context().has_joined(0) || view.device() == Device::Touch;
    card = card.button(if can_play { "Play" } else { "Join" }, Pad::A);
    if number > 1 {
        card = card.button("Previous", Pad::Left);
    }
    if number < unlocked {
        card = card.button("Next", Pad::Right);
    }
    card.draw();
    draw_players(canvas, view);
}

/// Tells each player their controls, and the next one how to join.
fn draw_players(canvas: &mut Canvas, view: &View) {
    if view.device() == Device::Touch {
        return;
    }
    let area = view.safe_area().grown(-MARGIN);
    let mut way_to_join = view.join_prompt(Pad::A);
    for (player, corner) in [Anchor::BottomLeft, Anchor::BottomRight]
        .into_iter()
        .enumerate()
    {
        let key = |action| view.prompt_for(player, action).unwrap_or("?");
        let advice = if view.context().has_joined(player) {
            format!(
                "{}/{} runs, {} jumps",
                key(Pad::Left),
                key(Pad::Right),
                key(Pad::A)
            )
        } else if let Some(keys) = way_to_join.take() {
            format!("{keys} joins")
        } else {
            continue;
        };
        canvas
            .text(
                corner.of(area),
                format_args!("{}: {advice}", SINGERS[player]),
            )
            .align(corner)
            .size(view.text_size(22.0))
            .backdrop(INK);
    }
}

fn draw_run(game: &Duet, canvas: &mut Canvas, view: &View) {
    let run = &game.run;
    let left = run.notes.len();
    canvas
        .text(
            Anchor::Top,
            format_args!("♪ {left} left    {:.1} s", run.seconds),
        )
        .size(32.0)
        .outline(4.0, INK);
    draw_players(canvas, view);
    if view.device() == Device::Touch {
        draw_touch_controls(canvas, view);
    }
}

fn draw_touch_controls(canvas: &mut Canvas, view: &View) {
    let size = Vec2::splat(1.6 * view.target_size());
    let area = view.safe_area().grown(-MARGIN);
    let left = Anchor::BottomLeft.rect(Anchor::BottomLeft.of(area), size);
    let right = Anchor::BottomLeft.rect(left.max, size);
    let jump = Anchor::BottomRight.rect(area.max, size);
    for (area, arrow, action) in [
        (left, "←", Pad::Left),
        (right, "→", Pad::Right),
        (jump, "↑", Pad::Up),
    ] {
        canvas
            .circle(area.center(), 0.45 * size.x)
            .color(INK.alpha(0.6));
        canvas.text(area.center(), arrow).size(0.5 * size.x);
        view.ui(canvas).sliding_touch_area(area, action);
    }
}

fn draw_naming(game: &Duet, canvas: &mut Canvas, view: &View) {
    let place = 1 + game.run.place.unwrap_or(0);
    let mut room = view.safe_area();
    if view.device() != Device::Keyboard {
        // An on-screen keyboard takes the lower half.
        room.max.y = room.center().y;
    }
    let mut ui = view.ui(canvas);
    let card = ui
        .card(format_args!("Number {place} in the table!"))
        .within(room)
        .score(format_args!("{:.2}", game.run.seconds), "seconds")
        .picture(72.0)
        .button("Done", Pad::A)
        .draw();
    ui.fade_in(0.0);
    ui.text_field(card.picture, &game.name, "Your team’s name");
}

fn draw_records(game: &Duet, title: &str, canvas: &mut Canvas, view: &View) {
    let mut ui = view.ui(canvas);
    let mut card = ui.card(title);
    for (singer, name) in game.run.singers.iter().zip(SINGERS) {
        card = card.stat(singer.notes, &format!("{name}’s notes"));
    }
    let parts = card
        .stat(format_args!("{:.2}", game.run.seconds), "seconds")
        .picture(ROW_HEIGHT * TABLE_LENGTH as f32)
        .button("Go on", Pad::A)
        .draw();

    canvas.set_opacity(parts.opacity);
    let table = parts.picture;
    let row_height = table.size().y / TABLE_LENGTH as f32;
    let progress = view.save::<Progress>();
    for place in 0..TABLE_LENGTH {
        let y = table.min.y + (place as f32 + 0.5) * row_height;
        let record = progress.table(&game.level).get(place);
        let name = match record.map(|record| record.name.as_str()) {
            None => "",
            Some("") => "No name",
            Some(name) => name,
        };
        let is_this_run = game.run.place == Some(place);
        let mark = if is_this_run { "★" } else { "" };
        let color = if is_this_run {
            Color::GOLD
        } else {
            Color::WHITE
        };
        let time = record.map_or("–".into(), |record| format!("{:.2} s", record.seconds));
        let row = format!("{}.  {name} {mark}", place + 1);
        for (text, x, side) in [
            (row, table.min.x, Anchor::Left),
            (time, table.max.x, Anchor::Right),
        ] {
            canvas
                .text(vec2(x, y), text)
                .align(side)
                .size(view.text_size(0.62 * row_height))
                .fit(0.7 * table.size().x)
                .color(color);
        }
    }
}
