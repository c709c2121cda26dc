//! The state folder: what we keep beside the user's files.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::record::Record;
use super::store::{Condition, STATE_FOLDER, Store};
use crate::failure::Result;

#[derive(Clone)]
pub struct State(pub Arc<dyn Store>);

impl State {
    pub fn path(name: &str) -> String {
        format!("{STATE_FOLDER}/{name}")
    }

    pub async fn read_bytes(&self, name: &str) -> Option<Vec<u8>> {
        Some(self.0.read(&Self::path(name)).await.ok()??.bytes)
    }

    /// State that is missing or damaged is no state.
    pub async fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&self.read_bytes(name).await?).ok()
    }

    /// Failing to write a cache costs only time later, so it fails nothing. Tells whether it was written.
    pub async fn cache_text(&self, name: &str, text: String) -> bool {
        self.0.write(&Self::path(name), text, Condition::None).await.is_ok()
    }

    pub fn cache<'a, T: Serialize>(&'a self, name: &'a str, state: &T) -> impl Future<Output = bool> + use<'a, T> {
        self.cache_text(name, serde_json::to_string(state).unwrap_or_default())
    }

    pub async fn replace(&self, name: &str, state: &(impl Serialize + Sync)) -> Result<()> {
        let text = serde_json::to_string_pretty(state).unwrap_or_default();
        self.0.write(&Self::path(name), text, Condition::None).await.map(drop)
    }

    /// The text of a record's file, once what that refers to is on disk.
    pub async fn prepare(&self, record: &Record) -> Result<String> {
        if let Some((name, text)) = record.list_apart() {
            self.keep(&name, text).await?;
        }
        Ok(record.render())
    }

    /// Writes what could not be made again. Its name must follow from its text, since a file of that name is left as it is.
    pub async fn keep(&self, name: &str, text: String) -> Result<()> {
        self.0.write(&Self::path(name), text, Condition::Absent).await.map(drop)
    }
}
