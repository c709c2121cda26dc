//! The scraper and the web reader, which live across calls.

use std::sync::Arc;

use napi::bindgen_prelude::{Either, PromiseRaw};
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi::{Env, Status};
use napi_derive::napi;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::host_store::{HostFolder, HostStore};
use super::{Reply, from_json, to_json};
use crate::archive::disk::Disk;
use crate::archive::store::Store;
use crate::failure::{Failure, Result};
use crate::{read, scrape};

/// Cancels the calls that it was given to: their requests and waits end at once, and their promises reject.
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

    fn run<'env, T: Serialize + Send + 'static>(
        &self,
        env: &'env Env,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> napi::Result<PromiseRaw<'env, Reply>> {
        let work = self.0.clone().run_until_cancelled_owned(work);
        env.spawn_future(async move {
            // A task of its own keeps the message of a panic.
            let result = tokio::spawn(work).await.unwrap_or_else(|panic| Some(Err(crate::internal(panic))));
            result
                .map(|result| Reply::of(result.map(|value| (value, None))))
                .ok_or_else(|| napi::Error::from_status(Status::Cancelled))
        })
    }
}

/// A path on disk, or the host's own file system.
fn open(folder: Either<String, HostFolder>) -> Result<Arc<dyn Store>> {
    Ok(match folder {
        Either::A(path) => Arc::new(Disk::new(path.into())?),
        Either::B(host) => Arc::new(HostStore(host)),
    })
}

fn thrown(failure: Failure) -> napi::Error {
    napi::Error::from_reason(failure.message)
}

#[napi]
pub struct Scraper(Arc<scrape::Scraper>);

#[napi]
impl Scraper {
    #[napi(constructor, catch_unwind)]
    pub fn new(settings: String) -> napi::Result<Self> {
        from_json(&settings).and_then(scrape::Scraper::new).map(|scraper| Self(Arc::new(scraper))).map_err(thrown)
    }

    /// `on_progress` gets each event as JSON, and must not throw.
    #[napi(catch_unwind)]
    pub fn scrape<'env>(
        &self,
        env: &'env Env,
        request: String,
        folder: Either<String, HostFolder>,
        cancellation: &Cancellation,
        on_progress: Option<ThreadsafeFunction<String, (), String, Status, false>>,
    ) -> napi::Result<PromiseRaw<'env, Reply>> {
        let scraper = Arc::clone(&self.0);
        let listener = move |event: scrape::outcome::Progress<'_>| {
            on_progress
                .iter()
                .for_each(|callback| _ = callback.call(to_json(&event), ThreadsafeFunctionCallMode::NonBlocking))
        };
        cancellation.run(env, async move { scraper.scrape(from_json(&request)?, open(folder)?, &listener).await })
    }

    /// Closes the browser, if one is open.
    #[napi(catch_unwind)]
    pub fn close(&self) {
        self.0.close();
    }
}

#[napi]
pub struct Reader(Arc<read::Reader>);

#[napi]
impl Reader {
    #[napi(constructor, catch_unwind)]
    pub fn new(settings: String) -> napi::Result<Self> {
        from_json(&settings).and_then(read::Reader::new).map(|reader| Self(Arc::new(reader))).map_err(thrown)
    }

    #[napi(catch_unwind)]
    pub fn call<'env>(
        &self,
        env: &'env Env,
        request: String,
        folder: Option<Either<String, HostFolder>>,
        cancellation: &Cancellation,
    ) -> napi::Result<PromiseRaw<'env, Reply>> {
        let reader = Arc::clone(&self.0);
        cancellation.run(env, async move { reader.call(from_json(&request)?, folder.map(open).transpose()?).await })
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
