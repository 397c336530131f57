//! The calibration page: tapping along for the sound offset, and a metronome to set the picture's by eye.

use super::Shell;
use super::pages::Row;
use super::sounds::CLICK;
use glam::vec2;
use jam_clock::Seconds;
use jam_draw::{Anchor, Canvas, Rect, ease};
use jam_mixer::Play;
use jam_rhythm::Calibration;

const METRONOME: Seconds = Seconds(1.0);
/// The errors, in seconds, at the plot's left and right edges.
const PLOT: [f32; 2] = [-0.4, 1.1];

#[derive(Default)]
pub(super) struct Calibrating {
    round: Option<Calibration>,
    /// What came of the round, once it is over.
    verdict: Option<String>,
}

impl Calibrating {
    pub fn is_tapping(&self) -> bool {
        self.round.is_some() && self.verdict.is_none()
    }
}

impl Shell {
    /// A stream time as the device reports it, without the offset that is being measured.
    fn unshifted(&self, time: Seconds) -> Seconds {
        time + Seconds::from_millis(self.sound_offset_ms().into())
    }

    pub(super) fn start_tapping(&mut self) {
        if self.status.device.is_none() {
            return self.tell("There is no sound device to calibrate.".into());
        }
        let round = Calibration::new(self.audio.soonest() + Seconds(1.5));
        round
            .clicks()
            .for_each(|click| self.sound(CLICK, Play::at(click)));
        self.calibrating = Calibrating {
            round: Some(round),
            verdict: None,
        };
    }

    pub(super) fn tap_along(&mut self, at: Seconds) {
        let at = self.unshifted(at);
        self.calibrating
            .round
            .iter_mut()
            .for_each(|round| round.tap(at));
    }

    fn shows_metronome(&self) -> bool {
        matches!(self.selected(), Some(Row::SoundOffset | Row::PictureOffset))
    }

    pub(super) fn update_calibration(&mut self) {
        if self.shows_metronome() {
            self.run_metronome(Seconds(0.0), METRONOME);
        }
        let is_over = |round: &&Calibration| {
            self.calibrating.is_tapping() && self.unshifted(self.now) > round.end()
        };
        let Some(offset) = self
            .calibrating
            .round
            .as_ref()
            .filter(is_over)
            .map(Calibration::offset)
        else {
            return;
        };
        self.calibrating.verdict = Some(match offset {
            Ok(offset) => {
                self.set_sound_offset_ms(offset.to_millis().round() as i32);
                format!(
                    "Done. The sound offset is now {:+} ms for this device.",
                    self.sound_offset_ms()
                )
            }
            Err(error) => error.to_string(),
        });
    }

    pub(super) fn draw_calibration(&self, canvas: &mut Canvas, area: Rect) {
        let (theme, Calibrating { round, verdict }) = (self.info.theme, &self.calibrating);
        let advice = match (round, verdict) {
            _ if self.shows_metronome() => {
                "Nudge the picture offset until the ball lands just as you hear the click."
            }
            (_, Some(verdict)) => verdict,
            (Some(round), _) if self.unshifted(self.now) < round.steady_start() - Seconds(0.8) => {
                "Tap any key or button as soon as you hear a click. The first four come far apart."
            }
            (Some(_), _) => "Now keep time with the steady beat.",
            (None, _) => {
                "Do well-timed presses count as late or early? Tap along by ear for half a minute to put that right."
            }
        };
        canvas
            .text(Anchor::Top.of(area) + vec2(0.0, 26.0), advice)
            .size(22.0)
            .wrap(area.size().x - 20.0)
            .color(theme.text);
        let plot = Rect::new(area.min + vec2(0.0, 74.0), area.max - vec2(0.0, 40.0));
        canvas
            .rect(plot)
            .rounded(14.0)
            .color(theme.text.alpha(0.08));
        let device = self.status.device.as_deref().unwrap_or("No sound device");
        canvas
            .text(Anchor::Bottom.of(area) - vec2(0.0, 22.0), device)
            .size(17.0)
            .fit(area.size().x)
            .color(theme.text.alpha(0.7));

        if self.shows_metronome() {
            let phase = ((self.now + self.picture_offset()).0 / METRONOME.0).rem_euclid(1.0) as f32;
            let floor = Anchor::Bottom.of(plot) - vec2(0.0, 22.0);
            canvas
                .line(floor - vec2(90.0, 0.0), floor + vec2(90.0, 0.0))
                .width(6.0)
                .color(theme.text.mix(theme.accent, 1.0 - phase * 6.0));
            canvas
                .circle(floor - vec2(0.0, 20.0 + 118.0 * ease::arc(phase)), 17.0)
                .color(theme.accent);
            return;
        }
        let x = |error: f32| plot.min.x + plot.size().x * ease::progress(error, PLOT[0], PLOT[1]);
        for millis in (-250..=1000).step_by(250) {
            let x = x(millis as f32 / 1000.0);
            canvas
                .line(vec2(x, plot.min.y + 8.0), vec2(x, plot.max.y - 28.0))
                .width(1.5)
                .color(theme.text.alpha(if millis == 0 { 0.7 } else { 0.2 }));
            canvas
                .text(vec2(x, plot.max.y - 14.0), format_args!("{millis} ms"))
                .size(14.0)
                .color(theme.text.alpha(0.7));
        }
        let Some((round, start)) = round
            .as_ref()
            .and_then(|round| Some((round, round.clicks().next()?)))
        else {
            return;
        };
        let y = |time: Seconds| {
            plot.min.y
                + 12.0
                + (plot.size().y - 46.0)
                    * ease::progress((time - start).to_f32(), 0.0, (round.end() - start).to_f32())
        };
        let now = y(self.unshifted(self.now));
        canvas
            .line(vec2(plot.min.x + 8.0, now), vec2(plot.max.x - 8.0, now))
            .width(1.5)
            .color(theme.text.alpha(0.3));
        for (tap, error) in round.errors() {
            let pop = 1.0 + (1.0 - 4.0 * (self.unshifted(self.now) - tap).to_f32()).clamp(0.0, 1.0);
            canvas
                .circle(vec2(x(error.to_f32()), y(tap)), 5.0 * pop)
                .color(theme.accent.alpha(if tap < round.steady_start() {
                    0.45
                } else {
                    1.0
                }));
        }
    }
}
