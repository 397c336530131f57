//! A song through the speaker, steered from the terminal.

use crate::performance::{Performance, Settings, end_of};
use anyhow::Result;
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::terminal;
use jam_clock::{Beats, Seconds};
use jam_mixer::{Mixer, Song, Speaker};
use std::io::{IsTerminal, Write};
use std::time::Duration;

/// One for each layer that a song can have.
const LAYER_KEYS: &str = "1234567890abdefghijklmnoprstuvwx";
const WAIT: Duration = Duration::from_millis(20);

/// While it exists, keys arrive without Enter.
struct RawKeys;

impl Drop for RawKeys {
    fn drop(&mut self) {
        let _ = terminal::disable_raw_mode();
        println!();
    }
}

pub fn play(song: &Song, settings: &Settings) -> Result<()> {
    let (mixer, renderer) = Mixer::new();
    let speaker = Speaker::open(renderer);
    speaker.wait_until_ready();
    let start = mixer.soonest().max(speaker.now()) + Seconds(0.2);
    let mut performance = Performance::start(mixer, song, settings, start)?;
    let has_keys = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
    if has_keys {
        let keys: Vec<String> = LAYER_KEYS
            .chars()
            .zip(song.plan().layers())
            .map(|(key, name)| format!("{key} {name}"))
            .collect();
        println!(
            "Layers: {}\n+ and - speed, c click, q quit",
            keys.join(", ")
        );
        terminal::enable_raw_mode()?;
    }
    let (_keys, mut shown) = (has_keys.then(|| RawKeys), String::new());
    loop {
        let (now, map) = (speaker.now(), &performance.map);
        let last = if map.loop_length().is_some() {
            Seconds(f64::INFINITY)
        } else {
            map.time_of(end_of(song))
        };
        if now > settings.seconds.map_or(last, |seconds| start + seconds) {
            return Ok(());
        }
        performance.plan_to(performance.mixer.soonest().max(now) + Seconds(0.1))?;
        let line = describe(&performance, now, speaker.status().problem);
        if line != shown {
            let (before, after) = if has_keys {
                ("\r\x1b[K", "")
            } else {
                ("", "\n")
            };
            write!(std::io::stdout(), "{before}{line}{after}")?;
            std::io::stdout().flush()?;
            shown = line;
        }
        if !has_keys {
            std::thread::sleep(WAIT);
        } else if event::poll(WAIT)?
            && let Event::Key(
                key @ KeyEvent {
                    kind: KeyEventKind::Press,
                    ..
                },
            ) = event::read()?
            && !press(&mut performance, song, key)?
        {
            return Ok(());
        }
    }
}

fn describe(performance: &Performance, now: Seconds, problem: Option<String>) -> String {
    let map = &performance.map;
    let beat = map.beat_at(now).0.max(0.0).floor()
        % map.loop_length().map_or(f64::INFINITY, |length| length.0);
    let layers: String = LAYER_KEYS
        .chars()
        .zip(&performance.sounding)
        .map(|(key, &on)| if on { key } else { '.' })
        .collect();
    format!(
        "bar {} beat {}  speed {:.2}  layers {layers}{}{}",
        (beat / map.bar().0).floor() + 1.0,
        beat % map.bar().0 + 1.0,
        map.speed_at(now),
        if performance.click { "  click" } else { "" },
        problem.map_or(String::new(), |problem| format!("  no sound: {problem}")),
    )
}

/// Returns whether to go on. Changes take effect on the next beat.
fn press(performance: &mut Performance, song: &Song, key: KeyEvent) -> Result<bool> {
    let beat = performance.next_beat().max(Beats(1.0));
    match key.code {
        KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => return Ok(false),
        KeyCode::Char('q') | KeyCode::Esc => return Ok(false),
        KeyCode::Char('c') => performance.click ^= true,
        KeyCode::Char('+' | '=') | KeyCode::Up => performance.change_speed(0.1, beat),
        KeyCode::Char('-') | KeyCode::Down => performance.change_speed(-0.1, beat),
        KeyCode::Char(key) => {
            if let Some(layer) = LAYER_KEYS
                .find(key)
                .filter(|&layer| layer < performance.sounding.len())
            {
                performance.sounding[layer] ^= true;
                let (gain, time) = (
                    performance.sounding[layer].into(),
                    performance.map.time_of(beat),
                );
                performance.mixer.fade_layer(
                    &song.plan().layers()[layer],
                    gain,
                    time,
                    Seconds(0.02),
                )?;
            }
        }
        _ => {}
    }
    Ok(true)
}
