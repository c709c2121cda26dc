//! One call of `wechat_scrape`, in three stages that run side by side, so that each falls into the others' pauses.
//!
//! The [`planner`] decides what becomes of each link, and makes one request at a time, since each answer may be a refusal.
//! The [`saver`] files each article as soon as it has come. The [`finisher`] adds its images, audio and video, and reports it.

mod arguments;
mod conclusion;
mod errand;
mod finisher;
mod fit;
mod following;
mod fresh;
mod illustrator;
mod ledger;
pub mod outcome;
mod planner;
mod recorder;
mod report;
mod saver;
mod scraper;
mod search;
mod settings;
mod specimens;
mod stop;
pub mod update;
mod walker;

pub use arguments::Arguments;
pub use scraper::{Call, Scraper};
pub use settings::Settings;
