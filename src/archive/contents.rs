//! An album's contents page.

use std::collections::HashSet;

use super::fields::{Fields, FileKind};
use super::folder::{Archive, Filing};
use super::name::{ALBUM_FOLDER, as_destination, split, way_up};
use super::record::Record;
use super::verdict::Intent;
use crate::document::{Block, Format, Inline, markdown};
use crate::failure::Result;
use crate::wechat::dates;
use crate::wechat::link::Link;
use crate::wechat::list::Item;

pub struct Album<'a> {
    pub link: &'a Link,
    pub title: &'a str,
    pub total: Option<usize>,
    /// In the album's order; perhaps only its first part.
    pub items: &'a [Item],
}

/// Writes or updates the page and returns its path; none while no article of the album is saved.
pub async fn write(archive: &Archive, album: &Album<'_>, max_name_chars: usize) -> Result<Option<String>> {
    let mut paths = Vec::new();
    for item in album.items {
        paths.push(archive.path_of(&item.key()).await);
    }
    if paths.iter().all(Option::is_none) {
        return Ok(None);
    }
    let earlier = archive.find(&[album.link.key()], Format::Markdown).await?.filter(|file| file.is_replaceable);
    let up = way_up(earlier.as_ref().map_or(ALBUM_FOLDER, |file| split(&file.path).0));
    let mut entries: Vec<String> =
        album.items.iter().zip(&paths).map(|(item, path)| entry(item, path.as_deref(), &up)).collect();
    // Saved articles stay listed when the album has dropped them, or this call has not come so far.
    let linked: HashSet<&str> = paths.iter().flatten().map(String::as_str).collect();
    let is_still_saved =
        |line: &&str| linked_path(line).is_some_and(|path| !linked.contains(path.as_str()) && archive.has_file(&path));
    let earlier_lines = earlier.iter().flat_map(|earlier| earlier.record.body.lines()).filter(is_still_saved);
    entries.extend(earlier_lines.filter_map(|line| Some(line.split_once(". ")?.1.to_owned())));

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
    let record = Record { fields, body: format!("{heading}\n{list}"), ..Record::default() };
    let filing =
        Filing { record: &record, intent: Intent::Renew, folder: ALBUM_FOLDER, max_name_chars, companion: None };
    Ok(Some(archive.file(filing).await?.file.path))
}

fn entry(item: &Item, path: Option<&str>, up: &str) -> String {
    let target = path.map_or_else(|| item.url.to_string(), |path| format!("{up}{}", as_destination(path)));
    let day = item.time.and_then(dates::iso).map(|time| format!(" {}", &time[..10])).unwrap_or_default();
    markdown::write(&[Block::paragraph(vec![
        Inline::link(if item.title.is_empty() { "（无标题）" } else { &item.title }, Some(&target)),
        Inline::text(if path.is_some() { day } else { day + "（未保存）" }),
    ])])
}

/// From the output folder.
fn linked_path(line: &str) -> Option<String> {
    let destination = line.rsplit_once("](")?.1.split_once(')')?.0.trim_start_matches("../");
    Some(percent_encoding::percent_decode_str(destination).decode_utf8().ok()?.into_owned())
}
