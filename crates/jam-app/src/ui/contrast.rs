//! Keeping text legible in any colours, by the contrast ratio of WCAG 2.
//!
//! ```text
//! ratio = (lighter luminance + 0.05) / (darker luminance + 0.05)
//! ```

use crate::Theme;
use jam_draw::Color;

/// The ratio that text is given. It must have 4.5, and the rest allows for a plate's gradient.
const TEXT_RATIO: f32 = 5.3;
/// The ratio that a plate is given to black or white, so that some text can stand out on it.
const PLATE_RATIO: f32 = 6.0;
/// In how many steps a colour goes to black or white, as the least change is searched for.
const STEPS: u8 = 64;

/// The light of a colour, from 0 for black to 1 for white. Its alpha is ignored.
fn luminance(color: Color) -> f32 {
    // The inverse of sRGB's curve.
    let linear = |channel: f32| {
        if channel <= 0.04045 {
            channel / 12.92
        } else {
            ((channel + 0.055) / 1.055).powf(2.4)
        }
    };
    0.2126 * linear(color.r) + 0.7152 * linear(color.g) + 0.0722 * linear(color.b)
}

/// From 1 for equal colours to 21 for black and white.
pub(crate) fn ratio(one: Color, other: Color) -> f32 {
    let ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
    ratio.max(ratio.recip())
}

/// Whichever of black and white stands out more on `color`.
fn opposite(color: Color) -> Color {
    if ratio(color, Color::BLACK) > ratio(color, Color::WHITE) {
        Color::BLACK
    } else {
        Color::WHITE
    }
}

/// `color`, made opaque and only as much darker or lighter as gives it `wanted` against `other`.
fn with_ratio(color: Color, other: Color, wanted: f32) -> Color {
    let opaque = Color { a: 1.0, ..color };
    let extreme = opposite(other);
    (0..STEPS)
        .map(|step| opaque.mix(extreme, f32::from(step) / f32::from(STEPS)))
        .find(|&changed| ratio(changed, other) >= wanted)
        .unwrap_or(extreme)
}

/// `text`, changed as little as makes it legible on `plate`.
pub(crate) fn legible_on(plate: Color, text: Color) -> Color {
    with_ratio(text, plate, TEXT_RATIO)
}

/// `color`, changed as little as lets text be legible on it. No text is on a middle grey.
pub(crate) fn as_plate(color: Color) -> Color {
    with_ratio(color, opposite(color), PLATE_RATIO)
}

impl Theme {
    /// The theme as it is drawn. Colours that have enough contrast are unchanged.
    pub(crate) fn legible(self) -> Self {
        let panel = as_plate(self.panel);
        Self {
            panel,
            text: legible_on(panel, self.text),
            accent: legible_on(panel, self.accent),
            // Hints are white on ink.
            ink: with_ratio(self.ink, Color::WHITE, PLATE_RATIO),
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::style::foot_color;
    use jam_sim::Dice;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn ratios_are_those_that_wcag_publishes() {
        let on_white = |hex| (ratio(Color::hex(hex), Color::WHITE) * 100.0).round() / 100.0;

        assert_eq!(on_white(0x000000), 21.0);
        // The lightest grey that passes.
        assert_eq!(on_white(0x767676), 4.54);
    }

    #[test]
    fn any_theme_is_drawn_with_a_contrast_of_four_and_a_half() {
        let mut rng = Dice::seed_from_u64(1);
        let mut color = || Color::rgb(rng.random(), rng.random(), rng.random());
        for _ in 0..2000 {
            let theme = Theme::new(color(), color(), color(), color()).legible();
            for plate in [theme.panel, foot_color(theme.panel, theme)] {
                assert!(ratio(theme.text, plate) >= 4.5, "{theme:?}");
                assert!(ratio(theme.accent, plate) >= 4.5, "{theme:?}");
            }
            assert!(ratio(Color::WHITE, theme.ink) >= 4.5, "{theme:?}");
        }
    }

    #[test]
    fn a_theme_with_enough_contrast_is_unchanged() {
        assert_eq!(Theme::default().legible(), Theme::default());
    }
}
