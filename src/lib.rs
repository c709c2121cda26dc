//! The core of dsh-ab-wechat-scrape. Modules import only from those listed after them:
//! `node`; `scrape`, `read`; `net`, `archive`; `wechat`, `web`; `document`; and the small shared ones.

pub mod archive;
pub mod document;
pub mod failure;
mod gzip;
pub mod net;
// napi registers no exports in a test build, where all of this would count as unused.
#[cfg(not(test))]
mod node;
pub mod read;
pub mod scrape;
mod secrets;
pub mod text;
pub mod web;
pub mod wechat;

use std::sync::{Mutex, MutexGuard, PoisonError};

use failure::{Code, Failure, Result};

/// Walks recurse as deep as the parser lets a page nest. The memory is touched only if a page does.
pub const STACK_BYTES: usize = 16 << 20;

/// A panic in one call must not poison the next.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs parsing or disk work where it holds up no request. A panic there fails one item, not its batch.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|panic| Err(internal(panic)))
}

fn internal(cause: impl std::fmt::Display) -> Failure {
    Failure::new(
        Code::Internal,
        format!("An internal error occurred ({cause}). Please report it, with the link or file."),
    )
}
