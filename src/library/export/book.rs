//! What all the formats share: the articles in their order, and each one's blocks with its pictures in place.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use super::Exported;
use super::pictures::{self, Picture};
use crate::archive::fields::Fields;
use crate::archive::name::{IMAGE_FOLDER, from_destination, split};
use crate::archive::record::Record;
use crate::archive::store::{MAX_FILE_BYTES, Store};
use crate::document::{Block, Content, Format, Image, Inline, Marks, each_inline, markdown, tex, walk, walk_inlines};
use crate::text::{abridge, non_empty, one_line};
use crate::wechat::dates;

const MAX_NOTES: usize = 20;

pub struct Entry {
    pub path: String,
    pub fields: Fields,
}

impl Entry {
    pub fn title(&self) -> &str {
        if self.fields.title.is_empty() { split(&self.path).1.trim_end_matches(".md") } else { &self.fields.title }
    }

    fn seconds(&self) -> Option<i64> {
        self.fields.publish_time.as_deref().and_then(dates::of_field)
    }

    /// In Beijing.
    pub fn day(&self) -> Option<String> {
        Some(dates::iso(self.seconds()?)?.get(..10)?.to_owned())
    }
}

pub struct Book {
    pub title: String,
    /// Oldest first, and then those without a date.
    pub entries: Vec<Entry>,
}

impl Book {
    /// `entries` is not empty.
    pub fn new(mut entries: Vec<Entry>, title: Option<String>) -> Self {
        entries.sort_by_cached_key(|entry| {
            (entry.seconds().unwrap_or(i64::MAX), entry.fields.id.clone(), entry.path.clone())
        });
        let shared = |fact: fn(&Fields) -> &Option<String>| {
            fact(&entries[0].fields)
                .clone()
                .filter(|first| entries.iter().all(|entry| fact(&entry.fields).as_ref() == Some(first)))
        };
        let title = title
            .and_then(|title| non_empty(one_line(&title)))
            .or_else(|| (entries.len() == 1).then(|| entries[0].title().to_owned()));
        let title = title.or_else(|| shared(|fields| &fields.album)).or_else(|| shared(|fields| &fields.account));
        Self { title: title.unwrap_or_else(|| "公众号文选".to_owned()), entries }
    }

    pub fn accounts(&self) -> Option<String> {
        let mut seen = std::collections::HashSet::new();
        let all = self.entries.iter().filter_map(|entry| entry.fields.account.as_deref());
        let names: Vec<&str> = all.filter(|name| seen.insert(*name)).take(4).collect();
        non_empty(if names.len() > 3 { format!("{} 等", names[..3].join("、")) } else { names.join("、") })
    }

    /// The lines under the title on the title page.
    pub fn imprint(&self) -> impl Iterator<Item = String> {
        let mut days = self.entries.iter().filter_map(Entry::day);
        let span = days.next().map(|first| match days.next_back().filter(|last| *last != first) {
            Some(last) => format!("{first} 至 {last}"),
            None => first,
        });
        [self.accounts().filter(|names| *names != self.title), span, Some(format!("共 {} 篇", self.entries.len()))]
            .into_iter()
            .flatten()
    }
}

pub trait Writer {
    /// Whether a picture of this kind can go in as it is.
    fn holds(&self, picture: &Picture) -> bool;
    /// Gives what the picture then goes by.
    fn picture(&mut self, picture: Picture) -> io::Result<String>;
    /// The first block is the byline. Headings start at the second level.
    fn chapter(&mut self, number: usize, title: &str, blocks: &[Block]) -> io::Result<()>;
    fn finish(self: Box<Self>, book: &Book) -> io::Result<()>;
}

/// Reads articles and their pictures, on a thread that may block.
pub struct Source {
    pub store: Arc<dyn Store>,
    runtime: Handle,
    cancel: CancellationToken,
    /// By path, so that a banner goes in once.
    added: HashMap<String, (String, Option<f32>)>,
    result: Exported,
}

impl Source {
    pub fn new(store: Arc<dyn Store>, cancel: CancellationToken) -> Self {
        Self { store, runtime: Handle::current(), cancel, added: HashMap::new(), result: Exported::default() }
    }

    pub fn into_result(self, book: &Book) -> Exported {
        Exported { total: book.entries.len(), ..self.result }
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        let Some(disk) = self.store.disk() else {
            return Some(self.runtime.block_on(self.store.read(path)).ok()??.bytes);
        };
        let path = disk.locate(path);
        path.metadata()
            .ok()
            .filter(|file| file.is_file() && file.len() <= MAX_FILE_BYTES)
            .and_then(|_| std::fs::read(path).ok())
    }

    fn note(&mut self, note: String) {
        self.result.notes.extend((self.result.notes.len() < MAX_NOTES).then_some(note));
    }

    pub fn chapter(&mut self, entry: &Entry, writer: &mut dyn Writer) -> io::Result<Vec<Block>> {
        let file =
            self.read(&entry.path).and_then(|bytes| Record::parse(&bytes)).filter(|_| !self.cancel.is_cancelled());
        let Record { body, fields, .. } =
            file.ok_or_else(|| io::Error::other(format!("{} has gone", entry.path)))?.record;
        let mut blocks = match fields.format {
            Format::Markdown => markdown::read(&body),
            Format::Text => body
                .lines()
                .filter(|line| !line.is_empty())
                .map(|line| Block::paragraph(vec![Inline::text(line)]))
                .collect(),
        };
        lower_headings(&mut blocks);
        let mut placed = Ok(());
        each_inline(&mut blocks, &mut |inline| {
            if placed.is_ok() {
                placed = self.place(inline, entry, writer);
            }
        });
        let unread = unread_formulas(&blocks);
        if unread > 0 {
            self.note(format!(
                "{unread} formula(s) of {} could not be typeset, and are shown as TeX.",
                abridge(entry.title(), 60)
            ));
        }
        blocks.insert(0, byline(entry));
        placed.map(|()| blocks)
    }

    /// Puts an image into the file, or a note in its place.
    fn place(&mut self, inline: &mut Inline, entry: &Entry, writer: &mut dyn Writer) -> io::Result<()> {
        let Content::Image(image) = &mut inline.content else { return Ok(()) };
        if let Some((url, ratio)) = self.added_picture(&image.url, entry, writer)? {
            (image.url, image.ratio) = (url, ratio);
            return Ok(());
        }
        let Image { url, alt, .. } = image;
        let (name, title) = (abridge(url, 200), abridge(entry.title(), 60));
        self.result.images_missing += 1;
        self.note(format!("An image of {title} is not stored in the folder, or cannot be shown: {name}"));
        let note = format!("[图片未收录：{}]", one_line(&format!("{alt} {}", abridge(url, 64))));
        *inline = Inline { marks: Marks::ITALIC, ..Inline::link(note, Some(url)) };
        Ok(())
    }

    fn added_picture(
        &mut self,
        address: &str,
        entry: &Entry,
        writer: &mut dyn Writer,
    ) -> io::Result<Option<(String, Option<f32>)>> {
        let folder = split(&entry.path).0;
        // Obsidian also finds an attachment by its path from the top.
        let paths: Vec<String> = [folder, ""].iter().filter_map(|from| path_inside(from, address)).collect();
        if let Some(added) = paths.first().and_then(|path| self.added.get(path)) {
            return Ok(Some(added.clone()));
        }
        let embedded = data_url::DataUrl::process(address).ok().and_then(|data| Some(data.decode_to_vec().ok()?.0));
        let bytes = embedded
            .or_else(|| paths.iter().filter(|path| self.stays_inside(path, folder)).find_map(|path| self.read(path)));
        let Some(picture) = bytes.and_then(Picture::of) else { return Ok(None) };
        let loses_lettering = picture.has_lettering() && !writer.holds(&picture);
        let Some(picture) = (if writer.holds(&picture) { Some(picture) } else { pictures::converted(&picture) }) else {
            return Ok(None);
        };
        if loses_lettering {
            self.note(format!(
                "A drawing in {} is shown without its lettering, which the other formats keep.",
                abridge(entry.title(), 60)
            ));
        }
        let ratio = picture.size.map(|(width, height)| height as f32 / width as f32);
        let added = (writer.picture(picture)?, ratio);
        if let Some(path) = paths.into_iter().next().filter(|_| !added.0.starts_with("data:")) {
            self.added.insert(path, added.clone());
        }
        Ok(Some(added))
    }

    /// Whether no link leads out. The folder of images, and an article's own, may themselves be links.
    fn stays_inside(&self, path: &str, article_folder: &str) -> bool {
        let real = |path: &str| Path::new(&self.store.display(path)).canonicalize();
        // A host's folder may be on another machine, and its own policy then decides.
        real(path).map_or(true, |file| {
            ["", IMAGE_FOLDER, article_folder]
                .iter()
                .any(|folder| real(folder).is_ok_and(|folder| file.starts_with(folder)))
        })
    }
}

/// The path from the output folder that a link in `folder` leads to, unless it leads elsewhere.
fn path_inside(folder: &str, link: &str) -> Option<String> {
    let link = from_destination(link).filter(|link| !link.contains([':', '\0']) && !link.starts_with(['/', '\\']))?;
    let mut names: Vec<&str> = Vec::new();
    for name in folder.split('/').chain(link.split(['/', '\\'])).filter(|name| !matches!(*name, "" | ".")) {
        if name == ".." { _ = names.pop()? } else { names.push(name) }
    }
    Some(names.join("/"))
}

/// The first level is the titles'.
fn lower_headings(blocks: &mut [Block]) {
    let level = |block: &Block| if let Block::Heading(level, _) = block { Some(*level) } else { None };
    let highest = blocks.iter().filter_map(level).min().unwrap_or(2);
    for block in blocks {
        if let Block::Heading(level, _) = block {
            *level = (*level + 2 - highest).min(6);
        }
    }
}

fn unread_formulas(blocks: &[Block]) -> usize {
    let mut count = 0;
    walk(blocks, &mut |block| {
        count += usize::from(matches!(block, Block::Math(source) if tex::mathml(source, true).is_none()))
    });
    walk_inlines(blocks, &mut |inline| {
        count += usize::from(matches!(&inline.content, Content::Math(source) if tex::mathml(source, false).is_none()))
    });
    count
}

fn byline(entry: &Entry) -> Block {
    let Fields { account, author, url, .. } = &entry.fields;
    let facts = [account.clone(), author.clone().filter(|_| author != account), entry.day()];
    let runs = facts
        .into_iter()
        .flatten()
        .map(Inline::text)
        .chain(url.as_deref().map(|url| Inline::link("原文链接", Some(url))));
    Block::paragraph(runs.flat_map(|run| [Inline::text(" · "), run]).skip(1).collect())
}
