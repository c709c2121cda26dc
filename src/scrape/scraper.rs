//! The scraper, which sets each call's stages going and sums up what they did.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::channel;
use tokio_util::sync::CancellationToken;

use super::arguments::{Arguments, Selection};
use super::conclusion::{conclude, whole_seconds};
use super::errand::{Account, Errand};
use super::following::{self, Followed};
use super::ledger::{self, Ledger};
use super::outcome::{Listener, Outcome, Progress, ShownArticle, Standing};
use super::planner::Planner;
use super::saver::Saver;
use super::settings::Settings;
use super::update::{self, Updated};
use super::{finisher, fit};
use crate::archive::layout::{Layout, Wishes};
use crate::archive::store::Store;
use crate::archive::{Archive, State};
use crate::budget::Room;
use crate::failure::{Code, Failure, Result};
use crate::fetch::{Fetcher, Limit, Terms};
use crate::library::{Shelf, export, find, rebuild};
use crate::net::{Client, Environment, Network};
use crate::options::{self, Door, Given};
use crate::wechat::article::Recipe;

/// Articles that may wait for the saver before fetching waits too.
const SAVE_QUEUE: usize = 16;
/// Articles that may wait, on disk, for their images.
const IMAGE_QUEUE: usize = 256;
/// Of an export's notes, these few are enough for a model to pass on.
const MODEL_NOTES: usize = 3;

/// Lives as long as a plugin row or a command.
pub struct Scraper {
    pub settings: Settings,
    pub door: Door,
    fetcher: Fetcher,
    recipe: Recipe,
    has_filter_wish: bool,
    wishes: Wishes,
    shelf: Shelf,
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
        Ok(Self {
            fetcher: Fetcher::new(client, settings.renderer, settings.browser.clone()),
            has_filter_wish: recipe.mark.is_some() || (door != Door::Dsh && given.contains_key("filterAds")),
            wishes: settings.wishes(given, door),
            shelf: Shelf::default(),
            recipe,
            door,
            settings,
        })
    }

    pub fn close(&self) {
        self.fetcher.close();
        self.shelf.clear();
    }

    /// Fails only for a wrong call or an unusable folder; whatever befalls one link is in the outcome. After a cancel it
    /// returns once what had been fetched is saved.
    pub async fn scrape(&self, call: Call<'_>) -> Result<Outcome> {
        Ok(self.run(call, HashMap::new()).await?.0)
    }

    /// As [`Self::scrape`], within `maxResultBytes`.
    pub async fn scrape_for_model(&self, call: Call<'_>) -> Result<Outcome<ShownArticle>> {
        let folder = call.store.display("");
        let (outcome, is_brief) = self.run(call, HashMap::new()).await?;
        let max_bytes = self.settings.limits.max_result_bytes;
        crate::off_thread(move || Ok(fit::for_model(outcome, folder, max_bytes, is_brief))).await
    }

    pub async fn find(&self, call: Call<'_>) -> Result<find::Found> {
        let max_bytes = self.door.serves_model().then_some(self.settings.limits.max_result_bytes);
        let find::ToolArguments { find, export, overwrite } = options::read(&call.arguments)?;
        let Some(to) = export else {
            return find::find(&*call.store, &self.shelf, &find, max_bytes, &call.cancel).await;
        };
        let arguments =
            export::Arguments { to, criteria: find.criteria, files: Vec::from_iter(find.file), title: None, overwrite };
        let mut exported = self.exporter(&call).run(&arguments).await?;
        exported.notes.truncate(MODEL_NOTES);
        Ok(find::Found { total: exported.total, exported: Some(exported), ..find::Found::default() })
    }

    pub async fn export(&self, call: Call<'_>) -> Result<export::Exported> {
        self.exporter(&call).run(&options::read(&call.arguments)?).await
    }

    fn exporter<'a>(&'a self, Call { store, cancel, .. }: &'a Call<'_>) -> export::Export<'a> {
        let (store, browser, is_confined) = (Arc::clone(store), &self.settings.browser, self.door.serves_model());
        export::Export { store, shelf: &self.shelf, browser, is_confined, cancel }
    }

    pub async fn rebuild(&self, Call { arguments, store, cancel, .. }: Call<'_>) -> Result<rebuild::Rebuilt> {
        rebuild::rebuild(store, &options::read(&arguments)?, &self.recipe, &self.wishes, &cancel).await
    }

    pub async fn update(&self, call: Call<'_>) -> Result<Updated> {
        let update::Arguments { refresh, format } = options::read(&call.arguments)?;
        let archive = Archive::open(Arc::clone(&call.store)).await;
        let following = following::all(&archive).await?;
        let mut urls: Vec<String> = following.values().map(|list| list.url.to_string()).collect();
        urls.sort_unstable();
        if refresh {
            urls.extend(update::links_without_source(&archive, format).await?);
        }
        archive.close().await;
        if urls.is_empty() {
            let advice = format!(
                "{} follows no album or feed. Save one into it first, or set outputDir.",
                call.store.display("")
            );
            return Ok(Updated::of(Outcome::empty(Standing { advice: Some(advice), ..Standing::default() })));
        }
        let arguments = Arguments { urls, refresh, format, ..Arguments::default() }.as_given();
        Ok(Updated::of(self.run(Call { arguments, ..call }, following).await?.0))
    }

    /// Also tells whether the call is a brief one.
    async fn run(
        &self,
        Call { arguments, store, credential, cancel, listener }: Call<'_>,
        following: HashMap<String, Followed>,
    ) -> Result<(Outcome, bool)> {
        let limit = Limit::new(cancel, self.settings.limits.max_call_ms);
        let arguments = self.arguments(&arguments, &State(Arc::clone(&store))).await?;
        let (selection, cookie, named) =
            (Selection::of(&arguments.choice())?, self.cookie(credential)?, arguments.named());
        let saves = !arguments.preview && (arguments.names_articles() || self.settings.search_scrape_top > 0);
        if saves {
            store.check_writable().await?;
        }
        let (job, state) = (arguments.job(&named), State(Arc::clone(&store)));
        let (archive, begun, layout) =
            tokio::join!(Archive::open(store), Ledger::load(&state, &job), Layout::load(&state, &self.wishes));
        let is_stored = begun.is_some();
        let mut ledger = begun.unwrap_or_else(Ledger::starting_now);
        ledger.arguments = arguments.cleaned(&named).as_given();
        let account = Account::new(ledger, is_stored).into();
        let errand = Errand {
            settings: &self.settings,
            arguments: &arguments,
            selection,
            archive: &archive,
            recipe: &self.recipe,
            has_filter_wish: self.has_filter_wish,
            layout,
            following,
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
            Box::pin(Saver::new(&errand).run(for_saver, saved)),
            Box::pin(finisher::run(&errand, &self.fetcher, &session, for_finisher)),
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
