//! One call of a general web tool. The tools only read: no cookie or credential is ever sent.

mod cache;
mod reading;
mod sitemaps;
mod structure;

use std::sync::Arc;
use std::time::Duration;

use cache::Cache;
pub use reading::main_content;
use reqwest::header::CONTENT_TYPE;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::OnceCell;
use url::Url;

use crate::archive::store::Store;
use crate::document::Format;
use crate::failure::{Code, Failure, Result};
use crate::net::{Client, NetSettings, Purpose, Request, Response};
use crate::secrets::without_secrets;
use crate::text::{abridge, one_line};
use crate::web::content::MainContent;
use crate::wechat::article::{Recipe, RecipeSettings};
use crate::wechat::link::{self, ARTICLE_HOST, Link};
use crate::wechat::paste;

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    #[serde(flatten)]
    pub net: NetSettings,
    #[serde(flatten)]
    pub recipe: RecipeSettings,
    pub max_bytes: usize,
    pub cache_ttl_seconds: u64,
    pub max_result_bytes: usize,
}

/// A call whose numbers `js/tools/web.ts` has already defaulted and bounded.
#[derive(Debug, Clone, Deserialize)]
pub struct Call {
    url: String,
    #[serde(default)]
    refresh: bool,
    #[serde(flatten)]
    tool: Tool,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "tool", rename_all = "snake_case", rename_all_fields = "camelCase")]
enum Tool {
    ReadUrl { max_chars: usize, offset: usize, mode: Format, include_links: bool },
    WebFocus { focus: String, full: bool, save: bool },
    WebLinks { limit: usize },
    WebFeed { max_items: usize, include_content: bool },
    WebHeaders { method: String, follow_redirects: bool },
    WebTable { table: Option<usize>, max_tables: usize, max_rows: usize },
    WebMeta { max_json_ld: usize },
    WebSitemap { max_urls: usize, max_sitemaps: usize },
}

pub struct Fetched {
    response: Response,
    /// Read once, however many calls page through it.
    content: OnceCell<Result<Arc<MainContent>>>,
}

impl Fetched {
    fn content_type(&self) -> Option<&str> {
        self.response.header(CONTENT_TYPE)
    }

    /// Checks the status, and that the content type, if there is one, has one of `kinds` in it.
    fn require(&self, kinds: &[&str]) -> Result<()> {
        self.response.check()?;
        let stated = self.content_type().unwrap_or_default().split(';').next().unwrap_or_default().to_ascii_lowercase();
        if stated.is_empty() || kinds.iter().any(|kind| stated.contains(kind)) {
            return Ok(());
        }
        let remedy =
            if stated.contains("xml") { "Try web_feed or web_sitemap" } else { "web_headers can still describe it" };
        Err(Failure::new(
            Code::UnsupportedType,
            format!(
                "The content type is {}, which this tool does not read. {remedy}.",
                abridge(&one_line(&stated), 80)
            ),
        ))
    }
}

/// Lives as long as a plugin row or a command.
pub struct Reader {
    settings: Settings,
    client: Client,
    recipe: Recipe,
    cache: Cache,
}

/// The page that a call is about.
struct Target {
    url: Url,
    refresh: bool,
}

impl Reader {
    pub fn new(settings: Settings) -> Result<Self> {
        let cache = Cache::new(Duration::from_secs(settings.cache_ttl_seconds));
        Ok(Self { client: Client::new(settings.net.clone()), recipe: Recipe::new(&settings.recipe)?, cache, settings })
    }

    pub fn close(&self) {
        self.cache.clear();
    }

    /// `store` is written only by `web_focus` with `save`.
    pub async fn call(&self, call: Call, store: Option<Arc<dyn Store>>) -> Result<Value> {
        let target = Target { url: address(&call.url)?, refresh: call.refresh };
        match call.tool {
            Tool::ReadUrl { max_chars, offset, mode, include_links } => {
                self.read_url(&target, max_chars, offset, mode, include_links).await
            }
            Tool::WebFocus { focus, full, save } => self.focus(&target, focus, full, store.filter(|_| save)).await,
            Tool::WebLinks { limit } => self.links(&target, limit).await,
            Tool::WebFeed { max_items, include_content } => self.feed(&target, max_items, include_content).await,
            Tool::WebHeaders { method, follow_redirects } => {
                self.headers(&target.url, method == "GET", follow_redirects).await
            }
            Tool::WebTable { table, max_tables, max_rows } => self.tables(&target, table, max_tables, max_rows).await,
            Tool::WebMeta { max_json_ld } => self.meta(&target, max_json_ld).await,
            Tool::WebSitemap { max_urls, max_sitemaps } => self.sitemap(&target, max_urls, max_sitemaps).await,
        }
    }

    /// A refusal holds WeChat's gate back here as it does in the scraper.
    fn heed(&self, failure: Failure, url: &Url) -> Failure {
        if failure.code == Code::Blocked && Link::new(url.clone()).is_ok_and(|link| link.lacks_chksm()) {
            return crate::wechat::notice::missing_chksm();
        }
        self.client.cool_down_after(&failure, url);
        failure
    }

    /// The page, and whether it came from the cache.
    async fn page(&self, Target { url, refresh }: &Target) -> Result<(Arc<Fetched>, bool)> {
        if let Some(cached) = self.cache.get(url.as_str()).filter(|_| !refresh) {
            return cached.map(|page| (page, true));
        }
        let request =
            Request { truncate_at: Some(self.settings.max_bytes), ..Request::new(url.clone(), Purpose::Anonymous) };
        let answer = self
            .client
            .fetch(request)
            .await
            .map(|response| Arc::new(Fetched { response, content: OnceCell::new() }))
            .map_err(|failure| self.heed(failure, url));
        self.cache.put(url.to_string(), answer.clone());
        answer.map(|page| (page, false))
    }
}

/// A link as it was pasted. A bare `example.com/page` is taken as https.
fn address(typed: &str) -> Result<Url> {
    let typed = typed.trim();
    let is_bare = !typed.contains("://")
        && typed
            .split(['/', ':'])
            .next()
            .is_some_and(|host| host.contains('.') && !host.contains(char::is_whitespace) && host.is_ascii());
    // A whole, well-formed link is taken as it is: elsewhere than at WeChat, a path may hold any punctuation.
    let exact = Url::parse(&if is_bare { format!("https://{typed}") } else { typed.replace("&amp;", "&") })
        .ok()
        .filter(|url| url.host_str() != Some(ARTICLE_HOST) && !typed.contains(char::is_whitespace));
    let url = exact.or_else(|| Url::parse(paste::find_links(typed).first()?).ok());
    let url = url.ok_or_else(|| {
        Failure::new(
            Code::BadLink,
            "There is no http or https link in url. Give a full link, such as https://example.com/page.",
        )
    })?;
    link::check_scheme(&url)?;
    Ok(Link::new(url)?.url)
}

/// The fields that most results start with, followed by `rest`.
fn described(url: &Url, response: &Response, rest: Value) -> Value {
    let mut value =
        json!({ "url": url, "finalUrl": without_secrets(response.url.clone()), "status": response.status.as_u16() });
    if let (Value::Object(fields), Value::Object(rest)) = (&mut value, rest) {
        fields.extend(rest);
    }
    value
}
