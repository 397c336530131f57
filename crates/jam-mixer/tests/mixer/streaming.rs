//! Songs that are decoded as they play.

use crate::loading::{fixture_bytes, wav};
use crate::{largest_step, peak, render, tone};
use assert_no_alloc::{assert_no_alloc, violation_count};
use jam_mixer::jam_clock::{Beats, Frames, Seconds, TempoMap, Transport};
use jam_mixer::{
    AudioFile, FileBytes, Frame, Manifest, Mixer, PageDecoder, Playback, Song, SongLayout,
    SongLoader, SoundLoader, StreamLoader, StreamedSound, Stretch,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const BUSY: &[&str] = &[
    "busy/busy.ogg",
    "busy/busy.mp3",
    "busy/busy.m4a",
    "busy/busy.flac",
    #[cfg(feature = "opus")]
    "busy/busy.opus",
    #[cfg(feature = "opus")]
    "busy/busy.webm",
];

fn file(name: &str) -> AudioFile {
    AudioFile::from_bytes(name, fixture_bytes(name))
}

fn stream(bytes: Vec<u8>) -> StreamedSound {
    let loader = StreamLoader::new(&AudioFile::from_bytes("file", bytes));
    loader.unwrap().finish().unwrap()
}

/// All of a file, decoded in the plain way.
fn listen(bytes: Vec<u8>) -> Vec<Frame> {
    let mut loader = StreamLoader::new(&AudioFile::from_bytes("file", bytes)).unwrap();
    let mut frames = Vec::new();
    while !loader.listen(&mut frames).unwrap() {}
    frames
}

/// Checks that pieces from all over a file are what decoding it from its start gives.
#[track_caller]
fn assert_seeks_exactly(what: &str, bytes: Vec<u8>) {
    let sound = stream(bytes.clone());
    let whole = sound.excerpt(Seconds(0.0)..sound.length());
    assert_eq!(whole.frames().len(), listen(bytes).len(), "{what}");
    assert!(peak(whole.frames().as_flattened()) > 0.05, "{what}");

    let length = whole.frames().len();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..12 {
        let start = rng.random_range(0..length);
        let end = length.min(start + 6000);
        let time = |frame: usize| Frames(frame as i64).to_seconds();
        let piece = sound.excerpt(time(start)..time(end));
        let is_same = piece.frames() == &whole.frames()[start..end];
        assert!(is_same, "{what} differs from frame {start}");
    }
}

#[test]
fn any_place_in_any_format_is_decoded_exactly() {
    for name in BUSY {
        assert_seeks_exactly(name, fixture_bytes(name));
    }
    let samples = Vec::from_iter((0..150_000).map(|frame| 0.3 * tone(440.0, frame)));
    for rate in [48_000, 44_100, 96_000, 47_999] {
        assert_seeks_exactly(&format!("{rate} Hz"), wav(rate, &samples));
    }
}

#[test]
fn any_place_in_a_damaged_or_joined_file_is_decoded_exactly() {
    for name in BUSY.iter().filter(|name| !name.ends_with("webm")) {
        let mut bytes = fixture_bytes(name);
        let middle = bytes.len() / 2;
        bytes[middle..middle + 700].fill(0);
        assert_seeks_exactly(&format!("damaged {name}"), bytes);
    }
    for names in [
        ["busy/busy.ogg", "pips/chained.ogg"],
        ["busy/busy.mp3", "busy/busy.mp3"],
        ["pips/lost-frame.mp3", "busy/busy.mp3"],
    ] {
        assert_seeks_exactly(names[0], names.map(fixture_bytes).concat());
    }
    let mut cut_short = fixture_bytes("busy/busy.flac");
    cut_short.truncate(cut_short.len() * 2 / 3);
    assert_seeks_exactly("cut short", cut_short);
}

#[cfg(feature = "opus")]
#[test]
fn restarting_a_codec_changes_opus_by_less_than_can_be_heard() {
    let sound = stream(fixture_bytes("busy/busy.opus"));
    let restarted = sound.excerpt(Seconds(0.0)..sound.length());
    let plain = listen(fixture_bytes("busy/busy.opus"));

    let [a, b] = [restarted.frames(), &plain].map(<[_]>::as_flattened);
    let differences = Vec::from_iter(a.iter().zip(b).map(|(a, b)| a - b));
    assert!(peak(&differences) < 1e-3, "{}", peak(&differences));
}

/// Over a minute of audio in all, in sections that branch and overlap.
fn branching_manifest() -> Manifest {
    let mut text = String::from("bpm = 130\noffset_ms = 40\n");
    for (index, name) in BUSY.iter().cycle().take(8).enumerate() {
        text += &format!("[[layer]]\nname = '{index}'\nfile = '{name}'\nvolume = 0.2\n");
        text += &format!("offset_ms = {}\n", 17 * index);
    }
    text += "
        [[section]]
        name = 'verse'
        bars = 2
        tail = true
        [[section]]
        name = 'chorus'
        bars = 2
        pickup_beats = 1
        [[section]]
        name = 'bridge'
        bars = 3
        bpm = 100
        files = { 0 = 'busy/busy.mp3', 3 = 'busy/busy.ogg' }
        then = 'verse'
        [[transition]]
        to = 'bridge'
        on = 'beat'
        fade_beats = 2
        [[transition]]
        to = 'chorus'
        on = 'now'";
    Manifest::parse("song.toml", &text).unwrap()
}

fn streamed(manifest: Manifest) -> Song {
    let loader = SongLoader::streaming(manifest, |name| Ok(file(name)));
    let song = loader.unwrap().finish().unwrap();
    assert!(song.is_streamed());
    song
}

/// Plays `song` with a random request about every second, and returns what is heard.
fn perform(song: &Song, seed: u64) -> Vec<f32> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (mut mixer, mut renderer) = Mixer::offline();
    let mut playback = Playback::new(song.plan().map().clone());
    playback.stretch = [Stretch::HoldPitch, Stretch::HoldPitch, Stretch::Tape][seed as usize % 3];
    mixer.play_song(song, playback);

    let mut out = Vec::new();
    for _ in 0..12 {
        out.extend(render(&mut renderer, 50_000));
        let section = ["verse", "chorus", "bridge"][rng.random_range(0..3)];
        let speed = [1.0, 0.5, 1.3, 2.0][rng.random_range(0..4)];
        let beat = Beats(rng.random_range(0.0..7.0));
        let now = renderer.position().to_seconds();
        match rng.random_range(0..4) {
            0 => drop(mixer.edit_song(|map, jump| map.go_to(section, jump))),
            1 => drop(mixer.edit_song(|map, jump| map.seek(beat, jump))),
            2 => {
                let change =
                    |map: &mut TempoMap, _| map.set_speed(map.beat_at(now) + Beats(0.5), speed);
                mixer.edit_song(change);
            }
            _ => renderer.seek(renderer.position() + Frames(rng.random_range(0..200_000))),
        }
    }
    assert_eq!(mixer.dropouts(), 0);
    out
}

#[test]
fn a_streamed_song_equals_a_decoded_one_through_branches_seeks_and_speeds() {
    let decode = |name: &str| SoundLoader::from_bytes(name, fixture_bytes(name));
    let decoded = SongLoader::new(branching_manifest(), decode).unwrap();
    let decoded = decoded.finish().unwrap();
    let streamed = streamed(branching_manifest());
    assert_eq!(streamed.plan(), decoded.plan());

    for seed in 0..3 {
        let [heard, expected] = [&streamed, &decoded].map(|song| perform(song, seed));

        assert!(peak(&expected) > 0.1);
        let first_difference = heard.iter().zip(&expected).position(|(a, b)| a != b);
        assert_eq!(first_difference, None, "seed {seed}");
    }
}

/// `seconds` of a steady tone, as a WAV file that takes no memory. It counts the bytes that are read.
struct LongTone {
    header: Vec<u8>,
    size: u64,
    bytes_read: AtomicU64,
}

impl LongTone {
    fn new(seconds: u32) -> Arc<Self> {
        let mut header = std::io::Cursor::new(Vec::new());
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: 48_000,
            bits_per_sample: 8,
            sample_format: hound::SampleFormat::Int,
        };
        let writer = hound::WavWriter::new(&mut header, spec).unwrap();
        writer.finalize().unwrap();
        let mut header = header.into_inner();
        header[40..44].copy_from_slice(&(seconds * 48_000).to_le_bytes());
        Arc::new(Self {
            size: u64::from(44 + seconds * 48_000),
            header,
            bytes_read: AtomicU64::new(0),
        })
    }

    fn song(self: &Arc<Self>) -> Result<Song, jam_mixer::LoadError> {
        let manifest = Manifest::parse(
            "mix.toml",
            "bpm = 120\nlayer = [{ name = 'a', file = 'a' }]",
        );
        SongLoader::streaming(manifest?, |name| Ok(AudioFile::new(name, self.clone())))?.finish()
    }
}

impl FileBytes for LongTone {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, start: u64, buffer: &mut [u8]) -> std::io::Result<()> {
        self.bytes_read.fetch_add(buffer.len() as u64, Relaxed);
        for (index, byte) in (start as usize..).zip(buffer) {
            let sample = (128.0 + 64.0 * tone(200.0, index)).round() as u8;
            *byte = self.header.get(index).copied().unwrap_or(sample);
        }
        Ok(())
    }
}

#[test]
fn an_hour_opens_and_seeks_without_being_read() {
    let file = LongTone::new(3600);
    let song = file.song().unwrap();
    let (mut mixer, mut renderer) = Mixer::offline();
    mixer.play_song(&song, Playback::new(song.plan().map().clone()));

    renderer.seek(Seconds(3599.0).to_frames());
    let across_the_loop = render(&mut renderer, 96_000);

    assert_eq!(song.layers()[0].length(), Seconds(3600.0));
    assert!(across_the_loop.chunks(480).all(|piece| peak(piece) > 0.45));
    assert!(file.bytes_read.load(Relaxed) < 2_000_000);
}

#[test]
fn a_song_past_the_limit_is_refused_by_its_header() {
    let file = LongTone::new(11_000);

    let error = file.song().unwrap_err().to_string();

    let expected = r#"mix.toml:2: layer "a": a is longer than the limit of 180 minutes. Trim it."#;
    assert_eq!(error, expected);
    assert!(file.bytes_read.load(Relaxed) < 200_000);
}

#[test]
fn a_short_song_is_decoded_whole() {
    assert!(!LongTone::new(60).song().unwrap().is_streamed());
}

#[test]
fn the_renderer_takes_pages_from_its_thread_without_allocating() {
    let song = LongTone::new(600).song().unwrap();
    let (mut mixer, mut renderer) = Mixer::new();
    mixer.play_song(&song, Playback::new(song.plan().map().clone()));
    let mut block = [[0.0; 2]; 480];

    // Each place is played again and again, until the thread has decoded it.
    for seconds in [100.0, 300.0, 200.0, 100.0] {
        let place = Transport::paused(Seconds(seconds));
        loop {
            mixer.set_transport(place.resumed(renderer.position().to_seconds()));
            for _ in 0..4 {
                assert_no_alloc(|| renderer.render(&mut block));
            }
            if peak(block.as_flattened()) > 0.45 {
                break;
            }
            std::thread::yield_now();
        }
    }
    drop(mixer);
    assert_no_alloc(|| renderer.render(&mut block));

    assert_eq!(violation_count(), 0);
}

/// The song as a browser's audio thread has it, with no files.
fn remote(song: &Song) -> Song {
    let opening = song.opening_pages().map(|(key, page)| {
        let mut copy = page.without_samples();
        copy.layers = page.layers.clone();
        (key, copy)
    });
    SongLayout::of(song).remote(song.stream_number().unwrap(), opening)
}

#[test]
fn music_that_is_not_decoded_in_time_fades_out_and_comes_back_in_time() {
    let song = LongTone::new(600).song().unwrap();
    let playback = Playback::new(song.plan().map().clone());
    let (mut mixer, mut renderer) = Mixer::offline();
    mixer.play_song(&song, playback.clone());
    let expected = render(&mut renderer, 8 * 48_000);

    let (mut mixer, mut renderer) = Mixer::new();
    mixer.play_song(&remote(&song), playback);
    let mut decoder = PageDecoder::default();
    let mut heard = Vec::new();
    for tenth in 0..80 {
        // Nothing is decoded from 1 s to 6 s.
        let wishes = mixer.take_wishes().filter(|_| !(10..60).contains(&tenth));
        for key in wishes.unwrap_or_default() {
            mixer.add_page(key, decoder.decode_of(&song, key).unwrap());
        }
        heard.extend(render(&mut renderer, 4800));
    }

    assert_eq!(mixer.dropouts(), 1);
    assert!(
        heard[..4 * 48_000] == expected[..4 * 48_000],
        "3 s are ready"
    );
    assert_eq!(peak(&heard[5 * 48_000..6 * 48_000]), 0.0);
    assert!(heard[6 * 48_000 + 480..] == expected[6 * 48_000 + 480..]);
    assert!(largest_step(&heard) < 1.2 * largest_step(&expected));
}
