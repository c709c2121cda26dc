//! What WeChat and Sogou send, as data. Nothing here touches the network or a file.

pub mod article;
pub mod dates;
mod facts;
pub mod link;
pub mod list;
pub mod notice;
pub mod page;
pub mod paste;
pub mod post;
pub mod script;
pub mod sogou;
mod source;

pub use facts::{AlbumRef, Facts, PostType};
