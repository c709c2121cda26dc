//! Walks a DOM and decides what each element is to a reader.

use std::sync::Arc;

use foldhash::HashMap;
use scraper::{ElementRef, Node};
use url::Url;

use super::dialect::Dialect;
use super::flow::Flow;
use super::style::{Display, FontSize, Style};
use super::{attribute, code, formulas, images, listings, lists, table};
use crate::document::{Block, Content, Inline, Marks, text_of};
use crate::text::{is_invisible, is_letter, one_line};

/// Lists, quotations and tables nested deeper are read as plain blocks: each level indents every line below it.
const MAX_NESTING: u8 = 12;
/// Each monospace element is read whole to see whether it is code, so only the outer ones of a nest are asked.
const MAX_MONOSPACE_NESTING: u8 = 4;
/// Editors also use heading tags for whole paragraphs.
const MAX_HEADING_CHARS: usize = 120;
const MAX_HEADING_SENTENCE_CHARS: usize = 24;

/// What an element inherits.
#[derive(Clone)]
pub struct Context {
    pub marks: Marks,
    pub link: Option<Arc<str>>,
    pub size: f32,
    pub centered: bool,
    pub keeps_newlines: bool,
    invisible: bool,
    in_svg: bool,
    nesting: u8,
    monospace_nesting: u8,
}

impl Default for Context {
    fn default() -> Self {
        // 17 pixels is the usual size of body text on a phone.
        Self {
            marks: Marks::NONE,
            link: None,
            size: 17.0,
            centered: false,
            keeps_newlines: false,
            invisible: false,
            in_svg: false,
            nesting: 0,
            monospace_nesting: 0,
        }
    }
}

impl Context {
    fn enter(&self, name: &str, style: &Style<'_>) -> Self {
        let mut inner = self.clone();
        inner.marks = match name {
            "strong" | "b" => self.marks.with(Marks::BOLD, true),
            "em" | "i" => self.marks.with(Marks::ITALIC, true),
            "del" | "s" | "strike" => self.marks.with(Marks::STRIKE, true),
            _ if name == "sup" || (name == "span" && style.raised) => {
                self.marks.with(Marks::SUP, true).with(Marks::SUB, false)
            }
            _ if name == "sub" || (name == "span" && style.lowered) => {
                self.marks.with(Marks::SUB, true).with(Marks::SUP, false)
            }
            _ => self.marks,
        };
        for (mark, set) in
            [(Marks::BOLD, style.bold), (Marks::ITALIC, style.italic), (Marks::STRIKE, style.struck.then_some(true))]
        {
            inner.marks = set.map_or(inner.marks, |on| inner.marks.with(mark, on));
        }
        inner.size = match style.size {
            Some(FontSize::Pixels(size)) => size,
            Some(FontSize::Scale(scale)) => self.size * scale,
            None => self.size,
        };
        inner.centered = style.centered.unwrap_or(self.centered || name == "center");
        inner.keeps_newlines = style.keeps_newlines.unwrap_or(self.keeps_newlines || name == "pre");
        inner.invisible = style.invisible.unwrap_or(self.invisible);
        inner.in_svg |= name == "svg";
        inner.nesting += u8::from(self.nesting <= MAX_NESTING && matches!(name, "ul" | "ol" | "blockquote" | "table"));
        inner.monospace_nesting = self.monospace_nesting.saturating_add(u8::from(style.is_monospace || name == "pre"));
        inner
    }
}

pub struct Walker<'a> {
    pub base: Option<&'a Url>,
    pub dialect: &'a dyn Dialect,
    /// A body repeats a few dozen styles thousands of times.
    styles: HashMap<&'a str, Style<'a>>,
}

impl<'a> Walker<'a> {
    pub fn new(base: Option<&'a Url>, dialect: &'a dyn Dialect) -> Self {
        Self { base, dialect, styles: HashMap::default() }
    }

    pub fn blocks(&mut self, parent: ElementRef<'a>, context: &Context) -> Vec<Block> {
        let mut flow = Flow::default();
        self.children(parent, context, &mut flow);
        flow.finish()
    }

    /// The blocks of an element whose own style counts too.
    pub fn styled_blocks(&mut self, element: ElementRef<'a>, outer: &Context) -> Vec<Block> {
        let style = self.style(element);
        if style.display == Some(Display::None) {
            Vec::new()
        } else {
            self.blocks(element, &outer.enter(element.value().name(), &style))
        }
    }

    pub fn style(&mut self, element: ElementRef<'a>) -> Style<'a> {
        attribute(element, "style")
            .map_or_else(Style::default, |source| *self.styles.entry(source).or_insert_with(|| Style::parse(source)))
    }

    fn children(&mut self, parent: ElementRef<'a>, context: &Context, flow: &mut Flow) {
        parent.children().for_each(|child| self.node(child, context, flow));
    }

    pub fn node(&mut self, node: ego_tree::NodeRef<'a, Node>, context: &Context, flow: &mut Flow) {
        match (node.value(), ElementRef::wrap(node)) {
            (Node::Text(text), _) if !context.invisible => flow.text(text, context),
            (_, Some(element)) => self.element(element, context, flow),
            _ => {}
        }
    }

    fn element(&mut self, element: ElementRef<'a>, outer: &Context, flow: &mut Flow) {
        let name = element.value().name();
        let style = self.style(element);
        if name == "script" && formulas::is_tex_script(element).is_some() {
            return formulas::write(element, &element.text().collect::<String>(), outer, flow);
        }
        if (style.display == Some(Display::None) && !self.dialect.is_hidden_by_saver(element)) || shows_no_text(name) {
            return;
        }
        let (mut context, mut background) = (outer.enter(name, &style), style.background);
        for (key, value) in element.value().attrs() {
            match key {
                "hidden" => return,
                "data-lazy-bgimg" if !value.is_empty() => background = Some(value),
                "data-formula" | "data-math-raw" if !value.trim().is_empty() => {
                    return formulas::write(element, value, &context, flow);
                }
                "class" if code::is_gutter(value) => return,
                "class" if let Some(blocks) = self.dialect.widget(element, value, self.base) => {
                    return flow.extend(blocks);
                }
                _ => {}
            }
        }
        // Behind text or an image a background is decoration, but in an SVG layout the backgrounds are the pictures.
        let stands_alone = || self.dialect.has_background_pictures() && !style.is_tiny && is_blank(element);
        if let Some(background) = background.filter(|_| !context.invisible && (context.in_svg || stands_alone())) {
            images::background(self, background, &context, flow);
        }
        let nests = context.nesting <= MAX_NESTING;
        match name {
            "br" => flow.line_break(),
            "hr" => flow.block(Block::Rule),
            "img" | "image" | "embed" if !context.invisible => images::read(self, element, &context, flow),
            "a" => {
                context.link = self.link_target(element).or(context.link);
                self.children(element, &context, flow);
                if let Some(note) = self.dialect.link_note(element) {
                    flow.text(&note, outer);
                }
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                flow.extend(heading(name.as_bytes()[1] - b'0', self.blocks(element, &context)))
            }
            "ul" | "ol" if nests => flow.extend(lists::read(self, element, &context)),
            "blockquote" if nests => {
                let mut inner = self.blocks(element, &context);
                inner.extend(self.dialect.quote_source(element));
                flow.extend(if inner.is_empty() { inner } else { vec![Block::Quote(inner)] });
            }
            "table" if nests && let Some(listing) = listings::beside_numbers(self, element) => flow.block(listing),
            "table" if nests => flow.extend(table::read(self, element, &context)),
            "pre" | "code" if code::is_block(element, &style) => {
                flow.extend(code::block(self, element).into_iter().collect());
                element.select(crate::selector!("img")).for_each(|image| images::read(self, image, &context, flow));
                flow.end_paragraph();
            }
            "code" | "kbd" | "samp" | "tt" if code::is_plain(element) => code::inline(element, &context, flow),
            "pre" | "p" | "section" | "div"
                if (style.is_monospace || name == "pre")
                    && context.monospace_nesting <= MAX_MONOSPACE_NESTING
                    && let Some(listing) = listings::in_monospace(self, element, &style, flow.follows_listing()) =>
            {
                flow.listing(listing)
            }
            "rt" => flow.text(&format!("({})", one_line(&element.text().collect::<String>())), &context),
            "math" | "mjx-container" | "svg" if let Some(source) = formulas::source_of(element) => {
                formulas::write(element, &source, &context, flow)
            }
            _ if let Some(card) = self.dialect.embed(element, self.base) => {
                flow.extend(card);
                self.children(element, &context, flow);
            }
            _ if style.display.map_or_else(|| is_block(name), |display| display != Display::Inline) => {
                flow.end_paragraph();
                let first = flow.blocks.len();
                self.children(element, &context, flow);
                flow.end_paragraph();
                if style.display == Some(Display::Flex) {
                    join_marker(&mut flow.blocks, first);
                }
            }
            _ => self.children(element, &context, flow),
        }
    }

    fn link_target(&self, anchor: ElementRef<'_>) -> Option<Arc<str>> {
        let target = |name| {
            let address = attribute(anchor, name).filter(|address| !address.starts_with('#'))?;
            self.dialect
                .address(address, self.base)
                .or_else(|| Url::parse(address).ok().filter(|url| url.scheme() == "mailto"))
        };
        target("href").or_else(|| target("data-href")).map(|url| url.as_str().into())
    }
}

/// The first few hundred nodes tell, and nested backgrounds then cost no more than that each.
fn is_blank(element: ElementRef<'_>) -> bool {
    element.descendants().take(400).all(|node| match node.value() {
        Node::Text(text) => text.chars().all(|c| c.is_whitespace() || is_invisible(c)),
        Node::Element(tag) => tag.name() != "img",
        _ => true,
    })
}

fn shows_no_text(name: &str) -> bool {
    matches!(
        name,
        "script"
            | "style"
            | "noscript"
            | "template"
            | "head"
            | "title"
            | "desc"
            | "metadata"
            | "defs"
            | "select"
            | "textarea"
            | "rp"
            | "path"
            | "noembed"
            | "noframes"
    )
}

pub fn is_block(name: &str) -> bool {
    matches!(
        name,
        "p" | "section"
            | "div"
            | "li"
            | "ul"
            | "ol"
            | "dl"
            | "dt"
            | "dd"
            | "blockquote"
            | "pre"
            | "figure"
            | "figcaption"
            | "caption"
            | "table"
            | "tr"
            | "td"
            | "th"
            | "article"
            | "aside"
            | "header"
            | "footer"
            | "main"
            | "nav"
            | "center"
            | "address"
            | "details"
            | "summary"
            | "fieldset"
            | "legend"
            | "form"
            | "text"
            | "foreignObject"
    )
}

/// The text of a heading tag becomes one heading; its images stay beside it.
fn heading(level: u8, blocks: Vec<Block>) -> Vec<Block> {
    let is_title = |block: &Block| matches!(block, Block::Paragraph(inlines, _) if inlines.iter().any(|inline| !inline.as_str().is_empty()));
    let text: String = blocks
        .iter()
        .filter_map(|block| if let Block::Paragraph(inlines, _) = block { Some(text_of(inlines)) } else { None })
        .collect();
    let longest = if text.ends_with('。') { MAX_HEADING_SENTENCE_CHARS } else { MAX_HEADING_CHARS };
    if text.chars().count() > longest || blocks.iter().filter(|block| is_title(block)).count() > 2 {
        return blocks;
    }
    let mut read: Vec<Block> = Vec::new();
    let mut follows_title = false;
    for block in blocks {
        let title = is_title(&block);
        match (block, read.last_mut()) {
            (Block::Paragraph(inlines, _), Some(Block::Heading(_, last))) if title && follows_title => {
                last.extend([Inline::text(" ")].into_iter().chain(inlines))
            }
            (Block::Paragraph(inlines, _), _) if title => read.push(Block::Heading(level, inlines)),
            (other, _) => read.push(other),
        }
        follows_title = title;
    }
    read
}

/// In a flex row, a number or bullet in a box of its own stands on the same line as the text after it.
fn join_marker(blocks: &mut Vec<Block>, first: usize) {
    if let [Block::Paragraph(marker, _), Block::Paragraph(text, _), ..] = &mut blocks[first..]
        && matches!(&marker[..], [Inline { content: Content::Text(sign), .. }] if sign.chars().count() <= 4 && !sign.chars().any(is_letter))
        && text.first().is_some_and(|start| start.as_str().chars().any(is_letter))
    {
        text.splice(0..0, marker.drain(..).chain([Inline::text(" ")]));
        blocks.remove(first);
    }
}
