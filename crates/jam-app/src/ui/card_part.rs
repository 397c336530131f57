//! The strips that a [`Card`](super::Card) is stacked from.

use super::style::Style;
use glam::vec2;
use jam_draw::{Anchor, Canvas, Rect};

pub(super) const HEADING_SIZE: f32 = 32.0;
/// The heading of a card with no score, on which it is the main thing.
pub(super) const TITLE_SIZE: f32 = 54.0;
const SCORE_SIZE: f32 = 108.0;
const UNIT_SIZE: f32 = 42.0;
const STAT_SIZE: f32 = 36.0;
const SMALL_SIZE: f32 = 21.0;
const HISTOGRAM_HEIGHT: f32 = 84.0;

/// One strip of a card. They are stacked in the order in which they were added.
#[derive(Debug)]
pub(super) enum Part {
    Heading(String),
    Score {
        value: String,
        unit: String,
    },
    Line(String),
    Badge(String),
    /// Numbers side by side, each with its label.
    Stats(Vec<[String; 2]>),
    /// Counts of presses, from early to late.
    Histogram(Vec<u32>),
    /// An empty space of this height.
    Picture(f32),
}

impl Part {
    pub fn height(&self, style: &Style, canvas: &mut Canvas, width: f32, heading_size: f32) -> f32 {
        let small_size = style.metrics.text_size(SMALL_SIZE);
        let mut wrapped_height = |text: &str, font: &str, size: f32| {
            let text = canvas.text(Anchor::Center, text).font(font).size(size);
            text.wrap(width).measure().size().y + 0.9 * size
        };
        match self {
            Self::Heading(text) => wrapped_height(text, style.theme.font, heading_size),
            Self::Line(text) => wrapped_height(text, "bold", small_size),
            Self::Badge(_) => 2.3 * small_size,
            Self::Score { .. } => SCORE_SIZE,
            Self::Stats(_) => 1.3 * STAT_SIZE + 1.6 * small_size,
            Self::Histogram(_) => HISTOGRAM_HEIGHT + 1.6 * small_size,
            Self::Picture(height) => *height,
        }
    }

    pub fn draw(&self, style: &Style, canvas: &mut Canvas, area: Rect, heading_size: f32) {
        let theme = style.theme;
        let small_size = style.metrics.text_size(SMALL_SIZE);
        let width = area.size().x;
        match self {
            Self::Heading(text) => {
                let text = canvas.text(area.center(), text).font(theme.font);
                text.size(heading_size).wrap(width).color(theme.accent);
            }
            Self::Line(text) => {
                let text = canvas.text(area.center(), text).size(small_size);
                text.wrap(width).color(style.quiet_color());
            }
            Self::Badge(text) => {
                let text = canvas.text(area.center(), text).size(small_size);
                text.color(theme.panel).backdrop(theme.accent);
            }
            Self::Score { value, unit } => draw_score(style, canvas, area, value, unit),
            Self::Stats(stats) => draw_stats(style, canvas, area, stats),
            Self::Histogram(counts) => draw_histogram(style, canvas, area, counts),
            Self::Picture(_) => {}
        }
    }
}

/// The number and its unit share a baseline, and are centred together.
fn draw_score(style: &Style, canvas: &mut Canvas, area: Rect, value: &str, unit: &str) {
    const UNIT_GAP: f32 = 10.0;
    let value = style.heavy_line(value, SCORE_SIZE, style.theme.text);
    let unit = style.line(unit, UNIT_SIZE, style.quiet_color());
    let unit_width = unit.width(canvas);
    let value_width = value
        .width(canvas)
        .min(area.size().x - UNIT_GAP - unit_width);

    let baseline = area.max.y - 0.17 * area.size().y;
    let left = area.center().x - (value_width + UNIT_GAP + unit_width) / 2.0;
    let value_area = Anchor::Left.rect(vec2(left, baseline), vec2(value_width, 0.0));
    let unit_area = Anchor::Left.rect(value_area.max + vec2(UNIT_GAP, 0.0), vec2(unit_width, 0.0));
    style.draw_line(canvas, value, value_area, Anchor::BottomLeft);
    style.draw_line(canvas, unit, unit_area, Anchor::BottomLeft);
}

fn draw_stats(style: &Style, canvas: &mut Canvas, area: Rect, stats: &[[String; 2]]) {
    let width = area.size().x / stats.len() as f32;
    let divide = area.min.y + 1.3 * STAT_SIZE;
    for (index, [value, label]) in stats.iter().enumerate() {
        let left = area.min.x + width * index as f32;
        let above = Rect::new(vec2(left, area.min.y), vec2(left + width, divide));
        let below = Rect::new(vec2(left, divide), vec2(left + width, area.max.y));
        let value = style.heavy_line(value, STAT_SIZE, style.theme.text);
        let label = style.line(label, SMALL_SIZE, style.quiet_color());
        style.draw_line(canvas, value, above, Anchor::Center);
        style.draw_line(canvas, label, below, Anchor::Top);
    }
}

fn draw_histogram(style: &Style, canvas: &mut Canvas, area: Rect, counts: &[u32]) {
    /// An empty bin still shows, as the axis.
    const LEAST_HEIGHT: f32 = 2.0;
    let baseline = area.min.y + HISTOGRAM_HEIGHT;
    let width = area.size().x / counts.len() as f32;
    let highest = counts.iter().copied().fold(1, u32::max) as f32;
    for (index, &count) in counts.iter().enumerate() {
        let foot = vec2(area.min.x + width * (index as f32 + 0.5), baseline);
        let height = LEAST_HEIGHT + 0.85 * HISTOGRAM_HEIGHT * count as f32 / highest;
        let is_on_time = 2 * index + 1 == counts.len();
        let color = if is_on_time {
            style.theme.accent
        } else {
            style.quiet_color()
        };
        canvas
            .rect(Anchor::Bottom.rect(foot, vec2(0.8 * width, height)))
            .color(color);
    }
    let below = Rect::new(vec2(area.min.x, baseline), area.max);
    for (text, anchor) in [
        ("early", Anchor::Left),
        ("on time", Anchor::Center),
        ("late", Anchor::Right),
    ] {
        let label = style.line(text, SMALL_SIZE, style.quiet_color());
        style.draw_line(canvas, label, below, anchor);
    }
}
