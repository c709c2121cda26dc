//! The engine with a function for its network, memory for its disk, and a clock that runs only while all else waits.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use reqwest::StatusCode;
use reqwest::header::{HeaderMap, LOCATION};
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use url::Url;
use wechat_scrape::budget::to_json;
use wechat_scrape::failure::{Code, Failure, Result};
use wechat_scrape::net::{Environment, Network, Outgoing, Response, Setback, Transport};
use wechat_scrape::options::{Door, Given};
use wechat_scrape::scrape::outcome::{Outcome, Status};
use wechat_scrape::scrape::{Call, Scraper};
use wechat_scrape::webtools::{Tool, WebTools};

use super::memory::Memory;
use super::pages::mid_of;

#[derive(Clone)]
pub enum Answer {
    Body(Vec<u8>),
    Status(u16),
    Redirect(&'static str),
    Unreachable,
    Silence,
    After(Duration, Box<Answer>),
}

pub const VERIFICATION: Answer = Answer::Redirect("https://mp.weixin.qq.com/mp/wappoc_appmsgcaptcha?poc_token=SECRET");

impl<T: Into<Vec<u8>>> From<T> for Answer {
    fn from(body: T) -> Self {
        Self::Body(body.into())
    }
}

type Answering = Arc<dyn Fn(&Url) -> Answer + Send + Sync>;

#[derive(Default)]
pub struct Site {
    answering: Mutex<Option<Answering>>,
    requests: Mutex<Vec<Url>>,
}

impl Transport for Site {
    fn send(&self, Outgoing { url, .. }: Outgoing) -> BoxFuture<'_, Result<Response, Setback>> {
        self.requests.lock().unwrap().push(url.clone());
        let mut answer = self.answering.lock().unwrap().clone().expect("something to serve")(&url);
        async move {
            while let Answer::After(delay, then) = answer {
                tokio::time::sleep(delay).await;
                answer = *then;
            }
            let (status, headers, body) = match answer {
                Answer::Body(body) => (200, HeaderMap::new(), body),
                Answer::Status(status) => (status, HeaderMap::new(), Vec::new()),
                Answer::Redirect(to) => (302, HeaderMap::from_iter([(LOCATION, to.parse().unwrap())]), Vec::new()),
                Answer::Unreachable => {
                    return Err(Setback {
                        failure: Failure::new(Code::Network, "No way."),
                        is_broken_connection: true,
                    });
                }
                _ => std::future::pending().await,
            };
            Ok(Response::new(url, StatusCode::from_u16(status).unwrap(), headers, body))
        }
        .boxed()
    }
}

pub struct World {
    site: Arc<Site>,
    network: Arc<Network>,
    pub store: Arc<Memory>,
    scraper: Scraper,
}

fn given(value: Value) -> Given {
    serde_json::from_value(value).unwrap()
}

fn scraper(settings: Value, door: Door, network: &Arc<Network>) -> Scraper {
    let mut settings = given(settings);
    settings.insert("renderer".to_owned(), "off".into());
    Scraper::new(&settings, door, Environment::default(), Arc::clone(network)).unwrap()
}

impl World {
    /// The pace is the default one.
    pub fn new(settings: Value) -> Self {
        Self::at(Door::Library, settings)
    }

    pub fn at(door: Door, settings: Value) -> Self {
        let site = Arc::new(Site::default());
        let network = Network::new(Some(site.clone()));
        Self { scraper: scraper(settings, door, &network), site, network, store: Arc::default() }
    }

    /// Forgets the requests so far.
    pub fn serve<T: Into<Answer>>(&self, answer: impl Fn(&Url) -> T + Send + Sync + 'static) {
        *self.site.answering.lock().unwrap() = Some(Arc::new(move |url| answer(url).into()));
        self.site.requests.lock().unwrap().clear();
    }

    pub fn requests(&self) -> Vec<Url> {
        self.site.requests.lock().unwrap().clone()
    }

    pub fn fetched(&self) -> Vec<usize> {
        self.requests().iter().filter(|url| url.path() == "/s").map(mid_of).collect()
    }

    pub fn image_requests(&self) -> usize {
        self.requests().iter().filter(|url| url.host_str() == Some("mmbiz.qpic.cn")).count()
    }

    fn call(&self, arguments: Value, cancel: CancellationToken) -> Call<'static> {
        Call { arguments: given(arguments), store: self.store.clone(), credential: None, cancel, listener: &|_| {} }
    }

    pub async fn try_scrape(&self, arguments: Value) -> Result<Outcome> {
        self.scraper.scrape(self.call(arguments, CancellationToken::new())).await
    }

    pub async fn scrape(&self, arguments: Value) -> Outcome {
        self.try_scrape(arguments).await.unwrap()
    }

    pub async fn scrape_cancelled_after(&self, time: Duration, arguments: Value) {
        let cancel = CancellationToken::new();
        let (result, ()) = tokio::join!(
            self.scraper.scrape(self.call(arguments, cancel.clone())),
            tokio::time::sleep(time).map(|()| cancel.cancel())
        );
        result.unwrap();
    }

    /// The JSON that a model's host gets.
    pub async fn show(&self, arguments: Value) -> Value {
        to_json(&self.scraper.scrape_for_model(self.call(arguments, CancellationToken::new())).await.unwrap())
            .parse()
            .unwrap()
    }

    pub async fn web(&self, tool: Tool, arguments: Value) -> Result<Value> {
        let tools = WebTools::new(&Given::new(), self.scraper.door, Environment::default(), Arc::clone(&self.network))?;
        Ok(to_json(&tools.call(tool, &given(arguments), Some(self.store.clone()), CancellationToken::new()).await?)
            .parse()
            .unwrap())
    }
}

pub fn statuses(outcome: &Outcome) -> Vec<Status> {
    outcome.articles.iter().map(|article| article.file.status).collect()
}

pub fn codes(outcome: &Outcome) -> Vec<Code> {
    outcome.failures.iter().map(|report| report.failure.code).collect()
}

pub fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}
