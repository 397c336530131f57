//! Manifests that name charts, and song folders that have no manifest.

use crate::loading::fixture_bytes;
use crate::{SAMPLE_RATE, index_of_max, left_channel};
use jam_mixer::jam_clock::{Beats, Seconds};
use jam_mixer::{LoadError, Manifest, Song, SongPlan};
use std::path::Path;
use tempfile::TempDir;

/// 60 bpm with a stop, from 0.25 s on, and a note on each of eight beats.
const STEPS: &str = "#TITLE:Steps;#MUSIC:Beat.WAV;#OFFSET:-0.25;#BPMS:0=60;#STOPS:1=0.5;#LABELS:5=hook,99=far;\n\
    #NOTES:dance-single::Easy:1::\n1000\n0100\n0010\n0001\n,\n1000\n0100\n0010\n0001\n;";
const LAYER: &str = "\n[[layer]]\nname = 'a'\nfile = 'beat.wav'\n";

/// A bar of 3/4 at 60 bpm, and then 120 bpm, with a marker there. It has the keys 96 and 97 on beats 0
/// and 3, each with a syllable.
fn midi() -> Vec<u8> {
    let events: &[u8] = b"\0\xff\x51\x03\x0f\x42\x40\0\xff\x58\x04\x03\x02\0\0\0\xff\x05\x02do\0\x90\x60\x40\x01\x60\0\
        \x0b\xff\x51\x03\x07\xa1\x20\0\xff\x06\x01B\0\xff\x05\x02re\0\x90\x61\x40\x01\x61\0\0\xff\x2f\0";
    [
        b"MThd\0\0\0\x06\0\0\0\x01\0\x04MTrk\0\0\0",
        &[events.len() as u8][..],
        events,
    ]
    .concat()
}

/// A folder with these files, and silent audio of `seconds` under each of the names in `audio`.
fn folder(files: &[(&str, &[u8])], audio: &[&str], seconds: u32) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    for name in audio {
        write_silence(&folder.path().join(name), seconds);
    }
    folder
}

fn write_silence(path: &Path, seconds: u32) {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 48_000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(path, spec).unwrap();
    for _ in 0..seconds * 48_000 {
        writer.write_sample(0_i16).unwrap();
    }
}

fn load(manifest: &str, seconds: u32) -> Result<Song, LoadError> {
    let files = [
        ("a.toml", manifest.as_bytes()),
        ("a.sm", STEPS.as_bytes()),
        ("a.mid", &midi()),
    ];
    Song::load(folder(&files, &["beat.wav"], seconds).path().join("a.toml"))
}

/// When the first track's notes are played, in the first `beats`.
fn note_times(plan: &SongPlan, beats: f64) -> Vec<f64> {
    let notes = plan.tracks()[0].starting_in(plan.map(), Beats(-9.0)..Beats(beats));
    notes
        .iter()
        .map(|note| (plan.map().time_of(note.beat).0 * 1e4).round() / 1e4)
        .collect()
}

fn markers(plan: &SongPlan, beats: f64) -> Vec<(&str, f64)> {
    let markers = plan.map().markers_in(Beats(0.0)..Beats(beats));
    markers.map(|marker| (marker.name, marker.beat.0)).collect()
}

#[test]
fn a_midi_file_gives_the_tempo_the_metre_and_the_markers() {
    let song = load(
        &format!("midi = 'a.mid'\noffset_ms = 100\nbars = 2{LAYER}"),
        5,
    )
    .unwrap();

    let map = song.plan().map();
    assert_eq!(map.loop_length(), Some(Beats(6.0)));
    assert!((map.time_of(Beats(4.0)).0 - 3.6).abs() < 1e-9);
    assert_eq!(markers(song.plan(), 12.0), [("B", 3.0), ("B", 9.0)]);
    assert_eq!(song.plan().tracks(), []);
}

#[test]
fn a_chart_gives_its_timing_title_notes_and_lyrics() {
    let steps = load(&format!("chart = 'a.sm'{LAYER}"), 9).unwrap();
    assert_eq!(note_times(steps.plan(), 4.0), [0.25, 1.25, 2.75, 3.75]);
    assert_eq!(markers(steps.plan(), 8.0), [("hook", 5.0)]);
    assert_eq!(steps.warnings(), [""; 0]);

    let sung = load(&format!("chart = 'a.mid'\nbars = 2{LAYER}"), 5).unwrap();
    let lyrics = sung
        .plan()
        .lyrics_in(sung.plan().map(), Beats(1.0)..Beats(9.0));
    assert_eq!(lyrics, [(Beats(3.0), "re"), (Beats(6.0), "do")]);
}

#[test]
fn regions_share_out_the_songs_chart_and_a_section_can_have_its_own() {
    let sections = "[[section]]\nname = 'second'\nfrom_bar = 2\nbars = 1\nthen = 'own'\n\
        [[section]]\nname = 'own'\nbars = 1\nbpm = 60\npickup_beats = 1\nchart = 'a.sm'\nfiles = { a = 'beat.wav' }\nthen = 'end'";
    let song = load(&format!("chart = 'a.sm'{LAYER}{sections}"), 9).unwrap();

    let notes = song.plan().tracks()[0].starting_in(song.plan().map(), Beats(0.0)..Beats(99.0));
    let notes: Vec<_> = notes.iter().map(|note| (note.beat.0, note.lane)).collect();
    assert_eq!(
        notes,
        [
            (0.0, 0),
            (1.0, 1),
            (2.0, 2),
            (3.0, 3),
            (3.0, 0),
            (4.0, 1),
            (5.0, 2),
            (6.0, 3),
            (7.0, 0)
        ]
    );
    assert_eq!(markers(song.plan(), 99.0), [("hook", 1.0)]);
}

#[test]
fn notes_that_are_moved_or_never_played_are_warned_of() {
    let song = load(&format!("bpm = 120\nbars = 1\nchart = 'a.sm'{LAYER}"), 2).unwrap();

    let [moved, unplayed] = song.warnings() else {
        panic!("{:?}", song.warnings())
    };
    assert!(
        moved.starts_with("the song has another tempo than its chart"),
        "{moved}"
    );
    assert!(
        unplayed.ends_with(
            "a.toml: 4 notes lie past the end of the song, at beat 4, and are not played."
        ),
        "{unplayed}"
    );
}

#[test]
fn a_faulty_key_or_chart_is_refused_with_the_manifests_line() {
    for (head, expected) in [
        (
            "midi = 'a.mid'\nbpm = 90",
            "a.toml:2: bpm and midi both give the tempo",
        ),
        (
            "chart = 'a.sm'\nmetre = '3/4'",
            "a.toml:2: metre cannot be set here, since chart gives the timing",
        ),
        ("\nchart = 'b.sm'", "a.toml:2: chart: "),
        ("chart = []", "a.toml:1: chart: name a file"),
        ("title = 'a'", "a.toml:1: missing field `bpm`"),
    ] {
        let error = load(&format!("{head}{LAYER}"), 1).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_plan_is_stored_with_its_notes_and_its_stops() {
    let song = load(&format!("chart = 'a.sm'{LAYER}"), 9).unwrap();

    let stored = serde_json::to_string(song.plan()).unwrap();

    assert_eq!(
        &serde_json::from_str::<SongPlan>(&stored).unwrap(),
        song.plan()
    );
}

#[test]
fn a_stepmania_folder_plays_once_up_to_its_last_note_whatever_the_case_of_its_audio() {
    let folder = folder(
        &[("a.sm", STEPS.as_bytes()), ("._a.sm", b"\0")],
        &["beat.wav", "clap.wav"],
        3,
    );

    for path in [
        folder.path().to_owned(),
        folder.path().join(""),
        folder.path().join("a.sm"),
    ] {
        assert_eq!(Manifest::load(&path).unwrap().title(), Some("Steps"));
        let song = Song::stream(path).unwrap();
        assert_eq!(song.plan().layers(), ["song"]);
        assert_eq!(note_times(song.plan(), 99.0).len(), 8);
        assert!((song.plan().map().end(Beats(0.0)).unwrap().0 - 7.25).abs() < 1e-6);
    }
}

#[test]
fn a_frets_on_fire_folder_has_a_layer_for_each_stem() {
    let files = [
        ("song.ini", &b"[song]\nname = Riff"[..]),
        ("notes.mid", &midi()),
    ];
    let folder = folder(&files, &["guitar.wav", "preview.wav", "song.wav"], 4);

    let song = Song::load(folder.path().join("notes.mid")).unwrap();

    assert_eq!(song.plan().layers(), ["guitar", "song"]);
    assert_eq!(
        song.plan().track("PART GUITAR").unwrap().name(),
        "PART GUITAR Expert"
    );
    assert_eq!(note_times(song.plan(), 9.0), [0.0, 3.0]);
}

#[cfg(feature = "osu")]
#[test]
fn an_osu_folder_has_a_track_for_each_difficulty_of_its_audio() {
    let beatmap = |name: &str, audio: &str, first_beat: u32| {
        format!(
            "osu file format v14\n[General]\nAudioFilename: {audio}\nMode: 3\n[Metadata]\nVersion:{name}\n\
             [TimingPoints]\n{first_beat},500,4,1,0,100,1,0\n[HitObjects]\n64,192,1200,1,0,0:0:0:0:\n"
        )
    };
    let maps = [
        beatmap("Easy", "a.wav", 200),
        beatmap("Hard", "a.wav", 100),
        beatmap("Fast", "b.wav", 0),
    ];
    let files = [0, 1, 2].map(|index| (["1.osu", "2.osu", "3.osu"][index], maps[index].as_bytes()));

    let song = Song::load(folder(&files, &["a.wav", "b.wav"], 2).path()).unwrap();

    let [easy, hard] = song.plan().tracks() else {
        panic!("{:?}", song.plan().tracks())
    };
    assert_eq!([easy.name(), hard.name()], ["Easy", "Hard"]);
    assert_eq!(easy.notes(), hard.notes());
}

#[test]
fn a_chart_with_no_audio_and_a_folder_with_no_chart_say_so() {
    let error = |folder: TempDir| Song::load(folder.path()).unwrap_err().to_string();

    assert!(
        error(folder(&[("a.sm", STEPS.as_bytes())], &[], 0))
            .ends_with("its audio, Beat.WAV, is not beside it.")
    );
    assert!(error(folder(&[], &["a.wav"], 1)).contains("is a folder with no chart in it"));
}

#[test]
fn an_mp3_sounds_as_late_as_stepmania_plays_it() {
    let mp3 = fixture_bytes("pips/lost-frame.mp3");
    assert!(mp3.windows(4).take(200).any(|word| word == b"Info"));
    let files = [("a.sm", STEPS.as_bytes()), ("beat.mp3", &mp3)];

    let song = Song::load(folder(&files, &[], 0).path()).unwrap();

    // The first pip is at 0.25 s. StepMania plays the info packet and the encoder's delay before it.
    let layer = &song.layers()[0];
    let late = Seconds((576.0 + 1105.0) / 24_000.0);
    assert!((layer.offset() + late).abs() < Seconds(1.0 / SAMPLE_RATE));
    let pip = index_of_max(&left_channel(&layer.sound().frames()[..24_000]));
    assert!((pip as f64 / SAMPLE_RATE - 0.25).abs() < 0.005);
}
