//! Images at their real address, and emoji as text.

use scraper::ElementRef;
use url::Url;

use super::flow::Flow;
use super::reader::Context;
use super::{attribute, web_address};
use crate::document::{Block, Content, Image, Inline};
use crate::secrets::retain_parameters;
use crate::text::one_line;

const WIDE_PIXELS: u32 = 400;
/// Lazy loaders keep the real address in the earlier ones and a placeholder in `src`.
const SOURCES: [&str; 6] = ["data-src", "data-original", "data-lazy-src", "data-actualsrc", "src", "href"];

pub fn read(element: ElementRef<'_>, base: Option<&Url>, context: &Context, flow: &mut Flow) {
    let from_set = || web_address(attribute(element, "srcset")?.split_whitespace().next()?, base);
    let Some(url) = SOURCES.iter().find_map(|name| web_address(attribute(element, name)?, base)).or_else(from_set)
    else {
        return;
    };
    let alt = attribute(element, "alt")
        .filter(|alt| !matches!(*alt, "图片" | "Image" | "null" | "undefined"))
        .map(one_line)
        .unwrap_or_default();
    if let Some(emoji) = emoji(&url, &alt) {
        return flow.text(&emoji, context);
    }
    let ratio = attribute(element, "data-ratio").and_then(|ratio| ratio.parse().ok());
    // A wide picture fills the column, so the text beside it, often its caption, stands on another line.
    let is_wide = attribute(element, "data-w")
        .and_then(|width| width.parse::<u32>().ok())
        .is_some_and(|width| width >= WIDE_PIXELS);
    if is_wide {
        flow.end_paragraph();
    }
    flow.object(Content::Image(Image { url: stable_address(url), alt, ratio }), context);
    if is_wide {
        flow.end_paragraph();
    }
}

/// In an SVG layout the backgrounds are the pictures. `address` is what stood inside `url(…)`.
pub fn background(address: &str, base: Option<&Url>, context: &Context) -> Vec<Block> {
    let address = htmlize::unescape_attribute(address);
    let image = web_address(address.trim_matches(['"', '\'', ' ']), base).map(|url| Image {
        url: stable_address(url),
        alt: String::new(),
        ratio: None,
    });
    image
        .map(|image| {
            Block::paragraph(vec![Inline { link: context.link.clone(), ..Inline::new(Content::Image(image)) }])
        })
        .into_iter()
        .collect()
}

/// A browser adds loader parameters to WeChat's image addresses; without them one image has one address.
pub fn stable_address(mut url: Url) -> String {
    if url.host_str().is_some_and(|host| host.ends_with(".qpic.cn") || host.ends_with(".qlogo.cn")) {
        if url
            .query()
            .is_some_and(|query| query.contains("wx_lazy") || query.contains("tp=") || query.contains("wxfrom"))
        {
            retain_parameters(&mut url, |name| !matches!(name, "tp" | "wxfrom" | "wx_lazy" | "wx_co" | "retryload"));
        }
        url.set_fragment(None);
        if url.scheme() == "http" {
            let _ = url.set_scheme("https");
        }
    }
    url.into()
}

fn emoji(url: &Url, alt: &str) -> Option<String> {
    let path = url.path();
    if url.host_str() != Some("res.wx.qq.com") || !(path.contains("emoji") || path.contains("/emotion/")) {
        return None;
    }
    let name = path.rsplit('/').next()?.split(['.', '@']).next()?;
    let by_code_point = name.strip_prefix('u').and_then(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?));
    Some(match by_code_point {
        Some(emoji) => emoji.to_string(),
        None if !alt.is_empty() => alt.to_owned(),
        None if name.bytes().all(|byte| byte.is_ascii_alphabetic()) => format!("[{name}]"),
        None => "[表情]".to_owned(),
    })
}
