//! Decides, for each link of a call, whether it is answered from its file, fetched, or left pending.

use std::collections::HashSet;
use std::sync::Arc;

use tokio::sync::mpsc::Sender;
use url::Url;

use super::arguments::Named;
use super::errand::{Errand, Origin, Subject};
use super::fresh::Fresh;
use super::ledger::Mark;
use super::outcome::{FailureReport, ListedArticle, Progress, Search};
use super::saver::Job;
use super::specimens::Specimens;
use super::stop::Stop;
use super::walker::Walker;
use crate::archive::{SavedFile, keys};
use crate::budget::{self, Room};
use crate::failure::{Code, Failure};
use crate::fetch::{self, Failed, Miss, Session};
use crate::text::{fingerprint, non_empty};
use crate::wechat::link::{Kind, Link};
use crate::wechat::list::{Item, ListPage};
use crate::wechat::page::Page;
use crate::wechat::post::Post;
use crate::wechat::{AlbumRef, dates, notice, sogou};

/// After this many failures, a link is pending only while other links still succeed.
const MAX_TRIES: u32 = 2;

struct Wanted {
    link: Link,
    subject: Subject,
    /// A search result's key, under which the article may be saved too.
    result_key: Option<String>,
    /// This call has found it, so the caller has not heard of it.
    is_news: bool,
}

impl Wanted {
    fn found(link: Link, origin: Origin, title: String, time: Option<i64>) -> Self {
        let subject =
            Subject { origin, title: non_empty(title), time, ..Subject::named(link.key(), link.url.to_string()) };
        Self { link, subject, result_key: None, is_news: false }
    }

    fn keys(&self) -> Vec<String> {
        [self.subject.key.clone()].into_iter().chain(self.result_key.clone()).collect()
    }
}

/// What the planner has to tell, beside what it handed to the saver.
#[derive(Default)]
pub struct Plan {
    pub walks: Vec<Walker>,
    pub listed: Vec<ListedArticle>,
    pub search: Option<Search>,
    pub stop: Option<Stop>,
}

/// Articles, for showing progress: those that have had their turn, and those still ahead.
#[derive(Default, Clone, Copy)]
struct Count {
    begun: usize,
    named: usize,
    listed: usize,
}

pub struct Planner<'a> {
    count: Count,
    errand: &'a Errand<'a>,
    session: &'a Session<'a>,
    jobs: Sender<Job>,
    /// How many more articles may be fetched.
    room: usize,
    /// How much more a preview may list.
    preview_room: Room,
    /// The keys of the links met so far.
    seen: HashSet<String>,
    /// The identities of the articles handed to the saver.
    handed_over: HashSet<String>,
    /// Links that failed in an earlier call. They come last, so that they cannot block the way.
    deferred: Vec<(u32, Failure, Wanted)>,
    specimens: Specimens,
    plan: Plan,
}

impl<'a> Planner<'a> {
    pub fn new(errand: &'a Errand<'a>, session: &'a Session<'a>, jobs: Sender<Job>, preview_room: Room) -> Self {
        let (seen, handed_over, deferred, specimens, plan) = Default::default();
        Self {
            errand,
            session,
            jobs,
            room: errand.settings.max_articles,
            preview_room,
            seen,
            handed_over,
            deferred,
            specimens,
            plan,
            count: Count::default(),
        }
    }

    pub async fn run(mut self, Named { links, rejected }: Named) -> Plan {
        for (echo, failure) in rejected {
            self.fail_once(&Subject::named(format!("text-{}", fingerprint(&echo)), echo), failure);
        }
        self.count.named = self.errand.arguments.pages.len() + links.len();
        for named in &self.errand.arguments.pages {
            self.count.named -= 1;
            match fetch::files::pages_at(named).await {
                Ok(paths) => {
                    self.count.named += paths.len();
                    for path in paths {
                        self.count.named -= 1;
                        self.saved_page(&path).await;
                    }
                }
                Err(failure) => {
                    self.fail_once(&Subject::named(format!("file-{}", fingerprint(named)), named.clone()), failure)
                }
            }
        }
        let is_alone = links.len() == 1;
        for link in links {
            self.count.named -= 1;
            self.named(link, is_alone).await;
        }
        if let Some(query) = &self.errand.arguments.query {
            self.search(query.trim()).await;
        }
        self.retry_deferred().await;
        Plan { stop: self.stop(), ..self.plan }
    }

    /// Why no other request may be made.
    fn stop(&self) -> Option<Stop> {
        let by_saver = self.jobs.is_closed().then_some(Stop::Unwritable);
        by_saver.or_else(|| self.session.halt().map(Stop::Halted)).or((self.room == 0).then_some(Stop::Ceiling))
    }

    fn announce(&self, title: Option<&str>) {
        let Count { begun, named, listed } = self.count;
        (self.errand.listener)(Progress::Next { number: begun, total: begun + named + listed, title });
    }

    fn fail_once(&self, subject: &Subject, failure: Failure) {
        if self.errand.mark(&subject.key).is_none() {
            self.errand.close(subject);
            self.errand.report_failure(subject.report(failure));
        }
    }

    /// The failure as the user is told it.
    async fn explained(&mut self, Failed { mut failure, specimen, .. }: Failed) -> Failure {
        if let Some(page) = specimen.filter(|_| !self.errand.arguments.preview) {
            failure.message.extend(self.specimens.keep(self.errand.archive, &page).await);
        }
        failure
    }

    async fn named(&mut self, link: Link, is_alone: bool) {
        let (wanted, page_limit) =
            (Wanted::found(link, Origin::Named, String::new(), None), self.errand.settings.max_list_pages);
        let key = wanted.subject.key.clone();
        let followed = self.errand.following.get(&key);
        let begun = self.errand.account().ledger.listings.get(&key).filter(|_| followed.is_none()).cloned();
        let walker = match begun
            .map(|listing| Walker::resume(listing, page_limit))
            .or_else(|| Walker::at(&wanted.link, page_limit))
            .map(|walker| match followed {
                Some(list) => walker.knowing(list.total, &list.items),
                None => walker,
            }) {
            Some(walker) => self.seen.insert(key.clone()).then_some(walker),
            None if wanted.link.kind == Kind::ClientOnly => {
                return self.fail_once(&wanted.subject, notice::client_only());
            }
            None => self.consider(wanted, is_alone).await,
        };
        if let Some(walker) = walker {
            self.walk(&key, walker).await;
        }
    }

    /// A page of links, then their articles, then the next page, until the call must stop.
    async fn walk(&mut self, key: &str, mut walker: Walker) {
        let (errand, followed) = (self.errand, self.errand.following.get(key));
        let is_album = Link::new(walker.listing.url.clone()).is_ok_and(|link| link.kind == Kind::Album);
        let remember =
            |walker: &Walker| _ = errand.account().ledger.listings.insert(key.to_owned(), walker.listing.clone());
        let is_wanted = |item: &Item| {
            errand.selection.admits(&item.title, item.time) && followed.is_none_or(|list| list.wants(item))
        };
        loop {
            self.count.listed = walker.items_ahead().iter().filter(|item| is_wanted(item)).count() + walker.unread();
            while let Some((item, is_news)) = walker.next_item() {
                if is_wanted(&item) {
                    self.count.listed -= 1;
                    let mut wanted = Wanted::found(item.link(), Origin::Listed, item.title, item.time);
                    let title = walker.listing.title.clone().filter(|_| is_album);
                    wanted.subject.album =
                        title.map(|title| AlbumRef { title, url: walker.listing.url.to_string(), total: None });
                    self.consider(Wanted { is_news, ..wanted }, false).await;
                }
            }
            if !walker.may_read_on() || self.stop().is_some() {
                break;
            }
            match walker.read_on(self.session).await {
                Ok(()) => {}
                Err(Miss::Halted(_)) => break,
                Err(Miss::Failed(failed)) => {
                    let failure = self.explained(*failed).await;
                    errand.report_failure(FailureReport {
                        title: walker.listing.title.clone(),
                        ..FailureReport::new(walker.listing.url.clone(), failure)
                    });
                    break;
                }
            }
            let listing = &walker.listing;
            (errand.listener)(Progress::List {
                title: listing.title.as_deref(),
                found: listing.items.len(),
                total: listing.total,
            });
            if errand.is_checkpoint_due() {
                remember(&walker);
                errand.store_ledger().await;
            }
        }
        self.count.listed = 0;
        errand.account().pending += walker.unread();
        if let Some(failure) = walker.shortfall() {
            self.fail_once(&Subject::named(key.to_owned(), walker.listing.url.to_string()), failure);
        }
        if walker.listing.pages > 0 {
            remember(&walker);
            self.plan.walks.push(walker);
        }
    }

    async fn search(&mut self, query: &str) {
        let errand = self.errand;
        let mut searching = errand.account().ledger.search.clone().unwrap_or_default();
        let pages_before = searching.pages;
        match searching.read_on(self.session, query, &errand.selection, errand.settings.search_max_results).await {
            Ok(()) => {}
            Err(Miss::Halted(_)) => errand.account().pending += 1,
            Err(Miss::Failed(failed)) => errand
                .report_failure(FailureReport::new(sogou::search_address(query, searching.pages + 1), failed.failure)),
        }
        let mut results = Vec::new();
        for (place, result) in searching.results.iter().enumerate() {
            let Ok(link) = Link::new(result.url.clone()) else { continue };
            let result_key =
                keys::of_search_result(result.account.as_deref(), &result.title, result.publish_time.as_deref());
            let wanted =
                Wanted { result_key, ..Wanted::found(link, Origin::Searched, result.title.clone(), result.seconds()) };
            let saved = if errand.arguments.preview { Some(self.is_saved(&wanted).await) } else { None };
            results.extend((place >= searching.reported).then(|| sogou::SearchResult { saved, ..result.clone() }));
            if place < errand.settings.search_scrape_top && !errand.arguments.preview {
                self.count.listed = errand.settings.search_scrape_top.min(searching.results.len()) - place - 1;
                self.consider(wanted, false).await;
            }
        }
        // A refused search has no results to report, which is not the same as none found.
        let has_answer = searching.pages > pages_before || !results.is_empty();
        self.plan.search = has_answer.then(|| Search { query: query.to_owned(), results });
        errand.account().ledger.search = Some(searching);
    }

    async fn is_saved(&self, wanted: &Wanted) -> bool {
        for key in wanted.keys() {
            if self.errand.archive.path_of(&key).await.is_some() {
                return true;
            }
        }
        false
    }

    /// Handles one link, named or found. A named one may turn out to be a list, which is returned.
    async fn consider(&mut self, wanted: Wanted, is_alone: bool) -> Option<Walker> {
        let (errand, key) = (self.errand, &wanted.subject.key);
        let (arguments, mark) = (errand.arguments, errand.mark(key));
        let is_reported =
            matches!(mark, Some(Mark::Closed)) || (matches!(mark, Some(Mark::Saved)) && self.is_saved(&wanted).await);
        if !self.seen.insert(key.clone()) || is_reported {
            return None;
        }
        self.count.begun += 1;
        if errand.limit.reached().is_some() {
            return self.leave_pending(&wanted);
        }
        let as_list = self.is_read_as_list(&wanted);
        if arguments.preview && !as_list {
            let saved = self.is_saved(&wanted).await;
            return self.preview(&wanted.subject, saved);
        }
        let found = if as_list { Ok(None) } else { errand.archive.find(&wanted.keys(), arguments.format).await };
        let saved = found.map_err(|failure| errand.fail(&wanted.subject, failure)).ok()?;
        let is_current = |file: &SavedFile| {
            !(arguments.refresh || file.record.fields.paid_preview) || matches!(mark, Some(Mark::Written))
        };
        if self.handed_over.contains(key) || saved.as_ref().is_some_and(is_current) {
            return self.hand_over(Job::Existing(wanted.subject, saved.map(Box::new))).await;
        }
        // A link that is named by itself is always asked for, in case the article is back.
        match (errand.archive.withdrawal(key).filter(|_| !arguments.refresh && !is_alone), mark) {
            (Some(failure), _) => self.fail(&wanted, failure).await,
            (None, Some(Mark::Failed { times, failure })) => self.deferred.push((times, failure, wanted)),
            _ if self.stop().is_some() => return self.leave_pending(&wanted),
            _ => return self.fetch(wanted).await,
        }
        None
    }

    /// A preview fetches no article, but must open another site's page to list it.
    fn is_read_as_list(&self, Wanted { link, subject, .. }: &Wanted) -> bool {
        let arguments = self.errand.arguments;
        subject.origin == Origin::Named && (arguments.list || (arguments.preview && link.kind == Kind::Other))
    }

    async fn retry_deferred(&mut self) {
        let mut deferred = std::mem::take(&mut self.deferred);
        deferred.sort_by_key(|(times, ..)| *times);
        let mut given_up = Vec::new();
        for (times, failure, wanted) in deferred {
            let key = wanted.subject.key.clone();
            match self.stop() {
                Some(Stop::Ceiling | Stop::Halted(fetch::Halt::Failing(_))) if times >= MAX_TRIES => {
                    given_up.push((wanted, failure))
                }
                Some(_) => _ = self.leave_pending(&wanted),
                None if let Some(walker) = self.fetch(wanted).await => self.walk(&key, walker).await,
                None => {}
            }
        }
        // The job must end some time, and then every link needs its outcome.
        let goes_on = !self.handed_over.is_empty() || self.errand.account().pending > 0;
        for (wanted, failure) in given_up {
            if goes_on {
                _ = self.leave_pending(&wanted)
            } else {
                self.errand.report_failure(wanted.subject.report(failure))
            }
        }
    }

    async fn fetch(&mut self, wanted: Wanted) -> Option<Walker> {
        self.announce(wanted.subject.title.as_deref());
        let fetched = match fetch::pages::at(self.session, &wanted.link, self.is_read_as_list(&wanted)).await {
            Ok(fetched) => Arc::unwrap_or_clone(fetched),
            Err(Miss::Halted(_)) => return self.leave_pending(&wanted),
            Err(Miss::Failed(failed)) => {
                self.room -= 1;
                if failed.failure.code.is_withdrawal() {
                    self.errand.archive.note_withdrawal(&wanted.subject.key, &failed.failure);
                }
                let failure = self.explained(*failed).await;
                self.fail(&wanted, failure).await;
                return None;
            }
        };
        match fetched.page {
            Page::List(page) if wanted.subject.origin == Origin::Named => {
                self.count.begun -= 1;
                // A feed is followed at the address that the user gave, wherever that leads today.
                let url = if page.is_feed { wanted.link.url } else { fetched.link.url };
                return Some(Walker::after(url, page, self.errand.settings.max_list_pages));
            }
            Page::Post(post) => {
                let fresh =
                    Fresh { requested: Some(wanted.link), resolved: Some(fetched.link), rendered: fetched.rendered };
                self.save(wanted.subject, post, fresh).await;
            }
            _ => {
                let message = "This is a list, not an article, and lists are followed one level deep. Give its link in a call of its own.";
                self.fail_once(&wanted.subject, Failure::new(Code::Unrecognised, message));
            }
        }
        self.room -= 1;
        None
    }

    async fn fail(&self, wanted: &Wanted, mut failure: Failure) {
        let archive = self.errand.archive;
        if let Ok(Some(file)) = archive.find(&wanted.keys(), self.errand.arguments.format).await {
            // An album may list it under another link.
            if let Some(identity) = file
                .record
                .fields
                .id
                .as_ref()
                .filter(|id| failure.code.is_withdrawal() && archive.withdrawal(id).is_none())
            {
                archive.note_withdrawal(identity, &failure);
            }
            failure.message += &format!(" The saved copy is kept: {}", archive.store.display(&file.path));
        }
        self.errand.fail(&wanted.subject, failure);
    }

    /// A saved page costs no request, so it uses none of the ceiling.
    async fn saved_page(&mut self, path: &str) {
        let (errand, subject) = (self.errand, Subject::named(format!("file-{}", fingerprint(path)), path.to_owned()));
        if errand.limit.reached().is_some() {
            return errand.account().pending += 1;
        }
        self.count.begun += 1;
        self.announce(path.rsplit(['/', '\\']).next());
        let is_reported = matches!(errand.mark(&subject.key), Some(Mark::Saved | Mark::Closed));
        match fetch::files::page(path, errand.arguments.list).await {
            Ok(Page::List(page)) => {
                let address = std::path::absolute(path).ok().and_then(|path| Url::from_file_path(path).ok());
                if let Some(address) = address {
                    self.walk(&subject.key, Walker::after(address, ListPage { next: None, total: None, ..page }, 0))
                        .await;
                }
            }
            Ok(Page::Moved(link, _)) => self.named(link, false).await,
            _ if is_reported => {}
            Ok(Page::Post(post)) if errand.arguments.preview => {
                let saved = errand.archive.path_of(post.facts.id.as_deref().unwrap_or_default()).await.is_some();
                let time = post.facts.publish_time.as_deref().and_then(dates::seconds);
                self.preview(&Subject { title: Some(post.facts.title), time, ..subject }, saved);
            }
            Ok(Page::Post(post)) => self.save(subject, post, Fresh::default()).await,
            Ok(Page::Shell) => self.fail_once(&subject, notice::shell()),
            Err(failure) => self.fail_once(&subject, failure),
        }
    }

    async fn save(&mut self, subject: Subject, post: Box<Post>, fresh: Fresh) {
        self.handed_over.insert(post.facts.id.clone().unwrap_or_else(|| subject.key.clone()));
        self.hand_over(Job::Fresh(subject, post, Box::new(fresh))).await;
    }

    async fn hand_over(&mut self, job: Job) -> Option<Walker> {
        // The saver stops only when files cannot be written.
        if self.jobs.send(job).await.is_err() {
            self.errand.account().pending += 1;
        }
        None
    }

    fn leave_pending(&mut self, wanted: &Wanted) -> Option<Walker> {
        self.errand.account().pending += 1;
        if wanted.is_news && !self.errand.arguments.preview {
            self.plan.listed.push(listed(&wanted.subject, None));
        }
        None
    }

    /// What a result has no room for stays pending.
    fn preview(&mut self, subject: &Subject, saved: bool) -> Option<Walker> {
        let entry = listed(subject, Some(saved));
        if self.room > 0 && (self.preview_room.take(budget::size(&entry.for_model())) || self.plan.listed.is_empty()) {
            self.plan.listed.push(entry);
            self.errand.close(subject);
        } else {
            self.room = 0;
            self.errand.account().pending += 1;
        }
        None
    }
}

fn listed(subject: &Subject, saved: Option<bool>) -> ListedArticle {
    ListedArticle {
        title: subject.title.clone(),
        publish_time: subject.time.and_then(dates::iso),
        url: Some(subject.url.clone()),
        saved,
    }
}
