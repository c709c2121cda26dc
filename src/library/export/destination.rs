//! The file that an export makes. It appears whole or not at all, and replaces another only when told to.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::Arguments;
use crate::archive::staging;
use crate::archive::store::{Condition, Store};
use crate::failure::{Code, Failure, Result};

/// A host's file system takes a file in one piece, through memory.
const MAX_HOSTED_BYTES: u64 = 200 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Epub,
    Html,
    Word,
    Pdf,
    Csv,
}

pub struct Destination {
    pub kind: Kind,
    path: PathBuf,
    /// The host's store, and the path in it.
    hosted: Option<(Arc<dyn Store>, String)>,
    overwrites: bool,
}

fn wrong(message: impl Into<String>) -> Failure {
    Failure::new(Code::BadArgument, message)
}

impl Destination {
    pub async fn check(
        store: &Arc<dyn Store>,
        Arguments { to, overwrite, .. }: &Arguments,
        is_confined: bool,
    ) -> Result<Self> {
        let to = to.trim();
        let kind = match to.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase()).as_deref() {
            Some("epub") => Kind::Epub,
            Some("html" | "htm") => Kind::Html,
            Some("docx") => Kind::Word,
            Some("pdf") => Kind::Pdf,
            Some("csv") => Kind::Csv,
            _ => return Err(wrong("Name the file to export to, ending in .epub, .html, .docx, .pdf or .csv.")),
        };
        let mut destination = Self { kind, path: to.into(), hosted: None, overwrites: *overwrite };
        if is_confined {
            let inside = to
                .strip_prefix(&store.display(""))
                .map_or(to, |rest| rest.trim_start_matches(['/', '\\']))
                .replace('\\', "/");
            let inside = inside.trim_start_matches("./");
            if inside.split('/').any(|name| name.is_empty() || name.starts_with('.') || name.contains([':', '\0'])) {
                return Err(wrong("An export goes into the folder of saved articles. Give a name such as book.epub."));
            }
            store.check_writable().await?;
            destination.path = store.display(inside).into();
            destination.hosted = store.disk().is_none().then(|| (Arc::clone(store), inside.to_owned()));
        }
        destination.check_free().await?;
        Ok(destination)
    }

    async fn check_free(&self) -> Result<()> {
        let path = self.path.clone();
        let exists = match &self.hosted {
            Some((store, inside)) => store.stat(inside).await?.is_some(),
            None => crate::off_thread(move || Ok(path.symlink_metadata().is_ok())).await?,
        };
        let message = || format!("{} exists already. Choose another name, or set overwrite.", self.path.display());
        if exists && !self.overwrites { Err(wrong(message())) } else { Ok(()) }
    }

    pub fn unwritable(&self, error: &io::Error) -> Failure {
        let message = format!(
            "{} could not be written ({error}). Close it if it is open, and check the folder's permissions and free space.",
            self.path.display()
        );
        Failure::new(Code::WriteFailed, message)
    }

    pub async fn stage(&self) -> Result<NamedTempFile> {
        let folder = self.path.parent().filter(|_| self.hosted.is_none()).map(|folder| Path::new(".").join(folder));
        let stage = move || Ok(folder.map_or_else(NamedTempFile::new, |folder| staging::unlocked(&folder)));
        crate::off_thread(stage).await?.map_err(|error| self.unwritable(&error))
    }

    /// For a PDF: where the page goes that the browser prints.
    pub async fn page_to_print(&self) -> Result<Option<NamedTempFile>> {
        let is_needed = self.kind == Kind::Pdf;
        let create = move || Ok(is_needed.then(|| NamedTempFile::with_suffix(".html")).transpose());
        crate::off_thread(create).await?.map_err(|error| self.unwritable(&error))
    }

    /// Gives the path as the user should see it.
    pub async fn publish(&self, staged: NamedTempFile) -> Result<String> {
        self.check_free().await?;
        let (path, overwrites) = (self.path.clone(), self.overwrites);
        let Some((store, inside)) = &self.hosted else {
            let persist = move || {
                staged.as_file().sync_data()?;
                if overwrites { staged.persist(&path) } else { staged.persist_noclobber(&path) }?;
                std::path::absolute(path)
            };
            let path = crate::off_thread(move || Ok(persist())).await?.map_err(|error| self.unwritable(&error))?;
            return Ok(path.display().to_string());
        };
        if staged.as_file().metadata().is_ok_and(|file| file.len() > MAX_HOSTED_BYTES) {
            let message = "The file would be over 200 MB, more than this host can write. Export fewer articles, or use the command line.";
            return Err(Failure::new(Code::TooLarge, message));
        }
        let bytes =
            crate::off_thread(move || Ok(std::fs::read(staged))).await?.map_err(|error| self.unwritable(&error))?;
        match String::from_utf8(bytes) {
            Ok(text) if matches!(self.kind, Kind::Html | Kind::Csv) => {
                let condition = if overwrites { Condition::None } else { Condition::Absent };
                store
                    .write(inside, text, condition)
                    .await?
                    .ok_or_else(|| self.unwritable(&io::ErrorKind::AlreadyExists.into()))?;
            }
            other => {
                store
                    .write_binaries(vec![(
                        inside.clone(),
                        other.map_or_else(|error| error.into_bytes(), String::into_bytes),
                    )])
                    .await?
            }
        }
        Ok(store.display(inside))
    }
}
