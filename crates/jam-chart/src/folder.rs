//! Telling charts from other files, by their names.

/// A kind of chart.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Midi,
    Sm,
    Ssc,
    Osu,
    FretsOnFire,
}

impl Format {
    pub fn of(path: &str) -> Option<Self> {
        let name = path.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
        match name.rsplit_once('.')? {
            (_, "mid" | "midi" | "kar") => Some(Self::Midi),
            (_, "sm") => Some(Self::Sm),
            (_, "ssc") => Some(Self::Ssc),
            (_, "osu") => Some(Self::Osu),
            ("song", "ini") => Some(Self::FretsOnFire),
            _ => None,
        }
    }
}

/// Whether a file has the name of a chart.
pub fn is_chart(path: &str) -> bool {
    Format::of(path).is_some()
}

/// Whether a file has the name of a MIDI file.
pub fn is_midi(path: &str) -> bool {
    Format::of(path) == Some(Format::Midi)
}

/// The charts among the `names` of one folder's files, in groups that each belong to one song.
///
/// An `.ssc` stands in for the `.sm` of its name, and a `song.ini` for its `notes.mid`. All `.osu`
/// files are difficulties of one song.
pub fn charts_among(names: &[String]) -> Vec<Vec<String>> {
    let has = |wanted: &str| names.iter().any(|name| name.eq_ignore_ascii_case(wanted));
    let mut songs = Vec::new();
    let mut beatmaps = Vec::new();
    for name in names {
        let stem = name.rsplit_once('.').map_or("", |(stem, _)| stem);
        match Format::of(name) {
            Some(Format::Osu) => beatmaps.push(name.clone()),
            Some(Format::Sm) if has(&format!("{stem}.ssc")) => {}
            Some(Format::Midi) if has("song.ini") && name.eq_ignore_ascii_case("notes.mid") => {}
            Some(Format::FretsOnFire) if !has("notes.mid") => {}
            Some(_) => songs.push(vec![name.clone()]),
            None => {}
        }
    }
    songs.extend((!beatmaps.is_empty()).then_some(beatmaps));
    songs
}
