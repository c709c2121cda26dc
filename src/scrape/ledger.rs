//! Where an unfinished call stopped, so that the same call goes on from there. It is dropped once
//! nothing is pending; the next call then lists its albums afresh and finds what was added.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Arguments;
use crate::archive::Archive;
use crate::failure::Failure;
use crate::text::fingerprint;
use crate::wechat::list::{Cursor, Item};

/// After this long a remembered listing may lack too much.
const LIFETIME_SECONDS: i64 = 24 * 3600;
/// An item that keeps failing must not spend the ceiling of every call.
const MAX_ATTEMPTS: u8 = 2;

/// As much of a list as has been read.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Listing {
    pub url: Url,
    pub title: Option<String>,
    pub total: Option<usize>,
    pub items: Vec<Item>,
    pub next: Option<Cursor>,
    pub pages: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Attempt {
    Fetched,
    Failed { times: u8, failure: Failure },
}

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    started: i64,
    pub listings: HashMap<String, Listing>,
    attempts: HashMap<String, Attempt>,
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    is_stored: bool,
}

impl Ledger {
    pub async fn load(archive: &Archive, keys: &[String], arguments: &Arguments) -> Self {
        let Arguments { pages, query, list, format, refresh, since, until, .. } = arguments;
        let name = format!(
            "calls/{}.json",
            fingerprint(format!("{keys:?}{pages:?}{query:?}{list}{format:?}{refresh}{since:?}{until:?}"))
        );
        let now = Timestamp::now().as_second();
        match archive
            .read_state::<Self>(&name)
            .await
            .filter(|ledger| now.saturating_sub(ledger.started) < LIFETIME_SECONDS)
        {
            Some(ledger) => Self { name, is_stored: true, ..ledger },
            None => Self { name, started: now, ..Self::default() },
        }
    }

    pub async fn store(&mut self, archive: &Archive) {
        archive.write_state(&self.name, self).await;
        self.is_stored = true;
    }

    /// The host's file system cannot delete, so a finished ledger is emptied.
    pub async fn discard(&self, archive: &Archive) {
        if self.is_stored {
            archive.write_state(&self.name, &()).await;
        }
    }

    pub fn was_fetched(&self, key: &str) -> bool {
        matches!(self.attempts.get(key), Some(Attempt::Fetched))
    }

    pub fn note_fetched(&mut self, key: &str) {
        self.attempts.insert(key.to_owned(), Attempt::Fetched);
    }

    pub fn note_failure(&mut self, key: &str, failure: &Failure) {
        let earlier = if let Some(Attempt::Failed { times, .. }) = self.attempts.get(key) { *times } else { 0 };
        self.attempts
            .insert(key.to_owned(), Attempt::Failed { times: earlier.saturating_add(1), failure: failure.clone() });
    }

    /// The failure of an item that is not tried again until the call starts afresh.
    pub fn given_up(&self, key: &str) -> Option<Failure> {
        match self.attempts.get(key)? {
            Attempt::Failed { times, failure } if *times >= MAX_ATTEMPTS || !failure.code.is_transient() => {
                Some(failure.clone())
            }
            _ => None,
        }
    }
}
