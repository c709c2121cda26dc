//! A picture's caption, which Markdown can show only by setting it in italics.

use crate::document::{Block, Content, Inline, Marks, text_of};

const MAX_CHARS: usize = 60;

/// Whether it starts as captions do: `图1`, `图：`, `Figure 2`, `▲`.
pub fn is_marked(text: &str) -> bool {
    let label =
        ["图", "圖", "Figure", "Fig.", "Fig"].iter().find_map(|word| text.strip_prefix(word)).map(str::trim_start);
    let after_label = |rest: &str| {
        let after_number = rest.trim_start_matches(|c: char| c.is_ascii_digit() || "一二三四五六七八九十".contains(c));
        // 图1显示… is a sentence about the picture.
        after_number.starts_with([' ', '.', ':', '：', '|', '｜', '丨', '/', '、', '源'])
            || (after_number.is_empty() && !rest.is_empty())
    };
    text.starts_with(['▲', '△']) || label.is_some_and(after_label)
}

pub fn set_apart(blocks: &mut [Block], body_size: u8) {
    let mut is_under_picture = false;
    for block in blocks {
        let Block::Paragraph(inlines, look) = block else {
            is_under_picture = false;
            continue;
        };
        let is_picture = inlines.iter().all(|inline| inline.image().is_some());
        let is_words = |inline: &Inline| matches!(inline.content, Content::Text(_)) && inline.link.is_none();
        if std::mem::replace(&mut is_under_picture, is_picture) && inlines.iter().all(is_words) {
            let text = text_of(inlines);
            let is_small = look.size > 0 && look.size.saturating_add(2) <= body_size && look.centered;
            if text.chars().count() <= MAX_CHARS && (is_small || is_marked(&text)) {
                inlines.iter_mut().for_each(|inline| inline.marks = inline.marks.with(Marks::ITALIC, true));
            }
        }
    }
}
