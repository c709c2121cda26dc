//! A store in memory.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use wechat_scrape::archive::store::{Condition, Entries, Entry, EntryKind, Stat, Store, Stored};
use wechat_scrape::failure::Result;

#[derive(Default)]
pub struct Files {
    /// With their versions. A folder's path ends in `/`, and it has no bytes.
    all: BTreeMap<String, (Vec<u8>, usize)>,
    clock: usize,
}

impl Files {
    fn touch_folders_of(&mut self, path: &str) {
        self.clock += 1;
        let mut below = path.trim_end_matches('/');
        loop {
            let folder = &below[..below.rfind('/').map_or(0, |slash| slash + 1)];
            if self.all.insert(folder.to_owned(), (Vec::new(), self.clock)).is_some() || folder.is_empty() {
                return;
            }
            below = folder.trim_end_matches('/');
        }
    }

    pub fn put(&mut self, path: &str, bytes: impl Into<Vec<u8>>) -> String {
        self.touch_folders_of(path);
        self.all.insert(path.to_owned(), (bytes.into(), self.clock));
        self.clock.to_string()
    }

    pub fn remove(&mut self, path: &str) -> Vec<u8> {
        self.touch_folders_of(path);
        self.all.remove(path).expect("a file").0
    }

    pub fn rename(&mut self, from: &str, to: &str) {
        let bytes = self.remove(from);
        self.put(to, bytes);
    }

    pub fn clear(&mut self) {
        self.all.clear();
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8_lossy(&self.all[path].0).into_owned()
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.all.keys().filter(|path| !path.is_empty() && !path.ends_with('/'))
    }
}

#[derive(Default)]
pub struct Memory {
    files: Mutex<Files>,
    pub operations: AtomicUsize,
    /// Says of every new name that it is taken.
    pub refuses_names: AtomicBool,
}

impl Memory {
    pub fn files(&self) -> MutexGuard<'_, Files> {
        self.files.lock().unwrap()
    }

    pub fn under(&self, folder: &str) -> Vec<String> {
        self.files().paths().filter(|path| path.starts_with(folder)).cloned().collect()
    }

    pub fn articles(&self) -> Vec<String> {
        self.files().paths().filter(|path| path.ends_with(".md") && !path.starts_with("albums/")).cloned().collect()
    }

    /// Like a real store, it lets other work run before it answers.
    fn answer<'a, T>(&'a self, work: impl FnOnce(&mut Files) -> T + Send + 'a) -> BoxFuture<'a, Result<T>> {
        self.operations.fetch_add(1, Ordering::Relaxed);
        tokio::task::yield_now().map(move |()| Ok(work(&mut self.files()))).boxed()
    }
}

impl Store for Memory {
    fn display(&self, path: &str) -> String {
        path.to_owned()
    }

    fn check_writable(&self) -> BoxFuture<'_, Result<()>> {
        self.answer(|_| ())
    }

    fn stat(&self, path: &str) -> BoxFuture<'_, Result<Option<Stat>>> {
        let path = path.to_owned();
        self.answer(move |files| {
            files.all.get(&path).map(|(bytes, version)| Stat { version: version.to_string(), size: bytes.len() as u64 })
        })
    }

    fn read(&self, path: &str) -> BoxFuture<'_, Result<Option<Stored>>> {
        let path = path.to_owned();
        self.answer(move |files| {
            files.all.get(&path).map(|(bytes, version)| Stored {
                bytes: bytes.clone(),
                version: version.to_string(),
                is_pinned: false,
            })
        })
    }

    fn list(&self, folder: &str) -> BoxFuture<'_, Result<Option<Entries>>> {
        let folder = folder.to_owned();
        self.answer(move |files| {
            files.all.get(&folder)?;
            let below = files
                .all
                .range(folder.clone()..)
                .skip(1)
                .map_while(|(path, (_, version))| Some((path.strip_prefix(&folder)?, version)));
            let entries =
                below.filter(|(name, _)| !name.trim_end_matches('/').contains('/')).map(|(name, version)| Entry {
                    name: name.trim_end_matches('/').to_owned(),
                    version: version.to_string(),
                    kind: if name.ends_with('/') { EntryKind::Folder } else { EntryKind::File },
                });
            Some(Entries { entries: entries.collect(), real_path: format!("/{folder}") })
        })
    }

    fn write(&self, path: &str, text: String, condition: Condition) -> BoxFuture<'_, Result<Option<String>>> {
        let (path, refuses_names) = (path.to_owned(), self.refuses_names.load(Ordering::Relaxed));
        self.answer(move |files| {
            let current = files.all.get(&path).map(|(_, version)| version.to_string());
            let holds = match condition {
                Condition::Absent => current.is_none() && !refuses_names,
                Condition::Unchanged(version) => current == Some(version),
                Condition::None => true,
            };
            holds.then(|| files.put(&path, text))
        })
    }

    fn write_binaries(&self, binaries: Vec<(String, Vec<u8>)>) -> BoxFuture<'_, Result<()>> {
        self.answer(|files| binaries.into_iter().for_each(|(path, bytes)| _ = files.put(&path, bytes)))
    }
}
