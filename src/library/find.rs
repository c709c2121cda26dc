//! Searching, listing and reading the saved articles.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::paths;
use super::shelf::{Shelf, Survey};
use super::words::{self, MAX_QUERY_CHARS, Word};
use crate::archive::record::{Glance, text_of};
use crate::archive::store::Store;
use crate::budget::{Room, UNTRUSTED};
use crate::failure::Result;
use crate::options;
use crate::options::Rule::{Checked, Clamped};
use crate::options::UNLIMITED;
use crate::text::{abridge, comparable, one_line, prefix};
use crate::wechat::dates::{self, DateRange};

/// The length of a usual article, against which a longer one's matches count for less.
const USUAL_BYTES: f64 = 8000.0;
const READS_AT_ONCE: usize = 16;

pub fn few_words(query: &str) -> Option<String> {
    (query.chars().count() > MAX_QUERY_CHARS)
        .then(|| format!("is over {MAX_QUERY_CHARS} characters. Search for a few keywords"))
}

options! {
    pub struct Arguments {
        /// Words that must all occur, separated by spaces; without any, the newest come first
        words: Option<String>, Checked(few_words);
        /// Only accounts whose name has this in it
        account: Option<String>;
        /// Only articles from this Beijing day on: 2024-03-05, 2024-03 or 2024
        since: Option<String>;
        /// Only articles up to and including this day
        until: Option<String>;
        /// Most articles to list
        limit: usize = 10, Clamped(1, UNLIMITED);
        /// Articles to skip; with file, characters
        offset: usize, Clamped(0, UNLIMITED);
        /// Path of a saved article to read, instead of searching
        file: Option<String>;
    }
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Found {
    /// How many articles match.
    pub total: usize,
    /// The best match first.
    pub articles: Vec<Hit>,
    /// With `file`: the length of its whole text.
    pub chars: Option<usize>,
    /// Pass it as `offset` for what follows.
    pub next_offset: Option<usize>,
    pub advice: Option<String>,
    /// Reminds a model that page text is untrusted.
    pub caution: Option<&'static str>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    pub title: String,
    pub account: Option<String>,
    pub publish_time: Option<String>,
    pub file: String,
    /// The matching sentences; with `file`, the text from `offset` on.
    pub excerpt: String,
}

impl Hit {
    /// The user may have typed anything into the fields.
    fn new(title: &str, account: Option<&str>, publish_time: Option<&str>, file: String) -> Self {
        let line = |text: &str| abridge(&one_line(text), 300);
        Self {
            title: line(title),
            account: account.map(line),
            publish_time: publish_time.map(line),
            file,
            excerpt: String::new(),
        }
    }
}

struct Query {
    words: Vec<Word>,
    account: Option<String>,
    dates: DateRange,
}

struct Ranked {
    score: f64,
    seconds: Option<i64>,
    path: String,
}

impl Query {
    fn rank(&self, path: &str, text: &str) -> Option<Ranked> {
        let file = self.words.iter().all(|word| word.may_be_in(text)).then(|| Glance::at(text))??;
        let seconds =
            file.publish_time.as_deref().and_then(|time| dates::seconds(time).or_else(|| dates::printed(time)));
        let is_of_account =
            |wanted: &String| file.account.as_ref().is_some_and(|name| comparable(name).contains(wanted));
        if file.is_contents_page || !self.dates.admits(seconds) || !self.account.as_ref().is_none_or(is_of_account) {
            return None;
        }
        let damping = 0.5 + 0.7 * file.body.len() as f64 / USUAL_BYTES;
        let weight = |word: &Word| {
            let (in_title, in_head, in_body) =
                (word.count(&file.title), word.count(&file.head), word.count(file.body) as f64);
            let weight = 2.0 * in_title.min(1) as f64 + 0.3 * in_head.min(1) as f64 + in_body / (in_body + damping);
            (weight > 0.0).then_some(weight)
        };
        Some(Ranked { score: self.words.iter().map(weight).sum::<Option<f64>>()?, seconds, path: path.to_owned() })
    }
}

/// `max_bytes` is what a model's result may take.
pub async fn find(
    store: &dyn Store,
    shelf: &Shelf,
    arguments: &Arguments,
    max_bytes: Option<usize>,
    cancel: &CancellationToken,
) -> Result<Found> {
    let frame = Found { caution: max_bytes.map(|_| UNTRUSTED), ..Found::default() };
    let max_bytes = max_bytes.unwrap_or(usize::MAX);
    if let Some(file) = &arguments.file {
        return read_on(store, file, arguments.offset, frame, max_bytes).await;
    }
    let query = Arc::new(Query {
        words: words::parse(arguments.words.as_deref().unwrap_or_default())?,
        account: arguments.account.as_deref().map(|name| comparable(name.trim())),
        dates: DateRange::parse(arguments.since.as_deref(), arguments.until.as_deref())?,
    });
    let asked = Arc::clone(&query);
    let Survey { mut found, unreadable } =
        shelf.survey(store, cancel, move |path, text| asked.rank(path, text)).await?;
    found.sort_unstable_by(|a, b| {
        b.score.total_cmp(&a.score).then(b.seconds.cmp(&a.seconds)).then_with(|| a.path.cmp(&b.path))
    });
    let advice = match unreadable.first() {
        Some(path) => Some(format!(
            "{} file(s) could not be read, such as {}. Check their permissions.",
            unreadable.len(),
            store.display(path)
        )),
        None if found.is_empty() && store.stat("").await?.is_none() => {
            Some(format!("There is no folder {}. Save an article first, or set outputDir.", store.display("")))
        }
        None => None,
    };
    let mut result = Found { total: found.len(), advice, ..frame };
    let page: Vec<String> =
        found.into_iter().skip(arguments.offset).take(arguments.limit).map(|ranked| ranked.path).collect();
    let (mut room, mut end) = (Room::beside(&result, max_bytes), arguments.offset);
    let mut hits = stream::iter(page).map(|path| hit(store, path, &query.words)).buffered(READS_AT_ONCE);
    while let Some(hit) = hits.next().await.filter(|_| !cancel.is_cancelled()) {
        match hit {
            Some(hit) if room.take(crate::budget::size(&hit)) => result.articles.push(hit),
            Some(hit) if result.articles.is_empty() => result.articles.push(Hit { excerpt: String::new(), ..hit }),
            Some(_) => break,
            None => {}
        }
        end += 1;
    }
    Ok(Found { next_offset: (end < result.total).then_some(end), ..result })
}

/// None if the file has gone meanwhile.
async fn hit(store: &dyn Store, path: String, words: &[Word]) -> Option<Hit> {
    let bytes = store.read(&path).await.ok()??.bytes;
    let text = text_of(&bytes);
    let Glance { title, account, publish_time, body, .. } = Glance::at(&text)?;
    let hit = Hit::new(&title, account.as_deref(), publish_time.as_deref(), store.display(&path));
    Some(Hit { excerpt: words::excerpt(body, words), ..hit })
}

/// Offsets count the text as excerpts show it, so a clipped one is read on from its length.
async fn read_on(store: &dyn Store, typed: &str, offset: usize, frame: Found, max_bytes: usize) -> Result<Found> {
    let file = paths::saved_file(store, typed).await?;
    let (fields, text) = (&file.record.fields, file.record.with_image_marks());
    let hit =
        Hit::new(&fields.title, fields.account.as_deref(), fields.publish_time.as_deref(), store.display(&file.path));
    let mut result = Found { total: 1, articles: vec![hit], chars: Some(text.chars().count()), ..frame };
    let rest = &text[prefix(&text, offset).len()..];
    let shown = Room::beside(&result, max_bytes).cut(rest, usize::MAX);
    result.next_offset = (shown.len() < rest.len()).then(|| offset + shown.chars().count());
    shown.clone_into(&mut result.articles[0].excerpt);
    Ok(result)
}
