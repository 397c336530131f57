//! Reading a frame as a player does, and measuring whether it can be read and pressed.

use super::{DENSITY, Tester};
use crate::Game;
use crate::ui::Target;
use crate::ui::contrast;
use glam::Vec2;
use jam_draw::{AuditedText, Color, Image, Rect};
use std::path::Path;

/// These are written out again, so that a change to the engine's own figures fails the tests.
const LEAST_TARGET: f32 = 44.0;
const LEAST_TEXT: f32 = 12.0;
const LEAST_CONTRAST: f32 = 4.5;
/// Allows for rounding, in points.
const SLACK: f32 = 0.05;
/// Text that is fainter than this is fading in or out.
const FULLY_SHOWN: f32 = 0.99;
/// The share of the pixels behind a text that may have too little contrast: a star, or a particle.
const STRAY_PIXELS: f32 = 0.05;

impl<G: Game> Tester<G> {
    /// Every text that the frame shows in full. With a page of the menu open, only that page's.
    pub fn texts(&mut self) -> Vec<String> {
        let texts = self.audit_texts().into_iter();
        texts.map(|text| text.text).collect()
    }

    /// Whether any of the [texts](Self::texts) contains `words`.
    pub fn says(&mut self, words: &str) -> bool {
        self.texts().iter().any(|text| text.contains(words))
    }

    /// The middle of the text that contains `words`.
    #[track_caller]
    pub fn place_of(&mut self, words: &str) -> Vec2 {
        let texts = self.audit_texts();
        match texts.iter().find(|text| text.text.contains(words)) {
            Some(text) => text.area.center() / DENSITY as f32,
            None => panic!("the screen does not say {words:?}"),
        }
    }

    /// The mean of the frame's colour channels, from 0 to 1.
    pub fn brightness(&mut self) -> f64 {
        self.paint();
        let image = self.painter.capture().wait().unwrap();
        let channels = image.pixels().iter().flat_map(|pixel| &pixel[..3]);
        let sum: f64 = channels.map(|&byte| f64::from(byte) / 255.0).sum();
        sum / (3 * image.pixels().len()) as f64
    }

    /// Checks that all widgets are large enough and apart, that all text is large enough and stands
    /// out from the pixels behind it, and that both lie in the safe area. On a touch screen, no text
    /// may name a key.
    ///
    /// If the variable `JAM_SCREENSHOTS` names a folder, the frame is saved there under `name`.
    #[track_caller]
    pub fn assert_fit_for_thumbs(&mut self, name: &str) {
        if let Some(folder) = std::env::var_os("JAM_SCREENSHOTS") {
            let size = self.screen.size;
            let file = format!("{name}-{}x{}.png", size.x, size.y);
            self.paint();
            let image = self.painter.capture().wait().unwrap();
            std::fs::write(Path::new(&folder).join(file), image.to_png()).unwrap();
        }
        let mut faults = self.faults_of_targets();
        let texts = self.audit_texts();
        let background = self.painter.capture().wait().unwrap();
        for text in &texts {
            for fault in self.faults_of_text(text, &background) {
                faults.push(format!("the text {:?} {fault}", text.text));
            }
        }
        assert!(
            faults.is_empty(),
            "{name} on {:?}: {faults:#?}",
            self.screen
        );
    }

    /// Draws the frame with no letters, and lists its texts.
    fn audit_texts(&mut self) -> Vec<AuditedText> {
        self.painter.canvas().begin_text_audit();
        self.paint();
        let mut texts = self.painter.canvas().end_text_audit();
        if let Some(title) = self.session.shell.page_title() {
            // What was drawn before the page lies under its shade.
            let first = texts.iter().rposition(|text| text.text == title);
            texts.drain(..first.unwrap_or(0));
            // On a page that fills the screen, a notice takes the place of the title.
            let notice = self.session.shell.notice_area();
            let notice = notice.map(|area| self.area_in_points(&Target::cover(area)));
            let is_covered = |text: &AuditedText| notice.is_some_and(|at| at.overlaps(text.area));
            texts.retain(|text| text.text != title || !is_covered(text));
        }
        texts.retain(|text| text.opacity >= FULLY_SHOWN && !text.text.is_empty());
        // Letters with an outline of their own colour are a layer of a logo.
        texts.retain(|text| text.outline != Some(text.color));
        texts
    }

    fn faults_of_targets(&self) -> Vec<String> {
        let mut widgets = self.session.shell.targets();
        let screen = self.session.shell.ui.metrics.screen;
        widgets.retain(|target| target.command().is_some() && target.area != screen);

        let mut faults = Vec::new();
        for widget in &widgets {
            let label = &widget.label;
            let area = self.area_in_points(widget);
            if area.size().min_element() < LEAST_TARGET - SLACK {
                faults.push(format!("the target {label:?} measures {}", area.size()));
            }
            if !self.is_in_safe_area(area) {
                faults.push(format!("the target {label:?} leaves the safe area"));
            }
            for other in widgets.iter().filter(|other| other.label < *label) {
                if area.grown(-SLACK).overlaps(self.area_in_points(other)) {
                    faults.push(format!("the target {label:?} overlaps {:?}", other.label));
                }
            }
        }
        faults
    }

    fn faults_of_text(&self, text: &AuditedText, background: &Image) -> Vec<String> {
        let density = DENSITY as f32;
        let mut faults = Vec::new();
        let size = text.size / density;
        if size < LEAST_TEXT - SLACK {
            faults.push(format!("has a size of {size}"));
        }
        if !self.is_in_safe_area(Rect::new(text.area.min / density, text.area.max / density)) {
            faults.push("leaves the safe area".to_owned());
        }
        let contrast = contrast_of(text, background);
        if contrast < LEAST_CONTRAST {
            faults.push(format!("has a contrast of {contrast}"));
        }
        let is_key = |word: &str| ["Space", "Esc", "Enter"].contains(&word);
        // The page of controls is a list of keys.
        let lists_keys = self.session.shell.page_title() == Some("Controls");
        let mut words = text.text.split(|letter: char| !letter.is_alphabetic());
        if self.screen.is_touched && !lists_keys && words.any(is_key) {
            faults.push("names a key".to_owned());
        }
        faults
    }

    fn is_in_safe_area(&self, area: Rect) -> bool {
        let safe_area = self.screen.safe_area().grown(SLACK);
        safe_area.contains(area.min) && safe_area.contains(area.max)
    }
}

/// The contrast that a text has to nearly all of what lies behind it, or to its outline.
fn contrast_of(text: &AuditedText, background: &Image) -> f32 {
    let last_pixel = (background.size() - 1).as_vec2();
    let first = text.area.min.clamp(Vec2::ZERO, last_pixel).as_uvec2();
    let last = text.area.max.clamp(Vec2::ZERO, last_pixel).as_uvec2();
    let mut ratios = Vec::new();
    // Every other pixel is enough.
    for y in (first.y..=last.y).step_by(2) {
        for x in (first.x..=last.x).step_by(2) {
            let [r, g, b, _] = background.pixel(x, y).map(|byte| f32::from(byte) / 255.0);
            let mut behind = Color::rgb(r, g, b);
            if let Some(outline) = text.outline {
                behind = behind.mix(outline, outline.a);
            }
            ratios.push(contrast::ratio(
                behind.mix(text.color, text.color.a),
                behind,
            ));
        }
    }
    ratios.sort_by(f32::total_cmp);
    ratios[(STRAY_PIXELS * ratios.len() as f32) as usize]
}
