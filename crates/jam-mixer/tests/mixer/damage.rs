//! Files that are damaged, joined or oddly saved, and loop points.
//!
//! Each file in `files/pips` is 3 s, or twice that, with a pip every half second from 0.25 s on.

use crate::loading::{fixture_bytes, wav};
use crate::{SAMPLE_RATE, left_channel, peak, render};
use jam_mixer::jam_clock::Seconds;
use jam_mixer::{Effect, LoadError, Mixer, Play, Sound, SoundLoader};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn pips(name: &str) -> Vec<u8> {
    fixture_bytes(&format!("pips/{name}"))
}

/// The audio, and what is wrong with it.
fn load(bytes: Vec<u8>) -> Result<(Sound, Vec<String>), LoadError> {
    let mut loader = SoundLoader::from_bytes("file", bytes)?;
    while !loader.step()? {}
    let flaws = loader.format().flaws.clone();
    Ok((loader.finish()?, flaws))
}

/// How many frames late the pip that is due at `seconds` is, by the best match with the clean file's.
/// `None` if there is nothing like it.
fn lateness(clean: &[f32], samples: &[f32], seconds: f64) -> Option<i64> {
    const AROUND: i64 = 1500;
    let index = |seconds: f64| (seconds * SAMPLE_RATE) as usize;
    let pip = &clean[index(seconds % 3.0 - 0.005)..][..1000];
    let start = index(seconds - 0.005) as i64;
    let likeness = |shift: &i64| {
        let found = &samples[(start + shift) as usize..];
        let misfit = pip.iter().zip(found).map(|(a, b)| (a - b).powi(2));
        1.0 - misfit.sum::<f32>() / pip.iter().map(|a| a * a).sum::<f32>()
    };
    let best = (-AROUND..=AROUND).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    (likeness(&best) > 0.8).then_some(best)
}

/// Checks that a file lasts `seconds`, and that its pips are in place but for `lost` of them. Returns
/// its flaws.
#[track_caller]
fn assert_in_time(what: &str, bytes: Vec<u8>, seconds: f64, lost: usize) -> Vec<String> {
    let clean = left_channel(load(pips("clean.wav")).unwrap().0.frames());
    let (sound, flaws) = load(bytes).expect(what);
    let samples = left_channel(sound.frames());

    let length = sound.length().0;
    assert!((length - seconds).abs() < 0.015, "{what}: {length} s");
    let times = (0..(2.0 * seconds).round() as u32).map(|pip| 0.25 + 0.5 * f64::from(pip));
    let found: Vec<Option<i64>> = times.map(|at| lateness(&clean, &samples, at)).collect();
    let in_place = found
        .iter()
        .flatten()
        .filter(|late| late.abs() <= 1)
        .count();
    assert!(in_place + lost >= found.len(), "{what}: {found:?}");
    assert!(
        peak(&samples) < 1.3 * peak(&clean),
        "{what} has a burst of noise"
    );
    flaws
}

#[test]
fn an_oddly_saved_file_is_whole_and_in_time() {
    let files = [
        ("joined.mp3", 6.0),
        ("mono-then-stereo.mp3", 6.0),
        ("chained.ogg", 6.0),
        ("edit-list.m4a", 3.0),
        ("song.caf", 3.0),
        ("rf64.wav", 3.0),
        ("riff-size-zero.wav", 3.0),
        ("riff-size-short.wav", 3.0),
        #[cfg(feature = "opus")]
        ("song.opus", 3.0),
        #[cfg(feature = "opus")]
        ("opus.webm", 3.0),
    ];
    for (name, seconds) in files {
        assert_eq!(
            assert_in_time(name, pips(name), seconds, 0),
            [""; 0],
            "{name}"
        );
    }
}

#[test]
fn joined_files_may_differ_in_rate_and_codec() {
    let pairs = [
        ["variable-rate.mp3", "lost-frame.mp3"],
        #[cfg(feature = "opus")]
        ["short-pages.ogg", "short-pages.opus"],
        #[cfg(feature = "opus")]
        ["short-pages.opus", "short-pages.ogg"],
    ];
    for names in pairs {
        assert_in_time(names[0], names.map(pips).concat(), 6.0, 0);
    }
}

#[test]
fn a_wav_whose_recorder_stopped_before_it_wrote_the_size_is_whole() {
    for size in [0_u32, 4000] {
        let mut bytes = pips("clean.wav");
        bytes[40..44].copy_from_slice(&size.to_le_bytes());
        assert_in_time("a wrong size", bytes, 3.0, 0);
    }
}

#[test]
fn a_lost_or_damaged_packet_keeps_its_time_and_is_named() {
    for (name, time) in [("lost-frame.mp3", "0.58"), ("damaged-frame.mp3", "0.60")] {
        let flaws = assert_in_time(name, pips(name), 3.0, 0);
        assert_eq!(
            flaws,
            [format!("has a gap at {time} s, where it is damaged")]
        );
    }
}

#[test]
fn bytes_that_are_wiped_or_missing_keep_the_rest_in_time() {
    let names = [
        "variable-rate.mp3",
        "clean.flac",
        "short-pages.ogg",
        #[cfg(feature = "opus")]
        "short-pages.opus",
    ];
    for name in names {
        let whole = pips(name);
        let hole = whole.len() * 6 / 10..whole.len() * 6 / 10 + 700;
        let mut wiped = whole.clone();
        wiped[hole.clone()].fill(0);
        let mut shortened = whole;
        shortened.drain(hole);

        for bytes in [wiped, shortened] {
            let flaws = assert_in_time(name, bytes, 3.0, 1);
            assert!(flaws[0].starts_with("has a gap at 1."), "{name}: {flaws:?}");
        }
    }
}

#[test]
fn a_file_that_is_shorter_than_it_claims_plays_what_it_has() {
    let flaws = assert_in_time("cut short", pips("cut-short.mp3"), 2.906, 0);
    assert_eq!(flaws, ["has only 2.91 s of the 3.00 s that it claims"]);
    let flaws = assert_in_time("a jump in time", pips("timestamp-gap.ogg"), 3.0, 0);
    assert_eq!(flaws, ["has only 3.00 s of the 3.15 s that it claims"]);
    let flaws = assert_in_time("half a WAV", pips("clean.wav")[..72_044].to_vec(), 1.5, 0);
    assert_eq!(flaws, ["has only 1.50 s of the 3.00 s that it claims"]);
}

#[test]
fn a_file_that_is_mostly_damaged_is_refused() {
    let mut bytes = pips("variable-rate.mp3");
    let length = bytes.len();
    bytes[length / 10..length * 9 / 10].fill(0);

    let error = load(bytes).unwrap_err().to_string();

    assert!(error.starts_with("file is damaged (most of it"), "{error}");
}

#[test]
fn a_file_gives_its_loop_points() {
    for name in ["loop-points.wav", "loop-points.ogg"] {
        let (sound, _) = load(pips(name)).unwrap();
        assert_eq!(sound.loop_points(), Seconds(1.0)..Seconds(3.0));
    }
}

#[test]
fn a_looping_effect_plays_its_intro_once_at_any_pitch() {
    let levels = [[0.125; 480], [0.25; 480], [0.5; 480]];
    let (sound, _) = load(wav(48_000, levels.as_flattened())).unwrap();
    let mut effect = Effect::new(sound.with_loop_points(Seconds(0.01)..Seconds(0.02)));
    effect.settings.looping = true;

    for pitch in [1.0, 0.75] {
        let (mut mixer, mut renderer) = Mixer::new();
        mixer.add_effect("hum", effect.clone());
        mixer.play("hum", Play::now().pitch(pitch)).unwrap();
        let out = render(&mut renderer, 4800);

        assert!((out[240] - 0.125).abs() < 1e-5);
        assert!(
            out[660..].iter().all(|sample| (sample - 0.25).abs() < 1e-5),
            "{pitch}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_damage_gives_finite_audio_or_an_error_that_names_the_file(
        name in prop::sample::select(&[
            "gapless.mp3", "no-header.mp3", "aac.m4a", "8-bit.wav", "vorbis-with-wrong-name.mp3",
            "blip.opus", "cover-art.flac",
        ][..]),
        changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..12),
    ) {
        let mut bytes = fixture_bytes(name);
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        match load(bytes) {
            Ok((sound, _)) => prop_assert!(sound.frames().as_flattened().iter().all(|s| s.is_finite())),
            Err(error) => prop_assert!(error.to_string().starts_with("file")),
        }
    }
}
