//! Fetched pages, kept for a few minutes within a budget of bytes. Failures are kept for less.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use lru::LruCache;

use crate::failure::{Code, Failure, Result};
use crate::net::Response;
use crate::text::{abridge, one_line};
use crate::web::WebPage;
use crate::web::content::{self, MainContent, Scope};
use crate::wechat::page::Page;
use crate::{convert, fetch, lock};

const BUDGET_BYTES: usize = 48 << 20;
const FAILURE_LIFETIME: Duration = Duration::from_secs(30);

pub struct Cached {
    pub response: Arc<Response>,
    pub wechat: Option<Page>,
    /// Read once, however many calls page through it.
    content: OnceLock<Result<MainContent>>,
}

impl Cached {
    pub fn new(fetch::web::Answer { response, wechat }: fetch::web::Answer) -> Self {
        Self { response, wechat, content: OnceLock::new() }
    }

    /// Checks the status, and that the content type, if there is one, has one of `kinds` in it.
    pub fn require(&self, kinds: &[&str]) -> Result<()> {
        self.response.check()?;
        let stated =
            self.response.content_type().unwrap_or_default().split(';').next().unwrap_or_default().to_ascii_lowercase();
        if stated.is_empty() || kinds.iter().any(|kind| stated.contains(kind)) {
            return Ok(());
        }
        let remedy =
            if stated.contains("xml") { "Try web_feed or web_sitemap" } else { "web_headers can still describe it" };
        let message = format!(
            "The content type is {}, which this tool does not read. {remedy}.",
            abridge(&one_line(&stated), 80)
        );
        Err(Failure::new(Code::UnsupportedType, message))
    }

    pub fn parse(&self) -> Result<WebPage> {
        WebPage::parse(&self.response.body, Some(&self.response.url), self.response.content_type())
    }

    /// May take long, so it is not for the runtime's threads.
    pub fn content(&self, scope: Scope<'_>) -> Result<Cow<'_, MainContent>> {
        self.require(&["html", "text/plain", "text/markdown", "json"])?;
        let read = || match self.wechat.clone() {
            Some(page) => convert::content_of(page, scope.is_whole),
            None => {
                content::extract(&self.response.body, Some(&self.response.url), self.response.content_type(), scope)
            }
        };
        if scope.is_whole || scope.anchor.is_some() {
            return read().map(Cow::Owned);
        }
        self.content.get_or_init(read).as_ref().map(Cow::Borrowed).map_err(Failure::clone)
    }
}

type Answer = Result<Arc<Cached>>;
type Entries = LruCache<String, (Answer, Instant)>;

pub struct Cache {
    lifetime: Duration,
    /// The entries with their expiry, and their total weight.
    state: Mutex<(Entries, usize)>,
}

/// The body counts twice, for the content that is read from it and kept beside it.
fn weight(answer: &Answer) -> usize {
    (32 << 10) + answer.as_ref().map_or(0, |page| 2 * page.response.body.len())
}

impl Cache {
    pub fn new(lifetime: Duration) -> Self {
        Self { lifetime, state: Mutex::new((LruCache::unbounded(), 0)) }
    }

    pub fn get(&self, key: &str) -> Option<Answer> {
        lock(&self.state).0.get(key).filter(|(_, expiry)| Instant::now() < *expiry).map(|(answer, _)| answer.clone())
    }

    pub fn put(&self, key: String, answer: Answer) {
        let is_good = answer.as_ref().is_ok_and(|page| page.response.status.is_success());
        let now = Instant::now();
        let expiry = now + if is_good { self.lifetime } else { self.lifetime.min(FAILURE_LIFETIME) };
        let (entries, total) = &mut *lock(&self.state);
        *total += weight(&answer);
        *total -= entries.put(key, (answer, expiry)).map_or(0, |(old, _)| weight(&old));
        while (*total > BUDGET_BYTES || entries.peek_lru().is_some_and(|(_, (_, expiry))| *expiry <= now))
            && let Some((_, (old, _))) = entries.pop_lru()
        {
            *total -= weight(&old);
        }
    }

    pub fn clear(&self) {
        *lock(&self.state) = (LruCache::unbounded(), 0);
    }
}
