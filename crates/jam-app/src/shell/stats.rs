//! The debug panel that F3 shows: frame times, draw calls, audio latency and the song's position.

use super::Shell;
use glam::{Vec2, vec2};
use jam_clock::Seconds;
use jam_draw::{Anchor, Canvas, Color, DrawStats, Rect};
use jam_sim::Context;
use std::collections::VecDeque;

/// How many of the latest frames the figures and the graph cover.
const FRAMES_KEPT: usize = 120;
/// A frame that takes longer than the first has missed 60 fps, and than the second, 30 fps.
const SLOW_FRAME_MS: f32 = 18.0;
const VERY_SLOW_FRAME_MS: f32 = 34.0;

const TEXT_SIZE: f32 = 17.0;
const TEXT_WIDTH: f32 = 480.0;
/// The graph has one bar for each frame.
const BAR_SPACING: f32 = 3.0;
const BAR_WIDTH: f32 = 2.0;
const BAR_HEIGHT_PER_MS: f32 = 1.2;
const MAX_BAR_HEIGHT: f32 = 60.0;

#[derive(Default)]
pub(super) struct Stats {
    is_shown: bool,
    /// The time from each frame to the next, oldest first.
    frame_times_ms: VecDeque<f32>,
    /// The stream time of the latest frame, unless the game was paused then.
    last_frame: Option<Seconds>,
    /// What the latest frame drew.
    drawn: DrawStats,
}

impl Stats {
    /// Notes that a frame was drawn at stream time `now`.
    fn time_frame(&mut self, now: Seconds) {
        if let Some(last_frame) = self.last_frame {
            if self.frame_times_ms.len() == FRAMES_KEPT {
                self.frame_times_ms.pop_front();
            }
            let frame_time = now - last_frame;
            self.frame_times_ms.push_back(frame_time.to_millis() as f32);
        }
        self.last_frame = Some(now);
    }

    fn describe_frames(&self) -> String {
        let times = &self.frame_times_ms;
        let mean = times.iter().sum::<f32>() / times.len().max(1) as f32;
        let worst = times.iter().copied().fold(0.0, f32::max);
        let fps = 1000.0 / mean.max(0.001);
        format!("frame {mean:.1} ms, worst {worst:.1} ms, {fps:.0} fps")
    }

    fn describe_drawing(&self) -> String {
        format!(
            "{} draw calls, {} triangles, {} trail segments",
            self.drawn.draw_calls, self.drawn.triangles, self.drawn.trail_segments,
        )
    }

    /// Draws the graph of frame times, leftwards from the newest.
    fn draw_graph(&self, canvas: &mut Canvas, bottom_right: Vec2) {
        for (age, &millis) in self.frame_times_ms.iter().rev().enumerate() {
            let color = if millis > VERY_SLOW_FRAME_MS {
                Color::ROSE
            } else if millis > SLOW_FRAME_MS {
                Color::GOLD
            } else {
                Color::MINT
            };
            let foot = bottom_right - vec2(BAR_SPACING * age as f32, 0.0);
            let height = (millis * BAR_HEIGHT_PER_MS).min(MAX_BAR_HEIGHT);
            let bar = Rect::new(foot, foot - vec2(BAR_WIDTH, height));
            canvas.rect(bar).color(color);
        }
    }
}

impl Shell {
    /// Shows or hides the debug panel.
    pub fn toggle_inside(&mut self) {
        self.stats.is_shown = !self.stats.is_shown;
    }

    /// Notes that a frame has been drawn, and what it took.
    pub fn note_frame(&mut self, drawn: DrawStats) {
        if self.is_open() {
            // A paused game draws only when it must, which says nothing of its speed.
            self.stats.last_frame = None;
        } else {
            self.stats.time_frame(self.now);
        }
        self.stats.drawn = drawn;
        self.is_stale = false;
    }

    pub(super) fn draw_stats(&self, canvas: &mut Canvas, context: &Context) {
        if !self.stats.is_shown {
            return;
        }
        let lines = [
            self.stats.describe_frames(),
            self.stats.describe_drawing(),
            self.describe_audio(),
            describe_position(context),
            describe_layers(context),
        ];
        let text = lines.join("\n");
        let text_area = canvas
            .text(Anchor::TopRight, &text)
            .size(TEXT_SIZE)
            .wrap(TEXT_WIDTH)
            .measure();

        // The backdrop holds the text, and the graph below it.
        let graph_bottom_right = text_area.max + vec2(0.0, 76.0);
        let graph_bottom_left = graph_bottom_right - vec2(BAR_SPACING * FRAMES_KEPT as f32, 0.0);
        let content = text_area
            .including(graph_bottom_right)
            .including(graph_bottom_left);
        canvas
            .rect(content.grown(14.0))
            .rounded(10.0)
            .color(Color::BLACK.alpha(0.8));

        canvas
            .text(Anchor::TopRight, &text)
            .size(TEXT_SIZE)
            .wrap(TEXT_WIDTH);
        self.stats.draw_graph(canvas, graph_bottom_right);
    }

    fn describe_audio(&self) -> String {
        let device = self.status.device.as_deref().unwrap_or("no device");
        let latency = self.status.latency.to_millis();
        let offset = self.sound_offset_ms();
        let underruns = self.status.underruns;
        let gaps = format!("{underruns} underruns, {} dropouts", self.status.dropouts);
        format!("{device}: latency {latency:.1} ms, offset {offset:+} ms, {gaps}")
    }
}

/// Where the song is, with bars and beats counted from 1 as musicians do.
fn describe_position(context: &Context) -> String {
    let tempo = context.tempo();
    let music = context.music();
    let section = music.section().map(|name| format!("{name}, "));
    let section = section.unwrap_or_default();
    let bar = music.bar();
    let beat = music.beat_in_bar().0.floor() + 1.0;
    let bpm = tempo.bpm_at(context.beat());
    let speed = tempo.speed_at(context.time());
    format!("{section}bar {bar} beat {beat}, {bpm:.1} bpm at speed {speed:.2}")
}

fn describe_layers(context: &Context) -> String {
    let layers: Vec<&str> = context.layers().collect();
    format!("layers: {}", layers.join(", "))
}
