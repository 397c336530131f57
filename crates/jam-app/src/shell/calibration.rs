//! The calibration page, which sets the two offsets.
//!
//! The sound offset is measured: the player taps along to a round of clicks, and a plot shows how
//! late each tap is. The picture offset is set by eye, against a ball that bounces to a metronome.

use super::Shell;
use super::rows::{Item, Row, VolumeRow};
use crate::ui::Gate;
use glam::vec2;
use jam_clock::Seconds;
use jam_draw::{Anchor, Canvas, Rect, ease};
use jam_rhythm::Calibration;
use jam_sim::Device;

/// The time between two clicks of the metronome, and two bounces of the ball.
const METRONOME_PERIOD: Seconds = Seconds(1.0);
/// The time that the player gets to be ready for a round's first click.
const LEAD_IN: Seconds = Seconds(1.5);
/// How long before the steady beat the advice announces it.
const STEADY_BEAT_WARNING: Seconds = Seconds(0.8);

/// The errors of a tap, in seconds, at the plot's left and right edges.
const PLOT_EARLIEST: f32 = -0.4;
const PLOT_LATEST: f32 = 1.15;
/// The errors at which the plot has a grid line.
const GRID_LINES_MS: [i32; 6] = [-250, 0, 250, 500, 750, 1000];

const ADVICE_SIZE: f32 = 21.0;

#[derive(Default)]
pub(super) struct CalibrationPage {
    /// The latest round of tapping. It stays when it is over, for the plot.
    round: Option<Calibration>,
    /// What came of the round, in words for the player, once it is over.
    verdict: Option<String>,
}

impl CalibrationPage {
    /// Whether a round is under way.
    pub fn is_tapping(&self) -> bool {
        self.round.is_some() && self.verdict.is_none()
    }
}

/// What the page does.
impl Shell {
    pub(super) fn calibration_items(&self) -> Vec<Item> {
        if self.calibration.is_tapping() {
            return vec![Item::button(Row::Back, "Cancel")];
        }
        let sound_offset = format!("{:+} ms", self.sound_offset_ms());
        let picture_offset = format!("{:+} ms", self.picture_offset_ms());
        vec![
            Item::button(Row::TapAlong, "Tap along"),
            Item::choice(Row::SoundOffset, "Sound offset", sound_offset),
            Item::choice(Row::PictureOffset, "Picture offset", picture_offset),
            Item::button(Row::ResetOffsets, "Reset both to 0"),
            Item::button(Row::Back, "Back"),
        ]
    }

    /// Starts a round, and schedules all of its clicks.
    pub(super) fn start_tapping(&mut self) {
        if self.status.device.is_none() {
            self.tell("There is no sound device to calibrate.".into());
            return;
        }
        if self.is_muted() {
            return;
        }
        let round = Calibration::new(self.audio.soonest() + LEAD_IN);
        for time in round.clicks() {
            self.click_at(time);
        }
        self.calibration = CalibrationPage {
            round: Some(round),
            verdict: None,
        };
        self.show_other_rows();
    }

    pub(super) fn reset_offsets(&mut self) {
        self.set_sound_offset_ms(0);
        self.set_picture_offset_ms(0);
        self.calibration = CalibrationPage::default();
    }

    fn is_muted(&self) -> bool {
        self.volume_percent(VolumeRow::Master) == 0
    }

    /// Takes a tap of the round, at stream time `at`.
    pub(super) fn tap_along(&mut self, at: Seconds) {
        let at = self.without_sound_offset(at);
        if let Some(round) = &mut self.calibration.round {
            round.tap(at);
        }
    }

    pub(super) fn update_calibration(&mut self) {
        if self.shows_metronome() {
            self.run_metronome(Seconds(0.0), METRONOME_PERIOD);
        }
        self.finish_round_if_over();
    }

    /// Sets the sound offset from a round that has just ended, or says why that cannot be done.
    fn finish_round_if_over(&mut self) {
        let Some(round) = &self.calibration.round else {
            return;
        };
        let is_over = self.without_sound_offset(self.now) > round.end();
        if !is_over || self.calibration.verdict.is_some() {
            return;
        }
        let verdict = match round.offset() {
            Ok(offset) => {
                self.set_sound_offset_ms(offset.to_millis().round() as i32);
                let offset_ms = self.sound_offset_ms();
                format!("Done. The sound offset is now {offset_ms:+} ms for this device.")
            }
            Err(error) => error.to_string(),
        };
        self.calibration.verdict = Some(verdict);
        self.show_other_rows();
        // The player is still tapping, and must not start another round by that.
        self.guard_menu(Gate::rest_after_play(METRONOME_PERIOD));
    }

    /// A stream time as the audio device reports it. A round measures the whole offset afresh, so
    /// the offset that is in use must be taken out of its times.
    fn without_sound_offset(&self, time: Seconds) -> Seconds {
        time + self.sound_offset()
    }

    /// The metronome runs while either offset is selected.
    fn shows_metronome(&self) -> bool {
        matches!(
            self.selected_row(),
            Some(Row::SoundOffset | Row::PictureOffset)
        )
    }
}

/// What the page shows.
impl Shell {
    /// Draws a line of advice, a plot or the ball below it, and the audio device's name.
    pub(super) fn draw_calibration(&self, canvas: &mut Canvas, area: Rect) {
        let style = self.style();
        let color = style.theme.text;
        let text_size = style.metrics.text_size(ADVICE_SIZE);
        // The advice has room for three lines, or for two on a wide page.
        let advice_lines = if area.size().x > 40.0 * text_size {
            2.0
        } else {
            3.0
        };
        let advice_height = advice_lines * 1.3 * text_size;
        canvas
            .text(
                Anchor::Top.of(area) + vec2(0.0, advice_height / 2.0 - 4.0),
                self.calibration_advice(),
            )
            .size(text_size)
            .wrap(area.size().x)
            .color(color);

        let device = self.status.device.as_deref().unwrap_or("No sound device");
        let device = style.line(device, 17.0, style.quiet_color());
        let footer_size = vec2(area.size().x, 1.9 * device.size);
        let footer = Anchor::Bottom.rect(Anchor::Bottom.of(area), footer_size);
        style.draw_line(canvas, device, footer, Anchor::Center);

        let plot = Rect::new(
            area.min + vec2(0.0, advice_height),
            Anchor::TopRight.of(footer),
        );
        canvas.rect(plot).rounded(14.0).color(color.alpha(0.08));
        if self.shows_metronome() {
            self.draw_bouncing_ball(canvas, plot);
            return;
        }
        self.draw_grid(canvas, plot);
        if let Some(round) = &self.calibration.round {
            self.draw_taps(canvas, plot, round);
        }
    }

    /// What the player should do now, or what came of their round.
    fn calibration_advice(&self) -> &str {
        if self.is_muted() {
            return "The volume is at 0, so you would hear no click. Raise it in the options first.";
        }
        match self.selected_row() {
            Some(Row::SoundOffset) => {
                return "Raise this if well-timed presses count as late, \
                        and lower it if they count as early.";
            }
            Some(Row::PictureOffset) => {
                return "Change this until the ball lands just as you hear the click.";
            }
            _ => {}
        }
        if let Some(verdict) = &self.calibration.verdict {
            return verdict;
        }
        let Some(round) = &self.calibration.round else {
            return "Do well-timed presses count as late or early? \
                    Tap along by ear for half a minute to put that right.";
        };
        if self.without_sound_offset(self.now) >= round.steady_start() - STEADY_BEAT_WARNING {
            "Now keep time with the steady beat."
        } else if self.controls.device == Device::Touch {
            "Tap this picture as soon as you hear a click. The first four come far apart."
        } else {
            "Press any key or button as soon as you hear a click. The first four come far apart."
        }
    }

    /// Draws a ball that lands on each click of the metronome, and a floor that flashes then.
    fn draw_bouncing_ball(&self, canvas: &mut Canvas, plot: Rect) {
        let theme = self.info.theme;
        let shown_time = self.now + self.picture_offset();
        // From 0 at one click to 1 at the next.
        let phase = (shown_time.0 / METRONOME_PERIOD.0).rem_euclid(1.0) as f32;

        let floor = Anchor::Bottom.of(plot) - vec2(0.0, 22.0);
        let flash = 1.0 - phase * 6.0;
        canvas
            .line(floor - vec2(90.0, 0.0), floor + vec2(90.0, 0.0))
            .width(6.0)
            .color(theme.text.mix(theme.accent, flash));

        let height = 20.0 + (plot.size().y - 66.0) * ease::arc(phase);
        canvas
            .circle(floor - vec2(0.0, height), 17.0)
            .color(theme.accent);
    }

    /// Draws the plot's upright lines and their labels. The line of no error stands out.
    fn draw_grid(&self, canvas: &mut Canvas, plot: Rect) {
        let color = self.info.theme.text;
        let label_size = self.ui.metrics.text_size(14.0);
        let label_y = plot.max.y - label_size;
        for millis in GRID_LINES_MS {
            let x = x_of_error(plot, millis as f32 / 1000.0);
            let alpha = if millis == 0 { 0.7 } else { 0.2 };
            canvas
                .line(vec2(x, plot.min.y + 8.0), vec2(x, label_y - label_size))
                .width(1.5)
                .color(color.alpha(alpha));
            canvas
                .text(vec2(x, label_y), format_args!("{millis} ms"))
                .size(label_size)
                .color(color);
        }
    }

    /// Draws a dot for each tap, and a line that moves down the plot as the round goes on.
    fn draw_taps(&self, canvas: &mut Canvas, plot: Rect, round: &Calibration) {
        let theme = self.info.theme;
        let Some(start) = round.clicks().next() else {
            return;
        };
        let round_length = (round.end() - start).to_f32();
        let y_of_time = |time: Seconds| {
            let share = ease::progress((time - start).to_f32(), 0.0, round_length);
            plot.min.y + 12.0 + (plot.size().y - 46.0) * share
        };

        let now = self.without_sound_offset(self.now);
        let y = y_of_time(now);
        canvas
            .line(vec2(plot.min.x + 8.0, y), vec2(plot.max.x - 8.0, y))
            .width(1.5)
            .color(theme.text.alpha(0.3));

        for (tap, error) in round.errors() {
            let center = vec2(x_of_error(plot, error.to_f32()), y_of_time(tap));
            // A new dot has twice the size, and shrinks in a quarter of a second.
            let age = (now - tap).to_f32();
            let scale = 1.0 + (1.0 - 4.0 * age).clamp(0.0, 1.0);
            // The taps before the steady beat are only rough, so they are fainter.
            let is_rough = tap < round.steady_start();
            let alpha = if is_rough { 0.45 } else { 1.0 };
            canvas
                .circle(center, 5.0 * scale)
                .color(theme.accent.alpha(alpha));
        }
    }
}

/// Where across the plot a tap lies that is `error` seconds late.
fn x_of_error(plot: Rect, error: f32) -> f32 {
    plot.min.x + plot.size().x * ease::progress(error, PLOT_EARLIEST, PLOT_LATEST)
}
