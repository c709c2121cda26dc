//! A request as its caller states it, and the answer.

use reqwest::header::{self, HeaderMap};
use reqwest::{Method, StatusCode};
use url::Url;

use super::errors;
use crate::failure::Result;
use crate::secrets::SentCookies;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    /// As a browser's navigation, with cookies for the hosts that get them.
    Page,
    /// No cookie and no Referer: WeChat's image host answers a foreign one with a placeholder.
    Image,
    /// As an image, from this byte on. The body is left for [`super::Client::read_on`].
    Media { from: u64 },
    /// A general web page: no cookie and no Referer.
    Anonymous,
}

#[derive(Clone)]
pub struct Request<'a> {
    pub url: Url,
    pub method: Method,
    pub purpose: Purpose,
    /// In place of the configured one.
    pub referer: Option<&'a Url>,
    /// The configured cookie.
    pub cookie: &'a str,
    /// Where a long body is cut off; 0 reads none. Without it, a body over 32 MB is a failure.
    pub truncate_at: Option<usize>,
    /// Which redirects to follow; any other is the answer.
    pub follows: fn(&Url) -> bool,
}

impl Request<'_> {
    pub fn new(url: Url, purpose: Purpose) -> Self {
        Self { url, method: Method::GET, purpose, referer: None, cookie: "", truncate_at: None, follows: |_| true }
    }
}

#[derive(Debug, Clone)]
pub struct Hop {
    pub url: Url,
    pub status: u16,
    pub location: Url,
}

#[derive(Debug)]
pub struct Response {
    pub url: Url,
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    pub truncated: bool,
    pub redirects: Vec<Hop>,
    pub sent_cookies: SentCookies,
    pub unread: Option<Box<reqwest::Response>>,
}

impl Response {
    pub fn new(url: Url, status: StatusCode, headers: HeaderMap, body: Vec<u8>) -> Self {
        Self {
            url,
            status,
            headers,
            body,
            truncated: false,
            redirects: Vec::new(),
            sent_cookies: SentCookies::default(),
            unread: None,
        }
    }

    /// Of a body that is still to be read.
    pub fn stated_length(&self) -> Option<u64> {
        self.unread.as_ref()?.content_length()
    }

    pub fn header(&self, name: header::HeaderName) -> Option<&str> {
        std::str::from_utf8(self.headers.get(name)?.as_bytes()).ok()
    }

    pub fn content_type(&self) -> Option<&str> {
        self.header(header::CONTENT_TYPE)
    }

    pub fn location(&self) -> Option<Url> {
        let stated = self.header(header::LOCATION).filter(|_| self.status.is_redirection())?;
        self.url.join(&String::from_utf8_lossy(&self.sent_cookies.hide(stated.into()))).ok()
    }

    pub fn check(&self) -> Result<()> {
        if self.status.is_success() { Ok(()) } else { Err(errors::status(self.status, &self.url)) }
    }
}
