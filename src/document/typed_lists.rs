//! Lists whose markers an author or an editor has typed.

use super::{Block, Content, Inline, text_of};
use crate::regex;

/// The number of a paragraph that starts like `3. `, and the length of that start.
fn typed_number(block: &Block) -> Option<(u32, usize)> {
    let Block::Paragraph(inlines, _) = block else { return None };
    let Inline { content: Content::Text(text), link: None, .. } = inlines.first()? else { return None };
    let digits = text.bytes().take(4).position(|byte| !byte.is_ascii_digit())?;
    (text[digits..].starts_with(". ") && !inlines.iter().any(Inline::is_break))
        .then_some((text[..digits].parse().ok()?, digits + 2))
}

/// Paragraphs numbered in sequence become a real list, which reads the same and needs no escapes.
pub fn join(blocks: Vec<Block>) -> Vec<Block> {
    let numbers: Vec<_> = blocks.iter().map(typed_number).collect();
    let mut blocks = blocks.into_iter();
    let mut joined = Vec::with_capacity(numbers.len());
    for run in numbers.chunk_by(|a, b| matches!((a, b), (Some((a, _)), Some((b, _))) if a + 1 == *b)) {
        if run.len() == 1 {
            joined.extend(blocks.next());
            continue;
        }
        let items = run.iter().flatten().zip(blocks.by_ref()).map(|((_, length), mut block)| {
            if let Block::Paragraph(inlines, _) = &mut block {
                drop_start(inlines, *length);
            }
            vec![block]
        });
        joined.push(Block::List { start: run[0].map(|(number, _)| number), items: items.collect() });
    }
    joined
}

fn drop_start(inlines: &mut Vec<Inline>, mut bytes: usize) {
    for inline in inlines.iter_mut() {
        let Content::Text(text) = &mut inline.content else { break };
        bytes -= text.drain(..bytes.min(text.len())).as_str().len();
    }
    inlines.retain(|inline| inline.content != Content::Text(String::new()));
}

/// The text that an item starts with, as far as it is plain runs.
fn start_of(item: &[Block]) -> Option<String> {
    let Block::Paragraph(inlines, _) = item.first()? else { return None };
    Some(text_of(
        &inlines[..inlines.iter().take(3).take_while(|inline| matches!(inline.content, Content::Text(_))).count()],
    ))
}

/// What a list is if each of its items starts with a marker of one kind. The items are then taken.
pub fn by_typed_markers(items: &mut Vec<Vec<Block>>) -> Option<Vec<Block>> {
    // Most lists are settled without compiling the pattern, which a short run would feel.
    let start = start_of(items.first()?)?;
    if !crate::text::prefix(&start, 4).contains(|c| ".)．、）•·●○◦▪■".contains(c) || ('①'..='⑳').contains(&c))
    {
        return None;
    }
    // The words must go on after it, and `1.5` is no marker.
    let typed = regex!(
        r"^(?:(?<bullet>[•·●○◦▪■] ?)|(?<number>[0-9]{1,3})(?:[.)．、] |[、)]|(?<dot>[.．]))|[（(][0-9]{1,2}[）)]|[①-⑳]|[a-zA-Z][.)] |[一二三四五六七八九十]、)"
    );
    let mut markers = Vec::new();
    for item in items.iter() {
        let start = start_of(item)?;
        let found = typed.captures(&start)?;
        let (length, number) =
            (found[0].len(), found.name("number").and_then(|number| number.as_str().parse::<u32>().ok()));
        let Some(Block::Paragraph(inlines, _)) = item.first() else { return None };
        let is_alone = length == start.len() && inlines.iter().all(|inline| matches!(inline.content, Content::Text(_)));
        if is_alone || (found.name("dot").is_some() && start[length..].starts_with(|c: char| c.is_ascii_digit())) {
            return None;
        }
        markers.push((found.name("bullet").is_some(), number, length));
    }
    let kind = |&(is_bullet, number, _): &(bool, Option<u32>, usize)| (is_bullet, number.is_some());
    let first = kind(markers.first()?);
    if markers.iter().any(|marker| kind(marker) != first) {
        return None;
    }
    if first == (false, false) {
        // Markdown has no such markers. One alone may be an initial, or a citation.
        return (items.len() > 1 && items.iter().all(|item| item.len() == 1)).then(|| std::mem::take(items).concat());
    }
    for (item, (.., length)) in items.iter_mut().zip(&markers) {
        if let Some(Block::Paragraph(inlines, _)) = item.first_mut() {
            drop_start(inlines, *length);
        }
    }
    let mut items = items.drain(..);
    let runs = markers.chunk_by(|a, b| a.1.map(|number| number + 1) == b.1);
    Some(runs.map(|run| Block::List { start: run[0].1, items: items.by_ref().take(run.len()).collect() }).collect())
}
