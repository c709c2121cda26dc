//! The pace. WeChat has one gate and Sogou one for the whole process, so that a second row or
//! session can neither double the rate nor miss a cool-down.

use std::sync::Mutex;
use std::time::Duration;

use serde::Deserialize;
use tokio::time::{Instant, sleep_until};
use url::Url;

use crate::lock;
use crate::wechat::link::ARTICLE_HOST;

pub static WECHAT: Gate = Gate::new();
pub static SOGOU: Gate = Gate::new();

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pace {
    pub min_interval_ms: u64,
    pub min_interval_jitter_ms: u64,
    pub block_cooldown_ms: u64,
}

pub struct Gate {
    /// When the last request started. Whoever holds this is next; the others queue in order.
    last_start: tokio::sync::Mutex<Option<Instant>>,
    held_until: Mutex<Option<Instant>>,
}

impl Gate {
    const fn new() -> Self {
        Self { last_start: tokio::sync::Mutex::const_new(None), held_until: Mutex::new(None) }
    }

    /// Other hosts are not paced.
    pub fn of(url: &Url) -> Option<&'static Self> {
        match url.host_str()?.trim_end_matches('.') {
            ARTICLE_HOST => Some(&WECHAT),
            host if host.ends_with(".sogou.com") => Some(&SOGOU),
            _ => None,
        }
    }

    /// Returns when a request may start. A caller that is cancelled meanwhile uses up no turn.
    pub async fn turn(&self, pace: Pace) {
        let mut last_start = self.last_start.lock().await;
        let pause = Duration::from_millis(pace.min_interval_ms + rand::random_range(0..=pace.min_interval_jitter_ms));
        // A hold may begin while we sleep.
        let earliest = || last_start.map(|start| start + pause).max(*lock(&self.held_until));
        while let Some(until) = earliest().filter(|&until| until > Instant::now()) {
            sleep_until(until).await;
        }
        *last_start = Some(Instant::now());
    }

    pub fn hold(&self, duration: Duration) {
        let mut held_until = lock(&self.held_until);
        *held_until = Some(Instant::now() + duration).max(*held_until);
    }

    pub fn cool_down(&self, pace: Pace) {
        self.hold(Duration::from_millis(pace.block_cooldown_ms));
    }

    pub fn remaining_hold(&self) -> Duration {
        lock(&self.held_until).map_or(Duration::ZERO, |until| until.saturating_duration_since(Instant::now()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PACE: Pace = Pace { min_interval_ms: 2000, min_interval_jitter_ms: 1000, block_cooldown_ms: 60_000 };

    #[tokio::test(start_paused = true)]
    async fn concurrent_callers_start_an_interval_and_a_fresh_jitter_apart() {
        let (gate, begun) = (Gate::new(), Instant::now());
        let starts = futures_util::future::join_all((0..20).map(|_| async {
            gate.turn(PACE).await;
            Instant::now()
        }))
        .await;
        let gaps: Vec<u128> = starts.windows(2).map(|pair| (pair[1] - pair[0]).as_millis()).collect();
        assert_eq!(starts[0], begun);
        assert!(gaps.iter().all(|gap| (2000..=3001).contains(gap)), "{gaps:?}");
        assert!(gaps.iter().any(|gap| *gap != gaps[0]));
    }

    #[tokio::test(start_paused = true)]
    async fn a_cool_down_also_holds_a_caller_that_is_already_waiting() {
        let (gate, begun) = (Gate::new(), Instant::now());
        gate.turn(PACE).await;
        tokio::join!(gate.turn(PACE), async { gate.cool_down(PACE) });
        assert_eq!(begun.elapsed().as_secs(), 60);
    }
}
