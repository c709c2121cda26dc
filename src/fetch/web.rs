//! Any page, for the web tools. Every status is an answer to them, but a refusal has the consequences that it has anywhere.

use std::sync::Arc;

use super::classify::{self, is_from_wechat};
use super::miss::Miss;
use super::session::{Session, check_status};
use crate::failure::Code;
use crate::net::{Purpose, Request, Response};
use crate::web::WebPage;
use crate::wechat::link::Link;
use crate::wechat::page::{self, Page};

/// A larger page has content of its own.
const MAX_STUB_BYTES: usize = 32 << 10;

pub struct Answer {
    pub response: Arc<Response>,
    /// What the page is, if it is one of WeChat's that we know. It is never a forwarding page.
    pub wechat: Option<Page>,
}

pub async fn page(session: &Session<'_>, link: &Link, max_bytes: usize) -> Result<Answer, Miss> {
    let work = async {
        let mut link = link.clone();
        for _ in 0..=page::MAX_HOPS {
            match answer(session, &link, max_bytes).await.map_err(|miss| classify::blame_link(miss, &link))? {
                Answer { wechat: Some(Page::Moved(target, _)), .. } => link = target,
                answer => match forwarded(&answer).await {
                    Some(target) => link = target,
                    None => return Ok(answer),
                },
            }
        }
        Err(page::too_many_hops().into())
    };
    session.attempt(&link.url, work).await
}

/// The link that a page of another site forwards to with a `meta` tag.
async fn forwarded(Answer { response, .. }: &Answer) -> Option<Link> {
    let is_page = response.status.is_success() && response.content_type().is_none_or(|kind| kind.contains("html"));
    let is_stub = response.body.len() <= MAX_STUB_BYTES
        && response.body.windows(7).any(|word| word.eq_ignore_ascii_case(b"refresh"));
    let response = Arc::clone(Some(response).filter(|_| is_page && is_stub)?);
    let read = move || {
        let target = WebPage::parse(&response.body, Some(&response.url), response.content_type())?.forwards_to();
        Ok(target.and_then(|url| Link::new(url).ok()).filter(|link| link.url != response.url))
    };
    crate::off_thread(read).await.ok()?
}

async fn answer(session: &Session<'_>, link: &Link, max_bytes: usize) -> Result<Answer, Miss> {
    let request = Request { truncate_at: Some(max_bytes), ..Request::new(link.url.clone(), Purpose::Anonymous) };
    let response = session
        .fetcher
        .responses
        .join(&format!("page {}", link.url), async { Ok(send(session, request).await?.into()) })
        .await?;
    if !response.status.is_success() || !is_from_wechat(&response.url) {
        return Ok(Answer { response, wechat: None });
    }
    match classify::page(Arc::clone(&response), false, session.fetcher.client.log).await {
        Err(miss) if miss.failure().is_none_or(|failure| failure.code != Code::Unrecognised) => Err(miss),
        page => Ok(Answer { response, wechat: page.ok() }),
    }
}

/// The answer without its body.
pub async fn head(session: &Session<'_>, link: &Link, request: Request<'_>) -> Result<Response, Miss> {
    let work = async {
        send(session, Request { truncate_at: Some(0), ..request })
            .await
            .map_err(|miss| classify::blame_link(miss, link))
    };
    session.attempt(&link.url, work).await
}

async fn send(session: &Session<'_>, request: Request<'_>) -> Result<Response, Miss> {
    let response = session.send(request).await?;
    if let Err(Miss::Failed(failed)) = check_status(&response)
        && let Some(site) = failed.refused_at
    {
        session.cool_down(&site).await;
    }
    Ok(response)
}
