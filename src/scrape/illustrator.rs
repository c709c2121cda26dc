//! Fetches the images that a saved article lacks, and points its file at them.

use std::collections::{HashMap, HashSet};

use futures_util::{StreamExt, stream};

use super::errand::Errand;
use super::outcome::FailureReport;
use super::saver::OnDisk;
use crate::archive::name::{split, way_up};
use crate::archive::pictures::{self, Pictures};
use crate::archive::record::ListedImage;
use crate::failure::{Code, Failure, Result};
use crate::fetch::Fetcher;
use crate::fetch::images::ImageHosts;
use crate::web::image::file_name;
use crate::wechat::copies::EMBEDDED;

const FETCHES_AT_ONCE: usize = 6;
const CHECKS_AT_ONCE: usize = 16;
/// Images are held back until there are this many bytes, so that a placeholder is seen for one before it is stored.
const BATCH_BYTES: usize = 16 << 20;
/// An article may have one picture under two or three addresses. Under this many, it is the host's "not allowed".
const PLACEHOLDER_ADDRESSES: usize = 4;

/// What an article still lacks.
#[derive(Default)]
pub struct Lack {
    pub failures: Vec<FailureReport>,
    /// Those that the call had no time for.
    pub pending: usize,
}

/// By address: the name of its file, or why it has none.
type Found = HashMap<String, Result<String>>;

pub struct Illustrator<'a> {
    errand: &'a Errand<'a>,
    hosts: ImageHosts<'a>,
    /// Opened at the first article that has an image.
    pictures: Option<Pictures>,
    /// Whether images can be written here. If not, none is fetched either.
    writability: Option<Result<()>>,
    /// What this call has fetched or failed to, so that no address is asked for twice.
    asked: Found,
    placeholders: HashSet<String>,
}

impl<'a> Illustrator<'a> {
    pub fn new(errand: &'a Errand<'a>, fetcher: &'a Fetcher) -> Self {
        Self {
            errand,
            hosts: ImageHosts::new(fetcher),
            pictures: None,
            writability: None,
            asked: Found::new(),
            placeholders: HashSet::new(),
        }
    }

    pub async fn close(self) {
        if let Some(pictures) = self.pictures {
            pictures.close().await;
        }
    }

    pub async fn complete(&mut self, saved: &mut OnDisk) -> Lack {
        let (errand, images) = (self.errand, saved.file.record.all_images());
        // What came with the page is linked in any case: it costs no request, and may be the last copy.
        let fetches = errand.settings.save_images;
        if (!fetches && saved.carried.is_empty()) || !saved.file.is_replaceable || images.is_empty() {
            return Lack::default();
        }
        if errand.limit.reached().is_some() && saved.carried.is_empty() {
            return Lack { pending: images.iter().filter(|image| image.file.is_none()).count(), ..Lack::default() };
        }
        let mut pictures = match self.pictures.take() {
            Some(pictures) => pictures,
            None => Pictures::open(errand.archive.state.clone()).await,
        };
        saved.carried.iter().for_each(|(url, name)| pictures.note_stored(url, name));
        let (mut names, mut wanted) = self.take_stock(&pictures, &images).await;
        wanted.retain(|url| {
            (fetches || url.starts_with(EMBEDDED)) && !(saved.carried.contains_key(url) && names.contains_key(url))
        });
        let found = self.find(&mut pictures, &wanted).await;
        self.pictures = Some(pictures);

        let mut lack = Lack::default();
        for url in wanted {
            match found.get(&url) {
                Some(Ok(name)) => _ = names.insert(url, name.clone()),
                Some(Err(failure)) => lack.failures.push(FailureReport::new(url, failure.clone())),
                None => lack.pending += usize::from(!names.contains_key(&url)),
            }
        }
        let up = way_up(split(&saved.file.path).0);
        let files = names
            .into_iter()
            .filter(|(_, name)| !self.placeholders.contains(name))
            .map(|(url, name)| (url, format!("{up}{}", pictures::path(&name))));
        let files = files.collect();
        let amended = errand.archive.amend(saved.file.clone(), |record| {
            if let Some(unlinked) = &saved.unlinked {
                (record.body, record.images, record.fields.cover_file) =
                    (unlinked.body.clone(), unlinked.images.clone(), None);
            }
            record.localise(&files);
        });
        match amended.await {
            Ok(file) => saved.file = file,
            Err(failure) => {
                let unlinked = images.into_iter().filter(|image| image.file.is_none());
                lack.failures = unlinked.map(|image| FailureReport::new(image.url, failure.clone())).collect();
            }
        }
        lack
    }

    /// The names of the images that are on disk, and the addresses to fetch. A refresh also fetches those that look wrong.
    async fn take_stock(&self, pictures: &Pictures, images: &[ListedImage]) -> (HashMap<String, String>, Vec<String>) {
        let mut sharing: HashMap<&String, usize> = HashMap::new();
        images.iter().flat_map(|image| &image.file).for_each(|file| *sharing.entry(file).or_default() += 1);
        let sharing = &sharing;
        let examine = |ListedImage { url, file }: ListedImage| async move {
            let name = pictures.stored_name(&url, file.as_deref()).await;
            let is_wanted = match &name {
                Some(name) if self.errand.arguments.refresh => {
                    let addresses = file
                        .and_then(|file| sharing.get(&file).copied())
                        .unwrap_or(0)
                        .max(pictures.addresses_served_by(name));
                    addresses >= PLACEHOLDER_ADDRESSES || !pictures.is_intact(name).await
                }
                name => name.is_none(),
            };
            (url, name, is_wanted)
        };
        let stock: Vec<_> = stream::iter(images.to_vec()).map(examine).buffered(CHECKS_AT_ONCE).collect().await;
        let wanted = stock.iter().filter(|(.., is_wanted)| *is_wanted).map(|(url, ..)| url.clone()).collect();
        (stock.into_iter().filter_map(|(url, name, _)| Some((url, name?))).collect(), wanted)
    }

    /// An address is missing from the result if the call's limit came first.
    async fn find(&mut self, pictures: &mut Pictures, wanted: &[String]) -> Found {
        if !wanted.is_empty() && self.writability.is_none() {
            self.writability = Some(self.errand.archive.store.write_binaries(Vec::new()).await);
        }
        let known = |url: &String| {
            let resting = pictures.resting(url).filter(|_| !self.errand.arguments.refresh);
            let resting = resting.map(|last| {
                Failure::new(
                    last.code,
                    format!("{} It has failed twice, and is left alone for a day unless refresh is set.", last.message),
                )
            });
            let message = "It came inside a page, and its file is gone. Give the saved page again, or use refresh.";
            let embedded = url.starts_with(EMBEDDED).then(|| Failure::new(Code::BadFile, message));
            self.writability
                .clone()
                .and_then(Result::err)
                .or(embedded)
                .or(resting)
                .map(Err)
                .or_else(|| self.asked.get(url).cloned())
        };
        let mut found: Found = wanted.iter().filter_map(|url| Some((url.clone(), known(url)?))).collect();
        let fetched = self.fetch(wanted.iter().filter(|url| !found.contains_key(*url)).cloned().collect()).await;
        for (url, result) in &fetched {
            match result {
                Ok(name) => pictures.note_stored(url, name),
                Err(failure) if failure.code != Code::WriteFailed => pictures.note_failure(url, failure),
                Err(failure) => self.writability = Some(Err(failure.clone())),
            }
        }
        self.asked.extend(fetched.clone());
        found.extend(fetched);
        found
    }

    async fn fetch(&mut self, urls: Vec<String>) -> Found {
        let (hosts, mut found) = (&self.hosts, Found::new());
        let answers = stream::iter(urls)
            .map(|url| async move { (hosts.fetch(&url).await, url) })
            .buffer_unordered(FETCHES_AT_ONCE);
        let mut answers = std::pin::pin!(answers.take_until(self.errand.limit.passed()));
        // Addresses that differ only in their query are one address.
        let mut addresses: HashMap<String, HashSet<String>> = HashMap::new();
        let mut is_done = false;
        while !is_done {
            let (mut batch, mut batch_urls, mut bytes) = (HashMap::new(), Vec::new(), 0);
            while bytes < BATCH_BYTES && !is_done {
                match answers.next().await {
                    Some((Ok(image), url)) => {
                        let name = file_name(image.bytes(), image.extension);
                        let its = addresses.entry(name.clone()).or_default();
                        its.insert(url.split('?').next().unwrap_or_default().to_owned());
                        self.placeholders.extend((its.len() >= PLACEHOLDER_ADDRESSES).then(|| name.clone()));
                        bytes += image.bytes().len();
                        batch.insert(name.clone(), image.bytes().to_vec());
                        batch_urls.push((url, name));
                    }
                    Some((Err(failure), url)) => _ = found.insert(url, Err(failure)),
                    None => is_done = true,
                }
            }
            batch.retain(|name, _| !self.placeholders.contains(name));
            let stored = pictures::store(&*self.errand.archive.store, batch).await;
            found.extend(batch_urls.into_iter().map(|(url, name)| (url, stored.clone().map(|()| name))));
        }
        for result in
            found.values_mut().filter(|result| result.as_ref().is_ok_and(|name| self.placeholders.contains(name)))
        {
            let message = "The host sent one and the same picture for several addresses, which is its placeholder. Try again later.";
            *result = Err(Failure::new(Code::UnsupportedType, message));
        }
        found
    }
}
