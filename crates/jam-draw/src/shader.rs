//! A game's own shaders: `.wgsl` files that define `fn shade(pixel: Pixel) -> vec4f`.

use jam_names::PathIndex;
use jam_trail::wgsl_check;
use std::ops::Range;
use std::sync::Arc;
use wgpu::naga::{self, MathFunction};

const SIGNATURE: &str = "fn shade(pixel: Pixel) -> vec4f";

/// The textures and samplers of `data.wgsl` and `shaded.wgsl`.
const ENGINE_BINDINGS: usize = 5;

/// naga turns these into functions that GLSL ES 3.0 does not have.
const NOT_IN_WEBGL2: [MathFunction; 12] = [
    MathFunction::CountOneBits,
    MathFunction::CountTrailingZeros,
    MathFunction::Dot4I8Packed,
    MathFunction::Dot4U8Packed,
    MathFunction::ExtractBits,
    MathFunction::FirstLeadingBit,
    MathFunction::FirstTrailingBit,
    MathFunction::InsertBits,
    MathFunction::Ldexp,
    MathFunction::ReverseBits,
    MathFunction::Unpack4xI8,
    MathFunction::Unpack4xU8,
];

/// A file that has been checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shader {
    pub file: String,
    pub code: Arc<str>,
}

/// What a `.wgsl` file has turned out to be.
#[derive(Clone, Debug)]
enum Entry {
    /// Its index among the shaders.
    Shader(usize),
    /// Why it cannot be drawn with.
    Unusable(String),
}

/// All of a game's shaders.
#[derive(Clone, Debug)]
pub(crate) struct Shaders {
    shaders: Vec<Shader>,
    names: PathIndex<Entry>,
}

impl Shaders {
    pub fn new() -> Self {
        Self {
            shaders: Vec::new(),
            names: PathIndex::new("shader", &[]),
        }
    }

    /// Whether `file` is named as a shader is.
    pub fn takes(file: &str) -> bool {
        file.to_ascii_lowercase().ends_with(".wgsl")
    }

    /// Checks a file, and adds it or replaces its last version. That version stays if this one is
    /// faulty. An error starts with the file's name and the line.
    pub fn add(&mut self, file: &str, bytes: &[u8]) -> Result<(), String> {
        let read = Shader::read(file, bytes);
        if let Some(last_good) = self.shaders.iter_mut().find(|old| old.file == file) {
            *last_good = read?;
            return Ok(());
        }
        match read {
            Ok(shader) => {
                let index = self.shaders.len();
                self.names.insert_file(file, Entry::Shader(index));
                self.shaders.push(shader);
                Ok(())
            }
            Err(why) => {
                self.names.insert_file(file, Entry::Unusable(why.clone()));
                // A trail's material may lie among the assets too. Only drawing with it is wrong.
                let is_harmless = str::from_utf8(bytes).is_ok_and(is_for_something_else);
                if is_harmless { Ok(()) } else { Err(why) }
            }
        }
    }

    /// The index in [`all`](Self::all) of the shader called `name`, or why there is none.
    pub fn find(&self, name: &str) -> Result<usize, String> {
        match self.names.find(name) {
            Ok(Entry::Shader(index)) => Ok(*index),
            Ok(Entry::Unusable(why)) => Err(why.clone()),
            Err(unknown) => Err(unknown.to_string()),
        }
    }

    pub fn all(&self) -> &[Shader] {
        &self.shaders
    }
}

/// Whether `code` is some WGSL that makes no attempt to be one of our shaders.
fn is_for_something_else(code: &str) -> bool {
    let mut words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let is_attempt = shade_function(code).is_some() || words.any(|word| word == "Pixel");
    !is_attempt && !code.trim().is_empty()
}

/// The byte at which `fn shade(` starts.
fn shade_function(code: &str) -> Option<usize> {
    let mut starts = code.match_indices("fn").map(|(start, _)| start);
    starts.find(|&start| {
        let name = code[start + "fn".len()..].trim_start();
        let rest = name.strip_prefix("shade");
        rest.is_some_and(|rest| rest.trim_start().starts_with('('))
    })
}

/// The whole shader for sprites, shapes and layers, around a game's `code` if there is any.
pub(crate) fn shaded_source(code: Option<&str>) -> String {
    const UNUSED_SHADE: &str = "fn shade(pixel: Pixel) -> vec4f { return pixel.color; }";
    let constant = format!("const JAM_HAS_GAME_SHADER = {};", code.is_some());
    // The game's code comes first, so that errors have its own line numbers.
    let parts = [
        code.unwrap_or(UNUSED_SHADE),
        &constant,
        include_str!("shaders/pixel.wgsl"),
        include_str!("shaders/data.wgsl"),
        include_str!("shaders/shaded.wgsl"),
    ];
    parts.join("\n")
}

impl Shader {
    fn read(file: &str, bytes: &[u8]) -> Result<Self, String> {
        let code = str::from_utf8(bytes)
            .map_err(|_| format!("{file} is not UTF-8 text. Save it again as UTF-8."))?;
        let shader = Self {
            file: file.to_owned(),
            // Some Windows editors start a file with a byte order mark.
            code: code.trim_start_matches('\u{feff}').into(),
        };
        shader.check()?;
        Ok(shader)
    }

    /// Finds all that can be found without a GPU, even what only a browser would refuse.
    fn check(&self) -> Result<(), String> {
        let Some(shade_at) = shade_function(&self.code) else {
            let file = &self.file;
            return Err(format!(
                "{file} has no function `shade`. Add `{SIGNATURE}`."
            ));
        };
        let source = shaded_source(Some(&self.code));
        let module = wgsl_check::validate(&source).map_err(|fault| {
            // Our part follows the game's, so it gets the blame for a function that never ends.
            let is_unclosed = self.code.matches('{').count() > self.code.matches('}').count();
            if fault.places.iter().any(|place| is_in_call(&source, place)) {
                self.error_at(shade_at, &format!("this must be `{SIGNATURE}`"))
            } else if let Some(at) = self.first_own_place(&fault.places) {
                self.error_at(at, &fault.cause)
            } else if is_unclosed {
                self.error_at(self.last_byte(), "a `}` is missing")
            } else {
                self.error_at(self.last_byte(), &fault.cause)
            }
        })?;

        let bindings = wgsl_check::bindings(&module);
        if bindings.len() > ENGINE_BINDINGS {
            let cause = "a shader cannot have bindings. Use `pixel.numbers` and `image(uv)`";
            return Err(self.error_at(self.first_own_place(&bindings).unwrap_or(0), cause));
        }
        if let Some(at) = self.first_own_place(&calls_beyond_webgl2(&module)) {
            return Err(self.error_at(at, "WebGL2 does not have this function"));
        }
        Ok(())
    }

    /// The start of the first of `places` that lies in the game's own code.
    fn first_own_place(&self, places: &[Range<usize>]) -> Option<usize> {
        let mut starts = places.iter().map(|place| place.start);
        starts.find(|&start| start < self.code.len())
    }

    fn last_byte(&self) -> usize {
        self.code.trim_end().len()
    }

    /// An error that gives the number of the line that the byte `at` is in, and quotes that line.
    fn error_at(&self, at: usize, cause: &str) -> String {
        let index = self.code[..at].matches('\n').count();
        let line = self.code.lines().nth(index).unwrap_or_default().trim();
        format!("{}:{}: {cause}, in `{line}`", self.file, index + 1)
    }
}

/// Whether `place` starts in the statement of `shaded.wgsl` that calls the game's function.
fn is_in_call(source: &str, place: &Range<usize>) -> bool {
    const CALL: &str = "let returned: vec4f = shade(pixel);";
    let start = source.rfind(CALL);
    start.is_some_and(|start| (start..start + CALL.len()).contains(&place.start))
}

/// Where `module` calls one of [`NOT_IN_WEBGL2`].
fn calls_beyond_webgl2(module: &naga::Module) -> Vec<Range<usize>> {
    let mut places = Vec::new();
    for (_, function) in module.functions.iter() {
        for (handle, expression) in function.expressions.iter() {
            if let naga::Expression::Math { fun, .. } = expression
                && NOT_IN_WEBGL2.contains(fun)
            {
                places.extend(function.expressions.get_span(handle).to_range());
            }
        }
    }
    places
}
