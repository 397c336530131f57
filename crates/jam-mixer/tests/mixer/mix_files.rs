//! What a senseless `mix.toml`, `sounds.toml` or processor in a manifest is told.

use jam_mixer::{EffectTable, LoadError, Manifest, Mix};

/// Each case is the text that follows a first line, and a part of the error on the text's last line.
#[track_caller]
fn assert_refused<T>(parse: impl Fn(&str) -> Result<T, LoadError>, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let text = format!("\n{text}");
        let error = parse(&text).err().expect(&text).to_string();
        let line = format!("file:{}: ", text.lines().count());
        assert!(
            error.starts_with(&line) && error.contains(expected),
            "{text}\n{error}"
        );
    }
}

#[test]
fn a_senseless_mix_is_refused_with_its_line() {
    let curve =
        |points| format!("[parameter.p]\n[bus.a]\nvolume = {{ by = 'p', curve = {points} }}");
    assert_refused(
        |text| Mix::parse("file", text),
        &[
            ("[bus.a]\nvolum = 1", "unknown field `volum`"),
            (
                "[bus.a]\nvolume = -1",
                "volume = -1 is out of range: use 0 to 16",
            ),
            ("[bus.a]\nvolume = nan", "out of range"),
            (
                "[bus.a]\nvolume = 'loud'",
                "must be a number, or follow a parameter",
            ),
            ("[bus.a]\noutput = 'musik'", r#"Did you mean "music"?"#),
            ("[bus.a]\nsends.hal = 1", r#"no bus is named "hal""#),
            (
                "[bus.a]\npause = 'mute'",
                "expected one of `hold`, `muffle`, `play`",
            ),
            ("[bus.music]\npause = 'play'", "songs always hold"),
            ("[bus.music]\noutput = 'sounds'", "always go to master"),
            ("bus = { a.output = 'b', b.output = 'a' }", "feeds itself"),
            (
                "bus.a.processor = [{ kind = 'compressor', sidechain = 'a' }]",
                "feeds itself",
            ),
            ("[[bus.a.processor]]", "a processor needs a kind"),
            (
                "[[bus.a.processor]]\nkind = 'low-pass'",
                r#"Did you mean "lowpass"?"#,
            ),
            (
                "bus.a.processor = [{ kind = 'lowpass' }]",
                "lowpass needs hz",
            ),
            (
                "[[bus.a.processor]]\nkind = 'drive'\nhz = 1",
                "Use kind, gain_db, wet.",
            ),
            ("[parameter.paused]", "sets the parameter \"paused\" itself"),
            ("[parameter.p]\nsections = []", "sections belong to a song"),
            (
                "[bus.a]\nvolume = { by = 'p', curve = [] }",
                "[parameter.p]",
            ),
            (&curve("[[0, 1]]"), "give 2 to 64 points"),
            (&curve("[[1, 1], [0, 0]]"), "p must rise"),
            (
                &curve("[[0, 1, 2], [1, 0]]"),
                "write each point as [p, volume]",
            ),
            (&curve("[[0, 1], [1, 20]]"), "volume = 20 is out of range"),
            (&curve("[[0, 1], [inf, 0]]"), "keep p within 1e9"),
        ],
    );
}

#[test]
fn a_senseless_processor_or_parameter_of_a_song_is_refused_with_its_line() {
    let layers = ["a", "b", "c"].map(|name| format!("{{ name = '{name}', file = 'x' }}"));
    let head = "processor = [{ kind = 'drive', layers = ['a', 'b'] },";
    let foot = format!("]\nbpm = 120\nlayer = [{}]", layers.join(", "));
    assert_refused(
        |text| Manifest::parse("file", &format!("{head}{text}{foot}")),
        &[
            (
                "{ kind = 'drive', layers = ['d'] }",
                r#"no layer is named "d""#,
            ),
            (
                "{ kind = 'drive', layers = [] }",
                "Leave it out for the whole song",
            ),
            (
                "{ kind = 'drive', layers = ['b', 'c'] }",
                "with the one on line 1",
            ),
            (
                "{ kind = 'compressor', layers = 'c', sidechain = 'c' }",
                "its own result",
            ),
        ],
    );
    let song = "{ name = 'a', file = 'x' }]\nbpm = 120";
    assert_refused(
        |text| Manifest::parse("file", &format!("{text}\nlayer = [{song}")),
        &[
            (
                "parameter.p.sections = [[0, 'x'], [1, 'y']]",
                r#"no section is named "x""#,
            ),
            (
                "parameter.p.sections = ['x', 'y']",
                "write sections like this",
            ),
            ("parameter.p.glide_ms = -1", "out of range"),
        ],
    );
}

#[test]
fn a_senseless_sound_is_refused_with_its_line() {
    assert_refused(
        |text| EffectTable::parse_all("file", text),
        &[
            (
                "hum.near = 2000",
                "far = 1500 must be more than near = 2000",
            ),
            ("step.files = []", "files must name 1 to 256 files"),
            ("step.pick = 'in_turn'", "pick chooses among files"),
            (
                "step = { files = ['a'], pick = 'next' }",
                "`random` or `in_turn`",
            ),
        ],
    );
}
