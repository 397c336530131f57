//! What a composer should know of a song before it goes into a game.

use crate::performance::end_of;
use anyhow::Result;
use jam_clock::{Beats, SAMPLE_RATE, Seconds, TempoMap};
use jam_mixer::{Frame, Layer, Song};
use jam_rhythm::TempoDetector;
use std::io::Write;

/// Layers may differ in length, and attacks stray from the grid, by this much.
const SLACK: Seconds = Seconds(0.012);
/// More than an encoder that hides its delay adds in front and behind.
const PADDING: Seconds = Seconds(0.1);

fn frame(time: Seconds) -> i64 {
    time.to_frames().0
}

/// The layer's frame at a frame of the song.
fn sample(layer: &Layer, at: i64) -> Frame {
    let index = usize::try_from(at + frame(layer.offset())).ok();
    index
        .and_then(|index| layer.sound().frames().get(index).copied())
        .map_or([0.0; 2], |frame| {
            frame.map(|sample| sample * layer.volume())
        })
}

fn peak(frames: &[Frame]) -> f32 {
    frames
        .as_flattened()
        .iter()
        .fold(0.0, |peak, sample| sample.abs().max(peak))
}

fn levels(frames: &[Frame]) -> Result<String> {
    let mut meter = ebur128::EbuR128::new(2, SAMPLE_RATE, ebur128::Mode::I)?;
    meter.add_frames_f32(frames.as_flattened())?;
    let seconds = frames.len() as f64 / f64::from(SAMPLE_RATE);
    Ok(format!(
        "{seconds:>9.3} s {:>6.1} LUFS {:>6.1} dB",
        meter.loudness_global()?,
        20.0 * peak(frames).log10()
    ))
}

/// Prints the table and the warnings, and returns how many of those there are.
pub fn report(song: &Song, out: &mut impl Write) -> Result<usize> {
    let (map, names, show) = (
        song.plan().map(),
        song.plan().layers(),
        crate::load::progress("Measuring"),
    );
    let (end, width) = (
        map.song_time_of(end_of(song)),
        names
            .iter()
            .map(|name| name.chars().count())
            .fold(5, usize::max),
    );
    let mut lines = vec![format!(
        "{:width$}  {:28} {:>11} {:>11} {:>9}",
        "layer", "format", "length", "loudness", "peak"
    )];
    let (mut mix, mut warnings) = (vec![[0.0; 2]; frame(end).max(0) as usize], Vec::new());
    for (index, (name, layer)) in names.iter().zip(song.layers()).enumerate() {
        show(index as f32 / (names.len() + 1) as f32);
        let format = layer.format().map(|format| {
            format!(
                "{}, {} Hz, {} ch",
                format.codec, format.rate, format.channels
            )
        });
        lines.push(format!(
            "{name:width$}  {:28} {}",
            format.unwrap_or_default(),
            levels(layer.sound().frames())?
        ));
        for (at, sum) in (0..).zip(&mut mix) {
            let [left, right] = sample(layer, at);
            *sum = [sum[0] + left, sum[1] + right];
        }
        warnings.extend(
            layer_faults(layer, map, end)
                .into_iter()
                .map(|fault| format!("layer {name:?} {fault}")),
        );
    }
    lines.push(format!("{:width$}  {:28} {}", "(all)", "", levels(&mix)?));
    if peak(&mix) > 1.0 {
        warnings.push(format!(
            "together the layers clip, so the limiter will work. Scale their volumes by {:.2}.",
            0.98 / peak(&mix)
        ));
    }
    warnings.extend(
        steady_spans(map, end_of(song))
            .into_iter()
            .filter_map(|span| off_grid(&mix, map, span)),
    );
    drop(show);

    let ending = if map.loop_length().is_some() {
        "looping"
    } else {
        "not looping"
    };
    lines.push(format!(
        "{} bpm, {} bars, {ending}",
        map.bpm_at(Beats(0.0)),
        (end_of(song).0 / map.bar().0 * 100.0).round() / 100.0
    ));
    lines.extend(warnings.iter().map(|warning| format!("warning: {warning}")));
    lines.extend(warnings.is_empty().then(|| "No warnings.".to_owned()));
    writeln!(out, "{}", lines.join("\n"))?;
    Ok(warnings.len())
}

fn layer_faults(layer: &Layer, map: &TempoMap, end: Seconds) -> Vec<String> {
    let (mut faults, delay) = (
        Vec::new(),
        layer.format().and_then(|format| format.hidden_delay),
    );
    if let Some(delay) = delay.filter(|&delay| layer.offset() + map.offset() < delay / 2.0) {
        let delay = delay.to_millis();
        faults.push(format!(
            "probably sounds {delay:.0} ms late, a delay that its format hides. Give the layer offset_ms = {delay:.1}."
        ));
    }
    let surplus = layer.sound().length() - layer.offset() - end;
    if surplus < SLACK * -1.0 || surplus > if delay.is_some() { PADDING } else { SLACK } {
        let (way, result) = if surplus.0 > 0.0 {
            ("longer", "its end is cut off")
        } else {
            ("shorter", "silence follows it")
        };
        faults.push(format!(
            "has an unequal length: it is {:.3} s {way} than the song, so {result}.",
            surplus.0.abs()
        ));
    }
    if layer
        .sound()
        .frames()
        .windows(3)
        .any(|run| (0..2).any(|ear| run.iter().all(|frame| frame[ear].abs() >= 0.999)))
    {
        faults.push("is clipping. Export it more quietly.".to_owned());
    }
    if map.loop_length().is_some() && clicks_at_seam(layer, frame(map.offset()), frame(end)) {
        faults.push(
            "has a click at the loop's seam. Let its tail ring on into its start, or fade it out."
                .to_owned(),
        );
    }
    faults
}

/// Whether the waveform bends more sharply at the seam than anywhere around it. An attack on the first beat does not.
fn clicks_at_seam(layer: &Layer, start: i64, end: i64) -> bool {
    const AROUND: i64 = 480;
    // The mixer holds the last frame of a file that is a frame or two short.
    let length = frame(layer.sound().length() - layer.offset());
    let end = if (end - 2..end).contains(&length) {
        length
    } else {
        end
    };
    let looped = |at: i64| sample(layer, at + if at < 0 { end } else { start });
    let bend = |at: i64| {
        peak(&[[0, 1].map(|ear| looped(at - 1)[ear] - 2.0 * looped(at)[ear] + looped(at + 1)[ear])])
    };
    let usual = (-AROUND..-8).chain(8..AROUND).map(bend).fold(0.0, f32::max);
    let was_sounding = (-8..0).any(|at| peak(&[looped(at)]) > 0.01);
    was_sounding && bend(-1).max(bend(0)) > (3.0 * usual).max(0.02)
}

/// The stretches between changes of tempo, in whole beats.
fn steady_spans(map: &TempoMap, end: Beats) -> Vec<[Beats; 2]> {
    let beats: Vec<Beats> = (0..end.0 as u32).map(|beat| Beats(beat.into())).collect();
    let spans = beats.chunk_by(|&a, &b| map.bpm_at(a) == map.bpm_at(b));
    spans
        .map(|span| [span[0], span[span.len() - 1] + Beats(1.0)])
        .collect()
}

/// Compares the beat that is heard in a span with the manifest's. One too faint to be sure of passes.
fn off_grid(mix: &[Frame], map: &TempoMap, span: [Beats; 2]) -> Option<String> {
    let ([from, to], bpm) = (span.map(|beat| map.song_time_of(beat)), map.bpm_at(span[0]));
    let mut detector = TempoDetector::new();
    detector.feed(mix.get(frame(from).max(0) as usize..mix.len().min(frame(to) as usize))?);
    let heard = detector.finish().ok().filter(|heard| heard.sure)?;
    let place = format!("from bar {}", (span[0].0 / map.bar().0).floor() + 1.0);

    let ratios = [0.25, 0.5, 2.0 / 3.0, 0.75, 1.0, 4.0 / 3.0, 1.5, 2.0, 4.0];
    let heard_bpm = ratios
        .map(|ratio| heard.bpm * ratio)
        .into_iter()
        .min_by(|a, b| (a - bpm).abs().total_cmp(&(b - bpm).abs()))?;
    if ((to - from) * (heard_bpm / bpm - 1.0)).abs() > SLACK * 2.0 {
        let heard_bpm = if (heard_bpm / bpm - 1.0).abs() < 0.03 {
            heard_bpm
        } else {
            heard.bpm
        };
        return Some(format!(
            "{place} the beats drift off the grid: the audio runs at {heard_bpm:.3} bpm, not {bpm}."
        ));
    }
    // The detector may have taken the off-beat for the beat.
    let half = 30.0 / bpm.max(heard.bpm);
    let late = Seconds(
        ((heard.offset + from.max(Seconds(0.0)) - from).0 + half / 2.0).rem_euclid(half)
            - half / 2.0,
    );
    (late.abs() > SLACK).then(|| {
        format!(
            "{place} the beats lie {:+.0} ms off the grid. Try offset_ms = {:.0}.",
            late.to_millis(),
            (map.offset() + late).to_millis()
        )
    })
}
