//! `jam-song play`: a song on the audio device, controlled from the terminal.

use crate::length::{section_at, tail_at};
use crate::load::LoadedSong;
use crate::performance::{Performance, Settings};
use anyhow::Result;
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::terminal;
use jam_clock::{Beats, Seconds, TempoMap, Transport};
use jam_mixer::{Song, Speaker};
use std::io::{IsTerminal, Write};
use std::time::Duration;

/// A key for each layer that a song can have. `c` and `q` are left out, as they have other jobs.
const LAYER_KEYS: &str = "1234567890abdefghijklmnoprstuvwx";
/// A key for each of the first 26 sections. Tab reaches them all.
const SECTION_KEYS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// The mixer fades in for 5 ms when it starts midway, so it starts this much before `--from`.
const FADE_IN: Seconds = Seconds(0.005);
/// What one press of `+` or `-` adds to the speed, or takes from it.
const SPEED_PER_PRESS: f64 = 0.1;
/// The longest wait between two rounds of the main loop.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// The time that is left for setting up before the song starts.
const START_DELAY: Seconds = Seconds(0.2);
/// How far ahead of the mixer the clicks are scheduled. It covers several rounds of the main loop.
const SCHEDULE_AHEAD: Seconds = Seconds(0.1);
/// Returns to the start of the line, and erases it.
const CLEAR_LINE: &str = "\r\x1b[K";

/// Plays until the song ends, the time is up or the user quits.
pub fn play(loaded: &LoadedSong, settings: &Settings) -> Result<()> {
    let song = &loaded.song;
    let (mut mixer, renderer) = jam_mixer::Mixer::new();
    loaded.mixing.set_up(&mut mixer, 1.0)?;
    let mut performance = Performance::start(mixer, loaded, settings)?;
    let start = performance.start_time();
    let paused = Transport::paused((start - FADE_IN).max(Seconds(0.0)));
    performance.mixer().set_transport(paused);
    let speaker = Speaker::open(renderer);
    speaker.wait_until_ready();
    let soonest = performance.mixer().soonest().max(speaker.now());
    let transport = paused.resumed(soonest + START_DELAY);
    performance.mixer().set_transport(transport);
    let mut console = Console::open(song, performance.parameters().count())?;
    // The index of the parameter that the keys turn.
    let mut chosen = 0;

    loop {
        let now = transport.time_at(speaker.now());
        let is_over = match settings.duration {
            Some(duration) => now > start + duration,
            None => {
                has_rung_out(song, performance.map(), now) && !performance.has_requests_to_come()
            }
        };
        if is_over {
            return Ok(());
        }

        let mixed = transport.time_at(performance.mixer().soonest());
        performance.schedule_until(mixed.max(now) + SCHEDULE_AHEAD)?;
        console.show(status_line(
            &performance,
            chosen,
            now,
            speaker.status().problem,
        ))?;

        if let Some(key) = console.wait_for_key()? {
            if is_quit(key) {
                return Ok(());
            }
            handle_key(&mut performance, &mut chosen, key.code)?;
        }
    }
}

/// Whether the song has ended by `now`, and its tail too.
fn has_rung_out(song: &Song, map: &TempoMap, now: Seconds) -> bool {
    map.end(map.beat_at(now))
        .is_some_and(|end| map.song_time_at(now) > map.song_time_of(end) + tail_at(song, map, end))
}

/// The program's input and output, which may be a terminal or pipes.
struct Console {
    /// Whether both are a terminal. It is then in raw mode, so keys arrive without Enter.
    is_interactive: bool,
    /// The status line that was written last.
    shown: String,
}

impl Console {
    /// On a terminal, lists the keys and starts to read them.
    fn open(song: &Song, parameter_count: usize) -> Result<Self> {
        let is_interactive = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
        if is_interactive {
            let layers = song.plan().layers().iter().map(String::as_str);
            println!("Layers: {}", list_keys(LAYER_KEYS, layers));
            let sections = list_keys(SECTION_KEYS, song.plan().map().section_names());
            if !sections.is_empty() {
                println!("Sections, with Shift: {sections}. Tab asks for the next.");
            }
            match parameter_count {
                0 => {}
                1 => println!("Parameter: comma lowers it, and full stop raises it"),
                _ => println!("Parameters: comma lowers, full stop raises, Space takes the next"),
            }
            println!("Left and Right skip a bar, Home restarts, + and - speed, c click, q quit");
            terminal::enable_raw_mode()?;
        }
        Ok(Self {
            is_interactive,
            shown: String::new(),
        })
    }

    /// Writes the status if it has changed. On a terminal it replaces the one before.
    fn show(&mut self, status: String) -> Result<()> {
        if status == self.shown {
            return Ok(());
        }
        let mut out = std::io::stdout();
        if self.is_interactive {
            write!(out, "{CLEAR_LINE}{status}")?;
        } else {
            writeln!(out, "{status}")?;
        }
        out.flush()?;
        self.shown = status;
        Ok(())
    }

    /// Waits up to [`POLL_INTERVAL`] for a key to be pressed.
    fn wait_for_key(&self) -> Result<Option<KeyEvent>> {
        if !self.is_interactive {
            std::thread::sleep(POLL_INTERVAL);
            return Ok(None);
        }
        if !event::poll(POLL_INTERVAL)? {
            return Ok(None);
        }
        match event::read()? {
            Event::Key(key) if key.kind == KeyEventKind::Press => Ok(Some(key)),
            _ => Ok(None),
        }
    }
}

/// Gives the terminal back as it was, also after an error.
impl Drop for Console {
    fn drop(&mut self) {
        if self.is_interactive {
            let _ = terminal::disable_raw_mode();
            println!();
        }
    }
}

/// For example `1 drums, 2 bass`.
fn list_keys<'a>(keys: &str, names: impl Iterator<Item = &'a str>) -> String {
    let pairs = keys.chars().zip(names);
    let entries: Vec<String> = pairs.map(|(key, name)| format!("{key} {name}")).collect();
    entries.join(", ")
}

/// For example `bar 2 beat 3  speed 1.10  layers 1.3  click  verse, chorus in 6`. `problem` says
/// why there is no sound.
fn status_line(
    performance: &Performance,
    chosen: usize,
    now: Seconds,
    problem: Option<String>,
) -> String {
    let map = performance.map();
    let heard = map.beat_at(now).max(Beats(0.0));
    let position = map.position(heard);
    let section = &map.form().sections[section_at(map, heard)];
    // Musicians count both from 1.
    let bar = section.bar_at(position.beat_in_section);
    let beat = (position.beat_in_section - section.start_of_bar(bar as u32)).0;
    let beat = beat.max(0.0).floor() + 1.0;
    let speed = map.speed_at(now);

    let mut line = format!("bar {bar} beat {beat}  speed {speed:.2}  layers ");
    for (key, &is_on) in LAYER_KEYS.chars().zip(performance.sounding()) {
        line.push(if is_on { key } else { '.' });
    }
    if performance.has_click() {
        line += "  click";
    }
    // Only one is shown, since a line that wraps cannot be erased.
    if let Some((knob, value)) = performance.parameters().nth(chosen) {
        line += &format!("  {} {value:.2}", knob.name);
    }
    if let Some(name) = position.section {
        line += &format!("  {name}");
        if let Some(next) = map.next_section(heard) {
            line += &format!(", {} in {}", next.name, (next.beat - heard).0.ceil());
        }
    }
    if let Some(problem) = problem {
        line += &format!("  no sound: {problem}");
    }
    line
}

fn is_quit(key: KeyEvent) -> bool {
    match key.code {
        KeyCode::Char('q') | KeyCode::Esc => true,
        // In raw mode, Ctrl-C is a key like any other.
        KeyCode::Char('c') => key.modifiers.contains(KeyModifiers::CONTROL),
        _ => false,
    }
}

/// A parameter changes at once, and all else on the next beat.
fn handle_key(performance: &mut Performance, chosen: &mut usize, key: KeyCode) -> Result<()> {
    let beat = performance.next_beat();
    match key {
        KeyCode::Char('c') => performance.toggle_click(),
        KeyCode::Char('+' | '=') | KeyCode::Up => performance.change_speed(SPEED_PER_PRESS, beat),
        KeyCode::Char('-') | KeyCode::Down => performance.change_speed(-SPEED_PER_PRESS, beat),
        KeyCode::Char(',' | '<') => performance.step_parameter(*chosen, -1.0)?,
        KeyCode::Char('.' | '>') => performance.step_parameter(*chosen, 1.0)?,
        KeyCode::Char(' ') => *chosen = (*chosen + 1) % performance.parameters().count().max(1),
        KeyCode::Left => performance.skip_bars(-1.0),
        KeyCode::Right => performance.skip_bars(1.0),
        KeyCode::Home => performance.restart()?,
        KeyCode::Tab => {
            let next = performance.latest_section() + 1;
            let count = performance.map().form().sections.len();
            performance.go_to(next % count)?;
        }
        KeyCode::Char(character) if let Some(section) = SECTION_KEYS.find(character) => {
            performance.go_to(section)?;
        }
        KeyCode::Char(character) => {
            if let Some(layer) = LAYER_KEYS.find(character)
                && layer < performance.sounding().len()
            {
                performance.toggle_layer(layer, beat)?;
            }
        }
        _ => {}
    }
    Ok(())
}
