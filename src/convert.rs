//! The library's functions that take bytes or text, and touch no network or file.

use serde::Serialize;
use url::Url;

use crate::document::{Block, Format, Inline};
use crate::failure::{Code, Failure, Result};
use crate::options;
use crate::web::content::{self, MainContent, Scope};
use crate::wechat::article::{Article, Recipe, RecipeSettings};
use crate::wechat::link::{self, Link};
use crate::wechat::page::{self, Page};
use crate::wechat::promo::habits::Habits;
use crate::wechat::{copies, notice};

options! {
    pub struct ConvertOptions {
        /// Where the page came from
        url: Option<String>;
        /// Body format
        format: Format;
        recipe: RecipeSettings;
    }
}

options! {
    pub struct ExtractOptions {
        /// Where the page came from
        url: Option<String>;
        /// Its Content-Type header
        content_type: Option<String>;
        /// markdown keeps headings, links, code and tables
        mode: Format = Format::Text;
        /// The whole page, with its navigation and all else
        whole: bool;
    }
}

options! {
    pub struct FocusOptions {
        /// Most characters to keep; without it, 4,000 to 12,000 by the length of the query
        max_chars: Option<usize>;
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Converted {
    Article(Box<Article>),
    List { title: Option<String>, total: Option<usize>, links: Vec<Url> },
    Failure(Failure),
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Extracted {
    pub title: String,
    pub text: String,
    pub site_name: Option<String>,
    pub author: Option<String>,
    pub lang: Option<String>,
    pub charset: String,
    /// How many characters of the page's text were left out; `whole` gives them too.
    pub chars_left_out: usize,
    pub needs_browser: bool,
}

fn address(typed: Option<&String>) -> Option<Url> {
    Link::parse(typed?).ok().map(|link| link.url)
}

fn forwarding(target: &Link, code: Code) -> Failure {
    Failure::new(code, format!("The page only forwards to another. Fetch that one: {}", target.url))
}

/// Fails only for a wrong option. `read` classifies the page, given where it came from.
pub fn convert(read: impl FnOnce(Option<&Url>) -> Result<Page>, options: &ConvertOptions) -> Result<Converted> {
    let recipe = Recipe::new(&options.recipe)?;
    let converted = read(address(options.url.as_ref()).as_ref()).and_then(|page| match page {
        Page::Post(mut post) => {
            copies::embed(&mut post.blocks, &post.carried);
            Ok(Converted::Article(recipe.apply(*post, &Habits::default(), options.format)?.into()))
        }
        Page::List(list) => Ok(Converted::List {
            title: list.title,
            total: list.total,
            links: list.items.into_iter().map(|item| item.url).collect(),
        }),
        Page::Moved(target, code) => Err(forwarding(&target, code)),
        Page::Shell => Err(notice::shell()),
    });
    Ok(converted.unwrap_or_else(Converted::Failure))
}

pub fn extract(bytes: &[u8], options: &ExtractOptions) -> Result<Extracted> {
    let url = address(options.url.as_ref());
    let content =
        match url.as_ref().filter(|url| !link::is_elsewhere(Some(url))).map(|url| page::read(bytes, Some(url))) {
            Some(Ok(page)) => content_of(page, options.whole),
            Some(Err(failure)) if failure.code != Code::Unrecognised => Err(failure),
            _ => content::extract(
                bytes,
                url.as_ref(),
                options.content_type.as_deref(),
                Scope { is_whole: options.whole, anchor: None },
            ),
        };
    let content = content?;
    let text = content.text(options.mode).into_owned();
    let MainContent { title, site_name, author, lang, charset, chars_left_out, needs_browser, .. } = content;
    Ok(Extracted { title, text, site_name, author, lang, charset, chars_left_out, needs_browser })
}

/// A page of WeChat's as the general tools give any page.
pub fn content_of(page: Page, is_whole: bool) -> Result<MainContent> {
    let base = MainContent { lang: Some("zh-CN".to_owned()), charset: "utf-8".to_owned(), ..MainContent::default() };
    match page {
        Page::Post(mut post) => {
            let recipe = Recipe::new(&RecipeSettings { filter_ads: !is_whole, ..RecipeSettings::default() })?;
            let removed = recipe.filter(&mut post, &Habits::default());
            Ok(MainContent {
                chars_left_out: removed
                    .iter()
                    .filter(|one| one.urls.first() != Some(&one.text))
                    .map(|one| one.text.chars().count())
                    .sum(),
                title: post.facts.title,
                site_name: post.facts.account,
                author: post.facts.author,
                blocks: post.blocks,
                ..base
            })
        }
        Page::List(list) => {
            let items = list
                .items
                .iter()
                .map(|item| vec![Block::paragraph(vec![Inline::link(&item.title, Some(item.url.as_str()))])]);
            Ok(MainContent {
                title: list.title.unwrap_or_default(),
                blocks: vec![Block::List { start: Some(1), items: items.collect() }],
                ..base
            })
        }
        Page::Moved(target, code) => Err(forwarding(&target, code)),
        Page::Shell => Err(notice::shell()),
    }
}
