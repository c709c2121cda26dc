//! Prints a local page to PDF. It speaks over the browser's own pipe, since chromiumoxide gives up on a command after 30 seconds.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use tokio::sync::mpsc::Receiver;
use url::Url;

use super::bridge::{self, Commands};
use super::{find, process};
use crate::failure::{Code, Failure, Result};
use crate::net::BrowserSettings;

/// A thousand pages of pictures take a few minutes.
const LIMIT: Duration = Duration::from_secs(30 * 60);
const PAGE_NUMBER: &str =
    "<div style='width:100%;text-align:center;font-size:9px;color:#777;margin-bottom:5mm' class='pageNumber'></div>";

fn failed(cause: impl std::fmt::Display) -> Failure {
    let message =
        format!("The browser could not make the PDF ({cause}). Export fewer articles, or export .html and print that.");
    Failure::new(Code::BrowserFailed, message)
}

struct Conversation {
    commands: Commands,
    replies: Receiver<Vec<u8>>,
    session: Option<Value>,
}

impl Conversation {
    async fn next(&mut self) -> Result<Value> {
        let message = self.replies.recv().await.ok_or_else(|| failed("it ended"))?;
        let message: Value = serde_json::from_slice(&message).map_err(failed)?;
        if message["method"] == "Inspector.targetCrashed" { Err(failed("it ran out of memory")) } else { Ok(message) }
    }

    async fn ask(&mut self, method: &str, parameters: Value) -> Result<Value> {
        let mut command = json!({ "id": 1, "method": method, "params": parameters });
        self.session.iter().for_each(|session| command["sessionId"] = session.clone());
        self.commands.send(Some(command.to_string())).map_err(|_| failed("it ended"))?;
        loop {
            let mut message = self.next().await?;
            match message["error"]["message"].as_str().or(message["result"]["errorText"].as_str()) {
                Some(error) => return Err(failed(error)),
                None if message["id"] == 1 => return Ok(message["result"].take()),
                None => {}
            }
        }
    }

    async fn print(&mut self, page: Url, pdf: &Path) -> Result<()> {
        let target = self.ask("Target.createTarget", json!({ "url": "about:blank" })).await?;
        let attached =
            self.ask("Target.attachToTarget", json!({ "targetId": target["targetId"], "flatten": true })).await?;
        self.session = Some(attached["sessionId"].clone());
        self.ask("Inspector.enable", json!({})).await?;
        self.ask("Page.navigate", json!({ "url": page })).await?;
        let is_ready = json!({ "expression": "location.protocol === 'file:' && document.readyState === 'complete'" });
        while self.ask("Runtime.evaluate", is_ready.clone()).await?["result"]["value"] != true {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        let options = json!({
            "preferCSSPageSize": true, "printBackground": true, "transferMode": "ReturnAsStream",
            "displayHeaderFooter": true, "headerTemplate": "<span></span>", "footerTemplate": PAGE_NUMBER,
            "generateTaggedPDF": true, "generateDocumentOutline": true,
        });
        let stream = self.ask("Page.printToPDF", options).await?["stream"].take();
        loop {
            let (piece, pdf) =
                (self.ask("IO.read", json!({ "handle": stream, "size": 4 << 20 })).await?, pdf.to_owned());
            let is_last = piece["eof"] == true;
            let append = move || {
                let data = piece["data"].as_str().unwrap_or_default();
                let bytes =
                    if piece["base64Encoded"] == true { STANDARD.decode(data).map_err(failed)? } else { data.into() };
                std::fs::File::options()
                    .append(true)
                    .open(pdf)
                    .and_then(|mut file| file.write_all(&bytes))
                    .map_err(failed)
            };
            crate::off_thread(append).await?;
            if is_last {
                return Ok(());
            }
        }
    }
}

/// `pdf` is an empty file. The browser ends when this does, or is dropped.
pub async fn print(settings: &BrowserSettings, page: &Path, pdf: &Path) -> Result<()> {
    let executable = find::executable(&settings.browser_path, &settings.browser_channel).map_err(|_| {
        let message = "A PDF is made by a browser, and none was found. Install Chrome, Edge or Chromium, or set browserPath to one.";
        Failure::new(Code::NeedsBrowser, message)
    })?;
    let offline = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"].map(str::to_owned);
    let (_process, commands, replies) = process::start(&executable, &offline).map_err(failed)?;
    let mut conversation =
        Conversation { commands, replies: bridge::replies_from(replies).map_err(failed)?, session: None };
    let page = Url::from_file_path(page).map_err(|()| failed(page.display()))?;
    tokio::time::timeout(LIMIT, conversation.print(page, pdf)).await.map_err(|_| failed("it stopped answering"))?
}
