//! A stack of pages of rows: how they are laid out, drawn and steered. What the rows mean is in `pages.rs`.

use super::pages::{Page, Row};
use super::sounds::BLIP;
use super::{Order, Shell};
use glam::{Vec2, vec2};
use jam_clock::Seconds;
use jam_draw::{Anchor, Canvas, Color, Rect};
use jam_mixer::Play;
use jam_sim::{AudioCue, Control};
use std::ops::Range;

/// These are in screen space.
const WIDTH: f32 = 660.0;
const HEADING: f32 = 96.0;
const PADDING: f32 = 28.0;
/// Rows shrink from the first height to the second, and then scroll.
const ROW: [f32; 2] = [62.0, 40.0];

pub(super) enum Widget {
    Button,
    /// From 0 to 1.
    Slider(f32),
    /// Changed by left and right.
    Choice(String),
    /// A button with something to say.
    Note(String),
}

pub(super) struct Item {
    pub row: Row,
    pub label: String,
    pub widget: Widget,
}

impl Item {
    pub fn new(row: Row, label: &str, widget: Widget) -> Self {
        Self {
            row,
            label: label.to_owned(),
            widget,
        }
    }
}

/// What is done to a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Touch {
    /// At this stream time.
    Confirm(Seconds),
    Step(i32),
    Slide(f32),
}

#[derive(Default)]
pub(super) struct Menu {
    /// Each page, its selected row and its first row in view.
    stack: Vec<(Page, usize, usize)>,
    /// The action that waits for a control.
    pub rebinding: Option<usize>,
    pub is_in_run: bool,
}

struct Layout {
    panel: Rect,
    body: Rect,
    row_height: f32,
    shown: Range<usize>,
}

impl Layout {
    fn row(&self, index: usize) -> Rect {
        let top = self.body.max.y + (index - self.shown.start) as f32 * self.row_height;
        Rect::new(
            vec2(self.body.min.x, top),
            vec2(self.body.max.x, top + self.row_height),
        )
    }

    /// Where a row's slider or choice lies.
    fn widget(&self, index: usize) -> Rect {
        let row = self.row(index);
        Rect::new(
            vec2(row.center().x + 24.0, row.min.y),
            row.max - vec2(28.0, 0.0),
        )
    }
}

impl Shell {
    pub fn is_open(&self) -> bool {
        !self.menu.stack.is_empty()
    }

    pub(super) fn page(&self) -> Option<Page> {
        self.menu.stack.last().map(|top| top.0)
    }

    pub(super) fn selected(&self) -> Option<Row> {
        Some(self.items().get(self.menu.stack.last()?.1)?.row)
    }

    #[cfg(test)]
    pub fn selected_label(&self) -> String {
        self.menu
            .stack
            .last()
            .map_or(String::new(), |top| self.items().swap_remove(top.1).label)
    }

    /// Shows `page` in place of whatever was shown.
    pub fn open(&mut self, page: Page, is_in_run: bool) {
        let song = self.song.take();
        self.close();
        (self.menu.is_in_run, self.song) = (is_in_run, song.filter(|_| page == Page::Song));
        self.push(page);
    }

    pub fn close(&mut self) {
        if self.is_open() || self.count_in.is_some() {
            self.leave_page();
        }
        self.menu.stack.clear();
    }

    pub(super) fn push(&mut self, page: Page) {
        self.menu.stack.push((page, 0, 0));
        self.is_stale = true;
    }

    pub(super) fn back(&mut self) {
        self.leave_page();
        self.menu.stack.pop();
        if !self.is_open() {
            self.orders.push(Order::Resume);
        }
    }

    fn leave_page(&mut self) {
        self.audio.send(AudioCue::SilenceStream);
        (
            self.menu.rebinding,
            self.song,
            self.count_in,
            self.calibrating,
        ) = (None, None, None, Default::default());
        self.is_stale = true;
    }

    /// Takes a control that was pressed at stream time `at` while a page is open.
    pub fn press(&mut self, at: Seconds, control: Control) {
        use Control::*;
        if let Some(action) = self.menu.rebinding.take() {
            return self.rebind(action, control);
        }
        let hovered = self
            .hovered()
            .filter(|_| matches!(control, MouseLeft | Tap));
        if self.calibrating.is_tapping()
            && !matches!(control, Escape | PadStart)
            && hovered.is_none()
        {
            return self.tap_along(at);
        }
        match control {
            ArrowUp | KeyW | PadUp | StickUp => self.scroll(-1),
            ArrowDown | KeyS | PadDown | StickDown | Tab => self.scroll(1),
            ArrowLeft | KeyA | PadLeft | StickLeft => self.touch_selected(Touch::Step(-1)),
            ArrowRight | KeyD | PadRight | StickRight => self.touch_selected(Touch::Step(1)),
            Enter | NumpadEnter | Space | PadSouth => self.touch_selected(Touch::Confirm(at)),
            Escape | Backspace | PadEast | PadStart | MouseRight => self.back(),
            _ => hovered
                .into_iter()
                .for_each(|index| self.click(index, Touch::Confirm(at))),
        }
    }

    /// Follows the mouse or a finger. While it is down, it drags the selected slider.
    pub fn point(&mut self, at: Vec2, is_down: bool) {
        self.pointer = at;
        let Some(&(_, selected, _)) = self
            .menu
            .stack
            .last()
            .filter(|_| self.menu.rebinding.is_none())
        else {
            return;
        };
        match self.hovered() {
            _ if is_down
                && matches!(
                    self.items().get(selected),
                    Some(Item {
                        widget: Widget::Slider(_),
                        ..
                    })
                ) =>
            {
                self.click(selected, Touch::Step(0));
            }
            Some(index) if index != selected && !is_down => self.select(index),
            _ => {}
        }
    }

    pub fn scroll(&mut self, rows: i32) {
        if let Some(&(_, selected, _)) = self
            .menu
            .stack
            .last()
            .filter(|_| self.menu.rebinding.is_none())
        {
            self.select(
                (selected as i32 + rows).rem_euclid(self.items().len().max(1) as i32) as usize,
            );
        }
    }

    fn select(&mut self, index: usize) {
        let count = self.layout(self.items().len()).shown.len();
        if let Some((_, selected, first)) = self.menu.stack.last_mut() {
            // A row of margin lets a finger, which has no wheel, reach the rows out of view.
            *first = (*first)
                .min(index.saturating_sub(1))
                .max((index + 2).saturating_sub(count));
            *selected = index;
            self.sound(BLIP, Play::now().volume(0.6));
        }
    }

    fn hovered(&self) -> Option<usize> {
        let layout = self.layout(self.items().len());
        layout
            .shown
            .clone()
            .find(|&index| layout.row(index).contains(self.pointer))
    }

    fn click(&mut self, index: usize, otherwise: Touch) {
        let items = self.items();
        let area = self.layout(items.len()).widget(index);
        let share = (self.pointer.x - area.min.x) / area.size().x;
        let touch = match items[index].widget {
            Widget::Slider(_) if share < -0.15 => return,
            Widget::Slider(_) => Touch::Slide(share.clamp(0.0, 1.0)),
            Widget::Choice(_) if share > -0.1 => Touch::Step(if share < 0.5 { -1 } else { 1 }),
            _ => otherwise,
        };
        self.touch(items[index].row, touch);
    }

    fn touch_selected(&mut self, touch: Touch) {
        if let Some(row) = self.selected() {
            self.touch(row, touch);
        }
    }

    fn layout(&self, rows: usize) -> Layout {
        let (page, _, first) = self
            .menu
            .stack
            .last()
            .copied()
            .unwrap_or((Page::Pause, 0, 0));
        let frame = HEADING + page.body_height() + PADDING;
        let room = self.screen.size().y - 36.0 - frame;
        let row_height = (room / rows.max(1) as f32).clamp(ROW[1], ROW[0]);
        let count = rows.min((room / row_height + 0.01) as usize);
        let first = first.min(rows - count);
        let panel = Rect::centered(Vec2::ZERO, vec2(WIDTH, frame + count as f32 * row_height));
        let corner = panel.min + vec2(PADDING, HEADING);
        let body = Rect::new(
            corner,
            corner + vec2(WIDTH - 2.0 * PADDING, page.body_height()),
        );
        Layout {
            panel,
            body,
            row_height,
            shown: first..first + count,
        }
    }

    pub(super) fn draw_menu(&self, canvas: &mut Canvas) {
        let Some(&(page, selected, _)) = self.menu.stack.last() else {
            return;
        };
        let (theme, items) = (self.info.theme, self.items());
        let layout = self.layout(items.len());
        let panel = layout.panel;
        canvas.rect(canvas.visible()).color(theme.ink.alpha(0.62));
        canvas
            .rect(Rect::centered(
                panel.center() + vec2(0.0, 7.0),
                panel.size() + 4.0,
            ))
            .rounded(28.0)
            .color(theme.ink);
        canvas
            .rect(panel)
            .rounded(26.0)
            .gradient(theme.panel, theme.panel.mix(theme.accent, 0.08))
            .outline(4.0, theme.ink);
        canvas
            .text(vec2(0.0, panel.min.y + HEADING / 2.0 + 2.0), page.title())
            .font(theme.font)
            .size(46.0)
            .color(theme.accent);
        self.draw_body(page, canvas, layout.body);

        for index in layout.shown.clone() {
            let (row, area, item) = (layout.row(index), layout.widget(index), &items[index]);
            let (size, y) = ((layout.row_height * 0.56).min(29.0), row.center().y);
            let color = if index == selected {
                theme.panel
            } else {
                theme.text
            };
            if index == selected {
                canvas
                    .rect(row.grown(-2.0))
                    .rounded(15.0)
                    .color(theme.accent);
            }
            let (at, align, room) = match item.widget {
                Widget::Button => (row.center(), Anchor::Center, row.size().x - 40.0),
                _ => (
                    vec2(row.min.x + 22.0, y),
                    Anchor::Left,
                    row.size().x / 2.0 - 20.0,
                ),
            };
            canvas
                .text(at, &item.label)
                .align(align)
                .size(size)
                .fit(room)
                .color(color);
            match &item.widget {
                Widget::Button => {}
                Widget::Slider(value) => {
                    let (from, to) = (vec2(area.min.x, y), vec2(area.max.x, y));
                    let filled = if index == selected {
                        color
                    } else {
                        theme.accent
                    };
                    canvas.line(from, to).width(8.0).color(color.alpha(0.25));
                    canvas
                        .line(from, from.lerp(to, *value))
                        .width(8.0)
                        .color(filled);
                    canvas.circle(from.lerp(to, *value), 11.0).color(filled);
                }
                Widget::Choice(value) => {
                    canvas
                        .text(area.center(), value)
                        .size(size)
                        .fit(area.size().x - 44.0)
                        .color(color);
                    arrow(canvas, vec2(area.min.x, y), -Vec2::X, color);
                    arrow(canvas, vec2(area.max.x, y), Vec2::X, color);
                }
                Widget::Note(note) => {
                    canvas
                        .text(vec2(area.max.x + 6.0, y), note)
                        .align(Anchor::Right)
                        .size(size * 0.82)
                        .fit(area.size().x + 20.0)
                        .color(color.alpha(0.85));
                }
            }
        }
        if layout.shown.start > 0 {
            arrow(
                canvas,
                vec2(0.0, layout.body.max.y - 9.0),
                -Vec2::Y,
                theme.text,
            );
        }
        if layout.shown.end < items.len() {
            arrow(canvas, vec2(0.0, panel.max.y - 15.0), Vec2::Y, theme.text);
        }
    }
}

fn arrow(canvas: &mut Canvas, at: Vec2, direction: Vec2, color: Color) {
    canvas
        .polygon(
            [vec2(7.0, 0.0), vec2(-5.0, 9.0), vec2(-5.0, -9.0)]
                .map(|corner| at + direction.rotate(corner)),
        )
        .color(color);
}
