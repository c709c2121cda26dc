//! The end of a call: what it leaves in the folder for later calls, and its value.

use std::time::Duration;

use super::errand::Errand;
use super::outcome::{Counts, FailureReport, ListReport, Outcome, SavedArticle, Standing, Status};
use super::planner::Plan;
use super::stop::Stop;
use super::walker::{Listing, Walker};
use super::{following, ledger};
use crate::archive::contents::{self, Album};
use crate::failure::Result;
use crate::fetch::Halt;
use crate::text::non_empty;
use crate::wechat::link::{Kind, Link};

/// What the advice after two refusals says.
const REST_AFTER_REFUSALS: Duration = Duration::from_secs(600);

pub fn whole_seconds(wait: Duration) -> u64 {
    wait.as_secs_f64().ceil() as u64
}

/// Writes the contents pages, settles the ledger, and gives the value.
pub async fn conclude(
    errand: &Errand<'_>,
    Plan { walks, listed, search, stop }: Plan,
    mut articles: Vec<SavedArticle>,
    hold: Duration,
) -> Outcome {
    let mut lists = Vec::new();
    for walker in walks {
        lists.push(list_report(errand, walker).await);
    }
    let is_cancelled = errand.limit.reached() == Some(Halt::Cancelled);
    let (failures, pending) = {
        let account = &mut *errand.account();
        if !is_cancelled {
            account.ledger.marks.extend(account.delivered.drain(..));
            account.ledger.search.iter_mut().for_each(|searching| searching.reported = searching.results.len());
        }
        (std::mem::take(&mut account.failures), account.pending)
    };
    let is_lost = pending > 0 && !errand.store_ledger().await;
    if pending == 0 {
        errand.drop_ledger().await;
    }
    let lost =
        "The folder cannot be written, so another call would start from the top. Narrow it with since, until or match.";

    let having = |status| articles.iter().filter(|article| article.file.status == status).count();
    let counts = Counts {
        saved: having(Status::Saved),
        updated: having(Status::Updated),
        existing: having(Status::Existing),
        failed: failures.len(),
    };
    let wait = if stop == Some(Stop::Halted(Halt::Refused)) { hold.max(REST_AFTER_REFUSALS) } else { hold };
    let outdated = Some(errand.account().outdated).filter(|&count| count > 0).map(|count| {
        format!("The filter or layout settings did not change {count} already saved article(s): `wechat-scrape rebuild` with the same settings applies them.")
    });
    let advice = [
        stop.and_then(|stop| stop.advice()).or(is_lost.then(|| lost.to_owned())),
        outdated,
        errand.archive.size_warning(),
    ];
    let standing = Standing {
        counts,
        pending,
        next: (pending > 0 && !is_lost).then(|| ledger::token(&errand.job)),
        wait_seconds: (pending > 0 || !hold.is_zero()).then(|| whole_seconds(wait)),
        advice: non_empty(advice.into_iter().flatten().collect::<Vec<_>>().join(" ")),
        ..Standing::default()
    };
    let is_brief = errand.arguments.brief;
    articles.retain(|article| {
        !is_brief || article.file.status != Status::Existing || article.file.images_missing.is_some()
    });
    articles.sort_by(|a, b| b.details.relevance.unwrap_or(0.0).total_cmp(&a.details.relevance.unwrap_or(0.0)));
    let listed = Some(listed).filter(|listed| errand.arguments.preview || !(is_brief || listed.is_empty()));
    Outcome { articles, lists, listed, search, failures, standing }
}

async fn list_report(errand: &Errand<'_>, Walker { listing, known_before, .. }: Walker) -> ListReport {
    let file = record_list(errand, &listing).await.unwrap_or_else(|failure| {
        errand.report_failure(FailureReport::new(listing.url.clone(), failure));
        None
    });
    let links = listing.items[known_before..]
        .iter()
        .filter(|_| !errand.arguments.brief)
        .map(|item| item.url.to_string())
        .collect();
    ListReport {
        url: listing.url.into(),
        title: listing.title,
        total: listing.total,
        found: listing.items.len(),
        links,
        file,
    }
}

/// Follows an album or a feed from now on, and gives the path of an album's contents page.
async fn record_list(errand: &Errand<'_>, listing: &Listing) -> Result<Option<String>> {
    let is_followed = |link: &Link| !errand.arguments.preview && (link.kind == Kind::Album || listing.is_feed);
    let Some(link) = Link::new(listing.url.clone()).ok().filter(is_followed) else { return Ok(None) };
    following::note(errand, &link.key(), listing).await?;
    if listing.is_feed {
        return Ok(None);
    }
    let title = listing.title.as_deref().unwrap_or("合集");
    let album = Album { link: &link, title, total: listing.total, items: &listing.items, is_whole: listing.is_whole() };
    let path = contents::write(errand.archive, &album, errand.layout.max_chars()).await?;
    Ok(path.map(|path| errand.archive.store.display(&path)))
}
