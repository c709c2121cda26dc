//! Code that no `code` element marks: lines set in a monospace font, or in a table beside their numbers.

use scraper::ElementRef;

use super::style::Style;
use super::walker::Walker;
use super::{attribute, code, table};
use crate::document::Block;
use crate::regex;

const MAX_NODES: usize = 5000;

/// The block of code that a block element is, if it is set as code and reads as code. Some editors set prose so too.
pub fn in_monospace<'a>(
    walker: &mut Walker<'a>,
    element: ElementRef<'a>,
    style: &Style<'_>,
    follows_code: bool,
) -> Option<Block> {
    let is_more_than_lines = |name: &str| {
        matches!(
            name,
            "img" | "svg" | "a" | "table" | "pre" | "code" | "blockquote" | "li" | "h1" | "h2" | "h3" | "iframe"
        ) || name.starts_with("mp")
    };
    // Asking this of each of many nested elements must stay cheap.
    if element.descendants().nth(MAX_NODES).is_some() {
        return None;
    }
    if element.descendent_elements().skip(1).any(|inner| is_more_than_lines(inner.value().name())) {
        return None;
    }
    let block = code::block(walker, element)?;
    let Block::Code { text, .. } = &block else { return None };
    let uncommented =
        || text.lines().filter_map(|line| line.split('#').next()?.split("//").next()).flat_map(str::chars);
    let is_ascii =
        uncommented().filter(|c| !c.is_ascii()).count() * 4 <= uncommented().filter(char::is_ascii_graphic).count();
    let has_syntax = regex!(r"(?m)(?-u:\w)\(\S|\s=\s|<-|[{};]$|^\$ ").is_match(text);
    let is_laid_out = style.keeps_newlines == Some(true) || element.value().name() == "pre";
    let is_indented = text.contains("\n  ") && is_laid_out;
    (is_ascii && (has_syntax || is_indented || follows_code)).then_some(block)
}

/// The code of a table that has line numbers in its first column and code in its second.
pub fn beside_numbers<'a>(walker: &mut Walker<'a>, table: ElementRef<'a>) -> Option<Block> {
    let names_lines = |cell: ElementRef<'_>| {
        attribute(cell, "class").is_some_and(|classes| regex!("(?i)gutter|line-?n|blob-num|ln-num").is_match(classes))
    };
    let holds_pre =
        |cell: ElementRef<'_>| cell.descendent_elements().take(8).any(|inner| inner.value().name() == "pre");
    let first = table.descendent_elements().take(8).find(|inner| inner.value().name() == "td")?;
    if !names_lines(first) && !holds_pre(first) {
        return None;
    }
    let (mut lines, mut languages) = (Vec::new(), Vec::new());
    for row in table::grid(table) {
        let [Some(numbers), Some(listing)] = row[..] else { return None };
        let is_counter = |text: &str| text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace());
        if !numbers.cell.text().all(is_counter) {
            return None;
        }
        let inner = listing.cell.descendent_elements().take(8).find(|inner| inner.value().name() == "pre");
        match code::block(
            walker,
            inner.filter(|pre| pre.text().count() == listing.cell.text().count()).unwrap_or(listing.cell),
        ) {
            Some(Block::Code { language, text }) => {
                lines.push(text);
                languages.push(language);
            }
            _ => lines.push(String::new()),
        }
    }
    Some(Block::Code { language: languages.into_iter().next()?, text: lines.join("\n") })
}
