//! A song that the player brings.
//!
//! A manifest or a chart states its tempo, so it loads in one go. A bare audio file takes two jobs: the first
//! listens to it and finds its beats, which gives a [`Draft`], and the second makes that a song.

use super::task::{Job, Step};
use super::{Draft, SongFile};
use crate::Outcome;
use jam_clock::{SAMPLE_RATE, Seconds};
use jam_mixer::{AudioFile, Frame, Layer, LoadError, Manifest, Song, SongLoader, StreamLoader};
use jam_rhythm::TempoDetector;
use jam_sim::{SongInfo, StateHash};

/// The share of the progress bar that listening fills. The rest is for finding the beats.
const LISTENING_SHARE: f32 = 0.9;

/// How many seconds from the start of each layer go into a song's fingerprint.
const FINGERPRINT_SECONDS: usize = 32;
const FINGERPRINT_FRAMES: usize = FINGERPRINT_SECONDS * SAMPLE_RATE as usize;
/// A second's loudness is rounded down to steps of this size, so that decoders which round
/// differently still agree on the fingerprint.
const LOUDNESS_STEP: u64 = 64;

/// What a job in this file results in.
pub(crate) enum OwnSong {
    /// It needs [`Draft::finish`] before it can play.
    Draft(Draft),
    /// The audio for the mixer, and what the rules know of it.
    Ready(Song, Box<SongInfo>),
}

/// A song that the player has brought, as it starts to load.
pub(crate) struct OpenedSong {
    pub job: Box<dyn Job<OwnSong>>,
    /// What the player should know about a chart beside its audio.
    pub news: Option<String>,
}

/// Starts to load a manifest or a chart, or to listen to an audio file and find its beats.
pub(crate) fn open_song(file: &SongFile) -> Outcome<OpenedSong> {
    let mut news = None;
    let mut manifest = file.manifest().map_err(|error| error.to_string())?;
    if manifest.is_none() {
        match file.chart_beside() {
            Ok(charted) => manifest = charted,
            Err(error) => {
                news = Some(format!(
                    "The beat is found by ear, since the chart is faulty. {error}"
                ))
            }
        }
        if let Some(chart) = manifest.iter().flat_map(Manifest::chart_files).next() {
            news = Some(format!("The beat comes from {chart}."));
        }
    }
    let job = match manifest {
        Some(manifest) => load_manifest(file, manifest),
        None => file
            .audio()
            .and_then(|audio| detect_beats(&audio, file.title())),
    };
    let job = job.map_err(|error| error.to_string())?;
    Ok(OpenedSong { job, news })
}

fn load_manifest(file: &SongFile, manifest: Manifest) -> Result<Box<dyn Job<OwnSong>>, LoadError> {
    Ok(Box::new(LoadSong {
        title: manifest.title().map_or(file.title(), str::to_owned),
        identity: None,
        loader: SongLoader::streaming(manifest, |path| file.audio_beside(path))?,
    }))
}

pub(super) fn detect_beats(
    file: &AudioFile,
    title: String,
) -> Result<Box<dyn Job<OwnSong>>, LoadError> {
    Ok(Box::new(DetectBeats {
        file_name: file.name().to_owned(),
        title,
        loader: StreamLoader::new(file)?,
        detector: TempoDetector::new(),
        opening: Vec::new(),
    }))
}

/// The job that results in [`OwnSong::Draft`]. It feeds the detector as the file is decoded.
struct DetectBeats {
    file_name: String,
    title: String,
    loader: StreamLoader,
    detector: TempoDetector,
    /// The start of the audio, for its fingerprint.
    opening: Vec<Frame>,
}

impl Job<OwnSong> for DetectBeats {
    fn step(&mut self) -> Outcome<Step> {
        let mut frames = Vec::new();
        let is_done = self.loader.listen(&mut frames);
        self.detector.feed(&frames);
        if self.opening.len() < FINGERPRINT_FRAMES {
            self.opening.append(&mut frames);
        }
        if is_done.map_err(|error| error.to_string())? {
            return Ok(Step::Done);
        }
        let progress = LISTENING_SHARE * self.loader.progress();
        Ok(Step::Busy { progress })
    }

    fn finish(mut self: Box<Self>) -> Outcome<OwnSong> {
        let sound = self.loader.finish().map_err(|error| error.to_string())?;
        if let Some(bpm) = sound.format().bpm {
            self.detector.hint(bpm);
        }
        let unusable =
            |error: &dyn std::fmt::Display| format!("{} cannot be used: {error}.", self.file_name);
        let tracked = self.detector.track().map_err(|error| unusable(&error))?;
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(&self.opening, sound.length());
        let draft = Draft::new(self.title, fingerprint.0.to_string(), sound, tracked);
        Ok(OwnSong::Draft(draft.map_err(|error| unusable(&error))?))
    }
}

/// The job that results in [`OwnSong::Ready`].
pub(super) struct LoadSong {
    pub title: String,
    /// `None` if it is to be the audio's fingerprint.
    pub identity: Option<String>,
    pub loader: SongLoader,
}

impl Job<OwnSong> for LoadSong {
    fn step(&mut self) -> Outcome<Step> {
        let is_done = self.loader.step().map_err(|error| error.to_string())?;
        if is_done {
            return Ok(Step::Done);
        }
        let progress = self.loader.progress();
        Ok(Step::Busy { progress })
    }

    fn finish(self: Box<Self>) -> Outcome<OwnSong> {
        let song = self.loader.finish().map_err(|error| error.to_string())?;
        let identity = match self.identity {
            Some(identity) => identity,
            None => Fingerprint::of(song.layers()).map_err(|error| error.to_string())?,
        };
        let info = SongInfo::new(&self.title, identity, song.plan().clone());
        Ok(OwnSong::Ready(song, Box::new(info)))
    }
}

/// Identifies a song by its audio, whatever its file is called: a hash of each layer's length and
/// of the loudness of each of its first seconds. Bests are stored by it, so it must never change.
#[derive(Default)]
struct Fingerprint(StateHash);

impl Fingerprint {
    fn of(layers: &[Layer]) -> Result<String, LoadError> {
        let mut fingerprint = Self::default();
        for layer in layers {
            fingerprint.add(&layer.opening(FINGERPRINT_FRAMES)?, layer.length());
        }
        Ok(fingerprint.0.to_string())
    }

    fn add(&mut self, opening: &[Frame], length: Seconds) {
        let seconds = opening
            .chunks(SAMPLE_RATE as usize)
            .take(FINGERPRINT_SECONDS);
        let loudness: Vec<u64> = seconds.map(coarse_loudness).collect();
        self.0.add(length.to_frames().0 as usize);
        self.0.add(loudness);
    }
}

/// The sum of the magnitudes of the left channel's samples, in whole steps.
fn coarse_loudness(frames: &[Frame]) -> u64 {
    let magnitudes = frames.iter().map(|[left, _]| f64::from(left.abs()));
    magnitudes.sum::<f64>() as u64 / LOUDNESS_STEP
}
