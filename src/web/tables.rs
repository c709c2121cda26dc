//! A page's tables as rectangular grids.

use std::collections::HashMap;

use scraper::ElementRef;
use serde::Serialize;

use super::WebPage;
use crate::document::html::line_of;
use crate::document::html::table::{Slot, grid};
use crate::selector;
use crate::text::abridge;

const MAX_CELL_CHARS: usize = 200;
const MAX_COLUMNS: usize = 100;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "PageTable"))]
#[serde(rename_all = "camelCase")]
pub struct Table {
    pub index: usize,
    pub caption: String,
    pub cols: usize,
    /// Empty unless the page marks a header.
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub total_rows: usize,
    /// Pass it as `offset` for the rows that follow.
    pub next_offset: Option<usize>,
    #[serde(skip)]
    pub is_cut: bool,
}

/// The tables that have cells. A nested one is part of its cell, unless the outer one is only a frame around it.
pub fn find(page: &WebPage) -> Vec<ElementRef<'_>> {
    let (mut tables, mut unvisited) = (Vec::new(), vec![page.dom.root_element()]);
    while let Some(element) = unvisited.pop() {
        let cells = if element.value().name() == "table" {
            element
                .child_elements()
                .flat_map(|group| group.child_elements())
                .flat_map(|row| row.child_elements())
                .take(2)
                .count()
        } else {
            0
        };
        let is_frame = || {
            (cells == 1 || element.attr("role") == Some("presentation"))
                && element.select(selector!("table")).next().is_some()
        };
        if cells > 0 && !is_frame() {
            tables.push(element);
        } else {
            unvisited.extend(element.children().rev().filter_map(ElementRef::wrap));
        }
    }
    tables
}

/// A spanning cell's text is repeated in each slot that it covers, so every row stands by itself.
pub fn read(table: ElementRef<'_>, index: usize, offset: usize, max_rows: usize) -> Table {
    let grid = grid(table);
    let width = grid.iter().map(Vec::len).max().unwrap_or(0);
    let cols = width.min(MAX_COLUMNS);
    let in_thead = |slot: &Slot<'_>| {
        slot.cell.ancestors().nth(1).and_then(ElementRef::wrap).is_some_and(|group| group.value().name() == "thead")
    };
    let has_header = grid
        .first()
        .is_some_and(|row| row.iter().flatten().all(|slot| slot.cell.value().name() == "th" || in_thead(slot)));
    let mut texts = HashMap::new();
    let mut text = |slot: Option<&Option<Slot<'_>>>| {
        slot.copied()
            .flatten()
            .map(|slot| {
                texts.entry(slot.cell.id()).or_insert_with(|| abridge(&line_of(slot.cell), MAX_CELL_CHARS)).clone()
            })
            .unwrap_or_default()
    };
    let (head, body) = grid.split_at(usize::from(has_header));
    let mut rows: Vec<Vec<String>> = head
        .iter()
        .chain(body.iter().skip(offset).take(max_rows))
        .map(|row| (0..cols).map(|column| text(row.get(column))).collect())
        .collect();
    let header = if has_header { rows.remove(0) } else { Vec::new() };
    let caption =
        table.child_elements().find(|child| child.value().name() == "caption").map(line_of).unwrap_or_default();
    let total_rows = grid.len() - usize::from(has_header);
    Table {
        index,
        caption: abridge(&caption, MAX_CELL_CHARS),
        cols,
        header,
        is_cut: width > cols,
        next_offset: Some(total_rows),
        rows,
        total_rows,
    }
}
