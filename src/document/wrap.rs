//! Long paragraphs are wrapped, because dsh's `read` cuts every line at 2,000 characters.

use super::{Content, Inline};

/// In UTF-16 units, as dsh counts, with room for the markers of lists and quotations.
const MAX_LINE: usize = 1900;

/// Writes one line with `write`; if that is too long, writes its halves on lines of their own.
pub fn write_line(line: &[Inline], out: &mut String, write: &impl Fn(&[Inline], &mut String)) {
    let start = out.len();
    write(line, out);
    if out.len() - start > MAX_LINE
        && out[start..].encode_utf16().nth(MAX_LINE).is_some()
        && let Some((first, second)) = halve(line)
    {
        out.truncate(start);
        write_line(&first, out, write);
        out.push('\n');
        write_line(&second, out, write);
    }
}

/// Cuts near the middle: after a sentence if possible, else after a clause, a word or any character.
fn halve(line: &[Inline]) -> Option<(Vec<Inline>, Vec<Inline>)> {
    let size = |inline: &Inline| inline.as_str().len() + inline.image().map_or(0, |image| image.url.len());
    let total: usize = line.iter().map(size).sum();
    let mut best: Option<((u8, usize), usize, usize)> = None;
    let mut passed = 0;
    for (index, inline) in line.iter().enumerate() {
        let mut consider = |quality: u8, at: usize| {
            let distance = (passed + at).abs_diff(total / 2);
            let cost = (if distance * 5 > total * 2 { 4 } else { quality }, distance);
            if passed + at > 0 && passed + at < total && best.is_none_or(|(lowest, ..)| cost < lowest) {
                best = Some((cost, index, at));
            }
        };
        consider(2, 0);
        if let Content::Text(text) = &inline.content {
            let (mut second_last, mut last) = (' ', ' ');
            for (at, next) in text.char_indices() {
                let closes = |c| "”’」』）)\"".contains(c);
                let ends = |c| "。！？".contains(c);
                let quality = match last {
                    _ if closes(next) || ends(next) => 3,
                    _ if ends(last)
                        || (closes(last) && ends(second_last))
                        || (matches!(last, '.' | '!' | '?') && next == ' ') =>
                    {
                        0
                    }
                    '，' | '；' | '、' | '：' | ',' | ';' => 1,
                    _ => 2 + u8::from(next != ' '),
                };
                consider(quality, at);
                (second_last, last) = (last, next);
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
    Some((first, second))
}

fn trim(inline: Option<&mut Inline>, side: fn(&str) -> &str) {
    if let Some(Inline { content: Content::Text(text), .. }) = inline {
        *text = side(text).to_owned();
    }
}
