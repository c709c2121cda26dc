//! The main content of a general page: clutter is dropped, Readability picks the content, and our own reader reads it.

use dom_smoothie::{Config, Readability};
use url::Url;

use super::{MAX_VALUE_CHARS, WebPage, clutter};
use crate::document::html::{self, Standard, attribute};
use crate::document::{Block, Inline, plain};
use crate::failure::Result;
use crate::selector;
use crate::text::{abridge, decode, non_empty, one_line};

/// With less text than this, Readability has probably met a listing or a thread and kept one piece of it.
const MIN_ARTICLE_BYTES: usize = 250;

#[derive(Debug, Clone, Default)]
pub struct MainContent {
    pub title: String,
    pub site_name: Option<String>,
    pub author: Option<String>,
    pub lang: Option<String>,
    pub charset: String,
    pub blocks: Vec<Block>,
    /// The page has scripts and next to no text.
    pub needs_browser: bool,
}

pub fn extract(bytes: &[u8], url: Option<&Url>, content_type: Option<&str>) -> Result<MainContent> {
    if content_type.is_some_and(|kind| !kind.to_ascii_lowercase().contains("html")) {
        let (text, encoding) = decode(bytes, content_type);
        return Ok(MainContent {
            charset: encoding.name().to_lowercase(),
            blocks: of_plain_text(&text),
            ..MainContent::default()
        });
    }
    let page = WebPage::parse(bytes, url, content_type)?;
    let base = page.base.as_ref();
    let dialect = Standard::in_language_of(&page.title());
    let cleaned = clutter::strip(&page.dom);
    let config = Config { keep_classes: true, disable_json_ld: true, ..Config::default() };
    let article =
        Readability::new(cleaned.as_str(), None, Some(config)).ok().and_then(|mut reader| reader.parse().ok());
    let read =
        |markup: &str| html::parse(&clutter::restore(markup)).map(|dom| html::read(dom.root_element(), base, &dialect));
    let mut blocks = article.as_ref().map(|article| read(&article.content)).transpose()?.unwrap_or_default();
    let title = article
        .as_ref()
        .and_then(|article| {
            non_empty(one_line(&htmlize::unescape(clutter::restore(&htmlize::escape_text(&article.title)))))
        })
        .unwrap_or_else(|| page.title());
    let size = |blocks: &[Block]| plain::unwrapped(blocks).len();
    let mut text_bytes = size(&blocks);
    if text_bytes >= MIN_ARTICLE_BYTES {
        clutter::trim(&mut blocks, &title);
    } else {
        // On a page of links, even the navigation is content.
        blocks = Some(read(&cleaned)?)
            .filter(|whole| !whole.is_empty())
            .unwrap_or_else(|| html::read(page.dom.root_element(), base, &dialect));
        text_bytes = size(&blocks);
    }
    let stated = |selector| {
        page.dom
            .select(selector)
            .find_map(|meta| attribute(meta, "content"))
            .map(|value| abridge(&one_line(value), 200))
    };
    Ok(MainContent {
        title: abridge(&title, MAX_VALUE_CHARS),
        site_name: stated(selector!("meta[property='og:site_name']")),
        author: stated(selector!("meta[name=author]")),
        lang: non_empty(page.lang()),
        needs_browser: text_bytes < 40 && page.dom.select(selector!("script")).next().is_some(),
        charset: page.charset,
        blocks,
    })
}

/// A text file keeps its lines as they are.
fn of_plain_text(text: &str) -> Vec<Block> {
    let visible: String = text.chars().filter(|&c| !crate::text::is_invisible(c) && c != '\r').collect();
    let text = visible.trim_matches('\n').trim_end();
    match text.lines().count() {
        0 => Vec::new(),
        1 => vec![Block::paragraph(vec![Inline::text(text.trim())])],
        _ => vec![Block::Code { language: String::new(), text: text.to_owned() }],
    }
}
