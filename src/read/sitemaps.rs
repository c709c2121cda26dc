//! From robots.txt through sitemap indexes to a site's own list of pages.

use std::collections::{HashSet, VecDeque};

use serde_json::{Value, json};
use url::Url;

use super::{Reader, Target};
use crate::failure::{Code, Result};
use crate::web::sitemap::{self, Sitemap};

/// An index may name indexes, though the protocol says not to.
const MAX_DEPTH: usize = 3;

impl Reader {
    pub(super) async fn sitemap(&self, target: &Target, max_urls: usize, max_sitemaps: usize) -> Result<Value> {
        let path = target.url.path().to_ascii_lowercase();
        let name = path.rsplit('/').next().unwrap_or_default();
        let is_sitemap =
            name.ends_with(".xml") || name.ends_with(".gz") || (name.contains("sitemap") && !name.contains(".htm"));
        let robots = if name == "robots.txt" {
            Some(target.url.clone())
        } else {
            target.url.join("/robots.txt").ok().filter(|_| !is_sitemap)
        };
        let (robots_status, roots) = match &robots {
            Some(url) => self.roots(&Target { url: url.clone(), refresh: target.refresh }).await?,
            None => (0, vec![target.url.clone()]),
        };

        let mut queued: HashSet<Url> = HashSet::new();
        let mut queue: VecDeque<_> =
            roots.into_iter().filter(|url| queued.insert(url.clone())).map(|url| (url, 1)).collect();
        let (mut sitemaps, mut urls, mut seen, mut truncated) = (Vec::new(), Vec::new(), HashSet::new(), false);
        while sitemaps.len() < max_sitemaps
            && let Some((url, depth)) = queue.pop_front()
        {
            let (status, read) = self.one_sitemap(&Target { url: url.clone(), refresh: target.refresh }).await;
            let Sitemap { is_index, entries, is_partial } = match read {
                Ok(sitemap) => sitemap,
                Err(failure) if robots.is_none() && depth == 1 && failure.code == Code::AddressRefused => {
                    return Err(failure);
                }
                Err(failure) => {
                    sitemaps.push(json!({ "url": url, "kind": "error", "status": status, "entryCount": 0, "error": failure.message }));
                    continue;
                }
            };
            sitemaps.push(json!({ "url": url, "kind": if is_index { "index" } else { "urlset" }, "status": status, "entryCount": entries.len(), "error": "" }));
            truncated |= is_partial || (is_index && depth == MAX_DEPTH);
            for entry in entries {
                if is_index {
                    queue.extend(
                        Url::parse(&entry.url)
                            .ok()
                            .filter(|child| depth < MAX_DEPTH && queued.insert(child.clone()))
                            .map(|child| (child, depth + 1)),
                    );
                } else if seen.insert(entry.url.clone()) && urls.len() < max_urls {
                    urls.push(entry);
                }
            }
        }
        Ok(json!({
            "url": target.url,
            "robotsUrl": robots.map(String::from).unwrap_or_default(),
            "robotsStatus": robots_status,
            "sitemapCount": sitemaps.len(),
            "discovered": seen.len(),
            "urlCount": urls.len(),
            "truncated": truncated || !queue.is_empty() || seen.len() > urls.len(),
            "sitemaps": sitemaps,
            "urls": urls,
        }))
    }

    /// The status of robots.txt, 0 if there is none, and the sitemaps to start from.
    async fn roots(&self, robots: &Target) -> Result<(u16, Vec<Url>)> {
        let found = match self.page(robots).await {
            Err(failure) if failure.code == Code::AddressRefused => return Err(failure),
            other => other.ok().map(|(page, _)| page).filter(|page| page.response.status.is_success()),
        };
        let mut named = found
            .as_ref()
            .map(|page| sitemap::named_in_robots(&page.response.body, &page.response.url))
            .unwrap_or_default();
        if named.is_empty() {
            named.extend(robots.url.join("/sitemap.xml"));
        }
        Ok((found.map_or(0, |page| page.response.status.as_u16()), named))
    }

    async fn one_sitemap(&self, target: &Target) -> (u16, Result<Sitemap>) {
        match self.page(target).await {
            Ok((page, _)) => (page.response.status.as_u16(), {
                crate::off_thread(move || {
                    page.require(&["xml", "text/", "gzip", "octet-stream"])?;
                    sitemap::read(&page.response.body, &page.response.url, page.content_type())
                })
                .await
            }),
            Err(failure) => (0, Err(failure)),
        }
    }
}
