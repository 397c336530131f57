//! The mixer with no device: a click on every beat at 113 bpm, rendered to memory and found on its exact frame.

use jam_mixer::jam_clock::{Beats, TempoMap};
use jam_mixer::{Effect, Mixer, Play, Sound};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (map, (mut mixer, mut renderer)) = (TempoMap::new(113.0)?, Mixer::new());
    mixer.add_effect("click", Effect::new(Sound::from_frames(vec![[0.5; 2]])));
    for beat in 0..4 {
        mixer.play("click", Play::at(map.time_of(Beats(beat.into()))))?;
    }

    // Another engine would call this from its own audio callback.
    let mut audio = vec![[0.0; 2]; 96_000];
    audio
        .chunks_mut(480)
        .for_each(|block| renderer.render(block));

    for (frame, _) in audio.iter().enumerate().filter(|(_, frame)| frame[0] > 0.0) {
        println!("a click on frame {frame}");
    }
    Ok(())
}
