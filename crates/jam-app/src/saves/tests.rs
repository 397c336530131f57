use super::keeper::SETTINGS;
use super::*;
use crate::native::Disk;
use jam_sim::Control;
use std::path::Path;
use std::{fs, io};
use tempfile::TempDir;

/// The folder of files that are in format 1.
const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/saves/format-1");
const FORMAT_1_RUN: &str = include_str!("format-1/last-run.json");

fn open(folder: impl AsRef<Path>) -> Saves {
    let disk = Disk(folder.as_ref().to_owned());
    Saves::open(Some(Box::new(disk)), None)
}

fn format_1_replay() -> Replay {
    Replay::open("format-1.json", FORMAT_1_RUN.as_bytes(), "lemmings").unwrap()
}

/// Plays a run that scores `rows`, and quits. Returns what the player is told.
///
/// The score also goes into the recording's `shown_from`, where [`rows_of_run`] finds it.
fn play(mut saves: Saves, rows: f64) -> String {
    saves.offer_best("rows", rows);
    saves.keep_run(Replay {
        shown_from: rows as u64,
        ..format_1_replay()
    });
    saves.end_run();
    saves.close();
    take_details(&mut saves)
}

/// What the terminal gets of the troubles since the last call.
fn take_details(saves: &mut Saves) -> String {
    let troubles = saves.take_troubles().into_iter();
    let details: Vec<String> = troubles.map(|trouble| trouble.detail).collect();
    details.join("\n")
}

/// Syncs, as a game does every second, and waits for the disk.
fn sync(saves: &mut Saves) {
    saves.store();
    saves.wait_for_sync();
}

/// The score of the run that [`play`] has stored as `name`.
fn rows_of_run(folder: &TempDir, name: &str) -> u64 {
    let bytes = fs::read(folder.path().join(name)).unwrap();
    Replay::open(name, &bytes, "lemmings").unwrap().shown_from
}

/// A folder in which one run has been played.
fn folder_with_best(rows: f64) -> TempDir {
    let folder = TempDir::new().unwrap();
    assert_eq!(play(open(&folder), rows), "");
    folder
}

#[test]
fn the_settings_and_bests_of_format_1_open_whole() {
    let mut saves = open(FORMAT_1);

    let expected = Settings {
        master_volume: 80,
        music_volume: 70,
        effects_volume: 60,
        full_screen: true,
        reduced_motion: true,
        picture_offset_ms: -20,
        sound_offsets_ms: [("Écouteurs (Bluetooth)".into(), 650)].into(),
        controls: [("Hop ahead".into(), vec![Control::KeyI, Control::PadUp])].into(),
        key_labels: [(Control::KeyW, "Z".into())].into(),
        options: [("boost".into(), "Toggle".into())].into(),
        ..Settings::default()
    };
    assert_eq!(saves.settings, expected);
    assert_eq!(saves.best("rows"), 42.0);
    assert_eq!(saves.best("height"), 18.5);
    assert_eq!(saves.take_troubles(), []);
}

#[test]
fn a_recording_of_format_1_loses_nothing_in_format_2() {
    let written = format_1_replay().encode().unwrap();
    let replay = Replay::open("run", written.as_bytes(), "lemmings").unwrap();

    let mut original: serde_json::Value = serde_json::from_str(FORMAT_1_RUN).unwrap();
    // The rules see the time of no input but a press or a release.
    for entry in original["recording"]["inputs"].as_array_mut().unwrap() {
        if entry[2].get("press").or(entry[2].get("release")).is_none() {
            entry[1] = (entry[0].as_f64().unwrap() / 120.0).into();
        }
    }
    assert!(written.starts_with(r#"{"format":2,"#));
    assert_eq!(serde_json::json!(replay.recording), original["recording"]);
    assert_eq!(replay.shown_from, original["shown_from"]);
}

#[test]
fn settings_saved_by_another_editor_open_like_clean_ones() {
    let folder = TempDir::new().unwrap();
    // A byte order mark, Windows line endings, comments and odd spacing.
    let text = "\u{feff}# Mine\r\nformat = 1\r\n  music_volume=40 # quiet\r\n";
    fs::write(folder.path().join(SETTINGS), text).unwrap();

    let saves = open(&folder);

    let expected = Settings {
        music_volume: 40,
        ..Settings::default()
    };
    assert_eq!(saves.settings, expected);
}

#[test]
fn two_copies_of_a_game_keep_the_higher_best_and_its_run() {
    let folder = folder_with_best(5.0);
    let mut first = open(&folder);
    let second = open(&folder);

    first.offer_best("points", 900.0);
    assert_eq!(play(second, 30.0), "");
    assert_eq!(play(first, 20.0), "");

    let saves = open(&folder);
    assert_eq!(saves.best("rows"), 30.0);
    assert_eq!(saves.best("points"), 900.0);
    assert_eq!(rows_of_run(&folder, "best-rows.json"), 30);
    assert_eq!(rows_of_run(&folder, "last-run.json"), 20);
}

#[test]
fn two_copies_of_a_game_keep_each_others_settings() {
    let folder = TempDir::new().unwrap();
    let mut first = open(&folder);
    let mut second = open(&folder);
    let jump = ("Jump".to_owned(), vec![Control::KeyJ]);
    let duck = ("Duck".to_owned(), vec![Control::KeyK]);

    first.settings.controls.extend([jump.clone()]);
    first.settings.picture_offset_ms = 30;
    first.settings.music_volume = 10;
    first.close();
    second.settings.controls.extend([duck.clone()]);
    second.settings.music_volume = 20;
    second.close();

    let expected = Settings {
        controls: [jump, duck].into(),
        picture_offset_ms: 30,
        music_volume: 20,
        ..Settings::default()
    };
    assert_eq!(open(&folder).settings, expected);
}

#[test]
fn a_running_copy_takes_in_anothers_changes_and_resets_but_not_its_full_screen() {
    let folder = TempDir::new().unwrap();
    let mut first = open(&folder);
    let mut second = open(&folder);

    let controls = &mut first.settings.controls;
    controls.insert("Jump".into(), vec![Control::KeyJ]);
    first.settings.full_screen = true;
    sync(&mut first);
    sync(&mut second);
    assert!(second.take_outside_change());
    assert_eq!(second.settings.controls, first.settings.controls);
    assert!(!second.settings.full_screen);

    second.settings.controls.clear();
    sync(&mut second);
    sync(&mut first);
    assert!(first.settings.controls.is_empty());
    assert!(open(&folder).settings.full_screen);
}

#[test]
fn a_setting_that_is_changed_back_during_a_sync_is_stored_as_it_ends() {
    let folder = TempDir::new().unwrap();
    let mut saves = open(&folder);

    saves.settings.music_volume = 50;
    saves.store();
    saves.settings.music_volume = 100;
    saves.close();

    assert_eq!(open(&folder).settings.music_volume, 100);
}

#[test]
fn a_running_copy_learns_of_anothers_best() {
    let folder = folder_with_best(5.0);
    let mut saves = open(&folder);

    assert_eq!(play(open(&folder), 30.0), "");
    sync(&mut saves);

    assert_eq!(saves.best("rows"), 30.0);
}

#[test]
fn a_failed_write_of_the_settings_is_told_once_for_each_change_and_tried_again() {
    let folder = TempDir::new().unwrap();
    let mut saves = open(&folder);
    // A folder stands where the temporary file should go.
    let obstacle = folder.path().join(".settings.toml.new");
    fs::create_dir(&obstacle).unwrap();

    for volume in [50, 40] {
        saves.settings.music_volume = volume;
        sync(&mut saves);
        sync(&mut saves);
        let troubles = saves.take_troubles();
        assert_eq!(troubles.len(), 1);
        assert_eq!(troubles[0].words, "Your settings cannot be saved.");
    }

    fs::remove_dir(&obstacle).unwrap();
    sync(&mut saves);
    assert_eq!(open(&folder).settings.music_volume, 40);
}

#[test]
fn closing_loses_no_trouble_where_there_is_no_thread_to_write() {
    let folder = TempDir::new().unwrap();
    let shelf = ReadOnly(Disk(folder.path().to_owned()));

    let saves = Saves::open_with(Some(Box::new(shelf)), None, Writer::Inline);

    assert!(play(saves, 50.0).contains("permission denied"));
}

#[test]
fn a_songs_tempo_that_is_no_number_counts_as_damage() {
    let folder = TempDir::new().unwrap();
    let text = "format = 1\n[songs.a]\ntitle = ''\nbpm = nan\noffset_seconds = 0.0\nshifted_ms = 0";
    fs::write(folder.path().join(SETTINGS), text).unwrap();

    assert!(take_details(&mut open(&folder)).contains("NaN is not a finite number"));
}

#[test]
fn eight_copies_that_save_at_once_keep_the_highest_best() {
    let folder = folder_with_best(30.0);

    std::thread::scope(|scope| {
        for rows in 40..=47 {
            let saves = open(&folder);
            scope.spawn(move || play(saves, f64::from(rows)));
        }
    });

    assert_eq!(open(&folder).best("rows"), 47.0);
}

#[test]
fn a_damaged_file_is_set_aside_and_loses_no_best() {
    let names = [
        "bests.toml",
        "bests-copy.toml",
        "settings.toml",
        "last-run.json",
    ];
    // Empty, not text, and cut short.
    let damages: [&[u8]; 3] = [b"", b"\0\0\0\xff", b"format = 1\n[bests\n"];
    for name in names {
        for damage in damages {
            let folder = folder_with_best(42.0);
            fs::write(folder.path().join(name), damage).unwrap();

            let notices = play(open(&folder), 7.0);

            let new_name = format!("{name}.damaged-1");
            assert!(notices.contains(&format!("set aside as {new_name}")));
            assert_eq!(fs::read(folder.path().join(new_name)).unwrap(), damage);
            assert_eq!(open(&folder).best("rows"), 42.0);
        }
    }
}

#[test]
fn a_file_from_a_later_version_is_left_as_it_is() {
    let folder = folder_with_best(1.0);
    let later_files = [
        ("bests.toml", "format = 2"),
        ("settings.toml", "format = 2"),
        ("best-rows.json", r#"{"format":2}"#),
    ];
    for (name, text) in later_files {
        fs::write(folder.path().join(name), text).unwrap();
    }

    let mut saves = open(&folder);
    saves.settings.reduced_motion = true;
    let notices = play(saves, 9.0);

    assert!(notices.contains("from a later version"));
    for (name, text) in later_files {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text);
    }
}

#[test]
fn what_a_kill_in_mid_write_leaves_does_no_harm() {
    let folder = folder_with_best(42.0);
    let half_written = folder.path().join(".bests.toml.new");
    fs::write(half_written, "format = 1\n[bests]\nro").unwrap();

    assert_eq!(open(&folder).best("rows"), 42.0);
    assert_eq!(play(open(&folder), 43.0), "");
    assert_eq!(open(&folder).best("rows"), 43.0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_loses_no_earlier_best() {
    let folder = folder_with_best(42.0);
    let mut saves = open(&folder);
    // A write to /dev/full fails as on a full disk. The failed write then removes the link.
    for name in [".bests.toml.new", ".bests-copy.toml.new"] {
        std::os::unix::fs::symlink("/dev/full", folder.path().join(name)).unwrap();
    }

    saves.offer_best("rows", 50.0);
    sync(&mut saves);

    assert!(take_details(&mut saves).contains("No space left"));
    assert_eq!(saves.best("rows"), 50.0);
    assert_eq!(open(&folder).best("rows"), 42.0);

    // There is room again by the time the game closes.
    saves.close();
    assert_eq!(open(&folder).best("rows"), 50.0);
}

/// A folder that refuses every change. Real permissions would not stop a test that runs as root.
struct ReadOnly(Disk);

impl Shelf for ReadOnly {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        self.0.read(name)
    }

    fn write(&self, _: &str, _: &str) -> io::Result<()> {
        Err(io::ErrorKind::PermissionDenied.into())
    }

    fn rename(&self, _: &str, _: &str) -> io::Result<()> {
        Err(io::ErrorKind::PermissionDenied.into())
    }

    fn lock(&self) -> io::Result<Box<dyn std::any::Any>> {
        Err(io::ErrorKind::PermissionDenied.into())
    }

    fn locate(&self, name: &str) -> String {
        self.0.locate(name)
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_still_read_and_the_player_is_told() {
    let folder = folder_with_best(42.0);
    let shelf = ReadOnly(Disk(folder.path().to_owned()));

    let saves = Saves::open(Some(Box::new(shelf)), None);

    assert_eq!(saves.best("rows"), 42.0);
    assert!(play(saves, 50.0).contains("permission denied"));
}

#[test]
fn the_player_is_told_of_a_folder_that_cannot_be_made() {
    let folder = folder_with_best(42.0);
    let below_a_file = folder.path().join("bests.toml/below-a-file");

    let notices = play(open(below_a_file), 1.0);

    assert!(notices.contains("Nothing can be saved in"));
}

#[test]
fn a_game_with_an_id_copies_the_saves_from_before_it_once_and_leaves_them() {
    let before_id = folder_with_best(5.0);
    let own = TempDir::new().unwrap();
    let copy = || copy_once(&Disk(before_id.path().into()), &Disk(own.path().into())).unwrap();

    copy();
    assert_eq!(open(&own).best("rows"), 5.0);
    assert_eq!(rows_of_run(&own, "best-rows.json"), 5);

    // Another game of the same name plays on there.
    play(open(&before_id), 9.0);
    fs::remove_file(own.path().join("bests.toml")).unwrap();
    copy();
    assert_eq!(open(&own).best("rows"), 5.0);
    play(open(&own), 20.0);
    assert_eq!(open(&before_id).best("rows"), 9.0);
}

/// Storage that is full while it holds the last run.
struct Crowded(Disk);

impl Shelf for Crowded {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        self.0.read(name)
    }

    fn write(&self, name: &str, text: &str) -> io::Result<()> {
        match self.read("last-run.json")? {
            Some(_) => Err(io::ErrorKind::StorageFull.into()),
            None => self.0.write(name, text),
        }
    }

    fn drop_a_recording(&self) -> Option<String> {
        fs::remove_file(self.0.0.join("last-run.json")).ok()?;
        Some("last-run.json".into())
    }

    fn rename(&self, name: &str, to: &str) -> io::Result<()> {
        self.0.rename(name, to)
    }

    fn lock(&self) -> io::Result<Box<dyn std::any::Any>> {
        self.0.lock()
    }

    fn locate(&self, name: &str) -> String {
        name.to_owned()
    }
}

#[test]
fn in_full_storage_a_recording_gives_way_to_a_best_and_the_player_is_told() {
    let folder = folder_with_best(42.0);
    let shelf = Crowded(Disk(folder.path().to_owned()));

    let notices = play(Saves::open(Some(Box::new(shelf)), None), 50.0);

    assert_eq!(open(&folder).best("rows"), 50.0);
    assert!(
        notices.contains("so last-run.json was removed"),
        "{notices}"
    );
}
