//! A page's links.

use std::collections::HashMap;

use serde::Serialize;

use super::WebPage;
use crate::document::html::{attribute, line_of};
use crate::selector;
use crate::text::{abridge, non_empty, one_line};

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct PageLink {
    pub text: String,
    pub url: String,
}

/// Absolute, each once, in page order. Links that differ only in their fragment are one link.
pub fn of(page: &WebPage) -> Vec<PageLink> {
    let mut links: Vec<PageLink> = Vec::new();
    let mut places = HashMap::new();
    for anchor in page.dom.select(selector!("a[href], area[href]")) {
        let Some(mut url) =
            attribute(anchor, "href").filter(|href| !href.starts_with('#')).and_then(|href| page.resolve(href))
        else {
            continue;
        };
        // `#/` and `#!` address a page of a single-page site.
        if !url.fragment().is_some_and(|fragment| fragment.starts_with(['/', '!'])) {
            url.set_fragment(None);
        }
        let place = *places.entry(url.clone()).or_insert(links.len());
        if place == links.len() {
            links.push(PageLink { text: String::new(), url: url.into() });
        }
        // A picture often links first, and the headline after it.
        if links[place].text.is_empty() {
            let described = || {
                ["aria-label", "title"]
                    .iter()
                    .find_map(|name| attribute(anchor, name))
                    .or_else(|| attribute(anchor.select(selector!("img")).next()?, "alt"))
            };
            links[place].text =
                abridge(&non_empty(line_of(anchor)).or_else(|| described().map(one_line)).unwrap_or_default(), 200);
        }
    }
    links
}
