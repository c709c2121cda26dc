//! WeChat's image hosts, and the emoji that it draws as pictures.

use scraper::ElementRef;
use url::Url;

use crate::document::Image;
use crate::document::html::{Picture, attribute};
use crate::secrets::retain_parameters;

const WIDE_PIXELS: u32 = 400;

pub fn picture(element: Option<ElementRef<'_>>, url: Url, alt: String) -> Picture {
    if let Some(emoji) = emoji(&url, &alt) {
        return Picture::Text(emoji);
    }
    let stated = |name| attribute(element?, name);
    let image = Image { alt, ratio: stated("data-ratio").and_then(|ratio| ratio.parse().ok()), ..at(url) };
    if stated("data-w").and_then(|width| width.parse().ok()) >= Some(WIDE_PIXELS) {
        Picture::Wide(image)
    } else {
        Picture::Inline(image)
    }
}

pub fn at(url: Url) -> Image {
    Image { url: stable_address(url), alt: String::new(), ratio: None }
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
