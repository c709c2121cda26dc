//! From a link to its post or list: plain requests first, and the browser where they fall short.

use std::sync::Arc;

use reqwest::Method;
use url::Url;

use super::classify::{self, is_from_wechat};
use super::miss::Miss;
use super::session::{Fetched, Renderer, Session, check_status};
use super::{render, search};
use crate::failure::{Code, Failure};
use crate::net::{Purpose, Request};
use crate::wechat::link::{Kind, Link};
use crate::wechat::list::{Cursor, ListPage};
use crate::wechat::notice;
use crate::wechat::page::{self, Page};

/// The page is a post or a list, and with `as_list` a list.
pub async fn at(session: &Session<'_>, link: &Link, as_list: bool) -> Result<Arc<Fetched>, Miss> {
    session
        .attempt_shared(&link.url, if as_list { "links" } else { "page" }, follow(session, link.clone(), as_list))
        .await
}

/// The part of the list at `list` that `cursor` names.
pub async fn of_list(session: &Session<'_>, list: &Url, cursor: &Cursor) -> Result<ListPage, Miss> {
    let url = cursor.address(list);
    let method = if matches!(cursor, Cursor::Home { .. }) { Method::POST } else { Method::GET };
    let work = async {
        let fetched = plain(session, Request { method, ..Request::new(url.clone(), Purpose::Page) }, true).await?;
        match fetched.page {
            Page::List(_) => Ok(fetched),
            _ => {
                Err(Failure::new(Code::Unrecognised, "The list's page holds no list. Check the link in a browser.")
                    .into())
            }
        }
    };
    let fetched = session.attempt_shared(&url, "list", work).await?;
    Ok(if let Page::List(page) = &fetched.page { page.clone() } else { ListPage::default() })
}

async fn follow(session: &Session<'_>, mut link: Link, as_list: bool) -> Result<Fetched, Miss> {
    if link.kind == Kind::SogouResult {
        link = search::resolve(session, &link).await?;
    }
    for _ in 0..=page::MAX_HOPS {
        match load(session, &link, as_list).await.map_err(|miss| classify::blame_link(miss, &link))? {
            Fetched { page: Page::Moved(target, _), .. } => link = target,
            Fetched { page: Page::Shell, rendered: true, .. } => {
                let message = "The article's body stayed empty in the browser too. Raise renderWaitMs, or check the link in WeChat.";
                return Err(Failure::new(Code::Empty, message).into());
            }
            Fetched { page: Page::Shell, .. } => return Err(notice::shell().into()),
            found => return Ok(found),
        }
    }
    Err(page::too_many_hops().into())
}

async fn load(session: &Session<'_>, link: &Link, as_list: bool) -> Result<Fetched, Miss> {
    let renderer = if as_list { Renderer::Off } else { session.fetcher.renderer };
    let is_article = link.is_article() && is_from_wechat(&link.url);
    if renderer == Renderer::Always && is_article {
        return render::article(session, link).await;
    }
    let has = |miss: &Miss, code| miss.failure().is_some_and(|failure| failure.code == code);
    match plain(session, Request::new(link.url.clone(), Purpose::Page), as_list).await {
        first if renderer == Renderer::Off => first,
        Ok(shell) if shell.page == Page::Shell && is_from_wechat(&shell.link.url) => {
            render::article(session, &shell.link).await
        }
        Err(refusal)
            if has(&refusal, Code::Blocked) && is_article && !link.lacks_chksm() && render::is_possible(session) =>
        {
            session.cool_down(&link.url).await;
            // If the browser has no time or fails, the refusal is still the thing to report.
            let is_no_answer = |again: &Miss| matches!(again, Miss::Halted(_)) || has(again, Code::BrowserFailed);
            render::article(session, link).await.map_err(|again| if is_no_answer(&again) { refusal } else { again })
        }
        first => first,
    }
}

async fn plain(session: &Session<'_>, request: Request<'_>, as_list: bool) -> Result<Fetched, Miss> {
    let asked = request.url.clone();
    let response = session.send(request).await?;
    check_status(&response)?;
    let link = Link::new(response.url.clone()).or_else(|_| Link::new(asked))?;
    let page = classify::page(response.into(), as_list, session.fetcher.client.log).await?;
    Ok(Fetched { page, link, rendered: false })
}
