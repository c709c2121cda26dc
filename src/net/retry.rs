//! Whether a request is worth another try, and after how long.

use std::time::Duration;

use jiff::Timestamp;
use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};

use super::NetSettings;

pub fn is_worth_retrying(status: StatusCode) -> bool {
    status == StatusCode::TOO_MANY_REQUESTS || (status.is_server_error() && status != StatusCode::NOT_IMPLEMENTED)
}

/// The wait after failed attempt number `attempt`, counted from 0: the server's hint, capped, or else a doubling one.
pub fn delay(attempt: u32, headers: Option<&HeaderMap>, settings: &NetSettings) -> Duration {
    let backoff = Duration::from_millis(settings.backoff_base_ms.saturating_mul(1 << attempt.min(16)));
    headers.and_then(hint).map_or(backoff, |hint| hint.min(Duration::from_millis(settings.max_retry_after_ms)))
}

/// `Retry-After` is a number of seconds or a date.
fn hint(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    let until_date = || {
        Some(
            jiff::fmt::rfc2822::parse(value)
                .ok()?
                .timestamp()
                .duration_since(Timestamp::now())
                .try_into()
                .unwrap_or_default(),
        )
    };
    value.parse().ok().map(Duration::from_secs).or_else(until_date)
}
