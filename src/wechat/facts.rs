//! What a post says about itself. Each fact is taken from the data object, else from the older
//! templates' variables, else from the markup before the body.

use scraper::Selector;
use serde::{Deserialize, Serialize};

use super::images::stable_address;
use super::link::{self, Link};
use super::script::Value;
use super::source::Source;
use super::{dates, paste};
use crate::document::html::web_address;
use crate::secrets;
use crate::selector;
use crate::text::{abridge, non_empty, one_line};

/// Far above any real title or digest; a page cannot fill a result through its facts.
const MAX_FACT_CHARS: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum PostType {
    #[default]
    Article,
    Repost,
    Picture,
    Text,
    Video,
    Audio,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Facts {
    pub title: String,
    pub account: Option<String>,
    pub author: Option<String>,
    /// ISO 8601 at +08:00.
    pub publish_time: Option<String>,
    /// The page's own link.
    pub url: Option<String>,
    pub cover: Option<String>,
    pub id: Option<String>,
    #[serde(rename = "type")]
    pub kind: PostType,
    pub digest: Option<String>,
    /// Where "read the original" leads, or the article that was reposted.
    pub source_url: Option<String>,
    pub album: Option<AlbumRef>,
    pub paid_preview: bool,
    #[serde(skip)]
    pub biz: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct AlbumRef {
    pub title: String,
    pub url: String,
    pub total: Option<i64>,
}

pub struct Lookup<'a> {
    pub data: &'a Value<'a>,
    pub source: &'a Source<'a>,
}

impl Lookup<'_> {
    /// An empty value in the data object is an answer; only a missing key sends us searching the page.
    pub fn find(&self, key: &str, variables: &[&str], markup: Option<&Selector>) -> Option<String> {
        match self.data.get(key) {
            Value::Unknown => variables
                .iter()
                .find_map(|name| self.source.assigned(name)?.text())
                .or_else(|| self.source.in_head(markup?)),
            value => value.text(),
        }
    }

    fn line(&self, key: &str, variables: &[&str], markup: &Selector) -> Option<String> {
        // These may be cut from a body's markup, and so be escaped once more than a title is.
        as_fact(&htmlize::unescape_attribute(self.find(key, variables, Some(markup))?))
    }

    pub fn title(&self) -> Option<String> {
        as_fact(
            &self
                .whole_title()
                .or_else(|| self.find("title", &[], Some(selector!("#activity-name, h1.rich_media_title"))))?,
        )
    }

    /// As the page's data has it. For a post without a title, that is all its text.
    pub fn whole_title(&self) -> Option<String> {
        let by_tag = || {
            let title = self.find("title", &[], Some(selector!("meta[property='og:title']")))?;
            let has_lines = matches!(self.kind(), PostType::Picture | PostType::Text);
            Some(if has_lines { title.replace("\\n", "\n") } else { title })
        };
        self.find("title", &["var msg_title", "window.msg_title"], None)
            .or_else(by_tag)
            .or_else(|| self.find("title", &["d.title"], None))
    }

    pub fn kind(&self) -> PostType {
        let number = self.find("item_show_type", &["var item_show_type", "window.item_show_type"], None);
        match number.as_deref() {
            Some("5") => PostType::Video,
            Some("6" | "7") => PostType::Audio,
            Some("8") => PostType::Picture,
            Some("10" | "17") => PostType::Text,
            None if self.source.element("js_mpvedio").is_some() => PostType::Video,
            None if self.source.element("js_image_desc").is_some() => PostType::Picture,
            None if self.source.element("js_text_desc").is_some() => PostType::Text,
            _ if self.data.get("copyright_info").get("copyright_stat").number() == Some(2) => PostType::Repost,
            _ => PostType::Article,
        }
    }

    pub fn facts(&self, kind: PostType) -> Facts {
        let own_link = self
            .find("link", &["var msg_link"], Some(selector!("meta[property='og:url']")))
            .and_then(|address| pasted(&address))
            .or_else(|| (*self.data == Value::Unknown).then(|| pasted(self.source.saved_from()?))?)
            .filter(Link::is_article);
        let part = |key: &str, name: &str| {
            self.data.get(key).text().or_else(|| {
                ["var ", "window.", "d."]
                    .iter()
                    .find_map(|scope| self.source.assigned(&format!("{scope}{name}"))?.text())
            })
        };
        let biz =
            own_link.as_ref().and_then(|link| link::parameter(&link.url, "__biz")).or_else(|| part("bizuin", "biz"));
        let by_parts = || link::identity(biz.as_ref()?, &part("mid", "mid")?, &part("idx", "idx")?);
        let seconds = self
            .find("ori_create_time", &["var ct", "window.ct", "d.ct"], None)
            .and_then(|seconds| seconds.parse().ok())
            .filter(|&seconds| seconds > 0);
        let printed = || {
            let shown = || ["publish_time", "post-date"].iter().find_map(|id| self.source.text_of(id));
            dates::printed(&self.data.get("create_time").text().or_else(shown)?)
        };
        let read_more = self.find("source_url", &["var msg_source_url"], None);
        let album = self.data.get("appmsgalbuminfo");
        Facts {
            title: self.title().unwrap_or_default(),
            account: self.line(
                "nick_name",
                &["var nickname", "window.name", "d.nick_name"],
                selector!("#js_name, #post-user, .profile_nickname, .account_nickname_inner, .wx_follow_nickname"),
            ),
            author: self.line("author", &[], selector!("meta[name=author], #js_author_name")),
            publish_time: seconds.or_else(printed).and_then(dates::iso),
            cover: self
                .find("cdn_url", &["var msg_cdn_url"], Some(selector!("meta[property='og:image']")))
                .and_then(|address| web_address(&address, None))
                .map(stable_address),
            id: own_link.as_ref().and_then(Link::identity).or_else(by_parts),
            url: own_link.map(|link| link.url.into()),
            kind,
            // A picture or text post repeats its whole text here.
            digest: if matches!(kind, PostType::Picture | PostType::Text) {
                None
            } else {
                self.line("desc", &["var msg_desc"], selector!("meta[property='og:description']"))
            },
            source_url: read_more
                .or_else(|| self.data.get("copyright_info").get("reprint_url").text())
                .and_then(|address| outward(&address)),
            album: album.get("link").text().and_then(|address| pasted(&address)).map(|link| AlbumRef {
                title: abridge(&one_line(&album.get("title").text().unwrap_or_default()), MAX_FACT_CHARS),
                url: link.url.into(),
                total: album.get("content_size").number(),
            }),
            paid_preview: false,
            biz,
        }
    }
}

fn as_fact(text: &str) -> Option<String> {
    non_empty(abridge(&secrets::out_of_text(&one_line(text)), MAX_FACT_CHARS))
}

/// A link from a page's data, which may still be escaped once more.
pub fn pasted(address: &str) -> Option<Link> {
    let plain = address.replace("&amp;", "&");
    if plain.contains('\\') { Link::parse(paste::find_links(&plain).first()?) } else { Link::parse(&plain) }.ok()
}

/// A link for the reader to follow, to any site.
pub fn outward(address: &str) -> Option<String> {
    let url = web_address(address, None)?;
    Some(Link::new(url.clone()).ok().filter(Link::is_article).map_or(url, |link| link.url).into())
}
