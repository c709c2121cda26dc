//! The forms of a link: what to request, and what to compare.

use base64::Engine;
use url::Url;

use crate::failure::{Code, Failure, Result};
use crate::secrets::{retain_parameters, without_secrets};
use crate::text::{fingerprint, non_empty};

pub const ARTICLE_HOST: &str = "mp.weixin.qq.com";
pub const SOGOU_HOST: &str = "weixin.sogou.com";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Short,
    Long,
    /// From Sogou, or a draft's preview: dead within a day.
    Temporary,
    Album,
    Home,
    /// Opens only inside WeChat.
    ClientOnly,
    SogouResult,
    Other,
}

/// A link with no secret and no tracking in it.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub url: Url,
    pub kind: Kind,
}

impl Link {
    pub fn parse(address: &str) -> Result<Self> {
        Self::new(Url::parse(address).map_err(|error| bad_link(&format!("It is not a link ({error})")))?)
    }

    pub fn new(mut url: Url) -> Result<Self> {
        check_scheme(&url)?;
        url.set_fragment(None);
        let host = url.host_str().unwrap_or_default().trim_end_matches('.').to_owned();
        if (host == ARTICLE_HOST || host == SOGOU_HOST) && url.port().is_none() {
            // Plain http only costs a redirect.
            let _ = url.set_scheme("https");
            let _ = url.set_host(Some(&host));
        }
        // On another port the name is no proof of who answers.
        match (if url.port().is_none() { host.as_str() } else { "" }, url.path()) {
            (ARTICLE_HOST, _) => Self::at_wechat(url),
            (SOGOU_HOST, "/link") => Ok(Self { url, kind: Kind::SogouResult }),
            _ => Ok(Self { url: without_secrets(url), kind: Kind::Other }),
        }
    }

    fn at_wechat(mut url: Url) -> Result<Self> {
        let has = |name| parameter(&url, name).is_some();
        let (kind, kept): (Kind, &[&str]) = match url.path().trim_end_matches('/') {
            path if path.starts_with("/s/") => {
                // Links taken from WeRead have `~` for `_`.
                let id: String = path[3..]
                    .replace("%7E", "_")
                    .replace('~', "_")
                    .chars()
                    .take_while(|c| c.is_ascii_alphanumeric() || "-_".contains(*c))
                    .collect();
                if id.is_empty() {
                    return Err(bad_link("The short link has lost its id"));
                }
                url.set_path(&format!("/s/{id}"));
                (Kind::Short, &[])
            }
            "/s" if has("signature") => (Kind::Temporary, &["src", "timestamp", "ver", "signature", "new"]),
            "/s" if has("tempkey") => (Kind::Temporary, &["__biz", "tempkey", "mid", "idx", "sn", "chksm"]),
            "/s" | "/mp/appmsg/show" => return Self::long(url),
            "/mp/appmsgalbum" if has("album_id") => (Kind::Album, &["__biz", "action", "album_id", "is_reverse"]),
            "/mp/appmsgalbum" => {
                return Err(bad_link("The album link has no album_id; in a shell, put the link in quotes"));
            }
            "/mp/homepage" => (Kind::Home, &["__biz", "hid", "sn", "cid"]),
            "/mp/profile_ext" | "/mp/publictag" => (Kind::ClientOnly, &["__biz", "action"]),
            _ if is_challenge(&url) => {
                // Copied from the address bar of a verification page, which names the page that was wanted.
                let target = parameter(&url, "target_url")
                    .and_then(|target| Url::parse(&target).ok())
                    .filter(|target| !is_challenge(target));
                return Self::new(target.ok_or_else(|| bad_link("It leads to WeChat's verification page"))?);
            }
            _ => return Ok(Self { url: without_secrets(url), kind: Kind::Other }),
        };
        retain_parameters(&mut url, |name| kept.contains(&name));
        Ok(Self { url, kind })
    }

    /// `chksm` looks like tracking, but without it WeChat asks for verification.
    fn long(mut url: Url) -> Result<Self> {
        let names = [("__biz", "__biz"), ("mid", "appmsgid"), ("idx", "itemidx"), ("sn", "sign"), ("chksm", "chksm")];
        let is_token = |c: &char| c.is_ascii_alphanumeric() || "=+/-_ ".contains(*c);
        let values = names.map(|(name, older)| {
            non_empty(
                parameter(&url, name)
                    .or_else(|| parameter(&url, older))?
                    .chars()
                    .take_while(is_token)
                    .collect::<String>(),
            )
        });
        if values[..2].contains(&None) {
            return Err(bad_link(
                "The link lacks __biz or mid, so it was cut short; in a shell, put the link in quotes",
            ));
        }
        let pairs: Vec<String> = names
            .iter()
            .zip(values)
            .filter_map(|((name, _), value)| Some(format!("{name}={}", value?.replace([' ', '+'], "%2B"))))
            .collect();
        url.set_path("/s");
        url.set_query(Some(&pairs.join("&")));
        Ok(Self { url, kind: Kind::Long })
    }

    pub fn is_article(&self) -> bool {
        matches!(self.kind, Kind::Short | Kind::Long | Kind::Temporary)
    }

    pub fn lacks_chksm(&self) -> bool {
        self.kind == Kind::Long && parameter(&self.url, "chksm").is_none()
    }

    /// The article's identity, where the link itself tells it.
    pub fn identity(&self) -> Option<String> {
        let part = |name| parameter(&self.url, name).filter(|_| self.kind == Kind::Long);
        identity(&part("__biz")?, &part("mid")?, &part("idx").unwrap_or_else(|| "1".to_owned()))
    }

    /// Equal for two spellings of one link. Safe in a file name.
    pub fn key(&self) -> String {
        match self.kind {
            Kind::Short => format!("s-{}", crate::text::prefix(&self.url.path()[3..], 64)),
            Kind::Album => format!("album-{}", fingerprint(parameter(&self.url, "album_id").unwrap_or_default())),
            _ => self.identity().unwrap_or_else(|| format!("link-{}", fingerprint(self.url.as_str()))),
        }
    }
}

/// `(biz, mid, idx)` as `<account number>-<mid>-<idx>`. With underscores, some YAML readers would take it for a number.
pub fn identity(biz: &str, mid: &str, idx: &str) -> Option<String> {
    let biz = biz.trim().trim_end_matches('=');
    let decoded = base64::engine::general_purpose::STANDARD_NO_PAD
        .decode(biz)
        .ok()
        .and_then(|bytes| String::from_utf8(bytes).ok()?.parse::<u64>().ok());
    let account = decoded.map_or_else(|| fingerprint(biz), |number| number.to_string());
    let (mid, idx) = (mid.parse::<u64>().ok()?, idx.parse::<u32>().ok()?);
    (!biz.is_empty() && mid > 0).then(|| format!("{account}-{mid}-{idx}"))
}

pub fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(key, value)| key == name && !value.is_empty()).map(|(_, value)| value.into_owned())
}

/// A page with no address, such as a file, is taken for WeChat's.
pub fn is_elsewhere(url: Option<&Url>) -> bool {
    url.is_some_and(|url| url.host_str() != Some(ARTICLE_HOST))
}

/// Where WeChat and Sogou send a visitor whom they refuse. The address carries a token and is never reported.
pub fn is_challenge(url: &Url) -> bool {
    match url.host_str().map(|host| host.trim_end_matches('.')) {
        Some(ARTICLE_HOST) => url.path().starts_with("/mp/wappoc_") || url.path() == "/mp/verifycode",
        Some(host) => host.ends_with(".sogou.com") && url.path().starts_with("/antispider"),
        None => false,
    }
}

/// Holds for every request, each redirect included.
pub fn check_scheme(url: &Url) -> Result<()> {
    if !matches!(url.scheme(), "http" | "https") {
        return Err(bad_link("Only http and https links are read"));
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(Failure::new(Code::BadLink, "A link may not carry a user name or password. Remove them from it."));
    }
    Ok(())
}

pub fn bad_link(cause: &str) -> Failure {
    Failure::new(
        Code::BadLink,
        format!("{cause}. Copy the whole link again; an article's looks like https://mp.weixin.qq.com/s/…"),
    )
}

/// An address that a post's markup has. WeChat writes no path that starts from the page; a saver does, for a file of its own.
pub fn on_page(written: &str, base: Option<&Url>) -> Option<Url> {
    crate::document::html::web_address(written, base.filter(|_| written.starts_with(['/', '?']) || is_elsewhere(base)))
}
