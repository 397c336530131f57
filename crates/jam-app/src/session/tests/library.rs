//! Songs that are listed, and loaded on demand.

use super::probe::{ASSETS_FOLDER, ClickTrack, SAMPLES_PER_BEAT};
use super::rig::{Rig, STEP};
use crate::flags::Flags;
use crate::input::Event;
use crate::load::SongFile;
use crate::{Assets, Game, Setup, Sim, View};
use jam_clock::Seconds;
use jam_draw::Canvas;
use jam_sim::{Control, Pad, SongState, StateHash, Tick};
use std::fs;
use std::path::{Path, PathBuf};

/// Down moves a cursor. A loads its song, which plays when it has arrived, and B unloads it.
#[derive(Default)]
pub struct Picker {
    cursor: usize,
    /// When each song arrived.
    arrivals: Vec<Seconds>,
}

impl Game for Picker {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        let assets = Assets::folder(ASSETS_FOLDER.with_borrow(PathBuf::clone));
        Setup::new("Picker")
            .assets(assets)
            .library("songs/")
            .own_library()
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        self.cursor += usize::from(tick.pressed(Pad::Down));
        let name = &tick.library()[self.cursor].name;
        if tick.pressed(Pad::A) {
            tick.load_song(name);
        }
        if tick.song_arrived(name) || tick.pressed(Pad::Up) {
            tick.music().play(name);
            self.arrivals.push(tick.time());
        }
        if tick.pressed(Pad::B) {
            tick.unload_song(name);
        }
    }

    fn draw(&self, _: &mut Canvas, _: &View) {}

    fn hash_state(&self, hash: &mut StateHash) {
        hash.add_floats(self.arrivals.iter().copied());
    }
}

const LOAD: Control = Control::Space;
const UNLOAD: Control = Control::KeyX;

pub fn write_clicks(path: &Path, seconds: u32) {
    let clicks = ClickTrack {
        seconds,
        samples_per_click: SAMPLES_PER_BEAT,
        level: 0.5,
    };
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    clicks.write(path);
}

/// Two manifests that share a file, and a file that has none.
fn write_songs(folder: &Path) {
    write_clicks(&folder.join("Anthem/beat.wav"), 64);
    write_clicks(&folder.join("bare.WAV"), 8);
    let layer = "bpm = 120\n[[layer]]\nname = 'beat'\nfile = 'beat.wav'";
    fs::write(folder.join("Anthem/song.toml"), layer).unwrap();
    let titled = format!("title = 'Anthem, short'\nartist = 'Clicks'\nbars = 1\n{layer}");
    fs::write(folder.join("Anthem/short.toml"), titled).unwrap();
    fs::write(folder.join("notes.toml"), "mood = 'happy'").unwrap();
}

fn rig() -> Rig {
    let folder = tempfile::TempDir::new().unwrap();
    write_songs(&folder.path().join("assets/songs"));
    Rig::of(Picker::default(), folder, Flags::default(), None, None)
}

pub fn titles(rig: &Rig) -> Vec<String> {
    let library = rig.session.game.context().library();
    library.iter().map(|song| song.title.clone()).collect()
}

fn state(rig: &Rig, index: usize) -> SongState {
    rig.session.game.context().library()[index].state.clone()
}

/// Loads the song under the cursor, and lets it play for a while.
fn load(rig: &mut Rig) {
    rig.tap(&[LOAD]);
    rig.work_until(|session| session.library.is_idle());
    rig.wait(1.0);
}

fn drop_folder(rig: &mut Rig, name: &str) {
    let path = rig.path(name);
    rig.send(Event::File(SongFile::on_disk(path)));
    rig.work_until(|session| session.library.is_idle());
    rig.wait(2.0 * STEP);
}

#[test]
fn songs_are_listed_without_their_audio_being_opened() {
    let folder = tempfile::TempDir::new().unwrap();
    let songs = folder.path().join("assets/songs");
    write_songs(&songs);
    for file in ["Anthem/beat.wav", "bare.WAV"] {
        fs::write(songs.join(file), "not audio").unwrap();
    }

    let mut rig = Rig::of(Picker::default(), folder, Flags::default(), None, None);

    assert_eq!(titles(&rig), ["Anthem, short", "Anthem", "bare"]);
    assert_eq!(rig.session.game.context().library()[0].artist, "Clicks");
    load(&mut rig);
    let SongState::Failed(cause) = state(&rig, 0) else {
        panic!("it has loaded");
    };
    assert!(
        cause.contains("songs/Anthem/beat.wav is damaged"),
        "{cause}"
    );
}

#[test]
fn each_kind_of_song_loads_plays_and_plays_on_when_unloaded() {
    let mut rig = rig();
    for index in 0..3 {
        assert_eq!(state(&rig, index), SongState::Unloaded);
        load(&mut rig);
        assert_eq!(state(&rig, index), SongState::Loaded);

        rig.tap(&[UNLOAD]);
        let unloaded_at = rig.now();
        rig.wait(2.0);

        assert_eq!(state(&rig, index), SongState::Unloaded);
        assert!(rig.clicks_since(unloaded_at).len() >= 4, "song {index}");
        if index < 2 {
            rig.tap(&[Control::ArrowDown]);
        }
    }
    assert_eq!(rig.session.shell.mistake, None);
}

#[test]
fn playing_a_song_that_is_not_loaded_is_explained() {
    let mut rig = rig();

    rig.tap(&[Control::ArrowUp]);

    let mistake = rig.session.shell.mistake.take().unwrap();
    assert!(
        mistake.contains("is not loaded. Call `load_song`"),
        "{mistake}"
    );
}

#[test]
fn a_players_folder_joins_the_list_and_is_remembered() {
    let mut rig = rig();
    write_clicks(&rig.path("mine/Zoë's tune.wav"), 8);
    write_clicks(&rig.path("mine/broken/stem.wav"), 1);
    fs::write(rig.path("mine/broken/song.toml"), "bmp = 1\n[[layer]]").unwrap();
    fs::create_dir(rig.path("empty")).unwrap();

    drop_folder(&mut rig, "mine");
    drop_folder(&mut rig, "empty");

    assert_eq!(titles(&rig)[3..], ["broken", "Zoë's tune"]);
    assert!(matches!(state(&rig, 3), SongState::Failed(cause) if cause.contains("song.toml:1")));
    assert!(rig.session.shell.notices()[0].contains("empty has no audio files"));

    let mut rig = rig.relaunch_as(Picker::default(), Flags::default(), None);
    rig.work_until(|session| session.library.is_idle());
    rig.tap(&[Control::ArrowDown; 4]);
    load(&mut rig);
    assert_eq!(state(&rig, 4), SongState::Loaded);
    assert!(!rig.clicks_since(Seconds(0.0)).is_empty());
}

#[test]
fn a_replay_is_exact_and_has_its_music_however_long_a_load_takes() {
    let mut rig = rig();
    write_clicks(&rig.path("mine/tune.wav"), 20);
    drop_folder(&mut rig, "mine");
    rig.tap(&[Control::ArrowDown; 3]);
    load(&mut rig);
    rig.wait(1.0);
    let clicks_in_game_time = |rig: &Rig| {
        let clicks = rig.clicks_since(Seconds(0.0));
        let times = clicks
            .iter()
            .map(|click| rig.session.transport.time_at(click.at));
        Vec::from_iter(times.map(Seconds::to_frames))
    };
    let expected_clicks = clicks_in_game_time(&rig);
    let expected_state = rig.session.game.state();
    let replay = rig.replay();

    // Time stood still for the load above. Here it runs, so the song is late.
    let flags = Flags {
        replay: Some("replay.json".into()),
        songs: Some(rig.path("mine")),
        ..Flags::default()
    };
    let mut rig = rig.relaunch_as(Picker::default(), flags, Some(replay));
    while !rig.session.is_over() {
        rig.wait(STEP);
        if rig.session.transport.runs_from().is_none() {
            rig.work_until(|session| session.library.is_idle());
        }
    }

    assert_eq!(rig.session.game.state(), expected_state);
    assert_eq!(clicks_in_game_time(&rig), expected_clicks);
    assert_eq!(expected_clicks.len(), 4);
}

#[test]
fn a_sim_has_each_song_in_the_next_tick() {
    let _assets = rig();
    let mut sim = Sim::new(Picker::default(), 1);
    sim.tap(Pad::A, Seconds(0.0));

    sim.step().step();

    assert_eq!(sim.context().playing(), Some("songs/Anthem/short.toml"));
}

#[test]
fn a_song_that_is_added_while_the_game_runs_is_listed() {
    let mut rig = rig();
    load(&mut rig);

    write_clicks(&rig.path("assets/songs/new.wav"), 1);
    rig.wait_for_reload();

    assert_eq!(titles(&rig)[3], "new");
    assert_eq!(state(&rig, 0), SongState::Loaded);
}
