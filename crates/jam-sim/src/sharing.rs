//! A result for the player to paste to a friend.

use crate::{Action, Cue, Tick};

/// Some words, and the flags that open the world which they are about.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SharedResult {
    words: String,
    /// Each name has its number, or none if it is a switch.
    flags: Vec<(&'static str, Option<u64>)>,
}

impl SharedResult {
    /// The words, and below them a link to the page at `address`. With no page, the command that
    /// starts `program` takes the link's place.
    pub fn text(&self, address: Option<&str>, program: &str) -> String {
        let mut text = format!("{}\n{}", self.words, address.unwrap_or(program));
        let mut has_query = address.is_some_and(|address| address.contains('?'));
        for (name, value) in &self.flags {
            text += match address {
                None => " --",
                Some(_) if has_query => "&",
                Some(_) => "?",
            };
            text += name;
            if let Some(value) = value {
                text += &format!("={value}");
            }
            has_query = true;
        }
        text
    }
}

/// A result about to be copied. See [`Tick::share`].
#[derive(Debug)]
pub struct Sharing<'a> {
    cues: &'a mut Vec<Cue>,
    result: SharedResult,
}

impl Sharing<'_> {
    /// Puts a flag in the link, such as `seed`.
    pub fn flag(mut self, name: &'static str, value: u64) -> Self {
        self.result.flags.push((name, Some(value)));
        self
    }

    /// Puts a switch in the link, if it `is_on`.
    pub fn switch(mut self, name: &'static str, is_on: bool) -> Self {
        if is_on {
            self.result.flags.push((name, None));
        }
        self
    }
}

impl Drop for Sharing<'_> {
    fn drop(&mut self) {
        self.cues.push(Cue::Share(std::mem::take(&mut self.result)));
    }
}

impl<A: Action> Tick<'_, A> {
    /// Copies `words` to the player's clipboard, with a link to the game, and tells them so:
    /// `tick.share("42 rows!").flag("seed", 7);`.
    ///
    /// A desktop game knows its page from `Setup::web_address`. Without that, it copies the
    /// command that has the same flags. Neither a bot nor a replay copies anything.
    #[doc(alias("clipboard", "copy", "link"))]
    pub fn share(&mut self, words: impl Into<String>) -> Sharing<'_> {
        Sharing {
            cues: &mut self.context.cues,
            result: SharedResult {
                words: words.into(),
                flags: Vec::new(),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_become_a_link_or_else_a_command() {
        let result = SharedResult {
            words: "42 rows".to_owned(),
            flags: vec![("seed", Some(7)), ("zen", None)],
        };
        let text = |address| result.text(address, "game");

        assert_eq!(text(Some("/g/")), "42 rows\n/g/?seed=7&zen");
        assert_eq!(text(Some("/g?v=2")), "42 rows\n/g?v=2&seed=7&zen");
        assert_eq!(text(None), "42 rows\ngame --seed=7 --zen");
    }
}
