//! A game's log: one JSON object a line, with the game time `t` and the name of an `event`.

use serde_json::Value;

/// The log of a game that runs as a process or in a browser.
pub trait GameLog {
    /// Every event so far, in order.
    fn all_events(&mut self) -> Vec<Value>;

    /// Panics if the game has failed, so that a test does not wait for it in vain.
    fn assert_running(&mut self);

    /// How many events of one name there have been.
    fn count(&mut self, name: &str) -> usize {
        events_named(self.all_events(), name).len()
    }

    /// Whether a layer of this name has started to play.
    fn has_started_layer(&mut self, name: &str) -> bool {
        let changes = events_named(self.all_events(), "layer");
        changes
            .iter()
            .any(|layer| layer["name"] == name && layer["on"] == true)
    }

    /// The `pause` event of the pause that the game is in, or `None` while the game runs.
    fn current_pause(&mut self) -> Option<Value> {
        let mut events = self.all_events();
        let index = index_of_current_pause(&events)?;
        Some(events.swap_remove(index))
    }
}

/// The events in `lines`. A line that is still being written is not valid JSON, and is left out.
pub(crate) fn parse(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Value> {
    lines
        .into_iter()
        .filter_map(|line| serde_json::from_str(line.as_ref()).ok())
        .collect()
}

/// Keeps only the events of one name.
pub(crate) fn events_named(mut events: Vec<Value>, name: &str) -> Vec<Value> {
    events.retain(|event| event["event"] == name);
    events
}

/// Where the last `pause` is in `events`, unless that pause has ended.
pub(crate) fn index_of_current_pause(events: &[Value]) -> Option<usize> {
    let index = events.iter().rposition(|event| event["event"] == "pause")?;
    let paused_at = events[index]["t"].as_f64();
    // The engine logs no `resume` for a pause in the game's first tick. An event with a later time
    // also shows that the pause is over.
    let has_ended = events[index + 1..]
        .iter()
        .any(|event| event["event"] == "resume" || event["t"].as_f64() > paused_at);
    if has_ended { None } else { Some(index) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAUSE: &str = r#"{"t":2.0,"event":"pause"}"#;

    fn pause_in(lines: &[&str]) -> Option<usize> {
        index_of_current_pause(&parse(lines))
    }

    #[test]
    fn a_pause_ends_with_a_resume_or_with_an_event_at_a_later_time() {
        let resume = r#"{"t":2.0,"event":"resume"}"#;
        let earlier_row = r#"{"t":1.9,"event":"row"}"#;
        let later_row = r#"{"t":2.1,"event":"row"}"#;

        assert_eq!(pause_in(&[]), None);
        assert_eq!(pause_in(&[PAUSE, earlier_row]), Some(0));
        assert_eq!(pause_in(&[PAUSE, resume]), None);
        assert_eq!(pause_in(&[PAUSE, later_row]), None);
        assert_eq!(pause_in(&[PAUSE, resume, PAUSE]), Some(2));
    }
}
