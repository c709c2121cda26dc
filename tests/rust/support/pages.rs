//! Small pages in the shapes that WeChat sends.

use serde_json::json;
use url::Url;
use wechat_scrape::wechat::link::parameter;

use super::world::Answer;

pub const BIZ: &str = "MzAwMDAwMDAwMQ==";
pub const PROSE: &str = "山间的雾在清晨散开，露出一条通往茶园的小路。";
pub const ALBUM: &str =
    "https://mp.weixin.qq.com/mp/appmsgalbum?__biz=MzAwMDAwMDAwMQ==&action=getalbum&album_id=1234567890123456789";
pub const LOGIN_PAGE: &str = "<html><body><h1>Guest Wi-Fi</h1><p>Please log in.</p></body></html>";

pub fn link(mid: usize) -> String {
    format!("https://mp.weixin.qq.com/s?__biz={BIZ}&mid={mid}&idx=1&sn=abcdef&chksm=c0ffee")
}

pub fn links(mids: std::ops::RangeInclusive<usize>) -> Vec<String> {
    mids.map(link).collect()
}

pub fn mid_of(url: &Url) -> usize {
    parameter(url, "mid").map_or(0, |mid| mid.parse().unwrap())
}

pub fn image_link(name: impl std::fmt::Display) -> String {
    format!("https://mmbiz.qpic.cn/mmbiz_png/{name}/640")
}

pub fn with_images<T: std::fmt::Display>(names: impl IntoIterator<Item = T>) -> String {
    names
        .into_iter()
        .fold(format!("<p>{PROSE}</p>"), |body, name| body + &format!("<p><img data-src=\"{}\"></p>", image_link(name)))
}

pub fn png(mark: &str) -> Vec<u8> {
    [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", mark.as_bytes()].concat()
}

/// In the current template.
pub fn titled(mid: usize, title: &str, body: &str) -> String {
    let escape = |c: char| if "\n\r\"&'<>\\".contains(c) { format!("\\x{:02x}", u32::from(c)) } else { c.to_string() };
    format!(
        "<!DOCTYPE html><html><body><div id=\"js_content\"></div><script>window.cgiDataNew = {{ nick_name: '山野笔记', title: '{title}', \
        content_noencode: '{}', ori_create_time: '1709600000' * 1, bizuin: '{BIZ}', mid: '{mid}', idx: '1', item_show_type: '0' }};</script></body></html>",
        body.chars().map(escape).collect::<String>()
    )
}

pub fn post(mid: usize, body: &str) -> String {
    titled(mid, &format!("文章 {mid}"), body)
}

/// In the template that has only variables.
pub fn older_post(body: &str) -> String {
    format!(
        "<!--headTrap<body></body><head></head><html></html>--><!DOCTYPE html><html><head><script>var biz = \"{BIZ}\"; var mid = \"77\";</script></head>\
        <body><h1 id=\"activity-name\">旧模板</h1><div id=\"js_content\" style=\"visibility: hidden;\">{body}</div>\
        <script>var idx = \"2\"; var nickname = \"山野笔记\"; var ct = \"1521515999\";</script></body></html>"
    )
}

pub fn notice(heading: &str) -> String {
    format!("<html><body><h2 class='weui-msg__title'>{heading}</h2></body></html>")
}

/// An album of the mids from 1 to `size`, a day apart from 2024 on, and its articles.
pub fn album(url: &Url, title: &str, size: usize) -> Answer {
    if url.path() == "/s" {
        return post(mid_of(url), PROSE).into();
    }
    let after: usize = parameter(url, "begin_msgid").map_or(0, |mid| mid.parse().unwrap());
    let item = |mid: usize| json!({ "title": format!("文章 {mid}"), "url": link(mid), "msgid": mid, "itemidx": 1, "create_time": 1_703_980_800 + mid * 86_400 });
    let items: Vec<_> = (after + 1..=size).take(20).map(item).collect();
    let page = json!({ "article_list": items, "base_info": { "title": title, "article_count": size }, "continue_flag": usize::from(after + 20 < size) });
    json!({ "getalbum_resp": page }).to_string().into()
}
