//! The law that the output does not depend on how it is cut into blocks.

use crate::{mono, song, tone};
use jam_mixer::jam_clock::{Beats, Seconds, TempoMap};
use jam_mixer::{Effect, Frame, Mixer, Play, Playback, Stretch};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The frames that are compared.
const LENGTH: usize = 80_000;

/// A song that changes speed and fades a layer, with effects on top.
#[derive(Debug)]
struct Scene {
    first_speed: f64,
    /// The speed from the second pass on.
    second_speed: f64,
    stretch: Stretch,
    layer_fades_at: Seconds,
    effects: Vec<Play>,
}

impl Scene {
    /// Renders the scene in blocks of these sizes, over and over.
    fn render(&self, block_sizes: &[usize]) -> Vec<Frame> {
        let (mut mixer, mut renderer) = Mixer::new();
        self.start_song(&mut mixer);
        let ping = mono(30_000, |frame| 0.3 * tone(900.0, frame));
        mixer.add_effect("ping", Effect::new(ping));
        for &play in &self.effects {
            mixer.play("ping", play).unwrap();
        }

        let mut out = vec![[0.0; 2]; LENGTH];
        let mut sizes = block_sizes.iter().cycle();
        let mut start = 0;
        while start < LENGTH {
            let end = LENGTH.min(start + sizes.next().unwrap());
            renderer.render(&mut out[start..end]);
            start = end;
        }
        out
    }

    fn start_song(&self, mixer: &mut Mixer) {
        // Two beats at 226 bpm are 25,486.7 frames.
        let written = TempoMap::new(226.0).unwrap().with_loop(Beats(2.0)).unwrap();
        let mut map = written.starting_at(Seconds(0.01), self.first_speed);
        let layers = [220.0, 333.0].map(|hz| mono(25_487, |frame| 0.3 * tone(hz, frame)));
        let song = song(&map, layers);
        map.set_speed(Beats(2.0), self.second_speed);

        let mut playback = Playback::new(map);
        playback.stretch = self.stretch;
        mixer.play_song(&song, playback);
        mixer
            .fade_layer("b", 0.2, self.layer_fades_at, Seconds(0.1))
            .unwrap();
    }
}

/// A speed or a pitch. Half of them are exactly 1, which the renderer treats specially.
fn any_ratio() -> impl Strategy<Value = f64> {
    prop_oneof![Just(1.0), 0.5..2.0]
}

/// Half of them are tiny.
fn any_block_size() -> impl Strategy<Value = usize> {
    prop_oneof![1..4_usize, 1..8193_usize]
}

prop_compose! {
    fn any_effect()(time in 0.0..1.5, pitch in any_ratio(), pan in -1.0..1.0_f32) -> Play {
        let pitch = pitch as f32;
        // Only those with a pitch below 1 duck the music.
        Play::at(Seconds(time)).pitch(pitch).pan(pan).duck(0.5 + pitch / 2.0)
    }
}

prop_compose! {
    fn any_scene()(
        first_speed in any_ratio(),
        second_speed in any_ratio(),
        stretch in prop_oneof![Just(Stretch::HoldPitch), Just(Stretch::Tape)],
        layer_fades_at in (0.0..1.5).prop_map(Seconds),
        effects in prop::collection::vec(any_effect(), 0..24),
    ) -> Scene {
        Scene { first_speed, second_speed, stretch, layer_fades_at, effects }
    }
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn output_is_the_same_at_any_block_size(
        scene in any_scene(),
        block_sizes in prop::collection::vec(any_block_size(), 1..6),
    ) {
        let in_blocks = scene.render(&block_sizes);
        let in_one_go = scene.render(&[LENGTH]);

        let first_difference = (0..LENGTH).find(|&frame| in_blocks[frame] != in_one_go[frame]);
        prop_assert_eq!(first_difference, None);
    }
}
