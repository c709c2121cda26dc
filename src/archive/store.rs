//! The little that the archive needs of a file system. In dsh the host provides it, so that its policy sees every write.

use futures_util::future::BoxFuture;

use crate::failure::Result;

/// Larger files are not ours, and are not read.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

pub struct Stored {
    pub bytes: Vec<u8>,
    pub version: String,
}

pub struct Entry {
    pub name: String,
    pub is_folder: bool,
    pub version: String,
}

/// What must hold for a write to happen.
#[derive(Debug, Clone)]
pub enum Guard {
    Absent,
    /// The file still has this version.
    Unchanged(String),
    /// For our own state only.
    None,
}

/// Paths are relative to the output folder, with `/`; the empty path is the folder. A write is whole or does not happen.
pub trait Store: Send + Sync {
    /// The path as the user should see it.
    fn display(&self, path: &str) -> String;
    /// A token that changes when the file does, or a folder's list of names. None if there is nothing there.
    fn version(&self, path: &str) -> BoxFuture<'_, Result<Option<String>>>;
    /// None if there is no such file, or it is too large.
    fn read(&self, path: &str) -> BoxFuture<'_, Result<Option<Stored>>>;
    fn list(&self, folder: &str) -> BoxFuture<'_, Result<Vec<Entry>>>;
    /// The new version, or none if the guard did not hold.
    fn write(&self, path: &str, text: String, guard: Guard) -> BoxFuture<'_, Result<Option<String>>>;
    /// Adds the files that are not there yet. An empty list asks whether binary files can be written at all.
    fn add_binaries(&self, files: Vec<(String, Vec<u8>)>) -> BoxFuture<'_, Result<()>>;
}
