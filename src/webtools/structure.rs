//! The tools that give a page's structure: links, tables, metadata, feed entries.

use serde::Serialize;

use super::cache::Cached;
use super::visit::{About, Opened, Target, Visit};
use crate::budget::{self, Room};
use crate::failure::{Code, Failure, Result};
use crate::options;
use crate::options::Rule::Clamped;
use crate::options::UNLIMITED;
use crate::web::feed::{self, Entry};
use crate::web::links::{self, PageLink};
use crate::web::meta::{self, Meta};
use crate::web::tables::{self, Table};

const HTML: &[&str] = &["html", "text/plain"];

options! {
    pub struct LinksArguments {
        target: Target;
        /// Most links
        limit: usize = 50, Clamped(1, 200);
    }
}

options! {
    pub struct TableArguments {
        target: Target;
        /// Only the table at this position, from 1
        table: Option<usize>, Clamped(1, UNLIMITED);
        /// Most tables
        max_tables: usize = 5, Clamped(1, 20);
        /// Most rows of each
        max_rows: usize = 50, Clamped(1, 200);
        /// Rows to skip in each
        offset: usize, Clamped(0, UNLIMITED);
    }
}

options! {
    pub struct MetaArguments {
        target: Target;
        /// Most JSON-LD blocks
        max_json_ld: usize = 10, Clamped(1, 20);
    }
}

options! {
    pub struct FeedArguments {
        target: Target;
        /// Most entries
        max_items: usize = 10, Clamped(1, 50);
        /// Give full content, not only summaries
        include_content: bool;
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Links {
    #[serde(flatten)]
    about: About,
    title: String,
    count: usize,
    total: usize,
    links: Vec<PageLink>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Tables {
    #[serde(flatten)]
    about: About,
    table_count: usize,
    total_tables: usize,
    tables: Vec<Table>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Metadata {
    #[serde(flatten)]
    about: About,
    #[serde(flatten)]
    meta: Meta,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct FeedEntries {
    #[serde(flatten)]
    about: About,
    feed_title: String,
    entry_count: usize,
    total_entries: usize,
    entries: Vec<Entry>,
}

/// Fetches the target, checks its type, and describes it within `maxResultBytes`, off the runtime's threads.
async fn examine<T: Send + 'static>(
    visit: &Visit<'_>,
    target: &Target,
    kinds: &[&str],
    describe: impl FnOnce(&Cached, About, usize) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (Opened { page, about, .. }, max_bytes) = (visit.open(target).await?, visit.settings.limits.max_result_bytes);
    page.require(kinds)?;
    crate::off_thread(move || describe(&page, about, max_bytes)).await
}

pub(super) async fn links(visit: &Visit<'_>, LinksArguments { target, limit }: LinksArguments) -> Result<Links> {
    let describe = move |page: &Cached, about, max_bytes| {
        let page = page.parse()?;
        let all = links::of(&page);
        let mut value = Links { about, title: page.title(), count: 0, total: all.len(), links: Vec::new() };
        value.links = Room::beside(&value, max_bytes).fill(all.into_iter().take(limit));
        value.count = value.links.len();
        value.about.truncated |= value.count < value.total;
        Ok(value)
    };
    examine(visit, &target, HTML, describe).await
}

pub(super) async fn tables(
    visit: &Visit<'_>,
    TableArguments { target, table: only, max_tables, max_rows, offset }: TableArguments,
) -> Result<Tables> {
    let describe = move |page: &Cached, about, max_bytes| {
        let page = page.parse()?;
        let all = tables::find(&page);
        if let Some(wanted) = only.filter(|wanted| *wanted > all.len()) {
            let message =
                format!("There is no table {wanted}: the page has {}. Leave table out to see them.", all.len());
            return Err(Failure::new(Code::BadArgument, message));
        }
        let mut value = Tables { about, table_count: 0, total_tables: all.len(), tables: Vec::new() };
        let mut room = Room::beside(&value, max_bytes);
        // In the text, a bar inside a cell gets a backslash.
        let cost = |cells: &Vec<String>| {
            budget::size(cells) + cells.iter().map(|cell| cell.matches('|').count()).sum::<usize>()
        };
        for (element, index) in
            all.iter().zip(1..).filter(|(_, index)| only.is_none_or(|wanted| wanted == *index)).take(max_tables)
        {
            let mut table = tables::read(*element, index, offset, max_rows);
            let (header, rows) = (std::mem::take(&mut table.header), std::mem::take(&mut table.rows));
            if !room.take(budget::size(&table) + cost(&header)) {
                break;
            }
            (table.header, table.rows) = (header, rows.into_iter().take_while(|row| room.take(cost(row))).collect());
            table.next_offset = Some(offset + table.rows.len()).filter(|&next| next < table.total_rows);
            value.about.truncated |= table.is_cut || table.next_offset.is_some();
            value.tables.push(table);
        }
        value.table_count = value.tables.len();
        value.about.truncated |= value.table_count < only.map_or(all.len(), |_| 1);
        Ok(value)
    };
    examine(visit, &target, HTML, describe).await
}

pub(super) async fn meta(visit: &Visit<'_>, MetaArguments { target, max_json_ld }: MetaArguments) -> Result<Metadata> {
    let describe = move |page: &Cached, mut about: About, max_bytes| {
        let (meta, is_cut) = meta::of(&page.parse()?, max_json_ld, Room::beside(&about, max_bytes));
        about.truncated |= is_cut;
        Ok(Metadata { about, meta })
    };
    examine(visit, &target, HTML, describe).await
}

pub(super) async fn feed(
    visit: &Visit<'_>,
    FeedArguments { target, max_items, include_content }: FeedArguments,
) -> Result<FeedEntries> {
    let describe = move |page: &Cached, about, max_bytes| {
        let feed = feed::read(&page.response.body, page.response.content_type())?;
        let mut value = FeedEntries {
            about,
            feed_title: feed.title(),
            entry_count: 0,
            total_entries: feed.items.len(),
            entries: Vec::new(),
        };
        let mut room = Room::beside(&value, max_bytes);
        let mut entries: Vec<Entry> = feed
            .items
            .iter()
            .take(max_items)
            .map(|item| feed.entry(item, &page.response.url, include_content))
            .collect();
        let contents: Vec<_> = entries.iter_mut().map(|entry| entry.content.as_mut().map(std::mem::take)).collect();
        value.entries = room.fill(entries);
        let needs: Vec<usize> = contents.iter().take(value.entries.len()).map(budget::size).collect();
        for ((entry, content), share) in value.entries.iter_mut().zip(contents).zip(budget::share(&needs, room.0)) {
            entry.content = content.as_ref().map(|content| Room(share).clip(content).to_owned());
            value.about.truncated |= entry.content != content;
        }
        value.entry_count = value.entries.len();
        value.about.truncated |= value.entry_count < value.total_entries;
        Ok(value)
    };
    examine(visit, &target, &["xml", "rss", "atom", "json", "text/"], describe).await
}
