//! One call: inputs → fetch → classify → save.
//!
//! [`call`] walks the inputs and makes one request at a time, since each answer may be a refusal.
//! [`saver`] runs beside it, so images and writes fall into the pause before the next request.

mod call;
mod fresh;
mod images;
mod ledger;
mod lists;
pub mod outcome;
mod retrieve;
mod saver;
mod search;
mod settings;

use std::sync::Arc;

use call::Call;
use outcome::{Listener, Outcome};
use saver::Saver;
pub use settings::{Arguments, Settings};

use crate::archive::Archive;
use crate::archive::store::Store;
use crate::failure::{Code, Failure, Result};
use crate::net::Client;
use crate::net::browser::Browser;
use crate::wechat::article::Recipe;
use crate::wechat::dates::DateRange;

/// Articles that may wait for the saver before fetching waits too.
const SAVE_QUEUE: usize = 16;

/// Lives as long as a plugin row or a command: its cookies, connections and browser serve all its calls.
pub struct Scraper {
    settings: Settings,
    client: Client,
    browser: Browser,
    recipe: Recipe,
}

impl Scraper {
    pub fn new(settings: Settings) -> Result<Self> {
        Ok(Self {
            client: Client::new(settings.net.clone()),
            browser: Browser::new(settings.browser.clone()),
            recipe: Recipe::new(&settings.recipe)?,
            settings,
        })
    }

    pub fn close(&self) {
        self.browser.close();
    }

    /// Fails only for a wrong call or an unusable folder; whatever befalls one link is in the outcome.
    pub async fn scrape(
        &self,
        mut arguments: Arguments,
        store: Arc<dyn Store>,
        listener: &Listener,
    ) -> Result<Outcome> {
        arguments.urls.retain(|text| !text.trim().is_empty());
        arguments.query.take_if(|query| query.trim().is_empty());
        arguments.focus.take_if(|focus| focus.trim().is_empty());
        if arguments.urls.is_empty() && arguments.pages.is_empty() && arguments.query.is_none() {
            return Err(Failure::new(
                Code::BadArgument,
                "Nothing to do. Give a link in url or urls, or words to search for in query.",
            ));
        }
        let dates = DateRange::parse(arguments.since.as_deref(), arguments.until.as_deref())?;
        if self.settings.recipe.filter_ads {
            // Beside the first page's reading, not after it.
            tokio::task::spawn_blocking(crate::document::promo::warm_up);
        }
        let archive = Archive::open(store).await?;
        let (jobs, queue) = tokio::sync::mpsc::channel(SAVE_QUEUE);
        let call = Call::new(self, &arguments, dates, &archive, jobs, listener);
        let (walked, saved) = tokio::join!(call.run(), Saver::new(self, &arguments, &archive, listener).run(queue));

        let mut outcome = Outcome { articles: saved.articles, ..walked.outcome };
        outcome.failures.extend(saved.failures);
        lists::report(walked.lists, &archive, self.settings.file_name_max_chars, &mut outcome).await;
        archive.close().await;
        Ok(outcome)
    }
}
