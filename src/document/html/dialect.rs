//! What a site's markup means beyond plain HTML.

use scraper::ElementRef;
use url::Url;

use super::{attribute, web_address};
use crate::document::{Block, CardKind, Image, card_line};
use crate::text::is_cjk;

pub enum Picture {
    Inline(Image),
    /// It fills the column, so the text beside it, often its caption, stands on another line.
    Wide(Image),
    /// An emoji that is drawn as a picture.
    Text(String),
}

/// The defaults are plain HTML's.
pub trait Dialect {
    /// What stands in place of an element with these classes, and of all that is in it.
    fn widget(&self, _element: ElementRef<'_>, _classes: &str, _base: Option<&Url>) -> Option<Vec<Block>> {
        None
    }

    /// What stands before the content of an element that embeds something; none for any other element.
    fn embed(&self, element: ElementRef<'_>, base: Option<&Url>) -> Option<Vec<Block>>;

    fn address(&self, written: &str, base: Option<&Url>) -> Option<Url> {
        web_address(written, base)
    }

    /// Is told where a saved page has its own copy of an image, and gives what the image goes by.
    fn copy(&self, _source: &str, address: Option<Url>) -> Option<Url> {
        address
    }

    /// Whether an element that is not displayed was so when its page was served.
    fn is_hidden_by_saver(&self, _element: ElementRef<'_>) -> bool {
        false
    }

    fn has_background_pictures(&self) -> bool {
        false
    }

    /// `element` is absent for a background.
    fn picture(&self, _element: Option<ElementRef<'_>>, url: Url, alt: String) -> Picture {
        Picture::Inline(Image { url: url.into(), alt, ratio: None })
    }

    /// Words to follow a link's text.
    fn link_note(&self, _anchor: ElementRef<'_>) -> Option<String> {
        None
    }

    /// A last line for a quotation.
    fn quote_source(&self, _quote: ElementRef<'_>) -> Option<Block> {
        None
    }

    /// A code block's text without what the site's editor has added.
    fn code<'t>(&self, text: &'t str) -> &'t str {
        text
    }
}

/// HTML as the standard has it. Its variants differ in the language of the labels that stand for players and frames.
#[derive(Clone, Copy)]
pub enum Standard {
    English,
    Chinese,
}

impl Standard {
    pub fn in_language_of(sample: &str) -> Self {
        if sample.contains(is_cjk) { Self::Chinese } else { Self::English }
    }
}

impl Dialect for Standard {
    fn embed(&self, element: ElementRef<'_>, base: Option<&Url>) -> Option<Vec<Block>> {
        let (labels, kind, link) = match element.value().name() {
            "video" => (["video", "视频"], CardKind::Media, base.cloned()),
            "audio" => (["audio", "音频"], CardKind::Media, base.cloned()),
            "iframe" => {
                (["embedded page", "嵌入页面"], CardKind::Other, Some(web_address(attribute(element, "src")?, base)?))
            }
            _ => return None,
        };
        Some(vec![Block::Card(kind, card_line(labels[*self as usize], "", link.as_ref().map(Url::as_str)))])
    }
}
