//! Focused reading: the sentences of a text that answer a query, in their own order.
//!
//! Sentences are ranked by BM25 over Latin words and pairs of Chinese characters, which need no
//! dictionary and match names that none would hold.

use foldhash::HashMap;
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use crate::regex;
use crate::text::{is_cjk, is_letter_or_digit, prefix};

const GAP: &str = "[…]";
/// Longer sentences are cut at a clause, so that one cannot fill the budget.
const MAX_SENTENCE_CHARS: usize = 240;
const MAX_TERMS: usize = 128;
/// A sentence that scores under this share of the best one is noise.
const MIN_SHARE_OF_BEST: f32 = 0.15;
const STOP_WORDS: &str = "a an and are as at be by did do does for from how in is it of on or that the this to was were what when where which who why with 的 了 是 在 和 吗 呢 什 么 什么 怎么 如何 哪些 多少";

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

struct Sentence<'a> {
    text: &'a str,
    chars: usize,
    starts_line: bool,
}

/// With no `max_chars`, the budget grows with the query: 4,000 to 12,000 characters.
pub fn focus(text: &str, query: &str, max_chars: Option<usize>) -> Digest {
    // Addresses would match by accident and spend the budget.
    let text = regex!(r"!?\[((?:[^\[\]\\\n]|\\.)*)\]\([^()\s]*\)").replace_all(text, "$1");
    let budget = max_chars.unwrap_or_else(|| (1000 * query.split_whitespace().count()).clamp(4000, 12000));
    let sentences = split(&text, MAX_SENTENCE_CHARS.min(budget.saturating_sub(2 * GAP.len()).max(1)));
    let (ranked, relevance) = rank(&sentences, query);
    let fallback = ranked.is_empty();
    let mut chosen = vec![false; sentences.len()];
    let mut room = budget.saturating_sub(GAP.chars().count() + 1);
    for at in if fallback { outline(&sentences) } else { ranked } {
        let beside_chosen = (at > 0 && chosen[at - 1]) || chosen.get(at + 1) == Some(&true);
        let cost = sentences[at].chars + 1 + if beside_chosen { 0 } else { GAP.chars().count() + 1 };
        if !chosen[at] && cost <= room {
            chosen[at] = true;
            room -= cost;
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

fn split(text: &str, longest: usize) -> Vec<Sentence<'_>> {
    let mut sentences = Vec::new();
    for line in text.lines().map(str::trim).filter(|line| line.chars().any(is_letter_or_digit)) {
        let (mut start, mut chars, mut ended) = (0, 0, false);
        let mut last = ' ';
        for (at, c) in line.char_indices() {
            let trails = "。！？!?”’」』）)\"*".contains(c);
            let after_period = matches!(last, '.' | '!' | '?')
                && c == ' '
                && chars > 12
                && !ends_with_abbreviation(&line[start..at])
                && !line[at + 1..].starts_with(char::is_lowercase);
            let after_clause = chars * 3 >= longest * 2 && "，；、,;".contains(last);
            if (ended && !trails) || after_period || after_clause || chars >= longest {
                sentences.push(Sentence { text: &line[start..at], chars, starts_line: start == 0 });
                (start, chars, ended) = (at, 0, false);
            }
            ended |= "。！？".contains(c);
            chars += 1;
            last = c;
        }
        sentences.push(Sentence { text: &line[start..], chars, starts_line: start == 0 });
    }
    sentences
}

fn ends_with_abbreviation(text: &str) -> bool {
    let word = text.rsplit(' ').next().unwrap_or_default();
    word.len() <= 4 && word.starts_with(char::is_uppercase)
}

/// Calls `visit` with each term of `text` and its weight. A lone Chinese character says less than a pair.
fn terms(text: &str, mut visit: impl FnMut(&str, f32)) {
    let text: String = text.nfkc().flat_map(char::to_lowercase).collect();
    let mut word_start = None;
    let mut previous_cjk = None;
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        if is_letter_or_digit(c) && !is_cjk(c) {
            word_start.get_or_insert(at);
        } else if let Some(start) = word_start.take() {
            visit(stem(&text[start..at]), 1.5);
        }
        if is_cjk(c) {
            let end = at + c.len_utf8();
            visit(&text[at..end], 0.25);
            if let Some(start) = previous_cjk {
                visit(&text[start..end], 1.0);
            }
        }
        previous_cjk = is_cjk(c).then_some(at);
    }
}

/// Enough for "founded", "founding" and "foundation" to meet.
fn stem(word: &str) -> &str {
    ["ations", "ation", "ings", "ing", "ies", "ed", "es", "ly", "s", "e", "y"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() >= 4))
        .unwrap_or(word)
}

/// The sentences worth keeping, in the order in which they earn their place, and the relevance. None if nothing matches.
fn rank(sentences: &[Sentence<'_>], query: &str) -> (Vec<usize>, f64) {
    let mut wanted: HashMap<String, usize> = HashMap::default();
    let mut weights = Vec::new();
    terms(query, |term, weight| {
        if weights.len() < MAX_TERMS && !wanted.contains_key(term) && !STOP_WORDS.split(' ').any(|word| word == term) {
            wanted.insert(term.to_owned(), weights.len());
            weights.push(weight);
        }
    });
    // For each term, the sentences that have it and how often.
    let mut postings: Vec<Vec<(usize, f32)>> = vec![Vec::new(); weights.len()];
    for (at, sentence) in sentences.iter().enumerate() {
        terms(sentence.text, |term, _| {
            let Some(posting) = wanted.get(term).map(|&term| &mut postings[term]) else { return };
            match posting.last_mut() {
                Some((last, count)) if *last == at => *count += 1.0,
                _ => posting.push((at, 1.0)),
            }
        });
    }
    // Single characters alone are a match only for a query that has nothing longer.
    let telling = weights.iter().copied().fold(0.0, f32::max).min(1.0);
    let is_telling = |term: &usize| weights[*term] >= telling && !postings[*term].is_empty();
    if !(0..weights.len()).any(|term| is_telling(&term)) {
        return (Vec::new(), 0.0);
    }
    let scores = with_context(&bm25(sentences, &postings, &weights));
    let by_score = |a: &usize, b: &usize| scores[*b].total_cmp(&scores[*a]).then(a.cmp(b));
    let mut order: Vec<usize> = (0..sentences.len()).collect();
    order.sort_unstable_by(by_score);
    order.truncate(order.partition_point(|&at| scores[at] >= scores[order[0]] * MIN_SHARE_OF_BEST));
    // The best sentence for each term goes first, so that a common term is not crowded out by a rare one.
    let mut covering: Vec<usize> = (0..weights.len())
        .filter(is_telling)
        .filter_map(|term| postings[term].iter().map(|&(at, _)| at).min_by(by_score))
        .collect();
    covering.sort_unstable_by(by_score);
    let near_best = |term: &usize| postings[*term].iter().any(|&(at, _)| at.abs_diff(order[0]) <= 1);
    let held: f32 = (0..weights.len()).filter(near_best).map(|term| weights[term]).sum();
    let relevance = (f64::from(held / weights.iter().sum::<f32>()) * 100.0).ceil() / 100.0;
    (covering.into_iter().chain(order).collect(), relevance)
}

fn bm25(sentences: &[Sentence<'_>], postings: &[Vec<(usize, f32)>], weights: &[f32]) -> Vec<f32> {
    let count = sentences.len() as f32;
    let average = sentences.iter().map(|sentence| sentence.chars).sum::<usize>() as f32 / count;
    let mut scores = vec![0.0; sentences.len()];
    for (posting, weight) in postings.iter().zip(weights) {
        let rarity = (1.0 + (count - posting.len() as f32 + 0.5) / (posting.len() as f32 + 0.5)).ln();
        for &(at, times) in posting {
            scores[at] += weight * rarity * times * 2.0 / (times + 0.7 + 0.3 * sentences[at].chars as f32 / average);
        }
    }
    scores
}

/// An answer often stands just after the sentence that names its subject, so a score spills onto its neighbours.
fn with_context(scores: &[f32]) -> Vec<f32> {
    let near = |at: usize, offset: isize| {
        at.checked_add_signed(offset).and_then(|other| scores.get(other)).copied().unwrap_or(0.0)
    };
    (0..scores.len()).map(|at| scores[at] + 0.4 * near(at, -1) + 0.2 * near(at, 1) + 0.12 * near(at, -2)).collect()
}

/// The first and last sentences and the headings.
fn outline(sentences: &[Sentence<'_>]) -> Vec<usize> {
    let all = 0..sentences.len();
    let headings = all.clone().filter(|&at| sentences[at].starts_line && sentences[at].text.starts_with('#')).take(30);
    all.clone().take(2).chain(headings).chain(all.rev().take(2)).collect()
}

fn assemble(sentences: &[Sentence<'_>], chosen: &[bool]) -> String {
    let mut content = String::new();
    for (at, sentence) in sentences.iter().enumerate() {
        let follows_chosen = at > 0 && chosen[at - 1];
        if chosen[at] && follows_chosen && !sentence.starts_line {
            content.push_str(sentence.text);
        } else if chosen[at] || follows_chosen || at == 0 {
            content
                .extend([if at == 0 { "" } else { "\n" }, if chosen[at] { sentence.text.trim_start() } else { GAP }]);
        }
    }
    content
}
