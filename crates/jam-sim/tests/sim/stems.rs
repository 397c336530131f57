//! Audio files that are made in memory, from a recipe in their name.

use jam_sim::jam_clock::{SAMPLE_RATE, Seconds};
use jam_sim::jam_mixer::{Manifest, Song, SongLoader, SoundLoader};

/// A mono WAV file that holds `samples`.
pub fn wav(name: &str, samples: impl IntoIterator<Item = f32>) -> SoundLoader {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    for sample in samples {
        writer.write_sample(sample).unwrap();
    }
    writer.finalize().unwrap();
    SoundLoader::from_bytes(name, bytes.into_inner()).unwrap()
}

/// The song of a manifest whose files have no sound but a steady level, so that any sample tells
/// what is playing. The file `"0.25 for 2"` is 0.25 for two seconds, and `"0.25 for 2, 0.5 for 1"`
/// goes on with 0.5 for one more.
pub fn song_of_levels(manifest: &str) -> Song {
    song_with_chart(manifest, "")
}

/// The same for a manifest that names a chart, whose text that is.
pub fn song_with_chart(manifest: &str, chart: &str) -> Song {
    let manifest = Manifest::parse_with("song.toml", manifest, |_| Ok(chart.into())).unwrap();
    let loader = SongLoader::new(manifest, |file| Ok(levels(file)));
    loader.unwrap().finish().unwrap()
}

fn levels(recipe: &str) -> SoundLoader {
    let mut samples = Vec::new();
    for part in recipe.split(", ") {
        let (level, seconds) = part.split_once(" for ").unwrap();
        let frames = Seconds(seconds.parse().unwrap()).to_frames().0;
        samples.resize(samples.len() + frames as usize, level.parse().unwrap());
    }
    wav(recipe, samples)
}

/// A song at 120 bpm with one layer, `"pad"`, that is always at `level`.
pub fn steady_song(level: f32) -> Song {
    song_of_levels(&format!(
        "bpm = 120\nlayer = [{{ name = 'pad', file = '{level} for 2' }}]"
    ))
}
