//! The keys by which a saved file is found.

use super::fields::FileKind;
use super::record::Record;
use crate::text::fingerprint;
use crate::wechat::link::{Kind, Link};

/// Its identity comes first.
pub fn of(Record { fields, body, .. }: &Record) -> Vec<String> {
    if fields.kind == FileKind::Page {
        return vec![format!("page-{}", fingerprint(format!("{:?}\n{}", fields.url, body.trim())))];
    }
    let links: Vec<Link> =
        [&fields.url, &fields.requested_url].into_iter().flatten().filter_map(|url| Link::parse(url).ok()).collect();
    // Another site's copy of an article does not answer for a search result.
    let is_copy = links.first().is_some_and(|link| link.kind == Kind::Other);
    let as_result =
        of_search_result(fields.account.as_deref(), &fields.title, fields.publish_time.as_deref()).filter(|_| !is_copy);
    let mut keys: Vec<String> = fields.id.iter().cloned().chain(links.iter().map(Link::key)).chain(as_result).collect();
    keys.dedup();
    keys
}

/// A search result's link tells no identity, but its account, title and second of publication do. Sogou alters punctuation.
pub fn of_search_result(account: Option<&str>, title: &str, publish_time: Option<&str>) -> Option<String> {
    let letters: String = title.chars().filter(|c| c.is_alphanumeric()).collect();
    Some(format!("seen-{}", fingerprint(format!("{}\n{letters}\n{}", account?, publish_time?))))
}

/// Such a key is good enough to spare a request, but not to decide that two files are one article.
pub fn is_of_search_result(key: &str) -> bool {
    key.starts_with("seen-")
}
