//! The body of each kind of post.

use std::borrow::Cow;

use url::Url;

use super::cards::Medium;
use super::facts::{Facts, Lookup, PostType, outward};
use super::link::is_elsewhere;
use super::material::{Body, Material, Part};
use super::script::Value;
use crate::document::{Block, html, plain};
use crate::failure::{Code, Failure, Result};
use crate::selector;
use crate::text::{abridge, one_line};

const DERIVED_TITLE_CHARS: usize = 30;

#[derive(Debug, Clone, PartialEq)]
pub struct Post {
    pub facts: Facts,
    pub blocks: Vec<Block>,
    /// What the blocks were made from.
    pub material: Material,
}

impl Post {
    pub fn of(facts: Facts, material: Material) -> Result<Self> {
        let Body { material, blocks, .. } = Body::of(material)?;
        Ok(Self { facts, blocks, material })
    }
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
    let mut body = Body::at(own_url.as_ref().or(url));
    match facts.kind {
        PostType::Article | PostType::Repost => article(page, &mut body, &mut facts)?,
        PostType::Picture | PostType::Text => {
            caption(page, &mut body)?;
            pictures(page).into_iter().try_for_each(|picture| body.add(picture).map(drop))?;
        }
        PostType::Video | PostType::Audio => {
            body.add(player(page, facts.kind))?;
            caption(page, &mut body)?;
        }
    }
    let Body { material, blocks, .. } = body;
    if blocks.is_empty() {
        return Ok(None);
    }
    if facts.title.is_empty() || (facts.kind == PostType::Text && !has_own_title(page, &facts.title)) {
        facts.title = derive_title(&blocks);
    }
    Ok(Some(Post { facts, blocks, material }))
}

fn article(page: &Lookup<'_>, body: &mut Body, facts: &mut Facts) -> Result<()> {
    if let Some(content) = page.data.get("content_noencode").string() {
        body.add(Part::Markup(content.into_owned()))?;
    }
    if body.blocks.is_empty()
        && let Some(element) = page.source.body()
        && !body.add_element(element)?
        && !page.source.has_end_tags()
    {
        return Err(cut_off());
    }
    facts.paid_preview = body.has_paywall || (body.blocks.is_empty() && page.data.get("is_pay_subscribe").is_set());
    if facts.paid_preview {
        if let Some(summary) = page.data.get("pay_subscribe_info").get("desc").text().filter(|_| body.blocks.is_empty())
        {
            body.add(Part::Caption(summary))?;
        }
        body.add(Part::Paywall)?;
    }
    let origin = origin(page, body.material.url.as_ref(), body.blocks.is_empty())?;
    if !origin.blocks.is_empty() {
        facts.kind = PostType::Repost;
        body.prepend(origin);
    }
    Ok(())
}

pub(super) fn cut_off() -> Failure {
    Failure::new(
        Code::Incomplete,
        "The page ends before its article does, so nothing was saved. Fetch or save it again.",
    )
}

/// What a share or repost shows above the article: the sharer's words, and where the article comes from.
fn origin(page: &Lookup<'_>, url: Option<&Url>, has_no_body: bool) -> Result<Body> {
    let (copyright, mut origin) = (page.data.get("copyright_info"), Body::at(url));
    let (account, source) = if *copyright != Value::Unknown && !has_no_body {
        origin.add(Part::Caption(copyright.get("guide_words").text().unwrap_or_default()))?;
        (copyright.get("platform").text(), copyright.get("reprint_url").text())
    } else if has_no_body && let Some(element) = page.source.element("js_share_source") {
        let (dom, _) = html::parse_element(element)?;
        let source = dom
            .select(selector!("#js_share_source"))
            .next()
            .and_then(|link| html::attribute(link, "data-url").or_else(|| html::attribute(link, "href")));
        add_element(page, "js_share_notice", &mut origin)?;
        (None, source.map(str::to_owned))
    } else {
        return Ok(origin);
    };
    origin.quote();
    if let Some(url) = source.and_then(|source| outward(&source)) {
        origin
            .add(Part::Origin { account: account.map_or_else(|| "原文".to_owned(), |name| one_line(&name)), url })?;
    }
    Ok(origin)
}

/// Tells whether the page has such an element, and it shows anything.
fn add_element(page: &Lookup<'_>, id: &str, body: &mut Body) -> Result<bool> {
    let before = body.blocks.len();
    page.source.element(id).map(|element| body.add_element(element)).transpose()?;
    Ok(body.blocks.len() > before)
}

/// The words of a post that is not an article. Its `#js_content`, where there is one, holds only furniture.
fn caption(page: &Lookup<'_>, body: &mut Body) -> Result<()> {
    let text_page = page.data.get("text_page_info");
    let in_data = text_page.get("content_noencode").string().or_else(|| page.data.get("content_noencode").string());
    let in_older_data = || match page.data {
        Value::Unknown => {
            ["window.desc", "var ContentNoEncode"].iter().find_map(|name| page.source.assigned(name)?.text())
        }
        data => text_page.get("content").text().or_else(|| data.get("desc").text()),
    };
    if let Some(text) = in_data.map(Cow::into_owned).or_else(in_older_data) {
        return body.add(Part::Caption(text)).map(drop);
    }
    for id in ["js_image_desc", "js_text_desc", "js_common_share_desc", "js_video_desc"] {
        if add_element(page, id, body)? {
            return Ok(());
        }
    }
    let by_script = page.source.assigned("_desc').innerHTML").and_then(|text| text.text());
    let by_tag = || {
        let escaped = page.source.in_head(selector!("meta[property='og:description']"))?;
        Some(escaped.replace("\\x0a", "\n").replace("\\x26", "&"))
    };
    body.add(Part::Caption(by_script.or_else(by_tag).unwrap_or_default())).map(drop)
}

/// Only each picture's own address: its watermark and share cover use the same key one level down.
fn pictures(page: &Lookup<'_>) -> Vec<Part> {
    let older = (*page.data == Value::Unknown).then(|| page.source.assigned("picture_page_info_list")).flatten();
    let list = older.as_ref().unwrap_or(page.data.get("picture_page_info_list"));
    list.items().iter().filter_map(|picture| picture.get("cdn_url").text()).map(Part::Picture).collect()
}

fn player(page: &Lookup<'_>, kind: PostType) -> Part {
    let older = |key| page.source.assigned("cgiData")?.get(key).text();
    if kind == PostType::Video {
        let id = page.data.get("video_page_info").get("video_id").text().or_else(|| older("vid"));
        return Part::Player { medium: Medium::Video, id };
    }
    let id = page
        .find("voiceid", &["var voiceid"], None)
        .or_else(|| page.data.get("voice_page_info").get("voice_id").text())
        .or_else(|| page.data.get("voice_in_appmsg").items().first()?.get("voice_id").text())
        .or_else(|| older("voiceid"));
    Part::Player { medium: Medium::Audio, id }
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
