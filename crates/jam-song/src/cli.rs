//! The command line: its flags, and what they ask for.

use crate::mixing::{MixChoice, MixingFlags};
use crate::performance::{Request, Settings, Wish};
use crate::render::Output;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use jam_clock::{Beats, Seconds, TempoMap};
use jam_mixer::Volume;
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// One step can lead from the lowest speed to the highest, or back.
const SPEED_STEPS: RangeInclusive<f64> = -1.5..=1.5;
const SECONDS: RangeInclusive<f64> = 0.0..=1e6;
const BEATS: RangeInclusive<f64> = 0.0..=100_000.0;
const GAINS: RangeInclusive<f64> = 0.0..=16.0;
const PARAMETER_VALUES: RangeInclusive<f64> = -1e9..=1e9;
/// The rates that the mixer can convert to, in Hz.
const SAMPLE_RATES: RangeInclusive<i64> = 4000..=768_000;
/// In frames.
const BLOCK_SIZES: RangeInclusive<i64> = 1..=1 << 20;

/// What the user asked for. Each `song` is the path of a manifest, a chart, a song's folder or an audio file.
pub enum Task {
    Detect {
        file: PathBuf,
    },
    Notes {
        file: PathBuf,
    },
    Check {
        song: PathBuf,
        mixing: MixingFlags,
        /// Whether a warning makes the program fail.
        strict: bool,
        /// Where to draw the song.
        plot: Option<PathBuf>,
    },
    Play {
        song: PathBuf,
        mixing: MixingFlags,
        settings: Settings,
    },
    Render {
        song: PathBuf,
        mixing: MixingFlags,
        settings: Settings,
        output: Output,
    },
}

/// Reads the program's arguments. For a wrong one or for `--help`, it prints a message and exits.
pub fn parse() -> Task {
    let matches = command().get_matches();
    let (name, arguments) = matches.subcommand().expect("clap requires one");
    let song = value_of(arguments, "song");
    match name {
        "detect" => Task::Detect { file: song },
        "notes" => Task::Notes { file: song },
        "check" => Task::Check {
            song,
            mixing: mixing_flags_of(arguments),
            strict: arguments.get_flag("strict"),
            plot: arguments.get_one("plot").cloned(),
        },
        "play" => Task::Play {
            song,
            mixing: mixing_flags_of(arguments),
            settings: settings(arguments),
        },
        "render" => Task::Render {
            song,
            mixing: mixing_flags_of(arguments),
            settings: settings(arguments),
            output: Output {
                path: value_of(arguments, "output"),
                sample_rate: value_of(arguments, "rate"),
                block_size: value_of(arguments, "block"),
                log: arguments.get_one("log").cloned(),
            },
        },
        _ => unreachable!("clap accepts no other command"),
    }
}

fn settings(arguments: &ArgMatches) -> Settings {
    let layers = arguments.get_many("layers");
    // On one beat, a section that is asked for by name wins over one that a parameter asks for.
    let requests = ["set", "go"].map(|flag| arguments.get_many(flag).into_iter().flatten());
    Settings {
        requests: requests.into_iter().flatten().cloned().collect(),
        from: arguments.get_one("from").copied().map(Beats),
        speed: value_of(arguments, "speed"),
        speed_step: value_of(arguments, "speed-step"),
        layers: layers.map(|names| names.cloned().collect()),
        click: arguments.get_flag("click"),
        duration: arguments.get_one("seconds").copied().map(Seconds),
    }
}

fn mixing_flags_of(arguments: &ArgMatches) -> MixingFlags {
    let gain = arguments.get_one::<f64>("gain").map(|&gain| gain as f32);
    let mix = match arguments.get_one("mix").cloned() {
        Some(path) => MixChoice::File(path),
        None if arguments.get_flag("no-mix") => MixChoice::None,
        None => MixChoice::OfGame,
    };
    MixingFlags {
        gain: gain.unwrap_or(Volume::MUSIC_IN_GAMES),
        mix,
    }
}

/// The value of an argument that is required or has a default.
fn value_of<T: Clone + Send + Sync + 'static>(arguments: &ArgMatches, name: &str) -> T {
    let value: &T = arguments.get_one(name).expect("clap supplies it");
    value.clone()
}

fn command() -> Command {
    let check = Command::new("check")
        .about("List each layer's format, length, loudness and peak, and warn of faults")
        .arg(song_argument())
        .args(mixing_flags())
        .arg(switch("strict").help("Fail if there is a warning"))
        .arg(path("plot", "F.png").help("Draw the waveforms against bars, sections and tails"));

    let play = Command::new("play")
        .about("Play a song, and show bar and beat")
        .arg(song_argument())
        .args(mixing_flags())
        .args(playback_flags())
        .arg(number("seconds", "S", SECONDS).help("Stop after this long"));

    let render = Command::new("render")
        .about("Write what the mixer would play, as 32-bit float stereo")
        .arg(song_argument())
        .args(mixing_flags())
        .args(playback_flags())
        .args(output_flags());

    let detect = Command::new("detect")
        .about("Print a manifest for an audio file or a chart")
        .arg(
            song_argument()
                .value_name("FILE")
                .help("An audio file, or a .mid, .sm, .ssc or .osu file"),
        );

    let notes = Command::new("notes")
        .about("Print a chart's notes as JSON Lines, in time order")
        .arg(
            song_argument()
                .value_name("FILE")
                .help("A .mid, .sm, .ssc or .osu file, a song's folder, or a manifest"),
        );

    Command::new("jam-song")
        .version(env!("CARGO_PKG_VERSION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([check, play, render, detect, notes])
}

fn song_argument() -> Arg {
    Arg::new("song")
        .value_name("SONG")
        .required(true)
        .value_parser(value_parser!(PathBuf))
        .help("A manifest, a chart, a song's folder or an audio file")
}

/// The flags that say what lies between the song and the ear.
fn mixing_flags() -> Vec<Arg> {
    let gain = Volume::MUSIC_IN_GAMES;
    vec![
        number("gain", "X", GAINS)
            .help(format!("The music's gain [default: {gain}, as in a game]")),
        path("mix", "F.toml").help("The buses to play through [default: the game's mix.toml]"),
        switch("no-mix")
            .conflicts_with("mix")
            .help("Play through no buses"),
    ]
}

/// The flags that `play` and `render` share.
fn playback_flags() -> Vec<Arg> {
    vec![
        number("speed", "X", TempoMap::SPEEDS)
            .default_value("1")
            .help("The speed at the start, with the pitch held"),
        number("speed-step", "X", SPEED_STEPS)
            .default_value("0")
            .help("Added to the speed at each loop or section, stopping at 2"),
        flag("layers", "a,b")
            .value_delimiter(',')
            .help("The layers that sound [default: all]"),
        switch("click").help("Click on each beat"),
        flag("go", "BEAT:SECTION")
            .action(ArgAction::Append)
            .allow_hyphen_values(true)
            .value_parser(parse_request)
            .help("Ask for a section at that beat, as a game would. Can be repeated"),
        flag("set", "BEAT:NAME=VALUE")
            .action(ArgAction::Append)
            .allow_hyphen_values(true)
            .value_parser(parse_setting)
            .help("Start a parameter's glide on that beat. Can be repeated"),
        number("from", "BEAT", BEATS).help("Start at this beat, counted from 0"),
    ]
}

/// The flags that only `render` has.
fn output_flags() -> Vec<Arg> {
    vec![
        path("output", "F.wav").short('o').required(true),
        path("log", "F").help("Write each beat, bar, section and marker as a line of JSON"),
        number("seconds", "S", SECONDS)
            .help("How much to write [default: until the music ends or comes round again]"),
        flag("rate", "HZ")
            .value_parser(value_parser!(u32).range(SAMPLE_RATES))
            .default_value("48000")
            .help("The sample rate"),
        flag("block", "FRAMES")
            .value_parser(value_parser!(u32).range(BLOCK_SIZES))
            .default_value("512")
            .help("How much is mixed at a time, which changes nothing"),
    ]
}

/// `--name`, with no value.
fn switch(name: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue)
}

/// `--name VALUE`. In the help, `value_name` stands for the value.
fn flag(name: &'static str, value_name: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value_name)
}

fn path(name: &'static str, value_name: &'static str) -> Arg {
    flag(name, value_name).value_parser(value_parser!(PathBuf))
}

/// A flag whose value is a number in `range`.
fn number(name: &'static str, value_name: &'static str, range: RangeInclusive<f64>) -> Arg {
    flag(name, value_name)
        .allow_negative_numbers(true)
        .value_parser(move |text: &str| parse_number(text, &range))
}

fn parse_number(text: &str, range: &RangeInclusive<f64>) -> Result<f64, String> {
    match text.parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => Err(format!("use {} to {}", range.start(), range.end())),
    }
}

/// Reads `16:chorus`.
fn parse_request(text: &str) -> Result<Request, String> {
    let Some((beat, section)) = text.split_once(':') else {
        return Err("write a beat, a colon and a section, like 16:chorus".to_owned());
    };
    Ok(Request {
        beat: parse_beat(beat)?,
        wish: Wish::Section(section.trim().to_owned()),
    })
}

/// Reads `16:depth=0.5`.
fn parse_setting(text: &str) -> Result<Request, String> {
    let advice = "write a beat, a colon, a parameter and its value, like 16:depth=0.5";
    let (beat, rest) = text.split_once(':').ok_or(advice)?;
    let (name, value) = rest.rsplit_once('=').ok_or(advice)?;
    let value = parse_number(value.trim(), &PARAMETER_VALUES);
    Ok(Request {
        beat: parse_beat(beat)?,
        wish: Wish::Parameter {
            name: name.trim().to_owned(),
            value: value.map_err(|advice| format!("for the value, {advice}"))? as f32,
        },
    })
}

fn parse_beat(text: &str) -> Result<Beats, String> {
    let beat = parse_number(text.trim(), &BEATS);
    beat.map(Beats)
        .map_err(|advice| format!("for the beat, {advice}"))
}
