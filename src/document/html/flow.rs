//! Collects runs into paragraphs, collapsing white space as a browser does.

use super::walker::Context;
use crate::document::{Block, Content, Inline, Look, Marks};
use crate::text::{is_invisible, is_letter_or_digit};

#[derive(Default)]
pub struct Flow {
    pub blocks: Vec<Block>,
    inlines: Vec<Inline>,
    look: Option<Look>,
    /// White space met since the last run; it is written only if the line goes on.
    gap: Option<char>,
    /// How many blocks there were after the last lines of code that may go on in the next element.
    listing_end: usize,
}

impl Flow {
    pub fn text(&mut self, text: &str, context: &Context) {
        let mut start = 0;
        let bytes = text.as_bytes();
        let mut at = 0;
        while at < bytes.len() {
            // Every space or invisible character starts with one of these bytes.
            if !matches!(bytes[at], 0..=0x20 | 0x7f | 0xc2 | 0xe1..=0xe3 | 0xef) {
                at += 1;
                continue;
            }
            let c = text[at..].chars().next().unwrap_or(' ');
            let next = at + c.len_utf8();
            if c.is_whitespace() || is_invisible(c) {
                self.word(&text[start..at], context);
                start = next;
                if c == '\n' && context.keeps_newlines {
                    self.line_break();
                } else if c == '\u{3000}' {
                    self.gap = Some(c);
                } else if c.is_whitespace() {
                    self.gap.get_or_insert(' ');
                }
            }
            at = next;
        }
        self.word(&text[start..], context);
    }

    fn word(&mut self, word: &str, context: &Context) {
        // Joiners and selectors belong inside an emoji; alone they are an editor's filler.
        if word.is_empty()
            || (self.at_line_start() && word.chars().all(|c| matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe0f}')))
        {
            return;
        }
        let size = context.size.round() as u8;
        if self.look.is_none_or(|look| size < look.size) && word.chars().any(is_letter_or_digit) {
            self.look = Some(Look { size, centered: context.centered });
        }
        self.close_gap(context);
        self.append(word, context.marks, context.link.as_ref());
    }

    fn at_line_start(&self) -> bool {
        self.inlines.last().is_none_or(Inline::is_break)
    }

    /// A space takes the marks that both its neighbours have, so that a phrase stays one run.
    fn close_gap(&mut self, next: &Context) {
        if let Some(gap) = self.gap.take()
            && let Some(last) = self.inlines.last().filter(|last| !last.is_break())
        {
            let marks = Marks(last.marks.0 & next.marks.0);
            let link = next.link.as_ref().filter(|_| last.link == next.link);
            self.append(gap.encode_utf8(&mut [0; 4]), marks, link);
        }
    }

    fn append(&mut self, text: &str, marks: Marks, link: Option<&std::sync::Arc<str>>) {
        match self.inlines.last_mut() {
            Some(Inline { content: Content::Text(last), marks: last_marks, link: last_link })
                if *last_marks == marks && last_link.as_ref() == link =>
            {
                last.push_str(text)
            }
            _ => self.inlines.push(Inline { content: Content::Text(text.to_owned()), marks, link: link.cloned() }),
        }
    }

    /// Adds inline code, a formula or an image.
    pub fn object(&mut self, content: Content, context: &Context) {
        self.close_gap(context);
        let marks = if matches!(content, Content::Image(_)) { Marks::NONE } else { context.marks };
        self.inlines.push(Inline { content, marks, link: context.link.clone() });
    }

    /// Two breaks in a row are how many editors write a new paragraph.
    pub fn line_break(&mut self) {
        if self.at_line_start() {
            self.end_paragraph();
        } else {
            self.gap = None;
            self.inlines.push(Inline::new(Content::Break));
        }
    }

    pub fn end_paragraph(&mut self) {
        self.gap = None;
        self.inlines.pop_if(|last| last.is_break());
        if !self.inlines.is_empty() {
            self.blocks.push(Block::Paragraph(std::mem::take(&mut self.inlines), self.look.take().unwrap_or_default()));
        }
    }

    pub fn block(&mut self, block: Block) {
        self.end_paragraph();
        if block != Block::Rule || self.blocks.last() != Some(&Block::Rule) {
            self.blocks.push(block);
        }
    }

    pub fn follows_listing(&self) -> bool {
        self.listing_end > 0 && self.listing_end == self.blocks.len() && self.inlines.is_empty()
    }

    /// Code that is set one paragraph a line becomes one block.
    pub fn listing(&mut self, block: Block) {
        match (self.follows_listing(), self.blocks.last_mut(), &block) {
            (true, Some(Block::Code { text, .. }), Block::Code { text: more, .. }) => text.extend(["\n", more]),
            _ => self.block(block),
        }
        self.listing_end = self.blocks.len();
    }

    pub fn extend(&mut self, blocks: Vec<Block>) {
        self.end_paragraph();
        self.blocks.extend(blocks);
    }

    pub fn finish(mut self) -> Vec<Block> {
        self.end_paragraph();
        self.blocks
    }
}
