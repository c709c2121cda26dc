//! Audio and video: what a page knows of each, and the card that stands for it.

use serde::{Deserialize, Serialize};
use url::Url;

use super::facts::Lookup;
use super::images;
use super::script::Value;
use crate::document::html::web_address;
use crate::document::{Block, CardKind, Content, Inline, card_line};

pub const RECORDINGS: &str = "https://res.wx.qq.com/voice/getvoice";
/// The ids of WeChat's own videos start so; others are Tencent Video's.
pub const OWN_VIDEO: &str = "wxv_";

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Medium {
    Audio,
    Video,
}

/// Stored in users' folders.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    pub id: String,
    pub seconds: Option<u32>,
    pub cover: Option<String>,
    /// Of a video's best quality. It is signed and soon expires, so it is never stored.
    #[serde(skip)]
    pub file: Option<Url>,
}

/// The clips that a page's data describes. Older templates are searched only if `may_have_any`.
pub(super) fn clips(page: &Lookup<'_>, may_have_any: impl Fn() -> bool) -> Vec<Clip> {
    let described = |info: &Value<'_>| {
        video(info.get("video_id").text()?, info.get("cover_url").text(), info.get("mp_video_trans_info"))
    };
    if *page.data != Value::Unknown {
        let voice = page.data.get("voice_page_info");
        let audio = voice.get("voice_id").text().map(|id| Clip {
            id,
            seconds: voice.get("duration").number().and_then(|seconds| seconds.try_into().ok()),
            cover: voice.get("cover_url").text(),
            file: None,
        });
        let videos = ["video_page_info", "video_page_infos"].into_iter().flat_map(|key| page.data.get(key).items());
        return videos.filter_map(described).chain(audio).collect();
    }
    if !may_have_any() {
        return Vec::new();
    }
    let assigned = |name| page.source.assigned(name).unwrap_or_default();
    let of_post = page.source.after_script_text("getXmlValue('video_page_info.video_id.DATA') :").and_then(|id| {
        video(id.text()?, assigned("window.__mpVideoCoverUrl").text(), &assigned("window.__mpVideoTransInfo"))
    });
    of_post.into_iter().chain(assigned("var videoPageInfos").items().iter().filter_map(described)).collect()
}

fn video(id: String, cover: Option<String>, versions: &Value<'_>) -> Option<Clip> {
    let number = |version: &Value<'_>, key| version.get(key).number().unwrap_or(0);
    // The highest format_id is not the best. Among equals the lowest is H.264, which plays everywhere.
    let best = versions.items().iter().max_by_key(|version| {
        let pixels = number(version, "width").saturating_mul(number(version, "height"));
        (
            version.get("url").string().is_some(),
            number(version, "video_quality_level"),
            pixels,
            std::cmp::Reverse(number(version, "format_id")),
        )
    });
    let seconds = best.map(|best| number(best, "duration").max(number(best, "duration_ms") / 1000));
    let file =
        best.and_then(|best| Url::parse(&images::stable_address(web_address(&best.get("url").text()?, None)?)).ok());
    Some(Clip { id, seconds: seconds.and_then(|seconds| seconds.try_into().ok()), cover, file })
}

/// `is_of_post` also holds for the cards that WeChat's player treats as an audio post.
pub fn recording_address(id: &str, is_of_post: bool) -> Option<Url> {
    Url::parse_with_params(RECORDINGS, [("mediaid", id)].into_iter().chain(is_of_post.then_some(("voice_type", "1"))))
        .ok()
}

pub fn length(seconds: u32) -> Option<String> {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, 0, 0) => None,
        (0, minutes, seconds) => Some(format!("{minutes}:{seconds:02}")),
        (hours, minutes, seconds) => Some(format!("{hours}:{minutes:02}:{seconds:02}")),
    }
}

/// WeChat's own file addresses expire, so a video without a lasting one points to the article, and names its id.
pub fn card(medium: Medium, Clip { id, seconds, cover, .. }: &Clip, article: Option<&Url>) -> Block {
    let is_own = id.starts_with(OWN_VIDEO);
    let link = match medium {
        _ if id.is_empty() => article.cloned(),
        Medium::Audio => recording_address(id, true),
        Medium::Video if id.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
            Url::parse(&format!("https://v.qq.com/x/page/{id}.html")).ok()
        }
        Medium::Video => article.cloned(),
    };
    let details = [
        link.as_ref().map(|_| "点此播放".to_owned()),
        seconds.and_then(length),
        is_own.then(|| crate::text::abridge(id, 60)),
    ];
    let details = details.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let label = if medium == Medium::Audio { "音频" } else { "视频" };
    with_cover(card_line(label, &crate::text::one_line(&details), link.as_ref().map(Url::as_str)), cover.as_deref())
}

pub fn with_cover(mut line: Vec<Inline>, cover: Option<&str>) -> Block {
    if let Some(url) = cover.and_then(|address| web_address(address, None)) {
        line.splice(0..0, [Content::Image(images::at(url)), Content::Break].map(Inline::new));
    }
    Block::Card(CardKind::Media, line)
}
