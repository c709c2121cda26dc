//! Focused reading: the sentences of a text that answer a query, in their own order and under their headings.

mod ranking;
mod sentences;

use serde::Serialize;

use self::sentences::Sentence;
use crate::text::prefix;

const GAP: &str = "[…]";

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Digest {
    pub content: String,
    /// Sentences in `content`.
    pub kept: usize,
    pub total: usize,
    /// Nothing matched, so `content` is an outline.
    pub fallback: bool,
    /// From 0 to 1: how much of the query the best passage holds. It compares across texts.
    pub relevance: f64,
}

/// With no `max_chars`, the budget grows with the query: 4,000 to 12,000 characters.
pub fn focus(text: &str, query: &str, max_chars: Option<usize>) -> Digest {
    let budget = max_chars.unwrap_or_else(|| (1000 * query.split_whitespace().count()).clamp(4000, 12000));
    let sentences = sentences::split(text, budget.saturating_sub(2 * GAP.len()).max(1));
    let (ranked, relevance) = ranking::rank(&sentences, query);
    let fallback = ranked.is_empty();
    let mut chosen = vec![false; sentences.len()];
    let mut room = budget.saturating_sub(GAP.chars().count() + 1);
    let mut choose = |at: usize| {
        let beside_chosen = (at > 0 && chosen[at - 1]) || chosen.get(at + 1) == Some(&true);
        let cost = sentences[at].chars + 1 + if beside_chosen { 0 } else { GAP.chars().count() + 1 };
        if !chosen[at] && cost <= room {
            (chosen[at], room) = (true, room - cost);
        }
        chosen[at]
    };
    for at in if fallback { outline(&sentences) } else { ranked } {
        if choose(at) {
            sentences[at].leads.into_iter().flatten().for_each(|lead| _ = choose(lead));
        }
    }
    let content = prefix(&assemble(&sentences, &chosen), budget).to_owned();
    Digest {
        content,
        kept: chosen.iter().filter(|&&chosen| chosen).count(),
        total: sentences.len(),
        fallback,
        relevance,
    }
}

/// The first and last sentences and the headings.
fn outline(sentences: &[Sentence<'_>]) -> Vec<usize> {
    let all = 0..sentences.len();
    let headings = all.clone().filter(|&at| sentences[at].is_heading()).take(30);
    all.clone().take(2).chain(headings).chain(all.rev().take(2)).collect()
}

fn assemble(sentences: &[Sentence<'_>], chosen: &[bool]) -> String {
    let mut content = String::new();
    for (at, sentence) in sentences.iter().enumerate() {
        let shown = if sentence.starts_line { &sentence.text } else { sentence.text.trim_start() };
        let follows_chosen = at > 0 && chosen[at - 1];
        if chosen[at] && follows_chosen && !sentence.starts_line {
            content.push_str(&sentence.text);
        } else if chosen[at] || follows_chosen || at == 0 {
            content.extend([if at == 0 { "" } else { "\n" }, if chosen[at] { shown } else { GAP }]);
        }
    }
    content
}
