//! Our own fields of a file's front matter.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::front_matter::Values;
use crate::document::Format;
use crate::text::one_line;
use crate::wechat::PostType;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FileKind {
    /// The type is absent in a file of release 0.5.
    Article(Option<PostType>),
    /// An album's contents page.
    Album,
    /// A general web page.
    Page,
}

impl Default for FileKind {
    fn default() -> Self {
        Self::Article(None)
    }
}

/// `docs/file-format.md` describes each.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fields {
    pub title: String,
    pub account: Option<String>,
    pub author: Option<String>,
    pub publish_time: Option<String>,
    pub url: Option<String>,
    pub cover: Option<String>,
    pub rendered: bool,
    pub id: Option<String>,
    pub kind: FileKind,
    pub format: Format,
    pub digest: Option<String>,
    pub source_url: Option<String>,
    pub album: Option<String>,
    pub album_url: Option<String>,
    pub requested_url: Option<String>,
    pub temporary_link: bool,
    pub paid_preview: bool,
    pub removed_blocks: usize,
    pub cover_file: Option<String>,
    pub total: Option<usize>,
    pub saved_on: Option<String>,
    pub promo_filter: Option<String>,
    pub source_id: Option<String>,
}

impl Fields {
    pub fn is_of_article(&self) -> bool {
        matches!(self.kind, FileKind::Article(_))
    }

    /// Every key in the order of writing, null where it is left out. The counts are those of the file's content.
    pub fn written(&self, chars: usize, image_count: usize) -> Vec<(&'static str, Value)> {
        let of_article = |value: Value| if self.is_of_article() { value } else { Value::Null };
        let kind = match self.kind {
            FileKind::Article(kind) => json!(kind),
            FileKind::Album => json!("album"),
            FileKind::Page => json!("page"),
        };
        vec![
            ("title", json!(self.title)),
            ("account", json!(self.account)),
            ("author", json!(self.author)),
            ("publishTime", json!(self.publish_time)),
            ("url", json!(self.url)),
            ("cover", json!(self.cover)),
            ("chars", of_article(json!(chars))),
            ("rendered", of_article(json!(self.rendered))),
            ("id", json!(self.id)),
            ("type", kind),
            ("format", of_article(json!(self.format))),
            ("digest", json!(self.digest)),
            ("sourceUrl", json!(self.source_url)),
            ("album", json!(self.album)),
            ("albumUrl", json!(self.album_url)),
            ("requestedUrl", json!(self.requested_url)),
            ("temporaryLink", json!(self.temporary_link.then_some(true))),
            ("paidPreview", json!(self.paid_preview.then_some(true))),
            ("removedBlocks", json!(Some(self.removed_blocks).filter(|&count| count > 0))),
            ("coverFile", json!(self.cover_file)),
            ("total", json!(self.total)),
            ("imageCount", of_article(json!(image_count))),
            ("savedOn", json!(self.saved_on)),
            ("promoFilter", json!(self.promo_filter)),
            ("sourceId", json!(self.source_id)),
        ]
    }

    /// The user may have typed anything into a field; what does not fit it counts as absent.
    pub fn read(values: &Values<'_>) -> Self {
        fn named<T: DeserializeOwned>(name: Option<String>) -> Option<T> {
            serde_json::from_value(name?.into()).ok()
        }
        let text = |key: &str| values.get(key).map(|value| one_line(value)).filter(|value| !value.is_empty());
        let flag = |key| text(key).is_some_and(|value| value.eq_ignore_ascii_case("true"));
        let number = |key| text(key)?.parse().ok();
        Self {
            title: text("title").unwrap_or_default(),
            account: text("account"),
            author: text("author"),
            publish_time: text("publishTime"),
            url: text("url"),
            cover: text("cover"),
            rendered: flag("rendered"),
            id: text("id"),
            kind: match text("type").as_deref() {
                Some("album") => FileKind::Album,
                Some("page") => FileKind::Page,
                _ => FileKind::Article(named(text("type"))),
            },
            format: named(text("format")).unwrap_or_default(),
            digest: text("digest"),
            source_url: text("sourceUrl"),
            album: text("album"),
            album_url: text("albumUrl"),
            requested_url: text("requestedUrl"),
            temporary_link: flag("temporaryLink"),
            paid_preview: flag("paidPreview"),
            removed_blocks: number("removedBlocks").unwrap_or(0),
            cover_file: values.get("coverFile").map(ToString::to_string),
            total: number("total"),
            saved_on: text("savedOn"),
            promo_filter: text("promoFilter"),
            source_id: text("sourceId"),
        }
    }
}
