//! Files each article as soon as it has come, so that no image, cancel or later failure can cost it.

use std::collections::{HashMap, HashSet};

use tokio::sync::mpsc::{Receiver, Sender};

use super::errand::{Errand, Origin, Subject};
use super::fresh::Fresh;
use super::ledger::Mark;
use super::outcome::{Progress, Status};
use crate::archive::habits::Memory;
use crate::archive::record::Record;
use crate::archive::{Filing, Intent, SavedFile, Verdict, pictures, sources};
use crate::failure::{Code, Result};
use crate::wechat::copies::Carried;
use crate::wechat::media::Clip;
use crate::wechat::post::Post;
use crate::wechat::promo::habits::{Edges, Habits};

/// This many failed writes in a row mean a full disk or a lost permission.
const MAX_FAILED_WRITES: usize = 3;

pub enum Job {
    Fresh(Subject, Box<Post>, Box<Fresh>),
    /// The file is absent for an article that an earlier job of this call saves.
    Existing(Subject, Option<Box<SavedFile>>),
}

pub struct OnDisk {
    pub subject: Subject,
    pub file: SavedFile,
    pub status: Status,
    /// The path of a file that the user has made theirs, beside which this one was saved.
    pub beside: Option<String>,
    /// An updated article before it took over the old file's image links, some of which may prove wrong.
    pub unlinked: Option<Record>,
    /// The names of the stored pictures that came with its page, by their addresses.
    pub carried: HashMap<String, String>,
    /// Those of its page, if this call has fetched it.
    pub clips: Option<Vec<Clip>>,
}

pub struct Saver<'a> {
    errand: &'a Errand<'a>,
    /// The identities of the articles written so far.
    written: HashSet<String>,
    paths: HashSet<String>,
    memory: Memory,
}

impl<'a> Saver<'a> {
    pub fn new(errand: &'a Errand<'a>) -> Self {
        Self { errand, written: HashSet::new(), paths: HashSet::new(), memory: Memory::default() }
    }

    pub async fn run(mut self, mut jobs: Receiver<Job>, finisher: Sender<OnDisk>) {
        let (errand, mut failed_writes) = (self.errand, 0);
        while let Some(job) = jobs.recv().await {
            let (subject, result) = match job {
                Job::Fresh(subject, post, fresh) => {
                    (subject.clone(), self.save(subject, *post, *fresh).await.map(Some))
                }
                Job::Existing(subject, file) => (subject.clone(), self.existing(subject, file).await),
            };
            let has_failed = result.as_ref().is_err_and(|failure| failure.code == Code::WriteFailed);
            failed_writes = if has_failed { failed_writes + 1 } else { 0 };
            if failed_writes >= MAX_FAILED_WRITES {
                jobs.close();
            }
            match result {
                // Every named link gets an outcome; one that a list merely repeats does not.
                Ok(Some(saved)) if self.paths.insert(saved.file.path.clone()) || subject.origin == Origin::Named => {
                    (errand.listener)(Progress::Article {
                        status: saved.status,
                        file: &errand.archive.store.display(&saved.file.path),
                    });
                    let _ = finisher.send(saved).await;
                }
                Ok(_) => errand.close(&subject),
                Err(failure) => errand.fail(&subject, failure),
            }
        }
        self.memory.close(&errand.archive.state).await;
    }

    async fn existing(&self, subject: Subject, file: Option<Box<SavedFile>>) -> Result<Option<OnDisk>> {
        let file = match file {
            Some(file) if !self.paths.contains(&file.path) => Some(*file),
            _ => self.errand.archive.find(std::slice::from_ref(&subject.key), self.errand.arguments.format).await?,
        };
        Ok(file.map(|file| OnDisk {
            subject,
            file,
            status: Status::Existing,
            beside: None,
            unlinked: None,
            carried: HashMap::new(),
            clips: None,
        }))
    }

    async fn save(&mut self, subject: Subject, mut post: Post, fresh: Fresh) -> Result<OnDisk> {
        let (errand, recipe, format) = (self.errand, self.errand.recipe.clone(), self.errand.arguments.format);
        // An article may be in several albums, and its page names only one.
        post.facts.album = subject.album.clone().or(post.facts.album);
        let (state, account) = (&errand.archive.state, post.facts.account.clone());
        let habits =
            if let Some(account) = &account { self.memory.of(state, account).await } else { Habits::default() };
        let Carried { names: carried, files } = std::mem::take(&mut post.carried);
        let clips = fresh.resolved.is_some().then(|| post.material.clips.clone());
        let convert =
            move || Ok((sources::pack(&mut post), Edges::of(&post), recipe.apply(post, &habits, format)?, habits));
        let (source, edges, article, habits) = crate::off_thread(convert).await?;
        let mut record = fresh.record(&article, errand.recipe, format);
        record.fields.source_id = Some(source.id);
        record.show_image_list(errand.layout.image_list);
        let identity = record.fields.id.clone().unwrap_or_default();
        let renews = errand.arguments.refresh && !self.written.contains(&identity);
        let filing = Filing {
            record: &record,
            intent: if renews { Intent::Renew } else { Intent::Add },
            place: errand.layout.place(&record.fields),
            companion: sources::file_name(&record.fields).map(|name| (name, source.text)),
        };
        if self.written.is_empty() {
            errand.layout.store(state).await?;
        }
        // A fetched page's source keeps its pictures' bytes, so there a host that writes no images costs nothing for good.
        pictures::store(&*errand.archive.store, files)
            .await
            .or_else(|failure| if clips.is_some() { Ok(()) } else { Err(failure) })?;
        let filed = errand.archive.file(filing).await?;
        fresh.alias().inspect(|link| errand.archive.note_found(&link.key(), &identity));
        self.written.insert(identity);
        if let Some(account) = account {
            self.memory.add(state, account, habits, edges).await;
        }
        errand.account().ledger.marks.insert(subject.key.clone(), Mark::Written);
        if errand.is_checkpoint_due() {
            errand.store_ledger().await;
        }
        let status = match filed.verdict {
            Verdict::Create | Verdict::CreateBeside => Status::Saved,
            Verdict::Replace => Status::Updated,
            Verdict::Keep => Status::Existing,
        };
        Ok(OnDisk {
            subject,
            file: filed.file,
            status,
            beside: filed.beside,
            unlinked: (status == Status::Updated).then_some(record),
            carried,
            clips,
        })
    }
}
