//! The state of typing, and drawing the text that is being typed.

use super::Shell;
use super::keyboard::ScreenKeyboard;
use crate::input::{Editor, Selection};
use crate::ui::contrast::legible_on;
use glam::vec2;
use jam_clock::Seconds;
use jam_draw::{Anchor, Canvas, Rect};
use jam_sim::{Control, Device, TextFocus};
use unicode_segmentation::UnicodeSegmentation;

/// The text's size, and the space at each side of it, as shares of the field's height.
const TEXT_SHARE: f32 = 0.5;
const PADDING_SHARE: f32 = 0.3;
/// The caret shows for the first half of each period of this length.
const BLINK_PERIOD: Seconds = Seconds(1.0);
const CARET_WIDTH: f32 = 3.0;

/// The editing of the field that has the keyboard.
pub(crate) struct Typing {
    /// These two are those of the rules' [`TextFocus`].
    pub id: u64,
    revision: u64,
    pub editor: Editor,
    pub keyboard: ScreenKeyboard,
    /// How many edits there have been, and the stream time of the latest.
    pub edits: u64,
    pub edited_at: Seconds,
    /// Whether a key has gone down since typing began, so that its repeats are typing too.
    pub takes_repeats: bool,
    /// Whether the player has confirmed or cancelled, though the rules have yet to see that.
    pub has_ended: bool,
}

impl Typing {
    pub fn new(focus: &TextFocus) -> Self {
        Self {
            id: focus.id,
            revision: focus.revision,
            editor: Editor::new(&focus.text, focus.max_length),
            keyboard: ScreenKeyboard::default(),
            edits: 0,
            edited_at: Seconds(0.0),
            takes_repeats: false,
            has_ended: false,
        }
    }

    /// Takes the text if the rules have changed it.
    pub fn follow(&mut self, focus: &TextFocus) {
        if focus.revision != self.revision {
            self.revision = focus.revision;
            self.editor.set_text(&focus.text);
            self.edits += 1;
        }
    }
}

/// What a text field shows.
pub(crate) struct FieldContent<'a> {
    pub selection: Selection,
    /// What an input method is composing. It is shown in place of what is selected.
    pub composing: &'a str,
    /// It is shown while there is no text.
    pub placeholder: &'a str,
    /// `None` unless the field is being edited.
    pub max_length: Option<usize>,
}

impl<'a> FieldContent<'a> {
    pub fn of(editor: &'a Editor, placeholder: &'a str) -> Self {
        Self {
            selection: editor.selection(),
            composing: &editor.composing,
            placeholder,
            max_length: Some(editor.max_length()),
        }
    }
}

impl Shell {
    /// Draws a text field that fills `area`.
    pub fn draw_text_field(&self, canvas: &mut Canvas, area: Rect, content: &FieldContent) {
        let style = self.style();
        let theme = style.theme;
        let height = area.size().y;
        let is_edited = content.max_length.is_some();
        let border = if is_edited {
            theme.accent
        } else {
            style.quiet_color()
        };
        canvas
            .rect(area)
            .rounded(0.2 * height)
            .color(theme.ink)
            .outline(if is_edited { 4.0 } else { 2.0 }, border);

        let padding = vec2(PADDING_SHARE * height, 0.0);
        let mut room = Rect::new(area.min + padding, area.max - padding);
        let quiet = legible_on(theme.ink, theme.text.mix(theme.ink, 0.45));
        let Selection {
            before,
            selected,
            after,
        } = &content.selection;
        let length = [before, selected, after]
            .iter()
            .map(|part| part.chars().count())
            .sum::<usize>();
        if is_edited && self.controls.device == Device::Keyboard {
            let enter =
                style.heavy_line(Control::Enter.label(), 0.5 * TEXT_SHARE * height, theme.ink);
            room.max.x -= style.key_cap_size(canvas, enter).x;
            style.draw_key_cap(canvas, enter, Anchor::Right.of(room), theme.accent);
            room.max.x -= padding.x / 2.0;
        }
        if let Some(max_length) = content.max_length {
            let count = format!("{length}/{max_length}");
            let line = style.line(&count, 0.55 * TEXT_SHARE * height, quiet);
            style.draw_line(canvas, line, room, Anchor::Right);
            room.max.x -= line.width(canvas) + padding.x;
        }
        if length == 0 && content.composing.is_empty() {
            let line = style.line(content.placeholder, TEXT_SHARE * height, quiet);
            let after_caret = Rect::new(room.min + vec2(2.0 * CARET_WIDTH, 0.0), room.max);
            style.draw_line(canvas, line, after_caret, Anchor::Left);
        }
        self.draw_typed_text(canvas, room, content);
    }

    /// Draws the text with its caret, its selection, or a line under what is being composed.
    fn draw_typed_text(&self, canvas: &mut Canvas, room: Rect, content: &FieldContent) {
        let style = self.style();
        let theme = style.theme;
        let size = TEXT_SHARE * room.size().y;
        let color = legible_on(theme.ink, theme.text);
        let mut width_of = |text: &str| {
            // A line's measure leaves out the spaces at its end, unless something follows them.
            let mut measure = |text: &str| style.line(text, size, color).width(canvas);
            measure(&format!("{text}.")) - measure(".")
        };

        let is_composing = !content.composing.is_empty();
        let marked = if is_composing {
            content.composing
        } else {
            &content.selection.selected
        };
        let text = format!(
            "{}{marked}{}",
            content.selection.before, content.selection.after
        );
        let mark_start = content.selection.before.len();
        let mark_end = mark_start + marked.len();
        let shown = part_in_view(&text, mark_end, |part| width_of(part) <= room.size().x);
        let left = room.min.x + width_of(&text[shown.start..mark_start.max(shown.start)]);
        let right = room.min.x + width_of(&text[shown.start..mark_end]);

        let top = room.center().y - 0.62 * size;
        let bottom = room.center().y + 0.62 * size;
        if is_composing {
            let underline = Rect::new(vec2(left, bottom - CARET_WIDTH), vec2(right, bottom));
            canvas.rect(underline).color(theme.accent);
        } else if !marked.is_empty() {
            let selection = Rect::new(vec2(left, top), vec2(right, bottom));
            canvas.rect(selection).color(theme.accent.alpha(0.35));
        }
        style.draw_line(
            canvas,
            style.line(&text[shown], size, color),
            room,
            Anchor::Left,
        );
        let has_caret = content.max_length.is_some() && (is_composing || marked.is_empty());
        if has_caret && self.is_caret_lit() {
            let caret = Rect::new(vec2(right, top), vec2(right + CARET_WIDTH, bottom));
            canvas.rect(caret).color(theme.accent);
        }
    }

    /// The caret blinks, and is lit after each edit.
    fn is_caret_lit(&self) -> bool {
        let edited_at = self
            .typing
            .as_ref()
            .map_or(Seconds(0.0), |typing| typing.edited_at);
        let phase = ((self.now - edited_at).0 / BLINK_PERIOD.0).fract();
        phase < 0.5 || self.saves.settings.reduced_motion
    }
}

/// As much of `text` around the `caret` as `fits`. What is before the caret goes first.
fn part_in_view(
    text: &str,
    caret: usize,
    mut fits: impl FnMut(&str) -> bool,
) -> std::ops::Range<usize> {
    if fits(text) {
        return 0..text.len();
    }
    let starts = text[..caret].grapheme_indices(true).map(|(start, _)| start);
    let starts: Vec<usize> = starts.collect();
    let too_early = starts.partition_point(|&start| !fits(&text[start..caret]));
    let start = starts.get(too_early).copied().unwrap_or(caret);

    let after = text[caret..].grapheme_indices(true);
    let ends: Vec<usize> = after
        .map(|(at, grapheme)| caret + at + grapheme.len())
        .collect();
    let fitting = ends.partition_point(|&end| fits(&text[start..end]));
    start..ends[..fitting].last().copied().unwrap_or(caret)
}

#[cfg(test)]
mod tests {
    use super::part_in_view;

    #[test]
    fn a_long_text_scrolls_so_that_the_caret_stays_in_view() {
        let text = "abcdefgh";
        let in_view = |caret| &text[part_in_view(text, caret, |part| part.len() <= 3)];

        assert_eq!(in_view(0), "abc");
        assert_eq!(in_view(2), "abc");
        assert_eq!(in_view(5), "cde");
        assert_eq!(in_view(8), "fgh");
    }
}
