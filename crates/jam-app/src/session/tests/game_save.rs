//! A game's own save: keeping it, replaying with it, and losing nothing of it.

use super::rig::Rig;
use crate::flags::Flags;
use crate::native::Disk;
use crate::saves::Saves;
use crate::{Game, Setup, Sim};
use jam_sim::{Control, Hands, Pad, SaveData, SaveType, StoredSave, Tick};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::fs;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Progress {
    unlocked: u32,
    name: String,
    fastest: f32,
}

/// Version 1 counted the levels that were won.
#[derive(Default, Serialize, Deserialize)]
struct ProgressOfVersion1 {
    won: u32,
}

impl SaveData for Progress {
    const VERSION: u32 = 2;

    fn migrate(old: &StoredSave) -> Result<Self, String> {
        let old: ProgressOfVersion1 = old.read()?;
        Ok(Self {
            unlocked: old.won + 1,
            ..Self::default()
        })
    }
}

/// A unlocks a level, and B tries to store a number that JSON has no place for.
#[derive(Default)]
struct Campaign {
    first_level: u32,
    progress: Progress,
}

impl Game for Campaign {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        let bot = |_: &Self, hands: &mut Hands<Pad>| hands.tap(Pad::A);
        Setup::new("Campaign").save::<Progress>().bot(bot)
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        if tick.is_first() {
            self.first_level = tick.save::<Progress>().unlocked;
        }
        if tick.pressed(Pad::A) {
            tick.change_save(|save: &mut Progress| save.unlocked += 1);
        }
        if tick.pressed(Pad::B) {
            tick.change_save(|save: &mut Progress| save.fastest = f32::INFINITY);
        }
        self.progress = Progress::clone(&tick.save());
    }
}

fn relaunch(rig: Rig) -> Rig {
    rig.relaunch_as(Campaign::default(), Flags::default(), None)
}

fn game(rig: &Rig) -> &Campaign {
    rig.game_as()
}

/// A second launch, after one that has unlocked two levels.
fn with_two_unlocked() -> Rig {
    let mut rig = Rig::with_files(Campaign::default(), &[]);
    rig.tap(&[Control::Space, Control::Space]);
    relaunch(rig)
}

/// A launch that finds this in both files.
fn with_stored(version: u32, data: Value) -> Rig {
    let rig = Rig::with_files(Campaign::default(), &[]);
    let file = json!({"format": 1, "revision": 7, "save": {"version": version, "data": data}});
    fs::create_dir_all(rig.path("data")).unwrap();
    for name in ["data/save.json", "data/save-copy.json"] {
        fs::write(rig.path(name), file.to_string()).unwrap();
    }
    relaunch(rig)
}

fn stored_data(rig: &Rig, name: &str) -> Value {
    let file: Value =
        serde_json::from_slice(&fs::read(rig.path("data").join(name)).unwrap()).unwrap();
    file["save"]["data"].clone()
}

#[test]
fn what_the_rules_save_is_there_in_the_first_tick_of_the_next_launch() {
    assert_eq!(game(&with_two_unlocked()).first_level, 2);
}

#[test]
fn a_replay_reads_the_save_that_was_recorded_and_writes_nothing() {
    let mut rig = with_two_unlocked();
    rig.tap(&[Control::Space]);

    let mut replayed = rig.replay_with(Campaign::default());
    assert_eq!(game(&replayed).first_level, 2);
    assert_eq!(game(&replayed).progress.unlocked, 3);

    fs::remove_dir_all(replayed.path("data")).unwrap();
    replayed.session.close();
    assert!(!replayed.path("data").exists());
}

#[test]
fn a_bot_starts_as_a_new_player_and_writes_nothing() {
    let autoplay = Flags {
        autoplay: true,
        ..Flags::default()
    };

    let rig = with_two_unlocked().relaunch_as(Campaign::default(), autoplay, None);

    assert_eq!(game(&rig).first_level, 0);
    assert!(game(&rig).progress.unlocked > 2);
    assert_eq!(game(&relaunch(rig)).first_level, 2);
}

#[test]
fn either_file_can_be_damaged_or_lost_and_is_made_good() {
    for name in ["save.json", "save-copy.json"] {
        let mut rig = with_two_unlocked();
        rig.session.close();
        fs::write(rig.path("data").join(name), "{\"format\":1,\"rev").unwrap();

        let mut rig = relaunch(rig);
        rig.session.close();

        assert_eq!(game(&rig).first_level, 2);
        assert_eq!(stored_data(&rig, name)["unlocked"], 2);
        assert!(rig.path(&format!("data/{name}.damaged-1")).exists());
    }
}

#[test]
fn an_old_version_is_migrated_and_kept() {
    let mut rig = with_stored(1, json!({"won": 4}));
    assert_eq!(game(&rig).first_level, 5);

    rig.tap(&[Control::Space]);
    let rig = relaunch(rig);

    assert_eq!(game(&rig).first_level, 6);
    assert_eq!(stored_data(&rig, "save-version-1.json"), json!({"won": 4}));
}

#[test]
fn a_missing_field_takes_its_default_and_an_unknown_one_stays() {
    let mut rig = with_stored(2, json!({"unlocked": 3, "hats": ["red"]}));

    rig.tap(&[Control::Space]);
    rig.session.close();

    assert_eq!(
        stored_data(&rig, "save.json"),
        json!({"unlocked": 4, "hats": ["red"]})
    );
}

#[test]
fn a_later_versions_save_is_left_as_it_is_and_the_player_is_told() {
    let mut rig = with_stored(3, json!({"worlds": 9}));

    rig.tap(&[Control::Space]);
    rig.session.close();

    assert_eq!(game(&rig).progress.unlocked, 1);
    assert_eq!(stored_data(&rig, "save.json"), json!({"worlds": 9}));
    assert!(rig.session.shell.notices()[0].contains("newer version"));
}

#[test]
fn a_save_that_does_not_fit_its_type_is_set_aside_whole() {
    let rig = with_stored(2, json!({"unlocked": "all"}));

    assert_eq!(game(&rig).first_level, 0);
    assert_eq!(
        stored_data(&rig, "save.json.damaged-1"),
        json!({"unlocked": "all"})
    );
}

#[test]
fn a_change_that_could_not_be_read_back_is_refused() {
    let mut rig = with_two_unlocked();

    rig.tap(&[Control::KeyX]);

    assert!(rig.mistake().ends_with("Is a number NaN or infinite?"));
    assert_eq!(game(&relaunch(rig)).progress.unlocked, 2);
}

#[test]
fn two_copies_of_a_game_keep_each_others_changes_and_a_replay_follows() {
    let mut rig = with_two_unlocked();
    let disk = Box::new(Disk(rig.path("data")));
    let mut other = Saves::open(Some(disk), Some(SaveType::of::<Progress>()));
    let renamed = Progress {
        name: "Ada".into(),
        ..game(&rig).progress.clone()
    };

    rig.tap(&[Control::Space]);
    rig.sync_saves();
    other.change_game_save(StoredSave::of(&renamed).unwrap());
    other.close();
    rig.sync_saves();

    let both = Progress {
        unlocked: 3,
        ..renamed
    };
    assert_eq!(game(&rig).progress, both);
    assert_eq!(game(&rig.replay_with(Campaign::default())).progress, both);
}

#[test]
fn a_sim_starts_from_any_save() {
    let save = Progress {
        unlocked: 7,
        ..Progress::default()
    };

    let mut sim = Sim::new(Campaign::default(), 1).with_save(&save);

    assert_eq!(sim.step().game().first_level, 7);
}
