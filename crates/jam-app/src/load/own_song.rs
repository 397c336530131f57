//! A song that the player brings.
//!
//! A manifest states its tempo, so it loads in one go. A bare audio file takes two jobs: the first
//! listens to it and finds its beats, which gives a [`Draft`], and the second makes that a song.

use super::Draft;
use super::task::{Job, Step};
use crate::Outcome;
use jam_clock::{SAMPLE_RATE, Seconds};
use jam_mixer::{AudioFile, Frame, Layer, LoadError, Manifest, Song, SongLoader, StreamLoader};
use jam_rhythm::TempoDetector;
use jam_sim::{SongInfo, StateHash};
use std::path::{Path, PathBuf};

/// The share of the progress bar that listening fills. The rest is for finding the beats.
const LISTENING_SHARE: f32 = 0.9;

/// How many seconds from the start of each layer go into a song's fingerprint.
const FINGERPRINT_SECONDS: usize = 32;
const FINGERPRINT_FRAMES: usize = FINGERPRINT_SECONDS * SAMPLE_RATE as usize;
/// A second's loudness is rounded down to steps of this size, so that decoders which round
/// differently still agree on the fingerprint.
const LOUDNESS_STEP: u64 = 64;

/// A file that the player has chosen.
#[derive(Clone, Debug)]
pub(crate) struct SongFile {
    /// In a browser this is only the file's name.
    pub path: PathBuf,
    /// The content, in a browser, which cannot open a path.
    pub bytes: Option<Vec<u8>>,
}

impl SongFile {
    /// The file's name, without its folders.
    pub fn name(&self) -> String {
        let name = self.path.file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    /// The path that a recording stores. It is absolute, so that a replay finds the file from any
    /// working folder.
    pub fn lasting_path(&self) -> Option<String> {
        let absolute = std::path::absolute(&self.path);
        let path = absolute.as_ref().unwrap_or(&self.path);
        Some(path.to_string_lossy().into_owned())
    }

    /// The song's title: the file's name without its extension.
    fn title(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default();
        stem.to_string_lossy().into_owned()
    }

    fn is_manifest(&self) -> bool {
        let extension = self.path.extension().unwrap_or_default();
        extension.eq_ignore_ascii_case("toml")
    }
}

/// What a job in this file results in.
pub(crate) enum OwnSong {
    /// It needs [`Draft::finish`] before it can play.
    Draft(Draft),
    /// The audio for the mixer, and what the rules know of it.
    Ready(Song, Box<SongInfo>),
}

/// The job of loading a manifest, or of listening to an audio file and finding its beats.
pub(crate) fn open_song(file: SongFile) -> Outcome<Box<dyn Job<OwnSong>>> {
    let title = file.title();
    let name = file.name();
    let job = match (file.is_manifest(), file.bytes) {
        (true, Some(_)) => {
            return Err(format!(
                "{name} is a manifest, whose layers a page cannot reach. Choose an audio file."
            ));
        }
        (true, None) => open_manifest(&file.path, title),
        (false, Some(bytes)) => detect_beats(&AudioFile::from_bytes(&name, bytes), title),
        (false, None) => AudioFile::open(&file.path).and_then(|audio| detect_beats(&audio, title)),
    };
    job.map_err(|error| error.to_string())
}

fn open_manifest(path: &Path, title: String) -> Result<Box<dyn Job<OwnSong>>, LoadError> {
    let manifest = Manifest::load(path)?;
    let open = |file: &str| AudioFile::open(path.with_file_name("").join(file));
    Ok(Box::new(LoadSong {
        title: manifest.title().map_or(title, str::to_owned),
        identity: None,
        loader: SongLoader::streaming(manifest, open)?,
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
