//! The little that the archive needs of a file system. In dsh the host provides it, so that its policy sees every write.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use super::disk::Disk;
use crate::failure::Result;

/// Larger files are not ours, and are not read.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
pub const STATE_FOLDER: &str = ".wechat-scrape";

pub struct Stat {
    /// Changes when the file does, or a folder's list of names.
    pub version: String,
    pub size: u64,
}

pub struct Stored {
    pub bytes: Vec<u8>,
    pub version: String,
    /// The user has made it read-only or a link, which replacing it would undo.
    pub is_pinned: bool,
}

pub struct Entry {
    pub name: String,
    pub version: String,
    pub kind: EntryKind,
}

pub enum EntryKind {
    File,
    Folder,
    /// With the real path that it leads to.
    LinkedFolder(String),
}

pub struct Entries {
    /// The folder's own, with every link resolved.
    pub real_path: String,
    pub entries: Vec<Entry>,
}

/// What must hold for a write to happen.
#[derive(Debug, Clone)]
pub enum Condition {
    Absent,
    /// The file still has this version.
    Unchanged(String),
    /// For our own caches only.
    None,
}

/// Paths are relative to the output folder, with `/`; the empty path is the folder. A write is whole or does not happen.
pub trait Store: Send + Sync {
    /// The path as the user should see it.
    fn display(&self, path: &str) -> String;
    /// Fails, and leaves no trace, if it is already clear that nothing could be written.
    fn check_writable(&self) -> BoxFuture<'_, Result<()>>;
    /// Keeps other processes from naming a file until the result is dropped, where the store can.
    fn exclude_others(&self) -> BoxFuture<'_, Option<std::fs::File>> {
        async { None }.boxed()
    }
    fn stat(&self, path: &str) -> BoxFuture<'_, Result<Option<Stat>>>;
    /// None if there is no such file, or it is too large.
    fn read(&self, path: &str) -> BoxFuture<'_, Result<Option<Stored>>>;
    fn list(&self, folder: &str) -> BoxFuture<'_, Result<Option<Entries>>>;
    /// As [`Self::list`], but a store with a [`Self::disk`] leaves the versions empty, which spares a look at each file.
    fn names(&self, folder: &str) -> BoxFuture<'_, Result<Option<Entries>>> {
        self.list(folder)
    }
    /// The folder itself, where it is a plain one on disk. Only there can files be moved, or read at full speed.
    fn disk(&self) -> Option<&Disk> {
        None
    }
    /// The new version, or none if the condition did not hold.
    fn write(&self, path: &str, text: String, condition: Condition) -> BoxFuture<'_, Result<Option<String>>>;
    /// Replaces what is there. An empty list asks whether binary files can be written at all.
    fn write_binaries(&self, files: Vec<(String, Vec<u8>)>) -> BoxFuture<'_, Result<()>>;
}
