//! The body of each kind of post.

use std::borrow::Cow;

use scraper::ElementRef;
use url::Url;

use super::copies::{self, Carried, Holdings, Places};
use super::facts::{Facts, Lookup, PostType, outward};
use super::link::is_elsewhere;
use super::material::{Body, Material, Part};
use super::media::{self, Medium};
use super::script::Value;
use crate::document::html::{self, web_address};
use crate::document::{Block, plain};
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
    /// The pictures that came with the page, once they are gathered.
    pub carried: Carried,
    places: Places,
}

impl Post {
    pub fn of(facts: Facts, material: Material) -> Result<Self> {
        let mut post = Self::from(facts, Body::of(material)?);
        post.gather(&mut |_| None);
        Ok(post)
    }

    pub fn from(facts: Facts, Body { material, blocks, places, .. }: Body) -> Self {
        Self { facts, blocks, material, places, carried: Carried::default() }
    }

    pub(super) fn gather(&mut self, holdings: Holdings<'_>) {
        self.carried = copies::gather(&mut self.blocks, &self.places, &mut self.material.copies, holdings);
    }

    /// For when the carried pictures are sure to be stored, or else the article is not.
    pub fn drop_embedded_bytes(&mut self) {
        let places = std::mem::take(&mut self.places);
        self.material.rewrite(|markup| copies::without_bytes(markup, &places).into_owned());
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
    body.material.clips =
        media::clips(page, || facts.kind == PostType::Video || page.source.text().contains("data-mpvid="));
    match facts.kind {
        PostType::Article | PostType::Repost => article(page, &mut body, &mut facts)?,
        PostType::Picture | PostType::Text => {
            caption(page, &mut body)?;
            for picture in pictures(page, facts.kind, &mut body.places)? {
                body.add(Part::Picture(picture))?;
            }
        }
        PostType::Video | PostType::Audio => {
            if let Some(clip) = body.material.clips.first_mut() {
                clip.cover = clip.cover.take().or_else(|| facts.cover.clone());
            }
            body.add(player(page, facts.kind, &body.material))?;
            caption(page, &mut body)?;
        }
    }
    if body.blocks.is_empty() && facts.kind == PostType::Text && !page.source.has_scripts() {
        let message =
            "The saved file holds none of the post's text. Save the page again from a browser, or give its link.";
        return Err(Failure::new(Code::Empty, message));
    }
    // A picture post with neither words nor pictures is one that a browser must fill in.
    if body.blocks.is_empty() || body.material.parts == [Part::Picture(copies::unknown())] {
        return Ok(None);
    }
    if facts.title.is_empty() || (facts.kind == PostType::Text && !has_own_title(page, &facts.title)) {
        facts.title = derive_title(&body.blocks);
    }
    Ok(Some(Post::from(facts, body)))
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
    if body.blocks.is_empty()
        && let Some(shared) = page.source.template("content_tpl")
    {
        body.add(Part::Markup(shared.to_owned()))?;
    }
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
        if !add_element(page, "js_share_notice", &mut origin)? {
            let words = page.source.assigned("js_share_notice').innerHTML").and_then(|words| words.text());
            origin.add(Part::Caption(words.unwrap_or_default()))?;
        }
        (page.source.text_of("js_share_author"), source.map(str::to_owned))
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
    for id in ["js_image_desc", "js_text_desc", "js_text_content", "js_common_share_desc", "js_video_desc"] {
        if add_element(page, id, body)? {
            return Ok(());
        }
    }
    let by_script = page.source.assigned("_desc').innerHTML").and_then(|text| text.text());
    let by_tag = || page.source.in_head(selector!("meta[property='og:description']"));
    // An untitled text post of the older template has its words nowhere else.
    let as_title = || page.whole_title().filter(|_| *page.data == Value::Unknown && page.kind() == PostType::Text);
    body.add(Part::Caption(by_script.or_else(by_tag).or_else(as_title).unwrap_or_default())).map(drop)
}

/// Only each picture's own address: its watermark and share cover use the same key one level down.
fn pictures(page: &Lookup<'_>, kind: PostType, places: &mut Places) -> Result<Vec<String>> {
    let older = (*page.data == Value::Unknown).then(|| page.source.assigned("picture_page_info_list")).flatten();
    let list = older.as_ref().unwrap_or(page.data.get("picture_page_info_list"));
    let listed: Vec<String> = list.items().iter().filter_map(|picture| picture.get("cdn_url").text()).collect();
    if !listed.is_empty() || kind != PostType::Picture {
        return Ok(listed);
    }
    let dom = html::parse(page.source.text())?;
    let mut address_of = |image: ElementRef<'_>| {
        let holders = image.ancestors().take(2).filter_map(ElementRef::wrap);
        let stated = [image].into_iter().chain(holders).find_map(|holder| html::attribute(holder, "data-src"));
        let source = html::attribute(image, "src").unwrap_or_default();
        let address = web_address(&htmlize::unescape_attribute(stated.unwrap_or(source)), None);
        places.note(source, address).map(String::from)
    };
    // The slider's first picture also stands in a placeholder.
    let sliders = [selector!(".swiper_item[data-src] img"), selector!("#img_list img, .swiper_item img")];
    let shown = sliders.into_iter().find(|slider| dom.select(slider).next().is_some());
    let mut found: Vec<String> =
        dom.select(shown.unwrap_or(selector!("body > img[data-w]"))).filter_map(&mut address_of).collect();
    found.dedup();
    Ok(found.into_iter().chain(shown.is_none().then(copies::unknown)).collect())
}

fn player(page: &Lookup<'_>, kind: PostType, material: &Material) -> Part {
    let older = |key| page.source.assigned("cgiData")?.get(key).text();
    if kind == PostType::Video {
        let id = material.clips.first().map(|clip| clip.id.clone()).or_else(|| older("vid"));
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
