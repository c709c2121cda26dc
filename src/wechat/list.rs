//! Pages that list articles: albums, account home pages, and any page with links to some.

use std::collections::HashSet;

use scraper::{ElementRef, Html};
use serde::{Deserialize, Serialize};
use url::Url;

use super::facts::pasted;
use super::link::{ARTICLE_HOST, Kind, Link, parameter};
use super::notice;
use super::post::Post;
use super::script::Value;
use super::source::Source;
use crate::document::html::{attribute, line_of, web_address};
use crate::document::walk_inlines;
use crate::failure::{Code, Failure, Result};
use crate::secrets::retain_parameters;
use crate::selector;
use crate::text::{abridge, non_empty, one_line};

/// The most that WeChat gives at once.
const PAGE_SIZE: usize = 20;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ListPage {
    pub title: Option<String>,
    /// The size that an album states for itself.
    pub total: Option<usize>,
    pub items: Vec<Item>,
    pub next: Option<Cursor>,
    pub is_feed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub url: Url,
    pub title: String,
    /// Unix seconds.
    pub time: Option<i64>,
}

impl Item {
    /// An item's link has passed [`Link::new`] before, so it does again.
    pub fn link(&self) -> Link {
        Link::new(self.url.clone()).unwrap_or_else(|_| Link { url: self.url.clone(), kind: Kind::Other })
    }

    pub fn key(&self) -> String {
        self.link().key()
    }

    /// The number of the message that it came in, and its place there.
    pub fn position(&self) -> Option<(i64, i64)> {
        let number = |name| parameter(&self.url, name)?.parse().ok();
        number("mid").zip(number("idx"))
    }
}

/// Where a list goes on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Cursor {
    /// The last item seen; none at the top.
    Album(Option<(i64, i64)>),
    Home {
        tab: usize,
        last_tab: usize,
        begin: usize,
    },
    Page(Url),
}

impl Cursor {
    /// The address to ask, for the list at `list`. A home page's is asked with POST.
    pub fn address(&self, list: &Url) -> Url {
        let query = match self {
            Self::Page(url) => return url.clone(),
            Self::Album(None) => format!("action=getalbum&count={PAGE_SIZE}&f=json"),
            Self::Album(Some((mid, idx))) => {
                format!("action=getalbum&count={PAGE_SIZE}&begin_msgid={mid}&begin_itemidx={idx}&f=json")
            }
            Self::Home { tab, begin, .. } => {
                format!("cid={tab}&begin={begin}&count={PAGE_SIZE}&action=appmsg_list&f=json")
            }
        };
        let mut url = list.clone();
        retain_parameters(&mut url, |name| !matches!(name, "action" | "cid"));
        url.set_query(Some(&format!("{}&{query}", url.query().unwrap_or_default())));
        url
    }
}

fn label(value: &Value<'_>) -> Option<String> {
    non_empty(abridge(&one_line(&value.text()?), 200))
}

fn item(entry: &Value<'_>, link_key: &str, time_key: &str) -> Option<Item> {
    let link = pasted(&entry.get(link_key).text()?).filter(Link::is_article)?;
    Some(Item {
        url: link.url,
        title: label(entry.get("title")).unwrap_or_default(),
        time: entry.get(time_key).number(),
    })
}

/// An album or home page, as JSON or as the first page that WeChat renders; none if the page is neither.
pub(super) fn at_wechat(source: &Source<'_>, url: Option<&Url>) -> Result<Option<ListPage>> {
    if source.text().trim_start().starts_with('{') {
        return Value::parse(source.text()).map(|reply| of_reply(&reply, url)).transpose().map(Option::flatten);
    }
    if let Some(data) = source.assigned("cgiData").filter(|data| !data.get("articleList").items().is_empty()) {
        return Ok(Some(album(&data, &data, "articleList")));
    }
    let Some(tabs) = source
        .assigned("cgiData.appmsg_list")
        .or_else(|| url.filter(|url| url.path() == "/mp/homepage").and(source.assigned("cgiData")))
    else {
        return Ok(None);
    };
    // The first items stand in the page, wherever its template puts them; the tabs are then read from their start.
    let (mut items, mut tab_count) = (Vec::new(), 0);
    collect_home(&tabs, &mut items, &mut tab_count);
    tab_count = tab_count.max(source.assigned("cate_list").map_or(0, |list| list.items().len()));
    let only_tab = url.and_then(|url| parameter(url, "cid")?.parse().ok());
    let next = Cursor::Home {
        tab: only_tab.unwrap_or(0),
        last_tab: only_tab.unwrap_or(tab_count.saturating_sub(1)),
        begin: 0,
    };
    Ok(Some(ListPage {
        title: source.in_head(selector!(".rich_media_title")),
        items,
        next: Some(next),
        ..ListPage::default()
    }))
}

fn collect_home(value: &Value<'_>, items: &mut Vec<Item>, tabs: &mut usize) {
    items.extend(item(value, "link", "sendtime"));
    *tabs += usize::from(*value.get("cname") != Value::Unknown);
    match value {
        Value::Array(inner) => inner.iter().for_each(|value| collect_home(value, items, tabs)),
        Value::Object(fields) => fields.iter().for_each(|(_, value)| collect_home(value, items, tabs)),
        _ => {}
    }
}

fn of_reply(reply: &Value<'_>, url: Option<&Url>) -> Result<Option<ListPage>> {
    let (code, message) = match reply.get("base_resp").get("ret").number().or_else(|| reply.get("ret").number()).unwrap_or(0) {
        0 => return Ok(of_good_reply(reply, url)),
        -3 => return Err(notice::client_only()),
        -6 | 200_013 => return Err(notice::refused()),
        10004 => (Code::BadLink, "WeChat knows no such album; it may have been deleted. Copy the album's link again from one of its articles.".to_owned()),
        5 => (Code::BadLink, "The account has no such home page. Use a link to one of its albums (合集), or search with query.".to_owned()),
        other => (Code::SystemError, format!("WeChat answered the list request with error {other}. Check the link, or try again later.")),
    };
    Err(Failure::new(code, message))
}

fn of_good_reply(reply: &Value<'_>, url: Option<&Url>) -> Option<ListPage> {
    let page = reply.get("getalbum_resp");
    if *page != Value::Unknown {
        return Some(album(page, page.get("base_info"), "article_list"));
    }
    let entries = reply.get("appmsg_list");
    if *entries == Value::Unknown && url.is_none_or(|url| url.path() != "/mp/homepage") {
        return None;
    }
    let number = |name| url.and_then(|url| parameter(url, name)?.parse().ok()).unwrap_or(0_usize);
    let more = Cursor::Home { tab: number("cid"), last_tab: 0, begin: number("begin") + entries.items().len() };
    let items = entries.items().iter().filter_map(|entry| item(entry, "link", "sendtime")).collect();
    Some(ListPage { items, next: reply.get("has_more").is_set().then_some(more), ..ListPage::default() })
}

fn album(page: &Value<'_>, info: &Value<'_>, list_key: &str) -> ListPage {
    let entries = page.get(list_key).items();
    let last = entries.last().and_then(|last| Some((last.get("msgid").number()?, last.get("itemidx").number()?)));
    ListPage {
        title: label(info.get("title")),
        total: info.get("article_count").number().and_then(|count| count.try_into().ok()).filter(|&count| count > 0),
        items: entries.iter().filter_map(|entry| item(entry, "url", "create_time")).collect(),
        next: last.filter(|_| page.get("continue_flag").is_set()).map(|last| Cursor::Album(Some(last))),
        is_feed: false,
    }
}

/// The article links of any page. An album's items carry theirs in `data-link`.
pub(super) fn of_links(dom: &Html, url: Option<&Url>) -> ListPage {
    let home = Url::parse(&format!("https://{ARTICLE_HOST}/")).ok();
    let base = url.or(home.as_ref());
    let target = |element: ElementRef<'_>, name| web_address(&attribute(element, name)?.replace("&amp;", "&"), base);
    let items = dom.select(selector!("a[href], [data-link]")).filter_map(|element| {
        let link = Link::new(target(element, "data-link").or_else(|| target(element, "href"))?)
            .ok()
            .filter(|link| link.is_article() || link.kind == Kind::SogouResult)?;
        let time = element
            .select(selector!(".js_article_create_time"))
            .next()
            .and_then(|time| time.text().next()?.trim().parse().ok());
        Some(Item {
            url: link.url,
            title: abridge(&attribute(element, "data-title").map_or_else(|| line_of(element), one_line), 200),
            time,
        })
    });
    let is_next = |anchor: &ElementRef<'_>| {
        let text: String = anchor.text().take(8).collect();
        let text = text.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        attribute(*anchor, "rel").is_some_and(|rel| rel.split(' ').any(|word| word == "next"))
            || ["下一页", "下一頁", "下页", "后页", "next", "next page", "older posts"].contains(&text.as_str())
    };
    let next_page = dom
        .select(selector!("a[href], link[rel~=next]"))
        .filter(is_next)
        .find_map(|anchor| Link::new(target(anchor, "href")?).ok().filter(|link| !link.is_article()));
    let last_in_album = dom.select(selector!("[data-msgid][data-itemidx]")).next_back().and_then(|last| {
        Some((attribute(last, "data-msgid")?.parse().ok()?, attribute(last, "data-itemidx")?.parse().ok()?))
    });
    let is_album = url.is_some_and(|url| url.path() == "/mp/appmsgalbum");
    let title = |selector| dom.select(selector).find_map(|title| non_empty(abridge(&line_of(title), 200)));
    ListPage {
        title: title(selector!("#js_tag_name, .rich_media_title")).or_else(|| title(selector!("title"))),
        total: None,
        is_feed: false,
        items: once_each(items),
        next: if is_album {
            last_in_album.map(|last| Cursor::Album(Some(last)))
        } else {
            next_page.map(|link| Cursor::Page(link.url))
        },
    }
}

pub(super) fn of_post(post: &Post) -> ListPage {
    let mut items = Vec::new();
    walk_inlines(&post.blocks, &mut |inline| {
        let link = inline.link.as_deref().and_then(pasted).filter(Link::is_article);
        items.extend(link.map(|link| Item { url: link.url, title: inline.as_str().to_owned(), time: None }));
    });
    ListPage { title: Some(post.facts.title.clone()), items: once_each(items.into_iter()), ..ListPage::default() }
}

pub(super) fn once_each(items: impl Iterator<Item = Item>) -> Vec<Item> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(item.key())).collect()
}
