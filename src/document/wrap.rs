//! Long paragraphs are wrapped, because dsh's `read` cuts every line at 2,000 characters.

use super::{Content, Inline};

/// In UTF-16 units, as dsh counts, with room for the markers of lists and quotations.
const MAX_LINE: usize = 1900;

/// How far from the middle a good place to cut is looked for, in bytes.
const REACH: usize = 1200;

/// Writes one line with `write`; if that is too long, writes its halves on lines of their own.
pub fn write_line(line: &[Inline], out: &mut String, write: &impl Fn(&[Inline], &mut String)) {
    let start = out.len();
    let total: usize = line.iter().map(size).sum();
    // No character has more than three bytes to a unit, so a longer text need not be tried.
    if total <= 3 * MAX_LINE {
        write(line, out);
        if out.len() - start <= MAX_LINE || out[start..].encode_utf16().nth(MAX_LINE).is_none() {
            return;
        }
        out.truncate(start);
    }
    match halve(line, total) {
        Some((first, second)) => {
            write_line(&first, out, write);
            out.push('\n');
            write_line(&second, out, write);
        }
        None => write(line, out),
    }
}

fn size(inline: &Inline) -> usize {
    inline.as_str().len() + inline.image().map_or(0, |image| image.url.len())
}

/// Lower is better: after a sentence, a clause, a word, any character.
fn cost_of_cut(before: &str, after: &str) -> u8 {
    let closes = |c| matches!(c, '”' | '’' | '」' | '』' | '）' | ')' | '"');
    let ends = |c| matches!(c, '。' | '！' | '？');
    match before.chars().next_back() {
        _ if after.starts_with(closes) || after.starts_with(ends) => 3,
        Some(last)
            if before.strip_suffix(closes).unwrap_or(before).ends_with(ends)
                || (matches!(last, '.' | '!' | '?') && after.starts_with(' ')) =>
        {
            0
        }
        Some('，' | '；' | '、' | '：' | ',' | ';') => 1,
        _ => 2 + u8::from(!after.starts_with(' ')),
    }
}

/// Cuts at the best place near the middle; none if the line is one piece that cannot be cut.
fn halve(line: &[Inline], total: usize) -> Option<(Vec<Inline>, Vec<Inline>)> {
    let (middle, reach) = (total / 2, REACH.min(total * 2 / 5));
    let mut best: Option<((u8, usize), usize, usize)> = None;
    let mut passed = 0;
    for (index, inline) in line.iter().enumerate() {
        let text = if let Content::Text(text) = &inline.content { text.as_str() } else { "" };
        let near =
            (middle - reach).saturating_sub(passed).max(1)..(middle + reach).saturating_sub(passed).min(text.len());
        let inside = near.filter(|&at| text.is_char_boundary(at)).map(|at| (cost_of_cut(&text[..at], &text[at..]), at));
        let before = if passed.abs_diff(middle) > reach {
            4
        } else {
            cost_of_cut(line[index.saturating_sub(1)].as_str(), text).min(2)
        };
        for (cost, at) in inside.chain((passed > 0).then_some((before, 0))) {
            let rank = (cost, (passed + at).abs_diff(middle));
            if best.is_none_or(|(lowest, ..)| rank < lowest) {
                best = Some((rank, index, at));
            }
        }
        passed += size(inline);
    }
    let (_, index, at) = best?;
    let (mut first, mut second) = (line[..index].to_vec(), line[index..].to_vec());
    if at > 0 {
        let (head, tail) = line[index].as_str().split_at(at);
        first.push(Inline { content: Content::Text(head.to_owned()), ..line[index].clone() });
        second[0].content = Content::Text(tail.to_owned());
    }
    trim(first.last_mut(), str::trim_end);
    trim(second.first_mut(), str::trim_start);
    second.retain(|inline| inline.content != Content::Text(String::new()));
    Some((first, second))
}

fn trim(inline: Option<&mut Inline>, side: fn(&str) -> &str) {
    if let Some(Inline { content: Content::Text(text), .. }) = inline {
        *text = side(text).to_owned();
    }
}
