//! `check --plot`: each section's waveforms and notes, against its bar lines, markers, pickup and tail.

mod image;

use crate::load::LoadedSong;
use crate::part::{Part, Stem, peak};
use anyhow::{Context, Result};
use image::{Image, Rgb};
use jam_chart::Note;
use jam_clock::Beats;
use std::ops::Range;
use std::path::Path;

// Sizes are in pixels.
const WIDTH: i32 = 1600;
const MARGIN: i32 = 16;
/// The columns that hold the waveforms. The layers' names stand to the left of them.
const TRACK: Range<i32> = 150..WIDTH - MARGIN;
const LEGEND_HEIGHT: i32 = 40;
/// A section's title, its markers' names, and its bars' numbers.
const HEADING_HEIGHT: i32 = 62;
/// The lanes share this height, as far as the limits on one lane allow.
const ALL_LANES_HEIGHT: i32 = 8000;
const MIN_LANE_HEIGHT: i32 = 16;
const MAX_LANE_HEIGHT: i32 = 64;
/// Only so many of a chart's tracks are drawn.
const MAX_TRACKS: usize = 32;
/// Lines and numbers that would stand closer than this are thinned out.
const MIN_BEAT_SPACING: i32 = 6;
const MIN_NUMBER_SPACING: i32 = 36;
const TITLE_SIZE: f32 = 18.0;
const LABEL_SIZE: f32 = 14.0;

const PAPER: Rgb = [255, 255, 255];
const INK: Rgb = [32, 36, 48];
const WAVE: Rgb = [44, 82, 150];
const NOTE: Rgb = [196, 84, 20];
const BEAT_LINE: Rgb = [222, 225, 232];
const BAR_LINE: Rgb = [130, 136, 150];
const MARKER: Rgb = [176, 32, 150];
const BARS: Rgb = [243, 245, 249];
const PICKUP: Rgb = [255, 236, 180];
const TAIL: Rgb = [200, 238, 208];
const CUT: Rgb = [255, 200, 200];

pub fn plot(loaded: &LoadedSong, path: &Path) -> Result<()> {
    let parts = Part::all_of(loaded);
    let tracks = loaded.song.plan().tracks();
    let tracks = &tracks[..tracks.len().min(MAX_TRACKS)];
    let lanes_of = |part: &Part| (part.stems.len() + tracks.len()) as i32;
    let lanes: i32 = parts.iter().map(lanes_of).sum();
    let lane_height = (ALL_LANES_HEIGHT / lanes.max(1)).clamp(MIN_LANE_HEIGHT, MAX_LANE_HEIGHT);
    let headings = parts.len() as i32 * (HEADING_HEIGHT + MARGIN);
    let mut image = Image::new(WIDTH, LEGEND_HEIGHT + headings + lanes * lane_height, PAPER);

    draw_legend(&mut image);
    let mut top = LEGEND_HEIGHT;
    for (section, part) in parts.iter().enumerate() {
        let lanes_top = top + HEADING_HEIGHT;
        let block = Block {
            part,
            rows: lanes_top..lanes_top + lanes_of(part) * lane_height,
        };
        image.text(
            &part.summary(&loaded.song),
            MARGIN,
            top + 20,
            TITLE_SIZE,
            INK,
        );
        block.draw_backdrop(&mut image);
        block.draw_bars(&mut image);
        for (lane, stem) in (0..).zip(&part.stems) {
            let lane_top = lanes_top + lane * lane_height;
            block.draw_waveform(&mut image, stem, lane_top..lane_top + lane_height);
        }
        for (lane, track) in (part.stems.len() as i32..).zip(tracks) {
            let lane_top = lanes_top + lane * lane_height;
            let notes = track.notes_of_section(section);
            block.draw_notes(
                &mut image,
                track.name(),
                notes,
                lane_top..lane_top + lane_height,
            );
        }
        block.draw_markers(&mut image);
        top = block.rows.end + MARGIN;
    }
    let cannot_write = || format!("{} cannot be written", path.display());
    image.save_png(path).with_context(cannot_write)
}

fn draw_legend(image: &mut Image) {
    let entries = [
        (PICKUP, "before the first beat"),
        (TAIL, "tail"),
        (CUT, "never played"),
        (MARKER, "marker"),
        (NOTE, "note"),
    ];
    for (left, (color, meaning)) in (TRACK.start..).step_by(200).zip(entries) {
        image.fill(left..left + 16, 12..28, color);
        image.text(meaning, left + 22, 25, LABEL_SIZE, INK);
    }
}

/// Where one section's lanes are drawn. All that it owns is spread over the track's width.
struct Block<'a> {
    part: &'a Part<'a>,
    rows: Range<i32>,
}

impl Block<'_> {
    fn column_of(&self, frame: i64) -> i32 {
        let owned = &self.part.owned;
        let share = (frame - owned.start) as f64 / (owned.end - owned.start).max(1) as f64;
        TRACK.start + (share.clamp(0.0, 1.0) * TRACK.len() as f64).round() as i32
    }

    /// The first frame that `column` shows.
    fn frame_at(&self, column: i32) -> i64 {
        let owned = &self.part.owned;
        owned.start
            + i64::from(column - TRACK.start) * (owned.end - owned.start) / TRACK.len() as i64
    }

    fn column_of_beat(&self, beat: Beats) -> i32 {
        self.column_of(self.part.frame_of(beat))
    }

    fn draw_backdrop(&self, image: &mut Image) {
        let Part { bars, heard, .. } = self.part;
        let zones = [
            (heard.start..bars.start, PICKUP),
            (bars.clone(), BARS),
            (bars.end..heard.end, TAIL),
            (heard.end..self.part.owned.end, CUT),
        ];
        for (frames, color) in zones {
            let columns = self.column_of(frames.start)..self.column_of(frames.end);
            image.fill(columns, self.rows.clone(), color);
        }
    }

    /// Draws the bar lines with their numbers, and the beats between them if there is room.
    fn draw_bars(&self, image: &mut Image) {
        let section = self.part.section;
        let mut free_column = 0;
        for bar in 1.. {
            let start = section.start_of_bar(bar);
            let end = section.start_of_bar(bar + 1).min(self.part.length());
            if start >= end {
                break;
            }
            let left = self.column_of_beat(start);
            let beat_spacing = self.column_of_beat(start + Beats(1.0)) - left;
            let mut beat = start + Beats(1.0);
            while beat < end && beat_spacing >= MIN_BEAT_SPACING {
                let column = self.column_of_beat(beat);
                image.fill(column..column + 1, self.rows.clone(), BEAT_LINE);
                beat += Beats(1.0);
            }
            image.fill(left..left + 1, self.rows.clone(), BAR_LINE);
            if left >= free_column {
                image.text(&bar.to_string(), left, self.rows.start - 4, LABEL_SIZE, INK);
                free_column = left + MIN_NUMBER_SPACING;
            }
        }
        let end = self.column_of(self.part.bars.end);
        image.fill(end..end + 2, self.rows.clone(), INK);
    }

    /// Draws the peak of each column, scaled so that the lane's loudest fills it.
    fn draw_waveform(&self, image: &mut Image, stem: &Stem, rows: Range<i32>) {
        /// A lane is magnified no further than to make this level fill it: -30 dB.
        const QUIETEST: f32 = 0.03;
        let middle = rows.start.midpoint(rows.end);
        let peak_of = |column| peak(stem.read(self.frame_at(column)..self.frame_at(column + 1)));
        let peaks: Vec<f32> = TRACK.map(peak_of).collect();
        let loudest = peaks.iter().copied().fold(QUIETEST, f32::max);

        let file_end = self.column_of(stem.end());
        for (column, peak) in (TRACK.start..file_end).zip(peaks) {
            let reach = (peak / loudest * (rows.len() / 2 - 2) as f32).round() as i32;
            image.fill(column..column + 1, middle - reach..middle + reach + 1, WAVE);
        }
        image.text(stem.layer_name, MARGIN, middle + 5, LABEL_SIZE, INK);
    }

    /// Draws a piano roll, whose lowest and highest keys fill the lane.
    fn draw_notes(&self, image: &mut Image, name: &str, notes: &[Note], rows: Range<i32>) {
        const DOT: i32 = 3;
        let keys = || notes.iter().map(|note| i32::from(note.lane));
        let lowest = keys().min().unwrap_or(0);
        let span = (keys().max().unwrap_or(0) - lowest).max(1);
        let height = rows.len() as i32 - 4 * DOT;
        for (note, key) in notes.iter().zip(keys()) {
            let bottom = rows.end - DOT - (key - lowest) * height / span;
            let left = self.column_of_beat(note.beat);
            let right = if note.is_long() {
                self.column_of_beat(note.end()) - 1
            } else {
                left
            };
            image.fill(left..right.max(left + DOT), bottom - DOT..bottom, NOTE);
        }
        image.text(
            name,
            MARGIN,
            rows.start.midpoint(rows.end) + 5,
            LABEL_SIZE,
            NOTE,
        );
    }

    fn draw_markers(&self, image: &mut Image) {
        for marker in &self.part.section.markers {
            let column = self.column_of_beat(marker.beat);
            let top = self.rows.start - 32;
            image.fill(column - 2..column, top..self.rows.end, MARKER);
            image.text(&marker.name, column + 3, top + 12, LABEL_SIZE, MARKER);
        }
    }
}
