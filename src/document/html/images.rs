//! Images at their real address.

use scraper::ElementRef;
use url::{Position, Url};

use super::dialect::Picture;
use super::flow::Flow;
use super::walker::{Context, Walker};
use super::{attribute, web_address};
use crate::document::Content;
use crate::text::one_line;

/// Lazy loaders keep the real address in the earlier ones and a placeholder in `src`.
const SOURCES: [&str; 6] = ["data-src", "data-original", "data-lazy-src", "data-actualsrc", "src", "href"];

/// An empty address, or one that is only a `#fragment`, resolves to the page itself, which is no image.
fn image_address(address: &str, base: Option<&Url>) -> Option<Url> {
    web_address(address, base).filter(|url| {
        !address.starts_with('#') && base.is_none_or(|page| page[..Position::AfterQuery] != url[..Position::AfterQuery])
    })
}

pub fn read(walker: &Walker<'_>, element: ElementRef<'_>, context: &Context, flow: &mut Flow) {
    let from_set = || image_address(attribute(element, "srcset")?.split_whitespace().next()?, walker.base);
    let Some(url) =
        SOURCES.iter().find_map(|name| image_address(attribute(element, name)?, walker.base)).or_else(from_set)
    else {
        return;
    };
    let alt = attribute(element, "alt")
        .filter(|alt| !matches!(*alt, "图片" | "Image" | "null" | "undefined"))
        .map(one_line)
        .unwrap_or_default();
    write(walker.dialect.picture(Some(element), url, alt), context, flow);
}

/// In an SVG layout the backgrounds are the pictures. `address` is what stood inside `url(…)`.
pub fn background(walker: &Walker<'_>, address: &str, context: &Context, flow: &mut Flow) {
    let address = htmlize::unescape_attribute(address);
    if let Some(url) = image_address(address.trim_matches(['"', '\'', ' ']), walker.base) {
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
