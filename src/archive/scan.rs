//! Brings the index up to date with the disk. Only changed folders are listed, and only changed files are read.

use std::collections::HashSet;
use std::sync::Mutex;

use futures_util::{StreamExt, stream};

use super::index::{Folder, Index, Known};
use super::keys;
use super::name::IMAGE_FOLDER;
use super::record::{Parsed, Record};
use super::state::State;
use super::store::{Entries, EntryKind, Store, Stored};
use super::verdict::SavedFile;
use crate::failure::Result;
use crate::lock;

/// The output folder may be a whole workspace, or a home folder.
pub const MAX_FOLDERS: usize = 20_000;
/// Also ends a circle of links that the other checks do not see.
const MAX_DEPTH: usize = 32;
const AT_ONCE: usize = 16;

/// Its path, and where it leads if it is a link.
type Subfolder = (String, Option<String>);

/// None if there is no file of ours at `path`.
pub async fn read(store: &dyn Store, path: &str) -> Result<Option<SavedFile>> {
    let Some((mut file, list_file)) = read_alone(store, path).await? else { return Ok(None) };
    if let Some(name) = list_file
        && let Some(list) = store.read(&State::path(&name)).await?
    {
        file.record.images = serde_json::from_slice(&list.bytes).unwrap_or_default();
    }
    Ok(Some(file))
}

/// With the name of the state file that has its list of images.
async fn read_alone(store: &dyn Store, path: &str) -> Result<Option<(SavedFile, Option<String>)>> {
    let Some(Stored { bytes, version, is_pinned }) = store.read(path).await? else { return Ok(None) };
    Ok(Record::parse(&bytes).map(|Parsed { record, is_pristine, is_of_later_release, list_file }| {
        let (is_replaceable, is_protected) = (is_pristine && !is_pinned, is_pinned || is_of_later_release);
        (SavedFile { path: path.to_owned(), version, record, is_replaceable, is_protected }, list_file)
    }))
}

/// The path and version of every file that may be ours, by the folders alone. A store may leave the versions empty.
pub async fn all_files(store: &dyn Store) -> Result<Vec<(String, String)>> {
    let (mut found, mut folders, mut root) = (Vec::new(), vec![String::new()], String::new());
    let (mut followed, mut room) = (HashSet::new(), MAX_FOLDERS);
    while !folders.is_empty() {
        let listings = stream::iter(std::mem::take(&mut folders))
            .map(|folder| async move { (store.names(&folder).await, folder) });
        for (listing, folder) in listings.buffered(AT_ONCE).collect::<Vec<_>>().await {
            let Some(entries) = (if folder.is_empty() { listing? } else { listing.unwrap_or_default() }) else {
                continue;
            };
            if folder.is_empty() {
                root.clone_from(&entries.real_path);
            }
            let (files, mut subfolders) = sort_out(&folder, entries, &root);
            found.extend(files.into_iter().map(|(name, version)| (format!("{folder}{name}"), version)));
            subfolders.retain(|(_, target)| target.clone().is_none_or(|target| followed.insert(target)));
            subfolders.truncate(room);
            room -= subfolders.len();
            folders.extend(subfolders.into_iter().map(|(path, _)| path));
        }
    }
    Ok(found)
}

/// Looks at `folders`, and at all that has newly appeared below them.
pub async fn catch_up(store: &dyn Store, index: &Mutex<Index>, mut folders: Vec<String>) -> Result<()> {
    let mut followed = HashSet::new();
    while !folders.is_empty() {
        let visits = stream::iter(std::mem::take(&mut folders)).map(|folder| async move {
            let subfolders = visit(store, index, &folder).await;
            // One unreadable subfolder must not hide the others.
            if folder.is_empty() { subfolders } else { Ok(subfolders.unwrap_or_default()) }
        });
        for subfolders in visits.buffered(AT_ONCE).collect::<Vec<_>>().await {
            let mut index = lock(index);
            for (path, target) in subfolders? {
                let is_first_way_there = target.is_none_or(|target| followed.insert(target));
                if is_first_way_there && index.folder(&path).is_none() && index.folder_paths().len() < MAX_FOLDERS {
                    index.restamp(&path, None);
                    folders.push(path);
                }
            }
        }
    }
    Ok(())
}

/// If the folder has changed, indexes its files and gives its subfolders.
async fn visit(store: &dyn Store, index: &Mutex<Index>, folder: &str) -> Result<Vec<Subfolder>> {
    let stamp = store.stat(folder).await?.map(|stat| stat.version);
    if stamp.is_some() && lock(index).folder(folder).is_some_and(|known| known.stamp == stamp) {
        return Ok(Vec::new());
    }
    let Some(entries) = (if stamp.is_some() { store.list(folder).await? } else { None }) else {
        let mut index = lock(index);
        let gone: Vec<String> = index.folder_paths().filter(|path| path.starts_with(folder)).cloned().collect();
        gone.iter().for_each(|path| index.set_folder(path, None));
        return Ok(Vec::new());
    };
    if folder.is_empty() {
        lock(index).real_path.clone_from(&entries.real_path);
    }
    let (files, subfolders) = sort_out(folder, entries, &lock(index).real_path);
    let examine = |(name, version): (String, String)| async move {
        let path = format!("{folder}{name}");
        let unchanged = lock(index).file(&path).filter(|known| known.version == version).cloned();
        let keys = match unchanged {
            Some(known) => known.keys,
            None => read_alone(store, &path)
                .await
                .ok()
                .flatten()
                .map(|(file, _)| keys::of(&file.record))
                .unwrap_or_default(),
        };
        (name, Known { version, keys })
    };
    let files = stream::iter(files).map(examine).buffer_unordered(AT_ONCE).collect().await;
    lock(index).set_folder(folder, Some(Folder { stamp, files }));
    Ok(subfolders)
}

/// A folder's text files, each by name and version, and the subfolders that may hold articles. `root` is the output folder's real path.
fn sort_out(
    folder: &str,
    Entries { real_path, entries }: Entries,
    root: &str,
) -> (Vec<(String, String)>, Vec<Subfolder>) {
    let (mut files, mut subfolders) = (Vec::new(), Vec::new());
    for entry in entries.into_iter().filter(|entry| !entry.name.starts_with('.') && !entry.name.contains('\\')) {
        if matches!(entry.kind, EntryKind::File) {
            files.extend(is_text_file(&entry.name).then_some((entry.name, entry.version)));
            continue;
        }
        let path = format!("{folder}{}/", entry.name);
        let may_hold_articles = path.trim_end_matches('/') != IMAGE_FOLDER
            && entry.name != "node_modules"
            && folder.matches('/').count() < MAX_DEPTH;
        match entry.kind {
            EntryKind::Folder if may_hold_articles => subfolders.push((path, None)),
            // What is inside the output folder is reached without the link, and what is above would lead in a circle.
            EntryKind::LinkedFolder(target)
                if may_hold_articles && !is_within(&target, root) && !is_within(&real_path, &target) =>
            {
                subfolders.push((path, Some(target)));
            }
            _ => {}
        }
    }
    (files, subfolders)
}

fn is_text_file(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| {
        ["md", "markdown", "txt"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    })
}

fn is_within(path: &str, folder: &str) -> bool {
    std::path::Path::new(path).starts_with(folder)
}
