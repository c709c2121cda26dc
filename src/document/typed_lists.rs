//! Lists that an author has numbered by hand.

use super::{Block, Content, Inline};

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
                inlines[0].content = Content::Text(inlines[0].as_str()[*length..].to_owned());
                inlines.retain(|inline| inline.content != Content::Text(String::new()));
            }
            vec![block]
        });
        joined.push(Block::List { start: run[0].map(|(number, _)| number), items: items.collect() });
    }
    joined
}
