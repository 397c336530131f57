//! StepMania's `.sm` and `.ssc` files. In the second, each chart can have a timing of its own.

mod steps;
mod tags;
mod tempo;

use super::{add_track, check_size, counted, unless_blank};
use crate::Chart;
use crate::chart::retimed;
use crate::error::Fault;
use crate::track::Label;
use jam_clock::{Seconds, TempoMap};
use std::collections::BTreeSet;
use std::ops::Range;
use steps::Steps;
use tags::Tag;
use tempo::TimingTags;

/// Tags that only repeat what the notes say, or say how the file was made.
const BOOKKEEPING: [&str; 6] = [
    "VERSION",
    "RADARVALUES",
    "DISPLAYBPM",
    "SAMPLELENGTH",
    "SELECTABLE",
    "MUSICLENGTH",
];

/// What the tags so far have said of one chart.
#[derive(Default)]
struct Heading<'a> {
    kind: &'a str,
    difficulty: &'a str,
    level: &'a str,
    timing: Option<TimingTags<'a>>,
}

/// A chart's heading, its notes' text, and the line on which that starts.
struct Written<'a> {
    heading: Heading<'a>,
    text: &'a str,
    line: usize,
}

/// A tempo map, and the ranges of beats whose notes are only for show.
struct Played {
    map: TempoMap,
    unplayed: Vec<Range<f64>>,
}

pub(super) fn read(text: &str) -> Result<Chart, Fault> {
    let tags = tags::split(text)?;
    let mut chart = Chart::default();
    let mut song_timing = TimingTags::default();
    let mut preview = None;
    let mut heading: Option<Heading> = None;
    let mut charts = Vec::new();
    let mut unused = BTreeSet::new();
    for tag in &tags {
        let value = tag.value.trim();
        match (tag.name.as_str(), &mut heading) {
            ("NOTEDATA", _) => heading = Some(Heading::default()),
            ("NOTES" | "NOTES2", _) => charts.push(written(tag, heading.take())?),
            ("STEPSTYPE", Some(heading)) => heading.kind = value,
            ("DIFFICULTY", Some(heading)) => heading.difficulty = value,
            ("METER", Some(heading)) => heading.level = value,
            ("TITLE", None) => chart.title = unless_blank(value),
            ("ARTIST", None) => chart.artist = unless_blank(value),
            ("MUSIC", None) => chart.audio_file = unless_blank(value),
            ("SAMPLESTART", None) => preview = tag.number(value).ok().map(Seconds),
            (name, Some(heading)) if TimingTags::has(name) => {
                heading.timing.get_or_insert_default().take(tag)
            }
            (name, None) if TimingTags::has(name) => song_timing.take(tag),
            (name, _) if value.is_empty() || BOOKKEEPING.contains(&name) => {}
            (name, _) => unused.extend([format!("#{name}")]),
        }
        check_size(charts.len(), 0)?;
    }
    if !unused.is_empty() {
        chart
            .left_out
            .push(format!("the tags {}", Vec::from_iter(unused).join(" ")));
    }

    // A song may leave all the timing to its charts.
    let first_chart = charts
        .first()
        .and_then(|first| first.heading.timing)
        .unwrap_or_default();
    let song = played(song_timing.or(first_chart), preview, &mut chart.warnings)?;
    chart.tempo = song.map.clone();
    for written in charts {
        let own_timing = written.heading.timing.map(|own| own.or(song_timing));
        let own = own_timing
            .map(|timing| played(timing, None, &mut Vec::new()))
            .transpose()?;
        add_steps(&mut chart, &written, own.as_ref().unwrap_or(&song))?;
    }
    Ok(chart)
}

/// An `.ssc` has given the `heading` already. In an `.sm` it is the tag's first five fields.
fn written<'a>(tag: &'a Tag, heading: Option<Heading<'a>>) -> Result<Written<'a>, Fault> {
    if let Some(heading) = heading {
        return Ok(Written {
            heading,
            text: &tag.value,
            line: tag.line,
        });
    }
    let [kind, _author, difficulty, level, _radar, text] =
        tag.value.splitn(6, ':').collect::<Vec<_>>()[..]
    else {
        return Err(tag.fault("it needs six parts, with colons between them."));
    };
    let heading = Heading {
        kind: kind.trim(),
        difficulty: difficulty.trim(),
        level: level.trim(),
        ..Heading::default()
    };
    let line = tag.line
        + tag.value[..tag.value.len() - text.len()]
            .matches('\n')
            .count();
    Ok(Written {
        heading,
        text,
        line,
    })
}

fn played(
    tags: TimingTags,
    preview: Option<Seconds>,
    warnings: &mut Vec<String>,
) -> Result<Played, Fault> {
    let (mut timing, unplayed) = tags.read()?;
    timing.preview = preview;
    let map = timing.build(warnings)?;
    Ok(Played { map, unplayed })
}

fn add_steps(chart: &mut Chart, written: &Written, timing: &Played) -> Result<(), Fault> {
    let Heading {
        kind,
        difficulty,
        level,
        ..
    } = written.heading;
    let name = format!("{kind} {difficulty}").trim().to_owned();
    let mut steps = Steps::read(written.text, written.line)?;
    let so_far: usize = chart.tracks.iter().map(|track| track.notes().len()).sum();
    check_size(0, so_far + steps.notes.len())?;

    let count = steps.notes.len();
    steps.notes.retain(|note| {
        let begun = timing
            .unplayed
            .partition_point(|range| range.start <= note.beat.0);
        timing.unplayed[..begun]
            .last()
            .is_none_or(|range| range.end <= note.beat.0)
    });
    let warnings = [
        counted(
            "has ",
            steps.lifts,
            &format!("lifts in {name:?}, which become taps"),
        ),
        counted(
            "has ",
            steps.unpaired,
            &format!("holds with no head or no tail in {name:?}"),
        ),
    ];
    chart.warnings.extend(warnings.into_iter().flatten());
    let for_show = steps.decorations + count - steps.notes.len();
    let what = format!("fakes, warped notes, sounds and attacks in {name:?}");
    chart.left_out.extend(counted("", for_show, &what));

    let label = Label {
        name,
        difficulty: unless_blank(difficulty),
        level: level.parse().ok(),
        lanes: Some(steps.lanes as u8),
    };
    add_track(
        &mut chart.tracks,
        label,
        retimed(&steps.notes, &timing.map, &chart.tempo),
    );
    Ok(())
}
