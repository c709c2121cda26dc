//! From one link to its page: plain requests first, the browser where they fall short, and what a refusal entails.

use url::Url;

use super::call::Call;
use super::outcome::Progress;
use super::settings::Renderer;
use crate::failure::{Code, Failure, Result};
use crate::net::gate::{self, Gate};
use crate::net::{Purpose, Request, Response};
use crate::wechat::article::Article;
use crate::wechat::link::{ARTICLE_HOST, Kind, Link};
use crate::wechat::list::ListPage;
use crate::wechat::notice;
use crate::wechat::page::{self, Page};

/// A second refusal shows that the cool-down did not help.
const MAX_REFUSALS: u8 = 2;

pub enum Content {
    Article(Box<Article>),
    List(ListPage),
    Moved(Link),
    Shell,
}

/// An article or a list, with the link at which it was found.
pub struct Retrieved {
    pub content: Content,
    pub link: Link,
    pub rendered: bool,
}

#[derive(Default)]
pub struct Refusals {
    count: u8,
    /// The last answer was verification on a link without `chksm`.
    last_lacked_chksm: bool,
}

impl Call<'_> {
    pub async fn retrieve(&mut self, link: &Link, as_list: bool) -> Result<Retrieved> {
        let mut link = link.clone();
        for _ in 0..=page::MAX_HOPS {
            if link.kind == Kind::SogouResult {
                link = self.resolve(&link).await?;
            }
            match self.load(&link, as_list).await? {
                Retrieved { content: Content::Moved(target), .. } => link = target,
                Retrieved { content: Content::Shell, rendered: true, .. } => {
                    return Err(Failure::new(
                        Code::Empty,
                        "The article's body stayed empty in the browser too. Raise renderWaitMs, or check the link in WeChat.",
                    ));
                }
                Retrieved { content: Content::Shell, .. } => return Err(notice::shell()),
                found => return Ok(found),
            }
        }
        Err(page::too_many_hops())
    }

    async fn load(&mut self, link: &Link, as_list: bool) -> Result<Retrieved> {
        let renderer = if as_list { Renderer::Off } else { self.scraper.settings.renderer };
        let at_wechat = |link: &Link| link.url.scheme() == "https" && link.url.host_str() == Some(ARTICLE_HOST);
        let renders_first = renderer == Renderer::Always && link.is_article() && at_wechat(link);
        let first = if renders_first { self.render(link).await } else { self.plain(link, as_list).await };
        let result = match first {
            Ok(shell)
                if matches!(shell.content, Content::Shell)
                    && renderer != Renderer::Off
                    && !shell.rendered
                    && at_wechat(&shell.link) =>
            {
                self.render(&shell.link).await
            }
            // Such a link is sent to verification whatever the pace, and in a browser too.
            Err(failure) if failure.code == Code::Blocked && link.lacks_chksm() => {
                if std::mem::replace(&mut self.refusals.last_lacked_chksm, true) {
                    self.stand_down(&failure, &link.url);
                }
                return Err(notice::missing_chksm());
            }
            Err(failure)
                if failure.code == Code::Blocked
                    && renderer != Renderer::Off
                    && !renders_first
                    && link.is_article()
                    && self.scraper.browser.executable().is_ok() =>
            {
                gate::WECHAT.cool_down(self.scraper.client.settings.pace);
                // If the browser itself fails, the refusal is still the thing to report.
                self.render(link).await.map_err(|again| if again.code == Code::BrowserFailed { failure } else { again })
            }
            other => other,
        };
        self.refusals.last_lacked_chksm = false;
        result.inspect_err(|failure| self.stand_down(failure, &link.url))
    }

    /// After a refusal, holds its gate back, and ends the call if it is not the first.
    pub fn stand_down(&mut self, failure: &Failure, url: &Url) {
        if self.scraper.client.cool_down_after(failure, url) {
            self.refusals.count += 1;
        }
        if self.refusals.count >= MAX_REFUSALS {
            let advice = "Two requests were refused, so the call stopped rather than press on. Wait ten minutes or more, then repeat it: \
                it goes on where it stopped. If refusals persist, raise minIntervalMs or set a cookie.";
            self.walked.outcome.advice = Some(advice.to_owned());
        }
    }

    fn announce_wait(&self, url: &Url) {
        if let Some(seconds) = Gate::of(url).map(|gate| gate.remaining_hold().as_secs()).filter(|&seconds| seconds > 0)
        {
            (self.listener)(Progress::Wait { seconds: seconds + 1 });
        }
    }

    pub async fn request(&self, request: Request<'_>) -> Result<Response> {
        self.announce_wait(&request.url);
        self.scraper.client.fetch(Request { cookie: &self.arguments.cookie, ..request }).await
    }

    async fn plain(&self, link: &Link, as_list: bool) -> Result<Retrieved> {
        let response = self.request(Request::new(link.url.clone(), Purpose::Page)).await?.success()?;
        let link = Link::new(response.url).unwrap_or_else(|_| link.clone());
        Ok(Retrieved {
            content: self.read(response.body, Some(link.url.clone()), as_list).await?,
            link,
            rendered: false,
        })
    }

    async fn render(&self, link: &Link) -> Result<Retrieved> {
        self.announce_wait(&link.url);
        let html = self.scraper.browser.render(&self.scraper.client, &link.url, &self.arguments.cookie).await?;
        Ok(Retrieved {
            content: self.read(html.into_bytes(), Some(link.url.clone()), false).await?,
            link: link.clone(),
            rendered: true,
        })
    }

    pub async fn read(&self, bytes: Vec<u8>, url: Option<Url>, as_list: bool) -> Result<Content> {
        let (recipe, format) = (self.scraper.recipe.clone(), self.arguments.format);
        crate::off_thread(move || {
            Ok(
                match if as_list { page::read_as_list(&bytes, url.as_ref()) } else { page::read(&bytes, url.as_ref()) }?
                {
                    Page::Post(post) => Content::Article(Box::new(recipe.apply(*post, format)?)),
                    Page::List(list) => Content::List(list),
                    Page::Moved(link) => Content::Moved(link),
                    Page::Shell => Content::Shell,
                },
            )
        })
        .await
    }
}
