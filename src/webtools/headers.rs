//! `web_headers`. It is never cached, and never reads a body: it is asked for to learn how things stand now.

use reqwest::StatusCode;
use serde::Serialize;
use url::Url;

use super::visit::{About, Address, Visit};
use crate::budget::Room;
use crate::failure::Result;
use crate::net::{Purpose, Request, Response};
use crate::secrets::{self, without_secrets};
use crate::text::{abridge, one_line};
use crate::{choice, fetch, options};

choice! {
    pub enum Method { Head = "HEAD", Get = "GET" }
}

options! {
    pub struct HeadersArguments {
        address: Address;
        /// HEAD falls back to GET
        method: Method;
        /// Follow redirects
        follow_redirects: bool = true;
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "HttpHeaders"))]
#[serde(rename_all = "camelCase")]
pub struct Headers {
    #[serde(flatten)]
    about: About,
    status_text: &'static str,
    method: Method,
    headers: std::collections::BTreeMap<String, String>,
    redirects: Vec<Redirect>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Redirect {
    url: Url,
    status: u16,
    location: Url,
}

pub(super) async fn headers(
    visit: &Visit<'_>,
    HeadersArguments { address, mut method, follow_redirects }: HeadersArguments,
) -> Result<Headers> {
    let link = address.link()?;
    let response = loop {
        let request = Request {
            method: if method == Method::Get { reqwest::Method::GET } else { reqwest::Method::HEAD },
            follows: if follow_redirects { |_| true } else { |_| false },
            ..Request::new(link.url.clone(), Purpose::Anonymous)
        };
        match fetch::web::head(&visit.session, &link, request).await {
            Ok(response)
                if method == Method::Head
                    && matches!(response.status, StatusCode::METHOD_NOT_ALLOWED | StatusCode::NOT_IMPLEMENTED) =>
            {
                method = Method::Get
            }
            Ok(response) => break response,
            Err(miss) => return Err(visit.failure_of(miss).await),
        }
    };
    let (about, status_text) = (visit.about(&link, &response), response.status.canonical_reason().unwrap_or_default());
    let mut value = Headers { about, status_text, method, headers: Default::default(), redirects: Vec::new() };
    let mut room = Room::beside(&value, visit.settings.limits.max_result_bytes);
    let hops = response.redirects.iter().map(|hop| Redirect {
        url: without_secrets(hop.url.clone()),
        status: hop.status,
        location: without_secrets(hop.location.clone()),
    });
    value.redirects = room.fill(hops);
    value.headers = room
        .fill(response.headers.keys().map(|name| (name.to_string(), shown(name.as_str(), &response))))
        .into_iter()
        .collect();
    value.about.truncated =
        value.headers.len() < response.headers.keys_len() || value.redirects.len() < response.redirects.len();
    Ok(value)
}

/// A cookie keeps its name and attributes, but its value reaches no result. Nor does a secret in any link, whole or relative.
fn shown(name: &str, response: &Response) -> String {
    let one = |value: &reqwest::header::HeaderValue| {
        let value = one_line(&String::from_utf8_lossy(value.as_bytes()));
        let (pair, attributes) = value.split_at(value.find(';').unwrap_or(value.len()));
        match name {
            "set-cookie" => format!("{}=<hidden>{attributes}", pair.split_once('=').map_or("", |(name, _)| name)),
            _ => secrets::out_of_header(&value, &response.url).into_owned(),
        }
    };
    abridge(&response.headers.get_all(name).iter().map(one).collect::<Vec<_>>().join(", "), 2000)
}
