//! BM25 over Latin words and pairs of Chinese characters, which need no dictionary and match names that none would hold.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::sentences::Sentence;
use crate::text::{is_cjk, is_letter_or_digit};

const MAX_TERMS: usize = 128;
/// A sentence that scores under this share of the best one is noise.
const MIN_SHARE_OF_BEST: f32 = 0.15;
const STOP_WORDS: &str = "a an and are as at be by did do does for from how in is it of on or that the this to was were what when where which who why with 的 了 是 在 和 吗 呢 什 么 什么 怎么 如何 哪些 多少";
/// A query with one of these asks for a number, which its answer has in place of that word.
const ASKS_NUMBER: &str =
    "many much amount total number price cost percent year date when 多少 多久 多大 多长 价格 时候";
const NUMBER_BONUS: f32 = 1.8;

/// Calls `visit` with each term of `text` and its weight. A lone Chinese character says less than a pair.
/// A name such as `retain_mut` is one term; `with_parts`, each of its words is one too.
fn terms(text: &str, with_parts: bool, mut visit: impl FnMut(&str, f32)) {
    let text: String = text.nfkc().flat_map(char::to_lowercase).collect();
    let mut word_start = None;
    let mut previous_cjk = None;
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        if (is_letter_or_digit(c) && !is_cjk(c)) || (c == '_' && word_start.is_some()) {
            word_start.get_or_insert(at);
        } else if let Some(start) = word_start.take() {
            let word = text[start..at].trim_end_matches('_');
            visit(stem(word), 1.5);
            word.split('_').filter(|part| with_parts && *part != word).for_each(|part| visit(stem(part), 1.5));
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
pub fn rank(sentences: &[Sentence<'_>], query: &str) -> (Vec<usize>, f64) {
    let mut wanted: HashMap<String, usize> = HashMap::default();
    let mut weights = Vec::new();
    let mut asks_number = false;
    terms(query, false, |term, weight| {
        asks_number |= ASKS_NUMBER.split(' ').any(|word| stem(word) == term);
        if weights.len() < MAX_TERMS && !wanted.contains_key(term) && !STOP_WORDS.split(' ').any(|word| word == term) {
            wanted.insert(term.to_owned(), weights.len());
            weights.push(weight);
        }
    });
    // For each term, the sentences that have it and how often.
    let mut postings: Vec<Vec<(usize, f32)>> = vec![Vec::new(); weights.len()];
    for (at, sentence) in sentences.iter().enumerate() {
        terms(&sentence.text, true, |term, _| {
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
    let mut scores = with_context(&bm25(sentences, &postings, &weights));
    for (score, sentence) in scores.iter_mut().zip(sentences) {
        *score *= if asks_number && sentence.text.contains(|c: char| c.is_ascii_digit()) { NUMBER_BONUS } else { 1.0 };
    }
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
