//! A whole screen on one card: a title, or the results of a run.

use super::button::{Button, Face};
use super::card_part::{HEADING_SIZE, Part, TITLE_SIZE};
use super::style::Style;
use super::target::{Command, Target};
use super::widgets::{FADE_SECONDS, is_visible};
use crate::View;
use glam::vec2;
use jam_draw::{Anchor, Canvas, Rect, ease};
use jam_sim::Action;
use std::fmt::Display;

/// A card has this width, unless its area is narrower or its buttons need more for one row.
const WIDTH: f32 = 640.0;
const GREATEST_WIDTH: f32 = 900.0;
/// The least space outside a card, the space inside it, and the space between two buttons.
const MARGIN: f32 = 14.0;
const PADDING: f32 = 22.0;
const BUTTON_GAP: f32 = 14.0;
const BUTTON_HEIGHT: f32 = 58.0;
/// The share of a line of text's height that is only space, and can go on a low screen.
const SPARE_SHARE: f32 = 0.2;

/// How far a card slides up as it fades in.
const SLIDE: f32 = 70.0;
/// How dark the game gets behind it.
const DIMMING: f32 = 0.45;

/// Where a [`Card`] has been drawn, so that a game can add to it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CardParts {
    /// The strip that holds the [score](Card::score), with room at each side. Empty if it has none.
    pub score: Rect,
    /// The space that [`Card::picture`] has left. Empty if it has none.
    pub picture: Rect,
    /// How far the card has faded in, from 0 to 1.
    pub opacity: f32,
}

/// A screen about to be drawn. See [`Ui::card`](super::Ui::card).
///
/// Its parts are stacked in the order of the calls, above its buttons. It fades in as its scene
/// begins, fits any screen, and keeps clicks and taps from the game behind it.
#[derive(Debug)]
pub struct Card<'a> {
    canvas: &'a mut Canvas,
    view: &'a View<'a>,
    parts: Vec<Part>,
    /// Each button's label and action.
    buttons: Vec<(String, usize)>,
    /// `None` for the middle of the screen.
    area: Option<Rect>,
    delay: f32,
    is_tapped_anywhere: bool,
    draws_on_drop: bool,
}

impl<'a> Card<'a> {
    pub(super) fn new(canvas: &'a mut Canvas, view: &'a View<'a>, heading: String) -> Self {
        Self {
            canvas,
            view,
            parts: vec![Part::Heading(heading)],
            buttons: Vec::new(),
            area: None,
            delay: 0.0,
            is_tapped_anywhere: false,
            draws_on_drop: true,
        }
    }

    /// Adds a large number and its unit, such as "42 rows".
    pub fn score(self, value: impl Display, unit: &str) -> Self {
        let value = value.to_string();
        let unit = unit.to_owned();
        self.with(Part::Score { value, unit })
    }

    /// Adds "New best!" if the latest run has set the best of this name, or else what that best is.
    pub fn best(self, name: &str) -> Self {
        let best = self.view.best(name);
        if self.view.is_new_best(name) {
            self.badge("New best!")
        } else if best > 0.0 {
            // Two decimal places at most, and none for a whole number.
            self.line(format_args!("best {}", (best * 100.0).round() / 100.0))
        } else {
            self
        }
    }

    /// Adds small text, which wraps.
    pub fn line(self, text: impl Display) -> Self {
        self.with(Part::Line(text.to_string()))
    }

    /// Adds a few words on the accent colour.
    pub fn badge(self, text: impl Display) -> Self {
        self.with(Part::Badge(text.to_string()))
    }

    /// Adds a number over its label. Those that are added one after another share a row.
    pub fn stat(mut self, value: impl Display, label: &str) -> Self {
        let stat = [value.to_string(), label.to_owned()];
        match self.parts.last_mut() {
            Some(Part::Stats(row)) => row.push(stat),
            _ => self.parts.push(Part::Stats(vec![stat])),
        }
        self
    }

    /// Adds a bar chart of how many presses were early and late, such as
    /// [`Tally::histogram`](jam_rhythm::Tally::histogram) gives.
    pub fn histogram(self, counts: &[u32]) -> Self {
        self.with(Part::Histogram(counts.to_vec()))
    }

    /// Leaves a space of `height` to draw in, or less on a small screen. [`draw`](Self::draw) says
    /// where it is.
    pub fn picture(self, height: f32) -> Self {
        self.with(Part::Picture(height))
    }

    /// Adds a [button](super::Ui::button). The first is the primary one.
    pub fn button(mut self, label: &str, action: impl Action) -> Self {
        self.buttons.push((label.to_owned(), action.index()));
        self
    }

    /// Makes it wait for `seconds` of its scene, in which the player can see how the run ended.
    pub fn after(mut self, seconds: f32) -> Self {
        self.delay = seconds;
        self
    }

    /// Puts it in the middle of `area`, and leaves the rest of the picture undimmed.
    pub fn within(mut self, area: Rect) -> Self {
        self.area = Some(area);
        self
    }

    /// Makes a click or a tap well outside the card press its first button.
    pub fn tap_anywhere(mut self) -> Self {
        self.is_tapped_anywhere = true;
        self
    }

    /// Draws it, and returns where its parts are.
    pub fn draw(mut self) -> CardParts {
        self.draws_on_drop = false;
        self.paint()
    }

    fn with(mut self, part: Part) -> Self {
        self.parts.push(part);
        self
    }
}

impl Drop for Card<'_> {
    fn drop(&mut self) {
        if self.draws_on_drop {
            self.paint();
        }
    }
}

/// Laying out and drawing.
impl Card<'_> {
    fn paint(&mut self) -> CardParts {
        let style = self.view.shell.style();
        let room = self.area.unwrap_or(style.metrics.safe_area);
        let room = style.metrics.moved_inside(room).grown(-MARGIN);
        let button_height = BUTTON_HEIGHT.max(style.metrics.target_size());

        let button_widths = self.button_widths(&style, button_height);
        let one_row = row_width(&button_widths) + 2.0 * PADDING;
        let width = one_row.clamp(WIDTH, GREATEST_WIDTH).min(room.size().x);
        let inner_width = width - 2.0 * PADDING;
        let rows = break_into_rows(&button_widths, inner_width);
        let buttons_height = rows.len() as f32 * (button_height + BUTTON_GAP);
        let room_for_parts = room.size().y - 2.0 * PADDING - buttons_height;
        let heights = self.part_heights(&style, inner_width, room_for_parts);
        let height = heights.iter().sum::<f32>() + buttons_height + 2.0 * PADDING;

        let opacity_before = self.canvas.opacity();
        let faded_in = self.faded_in();
        self.canvas.set_opacity(opacity_before * faded_in);
        let mut card = style
            .metrics
            .moved_inside(Rect::centered(room.center(), vec2(width, height)));
        if !self.view.reduced_motion() {
            let slide = vec2(0.0, SLIDE * (1.0 - ease::slow_out(faded_in)));
            card = Rect::centered(card.center() + slide, card.size());
        }
        self.paint_backdrop(&style, card);

        let mut drawn = CardParts {
            score: Rect::EMPTY,
            picture: Rect::EMPTY,
            opacity: self.canvas.opacity(),
        };
        let mut top = Anchor::Top.of(card) + vec2(0.0, PADDING);
        let heading_size = self.heading_size();
        for (part, height) in self.parts.iter().zip(heights) {
            let area = Anchor::Top.rect(top, vec2(inner_width, height));
            part.draw(&style, self.canvas, area, heading_size);
            match part {
                Part::Score { .. } => drawn.score = area,
                Part::Picture(_) => drawn.picture = area,
                _ => {}
            }
            top.y += height;
        }
        for row in rows {
            top.y += BUTTON_GAP;
            let area = Anchor::Top.rect(top, vec2(inner_width, button_height));
            self.paint_buttons(row, &button_widths, area);
            top.y += button_height;
        }
        self.canvas.set_opacity(opacity_before);
        drawn
    }

    /// A game with no scenes gives no moment to fade in from, so there the card is shown at once.
    fn faded_in(&self) -> f32 {
        if self.view.shell.ui.scene.is_none() {
            return 1.0;
        }
        ease::progress(self.view.scene_age(), self.delay, self.delay + FADE_SECONDS)
    }

    /// Dims the game, draws the card's plate, and says what a press beside the buttons does.
    fn paint_backdrop(&mut self, style: &Style, card: Rect) {
        let screen = style.metrics.screen;
        if self.area.is_none() {
            self.canvas
                .rect(screen)
                .color(style.theme.ink.alpha(DIMMING));
        }
        style.draw_plate(self.canvas, card, style.theme.panel, 0.0);

        self.view.add_target(Target::cover(screen));
        if self.is_tapped_anywhere
            && let Some((label, action)) = self.buttons.first()
        {
            let target = Target::button(screen, label, Command::Action(*action));
            let mut frame = self.view.shell.ui.frame.borrow_mut();
            frame.add_widget(target, is_visible(self.canvas));
        }
        // A thumb that just misses the card meant one of its buttons, and not the picture.
        let near_card = card.grown(style.metrics.target_size() / 2.0);
        self.view.add_target(Target::cover(near_card));
    }

    /// Draws the buttons of one row, and shares its spare width among them.
    fn paint_buttons(&mut self, row: std::ops::Range<usize>, widths: &[f32], area: Rect) {
        let spare_width = (area.size().x - row_width(&widths[row.clone()])) / row.len() as f32;
        let mut corner = area.min;
        for index in row {
            let size = vec2(widths[index] + spare_width, area.size().y);
            let (label, action) = &self.buttons[index];
            let area = Anchor::TopLeft.rect(corner, size);
            let button = Button::new(self.canvas, self.view.shell, area, label, *action);
            if index == 0 {
                button.primary();
            }
            corner.x += size.x + BUTTON_GAP;
        }
    }

    fn button_widths(&mut self, style: &Style, height: f32) -> Vec<f32> {
        let mut widths = Vec::new();
        for (label, action) in &self.buttons {
            let face = Face::new(style, label, self.view.shell.key_for(*action));
            widths.push(face.width(style, self.canvas, height).max(height));
        }
        widths
    }

    /// The height of each part. A picture gives up what the others need of `room`. If that is not
    /// enough, the lines of text move closer together.
    fn part_heights(&mut self, style: &Style, width: f32, room: f32) -> Vec<f32> {
        let heading_size = self.heading_size();
        let mut heights = Vec::new();
        for part in &self.parts {
            heights.push(part.height(style, self.canvas, width, heading_size));
        }
        self.shrink_picture(&mut heights, room);
        self.tighten_lines(&mut heights, room);
        heights
    }

    /// Takes what `heights` have beyond `room` from the picture, if the card has one.
    fn shrink_picture(&self, heights: &mut [f32], room: f32) {
        let is_picture = |part: &Part| matches!(part, Part::Picture(_));
        if let Some(picture) = self.parts.iter().position(is_picture) {
            heights[picture] = (heights[picture] - excess(heights, room)).max(0.0);
        }
    }

    /// Takes what `heights` have beyond `room` from the space around each line of text.
    fn tighten_lines(&self, heights: &mut [f32], room: f32) {
        let spare: Vec<f32> = (self.parts.iter().zip(&*heights))
            .map(|(part, height)| match part {
                Part::Stats(_) | Part::Histogram(_) | Part::Picture(_) => 0.0,
                _ => SPARE_SHARE * height,
            })
            .collect();
        let given_up = (excess(heights, room) / spare.iter().sum::<f32>()).min(1.0);
        for (height, spare) in heights.iter_mut().zip(spare) {
            *height -= given_up * spare;
        }
    }

    fn heading_size(&self) -> f32 {
        let is_score = |part: &Part| matches!(part, Part::Score { .. });
        if self.parts.iter().any(is_score) {
            HEADING_SIZE
        } else {
            TITLE_SIZE
        }
    }
}

/// How much higher than `room` parts of these `heights` are, one over the other.
fn excess(heights: &[f32], room: f32) -> f32 {
    (heights.iter().sum::<f32>() - room).max(0.0)
}

/// The width of buttons side by side.
fn row_width(widths: &[f32]) -> f32 {
    let gaps = widths.len().saturating_sub(1) as f32;
    widths.iter().sum::<f32>() + gaps * BUTTON_GAP
}

/// Which buttons go in each row. If one row does not hold them all, the primary one has its own.
fn break_into_rows(widths: &[f32], room: f32) -> Vec<std::ops::Range<usize>> {
    // Half a unit keeps a rounding error from breaking a row that fits exactly.
    let fits = |row: &[f32]| row_width(row) <= room + 0.5;
    let mut rows: Vec<std::ops::Range<usize>> = Vec::new();
    for index in 0..widths.len() {
        match rows.last_mut() {
            Some(row) if fits(widths) || (row.start > 0 && fits(&widths[row.start..=index])) => {
                row.end += 1;
            }
            _ => rows.push(index..index + 1),
        }
    }
    rows
}
