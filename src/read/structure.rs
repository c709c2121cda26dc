//! The tools that give a page's structure: links, tables, metadata, feed entries, headers.

use reqwest::{Method, StatusCode};
use serde_json::{Map, Value, json};
use url::Url;

use super::{Fetched, Reader, Target, described};
use crate::failure::{Code, Failure, Result};
use crate::net::{Purpose, Request};
use crate::secrets::without_secrets;
use crate::text::{abridge, one_line};
use crate::web::{WebPage, feed, links, meta, tables};

impl Fetched {
    pub(super) fn parse(&self) -> Result<WebPage> {
        WebPage::parse(&self.response.body, Some(&self.response.url), self.content_type())
    }
}

impl Reader {
    /// Fetches the target, checks its type, and describes it with `read` off the runtime's threads.
    async fn examine(
        &self,
        target: &Target,
        kinds: &[&str],
        read: impl FnOnce(&Fetched) -> Result<Value> + Send + 'static,
    ) -> Result<Value> {
        let (page, url) = (self.page(target).await?.0, target.url.clone());
        page.require(kinds)?;
        crate::off_thread(move || {
            let mut value = described(&url, &page.response, read(&page)?);
            value["truncated"] = (page.response.truncated || value["truncated"] == true).into();
            Ok(value)
        })
        .await
    }

    pub(super) async fn links(&self, target: &Target, limit: usize) -> Result<Value> {
        let read = move |page: &Fetched| {
            let page = page.parse()?;
            let all = links::of(&page);
            let shown = &all[..all.len().min(limit)];
            Ok(
                json!({ "title": page.title(), "count": shown.len(), "total": all.len(), "truncated": all.len() > limit, "links": shown }),
            )
        };
        self.examine(target, &["html", "text/plain"], read).await
    }

    pub(super) async fn tables(
        &self,
        target: &Target,
        only: Option<usize>,
        max_tables: usize,
        max_rows: usize,
    ) -> Result<Value> {
        let read = move |page: &Fetched| {
            let page = page.parse()?;
            let all = tables::find(&page);
            if let Some(wanted) = only.filter(|wanted| !(1..=all.len()).contains(wanted)) {
                return Err(Failure::new(
                    Code::BadArgument,
                    format!("There is no table {wanted}: the page has {}. Leave table out to see them.", all.len()),
                ));
            }
            let chosen =
                all.iter().zip(1..).filter(|(_, index)| only.is_none_or(|wanted| wanted == *index)).take(max_tables);
            let shown: Vec<_> = chosen.map(|(table, index)| tables::read(*table, index, max_rows)).collect();
            let truncated = (only.is_none() && all.len() > shown.len()) || shown.iter().any(|table| table.is_cut);
            Ok(json!({ "tableCount": shown.len(), "totalTables": all.len(), "truncated": truncated, "tables": shown }))
        };
        self.examine(target, &["html", "text/plain"], read).await
    }

    pub(super) async fn meta(&self, target: &Target, max_json_ld: usize) -> Result<Value> {
        self.examine(target, &["html", "text/plain"], move |page| Ok(json!(meta::of(&page.parse()?, max_json_ld))))
            .await
    }

    pub(super) async fn feed(&self, target: &Target, max_items: usize, with_content: bool) -> Result<Value> {
        let read = move |page: &Fetched| {
            let feed =
                feed::read(&page.response.body, &page.response.url, page.content_type(), max_items, with_content)?;
            Ok(
                json!({ "feedTitle": feed.title, "entryCount": feed.entries.len(), "totalEntries": feed.total, "truncated": feed.total > max_items, "entries": feed.entries }),
            )
        };
        self.examine(target, &["xml", "rss", "atom", "json", "text/"], read).await
    }

    /// Never cached, and never reads a body: it is asked for to learn how things stand now.
    pub(super) async fn headers(&self, url: &Url, use_get: bool, follow: bool) -> Result<Value> {
        let ask = async |method| {
            let request = Request {
                method,
                truncate_at: Some(0),
                follows: if follow { |_| true } else { |_| false },
                ..Request::new(url.clone(), Purpose::Anonymous)
            };
            self.client.fetch(request).await.map_err(|failure| self.heed(failure, url))
        };
        let mut method = if use_get { Method::GET } else { Method::HEAD };
        let mut response = ask(method.clone()).await?;
        if !use_get && matches!(response.status, StatusCode::METHOD_NOT_ALLOWED | StatusCode::NOT_IMPLEMENTED) {
            method = Method::GET;
            response = ask(Method::GET).await?;
        }
        let mut headers = Map::new();
        for name in response.headers.keys() {
            let values = response
                .headers
                .get_all(name)
                .iter()
                .map(|value| shown_header(name.as_str(), &String::from_utf8_lossy(value.as_bytes())));
            headers.insert(name.to_string(), abridge(&values.collect::<Vec<_>>().join(", "), 2000).into());
        }
        let hops: Vec<_> = response.redirects.iter().map(|hop| json!({ "url": without_secrets(hop.url.clone()), "status": hop.status, "location": without_secrets(hop.location.clone()) })).collect();
        let reason = response.status.canonical_reason().unwrap_or_default();
        Ok(described(
            url,
            &response,
            json!({ "statusText": reason, "method": method.as_str(), "headers": headers, "redirects": hops }),
        ))
    }
}

/// A cookie keeps its name and attributes, but its value reaches no result.
fn shown_header(name: &str, value: &str) -> String {
    match name {
        "set-cookie" => {
            let (pair, attributes) = value.split_at(value.find(';').unwrap_or(value.len()));
            format!("{}=<hidden>{}", pair.split_once('=').map_or("", |(name, _)| name), one_line(attributes))
        }
        "location" if value.contains('?') => {
            Url::parse(value).map_or_else(|_| one_line(value), |url| without_secrets(url).into())
        }
        _ => one_line(value),
    }
}
