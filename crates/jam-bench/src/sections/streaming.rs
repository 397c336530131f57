//! Streaming a long song from disk, beside kira. Each mixer runs in real time, in a process of its
//! own, and is asked for its blocks as an audio device would.

use super::long_song::{self, STEMS, first_loud};
use super::measure::{largest, median, row};
use super::offline_kira::OfflineKira;
use super::processes::{ROLE_VARIABLE, Usage, this_program};
use super::signal::{BLOCK, RATE, left_channel};
use super::streaming_game::{loud_place, quiet_place};
use jam_engine::clock::Beats;
use jam_engine::mixer::{Frame, Mixer, Playback, Renderer, Song};
use kira::sound::FromFileError;
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use std::path::Path;
use std::time::{Duration, Instant};

const SEEKS: u32 = 20;
/// How long it plays while its processor time is measured.
const STEADY_SECONDS: f64 = 20.0;
/// How long it plays after each seek.
const SECONDS_AFTER_SEEK: f64 = 1.0;
const FOLDER_VARIABLE: &str = "JAM_BENCH_SONG";

pub fn run() {
    let folder = jam_desk::TempDir::new().unwrap();
    let measure = |role: &str| -> Vec<String> {
        let mut command = std::process::Command::new(this_program());
        command
            .env(ROLE_VARIABLE, role)
            .env(FOLDER_VARIABLE, folder.path());
        serde_json::from_slice(&command.output().unwrap().stdout).unwrap()
    };
    long_song::write(folder.path(), 300);
    let size = long_song::stem(folder.path(), 0).metadata().unwrap().len();
    row(
        "The eight files",
        format!("{:.0} MB", (size as usize * STEMS) as f64 / 1e6),
        "",
    );

    let labels = [
        "Memory",
        "From opening to the first sound",
        "From a seek to its sound: median, worst",
        "Share of one core",
        "Dropouts",
    ];
    let both = measure("our-streaming")
        .into_iter()
        .zip(measure("kira-streaming"));
    for (label, (ours, kiras)) in labels.into_iter().zip(both) {
        row(label, ours, format!("kira {kiras}"));
    }

    long_song::write(folder.path(), 3600);
    let hour = measure("our-streaming");
    for (label, ours) in labels.into_iter().zip(hour).take(3) {
        row(format!("Stems of an hour. {label}"), ours, "");
    }
}

trait Player {
    fn open(folder: &Path) -> Self;
    fn fill(&mut self, block: &mut [Frame]);
    fn seek(&mut self, seconds: f64);
    fn dropouts(&self) -> String;
}

struct Ours(Mixer, Renderer);

impl Player for Ours {
    fn open(folder: &Path) -> Self {
        let song = Song::stream(folder.join("song.toml")).unwrap();
        let (mut mixer, renderer) = Mixer::new();
        mixer.play_song(&song, Playback::new(song.plan().map().clone()));
        Self(mixer, renderer)
    }

    fn fill(&mut self, block: &mut [Frame]) {
        self.0.maintain();
        self.1.render(block);
    }

    fn seek(&mut self, seconds: f64) {
        let at_once = Beats(0.001);
        let result = self
            .0
            .edit_song(|map, jump| map.seek(Beats(seconds), jump.on_next(at_once)));
        result.unwrap().unwrap();
    }

    fn dropouts(&self) -> String {
        self.0.dropouts().to_string()
    }
}

struct Kiras(OfflineKira, Vec<StreamingSoundHandle<FromFileError>>);

impl Player for Kiras {
    fn open(folder: &Path) -> Self {
        let mut kira = OfflineKira::new();
        let play = |index: usize| {
            let sound = StreamingSoundData::from_file(long_song::stem(folder, index)).unwrap();
            kira.manager.play(sound.volume(-18.06)).unwrap()
        };
        let handles = (0..STEMS).map(play).collect();
        Self(kira, handles)
    }

    fn fill(&mut self, block: &mut [Frame]) {
        self.0.fill(block);
    }

    fn seek(&mut self, seconds: f64) {
        for handle in &mut self.1 {
            handle.seek_to(seconds);
        }
    }

    fn dropouts(&self) -> String {
        "does not count them".to_owned()
    }
}

pub fn play_ours() {
    measure::<Ours>();
}

pub fn play_kiras() {
    measure::<Kiras>();
}

/// Prints the cells of one column, as JSON.
fn measure<P: Player>() {
    let folder = std::env::var(FOLDER_VARIABLE).unwrap();
    let before = Usage::of(std::process::id());
    let began = Instant::now();
    let mut player = P::open(Path::new(&folder));
    let first_sound = began.elapsed().as_secs_f64() + play(&mut player, 4.0).unwrap();

    let warm = Usage::of(std::process::id());
    play(&mut player, STEADY_SECONDS);
    let cpu_seconds = Usage::of(std::process::id()).cpu_seconds - warm.cpu_seconds;

    let mut waits = Vec::new();
    for number in 0..SEEKS {
        player.seek(quiet_place(number));
        play(&mut player, SECONDS_AFTER_SEEK);
        player.seek(loud_place(number));
        waits.push(1e3 * play(&mut player, SECONDS_AFTER_SEEK).unwrap());
    }
    let cells = [
        format!(
            "{:.0} MB",
            Usage::of(std::process::id()).peak_mb - before.memory_mb
        ),
        format!("{:.0} ms", 1e3 * first_sound),
        format!("{:.0} ms, {:.0} ms", median(waits.clone()), largest(waits)),
        format!("{:.1}%", 100.0 * cpu_seconds / STEADY_SECONDS),
        player.dropouts(),
    ];
    println!("{}", serde_json::json!(cells));
}

/// Plays in real time. Returns how many seconds in the first loud sample comes, if one does.
fn play(player: &mut impl Player, seconds: f64) -> Option<f64> {
    let time_of = |frame: usize| frame as f64 / f64::from(RATE);
    let began = Instant::now();
    let mut block = [[0.0; 2]; BLOCK];
    let mut loud_at = None;
    for start in (0..(seconds * f64::from(RATE)) as usize).step_by(BLOCK) {
        player.fill(&mut block);
        loud_at = loud_at.or(first_loud(&left_channel(&block)).map(|index| time_of(start + index)));
        let due = began + Duration::from_secs_f64(time_of(start + BLOCK));
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    loud_at
}
