//! WeChat's embedded cards keep their content in attributes. Each becomes one short line.

use scraper::ElementRef;
use url::Url;

use super::images;
use super::link;
use super::media::{self, Clip, Medium};
use crate::document::html::{attribute, line_of, web_address};
use crate::document::{Block, CardKind, Content, Inline, card_line};
use crate::text::{abridge, one_line};

struct Kind {
    tags: &'static [&'static str],
    label: &'static str,
    /// The attributes that describe it, in the order in which they are written.
    details: &'static [&'static str],
    is_media: bool,
}

const KINDS: &[Kind] = &[
    Kind {
        tags: &["mp-common-profile", "mpprofile"],
        label: "公众号",
        details: &["data-nickname", "data-signature"],
        is_media: false,
    },
    Kind { tags: &["mp-common-mpaudio", "mpvoice", "audio"], label: "音频", details: &["name"], is_media: true },
    Kind {
        tags: &["mp-common-qqmusic", "qqmusic", "mp-common-clmusic"],
        label: "音乐",
        details: &["music_name", "singer"],
        is_media: true,
    },
    Kind {
        tags: &["mp-common-videosnap", "mpvideosnap"],
        label: "视频号",
        details: &["data-nickname", "data-desc", "data-intro"],
        is_media: true,
    },
    Kind {
        tags: &["video", "mpvideo", "mp-common-mpvideo"], label: "视频", details: &["data-title"], is_media: true
    },
    Kind {
        tags: &["mp-common-miniprogram", "mp-miniprogram", "mp-weapp"],
        label: "小程序",
        details: &["data-miniprogram-nickname", "data-miniprogram-title"],
        is_media: false,
    },
    Kind { tags: &["mp-common-vote", "mpvote"], label: "投票", details: &["data-title"], is_media: false },
    Kind {
        tags: &["mp-common-redpacket", "mp-redpacket"],
        label: "红包封面",
        details: &["data-name"],
        is_media: false,
    },
    Kind {
        tags: &["mp-common-poi", "mppoi"], label: "位置", details: &["data-name", "data-address"], is_media: false
    },
    Kind {
        tags: &["mp-common-product", "mp-common-shopprofile", "mp-common-shoptag"],
        label: "商品",
        details: &["data-title", "data-nickname"],
        is_media: false,
    },
];

const ADVERT_TAGS: [&str; 4] = ["mp-common-cpsad", "mpcps", "mpcpc", "mp-sponsor-ad"];
const MAX_DETAIL_CHARS: usize = 60;

pub fn is_card(tag: &str) -> bool {
    tag.starts_with("mp") || matches!(tag, "qqmusic" | "iframe" | "video" | "audio")
}

/// The classes of the containers that WeChat's script fills with advertising.
pub fn is_advert(classes: &str) -> bool {
    classes.split(' ').any(|class| {
        matches!(
            class,
            "js_ad_area" | "js_ad_link" | "js_cpc_area" | "js_product_container" | "mpad_cpc" | "mpda_bottom_container"
        )
    })
}

pub fn advert(element: ElementRef<'_>) -> Block {
    Block::Card(CardKind::Advert, card_line("广告", &line_of(element), None))
}

/// The card that `element` is, if any. Unknown `mp…` elements are wrappers and editor marks.
pub fn read(element: ElementRef<'_>, base: Option<&Url>, clips: &[Clip]) -> Vec<Block> {
    let tag = element.value().name();
    let address = |name| link::on_page(attribute(element, name)?, base);
    let card = match tag {
        _ if ADVERT_TAGS.contains(&tag) => Some(Block::Card(CardKind::Advert, card_line("广告", "", None))),
        "iframe" => frame(element, base, clips),
        "mp-common-sticker" => {
            address("data-emoji_url").map(|url| Block::paragraph(vec![Inline::new(Content::Image(images::at(url)))]))
        }
        _ => KINDS.iter().find(|kind| kind.tags.contains(&tag)).map(|kind| described(kind, element, base)),
    };
    card.into_iter().collect()
}

fn described(kind: &Kind, element: ElementRef<'_>, base: Option<&Url>) -> Block {
    let mut details: Vec<String> = kind.details.iter().filter_map(|name| detail(element, name)).collect();
    let name = details.first().cloned().unwrap_or_default();
    details.extend(attribute(element, "play_length").and_then(|ms| media::length(ms.parse::<u32>().ok()? / 1000)));
    let link = match attribute(element, "voice_encode_fileid") {
        Some(id) => media::recording_address(id, attribute(element, "isaac2") == Some("1")),
        None if matches!(element.value().name(), "video" | "audio") => base.cloned(),
        None => None,
    };
    let line = card_line(kind.label, &details.join(" · "), link.as_ref().map(Url::as_str));
    let role = match kind.label {
        "公众号" => CardKind::Account { id: attribute(element, "data-id").unwrap_or_default().to_owned(), name },
        _ if kind.is_media => {
            let cover = ["cover", "data-cover", "poster"].iter().find_map(|name| decoded(element, name));
            return media::with_cover(line, cover.as_deref());
        }
        _ => CardKind::Other,
    };
    Block::Card(role, line)
}

fn detail(element: ElementRef<'_>, name: &str) -> Option<String> {
    Some(abridge(&decoded(element, name)?, MAX_DETAIL_CHARS))
}

/// Some attributes are escaped a second time, or percent-encoded.
fn decoded(element: ElementRef<'_>, name: &str) -> Option<String> {
    let value = htmlize::unescape_attribute(attribute(element, name)?);
    let is_encoded = value.is_ascii() && !value.contains(' ');
    let decoded = percent_encoding::percent_decode_str(&value).decode_utf8().ok().filter(|_| is_encoded);
    Some(one_line(decoded.as_deref().unwrap_or(&value)))
}

pub fn frame(element: ElementRef<'_>, base: Option<&Url>, clips: &[Clip]) -> Option<Block> {
    let classes = attribute(element, "class").unwrap_or_default();
    let source = ["data-src", "src"].iter().find_map(|name| link::on_page(attribute(element, name)?, base));
    let video_id = source.as_ref().and_then(|url| url.query_pairs().find(|(name, _)| name == "vid")).map(|(_, id)| id);
    if classes.contains("vote") {
        Some(Block::Card(CardKind::Other, card_line("投票", "", None)))
    } else if classes.contains("video_iframe") || video_id.is_some() {
        let id = attribute(element, "data-mpvid")
            .or(video_id.as_deref())
            .or_else(|| attribute(element, "vid"))
            .unwrap_or_default();
        let known = clips.iter().find(|clip| clip.id == id).cloned().unwrap_or_default();
        let clip = Clip { id: id.to_owned(), cover: decoded(element, "data-cover").or(known.cover), ..known };
        Some(media::card(Medium::Video, &clip, base))
    } else {
        source.map(|url| Block::Card(CardKind::Other, card_line("嵌入页面", "", Some(url.as_str()))))
    }
}

/// A link into a mini program has no address, so its name follows the text.
pub fn link_note(anchor: ElementRef<'_>) -> Option<String> {
    let name = detail(anchor, "data-miniprogram-nickname")?;
    anchor.text().any(|text| !text.trim().is_empty()).then(|| format!("（小程序：{name}）"))
}

/// WeChat's quotation card names its source in attributes, unless the page has already written it out.
pub fn quote_source(quote: ElementRef<'_>) -> Option<Block> {
    let source: Vec<String> =
        ["data-author-name", "data-source-title"].iter().filter_map(|name| detail(quote, name)).collect();
    let last = source.last()?;
    if quote.text().any(|text| text.contains(last.as_str())) {
        return None;
    }
    let link = attribute(quote, "data-url").and_then(|address| web_address(address, None));
    Some(Block::paragraph(vec![Inline::text("—— "), Inline::link(source.join(" · "), link.as_ref().map(Url::as_str))]))
}
