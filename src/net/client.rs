//! The one HTTP client. Redirects are followed by hand, so that the guard, the gate and the jar see every hop.

use std::sync::Arc;
use std::time::Duration;

use reqwest::header::{self, HeaderMap, HeaderValue};
use reqwest::{Method, StatusCode};
use tokio::sync::{OnceCell, Semaphore};
use url::Url;

use super::cookies::Jar;
use super::errors::{self, Setback};
use super::gate::{self, Gate};
use super::guard::{self, GuardedResolver};
use super::hosts::HostList;
use super::proxy::Proxies;
use super::{NetSettings, body, retry};
use crate::failure::{Code, Failure, Result};
use crate::wechat::link::{self, ARTICLE_HOST};
use crate::wechat::page::MAX_PAGE_BYTES;
use crate::wechat::{notice, sogou};

/// Requests in flight to hosts that have no gate, for the whole process.
static UNPACED: Semaphore = Semaphore::const_new(8);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    /// As a browser's navigation, with cookies for the hosts that get them.
    Page,
    /// No cookie and no Referer: WeChat's image host answers a foreign one with a placeholder.
    Image,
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
    /// Where a long body is cut off. Without it, and always for WeChat's pages, a body over 32 MB is a failure.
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
}

impl Response {
    pub fn header(&self, name: header::HeaderName) -> Option<&str> {
        std::str::from_utf8(self.headers.get(name)?.as_bytes()).ok()
    }

    pub fn location(&self) -> Option<Url> {
        self.url.join(self.header(header::LOCATION).filter(|_| self.status.is_redirection())?).ok()
    }

    pub fn check(&self) -> Result<()> {
        if self.status.is_success() { Ok(()) } else { Err(errors::status(self.status, &self.url)) }
    }

    pub fn success(self) -> Result<Self> {
        self.check().map(|()| self)
    }
}

/// Each way to connect has a connection pool of its own, built on first use: that loads the system's certificates.
#[derive(Clone, Copy)]
enum Route {
    Guarded,
    Allowed,
    Proxied,
}

pub struct Client {
    pub settings: NetSettings,
    pub(super) proxies: Proxies,
    pub(super) jar: Jar,
    allowed: HostList,
    pools: [OnceCell<reqwest::Client>; 3],
}

impl Client {
    pub fn new(settings: NetSettings) -> Self {
        let allowed = HostList::parse(settings.allow_hosts.iter().map(String::as_str), false);
        Self {
            proxies: Proxies::new(&settings),
            jar: Jar::new(settings.cookie_jar),
            allowed,
            pools: Default::default(),
            settings,
        }
    }

    pub fn has_cookies_for(&self, url: &Url) -> bool {
        !self.jar.pairs(url, "").is_empty()
    }

    /// If `failure` is a refusal, holds back the gate that it came through, and says so.
    pub fn cool_down_after(&self, failure: &Failure, url: &Url) -> bool {
        let gate = match failure.code {
            Code::Blocked => Some(&gate::WECHAT),
            Code::SearchBlocked => Some(&gate::SOGOU),
            Code::RateLimited => Gate::of(url),
            _ => None,
        };
        gate.inspect(|gate| gate.cool_down(self.settings.pace)).is_some()
    }

    /// Any status is an answer. A redirect to a verification page is a refusal, and that page is not fetched.
    pub async fn fetch(&self, mut request: Request<'_>) -> Result<Response> {
        let mut redirects = Vec::new();
        loop {
            let response = self.with_retries(&request).await?;
            let location = response.location();
            if let Some(challenge) = location.as_ref().filter(|location| link::is_challenge(location)) {
                return Err(if challenge.host_str() == Some(ARTICLE_HOST) {
                    notice::refused()
                } else {
                    sogou::refused()
                });
            }
            let Some(mut location) = location.filter(request.follows) else {
                return Ok(Response { redirects, ..response });
            };
            if redirects.len() >= self.settings.max_redirects {
                let message = format!(
                    "The link still redirects after {} hops, probably in a loop. Check it in a browser.",
                    redirects.len()
                );
                return Err(Failure::new(Code::TooManyRedirects, message));
            }
            redirects.push(Hop { url: response.url, status: response.status.as_u16(), location: location.clone() });
            if Gate::of(&location).is_some() && location.port().is_none() {
                let _ = location.set_scheme("https");
            }
            if request.method == Method::POST && !matches!(response.status.as_u16(), 307 | 308) {
                request.method = Method::GET;
            }
            request.url = location;
        }
    }

    async fn with_retries(&self, request: &Request<'_>) -> Result<Response> {
        let mut attempt = 0;
        loop {
            let result = self.attempt(request).await;
            let may_retry = result.as_ref().map_or_else(
                |setback| setback.is_broken_connection,
                |response| retry::is_worth_retrying(response.status),
            );
            if !may_retry || attempt >= self.settings.max_retries {
                return result.map_err(|setback| setback.failure);
            }
            let delay = retry::delay(attempt, result.as_ref().ok().map(|response| &response.headers), &self.settings);
            // At a gate, the wait binds every caller and overlaps the pause.
            match Gate::of(&request.url) {
                Some(gate) => gate.hold(delay),
                None => tokio::time::sleep(delay).await,
            }
            attempt += 1;
        }
    }

    async fn attempt(&self, request: &Request<'_>) -> Result<Response, Setback> {
        let url = &request.url;
        link::check_scheme(url)?;
        guard::check_literal(url, &self.allowed)?;
        let via_proxy = self.proxies.route(url)?.is_some();
        let pool = self
            .pool(if via_proxy {
                Route::Proxied
            } else if self.allowed.has(url) {
                Route::Allowed
            } else {
                Route::Guarded
            })
            .await?;
        let _permit = match Gate::of(url) {
            Some(gate) => {
                gate.turn(self.settings.pace).await;
                None
            }
            None => UNPACED.acquire().await.ok(),
        };
        let exchange = async {
            let broken = |error| errors::transport(error, url, via_proxy);
            let mut response = pool
                .request(request.method.clone(), url.clone())
                .headers(self.headers(request)?)
                .send()
                .await
                .map_err(broken)?;
            if request.purpose == Purpose::Page {
                self.jar.remember(url, response.headers());
            }
            let truncate_at = request.truncate_at.filter(|&bytes| bytes == 0 || url.host_str() != Some(ARTICLE_HOST));
            let max_bytes = truncate_at.unwrap_or(MAX_PAGE_BYTES);
            let is_wanted = max_bytes > 0 && !response.status().is_redirection();
            let (body, truncated) = if is_wanted {
                body::read(&mut response, max_bytes, url, via_proxy).await?
            } else {
                (Vec::new(), false)
            };
            if truncated && truncate_at.is_none() {
                let message = format!(
                    "The answer is over {} MB once unpacked, far more than a real page or image. Check the link in a browser.",
                    max_bytes >> 20
                );
                return Err(Failure::new(Code::TooLarge, message).into());
            }
            Ok(Response {
                url: url.clone(),
                status: response.status(),
                headers: std::mem::take(response.headers_mut()),
                body,
                truncated,
                redirects: Vec::new(),
            })
        };
        // The limit covers the body too, so a slow drip ends.
        let limit = Duration::from_millis(self.settings.timeout_ms);
        tokio::time::timeout(limit, exchange).await.map_err(|_| errors::timeout(url, self.settings.timeout_ms))?
    }

    fn headers(&self, request: &Request<'_>) -> Result<HeaderMap> {
        let (mut referer, mut cookie) = ("", String::new());
        if request.purpose == Purpose::Page {
            referer = request.referer.map_or(&self.settings.referer, Url::as_str);
            cookie = self
                .jar
                .pairs(&request.url, request.cookie)
                .iter()
                .map(|(name, value)| format!("{name}={value}"))
                .collect::<Vec<_>>()
                .join("; ");
        }
        let site = match Url::parse(referer) {
            Ok(from) if from.origin() == request.url.origin() => "same-origin",
            Ok(_) => "cross-site",
            Err(_) => "none",
        };
        let by_purpose: &[(&str, &str)] = if request.purpose == Purpose::Image {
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
            ("user-agent", self.settings.user_agent.as_str()),
            ("accept-language", "zh-CN,zh;q=0.9,en;q=0.8"),
            ("accept-encoding", "gzip, deflate, br, zstd"),
            ("referer", referer),
            ("cookie", &cookie),
            ("content-length", if request.method == Method::POST { "0" } else { "" }),
        ];
        let header = |&(name, value): &(&'static str, &str)| {
            let malformed = |_| {
                Failure::new(
                    Code::BadArgument,
                    format!(
                        "The configured {name} holds a character that a header cannot carry. Copy it again, as one line."
                    ),
                )
            };
            Ok((header::HeaderName::from_static(name), HeaderValue::from_str(value).map_err(malformed)?))
        };
        common.iter().chain(by_purpose).filter(|(_, value)| !value.is_empty()).map(header).collect()
    }

    async fn pool(&self, route: Route) -> Result<&reqwest::Client> {
        let build = || {
            let builder = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).no_proxy();
            let proxies = self.proxies.clone();
            let builder = match route {
                Route::Guarded => builder.dns_resolver(Arc::new(GuardedResolver(self.allowed.clone()))),
                Route::Allowed => builder,
                Route::Proxied => builder.proxy(reqwest::Proxy::custom(move |url| proxies.route(url).ok().flatten())),
            };
            let extra_roots = self.settings.environment.extra_ca_certs.clone();
            crate::off_thread(move || {
                // Like Node, go on without a file that cannot be read.
                let roots = std::fs::read(extra_roots)
                    .ok()
                    .and_then(|pem| reqwest::Certificate::from_pem_bundle(&pem).ok())
                    .unwrap_or_default();
                builder.tls_certs_merge(roots).build().map_err(|error| Failure::new(Code::Network, format!("TLS could not be set up ({error}). Check the system's certificates and NODE_EXTRA_CA_CERTS.")))
            })
        };
        self.pools[route as usize].get_or_try_init(build).await
    }
}
