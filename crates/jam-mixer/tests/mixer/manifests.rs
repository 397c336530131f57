//! Senseless keys and names in a song that branches. Each is an error with its line.

use jam_mixer::Manifest;

/// Eight lines that are right.
const GOOD: &str = "bpm = 120
layer = [{ name = 'drums', file = 'drums.wav' }]
[[section]]
name = 'verse'
bars = 4
[[section]]
name = 'chorus'
bars = 4
";

#[track_caller]
fn assert_refused(manifest: &str, line: u32, words: &str) {
    let error = Manifest::parse("song.toml", manifest).unwrap_err();
    let error = error.to_string();
    assert!(error.starts_with(&format!("song.toml:{line}: ")), "{error}");
    assert!(error.contains(words), "{error}");
}

/// Checks each text when it is added to [`GOOD`]. The fault is on its last line.
#[track_caller]
fn assert_additions_refused(cases: &[(&str, &str)]) {
    for (addition, words) in cases {
        let manifest = format!("{GOOD}{addition}");
        assert_refused(&manifest, manifest.lines().count() as u32, words);
    }
}

#[test]
fn a_senseless_key_of_a_section_is_refused() {
    assert_additions_refused(&[
        ("then = 'vrese'", r#"Did you mean "verse"?"#),
        ("then = ['verse', 'nowhere']", r#""nowhere""#),
        ("then = []", "then is empty"),
        ("then = 3", "a name in quotes"),
        ("next = 'verse'", "unknown field `next`"),
        ("pickup_beats = -1", "pickup_beats = -1 is out of range"),
        ("from_bar = 0", "from_bar = 0 is out of range"),
        ("bpm = 90", "bpm is for a section with files"),
        ("metre = '3/4'", "metre is for a section with files"),
        ("files = { drum = 'a.wav' }", r#"Did you mean "drums"?"#),
        ("files = { drums = 'a.wav' }\nfrom_bar = 2", "remove one"),
        ("files = { drums = 'a.wav' }\nmetre = '7/9'", "not a metre"),
        ("files = { drums = 'a.wav' }\nbpm = 0", "out of range"),
        ("[[section]]\nname = 'a'\nbars = 1.5", "a whole number"),
        ("[[section]]\nbars = 1\nname = 'verse'", "two sections"),
        ("[[section]]\nbars = 1\nname = 'end'", "cannot name"),
    ]);
}

#[test]
fn a_senseless_transition_is_refused() {
    assert_additions_refused(&[
        ("[[transition]]\nto = 'corus'", r#"Did you mean "chorus"?"#),
        ("[[transition]]\nfrom = []", "from is empty"),
        ("[[transition]]\nvia = 'fill'", r#""fill""#),
        ("[[transition]]\non = 'baar'", r#"Did you mean "bar"?"#),
        ("[[transition]]\non = 0", "0.01 to 1024 beats"),
        ("[[transition]]\nfade_beats = -1", "out of range"),
        ("[[transition]]\nfade_beats = 100", "30 s at most"),
        ("[[transition]]\nto = 'verse'\nvia = 'verse'", "Remove it"),
        ("[[transition]]\nvia = 'verse'\nkeep_place = true", "via"),
        ("[[transition]]\n[[transition]]", "the one on line 9"),
    ]);
}

#[test]
fn a_senseless_marker_is_refused() {
    assert_additions_refused(&[
        ("[[marker]]\nbeat = 0\nname = 'bar'", "cannot name a marker"),
        ("[[marker]]\nbeat = 99\nname = 'x'", "lies in no section"),
        ("[[marker]]\nname = 'x'\nbeat = 0\nsection = 'y'", r#""y""#),
        (
            "[[marker]]\nname = 'x'\nsection = 'verse'\nbeat = 16",
            "there are 16",
        ),
        (
            "[[marker]]\nname = 'x'\nbeat = 0\n[[transition]]\nfrom = 'chorus'\non = 'x'",
            r#"section "chorus" has no marker "x""#,
        ),
    ]);
}

#[test]
fn a_key_at_the_top_that_does_not_fit_the_song_is_refused() {
    let with_sections = [
        ("start = 'intro'", r#""intro""#),
        ("bars = 8", "a song without sections"),
        ("looping = false", "a song without sections"),
        ("tail = true", "a song without sections"),
        ("metre = 4", "in quotes"),
        ("beats_per_bar = 3\nmetre = '3/4'", "the same thing"),
    ];
    for (keys, words) in with_sections {
        assert_refused(&format!("{keys}\n{GOOD}"), 1, words);
    }

    let plain = "bpm = 120\nlayer = [{ name = 'drums', file = 'drums.wav' }]";
    let without_sections = [
        ("tail = true", "tail needs bars"),
        ("transition = [{ on = 'bar' }]", "needs sections"),
        ("metre = [{ bar = 9, metre = '3/4' }]\nbars = 8", ""),
        ("metre = [{ bar = 0, metre = '3/4' }]", "after bar 1"),
    ];
    for (keys, words) in without_sections {
        let line = keys.lines().count() as u32;
        assert_refused(&format!("{keys}\n{plain}"), line, words);
    }
}

#[test]
fn each_manifest_in_the_manual_is_right() {
    let manual = include_str!("../../../../docs/music.md");
    let blocks = manual.split("```toml").skip(1);
    let mut blocks: Vec<&str> = blocks.filter_map(|rest| rest.split("```").next()).collect();
    // One is from a `Cargo.toml`.
    blocks.retain(|block| !block.contains("features"));
    let with_sections = blocks.iter().find(|block| block.contains("pickup_beats"));

    assert_eq!(blocks.len(), 7);
    for block in &blocks {
        // A block with no tempo adds to the song with sections.
        let start = with_sections.filter(|_| !block.contains("bpm"));
        Manifest::parse("music.md", &format!("{}{block}", start.unwrap_or(&""))).unwrap();
    }
}
