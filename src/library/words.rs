//! What a search looks for, and where a saved text has it.

use regex::Regex;

use crate::document::markdown::rewrite_images;
use crate::failure::{Code, Failure, Result};
use crate::regex;
use crate::text::{comparable, one_line, prefix};

pub const MAX_QUERY_CHARS: usize = 200;
/// More matches of one word no longer change a rank.
const COUNTED_MATCHES: usize = 12;
/// A Latin word this short must stand alone: `AI` is not in `air`. A longer one may have an ending.
const SHORT_WORD: usize = 3;
const LONGEST_ADDRESS: usize = 2000;
const EXCERPT_SENTENCES: usize = 3;
const SENTENCE_CHARS: usize = 100;
/// Of a long sentence, shown before its match.
const LEAD_CHARS: usize = 30;

pub struct Word {
    pattern: Regex,
    text: String,
}

/// Words, and phrases in quotes. Chinese has no spaces, so a word matches anywhere in a sentence.
pub fn parse(query: &str) -> Result<Vec<Word>> {
    let query = comparable(query);
    let pieces = query.split(['"', '“', '”', '「', '」']).enumerate().flat_map(|(place, piece)| {
        piece.split(move |c: char| place % 2 == 0 && (c.is_whitespace() || ",;、。?!《》".contains(c)))
    });
    let mut texts: Vec<String> = pieces.map(one_line).filter(|text| !text.is_empty()).collect();
    // The longest is likely the rarest, and so rules a file out soonest.
    texts.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
    texts.dedup();
    texts.into_iter().map(Word::new).collect()
}

impl Word {
    /// Matches in any case and width, and across the marks that Markdown puts into a phrase.
    fn new(text: String) -> Result<Self> {
        let (mut pattern, mut last) = ("(?i)".to_owned(), None::<char>);
        for c in text.chars() {
            match last {
                Some(last) if last.is_ascii_alphanumeric() && c.is_ascii_alphanumeric() => {}
                Some(last) if last.is_ascii() != c.is_ascii() => pattern += r"[*~`\\ ]*",
                Some(_) => pattern += r"[*~`\\]*",
                None => {}
            }
            pattern += &match c {
                ' ' => r"[ \n]+".to_owned(),
                '!'..='~' => format!(r"[\x{{{:x}}}\x{{{:x}}}]", u32::from(c), u32::from(c) + 0xfee0),
                _ => format!(r"\x{{{:x}}}", u32::from(c)),
            };
            last = Some(c);
        }
        let too_long = |_| Failure::new(Code::BadArgument, "words is too long. Search for a few keywords.");
        Ok(Self { pattern: Regex::new(&pattern).map_err(too_long)?, text })
    }

    /// A quick test, which also passes for a match that does not count.
    pub fn may_be_in(&self, text: &str) -> bool {
        self.pattern.is_match(text)
    }

    fn places<'t>(&self, text: &'t str) -> impl Iterator<Item = usize> + use<'_, 't> {
        let is_latin = |c: char| c.is_ascii_alphabetic();
        let counts = move |found: &regex::Match<'_>| {
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            let starts_within = self.text.starts_with(is_latin) && before.ends_with(is_latin);
            let ends_within =
                self.text.len() <= SHORT_WORD && self.text.ends_with(is_latin) && after.starts_with(is_latin);
            !(starts_within || ends_within || (self.text.is_ascii() && is_in_address(before)))
        };
        self.pattern.find_iter(text).filter(counts).map(|found| found.start())
    }

    pub fn count(&self, text: &str) -> usize {
        self.places(text).take(COUNTED_MATCHES).count()
    }
}

/// Whether what follows `before` stands in the address of a link or an image.
fn is_in_address(before: &str) -> bool {
    let bytes = before.as_bytes();
    let stop =
        bytes.iter().rev().take(LONGEST_ADDRESS).position(|byte| !byte.is_ascii_graphic() || b"()<>".contains(byte));
    stop.map(|back| bytes.split_at(bytes.len() - back)).is_some_and(|(opening, start)| {
        opening.ends_with(b"](") || (opening.ends_with(b"<") && start.starts_with(b"http"))
    })
}

/// The sentences that have the most of the words, in their own order; the first one if none has any.
pub fn excerpt(markdown: &str, words: &[Word]) -> String {
    let mut sentences = markdown
        .lines()
        .flat_map(|line| line.split_inclusive(['。', '！', '？']))
        .flat_map(|part| part.split_inclusive(". "));
    let score = |sentence: &str| words.iter().filter(|word| word.places(sentence).next().is_some()).count();
    let scored = sentences.clone().enumerate().map(|(place, sentence)| (score(sentence), place, sentence));
    let mut best: Vec<_> = scored.filter(|(score, ..)| *score > 0).collect();
    best.sort_by_key(|&(score, place, _)| (std::cmp::Reverse(score), place));
    best.truncate(EXCERPT_SENTENCES);
    best.sort_by_key(|&(_, place, _)| place);
    let mut shown: Vec<String> = best.into_iter().map(|(.., sentence)| around_match(&plain(sentence), words)).collect();
    shown.dedup();
    if shown.is_empty() {
        shown.extend(
            sentences.find_map(|sentence| Some(around_match(&plain(sentence), &[])).filter(|text| !text.is_empty())),
        );
    }
    shown.join(" … ")
}

fn plain(sentence: &str) -> String {
    let text = rewrite_images(sentence, |alt, _| Some(alt.to_owned()));
    let marks = regex!(r"\\([!-/:-@\[-`{-~])|\]\([!-'*-~]*\)|\[|\*\*?|~~|</?(?:strong|em|su[bp]|br)>|^(?:[#>-]+ )+");
    one_line(&marks.replace_all(&text, "$1"))
}

fn around_match(sentence: &str, words: &[Word]) -> String {
    let first = words.iter().filter_map(|word| word.places(sentence).next()).min().unwrap_or(0);
    let lead = sentence[..first].char_indices().rev().nth(LEAD_CHARS).map_or(0, |(at, _)| at);
    let start = if prefix(sentence, SENTENCE_CHARS).len() == sentence.len() { 0 } else { lead };
    let shown = prefix(&sentence[start..], SENTENCE_CHARS);
    format!(
        "{}{shown}{}",
        if start > 0 { "…" } else { "" },
        if start + shown.len() < sentence.len() { "…" } else { "" }
    )
}
