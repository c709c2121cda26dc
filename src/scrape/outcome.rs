//! The value of a call, and the events on the way to it.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::failure::Failure;
use crate::wechat::sogou::SearchResult;

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub articles: Vec<Reported>,
    pub lists: Vec<ListReport>,
    pub search: Option<Search>,
    pub failures: Vec<FailureReport>,
    pub pending: usize,
    /// Why the call ended before its ceiling, and what to do.
    pub advice: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Saved,
    Existing,
    Updated,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reported {
    pub url: String,
    pub resolved_url: Option<String>,
    /// From the file's front matter.
    #[serde(flatten)]
    pub facts: Map<String, Value>,
    pub chars: usize,
    pub excerpt: String,
    pub clipped: bool,
    /// With `focus`: how well the article's best passage matches, from 0 to 1.
    pub relevance: Option<f64>,
    pub images: Vec<String>,
    pub image_failures: Option<Vec<FailureReport>>,
    pub rendered: bool,
    pub removed_blocks: u64,
    pub paid_preview: bool,
    pub temporary_link: Option<bool>,
    pub file: String,
    pub status: Status,
    /// An edited copy that was left as it is, beside this one.
    pub kept_file: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct ListReport {
    pub url: String,
    pub title: Option<String>,
    pub total: Option<usize>,
    pub links: Vec<String>,
    /// An album's contents page.
    pub file: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Search {
    pub query: String,
    pub results: Vec<SearchResult>,
}

#[derive(Debug, Clone, Serialize)]
pub struct FailureReport {
    pub url: String,
    #[serde(flatten)]
    pub failure: Failure,
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Progress<'a> {
    Article {
        status: Status,
        file: &'a str,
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
