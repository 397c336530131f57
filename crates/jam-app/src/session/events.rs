//! Routing each event to the engine's own keys, the open menu or the game.

use super::{BarButton, ImageKind, Session};
use crate::Outcome;
use crate::input::{Event, Holder, PlayerAction};
use crate::load::{SongFile, SongFolder};
use crate::shell::Page;
use glam::Vec2;
use jam_clock::Seconds;
use jam_sim::{Control, Device, Input};

/// A press up to this long before game time starts to run is taken as aimed at the first beat.
const MAX_EARLY_PRESS: Seconds = Seconds(0.14);

impl Session {
    /// Acts on an event that happened at stream time `at`.
    pub(super) fn take_event(&mut self, at: Seconds, event: Event) -> Outcome {
        self.shell.is_stale = true;
        match event {
            Event::Down { control, label } => self.on_control_down(at, control, label),
            Event::Up(control) => self.on_control_up(at, control),
            Event::Gamepad(gamepad, change) => self.on_gamepad(at, gamepad, change),
            Event::Edit { edit, is_repeat } => self.on_edit(at, &edit, is_repeat),
            Event::Mouse(position) => self.on_mouse(at, self.to_screen_space(position)),
            Event::Wheel(rows) => self.shell.scroll(rows),
            Event::Touch {
                finger,
                phase,
                position,
            } => self.on_touch(at, finger, phase, self.to_screen_space(position)),
            Event::InUse(control) => self.shell.controls.device = control.device(),
            Event::Display(display) => self.shell.ui.display = display,
            Event::UnknownKey => self.shell.refuse_unknown_key(),
            Event::FocusLost => self.on_focus_lost(at),
            Event::FullScreen(on) => self.shell.saves.settings.full_screen = on,
            Event::File(file) => self.on_file(at, file),
            Event::Folder(folder) => self.on_folder(folder),
            Event::Notice(message) => self.shell.answer(message),
            Event::Link(link) => self.open_link(link),
        }
        self.follow_bar()
    }

    /// Converts a position from fractions of the window.
    fn to_screen_space(&self, position: Vec2) -> Vec2 {
        let screen = self.shell.ui.metrics.screen;
        screen.min + position * screen.size()
    }

    pub(super) fn on_control_down(&mut self, at: Seconds, control: Control, label: Option<String>) {
        let controls = &mut self.shell.controls;
        let is_repeat = controls.is_down(control);
        if is_repeat {
            return;
        }
        controls.note_down(control);
        let with_alt = controls.is_down(Control::AltLeft) || controls.is_down(Control::AltRight);
        self.shell.learn_label(control, label);

        // The engine's own keys come first, then an open menu or a text field, and then the game.
        match control {
            Control::F3 => self.shell.toggle_inside(),
            Control::F12 => self.image_requests.push(ImageKind::Screenshot),
            Control::F11 => self.shell.toggle_full_screen(),
            Control::Enter | Control::NumpadEnter if with_alt => self.shell.toggle_full_screen(),
            Control::MouseLeft => self.on_click(at),
            _ if self.is_rehearsal_key(control) => self.press_bar(BarButton::Rehearse),
            _ if self.shell.is_open() => self.shell.press(at, control),
            _ if self.playback.is_some() => self.press_bar_control(at, control),
            _ if self.shell.typing.is_some() => self.press_while_typing(at, control),
            Control::Escape | Control::PadStart => self.open_page(at, Page::Pause),
            _ => self.press_control(at, Holder::Control(control), control),
        }
    }

    pub(super) fn on_control_up(&mut self, at: Seconds, control: Control) {
        self.shell.controls.note_up(control);
        if control == Control::MouseLeft {
            self.on_click_end(at);
        }
        self.release(at, Holder::Control(control));
    }

    /// Makes a tap of each finger that has been down too long to be a swipe.
    pub(super) fn tap_resting_fingers(&mut self, now: Seconds) {
        let can_swipe = self.shell.controls.bindings.has_swipes();
        while let Some(tap) = self.gestures.take_resting_tap(now, can_swipe) {
            self.press_control(tap.landed_at, Holder::Finger(tap.finger), tap.control);
        }
    }

    fn on_focus_lost(&mut self, at: Seconds) {
        self.shell.controls.forget(Device::Keyboard);
        self.release_everything();
        self.interrupt(at);
    }

    fn on_folder(&mut self, folder: SongFolder) {
        if self.shell.info.own_library && self.is_played() && !self.is_loading() {
            self.choose_folder(folder);
        }
    }

    fn on_file(&mut self, at: Seconds, file: SongFile) {
        if file.is_replay() {
            return self.open_replay_file(&file);
        }
        if self.shell.info.own_library && file.path.is_dir() {
            return self.on_folder(SongFolder::on_disk(&file.path));
        }
        let takes_songs = self.shell.info.own_songs && self.is_played() && !self.is_loading();
        if !takes_songs {
            let refusal = format!("{} is not a replay. Those end in .json.", file.name());
            return self.shell.answer(refusal);
        }
        let has_opened = self.shell.begin_song(file);
        if has_opened {
            self.open_page(at, Page::Song);
        }
    }

    /// Presses the actions that `control` is bound to, until `holder` lets go.
    pub(super) fn press_control(&mut self, at: Seconds, holder: Holder, control: Control) {
        if self.playback.is_some() || self.shell.typing.is_some() || !self.shell.ui.gate.admit(at) {
            return;
        }
        let Some((player, layout)) = self.player_of_press(at, holder, control) else {
            return;
        };
        for pressed in self.shell.controls.press(holder, control, player, layout) {
            self.press_action(at, holder, pressed);
        }
    }

    /// Presses the action of an on-screen button, until `holder` lets go.
    pub(super) fn press_button(&mut self, at: Seconds, holder: Holder, action: usize) {
        if !self.shell.ui.gate.admit(at) {
            return;
        }
        let player = self.player_of_button(at, holder);
        let pressed = PlayerAction { player, action };
        self.shell.controls.hold(holder, pressed);
        self.press_action(at, holder, pressed);
    }

    fn press_action(&mut self, at: Seconds, holder: Holder, pressed: PlayerAction) {
        match self.time_of_press(at) {
            Some(time) => self.send_press(time, pressed),
            None => self.hold_early(holder, pressed),
        }
    }

    /// The game time of a press at stream time `at`. `None` if it only taps along to a count-in.
    fn time_of_press(&self, at: Seconds) -> Option<Seconds> {
        // Just after a resume, game time has not started to run. A press then is judged as early.
        let early_by = match self.transport.runs_from() {
            Some(start) => (start.to_seconds() - at).max(Seconds(0.0)),
            None => Seconds(0.0),
        };
        if early_by > MAX_EARLY_PRESS && self.shell.is_counting_in() {
            return None;
        }
        Some(self.transport.time_at(at) - early_by.min(MAX_EARLY_PRESS) * self.transport.speed)
    }

    /// Releases the actions that only `holder` holds.
    pub(super) fn release(&mut self, at: Seconds, holder: Holder) {
        let time = self.transport.time_at(at);
        for action in self.shell.controls.release(holder) {
            // A hand that has held a turn for seconds has not been resting.
            self.shell.ui.gate.note_busy(at);
            self.send_release(time, action);
        }
    }

    /// Releases every action and centres the sticks, for when the game will not see that happen.
    pub(super) fn release_everything(&mut self) {
        self.release_players(|_| true);
        self.gestures.clear();
        self.shell.ui.pointers.turn_page();
    }

    pub(super) fn send_press(&mut self, time: Seconds, pressed: PlayerAction) {
        self.send(
            time,
            self.game.press_input(pressed.action).by(pressed.player),
        );
    }

    pub(super) fn send_release(&mut self, time: Seconds, released: PlayerAction) {
        self.send(
            time,
            self.game.release_input(released.action).by(released.player),
        );
    }

    pub(super) fn send_pointer(&mut self, at: Seconds, position: Vec2) {
        let position = self.to_games_screen(position);
        // Whole numbers keep recordings small.
        self.send(self.transport.time_at(at), Input::pointer(position.round()));
    }

    /// Gives the rules the player's input, at game time `time`. A bot's game or a replay gets none.
    pub(super) fn send(&mut self, time: Seconds, input: Input) {
        if !self.is_played() {
            return;
        }
        match &mut self.loading {
            Some(loading) => loading.early_inputs.push(input),
            // No ear tells one sample from the next, and whole ones keep recordings small.
            None => self.game.send(time.to_frames().to_seconds(), input),
        }
    }
}
