//! The folder of images. A file is named by its bytes, so each picture is stored once.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::name::IMAGE_FOLDER;
use super::state::State;
use super::store::Store;
use crate::failure::{Failure, Result};
use crate::text::fingerprint;
use crate::web::image::{extension_of, file_name};
use crate::wechat::copies::EMBEDDED;

const NAMES: &str = "images.json";
const FAILURES: &str = "image-failures.json";
/// One failure may be chance. After the second, an address is left alone for a day.
const MAX_TRIES: u32 = 2;
const REST_SECONDS: u64 = 24 * 3600;

#[derive(Serialize, Deserialize)]
struct Setback {
    times: u32,
    at: i64,
    failure: Failure,
}

impl Setback {
    fn is_recent(&self) -> bool {
        Timestamp::now().as_second().abs_diff(self.at) < REST_SECONDS
    }
}

pub fn path(name: &str) -> String {
    format!("{IMAGE_FOLDER}/{name}")
}

pub struct Pictures {
    state: State,
    /// File names by the fingerprint of their address, so that a banner in every article is fetched once.
    names: HashMap<String, String>,
    /// How many addresses each file served when the call began.
    uses: HashMap<String, usize>,
    setbacks: HashMap<String, Setback>,
    has_changed: (bool, bool),
}

impl Pictures {
    pub async fn open(state: State) -> Self {
        let (names, setbacks) = tokio::join!(state.read(NAMES), state.read(FAILURES));
        let (names, mut uses): (HashMap<String, String>, HashMap<_, _>) = (names.unwrap_or_default(), HashMap::new());
        names.values().for_each(|name| *uses.entry(name.clone()).or_default() += 1);
        Self { state, names, uses, setbacks: setbacks.unwrap_or_default(), has_changed: (false, false) }
    }

    pub async fn close(mut self) {
        if self.has_changed.0 {
            self.state.cache(NAMES, &self.names).await;
        }
        if self.has_changed.1 {
            self.setbacks.retain(|_, setback| setback.is_recent());
            self.state.cache(FAILURES, &self.setbacks).await;
        }
    }

    /// The name of the image's file, if that is on disk and not empty. `linked` is the path that an article has for it.
    pub async fn stored_name(&self, url: &str, linked: Option<&str>) -> Option<String> {
        let name = linked
            .or_else(|| url.strip_prefix(EMBEDDED))
            .or_else(|| self.names.get(&fingerprint(url)).map(String::as_str))?
            .rsplit(['/', '\\'])
            .next()?;
        self.state.0.stat(&path(name)).await.ok()?.filter(|stat| stat.size > 0).map(|_| name.to_owned())
    }

    /// Whether the file is an image, and still has the bytes that it is named by.
    pub async fn is_intact(&self, name: &str) -> bool {
        let stored = self.state.0.read(&path(name)).await.ok().flatten();
        stored.is_some_and(|stored| {
            extension_of(&stored.bytes).is_some_and(|extension| file_name(&stored.bytes, extension) == name)
        })
    }

    pub fn addresses_served_by(&self, name: &str) -> usize {
        self.uses.get(name).copied().unwrap_or(0)
    }

    /// The last failure of an address that is being left alone.
    pub fn resting(&self, url: &str) -> Option<&Failure> {
        self.setbacks
            .get(&fingerprint(url))
            .filter(|setback| setback.times >= MAX_TRIES && setback.is_recent())
            .map(|setback| &setback.failure)
    }

    pub fn note_stored(&mut self, url: &str, name: &str) {
        self.has_changed.0 |= self.names.insert(fingerprint(url), name.to_owned()).as_deref() != Some(name);
        self.has_changed.1 |= self.setbacks.remove(&fingerprint(url)).is_some();
    }

    pub fn note_failure(&mut self, url: &str, failure: &Failure) {
        let times = self.setbacks.get(&fingerprint(url)).map_or(0, |setback| setback.times).saturating_add(1);
        self.setbacks
            .insert(fingerprint(url), Setback { times, at: Timestamp::now().as_second(), failure: failure.clone() });
        self.has_changed = (self.names.remove(&fingerprint(url)).is_some() || self.has_changed.0, true);
    }
}

/// Writes the files that are missing or damaged. One that the user has retouched or shrunk is theirs, and stays.
pub async fn store(store: &dyn Store, files: HashMap<String, Vec<u8>>) -> Result<()> {
    let needed = files.into_iter().map(|(name, bytes)| async move {
        let old = store.read(&path(&name)).await?.map(|old| old.bytes);
        let is_needed = old.is_none_or(|old| old != bytes && (bytes.starts_with(&old) || extension_of(&old).is_none()));
        Ok(is_needed.then(|| (path(&name), bytes)))
    });
    let needed: Vec<_> = futures_util::future::try_join_all(needed).await?.into_iter().flatten().collect();
    if needed.is_empty() { Ok(()) } else { store.write_binaries(needed).await }
}
