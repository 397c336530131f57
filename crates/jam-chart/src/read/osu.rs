//! osu!'s beatmaps.
//!
//! They give times, and no beats. Each uninherited timing point starts a bar, wherever that falls. So
//! the last beat before it is made longer or shorter, to end just there.

use super::timing::Timing;
use super::{LAST_BEAT, add_track, check_size, counted, text, unless_blank};
use crate::chart::beat_at;
use crate::error::Fault;
use crate::track::Label;
use crate::{Chart, Note};
use jam_clock::{Metre, Seconds, TempoMap};
use rosu_map::section::general::GameMode;
use rosu_map::section::hit_objects::hit_samples::{HitSampleDefaultName, HitSampleInfoName};
use rosu_map::section::hit_objects::{CurveBuffers, HitObject, HitObjectKind};
use rosu_map::section::timing_points::TimingPoint;
use rosu_map::{Beatmap, BeatmapState, DecodeBeatmap, DecodeState};

const PLAYFIELD_WIDTH: f32 = 512.0;
/// The lanes into which a playfield that has none is cut.
const LANES_OF_FREE_FIELD: u8 = 4;
const MAX_LANES: f32 = 18.0;

type ParseLine = fn(&mut BeatmapState, &str) -> Result<(), rosu_map::ParseBeatmapError>;

pub(super) fn read(bytes: &[u8]) -> Result<Chart, Fault> {
    let mut beatmap = parse(&text(bytes))?;
    let mut chart = Chart {
        title: unless_blank(&beatmap.title).or(unless_blank(&beatmap.title_unicode)),
        artist: unless_blank(&beatmap.artist).or(unless_blank(&beatmap.artist_unicode)),
        audio_file: unless_blank(&beatmap.audio_file),
        ..Chart::default()
    };
    chart.tempo = timing(&beatmap, &mut chart.warnings)?.build(&mut chart.warnings)?;

    let lanes = match beatmap.mode {
        GameMode::Mania => beatmap.circle_size.round().clamp(1.0, MAX_LANES) as u8,
        GameMode::Taiko => 2,
        GameMode::Osu | GameMode::Catch => LANES_OF_FREE_FIELD,
    };
    let mut buffers = CurveBuffers::default();
    let mut notes = Vec::new();
    for object in &mut beatmap.hit_objects {
        let end = object.end_time_with_bufs(&mut buffers);
        notes.push(note(
            object,
            end,
            lane(object, beatmap.mode, lanes),
            &chart.tempo,
        ));
    }
    chart.left_out = left_out(&beatmap);

    let name = unless_blank(&beatmap.version).unwrap_or("Normal".to_owned());
    let label = Label {
        difficulty: Some(name.clone()),
        name,
        level: None,
        lanes: Some(lanes),
    };
    add_track(&mut chart.tracks, label, notes);
    Ok(chart)
}

/// rosu-map's own loop passes over a faulty line with no word, so its parsers are called from here.
fn parse(text: &str) -> Result<Beatmap, Fault> {
    let is_blank = |line: &str| line.trim().is_empty() || line.trim_start().starts_with("//");
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !is_blank(line));
    let (number, first) = lines.next().unwrap_or((1, ""));
    let version = first.trim().strip_prefix("osu file format v");
    let version = version.and_then(|version| version.parse().ok());
    let no_version = || {
        Fault::on_line(
            number,
            "a beatmap starts with \"osu file format v14\" or the like.",
        )
    };
    let mut state = BeatmapState::create(version.ok_or_else(no_version)?);

    let mut parse_line: Option<ParseLine> = None;
    let mut objects = None;
    for (number, line) in lines {
        let line = line.trim_end();
        if let Some(section) = line
            .strip_prefix('[')
            .and_then(|line| line.strip_suffix(']'))
        {
            parse_line = parser_of(section);
            objects = objects.or((section == "HitObjects").then_some(0));
        } else if let Some(parse_line) = parse_line {
            objects = objects.map(|count| count + 1);
            check_size(0, objects.unwrap_or(0))?;
            let quoted: String = line.chars().take(60).collect();
            parse_line(&mut state, line).map_err(|_| {
                Fault::on_line(
                    number,
                    format!("`{quoted}` makes no sense here, or is cut off."),
                )
            })?;
        }
    }
    objects.ok_or_else(|| Fault::new("it has no [HitObjects], and may be cut off."))?;
    Ok(state.into())
}

/// `None` for a section that is only for show.
fn parser_of(section: &str) -> Option<ParseLine> {
    Some(match section {
        "General" => Beatmap::parse_general,
        "Metadata" => Beatmap::parse_metadata,
        "Difficulty" => Beatmap::parse_difficulty,
        "TimingPoints" => Beatmap::parse_timing_points,
        "HitObjects" => Beatmap::parse_hit_objects,
        _ => return None,
    })
}

fn timing(beatmap: &Beatmap, warnings: &mut Vec<String>) -> Result<Timing, Fault> {
    let mut points = beatmap.control_points.timing_points.clone();
    let first = points.first_mut();
    let first = first.ok_or_else(|| Fault::new("it has no timing point that gives a tempo."))?;
    // Notes may come before the first timing point, whose bars then reach back to them.
    let first_note = beatmap
        .hit_objects
        .first()
        .map_or(first.time, |object| object.start_time);
    let bar_ms = first.beat_len * metre_of(first).unwrap_or_default().bar().0;
    first.time -= bar_ms * ((first.time - first_note) / bar_ms).ceil().max(0.0);

    let mut timing = Timing {
        offset: Seconds::from_millis(first.time),
        preview: (beatmap.preview_time >= 0)
            .then(|| Seconds::from_millis(beatmap.preview_time.into())),
        ..Timing::default()
    };
    let mut beat = 0.0;
    for (index, point) in points.iter().enumerate() {
        timing.tempos.push((beat, 60_000.0 / point.beat_len));
        timing
            .metres
            .extend(metre_of(point).map(|metre| (beat, metre)));
        let Some(next) = points.get(index + 1) else {
            break;
        };
        let length = (next.time - point.time) / point.beat_len;
        let whole_beats = length.round().max(1.0);
        let last_beat = length - (whole_beats - 1.0);
        timing.tempos.push((
            beat + whole_beats - 1.0,
            60_000.0 / (point.beat_len * last_beat),
        ));
        beat += whole_beats;
        if beat >= LAST_BEAT.0 {
            let time = next.time;
            return Err(Fault::new(format!(
                "the timing point at {time} ms lies past the limit of {} beats.",
                LAST_BEAT.0
            )));
        }
    }
    let odd_metres = points.iter().filter(|point| metre_of(point).is_none());
    warnings.extend(counted(
        "has ",
        odd_metres.count(),
        "metres of over 64 beats, which are passed over",
    ));
    Ok(timing)
}

fn metre_of(point: &TimingPoint) -> Option<Metre> {
    Metre::new(point.time_signature.numerator.get(), 4).ok()
}

/// Sliders and spinners are holds.
fn note(object: &HitObject, end_ms: f64, lane: u8, map: &TempoMap) -> Note {
    let start = beat_at(map, Seconds::from_millis(object.start_time));
    if end_ms > object.start_time {
        Note::hold(
            start,
            lane,
            beat_at(map, Seconds::from_millis(end_ms)) - start,
        )
    } else {
        Note::tap(start, lane)
    }
}

fn lane(object: &HitObject, mode: GameMode, lanes: u8) -> u8 {
    if mode == GameMode::Taiko {
        // A note with a whistle or a clap is for the drum's rim.
        let rim = [HitSampleDefaultName::Whistle, HitSampleDefaultName::Clap]
            .map(HitSampleInfoName::Default);
        return object
            .samples
            .iter()
            .any(|sample| rim.contains(&sample.name))
            .into();
    }
    let x = match &object.kind {
        HitObjectKind::Circle(circle) => circle.pos.x,
        HitObjectKind::Slider(slider) => slider.pos.x,
        HitObjectKind::Spinner(spinner) => spinner.pos.x,
        HitObjectKind::Hold(hold) => hold.pos_x,
    };
    ((x * f32::from(lanes) / PLAYFIELD_WIDTH) as u8).min(lanes - 1)
}

fn left_out(beatmap: &Beatmap) -> Vec<String> {
    let mut left_out = vec!["hit sounds, colours, breaks and pictures".to_owned()];
    if matches!(beatmap.mode, GameMode::Osu | GameMode::Catch) {
        left_out.push("the objects' exact places and paths".to_owned());
    }
    let effects = beatmap.control_points.effect_points.len();
    left_out.extend(counted(
        "",
        effects,
        "changes of scrolling speed or kiai time",
    ));
    left_out
}
