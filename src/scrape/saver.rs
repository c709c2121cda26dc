//! Turns each article into its file, without ever costing a file, and reports it.

use std::collections::HashSet;

use serde_json::json;
use tokio::sync::mpsc::Receiver;

use super::images::Images;
use super::outcome::{FailureReport, Listener, Progress, Reported, Status};
use super::{Arguments, Scraper};
use crate::archive::record::{ListedImage, Record};
use crate::archive::store::Guard;
use crate::archive::{Archive, Copy, Created};
use crate::document::Format;
use crate::document::focus::focus;
use crate::failure::{Code, Result};
use crate::text::{fingerprint, one_line, prefix};
use crate::wechat::article::Article;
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

pub struct Fresh {
    /// The link or path as the result names it.
    pub url: String,
    /// Both links are absent for a saved page.
    pub requested: Option<Link>,
    pub resolved: Option<Link>,
    pub article: Article,
    pub rendered: bool,
    pub origin: Origin,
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
        }
    }

    pub async fn run(mut self, mut queue: Receiver<Job>) -> Saved {
        let (mut saved, mut failed_writes) = (Saved::default(), 0);
        while let Some(job) = queue.recv().await {
            let (url, origin, filed) = match job {
                Job::Fresh(fresh) => (fresh.url.clone(), fresh.origin, self.fresh(*fresh).await.map(Some)),
                Job::Existing { url, key, copy, origin } => (url, origin, self.existing(&key, copy).await),
            };
            failed_writes = if filed.as_ref().is_err_and(|failure| failure.code == Code::WriteFailed) {
                failed_writes + 1
            } else {
                0
            };
            match filed {
                // Every named link gets an outcome; one that a list merely repeats does not.
                Ok(Some(filed)) if self.reported.insert(filed.copy.path.clone()) || origin == Origin::Named => {
                    saved.articles.push(self.report(url, origin, filed))
                }
                Ok(_) => {}
                Err(failure) => {
                    let report = FailureReport { url, failure };
                    (self.listener)(Progress::Failure(&report));
                    saved.failures.push(report);
                }
            }
            if failed_writes == MAX_FAILED_WRITES {
                queue.close();
            }
        }
        self.images.close().await;
        saved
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
        let (mut record, identity) = self.record_of(&fresh);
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
            earlier => {
                self.keep_removed(&identity, &fresh.article, &mut record).await?;
                self.write(record, earlier).await?
            }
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

    /// Written before the article, so that no article is on disk without what was taken out of it.
    async fn keep_removed(&self, identity: &str, article: &Article, record: &mut Record) -> Result<()> {
        if !article.removed.is_empty() {
            let text =
                format!("{:#}\n", json!({ "title": article.facts.title, "id": identity, "removed": article.removed }));
            let path = format!("removed/{identity}-{}.json", &fingerprint(&text)[..8]);
            self.archive.write_hidden(&path, text, Guard::Absent).await?;
            record.set("removedBlocks", article.removed.len());
        }
        Ok(())
    }

    /// The file's content, and the article's identity: failing that its link, and failing that its text.
    fn record_of(&self, fresh: &Fresh) -> (Record, String) {
        let Article { facts, body, images, .. } = &fresh.article;
        let own = facts.url.as_deref().and_then(|url| Link::parse(url).ok());
        let lasting = |link: &&Link| link.kind != Kind::Temporary;
        let link = fresh
            .resolved
            .as_ref()
            .filter(lasting)
            .or(own.as_ref().filter(lasting))
            .or(fresh.resolved.as_ref())
            .or(own.as_ref());
        let by_text = || format!("text-{}", fingerprint(format!("{:?}", (&facts.title, &facts.account, body))));
        let identity = facts.id.clone().or_else(|| link.map(Link::key)).unwrap_or_else(by_text);
        let requested = fresh.requested.as_ref().filter(|asked| {
            asked.kind != Kind::SogouResult && asked.key() != identity && Some(asked.key()) != link.map(Link::key)
        });
        let fields = json!({
            "title": facts.title,
            "account": facts.account,
            "author": facts.author,
            "publishTime": facts.publish_time,
            "url": link.map(|link| &link.url),
            "cover": facts.cover,
            "chars": 0,
            "rendered": fresh.rendered,
            "id": identity,
            "type": facts.kind,
            "format": self.arguments.format,
            "digest": facts.digest,
            "sourceUrl": facts.source_url,
            "album": facts.album.as_ref().map(|album| &album.title),
            "albumUrl": facts.album.as_ref().map(|album| &album.url),
            "requestedUrl": requested.map(|link| &link.url),
            "temporaryLink": link.is_some_and(|link| !lasting(&link)).then_some(true),
            "paidPreview": facts.paid_preview.then_some(true),
        });
        let mut record = Record {
            body: body.clone(),
            images: images.iter().map(|url| ListedImage { url: url.clone(), file: None }).collect(),
            ..Record::default()
        };
        fields.as_object().into_iter().flatten().for_each(|(key, value)| record.set(key, value.clone()));
        (record, identity)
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
