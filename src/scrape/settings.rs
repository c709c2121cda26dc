//! What a scraper and one of its calls are given. Defaults and ranges live in `js/settings.ts`.

use std::path::PathBuf;

use serde::Deserialize;

use crate::document::Format;
use crate::net::NetSettings;
use crate::net::browser::BrowserSettings;
use crate::wechat::article::RecipeSettings;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Renderer {
    Auto,
    Always,
    Off,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    #[serde(flatten)]
    pub net: NetSettings,
    #[serde(flatten)]
    pub browser: BrowserSettings,
    #[serde(flatten)]
    pub recipe: RecipeSettings,
    pub renderer: Renderer,
    pub max_chars: usize,
    pub max_images: usize,
    pub max_articles: usize,
    pub max_list_pages: usize,
    pub file_name_max_chars: usize,
    pub save_images: bool,
    pub search_max_results: usize,
    pub search_scrape_top: usize,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Arguments {
    /// Texts as they were pasted; each may hold several links.
    pub urls: Vec<String>,
    /// Pages saved from a browser. The model's tool does not offer this.
    pub pages: Vec<PathBuf>,
    pub query: Option<String>,
    pub list: bool,
    pub format: Format,
    pub include_images: Option<bool>,
    pub refresh: bool,
    pub since: Option<String>,
    pub until: Option<String>,
    pub focus: Option<String>,
    /// Given with each call, because a stored credential may change between two.
    pub cookie: String,
}
