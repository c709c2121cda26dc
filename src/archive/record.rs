//! The file format: YAML front matter, the body, and the list of images. `docs/file-format.md` describes it.

use serde_json::{Map, Value};

use super::name::as_destination;
use crate::document::markdown::destination;
use crate::text::{decode, fingerprint};

pub const FORMAT_VERSION: u64 = 1;
const IMAGE_LIST: &str = "\n\n## 图片列表 Images\n\n";
/// Ours is under 3 KB; the rest is room for the user's own properties.
const MAX_FRONT_MATTER_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, PartialEq)]
pub struct ListedImage {
    pub url: String,
    /// Relative to the article's file.
    pub file: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Record {
    pub fields: Map<String, Value>,
    pub body: String,
    pub images: Vec<ListedImage>,
}

/// A file as it was found.
pub struct Parsed {
    pub record: Record,
    /// Its content is what we wrote, whatever an editor has done to line ends, quotes or the order of the keys.
    pub is_pristine: bool,
}

impl Record {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.fields.get(key)?.as_str()
    }

    pub fn flag(&self, key: &str) -> bool {
        self.fields.get(key).is_some_and(|value| value == true || value == "true")
    }

    /// Sets a field; an absent fact is left out.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        match value.into() {
            Value::Null => self.fields.shift_remove(key),
            value => self.fields.insert(key.to_owned(), value),
        };
    }

    /// Records that the image at `url` is stored at `file`, and points the body there.
    pub fn localise(&mut self, url: &str, file: &str) {
        for image in self.images.iter_mut().filter(|image| image.url == url) {
            let before = image
                .file
                .replace(file.to_owned())
                .map_or_else(|| destination(url).into_owned(), |earlier| as_destination(&earlier));
            self.body = self.body.replace(&format!("]({before})"), &format!("]({})", as_destination(file)));
        }
        if self.text("cover") == Some(url) {
            self.set("coverFile", file);
        }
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
        let mut fields = self.fields.clone();
        if fields.contains_key("chars") {
            fields.insert("chars".to_owned(), self.body.chars().count().into());
            fields.insert("imageCount".to_owned(), self.images.len().into());
        }
        fields.insert("formatVersion".to_owned(), FORMAT_VERSION.into());
        fields.insert("checksum".to_owned(), checksum(&fields, &content).into());
        let front_matter: String = fields.iter().map(|(key, value)| format!("{key}: {}\n", scalar(value))).collect();
        format!("---\n{front_matter}---\n\n{content}\n")
    }

    /// None if the file has no front matter that can be read.
    pub fn parse(bytes: &[u8]) -> Option<Parsed> {
        let text = decode(bytes, None).0.replace("\r\n", "\n").replace('\r', "\n");
        let (front_matter, content) = text
            .trim_start()
            .strip_prefix("---")?
            .split_once("\n---")
            .filter(|(front_matter, _)| front_matter.len() <= MAX_FRONT_MATTER_BYTES)?;
        let mut fields: Map<String, Value> = serde_saphyr::from_str_with_options(
            front_matter,
            serde_saphyr::options! { strict_booleans: true, leading_zero_numbers_as_strings: true },
        )
        .ok()?;
        let content = content.trim_start_matches(' ').trim_start_matches('\n').trim_end();
        // A comment is the user's too, though YAML does not keep it. A later version's file is never rewritten.
        let has_comment = front_matter.lines().any(|line| {
            line.rsplit(['"', '\'']).next().is_some_and(|bare| bare.starts_with('#') || bare.contains(" #"))
        });
        let is_known_version = fields.get("formatVersion").map(plain) == Some(FORMAT_VERSION.to_string());
        let is_pristine =
            !has_comment && is_known_version && fields.get("checksum").map(plain) == Some(checksum(&fields, content));

        let has_images = fields.get("imageCount").is_some_and(|count| plain(count) != "0");
        let (body, list) = content.rsplit_once(IMAGE_LIST.trim()).filter(|_| has_images).unwrap_or((content, ""));
        fields.retain(|key, _| !matches!(key.as_str(), "checksum" | "formatVersion" | "imageCount"));
        let record =
            Self { fields, body: body.trim_end().to_owned(), images: list.lines().filter_map(listed_image).collect() };
        Some(Parsed { record, is_pristine })
    }
}

fn listed_image(line: &str) -> Option<ListedImage> {
    let (url, rest) = line.split_once(". <")?.1.split_once('>')?;
    let file = rest.split_once("](").and_then(|(_, file)| {
        percent_encoding::percent_decode_str(file.trim_end().strip_suffix(')')?).decode_utf8().ok()
    });
    Some(ListedImage { url: url.to_owned(), file: file.map(Into::into) })
}

/// A value whatever its quoting.
fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Covers every field but itself, and the text without the white space that editors trim.
fn checksum(fields: &Map<String, Value>, content: &str) -> String {
    let mut lines: Vec<String> = fields
        .iter()
        .filter(|(key, _)| *key != "checksum")
        .map(|(key, value)| format!("{key}={}\n", plain(value)))
        .collect();
    lines.sort_unstable();
    let mut covered = lines.concat();
    covered.extend(content.trim().lines().flat_map(|line| [line.trim_end(), "\n"]));
    // The prefix keeps YAML from ever reading it as a number.
    format!("sha256-{}", fingerprint(covered))
}

/// A JSON scalar is a YAML one, once the characters that YAML forbids or takes for line ends are escaped too.
fn scalar(value: &Value) -> String {
    let escape = |c: char| {
        if matches!(c, '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') {
            format!("\\u{:04x}", u32::from(c))
        } else {
            c.to_string()
        }
    };
    value.to_string().chars().map(escape).collect()
}
