//! The syntax of `.sm` and `.ssc` files: `#NAME:value;`, with `//` comments.

use crate::error::Fault;

pub(super) struct Tag {
    /// In capitals.
    pub name: String,
    /// Without its comments, but with all its line breaks.
    pub value: String,
    /// The line on which it starts.
    pub line: usize,
}

impl Tag {
    pub fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        Fault::on_line(self.line, format!("#{}: {cause}", self.name))
    }

    pub fn number(&self, text: &str) -> Result<f64, Fault> {
        let number = text
            .trim()
            .parse::<f64>()
            .ok()
            .filter(|number| number.abs() < 1e9);
        let quoted: String = text.trim().chars().take(30).collect();
        number.ok_or_else(|| self.fault(format!("{quoted:?} is not a number of a sensible size.")))
    }

    /// The entries of a list such as `0=120,64=150`: each one's beat, and what follows its first `=`.
    pub fn entries(&self) -> Result<Vec<(f64, &str)>, Fault> {
        let mut entries = Vec::new();
        for entry in self
            .value
            .split(',')
            .filter(|entry| !entry.trim().is_empty())
        {
            let (beat, value) = entry.split_once('=').unwrap_or((entry, ""));
            // StepMania has 48 rows to a beat, and writes a third as 0.333.
            entries.push(((self.number(beat)? * 48.0).round() / 48.0, value.trim()));
        }
        Ok(entries)
    }

    /// The same for a list of numbers.
    pub fn numbers(&self) -> Result<Vec<(f64, f64)>, Fault> {
        let entries = self.entries()?.into_iter();
        entries
            .map(|(beat, value)| Ok((beat, self.number(value)?)))
            .collect()
    }
}

pub(super) fn split(text: &str) -> Result<Vec<Tag>, Fault> {
    let mut tags = Vec::new();
    // The text of the tag that has begun, and its line.
    let mut open: Option<(String, usize)> = None;
    for (number, line) in (1..).zip(text.lines()) {
        // People forget semicolons, so a line that starts a tag ends the one before.
        if line.trim_start().starts_with('#') {
            tags.extend(open.take().map(tag));
        }
        let mut letters = line.chars().peekable();
        while let Some(letter) = letters.next() {
            match (letter, &mut open) {
                ('/', _) if letters.peek() == Some(&'/') => break,
                ('#', None) => open = Some((String::new(), number)),
                (_, None) => {}
                (';', Some(_)) => tags.extend(open.take().map(tag)),
                ('\\', Some((text, _))) if is_escape(text, letters.peek()) => {
                    text.extend(letters.next());
                }
                (_, Some((text, _))) => text.push(letter),
            }
        }
        if let Some((text, _)) = &mut open {
            text.push('\n');
        }
    }
    match open.map(tag) {
        Some(last) => Err(last.fault("it has no `;` at its end. The file may be cut off.")),
        None => Ok(tags),
    }
}

/// Whether a backslash between `before` and `next` makes that a plain letter. In Shift JIS a backslash
/// can be the second byte of a letter, whose first was not UTF-8.
fn is_escape(before: &str, next: Option<&char>) -> bool {
    next.is_some_and(|next| "#:;\\".contains(*next))
        && !before.ends_with(char::REPLACEMENT_CHARACTER)
}

fn tag((text, line): (String, usize)) -> Tag {
    let (name, value) = text.split_once(':').unwrap_or((&text, ""));
    Tag {
        name: name
            .trim()
            .chars()
            .take(30)
            .collect::<String>()
            .to_ascii_uppercase(),
        value: value.to_owned(),
        line,
    }
}
