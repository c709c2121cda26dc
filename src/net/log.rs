//! The verbose log. It goes to standard error, which neither MCP nor the command line's output uses.

use std::fmt::Arguments;
use std::io::Write;

use url::Url;

use crate::secrets::retain_parameters;
use crate::text::one_line;

/// Enough to tell one request from another. No other parameter is logged, so neither is one that we do not know to be secret.
const TELLING: [&str; 11] =
    ["__biz", "mid", "idx", "action", "album_id", "begin_msgid", "hid", "cid", "begin", "page", "f"];

#[derive(Clone, Copy)]
pub struct Log {
    pub is_on: bool,
}

impl Log {
    pub fn line(self, what: Arguments<'_>) {
        if self.is_on {
            let time = jiff::Timestamp::now().strftime("%H:%M:%S%.3f");
            let _ = std::io::stderr()
                .write_all(format!("[wechat-scrape {time}] {}\n", one_line(&what.to_string())).as_bytes());
        }
    }
}

/// A link as the log shows it.
pub fn shown(url: &Url) -> String {
    let mut url = url.clone();
    retain_parameters(&mut url, |name| TELLING.contains(&name));
    format!("{}{}", url.origin().ascii_serialization(), &url[url::Position::BeforePath..url::Position::AfterQuery])
}
