//! An album's contents page.

use std::collections::HashSet;

use super::name::{as_destination, file_name};
use super::record::Record;
use super::store::Guard;
use super::{ALBUM_FOLDER, Archive, Copy};
use crate::document::{Block, Inline, markdown};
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

impl Archive {
    /// Writes or updates the page and returns its path. A page that the user has edited stays, and ours takes the next name.
    pub async fn write_contents(&self, album: &Album<'_>, max_name_chars: usize) -> Result<String> {
        let key = album.link.key();
        let mut number = 0;
        loop {
            number += 1;
            let path = format!("{ALBUM_FOLDER}/{}", file_name(album.title, &key, max_name_chars, number));
            let earlier =
                self.read(&path).await?.filter(|copy| copy.is_pristine && copy.record.text("id") == Some(&key));
            let record = self.contents(album, earlier.as_ref());
            if earlier.as_ref().is_some_and(|earlier| earlier.record == record) {
                return Ok(path);
            }
            let guard = earlier.map_or(Guard::Absent, |earlier| Guard::Unchanged(earlier.version));
            if self.tracking(self.store.write(&path, record.render(), guard)).await?.is_some() {
                return Ok(path);
            }
        }
    }

    fn contents(&self, album: &Album<'_>, earlier: Option<&Copy>) -> Record {
        let mut linked = HashSet::new();
        let entry = |item: &Item| {
            let path = Link::new(item.url.clone()).ok().and_then(|link| self.path_of(&link.key()));
            let target =
                path.as_ref().map_or_else(|| item.url.to_string(), |path| format!("../{}", as_destination(path)));
            let day = item.time.and_then(dates::iso).map(|time| format!(" {}", &time[..10])).unwrap_or_default();
            let note = Inline::text(if path.is_some() { day } else { day + "（未保存）" });
            linked.extend(path);
            markdown::write(&[Block::paragraph(vec![
                Inline::link(if item.title.is_empty() { "（无标题）" } else { &item.title }, Some(&target)),
                note,
            ])])
        };
        let mut entries: Vec<String> = album.items.iter().map(entry).collect();
        // Saved articles stay listed when the album has dropped them, or this call has not come so far.
        let still_saved = |line: &&str| {
            let path = line
                .rsplit_once("](../")
                .and_then(|(_, rest)| percent_encoding::percent_decode_str(rest.split_once(')')?.0).decode_utf8().ok());
            path.is_some_and(|path| !linked.contains(path.as_ref()) && crate::lock(&self.index).get(&path).is_some())
        };
        let earlier_lines = earlier.iter().flat_map(|earlier| earlier.record.body.lines()).filter(still_saved);
        entries.extend(earlier_lines.filter_map(|line| Some(line.split_once(". ")?.1.to_owned())));

        let heading = markdown::write(&[Block::Heading(1, vec![Inline::text(album.title)])]);
        let list: String = entries.iter().zip(1..).map(|(entry, number)| format!("\n{number}. {entry}")).collect();
        let mut record = Record { body: format!("{heading}\n{list}"), ..Record::default() };
        record.set("title", album.title);
        record.set("url", album.link.url.as_str());
        record.set("id", album.link.key());
        record.set("type", "album");
        record.set("total", album.total);
        record
    }
}
