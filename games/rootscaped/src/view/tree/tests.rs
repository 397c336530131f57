use super::Tree;
use crate::rules::{GrownTree, Species};

/// The trees of a poor run and of a great one.
fn poor_and_great(species: Species, seed: u64) -> [Tree; 2] {
    let poor = GrownTree {
        seed,
        species,
        decimetres: 23,
        splits: 1,
        depth: 68,
        ..GrownTree::default()
    };
    let great = GrownTree {
        decimetres: 525,
        splits: 110,
        depth: 1500,
        has_won: true,
        ..poor
    };
    [poor, great].map(Tree::new)
}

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
    // A wild seed takes its form from the world, so several worlds are tried.
    let wild = (0..8).map(|seed| (Species::Wild, seed));
    for (species, seed) in wild.chain(Species::ALL.into_iter().zip(8..)) {
        let [poor, great] = poor_and_great(species, seed);

        for tree in [&poor, &great] {
            let wood_height = tree.wood.bounds().size().y;
            assert!(
                (0.9..1.05).contains(&(wood_height / tree.height)),
                "{species:?}, seed {seed}"
            );
            assert!(tree.crown.in_front.len() > 10);
        }
        // Even a tree of 2 m is large enough to be seen, and is darker than the dawn behind it.
        assert!(share_of_view(&poor) > 0.3);
        assert!(poor.bark_color.to_bytes()[0] < 128);
        assert!(share_of_view(&great) > 2.0 * share_of_view(&poor));

        let flower = great.form.flower_sprite;
        assert!(count_sprigs(&great, flower) > 5 * count_sprigs(&poor, flower).max(1));

        let fruit = great.form.fruit_sprite;
        assert!(count_sprigs(&great, fruit) > 0);
        assert_eq!(count_sprigs(&poor, fruit), 0);
    }
}
