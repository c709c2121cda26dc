//! Every request passes here: the address guard, the pace, retries and cookies. What an answer means is `fetch`'s to say.

mod address;
mod body;
#[cfg(feature = "browser")]
pub mod browser;
mod client;
mod cookies;
mod errors;
mod gate;
mod headers;
mod host_list;
mod http;
mod log;
mod message;
mod proxy;
mod retry;
mod settings;
mod shared_pace;
pub mod sites;
mod tls;

pub use client::{Client, Network};
pub use errors::Setback;
pub use http::{Outgoing, Transport};
pub use log::{Log, shown};
pub use message::{Hop, Purpose, Request, Response};
pub use settings::{BrowserSettings, ClientSettings, Conduct, Environment, Pace, Retries};
