//! A game's `mix.toml` and groups of sounds, its meters, and its voices in a replay.

use super::music::launch;
use super::probe::{ASSETS_FOLDER, ClickTrack, write_assets};
use super::rig::Rig;
use crate::saves::Replay;
use crate::session::Session;
use crate::{Assets, Game, Setup, View};
use glam::vec2;
use jam_clock::{Beats, Frames, Seconds};
use jam_draw::Canvas;
use jam_mixer::{Frame, Renderer};
use jam_sim::{Control, Pad, Tick, Voice};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// Writes a second of audio that has `level` in every so many samples.
fn write_sound(path: &Path, level: f32, samples_per_click: u32) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let track = ClickTrack {
        seconds: 1,
        samples_per_click,
        level,
    };
    track.write(path);
}

/// Saves a file among the assets, and returns the mistake that the game then shows.
fn save(rig: &mut Rig, name: &str, text: &str) -> Option<String> {
    rig.save_asset(name, text);
    rig.session.shell.mistake.clone()
}

#[test]
fn buses_and_groups_are_reloaded_and_their_faults_are_named() {
    let mut rig = Rig::new();
    fs::remove_file(rig.path("assets/water.wav")).unwrap();
    // In a group, two files may have the same name.
    write_sound(&rig.path("assets/a/drip.wav"), 0.125, 48_000);
    write_sound(&rig.path("assets/b/drip.wav"), 0.25, 48_000);
    let group = "[water]\nfiles = ['./a/drip.wav', 'b\\drip.wav']\npick = 'in_turn'\nbus = 'cave'";

    let error = save(&mut rig, "sounds.toml", group).unwrap();
    assert!(
        error.starts_with(r#"sounds.toml:1: no bus is named "cave""#),
        "{error}"
    );
    let mix = "bus.cave.volume = 2\nbus.music.volume = 0";
    assert_eq!(save(&mut rig, "mix.toml", mix), None);
    rig.wait(0.1);
    let from = rig.now();
    for _ in 0..3 {
        rig.tap(&[Control::Space]);
        rig.wait(0.1);
    }

    let levels: Vec<f32> = rig
        .clicks_since(from)
        .iter()
        .map(|click| click.level)
        .collect();
    assert_eq!(levels, [0.25, 0.5, 0.25]);
    let error = save(&mut rig, "sounds.toml", &group.replace("a/drip", "a/drop")).unwrap();
    assert!(error.ends_with(r#"Did you mean "a/drip.wav"?"#), "{error}");
}

#[test]
fn a_view_reads_the_level_that_is_heard_and_not_the_one_being_mixed() {
    let mut rig = Rig::new();
    let level = |rig: &Rig, layer| {
        let view = View {
            context: rig.session.game.context(),
            shell: &rig.session.shell,
            time: rig.session.time,
            dt: 0.0,
        };
        view.layer_level(layer)
    };
    level(&rig, "beat");

    // The song is one click on each beat, and is mixed 30 ms before it is heard.
    let mut beats_seen = Vec::new();
    for _ in 0..200 {
        rig.wait(0.01);
        if level(&rig, "beat") > 0.0 {
            let seconds = rig.session.time.0;
            beats_seen.push((2.0 * seconds).round());
            assert!(
                (seconds - (2.0 * seconds).round() / 2.0).abs() < 0.017,
                "{seconds}"
            );
        }
    }
    beats_seen.dedup();
    assert_eq!(beats_seen, [1.0, 2.0, 3.0, 4.0]);

    level(&rig, "bead");
    rig.wait(0.01);
    assert!(
        rig.session
            .shell
            .mistake
            .unwrap()
            .ends_with(r#"Did you mean "beat"?"#)
    );
}

/// When the run of [`Workshop`] begins, in seconds.
const RUN_BEGINS: f64 = 100.0;

/// A game that moves a hum and a parameter in every tick, and starts and stops other hums.
#[derive(Default)]
struct Workshop {
    first_hum: Option<Voice>,
}

impl Game for Workshop {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        let folder = ASSETS_FOLDER.with_borrow(PathBuf::clone);
        Setup::new("Workshop").assets(Assets::folder(folder))
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        let first_hum = *self
            .first_hum
            .get_or_insert_with(|| tick.play("hum").voice());
        let seconds = tick.time().to_f32();
        if seconds == 1.0 {
            tick.voice(first_hum).volume(2.0);
        }
        tick.voice(first_hum).place(vec2(seconds.min(50.0), 1350.0));
        tick.listen_from(vec2(seconds.min(50.0), 10.0 * seconds.min(50.0)));
        tick.music().set("p", seconds.min(50.0) / 100.0);
        if seconds < 50.0 {
            let other = tick.play("hum").voice();
            tick.voice(other).stop();
        }
        for step in tick.every(Beats(0.25)) {
            tick.play("step").at(step.beat + Beats(1.0));
        }
    }

    fn draw(&self, _: &mut Canvas, _: &View) {}
}

/// The run's first two seconds but for its fade in, from a session that has `skipped` some seconds.
fn record(session: &mut Session, renderer: &mut Renderer, skipped: f64) -> Vec<Frame> {
    let launch = session.transport.runs_from().unwrap();
    let start = launch + Seconds(RUN_BEGINS - skipped).to_frames();
    let mut audio = Vec::new();
    while renderer.position() < start + Frames(96_000) {
        let mut block = [[0.0; 2]; 2400];
        session.step(renderer.position().to_seconds(), []).unwrap();
        renderer.render(&mut block);
        audio.extend(block);
    }
    audio.split_off(start.0 as usize + 4800)
}

#[test]
fn a_replay_that_skips_far_ahead_has_its_voices_its_parameters_and_its_picks() {
    let folder = TempDir::new().unwrap();
    let assets = folder.path().join("assets");
    write_assets(&assets);
    write_sound(&assets.join("hum.wav"), 0.25, 1);
    for step in 1..=4_u8 {
        write_sound(
            &assets.join(format!("{step}.wav")),
            f32::from(step) / 8.0,
            48_000,
        );
    }
    let sounds = "hum = { looping = true, bus = 'hums' }
        step.files = ['1.wav', '2.wav', '3.wav', '4.wav']";
    let mix = "parameter.p = {}\nbus.hums.volume = { by = 'p', curve = [[0, 0], [1, 1]] }";
    fs::write(assets.join("sounds.toml"), sounds).unwrap();
    fs::write(assets.join("mix.toml"), mix).unwrap();
    ASSETS_FOLDER.set(assets);

    let (mut played, mut renderer) = launch(Workshop::default(), None);
    let whole = record(&mut played, &mut renderer, 0.0);
    let replay = Replay {
        shown_from: 120 * RUN_BEGINS as u64,
        ..played.replay_maker()()
    };
    let (mut session, mut renderer) = launch(Workshop::default(), Some(replay));
    let skipped = record(&mut session, &mut renderer, RUN_BEGINS);

    // The hum is doubled, a quarter as loud for its distance, and halved by the parameter.
    assert_eq!(whole[1], [0.0625; 2]);
    assert!(whole.iter().any(|frame| frame[0] > 0.3));
    assert!(whole[..72_000] == skipped[..72_000]);
}
