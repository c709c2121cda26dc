//! Searching, listing and reading the saved articles.

use futures_util::{StreamExt, stream};
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::export::Exported;
use super::paths;
use super::selection::{Criteria, Query, Selection};
use super::shelf::Shelf;
use super::words::{self, Word};
use crate::archive::record::{Glance, text_of};
use crate::archive::store::Store;
use crate::budget::{Room, UNTRUSTED};
use crate::failure::Result;
use crate::options;
use crate::options::Rule::Clamped;
use crate::options::UNLIMITED;
use crate::text::{abridge, one_line, prefix};

const READS_AT_ONCE: usize = 16;

options! {
    pub struct Arguments {
        criteria: Criteria;
        /// Most articles to list
        limit: usize = 10, Clamped(1, UNLIMITED);
        /// Articles to skip; with file, characters
        offset: usize, Clamped(0, UNLIMITED);
        /// Path of a saved article to read, instead of searching
        file: Option<String>;
    }
}

options! {
    /// Those of `wechat_library`, which also exports.
    pub struct ToolArguments {
        find: Arguments;
        /// Instead, put all that match into this .epub, .html, .docx, .pdf or .csv file in the folder
        export: Option<String>;
        /// Let export replace that file
        overwrite: bool;
    }
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Found {
    /// How many articles match.
    pub total: usize,
    /// The best match first; without words, the newest.
    pub articles: Vec<Hit>,
    /// With `file`: the length of its whole text.
    pub chars: Option<usize>,
    /// Pass it as `offset` for what follows.
    pub next_offset: Option<usize>,
    pub advice: Option<String>,
    /// With `export`.
    pub exported: Option<Exported>,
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
    let query = Query::new(&arguments.criteria)?.among(Vec::new());
    let Selection { found, advice, .. } = query.select(store, shelf, cancel, |path, _| Some(path.to_owned())).await?;
    let mut result = Found { total: found.len(), advice, ..frame };
    let page: Vec<String> =
        found.into_iter().skip(arguments.offset).take(arguments.limit).map(|ranked| ranked.item).collect();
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
