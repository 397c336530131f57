//! The mixer with no audio device: a click on every beat at 113 bpm is rendered to memory, and
//! found on its exact frame.

use jam_mixer::jam_clock::{Beats, TempoMap};
use jam_mixer::{Effect, Mixer, Play, Sound};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut mixer, mut renderer) = Mixer::new();
    let click = Sound::from_frames(vec![[0.5, 0.5]]);
    mixer.add_effect("click", Effect::new(click));

    let map = TempoMap::new(113.0)?;
    for beat in 0..4 {
        let time = map.time_of(Beats(f64::from(beat)));
        mixer.play("click", Play::at(time))?;
    }

    // Two seconds, in blocks of 10 ms. Another engine would call `render` from its audio callback.
    let mut audio = vec![[0.0; 2]; 96_000];
    for block in audio.chunks_mut(480) {
        renderer.render(block);
    }

    for (index, &[left, _right]) in audio.iter().enumerate() {
        if left > 0.0 {
            println!("a click on frame {index}");
        }
    }
    Ok(())
}
