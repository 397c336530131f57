//! The mixer and the clock with no engine around them: plays a song, speeds it up without changing
//! its pitch, and prints each beat as it is heard.
//!
//! `cargo run -p jam-mixer --example speaker -- assets/lemmings/music/parade.toml`

use jam_mixer::jam_clock::Beats;
use jam_mixer::{Mixer, Playback, Song, Speaker};
use std::time::Duration;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let manifest = std::env::args().nth(1).ok_or("name a song's manifest")?;
    let song = Song::load(manifest)?;

    let (mut mixer, renderer) = Mixer::new();
    let speaker = Speaker::open(renderer);
    speaker.wait_until_ready();

    // Start as soon as possible at normal speed, and play 1.5 times as fast from beat 4.
    let mut map = song.plan().map().clone().starting_at(mixer.soonest(), 1.0);
    map.set_speed(Beats(4.0), 1.5);
    mixer.play_song(&song, Playback::new(map.clone()));

    for beat in 0..12 {
        while map.beat_at(speaker.now()) < Beats(f64::from(beat)) {
            std::thread::sleep(Duration::from_millis(1));
        }
        println!("beat {beat}");
    }
    Ok(())
}
