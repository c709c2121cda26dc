//! What the folder held when we last looked. Only a cache: every answer is checked against its file.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::name::folded;
use super::record::Record;
use crate::failure::Failure;
use crate::text::fingerprint;
use crate::wechat::link::Link;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Known {
    pub version: String,
    /// What finds this article; none for a stranger's file.
    pub keys: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    /// The folder's version at a moment when `files` was complete.
    pub stamp: Option<String>,
    files: BTreeMap<String, Known>,
    /// Links that turned out to lead to an article saved under another link.
    pub aliases: HashMap<String, String>,
    pub withdrawn: HashMap<String, Failure>,
    #[serde(skip)]
    paths_by_key: HashMap<String, Vec<String>>,
    /// Built when a name is first needed: most calls on a large folder only look things up.
    #[serde(skip)]
    folded_names: Option<HashMap<String, String>>,
    #[serde(skip)]
    pub has_changed: bool,
}

impl Index {
    /// A damaged index is an empty one. No path in it may lead out of the folder.
    pub fn load(bytes: &[u8]) -> Self {
        let mut index: Self = serde_json::from_slice(bytes).unwrap_or_default();
        let files = std::mem::take(&mut index.files);
        if files.keys().any(|path| {
            path.split('/').any(|part| part.is_empty() || part.starts_with('.')) || path.contains(['\\', '\0'])
        }) {
            return Self::default();
        }
        index.replace_files(files);
        index.has_changed = false;
        index
    }

    pub fn replace_files(&mut self, files: BTreeMap<String, Known>) {
        self.paths_by_key = HashMap::with_capacity(files.len() * 2);
        for (path, known) in &files {
            known.keys.iter().for_each(|key| self.paths_by_key.entry(key.clone()).or_default().push(path.clone()));
        }
        (self.files, self.folded_names, self.has_changed) = (files, None, true);
    }

    pub fn get(&self, path: &str) -> Option<&Known> {
        self.files.get(path)
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn forget(&mut self, path: &str) {
        for key in self.files.remove(path).map(|known| known.keys).unwrap_or_default() {
            self.paths_by_key.entry(key).or_default().retain(|other| other != path);
        }
        self.folded_names.iter_mut().for_each(|names| _ = names.remove(&folded(path)));
        self.has_changed = true;
    }

    pub fn insert(&mut self, path: &str, known: Known) {
        self.forget(path);
        known.keys.iter().for_each(|key| self.paths_by_key.entry(key.clone()).or_default().push(path.to_owned()));
        self.folded_names.iter_mut().for_each(|names| _ = names.insert(folded(path), path.to_owned()));
        self.files.insert(path.to_owned(), known);
    }

    /// The file that has this name, or one that differs from it only in case.
    pub fn holder_of(&mut self, name: &str) -> Option<&Known> {
        let names = self
            .folded_names
            .get_or_insert_with(|| self.files.keys().map(|path| (folded(path), path.clone())).collect());
        self.files.get(names.get(&folded(name))?)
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
        let identity = found.first().and_then(|(path, _)| self.files.get(path)?.keys.first()).or(self.aliases.get(key));
        found.extend(identity.map(|identity| named(identity)).unwrap_or_default());
        let mut seen = HashSet::new();
        found.retain(|(path, _)| seen.insert(path.clone()));
        found
    }
}

/// The keys that find a saved article, its identity first. A note that merely cites an article has none.
pub fn keys_of(record: &Record) -> Vec<String> {
    if !record.fields.contains_key("chars") || !record.fields.contains_key("rendered") {
        return Vec::new();
    }
    let links =
        ["url", "requestedUrl"].into_iter().filter_map(|field| Some(Link::parse(record.text(field)?).ok()?.key()));
    let listing = || Some(listing_key(record.text("account")?, record.text("title")?, record.text("publishTime")?));
    let mut keys: Vec<String> =
        record.text("id").map(str::to_owned).into_iter().chain(links).chain(listing()).collect();
    keys.dedup();
    keys
}

/// A search result's link tells no identity, but its account, title and second of publication do. Sogou alters punctuation.
pub fn listing_key(account: &str, title: &str, publish_time: &str) -> String {
    let letters: String = title.chars().filter(|c| c.is_alphanumeric()).collect();
    format!("seen-{}", fingerprint(format!("{account}\n{letters}\n{publish_time}")))
}
