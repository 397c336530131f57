use jam_mixer::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use jam_mixer::{Arrangement, Manifest};

/// Layer 0 from the start, 1 at 3 and 2 at 8; from 18, swaps among 2, 3 and 4, with four layers at most.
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
    Manifest::parse("song.toml", text)
        .unwrap()
        .plan()
        .unwrap()
        .arrangement()
        .clone()
}

#[test]
fn layers_follow_progress_up_and_down_and_across_jumps() {
    let (mut layers, mut rng) = (arrangement(), Xoshiro256PlusPlus::seed_from_u64(1));
    assert_eq!(layers.sounding(), [true, false, false, false, false]);
    assert_eq!(layers.advance(2, &mut rng), []);
    assert_eq!(layers.advance(9, &mut rng), [(1, true), (2, true)]);
    assert_eq!(layers.advance(3, &mut rng), [(2, false)]);
}

#[test]
fn the_mix_changes_once_at_each_multiple_and_a_jump_equals_its_steps() {
    for seed in 0..50 {
        let (mut stepped, mut rng) = (arrangement(), Xoshiro256PlusPlus::seed_from_u64(seed));
        stepped.advance(8, &mut rng);
        for progress in 9..=60 {
            let changes = stepped.advance(progress, &mut rng);
            let count = |on| changes.iter().filter(|change| change.1 == on).count();
            let due = progress >= 18 && progress % 5 == 0;
            assert_eq!(
                [count(true), count(false)],
                [due, due && progress > 20].map(usize::from)
            );
            assert_eq!(stepped.advance(progress, &mut rng), []);
        }
        let mut jumped = arrangement();
        jumped.advance(60, &mut Xoshiro256PlusPlus::seed_from_u64(seed));
        assert_eq!(jumped, stepped);
        stepped.advance(0, &mut rng);
        assert_eq!(stepped, arrangement());
    }
}
