//! An RSS, Atom or JSON feed of WeChat links, which is how people follow a whole account.

use url::Url;

use super::dates;
use super::link::Link;
use super::list::{Item, ListPage, once_each};
use crate::failure::{Code, Failure, Result};
use crate::text::{decode, non_empty};
use crate::web::feed;

/// A feed has named its root by then.
const HEAD_BYTES: usize = 1024;

pub fn may_be_one(page: &[u8]) -> bool {
    let head = decode(&page[..page.len().min(HEAD_BYTES)], None).0;
    let head = head.trim_start();
    let root = head.split('<').skip(1).find(|tag| !tag.starts_with(['?', '!']));
    head.starts_with('{') || root.is_some_and(|tag| ["rss", "feed", "rdf:RDF"].iter().any(|name| tag.starts_with(name)))
}

/// None if the page is no feed. The text that an entry may carry is not used: it lacks the article's facts.
pub fn read(page: &[u8], url: Option<&Url>) -> Result<Option<ListPage>> {
    let Some(feed) = may_be_one(page).then(|| feed::read(page, None).ok()).flatten() else { return Ok(None) };
    let items = once_each(feed.items.iter().filter_map(|entry| {
        let link = entry.addresses(url).find_map(|address| Link::new(address).ok().filter(Link::is_article))?;
        Some(Item { url: link.url, title: entry.title(), time: entry.time().as_deref().and_then(dates::of_feed) })
    }));
    if items.is_empty() && !feed.items.is_empty() {
        let message = "No entry of this feed links to a WeChat article. To read another site's feed, use web_feed.";
        return Err(Failure::new(Code::Empty, message));
    }
    Ok(Some(ListPage { title: non_empty(feed.title()), items, is_feed: true, ..ListPage::default() }))
}
