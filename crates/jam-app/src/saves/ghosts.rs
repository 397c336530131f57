//! Keeping the best run on each course, for a later run to [race](jam_sim::Tick::race).
//!
//! A game may have a new course in every run, so only so many are kept, each in a numbered slot.

use super::formats::{Stored, Syntax};
use super::keeper::Keeper;
use super::{Replay, Trouble};
use serde::{Deserialize, Serialize};

const INDEX: &str = "ghosts.json";
const SLOTS: usize = 32;

/// The content of `ghosts.json`: no field may be renamed.
#[derive(Default, Serialize, Deserialize)]
struct Index {
    /// The one that was raced longest ago comes first.
    courses: Vec<Course>,
}

#[derive(Serialize, Deserialize)]
struct Course {
    name: String,
    slot: usize,
    /// Whether it has been raced more than once.
    is_repeated: bool,
}

impl Stored for Index {
    const THINGS: &str = "replays";
    const SYNTAX: Syntax = Syntax::Json;
}

fn file_of(slot: usize) -> String {
    format!("ghost-{slot}.json")
}

impl Index {
    /// Notes a race on `course`, and returns that course's slot. If all are taken, a course that has
    /// been raced only once gives up its own first.
    fn note_race(&mut self, course: &str) -> usize {
        let courses = &mut self.courses;
        let known = courses.iter().position(|other| other.name == course);
        let free = (0..SLOTS).find(|&slot| courses.iter().all(|other| other.slot != slot));
        let slot = match (known, free) {
            (Some(index), _) => courses.remove(index).slot,
            (None, Some(slot)) => slot,
            (None, None) => {
                let raced_once = courses.iter().position(|other| !other.is_repeated);
                courses.remove(raced_once.unwrap_or(0)).slot
            }
        };
        courses.push(Course {
            name: course.to_owned(),
            slot,
            is_repeated: known.is_some(),
        });
        slot
    }
}

impl Keeper {
    /// The best run on `course` under these rules, if one is kept.
    pub fn load_ghost(&self, course: &str, rules_version: u32) -> Option<Replay> {
        let index: Index = self.peek(INDEX)?;
        let known = index.courses.iter().find(|other| other.name == course)?;
        let ghost: Replay = self.peek(&file_of(known.slot))?;
        // The game may have been killed between writing the two files.
        let is_on_course = ghost.race.as_ref().is_some_and(|race| race.0 == course);
        let is_sound = ghost.recording.check_limits().is_ok();
        (is_on_course && is_sound && ghost.rules_version == rules_version).then_some(ghost)
    }

    /// Keeps a run as the ghost of its course, unless that has a better one. The caller has the lock.
    pub(super) fn offer_ghost(&mut self, run: &Replay) -> Result<(), Trouble> {
        let Some((course, score)) = &run.race else {
            return Ok(());
        };
        let to_beat = self.load_ghost(course, run.rules_version);
        let is_beaten = to_beat
            .and_then(|ghost| ghost.race)
            .is_some_and(|race| race.1 > *score);
        let mut index: Index = self.peek(INDEX).unwrap_or_default();
        let slot = index.note_race(course);
        if !is_beaten {
            self.replace(&file_of(slot), run)?;
        }
        self.replace(INDEX, &index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_course_that_is_raced_again_outlasts_any_number_that_are_raced_once() {
        let mut index = Index::default();
        let daily = index.note_race("daily");
        assert_eq!(index.note_race("daily"), daily);

        for seed in 0..100 {
            let slot = index.note_race(&seed.to_string());
            assert!(slot != daily && slot < SLOTS);
        }
        assert_eq!(index.note_race("daily"), daily);
        assert_eq!(index.courses.len(), SLOTS);
    }
}
