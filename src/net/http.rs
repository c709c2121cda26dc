//! One exchange with a server, to which the client has already agreed.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use reqwest::Method;
use reqwest::header::HeaderMap;
use tokio::sync::OnceCell;
use url::Url;

use super::address::{self, GuardedResolver};
use super::errors::{self, Setback};
use super::host_list::HostList;
use super::message::Response;
use super::proxy::Proxies;
use super::settings::Conduct;
use super::{body, tls};
use crate::failure::{Code, Failure, Result};

pub struct Outgoing {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    /// Of the unpacked body; what is beyond is cut off and flagged.
    pub max_bytes: usize,
    pub leaves_body: bool,
}

/// The wire. The engine's tests put a function in its place.
pub trait Transport: Send + Sync {
    fn send(&self, outgoing: Outgoing) -> BoxFuture<'_, Result<Response, Setback>>;
}

/// Each way to connect has a connection pool of its own, built on first use.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    Guarded,
    Allowed,
    Proxied,
}

pub struct Http {
    proxies: Proxies,
    allowed: HostList,
    extra_roots: String,
    pools: [OnceCell<reqwest::Client>; 3],
}

impl Http {
    pub fn new(conduct: &Conduct) -> Self {
        Self {
            proxies: Proxies::new(conduct),
            allowed: HostList::parse(conduct.settings.allow_hosts.iter().map(String::as_str), false),
            extra_roots: conduct.environment.extra_ca_certs.clone(),
            pools: Default::default(),
        }
    }

    async fn pool(&self, route: Route) -> Result<&reqwest::Client> {
        let build = || {
            let builder = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).no_proxy();
            let (proxies, extra_roots) = (self.proxies.clone(), self.extra_roots.clone());
            let builder = match route {
                Route::Guarded => builder.dns_resolver(Arc::new(GuardedResolver(self.allowed.clone()))),
                Route::Allowed => builder,
                Route::Proxied => builder.proxy(reqwest::Proxy::custom(move |url| proxies.route(url).ok().flatten())),
            };
            crate::off_thread(move || {
                let built =
                    tls::config(&extra_roots).and_then(|tls| Ok(builder.tls_backend_preconfigured(tls).build()?));
                built.map_err(|error| {
                    Failure::new(
                        Code::Network,
                        format!("TLS could not be set up ({error}). Check NODE_EXTRA_CA_CERTS."),
                    )
                })
            })
        };
        self.pools[route as usize].get_or_try_init(build).await
    }
}

impl Transport for Http {
    fn send(
        &self,
        Outgoing { method, url, headers, max_bytes, leaves_body }: Outgoing,
    ) -> BoxFuture<'_, Result<Response, Setback>> {
        async move {
            address::check_literal(&url, &self.allowed)?;
            let route = match self.proxies.route(&url)? {
                Some(_) => Route::Proxied,
                None if self.allowed.has(&url) => Route::Allowed,
                None => Route::Guarded,
            };
            let broken = |error| errors::transport(error, &url, route == Route::Proxied);
            let mut answer =
                self.pool(route).await?.request(method, url.clone()).headers(headers).send().await.map_err(broken)?;
            let is_wanted = !leaves_body && max_bytes > 0 && !answer.status().is_redirection();
            let (body, truncated) =
                if is_wanted { body::read(&mut answer, max_bytes, broken).await? } else { (Vec::new(), false) };
            let response = Response::new(url, answer.status(), std::mem::take(answer.headers_mut()), body);
            Ok(Response { truncated, unread: leaves_body.then(|| answer.into()), ..response })
        }
        .boxed()
    }
}
