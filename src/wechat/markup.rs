//! WeChat's dialect of HTML.

use scraper::ElementRef;
use url::Url;

use super::{cards, images, outline};
use crate::document::html::{self, Dialect, Picture};
use crate::document::{Block, typed_lists};

struct WeChat;

pub fn read(root: ElementRef<'_>, base: Option<&Url>) -> Vec<Block> {
    typed_lists::join(outline::recover(read_as_tagged(root, base)))
}

pub fn read_as_tagged(root: ElementRef<'_>, base: Option<&Url>) -> Vec<Block> {
    html::read_as_tagged(root, base, &WeChat)
}

impl Dialect for WeChat {
    fn widget(&self, element: ElementRef<'_>, classes: &str, base: Option<&Url>) -> Option<Vec<Block>> {
        // In a page saved from a browser, the whole player stands where its frame was.
        if classes.contains("video_iframe") {
            return Some(cards::frame(element, base).into_iter().collect());
        }
        cards::is_advert(classes).then(|| vec![cards::advert(element)])
    }

    fn embed(&self, element: ElementRef<'_>, base: Option<&Url>) -> Option<Vec<Block>> {
        cards::is_card(element.value().name()).then(|| cards::read(element, base))
    }

    fn picture(&self, element: Option<ElementRef<'_>>, url: Url, alt: String) -> Picture {
        images::picture(element, url, alt)
    }

    fn link_note(&self, anchor: ElementRef<'_>) -> Option<String> {
        cards::link_note(anchor)
    }

    fn quote_source(&self, quote: ElementRef<'_>) -> Option<Block> {
        cards::quote_source(quote)
    }

    /// The editor leaks pieces of its own `counter(line)` rule into the first line.
    fn code<'t>(&self, mut text: &'t str) -> &'t str {
        while let Some(after) = text.trim_start_matches('\n').strip_prefix("ounter(line") {
            text = after;
        }
        text
    }
}
