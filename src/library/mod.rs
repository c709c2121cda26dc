//! What is done with a saved folder, offline.

pub mod find;
mod links;
mod moves;
mod paths;
pub mod rebuild;
mod shelf;
mod words;

pub use shelf::Shelf;
