//! The fallback: an installed Chrome, Edge or Chromium, for WeChat's pages only.
//! It shows the same identity as plain requests, and does not hide that it is automated.

mod find;
mod process;
mod render;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use process::Running;
pub use process::kill_all;
use serde::Deserialize;
use url::Url;

use super::{Client, gate};
use crate::failure::{Code, Failure, Result};
use crate::lock;

const IDLE: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BrowserSettings {
    pub browser_channel: String,
    pub browser_path: String,
    pub render_wait_ms: u64,
}

pub struct Browser {
    settings: BrowserSettings,
    /// Held for a whole render: one page at a time.
    turn: tokio::sync::Mutex<()>,
    /// The browser while no render has it, with the number of the render that left it.
    parked: Arc<Mutex<(u64, Option<Running>)>>,
}

impl Browser {
    pub fn new(settings: BrowserSettings) -> Self {
        Self { settings, turn: tokio::sync::Mutex::default(), parked: Arc::default() }
    }

    pub fn executable(&self) -> Result<PathBuf> {
        find::executable(&self.settings.browser_path, &self.settings.browser_channel)
    }

    /// The page's HTML once its body has filled, or once the wait is over. A render that fails or is cancelled ends its browser.
    pub async fn render(&self, client: &Client, url: &Url, cookie: &str) -> Result<String> {
        let executable = self.executable()?;
        let _turn = self.turn.lock().await;
        gate::WECHAT.turn(client.settings.pace).await;
        let proxy = client.proxies.route(url)?;
        let parked = lock(&self.parked).1.take().filter(Running::is_alive);
        let running = match parked {
            Some(running) => running,
            None => Running::launch(&executable, &client.settings.user_agent, proxy.as_ref()).await?,
        };
        let visit = render::Visit {
            url,
            cookies: client.jar.pairs(url, cookie),
            proxy,
            referer: &client.settings.referer,
            timeout_ms: client.settings.timeout_ms,
            wait_ms: self.settings.render_wait_ms,
        };
        let html = visit.run(&running.browser).await;
        if !html.as_ref().is_err_and(|failure| failure.code == Code::BrowserFailed) {
            self.park(running);
        }
        html
    }

    fn park(&self, running: Running) {
        let mut parked = lock(&self.parked);
        let number = parked.0 + 1;
        *parked = (number, Some(running));
        let parked = Arc::downgrade(&self.parked);
        tokio::spawn(async move {
            tokio::time::sleep(IDLE).await;
            if let Some(parked) = parked.upgrade() {
                let mut parked = lock(&parked);
                if parked.0 == number {
                    parked.1 = None;
                }
            }
        });
    }

    pub fn close(&self) {
        lock(&self.parked).1 = None;
    }
}

fn failed(cause: impl std::fmt::Display) -> Failure {
    let cause = crate::text::abridge(&crate::text::one_line(&cause.to_string()), 200);
    Failure::new(
        Code::BrowserFailed,
        format!(
            "The browser could not show the page ({cause}). Try again, check browserPath and the proxy, or save the page from your own browser and convert the file."
        ),
    )
}
