//! Reads a response's body up to a limit, which counts unpacked bytes.

use reqwest::header::CONTENT_ENCODING;

use super::errors::Setback;
use crate::failure::{Code, Failure};
use crate::inflate::{self, Unpacked};

/// The body, and whether there was more than `max`.
pub async fn read(
    response: &mut reqwest::Response,
    max: usize,
    broken: impl Fn(reqwest::Error) -> Setback,
) -> Result<(Vec<u8>, bool), Setback> {
    let (mut body, mut is_cut) = (Vec::new(), false);
    while !is_cut && let Some(chunk) = response.chunk().await.map_err(&broken)? {
        is_cut = body.len() + chunk.len() > max;
        body.extend_from_slice(&chunk[..chunk.len().min(max - body.len())]);
    }
    let encoding = response.headers().get(CONTENT_ENCODING).filter(|_| !body.is_empty());
    let unpack = match encoding.map(|name| name.as_bytes().to_ascii_lowercase()) {
        Some(name) if name.ends_with(b"gzip") => inflate::gzip,
        Some(name) if name.ends_with(b"deflate") => inflate::deflate,
        _ => return Ok((body, is_cut)),
    };
    match crate::off_thread(move || Ok(unpack(&body, max))).await? {
        Unpacked::Whole(body) => Ok((body, is_cut)),
        Unpacked::Broken(_) if !is_cut => Err(Setback {
            failure: Failure::new(Code::Network, "The answer broke off, or was damaged on the way. Try again."),
            is_broken_connection: true,
        }),
        Unpacked::TooLong(start) | Unpacked::Broken(start) => Ok((start, true)),
    }
}
