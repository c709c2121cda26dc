//! What the folder held when we last looked. Only a cache: every answer is checked against its file.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::name::{folded, split};
use crate::failure::Failure;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Known {
    pub version: String,
    /// What finds this file; none for a stranger's.
    pub keys: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Folder {
    /// Its version at a moment when `files` was complete.
    pub stamp: Option<String>,
    pub files: BTreeMap<String, Known>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Index {
    /// By their paths, each of which ends in `/` but the output folder's, which is empty.
    folders: BTreeMap<String, Folder>,
    /// The output folder's, with every link resolved.
    pub real_path: String,
    /// Links that turned out to lead to an article saved under another link.
    aliases: HashMap<String, String>,
    withdrawn: HashMap<String, Failure>,
    #[serde(skip)]
    paths_by_key: HashMap<String, Vec<String>>,
    /// Built when a name is first needed: most calls on a large folder only look things up.
    #[serde(skip)]
    folded_paths: Option<HashSet<String>>,
    #[serde(skip)]
    has_changed: bool,
}

impl Index {
    /// A damaged index is an empty one. No path in it may lead out of the folder.
    pub fn load(bytes: &[u8]) -> Self {
        let mut index: Self = serde_json::from_slice(bytes).unwrap_or_default();
        let is_forbidden = |c: char| matches!(c, '/' | '\\' | '\0') || (cfg!(windows) && c == ':');
        let is_name = |part: &str| !(part.is_empty() || part.starts_with('.') || part.contains(is_forbidden));
        for (path, folder) in std::mem::take(&mut index.folders) {
            let is_folder = path.is_empty() || path.strip_suffix('/').is_some_and(|path| path.split('/').all(is_name));
            if !is_folder || !folder.files.keys().all(|name| is_name(name)) {
                return Self::default();
            }
            index.set_folder(&path, Some(folder));
        }
        index.has_changed = false;
        index
    }

    /// The text to store, if there is news. A call that saved nothing into an empty folder leaves no trace.
    pub fn take_changes(&mut self) -> Option<String> {
        let is_news = std::mem::take(&mut self.has_changed) && !self.paths_by_key.is_empty();
        is_news.then(|| serde_json::to_string(self).unwrap_or_default())
    }

    pub fn folder(&self, path: &str) -> Option<&Folder> {
        self.folders.get(path)
    }

    pub fn folder_paths(&self) -> impl ExactSizeIterator<Item = &String> {
        self.folders.keys()
    }

    pub fn set_folder(&mut self, path: &str, folder: Option<Folder>) {
        for (name, known) in self.folders.remove(path).map(|old| old.files).unwrap_or_default() {
            self.unlink(&format!("{path}{name}"), &known);
        }
        if let Some(folder) = folder {
            folder.files.iter().for_each(|(name, known)| self.link(&format!("{path}{name}"), known));
            self.folders.insert(path.to_owned(), folder);
        }
        self.has_changed = true;
    }

    pub fn restamp(&mut self, path: &str, stamp: Option<String>) {
        self.folders.entry(path.to_owned()).or_default().stamp = stamp;
        self.has_changed = true;
    }

    pub fn file(&self, path: &str) -> Option<&Known> {
        let (folder, name) = split(path);
        self.folders.get(folder)?.files.get(name)
    }

    pub fn set_file(&mut self, path: &str, known: Known) {
        let (folder, name) = split(path);
        if let Some(old) =
            self.folders.entry(folder.to_owned()).or_default().files.insert(name.to_owned(), known.clone())
        {
            self.unlink(path, &old);
        }
        self.link(path, &known);
        self.has_changed = true;
    }

    fn link(&mut self, path: &str, known: &Known) {
        known.keys.iter().for_each(|key| self.paths_by_key.entry(key.clone()).or_default().push(path.to_owned()));
        self.folded_paths.iter_mut().for_each(|paths| _ = paths.insert(folded(path)));
    }

    fn unlink(&mut self, path: &str, known: &Known) {
        known
            .keys
            .iter()
            .for_each(|key| self.paths_by_key.entry(key.clone()).or_default().retain(|other| other != path));
        self.folded_paths.iter_mut().for_each(|paths| _ = paths.remove(&folded(path)));
    }

    /// Whether a file has this path, or one that Windows or macOS would take for the same.
    pub fn is_taken(&mut self, path: &str) -> bool {
        let all = || {
            self.folders
                .iter()
                .flat_map(|(path, folder)| folder.files.keys().map(move |name| folded(&format!("{path}{name}"))))
                .collect()
        };
        self.folded_paths.get_or_insert_with(all).contains(&folded(path))
    }

    pub fn paths_where(&self, has_identity: impl Fn(&str) -> bool) -> Vec<String> {
        let files = self.folders.iter().flat_map(|(path, folder)| folder.files.iter().map(move |file| (path, file)));
        let wanted = files.filter(|(_, (_, known))| known.keys.first().is_some_and(|identity| has_identity(identity)));
        wanted.map(|(path, (name, _))| format!("{path}{name}")).collect()
    }

    /// Every file of the article that `key` finds, with the key under which to expect it.
    pub fn paths_of(&self, key: &str) -> Vec<(String, String)> {
        let named = |key: &str| {
            self.paths_by_key
                .get(key)
                .into_iter()
                .flatten()
                .map(|path| (path.clone(), key.to_owned()))
                .collect::<Vec<_>>()
        };
        let mut found = named(key);
        // A file's first key is its identity, which its other copies share.
        let identity = found.first().and_then(|(path, _)| self.file(path)?.keys.first()).or(self.aliases.get(key));
        found.extend(identity.map(|identity| named(identity)).unwrap_or_default());
        let mut seen = HashSet::new();
        found.retain(|(path, _)| seen.insert(path.clone()));
        found
    }

    /// The link with this key has just led to the article with this identity.
    pub fn note_found(&mut self, key: &str, identity: &str) {
        self.has_changed |= self.withdrawn.remove(key).is_some() | self.withdrawn.remove(identity).is_some();
        if key != identity && self.paths_of(key).is_empty() {
            self.aliases.insert(key.to_owned(), identity.to_owned());
            self.has_changed = true;
        }
    }

    pub fn note_withdrawal(&mut self, key: &str, failure: &Failure) {
        self.withdrawn.insert(key.to_owned(), failure.clone());
        self.has_changed = true;
    }

    pub fn withdrawal(&self, key: &str) -> Option<Failure> {
        self.withdrawn.get(key).cloned()
    }
}
