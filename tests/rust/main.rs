//! The tests that need no addon, no disk and no socket. They are one program, so that an edit costs one link.

mod cases;
mod continuing;
mod folder;
mod images;
mod markdown;
mod pages;
mod parsers;
mod refusals;
mod results;
mod sources;
mod support;
