//! A host for tests: it runs the probe in a session, acts as its player, and keeps all its audio.

use super::fake_audio::{FakeDevice, LATENCY};
use super::probe::{ASSETS_FOLDER, Probe, SAMPLES_PER_BEAT, write_assets};
use crate::flags::Flags;
use crate::input::{Analog, Event, FingerPhase, PadChange, Stamped};
use crate::load::SongFile;
use crate::native::Disk;
use crate::saves::{Replay, Stored};
use crate::session::any_game::TypedGame;
use crate::session::{Handover, HostParts, Launcher, Session, Surroundings};
use crate::{Assets, Game};
use glam::Vec2;
use jam_clock::{Frames, Seconds};
use jam_draw::{Gpu, Painter};
use jam_mixer::{Frame, Mixer, Renderer};
use jam_sim::{Control, Pad};
use std::any::Any;
use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use tempfile::TempDir;

/// The seconds from one step to the next, unless a test asks for others.
pub const STEP: f64 = 0.01;
/// No page of the menu has more rows.
const MAX_ROWS: usize = 20;
/// A sample that stands this far above its two neighbours is a click. No smooth sound does.
const MIN_CLICK_HEIGHT: f32 = 0.06;

/// A click of a `ClickTrack`, as it is found in the mixed audio.
#[derive(Debug, PartialEq)]
pub struct Click {
    /// In stream time.
    pub at: Seconds,
    pub level: f32,
}

pub struct Rig {
    pub session: Session,
    pub device: Rc<RefCell<FakeDevice>>,
    renderer: Renderer,
    /// All that has been mixed, from stream time 0.
    mixed: Vec<Frame>,
    /// Holds the assets and the saves.
    folder: TempDir,
}

/// An event of the only finger. Its `position` is in fractions of the window.
pub fn touch(phase: FingerPhase, position: Vec2) -> Event {
    Event::Touch {
        finger: 7,
        phase,
        position,
    }
}

/// A test's folder, with these files among its assets.
pub fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let assets = folder.path().join("assets");
    std::fs::create_dir(&assets).unwrap();
    for (name, text) in files {
        let path = assets.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// The assets of the test that is running.
pub fn test_assets() -> Assets {
    Assets::folder(ASSETS_FOLDER.with_borrow(PathBuf::clone))
}

impl Rig {
    /// A game that has loaded, and has run for a moment.
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        write_assets(&folder.path().join("assets"));
        Self::of(Probe::default(), folder, Flags::default(), None, None)
    }

    /// Any game, whose assets are these files, each with its text.
    pub fn with_files(game: impl Game, files: &[(&str, &str)]) -> Self {
        Self::of(game, folder_with(files), Flags::default(), None, None)
    }

    /// Quits, and starts again with the same saves.
    pub fn relaunch(self) -> Self {
        self.relaunch_with(None)
    }

    /// The same, with the `song` that `--song` would give.
    pub fn relaunch_with(mut self, song: Option<SongFile>) -> Self {
        self.session.close();
        Self::of(Probe::default(), self.folder, Flags::default(), None, song)
    }

    /// The same with another game, which may play a `replay`.
    pub fn relaunch_as(mut self, game: impl Game, flags: Flags, replay: Option<Replay>) -> Self {
        self.session.close();
        Self::of(game, self.folder, flags, replay, None)
    }

    /// Any game, whose assets are in `folder`.
    pub fn of(
        game: impl Game,
        folder: TempDir,
        flags: Flags,
        replay: Option<Replay>,
        song: Option<SongFile>,
    ) -> Self {
        Self::surrounded(game, folder, flags, replay, song, Surroundings::default())
    }

    /// Quits, and starts again with a handover, as a host does.
    pub fn hand_over(mut self, game: impl Game, handover: Option<Handover>) -> Self {
        self.session.close();
        let json = handover.map(|handover| handover.to_json());
        let surroundings = Surroundings {
            handover: json.map(|json| serde_json::from_str(&json).unwrap()),
            ..Surroundings::default()
        };
        Self::surrounded(
            game,
            self.folder,
            Flags::default(),
            None,
            None,
            surroundings,
        )
    }

    fn surrounded(
        game: impl Game,
        folder: TempDir,
        flags: Flags,
        replay: Option<Replay>,
        song: Option<SongFile>,
        surroundings: Surroundings,
    ) -> Self {
        ASSETS_FOLDER.set(folder.path().join("assets"));
        let (mixer, renderer) = Mixer::offline();
        let device = Rc::new(RefCell::new(FakeDevice::new(mixer)));
        let parts = HostParts {
            flags,
            audio: Box::new(device.clone()),
            shelf: Some(Box::new(Disk(folder.path().join("data")))),
            write_log: Box::new(|_| Ok(())),
            replay,
            song,
            surroundings,
            entropy: 1,
        };
        let mut rig = Self {
            session: Session::new(Launcher::new(game), parts).unwrap(),
            device,
            renderer,
            mixed: Vec::new(),
            folder,
        };
        rig.work_until(|session| !session.is_loading());
        rig.wait(0.25);
        rig
    }

    /// The path of a file in the test's folder. The assets are in `assets/`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A painter that has the game's art.
    pub fn painter(&self, gpu: &Gpu) -> Painter {
        Painter::offscreen(gpu, self.session.art())
    }

    /// The stream time.
    pub fn now(&self) -> Seconds {
        self.device.borrow().now
    }

    pub fn game(&self) -> &Probe {
        self.game_as()
    }

    pub fn game_as<G: Game>(&self) -> &G {
        let game: &dyn Any = &*self.session.game;
        let typed: &TypedGame<G> = game.downcast_ref().unwrap();
        &typed.stage.game
    }

    /// The actions that the rules have seen pressed, in order.
    pub fn pressed(&self) -> Vec<Pad> {
        let presses = &self.game().presses;
        presses.iter().map(|press| press.action).collect()
    }

    pub fn is_menu_open(&self) -> bool {
        self.session.shell.is_open()
    }

    /// Lets `seconds` pass in a single step. Each event comes with its seconds since the last step.
    pub fn step(&mut self, seconds: f64, events: impl IntoIterator<Item = (f64, Event)>) {
        let last_step_at = self.now();
        let now = last_step_at + Seconds(seconds);
        self.device.borrow_mut().now = now;
        self.mix_to(now + LATENCY);

        let mut stamped = Vec::new();
        for (delay, event) in events {
            let at = last_step_at + Seconds(delay);
            stamped.push(Stamped { at, event });
        }
        self.session.step(now, stamped).unwrap();
        // A seek takes more steps on a slower machine, and no test is to depend on that.
        while self.session.is_seeking() && !self.session.is_over() {
            self.session.step(now, []).unwrap();
        }
    }

    /// Lets `seconds` pass, in steps of the usual length.
    pub fn wait(&mut self, seconds: f64) {
        let steps = (seconds / STEP).round() as u32;
        for _ in 0..steps {
            self.step(STEP, []);
        }
    }

    /// Steps with no time passing, until another thread's work is done.
    pub fn work_until(&mut self, is_done: impl Fn(&Session) -> bool) {
        jam_desk::wait_for("loading", || {
            self.step(0.0, []);
            is_done(&self.session)
        });
    }

    /// Lets the session notice changed files, finish reloading them, and run a few ticks.
    pub fn wait_for_reload(&mut self) {
        // A check that is under way may have looked before the change.
        self.work_until(|session| !session.watcher.is_busy());
        self.wait(0.2);
        self.work_until(|session| !session.watcher.is_busy());
        self.wait(0.05);
    }

    /// Writes one of the assets, and waits until the game has it.
    pub fn save_asset(&mut self, name: &str, text: &str) {
        std::fs::write(self.path("assets").join(name), text).unwrap();
        self.wait_for_reload();
    }

    /// The mistake that is shown on screen, or "".
    pub fn mistake(&self) -> &str {
        self.session.shell.mistake.as_deref().unwrap_or("")
    }

    /// Presses and releases each control in turn, on the gamepad with this number.
    pub fn tap_on_gamepad(&mut self, gamepad: usize, controls: &[Control]) {
        for &control in controls {
            self.send(Event::Gamepad(gamepad, PadChange::Down(control)));
            self.send(Event::Gamepad(gamepad, PadChange::Up(control)));
        }
    }

    /// Moves the left stick of the gamepad with this number.
    pub fn push_stick(&mut self, gamepad: usize, left_stick: Vec2) {
        let analog = Analog {
            left_stick,
            ..Analog::default()
        };
        self.send(Event::Gamepad(gamepad, PadChange::Moved(analog)));
    }

    /// All that the rules have been given since launch, by way of its stored form.
    pub fn replay(&self) -> Replay {
        let json = self.session.replay_maker()().encode().unwrap();
        Replay::open("replay", json.as_bytes(), &self.session.shell.info.name).unwrap()
    }

    /// Quits, and plays the whole recording back with a new `game`.
    pub fn replay_with(self, game: impl Game) -> Self {
        let replay = self.replay();
        let arguments = ["game", "--replay", "file"].map(Into::into);
        let flags = Flags::parse(&self.session.shell.info, arguments).unwrap();
        let mut rig = self.relaunch_as(game, flags, Some(replay));
        while !rig.session.is_over() {
            rig.wait(STEP);
        }
        rig
    }

    /// Syncs the saves with their files now, and lets the session follow.
    pub fn sync_saves(&mut self) {
        let saves = &mut self.session.shell.saves;
        saves.wait_for_sync();
        saves.store();
        saves.wait_for_sync();
        self.wait(0.02);
    }

    /// Sends an event, and lets 0.03 s pass so that the rules have seen it.
    pub fn send(&mut self, event: Event) {
        self.step(STEP, [(0.0, event)]);
        self.wait(0.02);
    }

    /// Presses and releases each control in turn. That takes 0.06 s for each.
    pub fn tap(&mut self, controls: &[Control]) {
        for &control in controls {
            self.send(Event::down(control));
            self.send(Event::Up(control));
        }
    }

    /// Moves down the open page of the menu to the row with this label.
    pub fn select(&mut self, label: &str) {
        for _ in 0..MAX_ROWS {
            if self.session.shell.selected_label() == label {
                return;
            }
            self.tap(&[Control::ArrowDown]);
        }
        panic!("the page has no row {label:?}");
    }

    /// Selects and confirms each of these rows in turn.
    pub fn choose(&mut self, labels: &[&str]) {
        for label in labels {
            self.select(label);
            self.tap(&[Control::Enter]);
        }
    }

    /// How many samples of each channel have been mixed.
    pub fn mixed_length(&self) -> usize {
        self.mixed.len()
    }

    /// The mixed sample at `index`, in the left channel.
    pub fn sample(&self, index: usize) -> f32 {
        self.mixed[index][0]
    }

    /// The clicks that have been mixed after stream time `from`.
    pub fn clicks_since(&self, from: Seconds) -> Vec<Click> {
        let mut clicks = Vec::new();
        let first = from.to_frames().0 as usize + 1;
        for index in first..self.mixed.len() - 1 {
            let level = self.sample(index);
            let neighbours = (self.sample(index - 1) + self.sample(index + 1)) / 2.0;
            if level - neighbours > MIN_CLICK_HEIGHT {
                let at = Frames(index as i64).to_seconds();
                clicks.push(Click { at, level });
            }
        }
        clicks
    }

    /// Whether a click is heard on a beat of game time, to the sample.
    pub fn is_on_beat(&self, click: &Click) -> bool {
        let time = self.session.transport.time_at(click.at);
        time.to_frames().0 % i64::from(SAMPLES_PER_BEAT) == 0
    }

    fn mix_to(&mut self, end: Seconds) {
        let start = self.mixed.len();
        self.mixed.resize(end.to_frames().0 as usize, [0.0; 2]);
        self.renderer.render(&mut self.mixed[start..]);
    }
}
