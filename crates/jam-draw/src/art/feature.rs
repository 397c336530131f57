//! What to say about a file that needs a cargo feature which is off.

/// The end of a sentence such as "sky.jpg is a JPEG, ". `other_way` does without the feature.
pub(super) fn needs_feature(feature: &str, other_way: &str) -> String {
    format!(
        "which needs the feature \"{feature}\". Add `features = [\"{feature}\"]` to the line for \
         jam-engine in Cargo.toml, or {other_way}."
    )
}
