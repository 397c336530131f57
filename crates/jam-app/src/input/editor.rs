//! Editing one line of text. Places in it are byte offsets, and the caret moves by *graphemes*: what
//! a reader takes for one character, such as a letter with its accents.

use serde::{Deserialize, Serialize};
use std::ops::Range;
use unicode_segmentation::UnicodeSegmentation;

/// What the player does to the text. `web/typing.js` writes [`Edit::Replace`] as JSON.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) enum Edit {
    /// Types or pastes this in place of the selection.
    Insert(String),
    /// An input method shows this at the caret, and has yet to insert it.
    Compose(String),
    Move(Motion),
    /// Moves the caret, and selects what it passes.
    Select(Motion),
    /// Deletes the selection, or else up to where the motion leads.
    Delete(Motion),
    SelectAll,
    Copy,
    Cut,
    Paste,
    /// A browser has done the editing itself, with this result.
    Replace(Selection),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Motion {
    Left,
    Right,
    WordLeft,
    WordRight,
    Start,
    End,
}

/// A text, cut at the two ends of its selection. With nothing selected, that is at the caret.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Selection {
    pub before: String,
    pub selected: String,
    pub after: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Editor {
    text: String,
    /// In characters.
    max_length: usize,
    caret: usize,
    /// The other end of the selection. It is the caret if nothing is selected.
    anchor: usize,
    /// What an input method is composing.
    pub composing: String,
}

impl Editor {
    /// With all of `text` selected, so that typing replaces it.
    pub fn new(text: &str, max_length: usize) -> Self {
        Self {
            text: text.to_owned(),
            max_length,
            caret: text.len(),
            anchor: 0,
            composing: String::new(),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn max_length(&self) -> usize {
        self.max_length
    }

    /// Takes the text as the rules have changed it. The caret stays as far from the end as it was.
    pub fn set_text(&mut self, text: &str) {
        let after_caret = self.text.len() - self.caret;
        self.text = text.to_owned();
        self.caret = text.floor_char_boundary(text.len().saturating_sub(after_caret));
        self.anchor = self.caret;
    }

    pub fn selection(&self) -> Selection {
        let range = self.selected();
        Selection {
            before: self.text[..range.start].to_owned(),
            after: self.text[range.end..].to_owned(),
            selected: self.text[range].to_owned(),
        }
    }

    /// Carries out `edit`, but for its use of the clipboard. Returns whether all of it has fitted.
    pub fn apply(&mut self, edit: &Edit) -> bool {
        match edit {
            Edit::Insert(text) => {
                self.composing.clear();
                return self.insert(text);
            }
            Edit::Replace(selection) => return self.replace(selection),
            Edit::Compose(text) => self.composing.clone_from(text),
            Edit::Move(motion) => {
                self.caret = self.place_after_move(*motion);
                self.anchor = self.caret;
            }
            Edit::Select(motion) => self.caret = self.place_after(*motion),
            Edit::Delete(motion) => {
                if self.selected().is_empty() {
                    self.caret = self.place_after(*motion);
                }
                self.insert("");
            }
            Edit::SelectAll => {
                self.anchor = 0;
                self.caret = self.text.len();
            }
            Edit::Cut => _ = self.insert(""),
            Edit::Copy | Edit::Paste => {}
        }
        true
    }

    fn selected(&self) -> Range<usize> {
        self.caret.min(self.anchor)..self.caret.max(self.anchor)
    }

    /// Puts as much of `text` as fits in place of the selection. Returns whether that was all.
    fn insert(&mut self, text: &str) -> bool {
        let range = self.selected();
        self.text.replace_range(range.clone(), "");
        let line = as_one_line(text);
        let fitting = first_graphemes(&line, self.max_length.saturating_sub(self.length()));
        self.text.insert_str(range.start, fitting);
        self.caret = range.start + fitting.len();
        self.anchor = self.caret;
        fitting.len() == line.len()
    }

    /// What is too much is cut off just before the caret, since that is where it was typed.
    fn replace(&mut self, selection: &Selection) -> bool {
        *self = Self::new("", self.max_length);
        let mut has_fitted = self.insert(&selection.after);
        self.apply(&Edit::Move(Motion::Start));
        has_fitted &= self.insert(&selection.before);
        let start = self.caret;
        has_fitted &= self.insert(&selection.selected);
        self.anchor = start;
        has_fitted
    }

    fn length(&self) -> usize {
        self.text.chars().count()
    }

    /// Left and right go to that end of a selection, if there is one.
    fn place_after_move(&self, motion: Motion) -> usize {
        let selected = self.selected();
        match motion {
            Motion::Left if !selected.is_empty() => selected.start,
            Motion::Right if !selected.is_empty() => selected.end,
            _ => self.place_after(motion),
        }
    }

    fn place_after(&self, motion: Motion) -> usize {
        let (before, after) = self.text.split_at(self.caret);
        let is_in_word = |character: char| !character.is_whitespace();
        match motion {
            Motion::Left => before.len() - before.graphemes(true).next_back().map_or(0, str::len),
            Motion::Right => before.len() + after.graphemes(true).next().map_or(0, str::len),
            Motion::WordLeft => before.trim_end().trim_end_matches(is_in_word).len(),
            Motion::WordRight => {
                let rest = after.trim_start().trim_start_matches(is_in_word);
                self.text.len() - rest.len()
            }
            Motion::Start => 0,
            Motion::End => self.text.len(),
        }
    }
}

/// `text` with a space for each tab or break between its lines, and with no other control character.
/// Accents are joined to their letters, so that a name is the same however it was typed.
fn as_one_line(text: &str) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let mut line = lines.join(" ").replace('\t', " ");
    line.retain(|character| !character.is_control());
    jam_names::composed(&line)
}

/// The whole graphemes at the start of `text` that have no more than `room` characters together.
fn first_graphemes(text: &str, mut room: usize) -> &str {
    for (start, grapheme) in text.grapheme_indices(true) {
        match room.checked_sub(grapheme.chars().count()) {
            Some(left) => room = left,
            None => return &text[..start],
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text after `edits`, with its selection in brackets.
    fn edited(text: &str, max_length: usize, edits: &[Edit]) -> String {
        let mut editor = Editor::new(text, max_length);
        for edit in edits {
            editor.apply(edit);
        }
        let parts = editor.selection();
        format!("{}[{}]{}", parts.before, parts.selected, parts.after)
    }

    fn insert(text: &str) -> Edit {
        Edit::Insert(text.to_owned())
    }

    #[test]
    fn typing_replaces_the_old_text_unless_the_caret_has_been_moved() {
        assert_eq!(edited("Ada", 9, &[insert("B")]), "B[]");
        let append = [Edit::Move(Motion::Right), insert("m")];
        assert_eq!(edited("Ada", 9, &append), "Adam[]");
    }

    #[test]
    fn a_flag_is_passed_and_deleted_as_one_character() {
        let edits = [Motion::End, Motion::Left].map(Edit::Move);
        assert_eq!(edited("a🇯🇵", 9, &edits), "a[]🇯🇵");
        let edits = [Edit::Move(Motion::End), Edit::Delete(Motion::Left)];
        assert_eq!(edited("a🇯🇵", 9, &edits), "a[]");
    }

    #[test]
    fn words_are_selected_and_deleted_with_the_spaces_on_the_way() {
        let edits = [Edit::Move(Motion::End), Edit::Delete(Motion::WordLeft)];
        assert_eq!(edited("one two  ", 20, &edits), "one []");
        let edits = [Edit::Move(Motion::Start), Edit::Select(Motion::WordRight)];
        assert_eq!(edited(" one two", 20, &edits), "[ one] two");
    }

    #[test]
    fn a_paste_becomes_one_line_with_its_accents_joined() {
        let pasted = insert("Zoe\u{308}\r\nB\t\u{7}\n");
        assert_eq!(edited("", 20, &[pasted]), "Zo\u{eb} B []");
    }

    #[test]
    fn what_does_not_fit_is_cut_between_graphemes_and_reported() {
        let mut editor = Editor::new("", 3);
        assert!(!editor.apply(&insert("ab🇯🇵")));
        assert_eq!(editor.text(), "ab");
        assert!(editor.apply(&insert("c")));
    }

    #[test]
    fn a_browsers_text_is_cut_where_it_was_typed() {
        let typed_in_middle = Edit::Replace(Selection {
            before: "aXY".into(),
            selected: String::new(),
            after: "bc".into(),
        });
        assert_eq!(edited("abc", 4, &[typed_in_middle]), "aX[]bc");
    }
}
