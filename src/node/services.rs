//! The scraper and the web tools, which live across calls.

use std::sync::{Arc, LazyLock};

use napi::bindgen_prelude::{Either, PromiseRaw};
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi::{Env, Status};
use napi_derive::napi;
use tokio_util::sync::CancellationToken;

use super::host_store::{HostFolder, HostStore};
use super::reply::{Reply, from_json, thrown};
use crate::archive::disk::Disk;
use crate::archive::store::Store;
use crate::budget::to_json;
use crate::failure::Result;
use crate::net::{Environment, Network};
use crate::options::{Door, Given};
use crate::scrape::outcome::Progress;
use crate::wechat::article::Recipe;
use crate::{scrape, webtools};

static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| Network::new(None));

/// Cancels the calls that it was given to: their requests and waits end at once, and they answer once all that they had
/// fetched is saved.
#[napi]
#[derive(Default)]
pub struct Cancellation(CancellationToken);

#[napi]
impl Cancellation {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self::default()
    }

    #[napi(catch_unwind)]
    pub fn cancel(&self) {
        self.0.cancel();
    }
}

/// A task of its own keeps the message of a panic.
fn run(env: &Env, work: impl Future<Output = Result<Reply>> + Send + 'static) -> napi::Result<PromiseRaw<'_, Reply>> {
    env.spawn_future(async move {
        let result = tokio::spawn(work).await.unwrap_or_else(|panic| Err(crate::internal(panic)));
        Ok(result.unwrap_or_else(|failure| Reply::of(Err::<(), _>(failure))))
    })
}

/// A path on disk, or the host's own file system.
fn open(folder: Either<String, HostFolder>) -> Arc<dyn Store> {
    match folder {
        Either::A(path) => Arc::new(Disk::new(path.into())),
        Either::B(host) => Arc::new(HostStore(host)),
    }
}

/// `setup` is the JSON of the settings, the door and the environment, in a list.
fn set_up<T>(setup: &str, new: fn(&Given, Door, Environment, Arc<Network>) -> Result<T>) -> napi::Result<Arc<T>> {
    let service = from_json(setup)
        .and_then(|(settings, door, environment)| new(&settings, door, environment, Arc::clone(&NETWORK)));
    service.map(Arc::new).map_err(thrown)
}

/// Throws as the scraper's constructor would, and has none of its effects.
#[napi(catch_unwind)]
pub fn check_scraper_settings(settings: String) -> napi::Result<()> {
    let settings = from_json(&settings).and_then(|given| scrape::Settings::read(&given, Door::Dsh));
    settings.and_then(|settings| Recipe::new(&settings.recipe)).map(drop).map_err(thrown)
}

#[derive(serde::Deserialize)]
#[serde(rename_all = "lowercase")]
enum Command {
    Scrape,
    Find,
    Update,
    Rebuild,
    Export,
}

#[napi]
pub struct Scraper(Arc<scrape::Scraper>);

#[napi]
impl Scraper {
    #[napi(constructor, catch_unwind)]
    pub fn new(setup: String) -> napi::Result<Self> {
        set_up(&setup, scrape::Scraper::new).map(Self)
    }

    #[napi(getter, catch_unwind)]
    pub fn output_dir(&self) -> String {
        self.0.settings.output_dir.clone()
    }

    #[napi(getter, catch_unwind)]
    pub fn cookie_credential(&self) -> String {
        self.0.settings.cookie_credential.clone()
    }

    /// `request` is the JSON of the command and its arguments, in a list.
    /// `on_progress` gets each event as JSON, and must not throw. An empty text comes last, so that no event comes after the reply.
    #[napi(catch_unwind)]
    pub fn call<'env>(
        &self,
        env: &'env Env,
        request: String,
        folder: Either<String, HostFolder>,
        cancellation: &Cancellation,
        credential: Option<String>,
        on_progress: Option<ThreadsafeFunction<String, (), String, Status, false>>,
    ) -> napi::Result<PromiseRaw<'env, Reply>> {
        let (scraper, cancel) = (Arc::clone(&self.0), cancellation.0.clone());
        let on_progress = Arc::new(on_progress);
        let flush = Arc::clone(&on_progress);
        let listener = move |event: Progress<'_>| {
            on_progress
                .iter()
                .for_each(|callback| _ = callback.call(to_json(&event), ThreadsafeFunctionCallMode::NonBlocking))
        };
        run(env, async move {
            let (command, arguments) = from_json(&request)?;
            let call = scrape::Call { arguments, store: open(folder), credential, cancel, listener: &listener };
            let reply = match command {
                Command::Scrape if scraper.door.serves_model() => Reply::of(scraper.scrape_for_model(call).await),
                Command::Scrape => Reply::of(scraper.scrape(call).await),
                Command::Find => Reply::of(scraper.find(call).await),
                Command::Update => Reply::of(scraper.update(call).await),
                Command::Rebuild => Reply::of(scraper.rebuild(call).await),
                Command::Export => Reply::of(scraper.export(call).await),
            };
            if let Some(callback) = flush.as_ref() {
                let _ = callback.call_async_catch(String::new()).await;
            }
            Ok(reply)
        })
    }

    /// Closes the browser, if one is open.
    #[napi(catch_unwind)]
    pub fn close(&self) {
        self.0.close();
    }
}

#[napi]
pub struct WebTools(Arc<webtools::WebTools>);

#[napi]
impl WebTools {
    #[napi(constructor, catch_unwind)]
    pub fn new(setup: String) -> napi::Result<Self> {
        set_up(&setup, webtools::WebTools::new).map(Self)
    }

    #[napi(getter, catch_unwind)]
    pub fn output_dir(&self) -> String {
        self.0.settings.output_dir.clone()
    }

    /// `request` is the JSON of the tool's name and its arguments, in a list.
    #[napi(catch_unwind)]
    pub fn call<'env>(
        &self,
        env: &'env Env,
        request: String,
        folder: Option<Either<String, HostFolder>>,
        cancellation: &Cancellation,
    ) -> napi::Result<PromiseRaw<'env, Reply>> {
        let (tools, cancel) = (Arc::clone(&self.0), cancellation.0.clone());
        run(env, async move {
            let (tool, arguments) = from_json(&request)?;
            Ok(Reply::of(tools.call(tool, &arguments, folder.map(open), cancel).await))
        })
    }

    /// Empties the page cache.
    #[napi(catch_unwind)]
    pub fn close(&self) {
        self.0.close();
    }
}

/// Ends every browser before returning. For an `exit` hook.
#[napi(catch_unwind)]
pub fn kill_browsers() {
    crate::net::browser::kill_all();
}
