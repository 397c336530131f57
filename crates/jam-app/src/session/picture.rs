//! Drawing a session.

use super::Session;
use crate::View;
use glam::UVec2;
use jam_clock::Seconds;
use jam_draw::{Art, Camera, DrawStats, Painter};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Picture {
    /// What the player sees.
    Frame,
    /// The same, to be saved.
    Screenshot,
    Poster,
}

impl Picture {
    /// What to call its file.
    pub fn file_stem(self, game: &str) -> String {
        format!(
            "{game}-{}",
            if self == Self::Poster {
                "poster"
            } else {
                "screenshot"
            }
        )
    }
}

impl Session {
    /// The art for a new painter.
    pub fn art(&self) -> Art {
        self.art.clone()
    }

    /// Moves the look on to a new frame, in a window of `size`.
    pub fn animate(&mut self, size: UVec2) {
        if size.min_element() > 0 {
            self.shell.screen = Camera::SCREEN.visible(size.as_vec2());
        }
        let time = (self.time + self.shell.picture_offset()).max(Seconds(0.0));
        let dt = (time - std::mem::replace(&mut self.shown, time))
            .to_f32()
            .max(0.0);
        if self.loading.is_none() {
            self.game.animate(&self.shell, time, dt);
        }
    }

    /// Whether a new frame would look like the last.
    pub fn is_still(&self) -> bool {
        self.shell.is_open() && self.shell.is_still() && self.pictures.is_empty()
    }

    /// Begins a frame on `painter` and draws on it. The caller finishes or captures it.
    pub fn paint(&mut self, painter: &mut Painter, size: UVec2, picture: Picture) {
        if std::mem::take(&mut self.has_new_art) {
            painter.set_art(self.art.clone());
        }
        let canvas = painter.begin(
            self.shell
                .info
                .poster
                .filter(|_| picture == Picture::Poster)
                .unwrap_or(size),
        );
        if let Some(progress) = self.progress() {
            return self.shell.draw_loading(canvas, progress);
        }
        let context = self.game.context();
        let view = View {
            context,
            shell: &self.shell,
            time: self.shown,
            dt: 0.0,
        };
        canvas.set_time(view.time(), view.beat());
        canvas.set_reduced_motion(view.reduced_motion());
        if picture == Picture::Poster {
            return self.game.draw(canvas, &view, true);
        }
        self.shell.controls.buttons.borrow_mut().clear();
        self.game.draw(canvas, &view, false);
        canvas.set_camera(&Camera::SCREEN);
        canvas.set_opacity(1.0);
        self.shell.draw(canvas, context);
        if let Some(mistake) = painter.mistake() {
            self.shell.report(mistake.to_string());
        }
    }

    pub fn note_frame(&mut self, stats: DrawStats) {
        self.shell.note_frame(stats);
    }

    pub fn take_pictures(&mut self) -> Vec<Picture> {
        std::mem::take(&mut self.pictures)
    }
}
