//! Cookies, for WeChat and Sogou alone. They live in memory and go with the instance.

use std::sync::Mutex;

use cookie_store::{CookieStore, RawCookie};
use reqwest::header::{HeaderMap, SET_COOKIE};
use url::Url;

use super::gate::Gate;
use crate::lock;
use crate::wechat::link::ARTICLE_HOST;

pub struct Jar {
    store: Mutex<CookieStore>,
    /// Sogou's are kept in any case: its result links do not resolve without them.
    keeps_wechat: bool,
}

impl Jar {
    pub fn new(keeps_wechat: bool) -> Self {
        Self { store: Mutex::default(), keeps_wechat }
    }

    pub fn remember(&self, url: &Url, headers: &HeaderMap) {
        if Gate::of(url).is_some() && (self.keeps_wechat || url.host_str() != Some(ARTICLE_HOST)) {
            let cookies = headers
                .get_all(SET_COOKIE)
                .iter()
                .filter_map(|value| RawCookie::parse(value.to_str().ok()?.to_owned()).ok());
            lock(&self.store).store_response_cookies(cookies, url);
        }
    }

    /// The names and values to send to `url`. `configured` goes to WeChat's article host only; a cookie that WeChat has since renewed replaces it.
    pub fn pairs(&self, url: &Url, configured: &str) -> Vec<(String, String)> {
        if Gate::of(url).is_none() {
            return Vec::new();
        }
        let stored: Vec<_> = lock(&self.store)
            .get_request_values(url)
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        // People copy the whole header line.
        let configured = configured.trim().trim_start_matches("Cookie:").trim_start_matches("cookie:");
        let is_for_wechat = url.scheme() == "https" && url.host_str() == Some(ARTICLE_HOST);
        let own =
            configured.split([';', '\n']).filter(|_| is_for_wechat).filter_map(|pair| pair.trim().split_once('='));
        let own: Vec<_> = own
            .filter(|(name, _)| stored.iter().all(|(renewed, _)| renewed != name))
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        [own, stored].concat()
    }
}
