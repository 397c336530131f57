//! Routing a platform's events to the engine's keys, the open menu or the game.

use super::{Picture, Session};
use crate::input::{Edge, Event, Finger, Holder};
use crate::shell::Page;
use glam::Vec2;
use jam_clock::Seconds;
use jam_sim::{Control, Device, Input};

/// A press this long before a count-in ends is aimed at the game's first beat.
const EAGER: Seconds = Seconds(0.14);
/// The share of a stick's travel that counts as none.
const DEAD_ZONE: f32 = 0.2;

impl Session {
    pub(super) fn take_event(&mut self, at: Seconds, event: Event) {
        self.shell.is_stale = true;
        let screen = self.shell.screen;
        let place = |share: Vec2| screen.min + share * screen.size();
        match event {
            Event::Down(control, label) => self.control_down(at, control, label),
            Event::Up(control) => {
                self.shell.controls.note_up(control);
                self.release(at, Holder::Control(control));
            }
            Event::Stick(stick) => {
                for (control, is_down) in self.shell.controls.stick_changes(stick) {
                    self.take_event(
                        at,
                        if is_down {
                            Event::Down(control, None)
                        } else {
                            Event::Up(control)
                        },
                    );
                }
                let push = ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).max(0.0);
                if !self.shell.is_open() {
                    self.send(
                        self.transport.time_at(at),
                        Input::stick((stick.normalize_or_zero() * push * 64.0).round() / 64.0),
                    );
                }
            }
            Event::Mouse(share) => {
                self.shell.point(
                    place(share),
                    self.shell.controls.is_down(Control::MouseLeft),
                );
                if !self.shell.is_open() {
                    self.send(
                        self.transport.time_at(at),
                        Input::pointer(place(share).round()),
                    );
                }
            }
            Event::Wheel(rows) => self.shell.scroll(rows),
            Event::Touch(id, finger, share) => self.touch(at, id, finger, place(share)),
            Event::FocusLost => {
                self.shell.controls.forget(Device::Keyboard);
                self.let_go();
                self.interrupt(at);
            }
            Event::GamepadLost => {
                self.shell.controls.forget(Device::Gamepad);
                if self.shell.controls.device == Device::Gamepad {
                    self.shell.controls.device = Device::Keyboard;
                    self.let_go();
                    self.interrupt(at);
                }
            }
            Event::FullScreen(on) => self.shell.saves.settings.full_screen = on,
            Event::File(file)
                if self.shell.info.own_songs
                    && self.flags.is_played()
                    && self.loading.is_none() =>
            {
                if self.shell.begin_song(file) {
                    self.open(at, Page::Song);
                }
            }
            Event::File(_) => {}
            Event::Notice(message) => self.shell.tell(message),
        }
    }

    fn control_down(&mut self, at: Seconds, control: Control, label: Option<String>) {
        if !self.shell.controls.note_down(control) {
            return;
        }
        self.shell.learn_label(control, label);
        let with_alt = [Control::AltLeft, Control::AltRight]
            .into_iter()
            .any(|alt| self.shell.controls.is_down(alt));
        match control {
            Control::F3 => self.shell.toggle_inside(),
            Control::F12 => self.pictures.push(Picture::Screenshot),
            Control::F11 => self.shell.toggle_full_screen(),
            Control::Enter | Control::NumpadEnter if with_alt => self.shell.toggle_full_screen(),
            _ if self.shell.is_open() => self.shell.press(at, control),
            Control::Escape | Control::PadStart => self.open(at, Page::Pause),
            _ => {
                let button = self
                    .shell
                    .controls
                    .button_at(self.shell.pointer)
                    .filter(|_| control == Control::MouseLeft);
                self.press(at, Holder::Control(control), button, control);
            }
        }
    }

    fn touch(&mut self, at: Seconds, id: u64, finger: Finger, place: Vec2) {
        self.shell.controls.device = Device::Touch;
        let holder = Holder::Finger(id);
        if self.shell.is_open() {
            self.shell.point(place, finger == Finger::Moved);
            if finger == Finger::Down {
                self.shell.press(at, Control::Tap);
            }
            return;
        }
        if finger == Finger::Down && self.shell.pause_button().contains(place) {
            return self.open(at, Page::Pause);
        }
        self.send(self.transport.time_at(at), Input::pointer(place.round()));
        let (held, button) = (
            self.shell.controls.held_by(holder),
            self.shell.controls.button_at(place),
        );
        // A finger that landed on a button can slide to another.
        if finger != Finger::Up
            && button.is_some()
            && button != held
            && (finger == Finger::Down || held.is_some())
        {
            self.release(at, holder);
            return self.press(at, holder, button, Control::Tap);
        }
        if let Some((gesture, landed)) = self.gestures.touch(id, finger, place, at) {
            self.press(landed, holder, None, gesture);
        }
        if finger == Finger::Up {
            self.release(at, holder);
        }
    }

    pub(super) fn take_rested_fingers(&mut self, now: Seconds) {
        while let Some((id, landed)) = self.gestures.rested(now) {
            self.press(landed, Holder::Finger(id), None, Control::Tap);
        }
    }

    /// Presses the action of an on-screen `button`, or else those that `control` is bound to.
    fn press(&mut self, at: Seconds, holder: Holder, button: Option<usize>, control: Control) {
        let early = self.transport.runs_from().map_or(Seconds(0.0), |from| {
            (from.to_seconds() - at).max(Seconds(0.0))
        });
        if early > EAGER && self.shell.is_counting_in() {
            return;
        }
        let edges = match button {
            Some(action) => vec![self.shell.controls.hold(holder, action)],
            None => self.shell.controls.press(holder, control),
        };
        self.send_edges(self.transport.time_at(at) - early.min(EAGER), edges);
    }

    fn release(&mut self, at: Seconds, holder: Holder) {
        let edges = self.shell.controls.release(holder);
        self.send_edges(self.transport.time_at(at), edges);
    }

    pub(super) fn send_edges(&mut self, time: Seconds, edges: impl IntoIterator<Item = Edge>) {
        for (index, is_press) in edges {
            self.send(time, self.game.edge(index, is_press));
        }
    }

    /// Passes on what the player does. A bot's game and a replay take nothing from them.
    pub(super) fn send(&mut self, time: Seconds, input: Input) {
        match &mut self.loading {
            _ if !self.flags.is_played() => {}
            Some(loading) => loading.inputs.push(input),
            None => self.game.send(time, input),
        }
    }
}
