pub mod memory;
pub mod pages;
pub mod properties;
pub mod world;
