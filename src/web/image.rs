//! What kind of image some bytes are. Addresses often say only `wx_fmt=other`, and servers say anything.

use super::xml;

/// None if they are no image.
pub fn extension_of(bytes: &[u8]) -> Option<&'static str> {
    let kind = infer::get(bytes).filter(|kind| kind.matcher_type() == infer::MatcherType::Image);
    let is_svg =
        || xml::root_name(&String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 16)])).as_deref() == Some("svg");
    kind.map(|kind| kind.extension()).or_else(|| is_svg().then_some("svg"))
}
