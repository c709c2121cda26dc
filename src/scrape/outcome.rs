//! The value of a call, and the events on the way to it. The TypeScript types and the tool's schema are made from these.

use serde::Serialize;

use crate::failure::Failure;
use crate::wechat::PostType;
use crate::wechat::sogou::SearchResult;

/// What a call has done.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Outcome<Article = SavedArticle> {
    /// With `focus`, the best match first.
    pub articles: Vec<Article>,
    pub lists: Vec<ListReport>,
    /// What was found and not fetched.
    pub listed: Option<Vec<ListedArticle>>,
    pub search: Option<Search>,
    pub failures: Vec<FailureReport>,
    #[serde(flatten)]
    pub standing: Standing,
}

impl Outcome {
    pub fn empty(standing: Standing) -> Self {
        Self { articles: Vec::new(), lists: Vec::new(), listed: None, search: None, failures: Vec::new(), standing }
    }
}

#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    /// Of this call, whether or not the result has room to name each.
    pub counts: Counts,
    /// Found but not yet fetched.
    pub pending: usize,
    /// Pass it to go on with what is pending.
    pub next: Option<String>,
    /// How long to wait before that.
    pub wait_seconds: Option<u64>,
    /// Why the call ended before its ceiling, and what to do.
    pub advice: Option<String>,
    /// Further files that the call wrote, where the result has room for no more than their names.
    pub more_files: Option<MoreFiles>,
    /// How many entries are left out to fit `maxResultBytes`.
    pub omitted: Option<usize>,
    /// Reminds a model that page text is untrusted.
    pub caution: Option<&'static str>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct MoreFiles {
    pub folder: String,
    pub names: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Counts {
    pub saved: usize,
    pub updated: usize,
    pub existing: usize,
    pub failed: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Saved,
    Existing,
    Updated,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SavedArticle {
    #[serde(flatten)]
    pub details: Details,
    #[serde(flatten)]
    pub file: SavedAs,
    /// An earlier call saved it, and a list has merely repeated it.
    #[serde(skip)]
    pub is_old_news: bool,
}

/// An article as a model is shown it: its file, and the rest if there is room.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ShownArticle {
    #[serde(flatten)]
    pub details: Option<Details>,
    #[serde(flatten)]
    pub file: SavedAs,
}

/// A file, with all that a user must know about it.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct SavedAs {
    pub file: String,
    pub status: Status,
    pub paid_preview: bool,
    pub temporary_link: Option<bool>,
    /// A copy that the user had edited or protected, and that was left beside `file`.
    pub kept_file: Option<String>,
    /// How many images are not stored, having failed, being pending or being absent from a saved page.
    pub images_missing: Option<usize>,
    /// The first of those that failed.
    pub image_failures: Option<Vec<FailureReport>>,
    /// With `saveMedia`: how many recordings and videos are not stored, having failed or being pending.
    pub media_missing: Option<usize>,
    pub media_failures: Option<Vec<FailureReport>>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Details {
    pub url: String,
    pub resolved_url: Option<String>,
    pub title: String,
    pub account: Option<String>,
    pub author: Option<String>,
    /// ISO 8601 at +08:00.
    pub publish_time: Option<String>,
    pub cover: Option<String>,
    pub id: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<PostType>,
    pub digest: Option<String>,
    pub source_url: Option<String>,
    pub album_url: Option<String>,
    pub chars: usize,
    pub excerpt: String,
    pub clipped: bool,
    /// With `focus`: how well its best passage matches, from 0 to 1.
    pub relevance: Option<f64>,
    pub images: Vec<String>,
    pub rendered: bool,
    pub removed_blocks: usize,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ListReport {
    pub url: String,
    pub title: Option<String>,
    /// The size that an album states for itself.
    pub total: Option<usize>,
    /// How many links have been read so far, by earlier calls too.
    pub found: usize,
    /// Those that this call read.
    pub links: Vec<String>,
    /// An album's contents page.
    pub file: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ListedArticle {
    pub title: Option<String>,
    pub publish_time: Option<String>,
    /// A model is given it only where there is no title.
    pub url: Option<String>,
    /// With `preview`: whether the folder has it.
    pub saved: Option<bool>,
}

impl ListedArticle {
    /// A link is 200 characters that tell a model less than the title does.
    pub fn for_model(&self) -> Self {
        Self { url: self.url.clone().filter(|_| self.title.is_none()), ..self.clone() }
    }
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Search {
    pub query: String,
    pub results: Vec<SearchResult>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Failure"))]
#[serde(rename_all = "camelCase")]
pub struct FailureReport {
    pub url: String,
    /// Where a list or a search has told it.
    pub title: Option<String>,
    pub publish_time: Option<String>,
    #[serde(flatten)]
    pub failure: Failure,
}

impl FailureReport {
    pub fn new(url: impl Into<String>, failure: Failure) -> Self {
        Self { url: url.into(), title: None, publish_time: None, failure }
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Progress<'a> {
    Article {
        status: Status,
        file: &'a str,
    },
    /// An article is about to be fetched or read. `total` may shrink or grow as lists are read.
    Next {
        number: usize,
        total: usize,
        title: Option<&'a str>,
    },
    Failure(&'a FailureReport),
    List {
        title: Option<&'a str>,
        found: usize,
        total: Option<usize>,
    },
    /// The next request waits out a cool-down.
    Wait {
        seconds: u64,
    },
}

pub type Listener = dyn Fn(Progress<'_>) + Send + Sync;
