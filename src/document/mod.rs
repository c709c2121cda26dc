//! One block/inline tree, and what is done with it: read from HTML, written, searched. It knows no site.

pub mod focus;
pub mod html;
pub mod markdown;
pub mod plain;
pub mod tex;
pub mod typed_lists;
mod wrap;
pub mod xhtml;

use std::borrow::Cow;
use std::sync::Arc;

use crate::secrets;

#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    Paragraph(Vec<Inline>, Look),
    Heading(u8, Vec<Inline>),
    /// `start` is the first number of an ordered list.
    List {
        start: Option<u32>,
        items: Vec<Vec<Block>>,
    },
    Quote(Vec<Block>),
    Code {
        language: String,
        text: String,
    },
    Math(String),
    /// Rows of cells; the first row is the header.
    Table(Vec<Vec<Vec<Inline>>>),
    Rule,
    /// Something embedded that a file cannot hold, as the one line that stands for it.
    Card(CardKind, Vec<Inline>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum CardKind {
    /// Video, audio or music: enough to make a post by itself.
    Media,
    /// An account's card.
    Account {
        id: String,
        name: String,
    },
    Advert,
    Other,
}

/// How a paragraph was set, as evidence that it is a heading.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Look {
    /// The smallest font size of its letters, in pixels.
    pub size: u8,
    pub centered: bool,
}

/// A run of content under one set of marks. Runs are flat, so neighbours merge however the page nested them.
#[derive(Debug, Clone, PartialEq)]
pub struct Inline {
    pub content: Content,
    pub marks: Marks,
    pub link: Option<Arc<str>>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    Text(String),
    Code(String),
    Math(String),
    Image(Image),
    Break,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Image {
    pub url: String,
    pub alt: String,
    /// Height over width, where the page states it.
    pub ratio: Option<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Marks(pub u8);

impl Marks {
    pub const NONE: Self = Self(0);
    pub const BOLD: Self = Self(1);
    pub const ITALIC: Self = Self(2);
    pub const STRIKE: Self = Self(4);
    pub const SUP: Self = Self(8);
    pub const SUB: Self = Self(16);

    pub fn has(self, mark: Self) -> bool {
        self.0 & mark.0 == mark.0
    }

    #[must_use]
    pub fn with(self, mark: Self, on: bool) -> Self {
        Self(if on { self.0 | mark.0 } else { self.0 & !mark.0 })
    }
}

impl Inline {
    pub fn new(content: Content) -> Self {
        Self { content, marks: Marks::NONE, link: None }
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::new(Content::Text(text.into()))
    }

    pub fn link(text: impl Into<String>, target: Option<&str>) -> Self {
        Self { link: target.map(Arc::from), ..Self::text(text) }
    }

    /// The characters that a reader sees; none for an image or a break.
    pub fn as_str(&self) -> &str {
        match &self.content {
            Content::Text(text) | Content::Code(text) | Content::Math(text) => text,
            Content::Image(_) | Content::Break => "",
        }
    }

    pub fn image(&self) -> Option<&Image> {
        if let Content::Image(image) = &self.content { Some(image) } else { None }
    }

    pub fn is_break(&self) -> bool {
        matches!(self.content, Content::Break)
    }
}

impl Block {
    pub fn paragraph(inlines: Vec<Inline>) -> Self {
        Self::Paragraph(inlines, Look::default())
    }
}

/// `[label] detail`, with the link on the detail, or on the label if there is none.
pub fn card_line(label: &str, detail: &str, link: Option<&str>) -> Vec<Inline> {
    match (detail, link) {
        ("", None) => vec![Inline::text(format!("[{label}]"))],
        ("", Some(_)) => vec![Inline::text("["), Inline::link(label, link), Inline::text("]")],
        (_, None) => vec![Inline::text(format!("[{label}] {detail}"))],
        _ => vec![Inline::text(format!("[{label}] ")), Inline::link(detail, link)],
    }
}

/// The text of some runs, with a space for each break.
pub fn text_of(inlines: &[Inline]) -> String {
    inlines.iter().map(|inline| if inline.is_break() { " " } else { inline.as_str() }).collect()
}

/// Calls `visit` on every block in reading order, nested ones included.
pub fn walk<'a>(blocks: &'a [Block], visit: &mut impl FnMut(&'a Block)) {
    for block in blocks {
        visit(block);
        match block {
            Block::List { items, .. } => items.iter().for_each(|item| walk(item, visit)),
            Block::Quote(inner) => walk(inner, visit),
            _ => {}
        }
    }
}

/// Calls `visit` on every run in reading order.
pub fn walk_inlines<'a>(blocks: &'a [Block], visit: &mut impl FnMut(&'a Inline)) {
    walk(blocks, &mut |block| match block {
        Block::Paragraph(inlines, _) | Block::Heading(_, inlines) | Block::Card(_, inlines) => {
            inlines.iter().for_each(&mut *visit)
        }
        Block::Table(rows) => rows.iter().flatten().flatten().for_each(&mut *visit),
        _ => {}
    });
}

/// Calls `change` on every run.
pub fn each_inline(blocks: &mut [Block], change: &mut impl FnMut(&mut Inline)) {
    each_leaf(blocks, &mut |block| match block {
        Block::Paragraph(inlines, _) | Block::Heading(_, inlines) | Block::Card(_, inlines) => {
            inlines.iter_mut().for_each(&mut *change)
        }
        Block::Table(rows) => rows.iter_mut().flatten().flatten().for_each(&mut *change),
        _ => {}
    });
}

fn each_leaf(blocks: &mut [Block], change: &mut impl FnMut(&mut Block)) {
    for block in blocks {
        match block {
            Block::List { items, .. } => items.iter_mut().for_each(|item| each_leaf(item, change)),
            Block::Quote(inner) => each_leaf(inner, change),
            leaf => change(leaf),
        }
    }
}

/// Takes the session values out of the links that the text spells out.
fn drop_secrets(blocks: &mut [Block]) {
    fn clean(text: &mut String, without: fn(&str) -> Cow<'_, str>) {
        if let Cow::Owned(cleaned) = without(text) {
            *text = cleaned;
        }
    }
    each_inline(blocks, &mut |inline| match &mut inline.content {
        Content::Text(text) | Content::Image(Image { alt: text, .. }) => clean(text, secrets::out_of_text),
        Content::Code(code) => clean(code, secrets::out_of_code),
        Content::Math(_) | Content::Break => {}
    });
    each_leaf(blocks, &mut |block| {
        if let Block::Code { text, .. } = block {
            clean(text, secrets::out_of_code);
        }
    });
}

/// The addresses of the images, each once, in reading order.
pub fn image_urls(blocks: &[Block]) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let mut urls = Vec::new();
    walk_inlines(blocks, &mut |inline| {
        urls.extend(inline.image().filter(|image| seen.insert(&image.url)).map(|image| image.url.clone()))
    });
    urls
}

crate::choice! {
    pub enum Format { Markdown = "markdown", Text = "text" }
}

impl Format {
    pub fn write(self, blocks: &[Block]) -> String {
        match self {
            Self::Markdown => markdown::write(blocks),
            Self::Text => plain::write(blocks),
        }
    }
}
