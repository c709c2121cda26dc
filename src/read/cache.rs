//! Fetched pages, kept for a few minutes within a budget of bytes. Failures are kept for less.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use lru::LruCache;

use super::Fetched;
use crate::failure::Result;
use crate::lock;

const BUDGET_BYTES: usize = 48 << 20;
const FAILURE_LIFETIME: Duration = Duration::from_secs(30);

type Answer = Result<Arc<Fetched>>;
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
