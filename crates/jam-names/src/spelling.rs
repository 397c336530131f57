//! The different ways in which systems spell one path.

use unicode_normalization::UnicodeNormalization;

/// `text` with each accented letter as one character (Unicode's NFC), which is how people type it.
/// macOS stores a file's name with the accents apart.
pub fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// What is left of a path when case, the form of accents and the kind of slash are ignored.
///
/// Two paths that fold alike are the same file on Windows or on macOS.
pub fn fold_path(path: &str) -> String {
    composed(path).to_lowercase().replace('\\', "/")
}
