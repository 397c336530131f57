//! What each country looks like.

use crate::rules::run::Run;
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// A country's colours and sprites. A name that stands twice in a list is picked twice as often.
pub struct Country {
    pub name: &'static str,
    /// The two colours of the meadow's squares.
    pub grass: [Color; 2],
    /// The grass that hangs over a bank.
    pub grass_edge: Color,
    pub deep_water: Color,
    pub shallow_water: Color,
    /// Tints roads, rails, logs and whatever else is drawn for daylight.
    pub light: Color,
    /// What stands alone in a blocked cell.
    pub blockers: &'static [&'static str],
    /// What stands in blocked cells that are side by side.
    pub fence: &'static str,
    /// What stands beside the board.
    pub trees: &'static [&'static str],
    /// What stands beside the board, and is two cells wide.
    pub buildings: &'static [&'static str],
    /// What grows or lies in free cells.
    pub decorations: &'static [&'static str],
    /// In a dark country, the light where no lamp shines.
    pub night: Option<Color>,
    pub is_snowy: bool,
}

impl Country {
    /// The country that `row` lies in. The title, which has no run, is in the first.
    pub fn at(row: i32, run: Option<&Run>, numbers: &Numbers) -> &'static Self {
        &COUNTRIES[run.map_or(0, |run| run.world.country_at(row, numbers))]
    }
}

/// In the order in which the parade comes to them.
static COUNTRIES: [Country; 4] = [
    Country {
        name: "The tundra meadow",
        grass: [Color::hex(0xa5de5c), Color::hex(0x99d654)],
        grass_edge: Color::hex(0x74bf47),
        deep_water: Color::hex(0x2ea6e8),
        shallow_water: Color::hex(0x45c3f2),
        light: Color::WHITE,
        blockers: &[
            "tree",
            "tree-lemon",
            "tree-blossom",
            "tree-pine",
            "boulder",
            "boulder",
        ],
        fence: "fence",
        trees: &[
            "tree",
            "tree-pine",
            "tree-blossom",
            "tree",
            "tree-pine",
            "tree-lemon",
            "boulder",
        ],
        buildings: &[],
        decorations: &[
            "grass-tuft",
            "grass-tuft",
            "grass-tuft",
            "flowers",
            "flowers-pink",
        ],
        night: None,
        is_snowy: false,
    },
    Country {
        name: "Farmland",
        grass: [Color::hex(0xc9d65a), Color::hex(0xbfcd50)],
        grass_edge: Color::hex(0x9fb03e),
        deep_water: Color::hex(0x2fa9d6),
        shallow_water: Color::hex(0x4fc6e4),
        light: Color::hex(0xfff6e4),
        blockers: &[
            "hay-bale",
            "scarecrow",
            "tree-apple",
            "pumpkins",
            "sunflowers",
        ],
        fence: "fence",
        trees: &["tree-apple", "sunflowers", "tree-lemon", "hay-bale", "tree"],
        buildings: &["barn", "windmill"],
        decorations: &["wheat", "wheat", "poppies", "grass-tuft"],
        night: None,
        is_snowy: false,
    },
    Country {
        name: "Town at dusk",
        grass: [Color::hex(0x7fbf80), Color::hex(0x74b476)],
        grass_edge: Color::hex(0x4f8a66),
        deep_water: Color::hex(0x4a6fd0),
        shallow_water: Color::hex(0x7b86e0),
        light: Color::hex(0xfff0f0),
        blockers: &[
            "street-lamp",
            "street-lamp",
            "post-box",
            "tree-autumn",
            "bench",
        ],
        fence: "hedge",
        trees: &["tree-autumn", "hedge", "street-lamp", "tree-autumn"],
        buildings: &["house-a", "house-b", "house-c"],
        decorations: &["leaves", "cobbles", "leaves"],
        night: Some(Color::hex(0x9a7fb4)),
        is_snowy: false,
    },
    Country {
        name: "A snowy night",
        grass: [Color::hex(0xd6dff5), Color::hex(0xc8d3f0)],
        grass_edge: Color::hex(0xa3b3e0),
        deep_water: Color::hex(0x2f58b8),
        shallow_water: Color::hex(0x4a80d8),
        light: Color::hex(0xe8eeff),
        blockers: &[
            "pine-snow",
            "snowman",
            "boulder-snow",
            "tree-bare",
            "lantern-post",
        ],
        fence: "pine-snow",
        trees: &[
            "pine-snow",
            "pine-snow",
            "tree-bare",
            "pine-snow",
            "lantern-post",
        ],
        buildings: &["cabin"],
        decorations: &["snow-drift", "snow-tuft"],
        night: Some(Color::hex(0x6470b4)),
        is_snowy: true,
    },
];

/// One of `names`, always the same for one `key`.
pub fn pick(names: &[&'static str], key: [i32; 3]) -> &'static str {
    names[(ease::scatter(key) * names.len() as f32) as usize]
}
