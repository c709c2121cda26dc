//! The tools that give a page's text: `read_url` and `web_focus`.

use std::sync::Arc;

use serde_json::{Value, json};
use url::Url;

use super::{Fetched, Reader, Target, described};
use crate::archive::name::file_name;
use crate::archive::record::Record;
use crate::archive::store::{Guard, Store};
use crate::document::focus::{Digest, focus};
use crate::document::{Block, Format, Inline, walk_inlines};
use crate::failure::{Code, Failure, Result};
use crate::text::prefix;
use crate::web::content::{self, MainContent};
use crate::web::links::{self, PageLink};
use crate::wechat::article::Recipe;
use crate::wechat::link::ARTICLE_HOST;
use crate::wechat::notice;
use crate::wechat::page::{self, Page};

const MAX_LINKS: usize = 20;
const FULL_CHARS: usize = 80_000;
/// Of `maxResultBytes`, what is left for the lines around the text.
const FRAME_BYTES: usize = 600;
const NEEDS_BROWSER: &str =
    "The page has next to no text without its scripts, so it needs a browser, which these tools do not use.";
const CUT_OFF: &str = "The page is larger than maxBytes, and only its start was read.";

/// The content of any page: WeChat's by its own reader, others' by Readability.
pub fn main_content(
    bytes: &[u8],
    url: Option<&Url>,
    content_type: Option<&str>,
    recipe: &Recipe,
) -> Result<MainContent> {
    let base = MainContent { lang: Some("zh-CN".to_owned()), charset: "utf-8".to_owned(), ..MainContent::default() };
    match url.filter(|url| url.host_str() == Some(ARTICLE_HOST)).map(|url| page::read(bytes, Some(url))) {
        Some(Ok(Page::Post(mut post))) => {
            recipe.filter(&mut post);
            Ok(MainContent {
                title: post.facts.title,
                site_name: post.facts.account,
                author: post.facts.author,
                blocks: post.blocks,
                ..base
            })
        }
        Some(Ok(Page::List(list))) => {
            let items = list
                .items
                .iter()
                .map(|item| vec![Block::paragraph(vec![Inline::link(&item.title, Some(item.url.as_str()))])])
                .collect();
            Ok(MainContent {
                title: list.title.unwrap_or_default(),
                blocks: vec![Block::List { start: Some(1), items }],
                ..base
            })
        }
        Some(Ok(Page::Moved(target))) => Ok(MainContent { moved_to: Some(target.url), ..base }),
        Some(Ok(Page::Shell)) => Err(notice::shell()),
        Some(Err(failure)) if failure.code != Code::Unrecognised => Err(failure),
        _ => content::extract(bytes, url, content_type),
    }
}

struct Reading {
    page: Arc<Fetched>,
    content: Arc<MainContent>,
    from_cache: bool,
}

impl Reading {
    fn notice(&self) -> Option<&'static str> {
        self.content.needs_browser.then_some(NEEDS_BROWSER).or(self.page.response.truncated.then_some(CUT_OFF))
    }
}

impl Reader {
    async fn reading(&self, target: &Target, (mut page, mut from_cache): (Arc<Fetched>, bool)) -> Result<Reading> {
        for _ in 0..=page::MAX_HOPS {
            page.require(&["html", "text/plain", "text/markdown", "json"])?;
            let (shared, recipe) = (Arc::clone(&page), self.recipe.clone());
            let read = async {
                let content = crate::off_thread(move || {
                    main_content(&shared.response.body, Some(&shared.response.url), shared.content_type(), &recipe)
                })
                .await;
                // A notice comes with status 200, but is remembered only as long as a failure.
                content
                    .map(Arc::new)
                    .map_err(|failure| self.heed(failure, &target.url))
                    .inspect_err(|failure| self.cache.put(target.url.to_string(), Err(failure.clone())))
            };
            let content = page.content.get_or_init(|| read).await.clone()?;
            match content.moved_to.clone() {
                Some(url) => (page, from_cache) = self.page(&Target { url, refresh: target.refresh }).await?,
                None => return Ok(Reading { page, content, from_cache }),
            }
        }
        Err(page::too_many_hops())
    }

    /// The bytes that a text may take in the result.
    fn room(&self, url: &Url, content: &MainContent) -> usize {
        self.settings.max_result_bytes.saturating_sub(FRAME_BYTES + url.as_str().len() + content.title.len()).max(200)
    }

    pub(super) async fn read_url(
        &self,
        target: &Target,
        max_chars: usize,
        offset: usize,
        mode: Format,
        with_links: bool,
    ) -> Result<Value> {
        let reading = self.reading(target, self.page(target).await?).await?;
        let (url, room) = (target.url.clone(), self.room(&target.url, &reading.content));
        crate::off_thread(move || {
            let Reading { page, content, .. } = &reading;
            let mut links = if with_links { links_of(&reading)? } else { Vec::new() };
            let size =
                |links: &[PageLink]| links.iter().map(|link| link.text.len() + link.url.len() + 8).sum::<usize>();
            while size(&links) > room / 2 {
                links.pop();
            }
            let whole = mode.write(&content.blocks);
            let rest = &whole[prefix(&whole, offset).len()..];
            let text = cut(rest, max_chars, room - size(&links));
            let (total, returned) = (whole.chars().count(), text.chars().count());
            let links: Vec<_> = links.into_iter().map(|link| json!({ "title": link.text, "url": link.url })).collect();
            let fields = json!({
                "title": content.title,
                "siteName": content.site_name.as_ref().filter(|name| Some(name.as_str()) != url.host_str()),
                "lang": content.lang,
                "charset": content.charset,
                "mode": mode,
                "truncated": text.len() < rest.len() || page.response.truncated,
                "charsTotal": total,
                "charsReturned": returned,
                "offset": offset.min(total),
                "nextOffset": (text.len() < rest.len()).then(|| offset + returned),
                "notice": reading.notice(),
                "text": text,
                "links": with_links.then_some(links),
            });
            Ok(described(&url, &page.response, fields))
        })
        .await
    }

    pub(super) async fn focus(
        &self,
        target: &Target,
        query: String,
        full: bool,
        store: Option<Arc<dyn Store>>,
    ) -> Result<Value> {
        if query.trim().is_empty() && !full {
            return Err(Failure::new(
                Code::BadArgument,
                "focus is empty. Give the words that the answer would contain, or set full.",
            ));
        }
        let (page, from_cache) = self.page(target).await?;
        if let Err(failure) = page.response.check() {
            let fields = json!({ "title": "", "notice": failure.message, "content": "", "kept": 0, "total": 0, "fallback": false, "truncated": false, "fromCache": from_cache });
            return Ok(described(&target.url, &page.response, fields));
        }
        let reading = self.reading(target, (page, from_cache)).await?;
        let (content, room) = (Arc::clone(&reading.content), self.room(&target.url, &reading.content));
        let (whole, digest) = crate::off_thread(move || {
            let whole = Format::Markdown.write(&content.blocks);
            let mut digest = focus(&whole, &query, None);
            if full {
                digest = Digest {
                    content: cut(&whole, FULL_CHARS, room).to_owned(),
                    kept: digest.total,
                    fallback: false,
                    ..digest
                };
            } else if digest.content.len() > room {
                digest = focus(&whole, &query, Some(room / 4));
            }
            Ok((whole, digest))
        })
        .await?;
        let is_cut = full && digest.content.len() < whole.len();
        let notice = match reading.notice() {
            Some(notice) => notice.to_owned(),
            None if is_cut => format!(
                "This is the start of the page. For the rest, call read_url with mode markdown and offset {}.",
                digest.content.chars().count()
            ),
            None if full => "This is the whole page.".to_owned(),
            None if digest.fallback => {
                "Nothing matched, so this is an outline. Try the words that the page would use, or set full.".to_owned()
            }
            None => format!(
                "Kept {} of {} sentences; […] marks what was left out. Set full for the whole page.",
                digest.kept, digest.total
            ),
        };
        let raw_path = match store {
            Some(store) => Some(save(&*store, &reading.content.title, &target.url, whole).await?),
            None => None,
        };
        let fields = json!({
            "title": reading.content.title,
            "notice": notice,
            "content": digest.content,
            "kept": digest.kept,
            "total": digest.total,
            "fallback": digest.fallback,
            "truncated": is_cut || reading.page.response.truncated,
            "fromCache": reading.from_cache,
            "rawPath": raw_path,
        });
        Ok(described(&target.url, &reading.page.response, fields))
    }
}

/// The content's own links first, then the rest of the page's.
fn links_of(reading: &Reading) -> Result<Vec<PageLink>> {
    let mut found = Vec::new();
    walk_inlines(&reading.content.blocks, &mut |inline| {
        found.extend(
            inline
                .link
                .as_deref()
                .filter(|url| url.starts_with("http"))
                .map(|url| PageLink { text: crate::text::abridge(inline.as_str(), 200), url: url.to_owned() }),
        )
    });
    if found.len() < MAX_LINKS && reading.page.response.url.host_str() != Some(ARTICLE_HOST) {
        found.extend(links::of(&reading.page.parse()?));
    }
    let mut seen = std::collections::HashSet::new();
    Ok(found.into_iter().filter(|link| seen.insert(link.url.clone())).take(MAX_LINKS).collect())
}

/// The start of `text` within both limits, ending at a paragraph, or else a line or a sentence, in its second half.
fn cut(text: &str, max_chars: usize, max_bytes: usize) -> &str {
    let start = prefix(&text[..text.floor_char_boundary(max_bytes)], max_chars);
    let end = ["\n\n", "\n", "。", ". ", " "]
        .iter()
        .find_map(|mark| start.rfind(mark).filter(|at| at * 2 >= start.len()).map(|at| at + mark.len()));
    if start.len() == text.len() { text } else { &start[..end.unwrap_or(start.len())] }
}

/// Never replaces a file; the same text is not stored twice.
async fn save(store: &dyn Store, title: &str, url: &Url, body: String) -> Result<String> {
    let mut record = Record { body, ..Record::default() };
    record.set("title", title);
    record.set("url", url.as_str());
    record.set("type", "page");
    let (text, mut number) = (record.render(), 0);
    loop {
        number += 1;
        let name = file_name(title, url.host_str().unwrap_or_default(), 80, number);
        if store.write(&name, text.clone(), Guard::Absent).await?.is_some()
            || store.read(&name).await?.is_some_and(|stored| stored.bytes == text.as_bytes())
        {
            return Ok(store.display(&name));
        }
    }
}
