//! What can be pressed in one frame. Areas are in screen space, and an action is its index.

use crate::session::BarButton;
use glam::Vec2;
use jam_draw::Rect;

/// What a button or a slider does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    /// Presses and releases one of the game's actions.
    Action(usize),
    /// Presses one of two actions, once for each notch that a slider moves.
    Nudge { less: usize, more: usize },
    /// Opens the engine's menu.
    OpenMenu,
    /// Presses the key of the on-screen keyboard that has this index.
    Key(usize),
    /// Confirms or slides the row of the menu's page that has this index.
    Row(usize),
    /// Steps that row's value down (-1) or up (1).
    StepRow { index: usize, step: i32 },
    /// Works the bar of a replay or a rehearsal.
    Bar(BarButton),
}

/// The places at which a slider's knob can stand. They are counted from 0 at the left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Notches {
    pub track: Rect,
    pub current: i32,
    pub last: i32,
}

impl Notches {
    /// The notch that is nearest to `position`.
    pub fn nearest(&self, position: Vec2) -> i32 {
        let share = (position.x - self.track.min.x) / self.track.size().x;
        (share.clamp(0.0, 1.0) * self.last as f32).round() as i32
    }
}

/// How a target answers a press.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// Acts as the press ends. One that `repeats` also acts again and again while it is held.
    Button { command: Command, repeats: bool },
    /// Follows the press sideways.
    Slider { command: Command, notches: Notches },
    /// Part of the game's controls. It holds an action from the moment that the press begins.
    Play {
        action: usize,
        /// Whether a finger can slide between this and others that allow it.
        slides: bool,
        takes_mouse: bool,
    },
    /// Does nothing, and keeps the press from what lies under it.
    Cover,
}

/// An area that can be pressed.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub area: Rect,
    /// What it says. This also tells it from others that have the same command.
    pub label: String,
    pub role: Role,
}

impl Target {
    pub fn button(area: Rect, label: &str, command: Command) -> Self {
        let role = Role::Button {
            command,
            repeats: false,
        };
        Self::new(area, label, role)
    }

    pub fn cover(area: Rect) -> Self {
        Self::new(area, "", Role::Cover)
    }

    pub fn new(area: Rect, label: &str, role: Role) -> Self {
        Self {
            area,
            label: label.to_owned(),
            role,
        }
    }

    /// What it does, if it is a button or a slider.
    pub fn command(&self) -> Option<Command> {
        match self.role {
            Role::Button { command, .. } | Role::Slider { command, .. } => Some(command),
            Role::Play { .. } | Role::Cover => None,
        }
    }

    /// Whether the two are one widget, perhaps in different frames and places. A slider's label may
    /// show its value, so only a button's label counts.
    pub fn is_same_widget(&self, other: &Self) -> bool {
        let is_slider = matches!(self.role, Role::Slider { .. });
        self.command() == other.command() && (is_slider || self.label == other.label)
    }
}

/// The targets that a frame has declared.
#[derive(Debug, Default)]
pub(crate) struct FrameTargets {
    /// From the bottom to the top.
    pub targets: Vec<Target>,
    /// Where the text field that is being edited is.
    pub text_field: Option<Rect>,
    /// Whether the game has a widget that was too faint to be pressed.
    has_hidden_widget: bool,
}

impl FrameTargets {
    pub fn clear(&mut self) {
        self.targets.clear();
        self.text_field = None;
        self.has_hidden_widget = false;
    }

    /// Adds a widget if it `is_visible`.
    pub fn add_widget(&mut self, target: Target, is_visible: bool) {
        if is_visible {
            self.targets.push(target);
        } else {
            self.has_hidden_widget = true;
        }
    }

    /// Takes away the widgets so far, because something has been drawn over all of them.
    pub fn hide_widgets(&mut self) {
        self.has_hidden_widget |= self.has_widget();
        self.targets.retain(|target| target.command().is_none());
    }

    /// Whether the player can see what there is to press. A screen with no widget at all is shown.
    pub fn is_shown(&self) -> bool {
        self.has_widget() || !self.has_hidden_widget
    }

    fn has_widget(&self) -> bool {
        self.targets.iter().any(|target| target.command().is_some())
    }
}
