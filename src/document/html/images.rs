//! Images at their real address.

use scraper::ElementRef;
use url::{Position, Url};

use super::attribute;
use super::dialect::Picture;
use super::flow::Flow;
use super::walker::{Context, Walker};
use crate::document::Content;
use crate::text::one_line;

/// Lazy loaders keep the real address in the earlier ones and a placeholder in `src`.
const SOURCES: [&str; 6] = ["data-src", "data-original", "data-lazy-src", "data-actualsrc", "src", "href"];

/// An empty address, or one that is only a `#fragment`, resolves to the page itself, which is no image.
fn image_address(walker: &Walker<'_>, address: &str) -> Option<Url> {
    let is_page =
        |url: &Url| walker.base.is_some_and(|page| page[..Position::AfterQuery] == url[..Position::AfterQuery]);
    // A picture's bytes may stand in place of its address, and are not worth parsing as one.
    let may_be_one = !address.starts_with('#') && !address.starts_with("data:");
    may_be_one.then(|| walker.dialect.address(address, walker.base))?.filter(|url| !is_page(url))
}

pub fn read(walker: &Walker<'_>, element: ElementRef<'_>, context: &Context, flow: &mut Flow) {
    let from_set = || image_address(walker, attribute(element, "srcset")?.split_whitespace().next()?);
    let address = SOURCES.iter().find_map(|name| image_address(walker, attribute(element, name)?)).or_else(from_set);
    // SingleFile keeps an image that is used twice in a CSS variable.
    let shared = || attribute(element, "style")?.split_once("var(--sf-img-")?.1.split(')').next();
    let source = ["src", "href", "data-src"].iter().find_map(|name| attribute(element, name));
    let url = match source.filter(|source| !source.starts_with(['#', '/']) && !source.starts_with("http")) {
        Some(_) if let Some(number) = shared() => walker.dialect.copy(&format!("--sf-img-{number}"), address),
        Some(source) => walker.dialect.copy(source, address),
        None => address,
    };
    let Some(url) = url else { return };
    let alt = attribute(element, "alt")
        .filter(|alt| !matches!(*alt, "图片" | "Image" | "null" | "undefined"))
        .map(one_line)
        .unwrap_or_default();
    write(walker.dialect.picture(Some(element), url, alt), context, flow);
}

/// `address` is what stood inside `url(…)`.
pub fn background(walker: &Walker<'_>, address: &str, context: &Context, flow: &mut Flow) {
    let address = htmlize::unescape_attribute(address);
    let address = address.trim_matches(['"', '\'', ' ']);
    // A drawn background is a pattern or an icon.
    let may_be_copy = !address.is_empty() && !address.starts_with('#') && !address.starts_with("data:image/svg");
    let copy = || may_be_copy.then(|| walker.dialect.copy(address, None))?;
    if let Some(url) = image_address(walker, address).or_else(copy) {
        flow.end_paragraph();
        write(walker.dialect.picture(None, url, String::new()), context, flow);
        flow.end_paragraph();
    }
}

fn write(picture: Picture, context: &Context, flow: &mut Flow) {
    match picture {
        Picture::Text(emoji) => flow.text(&emoji, context),
        Picture::Inline(image) => flow.object(Content::Image(image), context),
        Picture::Wide(image) => {
            flow.end_paragraph();
            flow.object(Content::Image(image), context);
            flow.end_paragraph();
        }
    }
}
