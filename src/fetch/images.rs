//! Images. Their hosts are not paced, and their failures never stop a call; but a host that does not answer is given up.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::watch;
use url::Url;

use super::miss::Miss;
use super::session::Fetcher;
use crate::failure::{Code, Failure, Result};
use crate::lock;
use crate::net::{Purpose, Request, Response};
use crate::web::image::extension_of;

/// Timeouts or broken connections in a row, after which a call asks the host no more.
const MAX_SILENCES: usize = 3;

pub struct Image {
    response: Arc<Response>,
    pub extension: &'static str,
}

impl Image {
    pub fn bytes(&self) -> &[u8] {
        &self.response.body
    }
}

/// How many of a host's requests in a row got no answer, and the last one's failure.
type Silences = watch::Sender<(usize, Option<Failure>)>;

/// One call's dealings with image hosts.
pub struct ImageHosts<'a> {
    fetcher: &'a Fetcher,
    silences: Mutex<HashMap<String, Silences>>,
}

impl<'a> ImageHosts<'a> {
    pub fn new(fetcher: &'a Fetcher) -> Self {
        Self { fetcher, silences: Mutex::default() }
    }

    pub async fn fetch(&self, address: &str) -> Result<Image> {
        let url = Url::parse(address).map_err(|_| {
            Failure::new(Code::BadLink, "The image's address is malformed. Use refresh to fetch the article again.")
        })?;
        let silences = lock(&self.silences).entry(url.origin().ascii_serialization()).or_default().clone();
        let mut watched = silences.subscribe();
        let given_up = async { watched.wait_for(|(count, _)| *count >= MAX_SILENCES).await.ok()?.1.clone() };
        let asking = async { Ok(self.fetcher.client.fetch(Request::new(url, Purpose::Image)).await?.into()) };
        let key = format!("image {address}");
        let answer = tokio::select! {
            biased;
            Some(failure) = given_up => return Err(failure),
            answer = self.fetcher.responses.join(&key, asking) => answer,
        };
        let answer = answer.map_err(|miss: Miss| miss.failure().cloned().unwrap_or_else(|| crate::internal("a halt")));
        silences.send_modify(|(count, last)| match &answer {
            Err(failure) if matches!(failure.code, Code::Timeout | Code::Network) => {
                (*count, *last) = (*count + 1, Some(failure.clone()))
            }
            _ => *count = 0,
        });
        let response = answer?;
        response.check()?;
        let not_an_image = || {
            Failure::new(
                Code::UnsupportedType,
                "The address answered with something that is not an image. Try again later.",
            )
        };
        Ok(Image { extension: extension_of(&response.body).ok_or_else(not_an_image)?, response })
    }
}
