//! The one client. Redirects are followed by hand, so that the guard, the gate and the jar see every hop.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::Method;
use tokio::sync::Semaphore;
use tokio::time::Instant;
use url::Url;

use super::cookies::Jar;
use super::errors::{self, Setback};
use super::gate::Gate;
use super::http::{Http, Outgoing, Transport};
use super::log::{Log, shown};
use super::message::{Hop, Purpose, Request, Response};
use super::proxy::Proxies;
use super::settings::{Conduct, Pace};
use super::shared_pace::PaceFile;
use super::sites::Site;
use super::{headers, retry};
use crate::failure::{Code, Failure, Result};
use crate::lock;
use crate::secrets::SentCookies;
use crate::wechat::link;
use crate::wechat::page::MAX_PAGE_BYTES;

/// Requests in flight to hosts that have no gate.
const MAX_UNPACED: usize = 8;

/// What all the clients of a process share, so that a second row can neither double the rate nor miss a cool-down.
pub struct Network {
    /// By site and way out.
    gates: Mutex<HashMap<String, Arc<Gate>>>,
    unpaced: Semaphore,
    /// That of the last client to state one.
    pace: Mutex<Pace>,
    /// In place of real HTTP.
    transport: Option<Arc<dyn Transport>>,
}

impl Network {
    pub fn new(transport: Option<Arc<dyn Transport>>) -> Arc<Self> {
        Arc::new(Self {
            gates: Mutex::default(),
            unpaced: Semaphore::new(MAX_UNPACED),
            pace: Mutex::default(),
            transport,
        })
    }
}

pub struct Client {
    pub conduct: Conduct,
    pub log: Log,
    network: Arc<Network>,
    transport: Arc<dyn Transport>,
    proxies: Proxies,
    jar: Jar,
}

impl Client {
    pub fn new(conduct: Conduct, network: Arc<Network>) -> Self {
        if let Some(pace) = conduct.pace {
            *lock(&network.pace) = pace;
        }
        Self {
            log: Log { is_on: conduct.settings.verbose },
            transport: network.transport.clone().unwrap_or_else(|| Arc::new(Http::new(&conduct))),
            proxies: Proxies::new(&conduct),
            jar: Jar::new(conduct.keeps_cookies),
            network,
            conduct,
        }
    }

    fn pace(&self) -> Pace {
        self.conduct.pace.unwrap_or_else(|| *lock(&self.network.pace))
    }

    pub fn proxy_for(&self, url: &Url) -> Result<Option<Url>> {
        self.proxies.route(url)
    }

    pub fn cookies_for(&self, url: &Url, configured: &str) -> SentCookies {
        self.jar.for_request(url, configured)
    }

    fn gate(&self, url: &Url) -> Option<Arc<Gate>> {
        let site = Some(Site::of(url)).filter(|site| site.is_paced())?;
        let name = format!("{}-{}", site.name.to_lowercase(), self.proxies.way_out(url));
        let file = self.conduct.environment.home.as_ref().map(|home| PaceFile::new(home, &name));
        Some(Arc::clone(lock(&self.network.gates).entry(name).or_insert_with(|| Arc::new(Gate::new(file)))))
    }

    /// Holds back every request to `url`'s site.
    pub async fn cool_down(&self, url: &Url) {
        let (site, duration) = (Site::of(url).name, Duration::from_millis(self.pace().block_cooldown_ms));
        if let Some(gate) = self.gate(url) {
            self.log.line(format_args!("{site} refused; cooling down for {} ms", duration.as_millis()));
            gate.hold(duration).await;
        }
    }

    /// How much longer requests to `url`'s site are held back.
    pub async fn remaining_hold(&self, url: &Url) -> Duration {
        match self.gate(url) {
            Some(gate) => gate.remaining_hold().await,
            None => Duration::ZERO,
        }
    }

    /// Returns when a request to `url` may start.
    pub async fn wait_turn(&self, url: &Url) {
        if let Some(gate) = self.gate(url) {
            let announce = |wait: Duration| {
                self.log.line(format_args!("waiting {} ms for {}", wait.as_millis(), Site::of(url).name))
            };
            gate.turn(self.pace(), announce).await;
        }
    }

    /// Any status is an answer. A redirect to a verification page is one too: that page is never fetched.
    pub async fn fetch(&self, mut request: Request<'_>) -> Result<Response> {
        let mut redirects = Vec::new();
        loop {
            let response = self.with_retries(&request).await?;
            let Some(mut location) = response.location().filter(|to| !link::is_challenge(to)).filter(request.follows)
            else {
                return Ok(Response { redirects, ..response });
            };
            if redirects.len() >= self.conduct.max_redirects {
                let message = format!(
                    "The link still redirects after {} hops, probably in a loop. Check it in a browser.",
                    redirects.len()
                );
                return Err(Failure::new(Code::TooManyRedirects, message));
            }
            redirects.push(Hop { url: response.url, status: response.status.as_u16(), location: location.clone() });
            if Site::of(&location).is_paced() && location.port().is_none() {
                let _ = location.set_scheme("https");
            }
            if request.method == Method::POST && !matches!(response.status.as_u16(), 307 | 308) {
                request.method = Method::GET;
            }
            request.url = location;
        }
    }

    /// Adds the next piece of a body that was left unread; false at its end. The time limit holds for each piece.
    pub async fn read_on(&self, response: &mut Response, into: &mut Vec<u8>) -> Result<bool> {
        let (Response { url, unread: Some(body), .. }, limit_ms) = (response, self.conduct.timeout_ms) else {
            return Ok(false);
        };
        let piece = tokio::time::timeout(Duration::from_millis(limit_ms), body.chunk()).await;
        let piece = piece
            .map_err(|_| errors::timeout(url, limit_ms))?
            .map_err(|error| errors::transport(error, url, false).failure)?;
        Ok(piece.map(|piece| into.extend_from_slice(&piece)).is_some())
    }

    async fn with_retries(&self, request: &Request<'_>) -> Result<Response> {
        let mut attempt = 0;
        loop {
            let result = self.attempt(request).await;
            let may_retry = result.as_ref().map_or_else(
                |setback| setback.is_broken_connection,
                |response| retry::is_worth_retrying(response.status),
            );
            if !may_retry || attempt >= self.conduct.retries.max_retries {
                return result.map_err(|setback| setback.failure);
            }
            let delay =
                retry::delay(attempt, result.as_ref().ok().map(|response| &response.headers), self.conduct.retries);
            self.log.line(format_args!("waiting {} ms to try again", delay.as_millis()));
            // At a gate, the wait binds every caller and overlaps the pause.
            match self.gate(&request.url) {
                Some(gate) => gate.hold(delay).await,
                None => tokio::time::sleep(delay).await,
            }
            attempt += 1;
        }
    }

    async fn attempt(&self, request: &Request<'_>) -> Result<Response, Setback> {
        let (url, site) = (&request.url, Site::of(&request.url));
        link::check_scheme(url)?;
        let _permit = if site.is_paced() { None } else { self.network.unpaced.acquire().await.ok() };
        self.wait_turn(url).await;
        let is_page = request.purpose == Purpose::Page;
        let cookies = if is_page { self.cookies_for(url, request.cookie) } else { SentCookies::default() };
        let truncate_at = request.truncate_at.filter(|&bytes| bytes == 0 || !site.needs_whole_pages);
        let outgoing = Outgoing {
            method: request.method.clone(),
            url: url.clone(),
            headers: headers::of(request, &self.conduct, &cookies)?,
            max_bytes: truncate_at.unwrap_or(MAX_PAGE_BYTES),
            leaves_body: matches!(request.purpose, Purpose::Media { .. }),
        };
        let response = self.exchange(outgoing).await?;
        if is_page {
            self.jar.remember(url, &response.headers);
        }
        if response.truncated && truncate_at.is_none() {
            let message = format!(
                "The answer is over {} MB once unpacked, far more than a real page or image. Check the link in a browser.",
                MAX_PAGE_BYTES >> 20
            );
            return Err(Failure::new(Code::TooLarge, message).into());
        }
        Ok(Response { body: cookies.hide(response.body), sent_cookies: cookies, ..response })
    }

    /// The time limit covers the body too, so a slow drip ends.
    async fn exchange(&self, outgoing: Outgoing) -> Result<Response, Setback> {
        let (url, limit_ms, begun) = (outgoing.url.clone(), self.conduct.timeout_ms, Instant::now());
        let asked = format!("{} {}", outgoing.method, shown(&url));
        self.log.line(format_args!("{asked}"));
        let result = tokio::time::timeout(Duration::from_millis(limit_ms), self.transport.send(outgoing)).await;
        let result = result.unwrap_or_else(|_| Err(errors::timeout(&url, limit_ms).into()));
        let outcome = match &result {
            Ok(response) => format!("HTTP {}, {} bytes", response.status.as_u16(), response.body.len()),
            Err(setback) => setback.failure.message.clone(),
        };
        self.log.line(format_args!("{asked} after {} ms: {outcome}", begun.elapsed().as_millis()));
        result
    }
}
