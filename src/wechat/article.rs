//! From a post to the article that is saved: filtered, checked for a body, written out.

use serde::{Deserialize, Serialize};

use super::Facts;
use super::post::Post;
use crate::document::promo::{Filter, Owner, Patterns, Removal};
use crate::document::{Block, CardKind, Format, image_urls, walk, walk_inlines};
use crate::failure::{Code, Failure, Result};

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RecipeSettings {
    pub filter_ads: bool,
    pub promo_max_chars: usize,
    pub promo_patterns: Vec<String>,
    pub min_body_chars: usize,
}

/// How a post becomes an article.
#[derive(Clone)]
pub struct Recipe {
    /// None leaves promotion in.
    filter: Option<Filter>,
    min_body_chars: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Article {
    #[serde(flatten)]
    pub facts: Facts,
    /// It crosses to JavaScript beside the JSON, which spares escaping it.
    #[serde(skip)]
    pub body: String,
    pub images: Vec<String>,
    pub removed: Vec<Removal>,
}

impl Recipe {
    pub fn new(settings: &RecipeSettings) -> Result<Self> {
        let filter =
            Filter { max_chars: settings.promo_max_chars, patterns: Patterns::compile(&settings.promo_patterns)? };
        Ok(Self { filter: settings.filter_ads.then_some(filter), min_body_chars: settings.min_body_chars })
    }

    pub fn filter(&self, Post { facts, blocks }: &mut Post) -> Vec<Removal> {
        let owner = Owner { id: facts.biz.as_deref(), name: facts.account.as_deref() };
        self.filter.as_ref().map(|filter| filter.apply(blocks, owner)).unwrap_or_default()
    }

    pub fn apply(&self, mut post: Post, format: Format) -> Result<Article> {
        let removed = self.filter(&mut post);
        let Post { facts, blocks } = post;
        let images = image_urls(&blocks);
        if images.is_empty() && !facts.paid_preview {
            self.check_body(&blocks, !removed.is_empty())?;
        }
        Ok(Article { body: format.write(&blocks), facts, images, removed })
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
