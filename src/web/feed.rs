//! RSS, Atom and JSON Feed, as real sites serve them.

use std::sync::{Arc, Mutex};

use feed_rs::model;
use serde::Serialize;
use url::Url;

use crate::document::html::{self, web_address};
use crate::document::plain;
use crate::failure::{Code, Failure, Result};
use crate::text::{abridge, decode, non_empty, one_line};
use crate::{lock, regex};

const MAX_SUMMARY_CHARS: usize = 500;

#[derive(Debug, Serialize)]
pub struct Entry {
    pub title: String,
    pub url: String,
    /// As the feed wrote it: many give no time zone, and we do not guess one.
    pub published: Option<String>,
    pub author: Option<String>,
    pub summary: Option<String>,
    pub content: Option<String>,
}

pub struct Feed {
    pub title: String,
    pub total: usize,
    pub entries: Vec<Entry>,
}

pub fn read(bytes: &[u8], url: &Url, content_type: Option<&str>, max_items: usize, with_content: bool) -> Result<Feed> {
    let text = decode(bytes, content_type).0;
    // feed-rs keeps only times that it can parse, so it is handed each one's place in this list instead.
    let times: Arc<Mutex<Vec<String>>> = Arc::default();
    let noted = Arc::clone(&times);
    let note_time = move |time: &str| {
        let mut noted = lock(&noted);
        noted.push(abridge(&one_line(time), 60));
        chrono::DateTime::from_timestamp(i64::try_from(noted.len() - 1).ok()?, 0)
    };
    let parser = feed_rs::parser::Builder::new()
        .base_uri(Some(url))
        .timestamp_parser(note_time)
        .id_generator(|_, _, _| String::new())
        .build();
    let source = if text.trim_start().starts_with('{') { text.into_owned() } else { repair(&text) };
    let feed = parser.parse(source.as_bytes()).map_err(|error| {
        Failure::new(
            Code::Unrecognised,
            format!(
                "This is not a readable RSS, Atom or JSON feed ({}). web_meta lists the feeds that a page has.",
                abridge(&error.to_string(), 120)
            ),
        )
    })?;
    let written = |time: chrono::DateTime<chrono::Utc>| {
        lock(&times).get(usize::try_from(time.timestamp()).ok()?).cloned().and_then(non_empty)
    };
    let entry = |entry: &model::Entry| {
        let link = entry
            .links
            .iter()
            .find(|link| link.rel.as_deref().is_none_or(|rel| rel == "alternate"))
            .or(entry.links.first());
        let address =
            link.and_then(|link| web_address(link.href.trim(), Some(url))).or_else(|| web_address(&entry.id, None));
        let summary = entry.summary.as_ref().and_then(|summary| shown(&summary.content));
        let content = || shown(entry.content.as_ref()?.body.as_ref()?);
        Entry {
            title: title(entry.title.as_ref()),
            url: address.map(crate::secrets::without_secrets).map(Into::into).unwrap_or_default(),
            published: entry.published.or(entry.updated).and_then(written),
            author: entry.authors.first().and_then(author),
            content: with_content.then(|| content().or_else(|| summary.clone())).flatten(),
            summary: summary.or_else(content).map(|summary| abridge(&one_line(&summary), MAX_SUMMARY_CHARS)),
        }
    };
    Ok(Feed {
        title: title(feed.title.as_ref()),
        total: feed.entries.len(),
        entries: feed.entries.iter().take(max_items).map(entry).collect(),
    })
}

fn author(person: &model::Person) -> Option<String> {
    non_empty(abridge(&one_line(person.name.as_ref().or(person.email.as_ref())?), 100))
}

/// A title is text unless it has an end tag: `Vec<T>` must keep its brackets.
fn title(text: Option<&model::Text>) -> String {
    let text = text.map_or("", |text| &text.content);
    let plain = if text.contains("</") {
        shown(text).unwrap_or_default()
    } else {
        htmlize::unescape_attribute(text).into_owned()
    };
    abridge(&one_line(&plain), 300)
}

fn shown(markup: &str) -> Option<String> {
    non_empty(plain::write(&html::read(html::parse(markup).ok()?.root_element(), None)))
}

/// Mends what XML forbids and sites send anyway: text before the root, a stale encoding, bare ampersands,
/// HTML's entities, control characters, and an end lost to the size cap.
fn repair(xml: &str) -> String {
    let xml = regex!(r"<(rss|feed|rdf:RDF)[\s>]").find(xml).map_or(xml, |root| &xml[root.start()..]);
    let mend = |found: &regex::Captures<'_>| match &found[0] {
        kept if kept.starts_with('<') => kept.to_owned(),
        entity => htmlize::escape_all_quotes(htmlize::unescape(entity)).into_owned(),
    };
    let mut mended = regex!(r"(?s)<!\[CDATA\[.*?\]\]>|&(#?[0-9A-Za-z]{1,32};)?").replace_all(xml, mend).into_owned();
    // Every version of `rss` reads as 2.0, and some feeds state none.
    mended = regex!(r#"^<rss([^>]*?)(\sversion\s*=\s*["'][^"']*["']([^>]*))?>"#)
        .replace(&mended, r#"<rss version="2.0"$1$3>"#)
        .into_owned();
    // Atom 0.3 differs from 1.0 in little but its names.
    if mended.contains("http://purl.org/atom/ns#") {
        let renamed = [
            ("http://purl.org/atom/ns#", "http://www.w3.org/2005/Atom"),
            ("issued>", "published>"),
            ("modified>", "updated>"),
        ];
        mended = renamed.iter().fold(mended, |xml, (old, new)| xml.replace(old, new));
    }
    mended.retain(|c| !c.is_control() || c.is_whitespace());
    let (item_end, ending) = match mended.get(..4) {
        Some("<rss") => ("</item>", "</channel></rss>"),
        Some("<rdf") => ("</item>", "</rdf:RDF>"),
        _ => ("</entry>", "</feed>"),
    };
    if let Some(last) =
        mended.rfind(item_end).filter(|&last| !mended[last..].contains(&ending[ending.rfind('<').unwrap_or(0)..]))
    {
        mended.replace_range(last + item_end.len().., ending);
    }
    mended
}
