//! `jam-song detect`: writing a manifest for an audio file, by finding its tempo.

use crate::progress::Progress;
use anyhow::{Context, Result};
use jam_clock::{Beats, Frames, Seconds};
use jam_mixer::{AudioFile, StreamLoader, StreamedSound};
use jam_rhythm::{DetectedTempo, TempoDetector, TrackedBeats};
use std::ops::Range;
use std::path::Path;

const UNSURE: &str =
    "Unsure: the beat is faint or irregular. Check it with `jam-song play --click`.";
const LOOP_OFF_BEAT: &str = "Unsure: the file's loop is taken to start on a beat, but seems not to. \
                             Check it with `jam-song play --click`.";
/// A short loop is listened to again and again, until the detector has heard this much.
const LEAST_HEARD: Seconds = Seconds(8.0);
/// How far a loop's ends may lie from the beats.
const ON_BEAT: Seconds = Seconds(0.03);
const BEATS_PER_BAR: f64 = 4.0;

/// The text of a manifest that belongs in the same folder as the audio file at `path`.
pub fn manifest_for(path: &Path) -> Result<String> {
    let mut loader = StreamLoader::new(&AudioFile::open(path)?)?;
    let mut detector = TempoDetector::new();
    let progress = Progress::start("Listening");
    let mut is_done = false;
    while !is_done {
        let mut frames = Vec::new();
        is_done = loader.listen(&mut frames)?;
        detector.feed(&frames);
        progress.set(loader.progress());
    }
    drop(progress);
    let sound = loader.finish()?;
    for flaw in &sound.format().flaws {
        eprintln!("warning: {} {flaw}.", path.display());
    }
    if let Some(bpm) = sound.format().bpm {
        detector.hint(bpm);
    }

    let delay = sound.format().kept_delay.unwrap_or_default();
    let timing = match loop_of(&sound) {
        Some(looped) => {
            let tempo = listen_to_loop(&sound, looped.start + delay..looped.end + delay).finish();
            tempo.map(|tempo| Timing::of_loop(looped, tempo))
        }
        None => detector
            .track()
            .map(|beats| Timing::of_whole_file(beats, delay)),
    };
    let timing = timing.with_context(|| format!("{} has no tempo", path.display()))?;

    let mut text = String::from("# Save this beside the audio file.\n");
    if let Some(doubt) = timing.doubt {
        eprintln!("warning: {doubt}");
        text += &format!("# {doubt}\n");
    }
    // As a TOML value, the name is quoted correctly whatever characters it has.
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let file = toml::Value::from(file_name.as_ref());
    text += &timing.keys;
    text += &format!("\n[[layer]]\nname = \"song\"\nfile = {file}\n");
    Ok(text + &timing.tables)
}

/// The part of a file that its loop points repeat, if that has any of its audio.
fn loop_of(sound: &StreamedSound) -> Option<Range<Seconds>> {
    let points = sound.format().loop_points.clone()?;
    let on_frame = |time: Seconds| time.min(sound.length()).to_frames().to_seconds();
    Some(on_frame(points.start)..on_frame(points.end)).filter(|looped| !looped.is_empty())
}

/// A detector that has heard the part `looped` over and over.
fn listen_to_loop(sound: &StreamedSound, looped: Range<Seconds>) -> TempoDetector {
    let mut detector = TempoDetector::new();
    let lap = sound.excerpt(looped);
    let least_heard = LEAST_HEARD.to_frames().0 as usize;
    for _ in 0..least_heard.div_ceil(lap.frames().len().max(1)) {
        detector.feed(lap.frames());
    }
    detector
}

/// The parts of a manifest that say where its beats are.
struct Timing {
    keys: String,
    tables: String,
    doubt: Option<&'static str>,
}

impl Timing {
    /// The beats were found with the file's `delay` in, which a song leaves out.
    fn of_whole_file(beats: TrackedBeats, delay: Seconds) -> Self {
        let offset_ms = (beats.offset - delay).to_millis().max(0.0);
        let mut keys = format!("bpm = {:.4}\noffset_ms = {offset_ms:.1}\n", beats.bpm);
        if f64::from(beats.beats_per_bar) != BEATS_PER_BAR {
            keys += &format!("beats_per_bar = {}\n", beats.beats_per_bar);
        }
        let table = |(beat, bpm): &(Beats, f64)| {
            format!("\n[[tempo]]\nbeat = {}\nbpm = {bpm:.4}\n", beat.0)
        };
        Self {
            keys,
            tables: beats.changes.iter().map(table).collect(),
            doubt: (!beats.sure).then_some(UNSURE),
        }
    }

    /// The loop is kept to the frame, and the beats are fitted to it. `tempo` is that of the loop
    /// alone.
    fn of_loop(looped: Range<Seconds>, tempo: DetectedTempo) -> Self {
        let length = looped.end - looped.start;
        let beats = (length.0 * tempo.bpm / 60.0).round().max(1.0);
        let beat = length / beats;
        let bpm = 60.0 / beat.0;
        let is_on_beat = tempo.offset.min(beat - tempo.offset) < ON_BEAT;

        // Whole bars before the loop are an intro. What is left plays before the first beat.
        let bars = beats / BEATS_PER_BAR;
        let bar = beat * BEATS_PER_BAR;
        let mut intro_bars = ((looped.start + Frames(1).to_seconds()).0 / bar.0).floor();
        if bars.fract() != 0.0 {
            intro_bars = 0.0;
        }
        let offset_ms = (looped.start - bar * intro_bars).to_millis().max(0.0);
        let mut timing = Self {
            keys: format!("bpm = {bpm:.7}\noffset_ms = {offset_ms:.3}\n"),
            tables: String::new(),
            doubt: (!tempo.sure)
                .then_some(UNSURE)
                .or((!is_on_beat).then_some(LOOP_OFF_BEAT)),
        };
        if intro_bars == 0.0 {
            timing.keys += &format!("bars = {bars}\n");
        } else {
            timing.tables = format!(
                "\n[[section]]\nname = \"intro\"\nbars = {intro_bars}\nthen = \"loop\"\n\
                 \n[[section]]\nname = \"loop\"\nbars = {bars}\n"
            );
        }
        timing
    }
}
