//! A run as a musician would see it: its bars, sections, markers and notes, and its presses.
//!
//! A tempo map forgets its past, and each song has its own. So the sheet keeps a *page* for each map
//! that the run has had. The last page also tells what is planned.

use crate::session::any_game::PressMark;
use crate::session::{AnyGame, time_after};
use jam_clock::{Beats, Seconds, TempoMap};
use jam_mixer::jam_chart::Track;
use jam_sim::TICKS_PER_SECOND;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Default)]
pub(in crate::session) struct Sheet {
    /// In order.
    pages: Vec<Page>,
    presses: Vec<PressMark>,
    /// How many ticks it covers.
    ticks: u64,
}

#[derive(Clone, Default)]
pub(super) struct Page {
    from: Seconds,
    pub map: TempoMap,
    pub tracks: Arc<[Track]>,
}

/// One bar of a run.
pub(super) struct Bar {
    /// It is below 1 in a count-in.
    pub number: i64,
    /// From the last tick that is not after its bar line.
    pub ticks: Range<u64>,
}

/// How many whole ticks have run by `time`.
pub(super) fn ticks_by(time: Seconds) -> u64 {
    /// A bar line that falls on a tick must not be rounded to the one before.
    const A_HAIR: f64 = 1e-6;
    (time.0 * f64::from(TICKS_PER_SECOND) + A_HAIR) as u64
}

impl Sheet {
    /// Adds the tick that `game` has just run, unless it has that already.
    pub(super) fn note(&mut self, game: &dyn AnyGame, begins_afresh: bool) {
        if game.ticks() <= self.ticks {
            return;
        }
        if begins_afresh {
            *self = Self::default();
        }
        self.ticks = game.ticks();
        self.presses.extend(game.latest_presses());

        let context = game.context();
        let map = context.tempo();
        let is_same = |page: &Page| {
            page.map.shares_route_with(map) && page.map.speed_spans() == map.speed_spans()
        };
        if !self.pages.last().is_some_and(is_same) {
            let tracks = context.counted_plan().map(|plan| plan.shared_tracks());
            self.pages.push(Page {
                from: context.time(),
                map: map.clone(),
                tracks: tracks.unwrap_or_default(),
            });
        }
    }

    pub(super) fn forget_after(&mut self, ticks: u64) {
        let time = time_after(ticks);
        self.ticks = ticks;
        self.pages.retain(|page| page.from <= time);
        self.presses.retain(|press| press.time < time);
    }

    /// The bar that the tick after `ticks` ends in.
    pub(super) fn bar_at(&self, ticks: u64) -> Bar {
        let time = time_after(ticks + 1);
        let begun = self.pages.partition_point(|page| page.from < time);
        let blank = Page::default();
        let map = &self
            .pages
            .get(begun.saturating_sub(1))
            .unwrap_or(&blank)
            .map;
        let bar = map.bar_at(map.beat_at(time) - Beats(1e-6));
        let start = ticks_by(map.time_of(bar.start)).min(ticks);
        let end = ticks_by(map.time_of(bar.end)).max(ticks + 1);
        Bar {
            number: bar.number,
            ticks: start..end,
        }
    }

    /// The start of the bar that is `count` bars after that of `ticks`.
    pub(super) fn bars_on(&self, ticks: u64, count: i64) -> u64 {
        (0..count).fold(ticks, |ticks, _| self.bar_at(ticks).ticks.end)
    }

    /// The same place in the bar before.
    pub(super) fn a_bar_before(&self, ticks: u64) -> u64 {
        let bar = self.bar_at(ticks.saturating_sub(1)).ticks;
        ticks.saturating_sub(bar.end - bar.start)
    }

    /// Each page that covers a part of `times`, with that part in its beats.
    pub(super) fn pages_in(
        &self,
        times: Range<Seconds>,
    ) -> impl Iterator<Item = (&Page, Range<Beats>)> {
        self.pages
            .iter()
            .enumerate()
            .filter_map(move |(index, page)| {
                let next = self.pages.get(index + 1);
                let start = times.start.max(page.from - time_after(1));
                let end = next.map_or(times.end, |next| times.end.min(next.from - time_after(1)));
                (start < end).then(|| (page, page.map.beat_at(start)..page.map.beat_at(end)))
            })
    }

    pub(super) fn presses_in(&self, times: Range<Seconds>) -> impl Iterator<Item = &PressMark> {
        let presses = self.presses.iter();
        presses.filter(move |press| times.contains(&press.time))
    }
}
