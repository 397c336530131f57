//! The board's columns, and sets of cells within one row.

/// The board's width. Column 0 is on the left.
pub const COLUMNS: i32 = 11;
pub const MIDDLE_COLUMN: i32 = COLUMNS / 2;

/// A set of cells in one row. Bit `n` stands for column `n`.
pub type Cells = u16;
pub const ALL_CELLS: Cells = (1 << COLUMNS) - 1;

pub fn is_on_board(column: i32) -> bool {
    (0..COLUMNS).contains(&column)
}

/// Whether `column` is on the board and one of `cells`.
pub fn has(cells: Cells, column: i32) -> bool {
    is_on_board(column) && (cells >> column) & 1 == 1
}

/// Whether `column` is on the board and not one of `taken`.
pub fn is_free(taken: Cells, column: i32) -> bool {
    has(!taken, column)
}

/// The free column that is nearest to `aim`. Of two that are as near, it is the left one.
pub fn nearest_free(taken: Cells, aim: i32) -> Option<i32> {
    (0..COLUMNS)
        .filter(|&column| is_free(taken, column))
        .min_by_key(|column| (column - aim).abs())
}
