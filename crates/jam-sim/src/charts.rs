//! The notes of the song that plays: as events, for drawing, for a judge and for a bot.

use crate::context::time_after;
use crate::{Action, Context, Cue, Hands, Input, Tick};
use jam_clock::Beats;
use jam_mixer::SongPlan;
use jam_names::UnknownName;
use jam_rhythm::jam_chart::{Note, Track};
use jam_rhythm::{ChartJudge, Notes, Verdict};
use std::ops::Range;

impl Context {
    /// The notes of the current song's `track` that sound within `beats`, in order. They follow its
    /// loops and the jumps that are planned. There are none if it has no such track.
    pub fn notes(&self, track: &str, beats: Range<Beats>) -> Vec<Note> {
        let track = self.track(track);
        track.map_or(Vec::new(), |track| {
            track.sounding_in(self.tempo(), self.until_stop(beats))
        })
    }

    /// The syllables of the current song that are sung within `beats`, each with its beat.
    pub fn lyrics(&self, beats: Range<Beats>) -> Vec<(Beats, &str)> {
        let plan = self.conductor.counted_plan();
        plan.map_or(Vec::new(), |plan| {
            plan.lyrics_in(self.tempo(), self.until_stop(beats))
        })
    }

    /// The mistake of naming a `track`, if no song has it.
    #[doc(hidden)]
    pub fn check_track(&self, track: &str) -> Result<(), String> {
        let plans = self
            .conductor
            .plans()
            .chain(self.songs.values().map(|song| &song.plan));
        if plans.clone().any(|plan| plan.track(track).is_some()) {
            return Ok(());
        }
        let mut known = plans.flat_map(SongPlan::tracks).map(Track::name).peekable();
        match known.peek() {
            Some(_) => Err(UnknownName::new("track", track, known).to_string()),
            // The song that has it may be yet to load.
            None if !self.library.is_empty() || self.songs.is_empty() => Ok(()),
            None => Err(format!(
                "no song has notes, so there is no track {track:?}. Add `chart = \"notes.mid\"` or the like to a manifest."
            )),
        }
    }

    fn track(&self, name: &str) -> Option<&Track> {
        self.conductor.counted_plan()?.track(name)
    }

    /// As much of `beats` as comes before the current song is stopped.
    fn until_stop(&self, beats: Range<Beats>) -> Range<Beats> {
        let stop = self
            .conductor
            .counted()
            .stop
            .map(|stop| self.tempo().beat_at(stop.at.time));
        beats.start..stop.map_or(beats.end, |stop| stop.min(beats.end).max(beats.start))
    }
}

/// Charts.
impl<A: Action> Tick<'_, A> {
    /// The notes of the song's `track` that fall in this tick, or that do so a while ahead:
    /// `tick.notes("drums").early(Beats(2.0))`. Each comes in exactly one tick.
    ///
    /// Without its difficulty, a name stands for the hardest of them.
    pub fn notes(&mut self, track: &str) -> Notes {
        self.report_unknown_track(track);
        self.playhead().notes_named(track)
    }

    /// Lets `judge` grade this tick's presses and releases against the current song's `track`. Call it
    /// in every tick of a run. `lanes` has the action of each lane, from the left.
    pub fn judge(&mut self, judge: &mut ChartJudge, track: &str, lanes: &[A]) -> Vec<Verdict> {
        self.judge_presses(None, judge, track, lanes)
    }

    /// The same for the presses of one of [several players](Self::seat_players).
    pub fn judge_player(
        &mut self,
        player: usize,
        judge: &mut ChartJudge,
        track: &str,
        lanes: &[A],
    ) -> Vec<Verdict> {
        self.judge_presses(Some(player), judge, track, lanes)
    }

    /// With no `player`, everyone's presses count.
    fn judge_presses(
        &mut self,
        player: Option<usize>,
        judge: &mut ChartJudge,
        track: &str,
        lanes: &[A],
    ) -> Vec<Verdict> {
        self.report_unknown_track(track);
        for &(input, is_press) in &self.inputs.in_order {
            if player.is_some_and(|player| player != input.player) {
                continue;
            }
            match lanes.iter().position(|&action| action == input.action) {
                Some(lane) if is_press => judge.press(lane, input.time),
                Some(lane) => judge.release(lane, input.time),
                None => {}
            }
        }
        let no_notes = || Track::new(track, []);
        let track = self.context.track(track).cloned().unwrap_or_else(no_notes);
        judge.update(&track, lanes.len(), self.tempo(), self.time())
    }

    fn report_unknown_track(&mut self, track: &str) {
        if let Err(mistake) = self.context.check_track(track) {
            self.context.cues.push(Cue::Mistake(mistake));
        }
    }
}

impl<A: Action> Hands<'_, A> {
    /// Plays the notes that `judge` is waiting for, perfectly. `lanes` is what [`Tick::judge`] is given.
    pub fn play_chart(&mut self, judge: &ChartJudge, lanes: &[A]) {
        let coming_tick = self.runner.time()..time_after(self.runner.ticks() + 1);
        for input in judge.perfect_inputs(self.context().tempo(), coming_tick) {
            let Some(&action) = lanes.get(input.lane) else {
                continue;
            };
            let change = if input.is_press {
                Input::press(action)
            } else {
                Input::release(action)
            };
            self.send(input.time, change);
        }
    }
}
