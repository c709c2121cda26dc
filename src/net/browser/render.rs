//! One page in the browser.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::fetch::{ContinueRequestParams, EventRequestPaused, FailRequestParams};
use chromiumoxide::cdp::browser_protocol::network::{CookieParam, ErrorReason, ResourceType, SetCookiesParams};
use chromiumoxide::cdp::browser_protocol::page::NavigateParams;
use chromiumoxide::cdp::browser_protocol::target::{CreateBrowserContextParams, CreateTargetParams};
use chromiumoxide::cdp::js_protocol::runtime::EvaluateParams;
use chromiumoxide::listeners::EventStream;
use chromiumoxide::{Browser, Page};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::time::{Instant, sleep, timeout};
use url::{Position, Url};

use crate::failure::Result;
use crate::net::client::Client;
use crate::net::errors::browser_failed as failed;
use crate::net::log::shown;
use crate::net::sites::Site;
use crate::wechat::link::{ARTICLE_HOST, is_challenge};

const POLL: Duration = Duration::from_millis(150);
const LEAVING: Duration = Duration::from_millis(500);
/// What one page may ask of WeChat itself, each in its turn: its document, a redirect or two, and the data for its body.
const MAX_PACED_REQUESTS: usize = 8;
/// Scripts and styles, which come from another host.
const MAX_OTHER_REQUESTS: usize = 150;

/// -1 while the document loads, 0 while its body is empty, else a number that grows with the body.
const PROGRESS: &str = "(() => {
    if (location.protocol !== 'https:' || document.readyState === 'loading') return -1;
    const body = document.querySelector('#js_content');
    const data = window.cgiDataNew;
    if (data?.content_noencode || Number(data?.item_show_type)) return 1;
    if (body) return body.textContent.trim().length + body.querySelectorAll('img, iframe, svg').length;
    return document.querySelector('.weui-msg__title, .mesg-block') ? 1 : 0;
})()";
/// Cut just above the page limit, so that an endless page is refused as too large.
const HTML: &str = "document.documentElement.outerHTML.slice(0, 34e6).toWellFormed()";

pub struct Visit<'a> {
    pub client: &'a Client,
    pub url: &'a Url,
    pub cookie: &'a str,
    pub proxy: Option<Url>,
    pub wait_ms: u64,
}

impl Visit<'_> {
    /// Each visit has a private context, so no cookie is written to the profile on disk.
    pub async fn run(&self, browser: &Browser) -> Result<Option<String>> {
        // The document's turn comes before the time limits start.
        self.client.wait_turn(self.url).await;
        let visit = async {
            let address = |proxy: &Url| {
                format!(
                    "{}://{}",
                    proxy.scheme().replace("socks5h", "socks5"),
                    &proxy[Position::BeforeHost..Position::AfterPort]
                )
            };
            let options = CreateBrowserContextParams {
                proxy_server: self.proxy.as_ref().map(address),
                ..CreateBrowserContextParams::default()
            };
            let context = browser.create_browser_context(options).await.map_err(failed)?;
            let target = CreateTargetParams {
                browser_context_id: Some(context.clone()),
                ..CreateTargetParams::new("about:blank")
            };
            let page = browser.new_page(target).await.map_err(failed)?;
            let html = self.show(&page).await;
            // Requests that are still held could be let go, unpaced, when the page closes. Leaving it ends them first.
            let _ = timeout(LEAVING, page.execute(NavigateParams::new("about:blank"))).await;
            browser.dispose_browser_context(context).await.map_err(failed)?;
            html
        };
        let limit = Duration::from_millis(self.client.conduct.timeout_ms + self.wait_ms) + Duration::from_secs(10);
        timeout(limit, visit).await.map_err(|_| failed("it stopped answering"))?
    }

    async fn show(&self, page: &Page) -> Result<Option<String>> {
        if let Some(proxy) = self.proxy.as_ref().filter(|proxy| !proxy.username().is_empty()) {
            let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
            let credentials = chromiumoxide::auth::Credentials {
                username: decoded(proxy.username()),
                password: decoded(proxy.password().unwrap_or_default()),
            };
            page.authenticate(credentials).await.map_err(failed)?;
        }
        let cookie = |(name, value): &(String, String)| CookieParam {
            url: Some(format!("https://{ARTICLE_HOST}/")),
            secure: Some(true),
            ..CookieParam::new(name, value)
        };
        let cookies = self.client.cookies_for(self.url, self.cookie).0;
        if !cookies.is_empty() {
            page.execute(SetCookiesParams::new(cookies.iter().map(cookie).collect())).await.map_err(failed)?;
        }
        let requests = page.event_listener::<EventRequestPaused>().await.map_err(failed)?;
        let navigate = async {
            let parameters = NavigateParams {
                referrer: crate::text::non_empty(self.client.conduct.referer.clone()),
                ..NavigateParams::new(self.url.as_str())
            };
            // This waits for every resource, and gives up after 30 s; only an error of the page's own request counts.
            match page.execute(parameters).await.ok().and_then(|reply| reply.result.error_text) {
                Some(error) => failed(error),
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            biased;
            ended = screen(self.client, page, requests) => ended.map(|()| None),
            failure = navigate => Err(failure),
            html = self.filled(page) => html.map(Some),
        }
    }

    /// Waits until the body has content and has stopped growing.
    async fn filled(&self, page: &Page) -> Result<String> {
        let evaluate = async |script: &str| {
            page.execute(EvaluateParams { return_by_value: Some(true), ..EvaluateParams::new(script) })
                .await
                .ok()?
                .result
                .result
                .value
        };
        let mut deadline = Instant::now() + Duration::from_millis(self.client.conduct.timeout_ms);
        let (mut last, mut has_loaded) = (-1, false);
        while Instant::now() < deadline {
            sleep(POLL).await;
            let progress = evaluate(PROGRESS).await.and_then(|value| value.as_i64()).unwrap_or(-1);
            if progress > 0 && progress == last {
                break;
            }
            if progress >= 0 && !std::mem::replace(&mut has_loaded, true) {
                deadline = Instant::now() + Duration::from_millis(self.wait_ms);
            }
            last = progress;
        }
        match evaluate(HTML).await {
            Some(serde_json::Value::String(html)) if has_loaded => Ok(html),
            _ => Err(failed(format!("the page did not load within {} ms", self.client.conduct.timeout_ms))),
        }
    }
}

/// Lets through only what the body needs from WeChat's own hosts, at the pace. Succeeds if the page is sent to verification.
async fn screen(client: &Client, page: &Page, mut requests: EventStream<EventRequestPaused>) -> Result<()> {
    let (mut paced, mut others) = (0, 0);
    let mut answers = FuturesUnordered::new();
    loop {
        let request = tokio::select! {
            request = requests.next() => request.ok_or_else(|| failed("it closed the page"))?,
            Some(()) = answers.next() => continue,
        };
        let url = Url::parse(&request.request.url).ok().filter(|url| url.scheme() == "https");
        let is_needed = |url: &Url| match request.resource_type {
            ResourceType::Document => url.host_str() == Some(ARTICLE_HOST),
            ResourceType::Script | ResourceType::Stylesheet | ResourceType::Xhr | ResourceType::Fetch => {
                Site::of(url).serves_browser
            }
            _ => false,
        };
        if request.resource_type == ResourceType::Document && url.as_ref().is_some_and(is_challenge) {
            return Ok(());
        }
        let is_first = paced == 0;
        let admitted = url.filter(is_needed).filter(|url| {
            let (count, most) = if Site::of(url).is_paced() {
                (&mut paced, MAX_PACED_REQUESTS)
            } else {
                (&mut others, MAX_OTHER_REQUESTS)
            };
            *count += 1;
            *count <= most
        });
        // A request that the page has meanwhile dropped gives an error, which is of no interest.
        answers.push(async move {
            let id = request.request_id.clone();
            let Some(url) = admitted else {
                return drop(page.execute(FailRequestParams::new(id, ErrorReason::BlockedByClient)).await);
            };
            if !is_first {
                client.wait_turn(&url).await;
            }
            client.log.line(format_args!("browser: {} {}", request.request.method, shown(&url)));
            drop(page.execute(ContinueRequestParams::new(id)).await);
        });
    }
}
