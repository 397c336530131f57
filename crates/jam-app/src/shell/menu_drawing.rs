//! Drawing the page that is shown: its panel, its title and its rows.

use super::Shell;
use super::layout::{Layout, TITLE_HEIGHT};
use super::rows::{Item, Widget};
use crate::Theme;
use glam::{Vec2, vec2};
use jam_draw::{Anchor, Canvas, Color, Rect};

/// A row's text is this share of its height, up to the greatest size.
const TEXT_SHARE: f32 = 0.56;
const MAX_TEXT_SIZE: f32 = 29.0;
const SLIDER_THICKNESS: f32 = 8.0;

/// How the parts of one row are drawn.
struct RowStyle {
    text_size: f32,
    /// The colour of text, arrows and a slider's track.
    color: Color,
    /// The colour of a slider's knob and of its filled part.
    slider_color: Color,
    /// The colour of the bar behind the selected row.
    highlight: Option<Color>,
}

impl RowStyle {
    fn plain(theme: Theme, row_height: f32) -> Self {
        Self {
            text_size: (row_height * TEXT_SHARE).min(MAX_TEXT_SIZE),
            color: theme.text,
            slider_color: theme.accent,
            highlight: None,
        }
    }

    fn selected(theme: Theme, row_height: f32) -> Self {
        Self {
            color: theme.panel,
            slider_color: theme.panel,
            highlight: Some(theme.accent),
            ..Self::plain(theme, row_height)
        }
    }
}

impl Shell {
    /// Draws the page that is shown, if there is one.
    pub(super) fn draw_menu(&self, canvas: &mut Canvas) {
        let Some(open) = self.menu.top() else { return };
        let Some(layout) = self.layout() else { return };
        let theme = self.info.theme;
        let items = self.items();

        // A shade over the game.
        canvas.rect(canvas.visible()).color(theme.ink.alpha(0.62));
        draw_panel(canvas, layout.panel, open.page.title(), theme);
        self.draw_body(open.page, canvas, layout.body);
        for index in layout.shown.clone() {
            let style = if index == open.selected {
                RowStyle::selected(theme, layout.row_height)
            } else {
                RowStyle::plain(theme, layout.row_height)
            };
            draw_row(canvas, &layout, index, &items[index], &style);
        }
        draw_scroll_arrows(canvas, &layout, items.len(), theme.text);
    }
}

fn draw_panel(canvas: &mut Canvas, panel: Rect, title: &str, theme: Theme) {
    let shadow = Rect::centered(panel.center() + vec2(0.0, 7.0), panel.size() + 4.0);
    canvas.rect(shadow).rounded(28.0).color(theme.ink);
    canvas
        .rect(panel)
        .rounded(26.0)
        .gradient(theme.panel, theme.panel.mix(theme.accent, 0.08))
        .outline(4.0, theme.ink);
    canvas
        .text(vec2(0.0, panel.min.y + TITLE_HEIGHT / 2.0 + 2.0), title)
        .font(theme.font)
        .size(46.0)
        .color(theme.accent);
}

fn draw_row(canvas: &mut Canvas, layout: &Layout, index: usize, item: &Item, style: &RowStyle) {
    let row = layout.row(index);
    if let Some(highlight) = style.highlight {
        canvas.rect(row.grown(-2.0)).rounded(15.0).color(highlight);
    }
    draw_label(canvas, row, item, style);

    let area = layout.widget(index);
    match &item.widget {
        Widget::Button => {}
        Widget::Slider(value) => draw_slider(canvas, area, *value, style),
        Widget::Choice(value) => draw_choice(canvas, area, value, style),
        Widget::Note(note) => draw_note(canvas, area, note, style),
    }
}

/// A button's label is centred. Any other takes the row's left half, beside its widget.
fn draw_label(canvas: &mut Canvas, row: Rect, item: &Item, style: &RowStyle) {
    let text = if matches!(item.widget, Widget::Button) {
        canvas
            .text(row.center(), &item.label)
            .align(Anchor::Center)
            .fit(row.size().x - 40.0)
    } else {
        canvas
            .text(vec2(row.min.x + 22.0, row.center().y), &item.label)
            .align(Anchor::Left)
            .fit(row.size().x / 2.0 - 20.0)
    };
    text.size(style.text_size).color(style.color);
}

fn draw_slider(canvas: &mut Canvas, area: Rect, value: f32, style: &RowStyle) {
    let left = vec2(area.min.x, area.center().y);
    let right = vec2(area.max.x, area.center().y);
    let knob = left.lerp(right, value);
    canvas
        .line(left, right)
        .width(SLIDER_THICKNESS)
        .color(style.color.alpha(0.25));
    canvas
        .line(left, knob)
        .width(SLIDER_THICKNESS)
        .color(style.slider_color);
    canvas.circle(knob, 11.0).color(style.slider_color);
}

fn draw_choice(canvas: &mut Canvas, area: Rect, value: &str, style: &RowStyle) {
    canvas
        .text(area.center(), value)
        .size(style.text_size)
        .fit(area.size().x - 44.0)
        .color(style.color);
    let y = area.center().y;
    draw_arrow(canvas, vec2(area.min.x, y), -Vec2::X, style.color);
    draw_arrow(canvas, vec2(area.max.x, y), Vec2::X, style.color);
}

fn draw_note(canvas: &mut Canvas, area: Rect, note: &str, style: &RowStyle) {
    canvas
        .text(vec2(area.max.x + 6.0, area.center().y), note)
        .align(Anchor::Right)
        .size(style.text_size * 0.82)
        .fit(area.size().x + 20.0)
        .color(style.color.alpha(0.85));
}

/// Points up or down where there are rows out of view.
fn draw_scroll_arrows(canvas: &mut Canvas, layout: &Layout, row_count: usize, color: Color) {
    if layout.shown.start > 0 {
        draw_arrow(canvas, vec2(0.0, layout.body.max.y - 9.0), -Vec2::Y, color);
    }
    if layout.shown.end < row_count {
        draw_arrow(canvas, vec2(0.0, layout.panel.max.y - 15.0), Vec2::Y, color);
    }
}

/// Draws a small triangle that points in `direction`, which is a unit vector.
fn draw_arrow(canvas: &mut Canvas, at: Vec2, direction: Vec2, color: Color) {
    let pointing_right = [vec2(7.0, 0.0), vec2(-5.0, 9.0), vec2(-5.0, -9.0)];
    let corners = pointing_right.map(|corner| at + direction.rotate(corner));
    canvas.polygon(corners).color(color);
}
