//! Lists, with one marker an item: the typed one where there is one, and letters where the page counts in letters.

use scraper::ElementRef;

use super::attribute;
use super::flow::Flow;
use super::walker::{Context, Walker};
use crate::document::{Block, Inline, typed_lists};

pub fn read<'a>(walker: &mut Walker<'a>, list: ElementRef<'a>, context: &Context) -> Vec<Block> {
    let mut items: Vec<Vec<Block>> = Vec::new();
    for child in list.children() {
        let mut inner = Flow::default();
        walker.node(child, context, &mut inner);
        let blocks = inner.finish();
        // Editors put a nested list beside its item instead of inside it.
        match items.last_mut() {
            Some(last) if child.value().as_element().is_none_or(|element| element.name() != "li") => {
                last.extend(blocks)
            }
            _ if blocks.is_empty() => {}
            _ => items.push(blocks),
        }
    }
    if items.is_empty() || matches!(&items[..], [only] if matches!(only[..], [Block::List { .. }])) {
        return items.concat();
    }
    if let Some(blocks) = typed_lists::by_typed_markers(&mut items) {
        return blocks;
    }
    let stated = attribute(list, "start").and_then(|start| start.parse().ok()).filter(|&start| start < 100_000_000);
    let (start, is_ordered) = (stated.unwrap_or(1), list.value().name() == "ol");
    let counter = walker.style(list).counter.or_else(|| attribute(list, "type").filter(|_| is_ordered));
    let markers = (start..).take(items.len()).map(|number| marker(counter?, number as usize));
    match markers.collect::<Option<Vec<_>>>() {
        // Markdown counts only in digits, and the text may refer to "B".
        Some(markers) => items.into_iter().zip(markers).flat_map(|(item, marker)| marked(item, marker)).collect(),
        None => vec![Block::List { start: is_ordered.then_some(start), items }],
    }
}

fn marked(mut item: Vec<Block>, marker: String) -> Vec<Block> {
    match item.first_mut() {
        Some(Block::Paragraph(inlines, _) | Block::Heading(_, inlines)) => inlines.insert(0, Inline::text(marker)),
        _ => item.insert(0, Block::paragraph(vec![Inline::text(marker.trim_end())])),
    }
    item
}

/// None for digits and bullets, and past the end of an alphabet.
fn marker(counter: &str, number: usize) -> Option<String> {
    let nth = |signs: &str| signs.chars().nth(number.checked_sub(1)?);
    let roman = || {
        let ones = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"][number % 10];
        (1..40).contains(&number).then(|| format!("{}{ones}. ", "X".repeat(number / 10)))
    };
    let latin = || nth("ABCDEFGHIJKLMNOPQRSTUVWXYZ").map(|letter| format!("{letter}. "));
    counter.split(' ').find_map(|name| match name {
        "A" | "upper-alpha" | "upper-latin" => latin(),
        "a" | "lower-alpha" | "lower-latin" => latin().map(|marker| marker.to_lowercase()),
        "I" | "upper-roman" => roman(),
        "i" | "lower-roman" => roman().map(|marker| marker.to_lowercase()),
        "lower-greek" => nth("αβγδεζηθικλμνξοπρστυφχψω").map(|letter| format!("{letter}. ")),
        "cjk-ideographic" | "simp-chinese-informal" => nth("一二三四五六七八九十").map(|sign| format!("{sign}、")),
        _ => None,
    })
}
