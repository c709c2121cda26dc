//! A link in, a classified page out. This is the one place that applies the policy on refusals, ends a run of like
//! failures, joins identical requests, and decides whose claim to an identity is believed.

mod classify;
pub mod files;
mod flights;
pub mod images;
mod limit;
mod miss;
pub mod pages;
mod render;
pub mod search;
mod session;
mod tally;
pub mod web;

pub use limit::Limit;
pub use miss::{Failed, Halt, Miss};
pub use session::{Fetched, Fetcher, Renderer, Session, Terms};
