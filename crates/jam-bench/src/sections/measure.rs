//! Timing, statistics, and printing the table.

use std::fmt::Display;
use std::time::Instant;

/// Starts a section's table.
pub fn print_heading(section: &str) {
    println!("\n## {section}\n\n| | jam-engine | Peers |\n|---|---|---|");
}

/// Prints one row of the table.
pub fn row(what: impl Display, ours: impl Display, peers: impl Display) {
    println!("| {what} | {ours} | {peers} |");
}

/// The result of some work, and how long it took.
pub struct Timed<T> {
    pub result: T,
    pub seconds: f64,
}

/// Does `work` once, on the wall clock.
pub fn timed<T>(work: impl FnOnce() -> T) -> Timed<T> {
    let began = Instant::now();
    // This keeps the optimiser from dropping work whose result is not used.
    let result = std::hint::black_box(work());
    let seconds = began.elapsed().as_secs_f64();
    Timed { result, seconds }
}

/// The value that `share` of `values` do not exceed. There must be at least one value.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let index = ((values.len() - 1) as f64 * share).round() as usize;
    values[index]
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(values, 0.5)
}

pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(values, 1.0)
}

/// How far `time` lies from the nearest multiple of `period`. Late is positive.
pub fn distance_from_grid(time: f64, period: f64) -> f64 {
    (time + period / 2.0).rem_euclid(period) - period / 2.0
}
