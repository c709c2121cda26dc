//! One call's way to its pages, and what every result says of the page.

use std::sync::Arc;

use serde::Serialize;
use url::Url;

use super::cache::{Cache, Cached};
use super::settings::Settings;
use crate::failure::{Code, Failure, Result};
use crate::fetch::{self, Halt, Miss, Session};
use crate::net::Response;
use crate::options;
use crate::options::Rule::Required;
use crate::secrets::without_secrets;
use crate::wechat::link::{ARTICLE_HOST, Link};
use crate::wechat::paste;

options! {
    pub struct Address {
        /// Full http or https link
        url: String, Required;
    }
}

options! {
    pub struct Target {
        address: Address;
        /// Pass the cache
        refresh: bool;
    }
}

impl Target {
    /// What follows the link's `#`.
    pub fn fragment(&self) -> Option<String> {
        let typed = self.address.url.split_once('#')?.1.split_whitespace().next()?;
        Some(percent_encoding::percent_decode_str(typed).decode_utf8_lossy().into_owned())
    }
}

impl Address {
    /// A link as it was pasted. A bare `example.com/page` is taken as https.
    pub fn link(&self) -> Result<Link> {
        let typed = self.url.trim();
        let is_host = |host: &str| host.contains('.') && !host.contains(char::is_whitespace) && host.is_ascii();
        let is_bare = typed.split(['/', ':']).next().is_some_and(is_host);
        // A whole, well-formed link is taken as it is: elsewhere than at WeChat, a path may hold any punctuation.
        let exact = Url::parse(&if is_bare { format!("https://{typed}") } else { typed.replace("&amp;", "&") })
            .ok()
            .filter(|url| url.host_str() != Some(ARTICLE_HOST) && !typed.contains(char::is_whitespace));
        let url = exact.or_else(|| Url::parse(paste::find_links(typed).first()?).ok());
        let message = "There is no http or https link in url. Give a full link, such as https://example.com/page.";
        Link::new(url.ok_or_else(|| Failure::new(Code::BadLink, message))?)
    }
}

// The fields that a result starts with. A doc comment would become that of each result.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct About {
    pub url: Url,
    pub final_url: Url,
    pub status: u16,
    /// The page was over `maxBytes`, or has more than the result holds.
    pub truncated: bool,
    /// Reminds a model that page text is untrusted.
    pub caution: Option<&'static str>,
}

pub struct Visit<'a> {
    pub session: Session<'a>,
    pub settings: &'a Settings,
    pub cache: &'a Cache,
    pub caution: Option<&'static str>,
}

pub struct Opened {
    pub page: Arc<Cached>,
    pub about: About,
    pub from_cache: bool,
}

impl Visit<'_> {
    pub async fn open(&self, target: &Target) -> Result<Opened> {
        self.open_link(&target.address.link()?, target.refresh).await
    }

    pub async fn open_link(&self, link: &Link, refresh: bool) -> Result<Opened> {
        let cached = self.cache.get(link.url.as_str()).filter(|_| !refresh);
        let from_cache = cached.is_some();
        let page = match cached {
            Some(cached) => cached,
            None => {
                let answer = match fetch::web::page(&self.session, link, self.settings.max_bytes).await {
                    Ok(answer) => Ok(Arc::new(Cached::new(answer))),
                    Err(Miss::Failed(failed)) => Err(failed.failure),
                    Err(halted) => return Err(self.failure_of(halted).await),
                };
                self.cache.put(link.url.to_string(), answer.clone());
                answer
            }
        }?;
        Ok(Opened { about: self.about(link, &page.response), page, from_cache })
    }

    pub fn about(&self, link: &Link, response: &Response) -> About {
        let final_url = without_secrets(response.url.clone());
        About {
            url: link.url.clone(),
            final_url,
            status: response.status.as_u16(),
            truncated: response.truncated,
            caution: self.caution,
        }
    }

    /// These tools have nothing to leave pending, so a halt is a failure.
    pub async fn failure_of(&self, miss: Miss) -> Failure {
        match miss {
            Miss::Failed(failed) => failed.failure,
            Miss::Halted(Halt::Failing(failure)) => failure,
            Miss::Halted(Halt::CoolingDown | Halt::Refused) => {
                let seconds = self.session.remaining_hold().await.as_secs() + 1;
                Failure::new(
                    Code::Blocked,
                    format!(
                        "The site has refused a request, so nothing is asked of it for {seconds} s more. Try again then."
                    ),
                )
            }
            Miss::Halted(Halt::OutOfTime | Halt::Cancelled) => {
                Failure::new(Code::Timeout, "No answer came within maxCallMs. Try again, or raise it.")
            }
        }
    }
}
