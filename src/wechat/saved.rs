//! A page as a browser or another tool has saved it.

use std::cell::LazyCell;
use std::collections::HashMap;

use url::Url;

use super::containers;
use super::copies::Holdings;
use super::facts::pasted;
use super::link::Link;
use super::page::{self, Page};
use crate::failure::Result;

/// With its pictures in it. An article of many animations comes to about 100 MB.
pub const MAX_BYTES: usize = 256 << 20;

/// `beside` gives the files that the page names by a path.
pub fn read(bytes: &[u8], url: Option<&Url>, beside: Holdings<'_>) -> Result<Page> {
    let packed = containers::is_one(bytes).then(|| containers::unpack(bytes)).transpose()?;
    let html = packed.as_ref().map_or(bytes, |packed| &packed.page);
    let mut page = page::classify(None, &|| html, url)?;
    let Page::Post(post) = &mut page else { return Ok(page) };
    let shared = LazyCell::new(|| shared_images(html));
    post.gather(&mut |place| match &packed {
        _ if place.starts_with("--sf-img-") => {
            super::copies::decoded(str::from_utf8(shared.get(place.as_bytes())?).ok()?)
        }
        Some(packed) => packed.resource(place),
        None => beside(place),
    });
    let saved_from = packed.and_then(|packed| pasted(&packed.address?)).filter(Link::is_article);
    post.facts.url = post.facts.url.take().or(saved_from.map(|link| link.url.into()));
    Ok(page)
}

/// SingleFile's CSS variables, by name.
fn shared_images(html: &[u8]) -> HashMap<&[u8], &[u8]> {
    fn definition(rest: &[u8]) -> Option<(&[u8], &[u8])> {
        let colon = rest.iter().take(20).position(|&byte| byte == b':')?;
        let value = rest[colon + 1..].trim_ascii_start().strip_prefix(b"url(")?;
        let value = value.strip_prefix(b"\"").unwrap_or(value);
        let length = value.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b":/;,+=".contains(byte))?;
        Some((&rest[..colon], &value[..length]))
    }
    memchr::memmem::find_iter(html, "--sf-img-").filter_map(|at| definition(&html[at..])).collect()
}
