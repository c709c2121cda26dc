//! The output folder as a lasting archive. The files are the truth, and none is ever lost to a write of ours.

pub mod contents;
pub mod disk;
pub mod fields;
mod folder;
mod front_matter;
pub mod habits;
mod index;
pub mod keys;
pub mod layout;
pub mod media;
pub mod name;
pub mod pictures;
pub mod record;
pub mod scan;
pub mod sources;
pub mod staging;
mod state;
pub mod store;
mod verdict;

pub use folder::{Archive, Filed, Filing};
pub use state::State;
pub use verdict::{Intent, SavedFile, Verdict};
