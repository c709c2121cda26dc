//! Tables: the grid under the spans, and whether a table holds data or only lays a page out.

use scraper::ElementRef;

use super::attribute;
use super::walker::{Context, Walker};
use crate::document::{Block, Content, Inline, walk, walk_inlines};

/// Spans stop counting after this many covered slots, or a few bytes could ask for millions.
const MAX_SPANNED_SLOTS: usize = 200_000;
const MAX_COLUMN_SPAN: usize = 200;
/// A cell with this much text in several blocks is a column of the page.
const LAYOUT_CELL_BYTES: usize = 6000;

#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub cell: ElementRef<'a>,
    /// How far this slot lies from the cell's own, by a span.
    pub down: usize,
    pub across: usize,
}

/// The table's own rows that have cells, spans expanded. Rows may differ in length and have holes.
pub fn grid(table: ElementRef<'_>) -> Vec<Vec<Option<Slot<'_>>>> {
    let is = |element: &ElementRef<'_>, names: &[&str]| names.contains(&element.value().name());
    let groups = table.child_elements().filter(|child| is(child, &["thead", "tbody", "tfoot"]));
    let rows: Vec<_> = groups.flat_map(|group| group.child_elements()).filter(|row| is(row, &["tr"])).collect();
    let mut grid: Vec<Vec<Option<Slot<'_>>>> = vec![Vec::new(); rows.len()];
    let mut budget = MAX_SPANNED_SLOTS;
    for (top, row) in rows.iter().enumerate() {
        let mut left = 0;
        for cell in row.child_elements().filter(|cell| is(cell, &["td", "th"])) {
            while grid[top].get(left).is_some_and(Option::is_some) {
                left += 1;
            }
            let span =
                |name, most| attribute(cell, name).and_then(|span| span.parse().ok()).unwrap_or(1_usize).clamp(1, most);
            let (mut width, mut height) = (span("colspan", MAX_COLUMN_SPAN), span("rowspan", rows.len() - top));
            match budget.checked_sub(width - 1 + (height - 1) * (left + width)) {
                Some(rest) => budget = rest,
                None => (width, height) = (1, 1),
            }
            for (down, slots) in grid[top..top + height].iter_mut().enumerate() {
                slots.resize(slots.len().max(left + width), None);
                for (across, slot) in slots[left..left + width].iter_mut().enumerate() {
                    slot.get_or_insert(Slot { cell, down, across });
                }
            }
            left += width;
        }
    }
    grid.retain(|row| !row.is_empty());
    grid
}

pub(super) fn read<'a>(walker: &mut Walker<'a>, table: ElementRef<'a>, context: &Context) -> Vec<Block> {
    let mut blocks: Vec<Block> = table
        .child_elements()
        .filter(|child| child.value().name() == "caption")
        .flat_map(|caption| walker.styled_blocks(caption, context))
        .collect();
    let mut read_slot = |slot: Option<Slot<'a>>| {
        let is_shown = |walker: &mut Walker<'a>, cell: ElementRef<'a>| {
            cell.parent()
                .and_then(ElementRef::wrap)
                .is_none_or(|row| walker.style(row).display != Some(super::style::Display::None))
        };
        slot.filter(|slot| slot.down + slot.across == 0 && is_shown(walker, slot.cell))
            .map(|slot| walker.styled_blocks(slot.cell, context))
            .unwrap_or_default()
    };
    let read =
        grid(table).into_iter().map(|slots| (slots.iter().copied().map(&mut read_slot).collect::<Vec<_>>(), slots));
    let (mut rows, slots): (Vec<_>, Vec<_>) = read.filter(|(row, _)| row.iter().any(|cell| !cell.is_empty())).unzip();

    let filled = |row: &Vec<Vec<Block>>| row.iter().filter(|cell| !cell.is_empty()).count();
    let holds_data = rows.len() > 1
        && rows.iter().any(|row| filled(row) > 1)
        && !rows.iter().flatten().any(|cell| is_page_column(cell));
    if !holds_data {
        blocks.extend(rows.into_iter().flatten().flatten());
        return blocks;
    }
    // An empty cell would say that the row has no value, where it shares the one above.
    for (cell, slot) in rows.iter_mut().flatten().zip(slots.into_iter().flatten()) {
        if slot.is_some_and(|slot| slot.down > 0 && slot.across == 0) {
            cell.push(Block::paragraph(vec![Inline::text("〃")]));
        }
    }
    let mut set_aside = Vec::new();
    let cells =
        rows.into_iter().map(|row| row.into_iter().map(|cell| flatten(cell, &mut set_aside)).collect()).collect();
    blocks.push(Block::Table(cells));
    for (index, block) in set_aside.into_iter().enumerate() {
        blocks.extend([Block::paragraph(vec![reference(index)]), block]);
    }
    blocks
}

fn is_page_column(cell: &[Block]) -> bool {
    let (mut blocks, mut bytes) = (0, 0);
    walk(cell, &mut |_| blocks += 1);
    walk_inlines(cell, &mut |inline| bytes += inline.as_str().len());
    blocks > 5 && bytes > LAYOUT_CELL_BYTES
}

fn reference(index: usize) -> Inline {
    Inline::text(format!("[↓{}]", index + 1))
}

/// A Markdown cell holds only lines. A nested table or a code block follows the table whole, under a reference.
fn flatten(cell: Vec<Block>, set_aside: &mut Vec<Block>) -> Vec<Inline> {
    let mut lines: Vec<Vec<Inline>> = Vec::new();
    for block in cell {
        match block {
            Block::Paragraph(inlines, _) | Block::Card(_, inlines) => lines.push(inlines),
            Block::Heading(_, inlines) => lines.push(
                inlines
                    .into_iter()
                    .map(|inline| Inline { marks: inline.marks.with(crate::document::Marks::BOLD, true), ..inline })
                    .collect(),
            ),
            Block::Quote(inner) => lines.push(flatten(inner, set_aside)),
            Block::List { start, items } => {
                for (item, index) in items.into_iter().zip(0..) {
                    let marker = Inline::text(start.map_or("• ".to_owned(), |start| format!("{}. ", start + index)));
                    lines.push([marker].into_iter().chain(flatten(item, set_aside)).collect());
                }
            }
            Block::Math(tex) => lines.push(vec![Inline::new(Content::Math(crate::text::one_line(&tex)))]),
            Block::Code { .. } | Block::Table(_) => {
                lines.push(vec![reference(set_aside.len())]);
                set_aside.push(block);
            }
            Block::Rule => {}
        }
    }
    lines.join(&Inline::new(Content::Break))
}
