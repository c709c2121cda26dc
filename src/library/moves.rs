//! Moving a folder's files into its layout. The moves are noted first, so that after a kill the contents pages still follow.

use std::collections::{HashMap, HashSet};

use super::links;
use crate::archive::layout::Layout;
use crate::archive::name::{folded, split};
use crate::archive::store::{Condition, Store};
use crate::archive::{SavedFile, State, scan};
use crate::failure::Result;

const JOURNAL: &str = "moves.json";

/// Gives each file a path that no other has or had, so that the moves can be made in any order.
pub struct Planner<'a> {
    layout: &'a Layout,
    taken: HashSet<String>,
    folders: HashSet<String>,
    numbers: HashMap<String, usize>,
}

impl<'a> Planner<'a> {
    pub fn new(layout: &'a Layout, paths: &[String]) -> Self {
        let mut planner = Self { layout, taken: HashSet::new(), folders: HashSet::new(), numbers: HashMap::new() };
        paths.iter().for_each(|path| planner.take(path));
        planner
    }

    fn take(&mut self, path: &str) {
        self.taken.insert(folded(path));
        self.folders.extend(path.match_indices('/').map(|(slash, _)| path[..=slash].to_owned()));
    }

    pub fn target(&mut self, file: &SavedFile) -> String {
        let mut place = self.layout.place(&file.record.fields);
        if !self.folders.contains(&place.folder) {
            place.respell(self.folders.iter());
        }
        let path = place.first_free(&mut self.numbers, |path| self.taken.contains(&folded(path)));
        self.take(&path);
        path
    }
}

pub async fn announce(state: &State, moves: &HashMap<String, String>) -> Result<()> {
    if moves.is_empty() { Ok(()) } else { state.replace(JOURNAL, moves).await }
}

/// Has the contents `pages` follow those of the noted moves that were made, and removes the folders that they emptied.
pub async fn settle(state: &State, pages: &[String]) -> Result<()> {
    let noted: HashMap<String, String> = state.read(JOURNAL).await.unwrap_or_default();
    let (store, false) = (&*state.0, noted.is_empty()) else { return Ok(()) };
    let present: HashSet<String> = scan::all_files(store).await?.into_iter().map(|(path, _)| path).collect();
    let moved_to = |old: &str| noted.get(old).filter(|new| !present.contains(old) && present.contains(*new)).cloned();
    for page in pages {
        follow(store, page, moved_to).await?;
    }
    if let Some(disk) = store.disk() {
        let is_within = |path: &&String| {
            path.split('/').all(|name| !name.is_empty() && !name.starts_with('.') && !name.contains([':', '\\']))
        };
        let paths = noted.keys().chain(noted.values()).filter(is_within);
        disk.prune(paths.map(|path| split(path).0.to_owned()).collect()).await;
    }
    state.replace(JOURNAL, &()).await
}

async fn follow(store: &dyn Store, path: &str, moved_to: impl Fn(&str) -> Option<String>) -> Result<()> {
    let Some(mut page) = scan::read(store, path).await?.filter(|page| !page.is_protected) else { return Ok(()) };
    let body = links::with_articles_aimed(&page.record.body, path, &moved_to).into_owned();
    if body == page.record.body {
        return Ok(());
    }
    let text = if page.is_replaceable {
        page.record.body = body;
        Some(page.record.render())
    } else {
        raw_text(store, &page).await?.map(|text| links::with_articles_aimed(&text, path, &moved_to).into_owned())
    };
    if let Some(text) = text {
        store.write(path, text, Condition::Unchanged(page.version)).await?;
    }
    Ok(())
}

/// None if the user's editor has saved it in another encoding, which we would not write back.
pub async fn raw_text(store: &dyn Store, file: &SavedFile) -> Result<Option<String>> {
    Ok(store.read(&file.path).await?.and_then(|stored| String::from_utf8(stored.bytes).ok()))
}
