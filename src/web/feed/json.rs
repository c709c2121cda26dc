//! JSON Feed 1.0 and 1.1.

use serde_json::Value;

use super::{Feed, Item, Written};

pub fn read(text: &str) -> Option<Feed> {
    let feed: Value = serde_json::from_str(text).ok()?;
    Some(Feed { items: feed["items"].as_array()?.iter().map(item).collect(), head: item(&feed) })
}

fn item(fields: &Value) -> Item {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let written = |key: &str, is_markup| text(&fields[key]).map(|source| Written { source, is_markup });
    Item {
        title: written("title", false).unwrap_or_default(),
        link: text(&fields["url"]).or_else(|| text(&fields["external_url"])),
        id: text(&fields["id"]),
        published: text(&fields["date_published"]),
        updated: text(&fields["date_modified"]),
        author: text(&fields["authors"][0]["name"]).or_else(|| text(&fields["author"]["name"])),
        summary: written("summary", false).unwrap_or_default(),
        content: written("content_html", true).or_else(|| written("content_text", false)).unwrap_or_default(),
    }
}
