//! Searching through Sogou, and resolving its result links.

use std::collections::HashSet;

use super::call::Call;
use super::outcome::Search;
use super::saver::Origin;
use crate::archive::listing_key;
use crate::failure::{Code, Failure, Result};
use crate::net::{Purpose, Request};
use crate::wechat::link::{Link, parameter};
use crate::wechat::sogou::{self, ResultsPage};

/// Sogou shows a visitor 100 results.
const MAX_PAGES: usize = 10;
const MAX_QUERY_CHARS: usize = 200;

impl Call<'_> {
    pub async fn search(&mut self, query: &str) {
        let settings = &self.scraper.settings;
        let (mut results, mut seen, mut has_answer) = (Vec::new(), HashSet::new(), false);
        for number in 1..=MAX_PAGES {
            let page = match self.results_page(query, number).await {
                Ok(page) => page,
                Err(failure) => {
                    let url = sogou::search_address(crate::text::prefix(query, MAX_QUERY_CHARS), number);
                    self.stand_down(&failure, &url);
                    self.fail(url, failure);
                    break;
                }
            };
            has_answer = true;
            let new: Vec<_> = page
                .results
                .into_iter()
                .filter(|result| seen.insert((result.title.clone(), result.account.clone(), result.seconds)))
                .collect();
            let goes_on = page.has_next && !new.is_empty();
            results.extend(new.into_iter().filter(|result| self.dates.admits(result.seconds)));
            if !goes_on || results.len() >= settings.search_max_results {
                break;
            }
        }
        results.truncate(settings.search_max_results);
        for result in results.iter().take(settings.search_scrape_top) {
            let known_as = result
                .account
                .as_ref()
                .zip(result.publish_time.as_ref())
                .map(|(account, time)| listing_key(account, &result.title, time));
            if let Ok(link) = Link::new(result.url.clone()) {
                self.article(&link, Origin::Searched, known_as).await;
            }
        }
        // A refused search has no results to report, which is not the same as none found.
        self.walked.outcome.search = has_answer.then(|| Search { query: query.to_owned(), results });
    }

    async fn results_page(&self, query: &str, number: usize) -> Result<ResultsPage> {
        if query.chars().count() > MAX_QUERY_CHARS {
            return Err(Failure::new(
                Code::BadArgument,
                format!("The query is over {MAX_QUERY_CHARS} characters. Search for a few keywords."),
            ));
        }
        let home = sogou::search_address(query, 1).join("/").ok();
        let response = self
            .request(Request {
                referer: home.as_ref(),
                ..Request::new(sogou::search_address(query, number), Purpose::Page)
            })
            .await?
            .success()?;
        crate::off_thread(move || sogou::read_results(&response.body, &response.url)).await
    }

    /// The article behind a result. Sogou wants the cookies that its results page set, and that page as Referer.
    pub async fn resolve(&mut self, link: &Link) -> Result<Link> {
        let query = parameter(&link.url, "query");
        let results = sogou::search_address(query.as_deref().unwrap_or_default(), 1);
        let resolved = async {
            if let Some(query) = query.filter(|_| !self.scraper.client.has_cookies_for(&link.url)) {
                self.results_page(&query, 1).await?;
            }
            let follows = |url: &url::Url| url.host_str().is_some_and(|host| host.ends_with(".sogou.com"));
            let response = self
                .request(Request { referer: Some(&results), follows, ..Request::new(link.url.clone(), Purpose::Page) })
                .await?;
            match response.location() {
                Some(target) => sogou::article_target(target.as_str()),
                None => crate::off_thread(move || sogou::read_target(&response.success()?.body)).await,
            }
        };
        resolved.await.inspect_err(|failure| self.stand_down(failure, &link.url))
    }
}
