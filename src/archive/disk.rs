//! The store of the command line, the MCP server and the library: a folder on disk.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use super::STATE_FOLDER;
use super::store::{Entry, Guard, MAX_FILE_BYTES, Store, Stored};
use crate::failure::{Code, Failure, Result};

pub struct Disk {
    root: PathBuf,
}

impl Disk {
    /// Creates nothing yet, but fails now if a file stands where the folder should be.
    pub fn new(root: PathBuf) -> Result<Self> {
        match root.ancestors().find(|path| path.exists()).filter(|path| !path.is_dir()) {
            Some(file) => Err(Failure::new(
                Code::WriteFailed,
                format!(
                    "outputDir cannot be used: {} is a file, not a folder. Choose another outputDir.",
                    file.display()
                ),
            )),
            None => Ok(Self { root }),
        }
    }

    fn locate(&self, path: &str) -> PathBuf {
        path.split('/').filter(|part| !part.is_empty()).fold(self.root.clone(), |whole, part| whole.join(part))
    }

    fn run<T: Send + 'static>(
        &self,
        path: &str,
        work: impl FnOnce(&Path, &Path) -> io::Result<T> + Send + 'static,
    ) -> BoxFuture<'_, Result<T>> {
        let (root, path) = (self.root.clone(), self.locate(path));
        let failed = |path: &Path, error| {
            Failure::new(
                Code::WriteFailed,
                format!(
                    "{} could not be used ({error}). Check the folder's permissions and free space, or choose another outputDir.",
                    path.display()
                ),
            )
        };
        crate::off_thread(move || work(&root, &path).map_err(|error| failed(&path, error))).boxed()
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

fn current_version(path: &Path) -> io::Result<Option<String>> {
    Ok(if_present(fs::metadata(path))?.as_ref().map(version_of))
}

/// Writes in the state folder first and then moves the file into place, so a kill leaves no half file among the articles.
fn publish(root: &Path, path: &Path, bytes: &[u8], guard: &Guard) -> io::Result<Option<String>> {
    let staging = root.join(STATE_FOLDER);
    fs::create_dir_all(&staging)?;
    fs::create_dir_all(path.parent().unwrap_or(root))?;
    // Made by hand for ordinary permissions: tempfile's own are private.
    let mut file = tempfile::Builder::new().suffix(".tmp").make_in(&staging, |name| fs::File::create_new(name))?;
    file.write_all(bytes)?;
    // Our state is a cache; only what cannot be rebuilt must survive a power cut.
    if !matches!(guard, Guard::None) {
        file.as_file().sync_data()?;
    }
    let staged = file.into_temp_path();
    let moved = match guard {
        Guard::Unchanged(version) if current_version(path)?.as_ref() != Some(version) => return Ok(None),
        Guard::Absent => staged.persist_noclobber(path),
        _ => staged.persist(path),
    };
    match moved {
        Ok(()) => current_version(path),
        Err(_) if matches!(guard, Guard::Absent) && path.symlink_metadata().is_ok() => Ok(None),
        Err(failure) => Err(failure.error),
    }
}

impl Store for Disk {
    fn display(&self, path: &str) -> String {
        self.locate(path).display().to_string()
    }

    fn version(&self, path: &str) -> BoxFuture<'_, Result<Option<String>>> {
        self.run(path, |_, path| current_version(path))
    }

    fn read(&self, path: &str) -> BoxFuture<'_, Result<Option<Stored>>> {
        self.run(path, |_, path| {
            let Some(metadata) = if_present(fs::metadata(path))?
                .filter(|metadata| metadata.is_file() && metadata.len() <= MAX_FILE_BYTES)
            else {
                return Ok(None);
            };
            let mut bytes = Vec::new();
            fs::File::open(path)?.read_to_end(&mut bytes)?;
            Ok(Some(Stored { bytes, version: version_of(&metadata) }))
        })
    }

    fn list(&self, folder: &str) -> BoxFuture<'_, Result<Vec<Entry>>> {
        self.run(folder, |_, path| {
            let entry = |entry: fs::DirEntry| {
                let metadata = entry.metadata().ok()?;
                Some(Entry {
                    name: entry.file_name().into_string().ok()?,
                    is_folder: metadata.is_dir(),
                    version: version_of(&metadata),
                })
            };
            Ok(if_present(fs::read_dir(path))?.into_iter().flatten().flatten().filter_map(entry).collect())
        })
    }

    fn write(&self, path: &str, text: String, guard: Guard) -> BoxFuture<'_, Result<Option<String>>> {
        self.run(path, move |root, path| publish(root, path, text.as_bytes(), &guard))
    }

    fn add_binaries(&self, files: Vec<(String, Vec<u8>)>) -> BoxFuture<'_, Result<()>> {
        let writes = files.into_iter().map(|(path, bytes)| {
            self.run(
                &path,
                move |root, path| if path.exists() { Ok(None) } else { publish(root, path, &bytes, &Guard::Absent) },
            )
        });
        futures_util::future::try_join_all(writes).map(|written| written.map(drop)).boxed()
    }
}
