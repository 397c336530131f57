//! Loading a song, whose stems are either [decoded](decoding) whole or [indexed](indexing) for
//! streaming.

mod decoding;
mod indexing;

use super::attacks::Attack;
use super::manifest::{SectionSource, StemEntry, Tail};
use super::{AudioFile, DiskFolder, LoadError, Manifest, SoundLoader, StreamedSound, pins};
use crate::layer::{Audio, Layer};
use crate::mix::SongMix;
use crate::song::{SectionAudio, SongData};
use crate::stream::Streamed;
use crate::{FileFormat, Song, SongPlan, Sound};
use decoding::{Decoding, check_total_length};
use indexing::Indexing;
use jam_clock::form::{MAX_OVERHANG, Section};
use jam_clock::{Frames, Seconds};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// Every recording frame that a song can have.
const EVERYWHERE: Range<i64> = -(1 << 40)..1 << 40;

impl Song {
    /// Loads a manifest, and decodes its layers whole. [`SongLoader`] does the same in steps.
    pub fn load(manifest: impl AsRef<Path>) -> Result<Self, LoadError> {
        SongLoader::open(manifest)?.finish()
    }

    /// Opens a manifest, whose layers are then decoded as they play: see
    /// [`SongLoader::streaming`].
    pub fn stream(manifest: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = manifest.as_ref();
        let open = |file: &str| AudioFile::open(DiskFolder(folder_of(path)).locate(file));
        SongLoader::streaming(Manifest::load(path)?, open)?.finish()
    }
}

/// Where the song's plan comes from.
enum Origin {
    /// The layers are files that a manifest names.
    Manifest(Box<Manifest>),
    /// The caller gave the plan, and layers that were loaded already.
    Plan(Box<SongPlan>),
}

enum Work {
    Decoding(Decoding),
    Indexing(Indexing),
}

/// Loads a [`Song`], a step at a time.
pub struct SongLoader {
    origin: Origin,
    work: Work,
    /// Those of a song that is opened for streaming, by stem.
    files: Vec<Option<AudioFile>>,
    is_compact: bool,
}

impl SongLoader {
    /// Starts to decode a manifest on disk.
    pub fn open(manifest: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = manifest.as_ref();
        let open = |file: &str| SoundLoader::open(DiskFolder(folder_of(path)).locate(file));
        Self::new(Manifest::load(path)?, open)
    }

    /// Starts to decode a manifest whose files come from `open`. It is given each file's path,
    /// relative to the manifest.
    pub fn new(
        manifest: Manifest,
        mut open: impl FnMut(&str) -> Result<SoundLoader, LoadError>,
    ) -> Result<Self, LoadError> {
        let mut stated_length = Seconds(0.0);
        let files = open_stems(&manifest, |path| {
            let file = open(path)?;
            // Too much audio is refused before any is decoded, as far as the files tell.
            stated_length += file.stated_length().unwrap_or_default();
            check_total_length(stated_length)?;
            Ok(file.for_song())
        })?;
        let work = Work::Decoding(Decoding::new(Vec::new(), files));
        Ok(Self::start(Origin::Manifest(manifest.into()), work))
    }

    /// The same for a song that is to be *streamed*: its files stay as they are, and the mixer
    /// decodes a few seconds ahead of what it plays. It opens at once, takes little memory, and gives
    /// the very same samples. A song with a minute of audio or less is decoded whole all the same.
    ///
    /// To render it faster than it plays, use [`Mixer::offline`](crate::Mixer::offline).
    pub fn streaming(
        manifest: Manifest,
        open: impl FnMut(&str) -> Result<AudioFile, LoadError>,
    ) -> Result<Self, LoadError> {
        let files = open_stems(&manifest, open)?;
        let work = Work::Indexing(Indexing::of_files(files.clone()));
        Ok(Self {
            files,
            ..Self::start(Origin::Manifest(manifest.into()), work)
        })
    }

    /// Starts to make a song from audio that is decoded already: one sound for each of the plan's
    /// layers.
    pub fn from_sounds(
        plan: SongPlan,
        sounds: impl IntoIterator<Item = Sound>,
    ) -> Result<Self, LoadError> {
        let layers = layers_for(&plan, sounds.into_iter().map(Audio::Whole))?;
        let work = Work::Decoding(Decoding::new(layers, Vec::new()));
        Ok(Self::start(Origin::Plan(plan.into()), work))
    }

    /// The same for a streamed song.
    #[doc(hidden)]
    pub fn from_streams(
        plan: SongPlan,
        sounds: impl IntoIterator<Item = StreamedSound>,
    ) -> Result<Self, LoadError> {
        let layers = layers_for(&plan, sounds.into_iter().map(Audio::Streamed))?;
        let work = Work::Indexing(Indexing::of_stems(layers));
        Ok(Self::start(Origin::Plan(plan.into()), work))
    }

    fn start(origin: Origin, work: Work) -> Self {
        Self {
            origin,
            work,
            files: Vec::new(),
            is_compact: false,
        }
    }

    /// Holds the decoded layers that come from a lossy format in 16 bits, which halves their memory.
    /// The rounding error is 96 dB below a layer's peak, which is far less than the codec's own.
    #[must_use]
    pub fn compact(self) -> Self {
        Self {
            is_compact: true,
            ..self
        }
    }

    /// How much is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        match &self.work {
            Work::Decoding(decoding) => decoding.progress(),
            Work::Indexing(indexing) => indexing.progress(),
        }
    }

    /// Does a few milliseconds of work. Returns whether the song is done, so that `finish` will not
    /// take long.
    pub fn step(&mut self) -> Result<bool, LoadError> {
        let manifest = match &self.origin {
            Origin::Manifest(manifest) => Some(&**manifest),
            Origin::Plan(_) => None,
        };
        match (&mut self.work, manifest) {
            (Work::Decoding(decoding), _) => decoding.step(manifest, self.is_compact),
            (Work::Indexing(_), None) => Ok(true),
            (Work::Indexing(indexing), Some(manifest)) => match indexing.take_if_short() {
                Some(files) => {
                    self.work = Work::Decoding(Decoding::new(Vec::new(), files));
                    Ok(false)
                }
                None => indexing.step(manifest),
            },
        }
    }

    /// Does what is left.
    pub fn finish(mut self) -> Result<Song, LoadError> {
        while !self.step()? {}
        // A streamed song's attacks are found as it plays.
        let (mut stems, attacks) = match self.work {
            Work::Decoding(decoding) => (decoding.stems, Some(decoding.attacks)),
            Work::Indexing(indexing) => (indexing.stems, None),
        };
        for (stem, file) in stems.iter_mut().zip(self.files) {
            stem.file = file;
        }
        let plan;
        let sources;
        let mut mix = SongMix::default();
        let mut warnings = Vec::new();
        match self.origin {
            Origin::Manifest(manifest) => {
                let own_stems = &stems[..manifest.layer_count()];
                plan = manifest.plan_ending_at(Frames(end_of(own_stems)).to_seconds())?;
                warnings = manifest.warnings_for(&plan);
                sources = manifest.sections;
                mix = manifest.mix;
            }
            Origin::Plan(given) => {
                plan = *given;
                let source = SectionSource::whole_song(plan.layers.len(), Tail::None);
                sources = vec![source; plan.map.form().sections.len()];
            }
        }
        let mut sections = Vec::new();
        for (section, source) in plan.map.form().sections.iter().zip(sources) {
            sections.push(section_audio(section, source, &stems, attacks.as_deref()));
        }
        let mut song = SongData::new(plan, stems, sections, mix);
        song.warnings = warnings;
        if attacks.is_none() {
            song.streamed = Some(Streamed::with_opening_of(&song));
        }
        Ok(Song(Arc::new(song)))
    }
}

impl std::fmt::Debug for SongLoader {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("SongLoader")
            .field("progress", &self.progress())
            .finish_non_exhaustive()
    }
}

fn folder_of(manifest: &Path) -> &Path {
    manifest.parent().unwrap_or(Path::new(""))
}

/// Opens the file of each stem that has one.
fn open_stems<T>(
    manifest: &Manifest,
    mut open: impl FnMut(&str) -> Result<T, LoadError>,
) -> Result<Vec<Option<T>>, LoadError> {
    let mut files = Vec::new();
    for (index, stem) in manifest.stems.iter().enumerate() {
        let file = stem.file.as_deref().map(&mut open).transpose();
        files.push(file.map_err(|error| manifest.stem_error(index, error))?);
    }
    Ok(files)
}

/// The stem that a manifest's `entry` describes.
fn stem_of(entry: &StemEntry, audio: Audio, format: Option<FileFormat>) -> Layer {
    // A layer's own offset counts from the very start of the file, so it replaces the delay.
    let delay = format.as_ref().and_then(|format| format.kept_delay);
    let offset = delay.filter(|_| entry.offset == Seconds(0.0));
    let late = format.as_ref().filter(|_| entry.is_timed_by_stepmania);
    let late = late.map_or(Seconds(0.0), |format| format.stepmania_delay);
    Layer {
        audio,
        volume: entry.volume,
        shift: (offset.unwrap_or(entry.offset) - late).to_frames().0,
        format,
        file: None,
    }
}

/// One plain layer for each of the plan's.
fn layers_for(
    plan: &SongPlan,
    audio: impl Iterator<Item = Audio>,
) -> Result<Vec<Layer>, LoadError> {
    let plain = |audio| Layer {
        audio,
        volume: 1.0,
        shift: 0,
        format: None,
        file: None,
    };
    let layers: Vec<Layer> = audio.map(plain).collect();
    if layers.len() != plan.layers.len() || layers.len() > Song::MAX_LAYERS {
        return Err(LoadError::new(format!(
            "{} layers have {} sounds. Give one each, and {} at most.",
            plan.layers.len(),
            layers.len(),
            Song::MAX_LAYERS
        )));
    }
    Ok(layers)
}

/// Measures a section's tail, and chooses its pins if each stem's `attacks` are known.
fn section_audio(
    section: &Section,
    source: SectionSource,
    stems: &[Layer],
    attacks: Option<&[Vec<Attack>]>,
) -> SectionAudio {
    let indices = || source.stems.iter().flatten().copied();
    let end = end_of(indices().map(|index| &stems[index]));
    let tail_end = match source.tail {
        Tail::None => i64::MIN,
        Tail::UpTo(time) => end.min(time.to_frames().0),
        Tail::Rest => end,
    };
    let section_end = section.duration().map(|duration| section.offset + duration);
    let tail = section_end.map_or(0, |time| tail_end.saturating_sub(time.to_frames().0));
    let pins = attacks.map(|attacks| {
        let heard = indices().flat_map(|index| attacks[index].iter().copied());
        pins::choose(section, heard.collect(), end, EVERYWHERE)
    });
    SectionAudio {
        pins: pins.unwrap_or_default(),
        tail: tail.clamp(0, MAX_OVERHANG.to_frames().0),
        is_region: source.is_region,
        end,
        stems: source.stems,
    }
}

/// The recording frame at which the longest of `stems` ends.
fn end_of<'a>(stems: impl IntoIterator<Item = &'a Layer>) -> i64 {
    let ends = stems
        .into_iter()
        .map(|stem| stem.audio.len() as i64 - stem.shift);
    ends.max().unwrap_or(0)
}
