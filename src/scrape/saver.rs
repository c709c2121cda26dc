//! Turns each article into its file, without ever costing a file, and reports it.

use std::collections::HashSet;

use tokio::sync::mpsc::Receiver;

use super::fresh::Fresh;
use super::images::Images;
use super::outcome::{FailureReport, Listener, Progress, Reported, Status};
use super::{Arguments, Scraper};
use crate::archive::record::Record;
use crate::archive::{Archive, Copy, Created};
use crate::document::Format;
use crate::document::focus::focus;
use crate::failure::{Code, Result};
use crate::text::{one_line, prefix};
use crate::wechat::link::{Kind, Link};

/// This many failed writes in a row mean a full disk or a lost permission, and fetching on would be in vain.
const MAX_FAILED_WRITES: usize = 3;
/// An album's earlier articles are reported again by each call that continues it, so only their start is.
const LISTED_EXCERPT_CHARS: usize = 200;
const FOCUS_CHARS: usize = 2000;
const REPORTED_FIELDS: [&str; 10] =
    ["title", "account", "author", "publishTime", "cover", "id", "type", "digest", "sourceUrl", "albumUrl"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    Named,
    Listed,
    Searched,
}

pub enum Job {
    Fresh(Box<Fresh>),
    /// `copy` is absent for an article that an earlier job of this call saves.
    Existing {
        url: String,
        key: String,
        copy: Option<Box<Copy>>,
        origin: Origin,
    },
}

#[derive(Default)]
pub struct Saved {
    pub articles: Vec<Reported>,
    pub failures: Vec<FailureReport>,
}

struct Filed {
    copy: Copy,
    status: Status,
    image_failures: Vec<FailureReport>,
    kept: Option<String>,
}

/// The copy that answers for an article in a format: a whole one before a preview, an unedited one before an edited one.
pub fn best_copy(copies: Vec<Copy>, format: Format) -> Option<Copy> {
    copies
        .into_iter()
        .filter(|copy| copy.format() == format)
        .min_by_key(|copy| (copy.record.flag("paidPreview"), !copy.is_pristine))
}

pub struct Saver<'a> {
    scraper: &'a Scraper,
    arguments: &'a Arguments,
    archive: &'a Archive,
    listener: &'a Listener,
    images: Images<'a>,
    /// The files reported so far.
    reported: HashSet<String>,
    failed_writes: usize,
    saved: Saved,
}

impl<'a> Saver<'a> {
    pub fn new(scraper: &'a Scraper, arguments: &'a Arguments, archive: &'a Archive, listener: &'a Listener) -> Self {
        Self {
            scraper,
            arguments,
            archive,
            listener,
            images: Images::new(&scraper.client, archive),
            reported: HashSet::new(),
            failed_writes: 0,
            saved: Saved::default(),
        }
    }

    pub async fn run(mut self, mut queue: Receiver<Job>) -> Saved {
        let archive = self.archive;
        let mut next = receive(&mut queue, archive).await;
        while let Some((job, removals_kept)) = next {
            // The next article's removals are written while this article is.
            ((), next) = tokio::join!(self.handle(job, removals_kept), receive(&mut queue, archive));
            if self.failed_writes >= MAX_FAILED_WRITES {
                queue.close();
            }
        }
        self.images.close().await;
        self.saved
    }

    async fn handle(&mut self, job: Job, removals_kept: Result<()>) {
        let (url, origin, filed) = match (job, removals_kept) {
            (Job::Fresh(fresh), Ok(())) => (fresh.url.clone(), fresh.origin, self.fresh(*fresh).await.map(Some)),
            (Job::Fresh(fresh), Err(failure)) => (fresh.url, fresh.origin, Err(failure)),
            (Job::Existing { url, key, copy, origin }, _) => (url, origin, self.existing(&key, copy).await),
        };
        let write_failed = filed.as_ref().is_err_and(|failure| failure.code == Code::WriteFailed);
        self.failed_writes = if write_failed { self.failed_writes + 1 } else { 0 };
        match filed {
            // Every named link gets an outcome; one that a list merely repeats does not.
            Ok(Some(filed)) if self.reported.insert(filed.copy.path.clone()) || origin == Origin::Named => {
                self.saved.articles.push(self.report(url, origin, filed));
            }
            Ok(_) => {}
            Err(failure) => {
                let report = FailureReport { url, failure };
                (self.listener)(Progress::Failure(&report));
                self.saved.failures.push(report);
            }
        }
    }

    async fn existing(&mut self, key: &str, copy: Option<Box<Copy>>) -> Result<Option<Filed>> {
        let copy = match copy {
            Some(copy) if !self.reported.contains(&copy.path) => Some(*copy),
            _ => best_copy(self.archive.find(key).await?, self.arguments.format),
        };
        match copy {
            Some(copy) => self.keep(copy).await.map(Some),
            None => Ok(None),
        }
    }

    /// Leaves a saved article as it is, but for images that it still lacks.
    async fn keep(&mut self, copy: Copy) -> Result<Filed> {
        let mut filed = Filed { copy, status: Status::Existing, image_failures: Vec::new(), kept: None };
        if filed.copy.is_pristine {
            let mut record = filed.copy.record.clone();
            filed.image_failures = self.add_images(&mut record, &filed.copy.path).await;
            if record != filed.copy.record
                && let Some(completed) = self.archive.replace(&filed.copy, &record).await?
            {
                filed.copy = completed;
            }
        }
        Ok(filed)
    }

    async fn add_images(&mut self, record: &mut Record, path: &str) -> Vec<FailureReport> {
        if self.scraper.settings.save_images { self.images.complete(record, &way_up(path)).await } else { Vec::new() }
    }

    async fn fresh(&mut self, fresh: Fresh) -> Result<Filed> {
        let (record, identity) = (fresh.record(self.arguments.format), fresh.identity());
        let mut copies = self.archive.find(&identity).await?;
        // A file from version 0.5 has no identity, only its link.
        for link in [&fresh.requested, &fresh.resolved].into_iter().flatten() {
            if copies.is_empty() {
                copies = self.archive.find(&link.key()).await?;
            }
        }
        let earlier = best_copy(copies, self.arguments.format);
        let (was_preview, is_preview) =
            (earlier.as_ref().is_some_and(|copy| copy.record.flag("paidPreview")), fresh.article.facts.paid_preview);
        // A preview never replaces the whole article.
        let supersedes = |copy: &Copy| {
            if was_preview == is_preview {
                self.arguments.refresh && !self.reported.contains(&copy.path)
            } else {
                was_preview
            }
        };
        let filed = match earlier {
            Some(copy) if !supersedes(&copy) => self.keep(copy).await?,
            earlier => self.write(record, earlier).await?,
        };
        fresh.requested.iter().for_each(|link| self.archive.note_alias(&link.key(), &identity));
        Ok(filed)
    }

    async fn write(&mut self, mut record: Record, earlier: Option<Copy>) -> Result<Filed> {
        let replaceable = earlier.as_ref().filter(|copy| copy.is_pristine);
        if let Some(Copy { record: old, .. }) = replaceable {
            // Stored images stay linked, whether or not this call saves any.
            old.images
                .iter()
                .filter_map(|image| Some((image.url.as_str(), image.file.as_deref()?)))
                .chain(old.text("cover").zip(old.text("coverFile")))
                .for_each(|(url, file)| record.localise(url, file));
            // So does a link that only the old file knows, which is what spares a request for it.
            let is_lasting = |url: &&str| {
                Link::parse(url).is_ok_and(|link| link.kind == Kind::Short) && record.text("url") != Some(url)
            };
            let short = [record.text("requestedUrl"), old.text("url"), old.text("requestedUrl")]
                .into_iter()
                .flatten()
                .find(is_lasting)
                .map(str::to_owned);
            short.into_iter().for_each(|short| record.set("requestedUrl", short));
        }
        let image_failures = self.add_images(&mut record, replaceable.map_or("", |copy| &copy.path)).await;
        if let Some(old) = replaceable
            && let Some(copy) = self.archive.replace(old, &record).await?
        {
            return Ok(Filed { copy, status: Status::Updated, image_failures, kept: None });
        }
        let (copy, status) = match self.archive.create(&record, self.scraper.settings.file_name_max_chars).await? {
            Created::New(copy) => (copy, Status::Saved),
            Created::AlreadyThere(copy) => (copy, Status::Existing),
        };
        Ok(Filed { copy, status, image_failures, kept: earlier.map(|old| self.archive.store.display(&old.path)) })
    }

    fn report(&self, url: String, origin: Origin, Filed { copy, status, mut image_failures, kept }: Filed) -> Reported {
        let (record, settings) = (&copy.record, &self.scraper.settings);
        let digest = self
            .arguments
            .focus
            .as_ref()
            .map(|query| focus(&record.body, query, Some(settings.max_chars.min(FOCUS_CHARS))));
        let is_old_news = status == Status::Existing && origin == Origin::Listed;
        let excerpt = match &digest {
            Some(digest) if digest.fallback && origin == Origin::Listed => "",
            Some(digest) => &digest.content,
            None => prefix(
                &record.body,
                settings.max_chars.min(if is_old_news { LISTED_EXCERPT_CHARS } else { usize::MAX }),
            ),
        };
        let file = self.archive.store.display(&copy.path);
        (self.listener)(Progress::Article { status, file: &file });
        // The user may have typed anything into a field.
        let fact = |key: &str| {
            record
                .fields
                .get(key)
                .filter(|value| !value.is_null())
                .map(|value| one_line(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
        };
        image_failures.truncate(settings.max_images.max(1));
        Reported {
            url,
            resolved_url: fact("url"),
            facts: REPORTED_FIELDS.iter().filter_map(|key| Some(((*key).to_owned(), fact(key)?.into()))).collect(),
            chars: record.body.chars().count(),
            clipped: excerpt != record.body,
            excerpt: excerpt.to_owned(),
            relevance: digest.as_ref().map(|digest| digest.relevance),
            images: record
                .images
                .iter()
                .take(if self.arguments.include_images == Some(false) { 0 } else { settings.max_images })
                .map(|image| image.url.clone())
                .collect(),
            image_failures: Some(image_failures).filter(|failures| !failures.is_empty()),
            rendered: record.flag("rendered"),
            removed_blocks: record.fields.get("removedBlocks").and_then(serde_json::Value::as_u64).unwrap_or(0),
            paid_preview: record.flag("paidPreview"),
            temporary_link: record.flag("temporaryLink").then_some(true),
            file,
            status,
            kept_file: kept,
        }
    }
}

/// From a file that the user has moved into a subfolder back to the output folder.
fn way_up(path: &str) -> String {
    "../".repeat(path.matches('/').count())
}

/// The next job. What was taken out of an article is stored first, so that no article is on disk without it.
async fn receive(queue: &mut Receiver<Job>, archive: &Archive) -> Option<(Job, Result<()>)> {
    let job = queue.recv().await?;
    let kept = if let Job::Fresh(fresh) = &job { fresh.keep_removals(archive).await } else { Ok(()) };
    Some((job, kept))
}
