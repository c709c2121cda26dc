//! What WeChat and Sogou send, as data. Nothing here touches the network or a file.

pub mod article;
mod cards;
mod containers;
pub mod copies;
pub mod dates;
mod facts;
mod feeds;
mod images;
pub mod link;
pub mod list;
pub mod markup;
pub mod material;
pub mod media;
pub mod notice;
pub mod outline;
pub mod page;
pub mod paste;
pub mod post;
pub mod promo;
pub mod saved;
pub mod script;
pub mod sogou;
mod source;

pub use facts::{AlbumRef, Facts, PostType};
