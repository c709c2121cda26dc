//! Which proxy a request takes, by dsh's conventions. The system's own proxy settings are not read.

use url::Url;

use super::host_list::{HostList, is_loopback};
use super::settings::Conduct;
use crate::failure::{Code, Failure, Result};

#[derive(Debug, Clone)]
pub struct Proxies {
    http: Result<Option<Url>>,
    https: Result<Option<Url>>,
    bypass: HostList,
}

impl Proxies {
    pub fn new(Conduct { settings, environment: env, .. }: &Conduct) -> Self {
        let first = |sources: &[&String]| {
            sources.iter().map(|source| source.trim()).find(|source| !source.is_empty()).map_or(Ok(None), parse)
        };
        Self {
            http: first(&[&settings.proxy, &env.http_proxy, &env.all_proxy]),
            https: first(&[&settings.proxy, &env.https_proxy, &env.all_proxy, &env.http_proxy]),
            bypass: HostList::parse([env.no_proxy.as_str()], true),
        }
    }

    pub fn route(&self, url: &Url) -> Result<Option<Url>> {
        if is_loopback(url) || self.bypass.has(url) {
            return Ok(None);
        }
        if url.scheme() == "https" { &self.https } else { &self.http }.clone()
    }

    /// The same for two spellings of one proxy, and safe in a file name. A user name may choose the exit; a password does not.
    pub fn way_out(&self, url: &Url) -> String {
        let Ok(Some(proxy)) = self.route(url) else { return "direct".to_owned() };
        let host = if is_loopback(&proxy) { "localhost" } else { proxy.host_str().unwrap_or_default() };
        crate::text::fingerprint(format!("{}@{host}:{:?}", proxy.username(), proxy.port_or_known_default()))
    }
}

pub fn problem(setting: &str) -> Option<String> {
    let is_malformed = !setting.trim().is_empty() && parse(setting.trim()).is_err();
    is_malformed.then(|| "must look like http://127.0.0.1:7890 or socks5://127.0.0.1:1080".to_owned())
}

fn parse(source: &str) -> Result<Option<Url>> {
    if source == "direct" {
        return Ok(None);
    }
    let (scheme, rest) = source.split_once("://").unwrap_or(("http", source));
    let scheme = match scheme.to_ascii_lowercase().as_str() {
        "http" => Some("http"),
        "https" => Some("https"),
        // The proxy resolves names: a local answer may be poisoned or missing.
        "socks" | "socks5" | "socks5h" => Some("socks5h"),
        _ => None,
    };
    // The address may hold a password, so it is not repeated.
    let malformed = || {
        Failure::new(
            Code::Network,
            "The proxy address is malformed. Set proxy, or HTTPS_PROXY, to something like http://127.0.0.1:7890 or socks5://127.0.0.1:1080.",
        )
    };
    scheme
        .and_then(|scheme| Url::parse(&format!("{scheme}://{rest}")).ok())
        .filter(Url::has_host)
        .map(Some)
        .ok_or_else(malformed)
}
