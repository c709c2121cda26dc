//! The data that pages assign in their scripts. It is JavaScript, not JSON; it is read, never run.

use std::borrow::Cow;

use memchr::{memchr, memrchr};

/// The real objects are about eight levels deep.
const MAX_DEPTH: u8 = 48;
/// A hundred times what a real page holds.
const MAX_VALUES: usize = 1_000_000;

const IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 128 {
        table[byte as usize] = matches!(byte, b'a'..=b'z' | b'_' | b'A'..=b'Z' | b'0'..=b'9' | b'$' | b'.' | b'-');
        byte += 1;
    }
    table
};

/// Strings stay as they were written until they are asked for: most never are.
#[derive(Debug, Clone, PartialEq, Default)]
pub enum Value<'a> {
    String(&'a str),
    /// A number, `true` or `false`.
    Literal(&'a str),
    Array(Vec<Value<'a>>),
    Object(Vec<(&'a str, Value<'a>)>),
    /// Absent, `null`, or code that would have to be run.
    #[default]
    Unknown,
}

impl<'a> Value<'a> {
    /// Reads the expression that `source` starts with. None if the source ends first, or is past the limits.
    pub fn parse(source: &'a str) -> Option<Self> {
        Parser { source, at: 0, values: 0 }.expression(0)
    }

    pub fn get(&self, key: &str) -> &Self {
        const UNKNOWN: &Value<'static> = &Value::Unknown;
        let Self::Object(fields) = self else { return UNKNOWN };
        fields.iter().find(|(name, _)| *name == key).map_or(UNKNOWN, |(_, value)| value)
    }

    /// The elements of a list. WeChat sends a list of one as the bare object.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Array(items) => items,
            Self::Object(_) => std::slice::from_ref(self),
            _ => &[],
        }
    }

    /// The string with its escapes decoded; none if it is empty.
    pub fn string(&self) -> Option<Cow<'a, str>> {
        match *self {
            Self::String(raw) | Self::Literal(raw) if !raw.is_empty() => Some(unescape(raw)),
            _ => None,
        }
    }

    /// Titles and addresses are HTML-escaped on top of that.
    pub fn text(&self) -> Option<String> {
        self.string().map(|string| htmlize::unescape_attribute(string).into_owned())
    }

    pub fn number(&self) -> Option<i64> {
        self.string()?.trim().parse().ok()
    }

    pub fn is_set(&self) -> bool {
        self.number().is_some_and(|number| number != 0) || *self == Self::Literal("true")
    }
}

struct Parser<'a> {
    source: &'a str,
    at: usize,
    values: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.source.as_bytes()[self.at..]
    }

    /// The next byte that is not white space or comment.
    fn peek(&mut self) -> Option<u8> {
        loop {
            let mut rest = self.rest();
            // The data is indented deeply.
            while let Some(after) = rest.strip_prefix(b"        ").or_else(|| rest.strip_prefix(b"\n")) {
                rest = after;
            }
            self.at = self.source.len() - rest.trim_ascii_start().len();
            self.at += match self.rest() {
                [b'/', b'/', comment @ ..] => 2 + memchr(b'\n', comment)?,
                [b'/', b'*', comment @ ..] => 4 + memchr::memmem::find(comment, b"*/")?,
                rest => return rest.first().copied(),
            };
        }
    }

    fn eat(&mut self, sign: u8) -> bool {
        let found = self.peek() == Some(sign);
        self.at += usize::from(found);
        found
    }

    fn word(&mut self) -> &'a str {
        let start = self.at;
        self.at += self.rest().iter().take_while(|&&byte| IN_WORD[usize::from(byte)]).count();
        &self.source[start..self.at]
    }

    /// `a || b` gives the first that has a value. Other operators, such as `* 1`, leave the operand as it is.
    fn expression(&mut self, depth: u8) -> Option<Value<'a>> {
        let mut value = self.operand(depth)?;
        loop {
            let next = self.peek();
            if self.rest().starts_with(b"||") {
                self.at += 2;
                let other = self.operand(depth)?;
                if matches!(value, Value::Unknown | Value::String("")) {
                    value = other;
                }
                continue;
            }
            let before = self.at;
            match next {
                Some(b'*') => self.at += 1,
                Some(b'.' | b'(') => {}
                // A statement may end without a semicolon.
                _ if depth == 0 => return Some(value),
                Some(b',' | b';' | b'}' | b']' | b')') => return Some(value),
                _ => {}
            }
            self.operand(depth + 1)?;
            if self.at == before {
                self.at += self.source[self.at..].chars().next()?.len_utf8();
            }
        }
    }

    fn operand(&mut self, depth: u8) -> Option<Value<'a>> {
        self.values += 1;
        if depth > MAX_DEPTH || self.values > MAX_VALUES {
            return None;
        }
        match self.peek()? {
            b'\'' | b'"' => self.string().map(Value::String),
            b'[' => self.sequence(b']', |parser| parser.expression(depth + 1)).map(Value::Array),
            b'{' => self.sequence(b'}', |parser| parser.field(depth + 1)).map(Value::Object),
            b'(' => {
                Some(self.sequence(b')', |parser| parser.expression(depth + 1))?.into_iter().next().unwrap_or_default())
            }
            _ => Some(match self.word() {
                "JsDecode" | "htmlDecode" => return self.operand(depth + 1),
                word @ ("true" | "false") => Value::Literal(word),
                word if word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) => Value::Literal(word),
                _ => Value::Unknown,
            }),
        }
    }

    fn sequence<T>(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.at += 1;
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(b',') && !self.eat(b';') && self.peek()? != close {
                return None;
            }
        }
        Some(items)
    }

    fn field(&mut self, depth: u8) -> Option<(&'a str, Value<'a>)> {
        let key = if matches!(self.peek()?, b'\'' | b'"') { self.string()? } else { self.word() };
        self.eat(b':');
        Some((key, self.expression(depth)?))
    }

    fn string(&mut self) -> Option<&'a str> {
        let quote = self.rest()[0];
        self.at += 1;
        let start = self.at;
        loop {
            let end = self.at + memchr(quote, self.rest())?;
            self.at = end + 1;
            let raw = &self.source[start..end];
            if raw.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 0 {
                return Some(raw);
            }
        }
    }
}

/// One pass, so that an escaped backslash never starts another escape.
pub fn unescape(raw: &str) -> Cow<'_, str> {
    if memrchr(b'\\', raw.as_bytes()).is_none() {
        return raw.into();
    }
    let hex = |at: usize, digits: usize| {
        raw.as_bytes()
            .get(at..at + digits)?
            .iter()
            .try_fold(0, |sum, &digit| Some(sum * 16 + char::from(digit).to_digit(16)?))
    };
    let mut text = String::with_capacity(raw.len());
    let mut done = 0;
    for at in memchr::memchr_iter(b'\\', raw.as_bytes()) {
        if at < done {
            continue;
        }
        text.push_str(&raw[done..at]);
        // Nearly all are of this kind, and a body has thousands.
        if let [_, b'x', high @ b'0'..=b'7', low, ..] = raw.as_bytes()[at..]
            && let Some(low) = char::from(low).to_digit(16)
        {
            text.push(char::from((high - b'0') << 4 | low as u8));
            done = at + 4;
            continue;
        }
        let Some(kind) = raw[at + 1..].chars().next() else { return text.into() };
        let (code, length) = match kind {
            'x' if let Some(code) = hex(at + 2, 2) => (code, 4),
            'u' if let Some(code) = hex(at + 2, 4) => match hex(at + 8, 4).filter(|_| raw[at + 6..].starts_with("\\u"))
            {
                Some(low @ 0xdc00..0xe000) if (0xd800..0xdc00).contains(&code) => {
                    (0x10000 + ((code - 0xd800) << 10) + low - 0xdc00, 12)
                }
                _ => (code, 6),
            },
            'n' => (0x0a, 2),
            'r' => (0x0d, 2),
            't' => (0x09, 2),
            'b' => (0x08, 2),
            'f' => (0x0c, 2),
            other => (other.into(), 1 + other.len_utf8()),
        };
        text.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
        done = at + length;
    }
    text.push_str(&raw[done..]);
    text.into()
}
