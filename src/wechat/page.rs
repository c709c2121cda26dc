//! Classifies a page, by its structure first: a live article may quote any notice.

use url::Url;

use super::facts::{Lookup, pasted};
use super::link::{self, Link, SOGOU_HOST};
use super::list::{self, ListPage};
use super::post::{self, Post};
use super::script::Value;
use super::source::{self, Source, data_in, data_object};
use super::{containers, feeds, notice, saved, sogou};
use crate::document::html;
use crate::failure::{Code, Failure, Result};
use crate::text::{abridge, decode};
use crate::{regex, selector};

/// A post is 2 to 4 MB.
pub const MAX_PAGE_BYTES: usize = 32 << 20;
/// Interstitials and moves that one link may lead through.
pub const MAX_HOPS: usize = 3;

#[derive(Debug, Clone, PartialEq)]
pub enum Page {
    Post(Box<Post>),
    /// An article's title without its body, which a browser may be able to fill in.
    Shell,
    List(ListPage),
    /// An interstitial, or a moved account, that names the article's real address.
    Moved(Link, Code),
}

/// Reads a page that came from `url`. Refusals, withdrawals and whatever else is no article are failures.
pub fn read(bytes: &[u8], url: Option<&Url>) -> Result<Page> {
    check_size(bytes.len())?;
    read_in_parts(data_script(bytes), &|| bytes, url)
}

pub fn check_size(bytes: usize) -> Result<()> {
    let message = "The page is over 32 MB, eight times a real article. Check that it is the right file or link.";
    if bytes > MAX_PAGE_BYTES { Err(Failure::new(Code::TooLarge, message)) } else { Ok(()) }
}

/// The script that holds a post's data. A feed may carry whole posts, and is none; nor is a packed page.
pub fn data_script(page: &[u8]) -> Option<&[u8]> {
    if feeds::may_be_one(page) || containers::is_one(page) { None } else { source::data_script(page) }
}

/// As [`read`], given the page's [`data_script`]. That is usually all that is needed, and then `whole` is never called.
pub fn read_in_parts<'a>(script: Option<&'a [u8]>, whole: &dyn Fn() -> &'a [u8], url: Option<&Url>) -> Result<Page> {
    if script.is_none() {
        return saved::read(whole(), url, &mut |_| None);
    }
    let mut page = classify(script, whole, url)?;
    if let Page::Post(post) = &mut page {
        post.gather(&mut |_| None);
    }
    Ok(page)
}

/// A post's pictures are still to be gathered.
pub(super) fn classify<'a>(script: Option<&'a [u8]>, whole: &dyn Fn() -> &'a [u8], url: Option<&Url>) -> Result<Page> {
    if script.is_none()
        && let Some(list) = feeds::read(whole(), url)?
    {
        return Ok(Page::List(list));
    }
    let bytes = || whole();
    let source = Source::new(&bytes);
    let data = script
        .and_then(data_in)
        .or_else(|| data_object(whole()))
        .or_else(|| data_object(source.was_recoded().then(|| source.text())?.as_bytes()))
        .unwrap_or_default();
    let lookup = Lookup { data: &data, source: &source };
    if let Some(post) = post::read(&lookup, url)? {
        return Ok(Page::Post(Box::new(post)));
    }
    let is_template = data != Value::Unknown || source.body().is_some();
    if is_template && lookup.title().is_some() {
        return Ok(Page::Shell);
    }
    without_article(&lookup, url)
}

fn without_article(page: &Lookup<'_>, url: Option<&Url>) -> Result<Page> {
    let source = page.source;
    // Any site may show a heading such as 操作频繁, and has an `og:title`.
    let is_elsewhere = link::is_elsewhere(url);
    if !is_elsewhere && let Some(list) = list::at_wechat(source, url)? {
        return Ok(Page::List(list));
    }
    let dom = html::parse(source.text())?;
    let moved = || {
        source
            .assigned("transferTargetLink")
            .and_then(|target| pasted(&target.text()?))
            .filter(Link::is_article)
            .map(|link| Page::Moved(link, Code::Migrated))
    };
    if !is_elsewhere && let Some(failure) = notice::by_heading(&dom) {
        return moved().ok_or(failure);
    }
    if (!is_elsewhere || url.and_then(Url::host_str) == Some(SOGOU_HOST)) && sogou::is_refusal(&dom) {
        return Err(sogou::refused());
    }
    let list = list::of_links(&dom, url);
    let has_title = dom.select(selector!("#activity-name")).next().is_some()
        || (!is_elsewhere
            && list.items.is_empty()
            && dom.select(selector!("meta[property='og:title']")).next().is_some());
    let shown = html::line_of(dom.root_element());
    let title = dom.select(selector!("title")).next().map(html::line_of).unwrap_or_default();
    if !has_title
        && list.items.is_empty()
        && !is_elsewhere
        && let Some(failure) = notice::by_marks(source.text(), &format!("{title} {shown}"))
    {
        return moved().ok_or(failure);
    }
    if list.items.len() <= 1
        && let Some(hop) =
            moved().or_else(|| script_redirect(source.text()).map(|link| Page::Moved(link, Code::Forwarded)))
    {
        Ok(hop)
    } else if has_title {
        if source.has_end_tags() { Ok(Page::Shell) } else { Err(post::cut_off()) }
    } else if !list.items.is_empty() {
        Ok(Page::List(list))
    } else {
        Err(unrecognised(&shown))
    }
}

/// Every real post has `location.href =` somewhere in its code, so only a small page counts, and only with an article as its target.
fn script_redirect(source: &str) -> Option<Link> {
    let source = notice::is_small(source).then_some(source)?;
    let navigates =
        regex!(r#"(?i-u)location(\.href)?\s*=|location\.(replace|assign)\(|http-equiv=["']?refresh"#).is_match(source);
    let scripts = regex!(r"(?is)<script.*?</script|<meta[^>]*refresh[^>]*>").find_iter(source).filter(|_| navigates);
    let mut targets = scripts.flat_map(|script| {
        super::paste::find_links(
            &sogou::assembled_address(script.as_str()).unwrap_or_else(|| script.as_str().to_owned()),
        )
    });
    targets.find_map(|address| Link::parse(&address).ok().filter(Link::is_article))
}

fn unrecognised(shown: &str) -> Failure {
    let message = if shown.is_empty() {
        "The page is empty: no article, list or notice. Check the link in a browser, or try again later.".to_owned()
    } else {
        format!(
            "The page is not a WeChat article and links to none. Check the link in a browser. The page says: \"{}\"",
            abridge(shown, 120)
        )
    };
    Failure::new(Code::Unrecognised, message)
}

/// Reads a page as a list, whatever else it is: an article gives the links in its body.
pub fn read_as_list(bytes: &[u8], url: Option<&Url>) -> Result<Page> {
    as_list(read(bytes, url)?, bytes, url)
}

/// `page` is what `bytes` were read as.
pub fn as_list(page: Page, bytes: &[u8], url: Option<&Url>) -> Result<Page> {
    let list = match page {
        Page::Post(post) => list::of_post(&post),
        Page::Shell => list::of_links(&html::parse(&decode(bytes, None).0)?, url),
        other => return Ok(other),
    };
    if list.items.is_empty() {
        return Err(Failure::new(
            Code::Empty,
            "The page links to no WeChat articles. To save the page itself, leave list off.",
        ));
    }
    Ok(Page::List(list))
}

pub fn too_many_hops() -> Failure {
    Failure::new(
        Code::TooManyRedirects,
        "The link leads from one forwarding page to the next without reaching an article. Copy it again from WeChat.",
    )
}
