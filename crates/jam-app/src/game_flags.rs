//! A game's own command-line flags, and what they were given.

use jam_names::UnknownName;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// A command-line flag of a game's own. In a browser it comes from the page's address.
///
/// The rules read it with [`Tick::option`](jam_sim::Tick::option) or
/// [`Tick::text_option`](jam_sim::Tick::text_option), and the setup in
/// [`Setup::with_flags`](crate::Setup::with_flags).
#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) kind: FlagKind,
}

/// What a flag takes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FlagKind {
    Switch,
    Number {
        range: RangeInclusive<f64>,
        default: f64,
        is_whole: bool,
    },
    Text {
        default: &'static str,
    },
    Path,
}

impl Flag {
    /// The flag `--name`. The option is 1 if it is given, and 0 if not.
    pub fn switch(name: &'static str, help: &'static str) -> Self {
        let kind = FlagKind::Switch;
        Self { name, help, kind }
    }

    /// The flag `--name X`, with `X` in `range`. The option is `X`, or else `default`.
    pub fn number(
        name: &'static str,
        help: &'static str,
        range: RangeInclusive<f64>,
        default: f64,
    ) -> Self {
        let kind = FlagKind::Number {
            range,
            default,
            is_whole: false,
        };
        Self { name, help, kind }
    }

    /// A [number](Self::number) that has no fraction, such as a level's. The default may lie outside
    /// the range, to stand for "not given".
    #[doc(alias = "integer")]
    pub fn whole(
        name: &'static str,
        help: &'static str,
        range: RangeInclusive<u32>,
        default: u32,
    ) -> Self {
        let kind = FlagKind::Number {
            range: f64::from(*range.start())..=f64::from(*range.end()),
            default: default.into(),
            is_whole: true,
        };
        Self { name, help, kind }
    }

    /// The flag `--name TEXT`. Its value is that text, or else `default`.
    pub fn text(name: &'static str, help: &'static str, default: &'static str) -> Self {
        let kind = FlagKind::Text { default };
        Self { name, help, kind }
    }

    /// The flag `--name PATH`, for a file or a folder on the player's machine.
    ///
    /// A recording may come from a stranger, so the setup never gets a path from one. Give the flag
    /// again beside `--replay`.
    pub fn path(name: &'static str, help: &'static str) -> Self {
        let kind = FlagKind::Path;
        Self { name, help, kind }
    }
}

/// The values of a game's own [flags](Flag). See [`Setup::with_flags`](crate::Setup::with_flags).
///
/// # Panics
/// Its methods panic if the game has declared no flag of that name and kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlagValues {
    /// A switch is 0 or 1.
    pub(crate) numbers: BTreeMap<String, f64>,
    pub(crate) texts: BTreeMap<String, String>,
    pub(crate) paths: BTreeMap<String, Option<PathBuf>>,
}

impl FlagValues {
    /// Those of a launch that gives none of `flags`.
    pub(crate) fn defaults(flags: &[Flag]) -> Self {
        let mut values = Self::default();
        for flag in flags {
            let name = flag.name.to_owned();
            match flag.kind {
                FlagKind::Switch => _ = values.numbers.insert(name, 0.0),
                FlagKind::Number { default, .. } => _ = values.numbers.insert(name, default),
                FlagKind::Text { default } => _ = values.texts.insert(name, default.to_owned()),
                FlagKind::Path => _ = values.paths.insert(name, None),
            }
        }
        values
    }

    /// Whether a [switch](Flag::switch) is given.
    pub fn is_on(&self, name: &str) -> bool {
        *value_of(&self.numbers, "switch", name) != 0.0
    }

    /// The value of a [number](Flag::number).
    pub fn number(&self, name: &str) -> f64 {
        *value_of(&self.numbers, "number flag", name)
    }

    /// The value of a [text](Flag::text).
    pub fn text(&self, name: &str) -> &str {
        value_of::<String>(&self.texts, "text flag", name)
    }

    /// The value of a [path](Flag::path), if it is given.
    pub fn path(&self, name: &str) -> Option<&Path> {
        value_of(&self.paths, "path flag", name).as_deref()
    }

    /// Texts and paths, as the rules get them.
    pub(crate) fn text_options(&self) -> BTreeMap<String, String> {
        let mut options = self.texts.clone();
        for (name, path) in &self.paths {
            let path = path.as_deref().unwrap_or(Path::new(""));
            options.insert(name.clone(), path.to_string_lossy().into_owned());
        }
        options
    }

    /// Takes the numbers and texts, but not the paths, that a recording began with.
    pub(crate) fn take_recorded(&mut self, start: &jam_sim::Start) {
        for (name, number) in &mut self.numbers {
            *number = start.options.get(name).copied().unwrap_or(*number);
        }
        for (name, text) in &mut self.texts {
            if let Some(recorded) = start.text_options.get(name) {
                text.clone_from(recorded);
            }
        }
    }
}

#[track_caller]
fn value_of<'a, T>(values: &'a BTreeMap<String, T>, kind: &'static str, name: &str) -> &'a T {
    let known = values.keys().map(String::as_str);
    match values.get(name) {
        Some(value) => value,
        None => panic!("{}", UnknownName::new(kind, name, known)),
    }
}
