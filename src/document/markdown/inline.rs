//! One line of runs as Markdown.
//!
//! CommonMark does not let `**` open before punctuation or close after it when a letter stands on its
//! other side, and Chinese has no spaces to help. So edge punctuation moves outside the emphasis, and
//! where that does not help, an HTML tag is written instead.

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use super::escape::{self, Hazards, Surroundings};
use super::longest_run;
use crate::document::{Content, Inline, Marks};
use crate::text::is_letter_or_digit;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Paragraph,
    Cell,
}

/// Writes `line`. The marks in `implied` are given by the place, as bold is by a heading.
pub fn write(line: &[Inline], place: Place, implied: Marks, hazards: Hazards, out: &mut String) {
    let pieces: Vec<Piece<'_>> =
        line.iter().map(|inline| Piece::new(inline, place)).filter(|piece| !piece.is_empty()).collect();
    let start = out.len();
    let mut writer = Writer { out, hazards, delimiter_end: usize::MAX };
    writer.pieces(&pieces, Open { marks: implied, link: false }, None);
    if place == Place::Cell && out[start..].contains('|') {
        let escaped = out[start..].replace('|', "\\|");
        out.replace_range(start.., &escaped);
    }
}

/// A run, or the part of a text run that is left after its edges were moved out.
#[derive(Clone, Copy)]
struct Piece<'a> {
    inline: &'a Inline,
    text: &'a str,
    is_text: bool,
}

impl<'a> Piece<'a> {
    fn new(inline: &'a Inline, place: Place) -> Self {
        let is_text = match &inline.content {
            // Code has no escapes, so it is written as text where it would end its cell, or a definition's label,
            // or where Dataview would run it.
            Content::Code(code) => {
                code.starts_with("$=")
                    || (place == Place::Cell && code.contains("\\|"))
                    || (inline.link.is_some() && code.contains("]:"))
            }
            content => matches!(content, Content::Text(_)),
        };
        Self { inline, text: inline.as_str(), is_text }
    }

    fn is_empty(&self) -> bool {
        self.text.is_empty() && self.inline.image().is_none()
    }
}

#[derive(Clone, Copy)]
struct Open {
    marks: Marks,
    link: bool,
}

/// Each mark with its delimiter, if Markdown has one, and its tags. The first wins among equally long ones.
const SPELLINGS: [(Marks, &str, &str, &str); 6] = [
    (Marks::SUP, "", "<sup>", "</sup>"),
    (Marks::SUB, "", "<sub>", "</sub>"),
    (Marks(Marks::BOLD.0 | Marks::ITALIC.0), "***", "<strong><em>", "</em></strong>"),
    (Marks::BOLD, "**", "<strong>", "</strong>"),
    (Marks::ITALIC, "*", "<em>", "</em>"),
    (Marks::STRIKE, "~~", "<del>", "</del>"),
];

struct Writer<'a> {
    out: &'a mut String,
    hazards: Hazards,
    /// Where the last delimiter ended; another may not touch it, or the two would be read as one.
    delimiter_end: usize,
}

impl Writer<'_> {
    /// `after` is the character that will follow; `None` at the end of the line.
    fn pieces(&mut self, mut pieces: &[Piece<'_>], open: Open, after: Option<char>) {
        while let Some(first) = pieces.first() {
            // Whatever reaches furthest goes outermost.
            let reach = |mark: Marks| {
                if mark.0 & open.marks.0 == 0 {
                    pieces.iter().take_while(|piece| piece.inline.marks.has(mark)).count()
                } else {
                    0
                }
            };
            let (spelling, marked) = SPELLINGS
                .iter()
                .rev()
                .map(|spelling| (spelling, reach(spelling.0)))
                .max_by_key(|(_, length)| *length)
                .unwrap_or((&SPELLINGS[0], 0));
            let link = first.inline.link.as_deref().filter(|_| !open.link);
            let linked =
                pieces.iter().take_while(|piece| link.is_some() && piece.inline.link.as_deref() == link).count();
            let (group, rest) = pieces.split_at(marked.max(linked).max(1));
            let next = rest.first().map_or(after, |piece| Some(first_written(piece, open)));
            match link {
                Some(target) if linked >= marked => self.link(group, target, open),
                _ if marked > 0 => self.emphasis(group, spelling, open, next),
                _ => self.leaf(first, open, next),
            }
            pieces = rest;
        }
    }

    fn link(&mut self, group: &[Piece<'_>], target: &str, open: Open) {
        if self.out.ends_with('!') {
            self.out.insert(self.out.len() - 1, '\\');
        }
        self.out.push('[');
        self.pieces(group, Open { link: true, ..open }, Some(']'));
        self.out.extend(["](", &escape::destination(target), ")"]);
    }

    fn emphasis(
        &mut self,
        group: &[Piece<'_>],
        &(mark, delimiter, start_tag, end_tag): &(Marks, &str, &str, &str),
        open: Open,
        after: Option<char>,
    ) {
        let inner = Open { marks: open.marks.with(mark, true), ..open };
        let (lead, core, trail) = peel(group, inner, self.out.chars().next_back(), after, !delimiter.is_empty());
        let after_core = trail.map_or(after, |piece| piece.text.chars().next());
        if let Some(lead) = lead {
            self.pieces(&[lead], inner, core.first().map_or(after_core, |_| Some('*')));
        }
        if let (Some(first), Some(last)) = (core.first(), core.last()) {
            let is_bare = |piece: &Piece<'_>| piece.is_text && !starts_markup(piece, inner);
            let edge =
                |piece: &Piece<'_>, c: Option<char>| c.filter(|c| is_bare(piece) || c.is_whitespace()).unwrap_or('<');
            // A web address may get angle brackets, which are punctuation too.
            let has_address = core.iter().any(|piece| piece.text.contains("://"));
            let flanks = |inside: char, outside| {
                !inside.is_whitespace() && (!(has_address || is_punctuation(inside)) || gives_way(outside))
            };
            let touches_another =
                self.delimiter_end == self.out.len() || (after_core == Some('*') && open.marks != Marks::NONE);
            let fits = !delimiter.is_empty()
                && !touches_another
                && flanks(edge(first, first.text.chars().next()), self.out.chars().next_back())
                && flanks(edge(last, last.text.chars().next_back()), after_core);
            let (start, end) = if fits { (delimiter, delimiter) } else { (start_tag, end_tag) };
            self.mark(start, fits);
            self.pieces(&core, inner, Some(if fits { '*' } else { '<' }));
            self.mark(end, fits);
        }
        if let Some(trail) = trail {
            self.pieces(&[trail], inner, after);
        }
    }

    fn mark(&mut self, spelling: &str, is_delimiter: bool) {
        self.out.push_str(spelling);
        if is_delimiter {
            self.delimiter_end = self.out.len();
        }
    }

    fn leaf(&mut self, piece: &Piece<'_>, open: Open, after: Option<char>) {
        let around = Surroundings { hazards: self.hazards, in_link: open.link, after };
        match &piece.inline.content {
            Content::Code(code) if !piece.is_text => {
                let fence = "`".repeat(longest_run(code, '`') + 1);
                let padding = if code.starts_with('`') || code.ends_with('`') { " " } else { "" };
                self.apart_from('`');
                self.out.extend([&fence, padding, code, padding, &fence]);
            }
            Content::Math(tex) => {
                let tex = escape::tex(tex);
                self.apart_from('$');
                self.out.extend(["$", &tex, if tex.ends_with('\\') { " $" } else { "$" }]);
            }
            Content::Image(image) => {
                self.out.push_str("![");
                escape::text(
                    &image.alt,
                    Surroundings { hazards: Hazards::ALL, in_link: true, after: Some(']') },
                    self.out,
                );
                self.out.extend(["](", &escape::destination(&image.url), ")"]);
            }
            _ => escape::text(piece.text, around, self.out),
        }
    }

    /// Two fences that touched would be read as one longer fence.
    fn apart_from(&mut self, fence: char) {
        if self.out.ends_with(fence) {
            self.out.push(' ');
        }
    }
}

fn starts_markup(piece: &Piece<'_>, open: Open) -> bool {
    piece.inline.marks.0 & !open.marks.0 != 0 || (piece.inline.link.is_some() && !open.link)
}

/// The first character that `piece` will write. Any markup stands as `<`, unless an edge may be moved before it.
fn first_written(piece: &Piece<'_>, open: Open) -> char {
    let first = piece.text.chars().next().filter(|_| piece.is_text);
    first
        .filter(|&c| !starts_markup(piece, open) || c == '(' || (is_punctuation(c) && !gives_way(Some(c))))
        .unwrap_or('<')
}

/// Splits off the white space at the edges of a group, and the punctuation that would stop a delimiter.
fn peel<'a>(
    group: &[Piece<'a>],
    inner: Open,
    before: Option<char>,
    after: Option<char>,
    has_delimiter: bool,
) -> (Option<Piece<'a>>, Vec<Piece<'a>>, Option<Piece<'a>>) {
    let mut core = group.to_vec();
    let bare = |piece: &Piece<'a>| if piece.is_text && !starts_markup(piece, inner) { piece.text } else { "" };
    let (head, tail) = (bare(&group[0]), bare(&group[group.len() - 1]));
    let opening_fails = has_delimiter && head.starts_with(is_punctuation) && !gives_way(before);
    let closing_fails = has_delimiter && tail.ends_with(is_punctuation) && !gives_way(after);
    // Brackets and quotation marks move out as a pair.
    let both = (opening_fails || closing_fails)
        && head.starts_with(['“', '「', '《', '【', '（', '(', '"'])
        && tail.ends_with(['”', '」', '》', '】', '）', ')', '"']);
    let moves = |punctuation: bool| move |c: char| c.is_whitespace() || (punctuation && is_punctuation(c));

    let lead = &head[..head.len() - head.trim_start_matches(moves(opening_fails || both)).len()];
    core[0].text = &core[0].text[lead.len()..];
    let last = core.len() - 1;
    let tail = if tail.is_empty() { tail } else { core[last].text };
    let trail = &tail[tail.trim_end_matches(moves(closing_fails || both)).len()..];
    core[last].text = &core[last].text[..core[last].text.len() - trail.len()];
    core.retain(|piece| !piece.is_empty());
    let piece = |text: &'a str, from: &Piece<'a>| (!text.is_empty()).then_some(Piece { text, ..*from });
    (piece(lead, &group[0]), core, piece(trail, &group[last]))
}

/// What any CommonMark parser might count as punctuation: since 0.31 that includes symbols.
fn is_punctuation(c: char) -> bool {
    !is_letter_or_digit(c)
        && matches!(c.general_category_group(), GeneralCategoryGroup::Punctuation | GeneralCategoryGroup::Symbol)
}

/// What every parser counts as space or punctuation, beside which a delimiter always works.
fn gives_way(outside: Option<char>) -> bool {
    outside.is_none_or(|c| {
        c.is_whitespace()
            || c.is_ascii_punctuation()
            || (c <= '\u{ffff}'
                && !is_letter_or_digit(c)
                && c.general_category_group() == GeneralCategoryGroup::Punctuation)
    })
}
