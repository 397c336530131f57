//! Where a page's panel, body and rows lie. Every length is in screen space.

use super::rows::Page;
use crate::ui::Metrics;
use glam::{Vec2, vec2};
use jam_draw::{Anchor, Rect};
use std::ops::Range;

/// The width of a row, and the least that it may have to let a second column in.
const COLUMN_WIDTH: f32 = 620.0;
const MIN_COLUMN_WIDTH: f32 = 520.0;
/// The height of the strip at the top of the panel that holds the title.
pub(super) const TITLE_HEIGHT: f32 = 84.0;
/// The gap inside the panel, at its sides and its bottom.
const PADDING: f32 = 22.0;
/// The least gap outside the panel.
const MARGIN: f32 = 12.0;
/// The size of the small text in a page's body.
pub(super) const BODY_TEXT_SIZE: f32 = 20.0;

/// Rows shrink from the greatest height to the least, or to a thumb's size if that is more. If they
/// still do not fit, they take two columns where there is room, and otherwise scroll.
const MAX_ROW_HEIGHT: f32 = 62.0;
const MIN_ROW_HEIGHT: f32 = 40.0;
/// A share of a row, which keeps a rounding error from hiding a row that fits exactly.
const ROUNDING_SLACK: f32 = 0.01;

/// The geometry of one page, centred in the safe area.
pub(super) struct Layout {
    pub panel: Rect,
    /// The area between the title and the rows.
    pub body: Rect,
    pub row_height: f32,
    /// The indices of the rows that are in view.
    pub shown: Range<usize>,
    column_width: f32,
    rows_per_column: usize,
}

impl Layout {
    /// Lays out a page of `row_count` rows. If they do not all fit, it is scrolled down to the row
    /// `first_shown`, or as far as it goes.
    pub fn new(page: Page, row_count: usize, first_shown: usize, metrics: Metrics) -> Self {
        let outside = metrics.safe_area.grown(-MARGIN);
        let room = outside.size() - vec2(2.0 * PADDING, TITLE_HEIGHT + PADDING);
        let body_heights = page.body_heights(metrics.text_size(BODY_TEXT_SIZE));
        let min_row_height = MIN_ROW_HEIGHT.max(metrics.target_size());

        let room_for_rows = room.y - body_heights.start();
        let rows_that_fit = ((room_for_rows / min_row_height + ROUNDING_SLACK) as usize).max(1);
        let is_wide = room.x >= 2.0 * MIN_COLUMN_WIDTH;
        let needs_two_columns = (rows_that_fit + 1..=2 * rows_that_fit).contains(&row_count);
        let columns = if is_wide && needs_two_columns { 2 } else { 1 };
        let rows_per_column = row_count.div_ceil(columns).clamp(1, rows_that_fit);
        let shown_count = row_count.min(columns * rows_per_column);
        let first_shown = first_shown.min(row_count - shown_count);

        // The body gets the spare height first, and the rows the rest.
        let lines = rows_per_column as f32;
        let spare_for_body = room.y - lines * min_row_height;
        let body_height = spare_for_body.clamp(0.0, *body_heights.end());
        let row_height = ((room.y - body_height) / lines).min(MAX_ROW_HEIGHT);
        let row_height = row_height.max(min_row_height);

        let column_width = COLUMN_WIDTH.min(room.x / columns as f32);
        let body_size = vec2(columns as f32 * column_width, body_height);
        let frame = vec2(2.0 * PADDING, TITLE_HEIGHT + lines * row_height + PADDING);
        let panel = Rect::centered(outside.center(), body_size + frame);
        Self {
            panel,
            body: Anchor::TopLeft.rect(panel.min + vec2(PADDING, TITLE_HEIGHT), body_size),
            row_height,
            shown: first_shown..first_shown + shown_count,
            column_width,
            rows_per_column,
        }
    }

    /// Where a row that is in view lies. The first column is filled first.
    pub fn row(&self, index: usize) -> Rect {
        let place = index - self.shown.start;
        let column = place / self.rows_per_column;
        let line = place % self.rows_per_column;
        let size = vec2(self.column_width, self.row_height);
        let corner = Anchor::BottomLeft.of(self.body) + vec2(column as f32, line as f32) * size;
        Anchor::TopLeft.rect(corner, size)
    }

    /// Where a row's widget lies: in its right half, with a gap at each end.
    pub fn widget(&self, index: usize) -> Rect {
        let row = self.row(index);
        Rect::new(
            vec2(row.center().x + 24.0, row.min.y),
            row.max - vec2(32.0, 0.0),
        )
    }

    /// The index of the row at `point`, if there is one.
    pub fn row_at(&self, point: Vec2) -> Option<usize> {
        let mut shown = self.shown.clone();
        shown.find(|&index| self.row(index).contains(point))
    }
}
