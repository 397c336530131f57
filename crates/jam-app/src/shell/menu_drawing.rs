//! Drawing the page that is shown: its panel, its title and its rows.

use super::Shell;
use super::layout::{Layout, TITLE_HEIGHT};
use super::rows::{Item, Page, Widget};
use crate::ui::Style;
use glam::{Vec2, vec2};
use jam_draw::{Anchor, Canvas, Color, Rect};

/// A row's text is this share of its height, up to the greatest size.
const TEXT_SHARE: f32 = 0.56;
const MAX_TEXT_SIZE: f32 = 29.0;
/// The space at each end of a row.
const ROW_PADDING: Vec2 = vec2(22.0, 0.0);

impl Shell {
    /// The title of the page that is shown.
    pub fn page_title(&self) -> Option<&'static str> {
        Some(match self.page()? {
            // At a game's title there is nothing to have paused.
            Page::Pause if self.is_between_runs() => "Menu",
            page => page.title(),
        })
    }

    /// Draws the page that is shown, if there is one.
    pub(super) fn draw_menu(&self, canvas: &mut Canvas) {
        let Some(open) = self.menu.top() else { return };
        let Some(layout) = self.layout() else { return };
        let style = self.style();
        let theme = style.theme;
        let items = self.items();

        // A shade over the game.
        canvas.rect(canvas.visible()).color(theme.ink.alpha(0.62));
        style.draw_plate(canvas, layout.panel, theme.panel, 0.0);
        let title = self.page_title().unwrap_or_default();
        canvas
            .text(
                Anchor::Top.of(layout.panel) + vec2(0.0, TITLE_HEIGHT / 2.0 + 2.0),
                title,
            )
            .font(theme.font)
            .size(46.0)
            .color(theme.accent);

        self.draw_body(open.page, canvas, layout.body);
        for index in layout.shown.clone() {
            let row = RowPainter {
                style,
                area: layout.row(index),
                widget_area: layout.widget(index),
                is_selected: index == open.selected,
            };
            row.draw(canvas, &items[index]);
        }
        draw_scroll_bar(canvas, &layout, items.len(), theme.text);
    }
}

/// One row in one frame.
struct RowPainter {
    style: Style,
    area: Rect,
    widget_area: Rect,
    is_selected: bool,
}

impl RowPainter {
    fn draw(&self, canvas: &mut Canvas, item: &Item) {
        let style = self.style;
        let theme = style.theme;
        // Every row has a plate, because a finger has no hover by which to find it.
        let plate = if self.is_selected {
            theme.accent
        } else {
            theme.text.alpha(0.06)
        };
        canvas
            .rect(self.area.grown(-3.0))
            .rounded(15.0)
            .color(plate);

        let color = if self.is_selected {
            theme.panel
        } else {
            theme.text
        };
        let size = (self.area.size().y * TEXT_SHARE).min(MAX_TEXT_SIZE);
        let label = style.line(&item.label, size, color);
        let inside = Rect::new(self.area.min + ROW_PADDING, self.area.max - ROW_PADDING);
        let left_half = Rect::new(inside.min, Anchor::Bottom.of(inside));
        match &item.widget {
            Widget::Button => style.draw_line(canvas, label, inside, Anchor::Center),
            Widget::Slider(share) => {
                style.draw_line(canvas, label, left_half, Anchor::Left);
                let color = if self.is_selected {
                    color
                } else {
                    theme.accent
                };
                style.draw_slider(canvas, self.widget_area, *share, color);
            }
            Widget::Choice(value) => {
                style.draw_line(canvas, label, left_half, Anchor::Left);
                let area = self.widget_area;
                let between_arrows = Rect::new(area.min + ROW_PADDING, area.max - ROW_PADDING);
                let value = style.line(value, size, color);
                style.draw_line(canvas, value, between_arrows, Anchor::Center);
                style.draw_arrow(canvas, Anchor::Left.of(area), -Vec2::X, color);
                style.draw_arrow(canvas, Anchor::Right.of(area), Vec2::X, color);
            }
            Widget::Note(note) => {
                style.draw_line(canvas, label, inside, Anchor::Left);
                let mut rest = inside;
                rest.min.x += label.width(canvas) + ROW_PADDING.x;
                let note = style.line(note, 0.82 * size, color);
                style.draw_line(canvas, note, rest, Anchor::Right);
            }
        }
    }
}

/// Shows which part of the rows is in view, if that is not all of them.
fn draw_scroll_bar(canvas: &mut Canvas, layout: &Layout, row_count: usize, color: Color) {
    const WIDTH: f32 = 7.0;
    if layout.shown.len() == row_count {
        return;
    }
    let top = vec2(
        (layout.body.max.x + layout.panel.max.x) / 2.0,
        layout.body.max.y + WIDTH,
    );
    let length = layout.shown.len() as f32 * layout.row_height - 2.0 * WIDTH;
    let at_row = |index: usize| top + vec2(0.0, length * index as f32 / row_count as f32);
    canvas
        .line(top, at_row(row_count))
        .width(WIDTH)
        .color(color.alpha(0.2));
    canvas
        .line(at_row(layout.shown.start), at_row(layout.shown.end))
        .width(WIDTH)
        .color(color);
}
