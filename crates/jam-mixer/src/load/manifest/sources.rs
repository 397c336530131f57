//! Where a manifest says that its audio is.

use crate::load::TomlFile;
use jam_clock::Seconds;
use toml::Spanned;

/// What is needed to load one *stem*: one file, on one layer.
#[derive(Clone, Debug)]
pub(crate) struct StemEntry {
    /// Relative to the manifest. `None` for the own stem of a layer that has no file.
    pub file: Option<String>,
    /// The line of the manifest that names the file. It is 0 in a song that has only a chart.
    pub line: usize,
    pub layer: usize,
    pub volume: f32,
    /// How much of the file to skip.
    pub offset: Seconds,
    /// See [`FileFormat::stepmania_delay`](crate::FileFormat::stepmania_delay).
    pub is_timed_by_stepmania: bool,
}

impl StemEntry {
    /// A stem of the same layer, with the file at `path`.
    pub fn with_file(self, manifest: &TomlFile, path: &Spanned<String>) -> Self {
        Self {
            // A path that was written on Windows must work everywhere.
            file: Some(path.get_ref().replace('\\', "/")),
            line: manifest.line_of(path),
            ..self
        }
    }
}

/// How much of the audio after a section's last bar rings on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Tail {
    None,
    /// Up to this place in its files.
    UpTo(Seconds),
    Rest,
}

/// Which stems a section plays.
#[derive(Clone, Debug)]
pub(crate) struct SectionSource {
    /// For each layer, the index of its stem. `None` if it is silent here.
    pub stems: Vec<Option<usize>>,
    /// Whether it is a region of the layers' own files.
    pub is_region: bool,
    pub tail: Tail,
    /// The line of the manifest that names the section, if one does.
    pub line: usize,
}

impl SectionSource {
    /// The source of a song without sections, which plays each layer's own stem.
    pub fn whole_song(layers: usize, tail: Tail) -> Self {
        Self {
            stems: (0..layers).map(Some).collect(),
            is_region: false,
            tail,
            line: 0,
        }
    }
}
