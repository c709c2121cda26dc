//! General web pages, feeds and sitemaps, as data. Nothing here touches the network or a file.

pub mod content;
pub mod feed;
pub mod image;
pub mod links;
pub mod meta;
pub mod sitemap;
pub mod tables;
mod xml;

use scraper::{ElementRef, Html};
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
        let dom = html::parse_without_scripts(&text)?;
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

    /// Where the page sends its reader at once, if it does.
    pub fn forwards_to(&self) -> Option<Url> {
        let is_refresh = |meta: &ElementRef<'_>| {
            let is_for_all =
                meta.ancestors().filter_map(ElementRef::wrap).all(|outer| outer.value().name() != "noscript");
            is_for_all && attribute(*meta, "http-equiv").is_some_and(|name| name.eq_ignore_ascii_case("refresh"))
        };
        let content = attribute(self.dom.select(selector!("meta")).find(is_refresh)?, "content")?;
        let (seconds, target) = content.split_once([';', ','])?;
        let target = target
            .split_once('=')
            .filter(|(name, _)| name.trim().eq_ignore_ascii_case("url"))
            .map_or(target, |(_, address)| address);
        // A page that waits longer is meant to be read first.
        seconds.trim().parse::<f32>().ok().filter(|seconds| *seconds <= 5.0)?;
        self.resolve(target.trim_matches([' ', '\'', '"']))
    }

    fn resolve(&self, address: &str) -> Option<Url> {
        web_address(address, self.base.as_ref())
    }
}
