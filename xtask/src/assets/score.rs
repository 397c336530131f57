//! Takes one tune, or one layer's voices, out of a score in ABC notation.
//!
//! When writing a score:
//! - Write drums at their General MIDI pitches: `%%MIDI drummap` gives the wrong ones.
//! - Write chord names as annotations (`"^Bb"`), or abc2midi plays them.
//! - Some samples swell slowly (the fiddle for up to 250 ms), and so they sound late. Their voices
//!   skip the start of the sample with a SoundFont NRPN message (MIDI controls 99, 98, 38 and 6).
//! - A voice's `subname` names it too. So a voice can be in one layer, and be a track of its own.
//! - Before a suite's first tune, `%%instrument NAME` starts some lines that a voice takes over by
//!   `%%use NAME`. They end at an empty line.

use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;

/// One tune of a suite.
pub struct Tune {
    pub title: String,
    /// A score by itself, with its instruments written out.
    pub score: String,
}

/// The tunes of a suite. Each starts at a line such as `X:1`, and its `T:` line has its title.
pub fn tunes_in(suite: &str) -> Result<Vec<Tune>> {
    let mut parts = suite.split("\nX:");
    let instruments = instruments_in(parts.next().unwrap_or_default());
    let mut tunes = Vec::new();
    for part in parts {
        let title = part.lines().find_map(|line| line.strip_prefix("T:"));
        let title = title.context("a tune has no `T:` line")?.trim().to_owned();
        let mut score = "X:".to_owned();
        for line in part.lines() {
            score += match line.strip_prefix("%%use ") {
                Some(name) => instruments
                    .get(name.trim())
                    .with_context(|| format!("there is no `%%instrument {name}`"))?,
                None => line,
            };
            score.push('\n');
        }
        tunes.push(Tune { title, score });
    }
    Ok(tunes)
}

/// The lines of each instrument, by its name.
fn instruments_in(preamble: &str) -> BTreeMap<&str, &str> {
    let paragraphs = preamble.split("\n\n");
    paragraphs
        .filter_map(|paragraph| paragraph.trim().strip_prefix("%%instrument "))
        .filter_map(|instrument| instrument.split_once('\n'))
        .collect()
}

/// Whether [`voices_named`] would find any.
pub fn has_voice(score: &str, name: &str) -> bool {
    voices_named(score, name).is_ok()
}

/// The score's header and the voices whose `name` is `name`.
///
/// They are renumbered from 1, or abc2midi warns. All percussion voices share MIDI channel 10, so
/// their pans and levels hold only because each layer is played alone.
pub fn voices_named(score: &str, name: &str) -> Result<String> {
    let label = format!("name=\"{name}\"");
    let mut extract = String::new();
    let mut voices = 0;
    // The header comes before any voice, and is always kept.
    let mut is_keeping = true;
    for line in score.lines() {
        // A line such as `V:3 name="bass" clef=bass` starts a voice.
        if let Some(voice) = line.strip_prefix("V:") {
            is_keeping = voice.contains(&label);
            if is_keeping {
                voices += 1;
                let (_old_number, settings) =
                    voice.trim_start().split_once(' ').unwrap_or_default();
                extract += &format!("V:{voices} {settings}\n");
            }
        } else if is_keeping {
            extract += line;
            extract.push('\n');
        }
    }
    ensure!(
        voices > 0,
        "no voice is named \"{name}\". Add a line such as `V:1 {label}` to the score."
    );
    Ok(extract)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCORE: &str = r#"K:C
V:1 name="bass"
C,4|
V:2 name="bassoon"
E4|
V:3 name="bass" clef=bass
G,4|
"#;

    #[test]
    fn a_suite_is_split_into_tunes_with_their_instruments_written_out() {
        let suite = "% A suite\n\n%%instrument tuba\n%%MIDI program 58\n\n\
                     X:1\nT:first\nV:1\n%%use tuba\nC\nX:2\nT:second\nD\n";

        let tunes = tunes_in(suite).unwrap();

        assert_eq!(tunes[0].score, "X:1\nT:first\nV:1\n%%MIDI program 58\nC\n");
        assert_eq!(tunes[1].title, "second");
        assert!(tunes_in(&suite.replace("use tuba", "use harp")).is_err());
    }

    #[test]
    fn a_layer_keeps_the_header_and_its_own_voices_renumbered() {
        let expected = r#"K:C
V:1 name="bass"
C,4|
V:2 name="bass" clef=bass
G,4|
"#;
        assert_eq!(voices_named(SCORE, "bass").unwrap(), expected);
    }

    #[test]
    fn a_layer_with_no_voice_is_an_error_that_names_it() {
        let error = voices_named(SCORE, "tuba").unwrap_err();

        assert!(error.to_string().contains("\"tuba\""));
    }
}
