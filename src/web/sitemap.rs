//! Sitemaps, and the lines of robots.txt that name them.

use std::borrow::Cow;

use quick_xml::events::Event;
use serde::Serialize;
use url::Url;

use crate::document::html::web_address;
use crate::failure::{Code, Failure, Result};
use crate::gzip::{self, Unpacked};
use crate::text::{abridge, decode, non_empty, one_line};

/// The protocol's own limit on one sitemap.
const MAX_UNPACKED_BYTES: usize = 50 << 20;

#[derive(Debug, Clone, Default, Serialize)]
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
        match bytes.starts_with(&[0x1f, 0x8b]).then(|| gzip::unpack(bytes, MAX_UNPACKED_BYTES)) {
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
        from_xml(&text, url)
    };
    let sitemap = sitemap.ok_or_else(|| {
        Failure::new(
            Code::Unrecognised,
            "This is not a sitemap: it has no urlset or sitemapindex. Try web_links on the site's home page.",
        )
    })?;
    Ok(Sitemap { is_partial: sitemap.is_partial || is_cut, ..sitemap })
}

fn from_xml(xml: &str, base: &Url) -> Option<Sitemap> {
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().check_end_names = false;
    let (mut sitemap, mut entry, mut text, mut depth) = (None, Location::default(), String::new(), 0_usize);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) if sitemap.is_none() => {
                let is_index = [("urlset", false), ("sitemapindex", true)]
                    .into_iter()
                    .find(|(name, _)| tag.local_name().as_ref() == *name)?
                    .1;
                (sitemap, depth) =
                    (Some(Sitemap { is_index, entries: Vec::new(), is_partial: !xml.trim_end().ends_with("/>") }), 1);
            }
            Ok(Event::Start(_)) => {
                text.clear();
                depth += 1;
            }
            Ok(Event::Text(part)) => text.push_str(&part),
            Ok(Event::CData(part)) => text.push_str(&part),
            Ok(Event::GeneralRef(name)) => text.push_str(&htmlize::unescape_attribute(format!("&{};", &*name))),
            Ok(Event::End(tag)) => {
                let value = || non_empty(abridge(&one_line(&text), 60));
                // Deeper `loc` elements belong to images and videos. Some sites leave `loc` out, and write the address bare.
                let is_bare = depth == 2 && entry.url.is_empty();
                if (is_bare && text.trim().starts_with("http"))
                    || (depth == 3 && tag.local_name().as_ref() == "loc" && !text.trim().is_empty())
                {
                    entry.url = web_address(text.trim(), Some(base)).map(Into::into).unwrap_or_default();
                }
                match (depth, tag.local_name().as_ref()) {
                    (3, "lastmod") => entry.lastmod = value(),
                    (3, "changefreq") => entry.changefreq = value(),
                    (3, "priority") => {
                        entry.priority = text.trim().parse().ok().filter(|priority: &f64| priority.is_finite())
                    }
                    (2, _) => sitemap
                        .as_mut()?
                        .entries
                        .extend(Some(std::mem::take(&mut entry)).filter(|entry| !entry.url.is_empty())),
                    (1, _) => sitemap.as_mut()?.is_partial = false,
                    _ => {}
                }
                text.clear();
                depth = depth.saturating_sub(1);
            }
            Ok(Event::Eof) | Err(_) => return sitemap,
            Ok(_) => {}
        }
    }
}
