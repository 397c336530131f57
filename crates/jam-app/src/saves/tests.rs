use super::*;
use crate::native::Disk;
use jam_sim::Control;
use std::path::Path;
use std::{fs, io};
use tempfile::TempDir;

fn open(folder: impl AsRef<Path>) -> Saves {
    Saves::open(Some(Box::new(Disk(folder.as_ref().to_owned()))))
}

fn replay() -> Replay {
    Replay::open(
        "format-1.json",
        include_bytes!("format-1/last-run.json"),
        "lemmings",
    )
    .unwrap()
}

/// Sets a best and ends a run. Returns what the player is told.
fn play(mut saves: Saves, best: f64) -> String {
    saves.offer_best("rows", best);
    saves.keep_run(|| Replay {
        shown_from: best as u64,
        ..replay()
    });
    saves.close();
    saves.take_notices().join("\n")
}

fn with_best(best: f64) -> TempDir {
    let folder = TempDir::new().unwrap();
    assert_eq!(play(open(&folder), best), "");
    folder
}

#[test]
fn the_files_of_format_1_open_whole() {
    let mut saves = open(concat!(env!("CARGO_MANIFEST_DIR"), "/src/saves/format-1"));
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
    };
    assert_eq!(
        (&saves.settings, saves.best("rows"), saves.best("height")),
        (&expected, 42.0, 18.5)
    );
    assert_eq!(saves.take_notices(), [""; 0]);
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(
        json(&replay().encode().unwrap()),
        json(include_str!("format-1/last-run.json"))
    );
}

#[test]
fn settings_saved_by_another_editor_open_like_clean_ones() {
    let folder = TempDir::new().unwrap();
    fs::write(
        folder.path().join(SETTINGS),
        "\u{feff}# Mine\r\nformat = 1\r\n  music_volume=40 # quiet\r\n",
    )
    .unwrap();
    assert_eq!(
        open(&folder).settings,
        Settings {
            music_volume: 40,
            ..Settings::default()
        }
    );
}

#[test]
fn two_copies_of_a_game_keep_the_higher_best_and_its_run() {
    let folder = with_best(5.0);
    let [mut first, second] = [open(&folder), open(&folder)];
    first.offer_best("points", 900.0);
    assert_eq!([play(second, 30.0), play(first, 20.0)], ["", ""]);
    assert_eq!(
        ["rows", "points"].map(|name| open(&folder).best(name)),
        [30.0, 900.0]
    );
    let run = |name| {
        Replay::open(
            name,
            &fs::read(folder.path().join(name)).unwrap(),
            "lemmings",
        )
        .unwrap()
        .shown_from
    };
    assert_eq!(["best-rows.json", "last-run.json"].map(run), [30, 20]);

    std::thread::scope(|scope| {
        (40..48).for_each(|best| {
            _ = scope.spawn({
                let saves = open(&folder);
                move || play(saves, best.into())
            })
        })
    });
    assert_eq!(open(&folder).best("rows"), 47.0);
}

#[test]
fn a_damaged_file_is_set_aside_and_loses_no_best() {
    for name in [
        "bests.toml",
        "bests-copy.toml",
        "settings.toml",
        "last-run.json",
    ] {
        for damage in [&b""[..], b"\0\0\0\xff", b"format = 1\n[bests\n"] {
            let folder = with_best(42.0);
            fs::write(folder.path().join(name), damage).unwrap();
            assert!(play(open(&folder), 7.0).contains(&format!("set aside as {name}.damaged-1")));
            assert_eq!(
                fs::read(folder.path().join(format!("{name}.damaged-1"))).unwrap(),
                damage
            );
            assert_eq!(open(&folder).best("rows"), 42.0);
        }
    }
}

#[test]
fn a_file_from_a_later_version_is_left_as_it_is() {
    let folder = with_best(1.0);
    let later = [
        ("bests.toml", "format = 2"),
        ("settings.toml", "format = 2"),
        ("best-rows.json", r#"{"format":2}"#),
    ];
    later
        .iter()
        .for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let mut saves = open(&folder);
    saves.settings.reduced_motion = true;
    assert!(play(saves, 9.0).contains("from a later version"));
    later.iter().for_each(|(name, text)| {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), *text)
    });
}

#[test]
fn what_a_kill_in_mid_write_leaves_does_no_harm() {
    let folder = with_best(42.0);
    fs::write(
        folder.path().join(".bests.toml.new"),
        "format = 1\n[bests]\nro",
    )
    .unwrap();
    assert_eq!(open(&folder).best("rows"), 42.0);
    assert_eq!(
        (play(open(&folder), 43.0), open(&folder).best("rows")),
        (String::new(), 43.0)
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_loses_no_earlier_best() {
    let folder = with_best(42.0);
    let mut saves = open(&folder);
    for name in [".bests.toml.new", ".bests-copy.toml.new"] {
        std::os::unix::fs::symlink("/dev/full", folder.path().join(name)).unwrap();
    }
    saves.offer_best("rows", 50.0);
    saves.store();
    jam_desk::wait_for("the notice", || {
        saves.take_notices().concat().contains("No space left")
    });
    assert_eq!(
        (saves.best("rows"), open(&folder).best("rows")),
        (50.0, 42.0)
    );
    // There is room again by the time the game closes.
    saves.close();
    assert_eq!(open(&folder).best("rows"), 50.0);
}

/// Permissions do not bind root, so the folder's refusal is made here.
struct ReadOnly(Disk);

impl Shelf for ReadOnly {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        self.0.read(name)
    }

    fn write(&self, _: &str, _: &str) -> io::Result<()> {
        Err(io::ErrorKind::PermissionDenied.into())
    }

    fn rename(&self, name: &str, _: &str) -> io::Result<()> {
        self.write(name, "")
    }

    fn lock(&self) -> io::Result<Box<dyn std::any::Any>> {
        self.write(".lock", "").map(|()| Box::new(()) as _)
    }

    fn locate(&self, name: &str) -> String {
        self.0.locate(name)
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_still_read_and_the_player_is_told() {
    let folder = with_best(42.0);
    let saves = Saves::open(Some(Box::new(ReadOnly(Disk(folder.path().to_owned())))));
    assert_eq!(saves.best("rows"), 42.0);
    assert!(play(saves, 50.0).contains("permission denied"));
    assert!(
        play(open(folder.path().join("bests.toml/below-a-file")), 1.0)
            .contains("Nothing can be saved in")
    );
}
