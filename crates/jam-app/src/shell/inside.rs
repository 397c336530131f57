//! The figures that F3 shows.

use super::Shell;
use glam::vec2;
use jam_clock::Seconds;
use jam_draw::{Anchor, Canvas, Color, DrawStats, Rect};
use jam_sim::Context;
use std::collections::VecDeque;

const FRAMES: usize = 120;

#[derive(Default)]
pub(super) struct Inside {
    is_shown: bool,
    /// In ms, oldest first.
    frame_times: VecDeque<f32>,
    last_frame: Option<Seconds>,
    stats: DrawStats,
}

impl Shell {
    pub fn toggle_inside(&mut self) {
        self.inside.is_shown ^= true;
    }

    pub fn note_frame(&mut self, stats: DrawStats) {
        // A paused game draws only when it must, which says nothing of its speed.
        let now = (!self.is_open()).then_some(self.now);
        let inside = &mut self.inside;
        if let Some((last, now)) = std::mem::replace(&mut inside.last_frame, now).zip(now) {
            inside
                .frame_times
                .drain(..inside.frame_times.len().saturating_sub(FRAMES - 1));
            inside
                .frame_times
                .push_back((now - last).to_millis() as f32);
        }
        (inside.stats, self.is_stale) = (stats, false);
    }

    pub(super) fn draw_inside(&self, canvas: &mut Canvas, context: &Context) {
        let Inside {
            is_shown: true,
            frame_times,
            stats,
            ..
        } = &self.inside
        else {
            return;
        };
        let mean = frame_times.iter().sum::<f32>() / frame_times.len().max(1) as f32;
        let worst = frame_times.iter().copied().fold(0.0, f32::max);
        let (beat, tempo) = (context.beat().0.floor(), context.tempo());
        let text = format!(
            "frame {mean:.1} ms, worst {worst:.1} ms, {:.0} fps\n\
             {} draw calls, {} triangles, {} trail segments\n\
             {}: latency {:.1} ms, offset {:+} ms, {} underruns\n\
             bar {} beat {}, {:.1} bpm at speed {:.2}\n\
             layers: {}",
            1000.0 / mean.max(0.001),
            stats.draw_calls,
            stats.triangles,
            stats.trail_segments,
            self.status.device.as_deref().unwrap_or("no device"),
            self.status.latency.to_millis(),
            self.sound_offset_ms(),
            self.status.underruns,
            beat.div_euclid(tempo.bar().0) + 1.0,
            beat.rem_euclid(tempo.bar().0) + 1.0,
            tempo.bpm_at(context.beat()),
            tempo.speed_at(context.time()),
            context.layers().collect::<Vec<_>>().join(", "),
        );
        let area = canvas
            .text(Anchor::TopRight, &text)
            .size(17.0)
            .wrap(480.0)
            .measure();
        let corner = area.max + vec2(0.0, 76.0);
        canvas
            .rect(
                area.including(corner)
                    .including(corner - vec2(360.0, 0.0))
                    .grown(14.0),
            )
            .rounded(10.0)
            .color(Color::BLACK.alpha(0.8));
        canvas.text(Anchor::TopRight, &text).size(17.0).wrap(480.0);
        for (age, &millis) in frame_times.iter().rev().enumerate() {
            let color = [Color::MINT, Color::GOLD, Color::ROSE]
                [usize::from(millis > 18.0) + usize::from(millis > 34.0)];
            let foot = corner - vec2(3.0 * age as f32, 0.0);
            canvas
                .rect(Rect::new(foot, foot - vec2(2.0, (millis * 1.2).min(60.0))))
                .color(color);
        }
    }
}
