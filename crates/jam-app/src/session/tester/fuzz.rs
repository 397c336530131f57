//! Damaging a recording at random, and playing whatever is not refused.

use super::open_session;
use crate::load::{Catalogue, Loaded, Task};
use crate::saves::{Replay, Stored};
use crate::session::Session;
use crate::session::playback::check_fits;
use crate::{Game, Outcome};
use jam_clock::{Seconds, Transport};
use jam_mixer::{AudioCue, Jukebox, Mixer, Renderer};
use jam_sim::{Cue, Dice, Recording};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How much of each recording is played.
const TICKS: u64 = 480;
#[rustfmt::skip]
const ODD_NUMBERS: [&str; 20] = [
    "0", "1", "-1", "2", "7", "255", "65535", "4294967295", "18446744073709551615", "100000",
    "0.5", "-0.5", "1e-9", "1e-300", "9999.0", "-1e6", "1e6", "1e9", "3e38", "-1e300",
];

/// Damages the recording in `file` once for each of `seeds`. Returns how many were played, and not
/// refused. It prints each damage first, so that `--nocapture` shows one that makes the game hang.
///
/// # Panics
/// If one makes the reader, the rules, the look or the mixer panic. The message has its seed.
pub fn fuzz_recording<G: Game>(game: G, file: &[u8], seeds: Range<u64>) -> u32 {
    let mut session = open_session(game, "--headless", &Default::default());
    while session.is_loading() {
        std::thread::yield_now();
        session.step(Seconds(0.0), []).unwrap();
    }
    let audio = Task::start(session.catalogue.decode(&Catalogue::default(), None));
    let mut player = Player::new(audio.wait().unwrap());
    let name = session.shell.info.name.clone();
    let original = Replay::open("file", file, &name).unwrap();

    let mut played = 0;
    for seed in seeds {
        let (text, damage) = damaged(&original, &mut Dice::seed_from_u64(seed));
        println!("seed {seed}: {damage}");
        let play = || player.play(&session, &Replay::open("file", text.as_bytes(), &name)?);
        match catch_unwind(AssertUnwindSafe(play)) {
            Ok(outcome) => played += u32::from(outcome.is_ok()),
            Err(_) => panic!("seed {seed} has crashed it: {damage}"),
        }
    }
    played
}

struct Player {
    jukebox: Jukebox,
    renderer: Renderer,
}

impl Player {
    fn new(audio: Loaded) -> Self {
        let (mut mixer, renderer) = Mixer::offline();
        mixer.set_mix(audio.mix).unwrap();
        for (name, effect) in audio.effects {
            mixer.add_effect(name, effect);
        }
        let mut jukebox = Jukebox::new(mixer);
        for (name, song) in audio.songs {
            jukebox.add_song(name, song);
        }
        Self { jukebox, renderer }
    }

    fn play(&mut self, session: &Session, replay: &Replay) -> Outcome {
        let shell = &session.shell;
        check_fits(replay, &shell.info)?;
        let recording = session.fitted(replay).recording;
        let game = (session.game).remake(&shell.info, &session.catalogue, &recording)?;
        let mut game = game.expect("the game can be made again");

        self.jukebox.mixer().pause(Seconds(0.0));
        let mut cues = vec![AudioCue::StartOver(1.0)];
        for _ in 0..TICKS {
            cues.extend(game.tick().into_iter().filter_map(|cue| match cue {
                Cue::Audio(cue) => Some(cue),
                _ => None,
            }));
            game.observe(shell);
        }
        let time = game.context().time();
        game.animate(shell, time, 0.1);

        let transport = Transport::paused(time).resumed(self.renderer.position().to_seconds());
        cues.push(AudioCue::SetTransport(transport));
        for cue in cues {
            // A damaged recording may name a sound that there is not.
            let _ = self.jukebox.apply(cue);
        }
        for _ in 0..2 {
            self.renderer.render(&mut [[0.0; 2]; 512]);
        }
        self.jukebox.mixer().maintain();
        Ok(())
    }
}

/// The text of a file that is `replay` but for some damage, and what that damage is.
fn damaged(replay: &Replay, rng: &mut Dice) -> (String, String) {
    if rng.random_bool(0.1) {
        let mut bytes = replay.recording.clone().pack();
        let head = bytes.iter().position(|&byte| byte == b'\n').unwrap();
        let index = rng.random_range(head..bytes.len());
        bytes[index] = rng.random();
        let recording = Recording::unpack(&bytes).unwrap_or_default();
        let replay = Replay {
            recording,
            ..replay.clone()
        };
        return (replay.encode().unwrap(), format!("byte {index}"));
    }
    let mut file = json!(replay);
    file["format"] = json!(1);
    file["recording"] = json!(replay.recording);
    let mut damage = String::new();
    for _ in 0..rng.random_range(1..=2) {
        damage_value(&mut file["recording"], rng, &mut damage);
    }
    (file.to_string(), damage)
}

/// Walks down into `value` at random, and spoils what it finds. It notes its way in `damage`.
fn damage_value(value: &mut Value, rng: &mut Dice, damage: &mut String) {
    let goes_down = rng.random_bool(0.97);
    let children: Vec<(String, &mut Value)> = match value {
        Value::Object(table) if goes_down => {
            table.iter_mut().map(|(k, v)| (k.clone(), v)).collect()
        }
        Value::Array(list) if goes_down => (0..).map(|at: u32| at.to_string()).zip(list).collect(),
        _ => Vec::new(),
    };
    // Large parts are entered more often, but not so much that the small ones never are.
    let weight_of = |child: &Value| (child.to_string().len() as f64).sqrt().min(40.0);
    let mut left = rng.random::<f64>() * children.iter().map(|it| weight_of(it.1)).sum::<f64>();
    for (key, child) in children {
        left -= weight_of(child);
        if left <= 0.0 {
            *damage += &format!("/{key}");
            return damage_value(child, rng, damage);
        }
    }

    let odd_number = *ODD_NUMBERS.choose(rng).unwrap();
    *value = match value.take() {
        Value::String(text) if text.contains('=') => {
            return *value = damage_tuning(&text, odd_number, rng, damage).into();
        }
        Value::String(_) => json!(["", "../x", "/", "é"].choose(rng)),
        Value::Bool(is_on) => json!(!is_on),
        Value::Array(list) if rng.random() => json!([list.clone(), list].concat()),
        Value::Array(_) => json!([]),
        Value::Object(_) => Value::Null,
        _ => serde_json::from_str(odd_number).unwrap(),
    };
    *damage += &format!(" = {:.60} ", value.to_string());
}

/// Replaces the first number of one line of TOML.
fn damage_tuning(text: &str, number: &str, rng: &mut Dice, damage: &mut String) -> String {
    let is_digit = |letter: char| letter.is_ascii_digit() || letter == '.';
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    let lines: Vec<&str> = lines.filter(|line| line.contains(is_digit)).collect();
    let Some(&line) = lines.choose(rng) else {
        return String::new();
    };
    let (before, rest) = line.split_at(line.find(is_digit).unwrap_or(0));
    let new_line = [before, number, rest.trim_start_matches(is_digit)].concat();
    *damage += &format!(" {new_line} ");
    text.replacen(line, &new_line, 1)
}
