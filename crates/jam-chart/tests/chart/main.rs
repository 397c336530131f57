//! Each format's reader, on files that are written here.

mod damage;
mod midi;
#[cfg(feature = "osu")]
mod osu;
mod stepmania;
mod tracks;

use jam_chart::Chart;
use jam_chart::jam_clock::Beats;

/// The time of each note of the first track, in seconds, rounded to a tenth of a millisecond.
fn times(chart: &Chart) -> Vec<f64> {
    times_of(chart, 0)
}

fn times_of(chart: &Chart, track: usize) -> Vec<f64> {
    let notes = chart.tracks()[track].notes().iter();
    notes
        .map(|note| (chart.tempo().time_of(note.beat).0 * 1e4).round() / 1e4)
        .collect()
}

fn names(chart: &Chart) -> Vec<&str> {
    chart.tracks().iter().map(|track| track.name()).collect()
}

/// The beats on which the first bars start.
fn bar_lines<const N: usize>(chart: &Chart) -> [f64; N] {
    let mut beat = Beats(0.0);
    std::array::from_fn(|_| {
        let bar = chart.tempo().bar_at(beat);
        beat = bar.end;
        bar.start.0
    })
}

#[track_caller]
fn assert_refused(file: &str, bytes: impl AsRef<[u8]>, expected: &str) {
    let error = Chart::parse(file, bytes.as_ref()).unwrap_err().to_string();
    assert!(error.starts_with(expected), "{error}");
}
