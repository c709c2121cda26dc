//! The tree as GitHub-flavoured Markdown with TeX formulas.

mod escape;
mod inline;
mod read;

use escape::Hazards;
pub use escape::destination;
use inline::Place;
pub use read::read;

use super::{Block, Inline, Marks, wrap};

pub fn write(blocks: &[Block]) -> String {
    let mut out = String::new();
    write_blocks(blocks, false, &mut out);
    out
}

/// `markdown`, as [`write`] gave it, with each `![alt](destination)` replaced by what `rewrite` gives for it, if anything.
pub fn rewrite_images(markdown: &str, mut rewrite: impl FnMut(&str, &str) -> Option<String>) -> String {
    let (mut out, mut rest) = (String::with_capacity(markdown.len()), markdown);
    while let Some(start) = rest.find("![") {
        out.push_str(&rest[..start]);
        rest = &rest[start + 2..];
        let mut is_escaped = false;
        let ends_alt = |c: char| {
            !std::mem::replace(&mut is_escaped, false) && {
                is_escaped = c == '\\';
                "[]\n".contains(c)
            }
        };
        let end = rest.find(ends_alt).unwrap_or(rest.len());
        // The bracket that ends a false start may open the next image.
        let (alt, after) =
            rest.split_at(end - usize::from(end > 0 && rest[end..].starts_with('[') && rest[..end].ends_with('!')));
        let image = after.strip_prefix("](").and_then(|inside| {
            let (destination, after) = inside.split_at(inside.find(['(', ')', ' ', '\n'])?);
            Some((after.strip_prefix(')')?, rewrite(alt, destination)?))
        });
        match image {
            Some((after, written)) => {
                out.push_str(&written);
                rest = after;
            }
            None => {
                out.extend(["![", alt]);
                rest = after;
            }
        }
    }
    out + rest
}

fn write_blocks(blocks: &[Block], tight: bool, out: &mut String) {
    // Two lists in a row would be read as one unless their markers differ.
    let mut other_marker = false;
    for (index, block) in blocks.iter().enumerate() {
        if index > 0 {
            out.push_str(if tight { "\n" } else { "\n\n" });
            other_marker = !other_marker
                && matches!((&blocks[index - 1], block), (Block::List { start: a, .. }, Block::List { start: b, .. }) if a.is_some() == b.is_some());
        }
        match block {
            Block::Paragraph(inlines, _) | Block::Card(_, inlines) => paragraph(inlines, out),
            Block::Heading(level, inlines) => heading(*level, inlines, out),
            Block::List { start, items } => list(*start, items, other_marker, out),
            Block::Quote(inner) => indented(&write(inner), "> ", "> ", out),
            Block::Code { language, text } => fenced('`', 3, escape::language(language), text, out),
            Block::Math(tex) => {
                let lines: Vec<&str> = tex.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
                fenced('$', 2, "", &escape::tex(&lines.join("\n")), out);
            }
            Block::Table(rows) => table(rows, out),
            // Not dashes or stars, which after a bullet would turn the whole line into a rule.
            Block::Rule if index == 0 => out.push_str("___"),
            Block::Rule => out.push_str("---"),
        }
    }
}

fn paragraph(inlines: &[Inline], out: &mut String) {
    let hazards = Hazards::of(inlines);
    for (index, line) in inlines.split(Inline::is_break).enumerate() {
        if index > 0 {
            out.push_str("  \n");
        }
        wrap::write_line(line, out, &|part, out| {
            let start = out.len();
            inline::write(part, Place::Paragraph, Marks::NONE, hazards, out);
            // A link's own bracket opens no block.
            if part.first().is_some_and(|first| first.link.is_none()) {
                escape::line_start(out, start, hazards);
            }
        });
    }
}

fn heading(level: u8, inlines: &[Inline], out: &mut String) {
    out.extend(std::iter::repeat_n('#', level.into()));
    let hazards = Hazards::of(inlines);
    for line in inlines.split(Inline::is_break) {
        out.push(' ');
        inline::write(line, Place::Paragraph, Marks::BOLD, hazards, out);
    }
    // Hashes at the end, after a space, would be taken for the heading's closing marks.
    let before_hashes = out.trim_end_matches('#');
    if before_hashes.len() < out.len() && before_hashes.ends_with(' ') {
        out.insert(before_hashes.len(), '\\');
    }
}

fn list(start: Option<u32>, items: &[Vec<Block>], other_marker: bool, out: &mut String) {
    // Only a list that starts at 1 may follow a paragraph without a blank line.
    let tight = items
        .iter()
        .all(|item| matches!(item[..], [_] | [Block::Paragraph(..), Block::List { start: None | Some(1), .. }]));
    for (item, index) in items.iter().zip(0..) {
        if index > 0 {
            out.push_str(if tight { "\n" } else { "\n\n" });
        }
        let marker = match start {
            Some(start) => format!("{}{} ", start + index, if other_marker { ')' } else { '.' }),
            None => (if other_marker { "* " } else { "- " }).to_owned(),
        };
        let mut content = String::new();
        write_blocks(item, tight, &mut content);
        indented(&content, &marker, &" ".repeat(marker.len()), out);
    }
}

fn indented(text: &str, first: &str, rest: &str, out: &mut String) {
    for (index, line) in text.split('\n').enumerate() {
        out.extend(if index == 0 {
            ["", first]
        } else if line.is_empty() {
            ["\n", rest.trim_end()]
        } else {
            ["\n", rest]
        });
        out.push_str(line);
    }
}

fn longest_run(text: &str, sign: char) -> usize {
    if text.contains(sign) { text.split(|c| c != sign).map(str::len).max().unwrap_or(0) } else { 0 }
}

fn fenced(sign: char, at_least: usize, info: &str, text: &str, out: &mut String) {
    let fence = sign.to_string().repeat(at_least.max(longest_run(text, sign) + 1));
    out.extend([&fence, info, "\n", text, "\n", &fence]);
}

fn table(rows: &[Vec<Vec<Inline>>], out: &mut String) {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    for (index, row) in rows.iter().enumerate() {
        out.push_str(if index == 0 { "|" } else { "\n|" });
        for cell in row {
            let hazards = Hazards::of(cell);
            for (number, line) in cell.split(Inline::is_break).enumerate() {
                out.push_str(if number == 0 { " " } else { "<br>" });
                inline::write(line, Place::Cell, if index == 0 { Marks::BOLD } else { Marks::NONE }, hazards, out);
            }
            out.push_str(" |");
        }
        // Only the header must be full; padding every short row of a very wide table would be quadratic.
        if index == 0 || columns <= 64 {
            out.push_str(&"  |".repeat(columns - row.len()));
        }
        if index == 0 {
            out.extend(["\n|", &" --- |".repeat(columns)]);
        }
    }
}
