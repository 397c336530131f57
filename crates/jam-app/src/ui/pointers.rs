//! Which target each press belongs to, and when it acts.
//!
//! A press *grabs* the target on which it begins, and can act on no other. Positions are in screen
//! space, and times are stream times. `point` is always the length of a point in screen space.

use super::target::{Command, Role, Target};
use glam::Vec2;
use jam_clock::Seconds;

/// How far a resting thumb rolls, in points. A press may leave its button by as much.
const JITTER: f32 = 12.0;
/// A finger that travels this many points is dragging, even within a large button.
const DRAG_DISTANCE: f32 = 44.0;
/// A press this soon after the last, and within [`DOUBLE_DISTANCE`] points of it, is its double.
pub(crate) const DOUBLE_PRESS: Seconds = Seconds(0.4);
const DOUBLE_DISTANCE: f32 = 30.0;
/// How long a press is held before it repeats, and then the time between two repeats.
const REPEAT_DELAY: Seconds = Seconds(0.4);
const REPEAT_INTERVAL: Seconds = Seconds(0.07);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pointer {
    Mouse,
    Finger(u64),
}

/// What comes of a pointer's event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Effect {
    /// The press began on no target.
    Missed,
    /// The press began on a button or a slider, which has not acted yet.
    Grabbed(Command),
    Fired {
        command: Command,
        began_at: Seconds,
    },
    /// A slider has moved from one notch to another.
    Slid {
        command: Command,
        from: i32,
        to: i32,
    },
    /// The pointer now holds this action, in place of any other.
    Held(usize),
    /// A press that has given up its widget has moved this far down. That scrolls a list.
    Dragged(f32),
}

/// The timer of a held press that repeats.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Repeat {
    next_at: Seconds,
}

impl Repeat {
    pub fn new(pressed_at: Seconds) -> Self {
        Self {
            next_at: pressed_at + REPEAT_DELAY,
        }
    }

    /// Whether a repeat is due. A slow step gets only one, so that the value cannot leap.
    pub fn take_due(&mut self, now: Seconds) -> bool {
        let is_due = now >= self.next_at;
        if is_due {
            self.next_at = now + REPEAT_INTERVAL;
        }
        is_due
    }
}

#[derive(Clone, Debug)]
enum Grip {
    /// The widget will act if the press ends now.
    Armed(Repeat),
    /// The button has acted already, and goes on doing so.
    Repeating(Repeat),
    Sliding {
        notch: i32,
    },
    /// It holds a play area. It may slide to those of these actions, which were there as it began.
    Playing {
        reachable: Vec<usize>,
    },
    /// It has left its widget, which will not act. `y` is how far it has been followed.
    Dragging {
        y: f32,
    },
}

/// A press that has not ended.
#[derive(Debug)]
struct Grab {
    pointer: Pointer,
    target: Target,
    start: Vec2,
    began_at: Seconds,
    grip: Grip,
}

/// The latest press that made a button act.
#[derive(Debug)]
struct LastFired {
    /// `None` once its page has gone.
    button: Option<Target>,
    position: Vec2,
    at: Seconds,
}

#[derive(Debug, Default)]
pub(crate) struct Pointers {
    grabs: Vec<Grab>,
    last_fired: Option<LastFired>,
}

/// An event of a pointer, and the screen on which it happens.
pub(crate) struct PointerEvent<'a> {
    pub pointer: Pointer,
    pub position: Vec2,
    pub at: Seconds,
    /// From the bottom to the top.
    pub targets: &'a [Target],
    pub point: f32,
}

impl PointerEvent<'_> {
    /// The topmost target that the pointer is on.
    pub fn target_under(&self) -> Option<&Target> {
        self.targets.iter().rfind(|target| {
            let is_for_fingers =
                matches!(target.role, Role::Play { takes_mouse, .. } if !takes_mouse);
            let ignores_it = is_for_fingers && self.pointer == Pointer::Mouse;
            target.area.contains(self.position) && !ignores_it
        })
    }

    fn still_shows(&self, widget: &Target) -> bool {
        self.targets
            .iter()
            .any(|other| other.is_same_widget(widget))
    }
}

/// The action of a play area that allows sliding.
fn sliding_action(target: &Target) -> Option<usize> {
    match target.role {
        Role::Play { action, slides, .. } if slides => Some(action),
        _ => None,
    }
}

impl Pointers {
    pub fn press(&mut self, event: &PointerEvent) -> Option<Effect> {
        self.cancel(event.pointer);
        if self.is_stray_double(event) {
            return None;
        }
        let Some(target) = event.target_under() else {
            return Some(Effect::Missed);
        };
        let mut grab = Grab {
            pointer: event.pointer,
            target: target.clone(),
            start: event.position,
            began_at: event.at,
            grip: Grip::Armed(Repeat::new(event.at)),
        };
        let effect = match target.role {
            Role::Cover => return None,
            Role::Button { command, .. } => Effect::Grabbed(command),
            Role::Slider { command, .. } => {
                // A knob can follow only one pointer.
                self.grabs.retain(|old| !old.target.is_same_widget(target));
                Effect::Grabbed(command)
            }
            Role::Play { action, .. } => {
                let reachable = event.targets.iter().filter_map(sliding_action).collect();
                grab.grip = Grip::Playing { reachable };
                Effect::Held(action)
            }
        };
        self.grabs.push(grab);
        Some(effect)
    }

    pub fn move_to(&mut self, event: &PointerEvent) -> Option<Effect> {
        let index = self.index_of(event.pointer)?;
        self.grabs[index].follow(event)
    }

    pub fn release(&mut self, event: &PointerEvent) -> Option<Effect> {
        let index = self.index_of(event.pointer)?;
        let mut grab = self.grabs.remove(index);
        let is_playing = matches!(grab.grip, Grip::Playing { .. });
        if is_playing || !event.still_shows(&grab.target) {
            return None;
        }
        // A quick flick may report no move before its end.
        let last_move = grab.follow(event);
        if !matches!(grab.grip, Grip::Armed(_)) {
            return last_move;
        }
        let Role::Button { command, .. } = grab.target.role else {
            // A tap on a slider's track sends the knob there.
            return grab.slide_to(grab.start);
        };

        // Of two thumbs on two buttons, only the first to lift counts.
        self.grabs.retain(|other| other.target.command().is_none());
        self.last_fired = Some(LastFired {
            button: Some(grab.target),
            position: event.position,
            at: event.at,
        });
        let began_at = grab.began_at;
        Some(Effect::Fired { command, began_at })
    }

    /// Ends a pointer's press with no effect.
    pub fn cancel(&mut self, pointer: Pointer) {
        self.grabs.retain(|grab| grab.pointer != pointer);
    }

    /// Ends every press with no effect, because another page or scene has opened under it.
    pub fn turn_page(&mut self) {
        self.grabs.clear();
        if let Some(last) = &mut self.last_fired {
            last.button = None;
        }
    }

    /// Fires a held button that repeats, if that is due.
    pub fn take_repeat(&mut self, now: Seconds) -> Option<Effect> {
        for grab in &mut self.grabs {
            if let Role::Button { command, repeats } = grab.target.role
                && repeats
                && let Grip::Armed(mut repeat) | Grip::Repeating(mut repeat) = grab.grip
                && repeat.take_due(now)
            {
                grab.grip = Grip::Repeating(repeat);
                let began_at = grab.began_at;
                return Some(Effect::Fired { command, began_at });
            }
        }
        None
    }

    /// Whether `widget` should look pressed.
    pub fn is_pressing(&self, widget: &Target) -> bool {
        self.grabs.iter().any(|grab| {
            let has_left = matches!(grab.grip, Grip::Dragging { .. });
            grab.target.is_same_widget(widget) && !has_left
        })
    }

    fn index_of(&self, pointer: Pointer) -> Option<usize> {
        self.grabs.iter().position(|grab| grab.pointer == pointer)
    }

    /// Whether a press is the second half of a double tap, and lands on something that has taken the
    /// place of the first half's button.
    fn is_stray_double(&self, event: &PointerEvent) -> bool {
        let Some(last) = &self.last_fired else {
            return false;
        };
        let is_soon = event.at - last.at < DOUBLE_PRESS;
        let is_near = event.position.distance(last.position) < DOUBLE_DISTANCE * event.point;
        let is_on_same_button = match (&last.button, event.target_under()) {
            (Some(button), Some(target)) => button.is_same_widget(target),
            _ => false,
        };
        is_soon && is_near && !is_on_same_button
    }
}

impl Grab {
    /// Follows the pointer to where it is now.
    fn follow(&mut self, event: &PointerEvent) -> Option<Effect> {
        match self.grip {
            Grip::Armed(_) if self.starts_to_slide(event) => self.slide_to(event.position),
            Grip::Armed(_) | Grip::Repeating(_) if self.has_left(event) => {
                self.drag_from(self.start.y, event.position)
            }
            Grip::Armed(_) | Grip::Repeating(_) => None,
            Grip::Sliding { .. } => self.slide_to(event.position),
            Grip::Playing { .. } => self.slide_to_next_area(event),
            Grip::Dragging { y } => self.drag_from(y, event.position),
        }
    }

    /// A finger on a slider may mean to scroll, so it must first move sideways.
    fn starts_to_slide(&self, event: &PointerEvent) -> bool {
        let moved = (event.position - self.start).abs();
        let is_sideways = moved.x > JITTER * event.point && moved.x > moved.y;
        let is_slider = matches!(self.target.role, Role::Slider { .. });
        is_slider && (is_sideways || self.pointer == Pointer::Mouse)
    }

    fn has_left(&self, event: &PointerEvent) -> bool {
        let reach = self.target.area.grown(JITTER * event.point);
        let is_far = event.position.distance(self.start) > DRAG_DISTANCE * event.point;
        !reach.contains(event.position) || (is_far && self.pointer != Pointer::Mouse)
    }

    fn drag_from(&mut self, y: f32, position: Vec2) -> Option<Effect> {
        self.grip = Grip::Dragging { y: position.y };
        Some(Effect::Dragged(position.y - y))
    }

    fn slide_to(&mut self, position: Vec2) -> Option<Effect> {
        let Role::Slider { command, notches } = self.target.role else {
            return None;
        };
        let from = match self.grip {
            Grip::Sliding { notch } => notch,
            _ => notches.current,
        };
        let to = notches.nearest(position);
        self.grip = Grip::Sliding { notch: to };
        (to != from).then_some(Effect::Slid { command, from, to })
    }

    /// Hands a finger that has left its play area to the next, if both allow sliding.
    fn slide_to_next_area(&mut self, event: &PointerEvent) -> Option<Effect> {
        let Grip::Playing { reachable } = &self.grip else {
            return None;
        };
        let held_action = sliding_action(&self.target)?;
        if self.pointer == Pointer::Mouse || self.target.area.contains(event.position) {
            return None;
        }
        let next = event.target_under()?;
        let action = sliding_action(next).filter(|action| reachable.contains(action))?;
        self.target = next.clone();
        (action != held_action).then_some(Effect::Held(action))
    }
}
