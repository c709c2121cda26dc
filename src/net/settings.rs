//! The settings that shape a request.

use std::path::PathBuf;

use serde::Deserialize;

use super::proxy;
use crate::options;
use crate::options::Rule::{Checked, Within};
use crate::options::{DAY_MS, one_line};

options! {
    pub struct ClientSettings {
        /// User agent of every request
        user_agent: String = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36".into(), Checked(one_line);
        /// http, https or socks5 proxy; empty follows HTTPS_PROXY and its kin, "direct" uses none
        proxy: String, Checked(proxy::problem);
        /// Loopback or private hosts, addresses or ranges that may be fetched
        allow_hosts: Vec<String>;
        /// Log each request, wait and classification to standard error
        verbose: bool;
    }
}

options! {
    #[derive(Copy)]
    pub struct Pace {
        /// Least time between two requests to WeChat
        min_interval_ms: u64 = 2000, Within(0, DAY_MS);
        /// Most random time added to each pause
        min_interval_jitter_ms: u64 = 1000, Within(0, DAY_MS);
        /// Pause after a refusal
        block_cooldown_ms: u64 = 60_000, Within(0, DAY_MS);
    }
}

options! {
    #[derive(Copy)]
    pub struct Retries {
        /// Retries after a rate limit, a server error or a broken connection
        max_retries: u64 = 2, Within(0, 5);
        /// First wait before a retry; it doubles each time
        backoff_base_ms: u64 = 800, Within(0, DAY_MS);
        /// Longest wait that a server's Retry-After may impose
        max_retry_after_ms: u64 = 60_000, Within(0, DAY_MS);
    }
}

options! {
    pub struct BrowserSettings {
        /// Preferred browser: chrome, msedge or chromium; empty takes the first found
        browser_channel: String;
        /// Path of the browser's program
        browser_path: String;
        /// Longest wait for a body to fill in the browser
        render_wait_ms: u64 = 15_000, Within(0, DAY_MS);
    }
}

/// How one client behaves.
#[derive(Clone)]
pub struct Conduct {
    pub settings: ClientSettings,
    /// None follows the scraper that was set up last.
    pub pace: Option<Pace>,
    pub retries: Retries,
    pub timeout_ms: u64,
    pub max_redirects: usize,
    pub referer: String,
    pub keeps_cookies: bool,
    pub environment: Environment,
}

/// As JavaScript sees it: the host, and a worker thread, may have variables of their own.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Environment {
    pub http_proxy: String,
    pub https_proxy: String,
    pub all_proxy: String,
    pub no_proxy: String,
    pub extra_ca_certs: String,
    /// The user's home folder, under which their processes share the pace.
    #[serde(skip, default = "std::env::home_dir")]
    pub home: Option<PathBuf>,
}
