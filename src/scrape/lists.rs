//! Walks a list: a page of links, then their articles, then the next page, until the call has no room left.

use std::collections::HashSet;

use reqwest::Method;
use url::Url;

use super::call::Call;
use super::ledger::Listing;
use super::outcome::{FailureReport, ListReport, Outcome, Progress};
use super::retrieve::Content;
use super::saver::Origin;
use crate::archive::Archive;
use crate::archive::contents::Album;
use crate::failure::{Code, Failure, Result};
use crate::net::{Purpose, Request};
use crate::wechat::link::{Kind, Link};
use crate::wechat::list::{Cursor, ListPage};

/// Ends a list that never runs out: 20,000 articles of an album.
const MAX_PAGES: usize = 1000;
/// The ledger is stored this often on the way, in case the process is killed.
const PAGES_BETWEEN_SAVES: usize = 2;

impl Listing {
    /// An album or home page is known for a list by its link alone.
    pub fn unread(link: &Link) -> Option<Self> {
        let first = match link.kind {
            Kind::Album => Cursor::Album(None),
            Kind::Home => Cursor::Page(link.url.clone()),
            _ => return None,
        };
        Some(Self { url: link.url.clone(), title: None, total: None, items: Vec::new(), next: Some(first), pages: 0 })
    }

    pub fn starting_with(url: Url, page: ListPage) -> Self {
        let next = page.next.filter(|next| *next != Cursor::Page(url.clone()));
        Self { url, title: page.title, total: page.total, items: page.items, next, pages: 1 }
    }

    fn add(&mut self, page: ListPage, asked: &Cursor) {
        let key = |url: &Url| Link::new(url.clone()).map(|link| link.key()).ok();
        let mut known: HashSet<_> = self.items.iter().map(|item| key(&item.url)).collect();
        let (before, is_empty) = (self.items.len(), page.items.is_empty());
        self.items.extend(page.items.into_iter().filter(|item| known.insert(key(&item.url))));
        // A page that brings nothing new is a loop.
        let has_news = self.items.len() > before;
        self.next = match (asked, page.next) {
            // A tab's first page repeats what the home page showed.
            (&Cursor::Home { tab, last_tab, begin: asked_from }, Some(Cursor::Home { begin, .. }))
                if has_news || (!is_empty && asked_from <= before) =>
            {
                Some(Cursor::Home { tab, last_tab, begin })
            }
            (&Cursor::Home { tab, last_tab, .. }, _) => {
                (tab < last_tab).then_some(Cursor::Home { tab: tab + 1, last_tab, begin: 0 })
            }
            (_, next) => next.filter(|next| {
                (has_news || self.pages == 0) && next != asked && *next != Cursor::Page(self.url.clone())
            }),
        };
        // Later pages of an album leave these out.
        self.title = self.title.take().or(page.title);
        self.total = self.total.or(page.total);
        self.pages += 1;
    }

    fn unlisted(&self) -> usize {
        self.total.unwrap_or(0).saturating_sub(self.items.len())
    }
}

impl Call<'_> {
    pub async fn walk(&mut self, key: &str, mut listing: Listing) {
        let page_limit = self.scraper.settings.max_list_pages;
        // A resumed listing's pages were read by earlier calls.
        let mut pages_read = if self.ledger.listings.contains_key(key) { 0 } else { listing.pages };
        let mut visited = 0;
        loop {
            for item in
                listing.items[visited..].iter().filter(|item| self.dates.admits(item.time)).cloned().collect::<Vec<_>>()
            {
                if let Ok(link) = Link::new(item.url) {
                    self.article(&link, Origin::Listed, None).await;
                }
            }
            visited = listing.items.len();
            // Any site may have a "next" link, so one is followed only as deep as the deployment asks.
            listing.next.take_if(|next| {
                listing.pages
                    >= if matches!(next, Cursor::Page(_)) && listing.pages > 0 { page_limit } else { MAX_PAGES }
            });
            let Some(cursor) =
                listing.next.clone().filter(|_| self.may_fetch() && (page_limit == 0 || pages_read < page_limit))
            else {
                break;
            };
            pages_read += 1;
            match self.list_page(&listing.url, &cursor).await {
                Ok(page) => listing.add(page, &cursor),
                Err(failure) => {
                    self.stand_down(&failure, &listing.url);
                    listing.next.take_if(|_| !failure.code.is_transient() || listing.pages == 0);
                    self.fail(listing.url.clone(), failure);
                    break;
                }
            }
            (self.listener)(Progress::List {
                title: listing.title.as_deref(),
                found: listing.items.len(),
                total: listing.total,
            });
            if listing.pages.is_multiple_of(PAGES_BETWEEN_SAVES) && listing.next.is_some() {
                self.ledger.listings.insert(key.to_owned(), listing.clone());
                self.ledger.store(self.archive).await;
            }
        }
        self.conclude(key, listing);
    }

    fn conclude(&mut self, key: &str, listing: Listing) {
        if listing.next.is_some() {
            self.walked.outcome.pending += listing.unlisted().max(1);
        } else if listing.unlisted() > 0 {
            let (total, found) = (listing.total.unwrap_or(0), listing.items.len());
            let message = format!(
                "The album says that it has {total} articles, but WeChat listed only {found}. The others may be withdrawn or hidden; repeat the call later to check."
            );
            self.fail(listing.url.clone(), Failure::new(Code::ListIncomplete, message));
        }
        if listing.pages > 0 {
            self.ledger.listings.insert(key.to_owned(), listing.clone());
            self.walked.lists.push(listing);
        }
    }

    async fn list_page(&self, list: &Url, cursor: &Cursor) -> Result<ListPage> {
        let url = cursor.address(list);
        let method = if matches!(cursor, Cursor::Home { .. }) { Method::POST } else { Method::GET };
        let response = self.request(Request { method, ..Request::new(url.clone(), Purpose::Page) }).await?.success()?;
        match self.read(response.body, Some(url), true).await? {
            Content::List(page) => Ok(page),
            _ => Err(Failure::new(Code::Unrecognised, "The list's page holds no list. Check the link in a browser.")),
        }
    }
}

/// Reports the lists and writes each album's contents page, once its articles are saved.
pub async fn report(listings: Vec<Listing>, archive: &Archive, max_name_chars: usize, outcome: &mut Outcome) {
    for Listing { url, title, total, items, .. } in listings {
        let has_saved = || {
            items
                .iter()
                .any(|item| Link::new(item.url.clone()).is_ok_and(|link| archive.path_of(&link.key()).is_some()))
        };
        let mut file = None;
        if let Some(link) = Link::new(url.clone()).ok().filter(|link| link.kind == Kind::Album && has_saved()) {
            let album = Album { link: &link, title: title.as_deref().unwrap_or("合集"), total, items: &items };
            match archive.write_contents(&album, max_name_chars).await {
                Ok(path) => file = Some(archive.store.display(&path)),
                Err(failure) => outcome.failures.push(FailureReport { url: url.to_string(), failure }),
            }
        }
        outcome.lists.push(ListReport {
            url: url.into(),
            title,
            total,
            links: items.into_iter().map(|item| item.url.into()).collect(),
            file,
        });
    }
}
