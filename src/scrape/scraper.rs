//! The scraper, which sets each call's stages going and sums up what they did.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::channel;
use tokio_util::sync::CancellationToken;

use super::arguments::{Arguments, Selection};
use super::errand::{Account, Errand};
use super::ledger::{self, Ledger};
use super::outcome::{
    Counts, FailureReport, ListReport, Listener, Outcome, Progress, SavedArticle, ShownArticle, Standing, Status,
};
use super::planner::{Plan, Planner};
use super::saver::Saver;
use super::settings::Settings;
use super::stop::Stop;
use super::walker::Walker;
use super::{finisher, fit};
use crate::archive::contents::{self, Album};
use crate::archive::store::Store;
use crate::archive::{Archive, State};
use crate::budget::Room;
use crate::failure::{Code, Failure, Result};
use crate::fetch::{Fetcher, Halt, Limit, Terms};
use crate::net::{Client, Environment, Network};
use crate::options::{self, Door, Given};
use crate::wechat::article::Recipe;
use crate::wechat::link::{Kind, Link};

/// Articles that may wait for the saver before fetching waits too.
const SAVE_QUEUE: usize = 16;
/// Articles that may wait, on disk, for their images.
const IMAGE_QUEUE: usize = 256;
/// What the advice after two refusals says.
const REST_AFTER_REFUSALS: Duration = Duration::from_secs(600);

/// Lives as long as a plugin row or a command.
pub struct Scraper {
    pub settings: Settings,
    pub door: Door,
    fetcher: Fetcher,
    recipe: Recipe,
}

/// One call, as a host makes it.
pub struct Call<'a> {
    pub arguments: Given,
    pub store: Arc<dyn Store>,
    /// What `cookieCredential` names. It may change between two calls.
    pub credential: Option<String>,
    pub cancel: CancellationToken,
    pub listener: &'a Listener,
}

impl Scraper {
    pub fn new(given: &Given, door: Door, environment: Environment, network: Arc<Network>) -> Result<Self> {
        let settings = Settings::read(given, door)?;
        let recipe = Recipe::new(&settings.recipe)?;
        let client = Client::new(settings.conduct(environment), network);
        Ok(Self { fetcher: Fetcher::new(client, settings.renderer, settings.browser.clone()), recipe, door, settings })
    }

    pub fn close(&self) {
        self.fetcher.close();
    }

    /// Fails only for a wrong call or an unusable folder; whatever befalls one link is in the outcome. After a cancel it
    /// returns once what had been fetched is saved.
    pub async fn scrape(&self, call: Call<'_>) -> Result<Outcome> {
        Ok(self.run(call).await?.0)
    }

    /// As [`Self::scrape`], within `maxResultBytes`.
    pub async fn scrape_for_model(&self, call: Call<'_>) -> Result<Outcome<ShownArticle>> {
        let folder = call.store.display("");
        let (outcome, is_brief) = self.run(call).await?;
        let max_bytes = self.settings.limits.max_result_bytes;
        crate::off_thread(move || Ok(fit::for_model(outcome, folder, max_bytes, is_brief))).await
    }

    /// Also tells whether the call is a brief one.
    async fn run(&self, Call { arguments, store, credential, cancel, listener }: Call<'_>) -> Result<(Outcome, bool)> {
        let limit = Limit::new(cancel, self.settings.limits.max_call_ms);
        let arguments = self.arguments(&arguments, &State(Arc::clone(&store))).await?;
        let (selection, cookie, named) = (Selection::of(&arguments)?, self.cookie(credential)?, arguments.named());
        let saves = !arguments.preview && (arguments.names_articles() || self.settings.search_scrape_top > 0);
        if saves {
            store.check_writable().await?;
        }
        let (job, state) = (arguments.job(&named), State(Arc::clone(&store)));
        let (archive, begun) = tokio::join!(Archive::open(store), Ledger::load(&state, &job));
        if saves && self.settings.recipe.filter_ads {
            // Beside the first page's fetching, not after it.
            tokio::task::spawn_blocking(crate::wechat::promo::warm_up);
        }
        let is_stored = begun.is_some();
        let mut ledger = begun.unwrap_or_else(Ledger::starting_now);
        ledger.arguments = serde_json::from_value(serde_json::json!(arguments.cleaned(&named))).unwrap_or_default();
        let account = Account::new(ledger, is_stored).into();
        let errand = Errand {
            settings: &self.settings,
            arguments: &arguments,
            selection,
            archive: &archive,
            listener,
            limit: limit.clone(),
            job,
            account,
        };
        let on_wait = |wait: Duration| listener(Progress::Wait { seconds: whole_seconds(wait) });
        let session =
            self.fetcher.session(Terms { limit, cookie: &cookie, refresh: arguments.refresh, on_wait: &on_wait });

        let ((jobs, for_saver), (saved, for_finisher)) = (channel(SAVE_QUEUE), channel(IMAGE_QUEUE));
        let preview_room = Room(if self.door.serves_model() {
            (self.settings.limits.max_result_bytes * 9 / 10).saturating_sub(800)
        } else {
            usize::MAX
        });
        let (plan, (), articles) = tokio::join!(
            Box::pin(Planner::new(&errand, &session, jobs, preview_room).run(named)),
            Box::pin(Saver::new(&errand, &self.recipe).run(for_saver, saved)),
            Box::pin(finisher::run(&errand, &self.fetcher, for_finisher)),
        );
        let outcome = conclude(&errand, plan, articles, session.remaining_hold().await).await;
        if !arguments.preview {
            archive.close().await;
        }
        Ok((outcome, arguments.brief))
    }

    /// `next` with nothing else stands for the call that gave it.
    async fn arguments(&self, given: &Given, state: &State) -> Result<Arguments> {
        let mut arguments: Arguments = options::read(given)?;
        if self.door.serves_model() {
            arguments.pages.clear();
        }
        if arguments.names_articles() || arguments.query.is_some() {
            return Ok(arguments);
        }
        let wrong = |message| Failure::new(Code::BadArgument, message);
        let next = arguments
            .next
            .ok_or_else(|| wrong("Nothing to do. Give a link in url or urls, or words to search for in query."))?;
        let begun = match ledger::job_of(&next) {
            Some(job) => Ledger::load(state, job).await,
            None => None,
        };
        let begun = begun.ok_or_else(|| {
            wrong("Nothing is known to be pending under this next. Give the link or the query again.")
        })?;
        let Arguments { brief, include_images, .. } = options::read_over(options::read(&begun.arguments)?, given)?;
        let earlier: Arguments = options::read(&begun.arguments)?;
        Ok(Arguments {
            brief,
            include_images,
            pages: if self.door.serves_model() { Vec::new() } else { earlier.pages.clone() },
            ..earlier
        })
    }

    fn cookie(&self, credential: Option<String>) -> Result<String> {
        let cookie = credential.filter(|cookie| !cookie.is_empty()).unwrap_or_else(|| self.settings.cookie.clone());
        if cookie.is_empty() && !self.settings.cookie_credential.is_empty() {
            // The name is not repeated, in case it is the cookie itself.
            let message = "cookieCredential names a credential or environment variable that is not set. Set it, or leave cookieCredential empty.";
            return Err(Failure::new(Code::BadArgument, message));
        }
        Ok(cookie)
    }
}

fn whole_seconds(wait: Duration) -> u64 {
    wait.as_secs_f64().ceil() as u64
}

/// Writes the contents pages, settles the ledger, and gives the value.
async fn conclude(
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
    let standing = Standing {
        counts,
        pending,
        next: (pending > 0 && !is_lost).then(|| ledger::token(&errand.job)),
        wait_seconds: (pending > 0 || !hold.is_zero()).then(|| whole_seconds(wait)),
        advice: stop
            .and_then(|stop| stop.advice())
            .or(is_lost.then(|| lost.to_owned()))
            .or_else(|| errand.archive.size_warning()),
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
    let (archive, mut file) = (errand.archive, None);
    if let Some(link) =
        Link::new(listing.url.clone()).ok().filter(|link| link.kind == Kind::Album && !errand.arguments.preview)
    {
        let album = Album {
            link: &link,
            title: listing.title.as_deref().unwrap_or("合集"),
            total: listing.total,
            items: &listing.items,
        };
        match contents::write(archive, &album, errand.settings.file_name_max_chars).await {
            Ok(path) => file = path.map(|path| archive.store.display(&path)),
            Err(failure) => errand.report_failure(FailureReport::new(listing.url.clone(), failure)),
        }
    }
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
