use crate::{purity, render};
use jam_mixer::jam_clock::Beats;
use jam_mixer::{EffectSettings, Manifest, Mixer, Playback, Song, Sound, SoundLoader};
use std::path::{Path, PathBuf};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/mixer/files")
        .join(name)
}

/// When the loudest sample comes, in ms, and how loud it is.
fn blip(samples: impl Iterator<Item = f32>) -> (f64, f32) {
    let (frame, level) = samples
        .enumerate()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap();
    (frame as f64 / 48.0, level)
}

fn load(manifest: &str, files: &[(&str, Vec<u8>)]) -> Result<Song, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("song.toml"), manifest).unwrap();
    files
        .iter()
        .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let prefix = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    Song::load(folder.path().join("song.toml"))
        .map_err(|error| error.to_string().replace(&prefix, ""))
}

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

fn wav(rate: u32, samples: impl Iterator<Item = f32>) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: rate,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    samples.for_each(|sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

#[test]
fn every_ordinary_file_loads_and_lines_up_or_owns_up_to_its_delay() {
    let exact = "8-bit.wav 24-bit.wav 32-bit.wav FLOAT.WAV piped.wav piped-sox.wav plain.aiff surround.flac surround.ogg \
                 vorbis-with-wrong-name.mp3 gapless.mp3 cover-art.mp3 cover-art.flac alac.m4a";
    for (name, hides) in exact
        .split(' ')
        .map(|name| (name, false))
        .chain([("aac.m4a", true), ("no-header.mp3", true)])
    {
        let loader = SoundLoader::open(fixture(name)).unwrap();
        let delay = loader.format().hidden_delay;
        assert_eq!(delay.is_some(), hides, "{name}");
        let sound = loader.finish().unwrap();
        for ear in [0, 1] {
            let (at, level) = blip(sound.frames().iter().map(|frame| frame[ear]));
            assert!(
                (at - 100.0 - delay.map_or(0.0, |delay| delay.to_millis())).abs() < 0.1,
                "{name}: {at} ms"
            );
            assert!((0.3..0.55).contains(&level), "{name}: {level}");
        }
    }
}

#[test]
fn a_10_khz_tone_at_44_1_khz_loads_100_db_clean() {
    let samples = (0..88_200)
        .map(|n| 0.5 * (std::f64::consts::TAU * 1e4 * f64::from(n) / 44_100.0).sin() as f32);
    let sound = SoundLoader::from_bytes("tone", wav(44_100, samples))
        .unwrap()
        .finish()
        .unwrap();
    assert_eq!(sound.frames().len(), 96_000);
    let left: Vec<f32> = sound.frames()[24_000..72_000]
        .iter()
        .map(|frame| frame[0])
        .collect();
    assert!(purity(&left, 1e4 / 48e3) > 100.0);
}

#[test]
fn a_manifest_works_with_a_bom_crlf_and_accents_and_a_layer_offset_mends_a_delay() {
    let text = "\u{feff}bpm = 200\r\n\r\n[[layer]]\r\nname = \"flûte\"\r\nfile = \"flûte.m4a\"\r\noffset_ms = 23.2\r\n";
    let song = load(text, &[("flûte.m4a", bytes("aac.m4a"))]).unwrap();
    assert_eq!(song.plan().layers(), ["flûte"]);
    assert_eq!(song.plan().map().loop_length(), Some(Beats(1.0)));
    let (mut mixer, mut renderer) = Mixer::new();
    mixer.play_song(&song, Playback::new(song.plan().map().clone()));
    assert!((blip(render(&mut renderer, 9600).into_iter()).0 - 100.0).abs() < 0.1);
}

#[test]
fn a_bad_file_gets_a_message_that_names_it() {
    let whole = wav(8000, (0..8000).map(|_| 0.1));
    let files = [
        ("tuba.opus", bytes("unsupported.opus")),
        ("empty.wav", Vec::new()),
        ("words.ogg", b"not audio at all".to_vec()),
        ("cut.wav", whole[..whole.len() / 2].to_vec()),
        ("hollow.wav", wav(8000, std::iter::empty())),
        ("long.flac", bytes("too-long.flac")),
    ];
    let causes = [
        (
            "tuba.opus",
            "is Opus, which is not supported. Save it as Ogg Vorbis, FLAC or WAV.",
        ),
        ("empty.wav", "is empty."),
        ("words.ogg", "is damaged, or is not WAV"),
        ("cut.wav", "is damaged (only 0."),
        ("hollow.wav", "holds no audio."),
        ("long.flac", "is longer than the limit of 20 minutes."),
        ("gone.wav", "does not exist."),
    ];
    for (file, cause) in causes {
        let error = load(
            &format!("bpm = 113\n[[layer]]\nname = \"tuba\"\nfile = \"{file}\""),
            &files,
        )
        .unwrap_err();
        assert!(
            error.starts_with(&format!("song.toml:4: layer \"tuba\": {file} {cause}")),
            "{error}"
        );
    }
    assert!(
        Sound::load(fixture(""))
            .unwrap_err()
            .to_string()
            .contains("is a folder")
    );
}

#[test]
fn a_bad_key_gets_a_message_that_names_its_line() {
    let layer = "\n[[layer]]\nname = \"a\"\nfile = \"a.wav\"";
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
    let error = EffectSettings::parse_all("sounds.toml", "[a]\n[b]\nvoices = 0")
        .unwrap_err()
        .to_string();
    assert_eq!(
        error,
        "sounds.toml:2: sound \"b\": voices = 0 is out of range: use 1 to 256"
    );
}

#[test]
fn a_compact_song_packs_only_lossy_layers_and_plays_within_16_bits() {
    let play = |file: &str, is_compact: bool| {
        let manifest = Manifest::parse(
            "song.toml",
            &format!("bpm = 120\n[[layer]]\nname = 'a'\nfile = '{file}'"),
        )
        .unwrap();
        let loader =
            jam_mixer::SongLoader::new(manifest, |file| SoundLoader::open(fixture(file))).unwrap();
        let song = if is_compact { loader.compact() } else { loader }
            .finish()
            .unwrap();
        let (mut mixer, mut renderer) = Mixer::new();
        mixer.play_song(&song, Playback::new(song.plan().map().clone()));
        render(&mut renderer, 60_000)
    };
    assert_eq!(play("24-bit.wav", true), play("24-bit.wav", false));
    let [packed, whole] = [true, false].map(|is_compact| play("gapless.mp3", is_compact));
    let error = packed
        .iter()
        .zip(&whole)
        .map(|(packed, whole)| (packed - whole).abs())
        .fold(0.0, f32::max);
    assert!(
        error > 0.0 && error < crate::peak(&whole) / 60_000.0,
        "{error}"
    );
}
