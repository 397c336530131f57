//! Takes one layer's voices out of a score in ABC notation.
//!
//! When writing a score:
//! - Write drums at their General MIDI pitches: `%%MIDI drummap` gives the wrong ones.
//! - Write chord names as annotations (`"^Bb"`), or abc2midi plays them.
//! - Some samples swell slowly (the fiddle for up to 250 ms), and so they sound late. Their voices
//!   skip the start of the sample with a SoundFont NRPN message (MIDI controls 99, 98, 38 and 6).

use anyhow::{Result, ensure};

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
