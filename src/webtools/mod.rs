//! One call of a general web tool. The tools only read: no cookie or credential is ever sent.

mod cache;
pub mod headers;
pub mod reading;
mod service;
mod settings;
pub mod sitemaps;
pub mod structure;
mod visit;

pub use service::{WebTools, WebValue};
pub use settings::{Settings, Tool};
