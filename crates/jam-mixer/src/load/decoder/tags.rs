//! The tags of a file that bear on its timing.

use std::ops::Range;
use symphonia::core::formats::FormatReader;

/// The frames that should repeat: from `LOOPSTART`, for `LOOPLENGTH` or up to `LOOPEND`. With neither,
/// they go on to the end of the file.
pub(super) fn loop_points(reader: &mut dyn FormatReader) -> Option<Range<u64>> {
    let mut frames = |name| tag(reader, name)?.trim().parse::<u32>().ok().map(u64::from);
    let start = frames("LOOPSTART")?;
    let by_length = frames("LOOPLENGTH").map(|length| start + length);
    let end = by_length.or(frames("LOOPEND")).filter(|&end| end > start);
    Some(start..end.unwrap_or(u32::MAX.into()))
}

/// The tempo: `TBPM` in an MP3, `tmpo` in an M4A, and `BPM` or `TEMPO` elsewhere.
pub(super) fn bpm(reader: &mut dyn FormatReader) -> Option<f64> {
    let text = ["BPM", "TMPO", "TEMPO"]
        .into_iter()
        .find_map(|name| tag(reader, name))?;
    text.trim().replace(',', ".").parse().ok()
}

/// The timestamps of an M4A that are meant to be played, as Apple's encoders state them.
pub(super) fn itunes_gapless(reader: &mut dyn FormatReader) -> Option<Range<u64>> {
    let text = tag(reader, "ITUNSMPB")?;
    let numbers = text
        .split_whitespace()
        .map(|word| u32::from_str_radix(word, 16).ok());
    let &[_, Some(delay), _padding, Some(length @ 1..), ..] = &numbers.collect::<Vec<_>>()[..]
    else {
        return None;
    };
    Some(delay.into()..u64::from(delay) + u64::from(length))
}

/// The value of the tag whose key ends in `name`, in any case and with or without underscores.
fn tag(reader: &mut dyn FormatReader, name: &str) -> Option<String> {
    let mut metadata = reader.metadata();
    let latest = metadata.skip_to_latest()?;
    let of_tracks = latest
        .per_track
        .iter()
        .flat_map(|track| &track.metadata.tags);
    let mut tags = latest.media.tags.iter().chain(of_tracks);
    let found = tags.find(|tag| tag.raw.key.to_uppercase().replace('_', "").ends_with(name))?;
    Some(found.raw.value.to_string())
}
