//! General web pages, feeds and sitemaps, as data. Nothing here touches the network or a file.

mod clutter;
pub mod content;
pub mod feed;
pub mod image;
pub mod links;
pub mod meta;
pub mod sitemap;
pub mod tables;
mod xml;

use scraper::Html;
use url::Url;

use crate::document::html::{self, attribute, line_of, web_address};
use crate::failure::Result;
use crate::selector;
use crate::text::{abridge, decode};

/// Longer values in a page's metadata are cut.
const MAX_VALUE_CHARS: usize = 1000;

/// A parsed page.
pub struct WebPage {
    pub dom: Html,
    /// What its relative links are relative to.
    pub base: Option<Url>,
    pub charset: String,
}

impl WebPage {
    pub fn parse(bytes: &[u8], url: Option<&Url>, content_type: Option<&str>) -> Result<Self> {
        let (text, encoding) = decode(bytes, content_type);
        let dom = html::parse(&text)?;
        let stated =
            dom.select(selector!("base[href]")).next().and_then(|base| web_address(attribute(base, "href")?, url));
        Ok(Self { base: stated.or_else(|| url.cloned()), charset: encoding.name().to_lowercase(), dom })
    }

    pub fn title(&self) -> String {
        abridge(&self.dom.select(selector!("title")).next().map(line_of).unwrap_or_default(), MAX_VALUE_CHARS)
    }

    pub fn lang(&self) -> String {
        abridge(attribute(self.dom.root_element(), "lang").unwrap_or_default(), 35)
    }

    fn resolve(&self, address: &str) -> Option<Url> {
        web_address(address, self.base.as_ref())
    }
}
