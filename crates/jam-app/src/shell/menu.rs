//! The stack of open pages, and how keys and gamepad buttons navigate it.

use super::layout::Layout;
use super::rows::{Page, Row, RowInput};
use super::sounds::Blip;
use super::{Order, Shell};
use crate::ui::{Gate, Repeat};
use glam::Vec2;
use jam_clock::Seconds;
use jam_sim::{AudioCue, Control};

#[derive(Default)]
pub(super) struct Menu {
    /// The open pages. Only the last is shown.
    stack: Vec<OpenPage>,
    /// The index of the action that waits for the player to press its new control.
    pub rebinding: Option<usize>,
    /// Whose controls the controls page shows, if that has been chosen there.
    pub layout: Option<crate::input::Layout>,
    /// Whether the menu has interrupted a run. Only then does it offer the game's pause items.
    pub is_in_run: bool,
    /// What the controls page has to say of the latest change.
    pub rebinding_report: Option<String>,
    /// The latest key or button that confirmed a row, and its stream time.
    pub last_confirm: Option<(Control, Seconds)>,
    /// Guards a page that has opened under busy hands.
    pub gate: Gate,
    /// Where the mouse lay as the page opened. It selects no row until it has moved away.
    pub resting_mouse: Option<Vec2>,
    /// How far the rows have been dragged, beyond the whole rows that they have scrolled by.
    pub dragged: f32,
    held_arrow: Option<HeldArrow>,
}

/// A key or button that goes on stepping the selected row while it is down.
#[derive(Clone, Copy)]
struct HeldArrow {
    control: Control,
    step: i32,
    repeat: Repeat,
}

#[derive(Clone, Copy)]
pub(super) struct OpenPage {
    pub page: Page,
    /// The index of the selected row.
    pub selected: usize,
    /// The index of the first row in view, on a page that scrolls.
    pub first_shown: usize,
}

impl Menu {
    /// The page that is shown.
    pub fn top(&self) -> Option<OpenPage> {
        self.stack.last().copied()
    }

    pub fn top_mut(&mut self) -> Option<&mut OpenPage> {
        self.stack.last_mut()
    }

    /// The page that is shown, unless its selection is frozen while an action is being rebound.
    pub fn navigable(&self) -> Option<OpenPage> {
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
        self.turn_page();
    }

    /// Shows `page` on top of the page that is shown.
    pub fn push(&mut self, page: Page) {
        self.menu.stack.push(OpenPage {
            page,
            selected: 0,
            first_shown: 0,
        });
        self.turn_page();
    }

    /// Returns to the page below, or to the game if there is none.
    pub(super) fn back(&mut self) {
        self.leave_page();
        self.menu.stack.pop();
        self.turn_page();
        if !self.is_open() {
            self.orders.push(Order::Resume);
        }
    }

    /// Notes that the page has other rows now, and selects the first.
    pub(super) fn show_other_rows(&mut self) {
        if let Some(open) = self.menu.top_mut() {
            open.selected = 0;
        }
        self.turn_page();
    }

    /// Makes the page, which is on screen already, ignore presses until the hands have had `rest`.
    pub(super) fn guard_menu(&mut self, rest: Seconds) {
        self.menu.gate.close(rest, None);
        self.menu.gate.note_shown(self.now);
    }

    /// Guards a page that has opened in the middle of play, unless the hands had `rest` before it.
    pub fn guard_menu_from_play(&mut self, rest: Seconds) {
        if !self.ui.gate.has_rested(rest, self.now) {
            self.menu.gate = self.ui.gate;
            self.menu.gate.close(rest, None);
        }
    }

    /// Ends whatever was being pressed, since something else is shown in its place now.
    fn turn_page(&mut self) {
        self.ui.pointers.turn_page();
        self.menu.gate.open();
        self.menu.held_arrow = None;
        self.menu.resting_mouse = self.ui.mouse;
        self.menu.dragged = 0.0;
        self.apply_volumes();
        self.is_stale = true;
    }

    /// Stops whatever a page or a count-in has under way, with its sounds.
    fn leave_page(&mut self) {
        self.audio.send(AudioCue::SilenceStream);
        self.menu.rebinding = None;
        self.menu.rebinding_report = None;
        self.menu.layout = None;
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

        let is_escape = matches!(control, Escape | PadStart);
        if !self.menu.gate.admit(at) && !is_escape {
            return;
        }
        if self.menu.rebinding.is_some() {
            self.offer_control(at, control);
            return;
        }
        // In a round of calibration, every press that does not cancel it is a tap.
        if self.calibration.is_tapping() && !is_escape {
            self.tap_along(at);
            return;
        }
        match control {
            ArrowUp | KeyW | PadUp | StickUp => self.scroll(-1),
            ArrowDown | KeyS | PadDown | StickDown | Tab => self.scroll(1),
            ArrowLeft | KeyA | PadLeft | StickLeft => self.hold_arrow(at, control, -1),
            ArrowRight | KeyD | PadRight | StickRight => self.hold_arrow(at, control, 1),
            Enter | NumpadEnter | Space | PadSouth => {
                self.menu.last_confirm = Some((control, at));
                self.operate_selected(RowInput::Confirm { at });
            }
            Escape | Backspace | PadEast | PadStart | MouseRight => self.back(),
            _ => {}
        }
    }

    /// Notes that a frame has shown the open page, or else the game with its widgets.
    pub fn note_shown(&mut self) {
        if self.is_open() {
            self.menu.gate.note_shown(self.now);
        } else if self.ui.frame.get_mut().is_shown() {
            self.ui.gate.note_shown(self.now);
        }
    }

    /// Repeats whatever is held on the page.
    pub(super) fn update_menu(&mut self) {
        if let Some(effect) = self.ui.pointers.take_repeat(self.now) {
            self.follow_effect(effect);
        }
        let Some(arrow) = &mut self.menu.held_arrow else {
            return;
        };
        if !self.controls.is_down(arrow.control) {
            self.menu.held_arrow = None;
        } else if arrow.repeat.take_due(self.now) {
            let step = arrow.step;
            self.operate_selected(RowInput::Step(step));
            self.is_stale = true;
        }
    }

    /// Steps the selected row, and goes on doing so while `control` is down if the row repeats.
    fn hold_arrow(&mut self, at: Seconds, control: Control, step: i32) {
        self.operate_selected(RowInput::Step(step));
        if self.selected_row().is_some_and(Row::repeats) {
            self.menu.held_arrow = Some(HeldArrow {
                control,
                step,
                repeat: Repeat::new(at),
            });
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
        self.scroll_to_selection();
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
            self.ui.metrics,
        ))
    }

    pub(super) fn select(&mut self, index: usize) {
        if let Some(open) = self.menu.top_mut()
            && open.selected != index
        {
            open.selected = index;
            self.menu.held_arrow = None;
            self.blip(Blip::Selected);
        }
    }

    /// Brings the selected row into view, with the rows above and below it.
    fn scroll_to_selection(&mut self) {
        let Some(layout) = self.layout() else { return };
        let Some(open) = self.menu.top_mut() else {
            return;
        };
        let row_above = open.selected.saturating_sub(1);
        let row_below = open.selected + 1;
        let least_first_shown = (row_below + 1).saturating_sub(layout.shown.len());
        open.first_shown = open.first_shown.min(row_above).max(least_first_shown);
    }

    fn operate_selected(&mut self, input: RowInput) {
        if let Some(row) = self.selected_row() {
            self.operate(row, input);
        }
    }
}
