//! Structure that a page has only in its looks: headings set by style, and lists typed by hand.

use super::{Block, Content, Inline, Look, Marks, text_of};
use crate::regex;
use crate::text::is_letter;

const MAX_HEADING_CHARS: usize = 40;
/// More lines in a row than this, all set apart, are a poem or a poster.
const MAX_STACKED_HEADINGS: usize = 3;

pub fn recover(blocks: Vec<Block>) -> Vec<Block> {
    join_typed_lists(join_section_numbers(promote_headings(blocks)))
}

/// Why a line looks like a heading. A greater one ranks higher in the outline.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Prominence {
    size: u8,
    numbering: u8,
}

fn promote_headings(blocks: Vec<Block>) -> Vec<Block> {
    let body_size = body_size(&blocks);
    let mut found: Vec<Option<Prominence>> = blocks
        .iter()
        .map(
            |block| {
                if let Block::Paragraph(inlines, look) = block { prominence(inlines, *look, body_size) } else { None }
            },
        )
        .collect();
    for stack in found.split_mut(Option::is_none).filter(|stack| stack.len() > MAX_STACKED_HEADINGS) {
        stack.fill(None);
    }
    // A heading heads something: what stands after the last running text is a signature or a prompt.
    let is_content = |index: &usize| {
        found[*index].is_none()
            && !matches!(&blocks[*index], Block::Paragraph(inlines, _) if inlines.iter().map(|inline| inline.as_str().len()).sum::<usize>() < 30)
    };
    let end = (0..blocks.len()).rfind(is_content).unwrap_or(0);
    found[end..].fill(None);

    let mut ranks: Vec<Prominence> = found.iter().flatten().copied().collect();
    ranks.sort_unstable_by(|a, b| b.cmp(a));
    // Only a look that recurs earns a level of its own.
    let levels: Vec<Prominence> =
        ranks.chunk_by(|a, b| a == b).filter(|same| same.len() > 1).map(|same| same[0]).collect();
    let tagged =
        blocks.iter().filter_map(|block| if let Block::Heading(level, _) = block { Some(*level) } else { None });
    let top = if tagged.clone().count() > 1 { tagged.min().unwrap_or(1).clamp(1, 3) + 1 } else { 2 };
    let mut promoted = Vec::with_capacity(blocks.len());
    for (at, block) in blocks.into_iter().enumerate() {
        match (block, found[at], promoted.last_mut()) {
            // A title that is set on two lines.
            (Block::Paragraph(inlines, _), Some(Prominence { numbering: 0, .. }), Some(Block::Heading(_, title)))
                if found[at - 1] == found[at] =>
            {
                title.extend([Inline::text(" ")].into_iter().chain(inlines));
            }
            (Block::Paragraph(inlines, _), Some(prominence), _) => {
                let above = levels.iter().filter(|level| **level > prominence).count().min(2) as u8;
                promoted.push(Block::Heading(top + above, inlines));
            }
            (other, ..) => promoted.push(other),
        }
    }
    promoted
}

/// The font size that most of the text has.
fn body_size(blocks: &[Block]) -> u8 {
    let mut bytes_by_size = [0_usize; 256];
    for block in blocks {
        if let Block::Paragraph(inlines, look) = block {
            bytes_by_size[usize::from(look.size)] += inlines.iter().map(|inline| inline.as_str().len()).sum::<usize>();
        }
    }
    (1..=u8::MAX).max_by_key(|&size| bytes_by_size[usize::from(size)]).unwrap_or(u8::MAX)
}

fn prominence(inlines: &[Inline], look: Look, body_size: u8) -> Option<Prominence> {
    let is_plain =
        |inline: &Inline| inline.link.is_none() && matches!(inline.content, Content::Text(_) | Content::Code(_));
    let bold = inlines.iter().all(|inline| inline.marks.has(Marks::BOLD) || !inline.as_str().chars().any(is_letter));
    let larger_by = i16::from(look.size) - i16::from(body_size);
    if !(bold || larger_by >= 3) || larger_by < 0 || !inlines.iter().all(is_plain) {
        return None;
    }
    let text = text_of(inlines);
    if text.chars().count() > MAX_HEADING_CHARS
        || text.ends_with(['。', '，', ',', '；', ';', '、', '.', '…'])
        || text.contains('。')
        || !text.chars().any(is_letter)
    {
        return None;
    }
    let numbering = numbering(&text);
    let is_label =
        look.centered && text.chars().count() <= 16 && !text.contains(['，', '！', '!', '：', ':', '|', '丨', '/']);
    (larger_by >= 2 || numbering > 0 || is_label).then_some(Prominence { size: look.size, numbering })
}

/// The rank of a section number at the start of a line; 0 if there is none.
fn numbering(text: &str) -> u8 {
    let is_numeral = |c| "一二三四五六七八九十".contains(c);
    let after_numerals = text.trim_start_matches(is_numeral);
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = text.len() - after_digits.len();
    if text.starts_with(['第', 'P'])
        && regex!("^(第[一二三四五六七八九十百0-9]+(章|节|節|部分|篇)|(Part|PART)[ .]?[0-9])").is_match(text)
    {
        5
    } else if after_numerals.len() < text.len() && after_numerals.starts_with(['、', '．', '.', ' ']) {
        4
    } else if text.strip_prefix(['（', '(']).is_some_and(|rest| {
        rest.starts_with(is_numeral) && rest.trim_start_matches(is_numeral).starts_with(['）', ')'])
    }) {
        3
    } else if !(1..=2).contains(&digits)
        || !(after_digits.starts_with(['、', '.', '．', '/', '|', '丨']) || text.starts_with('0'))
    {
        0
    } else if after_digits.strip_prefix('.').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
        1
    } else {
        2
    }
}

/// Templates draw a section's number in a box above its title.
fn join_section_numbers(blocks: Vec<Block>) -> Vec<Block> {
    let is_number = |block: &mut Block| match block {
        Block::Paragraph(inlines, _) | Block::Heading(_, inlines) => {
            matches!(&inlines[..], [only] if only.link.is_none() && only.as_str().len() <= 3 && only.as_str().trim_end_matches('.').parse::<u8>().is_ok())
        }
        _ => false,
    };
    let mut joined: Vec<Block> = Vec::with_capacity(blocks.len());
    for mut block in blocks {
        if let Block::Heading(_, title) = &mut block
            && let Some(Block::Paragraph(number, _) | Block::Heading(_, number)) = joined.pop_if(is_number)
        {
            title.insert(0, Inline::text(format!("{} ", text_of(&number))));
        }
        joined.push(block);
    }
    joined
}

/// The number of a paragraph that starts like `3. `, and the length of that start.
fn typed_number(block: &Block) -> Option<(u32, usize)> {
    let Block::Paragraph(inlines, _) = block else { return None };
    let Inline { content: Content::Text(text), link: None, .. } = inlines.first()? else { return None };
    let digits = text.bytes().take(4).position(|byte| !byte.is_ascii_digit())?;
    (text[digits..].starts_with(". ") && !inlines.iter().any(Inline::is_break))
        .then_some((text[..digits].parse().ok()?, digits + 2))
}

/// Paragraphs numbered in sequence become a real list, which reads the same and needs no escapes.
fn join_typed_lists(blocks: Vec<Block>) -> Vec<Block> {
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
