//! Markdown, as we write it and as users edit it, back to the tree. No markup passes through: what is not known is text.

use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use scraper::ElementRef;
use url::Url;

use crate::document::html::{self, Dialect, Picture, Standard};
use crate::document::{Block, Content, Image, Inline, Marks};
use crate::regex;
use crate::text::is_cjk;

/// Deeper lists and quotations are read as plain blocks.
const MAX_NESTING: usize = 16;
/// A line this long was ended by wrapping, not by the user.
const WRAPPED_BYTES: usize = 600;

pub fn read(markdown: &str) -> Vec<Block> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_MATH
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_WIKILINKS;
    Reader { events: Parser::new_ext(markdown, options), marks: Marks::NONE, link: None, runs: Vec::new() }.blocks(0)
}

struct Reader<'a> {
    events: Parser<'a>,
    marks: Marks,
    link: Option<Arc<str>>,
    runs: Vec<Inline>,
}

impl Reader<'_> {
    /// Up to the end of the quotation or item that has just begun.
    fn blocks(&mut self, nesting: usize) -> Vec<Block> {
        let (mut blocks, mut flattened) = (Vec::new(), 0_usize);
        while let Some(event) = self.events.next() {
            let Some(event) = self.inline(event) else { continue };
            let runs = self.take_runs();
            match event {
                Event::End(TagEnd::Heading(level)) => blocks.push(Block::Heading(level as u8, runs)),
                _ if runs.is_empty() => {}
                _ => blocks.push(Block::paragraph(runs)),
            }
            match event {
                Event::Start(Tag::BlockQuote(_)) if nesting < MAX_NESTING => {
                    blocks.push(Block::Quote(self.blocks(nesting + 1)))
                }
                Event::Start(Tag::List(start)) if nesting < MAX_NESTING => {
                    let mut items = Vec::new();
                    while self.events.next() == Some(Event::Start(Tag::Item)) {
                        items.push(self.blocks(nesting + 1));
                    }
                    blocks.push(Block::List { start: start.map(|start| start as u32), items });
                }
                Event::Start(Tag::BlockQuote(_) | Tag::Item) => flattened += 1,
                Event::End(TagEnd::BlockQuote(_) | TagEnd::Item) if flattened == 0 => return blocks,
                Event::End(TagEnd::BlockQuote(_) | TagEnd::Item) => flattened -= 1,
                Event::Start(Tag::CodeBlock(kind)) => {
                    let language =
                        if let CodeBlockKind::Fenced(info) = kind { info.to_string() } else { String::new() };
                    blocks.push(Block::Code { language, text: self.raw().trim_end_matches('\n').to_owned() });
                }
                Event::Start(Tag::HtmlBlock) => blocks.extend(markup(&self.raw())),
                Event::Start(Tag::Table(_)) => blocks.push(self.table()),
                Event::Start(Tag::FootnoteDefinition(name)) => {
                    blocks.push(Block::paragraph(vec![Inline::text(format!("[{name}]"))]))
                }
                Event::DisplayMath(tex) => blocks.push(Block::Math(tex.trim().to_owned())),
                Event::Rule => blocks.push(Block::Rule),
                _ => {}
            }
        }
        blocks
    }

    fn take_runs(&mut self) -> Vec<Inline> {
        let mut runs = std::mem::take(&mut self.runs);
        runs.pop_if(|last| last.is_break());
        runs.drain(..runs.iter().take_while(|run| run.is_break()).count());
        runs
    }

    /// The text up to the end of the element that has just begun.
    fn raw(&mut self) -> String {
        let (mut text, mut depth) = (String::new(), 0_usize);
        for event in self.events.by_ref() {
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) if depth == 0 => break,
                Event::End(_) => depth -= 1,
                Event::Text(part) | Event::Html(part) | Event::Code(part) | Event::InlineMath(part) => {
                    text.push_str(&part)
                }
                _ => {}
            }
        }
        text
    }

    fn table(&mut self) -> Block {
        let mut rows: Vec<Vec<Vec<Inline>>> = Vec::new();
        while let Some(event) = self.events.next() {
            match self.inline(event) {
                Some(Event::Start(Tag::TableHead | Tag::TableRow)) => rows.push(Vec::new()),
                Some(Event::End(TagEnd::TableCell)) if let Some(row) = rows.last_mut() => row.push(self.take_runs()),
                Some(Event::DisplayMath(tex)) => self.push(Content::Math(tex.to_string())),
                Some(Event::End(TagEnd::Table)) => break,
                _ => {}
            }
        }
        Block::Table(rows)
    }

    fn push(&mut self, content: Content) {
        match (self.runs.last_mut(), content) {
            (Some(Inline { content: Content::Text(last), marks, link }), Content::Text(text))
                if *marks == self.marks && *link == self.link =>
            {
                last.push_str(&text)
            }
            (_, content) => self.runs.push(Inline { content, marks: self.marks, link: self.link.clone() }),
        }
    }

    /// Gives back an event that is none of a line's.
    fn inline<'e>(&mut self, event: Event<'e>) -> Option<Event<'e>> {
        let is_start = matches!(event, Event::Start(_));
        match event {
            Event::Text(text) => self.push(Content::Text(text.to_string())),
            Event::Code(code) => self.push(Content::Code(code.to_string())),
            Event::InlineMath(tex) => self.push(Content::Math(tex.to_string())),
            Event::FootnoteReference(name) => self.push(Content::Text(format!("[{name}]"))),
            Event::InlineHtml(tag) => self.tag(&tag),
            Event::SoftBreak
                if let Some(last) = self.runs.last().map(Inline::as_str).filter(|last| last.len() > WRAPPED_BYTES) =>
            {
                let gap = if last.ends_with(|c: char| is_cjk(c) || "。！？；，".contains(c)) { "" } else { " " };
                self.push(Content::Text(gap.to_owned()));
            }
            Event::SoftBreak | Event::HardBreak => self.push(Content::Break),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => {
                self.marks = self.marks.with(Marks::BOLD, is_start)
            }
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {
                self.marks = self.marks.with(Marks::ITALIC, is_start)
            }
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                self.marks = self.marks.with(Marks::STRIKE, is_start)
            }
            Event::Start(Tag::Link { dest_url, .. }) => self.link = Some(dest_url.as_ref().into()),
            Event::End(TagEnd::Link) => self.link = None,
            Event::Start(Tag::Image { dest_url, .. }) => {
                let alt = self.raw();
                self.push(Content::Image(Image { url: dest_url.to_string(), alt, ratio: None }));
            }
            Event::End(TagEnd::Paragraph | TagEnd::TableCell | TagEnd::Heading(_)) => {
                // A tag that is never closed ends with its paragraph.
                self.marks = Marks::NONE;
                return Some(event);
            }
            other => return Some(other),
        }
        None
    }

    fn tag(&mut self, tag: &str) {
        let name = regex!(r"^</?([a-zA-Z]+)[\s/>]").captures(tag).map(|found| found[1].to_ascii_lowercase());
        let mark = match name.as_deref().unwrap_or_default() {
            "strong" | "b" => Marks::BOLD,
            "em" | "i" => Marks::ITALIC,
            "del" | "s" => Marks::STRIKE,
            "sup" => Marks::SUP,
            "sub" => Marks::SUB,
            "br" => return self.push(Content::Break),
            "img" => return crate::document::walk_inlines(&markup(tag), &mut |image| self.push(image.content.clone())),
            "span" | "font" | "mark" | "u" | "a" | "small" | "kbd" => return,
            _ if tag.starts_with("<!--") => return,
            _ => return self.push(Content::Text(tag.to_owned())),
        };
        self.marks = self.marks.with(mark, !tag.starts_with("</"));
    }
}

/// HTML that a user has written, whose images have paths for addresses.
struct Typed;

const PATH: &str = "path:";

impl Dialect for Typed {
    fn embed(&self, element: ElementRef<'_>, base: Option<&Url>) -> Option<Vec<Block>> {
        Standard::Chinese.embed(element, base)
    }

    fn copy(&self, source: &str, address: Option<Url>) -> Option<Url> {
        address.or_else(|| Url::parse(&format!("{PATH}{source}")).ok())
    }

    fn picture(&self, _: Option<ElementRef<'_>>, url: Url, alt: String) -> Picture {
        Picture::Inline(Image { url: url.as_str().trim_start_matches(PATH).to_owned(), alt, ratio: None })
    }
}

fn markup(source: &str) -> Vec<Block> {
    let as_text = || vec![Block::Code { language: String::new(), text: source.trim_end().to_owned() }];
    html::parse(source).map_or_else(|_| as_text(), |dom| html::read(dom.root_element(), None, &Typed))
}
