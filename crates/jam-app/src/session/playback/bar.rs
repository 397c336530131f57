//! Drawing the bar of a replay or a rehearsal. From the top it has a heading, in a rehearsal the
//! [lane](super::lane), a slider, and the buttons.

use super::Playback;
use super::controls::{BarButton, LAST_NOTCH, SKIP_SECONDS};
use super::lane::{LANE_HEIGHT, Lane};
use super::seeking::Then;
use crate::session::{Session, time_after};
use crate::ui::{Command, Face, Notches, Role, Target};
use glam::vec2;
use jam_draw::{Anchor, Canvas, Rect};

const MAX_WIDTH: f32 = 1240.0;
const MARGIN: f32 = 10.0;
const PADDING: f32 = 12.0;
const GAP: f32 = 8.0;
const BUTTON_HEIGHT: f32 = 40.0;
const HEADING_SIZE: f32 = 20.0;
/// The knob reaches so far past the ends of its track.
const KNOB_ROOM: f32 = 14.0;

/// A button, with its place in its row.
struct Placed {
    button: BarButton,
    label: String,
    width: f32,
}

/// Minutes and seconds, such as "2:05".
fn clock(ticks: u64) -> String {
    let seconds = time_after(ticks).0 as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// Takes a strip of `height` from the top of `area`.
fn take_top(area: &mut Rect, height: f32) -> Rect {
    let strip = Anchor::Top.rect(Anchor::Top.of(*area), vec2(area.size().x, height));
    area.min.y += height;
    strip
}

impl Session {
    pub(in crate::session) fn draw_bar(&self, canvas: &mut Canvas) {
        match &self.playback {
            Some(playback) if self.is_bar_shown() => self.draw_whole_bar(playback, canvas),
            _ if self.shell.is_open() => {}
            Some(playback) if playback.is_rehearsal => self.draw_lane_alone(canvas),
            None if self.rehearsal.shows_lane => self.draw_lane_alone(canvas),
            _ => {}
        }
    }

    /// Draws a panel at the bottom of the screen, with room for `height`. Returns that room.
    fn draw_panel(&self, canvas: &mut Canvas, height: f32) -> Rect {
        let theme = self.shell.info.theme;
        let bottom = Anchor::Bottom.of(self.shell.ui.metrics.safe_area.grown(-MARGIN));
        let size = vec2(self.inner_width(), height) + 2.0 * PADDING;
        let panel = Anchor::Bottom.rect(bottom, size);
        let plate = canvas.rect(panel).rounded(14.0);
        plate.color(theme.panel.alpha(0.94)).outline(3.0, theme.ink);
        panel.grown(-PADDING)
    }

    fn inner_width(&self) -> f32 {
        let room = self.shell.ui.metrics.safe_area.size().x - 2.0 * MARGIN;
        room.min(MAX_WIDTH) - 2.0 * PADDING
    }

    fn heading_height(&self) -> f32 {
        1.4 * self.shell.ui.metrics.text_size(HEADING_SIZE)
    }

    fn draw_whole_bar(&self, playback: &Playback, canvas: &mut Canvas) {
        let button_height = BUTTON_HEIGHT.max(self.shell.ui.metrics.target_size());
        let rows = self.button_rows(playback, canvas, button_height);
        let lane_height = if playback.is_rehearsal {
            LANE_HEIGHT
        } else {
            0.0
        };
        let rows_height = rows.len() as f32 * (button_height + GAP) - GAP;
        let height = self.heading_height() + lane_height + button_height + rows_height;
        let mut room = self.draw_panel(canvas, height);
        self.add_target(Target::cover(room.grown(PADDING)));

        self.draw_heading(canvas, take_top(&mut room, self.heading_height()));
        if playback.is_rehearsal {
            self.lane().draw(canvas, take_top(&mut room, lane_height));
        }
        self.draw_slider(playback, canvas, take_top(&mut room, button_height));
        for row in rows {
            self.draw_buttons(canvas, &row, take_top(&mut room, button_height));
            room.min.y += GAP;
        }
    }

    /// What stays on screen while a rehearsal plays, and once the player has taken over.
    fn draw_lane_alone(&self, canvas: &mut Canvas) {
        let mut room = self.draw_panel(canvas, self.heading_height() + LANE_HEIGHT);
        self.draw_heading(canvas, take_top(&mut room, self.heading_height()));
        self.lane().draw(canvas, room);
    }

    fn lane(&self) -> Lane<'_> {
        Lane {
            sheet: &self.sheet,
            style: self.shell.style(),
            actions: &self.shell.info.actions,
            time: self.time,
            repeat: self.rehearsal.repeat.clone(),
        }
    }

    fn draw_heading(&self, canvas: &mut Canvas, area: Rect) {
        let style = self.shell.style();
        let first = self.first_tick();
        let ticks = self.game.ticks();
        let time = clock(ticks.saturating_sub(first));
        let (title, remark) = match &self.playback {
            Some(playback) if !playback.is_rehearsal => {
                let length = clock(playback.end.saturating_sub(first));
                ("Replay".to_owned(), format!("{time} of {length}"))
            }
            playback => {
                let bar = self.sheet.bar_at(ticks).number;
                let title = match bar {
                    ..=0 => "Rehearsal, count-in".to_owned(),
                    _ => format!("Rehearsal, bar {bar}"),
                };
                let remark = match playback {
                    Some(_) => format!("{time}, tick {ticks}"),
                    None => format!("{}× speed. F4 opens the bar.", self.transport.speed),
                };
                (title, remark)
            }
        };
        let title = style.heavy_line(&title, HEADING_SIZE, style.theme.text);
        let mut rest = area;
        rest.min.x += title.width(canvas) + GAP;
        style.draw_line(canvas, title, area, Anchor::Left);
        let remark = style.line(&remark, HEADING_SIZE, style.quiet_color());
        style.draw_line(canvas, remark, rest, Anchor::Right);
    }

    fn draw_slider(&self, playback: &Playback, canvas: &mut Canvas, area: Rect) {
        let style = self.shell.style();
        let track = Rect::centered(area.center(), area.size() - vec2(2.0 * KNOB_ROOM, 0.0));
        let first = self.first_tick();
        let reach = playback.reach.max(playback.end);
        let share_of = |ticks: u64| {
            let length = reach.saturating_sub(first).max(1);
            (ticks.saturating_sub(first) as f32 / length as f32).min(1.0)
        };
        if playback.is_rehearsal {
            self.lane()
                .draw_overview(canvas, track, first..reach, playback.end);
        }
        let (place, _) = self.heading();
        style.draw_slider(canvas, track, share_of(place), style.theme.accent);
        if playback.seek.is_some() {
            // How far a long seek has come.
            let so_far = share_of(self.game.ticks());
            let at = Anchor::Left.of(track).lerp(Anchor::Right.of(track), so_far);
            canvas.circle(at, 6.0).color(style.theme.text);
        }

        let notches = Notches {
            track,
            current: (share_of(place) * LAST_NOTCH as f32).round() as i32,
            last: LAST_NOTCH,
        };
        let command = Command::Bar(BarButton::Slide(0));
        self.add_target(Target::new(area, "Time", Role::Slider { command, notches }));
    }

    /// Each button that the bar has now, with its label.
    fn buttons(&self, playback: &Playback) -> Vec<(BarButton, String)> {
        use BarButton::*;
        let play = if self.heading().1 == Then::Pause {
            "Play"
        } else {
            "Pause"
        };
        let speed = format!("{}×", self.transport.speed);
        let back = format!("−{SKIP_SECONDS} s");
        let forward = format!("+{SKIP_SECONDS} s");
        let mut buttons = Vec::new();
        if playback.is_rehearsal {
            buttons.extend([(Back, "−Bar"), (TickBack, "−Tick"), (PlayOrPause, play)]);
            buttons.extend([
                (TickForward, "+Tick"),
                (Forward, "+Bar"),
                (NextSpeed, &speed),
            ]);
            buttons.extend([(LoopFrom, "Loop from"), (LoopTo, "Loop to")]);
            buttons.extend(self.rehearsal.repeat.as_ref().map(|_| (NoLoop, "No loop")));
            buttons.push((TakeOver, "Take over"));
        } else {
            buttons.extend([(Back, &*back), (PlayOrPause, play), (Forward, &forward)]);
            buttons.extend([(NextSpeed, &*speed), (SaveFile, "Save file")]);
            let address = self.shell.info.web_address.as_ref();
            buttons.extend(address.map(|_| (CopyLink, "Copy link")));
        }
        buttons.push((
            Close,
            if self.has_menu_button() {
                "Menu"
            } else {
                "Close"
            },
        ));
        let owned = |(button, label): (BarButton, &str)| (button, label.to_owned());
        buttons.into_iter().map(owned).collect()
    }

    fn face_of<'a>(&'a self, button: BarButton, label: &'a str) -> Face<'a> {
        let control = button.control_on(self.shell.controls.device);
        let key = control.map(|control| self.shell.label(control));
        let mut face = Face::new(&self.shell.style(), label, key);
        if button == BarButton::TakeOver {
            face.fill = self.shell.info.theme.accent;
        }
        face
    }

    /// The buttons, in as many rows as they need.
    fn button_rows(
        &self,
        playback: &Playback,
        canvas: &mut Canvas,
        height: f32,
    ) -> Vec<Vec<Placed>> {
        let mut rows: Vec<Vec<Placed>> = Vec::new();
        let mut room = 0.0;
        for (button, label) in self.buttons(playback) {
            // A button keeps its width when its label changes, so that none moves under a finger.
            let widest = match button {
                BarButton::PlayOrPause => "Pause",
                BarButton::NextSpeed => "0.25×",
                _ => &label,
            };
            let width = self
                .face_of(button, widest)
                .width(&self.shell.style(), canvas, height);
            let width = width.max(height);
            if width > room {
                rows.push(Vec::new());
                room = self.inner_width();
            }
            room -= width + GAP;
            if let Some(row) = rows.last_mut() {
                row.push(Placed {
                    button,
                    label,
                    width,
                });
            }
        }
        rows
    }

    /// Spreads a row over `area`.
    fn draw_buttons(&self, canvas: &mut Canvas, row: &[Placed], area: Rect) {
        let needed: f32 = row.iter().map(|placed| placed.width + GAP).sum();
        let spare = (area.size().x + GAP - needed) / row.len() as f32;
        let mut left = Anchor::Left.of(area);
        for placed in row {
            let area = Anchor::Left.rect(left, vec2(placed.width + spare, area.size().y));
            left.x = area.max.x + GAP;
            // The target has no label, since "Play" turns into "Pause" under a second tap.
            let target = Target::button(area, "", Command::Bar(placed.button));
            let is_down = self.shell.ui.pointers.is_pressing(&target);
            let face = self.face_of(placed.button, &placed.label);
            face.draw(&self.shell.style(), canvas, area, is_down);
            self.add_target(target);
        }
    }

    fn add_target(&self, target: Target) {
        self.shell.ui.frame.borrow_mut().targets.push(target);
    }
}
