//! Turns transport errors and bad statuses into sentences. No message holds a query or a password.

use std::error::Error;

use reqwest::StatusCode;
use url::Url;

use super::address::{self, InternalAddress};
use crate::failure::{Code, Failure};
use crate::text::{abridge, one_line};

/// A failed attempt, and whether its connection broke, which is worth another try.
pub struct Setback {
    pub failure: Failure,
    pub is_broken_connection: bool,
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Self {
        Self { failure, is_broken_connection: false }
    }
}

pub fn transport(error: reqwest::Error, url: &Url, via_proxy: bool) -> Setback {
    let error = error.without_url();
    let chain: Vec<&dyn Error> = std::iter::successors(Some(&error as &dyn Error), |&cause| cause.source()).collect();
    if chain.iter().any(|cause| cause.is::<InternalAddress>()) {
        return address::refused(url).into();
    }
    let causes = chain.iter().map(ToString::to_string).collect::<Vec<_>>().join(": ").to_lowercase();
    let cause = abridge(&one_line(&chain.last().map(ToString::to_string).unwrap_or_default()), 160);
    let host = url.host_str().unwrap_or_default();
    let (message, is_broken_connection) = if causes.contains("certificate") {
        (
            format!(
                "The certificate of {host} is not trusted ({cause}). If a proxy inspects your traffic, name its root certificate in NODE_EXTRA_CA_CERTS."
            ),
            false,
        )
    } else if error.is_connect() && via_proxy {
        (
            format!(
                "{host} could not be reached through the proxy ({cause}). Check that the proxy is running, and the proxy setting or HTTPS_PROXY."
            ),
            !causes.contains("auth"),
        )
    } else if causes.contains("dns error") {
        (
            format!(
                "The name {host} could not be resolved. Check the link and your connection; if you need a proxy, set proxy or HTTPS_PROXY."
            ),
            false,
        )
    } else if error.is_connect() {
        (
            format!(
                "{host} could not be reached ({cause}). Check your connection; if you need a proxy, set proxy or HTTPS_PROXY."
            ),
            true,
        )
    } else {
        (format!("The connection to {host} broke before the answer was complete ({cause}). Try again."), true)
    };
    Setback { failure: Failure::new(Code::Network, message), is_broken_connection }
}

pub fn timeout(url: &Url, timeout_ms: u64) -> Failure {
    Failure::new(
        Code::Timeout,
        format!(
            "{} did not finish answering within {timeout_ms} ms. Try again, or raise timeoutMs.",
            url.host_str().unwrap_or_default()
        ),
    )
}

pub fn status(status: StatusCode, url: &Url) -> Failure {
    let host = url.host_str().unwrap_or_default();
    if status == StatusCode::TOO_MANY_REQUESTS {
        return Failure::new(
            Code::RateLimited,
            format!("{host} answered HTTP {status}. Wait some minutes, and raise minIntervalMs if it happens again."),
        );
    }
    let remedy = if status.is_server_error() {
        "The fault is the server's; try again later"
    } else {
        "Check the link in a browser"
    };
    Failure::new(Code::HttpError, format!("{host} answered HTTP {status}. {remedy}."))
}

#[cfg(feature = "browser")]
pub fn browser_failed(cause: impl std::fmt::Display) -> Failure {
    let cause = abridge(&one_line(&cause.to_string()), 200);
    Failure::new(
        Code::BrowserFailed,
        format!(
            "The browser could not show the page ({cause}). Try again, check browserPath and the proxy, or save the page from your own browser and convert the file."
        ),
    )
}
