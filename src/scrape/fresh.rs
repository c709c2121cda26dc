//! A newly read article, and the file that it becomes.

use serde_json::json;

use super::saver::Origin;
use crate::archive::Archive;
use crate::archive::record::{ListedImage, Record};
use crate::archive::store::Guard;
use crate::document::Format;
use crate::failure::Result;
use crate::text::fingerprint;
use crate::wechat::article::Article;
use crate::wechat::link::{Kind, Link};

pub struct Fresh {
    /// The link or path as the result names it.
    pub url: String,
    /// Both links are absent for a saved page.
    pub requested: Option<Link>,
    pub resolved: Option<Link>,
    pub article: Article,
    pub rendered: bool,
    pub origin: Origin,
}

impl Fresh {
    /// The link to save: where it was found, unless that is temporary and the page knows a lasting one.
    fn link(&self) -> Option<Link> {
        let own = self.article.facts.url.as_deref().and_then(|url| Link::parse(url).ok());
        [self.resolved.clone(), own].into_iter().flatten().min_by_key(|link| link.kind == Kind::Temporary)
    }

    /// Where the page does not tell its identity, its link stands in, and failing that its text.
    pub fn identity(&self) -> String {
        let Article { facts, body, .. } = &self.article;
        let by_text = || format!("text-{}", fingerprint(format!("{}\n{body}", facts.title)));
        facts.id.clone().or_else(|| self.link().as_ref().map(Link::key)).unwrap_or_else(by_text)
    }

    pub fn record(&self, format: Format) -> Record {
        let Article { facts, body, images, removed } = &self.article;
        let (identity, link) = (self.identity(), self.link());
        let link = link.as_ref();
        let requested = self.requested.as_ref().filter(|asked| {
            asked.kind != Kind::SogouResult && asked.key() != identity && Some(asked.key()) != link.map(Link::key)
        });
        let fields = json!({
            "title": facts.title,
            "account": facts.account,
            "author": facts.author,
            "publishTime": facts.publish_time,
            "url": link.map(|link| &link.url),
            "cover": facts.cover,
            "chars": 0,
            "rendered": self.rendered,
            "id": identity,
            "type": facts.kind,
            "format": format,
            "digest": facts.digest,
            "sourceUrl": facts.source_url,
            "album": facts.album.as_ref().map(|album| &album.title),
            "albumUrl": facts.album.as_ref().map(|album| &album.url),
            "requestedUrl": requested.map(|link| &link.url),
            "temporaryLink": link.is_some_and(|link| link.kind == Kind::Temporary).then_some(true),
            "paidPreview": facts.paid_preview.then_some(true),
            "removedBlocks": Some(removed.len()).filter(|&count| count > 0),
        });
        let mut record = Record {
            body: body.clone(),
            images: images.iter().map(|url| ListedImage { url: url.clone(), file: None }).collect(),
            ..Record::default()
        };
        fields.as_object().into_iter().flatten().for_each(|(key, value)| record.set(key, value.clone()));
        record
    }

    /// Named by its content, so that a later version of the article adds a file and replaces none.
    pub async fn keep_removals(&self, archive: &Archive) -> Result<()> {
        let Article { facts, removed, .. } = &self.article;
        if removed.is_empty() {
            return Ok(());
        }
        let text = format!("{:#}\n", json!({ "title": facts.title, "id": self.identity(), "removed": removed }));
        archive
            .write_hidden(
                &format!("removed/{}-{}.json", self.identity(), &fingerprint(&text)[..8]),
                text,
                Guard::Absent,
            )
            .await
    }
}
