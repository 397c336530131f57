//! How the mouse and fingers work the page that is shown.

use super::Shell;
use super::layout::Layout;
use super::pages::LAST_NOTCH;
use super::rows::{Item, Row, RowInput, Widget};
use crate::ui::{Command, Effect, Notches, Role, Target};
use glam::{Vec2, vec2};
use jam_clock::Seconds;
use jam_draw::{Anchor, Rect};

/// A mouse that has moved less than this many points is only trembling.
const RESTING_MOUSE_POINTS: f32 = 8.0;

impl Shell {
    /// All that can be pressed now: the open page's rows, or else what the latest frame showed.
    pub fn targets(&self) -> Vec<Target> {
        let Some(layout) = self.layout() else {
            return self.ui.frame.borrow().targets.clone();
        };
        let items = self.items();
        let mut targets = Vec::new();
        for index in layout.shown.clone() {
            add_row_targets(&mut targets, &layout, index, &items[index]);
        }
        targets
    }

    /// Notes a press at stream time `at`, and returns whether the page takes presses yet.
    pub fn admit_to_menu(&mut self, at: Seconds) -> bool {
        self.menu.gate.admit(at)
    }

    /// Selects the row under a mouse that has moved to `position` with no button down.
    pub fn hover(&mut self, position: Vec2) {
        let least_distance = RESTING_MOUSE_POINTS * self.ui.metrics.point;
        self.menu
            .resting_mouse
            .take_if(|resting| resting.distance(position) > least_distance);
        if self.menu.resting_mouse.is_none()
            && self.menu.navigable().is_some()
            && let Some(index) = self.layout().and_then(|layout| layout.row_at(position))
        {
            self.select(index);
        }
    }

    /// Takes a press at stream time `at` that began beside every row.
    pub fn press_beside_rows(&mut self, at: Seconds) {
        if self.calibration.is_tapping() {
            self.tap_along(at);
        }
        self.cancel_rebinding();
    }

    /// Carries out what a pointer has done to a row.
    pub fn follow_effect(&mut self, effect: Effect) {
        self.is_stale = true;
        match effect {
            Effect::Grabbed(Command::Row(index) | Command::StepRow { index, .. }) => {
                self.select(index);
            }
            Effect::Fired { command, began_at } => match command {
                Command::Row(index) => self.operate_at(index, RowInput::Confirm { at: began_at }),
                Command::StepRow { index, step } => self.operate_at(index, RowInput::Step(step)),
                _ => {}
            },
            Effect::Slid {
                command: Command::Row(index),
                to,
                ..
            } => {
                self.operate_at(index, RowInput::Slide(to as f32 / LAST_NOTCH as f32));
            }
            Effect::Dragged(distance) => self.drag_rows(distance),
            _ => {}
        }
    }

    fn operate_at(&mut self, index: usize, input: RowInput) {
        let Some(row) = self.items().get(index).map(|item| item.row) else {
            return;
        };
        if row != Row::BindClick {
            self.cancel_rebinding();
        }
        self.operate(row, input);
    }

    /// Scrolls a page that is too long, by whole rows, as it is dragged `distance` down.
    fn drag_rows(&mut self, distance: f32) {
        let Some(layout) = self.layout() else { return };
        self.menu.dragged += distance;
        let rows = (self.menu.dragged / layout.row_height).round();
        self.menu.dragged -= rows * layout.row_height;
        if let Some(open) = self.menu.top_mut() {
            open.first_shown = layout.shown.start.saturating_add_signed(-rows as isize);
        }
    }
}

/// The whole row confirms it. A slider or a choice's two arrows lie over its right half.
fn add_row_targets(targets: &mut Vec<Target>, layout: &Layout, index: usize, item: &Item) {
    let row = layout.row(index);
    let right_half = Rect::new(Anchor::Top.of(row), row.max);
    let label = &item.label;
    match item.widget {
        Widget::Button | Widget::Note(_) => {
            targets.push(Target::button(row, label, Command::Row(index)));
        }
        Widget::Slider(share) => {
            let notches = Notches {
                track: layout.widget(index),
                current: (share * LAST_NOTCH as f32).round() as i32,
                last: LAST_NOTCH,
            };
            let command = Command::Row(index);
            targets.push(Target::button(row, label, command));
            targets.push(Target::new(
                right_half,
                label,
                Role::Slider { command, notches },
            ));
        }
        Widget::Choice(_) => {
            targets.push(Target::button(row, label, Command::Row(index)));
            let arrow_size = right_half.size() * vec2(0.5, 1.0);
            for (side, step) in [(Anchor::Left, -1), (Anchor::Right, 1)] {
                let role = Role::Button {
                    command: Command::StepRow { index, step },
                    repeats: item.row.repeats(),
                };
                let area = side.rect(side.of(right_half), arrow_size);
                targets.push(Target::new(area, label, role));
            }
        }
    }
}
