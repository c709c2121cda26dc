//! The web tools' settings.

use crate::failure::Result;
use crate::net::{ClientSettings, Conduct, Environment, Retries};
use crate::options::Rule::{Checked, Within};
use crate::options::{CallLimits, Door, Given, names_folder};
use crate::{choice, options};

choice! {
    pub enum Tool {
        ReadUrl = "read_url",
        Links = "web_links",
        Feed = "web_feed",
        Headers = "web_headers",
        Table = "web_table",
        Meta = "web_meta",
        Sitemap = "web_sitemap",
        Focus = "web_focus",
    }
}

options! {
    pub struct Settings {
        /// The tools to offer
        tools: Vec<Tool> = Tool::ALL.to_vec();
        /// Time limit of one request, its body included
        timeout_ms: u64 = 15_000, Within(1000, 60_000);
        /// A longer body is cut off and flagged
        max_bytes: usize = 5_000_000, Within(10_000, 32_000_000);
        /// Default of read_url's maxChars
        max_chars: usize = 6000, Within(500, 200_000);
        /// Most redirects followed
        max_redirects: usize = 3, Within(0, 10);
        /// How long a page is remembered; a failure for 30 seconds at most
        cache_ttl_seconds: u64 = 300, Within(0, 86_400);
        /// Folder for web_focus's save
        output_dir: String = "web-pages".into(), Checked(names_folder);
        /// Hosts that bypass the proxy; empty follows NO_PROXY
        no_proxy: String;
        client: ClientSettings;
        limits: CallLimits;
    }
}

impl Settings {
    pub fn read(given: &Given, door: Door) -> Result<Self> {
        options::read_over(Self { limits: CallLimits::at(door), ..Self::default() }, given)
    }

    /// For WeChat's links they have no pace of their own, and follow the scraper's.
    pub fn conduct(&self, environment: Environment) -> Conduct {
        Conduct {
            settings: self.client.clone(),
            pace: None,
            retries: Retries { max_retries: 0, ..Retries::default() },
            timeout_ms: self.timeout_ms,
            max_redirects: self.max_redirects,
            referer: String::new(),
            keeps_cookies: false,
            environment: Environment {
                no_proxy: crate::text::non_empty(self.no_proxy.clone()).unwrap_or(environment.no_proxy),
                ..environment
            },
        }
    }
}
