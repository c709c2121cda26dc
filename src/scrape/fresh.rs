//! The record that a newly read article becomes.

use crate::archive::fields::{Fields, FileKind};
use crate::archive::record::Record;
use crate::document::Format;
use crate::text::fingerprint;
use crate::wechat::article::{Article, Recipe};
use crate::wechat::dates;
use crate::wechat::link::{Kind, Link};

/// How an article was reached. Both links are absent for a saved page.
#[derive(Default)]
pub struct Fresh {
    pub requested: Option<Link>,
    pub resolved: Option<Link>,
    pub rendered: bool,
}

impl Fresh {
    /// The link that was asked for, if it may stand for the article. WeChat's link never stands for another site's page.
    pub fn alias(&self) -> Option<&Link> {
        let is_elsewhere = self.resolved.as_ref().is_some_and(|link| link.kind == Kind::Other);
        self.requested.as_ref().filter(|asked| !is_elsewhere || asked.kind == Kind::Other)
    }

    pub fn record(&self, article: &Article, recipe: &Recipe, format: Format) -> Record {
        let Article { facts, body, .. } = article;
        // Where it was found, unless that is temporary and the page knows a lasting link.
        let own = facts.url.as_deref().and_then(|url| Link::parse(url).ok());
        let link = [self.resolved.clone(), own].into_iter().flatten().min_by_key(|link| link.kind == Kind::Temporary);
        // Where the page does not tell its identity, its link stands in, and failing that its text.
        let by_text = || format!("text-{}", fingerprint(format!("{}\n{body}", facts.title)));
        let identity = facts.id.clone().or_else(|| link.as_ref().map(Link::key)).unwrap_or_else(by_text);
        let requested = self.alias().filter(|asked| {
            asked.kind != Kind::SogouResult
                && asked.key() != identity
                && Some(asked.key()) != link.as_ref().map(Link::key)
        });
        let fields = Fields {
            title: facts.title.clone(),
            account: facts.account.clone(),
            author: facts.author.clone(),
            publish_time: facts.publish_time.clone(),
            url: link.as_ref().map(|link| link.url.to_string()),
            cover: facts.cover.clone(),
            rendered: self.rendered,
            id: Some(identity),
            kind: FileKind::Article(Some(facts.kind)),
            format,
            digest: facts.digest.clone(),
            source_url: facts.source_url.clone(),
            album: facts.album.as_ref().map(|album| album.title.clone()),
            album_url: facts.album.as_ref().map(|album| album.url.clone()),
            requested_url: requested.map(|link| link.url.to_string()),
            temporary_link: link.is_some_and(|link| link.kind == Kind::Temporary),
            paid_preview: facts.paid_preview,
            saved_on: Some(dates::today()),
            ..Fields::default()
        };
        let mut record = Record { fields, ..Record::default() };
        record.set_body(article, recipe);
        record
    }
}
