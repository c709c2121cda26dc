//! Searching through Sogou, and resolving its result links.

use url::Url;

use super::classify;
use super::miss::Miss;
use super::session::{Session, check_status};
use crate::net::sites::Site;
use crate::net::{Purpose, Request, shown};
use crate::wechat::link::{Link, parameter};
use crate::wechat::sogou::{self, ResultsPage};

/// `number` counts from 1.
pub async fn results(session: &Session<'_>, query: &str, number: usize) -> Result<ResultsPage, Miss> {
    let url = sogou::search_address(query, number);
    session.attempt(&url, results_at(session, &url)).await
}

async fn results_at(session: &Session<'_>, url: &Url) -> Result<ResultsPage, Miss> {
    let home = url.join("/").ok();
    let asking = async {
        Ok(session.send(Request { referer: home.as_ref(), ..Request::new(url.clone(), Purpose::Page) }).await?.into())
    };
    let response = session.fetcher.responses.join(&format!("search {url}"), asking).await?;
    check_status(&response)?;
    let page = classify::read(response, sogou::read_results).await?;
    session.fetcher.client.log.line(format_args!("{} is a page of {} results", shown(url), page.results.len()));
    Ok(page)
}

/// The article behind a result. Sogou wants the cookies that its results page set, and that page as Referer.
pub(super) async fn resolve(session: &Session<'_>, link: &Link) -> Result<Link, Miss> {
    let query = parameter(&link.url, "query");
    let results = sogou::search_address(query.as_deref().unwrap_or_default(), 1);
    if query.is_some() && session.fetcher.client.cookies_for(&link.url, "").0.is_empty() {
        results_at(session, &results).await?;
    }
    let follows = |url: &Url| Site::of(url).name == "Sogou";
    let response = session
        .send(Request { referer: Some(&results), follows, ..Request::new(link.url.clone(), Purpose::Page) })
        .await?;
    match response.location() {
        Some(target) => Ok(sogou::article_target(target.as_str())?),
        None => {
            check_status(&response)?;
            classify::read(response.into(), |bytes, _| sogou::read_target(bytes)).await
        }
    }
}
