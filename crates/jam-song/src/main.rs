#![doc = include_str!("../README.md")]

mod check;
mod load;
mod performance;
mod play;
mod render;

use anyhow::{Result, ensure};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use jam_clock::TempoMap;
use performance::Settings;
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;

fn number(
    name: &'static str,
    value: &'static str,
    help: &'static str,
    range: RangeInclusive<f64>,
) -> Arg {
    Arg::new(name)
        .long(name)
        .value_name(value)
        .help(help)
        .allow_negative_numbers(true)
        .value_parser(move |text: &str| {
            text.parse()
                .ok()
                .filter(|number| range.contains(number))
                .ok_or(format!("use {} to {}", range.start(), range.end()))
        })
}

fn command() -> Command {
    let song = Arg::new("song")
        .value_name("SONG")
        .required(true)
        .value_parser(value_parser!(PathBuf))
        .help("A manifest or an audio file");
    let switch = |name, help| {
        Arg::new(name)
            .long(name)
            .help(help)
            .action(ArgAction::SetTrue)
    };
    let whole = |name, value, default, range: RangeInclusive<i64>| {
        Arg::new(name)
            .long(name)
            .value_name(value)
            .default_value(default)
            .value_parser(value_parser!(u32).range(range))
    };
    let playing = [
        song.clone(),
        number(
            "speed",
            "X",
            "The speed at the start, with the pitch held",
            TempoMap::SPEEDS,
        )
        .default_value("1"),
        number(
            "speed-step",
            "X",
            "Added to the speed at each loop, stopping at 2",
            -1.5..=1.5,
        )
        .default_value("0"),
        Arg::new("layers")
            .long("layers")
            .value_name("a,b")
            .value_delimiter(',')
            .help("The layers that sound [default: all]"),
        switch("click", "Click on each beat"),
    ];
    let seconds = |help| number("seconds", "S", help, 0.0..=1e6);
    Command::new("jam-song")
        .version(env!("CARGO_PKG_VERSION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([
            Command::new("check")
                .about("List each layer's format, length, loudness and peak, and warn of faults")
                .args([song.clone(), switch("strict", "Fail if there is a warning")]),
            Command::new("play")
                .about("Play a song, and show bar and beat")
                .args(playing.clone())
                .arg(seconds("Stop after this long")),
            Command::new("render")
                .about("Write what the mixer would play, as 32-bit float stereo")
                .args(playing)
                .args([
                    Arg::new("output")
                        .short('o')
                        .long("output")
                        .value_name("F.wav")
                        .required(true)
                        .value_parser(value_parser!(PathBuf)),
                    seconds("How much to write [default: one loop]"),
                    whole("rate", "HZ", "48000", 4000..=768_000).help("The sample rate"),
                    whole("block", "FRAMES", "512", 1..=1 << 20)
                        .help("How much is mixed at a time, which changes nothing"),
                ]),
            Command::new("detect")
                .about("Print a manifest for an audio file")
                .arg(song.value_name("FILE").help("An audio file")),
        ])
}

/// A flag that is required or has a default.
fn given<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> T {
    matches
        .get_one::<T>(name)
        .expect("clap supplies it")
        .clone()
}

fn run(name: &str, matches: &ArgMatches) -> Result<()> {
    let (path, mut out) = (given::<PathBuf>(matches, "song"), std::io::stdout());
    if name == "detect" {
        return Ok(out.write_all(load::detect(&path)?.as_bytes())?);
    }
    let (song, files) = load::song(&path)?;
    if name == "check" {
        let warnings = check::report(&song, &mut out)?;
        ensure!(
            warnings == 0 || !matches.get_flag("strict"),
            "{} has warnings",
            path.display()
        );
        return Ok(());
    }
    let settings = Settings {
        speed: given(matches, "speed"),
        speed_step: given(matches, "speed-step"),
        layers: matches
            .get_many("layers")
            .map(|names| names.cloned().collect()),
        click: matches.get_flag("click"),
        seconds: matches.get_one("seconds").copied().map(jam_clock::Seconds),
    };
    if name == "play" {
        return play::play(&song, &settings);
    }
    let output = given::<PathBuf>(matches, "output");
    let is_input = output.canonicalize().is_ok_and(|output| {
        files
            .iter()
            .any(|file| file.canonicalize().is_ok_and(|file| file == output))
    });
    ensure!(
        !is_input,
        "{} is part of the song. Choose another name for -o.",
        output.display()
    );
    render::render(
        &song,
        &settings,
        given(matches, "rate"),
        given(matches, "block"),
        &output,
    )
}

fn main() -> ExitCode {
    let matches = command().get_matches();
    let (name, matches) = matches.subcommand().expect("clap requires one");
    run(name, matches)
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
