//! From robots.txt through sitemap indexes to a site's own list of pages.

use std::collections::{HashSet, VecDeque};

use serde::Serialize;
use url::Url;

use super::visit::{Opened, Target, Visit};
use crate::budget::Room;
use crate::failure::{Code, Result};
use crate::options;
use crate::options::Rule::Clamped;
use crate::web::sitemap::{self, Location, Sitemap};
use crate::wechat::link::Link;

/// An index may name indexes, though the protocol says not to.
const MAX_DEPTH: usize = 3;

options! {
    pub struct SitemapArguments {
        target: Target;
        /// Most pages
        max_urls: usize = 100, Clamped(1, 1000);
        /// Most sitemaps to fetch
        max_sitemaps: usize = 5, Clamped(1, 20);
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Sitemaps {
    url: Url,
    /// Empty if a sitemap was named.
    robots_url: String,
    /// 0 if there is none.
    robots_status: u16,
    sitemap_count: usize,
    discovered: usize,
    url_count: usize,
    truncated: bool,
    caution: Option<&'static str>,
    sitemaps: Vec<SitemapReport>,
    urls: Vec<Location>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct SitemapReport {
    url: Url,
    kind: SitemapKind,
    status: u16,
    entry_count: usize,
    error: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum SitemapKind {
    Index,
    Urlset,
    Error,
}

pub(super) async fn sitemaps(
    visit: &Visit<'_>,
    SitemapArguments { target, max_urls, max_sitemaps }: SitemapArguments,
) -> Result<Sitemaps> {
    let (url, refresh) = (target.address.link()?.url, target.refresh);
    let robots = robots_of(&url);
    let (robots_status, roots) = match &robots {
        Some(robots) => roots(visit, robots, refresh).await?,
        None => (0, vec![url.clone()]),
    };
    let mut queued: HashSet<Url> = HashSet::new();
    let mut queue: VecDeque<_> =
        roots.into_iter().filter(|url| queued.insert(url.clone())).map(|url| (url, 1)).collect();
    let (mut reports, mut urls, mut seen, mut is_cut) = (Vec::new(), Vec::new(), HashSet::new(), false);
    while reports.len() < max_sitemaps
        && (reports.is_empty() || visit.session.halt().is_none())
        && let Some((url, depth)) = queue.pop_front()
    {
        let (status, read) = one_sitemap(visit, &url, refresh).await;
        let Sitemap { is_index, entries, is_partial } = match read {
            Ok(sitemap) => sitemap,
            Err(failure) if robots.is_none() && depth == 1 && failure.code == Code::AddressRefused => {
                return Err(failure);
            }
            Err(failure) => {
                reports.push(SitemapReport {
                    url,
                    kind: SitemapKind::Error,
                    status,
                    entry_count: 0,
                    error: failure.message,
                });
                continue;
            }
        };
        let kind = if is_index { SitemapKind::Index } else { SitemapKind::Urlset };
        reports.push(SitemapReport { url, kind, status, entry_count: entries.len(), error: String::new() });
        is_cut |= is_partial || (is_index && depth == MAX_DEPTH);
        for entry in entries {
            if is_index {
                let child =
                    Url::parse(&entry.url).ok().filter(|child| depth < MAX_DEPTH && queued.insert(child.clone()));
                queue.extend(child.map(|child| (child, depth + 1)));
            } else if seen.insert(entry.url.clone()) && urls.len() < max_urls {
                urls.push(entry);
            }
        }
    }
    let mut value = Sitemaps {
        url,
        robots_url: robots.map(String::from).unwrap_or_default(),
        robots_status,
        sitemap_count: reports.len(),
        discovered: seen.len(),
        url_count: 0,
        truncated: is_cut || !queue.is_empty(),
        caution: visit.caution,
        sitemaps: Vec::new(),
        urls: Vec::new(),
    };
    let mut room = Room::beside(&value, visit.settings.limits.max_result_bytes);
    (value.sitemaps, value.urls) = (room.fill(reports), room.fill(urls));
    value.url_count = value.urls.len();
    value.truncated |= value.url_count < value.discovered || value.sitemaps.len() < value.sitemap_count;
    Ok(value)
}

/// None if `url` is itself a sitemap.
fn robots_of(url: &Url) -> Option<Url> {
    let name = url.path().rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
    let is_sitemap = [".xml", ".gz", ".rss", ".atom"].iter().any(|end| name.ends_with(end))
        || (name.contains("sitemap") && !name.contains(".htm"));
    if name == "robots.txt" { Some(url.clone()) } else { url.join("/robots.txt").ok().filter(|_| !is_sitemap) }
}

async fn open(visit: &Visit<'_>, url: &Url, refresh: bool) -> Result<Opened> {
    visit.open_link(&Link::new(url.clone())?, refresh).await
}

/// The status of robots.txt, 0 if there is none, and the sitemaps to start from.
async fn roots(visit: &Visit<'_>, robots: &Url, refresh: bool) -> Result<(u16, Vec<Url>)> {
    let found = match open(visit, robots, refresh).await {
        Err(failure) if failure.code == Code::AddressRefused => return Err(failure),
        other => other.ok().map(|opened| opened.page).filter(|page| page.response.status.is_success()),
    };
    let mut named = found
        .as_ref()
        .map(|page| sitemap::named_in_robots(&page.response.body, &page.response.url))
        .unwrap_or_default();
    if named.is_empty() {
        named.extend(robots.join("/sitemap.xml"));
    }
    Ok((found.map_or(0, |page| page.response.status.as_u16()), named))
}

async fn one_sitemap(visit: &Visit<'_>, url: &Url, refresh: bool) -> (u16, Result<Sitemap>) {
    match open(visit, url, refresh).await {
        Ok(Opened { page, about, .. }) => {
            let read = move || {
                page.require(&["xml", "text/", "gzip", "octet-stream"])?;
                sitemap::read(&page.response.body, &page.response.url, page.response.content_type())
            };
            (about.status, crate::off_thread(read).await)
        }
        Err(failure) => (0, Err(failure)),
    }
}
