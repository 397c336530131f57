//! Checking a recording against the game, and fitting it to what the game has gained since.

use crate::Outcome;
use crate::game_flags::FlagKind;
use crate::load::Catalogue;
use crate::saves::Replay;
use crate::session::Session;
use crate::session::recording::chart_fingerprint;
use crate::setup::Info;
use jam_sim::{Recording, Start};

/// The most bytes in a flag that takes text or a path.
const MAX_TEXT: usize = 4096;

/// A recording that today's game can play.
pub(in crate::session) struct Fitted {
    pub recording: Recording,
    /// What its watcher should know.
    pub news: Vec<String>,
}

/// Whether `path` stays inside whatever folder it is joined to, on any system.
pub(in crate::session) fn is_plain_path(path: &str) -> bool {
    let has_drive = path.get(1..2) == Some(":");
    let goes_up = path.split(['/', '\\']).any(|part| part == "..");
    !path.starts_with(['/', '\\']) && !has_drive && !goes_up && !path.contains("//")
}

/// Fails if `replay` gives one of the game's flags or options a value that no player can.
pub(in crate::session) fn check_fits(replay: &Replay, info: &Info) -> Outcome {
    let refuse = |fault: String| Err(format!("This recording cannot be played: {fault}."));
    for (name, value) in replay.recording.options() {
        if !is_allowed(info, name, value) {
            return refuse(format!("its {name} is {value}, which is out of range"));
        }
    }
    for flag in &info.flags {
        let Some(text) = replay.recording.start().text_options.get(flag.name) else {
            continue;
        };
        if text.len() > MAX_TEXT {
            return refuse(format!("its {} is over {MAX_TEXT} bytes", flag.name));
        }
        // The setup may choose a file by a text. It never gets a path from a recording.
        if info.reads_flags && flag.kind != FlagKind::Path && !is_plain_path(text) {
            return refuse(format!("its {} leads outside the game", flag.name));
        }
    }
    Ok(())
}

/// An option that the game no longer has is never read, and so may have any value.
fn is_allowed(info: &Info, name: &str, value: f64) -> bool {
    let is_index_below =
        |count: usize| value.fract() == 0.0 && (0.0..count as f64).contains(&value);
    if let Some(choice) = info.choices.iter().find(|choice| choice.name == name) {
        return is_index_below(choice.values.len().max(1));
    }
    match info
        .flags
        .iter()
        .find(|flag| flag.name == name)
        .map(|flag| &flag.kind)
    {
        Some(FlagKind::Number { range, default, .. }) => {
            range.contains(&value) || value == *default
        }
        Some(FlagKind::Switch) => is_index_below(2),
        _ => true,
    }
}

/// Replaces each tuning of a recording's `start` that the game can no longer read with the one of
/// today. Returns whether there was none.
fn fit_tunings(info: &Info, catalogue: &Catalogue, start: &mut Start) -> bool {
    let mut all_fit = true;
    for (index, (file, today)) in info.tunings.iter().zip(&catalogue.tunings).enumerate() {
        let recorded = match index {
            0 => &mut start.tuning,
            // A file that the game has gained since has no text there.
            _ => start.more_tunings.entry(today.file.clone()).or_default(),
        };
        if file.check(recorded).is_err() {
            recorded.clone_from(&today.text);
            all_fit = false;
        }
    }
    all_fit
}

/// What to tell the watcher of a replay whose rules read the `changed` files, if there are any.
pub(super) fn news_of_changes(changed: &[String]) -> Option<String> {
    let what = match changed {
        [] => return None,
        [only] => format!("{only:.80} has"),
        [first, others @ ..] => format!("{first:.80} and {} more have", others.len()),
    };
    Some(format!(
        "{what} changed since this was recorded, so the outcome may differ."
    ))
}

impl Session {
    /// The game may have gained options, songs or tuning fields since `replay` was recorded. It gets
    /// those as a new game would, and the notes that were left out of its songs.
    pub(in crate::session) fn fitted(&self, replay: &Replay) -> Fitted {
        let info = &self.shell.info;
        let today = self.start_of_today(0);
        let mut recording = replay.recording.clone();
        let start = recording.start_mut();

        for (name, value) in today.options {
            start.options.entry(name).or_insert(value);
        }
        for (name, text) in today.text_options {
            start.text_options.entry(name).or_insert(text);
        }
        let mut changed_charts = Vec::new();
        for (name, song) in today.songs {
            let recorded = start.songs.entry(name.clone()).or_insert(song.clone());
            if let Some(&fingerprint) = replay.charts.get(&name) {
                recorded.plan.set_chart(Some(&song.plan));
                if chart_fingerprint(&song.plan) != Some(fingerprint) {
                    changed_charts.push(name);
                }
            }
        }

        let mut news = Vec::from_iter(news_of_changes(&changed_charts));
        let tuning_fits = fit_tunings(info, &self.catalogue, start);
        if replay.rules_version != info.rules_version || !tuning_fits {
            let warning =
                "The rules have changed since this was recorded, so the outcome may differ.";
            news.push(warning.to_owned());
        }
        Fitted { recording, news }
    }
}

#[cfg(test)]
mod tests {
    use super::is_plain_path;

    #[test]
    fn a_plain_path_cannot_leave_its_folder() {
        for path in ["songs/a.toml", "own song/Live: 1999/a..b.ogg", ""] {
            assert!(is_plain_path(path), "{path}");
        }
        for path in [
            "/etc/x",
            "../x",
            "a/../../x",
            "a\\..\\x",
            "C:x",
            "\\\\host\\x",
            "own song//x",
        ] {
            assert!(!is_plain_path(path), "{path}");
        }
    }
}
