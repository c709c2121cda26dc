//! What a page says about itself.

use std::collections::HashSet;

use scraper::ElementRef;
use serde::Serialize;
use serde_json::Value;
use url::Url;

use super::{MAX_VALUE_CHARS, WebPage};
use crate::budget::{self, Room};
use crate::document::html::attribute;
use crate::text::{abridge, one_line};
use crate::{secrets, selector};

const MAX_ENTRIES: usize = 100;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Meta {
    title: String,
    description: String,
    canonical: String,
    lang: String,
    charset: String,
    robots: String,
    author: String,
    open_graph: Vec<MetaTag>,
    twitter: Vec<MetaTag>,
    alternates: Vec<Alternate>,
    feeds: Vec<FeedLink>,
    icons: Vec<Icon>,
    json_ld: Vec<JsonLd>,
    json_ld_count: usize,
    json_ld_invalid: usize,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct MetaTag {
    name: String,
    content: String,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Alternate {
    hreflang: String,
    url: Url,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct FeedLink {
    r#type: String,
    title: String,
    url: Url,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Icon {
    rel: String,
    sizes: String,
    r#type: String,
    url: Url,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct JsonLd {
    index: usize,
    valid: bool,
    types: Vec<String>,
    json: Option<String>,
    error: Option<String>,
}

/// What is left of the result, and whether anything has been left out of it.
struct Space {
    room: Room,
    is_cut: bool,
}

impl Space {
    fn text(&mut self, text: &str) -> String {
        let kept = self.room.clip(text);
        self.is_cut |= kept.len() < text.len();
        kept.to_owned()
    }

    fn distinct<T: Serialize>(&mut self, entries: impl Iterator<Item = T>, most: usize) -> Vec<T> {
        let mut seen = HashSet::new();
        let all: Vec<T> = entries.filter(|entry| seen.insert(budget::to_json(entry))).take(most + 1).collect();
        let (count, kept) = (all.len(), self.room.fill(all.into_iter().take(most)));
        self.is_cut |= kept.len() < count;
        kept
    }
}

fn value(element: ElementRef<'_>, name: &str) -> String {
    abridge(&secrets::out_of_text(&one_line(attribute(element, name).unwrap_or_default())), MAX_VALUE_CHARS)
}

/// Also tells whether anything was left out, to fit `room` or a count.
pub fn of(page: &WebPage, max_json_ld: usize, room: Room) -> (Meta, bool) {
    let tags: Vec<MetaTag> = page
        .dom
        .select(selector!("meta[content]"))
        .flat_map(|meta| {
            ["property", "name"]
                .map(|key| MetaTag { name: value(meta, key).to_lowercase(), content: value(meta, "content") })
        })
        .collect();
    let named = |wanted: &str| tags.iter().find(|tag| tag.name == wanted).map_or("", |tag| &tag.content);
    let prefixed = |prefixes: &'static [&str]| {
        tags.iter().filter(move |tag| prefixes.iter().any(|prefix| tag.name.starts_with(prefix))).cloned()
    };
    let links: Vec<_> = page
        .dom
        .select(selector!("link[rel][href]"))
        .filter_map(|link| Some((link, page.resolve(attribute(link, "href")?)?, value(link, "rel").to_lowercase())))
        .collect();
    let related = |test: fn(&str) -> bool| links.iter().filter(move |(_, _, rel)| rel.split(' ').any(test)).cloned();
    let alternates =
        related(|rel| rel == "alternate").map(|(link, url, _)| Alternate { hreflang: value(link, "hreflang"), url });
    let feeds = related(|rel| rel == "alternate").map(|(link, url, _)| FeedLink {
        r#type: value(link, "type"),
        title: value(link, "title"),
        url,
    });
    let is_feed = |link: &FeedLink| {
        ["rss", "atom", "feed+json", "rdf"].iter().any(|kind| link.r#type.to_lowercase().contains(kind))
    };
    let icons = related(|rel| rel.contains("icon")).map(|(link, url, rel)| Icon {
        rel,
        sizes: value(link, "sizes"),
        r#type: value(link, "type"),
        url,
    });
    let scripts = page
        .dom
        .select(selector!("script[type]"))
        .filter(|script| value(*script, "type").to_lowercase().starts_with("application/ld+json"));
    let blocks: Vec<JsonLd> =
        scripts.zip(1..).map(|(script, index)| json_ld(&script.text().collect::<String>(), index)).collect();
    let mut space = Space { room: Room(room.0.saturating_sub(budget::size(&Meta::default()))), is_cut: false };
    let meta = Meta {
        charset: space.text(&page.charset),
        lang: space.text(&page.lang()),
        title: space.text(&page.title()),
        canonical: space
            .text(&related(|rel| rel == "canonical").next().map(|(_, url, _)| url.to_string()).unwrap_or_default()),
        robots: space.text(named("robots")),
        author: space.text(named("author")),
        description: space.text(named("description")),
        feeds: space.distinct(feeds.filter(is_feed), MAX_ENTRIES),
        open_graph: space.distinct(prefixed(&["og:", "article:"]), MAX_ENTRIES),
        twitter: space.distinct(prefixed(&["twitter:"]), MAX_ENTRIES),
        alternates: space.distinct(alternates.filter(|link| !link.hreflang.is_empty()), MAX_ENTRIES),
        icons: space.distinct(icons, MAX_ENTRIES),
        json_ld_count: blocks.len(),
        json_ld_invalid: blocks.iter().filter(|block| !block.valid).count(),
        json_ld: space.distinct(blocks.into_iter(), max_json_ld),
    };
    (meta, space.is_cut)
}

fn json_ld(source: &str, index: usize) -> JsonLd {
    let (data, mut types) = (serde_json::from_str::<Value>(source), Vec::new());
    data.iter().for_each(|data| collect_types(data, &mut types));
    let json = data.as_ref().ok().map(|data| abridge(&secrets::out_of_text(&data.to_string()), 4 * MAX_VALUE_CHARS));
    JsonLd { index, valid: data.is_ok(), types, json, error: data.err().map(|error| error.to_string()) }
}

/// The types of the top-level things, those in a `@graph` included.
fn collect_types(data: &Value, types: &mut Vec<String>) {
    match data {
        Value::String(name) if types.len() < MAX_ENTRIES && !types.contains(name) => {
            types.push(abridge(&one_line(name), 100))
        }
        Value::Array(items) => items.iter().for_each(|item| collect_types(item, types)),
        Value::Object(fields) => {
            ["@type", "@graph"].iter().filter_map(|key| fields.get(*key)).for_each(|inner| collect_types(inner, types))
        }
        _ => {}
    }
}
