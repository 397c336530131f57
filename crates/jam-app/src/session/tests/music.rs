//! What the session does for the music: telling the rules the lead, and skipping into a replay.

use super::fake_audio::FakeDevice;
use super::probe::{ASSETS_FOLDER, ClickTrack, write_assets};
use super::rig::Rig;
use crate::flags::Flags;
use crate::saves::Replay;
use crate::session::{HostParts, Launcher, Session};
use crate::{Assets, Game, Setup, View};
use jam_clock::{Beats, Frames, Seconds};
use jam_draw::Canvas;
use jam_mixer::{Mixer, Renderer};
use jam_sim::{Pad, Tick};
use std::cell::RefCell;
use std::fs;
use std::path::PathBuf;
use std::rc::Rc;
use tempfile::TempDir;

#[test]
fn the_rules_are_told_how_far_ahead_the_mixer_is() {
    let rig = Rig::new();

    // The fake device needs 50 ms, and a step of 10 ms leaves the rules a little behind.
    assert_eq!(rig.session.game.context().lead(), Seconds(0.06));
}

/// The level of the looping sound.
const HUM: f32 = 0.0625;
/// When the run of [`Busy`] begins, in seconds.
const RUN_BEGINS: f64 = 100.0;

/// A game that gives 24,000 cues on its title screen, where it also starts a hum.
struct Busy;

impl Game for Busy {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        let folder = ASSETS_FOLDER.with_borrow(PathBuf::clone);
        Setup::new("Busy")
            .assets(Assets::folder(folder))
            .song("song.toml")
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        if tick.is_first() {
            tick.play("hum").volume(4.0);
            tick.play("water").at(Beats(2.0 * RUN_BEGINS + 0.5));
        }
        if tick.time() < Seconds(RUN_BEGINS - 2.0) {
            tick.adjust("hum");
            tick.play("water");
            let is_on = tick.beat().0 > 100.0;
            tick.music().layer("beat", is_on);
        }
    }

    fn draw(&self, _: &mut Canvas, _: &View) {}
}

/// Starts `game`, and returns once it has loaded.
pub fn launch(game: impl Game, replay: Option<Replay>) -> (Session, Renderer) {
    let (mixer, renderer) = Mixer::new();
    let parts = HostParts {
        flags: Flags {
            replay: replay.as_ref().map(|_| "run.json".into()),
            autoplay: replay.is_none(),
            ..Flags::default()
        },
        audio: Box::new(Rc::new(RefCell::new(FakeDevice::new(mixer)))),
        shelf: None,
        write_log: Box::new(|_| Ok(())),
        replay,
        song: None,
        surroundings: Default::default(),
        entropy: 1,
    };
    let mut session = Session::new(Launcher::new(game), parts).unwrap();
    jam_desk::wait_for("loading", || {
        session.step(Seconds(0.0), []).unwrap();
        !session.is_loading()
    });
    (session, renderer)
}

#[test]
fn a_replay_that_skips_far_ahead_has_its_music_its_loops_and_its_scheduled_sounds() {
    let folder = TempDir::new().unwrap();
    let assets = folder.path().join("assets");
    write_assets(&assets);
    let hum = ClickTrack {
        seconds: 1,
        samples_per_click: 1,
        level: HUM,
    };
    hum.write(&assets.join("hum.wav"));
    fs::write(assets.join("sounds.toml"), "hum = { looping = true }").unwrap();
    ASSETS_FOLDER.set(assets);
    let (mut played, _renderer) = launch(Busy, None);
    played.step(Seconds(RUN_BEGINS + 2.0), []).unwrap();
    let replay = Replay {
        shown_from: 120 * RUN_BEGINS as u64,
        ..played.replay_maker()()
    };

    let (session, mut renderer) = launch(Busy, Some(replay));
    let mut audio = vec![[0.0; 2]; 48_000];
    renderer.render(&mut audio);

    let Some(Frames(start)) = session.transport.runs_from() else {
        panic!("the replay is paused");
    };
    let level_after = |frames: i64| audio[(start + frames) as usize][0];
    assert_eq!(level_after(6000), HUM);
    assert_eq!(level_after(12_000), HUM + 0.125);
    // A game plays its music at 0.7.
    assert_eq!(level_after(24_000), HUM + 0.5 * 0.7);
}
