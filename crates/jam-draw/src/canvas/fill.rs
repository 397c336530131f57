//! The shaders and textures that triangles are drawn with.

/// An offscreen texture of this frame, by its index among the mesh's passes.
pub(crate) type Target = usize;

/// Triangles with the same fill can share a draw call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Fill {
    /// The vertices' colour times a page of the atlas.
    Textured { page: usize, pixelated: bool },
    /// Only the vertices' colour.
    #[default]
    Solid,
    /// The vertices' colour with the grain of paper.
    Grainy,
    /// Any program, with any textures.
    Custom(Inputs),
}

/// A program, and the textures that it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Inputs {
    pub program: Program,
    pub image: Image,
    /// Whether `image` is read without filtering.
    pub pixelated: bool,
    /// A mask, a light map or a level of the bloom.
    pub second: Option<Target>,
    /// The finished bloom.
    pub third: Option<Target>,
}

/// The main texture of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Image {
    /// A page of the atlas.
    Page(usize),
    Target(Target),
}

/// A render pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Program {
    Stock(Stock),
    /// A game's own shader, by its index in the art.
    Game(usize),
}

/// The engine's own programs. Most are named after their fragment shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stock {
    Textured,
    Solid,
    Grainy,
    /// `Textured`, for quads that have no vertices.
    Quads,
    /// `shaded.wgsl` with no code of a game's.
    Shaded,
    Light,
    FindBright,
    Shrink,
    Enlarge,
    Combine,
    CombineLights,
    CombineBloom,
    CombineBoth,
}

impl Stock {
    /// How many there are.
    pub const COUNT: usize = Self::CombineBoth as usize + 1;
}

impl Inputs {
    /// A program that reads no texture. Its layout asks for one all the same.
    pub fn new(program: Stock) -> Self {
        Self {
            program: Program::Stock(program),
            image: Image::Page(0),
            pixelated: false,
            second: None,
            third: None,
        }
    }

    /// A program that reads `target`, with filtering.
    pub fn reading(program: Stock, target: Target) -> Self {
        Self {
            image: Image::Target(target),
            ..Self::new(program)
        }
    }
}

impl Fill {
    pub fn inputs(self) -> Inputs {
        match self {
            Self::Textured { page, pixelated } => Inputs {
                image: Image::Page(page),
                pixelated,
                ..Inputs::new(Stock::Textured)
            },
            Self::Solid => Inputs::new(Stock::Solid),
            Self::Grainy => Inputs::new(Stock::Grainy),
            Self::Custom(inputs) => inputs,
        }
    }
}
