//! Pages through a search until it has enough results.

use serde::{Deserialize, Serialize};

use super::arguments::Selection;
use crate::fetch::{self, Miss, Session};
use crate::wechat::sogou::SearchResult;

/// Sogou shows a visitor 100 results.
const MAX_PAGES: usize = 10;

/// As much of a search as has been read.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Searching {
    /// Those that the call wants, in Sogou's order.
    pub results: Vec<SearchResult>,
    /// How many of them have been in a result.
    pub reported: usize,
    pub pages: usize,
    pub has_ended: bool,
    /// The title, account and time of every result so far.
    seen: Vec<(String, Option<String>, Option<String>)>,
}

impl Searching {
    pub async fn read_on(
        &mut self,
        session: &Session<'_>,
        query: &str,
        selection: &Selection,
        wanted: usize,
    ) -> Result<(), Miss> {
        while !self.has_ended {
            let page = fetch::search::results(session, query, self.pages + 1).await?;
            let before = self.seen.len();
            for result in page.results {
                let identity = (result.title.clone(), result.account.clone(), result.publish_time.clone());
                if !self.seen.contains(&identity) {
                    self.seen.push(identity);
                    self.results.extend(selection.admits(&result.title, result.seconds()).then_some(result));
                }
            }
            self.results.truncate(wanted);
            self.pages += 1;
            self.has_ended =
                !page.has_next || self.seen.len() == before || self.results.len() == wanted || self.pages == MAX_PAGES;
        }
        Ok(())
    }
}
