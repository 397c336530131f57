//! `jam-song detect`: writing a manifest for an audio file, by finding its tempo.

use crate::progress::Progress;
use anyhow::{Context, Result};
use jam_clock::{Frames, Seconds};
use jam_mixer::{Sound, SoundLoader};
use jam_rhythm::{DetectedTempo, TempoDetector};
use std::ops::Range;
use std::path::Path;

const UNSURE: &str =
    "Unsure: the beat is faint or unsteady. Check it with `jam-song play --click`.";
const LOOP_OFF_BEAT: &str = "Unsure: the file's loop is taken to start on a beat, but seems not to. \
                             Check it with `jam-song play --click`.";
/// A short loop is listened to again and again, until the detector has heard this much.
const LEAST_HEARD: Seconds = Seconds(8.0);
/// How far a loop's ends may lie from the beats.
const ON_BEAT: Seconds = Seconds(0.03);
const BEATS_PER_BAR: f64 = 4.0;

/// The text of a manifest that belongs in the same folder as the audio file at `path`.
pub fn manifest_for(path: &Path) -> Result<String> {
    let mut loader = SoundLoader::open(path)?;
    let progress = Progress::start("Listening");
    while !loader.step()? {
        progress.set(loader.progress());
    }
    drop(progress);
    for flaw in &loader.format().flaws {
        eprintln!("warning: {} {flaw}.", path.display());
    }
    let has_loop_points = loader.format().loop_points.is_some();
    let sound = loader.finish()?;
    let looped = has_loop_points.then(|| sound.loop_points());

    let tempo = listen(&sound, looped.clone())
        .finish()
        .with_context(|| format!("{} has no tempo", path.display()))?;
    let timing = match looped {
        Some(looped) => Timing::of_loop(looped, tempo),
        None => Timing::of_whole_file(tempo),
    };

    let mut text = String::from("# Save this beside the audio file.\n");
    let doubt = (!tempo.sure).then_some(UNSURE).or(timing.doubt);
    if let Some(doubt) = doubt {
        eprintln!("warning: {doubt}");
        text += &format!("# {doubt}\n");
    }
    // As a TOML value, the name is quoted correctly whatever characters it has.
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let file = toml::Value::from(file_name.as_ref());
    text += &timing.keys;
    text += &format!("\n[[layer]]\nname = \"song\"\nfile = {file}\n");
    Ok(text + &timing.sections)
}

/// A detector that has heard the whole sound, or else its part `looped`, over and over.
fn listen(sound: &Sound, looped: Option<Range<Seconds>>) -> TempoDetector {
    let mut detector = TempoDetector::new();
    let Some(looped) = looped else {
        detector.feed(sound.frames());
        return detector;
    };
    let index = |time: Seconds| time.to_frames().0 as usize;
    let lap = &sound.frames()[index(looped.start)..index(looped.end)];
    for _ in 0..index(LEAST_HEARD).div_ceil(lap.len()) {
        detector.feed(lap);
    }
    detector
}

/// The parts of a manifest that say where its beats are.
struct Timing {
    keys: String,
    sections: String,
    doubt: Option<&'static str>,
}

impl Timing {
    fn of_whole_file(tempo: DetectedTempo) -> Self {
        let offset_ms = tempo.offset.to_millis();
        Self {
            keys: format!("bpm = {:.4}\noffset_ms = {offset_ms:.1}\n", tempo.bpm),
            sections: String::new(),
            doubt: None,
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
            sections: String::new(),
            doubt: (!is_on_beat).then_some(LOOP_OFF_BEAT),
        };
        if intro_bars == 0.0 {
            timing.keys += &format!("bars = {bars}\n");
        } else {
            timing.sections = format!(
                "\n[[section]]\nname = \"intro\"\nbars = {intro_bars}\nthen = \"loop\"\n\
                 \n[[section]]\nname = \"loop\"\nbars = {bars}\n"
            );
        }
        timing
    }
}
