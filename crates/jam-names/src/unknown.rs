//! The error for a name that finds nothing.

use std::fmt;

/// A name that was asked for and does not exist. Its text suggests the nearest that does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    advice: Advice,
}

/// What the error offers in place of the name.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Advice {
    Nothing,
    Nearest(String),
    /// The name is the end of several paths.
    OneOf(Vec<String>),
}

impl UnknownName {
    /// The error for a `kind` of thing, such as `"sound"`, of which none is called `name`.
    pub fn new<'a>(
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        // Ties go to the first in the alphabet, so that the order of `known` does not matter.
        let nearest = known
            .into_iter()
            .min_by_key(|&candidate| (strsim::damerau_levenshtein(candidate, name), candidate));
        Self {
            kind,
            name: name.to_owned(),
            advice: match nearest {
                Some(nearest) => Advice::Nearest(nearest.to_owned()),
                None => Advice::Nothing,
            },
        }
    }

    /// The error for a name that could mean any of `paths`.
    pub(crate) fn ambiguous(kind: &'static str, name: &str, paths: Vec<String>) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            advice: Advice::OneOf(paths),
        }
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { kind, name, advice } = self;
        match advice {
            Advice::Nothing => write!(formatter, "no {kind} is named {name:?}. There are none."),
            Advice::Nearest(nearest) => write!(
                formatter,
                "no {kind} is named {name:?}. Did you mean {nearest:?}?"
            ),
            Advice::OneOf(paths) => {
                let quoted: Vec<String> = paths.iter().map(|path| format!("{path:?}")).collect();
                let choices = quoted.join(" or ");
                write!(
                    formatter,
                    "more than one {kind} is named {name:?}. Ask for {choices}."
                )
            }
        }
    }
}

impl std::error::Error for UnknownName {}

#[cfg(test)]
mod tests {
    use super::UnknownName;

    #[test]
    fn the_suggestion_does_not_depend_on_the_order_of_the_names() {
        let forwards = UnknownName::new("sound", "bat", ["cat", "hat"]);
        let backwards = UnknownName::new("sound", "bat", ["hat", "cat"]);
        assert_eq!(forwards, backwards);
        assert!(forwards.to_string().ends_with(r#"Did you mean "cat"?"#));
    }

    #[test]
    fn with_no_names_it_says_so() {
        let error = UnknownName::new("song", "intro", []);
        assert_eq!(
            error.to_string(),
            r#"no song is named "intro". There are none."#
        );
    }
}
