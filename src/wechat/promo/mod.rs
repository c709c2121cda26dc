//! The promotion filter. A saved copy may be the last one, so when in doubt a line stays.
//!
//! Words alone would eat sentences that merely speak of following or sharing. The body is therefore
//! read as a row of lines ([`lines`]), each with a role ([`phrases`]), and the [`rules`] weigh that
//! role against where the line stands. Code, tables and quotations are never looked into.

mod lines;
mod patterns;
mod phrases;
mod rules;

pub use patterns::Patterns;
use serde::Serialize;

use crate::document::Block;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "RemovalRule"))]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Advert,
    Pattern,
    Prompt,
    OwnCard,
    RelatedLinks,
    QrCode,
    Footer,
    Decoration,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Removal {
    pub rule: Rule,
    pub text: String,
    /// The addresses of the images and links that went with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub urls: Vec<String>,
}

/// The account that published the body.
#[derive(Clone, Copy, Default)]
pub struct Owner<'a> {
    pub id: Option<&'a str>,
    pub name: Option<&'a str>,
}

#[derive(Clone)]
pub struct Filter {
    /// No rule removes a longer block for its words.
    pub max_chars: usize,
    pub patterns: Patterns,
}

/// Compiles the built-in patterns, which takes ten times as long as converting a page.
pub fn warm_up() {
    phrases::read("茶，扫码");
}

impl Filter {
    pub fn apply(&self, blocks: &mut Vec<Block>, owner: Owner<'_>) -> Vec<Removal> {
        let lines = lines::of(blocks, self, owner);
        let verdicts = rules::judge(&lines);
        let removals: Vec<Removal> =
            lines.iter().zip(&verdicts).filter_map(|(line, rule)| Some(line.removal((*rule)?))).collect();
        if !removals.is_empty() {
            lines::remove(blocks, &mut verdicts.into_iter().map(|rule| rule.is_some()));
        }
        removals
    }
}
