//! Sessions driven as a platform drives them, with a real mixer and no window.

mod input;
mod menus;
mod pausing;
mod reloading;
mod screens;

use super::any_game::Typed;
use super::{Launcher, Parts, Session};
use crate::audio::{Audio, AudioStatus};
use crate::flags::Flags;
use crate::input::Event;
use crate::native::Disk;
use crate::{Assets, Game, Setup, View};
use glam::{Vec2, vec2};
use jam_clock::{Beats, Seconds};
use jam_draw::{Canvas, Rect};
use jam_mixer::{Effect, Frame, Mixer, Renderer, Song};
use jam_sim::{AudioCue, Control, Jukebox, Pad, Press, Tick};
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use tempfile::TempDir;

thread_local! {
    /// The probe's assets, which differ for each test.
    static ASSETS: RefCell<PathBuf> = RefCell::default();
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Numbers {
    gravity: f32,
}

impl jam_sim::Tuning for Numbers {}

/// A game that notes what reaches it. B plays a sound that does not exist.
#[derive(Default)]
struct Probe {
    presses: Vec<Press<Pad>>,
    stick: Vec2,
    gravity: f32,
    hats: f64,
    own_bpm: Option<f64>,
}

impl Game for Probe {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        let setup = Setup::new("Probe")
            .assets(Assets::folder(ASSETS.with_borrow(PathBuf::clone)))
            .song("song.toml");
        setup
            .tuning::<Numbers>("tuning.toml")
            .option("hats", "Hats", &["None", "Some"])
            .count_in()
            .own_songs()
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        self.presses.extend(tick.all_presses());
        (self.stick, self.gravity, self.hats) = (
            tick.stick(),
            tick.tuning::<Numbers>().gravity,
            tick.option("hats"),
        );
        self.own_bpm = tick
            .song(jam_sim::OWN_SONG)
            .map(|song| song.plan.map().bpm_at(Beats(0.0)));
        for press in tick.all_presses() {
            match press.action {
                Pad::A => drop(tick.play("water")),
                Pad::B => drop(tick.play("wter")),
                _ => {}
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        canvas.sprite("tile", Vec2::ZERO);
        view.button(
            Rect::centered(vec2(-300.0, 0.0), Vec2::splat(100.0)),
            Pad::Left,
        );
    }
}

struct Device {
    jukebox: Jukebox,
    name: Option<String>,
    now: Seconds,
    sound_offset: Seconds,
}

impl Audio for Rc<RefCell<Device>> {
    fn send(&mut self, cue: AudioCue) {
        self.borrow_mut().jukebox.apply(cue).unwrap();
    }

    fn add_effect(&mut self, name: &str, effect: Effect) {
        self.borrow_mut().jukebox.mixer().add_effect(name, effect);
    }

    fn add_song(&mut self, name: &str, song: Song) {
        self.borrow_mut().jukebox.add_song(name, song);
    }

    fn soonest(&mut self) -> Seconds {
        self.borrow().now + Rig::LATENCY + Seconds(0.02)
    }

    fn poll(&mut self) -> AudioStatus {
        let device = self.borrow().name.clone();
        AudioStatus {
            ready: true,
            problem: device.is_none().then(|| "unplugged".into()),
            device,
            ..AudioStatus::default()
        }
    }

    fn set_sound_offset(&mut self, offset: Seconds) {
        self.borrow_mut().sound_offset = offset;
    }
}

/// `seconds` of silence, with one frame of `level` at the start of every `period` frames.
fn write_clicks(path: &Path, seconds: u32, period: u32, level: f32) {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 48_000,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut writer = hound::WavWriter::create(path, spec).unwrap();
    (0..seconds * 48_000).for_each(|frame| {
        writer
            .write_sample(level * f32::from(frame % period == 0))
            .unwrap()
    });
}

fn tile(color: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80"><rect width="80" height="80" fill="{color}"/></svg>"#
    )
}

struct Rig {
    session: Session,
    device: Rc<RefCell<Device>>,
    renderer: Renderer,
    /// All that has been mixed, by stream frame.
    sound: Vec<Frame>,
    folder: TempDir,
}

impl Rig {
    /// How far the mixer runs ahead of the ear.
    const LATENCY: Seconds = Seconds(0.03);

    /// The song is a click on each beat at 120 bpm.
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let assets = folder.path().join("assets");
        std::fs::create_dir(&assets).unwrap();
        write_clicks(&assets.join("beat.wav"), 2, 24_000, 0.5);
        write_clicks(&assets.join("water.wav"), 1, 48_000, 0.125);
        let texts = [
            (
                "song.toml",
                "bpm = 120\n[[layer]]\nname = 'beat'\nfile = 'beat.wav'",
            ),
            ("tuning.toml", "gravity = 9"),
            ("tile.svg", &tile("red")),
        ];
        texts
            .into_iter()
            .for_each(|(name, text)| std::fs::write(assets.join(name), text).unwrap());
        Self::launch(folder)
    }

    fn launch(folder: TempDir) -> Self {
        ASSETS.set(folder.path().join("assets"));
        let (mixer, renderer) = Mixer::new();
        let device = Device {
            jukebox: Jukebox::new(mixer),
            name: Some("Speaker".into()),
            now: Seconds(0.0),
            sound_offset: Seconds(0.0),
        };
        let device = Rc::new(RefCell::new(device));
        let parts = Parts {
            flags: Flags::default(),
            audio: Box::new(device.clone()),
            shelf: Some(Box::new(Disk(folder.path().join("data")))),
            log: Box::new(|_| Ok(())),
            replay: None,
            song: None,
            entropy: 1,
        };
        let mut rig = Self {
            session: Session::new(Launcher::new(Probe::default()), parts).unwrap(),
            device,
            renderer,
            sound: Vec::new(),
            folder,
        };
        rig.work_until(|rig| rig.session.progress().is_none())
            .wait(0.25);
        rig
    }

    /// Quits, and starts again with the same saves.
    fn relaunch(mut self) -> Self {
        self.session.close();
        Self::launch(self.folder)
    }

    fn now(&self) -> Seconds {
        self.device.borrow().now
    }

    fn game(&self) -> &Probe {
        &(&*self.session.game as &dyn std::any::Any)
            .downcast_ref::<Typed<Probe>>()
            .unwrap()
            .stage
            .game
    }

    fn pressed(&self) -> Vec<Pad> {
        self.game()
            .presses
            .iter()
            .map(|press| press.action)
            .collect()
    }

    /// One step, `seconds` after the last, with events at those times after the last.
    fn step(&mut self, seconds: f64, events: impl IntoIterator<Item = (f64, Event)>) -> &mut Self {
        let (before, mixed) = (self.now(), self.sound.len());
        self.device.borrow_mut().now += Seconds(seconds);
        self.sound.resize(
            (self.now() + Self::LATENCY).to_frames().0 as usize,
            [0.0; 2],
        );
        self.renderer.render(&mut self.sound[mixed..]);
        self.session
            .step(
                self.now(),
                events
                    .into_iter()
                    .map(|(after, event)| (before + Seconds(after), event)),
            )
            .unwrap();
        self
    }

    fn wait(&mut self, seconds: f64) -> &mut Self {
        (0..(seconds * 100.0).round() as u32).fold(self, |rig, _| rig.step(0.01, []))
    }

    /// Steps with no time passing, until another thread's work is done.
    fn work_until(&mut self, is_done: impl Fn(&mut Self) -> bool) -> &mut Self {
        jam_desk::wait_for("loading", || is_done(self.step(0.0, [])));
        self
    }

    fn send(&mut self, event: Event) -> &mut Self {
        self.step(0.01, [(0.0, event)]).wait(0.02)
    }

    fn tap(&mut self, controls: &[Control]) -> &mut Self {
        controls.iter().fold(self, |rig, &control| {
            rig.send(Event::Down(control, None))
                .send(Event::Up(control))
        })
    }

    /// Moves down the open page to each of the rows in turn, and confirms it.
    fn choose(&mut self, labels: &[&str]) -> &mut Self {
        labels
            .iter()
            .fold(self, |rig, label| rig.select(label).tap(&[Control::Enter]))
    }

    fn select(&mut self, label: &str) -> &mut Self {
        let is_found = (0..20).any(|_| {
            self.session.shell.selected_label() == label || {
                self.tap(&[Control::ArrowDown]);
                false
            }
        });
        assert!(is_found, "the page has no row {label:?}");
        self
    }

    /// The stream time and the level of each lone click since `from`.
    fn clicks(&self, from: Seconds) -> Vec<(Seconds, f32)> {
        let windows = self
            .sound
            .windows(3)
            .zip(1..)
            .skip(from.to_frames().0 as usize);
        let clicks = windows.filter(|(run, _)| run[1][0] - (run[0][0] + run[2][0]) / 2.0 > 0.06);
        clicks
            .map(|(run, frame)| (jam_clock::Frames(frame).to_seconds(), run[1][0]))
            .collect()
    }
}
