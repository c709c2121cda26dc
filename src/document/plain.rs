//! The tree as plain text.

use super::{Block, Content, Inline, text_of, wrap};

pub fn write(blocks: &[Block]) -> String {
    join(blocks, "\n\n", true)
}

/// As [`write`], with every paragraph left on one line.
pub fn unwrapped(blocks: &[Block]) -> String {
    join(blocks, "\n\n", false)
}

fn join(blocks: &[Block], gap: &str, wraps: bool) -> String {
    let written: Vec<String> = blocks.iter().map(|each| block(each, wraps)).filter(|text| !text.is_empty()).collect();
    written.join(gap)
}

fn block(block: &Block, wraps: bool) -> String {
    match block {
        Block::Paragraph(inlines, _) | Block::Heading(_, inlines) | Block::Card(_, inlines) => lines(inlines, wraps),
        Block::List { start, items } => {
            let items = items.iter().zip(0..).map(|(item, index)| {
                let marker = start.map_or("• ".to_owned(), |start| format!("{}. ", start + index));
                marker + &join(item, "\n", wraps).replace('\n', "\n  ")
            });
            items.collect::<Vec<_>>().join("\n")
        }
        Block::Quote(inner) => join(inner, "\n\n", wraps),
        Block::Code { text, .. } | Block::Math(text) => text.clone(),
        Block::Table(rows) => {
            let row = |cells: &Vec<Vec<Inline>>| cells.iter().map(|cell| text_of(cell)).collect::<Vec<_>>().join("\t");
            rows.iter().map(row).collect::<Vec<_>>().join("\n")
        }
        Block::Rule => String::new(),
    }
}

fn lines(inlines: &[Inline], wraps: bool) -> String {
    let write = |line: &[Inline], out: &mut String| {
        for inline in line {
            match &inline.content {
                Content::Math(tex) => out.extend(["$", tex, "$"]),
                _ => out.push_str(inline.as_str()),
            }
        }
    };
    let mut out = String::new();
    for line in inlines.split(Inline::is_break) {
        if wraps {
            wrap::write_line(line, &mut out, &write)
        } else {
            write(line, &mut out)
        }
        out.truncate(out.trim_end().len());
        out.push('\n');
    }
    out.trim().to_owned()
}
