//! WeChat's dialect of HTML.

use std::cell::RefCell;

use scraper::ElementRef;
use url::Url;

use super::copies::Places;
use super::media::Clip;
use super::{cards, images, link, outline};
use crate::document::html::{self, Dialect, Picture};
use crate::document::{Block, typed_lists};

#[derive(Default)]
pub struct WeChat<'a> {
    pub clips: &'a [Clip],
    /// Filled while the markup is read.
    pub places: RefCell<Places>,
}

impl WeChat<'_> {
    pub fn read(&self, root: ElementRef<'_>, base: Option<&Url>) -> Vec<Block> {
        typed_lists::join(outline::recover(html::read_as_tagged(root, base, self)))
    }
}

impl Dialect for WeChat<'_> {
    fn widget(&self, element: ElementRef<'_>, classes: &str, base: Option<&Url>) -> Option<Vec<Block>> {
        // In a page saved from a browser, the whole player stands where its frame was.
        if classes.contains("video_iframe") {
            return Some(cards::frame(element, base, self.clips).into_iter().collect());
        }
        cards::is_advert(classes).then(|| vec![cards::advert(element)])
    }

    fn embed(&self, element: ElementRef<'_>, base: Option<&Url>) -> Option<Vec<Block>> {
        cards::is_card(element.value().name()).then(|| cards::read(element, base, self.clips))
    }

    fn address(&self, written: &str, base: Option<&Url>) -> Option<Url> {
        link::on_page(written, base)
    }

    fn copy(&self, source: &str, address: Option<Url>) -> Option<Url> {
        self.places.borrow_mut().note(source, address)
    }

    /// Savers hide the images that they could not load. WeChat's script has put the author's own style aside.
    fn is_hidden_by_saver(&self, element: ElementRef<'_>) -> bool {
        let own = element.attr("data-original-style").filter(|_| element.value().name() == "img");
        own.is_some_and(|style| !style.replace(' ', "").contains("display:none"))
    }

    fn has_background_pictures(&self) -> bool {
        true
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
