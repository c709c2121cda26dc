//! The file format: YAML front matter, the body, and the list of images. `docs/file-format.md` describes it.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::Value;

use super::fields::{Fields, FileKind};
use super::front_matter::{self, Additions, FrontMatter};
use super::name::as_destination;
use crate::document::markdown::{destination, rewrite_images};
use crate::text::{decode, fingerprint};
use crate::wechat::link::{Kind, Link};

pub const FORMAT_VERSION: u64 = 1;
const IMAGE_LIST: &str = "\n\n## 图片列表 Images\n\n";

static OWN_KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    Fields::default().written(0, 0).into_iter().map(|(key, _)| key).chain(["formatVersion", "checksum"]).collect()
});

#[derive(Debug, Clone, PartialEq)]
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
    pub additions: Additions,
}

/// A file of ours as it was found.
pub struct Parsed {
    pub record: Record,
    /// Writing the record anew would lose nothing: our fields and the text are as we wrote them, whatever an editor has
    /// done to line ends, quotes or the order of the keys, and whatever the user has added to the front matter.
    pub is_pristine: bool,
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

    /// Takes over what only the file that this one replaces knows.
    pub fn inherit(&mut self, old: &Self) {
        self.additions = old.additions.clone();
        self.localise(&old.all_images().into_iter().filter_map(|image| Some((image.url, image.file?))).collect());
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
        for (index, image) in self.images.iter().enumerate() {
            let stored =
                image.file.as_ref().map(|file| format!(" [本地]({})", as_destination(file))).unwrap_or_default();
            content.extend([
                if index == 0 { IMAGE_LIST } else { "\n" },
                &format!("{}. <{}>{stored}", index + 1, image.url),
            ]);
        }
        let mut fields = self.fields.written(self.body.chars().count(), self.images.len());
        fields.push(("formatVersion", FORMAT_VERSION.into()));
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let values =
            fields.iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| ((*key).to_owned(), plain(value)));
        fields.push(("checksum", checksum(&values.collect(), &content).into()));
        format!("{}\n{content}\n", front_matter::write(&fields, &self.additions))
    }

    /// None if the file is not ours.
    pub fn parse(bytes: &[u8]) -> Option<Parsed> {
        let text = decode(bytes, None).0;
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text };
        let (FrontMatter { values, additions, is_irregular }, content) =
            front_matter::candidates(&text, &OWN_KEYS).find(|(front, _)| is_ours(&front.values))?;
        // A later version's file is never rewritten.
        let is_pristine = !is_irregular
            && values.get("formatVersion") == Some(&FORMAT_VERSION.to_string())
            && values.get("checksum") == Some(&checksum(&values, content));
        let fields = Fields::read(&values);
        let may_have_list =
            matches!(fields.kind, FileKind::Article(_)) && values.get("imageCount").is_none_or(|count| count != "0");
        let (body, images) = content
            .rsplit_once(IMAGE_LIST.trim())
            .map(|(body, list)| (body, list.lines().filter_map(listed_image).collect::<Vec<_>>()))
            .filter(|(_, images)| may_have_list && !images.is_empty())
            .unwrap_or((content, Vec::new()));
        Some(Parsed { record: Self { fields, body: body.trim_end().to_owned(), images, additions }, is_pristine })
    }
}

/// A file is ours by its identity. One that has lost it, or is from release 0.5 and never had it, is known by its link
/// beside fields that a note which merely cites the article would not have.
fn is_ours(values: &HashMap<String, String>) -> bool {
    let has = |key| values.contains_key(key);
    values.get("id").is_some_and(|id| is_identity(id))
        || (has("url") && ((has("chars") && has("rendered")) || (has("formatVersion") && has("checksum"))))
}

/// Stricter than the forms that we write must be, because other tools give notes an `id` too, often a date.
fn is_identity(id: &str) -> bool {
    let is_hex = |part: &str| part.bytes().all(|byte| byte.is_ascii_hexdigit());
    match id.split('-').collect::<Vec<_>>()[..] {
        ["s", ..] => id.len() > 16,
        ["link" | "text" | "album", print] => print.len() == 20 && is_hex(print),
        [account, mid, idx] => {
            account.len() > 5 && is_hex(account) && mid.parse::<u64>().is_ok() && idx.parse::<u32>().is_ok()
        }
        _ => false,
    }
}

fn listed_image(line: &str) -> Option<ListedImage> {
    let (url, rest) = line.split_once(". <")?.1.split_once('>')?;
    let file = rest.split_once("](").and_then(|(_, file)| {
        percent_encoding::percent_decode_str(file.trim_end().strip_suffix(')')?).decode_utf8().ok()
    });
    Some(ListedImage { url: url.to_owned(), file: file.map(Into::into) })
}

/// Covers our fields but itself, and the text without the white space that editors trim.
fn checksum(values: &HashMap<String, String>, content: &str) -> String {
    let mut lines: Vec<String> =
        values.iter().filter(|(key, _)| *key != "checksum").map(|(key, value)| format!("{key}={value}\n")).collect();
    lines.sort_unstable();
    let mut covered = lines.concat();
    covered.extend(content.trim().lines().flat_map(|line| [line.trim_end(), "\n"]));
    // The prefix keeps YAML from ever reading it as a number.
    format!("sha256-{}", fingerprint(covered))
}
