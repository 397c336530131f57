//! Messages over the game: notices for the player, and the banner that shows a developer's mistake.
//! Both are printed on the terminal too.
//!
//! Notices are shown one at a time, and keep three promises:
//!
//! - A notice's time runs only while it is on screen.
//! - It covers no button. During play it keeps to the screen's edge, and only an answer is shown at
//!   all. A notice that has no room waits.
//! - It speaks a player's words. Paths and error codes go to the terminal.

use super::Shell;
use crate::saves::Trouble;
use crate::ui::contrast::{as_plate, legible_on};
use crate::ui::{Metrics, Target};
use glam::{Vec2, vec2};
use jam_clock::Seconds;
use jam_draw::{Anchor, Canvas, Color, Rect, Text};
use std::collections::BTreeSet;

/// A notice is shown this long, plus the time that it takes to read.
const BASE_TIME: Seconds = Seconds(3.0);
const CHARACTERS_READ_PER_SECOND: f64 = 20.0;
/// A longer step than this is a stall, during which the player may have seen nothing.
const LONGEST_STEP: Seconds = Seconds(0.25);

const NO_SOUND: &str = "No sound. The game plays on without it.";

const TEXT_SIZE: f32 = 22.0;
const MAX_TEXT_WIDTH: f32 = 1200.0;
/// From the text to the edge of its plate.
const PADDING: Vec2 = vec2(18.0, 14.0);
/// From the plate to the edge of the screen, and from each place that is tried to the next.
const GAP: f32 = 6.0;
/// During play, a notice keeps within this share of the screen's height from its top or bottom.
const EDGE_SHARE: f32 = 0.25;
/// A target that is taller than this share of the screen is an area to tap anywhere in.
const TAP_AREA_SHARE: f32 = 0.6;
const MISTAKE_COLOR: Color = Color::hex(0xb3123f);

#[derive(Default)]
pub(super) struct Messages {
    /// In the order in which they are to be shown.
    notices: Vec<Notice>,
    /// Where the first notice is on screen, if it is.
    shown_at: Option<Rect>,
    /// The stream time up to which notices have aged.
    aged_until: Seconds,
    /// The mistakes and warnings that the terminal has had.
    reported: BTreeSet<String>,
}

struct Notice {
    text: String,
    /// Whether it is worthless later, and so is shown at once, even during play.
    is_answer: bool,
    /// How much longer it is to be on screen.
    time_left: Seconds,
}

impl Notice {
    fn new(text: String, is_answer: bool) -> Self {
        let reading_time = text.chars().count() as f64 / CHARACTERS_READ_PER_SECOND;
        Self {
            text,
            is_answer,
            time_left: BASE_TIME + Seconds(reading_time),
        }
    }
}

/// Giving messages.
impl Shell {
    /// Gives the player news that can wait for a break in play.
    pub fn tell(&mut self, news: String) {
        crate::host::say(&news);
        self.queue_news(news);
    }

    /// Answers what the player has just done, at once.
    pub fn answer(&mut self, answer: String) {
        crate::host::say(&answer);
        self.queue_answer(answer);
    }

    pub(super) fn tell_trouble(&mut self, trouble: Trouble) {
        crate::host::say(&trouble.detail);
        self.queue_news(trouble.words);
    }

    /// Answers a request for a screenshot or a poster that has failed.
    pub fn tell_picture_unsaved(&mut self, cause: &str) {
        crate::host::say(&format!("The picture could not be saved ({cause})."));
        self.queue_answer("The picture could not be saved.".to_owned());
    }

    pub(super) fn tell_no_sound(&mut self, problem: &str) {
        crate::host::say(&format!(
            "No sound ({problem}). The game plays on, and sound returns with a device."
        ));
        self.queue_answer(NO_SOUND.to_owned());
    }

    /// Takes the notice about a lost audio device away, because sound is back.
    pub(super) fn withdraw_no_sound(&mut self) {
        let notices = &mut self.messages.notices;
        notices.retain(|notice| notice.text != NO_SOUND);
        self.note_notice_unseen();
    }

    /// Shows an error in the game or its assets. It may be reported in every frame, so the
    /// terminal gets it only once.
    pub fn report(&mut self, mistake: String) {
        let is_new = self.messages.reported.insert(mistake.clone());
        if is_new {
            crate::host::say(&mistake);
        }
        if self.mistake.as_ref() != Some(&mistake) {
            self.mistake = Some(mistake);
            self.is_stale = true;
        }
    }

    /// Tells the game's makers, on the terminal alone and only once, of a fault that it can run with.
    pub fn warn(&mut self, fault: &str) {
        let warning = format!("warning: {fault}");
        if self.messages.reported.insert(warning.clone()) {
            crate::host::say(&warning);
        }
    }

    /// All that has been reported or warned of.
    #[cfg(test)]
    pub fn reported(&self) -> Vec<&str> {
        self.messages.reported.iter().map(String::as_str).collect()
    }

    fn queue_news(&mut self, text: String) {
        let notices = &mut self.messages.notices;
        if notices.iter().all(|notice| notice.text != text) {
            notices.push(Notice::new(text, false));
            self.is_stale = true;
        }
    }

    /// An answer goes first, and makes an answer that is on screen out of date.
    fn queue_answer(&mut self, text: String) {
        let messages = &mut self.messages;
        if messages.shown_at.is_some() && messages.notices[0].is_answer {
            messages.notices.remove(0);
        }
        messages.notices.retain(|notice| notice.text != text);
        messages.notices.insert(0, Notice::new(text, true));
        self.note_notice_unseen();
    }
}

/// A notice's time.
impl Shell {
    /// Stops the notice's time until a frame has shown it again.
    pub fn note_notice_unseen(&mut self) {
        self.messages.shown_at = None;
        self.is_stale = true;
    }

    /// Counts the time since the last step against the notice that is on screen.
    pub(super) fn age_notice(&mut self) {
        let messages = &mut self.messages;
        let step = (self.now - messages.aged_until).min(LONGEST_STEP);
        messages.aged_until = self.now;
        if messages.shown_at.is_none() {
            return;
        }
        let notice = &mut messages.notices[0];
        notice.time_left -= step;
        if notice.time_left <= Seconds(0.0) {
            messages.notices.remove(0);
            self.note_notice_unseen();
        }
    }

    /// The texts of the notices, in the order in which they are to be shown.
    #[cfg(test)]
    pub fn notices(&self) -> Vec<&str> {
        let notices = self.messages.notices.iter();
        notices.map(|notice| notice.text.as_str()).collect()
    }

    /// Where the first notice is on screen, if it is.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn notice_area(&self) -> Option<Rect> {
        self.messages.shown_at
    }
}

/// Drawing.
impl Shell {
    /// Draws the first notice, if this is a time to show it and there is room. Call it last, when
    /// the frame's buttons are known.
    pub fn draw_notice(&mut self, canvas: &mut Canvas, is_in_play: bool) {
        self.messages.shown_at = None;
        let Some(notice) = self.messages.notices.first() else {
            return;
        };
        if is_in_play && !notice.is_answer {
            return;
        }
        let metrics = self.ui.metrics;
        let screen = metrics.screen;
        let targets = self.targets();
        let mut obstacles: Vec<Rect> = targets.iter().map(|target| target.area).collect();
        obstacles.retain(|area| area.size().y < TAP_AREA_SHARE * screen.size().y);
        if is_in_play {
            let middle = screen.size() * vec2(1.0, 1.0 - 2.0 * EDGE_SHARE);
            obstacles.push(Rect::centered(screen.center(), middle));
        }

        let letters = message_text(canvas, metrics, Vec2::ZERO, &notice.text).measure();
        let size = letters.size() + 2.0 * PADDING;
        let Some(plate) = find_room(size, metrics.safe_area, &obstacles) else {
            return;
        };
        let fill = as_plate(self.info.theme.ink);
        let color = legible_on(fill, Color::WHITE);
        canvas
            .rect(plate)
            .rounded(PADDING.y)
            .color(fill)
            .outline(2.0, color.alpha(0.6));
        message_text(canvas, metrics, plate.center(), &notice.text).color(color);
        self.messages.shown_at = Some(plate);

        // A tap on the notice is not meant for the picture behind it. In play, every tap counts.
        if !is_in_play {
            self.ui.frame.get_mut().targets.push(Target::cover(plate));
        }
    }

    /// Draws the developer's mistake, if there is one.
    pub(super) fn draw_messages(&self, canvas: &mut Canvas) {
        if let Some(mistake) = &self.mistake {
            let metrics = self.ui.metrics;
            let bottom = Anchor::Bottom.of(metrics.safe_area.grown(-2.0 * PADDING.y));
            message_text(canvas, metrics, bottom, mistake)
                .align(Anchor::Bottom)
                .backdrop(MISTAKE_COLOR);
        }
    }
}

/// White text that is wrapped to fit the screen.
fn message_text<'a>(canvas: &'a mut Canvas, metrics: Metrics, at: Vec2, text: &str) -> Text<'a> {
    let room = metrics.safe_area.size().x - 2.0 * (PADDING.x + GAP);
    canvas
        .text(at, text)
        .size(metrics.text_size(TEXT_SIZE))
        .wrap(room.min(MAX_TEXT_WIDTH))
}

/// The highest place for a plate of `size` that touches no obstacle. Hands hide the bottom of a
/// phone. At each height the middle is tried first, and then the two sides.
fn find_room(size: Vec2, safe_area: Rect, obstacles: &[Rect]) -> Option<Rect> {
    let mut room = safe_area.grown(-GAP);
    while room.size().y >= size.y {
        for anchor in [Anchor::Top, Anchor::TopLeft, Anchor::TopRight] {
            let plate = anchor.rect(anchor.of(room), size);
            if obstacles.iter().all(|obstacle| !obstacle.overlaps(plate)) {
                return Some(plate);
            }
        }
        room.min.y += GAP;
    }
    None
}
