//! What lives across calls, and one call's dealings with it.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use lru::LruCache;
use reqwest::StatusCode;
use tokio::time::Instant;
use url::Url;

use super::flights::Flights;
use super::limit::Limit;
use super::miss::{Halt, Miss};
use super::tally::Tally;
#[cfg(feature = "browser")]
use crate::net::browser::Browser;
use crate::net::sites::Site;
use crate::net::{BrowserSettings, Client, Request, Response, shown};
use crate::wechat::link::{Link, is_challenge};
use crate::wechat::page::Page;
use crate::{choice, lock};

/// Calls that walk the same links drift apart by a few of them, so a page is still shared for a while after it has come.
const RECENT_PAGES: NonZeroUsize = NonZeroUsize::new(32).unwrap();
const RECENT_FOR: Duration = Duration::from_secs(60);

choice! {
    pub enum Renderer { Auto = "auto", Always = "always", Off = "off" }
}

/// A post or a list, with the link at which it was found.
#[derive(Debug, Clone)]
pub struct Fetched {
    pub page: Page,
    pub link: Link,
    pub rendered: bool,
}

/// Lives as long as a plugin row or a command: its cookies, connections and browser serve all its calls.
pub struct Fetcher {
    pub client: Client,
    pub(super) renderer: Renderer,
    #[cfg(feature = "browser")]
    pub(super) browser: Browser,
    pub(super) responses: Flights<Arc<Response>>,
    pages: Flights<Arc<Fetched>>,
    recent: Mutex<Recent>,
}

/// Emptied when no session is left.
struct Recent {
    pages: LruCache<String, (Instant, Arc<Fetched>)>,
    sessions: usize,
}

impl Fetcher {
    #[cfg_attr(not(feature = "browser"), expect(unused_variables))]
    pub fn new(client: Client, renderer: Renderer, browser: BrowserSettings) -> Self {
        Self {
            client,
            renderer,
            #[cfg(feature = "browser")]
            browser: Browser::new(browser),
            responses: Flights::default(),
            pages: Flights::default(),
            recent: Mutex::new(Recent { pages: LruCache::new(RECENT_PAGES), sessions: 0 }),
        }
    }

    pub fn close(&self) {
        #[cfg(feature = "browser")]
        self.browser.close();
    }

    pub fn session<'a>(&'a self, terms: Terms<'a>) -> Session<'a> {
        lock(&self.recent).sessions += 1;
        Session { fetcher: self, terms, began: Instant::now(), tally: Mutex::default(), cooling: Mutex::default() }
    }
}

pub struct Terms<'a> {
    pub limit: Limit,
    /// The configured cookie.
    pub cookie: &'a str,
    /// A page that came before the call began will not do.
    pub refresh: bool,
    /// Told when the next request waits out a cool-down.
    pub on_wait: &'a (dyn Fn(Duration) + Sync),
}

pub struct Session<'a> {
    pub(super) fetcher: &'a Fetcher,
    pub terms: Terms<'a>,
    began: Instant,
    tally: Mutex<Tally>,
    /// The last site that we found or left cooling down, and whether that has ended the call.
    cooling: Mutex<Option<(Url, bool)>>,
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let Recent { pages, sessions } = &mut *lock(&self.fetcher.recent);
        *sessions -= 1;
        if *sessions == 0 {
            pages.clear();
        }
    }
}

impl Session<'_> {
    pub fn halt(&self) -> Option<Halt> {
        let by_cool_down =
            || lock(&self.cooling).as_ref().filter(|(_, has_ended)| *has_ended).map(|_| Halt::CoolingDown);
        let by_limit = self.terms.limit.reached();
        by_limit
            .clone()
            .filter(|halt| *halt == Halt::Cancelled)
            .or_else(|| lock(&self.tally).halt())
            .or_else(by_cool_down)
            .or(by_limit)
    }

    /// How long the next call would have to wait for the site that this one was last held back by.
    pub async fn remaining_hold(&self) -> Duration {
        let site = lock(&self.cooling).clone();
        match site {
            Some((url, _)) => self.fetcher.client.remaining_hold(&url).await,
            None => Duration::ZERO,
        }
    }

    /// Does `work` for one link unless the call has halted, and draws the consequences of how it ends.
    pub(super) async fn attempt<T>(&self, url: &Url, work: impl Future<Output = Result<T, Miss>>) -> Result<T, Miss> {
        self.halt().map_or(Ok(()), |halt| Err(Miss::Halted(halt)))?;
        let result = self.terms.limit.bound(work).await.map_err(Miss::Halted)?;
        match &result {
            Ok(_) => lock(&self.tally).note_success(),
            Err(Miss::Failed(failed)) => {
                self.fetcher.client.log.line(format_args!("{} failed as {}", shown(url), failed.failure.code));
                let calls_for_rest = lock(&self.tally).note_failure(&failed.failure, failed.refused_at.is_some());
                if let Some(site) = failed.refused_at.as_ref().filter(|_| calls_for_rest) {
                    self.cool_down(site).await;
                }
            }
            Err(Miss::Halted(_)) => {}
        }
        result
    }

    /// As [`Self::attempt`], for a page that other calls may be asking for too.
    pub(super) async fn attempt_shared(
        &self,
        url: &Url,
        purpose: &str,
        work: impl Future<Output = Result<Fetched, Miss>>,
    ) -> Result<Arc<Fetched>, Miss> {
        let key = format!("{purpose} {url} {}", self.terms.cookie);
        let shared = async {
            let is_recent = |came: Instant| came.elapsed() < RECENT_FOR && !(self.terms.refresh && came < self.began);
            if let Some((_, page)) = lock(&self.fetcher.recent).pages.get(&key).filter(|(came, _)| is_recent(*came)) {
                return Ok(Arc::clone(page));
            }
            let page = Arc::new(work.await?);
            lock(&self.fetcher.recent).pages.put(key.clone(), (Instant::now(), Arc::clone(&page)));
            Ok(page)
        };
        self.attempt(url, self.fetcher.pages.join(&key, shared)).await
    }

    pub(super) async fn cool_down(&self, url: &Url) {
        *lock(&self.cooling) = Some((url.clone(), false));
        self.fetcher.client.cool_down(url).await;
    }

    /// Halts, rather than wait for a cool-down that outlasts the call.
    pub(super) async fn face_cool_down(&self, url: &Url) -> Result<(), Miss> {
        let hold = self.fetcher.client.remaining_hold(url).await;
        if hold.is_zero() {
            return Ok(());
        }
        let has_time = self.terms.limit.has_time_for(hold);
        *lock(&self.cooling) = Some((url.clone(), !has_time));
        if !has_time {
            return Err(Miss::Halted(Halt::CoolingDown));
        }
        (self.terms.on_wait)(hold);
        Ok(())
    }

    /// Any status is an answer, but a redirect to a site's verification page is that site's refusal.
    pub(super) async fn send(&self, request: Request<'_>) -> Result<Response, Miss> {
        self.face_cool_down(&request.url).await?;
        let response = self.fetcher.client.fetch(Request { cookie: self.terms.cookie, ..request }).await?;
        match Site::of(&response.url).refusal {
            Some(refusal) if response.location().as_ref().is_some_and(is_challenge) => {
                Err(Miss::refusal(refusal(), &response.url))
            }
            _ => Ok(response),
        }
    }
}

/// Fails for an error status. HTTP 429 that has outlasted its retries is a refusal.
pub(super) fn check_status(response: &Response) -> Result<(), Miss> {
    response.check().map_err(|failure| match response.status {
        StatusCode::TOO_MANY_REQUESTS if Site::of(&response.url).is_paced() => Miss::refusal(failure, &response.url),
        _ => failure.into(),
    })
}
