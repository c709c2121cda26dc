//! The web tools as one service, which lives as long as a plugin row or a command.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::cache::Cache;
use super::settings::{Settings, Tool};
use super::visit::Visit;
use super::{headers, reading, sitemaps, structure};
use crate::archive::store::Store;
use crate::budget::UNTRUSTED;
use crate::failure::Result;
use crate::fetch::{Fetcher, Limit, Renderer, Terms};
use crate::net::{BrowserSettings, Client, Environment, Network};
use crate::options::{Door, Given, read};

#[derive(Serialize)]
#[serde(untagged)]
pub enum WebValue {
    Reading(reading::Reading),
    Focus(reading::Focused),
    Links(structure::Links),
    Feed(structure::FeedEntries),
    Tables(structure::Tables),
    Meta(Box<structure::Metadata>),
    Headers(headers::Headers),
    Sitemaps(sitemaps::Sitemaps),
}

pub struct WebTools {
    pub settings: Settings,
    door: Door,
    fetcher: Fetcher,
    cache: Cache,
}

impl WebTools {
    pub fn new(given: &Given, door: Door, environment: Environment, network: Arc<Network>) -> Result<Self> {
        let settings = Settings::read(given, door)?;
        let fetcher = Fetcher::new(
            Client::new(settings.conduct(environment), network),
            Renderer::Off,
            BrowserSettings::default(),
        );
        Ok(Self { cache: Cache::new(Duration::from_secs(settings.cache_ttl_seconds)), fetcher, door, settings })
    }

    pub fn close(&self) {
        self.cache.clear();
    }

    /// `store` is written only by `web_focus` with `save`.
    pub async fn call(
        &self,
        tool: Tool,
        arguments: &Given,
        store: Option<Arc<dyn Store>>,
        cancel: CancellationToken,
    ) -> Result<WebValue> {
        let limit = Limit::new(cancel, self.settings.limits.max_call_ms);
        let visit = &Visit {
            session: self.fetcher.session(Terms { limit, cookie: "", refresh: false, on_wait: &drop }),
            settings: &self.settings,
            cache: &self.cache,
            caution: self.door.serves_model().then_some(UNTRUSTED),
        };
        Ok(match tool {
            Tool::ReadUrl => WebValue::Reading(reading::read_url(visit, read(arguments)?).await?),
            Tool::Focus => WebValue::Focus(reading::focus(visit, read(arguments)?, store).await?),
            Tool::Links => WebValue::Links(structure::links(visit, read(arguments)?).await?),
            Tool::Feed => WebValue::Feed(structure::feed(visit, read(arguments)?).await?),
            Tool::Table => WebValue::Tables(structure::tables(visit, read(arguments)?).await?),
            Tool::Meta => WebValue::Meta(structure::meta(visit, read(arguments)?).await?.into()),
            Tool::Headers => WebValue::Headers(headers::headers(visit, read(arguments)?).await?),
            Tool::Sitemap => WebValue::Sitemaps(sitemaps::sitemaps(visit, read(arguments)?).await?),
        })
    }
}
