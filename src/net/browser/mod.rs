//! The fallback: an installed Chrome, Edge or Chromium, for WeChat's pages and for printing.
//! It shows the same identity as plain requests, and does not hide that it is automated.

mod bridge;
mod find;
mod print;
mod process;
mod render;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use print::print;
use process::Running;
pub use process::kill_all;
use url::Url;

use super::client::Client;
use super::settings::BrowserSettings;
use crate::failure::{Code, Result};
use crate::lock;

const IDLE: Duration = Duration::from_secs(30);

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

    /// The page's HTML once its body has filled, or once the wait is over; none if it is sent to verification.
    /// A render that fails or is cancelled ends its browser.
    pub async fn render(&self, client: &Client, url: &Url, cookie: &str) -> Result<Option<String>> {
        let executable = self.executable()?;
        let _turn = self.turn.lock().await;
        let proxy = client.proxy_for(url)?;
        let parked = lock(&self.parked).1.take().filter(Running::is_alive);
        let running = match parked {
            Some(running) => running,
            None => Running::launch(&executable, &client.conduct.settings.user_agent, proxy.as_ref()).await?,
        };
        let visit = render::Visit { client, url, cookie, proxy, wait_ms: self.settings.render_wait_ms };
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
