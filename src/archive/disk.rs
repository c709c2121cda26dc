//! The store of the command line, the MCP server and the library: a folder on disk.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use super::staging;
use super::store::{Condition, Entries, Entry, EntryKind, MAX_FILE_BYTES, STATE_FOLDER, Stat, Store, Stored};
use crate::failure::{Code, Failure, Result};

/// The lock is held for one write. A process that is suspended with it must not hold us up.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Disk(Arc<Folder>);

struct Folder {
    root: PathBuf,
    swept: Mutex<HashSet<PathBuf>>,
    has_waited_in_vain: AtomicBool,
}

impl Disk {
    /// Creates nothing yet.
    pub fn new(root: PathBuf) -> Self {
        Self(Arc::new(Folder { root, swept: Mutex::default(), has_waited_in_vain: false.into() }))
    }

    pub fn locate(&self, path: &str) -> PathBuf {
        path.split('/').filter(|part| !part.is_empty()).fold(self.0.root.clone(), |whole, part| whole.join(part))
    }

    /// Moves a file that still has `version`, and gives it `text`. It is in one place at every moment. False if it has
    /// changed, or the other name is taken.
    pub async fn relocate(&self, from: &str, version: String, to: &str, text: Option<String>) -> Result<bool> {
        let to = self.locate(to);
        let work = move |folder: &Folder, from: &Path| {
            let parent = to.parent().unwrap_or(&folder.root);
            fs::create_dir_all(parent)?;
            let staged =
                text.map(|text| folder.stage(&folder.root.join(STATE_FOLDER), text.as_bytes(), true)).transpose()?;
            if if_present(fs::metadata(from))?.is_none_or(|old| version_of(&old) != version)
                || to.symlink_metadata().is_ok()
            {
                return Ok(false);
            }
            fs::rename(from, &to)?;
            staged.map_or(Ok(true), |staged| move_into_place(staged, &to, &Condition::Unchanged(version)))
        };
        self.run(from, work).await
    }

    /// Removes each of these folders that is empty, and those above it that then are.
    pub async fn prune(&self, folders: HashSet<String>) {
        let work = move |Folder { root, .. }: &Folder, _: &Path| {
            for folder in &folders {
                let mut levels = Path::new(folder).ancestors().filter(|level| !level.as_os_str().is_empty());
                levels.all(|level| if_present(fs::remove_dir(root.join(level))).is_ok());
            }
            Ok(())
        };
        let _ = self.run("", work).await;
    }

    fn entries(&self, folder: &str, with_versions: bool) -> BoxFuture<'_, Result<Option<Entries>>> {
        self.run(folder, move |_, path| {
            let listed = |entries: fs::ReadDir| Entries {
                real_path: real_path(path),
                entries: entries.flatten().filter_map(|found| entry(found, with_versions)).collect(),
            };
            Ok(if_present(fs::read_dir(path))?.map(listed))
        })
    }

    fn run<T: Send + 'static>(
        &self,
        path: &str,
        work: impl FnOnce(&Folder, &Path) -> io::Result<T> + Send + 'static,
    ) -> BoxFuture<'_, Result<T>> {
        let (folder, path) = (Arc::clone(&self.0), self.locate(path));
        let failed = |path: &Path, error| {
            Failure::new(
                Code::WriteFailed,
                format!(
                    "{} could not be used ({error}). Check the folder's permissions and free space, or choose another outputDir.",
                    path.display()
                ),
            )
        };
        crate::off_thread(move || work(&folder, &path).map_err(|error| failed(&path, error))).boxed()
    }
}

impl Folder {
    fn stage(&self, folder: &Path, bytes: &[u8], must_last: bool) -> io::Result<tempfile::NamedTempFile> {
        let mut swept = crate::lock(&self.swept);
        if swept.insert(folder.to_owned()) {
            staging::sweep(folder);
        }
        drop(swept);
        let staged = staging::stage(folder, bytes)?;
        if must_last {
            staged.as_file().sync_data()?;
        }
        Ok(staged)
    }

    /// Stages in the state folder, so that a kill leaves no half file among the articles, unless the target is on another disk.
    fn publish(&self, path: &Path, bytes: &[u8], condition: &Condition, must_last: bool) -> io::Result<Option<String>> {
        let parent = path.parent().unwrap_or(&self.root);
        fs::create_dir_all(parent)?;
        let through = |folder: &Path| move_into_place(self.stage(folder, bytes, must_last)?, path, condition);
        let is_moved = match through(&self.root.join(STATE_FOLDER)) {
            Err(error) if error.kind() == ErrorKind::CrossesDevices => through(parent),
            other => other,
        }?;
        // File systems note times by a coarse clock, by which two writes in a row leave their folder one version.
        let _ = File::open(parent).and_then(|folder| folder.set_modified(SystemTime::now()));
        Ok(if is_moved { Some(version_of(&fs::metadata(path)?)) } else { None })
    }
}

/// False if the condition does not hold.
fn move_into_place(staged: tempfile::NamedTempFile, path: &Path, condition: &Condition) -> io::Result<bool> {
    let moved = match condition {
        Condition::Absent => staged.persist_noclobber(path),
        Condition::Unchanged(version) => {
            let Some(old) = if_present(fs::metadata(path))?.filter(|old| version_of(old) == *version) else {
                return Ok(false);
            };
            let _ = staged.as_file().set_permissions(old.permissions());
            staged.persist(path)
        }
        Condition::None => staged.persist(path),
    };
    match moved {
        Err(_) if matches!(condition, Condition::Absent) && path.symlink_metadata().is_ok() => Ok(false),
        other => other.map(|_| true).map_err(|failure| failure.error),
    }
}

fn version_of(metadata: &Metadata) -> String {
    let modified =
        metadata.modified().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok()).unwrap_or_default();
    format!("{:x}:{:x}", metadata.len(), modified.as_nanos())
}

fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    result.map(Some).or_else(|error| {
        if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) { Ok(None) } else { Err(error) }
    })
}

fn is_pinned(path: &Path, metadata: &Metadata) -> bool {
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(metadata) > 1 {
        return true;
    }
    metadata.permissions().readonly() || path.is_symlink()
}

fn real_path(path: &Path) -> String {
    fs::canonicalize(path).as_deref().unwrap_or(path).display().to_string()
}

/// None for what is neither a file nor a folder: opening a pipe would never return.
fn entry(entry: fs::DirEntry, with_version: bool) -> Option<Entry> {
    let (name, own_type) = (entry.file_name().into_string().ok()?, entry.file_type().ok()?);
    let metadata = match own_type.is_symlink() {
        true => Some(fs::metadata(entry.path()).ok()?),
        false => with_version.then(|| entry.metadata()).transpose().ok()?,
    };
    let kind = match metadata.as_ref().map_or(own_type, Metadata::file_type) {
        found if found.is_file() => EntryKind::File,
        found if !found.is_dir() => return None,
        _ if own_type.is_symlink() => EntryKind::LinkedFolder(real_path(&entry.path())),
        _ => EntryKind::Folder,
    };
    Some(Entry { name, version: metadata.as_ref().map(version_of).unwrap_or_default(), kind })
}

impl Store for Disk {
    fn display(&self, path: &str) -> String {
        self.locate(path).display().to_string()
    }

    fn check_writable(&self) -> BoxFuture<'_, Result<()>> {
        let in_the_way = |_: &Folder, root: &Path| {
            Ok(root.ancestors().find(|path| path.exists()).filter(|path| !path.is_dir()).map(Path::to_owned))
        };
        let refuse = |file: PathBuf| {
            let message = format!(
                "outputDir cannot be used: {} is a file, not a folder. Choose another outputDir.",
                file.display()
            );
            Err(Failure::new(Code::WriteFailed, message))
        };
        self.run("", in_the_way).map(move |file| file?.map_or(Ok(()), refuse)).boxed()
    }

    fn exclude_others(&self) -> BoxFuture<'_, Option<File>> {
        let take = |folder: &Folder, state: &Path| {
            fs::create_dir_all(state)?;
            let file = File::options().write(true).create(true).truncate(false).open(state.join("lock"))?;
            let patience =
                if folder.has_waited_in_vain.load(Ordering::Relaxed) { Duration::ZERO } else { LOCK_PATIENCE };
            folder.has_waited_in_vain.store(!crate::lock_file(&file, patience), Ordering::Relaxed);
            Ok(file)
        };
        self.run(STATE_FOLDER, take).map(Result::ok).boxed()
    }

    fn stat(&self, path: &str) -> BoxFuture<'_, Result<Option<Stat>>> {
        self.run(path, |_, path| {
            Ok(if_present(fs::metadata(path))?.map(|found| Stat { version: version_of(&found), size: found.len() }))
        })
    }

    fn read(&self, path: &str) -> BoxFuture<'_, Result<Option<Stored>>> {
        self.run(path, |_, path| {
            let Some(metadata) = if_present(fs::metadata(path))?
                .filter(|metadata| metadata.is_file() && metadata.len() <= MAX_FILE_BYTES)
            else {
                return Ok(None);
            };
            let stored =
                |bytes| Stored { bytes, version: version_of(&metadata), is_pinned: is_pinned(path, &metadata) };
            Ok(if_present(fs::read(path))?.map(stored))
        })
    }

    fn list(&self, folder: &str) -> BoxFuture<'_, Result<Option<Entries>>> {
        self.entries(folder, true)
    }

    fn names(&self, folder: &str) -> BoxFuture<'_, Result<Option<Entries>>> {
        self.entries(folder, false)
    }

    fn disk(&self) -> Option<&Disk> {
        Some(self)
    }

    fn write(&self, path: &str, text: String, condition: Condition) -> BoxFuture<'_, Result<Option<String>>> {
        // Only what cannot be made again must survive a power cut.
        let must_last = !matches!(condition, Condition::None);
        self.run(path, move |folder, path| folder.publish(path, text.as_bytes(), &condition, must_last))
    }

    fn write_binaries(&self, files: Vec<(String, Vec<u8>)>) -> BoxFuture<'_, Result<()>> {
        let write = |(path, bytes): (String, Vec<u8>)| {
            self.run(&path, move |folder, path| folder.publish(path, &bytes, &Condition::None, true))
        };
        futures_util::future::try_join_all(files.into_iter().map(write)).map(|written| written.map(drop)).boxed()
    }
}
