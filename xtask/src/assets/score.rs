//! Takes one layer's voices out of a score in ABC notation.
//!
//! When writing a score:
//! - Write drums at their General MIDI pitches: `%%MIDI drummap` gives the wrong ones.
//! - Write chord names as annotations (`"^Bb"`), or abc2midi plays them.
//! - Some samples swell slowly (the fiddle for up to 250 ms) and so sound late. Their voices skip ahead in the sample
//!   by SoundFont NRPN (controls 99, 98, 38 and 6).

use anyhow::{Result, ensure};

/// The score's header and the voices whose `name` is `name`.
///
/// They are renumbered from 1, or abc2midi warns. Percussion voices share channel 10, so their pans and levels hold
/// only because each layer is played alone.
pub fn voices_named(score: &str, name: &str) -> Result<String> {
    let label = format!("name=\"{name}\"");
    let mut part = String::new();
    let mut voices = 0;
    let mut keep = true;
    for line in score.lines() {
        if let Some(voice) = line.strip_prefix("V:") {
            keep = voice.contains(&label);
            if keep {
                voices += 1;
                let settings = voice
                    .trim_start()
                    .split_once(' ')
                    .map_or("", |(_, settings)| settings);
                part += &format!("V:{voices} {settings}\n");
            }
        } else if keep {
            part += line;
            part.push('\n');
        }
    }
    ensure!(
        voices > 0,
        "no voice is named \"{name}\". Add a line such as `V:1 {label}` to the score."
    );
    Ok(part)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCORE: &str = "K:C\nV:1 name=\"bass\"\nC,4|\nV:2 name=\"bassoon\"\nE4|\nV:3 name=\"bass\" clef=bass\nG,4|\n";

    #[test]
    fn a_layer_keeps_the_header_and_its_own_voices_renumbered() {
        let part = voices_named(SCORE, "bass").unwrap();
        assert_eq!(
            part,
            "K:C\nV:1 name=\"bass\"\nC,4|\nV:2 name=\"bass\" clef=bass\nG,4|\n"
        );
    }

    #[test]
    fn a_layer_with_no_voice_is_an_error_that_names_it() {
        assert!(
            voices_named(SCORE, "tuba")
                .unwrap_err()
                .to_string()
                .contains("\"tuba\"")
        );
    }
}
