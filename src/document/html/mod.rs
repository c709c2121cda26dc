//! HTML to the tree.

mod code;
mod dialect;
mod flow;
mod formulas;
mod images;
mod listings;
mod lists;
mod mathml;
mod parse;
mod style;
pub mod table;
mod walker;

pub use dialect::{Dialect, Picture, Standard};
pub use formulas::is_tex_script;
pub use parse::{parse, parse_element, parse_without_scripts};
use scraper::ElementRef;
pub use style::hides;
use url::Url;
pub use walker::is_block;

use super::{Block, typed_lists};
use crate::secrets;
use crate::text::one_line;

/// A CSS selector parsed on first use.
#[macro_export]
macro_rules! selector {
    ($source:expr) => {{
        static SELECTOR: std::sync::LazyLock<scraper::Selector> =
            std::sync::LazyLock::new(|| scraper::Selector::parse($source).expect("a valid selector"));
        &*SELECTOR
    }};
}

/// Reads the content of `root`. Its own style is ignored: a page may hide its body until its scripts have run.
pub fn read(root: ElementRef<'_>, base: Option<&Url>, dialect: &dyn Dialect) -> Vec<Block> {
    typed_lists::join(read_as_tagged(root, base, dialect))
}

/// As [`read`], with only the structure that the tags give.
pub fn read_as_tagged(root: ElementRef<'_>, base: Option<&Url>, dialect: &dyn Dialect) -> Vec<Block> {
    let mut blocks = walker::Walker::new(base, dialect).blocks(root, &walker::Context::default());
    super::drop_secrets(&mut blocks);
    blocks
}

/// The text of an element on one line, as a reader sees it.
pub fn line_of(element: ElementRef<'_>) -> String {
    let blocks = walker::Walker::new(None, &Standard::English).blocks(element, &walker::Context::default());
    secrets::out_of_text(&one_line(&super::plain::unwrapped(&blocks))).into_owned()
}

/// An attribute that is present and not blank. Faster than scraper's look-up, which interns the name first.
pub fn attribute<'a>(element: ElementRef<'a>, name: &str) -> Option<&'a str> {
    element
        .value()
        .attrs()
        .find(|(key, _)| *key == name)
        .map(|(_, value)| value.trim())
        .filter(|value| !value.is_empty())
}

/// An absolute http(s) address with no secret in it; anything else (`javascript:`, `data:`, `file:`) is no address of ours.
pub fn web_address(address: &str, base: Option<&Url>) -> Option<Url> {
    let mut url = match address.strip_prefix("//") {
        Some(rest) if base.is_none() => Url::parse(&format!("https://{rest}")),
        _ => Url::options().base_url(base).parse(address),
    }
    .ok()
    .filter(|url| matches!(url.scheme(), "http" | "https"))?;
    if !url.username().is_empty() || url.password().is_some() {
        url.set_username("").and(url.set_password(None)).ok()?;
    }
    Some(secrets::without_secrets(url))
}
