//! Decides, for each link of a call, whether it is answered from its file, fetched, or left pending.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use tokio::sync::mpsc::Sender;

use super::fresh::Fresh;
use super::ledger::{Ledger, Listing};
use super::outcome::{FailureReport, Listener, Outcome, Progress};
use super::retrieve::{Content, Refusals, Retrieved};
use super::saver::{self, Job, Origin};
use super::{Arguments, Scraper};
use crate::archive::{Archive, Copy};
use crate::failure::{Code, Failure, Result};
use crate::wechat::dates::DateRange;
use crate::wechat::link::{Kind, Link, bad_link};
use crate::wechat::page::MAX_PAGE_BYTES;
use crate::wechat::{notice, paste};

pub struct Call<'a> {
    pub scraper: &'a Scraper,
    pub arguments: &'a Arguments,
    pub dates: DateRange,
    pub archive: &'a Archive,
    pub listener: &'a Listener,
    pub ledger: Ledger,
    pub refusals: Refusals,
    pub walked: Walked,
    jobs: Sender<Job>,
    /// How many more articles may be fetched.
    room: usize,
    /// The keys of the links met so far.
    pub seen: HashSet<String>,
    /// The identities of the articles handed to the saver.
    handed_over: HashSet<String>,
    is_batch: bool,
}

#[derive(Default)]
pub struct Walked {
    pub outcome: Outcome,
    pub lists: Vec<Listing>,
}

impl<'a> Call<'a> {
    pub fn new(
        scraper: &'a Scraper,
        arguments: &'a Arguments,
        dates: DateRange,
        archive: &'a Archive,
        jobs: Sender<Job>,
        listener: &'a Listener,
    ) -> Self {
        Self {
            scraper,
            arguments,
            dates,
            archive,
            listener,
            jobs,
            ledger: Ledger::default(),
            refusals: Refusals::default(),
            walked: Walked::default(),
            room: scraper.settings.max_articles,
            seen: HashSet::new(),
            handed_over: HashSet::new(),
            is_batch: false,
        }
    }

    pub async fn run(mut self) -> Walked {
        let links = self.named_links();
        self.is_batch = links.len() > 1;
        self.ledger =
            Ledger::load(self.archive, &links.iter().map(Link::key).collect::<Vec<_>>(), self.arguments).await;
        for path in &self.arguments.pages {
            self.saved_page(path).await;
        }
        for link in links {
            self.named(link).await;
        }
        if let Some(query) = &self.arguments.query {
            self.search(query.trim()).await;
        }
        if self.walked.outcome.pending > 0 {
            self.ledger.store(self.archive).await
        } else {
            self.ledger.discard(self.archive).await
        }
        self.walked
    }

    fn named_links(&mut self) -> Vec<Link> {
        let mut links = Vec::new();
        for text in &self.arguments.urls {
            let found = paste::find_links(text);
            if found.is_empty() {
                self.fail(paste::echo(text), bad_link("There is no http or https link in this"));
            }
            for address in found {
                match Link::parse(&address) {
                    Ok(link) => links.push(link),
                    Err(failure) => self.fail(paste::echo(&address), failure),
                }
            }
        }
        // Of two spellings of one link, the one that has its chksm is the one to ask for.
        let complete: HashSet<String> = links.iter().filter(|link| !link.lacks_chksm()).map(Link::key).collect();
        links.retain(|link| !link.lacks_chksm() || !complete.contains(&link.key()));
        links
    }

    pub fn fail(&mut self, url: impl Into<String>, failure: Failure) {
        let report = FailureReport { url: url.into(), failure };
        (self.listener)(Progress::Failure(&report));
        self.walked.outcome.failures.push(report);
    }

    /// Whether another request may be made.
    pub fn may_fetch(&mut self) -> bool {
        if self.jobs.is_closed() {
            self.walked.outcome.advice.get_or_insert_with(|| {
                "The call stopped because files cannot be written. Mend that, then repeat the call.".to_owned()
            });
        }
        self.room > 0 && self.walked.outcome.advice.is_none()
    }

    async fn named(&mut self, link: Link) {
        let key = link.key();
        if link.kind == Kind::ClientOnly {
            return self.fail(link.url, notice::client_only());
        }
        let listing = if let Some(listing) = self.ledger.listings.get(&key).cloned().or_else(|| Listing::unread(&link))
        {
            self.seen.insert(key.clone()).then_some(listing)
        } else {
            self.article(&link, Origin::Named, None).await
        };
        if let Some(listing) = listing {
            self.walk(&key, listing).await;
        }
    }

    /// Handles one link, named or found. A named one may turn out to be a list, which is returned.
    /// `also_known_as` is another key under which the article may have been saved.
    pub async fn article(&mut self, link: &Link, origin: Origin, also_known_as: Option<String>) -> Option<Listing> {
        if !self.seen.insert(link.key()) {
            return None;
        }
        self.answer_or_fetch(link, origin, also_known_as).await.unwrap_or_else(|failure| {
            self.fail(link.url.clone(), failure);
            None
        })
    }

    async fn answer_or_fetch(
        &mut self,
        link: &Link,
        origin: Origin,
        also_known_as: Option<String>,
    ) -> Result<Option<Listing>> {
        let (key, refresh) = (link.key(), self.arguments.refresh);
        let as_list = self.arguments.list && origin == Origin::Named;
        let mut saved = None;
        for key in [Some(key.clone()), also_known_as].into_iter().flatten().filter(|_| !as_list) {
            saved = saved.or(saver::best_copy(self.archive.find(&key).await?, self.arguments.format));
        }
        let is_current = |copy: &Copy| !(refresh || copy.record.flag("paidPreview")) || self.ledger.was_fetched(&key);
        if self.handed_over.contains(&key) || saved.as_ref().is_some_and(is_current) {
            self.hand_over(Job::Existing { url: link.url.to_string(), key, copy: saved.map(Box::new), origin }).await;
            return Ok(None);
        }
        // A link that is named by itself is always asked for, in case the article is back.
        let known_withdrawn =
            self.archive.withdrawal(&key).filter(|_| !refresh && (self.is_batch || origin != Origin::Named));
        let result = match self.ledger.given_up(&key).or(known_withdrawn) {
            Some(earlier) => Err(earlier),
            None if self.may_fetch() => self.fetch(link, origin, as_list).await,
            None => {
                self.walked.outcome.pending += 1;
                Ok(None)
            }
        };
        let kept = saved.map(|copy| format!(" The saved copy is kept: {}", self.archive.store.display(&copy.path)));
        result.map_err(|failure| Failure::new(failure.code, failure.message + &kept.unwrap_or_default()))
    }

    async fn fetch(&mut self, link: &Link, origin: Origin, as_list: bool) -> Result<Option<Listing>> {
        let key = link.key();
        self.room -= 1;
        let retrieved = self.retrieve(link, as_list).await.inspect_err(|failure| {
            if failure.code.is_withdrawal() {
                self.archive.note_withdrawal(&key, failure);
            }
            // A refusal says nothing about the article, so the next call always tries it.
            if !matches!(failure.code, Code::Blocked | Code::RateLimited | Code::SearchBlocked) {
                self.ledger.note_failure(&key, failure);
            }
        });
        match retrieved? {
            Retrieved { content: Content::Article(article), link: resolved, rendered } => {
                self.ledger.note_fetched(&key);
                let fresh = Fresh {
                    url: link.url.to_string(),
                    requested: Some(link.clone()),
                    resolved: Some(resolved),
                    article: *article,
                    rendered,
                    origin,
                };
                self.hand_over(Job::Fresh(Box::new(fresh))).await;
                Ok(None)
            }
            Retrieved { content: Content::List(page), link: resolved, .. } if origin == Origin::Named => {
                self.room += 1;
                Ok(Some(Listing::starting_with(resolved.url, page)))
            }
            Retrieved { .. } => Err(Failure::new(
                Code::Unrecognised,
                "This is a list, not an article, and lists are followed one level deep. Give its link in a call of its own.",
            )),
        }
    }

    async fn hand_over(&mut self, job: Job) {
        if let Job::Fresh(fresh) = &job {
            self.handed_over.extend(fresh.article.facts.id.clone());
        }
        // The saver stops only when files cannot be written.
        if self.jobs.send(job).await.is_err() {
            self.walked.outcome.pending += 1;
        }
    }

    /// A saved page costs no request, so it uses none of the ceiling.
    async fn saved_page(&mut self, path: &Path) {
        let (url, file) = (path.display().to_string(), path.to_owned());
        let bytes = crate::off_thread(move || {
            let mut bytes = Vec::new();
            let read =
                std::fs::File::open(file).and_then(|file| file.take(MAX_PAGE_BYTES as u64 + 1).read_to_end(&mut bytes));
            read.map(|_| bytes).map_err(|error| {
                Failure::new(
                    Code::BadFile,
                    format!("The file cannot be read ({error}). Give the path of a saved .html page, or a link."),
                )
            })
        });
        let content = async { self.read(bytes.await?, None, self.arguments.list).await };
        match content.await {
            Ok(Content::Article(article)) => {
                self.hand_over(Job::Fresh(Box::new(Fresh {
                    url,
                    requested: None,
                    resolved: None,
                    article: *article,
                    rendered: false,
                    origin: Origin::Named,
                })))
                .await
            }
            Ok(Content::List(page)) => match url::Url::from_file_path(std::path::absolute(path).unwrap_or_default()) {
                Ok(address) => {
                    self.walk(&url, Listing { next: None, total: None, ..Listing::starting_with(address, page) }).await
                }
                Err(()) => self
                    .fail(url, Failure::new(Code::BadFile, "The file's path cannot be resolved. Give its full path.")),
            },
            Ok(Content::Moved(link)) => self.named(link).await,
            Ok(Content::Shell) => self.fail(url, notice::shell()),
            Err(failure) => self.fail(url, failure),
        }
    }
}
