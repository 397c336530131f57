//! A game's own files: reading them, reloading them, and what a recording knows of them.

use super::rig::{Rig, test_assets};
use crate::{Game, Setup};
use jam_sim::{Data, FromFile, Pad, Tick, Tuning};
use serde::Deserialize;
use std::error::Error;
use std::fs;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Level {
    width: u32,
}

/// A file whose lines are the paths of other files, from its own folder.
struct Book(String);

impl FromFile for Book {
    fn from_file(data: &Data, path: &str) -> Result<Self, Box<dyn Error>> {
        let mut pages = String::new();
        for line in data.text(path)?.lines() {
            let page = format!("{path}/../{line}");
            if line.ends_with(".book") {
                pages += &data.load::<Self>(page)?.0;
            } else {
                pages += &data.text(page)?;
            }
        }
        Ok(Self(pages))
    }
}

/// It reads the first level and the book in every tick.
#[derive(Default)]
struct Reader {
    width: Option<u32>,
    story: Option<String>,
    reloads: u32,
}

impl Game for Reader {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Reader").assets(test_assets())
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        let data = tick.data();
        let first = &data.list("levels")[0];
        self.width = data.toml::<Level>(first).ok().map(|level| level.width);
        self.story = data
            .load::<Book>("story/all.book")
            .ok()
            .map(|book| book.0.clone());
        self.reloads += u32::from(tick.has_new_data());
    }
}

fn reader() -> Rig {
    let files = [
        ("levels/level-10.toml", "width = 10"),
        ("levels/Level-2.toml", "width = 2"),
        ("story/all.book", "one.txt\r\n..\\two.txt\r\n"),
        ("story/one.txt", "\u{feff}Once\r\n"),
        ("two.txt", "upon"),
        ("unread.json", "{\n\"width\": true }"),
        ("source/notes.txt", "secret"),
    ];
    Rig::with_files(Reader::default(), &files)
}

fn game(rig: &Rig) -> &Reader {
    rig.game_as()
}

#[test]
fn files_are_listed_as_people_count_and_read_as_windows_saves_them() {
    let rig = reader();

    assert_eq!(game(&rig).width, Some(2));
    assert_eq!(game(&rig).story.as_deref(), Some("Once\nupon"));
    let data = rig.session.game.context().data();
    assert_eq!(
        *data.list("levels/"),
        ["levels/Level-2.toml", "levels/level-10.toml"]
    );
    assert_eq!(data.list("").len(), 6);
    assert_eq!(
        *data.bytes("Story/ONE.txt").unwrap(),
        *b"\xef\xbb\xbfOnce\r\n"
    );
    assert_eq!(rig.mistake(), "");
}

#[test]
fn an_error_names_the_file_and_the_line_and_is_shown() {
    let mut rig = reader();
    let data = rig.session.game.context().data();
    let error_of = |path| data.json::<Level>(path).err().unwrap().to_string();

    let wrong_type = "unread.json:2: invalid type: boolean `true`, expected u32";
    assert_eq!(error_of("unread.json"), wrong_type);
    let misspelt = r#"no file is named "unraed.json". Did you mean "unread.json"?"#;
    assert_eq!(error_of("unraed.json"), misspelt);

    rig.wait(0.05);
    assert_eq!(rig.mistake(), wrong_type);
}

#[test]
fn nothing_is_read_from_a_source_folder_or_from_outside_the_assets() {
    let rig = reader();
    fs::write(rig.path("outside.txt"), "secret").unwrap();
    let absolute = rig.path("outside.txt").display().to_string();
    let data = rig.session.game.context().data();

    for path in ["source/notes.txt", "../outside.txt", &absolute] {
        assert!(!data.has(path), "{path}");
        assert!(data.text(path).is_err(), "{path}");
    }
}

#[test]
fn a_saved_file_is_read_again_and_a_broken_one_keeps_the_last_good() {
    let mut rig = reader();

    rig.save_asset("levels/Level-2.toml", "width = 22");
    assert_eq!(game(&rig).width, Some(22));
    assert_eq!(game(&rig).reloads, 1);

    rig.save_asset("levels/Level-2.toml", "\nwidht = 3");
    assert!(
        rig.mistake()
            .starts_with("levels/Level-2.toml:2: unknown field `widht`")
    );
    assert_eq!(game(&rig).width, Some(22));

    rig.save_asset("levels/level-1.toml", "width = 1");
    assert_eq!(game(&rig).width, Some(1));
    assert_eq!(rig.mistake(), "");
}

#[test]
fn a_file_is_parsed_again_only_when_one_that_it_names_is_saved() {
    let mut rig = reader();
    let book = |rig: &Rig| {
        let data = rig.session.game.context().data();
        data.load::<Book>("story/all.book").unwrap()
    };
    let first = book(&rig);

    rig.save_asset("unread.json", "{}");
    assert!(std::sync::Arc::ptr_eq(&first, &book(&rig)));
    assert_eq!(game(&rig).reloads, 0);

    rig.save_asset("two.txt", "more");
    assert_eq!(game(&rig).story.as_deref(), Some("Once\nmore"));
}

#[test]
fn a_file_that_names_itself_is_an_error() {
    let mut rig = reader();

    rig.save_asset("story/all.book", "all.book");

    assert_eq!(rig.mistake(), "story/all.book leads back to itself.");
}

#[test]
fn a_replay_warns_only_of_a_change_to_what_the_rules_read() {
    let notices_after = |name: &str, text: &str| {
        let rig = reader();
        fs::write(rig.path("assets").join(name), text).unwrap();
        let replayed = rig.replay_with(Reader::default());
        replayed.session.shell.notices().join(" ")
    };

    assert_eq!(notices_after("unread.json", "{}"), "");
    assert_eq!(notices_after("story/one.txt", "Once\n"), "");
    assert_eq!(
        notices_after("two.txt", "other"),
        "two.txt has changed since this was recorded, so the outcome may differ."
    );
    assert!(notices_after("levels/level-3.toml", "").starts_with("levels/ has changed"));
}

#[derive(Deserialize)]
struct Hero {
    speed: u32,
}

#[derive(Deserialize)]
struct Enemy {
    speed: u32,
}

impl Tuning for Hero {}
impl Tuning for Enemy {}

#[derive(Default)]
struct Tuned {
    speeds: [u32; 2],
}

impl Game for Tuned {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Tuned")
            .assets(test_assets())
            .tuning::<Hero>("hero.toml")
            .tuning::<Enemy>("old-enemy.toml")
            .tuning::<Enemy>("enemy.toml")
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        self.speeds = [tick.tuning::<Hero>().speed, tick.tuning::<Enemy>().speed];
    }
}

#[test]
fn several_tunings_reload_and_replay_and_one_that_is_replaced_is_named() {
    let files = [("hero.toml", "speed = 1"), ("enemy.toml", "speed = 2")];
    let mut rig = Rig::with_files(Tuned::default(), &files);
    assert_eq!(rig.game_as::<Tuned>().speeds, [1, 2]);
    let warning = rig.session.shell.reported()[0];
    assert!(warning.starts_with("warning: old-enemy.toml is not used"));

    rig.save_asset("enemy.toml", "speed = 30");
    assert_eq!(rig.game_as::<Tuned>().speeds, [1, 30]);

    fs::write(rig.path("assets/enemy.toml"), "speed = 99").unwrap();
    let replayed = rig.replay_with(Tuned::default());
    assert_eq!(replayed.game_as::<Tuned>().speeds, [1, 30]);
}
