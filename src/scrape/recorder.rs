//! Stores the audio and video of a saved article, and points its cards at them.

use std::collections::HashMap;

use reqwest::StatusCode;
use reqwest::header::CONTENT_RANGE;
use url::Url;

use super::errand::Errand;
use super::illustrator::Lack;
use super::outcome::FailureReport;
use crate::archive::SavedFile;
use crate::archive::disk::Disk;
use crate::archive::media::{self, Card, Partial};
use crate::archive::name::{MEDIA_FOLDER, split, way_up};
use crate::document::Format;
use crate::failure::{Code, Failure, Result};
use crate::fetch::{self, Fetcher, Miss, Session};
use crate::net::{Purpose, Request};
use crate::wechat::link::Link;
use crate::wechat::media::Clip;
use crate::wechat::page::Page;

const MAX_BYTES: u64 = 2 << 30;
const WRITE_BYTES: usize = 1 << 20;

pub struct Recorder<'a> {
    pub errand: &'a Errand<'a>,
    pub fetcher: &'a Fetcher,
    pub session: &'a Session<'a>,
}

pub fn has_work(errand: &Errand<'_>, file: &SavedFile) -> bool {
    errand.settings.save_media && file.is_replaceable && file.record.body.contains("频]")
}

impl Recorder<'_> {
    /// `clips` are those of the article's page, if this call has fetched it.
    pub async fn complete(&self, file: &SavedFile, mut clips: Option<Vec<Clip>>) -> Lack {
        let (mut lack, mut files, url) =
            (Lack::default(), HashMap::new(), file.record.fields.url.clone().unwrap_or_default());
        if file.record.fields.format == Format::Text {
            let message = "Plain text has no links to put audio or video on. Save the article as Markdown.";
            lack.failures.push(FailureReport::new(&url, Failure::new(Code::UnsupportedType, message)));
            return lack;
        }
        for card in media::cards(&file.record.body) {
            match self.errand.limit.bound(self.store(&card, &url, &mut clips)).await {
                Ok(Ok(name)) => {
                    _ = files.insert(card.id, format!("{}{MEDIA_FOLDER}/{name}", way_up(split(&file.path).0)))
                }
                Ok(Err(Miss::Failed(failed))) => {
                    lack.failures.push(FailureReport::new(card.address.map_or(card.id, String::from), failed.failure))
                }
                Ok(Err(Miss::Halted(_))) | Err(_) => lack.pending += 1,
            }
        }
        let link = |record: &mut crate::archive::record::Record| {
            record.body = media::linked(&record.body, &files).into_owned()
        };
        if let Err(failure) = self.errand.archive.amend(file.clone(), link).await {
            lack.failures.push(FailureReport::new(url, failure));
        }
        lack
    }

    /// Gives the file's name.
    async fn store(&self, card: &Card, article: &str, clips: &mut Option<Vec<Clip>>) -> Result<String, Miss> {
        let disk = self.errand.archive.store.disk().ok_or_else(|| {
            let message =
                "This host cannot store audio or video. Run the command line with --save-media on the same folder.";
            Failure::new(Code::WriteFailed, message)
        })?;
        if let Some(name) = media::name_on_disk(disk, &card.id).await {
            return Ok(name);
        }
        let address = match &card.address {
            Some(address) => address.clone(),
            None => self.video_address(&card.id, article, clips).await?,
        };
        Ok(self.download(disk, &card.id, address).await?)
    }

    /// It soon expires, so only a page that has just come can tell it.
    async fn video_address(&self, id: &str, article: &str, clips: &mut Option<Vec<Clip>>) -> Result<Url, Miss> {
        if clips.is_none() {
            // The article's other videos need not ask again.
            *clips = Some(Vec::new());
            if let Ok(link) = Link::parse(article)
                && let Page::Post(post) = &fetch::pages::at(self.session, &link, false).await?.page
            {
                *clips = Some(post.material.clips.clone());
            }
        }
        let message = "The article's page gives no file for this video; it may have been removed. Check it in WeChat.";
        let address = clips.iter().flatten().find(|clip| clip.id == id).and_then(|clip| clip.file.clone());
        Ok(address.ok_or_else(|| Failure::new(Code::Unavailable, message))?)
    }

    async fn download(&self, disk: &Disk, id: &str, address: Url) -> Result<String> {
        let (client, mut partial) = (&self.fetcher.client, Partial::open(disk, id, address.path()).await?);
        let ask = |from| client.fetch(Request::new(address.clone(), Purpose::Media { from }));
        let mut response = ask(partial.bytes).await?;
        let range = response.header(CONTENT_RANGE).unwrap_or_default();
        let goes_on =
            response.status == StatusCode::PARTIAL_CONTENT && range.starts_with(&format!("bytes {}-", partial.bytes));
        if !goes_on && matches!(response.status, StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE) {
            response = ask(0).await?;
        }
        response.check()?;
        let mut at = if goes_on { partial.bytes } else { 0 };
        let in_range = response.header(CONTENT_RANGE).and_then(|range| range.rsplit('/').next()?.parse().ok());
        let total = in_range.or(response.stated_length());
        let (mut buffer, mut end) = (Vec::new(), None);
        while end.is_none() {
            if total.unwrap_or(0).max(at) > MAX_BYTES {
                partial.write(0, Vec::new()).await?;
                return Err(Failure::new(Code::TooLarge, "It is over 2 GB, so it was not stored. Play it in WeChat."));
            }
            match client.read_on(&mut response, &mut buffer).await {
                Ok(true) if buffer.len() < WRITE_BYTES => continue,
                Ok(true) => {}
                last => end = Some(last),
            }
            partial = partial.write(at, std::mem::take(&mut buffer)).await?;
            at = partial.bytes;
        }
        end.transpose()?;
        if total.is_some_and(|total| total != at) {
            return Err(Failure::new(Code::Network, "The download broke off. Call again to go on with it."));
        }
        partial.finish(disk, id).await
    }
}
