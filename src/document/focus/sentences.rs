//! A text in the pieces that are kept or left out whole: sentences, rows of tables, and blocks of code.

use std::borrow::Cow;

use crate::regex;
use crate::text::is_letter_or_digit;

/// Longer sentences are cut at a clause, so that one cannot fill the budget.
const MAX_SENTENCE_CHARS: usize = 240;

pub struct Sentence<'a> {
    pub text: Cow<'a, str>,
    pub chars: usize,
    pub starts_line: bool,
    /// The places of what it cannot be understood without: its heading, and its table's header.
    pub leads: [Option<usize>; 2],
}

impl Sentence<'_> {
    pub fn is_heading(&self) -> bool {
        self.starts_line && self.text.trim_start_matches('#').starts_with(' ') && self.text.starts_with('#')
    }
}

/// No piece is longer than `room`.
pub fn split(text: &str, room: usize) -> Vec<Sentence<'_>> {
    let (mut sentences, mut leads) = (Vec::new(), [None; 2]);
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        let mut push = |text, starts_line, leads| {
            let text: Cow<'_, str> = text;
            sentences.push(Sentence { chars: text.chars().count(), text, starts_line, leads });
            sentences.len() - 1
        };
        let fence = line
            .trim_start()
            .split(|c| c != '`')
            .next()
            .filter(|fence| fence.len() >= 3 && line.matches('`').count() == fence.len());
        if let Some(fence) = fence {
            let code: Vec<&str> = lines.by_ref().take_while(|line| line.trim() != fence).collect();
            let block = [line, &code.join("\n"), fence].join("\n");
            if block.chars().count() <= room {
                push(block.into(), true, leads);
            } else {
                code.iter().for_each(|line| _ = push(crate::text::abridge(line, room).into(), true, leads));
            }
            continue;
        }
        // Addresses would match by accident and spend the budget.
        let line = if line.contains("](") {
            regex!(r"!?\[((?:[^\[\]\\\n]|\\.)*)\]\([^()\s]*\)").replace_all(line.trim(), "$1")
        } else {
            line.trim().into()
        };
        let (is_row, is_heading) =
            (line.starts_with('|'), line.starts_with('#') && line.trim_start_matches('#').starts_with(' '));
        leads[1] = leads[1].filter(|_| is_row);
        if !line.chars().any(is_letter_or_digit) {
            continue;
        }
        if (is_row || is_heading) && line.chars().count() <= room {
            let at = push(line, true, if is_heading { [None; 2] } else { leads });
            leads = if is_heading { [Some(at), None] } else { [leads[0], leads[1].or(Some(at))] };
            continue;
        }
        for (place, range) in of_line(&line, MAX_SENTENCE_CHARS.min(room)).into_iter().enumerate() {
            let text = match &line {
                Cow::Borrowed(line) => line[range].into(),
                Cow::Owned(line) => line[range].to_owned().into(),
            };
            push(text, place == 0, leads);
        }
    }
    sentences
}

fn of_line(line: &str, longest: usize) -> Vec<std::ops::Range<usize>> {
    let mut sentences = Vec::new();
    let (mut start, mut chars, mut ended) = (0, 0, false);
    let mut last = ' ';
    for (at, c) in line.char_indices() {
        let trails = "。！？!?”’」』）)\"*".contains(c);
        let after_period = matches!(last, '.' | '!' | '?')
            && c == ' '
            && chars > 12
            && !ends_with_abbreviation(&line[start..at])
            && !line[at + 1..].starts_with(char::is_lowercase);
        let after_clause = chars * 3 >= longest * 2 && "，；、,;".contains(last);
        if (ended && !trails) || after_period || after_clause || chars >= longest {
            sentences.push(start..at);
            (start, chars, ended) = (at, 0, false);
        }
        ended |= "。！？".contains(c);
        chars += 1;
        last = c;
    }
    sentences.push(start..line.len());
    sentences
}

fn ends_with_abbreviation(text: &str) -> bool {
    let word = text.rsplit(' ').next().unwrap_or_default();
    word.len() <= 4 && word.starts_with(char::is_uppercase)
}
