//! The buttons of the bar, their keys, and what they do.

use super::Source;
use super::rehearsing::REHEARSAL_KEY;
use super::seeking::Then;
use crate::Outcome;
use crate::session::Session;
use crate::shell::Page;
use crate::ui::{Command, Effect, Repeat};
use jam_clock::Seconds;
use jam_sim::{Control, Device, TICKS_PER_SECOND};

/// How far a replay skips.
pub(super) const SKIP_SECONDS: u64 = 5;
const SPEEDS: [f64; 6] = [0.25, 0.5, 0.75, 1.0, 1.5, 2.0];
/// The slider has a place for each of this many steps.
pub(super) const LAST_NOTCH: i32 = 1000;
/// How long the bar stays over a replay or a rehearsal that plays.
const BAR_STAYS: Seconds = Seconds(3.0);

/// Something to do with a replay or a rehearsal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BarButton {
    /// Opens the rehearsal bar, or closes it.
    Rehearse,
    PlayOrPause,
    /// By a bar in a rehearsal, and else by some seconds.
    Back,
    Forward,
    TickBack,
    TickForward,
    Slower,
    Faster,
    /// The next speed down, and after the slowest the fastest.
    NextSpeed,
    /// Drags the slider to this notch.
    Slide(i32),
    LoopFrom,
    LoopTo,
    NoLoop,
    TakeOver,
    SaveFile,
    CopyLink,
    Close,
}

/// A key that goes on seeking while it is down.
#[derive(Clone, Copy)]
pub(super) struct HeldButton {
    control: Control,
    button: BarButton,
    repeat: Repeat,
}

impl BarButton {
    const WITH_CONTROLS: [Self; 14] = [
        Self::PlayOrPause,
        Self::Back,
        Self::Forward,
        Self::TickBack,
        Self::TickForward,
        Self::Slower,
        Self::Faster,
        Self::LoopFrom,
        Self::LoopTo,
        Self::NoLoop,
        Self::TakeOver,
        Self::SaveFile,
        Self::CopyLink,
        Self::Close,
    ];

    /// What presses it. The first of each device is the one to show.
    fn controls(self) -> &'static [Control] {
        use Control::*;
        match self {
            Self::Rehearse => &[REHEARSAL_KEY],
            Self::PlayOrPause => &[Space, PadSouth],
            Self::Back => &[ArrowLeft, PadLeft, StickLeft],
            Self::Forward => &[ArrowRight, PadRight, StickRight],
            Self::TickBack => &[Comma],
            Self::TickForward => &[Period],
            Self::Slower | Self::NextSpeed => &[ArrowDown, PadDown, StickDown],
            Self::Faster => &[ArrowUp, PadUp, StickUp],
            Self::LoopFrom => &[BracketLeft, BumperLeft],
            Self::LoopTo => &[BracketRight, BumperRight],
            Self::NoLoop => &[Backspace, PadSelect],
            Self::TakeOver => &[Enter, NumpadEnter, TriggerRight],
            Self::SaveFile => &[KeyS, PadWest],
            Self::CopyLink => &[KeyL, PadNorth],
            Self::Close => &[Escape, PadEast, PadStart],
            Self::Slide(_) => &[],
        }
    }

    /// The control to show on it, for a player who is using `device`.
    pub(super) fn control_on(self, device: Device) -> Option<Control> {
        let mut controls = self.controls().iter().copied();
        controls.find(|control| control.device() == device)
    }

    fn repeats(self) -> bool {
        use BarButton::*;
        matches!(self, Back | Forward | TickBack | TickForward)
    }
}

/// Taking the player's input.
impl Session {
    /// Notes a press, for [`follow_bar`](Self::follow_bar) to carry out.
    pub(in crate::session) fn press_bar(&mut self, button: BarButton) {
        self.bar_presses.push(button);
    }

    pub(in crate::session) fn press_bar_control(&mut self, at: Seconds, control: Control) {
        let mut buttons = BarButton::WITH_CONTROLS.into_iter();
        let Some(button) = buttons.find(|button| button.controls().contains(&control)) else {
            return self.show_bar();
        };
        self.press_bar(button);
        if let Some(playback) = &mut self.playback {
            let repeat = Repeat::new(at);
            let held = HeldButton {
                control,
                button,
                repeat,
            };
            playback.held = button.repeats().then_some(held);
        }
    }

    pub(in crate::session) fn follow_effect_on_bar(&mut self, at: Seconds, effect: Effect) {
        match effect {
            Effect::Fired {
                command: Command::Bar(button),
                ..
            } => self.press_bar(button),
            Effect::Fired {
                command: Command::OpenMenu,
                ..
            } => self.open_page(at, Page::Pause),
            Effect::Slid { to, .. } => self.press_bar(BarButton::Slide(to)),
            // As on a video, the first tap on the picture only brings the bar back.
            Effect::Missed if self.is_bar_shown() => self.press_bar(BarButton::PlayOrPause),
            _ => self.show_bar(),
        }
    }

    pub(super) fn repeat_held_button(&mut self) {
        let Some(playback) = &mut self.playback else {
            return;
        };
        playback
            .held
            .take_if(|held| !self.shell.controls.is_down(held.control));
        if let Some(held) = &mut playback.held
            && playback.seek.is_none()
            && held.repeat.take_due(self.shell.now)
        {
            self.bar_presses.push(held.button);
        }
    }

    pub(in crate::session) fn show_bar(&mut self) {
        if let Some(playback) = &mut self.playback {
            playback.bar_hides_at = self.shell.now + BAR_STAYS;
        }
    }

    pub(super) fn is_bar_shown(&self) -> bool {
        let is_wanted = |playback: &super::Playback| {
            playback.is_paused || self.shell.now < playback.bar_hides_at
        };
        self.is_playback(is_wanted) && !self.shell.is_open()
    }
}

/// What the buttons do.
impl Session {
    /// Carries out what has been pressed.
    pub(in crate::session) fn follow_bar(&mut self) -> Outcome {
        for button in std::mem::take(&mut self.bar_presses) {
            self.show_bar();
            match button {
                BarButton::Rehearse if self.is_rehearsing() => self.close_rehearsal()?,
                BarButton::Rehearse => self.open_rehearsal(),
                BarButton::Close => self.close_bar()?,
                _ if self.playback.is_some() => self.operate_bar(button)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn close_bar(&mut self) -> Outcome {
        if self.is_rehearsing() {
            return self.close_rehearsal();
        }
        match self.is_watching() {
            true => self.stop_watching(),
            false => self.open_page(self.shell.now, Page::Pause),
        }
        Ok(())
    }

    fn operate_bar(&mut self, button: BarButton) -> Outcome {
        use BarButton::*;
        let is_rehearsal = self.is_rehearsing();
        let (place, then) = self.heading();
        // Whoever has touched `--replay` does not expect it to quit at its end.
        let is_launch = self.is_playback(|it| matches!(it.source, Source::Launch(_)));
        if is_launch && self.flags.seconds.is_none() {
            self.last_tick = u64::MAX;
        }
        match button {
            PlayOrPause => self.play_or_pause(place, then)?,
            Back | Forward | Slide(_) => self.move_to(self.goal_of(button, place), then)?,
            TickBack => self.move_to(place.saturating_sub(1), Then::Pause)?,
            TickForward => self.move_to(place + 1, Then::Pause)?,
            Slower | Faster | NextSpeed => {
                self.stand_still_at(self.time);
                self.transport.speed = next_speed(self.transport.speed, button);
                self.move_to(place, then)?;
            }
            LoopFrom | LoopTo if is_rehearsal => self.set_loop(button == LoopFrom),
            NoLoop => self.rehearsal.repeat = None,
            TakeOver if is_rehearsal => {
                self.rehearsal.shows_lane = true;
                self.move_to(place, Then::TakeOver)?;
            }
            TakeOver => self.play_or_pause(place, then)?,
            SaveFile => self.save_replay(),
            CopyLink => self.copy_link(),
            _ => {}
        }
        if !matches!(button, Slide(_)) {
            self.extend_reach();
        }
        Ok(())
    }

    /// The tick that the playback is at or is seeking, and what it does there.
    pub(super) fn heading(&self) -> (u64, Then) {
        match self
            .playback
            .as_ref()
            .and_then(|playback| playback.seek.as_ref())
        {
            Some(seek) => (seek.goal, seek.then),
            None if self.is_playback_paused() => (self.game.ticks(), Then::Pause),
            None => (self.game.ticks(), Then::Play),
        }
    }

    /// At the end it plays again: a replay from its start, and a rehearsal from the bar before.
    fn play_or_pause(&mut self, place: u64, then: Then) -> Outcome {
        let is_at_end = place >= self.turning_point() && self.rehearsal.repeat.is_none();
        match then {
            Then::Pause if is_at_end && self.is_rehearsing() => {
                self.move_to(self.sheet.a_bar_before(place), Then::Play)
            }
            Then::Pause if is_at_end => self.move_to(0, Then::Play),
            _ => {
                self.set_playback_paused(then != Then::Pause);
                Ok(())
            }
        }
    }

    fn move_to(&mut self, goal: u64, then: Then) -> Outcome {
        self.spoil_run();
        self.seek(goal, then)
    }

    /// Where `button` leads from `place`. A rehearsal goes by bar lines.
    fn goal_of(&self, button: BarButton, place: u64) -> u64 {
        /// While it plays, a step back within so many ticks of a bar line goes to the one before.
        const JUST_PAST: u64 = 40;
        let sheet = &self.sheet;
        let skip = SKIP_SECONDS * u64::from(TICKS_PER_SECOND);
        let first = self.first_tick();
        let reach = self
            .playback
            .as_ref()
            .map_or(first, |playback| playback.reach);
        let slid_to = |notch: i32| {
            let length = reach.saturating_sub(first);
            first + length * notch.max(0) as u64 / LAST_NOTCH as u64
        };
        match (button, self.is_rehearsing()) {
            (BarButton::Slide(notch), true) => sheet.bar_at(slid_to(notch)).ticks.start,
            (BarButton::Slide(notch), false) => slid_to(notch),
            (BarButton::Back, true) => {
                let margin = if self.is_playback_paused() {
                    1
                } else {
                    JUST_PAST
                };
                sheet.bar_at(place.saturating_sub(margin)).ticks.start
            }
            (BarButton::Back, false) => place.saturating_sub(skip),
            (_, true) => sheet.bar_at(place).ticks.end,
            (_, false) => place + skip,
        }
    }
}

fn next_speed(speed: f64, button: BarButton) -> f64 {
    let slower = SPEEDS.into_iter().rfind(|&other| other < speed);
    let faster = SPEEDS.into_iter().find(|&other| other > speed);
    match button {
        BarButton::Faster => faster.unwrap_or(speed),
        BarButton::Slower => slower.unwrap_or(speed),
        _ => slower.unwrap_or(SPEEDS[SPEEDS.len() - 1]),
    }
}
