//! Checks that today's game still reads the files that its release wrote.

use crate::launch::{Launch, Running};
use crate::log;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use toml::Table;

/// The events that the release logged. Kinds that came later are left out of a comparison.
const RELEASED_EVENTS: [&str; 11] = [
    "layer", "speed", "pause", "resume", "end", "press", "row", "parade", "over", "split", "stop",
];
const FORMATS: [&str; 2] = ["format-1", "format-2"];
const SETTINGS: &str = "settings.toml";
const BESTS: &str = "bests.toml";

/// A game, and its folders in `fixtures`.
#[derive(Clone, Copy)]
pub struct Released {
    /// The path of today's game.
    pub program: &'static str,
    /// The name of its folder of fixtures.
    pub name: &'static str,
}

impl Released {
    /// Replays each `NAME.json`, and compares the log with `NAME.jsonl`. Returns how many there are.
    pub fn assert_recordings_play_alike(self) -> usize {
        let mut count = 0;
        let folders = FORMATS.map(|format| fs::read_dir(self.folder_of(format)).unwrap());
        for entry in folders.into_iter().flatten() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|ending| ending == "json") {
                self.assert_recording_plays_alike(&path);
                count += 1;
            }
        }
        count
    }

    fn assert_recording_plays_alike(self, recording: &Path) {
        let name = recording.display();
        let replay = Launch::new(self.program, "--headless --fps 10")
            .path("--replay", recording)
            .run();
        let expected = fs::read_to_string(recording.with_extension("jsonl")).unwrap();
        let expected = log::parse(expected.lines());
        let mut events = log::parse(replay.read("log.jsonl").lines());
        events.retain(is_of_a_released_kind);

        for (index, (event, expected)) in events.iter().zip(&expected).enumerate() {
            assert_eq!(event, expected, "{name}: line {} differs", index + 1);
        }
        assert_eq!(events.len(), expected.len(), "{name}: the number of events");
        // A warning, such as that the rules have changed, would be a broken promise too.
        assert_eq!(replay.read("stderr"), "", "{name}");
    }

    /// Runs the game headless with the release's settings and bests, and with further `flags`.
    /// It must have no complaint, and must write every best back.
    #[track_caller]
    pub fn run_with_saves(self, flags: &str) -> Running {
        let launch = Launch::new(self.program, &format!("--headless {flags}"));
        let game = self.give_saves(launch).run();

        assert_eq!(game.read("stderr"), "");
        // The game was given no copy of the bests, so this one is what it has read.
        let copy: Table = game.read("data/bests-copy.toml").parse().unwrap();
        assert_eq!(copy, self.table(BESTS));
        game
    }

    /// Makes the game write the release's settings back, and checks that each is still there.
    #[cfg(target_os = "linux")]
    pub fn assert_settings_survive_a_change(self) {
        use crate::{Desk, Key, wait_for};

        let desk = Desk::new(48_000);
        let launch = desk.launch(self.program, "--size 320x180");
        let mut game = self.give_saves(launch).start();
        game.wait_for("layer", 1);
        desk.focus(desk.window());
        desk.tap(Key::F11);
        wait_for("full screen", || desk.picture().size != [320, 180]);
        desk.tap_with_alt(Key::F4);
        game.finish();

        let mut expected = self.table(SETTINGS);
        expected["full_screen"] = true.into();
        let written: Table = game.read("data/settings.toml").parse().unwrap();
        for (key, value) in &expected {
            assert_eq!(written.get(key), Some(value), "{key}");
        }
    }

    fn give_saves(self, launch: Launch) -> Launch {
        launch
            .saved_file(self.folder().join(SETTINGS))
            .saved_file(self.folder().join(BESTS))
    }

    fn table(self, file: &str) -> Table {
        let text = fs::read_to_string(self.folder().join(file)).unwrap();
        text.parse().unwrap()
    }

    /// The folder with the settings and the bests, which have only one format.
    fn folder(self) -> PathBuf {
        self.folder_of("format-1")
    }

    fn folder_of(self, format: &str) -> PathBuf {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
        fixtures.join(format).join(self.name)
    }
}

fn is_of_a_released_kind(event: &Value) -> bool {
    RELEASED_EVENTS.iter().any(|&name| event["event"] == name)
}
