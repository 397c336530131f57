//! `--poster` saves the tree and the roots of the run, as they stand at exit.

use crate::{GAME, POSTER_SIZE};
use jam_desk::{Launch, Picture, Rgb, Running, TempDir};
use std::ops::Range;
use std::sync::LazyLock;

/// The ground is at 44% of the poster's height.
const GROUND_ROW: usize = 880;
/// The rows above the grass, and the rows between the grass and the caption.
const SKY_ROWS: Range<usize> = 0..840;
const SOIL_ROWS: Range<usize> = 920..1800;
/// The columns inside the poster's border.
const COLUMNS: Range<usize> = 50..1350;

/// A poster takes seconds to draw with no GPU, so the tests share these two.
static SHORT_RUN: LazyLock<Picture> = LazyLock::new(|| poster_of("--seed 1 --play --seconds 3"));
static LONG_RUN: LazyLock<Recorded> = LazyLock::new(|| {
    let game = launch("--seed 1 --autoplay --seconds 30 --record run.json").run();
    Recorded {
        poster: poster_saved_by(&game),
        recording: game.read("run.json"),
    }
});

struct Recorded {
    poster: Picture,
    recording: String,
}

fn launch(flags: &str) -> Launch {
    Launch::new(
        GAME,
        &format!("--headless --fps 5 --poster tree.png {flags}"),
    )
}

fn poster_saved_by(game: &Running) -> Picture {
    let poster = Picture::read_png(game.path("tree.png"));
    assert_eq!(poster.size, POSTER_SIZE);
    poster
}

fn poster_of(flags: &str) -> Picture {
    poster_saved_by(&launch(flags).run())
}

/// Leaves are green. The sky and the hills are blue, purple and orange.
fn is_leaf([red, green, blue]: Rgb) -> bool {
    green > red.max(blue).saturating_add(20)
}

/// A living root is cream. The soil is dark, and a pool is blue.
fn is_root([red, green, blue]: Rgb) -> bool {
    red > 225 && green > 205 && blue < red
}

/// How many pixels the highest leaf is above the ground.
fn tree_height(poster: &Picture) -> usize {
    let has_leaf = |&row: &usize| poster.count(COLUMNS, row..row + 1, is_leaf) > 0;
    let top_row = SKY_ROWS.into_iter().find(has_leaf);
    GROUND_ROW - top_row.expect("there is no tree")
}

/// How many pixels of root are in the soil.
fn root_area(poster: &Picture) -> usize {
    poster.count(COLUMNS, SOIL_ROWS, is_root)
}

#[test]
fn the_tree_and_the_roots_grow_with_the_run_and_the_title_has_only_a_seedling() {
    let title = poster_of("--seed 1 --seconds 0");
    let short_run = &*SHORT_RUN;
    let long_run = &LONG_RUN.poster;

    assert!(tree_height(&title) < tree_height(short_run));
    // The camera moves in on a sapling, so six times the height looks less than twice as tall.
    assert!(3 * tree_height(short_run) < 2 * tree_height(long_run));
    // The seedling has a few hairs, and highlights on the bugs have the colour of a root.
    assert!(root_area(&title) < 150);
    assert!(root_area(short_run) > 300);
    assert!(5 * root_area(short_run) < root_area(long_run));
}

#[test]
fn a_root_that_is_not_steered_goes_straight_down_as_far_as_it_grew() {
    // The root starts at a depth of 1.2 and grows 7 units a second. A short run's poster is 116
    // units wide. So after 3 s the tip is in row 880 + (1.2 + 3 × 7) × 1400 / 116 = 1148.
    const TIP_ROW: usize = 1148;
    /// The tip itself is thin and dim, so this many rows around it are not looked at.
    const MARGIN: usize = 15;
    // Whatever its colour, a root is brighter than the soil.
    let is_bright = |[_, green, _]: Rgb| green > 150;

    let poster = &*SHORT_RUN;

    let has_root = |row: usize| poster.count(685..715, row..row + 1, is_bright) > 0;
    for row in SOIL_ROWS.start..TIP_ROW - MARGIN {
        assert!(has_root(row), "the root is missing in row {row}");
    }
    for row in TIP_ROW + MARGIN..TIP_ROW + 100 {
        assert!(!has_root(row), "the root reaches row {row}");
    }
}

#[test]
fn a_replay_gives_the_same_poster_and_another_seed_another_tree_and_other_roots() {
    let birch = &LONG_RUN.poster;
    let folder = TempDir::new().unwrap();
    let recording = folder.path().join("run.json");
    std::fs::write(&recording, &LONG_RUN.recording).unwrap();
    let replay = launch("").path("--replay", recording).run();
    let cherry = poster_of("--seed 2 --autoplay --seconds 30");

    assert!(poster_saved_by(&replay) == *birch);

    // Both trees are about 8 m high, but a birch is slim and a cherry tree is broad.
    let leaves_on_the_right = |poster: &Picture| poster.count(900..1350, SKY_ROWS, is_leaf);
    assert_eq!(leaves_on_the_right(birch), 0);
    assert!(leaves_on_the_right(&cherry) > 1000);

    // Halfway down, the bot has steered the birch's roots right and the cherry tree's left.
    let roots_in = |poster: &Picture, columns| poster.count(columns, 1300..1400, is_root);
    assert!(roots_in(birch, 700..1350) > roots_in(birch, 50..700));
    assert!(roots_in(&cherry, 700..1350) < roots_in(&cherry, 50..700));
}
