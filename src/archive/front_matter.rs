//! Front matter as users leave it. It is taken apart entry by entry, so that one that is no YAML costs only itself, and
//! so that all that the user has typed can be written back as it was.

use std::borrow::Cow;

use serde_json::Value;

/// Ours is under 3 KB; the rest is room for the user's own properties, or a note above.
const MAX_BYTES: usize = 64 << 10;
/// A note above may have rules in it, and a tool may put a front matter of its own before ours.
const MAX_BLOCKS: usize = 4;

/// The comments and properties that the user has added.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Additions {
    /// Whole lines, by the key of ours that they stand above.
    above: Vec<(String, String)>,
    /// Comments, by the key of ours whose value they follow.
    beside: Vec<(String, String)>,
    below: String,
}

impl Additions {
    pub fn text(&self) -> String {
        self.above.iter().chain(&self.beside).fold(self.below.clone(), |text, (_, lines)| text + lines + "\n")
    }
}

pub type Values<'t> = foldhash::HashMap<&'t str, Cow<'t, str>>;

#[derive(Debug, Default)]
pub struct FrontMatter<'t> {
    /// Our own keys, whatever their quoting.
    pub values: Values<'t>,
    pub additions: Additions,
    /// It has something that writing it anew would lose: a note above, a key twice, a value that cannot be read.
    pub is_irregular: bool,
}

/// The blocks between `---` lines near the top, each with the text after it. `text` has `\n` for its line ends.
pub fn candidates<'t>(text: &'t str, own_keys: &[&str]) -> impl Iterator<Item = (FrontMatter<'t>, &'t str)> {
    let text = text.trim_start();
    let head = &text[..text.floor_char_boundary(MAX_BYTES)];
    let lines = head.split_inclusive('\n').scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)));
    let mut fences = lines.filter(|(_, line)| line.trim() == "---").map(|(at, line)| at..at + line.len()).peekable();
    (0..MAX_BLOCKS).map_while(move |_| {
        let opening = fences.next()?;
        let start = opening.end;
        let unclosed = || head[start..].find("\n\n").map_or(head.len(), |blank| start + blank + 1);
        let end = fences.peek().cloned().unwrap_or_else(|| unclosed()..unclosed());
        let mut front = FrontMatter::parse(&text[start..end.start], own_keys);
        front.is_irregular |= opening.start > 0 || end.is_empty();
        Some((front, text[end.end..].trim_start_matches([' ', '\n']).trim_end()))
    })
}

impl<'t> FrontMatter<'t> {
    fn parse(block: &'t str, own_keys: &[&str]) -> Self {
        let mut front = Self::default();
        front.values.reserve(own_keys.len());
        for entry in entries(block) {
            match key_of(entry).filter(|(key, _)| own_keys.contains(key)) {
                Some((key, rest)) => front.add(key, rest),
                None if entry.trim().is_empty() => {}
                None => front.additions.below.push_str(entry),
            }
        }
        // An editor may have indented the lines. That is no longer our front matter, but it still tells whose file this is.
        if !front.values.contains_key("id") && block.contains("\tid:") | block.contains(" id:") {
            let lines = block.lines().filter_map(|line| key_of(line.trim_start()));
            lines.filter(|(key, _)| own_keys.contains(key)).for_each(|(key, rest)| front.add(key, rest));
            front.is_irregular = true;
        }
        front
    }

    fn add(&mut self, key: &'t str, rest: &'t str) {
        let (scalar, comment) = rest.split_at(scalar_length(rest));
        let is_comment = comment.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#'));
        let value = value_of(scalar.trim());
        self.is_irregular |= !is_comment || value.is_none() || self.values.contains_key(key);
        self.values.entry(key).or_insert(value.unwrap_or_else(|| scalar.trim().into()));
        let Additions { above, beside, below } = &mut self.additions;
        above.extend((!below.is_empty()).then(|| (key.to_owned(), std::mem::take(below))));
        beside.extend((!comment.trim().is_empty()).then(|| (key.to_owned(), comment.trim_end().to_owned())));
    }
}

/// A search reads thousands of files, and nearly every value in them is as simple as we wrote it.
fn value_of(scalar: &str) -> Option<Cow<'_, str>> {
    let quoted = scalar.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    match quoted.filter(|text| memchr::memchr3(b'\\', b'"', b'\n', text.as_bytes()).is_none()) {
        Some(text) => Some(text.into()),
        None if matches!(scalar, "true" | "false") || scalar.parse::<u32>().is_ok() => Some(scalar.into()),
        None => serde_saphyr::from_str::<String>(scalar).ok().map(Cow::Owned),
    }
}

/// Each line that starts at the margin, with the lines that continue it.
fn entries(block: &str) -> impl Iterator<Item = &str> {
    let starts_entry = |&at: &usize| !block[at..].starts_with([' ', '\t', '\n']) && !block[at..].starts_with("- ");
    let ends = block.match_indices('\n').map(|(at, _)| at + 1).filter(starts_entry).chain([block.len()]);
    ends.scan(0, |start, end| Some(&block[std::mem::replace(start, end)..end]))
}

fn key_of(entry: &str) -> Option<(&str, &str)> {
    entry.split_once(':').map(|(key, rest)| (key.trim_end().trim_matches(['"', '\'']), rest))
}

/// Where the value that `rest` starts with ends, and a comment may begin.
fn scalar_length(rest: &str) -> usize {
    let (bytes, start) = (rest.as_bytes(), rest.len() - rest.trim_start().len());
    let Some(&quote) = bytes.get(start).filter(|first| matches!(first, b'"' | b'\'')) else {
        let is_block = rest[start..].starts_with(['>', '|']);
        let comment = (1..bytes.len()).find(|&at| bytes[at] == b'#' && bytes[at - 1].is_ascii_whitespace());
        // A comment in a block's header makes the rest read as one too, which it is not, and so counts as irregular.
        let is_text = |at: &usize| is_block && rest[start..*at].contains('\n');
        return comment.filter(|at| !is_text(at)).map_or(rest.len(), |at| rest[..at].trim_end().len());
    };
    let mut at = start + 1;
    while let Some(skipped) = bytes.get(at..).and_then(|rest| memchr::memchr2(quote, b'\\', rest)) {
        at += skipped;
        let byte = bytes[at];
        let is_escape = if quote == b'"' { byte == b'\\' } else { bytes[at..].starts_with(b"''") };
        if byte == quote && !is_escape {
            return at + 1;
        }
        at += 1 + usize::from(is_escape);
    }
    rest.len()
}

/// Our fields, with the user's additions where they were. Those of a key that has gone stay all the same.
pub fn write(fields: &[(&str, Value)], additions: &Additions) -> String {
    let of = |notes: &[(String, String)], key: &str| {
        notes.iter().filter(|(its, _)| its == key).map(|(_, text)| text.clone()).collect::<String>()
    };
    let line = |(key, value): &(&str, Value)| match (of(&additions.above, key), of(&additions.beside, key)) {
        (above, beside) if !value.is_null() => format!("{above}{key}: {}{beside}\n", scalar(value)),
        (above, beside) => {
            beside.lines().map(str::trim).filter(|line| !line.is_empty()).fold(above, |text, line| text + line + "\n")
        }
    };
    format!("---\n{}{}---\n", fields.iter().map(line).collect::<String>(), additions.below)
}

/// A JSON scalar is a YAML one, once the characters that YAML forbids or takes for line ends are escaped too.
fn scalar(value: &Value) -> String {
    let escape = |c: char| {
        if matches!(c, '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') {
            format!("\\u{:04x}", u32::from(c))
        } else {
            c.to_string()
        }
    };
    value.to_string().chars().map(escape).collect()
}
