//! What the stages of one call share: what was asked, where to save, and the account of what has been done.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use tokio::time::Instant;

use super::arguments::{Arguments, Selection};
use super::following::Followed;
use super::ledger::{self, Ledger, Mark};
use super::outcome::{FailureReport, Listener, Progress};
use super::settings::Settings;
use crate::archive::layout::Layout;
use crate::archive::{Archive, SavedFile};
use crate::failure::Failure;
use crate::fetch::Limit;
use crate::lock;
use crate::wechat::article::Recipe;
use crate::wechat::{AlbumRef, dates};

/// The ledger is stored this often on the way, in case the process is killed.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    Named,
    Listed,
    Searched,
}

/// A link or a file, as the result names it.
#[derive(Debug, Clone)]
pub struct Subject {
    pub key: String,
    pub url: String,
    pub origin: Origin,
    pub title: Option<String>,
    /// Unix seconds.
    pub time: Option<i64>,
    /// The album that listed it.
    pub album: Option<AlbumRef>,
}

impl Subject {
    pub fn named(key: String, url: String) -> Self {
        Self { key, url, origin: Origin::Named, title: None, time: None, album: None }
    }

    pub fn report(&self, failure: Failure) -> FailureReport {
        FailureReport {
            url: self.url.clone(),
            title: self.title.clone(),
            publish_time: self.time.and_then(dates::iso),
            failure,
        }
    }
}

pub struct Account {
    pub ledger: Ledger,
    pub failures: Vec<FailureReport>,
    /// What holds once the result has reached the caller. A cancelled call's never does.
    pub delivered: Vec<(String, Mark)>,
    pub pending: usize,
    /// Saved articles that are not as the call's filter or layout would have them.
    pub outdated: usize,
    /// When the ledger was last stored, or else when the call began.
    checkpoint: Instant,
    is_stored: bool,
}

impl Account {
    pub fn new(ledger: Ledger, is_stored: bool) -> Self {
        Self {
            ledger,
            failures: Vec::new(),
            delivered: Vec::new(),
            pending: 0,
            outdated: 0,
            checkpoint: Instant::now(),
            is_stored,
        }
    }
}

pub struct Errand<'a> {
    pub settings: &'a Settings,
    pub arguments: &'a Arguments,
    pub selection: Selection,
    pub archive: &'a Archive,
    pub recipe: &'a Recipe,
    /// A filter other than the default one was asked for, or that one in so many words.
    pub has_filter_wish: bool,
    pub layout: Layout,
    /// With `update`, the lists by their keys; else empty.
    pub following: HashMap<String, Followed>,
    pub listener: &'a Listener,
    pub limit: Limit,
    pub job: String,
    pub account: Mutex<Account>,
}

impl Errand<'_> {
    pub fn account(&self) -> MutexGuard<'_, Account> {
        lock(&self.account)
    }

    pub fn mark(&self, key: &str) -> Option<Mark> {
        self.account().ledger.marks.get(key).cloned()
    }

    pub fn report_failure(&self, report: FailureReport) {
        (self.listener)(Progress::Failure(&report));
        self.account().failures.push(report);
    }

    /// Only a lasting failure spares the link another try.
    pub fn fail(&self, subject: &Subject, failure: Failure) {
        if failure.code.is_lasting() {
            self.close(subject);
        } else {
            self.account().ledger.note_failure(&subject.key, &failure);
        }
        self.report_failure(subject.report(failure));
    }

    /// The job's later calls need not speak of it again.
    pub fn close(&self, subject: &Subject) {
        self.account().delivered.push((subject.key.clone(), Mark::Closed));
    }

    /// Whether a setting that the call was given would have made the file otherwise.
    pub fn would_differ(&self, file: &SavedFile) -> bool {
        let (settings, record) = (self.settings, &file.record);
        let has_list = (!record.images.is_empty()).then_some(!record.is_list_apart);
        (self.has_filter_wish && record.fields.promo_filter != self.recipe.mark)
            || (settings.file_name.is_some() && self.layout.has_left_behind(file))
            || settings.image_list.zip(has_list).is_some_and(|(wanted, has)| wanted != has)
    }

    pub fn is_checkpoint_due(&self) -> bool {
        self.account().checkpoint.elapsed() >= CHECKPOINT_EVERY
    }

    /// Tells whether it could be.
    pub async fn store_ledger(&self) -> bool {
        let name = ledger::file_name(&self.job);
        let write = {
            let mut account = self.account();
            (account.checkpoint, account.is_stored) = (Instant::now(), true);
            self.archive.state.cache(&name, &account.ledger)
        };
        write.await
    }

    /// The host's file system cannot delete, so a finished ledger is emptied.
    pub async fn drop_ledger(&self) {
        if self.account().is_stored {
            self.archive.state.cache(&ledger::file_name(&self.job), &()).await;
        }
    }
}
