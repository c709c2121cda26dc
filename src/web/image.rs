//! What kind of image some bytes are. Addresses often say only `wx_fmt=other`, and servers say anything.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::xml;

/// A picture is named by its bytes, so each is stored once.
pub fn file_name(bytes: &[u8], extension: &str) -> String {
    format!("{}.{extension}", crate::text::fingerprint(bytes))
}

/// None if they are no image.
pub fn extension_of(bytes: &[u8]) -> Option<&'static str> {
    let kind = infer::get(bytes).filter(|kind| kind.matcher_type() == infer::MatcherType::Image);
    let is_svg =
        || xml::root_name(&String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 16)])).as_deref() == Some("svg");
    kind.map(|kind| kind.extension()).or_else(|| is_svg().then_some("svg"))
}

/// Of a file that [`file_name`] has named.
pub fn media_type(name: &str) -> String {
    let subtype = match name.rsplit('.').next().unwrap_or_default() {
        "jpg" => "jpeg",
        "svg" => "svg+xml",
        other => other,
    };
    format!("image/{subtype}")
}

pub fn data_address(name: &str, bytes: &[u8]) -> String {
    format!("data:{};base64,{}", media_type(name), STANDARD.encode(bytes))
}
