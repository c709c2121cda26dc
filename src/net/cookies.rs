//! Cookies, for the sites that get any. They live in memory and go with the instance.

use std::sync::Mutex;

use cookie_store::{CookieStore, RawCookie};
use reqwest::header::{HeaderMap, SET_COOKIE};
use url::Url;

use super::sites::{Cookies, Site};
use crate::lock;
use crate::secrets::SentCookies;

pub struct Jar {
    store: Mutex<CookieStore>,
    is_on: bool,
}

impl Jar {
    pub fn new(is_on: bool) -> Self {
        Self { store: Mutex::default(), is_on }
    }

    pub fn remember(&self, url: &Url, headers: &HeaderMap) {
        let policy = Site::of(url).cookies;
        if policy == Cookies::Always || (policy == Cookies::AsConfigured && self.is_on) {
            let cookies = headers
                .get_all(SET_COOKIE)
                .iter()
                .filter_map(|value| RawCookie::parse(value.to_str().ok()?.to_owned()).ok());
            lock(&self.store).store_response_cookies(cookies, url);
        }
    }

    /// A cookie that the site has since renewed replaces the configured one.
    pub fn for_request(&self, url: &Url, configured: &str) -> SentCookies {
        let policy = Site::of(url).cookies;
        if policy == Cookies::Never {
            return SentCookies::default();
        }
        let owned = |(name, value): (&str, &str)| (name.to_owned(), value.to_owned());
        let stored: Vec<_> = lock(&self.store).get_request_values(url).map(owned).collect();
        // People copy the whole header line.
        let configured = configured.trim().trim_start_matches("Cookie:").trim_start_matches("cookie:");
        let is_for_it = policy == Cookies::AsConfigured && url.scheme() == "https";
        let own = configured.split([';', '\n']).filter(|_| is_for_it).filter_map(|pair| pair.trim().split_once('='));
        let own: Vec<_> =
            own.filter(|(name, _)| stored.iter().all(|(renewed, _)| renewed != name)).map(owned).collect();
        SentCookies([own, stored].concat())
    }
}
