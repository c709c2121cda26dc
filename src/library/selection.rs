//! Which saved articles a search or an export is about.

use std::collections::HashSet;
use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use super::shelf::{Shelf, Survey};
use super::words::{self, MAX_QUERY_CHARS, Word};
use crate::archive::contents::linked_path;
use crate::archive::record::Glance;
use crate::archive::store::Store;
use crate::failure::Result;
use crate::options;
use crate::options::Rule::Checked;
use crate::text::comparable;
use crate::wechat::dates::{self, DateRange};
use crate::wechat::link::Link;

/// The length of a usual article, against which a longer one's matches count for less.
const USUAL_BYTES: f64 = 8000.0;

pub fn few_words(query: &str) -> Option<String> {
    (query.chars().count() > MAX_QUERY_CHARS)
        .then(|| format!("is over {MAX_QUERY_CHARS} characters. Search for a few keywords"))
}

options! {
    pub struct Criteria {
        /// Words that must all occur, separated by spaces
        words: Option<String>, Checked(few_words);
        /// Only accounts whose name has this in it
        account: Option<String>;
        /// Only this album, by its title or link
        album: Option<String>;
        /// Only articles from this Beijing day on: 2024-03-05, 2024-03 or 2024
        since: Option<String>;
        /// Only articles up to and including this day
        until: Option<String>;
    }
}

pub struct Query {
    pub words: Vec<Word>,
    account: Option<String>,
    /// Part of a title, or the key of a link.
    album: Option<String>,
    dates: DateRange,
    /// Empty for all.
    paths: HashSet<String>,
}

pub struct Ranked<T> {
    pub item: T,
    score: f64,
    seconds: Option<i64>,
    path: String,
    album: Option<String>,
}

enum Seen<T> {
    Article(Ranked<T>),
    /// The contents page of an album that was asked for. An article may be in several, and its file names only one.
    Album {
        title: String,
        paths: Vec<String>,
    },
}

pub struct Selection<T> {
    /// The best match first, and among equals the newest.
    pub found: Vec<Ranked<T>>,
    /// The title of the album, if just one was asked for.
    pub album: Option<String>,
    pub advice: Option<String>,
}

impl Query {
    pub fn new(criteria: &Criteria) -> Result<Self> {
        let album = |typed: &str| {
            Link::parse(typed)
                .ok()
                .filter(|_| typed.contains("://"))
                .map_or_else(|| comparable(typed), |link| link.key())
        };
        Ok(Self {
            words: words::parse(criteria.words.as_deref().unwrap_or_default())?,
            account: criteria.account.as_deref().map(|name| comparable(name.trim())),
            album: criteria.album.as_deref().map(str::trim).map(album),
            dates: DateRange::parse(criteria.since.as_deref(), criteria.until.as_deref())?,
            paths: HashSet::new(),
        })
    }

    pub fn among(self, paths: Vec<String>) -> Arc<Self> {
        Arc::new(Self { paths: paths.into_iter().collect(), ..self })
    }

    fn examine<T>(&self, path: &str, text: &str, item: fn(&str, &str) -> Option<T>) -> Option<Seen<T>> {
        let file = (self.album.is_some() || self.words.iter().all(|word| word.may_be_in(text)))
            .then(|| Glance::at(text))??;
        let is_asked_for = |title: &String| self.album.as_ref().is_some_and(|album| comparable(title).contains(album));
        if file.is_contents_page {
            let is_wanted = is_asked_for(&file.title) || (self.album.is_some() && file.id == self.album);
            return is_wanted.then(|| Seen::Album {
                title: file.title,
                paths: file.body.lines().filter_map(linked_path).collect(),
            });
        }
        let seconds = file.publish_time.as_deref().and_then(dates::of_field);
        let is_of_account =
            |wanted: &String| file.account.as_ref().is_some_and(|name| comparable(name).contains(wanted));
        let is_named = self.paths.is_empty() || self.paths.contains(path);
        if !is_named || !self.dates.admits(seconds) || !self.account.as_ref().is_none_or(is_of_account) {
            return None;
        }
        let damping = 0.5 + 0.7 * file.body.len() as f64 / USUAL_BYTES;
        let weight = |word: &Word| {
            let (in_title, in_head, in_body) =
                (word.count(&file.title), word.count(&file.head), word.count(file.body) as f64);
            let weight = 2.0 * in_title.min(1) as f64 + 0.3 * in_head.min(1) as f64 + in_body / (in_body + damping);
            (weight > 0.0).then_some(weight)
        };
        let score = self.words.iter().map(weight).sum::<Option<f64>>()?;
        let album = file.album.filter(is_asked_for);
        Some(Seen::Article(Ranked { item: item(path, text)?, score, seconds, path: path.to_owned(), album }))
    }

    /// `item` makes what the caller needs of a matching file, from its path and its text.
    pub async fn select<T: Send + 'static>(
        self: &Arc<Self>,
        store: &dyn Store,
        shelf: &Shelf,
        cancel: &CancellationToken,
        item: fn(&str, &str) -> Option<T>,
    ) -> Result<Selection<T>> {
        let query = Arc::clone(self);
        let Survey { found: seen, unreadable } =
            shelf.survey(store, cancel, move |path, text| query.examine(path, text, item)).await?;
        let (mut found, mut albums) = (Vec::new(), Vec::new());
        for one in seen {
            match one {
                Seen::Article(article) => found.push(article),
                Seen::Album { title, paths } => albums.push((title, paths)),
            }
        }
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
        let album = self.album.as_ref().and_then(|wanted| keep_album(&mut found, &albums, wanted));
        found.sort_unstable_by(|a, b| {
            b.score.total_cmp(&a.score).then(b.seconds.cmp(&a.seconds)).then_with(|| a.path.cmp(&b.path))
        });
        Ok(Selection { found, album, advice })
    }
}

/// A whole title means that album alone, though others have it in theirs. Gives the title if one is left.
fn keep_album<T>(found: &mut Vec<Ranked<T>>, pages: &[(String, Vec<String>)], wanted: &str) -> Option<String> {
    let mut titles: HashSet<String> =
        pages.iter().map(|(title, _)| title.clone()).chain(found.iter().filter_map(|one| one.album.clone())).collect();
    if titles.iter().any(|title| comparable(title) == wanted) {
        titles.retain(|title| comparable(title) == wanted);
    }
    let listed: HashSet<&String> =
        pages.iter().filter(|(title, _)| titles.contains(title)).flat_map(|(_, paths)| paths).collect();
    found.retain(|one| listed.contains(&one.path) || one.album.as_ref().is_some_and(|title| titles.contains(title)));
    (titles.len() == 1).then(|| titles.into_iter().next())?
}
