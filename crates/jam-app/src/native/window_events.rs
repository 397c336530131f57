//! Translating winit's events into ours.

use super::text_keys::KeyPress;
use crate::input::{Edit, Event, FingerPhase};
use crate::load::SongFile;
use glam::{UVec2, Vec2, vec2};
use jam_sim::Control;
use winit::dpi::PhysicalPosition;
use winit::event::{
    ElementState, Ime, KeyEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent,
};
use winit::keyboard::{ModifiersState, PhysicalKey};

/// How many pixels of scrolling on a touchpad count as one row of a menu.
const PIXELS_PER_ROW: f32 = 40.0;

/// Translates events, and remembers what that needs of earlier ones.
pub(super) struct Translator {
    /// In pixels.
    pub window_size: UVec2,
    has_focus: bool,
    modifiers: ModifiersState,
    /// Scrolling that has not yet added up to a whole row.
    scrolled_rows: f32,
}

impl Translator {
    pub fn new() -> Self {
        Self {
            window_size: UVec2::ONE,
            has_focus: false,
            modifiers: ModifiersState::empty(),
            scrolled_rows: 0.0,
        }
    }

    /// What `event` would do to a text. A key gives this besides its press.
    pub fn edit(&mut self, event: &WindowEvent) -> Option<Event> {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                None
            }
            WindowEvent::Ime(Ime::Preedit(text, _)) => {
                Some(Event::edit(Edit::Compose(text.clone())))
            }
            WindowEvent::Ime(Ime::Commit(text)) => Some(Event::edit(Edit::Insert(text.clone()))),
            WindowEvent::Ime(Ime::Disabled) => Some(Event::edit(Edit::Compose(String::new()))),
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } if event.state.is_pressed() => {
                let press = KeyPress {
                    key: &event.logical_key,
                    position: event.physical_key,
                    text: event.text.as_deref(),
                    modifiers: self.modifiers,
                };
                Some(Event::Edit {
                    edit: press.edit(cfg!(target_os = "macos"))?,
                    is_repeat: event.repeat,
                })
            }
            _ => None,
        }
    }

    /// Returns `None` for an event that a game has no use for.
    pub fn translate(&mut self, event: WindowEvent) -> Option<Event> {
        match event {
            WindowEvent::KeyboardInput {
                event,
                is_synthetic,
                ..
            } => key(&event, is_synthetic),
            WindowEvent::MouseInput { button, state, .. } => mouse_button(button, state),
            WindowEvent::CursorMoved { position, .. } => {
                Some(Event::Mouse(self.fraction_of_window(position)))
            }
            WindowEvent::MouseWheel { delta, .. } => self.wheel(delta),
            WindowEvent::Touch(touch) => Some(self.touch(touch)),
            WindowEvent::Focused(has_focus) => self.focus(has_focus),
            WindowEvent::DroppedFile(path) => Some(Event::File(SongFile::on_disk(path))),
            _ => None,
        }
    }

    fn fraction_of_window(&self, position: PhysicalPosition<f64>) -> Vec2 {
        let size = self.window_size.max(UVec2::ONE).as_vec2();
        vec2(position.x as f32, position.y as f32) / size
    }

    fn wheel(&mut self, delta: MouseScrollDelta) -> Option<Event> {
        let rows_up = match delta {
            MouseScrollDelta::LineDelta(_, rows) => rows,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_ROW,
        };
        self.scrolled_rows -= rows_up;
        let whole_rows = self.scrolled_rows.trunc();
        self.scrolled_rows -= whole_rows;
        if whole_rows == 0.0 {
            return None;
        }
        Some(Event::Wheel(whole_rows as i32))
    }

    fn touch(&self, touch: Touch) -> Event {
        let phase = match touch.phase {
            TouchPhase::Started => FingerPhase::Down,
            TouchPhase::Moved => FingerPhase::Moved,
            TouchPhase::Ended => FingerPhase::Up,
            TouchPhase::Cancelled => FingerPhase::Cancelled,
        };
        Event::Touch {
            finger: touch.id,
            phase,
            position: self.fraction_of_window(touch.location),
        }
    }

    fn focus(&mut self, has_focus: bool) -> Option<Event> {
        // As the window opens, macOS reports the loss of a focus that it never had.
        let is_lost = self.has_focus && !has_focus;
        self.has_focus = has_focus;
        is_lost.then_some(Event::FocusLost)
    }
}

fn key(event: &KeyEvent, is_synthetic: bool) -> Option<Event> {
    // winit makes up a press for each key that is down when the focus comes, such as Alt+Tab's Tab.
    let is_made_up_press = is_synthetic && event.state.is_pressed();
    if event.repeat || is_made_up_press {
        return None;
    }
    let unknown = event.state.is_pressed().then_some(Event::UnknownKey);
    let PhysicalKey::Code(code) = event.physical_key else {
        return unknown;
    };
    // winit and we both name keys as a browser does: "KeyW", "ArrowUp".
    let Some(control) = Control::from_name(&format!("{code:?}")) else {
        return unknown;
    };
    Some(match event.state {
        ElementState::Pressed => Event::Down {
            control,
            label: event.logical_key.to_text().map(str::to_owned),
        },
        ElementState::Released => Event::Up(control),
    })
}

fn mouse_button(button: MouseButton, state: ElementState) -> Option<Event> {
    let control = match button {
        MouseButton::Left => Control::MouseLeft,
        MouseButton::Right => Control::MouseRight,
        MouseButton::Middle => Control::MouseMiddle,
        _ => return None,
    };
    Some(match state {
        ElementState::Pressed => Event::down(control),
        ElementState::Released => Event::Up(control),
    })
}
