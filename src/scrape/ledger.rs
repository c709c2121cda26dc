//! Where an unfinished job stands, so that the next call goes on from there. It is dropped once nothing is pending; the
//! next call then lists its albums afresh and finds what was added.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::search::Searching;
use super::walker::Listing;
use crate::archive::State;
use crate::failure::Failure;
use crate::options::Given;

/// After this long a remembered listing may lack too much.
const LIFETIME_SECONDS: u64 = 24 * 3600;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Mark {
    /// Fetched and on disk, but not yet in a result with all its images.
    Written,
    /// In a result, with its file.
    Saved,
    /// In a result, with no file: it was only listed, or has failed for good.
    Closed,
    /// In a way that may pass, so it is tried again, after the others.
    Failed { times: u32, failure: Failure },
}

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    started: i64,
    /// For a call that gives `next` and nothing else.
    pub arguments: Given,
    pub listings: HashMap<String, Listing>,
    pub search: Option<Searching>,
    /// By the keys of links.
    pub marks: HashMap<String, Mark>,
}

pub fn file_name(job: &str) -> String {
    format!("calls/{job}.json")
}

/// A value for `next`. Hosts forbid a model to repeat a call exactly, so it is never the same twice.
pub fn token(job: &str) -> String {
    format!("{job}-{:06x}", rand::random::<u32>() >> 8)
}

pub fn job_of(token: &str) -> Option<&str> {
    Some(token.trim().trim_matches(['"', '\'']).split_once('-')?.0)
        .filter(|job| job.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

impl Ledger {
    pub fn starting_now() -> Self {
        Self { started: Timestamp::now().as_second(), ..Self::default() }
    }

    pub async fn load(state: &State, job: &str) -> Option<Self> {
        let is_current = |ledger: &Self| Timestamp::now().as_second().abs_diff(ledger.started) < LIFETIME_SECONDS;
        state.read::<Self>(&file_name(job)).await.filter(is_current)
    }

    pub fn note_failure(&mut self, key: &str, failure: &Failure) {
        let earlier = if let Some(Mark::Failed { times, .. }) = self.marks.get(key) { *times } else { 0 };
        self.marks.insert(key.to_owned(), Mark::Failed { times: earlier.saturating_add(1), failure: failure.clone() });
    }
}
