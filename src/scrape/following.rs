//! The albums and feeds that a folder has been given, and what of each is dealt with, so that `update` asks only for the rest.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use url::Url;

use super::arguments::{Choice, Selection};
use super::errand::Errand;
use super::walker::Listing;
use crate::archive::store::EntryKind;
use crate::archive::{Archive, State, contents, scan};
use crate::failure::Result;
use crate::wechat::link::Link;
use crate::wechat::list::Item;

const FOLDER: &str = "lists/";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Followed {
    pub url: Url,
    title: Option<String>,
    /// An item is wanted if any of them admits it.
    choices: Vec<Choice>,
    /// The album's stated size and its items, when it was last read to its end.
    pub total: Option<usize>,
    pub items: Vec<Item>,
    /// The keys of the items that were saved, withdrawn or not wanted. One whose file the user deletes stays deleted.
    settled: BTreeSet<String>,
}

fn file_name(key: &str) -> String {
    format!("{FOLDER}{key}.json")
}

impl Followed {
    fn new(url: Url) -> Self {
        Self { url, title: None, choices: Vec::new(), total: None, items: Vec::new(), settled: BTreeSet::new() }
    }

    pub fn wants(&self, item: &Item) -> bool {
        let admits = |choice| Selection::of(choice).is_ok_and(|selection| selection.admits(&item.title, item.time));
        !self.settled.contains(&item.key()) && self.choices.iter().any(admits)
    }
}

/// By the keys of their links. An album that has only a contents page is followed from its oldest saved article on.
pub async fn all(archive: &Archive) -> Result<HashMap<String, Followed>> {
    let mut lists = Vec::new();
    for path in archive.paths_where(|identity| identity.starts_with("album-")).await? {
        let Some(page) = scan::read(&*archive.store, &path).await? else { continue };
        let choice = Choice { since: contents::first_saved_day(&page.record).map(str::to_owned), ..Choice::default() };
        let url = page.record.fields.url.and_then(|url| Url::parse(&url).ok());
        lists.extend(url.map(|url| Followed { choices: vec![choice], ..Followed::new(url) }));
    }
    let entries = archive.store.list(&State::path(FOLDER)).await?.map(|found| found.entries).unwrap_or_default();
    for entry in entries.iter().filter(|entry| matches!(entry.kind, EntryKind::File)) {
        lists.extend(archive.state.read::<Followed>(&format!("{FOLDER}{}", entry.name)).await);
    }
    Ok(lists.into_iter().filter_map(|list| Some((Link::new(list.url.clone()).ok()?.key(), list))).collect())
}

/// Notes what a call has read and saved of a list.
pub async fn note(errand: &Errand<'_>, key: &str, listing: &Listing) -> Result<()> {
    let (archive, name) = (errand.archive, file_name(key));
    let stored: Option<Followed> = archive.state.read(&name).await;
    let mut list = stored
        .clone()
        .or_else(|| errand.following.get(key).cloned())
        .unwrap_or_else(|| Followed::new(listing.url.clone()));
    let choice = errand.selection.choice();
    if errand.following.is_empty() {
        let is_wanted_again = |item: &&Item| errand.selection.admits(&item.title, item.time);
        listing.items.iter().filter(is_wanted_again).for_each(|item| _ = list.settled.remove(&item.key()));
        list.choices.extend((!list.choices.contains(&choice)).then_some(choice));
    }
    for item in &listing.items {
        let key = item.key();
        if !list.wants(item) || archive.withdrawal(&key).is_some() || archive.path_of(&key).await.is_some() {
            list.settled.insert(key);
        }
    }
    list.title = listing.title.clone().or(list.title);
    if listing.is_whole() {
        // All that was too late for them is settled now, and what is published from here on is news.
        list.choices.iter_mut().for_each(|choice| choice.until = None);
        (list.total, list.items) = (listing.total, if listing.is_feed { Vec::new() } else { listing.items.clone() });
    }
    if stored.as_ref() == Some(&list) { Ok(()) } else { archive.state.replace(&name, &list).await }
}
