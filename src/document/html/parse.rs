//! HTML to a DOM, within limits.
//!
//! html5ever builds the tree, so bad nesting is repaired as browsers repair it. Its tokenizer reads a
//! character at a time, though, and most of a body from a rich-text editor is long attributes; the scanner here finds
//! tags by byte search instead. It also gives us a place to stop a page that nests without end.

use std::borrow::Cow;
use std::cell::Cell;

use ego_tree::NodeId;
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{Tag, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::{Tracer, TreeBuilder, TreeBuilderOpts, TreeSink};
use html5ever::{Attribute, LocalName, QualName, local_name, ns};
use memchr::{memchr, memchr2, memmem};
use scraper::{Html, HtmlTreeSink};

use crate::failure::{Code, Failure, Result};

/// Real bodies reach about 40 levels. Building the tree costs depth times tags, and our walks recurse.
const MAX_DEPTH: usize = 1000;
/// The largest real body has about 17,000 nodes.
const MAX_NODES: usize = 1_000_000;
/// Depth summed over all tags: about half a second of tree building.
const MAX_WORK: usize = 100_000_000;
const MAX_ATTRIBUTES: usize = 128;
const TAGS_BETWEEN_CHECKS: usize = 64;
const BARE_RUN: &str = "<span leaf=\"\">";

/// Parses a whole page, or a piece of one.
pub fn parse(html: &str) -> Result<Html> {
    Ok(Scanner { shared: Some(StrTendril::from_slice(html)), ..Scanner::new(html, true) }.run(false)?.0)
}

/// As a browser with scripts turned off does, for which `noscript` holds markup.
pub fn parse_without_scripts(html: &str) -> Result<Html> {
    Ok(Scanner { shared: Some(StrTendril::from_slice(html)), ..Scanner::new(html, false) }.run(false)?.0)
}

/// Parses the element that `html` starts with and ignores the rest. Also gives its length, if its end tag came.
pub fn parse_element(html: &str) -> Result<(Html, Option<usize>)> {
    Scanner::new(html, true).run(true)
}

struct Scanner<'a> {
    html: &'a str,
    /// One copy of a page that is read to its end, which its texts and attribute values then share.
    shared: Option<StrTendril>,
    at: usize,
    builder: TreeBuilder<NodeId, HtmlTreeSink>,
    tags: usize,
    work: usize,
}

struct HandleCount(Cell<usize>);

impl Tracer for HandleCount {
    type Handle = NodeId;

    fn trace_handle(&self, _: &NodeId) {
        self.0.set(self.0.get() + 1);
    }
}

impl<'a> Scanner<'a> {
    fn new(html: &'a str, scripting_enabled: bool) -> Self {
        // As a srcdoc, a page needs no doctype to stay out of quirks mode.
        let options = TreeBuilderOpts { iframe_srcdoc: true, scripting_enabled, ..TreeBuilderOpts::default() };
        let builder = TreeBuilder::new(HtmlTreeSink::new(Html::new_document()), options);
        Self { html, shared: None, at: 0, builder, tags: 0, work: 0 }
    }

    fn run(mut self, first_element_only: bool) -> Result<(Html, Option<usize>)> {
        let mut first: Option<LocalName> = None;
        let mut open = 0;
        let mut closed = false;
        while !closed && let Some(tag) = self.next_tag() {
            if first_element_only && *first.get_or_insert_with(|| tag.name.clone()) == tag.name {
                open += if tag.kind == TagKind::StartTag { 1 } else { -1 };
                closed = open == 0;
            }
            let name = tag.name.clone();
            match self.builder.process_token(Token::TagToken(tag), 1) {
                TokenSinkResult::RawData(kind) => self.raw_text(&name, kind == RawKind::Rcdata),
                TokenSinkResult::Plaintext => self.text_until(self.html.len(), false),
                _ => {}
            }
            self.check_limits()?;
        }
        let _ = self.builder.process_token(Token::EOFToken, 1);
        self.builder.end();
        Ok((self.builder.sink.finish(), closed.then_some(self.at)))
    }

    fn check_limits(&mut self) -> Result<()> {
        self.tags += 1;
        if !self.tags.is_multiple_of(TAGS_BETWEEN_CHECKS) {
            return Ok(());
        }
        let depth = HandleCount(Cell::new(0));
        self.builder.trace_handles(&depth);
        self.work += depth.0.get() * TAGS_BETWEEN_CHECKS;
        let excess = if depth.0.get() > MAX_DEPTH {
            format!("nests its tags more than {MAX_DEPTH} deep")
        } else if self.work > MAX_WORK || self.builder.sink.0.borrow().tree.values().len() > MAX_NODES {
            "has far more markup than any real page".to_owned()
        } else {
            return Ok(());
        };
        Err(Failure::new(
            Code::TooLarge,
            format!("The page {excess}, so it was not read. Open it in a browser instead."),
        ))
    }

    fn byte(&self, at: usize) -> Option<u8> {
        self.html.as_bytes().get(at).copied()
    }

    fn rest(&self) -> &'a [u8] {
        &self.html.as_bytes()[self.at..]
    }

    fn take_until(&mut self, stop: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().iter().position(|&byte| stop(byte)).unwrap_or(self.rest().len());
        &self.html[start..self.at]
    }

    /// Hands over the text before the next tag and returns that tag. Comments and declarations lose their text.
    fn next_tag(&mut self) -> Option<Tag> {
        let mut from = self.at;
        loop {
            let Some(open) = memchr(b'<', &self.html.as_bytes()[from..]).map(|found| from + found) else {
                self.text_until(self.html.len(), true);
                return None;
            };
            if let Some(length) = self.bare_run(open) {
                self.text_until(open, true);
                self.at += BARE_RUN.len();
                self.text_until(self.at + length, true);
                self.at += "</span>".len();
                from = self.at;
                continue;
            }
            let is_end = self.byte(open + 1) == Some(b'/');
            let name_at = open + 1 + usize::from(is_end);
            if self.byte(name_at).is_some_and(|byte| byte.is_ascii_alphabetic()) {
                self.text_until(open, true);
                self.at = name_at;
                return self.tag(if is_end { TagKind::EndTag } else { TagKind::StartTag });
            }
            if (is_end && name_at < self.html.len()) || matches!(self.byte(name_at), Some(b'!' | b'?')) {
                self.text_until(open, true);
                self.at += 2;
                if self.html[open..].starts_with("<![CDATA[")
                    && self.builder.adjusted_current_node_present_but_not_in_html_namespace()
                {
                    self.at = open + "<![CDATA[".len();
                    self.text_until(self.at + memmem::find(self.rest(), b"]]>").unwrap_or(self.rest().len()), false);
                    self.at = self.html.len().min(self.at + "]]>".len());
                    from = self.at;
                    continue;
                }
                let is_comment = self.html[open..].starts_with("<!--");
                let length =
                    if is_comment { comment_length(self.rest()) } else { memchr(b'>', self.rest()).map(|end| end + 1) };
                self.at += length.unwrap_or(self.rest().len());
                let _ = self.builder.process_token(Token::CommentToken(StrTendril::new()), 1);
                from = self.at;
            } else {
                from = open + 1;
            }
        }
    }

    /// The length of the text, if a span that holds only text and changes nothing starts at `open`. Editors wrap every run
    /// in one, so these are half of a body's elements, and the tree needs none of them.
    fn bare_run(&self, open: usize) -> Option<usize> {
        let inside = self.html[open..].strip_prefix(BARE_RUN)?;
        let length = memchr(b'<', inside.as_bytes()).filter(|&length| inside[length..].starts_with("</span>"))?;
        // White space is the one text that depends on having an element around it, and in SVG a span ends the drawing.
        let is_plain = !inside[..length].trim_start().is_empty() && !inside.starts_with('\n');
        (is_plain && !self.builder.adjusted_current_node_present_but_not_in_html_namespace()).then_some(length)
    }

    /// Reads a tag from its name on; none if the page ends inside it.
    fn tag(&mut self, kind: TagKind) -> Option<Tag> {
        let name = atom(self.take_until(ends_name));
        let mut tag = Tag { kind, name, self_closing: false, attrs: Vec::new(), had_duplicate_attributes: false };
        loop {
            let gap = self.take_until(|byte| !byte.is_ascii_whitespace() && byte != b'/');
            if self.byte(self.at)? == b'>' {
                self.at += 1;
                tag.self_closing = gap.ends_with('/');
                return Some(tag);
            }
            let (name, value) = self.attribute()?;
            if kind == TagKind::StartTag && tag.attrs.len() < MAX_ATTRIBUTES && !is_editor_note(name) {
                let name = QualName::new(None, ns!(), atom(name));
                if tag.attrs.iter().all(|earlier| earlier.name != name) {
                    // The properties that we read hold no entities, and styles are most of the bytes.
                    let value = if name.local == local_name!("style") {
                        Cow::Borrowed(value)
                    } else {
                        htmlize::unescape_attribute(value)
                    };
                    tag.attrs.push(Attribute { name, value: self.tendril(&value) });
                }
            }
        }
    }

    fn tendril(&self, text: &str) -> StrTendril {
        let offset = text.as_ptr().addr().wrapping_sub(self.html.as_ptr().addr());
        let part = |shared: &StrTendril| shared.try_subtendril(offset.try_into().ok()?, text.len() as u32).ok();
        self.shared.as_ref().and_then(part).unwrap_or_else(|| StrTendril::from_slice(text))
    }

    fn attribute(&mut self) -> Option<(&'a str, &'a str)> {
        let start = self.at;
        self.at += usize::from(self.byte(start) == Some(b'='));
        self.take_until(|byte| ends_name(byte) || byte == b'=');
        let name = &self.html[start..self.at];
        self.take_until(|byte| !byte.is_ascii_whitespace());
        if self.byte(self.at)? != b'=' {
            return Some((name, ""));
        }
        self.at += 1;
        self.take_until(|byte| !byte.is_ascii_whitespace());
        let quote = self.byte(self.at)?;
        if quote != b'"' && quote != b'\'' {
            return Some((name, self.take_until(|byte| byte.is_ascii_whitespace() || byte == b'>')));
        }
        self.at += 1;
        let value = &self.html[self.at..self.at + memchr(quote, self.rest())?];
        self.at += value.len() + 1;
        Some((name, value))
    }

    /// The content of `script`, `style`, `title` and their like runs to the matching end tag.
    fn raw_text(&mut self, name: &str, has_entities: bool) {
        let rest = self.rest();
        let length = if name == "script" {
            script_length(rest)
        } else {
            memmem::find_iter(rest, b"</").find(|&at| is_named(&rest[at + 2..], name))
        };
        let length = length.unwrap_or(rest.len());
        self.text_until(self.at + length, has_entities);
    }

    fn text_until(&mut self, end: usize, has_entities: bool) {
        let mut text = Cow::Borrowed(&self.html[self.at..end]);
        self.at = end;
        if memchr2(b'\r', 0, text.as_bytes()).is_some() {
            text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\0', "").into();
        }
        if has_entities {
            text = htmlize::unescape(text);
        }
        if !text.is_empty() {
            let _ = self.builder.process_token(Token::CharacterTokens(self.tendril(&text)), 1);
        }
    }
}

/// `rest` starts at a comment's opening dashes, which may also be its closing ones, as in `<!-->`.
fn comment_length(rest: &[u8]) -> Option<usize> {
    let closes = |&end: &usize| rest[..end].ends_with(b"--") || (end >= 5 && rest[..end].ends_with(b"--!"));
    memchr::memchr_iter(b'>', rest).find(closes).map(|end| end + 1)
}

/// After `<!--`, a script may hold a whole `<script></script>` of its own without ending.
fn script_length(rest: &[u8]) -> Option<usize> {
    let (mut escaped_from, mut is_nested) = (None, false);
    for at in memchr::memchr_iter(b'<', rest) {
        if let Some(from) = escaped_from {
            escaped_from = memmem::find(&rest[from..at], b"-->").is_none().then_some(at);
            is_nested &= escaped_from.is_some();
        }
        match &rest[at + 1..] {
            [b'!', b'-', b'-', ..] => escaped_from = Some(at),
            [b'/', name @ ..] if is_named(name, "script") && !std::mem::take(&mut is_nested) => return Some(at),
            name => is_nested |= escaped_from.is_some() && is_named(name, "script"),
        }
    }
    None
}

fn is_named(tag: &[u8], name: &str) -> bool {
    tag.get(name.len()).is_some_and(|&byte| ends_name(byte)) && tag[..name.len()].eq_ignore_ascii_case(name.as_bytes())
}

fn ends_name(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'/' || byte == b'>'
}

/// Attributes that editors leave on most elements and that nothing reads.
fn is_editor_note(name: &str) -> bool {
    matches!(
        name,
        "leaf"
            | "textstyle"
            | "nodeleaf"
            | "powered-by"
            | "data-tool"
            | "data-tools"
            | "data-website"
            | "data-style"
            | "data-pm-slice"
            | "d"
    ) || name.starts_with("data-darkmode")
}

/// The names that make up most of a body are matched directly, which spares hashing them.
fn atom(name: &str) -> LocalName {
    match name {
        "span" => local_name!("span"),
        "style" => local_name!("style"),
        "section" => local_name!("section"),
        "p" => local_name!("p"),
        "br" => local_name!("br"),
        "strong" => local_name!("strong"),
        "class" => local_name!("class"),
        _ if name.bytes().any(|byte| byte.is_ascii_uppercase()) => name.to_ascii_lowercase().into(),
        _ => name.into(),
    }
}
