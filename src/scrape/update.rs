//! `update`: one call on all the lists that a folder follows.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::outcome::{Outcome, Status};
use crate::archive::{Archive, State, scan, sources};
use crate::document::Format;
use crate::failure::Result;
use crate::options;
use crate::wechat::link::Link;

options! {
    pub struct Arguments {
        /// Also fetch again each saved article that has no kept source
        refresh: bool;
        /// Body format
        format: Format;
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Updated {
    /// The lists that had something new.
    pub news: Vec<News>,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct News {
    pub url: String,
    pub title: Option<String>,
    /// Oldest first.
    pub articles: Vec<NewArticle>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct NewArticle {
    pub title: String,
    pub publish_time: Option<String>,
    pub file: String,
}

/// The links of the saved articles that `rebuild` cannot convert.
pub async fn links_without_source(archive: &Archive, format: Format) -> Result<Vec<String>> {
    let (mut lacking, mut complete) = (Vec::new(), HashSet::new());
    for path in archive.paths_where(|_| true).await? {
        let Some(fields) = scan::read(&*archive.store, &path).await?.map(|file| file.record.fields) else { continue };
        let Some(link) = fields.url.as_deref().and_then(|url| Link::parse(url).ok()) else { continue };
        let has_source = match sources::file_name(&fields) {
            Some(name) => archive.store.stat(&State::path(&name)).await?.is_some(),
            None => false,
        };
        let identities = fields.id.iter().cloned().chain([link.key()]);
        match has_source {
            true => complete.extend(identities),
            false if fields.is_of_article() && fields.format == format => {
                lacking.push((identities.collect::<Vec<_>>(), link))
            }
            false => {}
        }
    }
    // An edited file has its fresh copy beside it.
    lacking.retain(|(identities, _)| !identities.iter().any(|identity| complete.contains(identity)));
    Ok(lacking.into_iter().map(|(_, link)| link.url.into()).collect())
}

impl Updated {
    pub fn of(mut outcome: Outcome) -> Self {
        outcome.articles.retain(|article| article.file.status != Status::Existing);
        let saved = outcome.articles.iter().filter(|article| article.file.status == Status::Saved);
        let saved: HashMap<&String, _> = saved.map(|article| (&article.details.url, article)).collect();
        let mut news = Vec::new();
        for list in &mut outcome.lists {
            list.links.retain(|link| saved.contains_key(link));
            let entry = |link| {
                let (details, file) = (&saved[link].details, saved[link].file.file.clone());
                NewArticle { title: details.title.clone(), publish_time: details.publish_time.clone(), file }
            };
            let mut articles: Vec<NewArticle> = list.links.iter().map(entry).collect();
            articles.sort_by(|a, b| a.publish_time.cmp(&b.publish_time));
            news.extend((!articles.is_empty()).then(|| News {
                url: list.url.clone(),
                title: list.title.clone(),
                articles,
            }));
        }
        outcome.standing.next = None;
        Self { news, outcome }
    }
}
