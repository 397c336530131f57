//! Going back in time, and starting from a run's start. This is for jam-app, and is not part of the
//! stable API.

use super::Runner;
use crate::input::InputKind;
use crate::recording::Origin;
use crate::{Action, Context, Cue, Input, OWN_SONG, Press, Recording, Start};
use jam_mixer::Play;
use std::sync::Arc;

/// A runner as it was between two ticks.
#[derive(Clone, Debug)]
pub struct Checkpoint(Context);

/// All that a recording of one run begins with.
#[derive(Clone, Debug)]
pub struct RunStart {
    pub(crate) start: Start,
    pub(crate) origin: Arc<Origin>,
}

#[doc(hidden)]
impl<A: Action> Runner<A> {
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.context.clone())
    }

    /// Goes back to a checkpoint of its own. The inputs since then wait to enter again.
    pub fn go_back(&mut self, checkpoint: &Checkpoint) {
        // Files that have been saved since stay as they are now.
        let data = std::mem::take(&mut self.context.data);
        self.context = Context {
            data,
            ..checkpoint.0.clone()
        };
        let ticks = self.context.ticks;
        let mut recording = self.recorder.lock();
        recording.ticks = ticks;
        while let Some(timed) = recording.inputs.pop_if(|timed| timed.tick >= ticks) {
            self.queue.push_front(timed);
        }
    }

    /// The recording so far, and on up to tick `end` with the inputs that wait.
    pub fn recording_up_to(&self, end: u64) -> Recording {
        let mut recording = self.recorder.snapshot();
        recording.ticks = recording.ticks.max(end);
        let waiting = self.queue.iter().take_while(|timed| timed.tick < end);
        recording.inputs.extend(waiting.cloned());
        recording
    }

    /// Drops the inputs that wait, and lets go of all that is held, for someone to take over.
    pub fn forget_future(&mut self) {
        self.queue.clear();
        let now = self.time();
        for (player, seat) in self.context.seats.clone().iter().enumerate() {
            for (index, binding) in A::BINDINGS.iter().enumerate() {
                if seat.held[index] {
                    self.send(now, Input::release(binding.action).by(player));
                }
                if seat.pushes[index] != 0.0 {
                    self.send(now, Input::push(binding.action, 0.0).by(player));
                }
            }
            if seat.stick != glam::Vec2::ZERO {
                self.send(now, Input::stick(glam::Vec2::ZERO).by(player));
            }
        }
    }

    /// Has the rules use the tuning and the songs of `today` from the next tick on, whatever the
    /// inputs that wait would make of them.
    pub fn take_assets_of(&mut self, today: &Start) {
        self.queue.retain(|timed| match &timed.input.kind {
            InputKind::Tuning(_) | InputKind::OtherTuning(_) => false,
            InputKind::Song(change) => change.name == OWN_SONG,
            _ => true,
        });
        let mut inputs = Vec::new();
        for tuning in &self.context.tunings {
            let name = tuning.file.name();
            let text = today.more_tunings.get(name).unwrap_or(&today.tuning);
            if **text != *tuning.text {
                inputs.push(Input::tuning_of(name, text));
            }
        }
        for (name, song) in &today.songs {
            if name != OWN_SONG && self.context.song(name) != Some(song) {
                inputs.push(Input::song(name, song.clone()));
            }
        }
        for input in inputs {
            self.send(self.time(), input);
        }
    }

    /// Whether the latest tick has begun a run. Ask before its cues are drained.
    pub fn has_begun_run(&self) -> bool {
        self.context.cues.contains(&Cue::RunBegan)
    }

    /// The presses of the latest tick.
    pub fn latest_presses(&self) -> &[Press<A>] {
        &self.entered.presses
    }

    /// The inputs of the latest tick, for a twin that is to get the same.
    pub fn send_latest_inputs(&self, twin: &mut Self) {
        let recording = self.recorder.lock();
        let first = (recording.inputs).partition_point(|timed| timed.tick + 1 < recording.ticks);
        twin.queue.extend(recording.inputs[first..].iter().cloned());
    }

    /// The present as the start of a recording. `game` is what the game needs to make itself again,
    /// and `sounds` are the effects that are still to be heard.
    pub fn run_start(&self, game: serde_json::Value, sounds: Vec<(String, Play)>) -> RunStart {
        let context = &self.context;
        let mut start = Start {
            seed: context.seed,
            is_seed_given: context.is_seed_given,
            skips_title: context.skips_title,
            today: context.today,
            options: context.options.clone(),
            text_options: context.text_options.clone(),
            save: context.save.as_ref().map(|save| save.stored.clone()),
            songs: context.songs.clone(),
            is_first_release: context.is_first_release,
            ..Start::default()
        };
        for (index, tuning) in context.tunings.iter().enumerate() {
            let text = tuning.text.to_string();
            match index {
                0 => start.tuning = text,
                _ => _ = start.more_tunings.insert(tuning.file.name().into(), text),
            }
        }
        let origin = Arc::new(Origin::of(context, game, sounds));
        RunStart { start, origin }
    }
}
