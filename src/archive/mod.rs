//! The output folder as a lasting archive. The files are the truth, and none is ever lost to a write of ours.

pub mod contents;
pub mod disk;
mod index;
pub mod name;
pub mod record;
mod scan;
pub mod store;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

pub use index::listing_key;
use index::{Index, Known, keys_of};
use record::Record;
use serde::Serialize;
use serde::de::DeserializeOwned;
use store::{Guard, Store};

use crate::document::Format;
use crate::failure::{Failure, Result};
use crate::lock;

pub const STATE_FOLDER: &str = ".wechat-scrape";
pub const IMAGE_FOLDER: &str = "images";
pub const ALBUM_FOLDER: &str = "albums";
const INDEX: &str = "index.json";

/// One saved file of an article.
#[derive(Debug, Clone)]
pub struct Copy {
    pub path: String,
    version: String,
    pub record: Record,
    /// The user has not edited it, so it may be replaced.
    pub is_pristine: bool,
}

impl Copy {
    pub fn format(&self) -> Format {
        if self.record.text("format") == Some("text") { Format::Text } else { Format::Markdown }
    }
}

pub enum Created {
    New(Copy),
    /// Another process saved the same article first.
    AlreadyThere(Copy),
}

/// One call's view of the folder.
pub struct Archive {
    pub store: Arc<dyn Store>,
    index: Mutex<Index>,
    /// Something besides us has changed the folder since the index was complete.
    is_stale: AtomicBool,
    has_scanned: AtomicBool,
    has_state_folder: AtomicBool,
    /// Held while we change or list the folder, so that our own changes are not taken for another's.
    folder: tokio::sync::Mutex<()>,
}

impl Archive {
    pub async fn open(store: Arc<dyn Store>) -> Result<Self> {
        let stored = store.read(&format!("{STATE_FOLDER}/{INDEX}")).await.ok().flatten();
        let has_state_folder = stored.is_some().into();
        let index = stored.map(|stored| Index::load(&stored.bytes)).unwrap_or_default();
        let is_stale = index.stamp != Some(store.version("").await?.unwrap_or_default());
        Ok(Self {
            store,
            index: Mutex::new(index),
            is_stale: is_stale.into(),
            has_scanned: false.into(),
            has_state_folder,
            folder: tokio::sync::Mutex::default(),
        })
    }

    /// The saved copies of the article that `key` finds. The folder is listed only if the index has no sure answer.
    pub async fn find(&self, key: &str) -> Result<Vec<Copy>> {
        let (copies, is_intact) = self.indexed_copies(key).await?;
        let is_sure = is_intact && (!copies.is_empty() || !self.is_stale.load(Ordering::Relaxed));
        if is_sure || self.has_scanned.swap(true, Ordering::Relaxed) {
            return Ok(copies);
        }
        self.rescan().await?;
        Ok(self.indexed_copies(key).await?.0)
    }

    /// Also tells whether every file was where the index had it.
    async fn indexed_copies(&self, key: &str) -> Result<(Vec<Copy>, bool)> {
        let paths = lock(&self.index).paths_of(key);
        let mut copies = Vec::new();
        for (path, expected) in &paths {
            match self.read(path).await?.filter(|copy| keys_of(&copy.record).contains(expected)) {
                Some(copy) => copies.push(copy),
                None => lock(&self.index).forget(path),
            }
        }
        let is_intact = copies.len() == paths.len();
        Ok((copies, is_intact))
    }

    async fn read(&self, path: &str) -> Result<Option<Copy>> {
        let copy = |stored: store::Stored| {
            Record::parse(&stored.bytes).map(|parsed| Copy {
                path: path.to_owned(),
                version: stored.version,
                record: parsed.record,
                is_pristine: parsed.is_pristine,
            })
        };
        Ok(self.store.read(path).await?.and_then(copy))
    }

    /// Where the index has the article, unchecked.
    pub fn path_of(&self, key: &str) -> Option<String> {
        lock(&self.index).paths_of(key).into_iter().next().map(|(path, _)| path)
    }

    /// Makes a write that adds a name to the folder, and keeps the index's stamp true across it.
    pub async fn tracking<T>(&self, write: impl Future<Output = Result<T>>) -> Result<T> {
        let _folder = self.folder.lock().await;
        let before = self.store.version("").await?.unwrap_or_default();
        let written = write.await;
        let after = self.store.version("").await?;
        let mut index = lock(&self.index);
        let stamp = after.filter(|_| index.stamp == Some(before));
        index.has_changed |= stamp != index.stamp;
        index.stamp = stamp;
        written
    }

    async fn write(&self, path: &str, record: &Record, guard: Guard) -> Result<Option<Copy>> {
        let Some(version) = self.tracking(self.store.write(path, record.render(), guard)).await? else {
            return Ok(None);
        };
        lock(&self.index).insert(path, Known { version: version.clone(), keys: keys_of(record) });
        Ok(Some(Copy { path: path.to_owned(), version, record: record.clone(), is_pristine: true }))
    }

    /// Saves under the first free name. A file in the way is read, in case the index has missed this very article.
    pub async fn create(&self, record: &Record, max_name_chars: usize) -> Result<Created> {
        let identity = keys_of(record).into_iter().next().unwrap_or_default();
        let mut number = 0;
        loop {
            number += 1;
            let name = name::file_name(record.text("title").unwrap_or_default(), &identity, max_name_chars, number);
            if lock(&self.index).holder_of(&name).is_some() {
                continue;
            }
            if let Some(copy) = self.write(&name, record, Guard::Absent).await? {
                return Ok(Created::New(copy));
            }
            let Some(other) = self.read(&name).await.ok().flatten() else { continue };
            let keys = keys_of(&other.record);
            let is_same = keys.contains(&identity)
                && ["format", "paidPreview"]
                    .iter()
                    .all(|field| other.record.fields.get(*field) == record.fields.get(*field));
            lock(&self.index).insert(&name, Known { version: other.version.clone(), keys });
            if is_same {
                return Ok(Created::AlreadyThere(other));
            }
        }
    }

    /// None if the copy has been edited, before or since it was read.
    pub async fn replace(&self, copy: &Copy, record: &Record) -> Result<Option<Copy>> {
        if copy.is_pristine {
            self.write(&copy.path, record, Guard::Unchanged(copy.version.clone())).await
        } else {
            Ok(None)
        }
    }

    pub fn note_alias(&self, key: &str, identity: &str) {
        let mut index = lock(&self.index);
        index.has_changed |= index.withdrawn.remove(key).is_some();
        if key != identity && index.paths_of(key).is_empty() {
            index.aliases.insert(key.to_owned(), identity.to_owned());
            index.has_changed = true;
        }
    }

    pub fn note_withdrawal(&self, key: &str, failure: &Failure) {
        let mut index = lock(&self.index);
        index.withdrawn.insert(key.to_owned(), failure.clone());
        index.has_changed = true;
    }

    pub fn withdrawal(&self, key: &str) -> Option<Failure> {
        lock(&self.index).withdrawn.get(key).cloned()
    }

    /// Writes into the state folder. Only creating that folder changes the output folder, so only the first write is tracked.
    pub async fn write_hidden(&self, name: &str, text: String, guard: Guard) -> Result<()> {
        let write = self.store.write(&format!("{STATE_FOLDER}/{name}"), text, guard);
        if self.has_state_folder.load(Ordering::Relaxed) { write.await } else { self.tracking(write).await }?;
        self.has_state_folder.store(true, Ordering::Relaxed);
        Ok(())
    }

    /// State that is missing or damaged is no state.
    pub async fn read_state<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&self.store.read(&format!("{STATE_FOLDER}/{name}")).await.ok()??.bytes).ok()
    }

    /// Failing to write a cache costs only time later, so it fails nothing.
    pub async fn write_state(&self, name: &str, state: &impl Serialize) {
        let text = serde_json::to_string(state).unwrap_or_default();
        let _ = self.write_hidden(name, text, Guard::None).await;
    }

    /// Stores the index. A call that saved nothing into an empty folder leaves no trace.
    pub async fn close(&self) {
        // Creating the state folder changes the stamp, which then needs a second write.
        for _ in 0..2 {
            let text = {
                let mut index = lock(&self.index);
                if !std::mem::take(&mut index.has_changed) || index.is_empty() {
                    return;
                }
                serde_json::to_string(&*index).unwrap_or_default()
            };
            let _ = self.write_hidden(INDEX, text, Guard::None).await;
        }
    }
}
