//! The game that these tests run, and its assets.

use crate::{Assets, Game, Setup, View};
use glam::{Vec2, vec2};
use jam_clock::{Beats, SAMPLE_RATE, Seconds};
use jam_draw::{Canvas, Rect};
use jam_sim::{OWN_SONG, Pad, Press, Tick};
use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

/// The length of a beat of the probe's song, which is at 120 bpm.
pub const SAMPLES_PER_BEAT: u32 = 24_000;

thread_local! {
    /// The probe's folder of assets. Each test has its own, and `Game::setup` takes no argument.
    pub static ASSETS_FOLDER: RefCell<PathBuf> = RefCell::default();
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct ProbeTuning {
    gravity: f32,
}

impl jam_sim::Tuning for ProbeTuning {}

/// A game that notes what reaches its rules. A plays a sound, and B one that does not exist.
#[derive(Default)]
pub struct Probe {
    pub presses: Vec<Press<Pad>>,
    pub stick: Vec2,
    /// From the tuning.
    pub gravity: f32,
    /// From the options menu.
    pub hats: f64,
    /// The tempo of the song that the player has brought.
    pub own_bpm: Option<f64>,
}

impl Game for Probe {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        let folder = ASSETS_FOLDER.with_borrow(PathBuf::clone);
        Setup::new("Probe")
            .assets(Assets::folder(folder))
            .song("song.toml")
            .tuning::<ProbeTuning>("tuning.toml")
            .option("hats", "Hats", &["None", "Some"])
            .count_in()
            .best_sound("water", Seconds(0.25))
            .own_songs()
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        self.stick = tick.stick();
        self.gravity = tick.tuning::<ProbeTuning>().gravity;
        self.hats = tick.option("hats");
        let own_song = tick.song(OWN_SONG);
        self.own_bpm = own_song.map(|song| song.plan.map().bpm_at(Beats(0.0)));

        for press in tick.all_presses() {
            if press.action == Pad::A {
                tick.play("water");
            } else if press.action == Pad::B {
                tick.play("wter");
            }
            self.presses.push(press);
        }
    }

    /// Draws the tile in the middle, and has an invisible button to the left of it.
    fn draw(&self, canvas: &mut Canvas, view: &View) {
        canvas.sprite("tile", Vec2::ZERO);
        let button = Rect::centered(vec2(-300.0, 0.0), Vec2::splat(100.0));
        view.button(button, Pad::Left);
    }
}

/// Makes `folder`, with the probe's assets in it. The song is a click on each beat.
pub fn write_assets(folder: &Path) {
    fs::create_dir(folder).unwrap();
    let beat = ClickTrack {
        seconds: 2,
        samples_per_click: SAMPLES_PER_BEAT,
        level: 0.5,
    };
    beat.write(&folder.join("beat.wav"));
    let water = ClickTrack {
        seconds: 1,
        samples_per_click: SAMPLE_RATE,
        level: 0.125,
    };
    water.write(&folder.join("water.wav"));

    let manifest = "bpm = 120\n[[layer]]\nname = 'beat'\nfile = 'beat.wav'";
    fs::write(folder.join("song.toml"), manifest).unwrap();
    fs::write(folder.join("tuning.toml"), "gravity = 9").unwrap();
    fs::write(folder.join("tile.svg"), tile_svg("red")).unwrap();
}

/// A square of one colour.
pub fn tile_svg(color: &str) -> String {
    let square = format!(r#"<rect width="80" height="80" fill="{color}"/>"#);
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80">{square}</svg>"#)
}

/// Silence with evenly spaced clicks. Each is a single sample, so its time can be told exactly.
pub struct ClickTrack {
    pub seconds: u32,
    pub samples_per_click: u32,
    pub level: f32,
}

impl ClickTrack {
    /// Writes a mono WAV file.
    pub fn write(&self, path: &Path) {
        let mut sound = jam_desk::Sound::default();
        for index in 0..self.seconds * SAMPLE_RATE {
            let is_click = index % self.samples_per_click == 0;
            sound.samples.push(if is_click { self.level } else { 0.0 });
        }
        sound.write_wav(path);
    }
}
