//! The file format: YAML front matter, the body, and the list of images. `docs/file-format.md` describes it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fields::Fields;
use super::front_matter::{self, Additions, FrontMatter, Values};
use super::media;
use super::name::{as_destination, from_destination};
use crate::document::markdown::{destination, rewrite_images};
use crate::text::{decode, fingerprint};
use crate::wechat::article::{Article, Recipe};
use crate::wechat::link::{Kind, Link};

pub const FORMAT_VERSION: u64 = 2;
const LIST_FOLDER: &str = "image-lists/";
const IMAGE_LIST: &str = "\n\n## 图片列表 Images\n\n";

static OWN_KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    Fields::default()
        .written(0, 0)
        .into_iter()
        .map(|(key, _)| key)
        .chain(["imageList", "formatVersion", "checksum"])
        .collect()
});

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListedImage {
    pub url: String,
    /// Relative to the article's file.
    pub file: Option<String>,
}

impl ListedImage {
    /// As it stands in the body.
    pub fn destination(&self) -> String {
        self.file.as_deref().map_or_else(|| destination(&self.url).into_owned(), as_destination)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Record {
    pub fields: Fields,
    pub body: String,
    pub images: Vec<ListedImage>,
    /// The list of images stands in the state folder, not after the body.
    pub is_list_apart: bool,
    pub additions: Additions,
}

/// A file of ours as it was found.
pub struct Parsed {
    pub record: Record,
    /// Writing the record anew would lose nothing: our fields and the text are as we wrote them, whatever an editor has
    /// done to line ends, quotes or the order of the keys, and whatever the user has added to the front matter.
    pub is_pristine: bool,
    pub is_of_later_release: bool,
    /// The state file that has its list of images.
    pub list_file: Option<String>,
}

/// What a search needs of a file of ours, at a fraction of the cost of a [`Record`].
pub struct Glance<'t> {
    pub title: String,
    pub account: Option<String>,
    pub publish_time: Option<String>,
    pub album: Option<String>,
    pub id: Option<String>,
    pub is_contents_page: bool,
    /// The lines of the front matter that are no bookkeeping.
    pub head: String,
    pub body: &'t str,
}

impl<'t> Glance<'t> {
    /// `text` is as [`text_of`] gives it.
    pub fn at(text: &'t str) -> Option<Self> {
        let (FrontMatter { mut values, additions, .. }, content) = find_front_matter(text)?;
        let mut head = additions.text();
        for value in ["account", "author", "digest", "album"].iter().filter_map(|key| values.get(*key)) {
            head.extend([value, "\n"]);
        }
        Some(Self {
            is_contents_page: values.get("type").is_some_and(|kind| kind == "album"),
            title: values.remove("title").unwrap_or_default().into_owned(),
            account: values.remove("account").map(Cow::into_owned),
            publish_time: values.remove("publishTime").map(Cow::into_owned),
            album: values.remove("album").map(Cow::into_owned),
            id: values.remove("id").map(Cow::into_owned),
            head,
            body: without_image_list(content),
        })
    }
}

/// A file's text, however an editor has encoded it or ended its lines.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    let text = decode(bytes, None).0;
    match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        None => text,
    }
}

/// A user's notes below the list stay, and so then does the list.
pub fn without_image_list(text: &str) -> &str {
    let is_entry = |line: &&str| {
        line.is_empty()
            || (line.starts_with(|c: char| c.is_ascii_digit())
                && (line.contains(". <http") || line.contains(". <embedded:")))
    };
    let list_bytes: usize = text.rsplit('\n').take_while(is_entry).map(|line| line.len() + 1).sum();
    text[..text.len().saturating_sub(list_bytes)].strip_suffix(IMAGE_LIST.trim()).unwrap_or(text)
}

fn find_front_matter(text: &str) -> Option<(FrontMatter<'_>, &str)> {
    front_matter::candidates(text, &OWN_KEYS).find(|(front, _)| is_ours(&front.values))
}

impl Record {
    /// Points the body at stored images. `files` has their paths by their addresses.
    pub fn localise(&mut self, files: &HashMap<String, String>) {
        let mut moves = HashMap::new();
        for image in &mut self.images {
            if let Some(file) = files.get(&image.url).filter(|&file| image.file.as_ref() != Some(file)) {
                moves.insert(image.destination(), as_destination(file));
                image.file = Some(file.clone());
            }
        }
        if let Some(file) = self.fields.cover.as_ref().and_then(|cover| files.get(cover)) {
            self.fields.cover_file = Some(file.clone());
        }
        if !moves.is_empty() {
            self.body = rewrite_images(&self.body, |alt, from| Some(format!("![{alt}]({})", moves.get(from)?)));
        }
    }

    /// Each image and the cover, with its stored file if it has one.
    pub fn all_images(&self) -> Vec<ListedImage> {
        let cover = self.fields.cover.clone().filter(|cover| self.images.iter().all(|image| image.url != *cover));
        self.images
            .iter()
            .cloned()
            .chain(cover.map(|url| ListedImage { url, file: self.fields.cover_file.clone() }))
            .collect()
    }

    /// The paths of the stored ones, by their addresses.
    pub fn stored_images(&self) -> HashMap<String, String> {
        self.all_images().into_iter().filter_map(|image| Some((image.url, image.file?))).collect()
    }

    /// Takes the body of a conversion, with its images at their own addresses.
    pub fn set_body(&mut self, Article { body, images, removed, .. }: &Article, recipe: &Recipe) {
        self.body = media::linked(body, &media::stored(&self.body)).into_owned();
        self.images = images.iter().map(|url| ListedImage { url: url.clone(), file: None }).collect();
        (self.fields.removed_blocks, self.fields.promo_filter) = (removed.len(), recipe.mark.clone());
    }

    pub fn show_image_list(&mut self, shows: bool) {
        self.is_list_apart = !shows && !self.images.is_empty();
    }

    /// The name and the text of the state file that must be on disk before this record is. It is named by its content, so
    /// that a file and its list always agree.
    pub fn list_apart(&self) -> Option<(String, String)> {
        let text = serde_json::to_string(&self.images).ok().filter(|_| self.is_list_apart)?;
        Some((format!("{LIST_FOLDER}{}.json", fingerprint(&text)), text))
    }

    /// The body with a short mark in place of each image, numbered as the list of images is. An address tells a reader nothing.
    pub fn with_image_marks(&self) -> String {
        let numbers: HashMap<String, usize> =
            self.images.iter().enumerate().rev().map(|(at, image)| (image.destination(), at + 1)).collect();
        rewrite_images(&self.body, |alt, destination| {
            Some(format!("[图{}{}{alt}]", numbers.get(destination)?, if alt.is_empty() { "" } else { " " }))
        })
    }

    /// Takes over what only the file that this one replaces knows.
    pub fn inherit(&mut self, old: &Self) {
        self.additions = old.additions.clone();
        let (fields, earlier) = (&mut self.fields, old.fields.clone());
        fields.saved_on = earlier.saved_on.or(fields.saved_on.take());
        // Of its albums, the page may name another than the one that it was saved from.
        if earlier.album.is_some() {
            (fields.album, fields.album_url) = (earlier.album, earlier.album_url);
        }
        self.localise(&old.stored_images());
        self.body = media::linked(&self.body, &media::stored(&old.body)).into_owned();
        // A short link in the file is what spares a request for it.
        let is_other_short = |url: &&String| {
            Link::parse(url).is_ok_and(|link| link.kind == Kind::Short) && self.fields.url.as_ref() != Some(url)
        };
        let short = [&self.fields.requested_url, &old.fields.url, &old.fields.requested_url]
            .into_iter()
            .flatten()
            .find(is_other_short);
        self.fields.requested_url = short.or(self.fields.requested_url.as_ref()).cloned();
    }

    pub fn render(&self) -> String {
        let mut content = self.body.clone();
        for (index, image) in self.images.iter().enumerate().filter(|_| !self.is_list_apart) {
            let stored =
                image.file.as_ref().map(|file| format!(" [本地]({})", as_destination(file))).unwrap_or_default();
            content.extend([
                if index == 0 { IMAGE_LIST } else { "\n" },
                &format!("{}. <{}>{stored}", index + 1, image.url),
            ]);
        }
        let mut fields = self.fields.written(self.body.chars().count(), self.images.len());
        fields.push(("imageList", self.list_apart().map(|(name, _)| name).into()));
        fields.push(("formatVersion", FORMAT_VERSION.into()));
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let values =
            fields.iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (*key, plain(value).into()));
        fields.push(("checksum", checksum(&values.collect(), &content).into()));
        format!("{}\n{content}\n", front_matter::write(&fields, &self.additions))
    }

    /// None if the file is not ours.
    pub fn parse(bytes: &[u8]) -> Option<Parsed> {
        let text = text_of(bytes);
        let (FrontMatter { values, additions, is_irregular }, content) = find_front_matter(&text)?;
        let version = values.get("formatVersion").and_then(|version| version.parse::<u64>().ok());
        let is_of_later_release = version > Some(FORMAT_VERSION);
        let is_pristine = !is_irregular
            && !is_of_later_release
            && values.get("checksum").is_some_and(|stated| *stated == checksum(&values, content));
        let fields = Fields::read(&values);
        let print = values.get("imageList").and_then(|name| name.strip_prefix(LIST_FOLDER)?.strip_suffix(".json"));
        let list_file = print.filter(|print| is_hex(print)).map(|print| format!("{LIST_FOLDER}{print}.json"));
        let may_have_list =
            fields.is_of_article() && list_file.is_none() && values.get("imageCount").is_none_or(|count| count != "0");
        let (body, images) = match content.rsplit_once(IMAGE_LIST.trim()).filter(|_| may_have_list) {
            Some((body, list)) if list.lines().any(|line| listed_image(line).is_some()) => {
                // What the user has written below the list belongs to the text.
                let notes: Vec<&str> = list.lines().filter(|line| listed_image(line).is_none()).collect();
                (
                    format!("{}\n\n{}", body.trim_end(), notes.join("\n").trim()),
                    list.lines().filter_map(listed_image).collect(),
                )
            }
            _ => (content.to_owned(), Vec::new()),
        };
        let record =
            Self { fields, body: body.trim_end().to_owned(), images, is_list_apart: list_file.is_some(), additions };
        Some(Parsed { record, is_pristine, is_of_later_release, list_file })
    }
}

/// A file is ours by its identity. One that has lost it, or is from release 0.5 and never had it, is known by its link
/// beside fields that a note which merely cites the article would not have.
fn is_ours(values: &Values<'_>) -> bool {
    let has = |key| values.contains_key(key);
    values.get("id").is_some_and(|id| is_identity(id))
        || (has("url") && ((has("chars") && has("rendered")) || (has("formatVersion") && has("checksum"))))
}

/// Stricter than the forms that we write must be, because other tools give notes an `id` too, often a date.
fn is_identity(id: &str) -> bool {
    match id.split('-').collect::<Vec<_>>()[..] {
        ["s", ..] => id.len() > 16,
        ["link" | "text" | "album", print] => print.len() == 20 && is_hex(print),
        [account, mid, idx] => {
            account.len() > 5 && is_hex(account) && mid.parse::<u64>().is_ok() && idx.parse::<u32>().is_ok()
        }
        _ => false,
    }
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn listed_image(line: &str) -> Option<ListedImage> {
    let (url, rest) = line.split_once(". <")?.1.split_once('>')?;
    let file = rest.split_once("](").and_then(|(_, file)| from_destination(file.trim_end().strip_suffix(')')?));
    Some(ListedImage { url: url.to_owned(), file })
}

/// Covers our fields but itself, and the text without the white space that editors trim.
fn checksum(values: &Values<'_>, content: &str) -> String {
    let mut lines: Vec<String> =
        values.iter().filter(|(key, _)| **key != "checksum").map(|(key, value)| format!("{key}={value}\n")).collect();
    lines.sort_unstable();
    let mut covered = lines.concat();
    covered.extend(content.trim().lines().flat_map(|line| [line.trim_end(), "\n"]));
    // The prefix keeps YAML from ever reading it as a number.
    format!("sha256-{}", fingerprint(covered))
}
