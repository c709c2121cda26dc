//! What an answer is, and how far it is believed.

use std::sync::Arc;

use url::Url;

use super::miss::{Failed, Miss};
use crate::failure::{Code, Result};
use crate::net::sites::Site;
use crate::net::{Log, Response, shown};
use crate::secrets;
use crate::text::decode;
use crate::wechat::link::{ARTICLE_HOST, Link};
use crate::wechat::notice;
use crate::wechat::page::{self, Page};

pub type Reading<T> = fn(&[u8], Option<&Url>) -> Result<T>;

/// Only WeChat itself, over TLS, speaks for WeChat.
pub fn is_from_wechat(url: &Url) -> bool {
    url.scheme() == "https" && url.host_str() == Some(ARTICLE_HOST) && url.port().is_none()
}

/// Reads an answer off the runtime's threads. A refusal counts as one only from a site that can refuse us.
pub async fn read<T: Send + 'static>(response: Arc<Response>, reader: Reading<T>) -> Result<T, Miss> {
    let work = move || {
        let Response { url, body, sent_cookies, .. } = &*response;
        reader(body, Some(url)).map_err(|failure| {
            // The message may quote the page, and cut through a cookie that it echoes.
            let body = sent_cookies.hide_thoroughly(body.clone());
            let failure =
                if body == response.body { failure } else { reader(&body, Some(url)).err().unwrap_or(failure) };
            let is_refusal = matches!(failure.code, Code::Blocked | Code::SearchBlocked) && Site::of(url).is_paced();
            let is_new_to_us =
                failure.code == Code::Unrecognised && is_from_wechat(url) && !body.trim_ascii().is_empty();
            Miss::Failed(Box::new(Failed {
                refused_at: is_refusal.then(|| url.clone()),
                specimen: is_new_to_us.then(|| secrets::out_of_source(&decode(&body, None).0).into()),
                failure,
            }))
        })
    };
    crate::off_thread(move || Ok(work())).await?
}

/// Another site's page may be saved, but as that site's: it cannot claim to be an article of WeChat's.
pub async fn page(response: Arc<Response>, as_list: bool, log: Log) -> Result<Page, Miss> {
    let url = response.url.clone();
    let mut page = read(response, if as_list { page::read_as_list } else { page::read }).await?;
    if let Page::Post(post) = &mut page
        && !is_from_wechat(&url)
    {
        (post.facts.id, post.facts.url) = (None, None);
    }
    let class = match &page {
        Page::Post(post) => format!("a post ({:?}, {} blocks)", post.facts.kind, post.blocks.len()),
        Page::Shell => "a title without a body".to_owned(),
        Page::List(list) => format!("a list of {}", list.items.len()),
        Page::Moved(target, _) => format!("a forwarding page to {}", shown(&target.url)),
    };
    log.line(format_args!("{} is {class}", shown(&url)));
    Ok(page)
}

/// A long link without `chksm` is sent to verification whatever the pace, and in a browser too, so it has its own remedy.
pub fn blame_link(miss: Miss, link: &Link) -> Miss {
    match miss {
        Miss::Failed(failed) if failed.failure.code == Code::Blocked && link.lacks_chksm() => {
            Miss::refusal(notice::missing_chksm(), &link.url)
        }
        other => other,
    }
}
