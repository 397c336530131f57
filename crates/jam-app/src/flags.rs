//! The command-line flags that every game has. In a browser they come from the page's address.

use crate::game_flags::{FlagKind, FlagValues};
use crate::setup::Info;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use glam::UVec2;
use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// The values that `--seconds`, `--fps` and each side of `--size` take.
const SECONDS: RangeInclusive<f64> = 0.0..=1e6;
const FPS: RangeInclusive<f64> = 1.0..=1000.0;
const SIDE_PIXELS: RangeInclusive<u32> = 1..=8192;

/// What the command line asks for. Each field is the flag of the same name, whose help is in
/// [`engine_args`] or [`command`].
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
    pub from: Option<f64>,
    pub video: Option<PathBuf>,
    pub verify: bool,
    pub log: Option<PathBuf>,
    pub data_dir: Option<PathBuf>,
    pub song: Option<PathBuf>,
    pub songs: Option<PathBuf>,
    pub poster: Option<PathBuf>,
    /// The game's own flags.
    pub of_game: FlagValues,
}

impl Flags {
    /// Parses `arguments`, of which the first is the program's name. `--help` comes back as an
    /// error too.
    pub fn parse(
        info: &Info,
        arguments: impl IntoIterator<Item = OsString>,
    ) -> Result<Self, clap::Error> {
        let mut command = command(info);
        let matches = command.try_get_matches_from_mut(arguments)?;
        if matches.get_flag("autoplay") && !info.has_bot {
            let message = "--autoplay needs a bot, and this game has none";
            return Err(command.error(ErrorKind::InvalidValue, message));
        }
        let is_engines = |name| !has_own_flag(info, name);
        let video = get_path(&matches, "video").filter(|_| is_engines("video"));
        let from = is_engines("from").then(|| matches.get_one("from").copied());
        Ok(Self {
            from: from.flatten(),
            verify: is_engines("verify") && matches.get_flag("verify"),
            seed: matches.get_one("seed").copied(),
            play: matches.get_flag("play"),
            autoplay: matches.get_flag("autoplay"),
            headless: matches.get_flag("headless") || video.is_some(),
            video,
            seconds: matches.get_one("seconds").copied(),
            fps: matches.get_one("fps").copied(),
            size: matches.get_one("size").copied(),
            screenshot: get_path(&matches, "screenshot"),
            frames: get_path(&matches, "frames"),
            wav: get_path(&matches, "wav"),
            record: get_path(&matches, "record"),
            replay: get_path(&matches, "replay"),
            log: get_path(&matches, "log"),
            data_dir: get_path(&matches, "data-dir"),
            // In a game that does not have these, the names are free for flags of its own.
            song: get_path(&matches, "song").filter(|_| info.own_songs),
            songs: get_path(&matches, "songs").filter(|_| info.own_library),
            poster: get_path(&matches, "poster").filter(|_| info.poster.is_some()),
            of_game: game_values(info, &matches),
        })
    }

    /// Those for the second run of `--verify`, which shows nothing and writes nothing.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn for_second_run(self) -> Self {
        Self {
            headless: true,
            verify: true,
            song: self.song,
            songs: self.songs,
            of_game: self.of_game,
            ..Self::default()
        }
    }

    /// Whether runs, bests and the save can be stored. A bot's and a replay's cannot.
    pub fn is_players_own(&self) -> bool {
        !self.autoplay && self.replay.is_none()
    }

    /// Whether a person is at the controls from the start.
    pub fn is_played(&self) -> bool {
        !self.autoplay && !self.headless && self.replay.is_none()
    }
}

fn has_own_flag(info: &Info, name: &str) -> bool {
    info.flags.iter().any(|flag| flag.name == name)
}

/// Returns `None` if the flag was not given, and also if this game does not have it.
fn get_path(matches: &ArgMatches, name: &str) -> Option<PathBuf> {
    matches.try_get_one::<PathBuf>(name).ok()?.cloned()
}

/// The game's own flags. One that is not given has its default.
fn game_values(info: &Info, matches: &ArgMatches) -> FlagValues {
    let mut values = FlagValues::defaults(&info.flags);
    for flag in &info.flags {
        let name = flag.name.to_owned();
        match flag.kind {
            FlagKind::Switch => {
                let is_on = matches.get_flag(&name);
                values.numbers.insert(name, f64::from(is_on));
            }
            FlagKind::Number { .. } => {
                let given = matches.get_one::<f64>(&name);
                values.numbers.extend(given.map(|&number| (name, number)));
            }
            FlagKind::Text { .. } => {
                let given = matches.get_one::<String>(&name);
                values.texts.extend(given.map(|text| (name, text.clone())));
            }
            FlagKind::Path => {
                let given = get_path(matches, &name);
                values.paths.insert(name, given);
            }
        }
    }
    values
}

/// A game's whole command line, in the order in which `--help` lists it.
fn command(info: &Info) -> Command {
    let mut args = Vec::new();
    for flag in &info.flags {
        args.push(match &flag.kind {
            FlagKind::Switch => switch(flag.name, flag.help),
            FlagKind::Number {
                range,
                is_whole: true,
                ..
            } => whole(flag.name, flag.help, range.clone()),
            FlagKind::Number { range, .. } => number(flag.name, "X", flag.help, range.clone()),
            FlagKind::Text { .. } => with_value(flag.name, "TEXT", flag.help),
            FlagKind::Path => path(flag.name, "PATH", flag.help),
        });
    }
    if info.own_songs {
        args.push(path("song", "FILE", "Play to this manifest or audio file"));
    }
    if info.own_library {
        args.push(path("songs", "DIR", "List the songs in this folder too"));
    }
    if info.poster.is_some() {
        args.push(path("poster", "F.png", "Save the poster at exit"));
    }
    args.extend(engine_args(info));
    // A game may have had a flag of one of these names before the engine did. Then it keeps that.
    let later_args = [
        number(
            "from",
            "S",
            "Start so many seconds into the replay",
            SECONDS,
        )
        .requires("replay"),
        path("video", "F.mp4", "Save a film, headless, through ffmpeg"),
        switch("verify", "At the end, run the rules again and compare"),
    ];
    let is_free = |arg: &Arg| !has_own_flag(info, arg.get_id().as_str());
    args.extend(later_args.into_iter().filter(is_free));

    Command::new("game")
        .about(info.title.clone())
        // If a flag is given twice, the last counts.
        .args_override_self(true)
        .args(args)
}

/// The flags that every game has.
fn engine_args(info: &Info) -> Vec<Arg> {
    // A recording holds these itself, so they cannot be given with `--replay`.
    let mut recorded_flags = vec!["seed", "play", "autoplay"];
    let but_paths = info.flags.iter().filter(|flag| flag.kind != FlagKind::Path);
    recorded_flags.extend(but_paths.map(|flag| flag.name));

    vec![
        with_value("seed", "N", "The seed of every run's world").value_parser(parse_seed),
        switch("play", "Start a run at once"),
        switch("autoplay", "Let the game's bot play").hide(!info.has_bot),
        switch("headless", "No window or sound device; as fast as it can"),
        number(
            "seconds",
            "S",
            "Quit after this much game time [headless: 60]",
            SECONDS,
        ),
        number(
            "fps",
            "N",
            "The frame rate: simulated when headless, else a cap",
            FPS,
        ),
        with_value("size", "WxH", "The picture's size in pixels").value_parser(parse_size),
        path("screenshot", "F.png", "Save the last frame"),
        path("frames", "DIR", "Save every frame"),
        path("wav", "F.wav", "Save the sound of a headless run").requires("headless"),
        path("record", "F", "Save a recording"),
        path("replay", "F", "Play a recording, or a link to one")
            .conflicts_with_all(recorded_flags),
        path("log", "F", "Write events as JSON Lines"),
        path(
            "data-dir",
            "DIR",
            "Keep settings, bests and recordings here",
        ),
    ]
}

/// A flag with no value.
fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .help(help)
        .action(ArgAction::SetTrue)
}

/// A flag with a value, for which `placeholder` stands in the help.
fn with_value(name: &'static str, placeholder: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .value_name(placeholder)
        .help(help)
        // Otherwise the "-1" of `--seed -1` would be reported as an unknown flag.
        .allow_negative_numbers(true)
}

/// A flag whose value is a path.
fn path(name: &'static str, placeholder: &'static str, help: &'static str) -> Arg {
    with_value(name, placeholder, help).value_parser(value_parser!(PathBuf))
}

/// A flag whose value is a number in `range`.
fn number(
    name: &'static str,
    placeholder: &'static str,
    help: &'static str,
    range: RangeInclusive<f64>,
) -> Arg {
    with_value(name, placeholder, help).value_parser(move |text: &str| parse_number(text, &range))
}

/// The same with no fraction.
fn whole(name: &'static str, help: &'static str, range: RangeInclusive<f64>) -> Arg {
    with_value(name, "N", help).value_parser(move |text: &str| {
        let number = parse_number(text, &range).ok();
        let (first, last) = (range.start(), range.end());
        number
            .filter(|number| number.fract() == 0.0)
            .ok_or_else(|| format!("use a whole number from {first} to {last}"))
    })
}

fn parse_number(text: &str, range: &RangeInclusive<f64>) -> Result<f64, String> {
    match text.parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => Err(format!(
            "use a number from {} to {}",
            range.start(),
            range.end()
        )),
    }
}

fn parse_seed(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "use a whole number from 0 up")
}

fn parse_size(text: &str) -> Result<UVec2, &'static str> {
    if let Some((width, height)) = text.split_once(['x', 'X', '×'])
        && let Some(width) = parse_side(width)
        && let Some(height) = parse_side(height)
    {
        return Ok(UVec2::new(width, height));
    }
    Err("use WIDTHxHEIGHT, each from 1 to 8192, such as 1280x720")
}

fn parse_side(text: &str) -> Option<u32> {
    text.parse().ok().filter(|side| SIDE_PIXELS.contains(side))
}
