//! An album's contents page.

use std::collections::HashSet;

use super::fields::{Fields, FileKind};
use super::folder::{Archive, Filing};
use super::name::{ALBUM_FOLDER, Place, as_destination, from_destination, split, way_up};
use super::record::Record;
use super::verdict::Intent;
use crate::document::{Block, Format, Inline, markdown};
use crate::failure::Result;
use crate::wechat::dates;
use crate::wechat::link::Link;
use crate::wechat::list::Item;

const UNSAVED: &str = "（未保存）";
const WITHDRAWN: &str = "（原文已删除）";
const DROPPED: &str = "（已从合集撤下）";

pub struct Album<'a> {
    pub link: &'a Link,
    pub title: &'a str,
    pub total: Option<usize>,
    pub items: &'a [Item],
    /// Else `items` is only its first part.
    pub is_whole: bool,
}

/// Writes or updates the page and returns its path; none while no article of the album is saved.
pub async fn write(archive: &Archive, album: &Album<'_>, max_name_chars: usize) -> Result<Option<String>> {
    let (mut items, mut paths): (Vec<&Item>, _) = (album.items.iter().collect(), Vec::new());
    items.sort_by_cached_key(|item| (item.time, item.position()));
    for item in &items {
        paths.push(archive.path_of(&item.key()).await);
    }
    if paths.iter().all(Option::is_none) {
        return Ok(None);
    }
    let earlier = archive.find(&[album.link.key()], Format::Markdown).await?.filter(|file| file.is_replaceable);
    let up = way_up(earlier.as_ref().map_or(ALBUM_FOLDER, |file| split(&file.path).0));
    // Saved articles stay listed when the album has dropped them, or this call has not come so far.
    let linked: HashSet<&str> = paths.iter().flatten().map(String::as_str).collect();
    let is_still_saved =
        |line: &&str| linked_path(line).is_some_and(|path| !linked.contains(path.as_str()) && archive.has_file(&path));
    let earlier_lines = earlier.iter().flat_map(|earlier| earlier.record.body.lines()).filter(is_still_saved);
    let kept = earlier_lines.filter_map(|line| line.split_once(". ")).map(|(_, entry)| {
        let is_unmarked = album.is_whole && !entry.ends_with(DROPPED) && !entry.ends_with(WITHDRAWN);
        format!("{entry}{}", if is_unmarked { DROPPED } else { "" })
    });
    let listed = items
        .iter()
        .zip(&paths)
        .map(|(item, path)| entry(item, path.as_deref(), &up, archive.withdrawal(&item.key()).is_some()));
    let mut entries: Vec<String> = kept.chain(listed).collect();
    entries.sort_by(|a, b| day_of(a).cmp(&day_of(b)));

    let heading = markdown::write(&[Block::Heading(1, vec![Inline::text(album.title)])]);
    let list: String = entries.iter().zip(1..).map(|(entry, number)| format!("\n{number}. {entry}")).collect();
    let fields = Fields {
        title: album.title.to_owned(),
        url: Some(album.link.url.to_string()),
        id: Some(album.link.key()),
        kind: FileKind::Album,
        total: album.total,
        ..Fields::default()
    };
    let place = Place::by_title(ALBUM_FOLDER, &fields, max_name_chars);
    let record = Record { fields, body: format!("{heading}\n{list}"), ..Record::default() };
    Ok(Some(archive.file(Filing { record: &record, intent: Intent::Renew, place, companion: None }).await?.file.path))
}

fn entry(item: &Item, path: Option<&str>, up: &str, is_withdrawn: bool) -> String {
    let target = path.map_or_else(|| item.url.to_string(), |path| format!("{up}{}", as_destination(path)));
    let mut after = item.time.and_then(dates::iso).map(|time| format!(" {}", &time[..10])).unwrap_or_default();
    after.extend([path.is_none().then_some(UNSAVED), is_withdrawn.then_some(WITHDRAWN)].into_iter().flatten());
    markdown::write(&[Block::paragraph(vec![
        Inline::link(if item.title.is_empty() { "（无标题）" } else { &item.title }, Some(&target)),
        Inline::text(after),
    ])])
}

fn day_of(entry: &str) -> Option<&str> {
    entry.rsplit_once(") ")?.1.get(..10).filter(|day| day.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-'))
}

/// The day of the oldest saved article on a page.
pub fn first_saved_day(page: &Record) -> Option<&str> {
    page.body.lines().filter(|line| !line.contains(UNSAVED)).filter_map(day_of).min()
}

/// From the output folder.
pub fn linked_path(line: &str) -> Option<String> {
    from_destination(line.rsplit_once("](")?.1.split_once(')')?.0.trim_start_matches("../"))
}
