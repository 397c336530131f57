//! Reading a manifest's tempos and metres. Each key is applied on its own, so that an error can
//! name it.

use super::charts::timing_of;
use super::document::{Document, MetreTables, TempoTable};
use crate::load::{LoadError, TomlFile};
use jam_chart::Chart;
use jam_clock::form::Section;
use jam_clock::{Beats, Metre, Seconds, TempoError};
use toml::{Spanned, Value};

/// Says that `key`, whose value is at `place`, is at fault.
pub(super) fn blame<T>(
    file: &TomlFile,
    key: &str,
    place: &Spanned<T>,
) -> impl Fn(TempoError) -> LoadError {
    move |error| file.error_at(place, format!("{key}: {error}"))
}

/// The timing of the layers' own files. With no `bpm`, it is that of `chart`.
pub(super) fn read_own_timing(
    file: &TomlFile,
    document: &Document,
    chart: Option<&Chart>,
) -> Result<Section, LoadError> {
    let mut section = match (&document.bpm, chart) {
        (Some(bpm), _) => read_opening(file, document, bpm)?,
        (None, Some(chart)) => timing_from(file, document, chart)?,
        (None, None) => {
            return Err(LoadError::new(format!(
                "{}:1: missing field `bpm`. Give the tempo, or a file that has it in `midi` or `chart`.",
                file.name
            )));
        }
    };
    if let Some(offset) = &document.offset_ms {
        let seconds = section.offset + Seconds::from_millis(*offset.get_ref());
        section
            .set_offset(seconds)
            .map_err(blame(file, "offset_ms", offset))?;
    }
    if let Some(bars) = &document.bars {
        let length = length_of_bars(file, &section, bars)?;
        if document.bpm.is_none() {
            section.forget_changes_from(length);
        }
        section
            .set_length(length)
            .map_err(blame(file, "bars", bars))?;
    }
    read_tempo_changes(file, &document.tempo, &mut section)?;
    Ok(section)
}

/// The opening tempo, and the metres.
fn read_opening(
    file: &TomlFile,
    document: &Document,
    bpm: &Spanned<f64>,
) -> Result<Section, LoadError> {
    if document.midi.is_some() {
        return Err(file.error_at(bpm, "bpm and midi both give the tempo: remove one"));
    }
    let mut section = Section::new(*bpm.get_ref()).map_err(blame(file, "bpm", bpm))?;
    if let Some(beats) = &document.beats_per_bar {
        let metre = Metre::new(*beats.get_ref(), 4);
        let metre = metre.map_err(|_| TempoError::BeatsPerBar(*beats.get_ref()));
        section.set_metre(metre.map_err(blame(file, "beats_per_bar", beats))?);
    }
    read_metres(file, document, &mut section)?;
    Ok(section)
}

/// A chart's timing, without its markers.
fn timing_from(file: &TomlFile, document: &Document, chart: &Chart) -> Result<Section, LoadError> {
    let source = if document.midi.is_some() {
        "midi"
    } else {
        "chart"
    };
    let twice = |key| {
        format!(
            "{key} cannot be set here, since {source} gives the timing. Change it in that file."
        )
    };
    file.refuse(document.beats_per_bar.as_ref(), twice("beats_per_bar"))?;
    file.refuse(document.metre.as_ref(), twice("metre"))?;
    file.refuse(document.tempo.first(), twice("[[tempo]]"))?;
    let mut section = timing_of(chart).clone();
    section.markers.clear();
    Ok(section)
}

pub(super) fn read_tempo_changes(
    file: &TomlFile,
    tables: &[Spanned<TempoTable>],
    section: &mut Section,
) -> Result<(), LoadError> {
    // A section takes changes in order, but the manifest may list them in any.
    let mut tables: Vec<&Spanned<TempoTable>> = tables.iter().collect();
    tables.sort_by(|a, b| a.get_ref().beat.total_cmp(&b.get_ref().beat));
    for table in tables {
        let TempoTable { beat, bpm, glide } = *table.get_ref();
        let changed = section.change_tempo(Beats(beat), bpm, glide);
        changed.map_err(blame(file, "tempo", table))?;
    }
    Ok(())
}

/// TOML lets `metre` be a value or a list of tables, but not both. So a song with changes gives its
/// opening metre in a table too, with `bar = 1`.
fn read_metres(
    file: &TomlFile,
    document: &Document,
    section: &mut Section,
) -> Result<(), LoadError> {
    let Some(metre) = &document.metre else {
        return Ok(());
    };
    let set_opening = |section: &mut Section, metre: Metre| match &document.beats_per_bar {
        Some(beats) => Err(file.error_at(
            beats,
            "beats_per_bar and metre say the same thing: remove one",
        )),
        None => {
            section.set_metre(metre);
            Ok(())
        }
    };
    match metre.get_ref() {
        Value::String(text) => {
            set_opening(section, text.parse().map_err(blame(file, "metre", metre))?)
        }
        Value::Array(_) => {
            let mut tables = file.parse::<MetreTables>()?.metre;
            tables.sort_by_key(|table| *table.bar.get_ref());
            for (index, table) in tables.iter().enumerate() {
                let parsed = table.metre.get_ref().parse();
                let new_metre = parsed.map_err(blame(file, "metre", &table.metre))?;
                match *table.bar.get_ref() {
                    1 if index == 0 => set_opening(section, new_metre)?,
                    bar => section
                        .change_metre(bar, new_metre)
                        .map_err(blame(file, "metre", &table.bar))?,
                }
            }
            Ok(())
        }
        _ => Err(file.error_at(metre, "metre: write it in quotes, like \"7/8\"")),
    }
}

/// The length of the first `bars`. Only bars that are all alike can be split.
fn length_of_bars(
    file: &TomlFile,
    section: &Section,
    bars: &Spanned<f64>,
) -> Result<Beats, LoadError> {
    if section.has_regular_bars() {
        return Ok(section.opening_metre().bar() * *bars.get_ref());
    }
    Ok(section.start_of_bar(whole_bars(file, "bars", bars)? + 1))
}

/// A number of bars, or a bar's number.
pub(super) fn whole_bars(
    file: &TomlFile,
    key: &str,
    value: &Spanned<f64>,
) -> Result<u32, LoadError> {
    let number = *value.get_ref();
    if number.fract() != 0.0 || !(1.0..=100_000.0).contains(&number) {
        let message =
            format!("{key} = {number} is out of range: use a whole number from 1 to 100000");
        return Err(file.error_at(value, message));
    }
    Ok(number as u32)
}
