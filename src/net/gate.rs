//! The pace of one site by one way out. This process keeps its own account by a clock that cannot be changed, and
//! compares it with the user's other processes through a file.

use std::sync::Mutex;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::settings::Pace;
use super::shared_pace::{PaceFile, Shared};
use crate::lock;

pub struct Gate {
    /// When the last request started. Whoever holds this is next; the others queue in order.
    last_start: tokio::sync::Mutex<Option<Instant>>,
    held_until: Mutex<Option<Instant>>,
    file: Option<PaceFile>,
}

fn time_to(moment: Option<Instant>) -> Duration {
    moment.map_or(Duration::ZERO, |moment| moment.saturating_duration_since(Instant::now()))
}

impl Gate {
    pub fn new(file: Option<PaceFile>) -> Self {
        Self { last_start: tokio::sync::Mutex::default(), held_until: Mutex::default(), file }
    }

    /// No wait if there is no file, or it cannot be used.
    async fn ask_others(&self, change: impl FnOnce(&mut Shared) -> Duration + Send + 'static) -> Duration {
        let Some(file) = self.file.clone() else { return Duration::ZERO };
        crate::off_thread(move || Ok(file.update(change).unwrap_or_default())).await.unwrap_or_default()
    }

    /// Returns when a request may start. A caller that is cancelled meanwhile uses up no turn.
    pub async fn turn(&self, pace: Pace, announce: impl Fn(Duration)) {
        let mut last_start = self.last_start.lock().await;
        let pause = Duration::from_millis(pace.min_interval_ms + rand::random_range(0..=pace.min_interval_jitter_ms));
        // A hold may begin, or another process take a turn, while we sleep.
        loop {
            let mut wait = time_to(last_start.map(|start| start + pause).max(*lock(&self.held_until)));
            if wait.is_zero() {
                wait = self.ask_others(move |shared| shared.take_turn(pause)).await;
            }
            if wait.is_zero() {
                break;
            }
            announce(wait);
            sleep(wait).await;
        }
        *last_start = Some(Instant::now());
    }

    pub async fn hold(&self, duration: Duration) {
        {
            let mut held_until = lock(&self.held_until);
            *held_until = Some(Instant::now() + duration).max(*held_until);
        }
        self.ask_others(move |shared| shared.hold(duration)).await;
    }

    pub async fn remaining_hold(&self) -> Duration {
        let by_others = self.ask_others(|shared| shared.remaining_hold()).await;
        time_to(*lock(&self.held_until)).max(by_others)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PACE: Pace = Pace { min_interval_ms: 2000, min_interval_jitter_ms: 1000, block_cooldown_ms: 60_000 };

    #[tokio::test(start_paused = true)]
    async fn concurrent_callers_start_an_interval_and_a_fresh_jitter_apart() {
        let (gate, begun) = (Gate::new(None), Instant::now());
        let starts = futures_util::future::join_all((0..20).map(|_| async {
            gate.turn(PACE, drop).await;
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
        let (gate, begun) = (Gate::new(None), Instant::now());
        gate.turn(PACE, drop).await;
        tokio::join!(gate.turn(PACE, drop), gate.hold(Duration::from_secs(60)));
        assert_eq!(begun.elapsed().as_secs(), 60);
    }
}
