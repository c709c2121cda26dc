//! What a page says about itself.

use std::collections::HashSet;

use scraper::ElementRef;
use serde::Serialize;
use serde_json::{Value, json};

use super::{MAX_VALUE_CHARS, WebPage};
use crate::document::html::attribute;
use crate::selector;
use crate::text::{abridge, one_line};

const MAX_ENTRIES: usize = 100;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Meta {
    title: String,
    description: String,
    canonical: String,
    lang: String,
    charset: String,
    robots: String,
    author: String,
    open_graph: Vec<Value>,
    twitter: Vec<Value>,
    alternates: Vec<Value>,
    feeds: Vec<Value>,
    icons: Vec<Value>,
    json_ld: Vec<Value>,
    json_ld_count: usize,
    json_ld_invalid: usize,
    pub truncated: bool,
}

fn value(element: ElementRef<'_>, name: &str) -> String {
    abridge(&one_line(attribute(element, name).unwrap_or_default()), MAX_VALUE_CHARS)
}

pub fn of(page: &WebPage, max_json_ld: usize) -> Meta {
    let metas: Vec<(String, String)> = page
        .dom
        .select(selector!("meta[content]"))
        .flat_map(|meta| ["property", "name"].map(|key| (value(meta, key).to_lowercase(), value(meta, "content"))))
        .collect();
    let named = |wanted: &str| {
        metas.iter().find(|(name, _)| name == wanted).map(|(_, content)| content.clone()).unwrap_or_default()
    };
    let links: Vec<_> = page
        .dom
        .select(selector!("link[rel][href]"))
        .filter_map(|link| Some((link, page.resolve(attribute(link, "href")?)?, value(link, "rel").to_lowercase())))
        .collect();
    let related = |test: fn(&str) -> bool| links.iter().filter(move |(_, _, rel)| rel.split(' ').any(test));
    let mut truncated = false;
    let mut distinct = |entries: &mut dyn Iterator<Item = Value>| {
        let mut seen = HashSet::new();
        let mut kept: Vec<Value> =
            entries.filter(|entry| seen.insert(entry.to_string())).take(MAX_ENTRIES + 1).collect();
        truncated |= kept.len() > MAX_ENTRIES;
        kept.truncate(MAX_ENTRIES);
        kept
    };
    let pairs = |prefixes: &'static [&str]| {
        metas
            .iter()
            .filter(move |(name, _)| prefixes.iter().any(|prefix| name.starts_with(prefix)))
            .map(|(name, content)| json!({ "name": name, "content": content }))
    };
    let is_feed = |link: ElementRef<'_>| {
        ["rss", "atom", "feed+json", "rdf"].iter().any(|kind| value(link, "type").to_lowercase().contains(kind))
    };
    let scripts = page
        .dom
        .select(selector!("script[type]"))
        .filter(|script| value(*script, "type").to_lowercase().starts_with("application/ld+json"));
    let blocks: Vec<Value> =
        scripts.zip(1..).map(|(script, index)| json_ld(&script.text().collect::<String>(), index)).collect();
    Meta {
        title: page.title(),
        description: named("description"),
        canonical: related(|rel| rel == "canonical").next().map(|(_, url, _)| url.to_string()).unwrap_or_default(),
        lang: page.lang(),
        charset: page.charset.clone(),
        robots: named("robots"),
        author: named("author"),
        open_graph: distinct(&mut pairs(&["og:", "article:"])),
        twitter: distinct(&mut pairs(&["twitter:"])),
        alternates: distinct(&mut related(|rel| rel == "alternate").filter(|(link, ..)| attribute(*link, "hreflang").is_some()).map(|(link, url, _)| json!({ "hreflang": value(*link, "hreflang"), "url": url }))),
        feeds: distinct(&mut related(|rel| rel == "alternate").filter(|(link, ..)| is_feed(*link)).map(|(link, url, _)| json!({ "type": value(*link, "type"), "title": value(*link, "title"), "url": url }))),
        icons: distinct(&mut related(|rel| rel.contains("icon")).map(|(link, url, rel)| json!({ "rel": rel, "sizes": value(*link, "sizes"), "type": value(*link, "type"), "url": url }))),
        json_ld_count: blocks.len(),
        json_ld_invalid: blocks.iter().filter(|block| block["valid"] == false).count(),
        truncated: truncated || blocks.len() > max_json_ld,
        json_ld: blocks.into_iter().take(max_json_ld).collect(),
    }
}

fn json_ld(source: &str, index: usize) -> Value {
    match serde_json::from_str(source) {
        Ok(data) => {
            let mut types = Vec::new();
            collect_types(&data, &mut types);
            json!({ "index": index, "valid": true, "types": types, "json": abridge(&data.to_string(), 4 * MAX_VALUE_CHARS) })
        }
        Err(error) => json!({ "index": index, "valid": false, "types": [], "error": error.to_string() }),
    }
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
