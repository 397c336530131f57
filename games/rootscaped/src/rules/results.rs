//! What a run leaves behind: the log, bests, a ghost, a tree in the grove and new seeds.

use super::progress::{GrownTree, Progress};
use super::run::{Event, Run};
use super::species::Species;
use super::{Mode, Rootscaped};
use crate::actions::Act;
use jam_engine::prelude::*;

/// The name under which the best of `what` ("height" or "depth") is stored for runs like `run`.
/// Each species has its own, and so have two players. Zen has none.
pub fn best_name(what: &str, run: &Run) -> Option<String> {
    let mut name = what.to_owned();
    if run.species != Species::Wild {
        name += &format!(" {}", run.species.name().to_lowercase());
    }
    if run.is_duo() {
        name += " duo";
    }
    (!run.is_zen).then_some(name)
}

/// Races the run against the best so far of its kind in the same world.
pub fn race(run: &Run, tick: &mut Tick<Act>) {
    // A few times a second is often enough, since the run's last tick counts too.
    let is_due = run.has_ended() || tick.pressed(Act::Finish) || tick.every(Beats(0.5)).count() > 0;
    if is_due && let Some(kind) = best_name("world", run) {
        tick.race(&format!("{kind} {}", run.seed), run.harvest.height());
    }
}

/// Writes splits and stopped tips to the `--log` file.
pub fn log_event(event: Event, tick: &mut Tick<Act>) {
    match event {
        Event::Drank {
            child: Some(_),
            splits,
            living_tips,
            ..
        } => {
            tick.log("split")
                .field("splits", splits)
                .field("tips", living_tips);
        }
        Event::Stopped { cause, .. } => {
            tick.log("stop").field("cause", cause.name());
        }
        _ => {}
    }
}

impl Rootscaped {
    /// Logs how the run has ended, and keeps what it has earned. Zen earns only its tree.
    pub(super) fn record_result(&mut self, tick: &mut Tick<Act>) {
        let Some(run) = &self.run else { return };
        let harvest = run.harvest;
        let height = harvest.height();
        tick.log("over")
            .field("height_m", height)
            .field("depth", harvest.depth.round() as u32)
            .field("won", harvest.has_won);
        for (what, value) in [("height", height), ("depth", harvest.depth.floor().into())] {
            if let Some(name) = best_name(what, run) {
                tick.record_best(&name, value);
            }
        }

        let before = tick.save::<Progress>();
        let is_new = |species: &Species| {
            !run.is_zen && !before.has_unlocked(*species) && species.feat().is_done_by(harvest)
        };
        self.new_seeds = Species::ALL.into_iter().filter(is_new).collect();
        let is_daily = self.mode == Mode::Daily;
        self.is_best_of_day = is_daily && before.daily.best(self.day) < Some(height);
        tick.change_save(|save: &mut Progress| {
            save.unlock(self.new_seeds.iter().copied());
            if is_daily {
                save.daily.record(self.day, height);
            }
            // A seed that found no water does not take.
            if harvest.water > 0 {
                save.plant(GrownTree::of(run, self.day));
            }
        });
    }

    /// Copies the result, with a link to the same world.
    pub(super) fn share(&self, tick: &mut Tick<Act>) {
        let Some(run) = &self.run else { return };
        let harvest = run.harvest;
        let mut words = format!(
            "Rootscaped: a tree of {:.1} m, with roots {:.0} deep",
            harvest.height(),
            harvest.depth.floor()
        );
        if self.mode == Mode::Daily {
            let streak = tick.save::<Progress>().daily.streak(self.day);
            words += &format!(", on {}, day {streak} of my streak", self.day);
        }
        let sharing = tick
            .share(words + ".")
            .flag("seed", run.seed)
            .switch("zen", run.is_zen);
        if run.species != Species::Wild {
            sharing.flag("species", run.species as u64);
        }
    }
}
