//! The flags that every game has. In a browser they come from the page's address.

use crate::setup::Info;
use clap::{Arg, ArgAction, Command, value_parser};
use glam::UVec2;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
#[cfg_attr(
    target_arch = "wasm32",
    expect(dead_code, reason = "a page has no files and no window of its own")
)]
pub(crate) struct Flags {
    pub seed: Option<u64>,
    pub play: bool,
    pub autoplay: bool,
    pub headless: bool,
    pub seconds: Option<f64>,
    pub fps: Option<f64>,
    pub size: Option<UVec2>,
    pub screenshot: Option<PathBuf>,
    pub frames: Option<PathBuf>,
    pub wav: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub replay: Option<PathBuf>,
    pub log: Option<PathBuf>,
    pub data_dir: Option<PathBuf>,
    pub song: Option<PathBuf>,
    pub poster: Option<PathBuf>,
    /// The game's own.
    pub options: BTreeMap<String, f64>,
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .help(help)
        .action(ArgAction::SetTrue)
}

fn valued(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .value_name(value)
        .help(help)
        .allow_negative_numbers(true)
}

fn path(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    valued(name, value, help).value_parser(value_parser!(PathBuf))
}

fn number(
    name: &'static str,
    value: &'static str,
    help: &'static str,
    range: RangeInclusive<f64>,
) -> Arg {
    valued(name, value, help).value_parser(move |text: &str| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or(format!(
            "use a number from {} to {}",
            range.start(),
            range.end()
        ))
    })
}

fn size(text: &str) -> Result<UVec2, &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=8192).contains(side));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or("use WIDTHxHEIGHT, each from 1 to 8192, such as 1280x720")
}

pub(crate) fn command(info: &Info) -> Command {
    let seed = |text: &str| {
        text.parse::<u64>()
            .map_err(|_| "use a whole number from 0 up")
    };
    let own = info.flags.iter().map(|flag| match flag.range.clone() {
        Some(range) => number(flag.name, "X", flag.help, range),
        None => switch(flag.name, flag.help),
    });
    let fixed_by_recording = ["seed", "play", "autoplay"]
        .into_iter()
        .chain(info.flags.iter().map(|flag| flag.name));
    Command::new("game")
        .about(info.title.clone())
        .args_override_self(true)
        .args(own)
        .args(
            info.own_songs
                .then(|| path("song", "FILE", "Play to this manifest or audio file")),
        )
        .args(
            info.poster
                .map(|_| path("poster", "F.png", "Save the poster at exit")),
        )
        .args([
            valued("seed", "N", "The world's seed").value_parser(seed),
            switch("play", "Start a run at once"),
            switch("autoplay", "Let the game's bot play").hide(!info.has_bot),
            switch("headless", "No window or sound device; as fast as it can"),
            number(
                "seconds",
                "S",
                "Quit after this much game time [headless: 60]",
                0.0..=1e6,
            ),
            number(
                "fps",
                "N",
                "The frame rate: simulated when headless, else a cap",
                1.0..=1000.0,
            ),
            valued("size", "WxH", "The picture's size in pixels").value_parser(size),
            path("screenshot", "F.png", "Save the last frame"),
            path("frames", "DIR", "Save every frame"),
            path("wav", "F.wav", "Save the sound of a headless run").requires("headless"),
            path("record", "F", "Save a recording"),
            path("replay", "F", "Play a recording back").conflicts_with_all(fixed_by_recording),
            path("log", "F", "Write events as JSON Lines"),
            path(
                "data-dir",
                "DIR",
                "Keep settings, bests and recordings here",
            ),
        ])
}

impl Flags {
    pub fn parse(
        info: &Info,
        arguments: impl IntoIterator<Item = OsString>,
    ) -> Result<Self, clap::Error> {
        let mut command = command(info);
        let matches = command.try_get_matches_from_mut(arguments)?;
        if matches.get_flag("autoplay") && !info.has_bot {
            return Err(command.error(
                clap::error::ErrorKind::InvalidValue,
                "--autoplay needs a bot, and this game has none",
            ));
        }
        let path = |name| matches.try_get_one::<PathBuf>(name).ok().flatten().cloned();
        let own = info.flags.iter().map(|flag| match flag.range {
            Some(_) => matches.get_one(flag.name).copied().unwrap_or(flag.default),
            None => matches.get_flag(flag.name).into(),
        });
        Ok(Self {
            seed: matches.get_one("seed").copied(),
            play: matches.get_flag("play"),
            autoplay: matches.get_flag("autoplay"),
            headless: matches.get_flag("headless"),
            seconds: matches.get_one("seconds").copied(),
            fps: matches.get_one("fps").copied(),
            size: matches.get_one("size").copied(),
            screenshot: path("screenshot"),
            frames: path("frames"),
            wav: path("wav"),
            record: path("record"),
            replay: path("replay"),
            log: path("log"),
            data_dir: path("data-dir"),
            song: path("song"),
            poster: path("poster"),
            options: info
                .flags
                .iter()
                .map(|flag| flag.name.to_owned())
                .zip(own)
                .collect(),
        })
    }

    /// Whether a person is at the controls. Only then does the game pause itself, set bests or open screens.
    pub fn is_played(&self) -> bool {
        !(self.autoplay || self.headless || self.replay.is_some())
    }
}
