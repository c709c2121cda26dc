//! Whether a request is worth another try, and after how long.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};

use super::settings::Retries;

/// HTTP's three forms, after the day of the week.
const DATE_FORMS: [&str; 3] = ["%d %b %Y %H:%M:%S GMT", "%d-%b-%y %H:%M:%S GMT", "%b %e %H:%M:%S %Y"];

pub fn is_worth_retrying(status: StatusCode) -> bool {
    status == StatusCode::TOO_MANY_REQUESTS || (status.is_server_error() && status != StatusCode::NOT_IMPLEMENTED)
}

/// The wait after failed attempt number `attempt`, counted from 0: the server's hint, capped, or else a doubling one.
pub fn delay(attempt: u64, headers: Option<&HeaderMap>, retries: Retries) -> Duration {
    let backoff = Duration::from_millis(retries.backoff_base_ms << attempt);
    let hint = headers.and_then(|headers| hint(headers.get(RETRY_AFTER)?.to_str().ok()?.trim(), Timestamp::now()));
    hint.map_or(backoff, |hint| hint.min(Duration::from_millis(retries.max_retry_after_ms)))
}

/// `Retry-After` is a number of seconds or a date.
fn hint(value: &str, now: Timestamp) -> Option<Duration> {
    let until_date = || {
        let date = value.split_once(' ')?.1;
        let time = DATE_FORMS.iter().find_map(|form| DateTime::strptime(form, date).ok())?;
        Some(Offset::UTC.to_timestamp(time).ok()?.duration_since(now).try_into().unwrap_or_default())
    };
    value.parse().ok().map(Duration::from_secs).or_else(until_date)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_read_in_every_form_that_http_has() {
        let now = "2027-01-02T08:48:00Z".parse().unwrap();
        for value in
            ["97", "Sat, 02 Jan 2027 08:49:37 GMT", "Saturday, 02-Jan-27 08:49:37 GMT", "Sat Jan  2 08:49:37 2027"]
        {
            assert_eq!(hint(value, now), Some(Duration::from_secs(97)), "{value}");
        }
        assert_eq!(hint("soon", now), None);
    }
}
