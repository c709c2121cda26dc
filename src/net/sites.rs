//! How each host is treated. A new case is a row here, not a branch in the client.

use url::Url;

use crate::failure::Failure;
use crate::wechat::link::ARTICLE_HOST;
use crate::wechat::{notice, sogou};

#[derive(Clone, Copy, PartialEq)]
pub enum Cookies {
    Never,
    /// Those that it sets, whatever `cookieJar` says.
    Always,
    /// The configured one, and those that it sets if `cookieJar` is on.
    AsConfigured,
}

pub struct Site {
    pub name: &'static str,
    /// A name, or with a leading dot all the names below one.
    host: &'static str,
    /// A site that can refuse us has a gate, and is asked over https alone.
    pub refusal: Option<fn() -> Failure>,
    pub cookies: Cookies,
    /// Its pages are of no use in part, so a cap on bytes does not cut them.
    pub needs_whole_pages: bool,
    /// A page in the browser may load from it.
    pub serves_browser: bool,
}

const ANY_OTHER: Site = Site {
    name: "",
    host: "",
    refusal: None,
    cookies: Cookies::Never,
    needs_whole_pages: false,
    serves_browser: false,
};

static SITES: [Site; 3] = [
    Site {
        name: "WeChat",
        host: ARTICLE_HOST,
        refusal: Some(notice::refused),
        cookies: Cookies::AsConfigured,
        needs_whole_pages: true,
        serves_browser: true,
    },
    // Its result links do not resolve without its cookies.
    Site { name: "Sogou", host: ".sogou.com", refusal: Some(sogou::refused), cookies: Cookies::Always, ..ANY_OTHER },
    Site { name: "WeChat's scripts", host: ".wx.qq.com", serves_browser: true, ..ANY_OTHER },
];

impl Site {
    pub fn of(url: &Url) -> &'static Self {
        let host = url.host_str().unwrap_or_default().trim_end_matches('.');
        let is_its = |site: &&Self| host == site.host || (site.host.starts_with('.') && host.ends_with(site.host));
        SITES.iter().find(is_its).unwrap_or(&ANY_OTHER)
    }

    pub fn is_paced(&self) -> bool {
        self.refusal.is_some()
    }
}
