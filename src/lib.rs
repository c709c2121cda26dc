//! The core of dsh-ab-wechat-scrape. Modules import only from those listed after them:
//! `node`; `scrape`, `webtools`, `convert`; `library`; `fetch`, `archive`; `net`; `wechat`; `web`; `document`; `model`; and the small shared ones.

pub mod archive;
#[cfg(test)]
mod bindings;
pub mod budget;
pub mod convert;
pub mod document;
pub mod failure;
pub mod fetch;
mod inflate;
pub mod library;
pub mod model;
pub mod net;
// napi registers no exports in a test build, where all of this would count as unused.
#[cfg(all(feature = "node", not(test)))]
mod node;
pub mod options;
pub mod scrape;
pub mod secrets;
pub mod text;
pub mod web;
pub mod webtools;
pub mod wechat;

use std::fs::{File, TryLockError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use failure::{Code, Failure, Result};

/// Walks recurse as deep as the parser lets a page nest. The memory is touched only if a page does.
pub const STACK_BYTES: usize = 16 << 20;

/// A panic in one call must not poison the next.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Locks `file` against other processes until it is closed. False if one kept it for too long, or the disk has no locks.
fn lock_file(file: &File, patience: Duration) -> bool {
    let begun = Instant::now();
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if begun.elapsed() < patience => std::thread::sleep(Duration::from_millis(1)),
            result => return result.is_ok(),
        }
    }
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
