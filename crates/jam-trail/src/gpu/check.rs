//! Checking WGSL that a user has written. It needs no GPU.
//!
//! The user's code is only a part of a shader. It comes first in the source, so that the line
//! numbers in an error are its own.

use std::ops::Range;
use wgpu::naga;

/// Why a shader was refused.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The cause, in one line.
    pub cause: String,
    /// The bytes of the source that are to blame, the most exact first.
    pub places: Vec<Range<usize>>,
    /// naga's report, which takes several lines and quotes the source.
    pub report: String,
}

/// Parses `source`, and validates it for a GPU that has no optional features.
pub fn validate(source: &str) -> Result<naga::Module, Fault> {
    let module = naga::front::wgsl::parse_str(source).map_err(|error| Fault {
        cause: error.message().to_owned(),
        places: ranges(error.labels().map(|(span, _)| span)),
        report: error.emit_to_string(source),
    })?;
    let mut validator = naga::valid::Validator::new(
        naga::valid::ValidationFlags::all(),
        naga::valid::Capabilities::empty(),
    );
    if let Err(error) = validator.validate(&module) {
        // The validator names the function first, and the expression in it last.
        let mut places = ranges(error.spans().map(|&(span, _)| span));
        places.reverse();
        return Err(Fault {
            cause: root_cause(error.as_inner()),
            places,
            report: error.emit_to_string(source),
        });
    }
    Ok(module)
}

/// Where `module` declares each of its textures, samplers and buffers.
pub fn bindings(module: &naga::Module) -> Vec<Range<usize>> {
    let variables = &module.global_variables;
    let bound = variables
        .iter()
        .filter(|(_, variable)| variable.binding.is_some());
    ranges(bound.map(|(handle, _)| variables.get_span(handle)))
}

fn ranges(spans: impl Iterator<Item = naga::Span>) -> Vec<Range<usize>> {
    spans.filter_map(naga::Span::to_range).collect()
}

/// The last error in a chain. Those before it only say that a function or statement is invalid.
fn root_cause(mut error: &dyn std::error::Error) -> String {
    while let Some(cause) = error.source() {
        error = cause;
    }
    error.to_string()
}
