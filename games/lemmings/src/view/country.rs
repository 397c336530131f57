//! What each country looks like.

use jam_engine::prelude::*;

pub struct Country {
    pub name: &'static str,
    /// The two colours of the meadow's squares, and its edge.
    pub grass: [Color; 3],
    pub water: [Color; 2],
    /// The light that falls on roads, rails, logs and whatever else is drawn for daylight.
    pub light: Color,
    pub blockers: &'static [&'static str],
    /// What stands in a row of blockers, in place of single ones.
    pub fence: &'static str,
    /// Trees for beside the board, and what is two cells wide there.
    pub trees: &'static [&'static str],
    pub buildings: &'static [&'static str],
    pub decorations: &'static [&'static str],
    pub is_dark: bool,
    pub is_snowy: bool,
}

const fn colors<const N: usize>(hex: [u32; N]) -> [Color; N] {
    let (mut colors, mut index) = ([Color::WHITE; N], 0);
    while index < N {
        colors[index] = Color::hex(hex[index]);
        index += 1;
    }
    colors
}

pub static ALL: [Country; 4] = [
    Country {
        name: "The tundra meadow",
        grass: colors([0xa5de5c, 0x99d654, 0x74bf47]),
        water: colors([0x2ea6e8, 0x45c3f2]),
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
        is_dark: false,
        is_snowy: false,
    },
    Country {
        name: "Farmland",
        grass: colors([0xc9d65a, 0xbfcd50, 0x9fb03e]),
        water: colors([0x2fa9d6, 0x4fc6e4]),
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
        is_dark: false,
        is_snowy: false,
    },
    Country {
        name: "Town at dusk",
        grass: colors([0x6fae7c, 0x66a474, 0x4f8a66]),
        water: colors([0x4a6fd0, 0x7b86e0]),
        light: Color::hex(0xf2d2dc),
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
        is_dark: true,
        is_snowy: false,
    },
    Country {
        name: "A snowy night",
        grass: colors([0xb4c4ec, 0xa9bae6, 0x8497d0]),
        water: colors([0x1f3f8f, 0x2f5fb4]),
        light: Color::hex(0xaab6e8),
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
        is_dark: true,
        is_snowy: true,
    },
];

/// One of `names`, always the same for one `key`.
pub fn pick(names: &[&'static str], key: [i32; 3]) -> &'static str {
    names[(ease::scatter(key) * names.len() as f32) as usize]
}
