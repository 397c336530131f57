//! The scene in jam-mixer.

use crate::{BUSES, Desk, VOLUME};
use jam_mixer::{Effect, Frame, Glide, Mix, Mixer, Play, Renderer, Sound};

const MIX: &str = "
    parameter.sweep = { glide_ms = 256 }
    bus.0.processor = [{ kind = 'lowpass', hz = { by = 'sweep', curve = [[0, 8000], [1, 400]] } }]
    bus.1.processor = [{ kind = 'reverb', seconds = 2 }]
    bus.2.processor = [{ kind = 'echo', beats = 0.75, feedback = 0.5 }]
    bus.3.processor = [{ kind = 'compressor', threshold_db = -30, ratio = 4 }]
";

pub struct Ours {
    mixer: Mixer,
    renderer: Renderer,
}

impl Ours {
    pub fn new(sounds: impl Iterator<Item = Vec<Frame>>) -> Self {
        let (mut mixer, renderer) = Mixer::new();
        mixer.set_mix(Mix::parse("mix", MIX).unwrap()).unwrap();
        for (voice, frames) in sounds.enumerate() {
            let mut effect = Effect::new(Sound::from_frames(frames));
            effect.settings.looping = true;
            effect.bus = Some((voice % BUSES).to_string());
            let name = voice.to_string();
            mixer.add_effect(&name, effect);
            mixer.play(&name, Play::now().volume(VOLUME)).unwrap();
        }
        Self { mixer, renderer }
    }
}

impl Desk for Ours {
    fn sweep_to(&mut self, end: usize) {
        let glide = Glide::to(end as f32);
        self.mixer.set_parameter("sweep", glide).unwrap();
    }

    fn fill(&mut self, block: &mut [Frame]) {
        self.renderer.render(block);
    }
}
