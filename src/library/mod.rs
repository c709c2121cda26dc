//! What is done with a saved folder, offline.

pub mod find;
mod links;
mod memory;
mod moves;
mod paths;
pub mod rebuild;
mod shelf;
mod words;

pub use shelf::Shelf;
