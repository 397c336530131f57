//! A song that the player brings.

use super::Step;
use crate::Outcome;
use jam_clock::{Beats, Seconds, TempoMap};
use jam_mixer::{Song, SongLoader, SongPlan, Sound, SoundLoader};
use jam_rhythm::TempoDetector;
use jam_sim::{SongInfo, StateHash};
use std::path::PathBuf;

/// A file by its path or, in a browser, by its name and bytes.
#[derive(Clone, Debug)]
pub(crate) struct SongFile {
    pub path: PathBuf,
    pub bytes: Option<Vec<u8>>,
}

/// Audio whose beat has been guessed, and that the player may still correct.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub title: String,
    pub sound: Sound,
    pub bpm: f64,
    /// Any beat's place in the audio.
    pub offset: Seconds,
    pub sure: bool,
}

pub(crate) enum OwnSong {
    Draft(Draft),
    Ready(Song, Box<SongInfo>),
}

fn ready(title: &str, song: Song) -> OwnSong {
    // Coarse, so that decoders that round differently agree.
    let mut identity = StateHash::default();
    for sound in song.layers().iter().map(jam_mixer::Layer::sound) {
        let loudness = |second: &[[f32; 2]]| {
            second
                .iter()
                .map(|frame| f64::from(frame[0].abs()))
                .sum::<f64>() as u64
                / 64
        };
        identity.add(sound.frames().len()).add(
            sound
                .frames()
                .chunks(48_000)
                .take(32)
                .map(loudness)
                .collect::<Vec<_>>(),
        );
    }
    let info = SongInfo::new(title, identity.to_string(), song.plan().clone());
    OwnSong::Ready(song, Box::new(info))
}

type Job = Box<dyn FnMut() -> Outcome<Step<OwnSong>> + Send>;

fn finish_song(title: String, loader: SongLoader) -> Job {
    let mut loader = Some(loader);
    Box::new(move || {
        let mut working = loader.take().ok_or("the song is done already")?;
        if working.step().map_err(|error| error.to_string())? {
            return Ok(Step::Done(ready(
                &title,
                working.finish().map_err(|error| error.to_string())?,
            )));
        }
        Ok(Step::Busy(loader.insert(working).progress()))
    })
}

fn detect(name: String, title: String, loader: SoundLoader) -> Job {
    let (mut loader, mut detector, mut fed) = (Some(loader), TempoDetector::new(), 0);
    Box::new(move || {
        let mut working = loader.take().ok_or("the song is done already")?;
        let is_done = working.step().map_err(|error| error.to_string())?;
        detector.feed(&working.frames()[fed..]);
        fed = working.frames().len();
        if !is_done {
            return Ok(Step::Busy(0.9 * loader.insert(working).progress()));
        }
        let sound = working.finish().map_err(|error| error.to_string())?;
        let found = detector
            .finish()
            .map_err(|error| format!("{name} cannot be used: {error}."))?;
        Ok(Step::Done(OwnSong::Draft(Draft {
            title: title.clone(),
            sound,
            bpm: found.bpm,
            offset: found.offset,
            sure: found.sure,
        })))
    })
}

/// The job of loading a manifest, or of decoding an audio file and finding its tempo.
pub(crate) fn open_song(file: SongFile) -> Outcome<Job> {
    let name = file
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let title = file
        .path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let is_manifest = file
        .path
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    let job = match file.bytes {
        Some(_) if is_manifest => {
            return Err(format!(
                "{name} is a manifest, whose layers a page cannot reach. Choose an audio file."
            ));
        }
        Some(bytes) => {
            SoundLoader::from_bytes(&name, bytes).map(|loader| detect(name, title, loader))
        }
        None if is_manifest => {
            SongLoader::open(&file.path).map(|loader| finish_song(title, loader))
        }
        None => SoundLoader::open(&file.path).map(|loader| detect(name, title, loader)),
    };
    job.map_err(|error| error.to_string())
}

impl Draft {
    pub fn beat_length(&self) -> Seconds {
        Seconds(60.0 / self.bpm)
    }

    /// The job of making it a song that loops after its last whole bar.
    pub fn finish(&self) -> Outcome<Job> {
        let offset = Seconds(self.offset.0.rem_euclid(self.beat_length().0));
        let map = TempoMap::new(self.bpm)
            .and_then(|map| map.with_offset(offset))
            .and_then(|map| {
                let bars = (map.beat_at_song_time(self.sound.length()).0 / 4.0 + 0.05)
                    .floor()
                    .max(1.0);
                map.with_loop(Beats(4.0 * bars))
            });
        let plan = SongPlan::new(map.map_err(|error| error.to_string())?, ["song"]);
        Ok(finish_song(
            self.title.clone(),
            SongLoader::from_sounds(plan, [self.sound.clone()])
                .map_err(|error| error.to_string())?,
        ))
    }
}

impl SongFile {
    /// Its path as a recording keeps it.
    pub fn lasting_path(&self) -> Option<String> {
        Some(
            std::path::absolute(&self.path)
                .as_ref()
                .unwrap_or(&self.path)
                .to_string_lossy()
                .into_owned(),
        )
    }
}
