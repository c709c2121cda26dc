//! A deployment's own promotion patterns, written in JavaScript's syntax.

use std::sync::Arc;

use fancy_regex::{Regex, RegexBuilder};

use crate::failure::{Code, Failure, Result};

/// A pattern that backtracks more than this on one line does not match it.
const BACKTRACK_LIMIT: usize = 100_000;

#[derive(Clone, Default)]
pub struct Patterns(Arc<[Regex]>);

impl Patterns {
    pub fn compile(sources: &[String]) -> Result<Self> {
        let compile = |source: &String| {
            RegexBuilder::new(&translate(source)).backtrack_limit(BACKTRACK_LIMIT).build().map_err(|error| {
                Failure::new(
                    Code::BadArgument,
                    format!("promoPatterns: {source:?} cannot be used ({error}). Correct or simplify the pattern."),
                )
            })
        };
        // An empty pattern would match, and so remove, every short block.
        sources.iter().filter(|source| !source.trim().is_empty()).map(compile).collect::<Result<_>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, text: &str) -> bool {
        self.0.iter().any(|pattern| pattern.is_match(text).unwrap_or(false))
    }
}

/// A bare source ignores case; `/source/flags` follows its flags.
fn translate(typed: &str) -> String {
    let literal = typed
        .strip_prefix('/')
        .and_then(|rest| rest.rsplit_once('/'))
        .filter(|(source, flags)| !source.is_empty() && flags.chars().all(|flag| "dgimsuvy".contains(flag)));
    let (source, flags) = literal.unwrap_or((typed, "i"));
    let mut out: String = flags.chars().filter(|flag| "ims".contains(*flag)).map(|flag| format!("(?{flag})")).collect();
    let (mut rest, mut in_class) = (source, false);
    while let Some(c) = rest.chars().next() {
        let (written, length) = match c {
            '\\' => escape(rest, in_class),
            '[' if !in_class && rest.starts_with("[^]") => ("(?s:.)".to_owned(), 3),
            '[' | '&' | '~' if in_class => (format!("\\{c}"), 1),
            '{' if !in_class && !crate::regex!(r"^\{[0-9]+(,[0-9]*)?\}").is_match(rest) => ("\\{".to_owned(), 1),
            _ => {
                in_class = (in_class || c == '[') && c != ']';
                (c.to_string(), c.len_utf8())
            }
        };
        out.push_str(&written);
        rest = &rest[length..];
    }
    out
}

/// The escape that `rest` starts with, and its length. JavaScript's `\w`, `\d` and `\b` know only ASCII.
fn escape(rest: &str, in_class: bool) -> (String, usize) {
    const WORD: &str = "[0-9A-Za-z_]";
    let Some(c) = rest[1..].chars().next() else { return ("\\".to_owned(), 1) };
    let unit = |at: usize| u16::from_str_radix(rest.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    if let (Some(high @ 0xd800..0xdc00), Some(low)) = (unit(0), unit(6)) {
        return (String::from_utf16_lossy(&[high, low]), 12);
    }
    let written = match c {
        'd' => "[0-9]".to_owned(),
        'D' => "[^0-9]".to_owned(),
        'w' => WORD.to_owned(),
        'W' => "[^0-9A-Za-z_]".to_owned(),
        'b' if !in_class => format!("(?:(?<={WORD})(?!{WORD})|(?<!{WORD})(?={WORD}))"),
        'p' | 'P' | 'u' if rest[2..].starts_with('{') => return (format!("\\{c}{{"), 3),
        'B' | 's' | 'S' | 'n' | 'r' | 't' | 'f' | 'v' | 'u' | 'x' | 'k' | '1'..='9' => format!("\\{c}"),
        _ => regex::escape(&c.to_string()),
    };
    (written, 1 + c.len_utf8())
}
