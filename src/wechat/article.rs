//! From a post to the article that is saved: filtered, checked for a body, written out.

use serde::Serialize;

use super::copies;
use super::facts::Facts;
use super::post::Post;
use super::promo::habits::Habits;
use super::promo::{Filter, Patterns, Removal};
use crate::document::{Block, CardKind, Format, image_urls, walk, walk_inlines};
use crate::failure::{Code, Failure, Result};
use crate::options;
use crate::text::fingerprint;

options! {
    /// The settings that decide how a page becomes an article.
    pub struct RecipeSettings {
        /// Remove promotion from the body
        filter_ads: bool = true;
        /// Longest block that may be removed for its words
        promo_max_chars: usize = 200;
        /// Further promotion rules, as JavaScript regular expressions
        promo_patterns: Vec<String>;
        /// Shortest text that is saved, where there is no image or media
        min_body_chars: usize = 10;
    }
}

/// How a post becomes an article.
#[derive(Clone)]
pub struct Recipe {
    /// None leaves promotion in.
    filter: Option<Filter>,
    min_body_chars: usize,
    /// Tells this filter from others in a saved file; none for the default one.
    pub mark: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ArticleContent"))]
#[serde(rename_all = "camelCase")]
pub struct Article {
    #[serde(flatten)]
    pub facts: Facts,
    pub body: String,
    pub images: Vec<String>,
    pub removed: Vec<Removal>,
    /// How many pictures a saved page has no copy of, nor an address for. Each is marked in the body.
    pub images_missing: Option<usize>,
}

impl Recipe {
    pub fn new(settings: &RecipeSettings) -> Result<Self> {
        let filter =
            Filter { max_chars: settings.promo_max_chars, patterns: Patterns::compile(&settings.promo_patterns)? };
        let RecipeSettings { filter_ads, promo_max_chars, promo_patterns, min_body_chars } = settings.clone();
        let is_custom = !promo_patterns.is_empty() || promo_max_chars != RecipeSettings::default().promo_max_chars;
        let custom =
            || format!("custom-{}", &fingerprint(format!("{promo_max_chars}\n{}", promo_patterns.join("\n")))[..8]);
        let mark = if filter_ads { is_custom.then(custom) } else { Some("off".to_owned()) };
        Ok(Self { filter: filter_ads.then_some(filter), min_body_chars, mark })
    }

    pub fn filters(&self) -> bool {
        self.filter.is_some()
    }

    pub fn filter(&self, Post { facts, blocks, .. }: &mut Post, habits: &Habits) -> Vec<Removal> {
        self.filter.as_ref().map(|filter| filter.apply(blocks, facts, habits)).unwrap_or_default()
    }

    pub fn apply(&self, mut post: Post, habits: &Habits, format: Format) -> Result<Article> {
        let removed = self.filter(&mut post, habits);
        let Post { facts, blocks, .. } = post;
        let images = image_urls(&blocks);
        if images.is_empty() && !facts.paid_preview {
            self.check_body(&blocks, !removed.is_empty())?;
        }
        let body = format.write(&blocks);
        Ok(Article {
            images_missing: Some(copies::count_missing(&body)).filter(|&count| count > 0),
            body,
            facts,
            images,
            removed,
        })
    }

    fn check_body(&self, blocks: &[Block], was_filtered: bool) -> Result<()> {
        let count = |text: &str| text.chars().filter(|c| !c.is_whitespace()).take(self.min_body_chars.max(1)).count();
        let (mut chars, mut has_media) = (0, false);
        walk(blocks, &mut |block| match block {
            Block::Card(CardKind::Media, _) => has_media = true,
            Block::Code { text, .. } | Block::Math(text) => chars += count(text),
            _ => {}
        });
        walk_inlines(blocks, &mut |inline| {
            chars += if chars > self.min_body_chars { 0 } else { count(inline.as_str()) }
        });
        if has_media || chars >= self.min_body_chars.max(1) {
            return Ok(());
        }
        let (cause, remedy) = if was_filtered {
            (" once its promotion was removed", "Turn filterAds off, or lower minBodyChars,")
        } else {
            ("", "Lower minBodyChars")
        };
        Err(Failure::new(
            Code::Empty,
            format!("The article has only {chars} characters{cause}, so no file was written. {remedy} to keep it."),
        ))
    }
}
