//! Bitmaps inside an SVG. resvg draws them, with the feature `svg-images`.

use crate::art::decode::ImageFormat;
use crate::art::feature::needs_feature;
use resvg::usvg::{Image, ImageHrefStringResolverFn, ImageKind, roxmltree};

/// Leaves out an image that is a link to another file. usvg would read it from the disk, and then
/// it would show only on the artist's machine.
pub(super) fn no_links() -> ImageHrefStringResolverFn<'static> {
    Box::new(|_href, _options| None)
}

/// A warning if the `<image>` element is such a link.
pub(super) fn link_warning(element: roxmltree::Node) -> Option<String> {
    let mut attributes = element.attributes();
    let link = attributes.find(|attribute| attribute.name() == "href")?;
    let target = link.value().trim();
    let is_embedded = target.starts_with("data:");
    (!is_embedded).then(|| format!("only links to the image {target:?}. Embed the image in it."))
}

/// A warning if resvg would draw nothing for `image`.
pub(super) fn warning(image: &Image) -> Option<String> {
    let (format, bytes) = match image.kind() {
        ImageKind::PNG(bytes) => (ImageFormat::Png, bytes),
        ImageKind::JPEG(bytes) => (ImageFormat::Jpeg, bytes),
        ImageKind::WEBP(bytes) => (ImageFormat::WebP, bytes),
        ImageKind::GIF(bytes) => (ImageFormat::Gif, bytes),
        ImageKind::SVG(_) => return None,
    };
    if !cfg!(feature = "svg-images") {
        let advice = needs_feature("svg-images", "export the drawing as a PNG");
        return Some(format!("has a bitmap in it, {advice}"));
    }
    let cause = format.decoder().and_then(|decode| decode(bytes)).err()?;
    Some(format!("has a bitmap in it that {cause}"))
}
