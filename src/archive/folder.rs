//! One call's view of the output folder: finding a file by its key, and filing a record.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::index::{Index, Known};
use super::name::{Place, split};
use super::record::Record;
use super::state::State;
use super::store::{Condition, Store};
use super::verdict::{self, Intent, SavedFile, Verdict};
use super::{keys, scan};
use crate::document::Format;
use crate::failure::{Code, Failure, Result};
use crate::lock;

const INDEX: &str = "index.json";
/// How often a write may find its file changed, or its name taken by something that no listing shows.
const MAX_TRIES: usize = 100;

/// A record to be saved.
pub struct Filing<'a> {
    pub record: &'a Record,
    pub intent: Intent,
    /// Where a new file goes.
    pub place: Place,
    /// A state file, by name and text, that must be on disk before the record is.
    pub companion: Option<(String, String)>,
}

pub struct Filed {
    pub file: SavedFile,
    pub verdict: Verdict,
    /// The path of the earlier file, if the new one stands beside it.
    pub beside: Option<String>,
}

#[derive(Default)]
struct Turn {
    has_seen_all_folders: bool,
    numbers: HashMap<String, usize>,
}

pub struct Archive {
    pub store: Arc<dyn Store>,
    pub state: State,
    index: Mutex<Index>,
    /// Held while we list or change the folder, so that no look-up sees half a listing, and our own changes are not
    /// taken for another's.
    turn: tokio::sync::Mutex<Turn>,
}

impl Archive {
    pub async fn open(store: Arc<dyn Store>) -> Self {
        let state = State(Arc::clone(&store));
        let index = state.read_bytes(INDEX).await.map(|bytes| Index::load(&bytes)).unwrap_or_default();
        Self { store, state, index: Mutex::new(index), turn: tokio::sync::Mutex::default() }
    }

    pub async fn close(&self) {
        let changes = lock(&self.index).take_changes();
        if let Some(text) = changes {
            self.state.cache_text(INDEX, text).await;
        }
    }

    /// The file that answers for the first of `keys` that has one. Folders are looked at only if the index has no sure answer.
    pub async fn find(&self, keys: &[String], format: Format) -> Result<Option<SavedFile>> {
        match self.indexed(keys, format).await? {
            (Some(file), true) => Ok(Some(file)),
            (_, is_intact) => {
                self.catch_up(&mut *self.turn.lock().await, "", !is_intact).await?;
                Ok(self.indexed(keys, format).await?.0)
            }
        }
    }

    /// Where the article is, going by the folders' listings alone, which is far cheaper than reading it.
    pub async fn path_of(&self, key: &str) -> Option<String> {
        let mut turn = self.turn.lock().await;
        if !turn.has_seen_all_folders {
            self.catch_up(&mut turn, "", true).await.ok()?;
        }
        lock(&self.index).paths_of(key).into_iter().map(|(path, _)| path).min_by_key(String::len)
    }

    /// The paths of the files whose identity is of this kind.
    pub async fn paths_where(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        self.catch_up(&mut *self.turn.lock().await, "", true).await?;
        Ok(lock(&self.index).paths_where(is_wanted))
    }

    pub fn has_file(&self, path: &str) -> bool {
        lock(&self.index).file(path).is_some()
    }

    /// Something to tell the user if the folder is too large to be searched whole.
    pub fn size_warning(&self) -> Option<String> {
        (lock(&self.index).folder_paths().len() >= scan::MAX_FOLDERS).then(|| {
            format!(
                "outputDir holds over {} folders, and saved articles are looked for only in that many. Choose a folder of its own.",
                scan::MAX_FOLDERS
            )
        })
    }

    /// Also tells whether every file was where the index had it.
    async fn indexed(&self, keys: &[String], format: Format) -> Result<(Option<SavedFile>, bool)> {
        let mut is_intact = true;
        for key in keys {
            let (paths, mut files) = (lock(&self.index).paths_of(key), Vec::new());
            for (path, expected) in &paths {
                let file = scan::read(&*self.store, path).await?;
                let found = file.as_ref().map(|file| keys::of(&file.record)).unwrap_or_default();
                if found.contains(expected) {
                    files.extend(file);
                } else {
                    is_intact = false;
                    let mut index = lock(&self.index);
                    index.set_file(path, Known { version: String::new(), keys: found });
                    index.restamp(split(path).0, None);
                }
            }
            if let Some(file) = verdict::representative(files, format) {
                return Ok((Some(file), is_intact));
            }
        }
        Ok((None, is_intact))
    }

    /// Looks at every folder once a call, and again if a file has moved. Otherwise only at `folder`, where other calls save.
    async fn catch_up(&self, turn: &mut Turn, folder: &str, has_moved: bool) -> Result<()> {
        let mut folders = vec![folder.to_owned()];
        if has_moved || !turn.has_seen_all_folders {
            folders.extend(lock(&self.index).folder_paths().cloned().chain([String::new()]));
            folders.sort_unstable();
            folders.dedup();
        }
        scan::catch_up(&*self.store, &self.index, folders).await?;
        turn.has_seen_all_folders = true;
        Ok(())
    }

    /// Saves a record as the verdict on its earlier file allows.
    pub async fn file(&self, filing: Filing<'_>) -> Result<Filed> {
        let Filing { record, intent, mut place, companion } = filing;
        let (turn, _alone) = (&mut *self.turn.lock().await, self.store.exclude_others().await);
        let mut keys = keys::of(record);
        keys.retain(|key| !keys::is_of_search_result(key));
        if !turn.has_seen_all_folders {
            self.catch_up(turn, "", true).await?;
        }
        if lock(&self.index).folder(&place.folder).is_none() {
            place.respell(lock(&self.index).folder_paths());
        }
        let folder = &place.folder;
        for _ in 0..MAX_TRIES {
            self.catch_up(turn, folder, false).await?;
            let (earlier, is_intact) = self.indexed(&keys, record.fields.format).await?;
            if !is_intact {
                self.catch_up(turn, folder, true).await?;
                continue;
            }
            // Only a file with no identity of its own, as those of release 0.5 are, is matched by its link.
            let earlier =
                earlier.filter(|file| file.record.fields.id.is_none() || keys.contains(&keys::of(&file.record)[0]));
            let verdict = verdict::decide(earlier.as_ref(), record.fields.paid_preview, intent);
            if let Some((name, text)) = companion.as_ref().filter(|_| verdict != Verdict::Keep) {
                self.state.keep(name, text.clone()).await?;
            }
            let written = match (verdict, &earlier) {
                (Verdict::Keep, _) => earlier.clone(),
                (Verdict::Replace, Some(old)) => {
                    let mut record = record.clone();
                    record.inherit(&old.record);
                    self.replace(old, record).await?
                }
                _ => {
                    let path = place.first_free(&mut turn.numbers, |path| lock(&self.index).is_taken(path));
                    self.write(&path, record.clone(), Condition::Absent).await?
                }
            };
            if let Some(file) = written {
                return Ok(Filed {
                    file,
                    verdict,
                    beside: earlier.filter(|_| verdict == Verdict::CreateBeside).map(|old| old.path),
                });
            }
        }
        let message = format!(
            "No name could be taken in {} after {MAX_TRIES} tries. Check the folder, or choose another outputDir.",
            self.store.display(folder)
        );
        Err(Failure::new(Code::WriteFailed, message))
    }

    /// Applies `change` to the file as it is now, unless the user has made it theirs meanwhile.
    pub async fn amend(&self, mut file: SavedFile, change: impl Fn(&mut Record)) -> Result<SavedFile> {
        for _ in 0..MAX_TRIES {
            let mut record = file.record.clone();
            change(&mut record);
            if !file.is_replaceable || record == file.record {
                break;
            }
            let (_turn, _alone) = (self.turn.lock().await, self.store.exclude_others().await);
            if let Some(amended) = self.replace(&file, record).await? {
                return Ok(amended);
            }
            let Some(current) =
                scan::read(&*self.store, &file.path).await?.filter(|now| now.record.fields.id == file.record.fields.id)
            else {
                break;
            };
            file = current;
        }
        Ok(file)
    }

    /// None if the file has changed since it was read.
    async fn replace(&self, old: &SavedFile, record: Record) -> Result<Option<SavedFile>> {
        if record == old.record {
            return Ok(Some(old.clone()));
        }
        scan::catch_up(&*self.store, &self.index, vec![split(&old.path).0.to_owned()]).await?;
        self.write(&old.path, record, Condition::Unchanged(old.version.clone())).await
    }

    /// The index of the file's folder must be up to date, and stays so.
    async fn write(&self, path: &str, record: Record, condition: Condition) -> Result<Option<SavedFile>> {
        let folder = split(path).0;
        let version = self.store.write(path, self.state.prepare(&record).await?, condition).await?;
        let stamp = self.store.stat(folder).await?.filter(|_| version.is_some()).map(|stat| stat.version);
        let mut index = lock(&self.index);
        index.restamp(folder, stamp);
        Ok(version.map(|version| {
            index.set_file(path, Known { version: version.clone(), keys: keys::of(&record) });
            SavedFile { path: path.to_owned(), version, record, is_replaceable: true, is_protected: false }
        }))
    }

    pub fn note_found(&self, key: &str, identity: &str) {
        lock(&self.index).note_found(key, identity);
    }

    pub fn note_withdrawal(&self, key: &str, failure: &Failure) {
        lock(&self.index).note_withdrawal(key, failure);
    }

    pub fn withdrawal(&self, key: &str) -> Option<Failure> {
        lock(&self.index).withdrawal(key)
    }
}
