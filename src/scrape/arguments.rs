//! What one call is asked to do.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::document::Format;
use crate::failure::{Failure, Result};
use crate::library::selection::few_words;
use crate::options;
use crate::options::Rule::{Checked, NotForModels};
use crate::text::{comparable, fingerprint, non_empty};
use crate::wechat::dates::DateRange;
use crate::wechat::link::{Link, bad_link};
use crate::wechat::paste;

options! {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    pub struct Arguments {
        /// Link to an article, an album, a page that lists articles, or a search result
        url: Option<String>;
        /// Several such links
        urls: Vec<String>;
        /// Paths of saved pages, or of folders of them
        pages: Vec<String>, NotForModels;
        /// Keywords to search for through Sogou, instead of a link
        query: Option<String>, Checked(few_words);
        /// The last result's next, to go on with what is pending
        next: Option<String>;
        /// Only save; report counts, failures and new paths
        brief: bool;
        /// Only list titles and dates, and which are saved
        preview: bool;
        /// Only list items and search results whose title has one of these words
        r#match: Option<String>;
        /// Only list items from this Beijing day on: 2024-03-05, 2024-03 or 2024
        since: Option<String>;
        /// Only list items up to and including this day
        until: Option<String>;
        /// Keywords; excerpts then hold only the matching sentences of each article
        focus: Option<String>;
        /// Treat each link as a list, and save the articles it links to
        list: bool;
        /// Body format
        format: Format;
        /// List image links in the result; on unless focus is given
        include_images: Option<bool>;
        /// Fetch again even if already saved
        refresh: bool;
    }
}

/// The links in what was pasted.
pub struct Named {
    pub links: Vec<Link>,
    /// What held none that can be used, in a form that is fit to be echoed.
    pub rejected: Vec<(String, Failure)>,
}

impl Arguments {
    fn texts(&self) -> impl Iterator<Item = &String> {
        self.url.iter().chain(&self.urls).filter(|text| !text.trim().is_empty())
    }

    pub fn as_given(&self) -> options::Given {
        serde_json::from_value(serde_json::json!(self)).unwrap_or_default()
    }

    pub fn choice(&self) -> Choice {
        Choice { since: self.since.clone(), until: self.until.clone(), r#match: self.r#match.clone() }
    }

    pub fn names_articles(&self) -> bool {
        self.texts().next().is_some() || !self.pages.is_empty()
    }

    pub fn named(&self) -> Named {
        let (mut links, mut rejected) = (Vec::new(), Vec::new());
        for text in self.texts() {
            let found = paste::find_links(text);
            if found.is_empty() {
                rejected.push((paste::echo(text), bad_link("There is no http or https link in this")));
            }
            for address in found {
                match Link::parse(&address) {
                    Ok(link) => links.push(link),
                    Err(failure) => rejected.push((paste::echo(&address), failure)),
                }
            }
        }
        // Of two spellings of one link, the one that has its chksm is the one to ask for.
        let complete: HashSet<String> = links.iter().filter(|link| !link.lacks_chksm()).map(Link::key).collect();
        links.retain(|link| !link.lacks_chksm() || !complete.contains(&link.key()));
        Named { links, rejected }
    }

    /// The same call with clean links, which may be stored.
    pub fn cleaned(&self, named: &Named) -> Self {
        Self {
            url: None,
            urls: named.links.iter().map(|link| link.url.to_string()).collect(),
            next: None,
            ..self.clone()
        }
    }

    /// The same for all the calls that go on with one job, however much each asks to be shown.
    pub fn job(&self, named: &Named) -> String {
        let keys = named.links.iter().map(Link::key).collect();
        let job = Self { urls: keys, brief: false, include_images: None, ..self.cleaned(named) };
        fingerprint(serde_json::to_string(&job).unwrap_or_default())[..12].to_owned()
    }
}

/// Which list items and search results a call wants.
pub struct Selection {
    dates: DateRange,
    words: Vec<String>,
}

/// A selection as it is typed, and stored.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub since: Option<String>,
    pub until: Option<String>,
    pub r#match: Option<String>,
}

impl Selection {
    pub fn of(choice: &Choice) -> Result<Self> {
        let words = comparable(choice.r#match.as_deref().unwrap_or_default());
        let words = words.split(|c: char| c.is_whitespace() || ",;、|\"“”".contains(c)).filter(|word| !word.is_empty());
        Ok(Self {
            dates: DateRange::parse(choice.since.as_deref(), choice.until.as_deref())?,
            words: words.map(str::to_owned).collect(),
        })
    }

    /// The same selection, with days in place of words such as `today`.
    pub fn choice(&self) -> Choice {
        let [since, until] = self.dates.days();
        Choice { since, until, r#match: non_empty(self.words.join(" ")) }
    }

    /// An item with no title, or no date, cannot be ruled out by it.
    pub fn admits(&self, title: &str, seconds: Option<i64>) -> bool {
        let has_word = || {
            let title = comparable(title);
            self.words.iter().any(|word| title.contains(word))
        };
        self.dates.admits(seconds) && (self.words.is_empty() || title.is_empty() || has_word())
    }
}
