use super::Tree;
use crate::rules::harvest::Harvest;

const POOR_RUN: Harvest = Harvest {
    water: 1,
    splits: 1,
    depth: 68.0,
    length: 110.0,
    has_won: false,
};
const GREAT_RUN: Harvest = Harvest {
    water: 110,
    splits: 110,
    depth: 1500.0,
    length: 7000.0,
    has_won: true,
};

/// How many of the sprigs in front of the boughs have `sprite`.
fn count_sprigs(tree: &Tree, sprite: &str) -> usize {
    tree.crown
        .in_front
        .iter()
        .filter(|sprig| sprig.sprite == sprite)
        .count()
}

/// The share of its view's height that the tree fills.
fn share_of_view(tree: &Tree) -> f32 {
    tree.height / tree.view_height()
}

#[test]
fn every_species_reaches_its_height_and_a_great_run_dwarfs_a_poor_one() {
    // These seeds give four trees of each species.
    for seed in 0..16 {
        let poor = Tree::new(seed, POOR_RUN);
        let great = Tree::new(seed, GREAT_RUN);

        for tree in [&poor, &great] {
            let wood_height = tree.wood.bounds().size().y;
            assert!(
                (0.9..1.05).contains(&(wood_height / tree.height)),
                "seed {seed}"
            );
            assert!(tree.crown.in_front.len() > 10);
        }
        // Even a tree of 2 m is large enough to be seen, and is darker than the dawn behind it.
        assert!(share_of_view(&poor) > 0.3);
        assert!(poor.bark_color.to_bytes()[0] < 128);
        assert!(share_of_view(&great) > 2.0 * share_of_view(&poor));

        let flower = great.species.flower_sprite;
        assert!(count_sprigs(&great, flower) > 10 * count_sprigs(&poor, flower).max(1));

        let fruit = great.species.fruit_sprite;
        assert!(count_sprigs(&great, fruit) > 0);
        assert_eq!(count_sprigs(&poor, fruit), 0);
    }
}
