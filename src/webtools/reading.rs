//! The tools that give a page's text: `read_url` and `web_focus`.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;

use super::cache::Cached;
use super::visit::{About, Opened, Target, Visit};
use crate::archive::fields::{Fields, FileKind};
use crate::archive::name::Place;
use crate::archive::record::Record;
use crate::archive::store::Store;
use crate::archive::{Archive, Filing, Intent};
use crate::budget::{self, Room};
use crate::document::focus::{self, Digest};
use crate::document::{Format, walk_inlines};
use crate::failure::{Code, Failure, Result};
use crate::options;
use crate::options::Rule::{Clamped, Required};
use crate::options::UNLIMITED;
use crate::text::{abridge, prefix};
use crate::web::content::{MainContent, Scope};
use crate::web::links;

const MAX_LINKS: usize = 20;
const FULL_CHARS: usize = 80_000;
const NAME_CHARS: usize = 80;
/// For a notice and a path that are known only once the text is cut.
const NOTICE_BYTES: usize = 400;
const NEEDS_BROWSER: &str =
    "The page has next to no text without its scripts, so it needs a browser, which these tools do not use.";
const CUT_OFF: &str = "The page is larger than maxBytes, and only its start was read.";
const ANCHORED: &str = "This starts at the link's #fragment. Leave that off for what comes before.";

options! {
    pub struct ReadArguments {
        target: Target;
        /// Most characters to return
        max_chars: Option<usize>, Clamped(500, 200_000);
        /// Character to continue from
        offset: usize, Clamped(0, UNLIMITED);
        /// markdown keeps headings, links, code and tables
        mode: Format = Format::Text;
        /// Also list up to 20 links
        include_links: bool;
        /// The whole page, with its navigation and all else
        whole: bool;
    }
}

options! {
    pub struct FocusArguments {
        target: Target;
        /// Words that the answer would contain, in the language of the page
        focus: String, Required;
        /// Give the whole text instead
        full: bool;
        /// Also save the whole text to a file
        save: bool;
        /// The whole page, with its navigation and all else
        whole: bool;
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    #[serde(flatten)]
    about: About,
    title: String,
    site_name: Option<String>,
    lang: Option<String>,
    charset: String,
    mode: Format,
    chars_total: usize,
    chars_returned: usize,
    /// Of the page's text, as not being its main content.
    chars_left_out: usize,
    offset: usize,
    next_offset: Option<usize>,
    notice: Option<&'static str>,
    text: String,
    links: Option<Vec<TitledLink>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct TitledLink {
    title: String,
    url: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Focused {
    #[serde(flatten)]
    about: About,
    title: String,
    notice: String,
    content: String,
    kept: usize,
    total: usize,
    chars_left_out: usize,
    fallback: bool,
    from_cache: bool,
    raw_path: Option<String>,
}

fn warning(page: &Cached, content: &MainContent) -> Option<&'static str> {
    content.needs_browser.then_some(NEEDS_BROWSER).or(page.response.truncated.then_some(CUT_OFF))
}

pub(super) async fn read_url(visit: &Visit<'_>, arguments: ReadArguments) -> Result<Reading> {
    let Opened { page, about, .. } = visit.open(&arguments.target).await?;
    let ReadArguments { offset, mode, include_links, whole: is_whole, .. } = arguments;
    let anchor = arguments.target.fragment();
    let (max_chars, max_bytes) =
        (arguments.max_chars.unwrap_or(visit.settings.max_chars), visit.settings.limits.max_result_bytes);
    crate::off_thread(move || {
        let content = &*page.content(Scope { is_whole, anchor: anchor.as_deref() })?;
        let whole = content.text(mode);
        let (rest, chars_total) = (&whole[prefix(&whole, offset).len()..], whole.chars().count());
        let mut reading = Reading {
            title: content.title.clone(),
            site_name: content.site_name.clone().filter(|name| Some(name.as_str()) != about.url.host_str()),
            lang: content.lang.clone(),
            charset: content.charset.clone(),
            mode,
            chars_total,
            chars_returned: 0,
            chars_left_out: content.chars_left_out,
            offset: offset.min(chars_total),
            next_offset: None,
            notice: warning(&page, content).or(content.is_anchored.then_some(ANCHORED)),
            text: String::new(),
            links: None,
            about,
        };
        let mut room = Room::beside(&reading, max_bytes);
        let links = include_links.then(|| links_of(&page, content)).transpose()?;
        reading.links = links.map(|links| room.lend(room.0 / 2, |room| room.fill(links)));
        reading.text = room.cut(rest, max_chars).to_owned();
        reading.chars_returned = reading.text.chars().count();
        reading.next_offset = (reading.text.len() < rest.len()).then(|| offset + reading.chars_returned);
        reading.about.truncated |= reading.next_offset.is_some();
        Ok(reading)
    })
    .await
}

pub(super) async fn focus(
    visit: &Visit<'_>,
    arguments: FocusArguments,
    store: Option<Arc<dyn Store>>,
) -> Result<Focused> {
    let FocusArguments { target, focus: query, full, save, whole: is_whole } = arguments;
    if query.trim().is_empty() && !full {
        return Err(Failure::new(
            Code::BadArgument,
            "focus is empty. Give the words that the answer would contain, or set full.",
        ));
    }
    let store = store.filter(|_| save);
    match &store {
        Some(store) => store.check_writable().await?,
        None if save => {
            return Err(Failure::new(
                Code::WriteFailed,
                "Nothing can be saved, because this profile mounts no filesystem. Mount one, or leave save off.",
            ));
        }
        None => {}
    }
    let (Opened { page, about, from_cache }, max_bytes) =
        (visit.open(&target).await?, visit.settings.limits.max_result_bytes);
    let (title, notice, content) = Default::default();
    let mut focused = Focused {
        about,
        title,
        notice,
        content,
        kept: 0,
        total: 0,
        chars_left_out: 0,
        fallback: false,
        from_cache,
        raw_path: None,
    };
    if let Err(failure) = page.response.check() {
        return Ok(Focused { notice: failure.message, ..focused });
    }
    let (mut focused, whole) = crate::off_thread(move || {
        let content = &*page.content(Scope { is_whole, anchor: None })?;
        (focused.title, focused.chars_left_out) = (content.title.clone(), content.chars_left_out);
        let (whole, mut room) =
            (content.text(Format::Markdown).into_owned(), Room::beside(&focused, max_bytes - NOTICE_BYTES));
        let mut digest = focus::focus(&whole, &query, None);
        if full {
            digest = Digest {
                content: room.cut(&whole, FULL_CHARS).to_owned(),
                kept: digest.total,
                fallback: false,
                ..digest
            };
        } else if budget::size(&digest.content) > room.0 {
            digest = focus::focus(&whole, &query, Some(room.0 / 4));
        }
        let is_cut = full && digest.content.len() < whole.len();
        focused.notice = warning(&page, content).map_or_else(|| notice_of(&digest, full, is_cut), str::to_owned);
        focused.about.truncated |= is_cut;
        Ok((
            Focused {
                content: digest.content,
                kept: digest.kept,
                total: digest.total,
                fallback: digest.fallback,
                ..focused
            },
            whole,
        ))
    })
    .await?;
    if let Some(store) = store {
        focused.raw_path = Some(keep(store, &focused, whole).await?);
    }
    Ok(focused)
}

fn notice_of(digest: &Digest, full: bool, is_cut: bool) -> String {
    if is_cut {
        format!(
            "This is the start of the page. For the rest, call read_url with mode markdown and offset {}.",
            digest.content.chars().count()
        )
    } else if full {
        "This is the whole text.".to_owned()
    } else if digest.fallback {
        "Nothing matched, so this is an outline. Try the words that the page would use, or set full.".to_owned()
    } else {
        format!(
            "Kept {} of {} sentences; […] marks what was left out. Set full for the whole text.",
            digest.kept, digest.total
        )
    }
}

/// The content's own links first, then the rest of the page's.
fn links_of(page: &Cached, content: &MainContent) -> Result<Vec<TitledLink>> {
    let mut found = Vec::new();
    walk_inlines(&content.blocks, &mut |inline| {
        let url = inline.link.as_deref().filter(|url| url.starts_with("http"));
        found.extend(url.map(|url| TitledLink { title: abridge(inline.as_str(), 200), url: url.to_owned() }));
    });
    if found.len() < MAX_LINKS && page.wechat.is_none() {
        found.extend(links::of(&page.parse()?).into_iter().map(|link| TitledLink { title: link.text, url: link.url }));
    }
    let mut seen = HashSet::new();
    Ok(found.into_iter().filter(|link| seen.insert(link.url.clone())).take(MAX_LINKS).collect())
}

/// Never replaces a file; the same text is not stored twice.
async fn keep(store: Arc<dyn Store>, Focused { about, title, .. }: &Focused, body: String) -> Result<String> {
    let title = if title.is_empty() { about.url.host_str().unwrap_or_default() } else { title }.to_owned();
    let fields = Fields { title, url: Some(about.url.to_string()), kind: FileKind::Page, ..Fields::default() };
    let (archive, record) = (Archive::open(store).await, Record { fields, body, ..Record::default() });
    let filed = archive
        .file(Filing {
            record: &record,
            intent: Intent::Add,
            place: Place::by_title("", &record.fields, NAME_CHARS),
            companion: None,
        })
        .await?;
    archive.close().await;
    Ok(archive.store.display(&filed.file.path))
}
