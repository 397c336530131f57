//! The four kinds of tree. Positions and sizes here are for a tree of height 1.

/// The largest tilt, in radians, of a sprite that may point any way.
pub const ANY_TILT: f32 = 3.1;
/// The largest tilt of a sprite that hangs down, as catkins and fruit do.
pub const HANGING_TILT: f32 = 0.15;
/// How many masses a full crown has.
pub const MAX_MASSES: usize = 9;

/// The shape, colours and sprites of one kind of tree.
#[derive(Clone)]
pub struct Species {
    pub name: &'static str,
    /// The crown's masses, in the order that a tree gains them as it gets richer.
    pub masses: [Mass; MAX_MASSES],
    /// The trunk does not fork below this height.
    pub trunk_height: f32,
    /// How much the boughs wind from side to side.
    pub wobble: f32,
    /// Scales the width of all its wood.
    pub stoutness: f32,
    pub bark_color: u32,
    /// The colour of the bark's lit rim and of its marks.
    pub bark_highlight: u32,
    /// The crown's colours, from shade to sunlight.
    pub leaf_colors: [u32; 6],
    /// What those turn to where the crown is in blossom.
    pub blossom_colors: [u32; 6],
    /// Two shapes for a clump of leaves. The clumps behind the boughs all have the first.
    pub clump_sprites: [&'static str; 2],
    /// Scales the clumps. Flat ones are wide, and so are drawn smaller.
    pub clump_scale: f32,
    pub leaf_sprite: &'static str,
    pub flower_sprite: &'static str,
    /// The largest tilt of a flower, in radians.
    pub flower_tilt: f32,
    pub fruit_sprite: &'static str,
    /// What the wind carries off.
    pub falling_sprite: &'static str,
    pub falling_scale: f32,
}

/// An ellipse that is filled with twigs and leaves. A crown is made of several.
#[derive(Clone)]
pub struct Mass {
    /// How far its centre is to the right of the trunk.
    pub x: f32,
    /// How far its centre is above the ground.
    pub y: f32,
    pub half_width: f32,
    pub half_height: f32,
}

impl Mass {
    const fn new(x: f32, y: f32, half_width: f32, half_height: f32) -> Self {
        Self {
            x,
            y,
            half_width,
            half_height,
        }
    }
}

/// A run's seed picks one of these.
pub static ALL: [Species; 4] = [
    Species {
        name: "oak",
        masses: [
            Mass::new(0.0, 0.85, 0.27, 0.14),
            Mass::new(-0.27, 0.64, 0.24, 0.13),
            Mass::new(0.29, 0.66, 0.24, 0.13),
            Mass::new(0.02, 0.62, 0.18, 0.1),
            Mass::new(-0.44, 0.43, 0.2, 0.1),
            Mass::new(0.47, 0.45, 0.19, 0.11),
            Mass::new(-0.24, 0.82, 0.17, 0.1),
            Mass::new(0.26, 0.83, 0.16, 0.1),
            Mass::new(0.2, 0.38, 0.11, 0.06),
        ],
        trunk_height: 0.2,
        wobble: 0.65,
        stoutness: 1.25,
        bark_color: 0x54382e,
        bark_highlight: 0xa8775a,
        leaf_colors: [0x1d3f42, 0x27584a, 0x3a7750, 0x56964f, 0x80b458, 0xb9d273],
        blossom_colors: [0x1f4540, 0x2c6048, 0x43824c, 0x68a34c, 0x9cc35a, 0xd9e284],
        clump_sprites: ["crown-clump-c", "crown-clump-d"],
        clump_scale: 1.0,
        leaf_sprite: "leaf-oak",
        flower_sprite: "blossom-oak",
        flower_tilt: HANGING_TILT,
        fruit_sprite: "fruit-oak",
        falling_sprite: "leaf-oak",
        falling_scale: 0.34,
    },
    Species {
        name: "birch",
        masses: [
            Mass::new(0.01, 0.89, 0.11, 0.11),
            Mass::new(-0.13, 0.7, 0.14, 0.1),
            Mass::new(0.14, 0.62, 0.14, 0.1),
            Mass::new(0.1, 0.79, 0.12, 0.07),
            Mass::new(-0.18, 0.5, 0.15, 0.09),
            Mass::new(0.21, 0.43, 0.14, 0.08),
            Mass::new(-0.01, 0.56, 0.1, 0.07),
            Mass::new(-0.25, 0.33, 0.11, 0.06),
            Mass::new(0.3, 0.56, 0.09, 0.06),
        ],
        trunk_height: 0.27,
        wobble: 0.22,
        stoutness: 0.85,
        bark_color: 0xf3ebe0,
        bark_highlight: 0x4a3a48,
        leaf_colors: [0x2f5a4c, 0x4a7c4c, 0x6f9f4e, 0x97bd58, 0xc0d66c, 0xe6ec9c],
        blossom_colors: [0x6a5a34, 0x9a7a30, 0xcfa02e, 0xecc13c, 0xfadc62, 0xfff2ac],
        clump_sprites: ["crown-clump-c", "crown-clump-a"],
        clump_scale: 1.0,
        leaf_sprite: "leaf-birch",
        flower_sprite: "blossom-birch",
        flower_tilt: HANGING_TILT,
        fruit_sprite: "fruit-birch",
        falling_sprite: "blossom-birch",
        falling_scale: 0.34,
    },
    Species {
        name: "cherry",
        masses: [
            Mass::new(0.0, 0.89, 0.25, 0.1),
            Mass::new(-0.32, 0.76, 0.22, 0.1),
            Mass::new(0.36, 0.78, 0.24, 0.1),
            Mass::new(-0.1, 0.61, 0.17, 0.07),
            Mass::new(0.54, 0.57, 0.22, 0.09),
            Mass::new(-0.52, 0.55, 0.21, 0.09),
            Mass::new(0.25, 0.6, 0.12, 0.06),
            Mass::new(0.46, 0.38, 0.17, 0.06),
            Mass::new(-0.42, 0.38, 0.14, 0.05),
        ],
        trunk_height: 0.19,
        wobble: 0.5,
        stoutness: 1.0,
        bark_color: 0x5b3340,
        bark_highlight: 0xb57a62,
        leaf_colors: [0x27504c, 0x33654f, 0x3f7a52, 0x6aa456, 0x8cb862, 0xb9cf7c],
        blossom_colors: [0x7f4470, 0xa8507c, 0xd46a8e, 0xf293a8, 0xfdbcc2, 0xffe6da],
        clump_sprites: ["crown-clump-c", "crown-clump-d"],
        clump_scale: 1.0,
        leaf_sprite: "leaf-cherry",
        flower_sprite: "blossom-cherry",
        flower_tilt: ANY_TILT,
        fruit_sprite: "fruit-cherry",
        falling_sprite: "petal",
        falling_scale: 0.6,
    },
    Species {
        name: "acacia",
        masses: [
            Mass::new(0.0, 0.93, 0.34, 0.055),
            Mass::new(-0.4, 0.84, 0.27, 0.05),
            Mass::new(0.42, 0.86, 0.27, 0.05),
            Mass::new(0.56, 0.68, 0.2, 0.04),
            Mass::new(-0.56, 0.66, 0.2, 0.04),
            Mass::new(0.08, 0.8, 0.18, 0.035),
            Mass::new(-0.22, 0.7, 0.12, 0.03),
            Mass::new(0.36, 0.55, 0.13, 0.03),
            Mass::new(-0.44, 0.52, 0.11, 0.03),
        ],
        trunk_height: 0.24,
        wobble: 0.35,
        stoutness: 0.95,
        bark_color: 0x6a4234,
        bark_highlight: 0xd09a68,
        leaf_colors: [0x27463f, 0x36603f, 0x527c40, 0x739844, 0x9ab452, 0xc8d278],
        blossom_colors: [0x3a5238, 0x567036, 0x809238, 0xb2b03c, 0xe2cc4c, 0xffe98a],
        clump_sprites: ["crown-flat", "crown-flat"],
        clump_scale: 0.74,
        leaf_sprite: "leaf-acacia",
        flower_sprite: "blossom-acacia",
        flower_tilt: HANGING_TILT,
        fruit_sprite: "fruit-acacia",
        falling_sprite: "blossom-acacia",
        falling_scale: 0.34,
    },
];
