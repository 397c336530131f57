//! Messages to the player: toasts, which go by themselves, and the banner that shows a mistake in
//! the game. Both are printed on the terminal too.

use super::Shell;
use glam::vec2;
use jam_clock::Seconds;
use jam_draw::{Anchor, Canvas, Color};
use std::collections::BTreeSet;

/// How many toasts are shown at once. A new one pushes out the oldest.
const MAX_TOASTS: usize = 3;
/// A toast stays this long, plus the time that it takes to read.
const TOAST_SECONDS: f64 = 3.0;
const CHARACTERS_READ_PER_SECOND: f64 = 25.0;

/// How the toast about a lost audio device starts, by which it is found again.
const NO_SOUND: &str = "No sound";

const TEXT_SIZE: f32 = 22.0;
/// The gap below each toast.
const TOAST_GAP: f32 = 30.0;
const MISTAKE_COLOR: Color = Color::hex(0xb3123f);

#[derive(Default)]
pub(super) struct Messages {
    /// Oldest first.
    toasts: Vec<Toast>,
    /// The notices and mistakes that have been given, so that they are not repeated.
    already_told: BTreeSet<String>,
}

struct Toast {
    text: String,
    /// The stream time at which it goes.
    expires: Seconds,
}

impl Shell {
    /// Shows a toast, and prints it on the terminal.
    pub fn tell(&mut self, message: String) {
        crate::host::say(&message);
        let reading_time = message.len() as f64 / CHARACTERS_READ_PER_SECOND;
        let toasts = &mut self.messages.toasts;
        if toasts.len() == MAX_TOASTS {
            toasts.remove(0);
        }
        toasts.push(Toast {
            text: message,
            expires: self.now + Seconds(TOAST_SECONDS + reading_time),
        });
        self.is_stale = true;
    }

    /// Tells the player of any trouble with the saves, but of each only once.
    pub fn take_notices(&mut self) {
        for notice in self.saves.take_notices() {
            let is_new = self.messages.already_told.insert(notice.clone());
            if is_new {
                self.tell(notice);
            }
        }
    }

    /// Shows an error in the game or its assets. It may be reported in every frame, so the
    /// terminal gets it only once.
    pub fn report(&mut self, mistake: String) {
        let is_new = self.messages.already_told.insert(mistake.clone());
        if is_new {
            crate::host::say(&mistake);
        }
        if self.mistake.as_ref() != Some(&mistake) {
            self.mistake = Some(mistake);
            self.is_stale = true;
        }
    }

    /// The toasts that are shown, oldest first.
    #[cfg(test)]
    pub fn toasts(&self) -> impl Iterator<Item = &String> {
        self.messages.toasts.iter().map(|toast| &toast.text)
    }

    pub(super) fn tell_no_sound(&mut self, problem: &str) {
        self.tell(format!(
            "{NO_SOUND} ({problem}). The game plays on, and sound returns with a device."
        ));
    }

    /// Lets the toast about a lost audio device expire now, because sound is back.
    pub(super) fn withdraw_no_sound(&mut self) {
        for toast in &mut self.messages.toasts {
            if toast.text.starts_with(NO_SOUND) {
                toast.expires = self.now;
            }
        }
    }

    pub(super) fn remove_expired_toasts(&mut self) {
        let toasts = &mut self.messages.toasts;
        let count_before = toasts.len();
        toasts.retain(|toast| toast.expires >= self.now);
        if toasts.len() != count_before {
            self.is_stale = true;
        }
    }

    pub(super) fn draw_messages(&self, canvas: &mut Canvas) {
        let screen = canvas.visible();
        let width = (screen.size().x - 80.0).min(1000.0);

        // The toasts, stacked upwards from the newest.
        let mut bottom = Anchor::Bottom.of(screen) - vec2(0.0, TOAST_GAP);
        for toast in self.messages.toasts.iter().rev() {
            let area = canvas
                .text(bottom, &toast.text)
                .align(Anchor::Bottom)
                .size(TEXT_SIZE)
                .wrap(width)
                .backdrop(self.info.theme.ink.alpha(0.92))
                .draw();
            bottom.y = area.min.y - TOAST_GAP;
        }

        if let Some(mistake) = &self.mistake {
            canvas
                .text(Anchor::Top, mistake)
                .size(TEXT_SIZE)
                .wrap(width)
                .backdrop(MISTAKE_COLOR);
        }
    }
}
