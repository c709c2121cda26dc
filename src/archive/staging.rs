//! Writing a file on disk so that it appears whole or not at all, and so that a kill leaves nothing behind for good.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

const PREFIX: &str = ".tmp";
const SUFFIX: &str = ".tmp";

/// An empty file for a folder that is not ours to sweep, or that is written through other handles, which on Windows a lock forbids.
pub fn unlocked(folder: &Path) -> io::Result<NamedTempFile> {
    named(folder, ".part")
}

fn named(folder: &Path, suffix: &str) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    // Made by hand for ordinary permissions: tempfile's own are private.
    tempfile::Builder::new().prefix(PREFIX).suffix(suffix).make_in(folder, |name| File::create_new(name))
}

/// The file stays locked while it is open, which tells [`sweep`] that its writer lives.
pub fn stage(folder: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let create = || {
        let file = named(folder, SUFFIX)?;
        let _ = file.as_file().lock();
        io::Result::Ok(file)
    };
    // Another process may sweep between the creating and the locking. It does so only once.
    let mut file = create().and_then(|file| if file.path().exists() { Ok(file) } else { create() })?;
    file.write_all(bytes)?;
    Ok(file)
}

/// Removes what killed processes had staged in `folder`.
pub fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_staged =
            entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        if is_staged
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
