//! The stack of open pages, and how keys, buttons, the mouse and fingers navigate it.

use super::layout::Layout;
use super::rows::{Page, Row, RowInput, Widget};
use super::sounds::Blip;
use super::{Order, Shell};
use glam::Vec2;
use jam_clock::Seconds;
use jam_sim::{AudioCue, Control};

/// How far to the left of a slider a click still counts as on it, as a share of its width.
const SLIDER_REACH: f32 = 0.15;
/// The same for a choice, whose left arrow sticks out.
const CHOICE_REACH: f32 = 0.1;

#[derive(Default)]
pub(super) struct Menu {
    /// The open pages. Only the last is shown.
    stack: Vec<OpenPage>,
    /// The index of the action that waits for the player to press its new control.
    pub rebinding: Option<usize>,
    /// Whether the menu has interrupted a run. Only then does it offer the game's pause items.
    pub is_in_run: bool,
}

#[derive(Clone, Copy)]
pub(super) struct OpenPage {
    pub page: Page,
    /// The index of the selected row.
    pub selected: usize,
    /// The index of the first row in view, on a page that scrolls.
    first_shown: usize,
}

impl Menu {
    /// The page that is shown.
    pub fn top(&self) -> Option<OpenPage> {
        self.stack.last().copied()
    }

    /// The page that is shown, unless its selection is frozen while an action is being rebound.
    fn navigable(&self) -> Option<OpenPage> {
        if self.rebinding.is_some() {
            return None;
        }
        self.top()
    }
}

/// Opening and closing pages.
impl Shell {
    /// Whether a page is shown.
    pub fn is_open(&self) -> bool {
        !self.menu.stack.is_empty()
    }

    /// The page that is shown.
    pub(super) fn page(&self) -> Option<Page> {
        Some(self.menu.top()?.page)
    }

    /// Shows `page` in place of whatever was shown.
    pub fn open(&mut self, page: Page, is_in_run: bool) {
        // Closing would drop the song that `begin_song` has just prepared for its page.
        let song_page = self.song_page.take();
        self.close();
        if page == Page::Song {
            self.song_page = song_page;
        }
        self.menu.is_in_run = is_in_run;
        self.push(page);
    }

    /// Closes every page, and ends a count-in.
    pub fn close(&mut self) {
        if self.is_open() || self.is_counting_in() {
            self.leave_page();
        }
        self.menu.stack.clear();
    }

    /// Shows `page` on top of the page that is shown.
    pub(super) fn push(&mut self, page: Page) {
        self.menu.stack.push(OpenPage {
            page,
            selected: 0,
            first_shown: 0,
        });
        self.is_stale = true;
    }

    /// Returns to the page below, or to the game if there is none.
    pub(super) fn back(&mut self) {
        self.leave_page();
        self.menu.stack.pop();
        if !self.is_open() {
            self.orders.push(Order::Resume);
        }
    }

    /// Stops whatever a page or a count-in has under way, with its sounds.
    fn leave_page(&mut self) {
        self.audio.send(AudioCue::SilenceStream);
        self.menu.rebinding = None;
        self.song_page = None;
        self.count_in = None;
        self.calibration = Default::default();
        self.is_stale = true;
    }
}

/// Navigating the page that is shown.
impl Shell {
    /// Takes a control that was pressed at stream time `at` while a page is open.
    pub fn press(&mut self, at: Seconds, control: Control) {
        use Control::*;

        if let Some(action) = self.menu.rebinding.take() {
            self.rebind(action, control);
            return;
        }
        let clicked_row = match control {
            MouseLeft | Tap => self.hovered_row(),
            _ => None,
        };
        // In a round of calibration, every press that does not cancel it is a tap.
        let would_cancel = matches!(control, Escape | PadStart) || clicked_row.is_some();
        if self.calibration.is_tapping() && !would_cancel {
            self.tap_along(at);
            return;
        }
        if let Some(index) = clicked_row {
            self.click(index, at);
            return;
        }
        match control {
            ArrowUp | KeyW | PadUp | StickUp => self.scroll(-1),
            ArrowDown | KeyS | PadDown | StickDown | Tab => self.scroll(1),
            ArrowLeft | KeyA | PadLeft | StickLeft => self.operate_selected(RowInput::Step(-1)),
            ArrowRight | KeyD | PadRight | StickRight => self.operate_selected(RowInput::Step(1)),
            Enter | NumpadEnter | Space | PadSouth => {
                self.operate_selected(RowInput::Confirm { at });
            }
            Escape | Backspace | PadEast | PadStart | MouseRight => self.back(),
            _ => {}
        }
    }

    /// Follows the mouse or a finger to `at`, in screen space. While it is up it selects the row
    /// under it, and while it is down it drags the selected slider.
    pub fn point(&mut self, at: Vec2, is_down: bool) {
        self.pointer = at;
        let Some(open) = self.menu.navigable() else {
            return;
        };
        if is_down {
            self.drag_slider(open.selected);
        } else if let Some(index) = self.hovered_row()
            && index != open.selected
        {
            self.select(index);
        }
    }

    /// Moves the selection down by `rows`, or up if that is negative. It wraps round at the ends.
    pub fn scroll(&mut self, rows: i32) {
        let Some(open) = self.menu.navigable() else {
            return;
        };
        let row_count = self.items().len().max(1);
        let index = (open.selected as i32 + rows).rem_euclid(row_count as i32);
        self.select(index as usize);
    }

    pub(super) fn selected_row(&self) -> Option<Row> {
        let index = self.menu.top()?.selected;
        Some(self.items().get(index)?.row)
    }

    /// The selected row's label. It is empty if no page is open.
    #[cfg(test)]
    pub fn selected_label(&self) -> String {
        match self.menu.top() {
            Some(open) => self.items()[open.selected].label.clone(),
            None => String::new(),
        }
    }

    /// The layout of the page that is shown.
    pub(super) fn layout(&self) -> Option<Layout> {
        let open = self.menu.top()?;
        let row_count = self.items().len();
        Some(Layout::new(
            open.page,
            row_count,
            open.first_shown,
            self.screen,
        ))
    }

    /// Selects a row, and scrolls it into view.
    fn select(&mut self, index: usize) {
        let Some(layout) = self.layout() else { return };
        let Some(open) = self.menu.stack.last_mut() else {
            return;
        };
        // The rows above and below come into view too. That lets a finger, which has no wheel,
        // reach every row.
        let row_above = index.saturating_sub(1);
        let row_below = index + 1;
        let least_first_shown = (row_below + 1).saturating_sub(layout.shown.len());
        open.first_shown = open.first_shown.min(row_above).max(least_first_shown);
        open.selected = index;
        self.blip(Blip::Selected);
    }

    fn operate_selected(&mut self, input: RowInput) {
        if let Some(row) = self.selected_row() {
            self.operate(row, input);
        }
    }

    /// The index of the row under the pointer.
    fn hovered_row(&self) -> Option<usize> {
        self.layout()?.row_at(self.pointer)
    }

    /// Clicks a row where the pointer is, at stream time `at`.
    fn click(&mut self, index: usize, at: Seconds) {
        let Some(along) = self.pointer_along_widget(index) else {
            return;
        };
        let item = &self.items()[index];
        match item.widget {
            Widget::Slider(_) => self.drag_slider(index),
            Widget::Choice(_) if along > -CHOICE_REACH => {
                let step = if along < 0.5 { -1 } else { 1 };
                self.operate(item.row, RowInput::Step(step));
            }
            _ => self.operate(item.row, RowInput::Confirm { at }),
        }
    }

    /// Moves a row's slider to the pointer, if the row has one and the pointer is not on its label.
    fn drag_slider(&mut self, index: usize) {
        let items = self.items();
        if let Some(item) = items.get(index)
            && matches!(item.widget, Widget::Slider(_))
            && let Some(along) = self.pointer_along_widget(index)
            && along >= -SLIDER_REACH
        {
            self.operate(item.row, RowInput::Slide(along.clamp(0.0, 1.0)));
        }
    }

    /// How far along a row's widget the pointer is: 0 at its left end, and 1 at its right.
    fn pointer_along_widget(&self, index: usize) -> Option<f32> {
        let widget = self.layout()?.widget(index);
        Some((self.pointer.x - widget.min.x) / widget.size().x)
    }
}
