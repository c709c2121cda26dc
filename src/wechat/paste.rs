//! Links as people paste them: escaped, quoted, without a scheme, or inside a sentence.

use std::borrow::Cow;

use super::link::{ARTICLE_HOST, SOGOU_HOST};
use crate::regex;
use crate::text::{abridge, is_invisible, one_line};

/// The links in a text, in order. Other sites' links count only alone on a line, or where there is nothing else.
pub fn find_links(text: &str) -> Vec<String> {
    let text = unescape(text);
    let (mut links, mut in_passing) = (Vec::new(), Vec::new());
    for line in text.split(['\n', '\r']).map(|line| line.trim().trim_matches(['"', '\'', '<', '>', '`', '“', '”', ',']))
    {
        let mut rest = line;
        while let Some(start) = next_start(rest) {
            let (link, length, is_ours) = read_link(&rest[start..], start == 0 && rest.len() == line.len());
            if is_ours || length == line.len() { &mut links } else { &mut in_passing }.push(link);
            rest = &rest[start + length..];
        }
    }
    if links.is_empty() { in_passing } else { links }
}

/// Text that held no usable link, fit to be echoed: whatever might be a query or a password is left out.
pub fn echo(text: &str) -> String {
    let before_query = text.split(['?', '&', '=']).next().unwrap_or_default();
    let shown = match (before_query.split_once("//"), before_query.rsplit_once('@')) {
        (Some((scheme, _)), Some((_, after_password))) => format!("{scheme}//{after_password}"),
        _ => before_query.to_owned(),
    };
    abridge(&one_line(&shown), 120)
}

/// Only `&amp;` is decoded: a general decoder would turn `&timestamp` into `×tamp`.
fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains(['\\', '&', '＆']) && !text.contains(is_invisible) {
        return text.into();
    }
    let visible: String = text.chars().filter(|&c| !is_invisible(c)).collect();
    let ampersands = regex!(r"(\\x26|\\u0026|\\?&|＆)(amp\\?;|#0?38;)*").replace_all(&visible, "&");
    regex!(r"\\([/?=#_*~-])").replace_all(&ampersands, "$1").replace("\\n", "\n").into()
}

fn starts_with(text: &str, start: &str) -> bool {
    text.as_bytes().get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes()))
}

fn scheme_length(text: &str) -> Option<usize> {
    ["https://", "http://"].iter().find(|scheme| starts_with(text, scheme)).map(|scheme| scheme.len())
}

fn is_at(text: &str, host: &str) -> bool {
    starts_with(text, host) && text[host.len()..].starts_with('/')
}

fn next_start(text: &str) -> Option<usize> {
    // A bare host counts only at the start of a word, so that `ftp://mp.weixin…` is not taken for ours.
    let is_bare = |at: usize| {
        let before = &text[..at];
        (is_at(&text[at..], ARTICLE_HOST) || is_at(&text[at..], SOGOU_HOST))
            && !before.ends_with("://")
            && !before.ends_with(|c: char| c.is_ascii_alphanumeric() || ".-@".contains(c))
    };
    text.char_indices().map(|(at, _)| at).find(|&at| scheme_length(&text[at..]).is_some() || is_bare(at))
}

/// The link that `text` starts with, how much of the text it took, and whether it is WeChat's or Sogou's.
fn read_link(text: &str, starts_line: bool) -> (String, usize, bool) {
    let scheme = scheme_length(text).unwrap_or(0);
    let (wechat, sogou) = (is_at(&text[scheme..], ARTICLE_HOST), is_at(&text[scheme..], SOGOU_HOST));
    let ends = |&(at, c): &(usize, char)| match c {
        // Sogou leaves the spaces of the query raw in its links.
        ' ' if sogou && starts_line => {
            !crate::text::prefix(&text[at..], 300).split("http").next().is_some_and(|rest| rest.contains("&token="))
        }
        _ if c.is_whitespace() || "\"<>`\\，。；！？、（）【】《》「」“”‘’…：".contains(c) => {
            true
        }
        _ => {
            wechat
                && (!c.is_ascii()
                    || "'()[]{},;|!".contains(c)
                    || (at > 0 && !text[..at].ends_with('=') && scheme_length(&text[at..]).is_some()))
        }
    };
    let length = text.char_indices().find(ends).map_or(text.len(), |(at, _)| at);
    let mut link = text[..length].trim_end_matches([',', ';', '!', '\'']);
    if !sogou {
        link = link.trim_end_matches('.');
    }
    if !link.contains('(') {
        link = link.trim_end_matches(')');
    }
    (if scheme == 0 { format!("https://{link}") } else { link.to_owned() }, length, wechat || sogou)
}
