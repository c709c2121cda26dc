//! An article through the browser, in a build that has one.

use super::miss::Miss;
use super::session::{Fetched, Session};
use crate::wechat::link::Link;
use crate::wechat::notice;

#[cfg(feature = "browser")]
pub fn is_possible(session: &Session<'_>) -> bool {
    session.fetcher.browser.executable().is_ok()
}

#[cfg(feature = "browser")]
pub async fn article(session: &Session<'_>, link: &Link) -> Result<Fetched, Miss> {
    let (client, cookie) = (&session.fetcher.client, session.terms.cookie);
    session.face_cool_down(&link.url).await?;
    let html = session.fetcher.browser.render(client, &link.url, cookie).await?;
    let html = html.ok_or_else(|| Miss::refusal(notice::refused(), &link.url))?;
    let sent_cookies = client.cookies_for(&link.url, cookie);
    let shown = crate::net::Response::new(
        link.url.clone(),
        reqwest::StatusCode::OK,
        Default::default(),
        sent_cookies.hide(html.into_bytes()),
    );
    let page = super::classify::page(crate::net::Response { sent_cookies, ..shown }.into(), false, client.log).await?;
    Ok(Fetched { page, link: link.clone(), rendered: true })
}

#[cfg(not(feature = "browser"))]
pub fn is_possible(_: &Session<'_>) -> bool {
    false
}

#[cfg(not(feature = "browser"))]
pub async fn article(_: &Session<'_>, _: &Link) -> Result<Fetched, Miss> {
    Err(notice::shell().into())
}
