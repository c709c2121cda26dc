//! Escapes only what a Markdown reader would misread.

use std::borrow::Cow;

use crate::document::{Content, Inline, Marks};
use crate::text::ascii_signs;

/// The signs that could pair up within one paragraph. A lone `*`, `_`, `~`, `$` or backtick is harmless.
#[derive(Clone, Copy)]
pub struct Hazards {
    star: bool,
    underscore: bool,
    tilde: bool,
    dollar: bool,
    backtick: bool,
    equals: bool,
    /// `<name@host>` would be a link.
    at_sign: bool,
    /// `[label]: address` would vanish as a definition.
    definition: bool,
}

impl Hazards {
    pub const ALL: Self = Self {
        star: true,
        underscore: true,
        tilde: true,
        dollar: true,
        backtick: true,
        equals: true,
        at_sign: true,
        definition: true,
    };

    pub fn of(inlines: &[Inline]) -> Self {
        let (mut stars, mut underscores, mut tildes, mut dollars, mut backticks) = (0, 0, 0, 0, 0);
        let (mut at_sign, mut bracket, mut definition) = (false, false, false);
        let mut double_equals = 0;
        for inline in inlines {
            stars += usize::from(inline.marks.has(Marks::BOLD) || inline.marks.has(Marks::ITALIC));
            tildes += usize::from(inline.marks.has(Marks::STRIKE));
            dollars += usize::from(matches!(inline.content, Content::Math(_)));
            backticks += usize::from(matches!(inline.content, Content::Code(_)));
            let text = inline.image().map_or(inline.as_str(), |image| &image.alt);
            for (at, byte) in ascii_signs(text).map(|at| (at, text.as_bytes()[at])) {
                match byte {
                    b'*' => stars += 1,
                    b'_' => underscores += 1,
                    b'~' => tildes += 1,
                    b'$' => dollars += 1,
                    b'`' => backticks += 1,
                    b'=' => double_equals += usize::from(text[..at].ends_with('=')),
                    b'@' => at_sign = true,
                    b':' => definition |= text[..at].ends_with(']') || (at == 0 && bracket),
                    _ => {}
                }
                bracket = byte == b']';
            }
        }
        Self {
            star: stars > 1,
            underscore: underscores > 1,
            tilde: tildes > 1,
            dollar: dollars > 1,
            backtick: backticks > 1,
            equals: double_equals > 1,
            at_sign,
            definition,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Surroundings {
    pub hazards: Hazards,
    pub in_link: bool,
    /// The character written next; `None` at the end of the line.
    pub after: Option<char>,
}

pub fn text(text: &str, around: Surroundings, out: &mut String) {
    let Surroundings { hazards, in_link, after } = around;
    let mut at = 0;
    while let Some(found) = ascii_signs(&text[at..]).next() {
        out.push_str(&text[at..at + found]);
        at += found;
        let sign = char::from(text.as_bytes()[at]);
        let rest = &text[at + 1..];
        if sign == ':'
            && !in_link
            && let Some(length) = web_address(&text[..at], rest, after, out)
        {
            at += 1 + length;
            continue;
        }
        let (previous, next) = (text[..at].chars().next_back(), rest.chars().next());
        let between = |test: fn(char) -> bool| previous.is_some_and(test) && next.is_some_and(test);
        let following = next.or(after);
        let misread = match sign {
            '\\' => following.is_none_or(|c| c.is_ascii_punctuation() || c == 'h') || next.is_none(),
            '*' => hazards.star && !between(|c| c == ' '),
            '_' => hazards.underscore && !between(char::is_alphanumeric),
            '~' => hazards.tilde,
            '$' => hazards.dollar,
            '`' => hazards.backtick,
            // `[[` is a link in Obsidian, `[^` a footnote in several readers.
            '[' => in_link || previous == Some('[') || following == Some('^'),
            ']' => in_link || following == Some('('),
            '<' => following.is_some_and(|c| {
                c.is_ascii_alphabetic()
                    || "/!?".contains(c)
                    || (c.is_ascii_graphic() && (hazards.at_sign || next.is_none()))
            }),
            '&' => {
                let name =
                    rest.bytes().take(40).take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
                rest[name..]
                    .chars()
                    .next()
                    .map_or(after.is_some_and(|c| c == ';' || c == '#' || c.is_ascii_alphanumeric()), |c| {
                        c == ';' && name > 0
                    })
            }
            // In Obsidian a tag, a highlight, a comment, a Templater command and a block's id.
            '#' => previous.is_none_or(char::is_whitespace) && is_tag(rest, after),
            '=' => hazards.equals && previous == Some('='),
            '%' => matches!(previous.or_else(|| out.chars().next_back()), Some('%' | '<')),
            '^' => {
                previous == Some(' ')
                    && after.is_none()
                    && !rest.is_empty()
                    && rest.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
            }
            // GFM links `www.` up to the next space, swallowing any markup on the way.
            '.' => !in_link && text[..at].ends_with("www") && !runs_clean(rest, after),
            _ => false,
        };
        out.extend(misread.then_some('\\'));
        out.push(sign);
        at += 1;
    }
    out.push_str(&text[at..]);
}

/// A tag has something other than digits.
fn is_tag(rest: &str, after: Option<char>) -> bool {
    let next = rest.trim_start_matches(|c: char| c.is_ascii_digit()).chars().next().or(after);
    next.is_some_and(|c| c.is_alphabetic() || "_-/".contains(c) || c > '\u{1f000}')
}

/// Whether the word that `rest` starts with is plain ASCII up to a space or the end of the line.
fn runs_clean(rest: &str, after: Option<char>) -> bool {
    let end = rest.bytes().take(2048).position(|byte| !(byte.is_ascii_alphanumeric() || b"./-?=#%:,+".contains(&byte)));
    end.map_or(after.is_none() && rest.len() < 2048, |end| rest.as_bytes()[end] == b' ')
}

/// A bare address becomes a link in GFM and swallows what follows, escapes included. Angle brackets fix its end.
/// Called at the colon, with the scheme already written; returns how much of `rest` it wrote.
fn web_address(before: &str, rest: &str, after: Option<char>, out: &mut String) -> Option<usize> {
    let scheme = ["https", "http"].into_iter().find(|scheme| before.ends_with(scheme) && out.ends_with(scheme))?;
    if !rest.starts_with("//") || runs_clean(rest, after) {
        return None;
    }
    let length =
        rest.bytes().position(|byte| !byte.is_ascii_graphic() || b"<>\"`|\\[]".contains(&byte)).unwrap_or(rest.len());
    let address = rest[..length].trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '\'']);
    out.insert(out.len() - scheme.len(), '<');
    out.extend([":", address, ">"]);
    Some(address.len())
}

/// Escapes the start of the line written from `start` on, if it would open a block.
pub fn line_start(out: &mut String, start: usize, hazards: Hazards) {
    let line = &out[start..];
    let ends_marker = |rest: &str| rest.is_empty() || rest.starts_with(' ');
    let only = |signs: &[u8]| line.bytes().all(|byte| signs.contains(&byte));
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let at = match line.bytes().next() {
        Some(b'>') => 0,
        Some(b'#') if ends_marker(line.trim_start_matches('#')) => 0,
        Some(b'-' | b'+' | b'*') if ends_marker(&line[1..]) => 0,
        Some(b'-' | b'|' | b':') if only(b"-|: ") && line.contains('-') => 0,
        Some(b'=') if only(b"=") => 0,
        Some(b'[') if ["[ ] ", "[x] ", "[X] ", "[!"].iter().any(|opening| line.starts_with(opening)) => 0,
        Some(b'[') if hazards.definition => 0,
        Some(b'0'..=b'9') if after_digits.strip_prefix(['.', ')']).is_some_and(ends_marker) => {
            line.len() - after_digits.len()
        }
        _ => return,
    };
    out.insert(start + at, '\\');
}

/// Obsidian and its common plugins run a block in these languages, and do not show it.
pub fn language(name: &str) -> &str {
    match name {
        "dataviewjs" | "datacorejs" | "datacorejsx" | "js-engine" => "js",
        "dataview" | "query" | "tasks" | "base" | "button" => "text",
        _ => name,
    }
}

/// An address as it can stand between a link's parentheses.
pub fn destination(address: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_ascii_control() || " ()<>\\`|$\"".contains(c);
    if !address.contains(|c| is_unsafe(c) || c == ';') {
        return address.into();
    }
    let encode = |c: char| match c {
        '&' if address.contains(';') => "&amp;".to_owned(),
        _ if is_unsafe(c) => format!("%{:02X}", u32::from(c)),
        _ => c.to_string(),
    };
    address.chars().map(encode).collect::<String>().into()
}

/// TeX that means the same, but can neither end its formula nor be markup to a reader without formulas.
pub fn tex(source: &str) -> Cow<'_, str> {
    if !source.contains(['$', '<', '`']) && !source.contains("](") && !source.contains("]:") {
        return source.into();
    }
    let source = source
        .replace("\\$", "\\char36 ")
        .replace('$', "")
        .replace('`', "\\char96 ")
        .replace("](", "] (")
        .replace("]:", "] :");
    crate::regex!("<([A-Za-z/!?])").replace_all(source.trim(), "< $1").into_owned().into()
}
