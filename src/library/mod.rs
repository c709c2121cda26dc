//! What is done with a saved folder, offline.

pub mod export;
pub mod find;
mod links;
mod memory;
mod moves;
mod paths;
pub mod rebuild;
pub mod selection;
mod shelf;
mod words;

pub use shelf::Shelf;
