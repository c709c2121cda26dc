//! RSS, Atom and JSON Feed, as real sites serve them.

mod json;
mod xml;

use serde::Serialize;
use url::Url;

use crate::document::html::{self, Standard, web_address};
use crate::document::plain;
use crate::failure::{Code, Failure, Result};
use crate::text::{abridge, decode, non_empty, one_line};
use crate::{secrets, selector};

const MAX_SUMMARY_CHARS: usize = 500;

/// A text as the feed gives it.
#[derive(Debug, Clone, Default)]
struct Written {
    source: String,
    is_markup: bool,
}

#[derive(Debug, Default)]
pub struct Item {
    title: Written,
    link: Option<String>,
    id: Option<String>,
    published: Option<String>,
    updated: Option<String>,
    author: Option<String>,
    summary: Written,
    content: Written,
}

#[derive(Debug, Default)]
pub struct Feed {
    /// The feed's own title and author.
    head: Item,
    pub items: Vec<Item>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "FeedEntry"))]
pub struct Entry {
    pub title: String,
    pub url: String,
    /// As the feed wrote it: many give no time zone, and we do not guess one.
    pub published: Option<String>,
    pub author: Option<String>,
    pub summary: Option<String>,
    pub content: Option<String>,
}

pub fn read(bytes: &[u8], content_type: Option<&str>) -> Result<Feed> {
    let text = decode(bytes, content_type).0;
    if text.trim_start().starts_with('{') { json::read(&text) } else { xml::read(&text) }.ok_or_else(|| {
        Failure::new(
            Code::Unrecognised,
            "This is not a readable RSS, Atom or JSON feed. web_meta lists the feeds that a page has.",
        )
    })
}

fn line(text: &str, max_chars: usize) -> Option<String> {
    non_empty(abridge(&one_line(text), max_chars))
}

impl Item {
    pub fn title(&self) -> String {
        self.title.as_title()
    }

    /// Its link, and its id if that is an address too.
    pub fn addresses(&self, feed: Option<&Url>) -> impl Iterator<Item = Url> {
        let address = |text: &Option<String>, base| web_address(text.as_ref()?.trim(), base);
        address(&self.link, feed).into_iter().chain(address(&self.id, None))
    }

    pub fn time(&self) -> Option<String> {
        self.published.iter().chain(&self.updated).find_map(|time| line(time, 60))
    }
}

impl Feed {
    pub fn title(&self) -> String {
        self.head.title()
    }

    /// `url` is the feed's own.
    pub fn entry(&self, item: &Item, url: &Url, with_content: bool) -> Entry {
        let summary = item.summary.shown();
        Entry {
            title: item.title(),
            url: item.addresses(Some(url)).next().map(Into::into).unwrap_or_default(),
            published: item.time(),
            author: item.author.iter().chain(&self.head.author).find_map(|name| line(name, 100)),
            content: with_content.then(|| item.content.shown().or_else(|| summary.clone())).flatten(),
            summary: summary.or_else(|| item.content.shown()).and_then(|summary| line(&summary, MAX_SUMMARY_CHARS)),
        }
    }
}

impl Written {
    fn shown(&self) -> Option<String> {
        if !self.is_markup {
            let lines: Vec<String> = self.source.trim().lines().map(one_line).collect();
            return non_empty(secrets::out_of_text(&lines.join("\n")).into_owned());
        }
        let dom = html::parse(&self.source).ok()?;
        let body = dom.select(selector!("body")).next()?;
        // A feed may carry a page's own wrapper, which stays hidden until that page's scripts have run.
        let wrapper = body.child_elements().next().filter(|first| {
            first.value().name() == "div"
                && first.text().map(str::trim).collect::<String>() == body.text().map(str::trim).collect::<String>()
        });
        non_empty(plain::write(&html::read(wrapper.unwrap_or(body), None, &Standard::in_language_of(&self.source))))
    }

    /// A title is text unless it has an end tag: `Vec<T>` must keep its brackets.
    fn as_title(&self) -> String {
        let plain = match self.is_markup {
            true if !self.source.contains("</") => htmlize::unescape_attribute(&self.source).into_owned(),
            _ => self.shown().unwrap_or_default(),
        };
        abridge(&one_line(&plain), 300)
    }
}
