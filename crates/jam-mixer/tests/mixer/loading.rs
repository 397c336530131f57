//! Audio files and manifests, good and bad.
//!
//! `files/make.sh` makes the fixtures. Each holds one short blip, whose peak of 0.5 is at 100 ms.

use crate::{SAMPLE_RATE, index_of_max, left_channel, peak, render, snr_db};
use jam_mixer::jam_clock::Beats;
use jam_mixer::{EffectSettings, Manifest, Mixer, Playback, Song, SongLoader, Sound, SoundLoader};
use std::f64::consts::TAU;
use std::path::{Path, PathBuf};

const BLIP_MS: f64 = 100.0;

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/mixer/files")
        .join(name)
}

pub fn fixture_bytes(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

/// When the highest sample comes, in milliseconds.
fn peak_time_ms(samples: &[f32]) -> f64 {
    index_of_max(samples) as f64 * 1000.0 / SAMPLE_RATE
}

/// Loads `manifest` as `song.toml`, from a folder that also holds `files`: names and their bytes.
/// The folder's path is left out of an error.
fn load_song(manifest: &str, files: &[(&str, Vec<u8>)]) -> Result<Song, String> {
    let folder = tempfile::tempdir().unwrap();
    let manifest_path = folder.path().join("song.toml");
    std::fs::write(&manifest_path, manifest).unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let prefix = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    Song::load(manifest_path).map_err(|error| error.to_string().replace(&prefix, ""))
}

/// The left channel of the first `length` frames of `song`.
fn play(song: &Song, length: usize) -> Vec<f32> {
    let (mut mixer, mut renderer) = Mixer::new();
    mixer.play_song(song, Playback::new(song.plan().map().clone()));
    render(&mut renderer, length)
}

/// The bytes of a mono WAV file.
pub fn wav(rate: u32, samples: &[f32]) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: rate,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    for &sample in samples {
        writer.write_sample(sample).unwrap();
    }
    writer.finalize().unwrap();
    bytes.into_inner()
}

/// Checks that both channels have the blip at `expected_ms`, and at about its level.
fn assert_blip_at(sound: &Sound, expected_ms: f64, name: &str) {
    for channel in [0, 1] {
        let samples: Vec<f32> = sound.frames().iter().map(|frame| frame[channel]).collect();
        let time = peak_time_ms(&samples);
        assert!((time - expected_ms).abs() < 0.1, "{name}: {time} ms");
        let level = samples[index_of_max(&samples)];
        assert!((0.3..0.55).contains(&level), "{name}: {level}");
    }
}

#[test]
fn every_ordinary_file_loads_with_no_delay() {
    let names = [
        "8-bit.wav",
        "24-bit.wav",
        "32-bit.wav",
        "FLOAT.WAV",
        "piped.wav",
        "piped-sox.wav",
        "plain.aiff",
        "surround.flac",
        "surround.ogg",
        "vorbis-with-wrong-name.mp3",
        "gapless.mp3",
        "cover-art.mp3",
        "cover-art.flac",
        "alac.m4a",
        "aac.m4a",
        #[cfg(feature = "opus")]
        "blip.opus",
        #[cfg(feature = "opus")]
        "surround.opus",
    ];
    for name in names {
        let loader = SoundLoader::open(fixture(name)).unwrap();
        assert_eq!(loader.format().hidden_delay, None, "{name}");

        assert_blip_at(&loader.finish().unwrap(), BLIP_MS, name);
    }
}

#[test]
fn a_file_whose_delay_cannot_be_removed_reports_it() {
    for name in ["no-edit-list.m4a", "no-header.mp3"] {
        let loader = SoundLoader::open(fixture(name)).unwrap();
        let delay = loader.format().hidden_delay.expect(name);

        assert_blip_at(&loader.finish().unwrap(), BLIP_MS + delay.to_millis(), name);
    }
}

#[test]
fn a_10_khz_tone_at_44_1_khz_loads_100_db_clean() {
    let hz = 10_000.0;
    let two_seconds: Vec<f32> = (0..88_200)
        .map(|frame| 0.5 * (TAU * hz * f64::from(frame) / 44_100.0).sin() as f32)
        .collect();

    let loader = SoundLoader::from_bytes("tone", wav(44_100, &two_seconds)).unwrap();
    let sound = loader.finish().unwrap();

    assert_eq!(sound.frames().len(), 96_000);
    let middle_second = left_channel(&sound.frames()[24_000..72_000]);
    assert!(snr_db(&middle_second, hz, SAMPLE_RATE) > 100.0);
}

#[test]
fn a_manifest_works_with_a_bom_crlf_and_accents_and_a_layer_offset_mends_a_delay() {
    let text = concat!(
        "\u{feff}bpm = 200\r\n",
        "\r\n",
        "[[layer]]\r\n",
        "name = \"flûte\"\r\n",
        "file = \"flûte.m4a\"\r\n",
        "offset_ms = 23.2\r\n",
    );

    let song = load_song(text, &[("flûte.m4a", fixture_bytes("aac.m4a"))]).unwrap();

    assert_eq!(song.plan().layers(), ["flûte"]);
    assert_eq!(song.plan().map().loop_length(), Some(Beats(1.0)));
    assert!((peak_time_ms(&play(&song, 9600)) - BLIP_MS).abs() < 0.1);
}

#[test]
fn a_layer_skips_the_delay_that_its_m4a_states() {
    let song = loader_of("aac.m4a").finish().unwrap();

    assert!((peak_time_ms(&play(&song, 9600)) - BLIP_MS).abs() < 0.1);
}

#[test]
fn too_many_long_layers_are_refused_before_any_is_decoded() {
    let layer = |index| format!("[[layer]]\nname = '{index}'\nfile = 'a'\n");
    let layers: String = (0..8).map(layer).collect();
    let manifest = Manifest::parse("song.toml", &format!("bpm = 120\n{layers}")).unwrap();
    // Only the header is there, which states 19 minutes.
    let mut bytes = wav(8000, &[0.0; 8]);
    let size_at = bytes.len() - 36;
    bytes[size_at..size_at + 4].copy_from_slice(&(19 * 60 * 8000 * 4_u32).to_le_bytes());

    let loader = SongLoader::new(manifest, |file| {
        SoundLoader::from_bytes(file, bytes.clone())
    });

    let error = loader.unwrap_err().to_string();
    assert!(
        error.contains(r#"layer "6": the layers add up to more"#),
        "{error}"
    );
}

#[test]
fn a_bad_file_gets_a_message_that_names_it() {
    let files = [
        ("tuba.opus", fixture_bytes("blip.opus")),
        ("empty.wav", Vec::new()),
        ("words.ogg", b"not audio at all".to_vec()),
        ("hollow.wav", wav(8000, &[])),
        ("long.flac", fixture_bytes("too-long.flac")),
    ];
    let causes = [
        #[cfg(not(feature = "opus"))]
        ("tuba.opus", "is Opus, which needs the feature \"opus\""),
        ("empty.wav", "is empty."),
        ("words.ogg", "is damaged, or is not WAV"),
        ("hollow.wav", "holds no audio."),
        ("long.flac", "is longer than the limit of 20 minutes."),
        ("gone.wav", "does not exist."),
    ];
    for (file, cause) in causes {
        let manifest = format!("bpm = 113\n[[layer]]\nname = \"tuba\"\nfile = \"{file}\"");

        let error = load_song(&manifest, &files).unwrap_err();

        let expected = format!("song.toml:4: layer \"tuba\": {file} {cause}");
        assert!(error.starts_with(&expected), "{error}");
    }
}

#[test]
fn a_folder_is_refused_as_a_sound() {
    let error = Sound::load(fixture("")).unwrap_err();

    assert!(error.to_string().contains("is a folder"));
}

#[test]
fn a_bad_key_gets_a_message_that_names_its_line() {
    let layer = "\n[[layer]]\nname = \"a\"\nfile = \"a.wav\"";
    // Each manifest, and how its error starts.
    let cases = [
        (
            format!("bpm = 113\nbmp = 1{layer}"),
            "song.toml:2: unknown field `bmp`",
        ),
        (
            format!("bpm = 0{layer}"),
            "song.toml:1: bpm: a tempo of 0 bpm is out of range",
        ),
        (
            format!("bpm = nan{layer}"),
            "song.toml:1: bpm: a tempo of NaN bpm",
        ),
        (
            format!("bpm = \"fast\"{layer}"),
            "song.toml:1: invalid type: string \"fast\", expected f64 (in `bpm = \"fast\"`)",
        ),
        (
            format!("bpm = 99\nbars = -2{layer}"),
            "song.toml:2: bars: a loop of -8 beats",
        ),
        (
            format!("bpm = 99{layer}\nvolume = -1"),
            "song.toml:5: volume = -1 is out of range",
        ),
        (
            format!("bpm = 99{layer}{layer}"),
            "song.toml:6: two layers are named \"a\"",
        ),
        (
            format!("bpm = 99\nbars = 1\n[[tempo]]\nbeat = 4\nbpm = 90{layer}"),
            "song.toml:3: tempo: a tempo change at beat 4 lies past",
        ),
        (layer.to_owned(), "song.toml:1: missing field `bpm`"),
        ("bpm = 99".to_owned(), "song.toml: the song has no layer"),
    ];
    for (text, start) in cases {
        let error = Manifest::parse("song.toml", &text).unwrap_err().to_string();

        assert!(error.starts_with(start), "{error}");
    }
}

#[test]
fn a_bad_setting_of_an_effect_gets_a_message_that_names_its_table() {
    let error = EffectSettings::parse_all("sounds.toml", "[a]\n[b]\nvoices = 0").unwrap_err();

    assert_eq!(
        error.to_string(),
        "sounds.toml:2: sound \"b\": voices = 0 is out of range: use 1 to 256"
    );
}

/// Starts to load a song whose one layer is the fixture `name`.
fn loader_of(name: &str) -> SongLoader {
    let text = format!("bpm = 120\n[[layer]]\nname = 'a'\nfile = '{name}'");
    let manifest = Manifest::parse("song.toml", &text).unwrap();
    SongLoader::new(manifest, |file| SoundLoader::open(fixture(file))).unwrap()
}

#[test]
fn a_compact_song_leaves_lossless_layers_alone() {
    let whole = loader_of("24-bit.wav").finish().unwrap();
    let compact = loader_of("24-bit.wav").compact().finish().unwrap();

    assert_eq!(play(&compact, 60_000), play(&whole, 60_000));
}

#[test]
fn a_compact_song_rounds_lossy_layers_to_16_bits() {
    let whole = loader_of("gapless.mp3").finish().unwrap();
    let compact = loader_of("gapless.mp3").compact().finish().unwrap();

    let whole = play(&whole, 60_000);
    let compact = play(&compact, 60_000);

    let differences: Vec<f32> = compact.iter().zip(&whole).map(|(a, b)| a - b).collect();
    let error = peak(&differences);
    assert!(error > 0.0);
    // Half a step is 1 / 65,534 of the peak.
    assert!(error < peak(&whole) / 60_000.0, "{error}");
}
