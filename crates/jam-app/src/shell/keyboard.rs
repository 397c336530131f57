//! The on-screen keyboard, for a gamepad, and for a finger where the platform has no keyboard.

use super::Shell;
use super::typing::FieldContent;
use crate::input::{Controls, Edit, Motion};
use crate::ui::{Command, Repeat, Target};
use glam::{IVec2, Vec2, ivec2, vec2};
use jam_clock::Seconds;
use jam_draw::{Anchor, Canvas, Rect};
use jam_sim::{Control, Device, TextEnd};

const COLUMNS: i32 = 10;
/// Four rows of characters, and then the [`COMMANDS`].
const ROWS: i32 = 5;
/// The characters of each page, row by row. They are in the alphabet's order, which is the same in
/// every country.
const PAGES: [&str; 2] = [
    "1234567890abcdefghijklmnopqrstuvwxyz-'.!",
    "àáâãäåæçèéêëìíîïñòóôõöøùúûüýß?,:&+_@#()/",
];
/// The bottom row. Each is two columns wide, and has a button of its own.
const COMMANDS: [(Key, Control); 5] = [
    (Key::Shift, Control::PadNorth),
    (Key::NextPage, Control::BumperRight),
    (Key::Character(' '), Control::PadWest),
    (Key::Delete, Control::PadEast),
    (Key::Done, Control::PadStart),
];

/// A key with the gap around it, unless the screen is too narrow or a finger needs more.
const KEY_SIZE: Vec2 = vec2(76.0, 56.0);
const GAP: f32 = 3.0;
/// Around the keys, and around the whole panel.
const MARGIN: f32 = 12.0;
const LABEL_SIZE: f32 = 27.0;
const SMALL_LABEL_SIZE: f32 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Key {
    Character(char),
    Shift,
    NextPage,
    Delete,
    Done,
}

/// What a key does to the field.
pub(crate) enum KeyEffect {
    Edit(Edit),
    End(TextEnd),
}

pub(crate) struct ScreenKeyboard {
    /// The column and the row of the selected key.
    cursor: IVec2,
    page: usize,
    /// Whether the next letter is a capital.
    is_shifted: bool,
    /// The control that goes on acting while it is down.
    held: Option<(Control, Repeat)>,
}

impl Default for ScreenKeyboard {
    /// On the capital A.
    fn default() -> Self {
        Self {
            cursor: ivec2(0, 1),
            page: 0,
            is_shifted: true,
            held: None,
        }
    }
}

/// What the keys do.
impl ScreenKeyboard {
    /// Takes a control that was pressed at stream time `at`. Only a gamepad's do anything.
    pub fn press(&mut self, at: Seconds, control: Control) -> Option<KeyEffect> {
        let repeats = direction_of(control).is_some() || control == Control::PadEast;
        self.held = repeats.then(|| (control, Repeat::new(at)));
        self.act(control)
    }

    /// Acts again for the control that is held, if that is due.
    pub fn repeat(&mut self, now: Seconds, controls: &Controls) -> Option<KeyEffect> {
        self.held
            .take_if(|(control, _)| !controls.is_down(*control));
        let (control, repeat) = self.held.as_mut()?;
        let control = *control;
        repeat.take_due(now).then(|| self.act(control))?
    }

    /// Takes a tap on the key with this index, which counts the columns row by row.
    pub fn tap(&mut self, index: usize) -> Option<KeyEffect> {
        self.cursor = ivec2(index as i32 % COLUMNS, index as i32 / COLUMNS);
        self.strike(self.key_at(self.cursor))
    }

    fn act(&mut self, control: Control) -> Option<KeyEffect> {
        if let Some(direction) = direction_of(control) {
            let step = direction * ivec2(width_of_keys(self.cursor.y), 1);
            self.cursor = (self.cursor + step).rem_euclid(ivec2(COLUMNS, ROWS));
            return None;
        }
        match control {
            Control::PadSouth => self.strike(self.key_at(self.cursor)),
            Control::PadSelect => Some(KeyEffect::End(TextEnd::Cancelled)),
            _ => {
                let (key, _) = COMMANDS
                    .into_iter()
                    .find(|&(_, button)| button == control)?;
                self.strike(key)
            }
        }
    }

    fn strike(&mut self, key: Key) -> Option<KeyEffect> {
        match key {
            Key::Character(character) => {
                // As in a name, each word starts with a capital.
                self.is_shifted = character == ' ';
                return Some(KeyEffect::Edit(Edit::Insert(character.into())));
            }
            Key::Delete => return Some(KeyEffect::Edit(Edit::Delete(Motion::Left))),
            Key::Done => return Some(KeyEffect::End(TextEnd::Confirmed)),
            Key::Shift => self.is_shifted = !self.is_shifted,
            Key::NextPage => self.page = (self.page + 1) % PAGES.len(),
        }
        None
    }

    fn key_at(&self, place: IVec2) -> Key {
        let index = (place.y * COLUMNS + place.x) as usize;
        let Some(small) = PAGES[self.page].chars().nth(index) else {
            return COMMANDS[place.x as usize / 2].0;
        };
        // The capital of ß is two letters.
        let capital = small.to_uppercase().to_string().parse().unwrap_or(small);
        Key::Character(if self.is_shifted { capital } else { small })
    }

    fn label_of(&self, key: Key) -> String {
        match key {
            Key::Character(' ') => "Space".into(),
            Key::Character(character) => character.into(),
            Key::Shift => "Shift".into(),
            Key::NextPage if self.page == 0 => "àé?".into(),
            Key::NextPage => "abc".into(),
            Key::Delete => "Delete".into(),
            Key::Done => "Done".into(),
        }
    }
}

/// How many columns each key of a row takes.
fn width_of_keys(row: i32) -> i32 {
    if row == ROWS - 1 { 2 } else { 1 }
}

fn direction_of(control: Control) -> Option<IVec2> {
    match control {
        Control::PadUp | Control::StickUp => Some(IVec2::NEG_Y),
        Control::PadDown | Control::StickDown => Some(IVec2::Y),
        Control::PadLeft | Control::StickLeft => Some(IVec2::NEG_X),
        Control::PadRight | Control::StickRight => Some(IVec2::X),
        _ => None,
    }
}

/// Drawing.
impl Shell {
    /// Draws the keyboard at the bottom of the screen, if the player types with no other.
    pub(super) fn draw_keyboard(&self, canvas: &mut Canvas) {
        let Some(typing) = &self.typing else { return };
        let is_needed = match self.controls.device {
            Device::Gamepad => true,
            Device::Touch => !crate::host::HAS_TOUCH_KEYBOARD,
            _ => false,
        };
        if !is_needed {
            return;
        }

        let style = self.style();
        let room = style.metrics.safe_area.grown(-MARGIN);
        let widest_key = (room.size().x - 2.0 * MARGIN) / COLUMNS as f32;
        let mut key_size = vec2(KEY_SIZE.x.min(widest_key), KEY_SIZE.y);
        if self.controls.device == Device::Touch {
            key_size.y = key_size.y.max(style.metrics.target_size());
        }
        let keys_size = key_size * ivec2(COLUMNS, ROWS).as_vec2();
        // Below the keys is a line that says how to type and how to leave.
        let size = keys_size + 2.0 * MARGIN + vec2(0.0, 0.6 * key_size.y);
        let keys_panel = Anchor::Bottom.rect(Anchor::Bottom.of(room), size);

        // If it covers the game's field, it has the text above its keys.
        let field = self.ui.frame.borrow().text_field;
        let hides_field = field.is_none_or(|field| field.overlaps(keys_panel));
        let mut panel = keys_panel;
        if hides_field {
            panel.min.y -= key_size.y + MARGIN;
        }
        style.draw_plate(canvas, panel, style.theme.panel, 0.0);
        self.ui
            .frame
            .borrow_mut()
            .targets
            .push(Target::cover(panel));
        let inside = panel.grown(-MARGIN);
        if hides_field {
            let area = Anchor::Top.rect(Anchor::Top.of(inside), vec2(keys_size.x, key_size.y));
            self.draw_text_field(
                canvas,
                area.grown(-GAP),
                &FieldContent::of(&typing.editor, ""),
            );
        }

        for row in 0..ROWS {
            let width = width_of_keys(row);
            for column in (0..COLUMNS).step_by(width as usize) {
                let place = ivec2(column, row);
                let corner = keys_panel.min + MARGIN + key_size * place.as_vec2();
                let area = Rect::new(corner, corner + key_size * vec2(width as f32, 1.0));
                self.draw_key(canvas, &typing.keyboard, place, area);
            }
        }
        if self.controls.device == Device::Gamepad {
            let advice = "A types the marked key. Select cancels.";
            let line = style.line(advice, SMALL_LABEL_SIZE, style.quiet_color());
            style.draw_line(canvas, line, inside, Anchor::Bottom);
        }
    }

    fn draw_key(&self, canvas: &mut Canvas, keyboard: &ScreenKeyboard, place: IVec2, area: Rect) {
        let style = self.style();
        let theme = style.theme;
        let key = keyboard.key_at(place);
        let is_selected = key == keyboard.key_at(keyboard.cursor);
        let fill = if is_selected {
            theme.accent
        } else {
            theme.panel.mix(theme.text, 0.12)
        };
        let color = if is_selected { theme.panel } else { theme.text };
        // The selected key is larger, so that it is not told by colour alone.
        let cap = area.grown(if is_selected { 0.0 } else { -GAP });
        canvas.rect(cap).rounded(10.0).color(fill);

        let label = keyboard.label_of(key);
        let command = COMMANDS.into_iter().find(|&(other, _)| other == key);
        let mut label_area = cap.grown(-GAP);
        if let Some((_, button)) = command
            && self.controls.device == Device::Gamepad
        {
            let name = style.heavy_line(button.label(), 0.8 * SMALL_LABEL_SIZE, fill);
            let left = Anchor::Left.of(label_area) + vec2(GAP, 0.0);
            label_area.min.x += GAP + style.draw_key_cap(canvas, name, left, color);
        }
        let size = if command.is_some() {
            SMALL_LABEL_SIZE
        } else {
            LABEL_SIZE
        };
        style.draw_line(
            canvas,
            style.line(&label, size, color),
            label_area,
            Anchor::Center,
        );

        // With Shift or without it is one button, so that the second tap of "Aa" is no stray one.
        let command = Command::Key((place.y * COLUMNS + place.x) as usize);
        let target = Target::button(area, &label.to_lowercase(), command);
        self.ui.frame.borrow_mut().targets.push(target);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_page_fills_the_rows_above_the_commands() {
        for page in PAGES {
            assert_eq!(page.chars().count() as i32, COLUMNS * (ROWS - 1), "{page}");
        }
    }
}
