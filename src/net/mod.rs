//! Every request passes here: the address guard, the pace, cool-downs, retries and cookies.

mod body;
pub mod browser;
mod client;
mod cookies;
mod errors;
pub mod gate;
mod guard;
mod hosts;
mod proxy;
mod retry;

pub use client::{Client, Hop, Purpose, Request, Response};
use serde::Deserialize;

/// The settings that shape a request. Their defaults and ranges live in `js/settings.ts`.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NetSettings {
    pub user_agent: String,
    pub referer: String,
    pub cookie_jar: bool,
    #[serde(flatten)]
    pub pace: gate::Pace,
    pub timeout_ms: u64,
    pub max_retries: u32,
    pub backoff_base_ms: u64,
    pub max_retry_after_ms: u64,
    pub max_redirects: usize,
    pub proxy: String,
    pub allow_hosts: Vec<String>,
    pub environment: Environment,
}

/// Variables as JavaScript sees them: the host, and a worker thread, may have their own.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Environment {
    pub http_proxy: String,
    pub https_proxy: String,
    pub all_proxy: String,
    pub no_proxy: String,
    pub extra_ca_certs: String,
}
