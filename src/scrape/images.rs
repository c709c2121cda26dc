//! Stores an article's images beside it. A file is named by its bytes, so each picture is stored once.

use std::collections::HashMap;

use futures_util::{StreamExt, stream};
use url::Url;

use super::outcome::FailureReport;
use crate::archive::record::Record;
use crate::archive::{Archive, IMAGE_FOLDER};
use crate::failure::{Code, Failure, Result};
use crate::net::{Client, Purpose, Request};
use crate::text::fingerprint;

const CONCURRENT_FETCHES: usize = 6;
/// Images handed to the store at once: in dsh each hand-over starts a shell.
const BATCH: usize = 12;
const STATE: &str = "images.json";

/// A file's name and bytes.
type ImageFile = (String, Vec<u8>);

pub struct Images<'a> {
    client: &'a Client,
    archive: &'a Archive,
    /// File names by the fingerprint of their address, so that a banner in every article is fetched once.
    known: Option<HashMap<String, String>>,
    has_learnt: bool,
    /// Why nothing can be stored; then nothing is fetched either.
    obstacle: Option<Failure>,
}

impl<'a> Images<'a> {
    pub fn new(client: &'a Client, archive: &'a Archive) -> Self {
        Self { client, archive, known: None, has_learnt: false, obstacle: None }
    }

    /// Stores the images that `record` lacks and points it at them. Returns those that keep their remote link.
    /// `up` leads from the article's folder to the output folder.
    pub async fn complete(&mut self, record: &mut Record, up: &str) -> Vec<FailureReport> {
        let cover = record.text("cover").map(|url| (url.to_owned(), record.text("coverFile").map(str::to_owned)));
        let mut wanted: Vec<_> = record.images.iter().map(|image| (image.url.clone(), image.file.clone())).collect();
        wanted.extend(cover.filter(|(cover, _)| wanted.iter().all(|(url, _)| url != cover)));
        let mut missing = Vec::new();
        for (url, linked) in wanted {
            match self.stored_name(&url, linked.as_deref()).await {
                Some(name) => record.localise(&url, &format!("{up}{IMAGE_FOLDER}/{name}")),
                None => missing.push(url),
            }
        }
        if !missing.is_empty() && self.obstacle.is_none() {
            self.obstacle = self.archive.store.add_binaries(Vec::new()).await.err();
        }
        if let Some(obstacle) = &self.obstacle {
            return missing.into_iter().map(|url| FailureReport { url, failure: obstacle.clone() }).collect();
        }
        let client = self.client;
        let mut batches = stream::iter(missing)
            .map(|url| async move { (fetch(client, &url).await, url) })
            .buffered(CONCURRENT_FETCHES)
            .chunks(BATCH);
        let mut failures = Vec::new();
        while let Some(batch) = batches.next().await {
            for (name, url) in self.store(batch).await {
                match name {
                    Ok(name) => record.localise(&url, &format!("{up}{IMAGE_FOLDER}/{name}")),
                    Err(failure) => failures.push(FailureReport { url, failure }),
                }
            }
        }
        failures
    }

    /// The name under which the image is on disk, if it is.
    async fn stored_name(&mut self, url: &str, linked: Option<&str>) -> Option<String> {
        if self.known.is_none() && linked.is_none() {
            self.known = Some(self.archive.read_state(STATE).await.unwrap_or_default());
        }
        let name = linked
            .or_else(|| self.known.as_ref()?.get(&fingerprint(url)).map(String::as_str))?
            .rsplit(['/', '\\'])
            .next()?;
        self.archive.store.version(&format!("{IMAGE_FOLDER}/{name}")).await.ok()?.map(|_| name.to_owned())
    }

    async fn store(&mut self, batch: Vec<(Result<ImageFile>, String)>) -> Vec<(Result<String>, String)> {
        let mut files: HashMap<String, Vec<u8>> = HashMap::new();
        let mut keep = |(name, bytes): ImageFile| {
            files.insert(format!("{IMAGE_FOLDER}/{name}"), bytes);
            name
        };
        let mut named: Vec<_> = batch.into_iter().map(|(fetched, url)| (fetched.map(&mut keep), url)).collect();
        if !files.is_empty()
            && let Err(failure) =
                self.archive.tracking(self.archive.store.add_binaries(files.into_iter().collect())).await
        {
            named.iter_mut().filter(|(name, _)| name.is_ok()).for_each(|(name, _)| *name = Err(failure.clone()));
            self.obstacle = Some(failure);
        }
        if let Some(known) = &mut self.known {
            let before = known.len();
            known.extend(named.iter().filter_map(|(name, url)| Some((fingerprint(url), name.clone().ok()?))));
            self.has_learnt |= known.len() > before;
        }
        named
    }

    pub async fn close(self) {
        if self.has_learnt {
            self.archive.write_state(STATE, &self.known).await;
        }
    }
}

/// The bytes give the type: addresses often say only `wx_fmt=other`.
async fn fetch(client: &Client, address: &str) -> Result<ImageFile> {
    let url = Url::parse(address).map_err(|_| {
        Failure::new(Code::BadLink, "The image's address is malformed. Use refresh to fetch the article again.")
    })?;
    let bytes = client.fetch(Request::new(url, Purpose::Image)).await?.success()?.body;
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]).to_lowercase();
    let is_svg = head.contains("<svg") && !head.contains("<html");
    let extension = infer::get(&bytes)
        .filter(|kind| kind.matcher_type() == infer::MatcherType::Image)
        .map(|kind| kind.extension())
        .or(is_svg.then_some("svg"));
    let extension = extension.ok_or_else(|| {
        Failure::new(
            Code::UnsupportedType,
            "The address answered with something that is not an image. Repeat the call later to try again.",
        )
    })?;
    Ok((format!("{}.{extension}", fingerprint(&bytes)), bytes))
}
