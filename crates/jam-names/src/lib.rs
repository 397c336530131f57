#![doc = include_str!("../README.md")]

mod path_index;
mod spelling;
mod unknown;

pub use path_index::PathIndex;
pub use spelling::{composed, fold_path};
pub use unknown::UnknownName;
