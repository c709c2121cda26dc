//! Sogou's search of WeChat articles.

use scraper::{ElementRef, Html};
use serde::{Deserialize, Serialize};
use url::Url;

use super::dates;
use super::link::{Kind, Link, SOGOU_HOST};
use crate::document::html::{self, attribute, line_of, web_address};
use crate::failure::{Code, Failure, Result};
use crate::text::{abridge, decode, non_empty};
use crate::{regex, selector};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct SearchResult {
    pub title: String,
    pub account: Option<String>,
    pub snippet: Option<String>,
    pub publish_time: Option<String>,
    /// Only the older layout tells; absent means unknown.
    pub verified: Option<bool>,
    pub url: Url,
    /// With `preview`: whether the folder has the article.
    pub saved: Option<bool>,
}

impl SearchResult {
    pub fn seconds(&self) -> Option<i64> {
        dates::seconds(self.publish_time.as_ref()?)
    }
}

#[derive(Debug, Clone)]
pub struct ResultsPage {
    pub results: Vec<SearchResult>,
    pub has_next: bool,
}

pub fn search_address(query: &str, page: usize) -> Url {
    let parameters = [("type", "2"), ("query", query), ("page", &page.to_string()), ("ie", "utf8")];
    Url::parse_with_params(&format!("https://{SOGOU_HOST}/weixin"), parameters).expect("a constant address")
}

/// The page shows the visitor's IP address, so none of it is quoted.
pub fn refused() -> Failure {
    Failure::new(
        Code::SearchBlocked,
        "Sogou refused the request and asks for verification; this does not mean that there are no results. Wait some minutes and search again, or use direct links.",
    )
}

pub(super) fn is_refusal(dom: &Html) -> bool {
    dom.select(selector!("#seccodeInput, #seccodeRight, .seccodeRight, link[href*='anti.min.css']")).next().is_some()
}

/// An empty answer is a refusal too.
fn accepted(bytes: &[u8]) -> Result<(String, Html)> {
    let source = decode(bytes, None).0.into_owned();
    let dom = html::parse(&source)?;
    if source.trim().is_empty() || is_refusal(&dom) { Err(refused()) } else { Ok((source, dom)) }
}

pub fn read_results(bytes: &[u8], url: Option<&Url>) -> Result<ResultsPage> {
    let (source, dom) = accepted(bytes)?;
    let results: Vec<_> = dom.select(selector!("ul.news-list > li")).filter_map(|entry| result(entry, url)).collect();
    if results.is_empty()
        && !["noresult_part1_container", "没有找到相关的", "当前只显示100条结果", "news-list"]
            .iter()
            .any(|mark| source.contains(mark))
    {
        return Err(Failure::new(
            Code::Unrecognised,
            "Sogou answered with a page that is neither results nor \"no results\". Try again later, or use direct links.",
        ));
    }
    Ok(ResultsPage { results, has_next: dom.select(selector!("#sogou_next")).next().is_some() })
}

fn result(entry: ElementRef<'_>, base: Option<&Url>) -> Option<SearchResult> {
    let anchor = entry.select(selector!("h3 a")).next()?;
    let link = Link::new(web_address(attribute(anchor, "href")?, base)?)
        .ok()
        .filter(|link| link.is_article() || link.kind == Kind::SogouResult)?;
    let text = |element| non_empty(abridge(&line_of(element), 300));
    let account = entry.select(selector!(".all-time-y2, a.account")).next();
    let seconds = entry.text().find_map(|text| regex!("timeConvert\\(['\"]?([0-9]+)").captures(text)?[1].parse().ok());
    Some(SearchResult {
        title: text(anchor)?,
        account: account.and_then(text),
        snippet: entry.select(selector!("p.txt-info")).next().and_then(text),
        publish_time: seconds.and_then(dates::iso),
        verified: account.and_then(|account| attribute(account, "data-isv")).map(|flag| flag == "1"),
        url: link.url,
        saved: None,
    })
}

/// The address that a script builds from `url += '…'` pieces. It must not be entity-decoded.
pub(super) fn assembled_address(script: &str) -> Option<String> {
    non_empty(
        regex!(r#"url *\+= *['"]([^'"]*)['"]"#).captures_iter(script).map(|piece| piece[1].replace('@', "")).collect(),
    )
}

/// The article behind a result's `/link` page.
pub fn read_target(bytes: &[u8]) -> Result<Link> {
    article_target(assembled_address(&accepted(bytes)?.0).as_deref().unwrap_or_default())
}

pub fn article_target(address: &str) -> Result<Link> {
    let link = Link::parse(address).ok().filter(Link::is_article);
    link.ok_or_else(|| {
        Failure::new(
            Code::Expired,
            "This Sogou link no longer leads to a WeChat article; such links expire. Search again for a fresh one.",
        )
    })
}
