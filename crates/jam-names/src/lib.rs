#![doc = include_str!("../README.md")]

use std::fmt;

/// A name that was asked for and does not exist. Its text suggests the nearest that does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    nearest: Option<String>,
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
            nearest: nearest.map(str::to_owned),
        }
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "no {} is named {:?}. ", self.kind, self.name)?;
        match &self.nearest {
            Some(nearest) => write!(formatter, "Did you mean {nearest:?}?"),
            None => formatter.write_str("There are none."),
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
