//! The scraper's settings.

use crate::archive::layout::{DEFAULT_NAME_CHARS, Wishes, check_template};
use crate::failure::Result;
use crate::fetch::Renderer;
use crate::net::{BrowserSettings, ClientSettings, Conduct, Environment, Pace, Retries};
use crate::options;
use crate::options::Rule::{Checked, Secret, Within};
use crate::options::{DAY_MS, Door, Given, UNLIMITED, names_folder, one_line};
use crate::wechat::article::RecipeSettings;

const MAX_REDIRECTS: usize = 8;

options! {
    pub struct Settings {
        /// Folder for the files
        output_dir: String = "wechat-articles".into(), Checked(names_folder);
        /// Store images beside the articles
        save_images: bool;
        /// Store audio and WeChat's own video too, up to 2 GB each
        save_media: bool;
        /// Path of a file, from {title} {date} {year} {month} {account} {album} and /; the folder remembers it
        file_name: Option<String>, Checked(check_template);
        /// End each file with a list of its images; the folder remembers it
        image_list: Option<bool>;
        /// Longest file name, in characters; 200 bytes at most in any case
        file_name_max_chars: usize = DEFAULT_NAME_CHARS, Within(1, 1000);
        /// Most articles that one call fetches
        max_articles: usize = 10, Within(1, 200);
        /// Most pages of one list; 0 reads an album to its end and follows no "next page" link
        max_list_pages: usize;
        /// Most results of a search
        search_max_results: usize = 10, Within(1, 100);
        /// How many of the top results are saved
        search_scrape_top: usize, Within(0, 100);
        recipe: RecipeSettings;
        /// Longest excerpt in a result; the file is always whole
        max_chars: usize = 40_000;
        /// Most image links in a result, per article
        max_images: usize = 50;
        pace: Pace;
        /// Time limit of one request, its body included
        timeout_ms: u64 = 20_000, Within(1, DAY_MS);
        retries: Retries;
        /// Referer of page requests; empty sends none
        referer: String = "https://mp.weixin.qq.com/".into(), Checked(one_line);
        /// Cookie header, sent to mp.weixin.qq.com only
        cookie: String, Secret;
        /// Name of the dsh credential or environment variable that holds the cookie
        cookie_credential: String;
        /// Send back the cookies that WeChat sets
        cookie_jar: bool = true;
        /// When a browser is used
        renderer: Renderer;
        browser: BrowserSettings;
        client: ClientSettings;
        limits: options::CallLimits;
    }
}

options! {
    pub struct NoCeiling {
        max_articles: usize = UNLIMITED as usize, Within(1, UNLIMITED);
    }
}

impl Settings {
    /// A person at a terminal wants the whole album. Nothing there, or behind MCP, stands in the way of storing images.
    pub fn read(given: &Given, door: Door) -> Result<Self> {
        let save_images = matches!(door, Door::CommandLine | Door::Mcp);
        let defaults = Self { save_images, limits: options::CallLimits::at(door), ..Self::default() };
        if door != Door::CommandLine {
            return options::read_over(defaults, given);
        }
        let NoCeiling { max_articles } = options::read(given)?;
        let others =
            given.iter().filter(|(name, _)| *name != "maxArticles").map(|(name, value)| (name.clone(), value.clone()));
        options::read_over(Self { max_articles, ..defaults }, &others.collect())
    }

    /// dsh fills in every default, so there only another length counts as given.
    pub fn wishes(&self, given: &Given, door: Door) -> Wishes {
        let is_given = door != Door::Dsh && given.get("fileNameMaxChars").is_some_and(|value| !value.is_null());
        let max_chars = Some(self.file_name_max_chars).filter(|&chars| is_given || chars != DEFAULT_NAME_CHARS);
        Wishes { file_name: self.file_name.clone(), max_chars, image_list: self.image_list }
    }

    pub fn conduct(&self, environment: Environment) -> Conduct {
        Conduct {
            settings: self.client.clone(),
            pace: Some(self.pace),
            retries: self.retries,
            timeout_ms: self.timeout_ms,
            max_redirects: MAX_REDIRECTS,
            referer: self.referer.clone(),
            keeps_cookies: self.cookie_jar,
            environment,
        }
    }
}
