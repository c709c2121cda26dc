//! Brings the index up to date with the folder. Only new and changed files are read.

use std::collections::BTreeMap;

use futures_util::{StreamExt, stream};

use super::index::{Known, keys_of};
use super::{ALBUM_FOLDER, Archive, IMAGE_FOLDER};
use crate::failure::Result;
use crate::lock;

/// Users sort articles into subfolders, by account and year for instance.
const MAX_DEPTH: usize = 3;
/// The output folder may be a whole workspace.
const MAX_FOLDERS: usize = 500;
const CONCURRENT_READS: usize = 16;

impl Archive {
    pub(super) async fn rescan(&self) -> Result<()> {
        let _folder = self.folder.lock().await;
        let stamp = self.store.version("").await?.unwrap_or_default();
        let examine = |(path, version): (String, String)| async move {
            let unchanged = lock(&self.index).get(&path).filter(|known| known.version == version).cloned();
            let keys = match unchanged {
                Some(known) => known.keys,
                None => self.read(&path).await.ok().flatten().map(|copy| keys_of(&copy.record)).unwrap_or_default(),
            };
            (path, Known { version, keys })
        };
        let files: BTreeMap<_, _> =
            stream::iter(self.markdown_files().await?).map(examine).buffer_unordered(CONCURRENT_READS).collect().await;
        let mut index = lock(&self.index);
        index.replace_files(files);
        index.stamp = Some(stamp);
        Ok(())
    }

    /// Paths with their versions.
    async fn markdown_files(&self) -> Result<Vec<(String, String)>> {
        let (mut files, mut folders, mut next) = (Vec::new(), vec![String::new()], 0);
        while let Some(folder) = folders.get(next).filter(|_| next < MAX_FOLDERS).cloned() {
            next += 1;
            let listed = self.store.list(&folder).await;
            for entry in if folder.is_empty() { listed? } else { listed.unwrap_or_default() } {
                let path = format!("{folder}{}", entry.name);
                if entry.name.starts_with('.')
                    || entry.name.contains('\\')
                    || [IMAGE_FOLDER, ALBUM_FOLDER].contains(&path.as_str())
                    || entry.name == "node_modules"
                {
                    continue;
                }
                let extension = entry.name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
                if !entry.is_folder && matches!(extension.as_str(), "md" | "markdown" | "txt") {
                    files.push((path, entry.version));
                } else if entry.is_folder && folder.matches('/').count() < MAX_DEPTH {
                    folders.push(path + "/");
                }
            }
        }
        Ok(files)
    }
}
