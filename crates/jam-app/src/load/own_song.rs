//! A song that the player brings.
//!
//! A manifest states its tempo, so it loads in one go. A bare audio file takes two jobs: the first
//! decodes it and detects its tempo, which gives a [`Draft`], and the second makes that a song.

use super::task::{Job, Step};
use crate::Outcome;
use jam_clock::{Beats, SAMPLE_RATE, Seconds, TempoMap};
use jam_mixer::{Frame, LoadError, Song, SongLoader, SongPlan, Sound, SoundLoader};
use jam_rhythm::TempoDetector;
use jam_sim::{SongInfo, StateHash};
use std::path::PathBuf;

/// The metre that is assumed for a bare audio file.
const BEATS_PER_BAR: f64 = 4.0;
/// A last bar that is short by no more than this share of a bar still counts as whole.
const BAR_TOLERANCE: f64 = 0.05;
/// The share of the progress bar that decoding fills. The rest is for choosing the tempo.
const DECODING_SHARE: f32 = 0.9;

/// How many seconds from the start of each layer go into a song's fingerprint.
const FINGERPRINT_SECONDS: usize = 32;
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

/// Audio whose tempo has been detected, and which the player may still correct.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub title: String,
    /// Identifies the audio, whatever its file is called.
    pub fingerprint: String,
    pub sound: Sound,
    pub bpm: f64,
    /// The position in the audio of a beat. Any beat will do.
    pub offset: Seconds,
    /// Whether the detector found a clear and steady beat.
    pub sure: bool,
}

impl Draft {
    pub fn beat_length(&self) -> Seconds {
        Seconds(60.0 / self.bpm)
    }

    /// The job of making it a song with one layer.
    pub fn finish(&self) -> Outcome<Box<dyn Job<OwnSong>>> {
        let plan = SongPlan::new(self.tempo_map()?, ["song"]);
        let loader = SongLoader::from_sounds(plan, [self.sound.clone()]);
        Ok(Box::new(LoadSong {
            title: self.title.clone(),
            loader: loader.map_err(|error| error.to_string())?,
        }))
    }

    /// A map that starts at the audio's first beat, and loops after its last whole bar.
    fn tempo_map(&self) -> Outcome<TempoMap> {
        let first_beat = Seconds(self.offset.0.rem_euclid(self.beat_length().0));
        let map = TempoMap::new(self.bpm)
            .and_then(|map| map.with_offset(first_beat))
            .map_err(|error| error.to_string())?;
        let bars = map.beat_at_song_time(self.sound.length()).0 / BEATS_PER_BAR;
        let whole_bars = (bars + BAR_TOLERANCE).floor().max(1.0);
        map.with_loop(Beats(BEATS_PER_BAR * whole_bars))
            .map_err(|error| error.to_string())
    }
}

/// The job of loading a manifest, or of decoding an audio file and detecting its tempo.
pub(crate) fn open_song(file: SongFile) -> Outcome<Box<dyn Job<OwnSong>>> {
    if !file.is_manifest() {
        let job = DetectTempo::open(file).map_err(|error| error.to_string())?;
        return Ok(Box::new(job));
    }
    if file.bytes.is_some() {
        return Err(format!(
            "{} is a manifest, whose layers a page cannot reach. Choose an audio file.",
            file.name()
        ));
    }
    Ok(Box::new(LoadSong {
        title: file.title(),
        loader: SongLoader::open(&file.path).map_err(|error| error.to_string())?,
    }))
}

/// The job that results in [`OwnSong::Draft`]. It feeds the detector as the file is decoded.
struct DetectTempo {
    file_name: String,
    title: String,
    loader: SoundLoader,
    detector: TempoDetector,
    /// How many of the loader's frames the detector has been given.
    frames_fed: usize,
}

impl DetectTempo {
    fn open(file: SongFile) -> Result<Self, LoadError> {
        let file_name = file.name();
        let title = file.title();
        let loader = match file.bytes {
            Some(bytes) => SoundLoader::from_bytes(&file_name, bytes)?,
            None => SoundLoader::open(&file.path)?,
        };
        Ok(Self {
            file_name,
            title,
            // The beat is found in the audio itself, so the delay does no harm.
            loader: loader.keeping_m4a_delay(),
            detector: TempoDetector::new(),
            frames_fed: 0,
        })
    }
}

impl Job<OwnSong> for DetectTempo {
    fn step(&mut self) -> Outcome<Step> {
        let is_done = self.loader.step().map_err(|error| error.to_string())?;
        let frames = self.loader.frames();
        self.detector.feed(&frames[self.frames_fed..]);
        self.frames_fed = frames.len();
        if is_done {
            return Ok(Step::Done);
        }
        let progress = DECODING_SHARE * self.loader.progress();
        Ok(Step::Busy { progress })
    }

    fn finish(self: Box<Self>) -> Outcome<OwnSong> {
        let sound = self.loader.finish().map_err(|error| error.to_string())?;
        let tempo = match self.detector.finish() {
            Ok(tempo) => tempo,
            Err(error) => return Err(format!("{} cannot be used: {error}.", self.file_name)),
        };
        Ok(OwnSong::Draft(Draft {
            title: self.title,
            fingerprint: fingerprint([sound.clone()]),
            sound,
            bpm: tempo.bpm,
            offset: tempo.offset,
            sure: tempo.sure,
        }))
    }
}

/// The job that results in [`OwnSong::Ready`].
struct LoadSong {
    title: String,
    loader: SongLoader,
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
        let identity = fingerprint(song.layers().iter().map(|layer| layer.sound()));
        let info = SongInfo::new(&self.title, identity, song.plan().clone());
        Ok(OwnSong::Ready(song, Box::new(info)))
    }
}

/// Identifies a song by its audio, whatever its file is called: a hash of each layer's length and
/// of the loudness of each of its first seconds.
fn fingerprint(layers: impl IntoIterator<Item = Sound>) -> String {
    let mut hash = StateHash::default();
    for sound in layers {
        let seconds = sound.frames().chunks(SAMPLE_RATE as usize);
        let loudness: Vec<u64> = seconds
            .take(FINGERPRINT_SECONDS)
            .map(coarse_loudness)
            .collect();
        hash.add(sound.frames().len());
        hash.add(loudness);
    }
    hash.to_string()
}

/// The sum of the magnitudes of the left channel's samples, in whole steps.
fn coarse_loudness(frames: &[Frame]) -> u64 {
    let magnitudes = frames.iter().map(|[left, _]| f64::from(left.abs()));
    magnitudes.sum::<f64>() as u64 / LOUDNESS_STEP
}
