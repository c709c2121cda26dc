//! Pages through a list, and hands out its items as they come.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::failure::{Code, Failure};
use crate::fetch::{self, Miss, Session};
use crate::wechat::link::{Kind, Link};
use crate::wechat::list::{Cursor, Item, ListPage};

/// Ends a list that never runs out: 20,000 articles of an album.
const MAX_PAGES: usize = 1000;
/// Calls that may fail on one page before the rest of the list is given up.
const MAX_FAILURES: usize = 3;

/// As much of a list as has been read.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Listing {
    pub url: Url,
    pub title: Option<String>,
    pub total: Option<usize>,
    pub items: Vec<Item>,
    next: Option<Cursor>,
    pub pages: usize,
    failures: usize,
    #[serde(default)]
    pub is_feed: bool,
}

impl Listing {
    pub fn is_whole(&self) -> bool {
        self.next.is_none() && self.failures == 0
    }
}

/// An album as it was when it was last read to its end.
struct Earlier {
    total: Option<usize>,
    items: Vec<Item>,
    /// While we look past its old end: where to read on if the news are not all there, and how many items came before.
    fallback: Option<(Cursor, usize)>,
}

pub struct Walker {
    pub listing: Listing,
    keys: HashSet<String>,
    handed_out: usize,
    /// How many items earlier calls have read.
    pub known_before: usize,
    /// `maxListPages`, and how many of them this call has read.
    page_limit: usize,
    pages_read: usize,
    earlier: Option<Earlier>,
    /// An earlier reading has stood in for the pages that were not read.
    is_pieced: bool,
}

impl Walker {
    pub fn resume(listing: Listing, page_limit: usize) -> Self {
        let keys = listing.items.iter().map(Item::key).collect();
        Self {
            keys,
            handed_out: 0,
            known_before: listing.items.len(),
            page_limit,
            pages_read: 0,
            earlier: None,
            is_pieced: false,
            listing,
        }
    }

    fn start(url: Url, first: Cursor, page_limit: usize) -> Self {
        Self::resume(
            Listing {
                url,
                title: None,
                total: None,
                items: Vec::new(),
                next: Some(first),
                pages: 0,
                failures: 0,
                is_feed: false,
            },
            page_limit,
        )
    }

    /// An album or home page is known for a list by its link alone.
    pub fn at(link: &Link, page_limit: usize) -> Option<Self> {
        let first = match link.kind {
            Kind::Album => Cursor::Album(None),
            Kind::Home => Cursor::Page(link.url.clone()),
            _ => return None,
        };
        Some(Self::start(link.url.clone(), first, page_limit))
    }

    /// For a link that has turned out to be a list.
    pub fn after(url: Url, first: ListPage, page_limit: usize) -> Self {
        let asked = Cursor::Page(url.clone());
        let mut walker = Self::start(url, asked.clone(), page_limit);
        walker.add(first, &asked);
        walker
    }

    /// Reads only until the album's stated size is accounted for by these items and the new ones.
    pub fn knowing(self, total: Option<usize>, items: &[Item]) -> Self {
        Self { earlier: (!items.is_empty()).then(|| Earlier { total, items: items.to_vec(), fallback: None }), ..self }
    }

    /// The next item of the pages read so far, and whether this call read it.
    pub fn next_item(&mut self) -> Option<(Item, bool)> {
        let item = self.listing.items.get(self.handed_out)?.clone();
        self.handed_out += 1;
        Some((item, self.handed_out > self.known_before))
    }

    /// The items of the pages read so far that are still to be handed out.
    pub fn items_ahead(&self) -> &[Item] {
        self.listing.items.get(self.handed_out..).unwrap_or_default()
    }

    pub fn may_read_on(&self) -> bool {
        self.listing.next.is_some() && (self.page_limit == 0 || self.pages_read < self.page_limit)
    }

    pub async fn read_on(&mut self, session: &Session<'_>) -> Result<(), Miss> {
        let Some(cursor) = self.listing.next.clone() else { return Ok(()) };
        let page = fetch::pages::of_list(session, &self.listing.url, &cursor).await.inspect_err(|miss| {
            // A refusal says nothing about the list.
            if let Miss::Failed(failed) = miss
                && failed.refused_at.is_none()
            {
                let listing = &mut self.listing;
                listing.failures += 1;
                listing.next.take_if(|_| {
                    listing.pages == 0 || listing.failures >= MAX_FAILURES || failed.failure.code.is_lasting()
                });
            }
        })?;
        self.add(page, &cursor);
        self.earlier = self.earlier.take().and_then(|earlier| self.cut_short(earlier));
        Ok(())
    }

    /// Gives `earlier` back if it may still be of use.
    fn cut_short(&mut self, mut earlier: Earlier) -> Option<Earlier> {
        let known: HashSet<String> = earlier.items.iter().map(Item::key).collect();
        let listing = &mut self.listing;
        let news = listing.items.iter().filter(|item| !known.contains(&item.key())).count();
        let is_accounted_for = earlier.total.map(|total| total + news) == listing.total;
        let (first, last) = (listing.items.first()?, listing.items.last()?);
        let (is_oldest_first, has_met_known) = (first.time < last.time, known.contains(&last.key()));
        match earlier.fallback.take() {
            fallback @ Some(_) if listing.next.is_some() => earlier.fallback = fallback,
            Some((cursor, count)) if !is_accounted_for => {
                listing.items.drain(count..).for_each(|item| _ = self.keys.remove(&item.key()));
                (listing.next, self.handed_out) = (Some(cursor), self.handed_out.min(count));
            }
            Some(_) => return self.piece_together(earlier.items, true),
            None if listing.next.is_none() => return None,
            // Without a stated size, only an album that runs newest first shows that nothing more is new.
            None if is_accounted_for && has_met_known && (listing.total.is_some() || !is_oldest_first) => {
                return self.piece_together(earlier.items, false);
            }
            None if is_oldest_first && listing.pages == 1 && listing.total >= earlier.total => {
                let past_old_end = Cursor::Album(Some(earlier.items.last()?.position()?));
                earlier.fallback = listing.next.replace(past_old_end).map(|cursor| (cursor, listing.items.len()));
            }
            None => {}
        }
        Some(earlier)
    }

    fn piece_together(&mut self, earlier: Vec<Item>, are_news_last: bool) -> Option<Earlier> {
        let items = &mut self.listing.items;
        items.extend(earlier.into_iter().filter(|item| self.keys.insert(item.key())));
        if are_news_last {
            items.sort_by_key(|item| item.time);
        }
        (self.listing.next, self.handed_out, self.is_pieced) = (None, 0, true);
        None
    }

    fn add(&mut self, page: ListPage, asked: &Cursor) {
        let listing = &mut self.listing;
        let (before, is_empty) = (listing.items.len(), page.items.is_empty());
        listing.items.extend(page.items.into_iter().filter(|item| self.keys.insert(item.key())));
        // A page that brings nothing new is a loop.
        let has_news = listing.items.len() > before;
        listing.next = match (asked, page.next) {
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
                (has_news || listing.pages == 0) && next != asked && *next != Cursor::Page(listing.url.clone())
            }),
        };
        // Later pages of an album leave these out.
        listing.title = listing.title.take().or(page.title);
        listing.total = listing.total.or(page.total);
        listing.is_feed = page.is_feed;
        (listing.pages, listing.failures, self.pages_read) = (listing.pages + 1, 0, self.pages_read + 1);
        // Any site may have a "next" link, so one is followed only as deep as the deployment asks.
        listing
            .next
            .take_if(|next| listing.pages >= if matches!(next, Cursor::Page(_)) { self.page_limit } else { MAX_PAGES });
    }

    /// How many articles the pages that are still to be read hold, going by the stated size.
    pub fn unread(&self) -> usize {
        let unlisted = self.listing.total.unwrap_or(0).saturating_sub(self.listing.items.len());
        self.listing.next.as_ref().map_or(0, |_| unlisted.max(1))
    }

    /// The failure of a list that has ended before its stated size.
    pub fn shortfall(&self) -> Option<Failure> {
        let (total, found) = (self.listing.total?, self.listing.items.len());
        let message = format!(
            "The album says that it has {total} articles, but WeChat listed only {found}. The others may be withdrawn or hidden; check again another day."
        );
        (self.listing.next.is_none() && found < total && !self.is_pieced)
            .then(|| Failure::new(Code::ListIncomplete, message))
    }
}
