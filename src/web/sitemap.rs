//! Sitemaps, and the lines of robots.txt that name them.

use std::borrow::Cow;

use serde::Serialize;
use url::Url;

use super::xml::{Piece, pieces, without_prefix};
use crate::document::html::web_address;
use crate::failure::{Code, Failure, Result};
use crate::inflate::{self, Unpacked};
use crate::text::{abridge, decode, non_empty, one_line};

/// The protocol's own limit on one sitemap.
const MAX_UNPACKED_BYTES: usize = 50 << 20;

#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "SitemapLocation"))]
pub struct Location {
    pub url: String,
    pub lastmod: Option<String>,
    pub changefreq: Option<String>,
    pub priority: Option<f64>,
}

pub struct Sitemap {
    /// Its entries are further sitemaps.
    pub is_index: bool,
    pub entries: Vec<Location>,
    /// It broke off, or was over the limit; the entries before that point count.
    pub is_partial: bool,
}

pub fn named_in_robots(bytes: &[u8], url: &Url) -> Vec<Url> {
    let named = |line: &str| {
        let (_, address) = line.split_once(':').filter(|(name, _)| name.trim().eq_ignore_ascii_case("sitemap"))?;
        web_address(address.split_whitespace().next()?, Some(url))
    };
    decode(bytes, None).0.split(['\n', '\r']).filter_map(named).collect()
}

pub fn read(bytes: &[u8], url: &Url, content_type: Option<&str>) -> Result<Sitemap> {
    let (bytes, is_cut): (Cow<'_, [u8]>, bool) =
        match bytes.starts_with(inflate::GZIP_MAGIC).then(|| inflate::gzip(bytes, MAX_UNPACKED_BYTES)) {
            Some(Unpacked::Whole(whole)) => (whole.into(), false),
            Some(Unpacked::TooLong(start) | Unpacked::Broken(start)) => (start.into(), true),
            None => (bytes.into(), false),
        };
    let text = decode(&bytes, content_type).0;
    let sitemap = if text.trim_start().starts_with("http") {
        let entries = text
            .lines()
            .filter_map(|line| web_address(line.trim(), None))
            .map(|url| Location { url: url.into(), ..Location::default() });
        Some(Sitemap { is_index: false, entries: entries.collect(), is_partial: false })
    } else {
        from_xml(&text, url).or_else(|| from_feed(&bytes, url, content_type))
    };
    let sitemap = sitemap.ok_or_else(|| {
        Failure::new(
            Code::Unrecognised,
            "This is not a sitemap: it has no urlset or sitemapindex. Try web_links on the site's home page.",
        )
    })?;
    Ok(Sitemap { is_partial: sitemap.is_partial || is_cut, ..sitemap })
}

/// The protocol lets a feed stand for a sitemap.
fn from_feed(bytes: &[u8], url: &Url, content_type: Option<&str>) -> Option<Sitemap> {
    let feed = super::feed::read(bytes, content_type).ok()?;
    let entries = feed.items.iter().map(|item| feed.entry(item, url, false)).filter(|entry| !entry.url.is_empty());
    let entries = entries.map(|entry| Location { url: entry.url, lastmod: entry.published, ..Location::default() });
    Some(Sitemap { is_index: false, entries: entries.collect(), is_partial: false })
}

fn from_xml(xml: &str, base: &Url) -> Option<Sitemap> {
    let mut pieces = pieces(xml);
    let root = pieces.find_map(|piece| if let Piece::Start(tag) = piece { Some(tag) } else { None })?;
    let is_index = [("urlset", false), ("sitemapindex", true)]
        .into_iter()
        .find(|(name, _)| without_prefix(root.name()) == *name)?
        .1;
    let mut sitemap = Sitemap { is_index, entries: Vec::new(), is_partial: true };
    let (mut entry, mut text, mut depth) = (Location::default(), String::new(), 1_usize);
    for piece in pieces {
        match piece {
            Piece::Start(_) => {
                text.clear();
                depth += 1;
            }
            Piece::Text(part) => text.push_str(&part),
            Piece::End(name) => {
                let value = || non_empty(abridge(&one_line(&text), 60));
                // Deeper `loc` elements belong to images and videos. Some sites leave `loc` out, and write the address bare.
                let is_bare = depth == 2 && entry.url.is_empty() && text.trim().starts_with("http");
                if is_bare || (depth == 3 && without_prefix(&name) == "loc" && !text.trim().is_empty()) {
                    entry.url = web_address(text.trim(), Some(base)).map(Into::into).unwrap_or_default();
                }
                match (depth, without_prefix(&name)) {
                    (3, "lastmod") => entry.lastmod = value(),
                    (3, "changefreq") => entry.changefreq = value(),
                    (3, "priority") => {
                        entry.priority = text.trim().parse().ok().filter(|priority: &f64| priority.is_finite())
                    }
                    (2, _) => {
                        sitemap.entries.extend(Some(std::mem::take(&mut entry)).filter(|entry| !entry.url.is_empty()))
                    }
                    (1, _) => sitemap.is_partial = false,
                    _ => {}
                }
                text.clear();
                depth = depth.saturating_sub(1);
            }
        }
    }
    Some(sitemap)
}
