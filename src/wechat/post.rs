//! The body of each kind of post.

use std::borrow::Cow;

use url::Url;

use super::cards::{Medium, media_card};
use super::facts::{Facts, Lookup, PostType, outward};
use super::link::is_elsewhere;
use super::script::Value;
use super::{images, markup};
use crate::document::html::{self, web_address};
use crate::document::{Block, CardKind, Content, Inline, card_line, plain};
use crate::failure::{Code, Failure, Result};
use crate::selector;
use crate::text::{abridge, one_line};

const DERIVED_TITLE_CHARS: usize = 30;
/// The element at which a paid article's free part ends. A bought copy has the paid flag, but not this.
const PAYWALL: &str = "mp-pay-preview-filter";

#[derive(Debug, Clone, PartialEq)]
pub struct Post {
    pub facts: Facts,
    pub blocks: Vec<Block>,
}

/// The post on a page; none if the page has no body.
pub(super) fn read(page: &Lookup<'_>, url: Option<&Url>) -> Result<Option<Post>> {
    if *page.data == Value::Unknown && page.source.body().is_none() && page.title().is_none() {
        return Ok(None);
    }
    // Its data may have stood in the part that is missing, and what came before may be only furniture.
    let is_template = !is_elsewhere(url) || page.source.body().is_some();
    if is_template && *page.data == Value::Unknown && page.source.is_cut_off() {
        return Err(cut_off());
    }
    let mut facts = page.facts(page.kind());
    // Cards point to the article, so a lasting link is better than the one that was asked for.
    let own_url = facts.url.as_deref().and_then(|own| Url::parse(own).ok());
    let url = own_url.as_ref().or(url);
    let blocks = match facts.kind {
        PostType::Article | PostType::Repost => article(page, url, &mut facts)?,
        PostType::Picture | PostType::Text => [caption(page, url)?, pictures(page)].concat(),
        PostType::Video | PostType::Audio => [vec![player(page, facts.kind, url)], caption(page, url)?].concat(),
    };
    if blocks.is_empty() {
        return Ok(None);
    }
    if facts.title.is_empty() || (facts.kind == PostType::Text && !has_own_title(page, &facts.title)) {
        facts.title = derive_title(&blocks);
    }
    Ok(Some(Post { facts, blocks }))
}

fn article(page: &Lookup<'_>, url: Option<&Url>, facts: &mut Facts) -> Result<Vec<Block>> {
    let mut read = |dom: &scraper::Html| {
        facts.paid_preview |=
            dom.tree.values().any(|node| node.as_element().is_some_and(|element| element.name() == PAYWALL));
        let body = dom.select(selector!("body")).next().unwrap_or(dom.root_element());
        markup::read(
            body.child_elements()
                .next()
                .filter(|first| html::attribute(*first, "id") == Some("js_content"))
                .unwrap_or(body),
            url,
        )
    };
    let mut blocks = match page.data.get("content_noencode").string() {
        Some(content) => read(&html::parse(&content)?),
        None => Vec::new(),
    };
    if blocks.is_empty()
        && let Some(element) = page.source.body()
    {
        let (dom, closed) = html::parse_element(element)?;
        if !closed && !page.source.has_end_tags() {
            return Err(cut_off());
        }
        blocks = read(&dom);
    }
    facts.paid_preview |= blocks.is_empty() && page.data.get("is_pay_subscribe").is_set();
    if facts.paid_preview {
        let summary = page.data.get("pay_subscribe_info").get("desc").text().filter(|_| blocks.is_empty());
        blocks.extend(summary.map(|summary| plain_text(&summary, url)).transpose()?.unwrap_or_default());
        blocks.push(Block::Card(CardKind::Other, card_line("付费内容", "试读到此结束", url.map(Url::as_str))));
    }
    let origin = origin(page, url, blocks.is_empty())?;
    if !origin.is_empty() {
        facts.kind = PostType::Repost;
        blocks.splice(0..0, origin);
    }
    Ok(blocks)
}

pub(super) fn cut_off() -> Failure {
    Failure::new(
        Code::Incomplete,
        "The page ends before its article does, so nothing was saved. Fetch or save it again.",
    )
}

/// What a share or repost shows above the article: the sharer's words, and where the article comes from.
fn origin(page: &Lookup<'_>, url: Option<&Url>, has_no_body: bool) -> Result<Vec<Block>> {
    let copyright = page.data.get("copyright_info");
    let (words, account, source) = if *copyright != Value::Unknown && !has_no_body {
        let words = copyright.get("guide_words").text().map(|words| plain_text(&words, url)).transpose()?;
        (words.unwrap_or_default(), copyright.get("platform").text(), copyright.get("reprint_url").text())
    } else if has_no_body && let Some(element) = page.source.element("js_share_source") {
        let (dom, _) = html::parse_element(element)?;
        let source = dom
            .select(selector!("#js_share_source"))
            .next()
            .and_then(|link| html::attribute(link, "data-url").or_else(|| html::attribute(link, "href")));
        (element_blocks(page, "js_share_notice", url)?, None, source.map(str::to_owned))
    } else {
        return Ok(Vec::new());
    };
    let mut blocks = if words.is_empty() { words } else { vec![Block::Quote(words)] };
    let name = account.map_or_else(|| "原文".to_owned(), |account| one_line(&account));
    blocks.extend(
        source
            .and_then(|source| outward(&source))
            .map(|source| Block::Card(CardKind::Other, card_line("转载自", &name, Some(&source)))),
    );
    Ok(blocks)
}

fn element_blocks(page: &Lookup<'_>, id: &str, url: Option<&Url>) -> Result<Vec<Block>> {
    let Some(element) = page.source.element(id) else { return Ok(Vec::new()) };
    let (dom, _) = html::parse_element(element)?;
    Ok(dom.select(selector!("body > *")).next().map(|element| markup::read(element, url)).unwrap_or_default())
}

/// The words of a post that is not an article. Its `#js_content`, where there is one, holds only furniture.
fn caption(page: &Lookup<'_>, url: Option<&Url>) -> Result<Vec<Block>> {
    let text_page = page.data.get("text_page_info");
    let in_data = text_page.get("content_noencode").string().or_else(|| page.data.get("content_noencode").string());
    let in_older_data = || match page.data {
        Value::Unknown => {
            ["window.desc", "var ContentNoEncode"].iter().find_map(|name| page.source.assigned(name)?.text())
        }
        data => text_page.get("content").text().or_else(|| data.get("desc").text()),
    };
    if let Some(text) = in_data.or_else(|| in_older_data().map(Cow::Owned)) {
        return plain_text(&text, url);
    }
    for id in ["js_image_desc", "js_text_desc", "js_common_share_desc", "js_video_desc"] {
        let blocks = element_blocks(page, id, url)?;
        if !blocks.is_empty() {
            return Ok(blocks);
        }
    }
    let by_script = page.source.assigned("_desc').innerHTML").and_then(|text| text.text());
    let by_tag = || {
        Some(
            page.source
                .in_head(selector!("meta[property='og:description']"))?
                .replace("\\x0a", "\n")
                .replace("\\x26", "&"),
        )
    };
    plain_text(&by_script.or_else(by_tag).unwrap_or_default(), url)
}

/// Captions are text with real newlines and a few links; any other `<` in them is the author's own.
fn plain_text(text: &str, url: Option<&Url>) -> Result<Vec<Block>> {
    const TAGS: [&str; 11] = ["a ", "a>", "/a>", "br>", "br/", "br /", "img ", "span ", "/span>", "mp-", "/mp-"];
    let mut escaped = String::with_capacity(text.len());
    for (index, part) in text.split('<').enumerate() {
        let is_tag = TAGS.iter().any(|tag| part.starts_with(tag))
            && part.contains('>')
            && (!part.starts_with("a ") || part.contains('='));
        escaped.extend([
            if index == 0 {
                ""
            } else if is_tag {
                "<"
            } else {
                "&lt;"
            },
            part,
        ]);
    }
    let dom = html::parse(&format!("<div style='white-space:pre-line'>{escaped}"))?;
    Ok(markup::read(dom.root_element(), url))
}

/// Only each picture's own address: its watermark and share cover use the same key one level down.
fn pictures(page: &Lookup<'_>) -> Vec<Block> {
    let older = (*page.data == Value::Unknown).then(|| page.source.assigned("picture_page_info_list")).flatten();
    let list = older.as_ref().unwrap_or(page.data.get("picture_page_info_list"));
    let addresses = list.items().iter().filter_map(|picture| web_address(&picture.get("cdn_url").text()?, None));
    let images = addresses.map(|url| Inline::new(Content::Image(images::at(url))));
    // As media they are the post itself, and the filter never takes one for a QR code.
    images.map(|image| Block::Card(CardKind::Media, vec![image])).collect()
}

fn player(page: &Lookup<'_>, kind: PostType, url: Option<&Url>) -> Block {
    if kind == PostType::Audio {
        let in_data = || {
            page.data
                .get("voice_page_info")
                .get("voice_id")
                .text()
                .or_else(|| page.data.get("voice_in_appmsg").items().first()?.get("voice_id").text())
        };
        let older = || page.source.assigned("cgiData")?.get("voiceid").text();
        return media_card(
            Medium::Audio,
            page.find("voiceid", &["var voiceid"], None).or_else(in_data).or_else(older).as_deref(),
            url,
        );
    }
    let older = || page.source.assigned("cgiData")?.get("vid").text();
    media_card(Medium::Video, page.data.get("video_page_info").get("video_id").text().or_else(older).as_deref(), url)
}

/// An untitled text post has its whole text as its title.
fn has_own_title(page: &Lookup<'_>, title: &str) -> bool {
    match page.data.get("text_page_info").get("is_user_title") {
        Value::Unknown => title.chars().count() <= DERIVED_TITLE_CHARS,
        flag => flag.is_set(),
    }
}

fn derive_title(blocks: &[Block]) -> String {
    let first = blocks
        .iter()
        .map(|block| plain::unwrapped(std::slice::from_ref(block)))
        .find(|text| !text.is_empty())
        .unwrap_or_default();
    let sentence = first.split_inclusive(['\n', '。', '！', '？']).next().unwrap_or_default();
    abridge(sentence.trim().trim_end_matches(['。', '，', '：']), DERIVED_TITLE_CHARS)
}
