//! What ends a call from outside: a cancel, or its time running out.

use std::time::Duration;

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::miss::Halt;

/// A tenth of the time, up to this, is kept for saving what was fetched.
const MAX_RESERVE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Limit {
    cancel: CancellationToken,
    deadline: Option<Instant>,
}

impl Limit {
    /// 0 is no limit on the time.
    pub fn new(cancel: CancellationToken, max_call_ms: u64) -> Self {
        let time = Duration::from_millis(max_call_ms);
        Self { cancel, deadline: (max_call_ms > 0).then(|| Instant::now() + time - MAX_RESERVE.min(time / 10)) }
    }

    pub fn reached(&self) -> Option<Halt> {
        let is_late = || (!self.has_time_for(Duration::ZERO)).then_some(Halt::OutOfTime);
        self.cancel.is_cancelled().then_some(Halt::Cancelled).or_else(is_late)
    }

    pub fn has_time_for(&self, wait: Duration) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() + wait < deadline)
    }

    pub async fn passed(&self) -> Halt {
        let time_up = async {
            match self.deadline {
                Some(deadline) => tokio::time::sleep_until(deadline).await,
                None => std::future::pending().await,
            }
        };
        self.cancel.run_until_cancelled(time_up).await.map_or(Halt::Cancelled, |()| Halt::OutOfTime)
    }

    /// Drops `work` at the limit, which ends its requests and waits at once.
    pub async fn bound<T>(&self, work: impl Future<Output = T>) -> Result<T, Halt> {
        self.reached().map_or(Ok(()), Err)?;
        tokio::select! {
            biased;
            done = work => Ok(done),
            halt = self.passed() => Err(halt),
        }
    }
}
