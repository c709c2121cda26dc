//! Reads a response's body up to a limit, which counts unpacked bytes.

use reqwest::header::CONTENT_ENCODING;
use url::Url;

use super::errors::{self, Setback};
use crate::failure::{Code, Failure};
use crate::gzip::{self, Unpacked};

/// The body, and whether there was more than `max`. reqwest unpacks every encoding but gzip, which is the one that WeChat uses.
pub async fn read(
    response: &mut reqwest::Response,
    max: usize,
    url: &Url,
    via_proxy: bool,
) -> Result<(Vec<u8>, bool), Setback> {
    let (mut body, mut is_cut) = (Vec::new(), false);
    while !is_cut
        && let Some(chunk) = response.chunk().await.map_err(|error| errors::transport(error, url, via_proxy))?
    {
        is_cut = body.len() + chunk.len() > max;
        body.extend_from_slice(&chunk[..chunk.len().min(max - body.len())]);
    }
    if body.is_empty()
        || !response
            .headers()
            .get(CONTENT_ENCODING)
            .is_some_and(|encoding| encoding.as_bytes().to_ascii_lowercase().ends_with(b"gzip"))
    {
        return Ok((body, is_cut));
    }
    match crate::off_thread(move || Ok(gzip::unpack(&body, max))).await? {
        Unpacked::Whole(body) => Ok((body, is_cut)),
        Unpacked::Broken(_) if !is_cut => Err(Setback {
            failure: Failure::new(Code::Network, "The answer broke off, or was damaged on the way. Try again."),
            is_broken_connection: true,
        }),
        Unpacked::TooLong(start) | Unpacked::Broken(start) => Ok((start, true)),
    }
}
