//! The promotion filter. A saved copy may be the last one, so when in doubt a line stays.
//!
//! The body is read as a row of [`lines`]. A model rates those at its edges by their [`features`], among them the account's
//! [`habits`]. The [`guards`] overrule it, and the [`verdicts`] take each block whole.

mod cues;
pub mod features;
mod guards;
pub mod habits;
pub mod lines;
mod patterns;
mod topic;
pub mod verdicts;

pub use guards::starts_as_credit;
pub use patterns::Patterns;
use serde::Serialize;

use self::features::Scene;
use self::habits::Habits;
use super::Facts;
use crate::document::Block;
use crate::model::Model;

pub static MODEL: Model = Model::new(include_bytes!("weights.bin"));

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
    Repeated,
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

#[derive(Clone)]
pub struct Filter {
    /// No longer block is removed for its words.
    pub max_chars: usize,
    pub patterns: Patterns,
}

impl Filter {
    pub fn apply(&self, blocks: &mut Vec<Block>, facts: &Facts, habits: &Habits) -> Vec<Removal> {
        let lines = lines::of(blocks, facts);
        let scene = Scene::new(&lines, facts, habits, |text| MODEL.wording.score(text));
        let verdicts = verdicts::judge(&scene, self, |features| MODEL.trees.probability(features));
        let removals: Vec<Removal> =
            lines.iter().zip(&verdicts).filter_map(|(line, rule)| Some(line.removal((*rule)?))).collect();
        if !removals.is_empty() {
            lines::remove(blocks, &mut verdicts.into_iter().map(|rule| rule.is_some()));
        }
        removals
    }
}
