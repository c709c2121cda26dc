//! The headers that a browser would send.

use reqwest::Method;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use url::Url;

use super::message::{Purpose, Request};
use super::settings::Conduct;
use crate::failure::{Code, Failure, Result};
use crate::secrets::SentCookies;

pub fn of(request: &Request<'_>, conduct: &Conduct, cookies: &SentCookies) -> Result<HeaderMap> {
    let referer =
        if request.purpose == Purpose::Page { request.referer.map_or(conduct.referer.trim(), Url::as_str) } else { "" };
    let cookie = cookies.0.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join("; ");
    let site = match Url::parse(referer) {
        Ok(from) if from.origin() == request.url.origin() => "same-origin",
        Ok(_) => "cross-site",
        Err(_) => "none",
    };
    let range = if let Purpose::Media { from } = request.purpose { format!("bytes={from}-") } else { String::new() };
    let by_purpose: &[(&str, &str)] = if !range.is_empty() {
        &[("accept", "*/*"), ("range", &range)]
    } else if request.purpose == Purpose::Image {
        // Not WebP, to which the image host would convert the original.
        &[("accept", "image/png,image/jpeg,image/gif,image/*;q=0.8,*/*;q=0.5")]
    } else {
        &[
            ("accept", "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"),
            ("upgrade-insecure-requests", "1"),
            ("sec-fetch-dest", "document"),
            ("sec-fetch-mode", "navigate"),
            ("sec-fetch-site", site),
            ("sec-fetch-user", "?1"),
        ]
    };
    let common = [
        ("user-agent", conduct.settings.user_agent.trim()),
        ("accept-language", "zh-CN,zh;q=0.9,en;q=0.8"),
        ("accept-encoding", if range.is_empty() { "gzip, deflate, br, zstd" } else { "identity" }),
        ("referer", referer),
        ("cookie", &cookie),
        ("content-length", if request.method == Method::POST { "0" } else { "" }),
    ];
    let header = |&(name, value): &(&'static str, &str)| {
        let message = || {
            format!("The configured {name} holds a character that a header cannot carry. Copy it again, as one line.")
        };
        let value = HeaderValue::from_str(value).map_err(|_| Failure::new(Code::BadArgument, message()))?;
        Ok((HeaderName::from_static(name), value))
    };
    common.iter().chain(by_purpose).filter(|(_, value)| !value.is_empty()).map(header).collect()
}
