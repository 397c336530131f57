//! Drawing a session. For each frame a host calls [`Session::animate`] and [`Session::paint`].

use super::Session;
use crate::View;
use crate::ui::Metrics;
use glam::{UVec2, Vec2};
use jam_clock::Seconds;
use jam_draw::{Art, Camera, Canvas, DrawStats, Painter, Upscale};

/// What a session can draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ImageKind {
    /// What the player sees: the game, and the menus over it.
    Frame,
    /// The same with no notice, to be saved.
    Screenshot,
    /// The game's poster, at its own size and with no menus.
    Poster,
}

impl ImageKind {
    /// What to call such an image's file, without the extension.
    pub fn file_stem(self, game_name: &str) -> String {
        match self {
            Self::Frame | Self::Screenshot => format!("{game_name}-screenshot"),
            Self::Poster => format!("{game_name}-poster"),
        }
    }
}

impl Session {
    /// The sprites and fonts, for a new painter.
    pub fn art(&self) -> Art {
        Art::clone(&self.art)
    }

    /// Compiles all that the game can draw with, so that no frame of play has to.
    pub fn prepare(&self, painter: &mut Painter) {
        let info = &self.shell.info;
        if info.has_no_effects {
            painter.prepare_without_effects(&info.trail_styles);
        } else {
            painter.prepare(&info.trail_styles);
        }
    }

    /// See [`View::is_software_rendered`].
    pub fn set_software_rendered(&self, is_software: bool) {
        self.shell.is_software_rendered.set(is_software);
    }

    /// Where a point of the window's screen space lies in the game's. They differ for pixel art,
    /// which seldom fills the window.
    pub(super) fn to_games_screen(&self, point: Vec2) -> Vec2 {
        match self.shell.info.pixel_art {
            Some(resolution) => {
                Upscale::new(resolution, self.shell.ui.metrics.pixels).to_image(point)
            }
            None => point,
        }
    }

    /// Moves the look on to a new frame, in a window of `size` pixels.
    pub fn animate(&mut self, size: UVec2) {
        // A minimised window can have no size.
        if size.min_element() > 0 {
            self.shell.ui.metrics = Metrics::new(size, self.shell.ui.display);
        }
        let time = (self.time + self.shell.picture_offset()).max(Seconds(0.0));
        // The time shown steps back when the player lowers the offset.
        let dt = (time - self.frame_time).to_f32().max(0.0);
        self.frame_time = time;
        if !self.is_loading() {
            self.game.animate(&self.shell, time, dt);
        }
    }

    /// Whether a new frame would look like the last, so that the host need not draw one.
    pub fn is_still(&self) -> bool {
        self.shell.is_open() && self.shell.is_still() && self.image_requests.is_empty()
    }

    /// Begins an image on `painter` and draws on it. The caller finishes or captures it.
    pub fn paint(&mut self, painter: &mut Painter, window_size: UVec2, kind: ImageKind) {
        if self.has_new_art {
            painter.set_art(self.art());
            self.has_new_art = false;
        }
        let size = match kind {
            ImageKind::Frame | ImageKind::Screenshot => window_size,
            ImageKind::Poster => self.shell.info.poster.unwrap_or(window_size),
        };
        let canvas = painter.begin(size);
        if let Some(progress) = self.progress() {
            self.shell.draw_loading(canvas, progress);
            return;
        }

        let context = self.game.context();
        let view = View {
            context,
            shell: &self.shell,
            time: self.frame_time,
            dt: 0.0,
        };
        if kind != ImageKind::Poster {
            canvas.set_safe_area(view.safe_area());
        }
        set_up_for_game(canvas, &view);
        if kind == ImageKind::Poster {
            // Nothing on a poster can be pressed.
            let on_screen = self.shell.ui.frame.take();
            self.game.draw_poster(canvas, &view);
            self.shell.ui.frame.replace(on_screen);
            return;
        }

        // The game adds its on-screen buttons again as it draws them.
        self.shell.ui.frame.borrow_mut().clear();
        self.game.draw(canvas, &view);
        canvas.end();
        self.shell.note_shown();

        // The menus go on top, whatever camera and opacity the game has left.
        canvas.set_camera(&Camera::SCREEN);
        canvas.set_opacity(1.0);
        if self.playback.is_some() {
            // The game's own buttons are only a picture then.
            self.shell.ui.frame.borrow_mut().clear();
        }
        if kind == ImageKind::Frame {
            self.draw_bar(canvas);
        }
        self.shell.draw(canvas, context, self.has_menu_button());
        // A notice is for the player, and does not belong in a saved image.
        if kind == ImageKind::Frame {
            self.shell.draw_notice(canvas, self.is_in_play());
        }

        self.shell.report_meter_mistake();
        // A player who types a letter that no font has is not to get a banner for the rest of play.
        let spares_banner = !cfg!(debug_assertions) && painter.canvas().has_only_warning();
        match painter.mistake() {
            Some(warning) if spares_banner => crate::host::say(&warning.to_string()),
            Some(mistake) => self.shell.report(mistake.to_string()),
            None => {}
        }
    }

    /// Notes that a frame has been shown, and what it took to draw.
    pub fn note_frame(&mut self, stats: DrawStats) {
        self.shell.note_frame(stats);
    }

    /// Takes the screenshots and posters that have been asked for since the last call.
    pub fn take_image_requests(&mut self) -> Vec<ImageKind> {
        std::mem::take(&mut self.image_requests)
    }
}

/// Tells `canvas` the moment being shown, and the settings that it follows by itself.
fn set_up_for_game(canvas: &mut Canvas, view: &View) {
    let music = view.music();
    canvas.set_time(view.time(), view.beat());
    canvas.set_bar(music.bar(), music.beat_in_bar(), music.metre().bar());
    canvas.set_reduced_motion(view.reduced_motion());
    if let Some(resolution) = view.shell.info.pixel_art {
        canvas.begin_pixel_art(resolution);
    }
}
