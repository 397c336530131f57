//! Layers that come and go with a game's progress.

use jam_mixer::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use jam_mixer::{Arrangement, Manifest};

/// Layer 0 plays from the start, layer 1 from progress 3 and layer 2 from 8. From 18 on, there are
/// swaps among layers 2, 3 and 4, with four layers at most.
fn arrangement() -> Arrangement {
    let text = r#"
        bpm = 96
        bars = 1
        layer = [
            { name = "a", file = "x" },
            { name = "b", file = "x", enters_at = 3 },
            { name = "c", file = "x", enters_at = 8 },
            { name = "d", file = "x" },
            { name = "e", file = "x" },
        ]
        swaps = { from = 18, every = 5, among = ["c", "d", "e"], max_layers = 4 }"#;
    let manifest = Manifest::parse("song.toml", text).unwrap();
    manifest.plan().unwrap().arrangement().clone()
}

fn seeded(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

#[test]
fn layers_follow_progress_up_and_down_and_across_jumps() {
    let mut layers = arrangement();
    let mut rng = seeded(1);

    assert_eq!(layers.sounding(), [true, false, false, false, false]);
    assert_eq!(layers.advance(2, &mut rng), []);
    assert_eq!(layers.advance(9, &mut rng), [(1, true), (2, true)]);
    assert_eq!(layers.advance(3, &mut rng), [(2, false)]);
}

#[test]
fn the_mix_changes_once_at_each_multiple_and_a_jump_equals_its_steps() {
    for seed in 0..50 {
        let mut stepped = arrangement();
        let mut rng = seeded(seed);
        stepped.advance(8, &mut rng);

        for progress in 9..=60 {
            let changes = stepped.advance(progress, &mut rng);

            let entered = changes.iter().filter(|&&(_, is_on)| is_on).count();
            let left = changes.len() - entered;
            let is_swap_due = progress >= 18 && progress % 5 == 0;
            assert_eq!(entered, usize::from(is_swap_due));
            // The first swap, at 20, brings in the fourth layer. Only later ones take one out.
            assert_eq!(left, usize::from(is_swap_due && progress > 20));
            // The same progress again changes nothing.
            assert_eq!(stepped.advance(progress, &mut rng), []);
        }

        let mut jumped = arrangement();
        jumped.advance(60, &mut seeded(seed));
        assert_eq!(jumped, stepped);

        // Going back to the start undoes every swap.
        stepped.advance(0, &mut rng);
        assert_eq!(stepped, arrangement());
    }
}
