//! `jam-song play`: a song on the audio device, controlled from the terminal.

use crate::length::end_of;
use crate::performance::{Performance, Settings};
use anyhow::Result;
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::terminal;
use jam_clock::{Beats, Seconds};
use jam_mixer::{Mixer, Song, Speaker};
use std::io::{IsTerminal, Write};
use std::time::Duration;

/// A key for each layer that a song can have. `c` and `q` are left out, as they have other jobs.
const LAYER_KEYS: &str = "1234567890abdefghijklmnoprstuvwx";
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
pub fn play(song: &Song, settings: &Settings) -> Result<()> {
    let (mixer, renderer) = Mixer::new();
    let speaker = Speaker::open(renderer);
    speaker.wait_until_ready();
    let start = mixer.soonest().max(speaker.now()) + START_DELAY;
    let mut performance = Performance::start(mixer, song, settings, start)?;
    let mut console = Console::open(song)?;

    loop {
        let now = speaker.now();
        let map = performance.map();
        let is_over = match settings.duration {
            Some(duration) => now > start + duration,
            None => map.loop_length().is_none() && now > map.time_of(end_of(song)),
        };
        if is_over {
            return Ok(());
        }

        performance.schedule_until(performance.soonest().max(now) + SCHEDULE_AHEAD)?;
        console.show(status_line(&performance, now, speaker.status().problem))?;

        if let Some(key) = console.wait_for_key()? {
            if is_quit(key) {
                return Ok(());
            }
            handle_key(&mut performance, key.code)?;
        }
    }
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
    fn open(song: &Song) -> Result<Self> {
        let is_interactive = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
        if is_interactive {
            let mut layers = Vec::new();
            for (key, name) in LAYER_KEYS.chars().zip(song.plan().layers()) {
                layers.push(format!("{key} {name}"));
            }
            println!("Layers: {}", layers.join(", "));
            println!("+ and - speed, c click, q quit");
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

/// For example `bar 2 beat 3  speed 1.10  layers 1.3  click`. `problem` says why there is no sound.
fn status_line(performance: &Performance, now: Seconds, problem: Option<String>) -> String {
    let map = performance.map();
    let mut beats_played = map.beat_at(now).0.max(0.0).floor();
    if let Some(loop_length) = map.loop_length() {
        beats_played %= loop_length.0;
    }
    // Musicians count both from 1.
    let bar = (beats_played / map.bar().0).floor() + 1.0;
    let beat = beats_played % map.bar().0 + 1.0;
    let speed = map.speed_at(now);

    let mut line = format!("bar {bar} beat {beat}  speed {speed:.2}  layers ");
    for (key, &is_on) in LAYER_KEYS.chars().zip(performance.sounding()) {
        line.push(if is_on { key } else { '.' });
    }
    if performance.has_click() {
        line += "  click";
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

/// Changes take effect on the next beat.
fn handle_key(performance: &mut Performance, key: KeyCode) -> Result<()> {
    let beat = performance.next_beat().max(Beats(1.0));
    match key {
        KeyCode::Char('c') => performance.toggle_click(),
        KeyCode::Char('+' | '=') | KeyCode::Up => performance.change_speed(SPEED_PER_PRESS, beat),
        KeyCode::Char('-') | KeyCode::Down => performance.change_speed(-SPEED_PER_PRESS, beat),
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
