//! A line of text that the player types.
//!
//! The host does the editing, with whatever its platform offers. The rules get only the text after
//! each change, so a recording plays the same on any keyboard.

use crate::{Action, Context, Cue, Tick};

/// The most characters that a field can hold.
const MAX_FIELD_LENGTH: usize = 1000;

/// A line of text that the player can type. Keep it in the game, and [edit](Tick::edit) it.
#[doc(alias("input_box", "text_input", "name_entry"))]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextField {
    text: String,
    max_length: usize,
    /// The [`TextFocus::id`] that it had last, or 0.
    focus_id: u64,
}

impl TextField {
    /// An empty field that holds `max_length` characters.
    ///
    /// # Panics
    /// Unless that is from 1 to 1,000.
    pub fn new(max_length: usize) -> Self {
        assert!(
            (1..=MAX_FIELD_LENGTH).contains(&max_length),
            "a text field holds from 1 to {MAX_FIELD_LENGTH} characters, not {max_length}"
        );
        Self {
            text: String::new(),
            max_length,
            focus_id: 0,
        }
    }

    /// What it holds.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Replaces what it holds, with as much of `text` as fits.
    pub fn set_text(&mut self, text: &str) {
        self.text = text.chars().take(self.max_length).collect();
    }

    /// How many characters it can hold.
    pub fn max_length(&self) -> usize {
        self.max_length
    }
}

/// How the player has stopped typing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextEnd {
    /// By Enter, or by a keyboard's Done.
    Confirmed,
    /// By Esc.
    Cancelled,
}

/// What the host has sent of the player's typing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Typed {
    /// The whole text, after a change.
    Text(Box<str>),
    End(TextEnd),
}

/// The field that is being edited, for a host to give it the keyboard.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextFocus {
    /// It is new each time that editing begins.
    pub id: u64,
    /// It rises each time that the rules, and not the player, change the text.
    pub revision: u64,
    /// What the field holds.
    pub text: String,
    /// How many characters it can hold.
    pub max_length: usize,
    /// The latest tick in which the rules edited it.
    pub(crate) tick: u64,
}

impl Context {
    /// The field that is being edited, if one is.
    pub fn text_focus(&self) -> Option<&TextFocus> {
        self.text_focus.as_ref()
    }

    /// Whether `field` is being edited.
    pub fn is_editing(&self, field: &TextField) -> bool {
        self.text_focus()
            .is_some_and(|focus| focus.id == field.focus_id)
    }
}

/// Typing.
impl<A: Action> Tick<'_, A> {
    /// Lets the player type in `field`. Call it in every tick for as long as they should. Meanwhile
    /// keys and gamepads type, and press no action.
    ///
    /// Returns how they have stopped, in the tick in which they do.
    pub fn edit(&mut self, field: &mut TextField) -> Option<TextEnd> {
        let context = &mut *self.context;
        let tick = context.ticks;
        let Some(focus) = context
            .text_focus
            .as_mut()
            .filter(|focus| focus.id == field.focus_id)
        else {
            give_focus(context, field);
            return None;
        };
        focus.tick = tick;
        if focus.text != field.text {
            focus.revision += 1;
        }
        let mut end = None;
        for typed in &self.inputs.typed {
            match typed {
                Typed::Text(text) => field.set_text(text),
                Typed::End(how) => end = Some(*how),
            }
        }
        focus.text.clone_from(&field.text);
        if end.is_some() {
            context.text_focus = None;
        }
        end
    }
}

fn give_focus(context: &mut Context, field: &mut TextField) {
    let tick = context.ticks;
    if context.text_focus().is_some_and(|other| other.tick == tick) {
        let mistake = "two text fields are edited in one tick. Edit one at a time.";
        return context.cues.push(Cue::Mistake(mistake.to_owned()));
    }
    context.focuses_given += 1;
    field.focus_id = context.focuses_given;
    context.text_focus = Some(TextFocus {
        id: field.focus_id,
        revision: 0,
        text: field.text.clone(),
        max_length: field.max_length,
        tick,
    });
}
