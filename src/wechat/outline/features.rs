//! What the model is told of a line, in training and in use alike. After any change here, train it again.

use std::borrow::Cow;

use super::numbering::{self, Numbering};
use crate::document::{Block, Content, Inline, Marks, text_of};
use crate::model::{Features, ratio};
use crate::text::is_letter_or_digit;

const MAX_CHARS: usize = 50;
/// For a line that is tagged, or bold and numbered.
const MAX_MARKED_CHARS: usize = 120;
/// For a line that nothing sets apart.
const MAX_PLAIN_CHARS: usize = 24;

/// Lines with one look are of one kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Look {
    /// The level of its heading tag, or 0.
    pub tag: u8,
    /// Its font size, less that of the body.
    pub size_step: i8,
    pub numbering: Option<Numbering>,
    is_bold: bool,
    is_centered: bool,
    /// The sign that it starts with.
    sign: Option<char>,
}

impl Look {
    /// As plainly as an editor lets an author say that a line is a heading.
    pub fn is_declared(&self) -> bool {
        self.tag > 0 || (self.is_bold && self.size_step >= 3)
    }

    pub fn stands_out(&self) -> bool {
        self.is_bold || self.tag > 0 || self.size_step > 1
    }

    pub fn is_set_apart(&self) -> bool {
        self.tag > 0 || self.size_step > 0 || self.numbering.is_some() || self.is_bold || self.sign.is_some()
    }

    /// As the second line of a title is like the first.
    pub fn is_like(&self, first: &Self) -> bool {
        *self == Self { numbering: None, sign: None, ..*first } && first.tag == 0 && first.numbering.is_none()
    }
}

pub struct Candidate<'a> {
    /// Its place among the blocks.
    pub at: usize,
    pub text: Cow<'a, str>,
    pub look: Look,
    pub kind: usize,
    pub is_bare_number: bool,
    number: u32,
    score: f32,
    inlines: &'a [Inline],
}

/// Sums over the lines of one kind.
#[derive(Default)]
pub struct Kind {
    members: Vec<usize>,
    chars: usize,
    score: f32,
    sentences: usize,
    after_images: usize,
    stacked: usize,
    in_sequence: usize,
}

pub struct Survey<'a> {
    blocks: &'a [Block],
    pub candidates: Vec<Candidate<'a>>,
    pub kinds: Vec<Kind>,
    /// The font size that most of the text has.
    pub body_size: u8,
    /// The characters before each block, and in all.
    before: Vec<usize>,
    tagged: usize,
    bold: usize,
}

fn runs(block: &Block) -> &[Inline] {
    if let Block::Paragraph(inlines, _) | Block::Heading(_, inlines) = block { inlines } else { &[] }
}

fn chars_of(block: &Block) -> usize {
    match block {
        Block::List { .. } | Block::Quote(_) | Block::Code { .. } | Block::Table(_) => 100,
        _ => runs(block).iter().map(|inline| inline.as_str().chars().count()).sum(),
    }
}

/// A number for each thing that may stand beside a line.
fn class_of(block: Option<&Block>) -> usize {
    match block {
        None => 0,
        Some(Block::Paragraph(inlines, _)) if inlines.iter().any(|inline| inline.image().is_some()) => 1,
        Some(Block::Card(..)) => 2,
        Some(Block::Rule) => 3,
        Some(Block::Heading(..)) => 4,
        Some(Block::Paragraph(inlines, _)) if inlines.iter().all(|inline| inline.marks.has(Marks::BOLD)) => 5,
        Some(Block::Paragraph(inlines, _)) if inlines.iter().all(|inline| inline.link.is_some()) => 6,
        Some(Block::Paragraph(..)) => 7,
        Some(Block::List { .. } | Block::Quote(_) | Block::Table(_)) => 8,
        Some(Block::Code { .. } | Block::Math(_)) => 9,
    }
}

fn ending_of(text: &str) -> usize {
    match text.chars().next_back() {
        Some('。' | '.') => 1,
        Some('，' | ',' | '；' | ';' | '、' | '…') => 2,
        Some('：' | ':') => 3,
        Some('！' | '!') => 4,
        Some('？' | '?') => 5,
        Some('）' | ')') => 6,
        _ => 0,
    }
}

impl<'a> Candidate<'a> {
    pub fn is_only_words(&self) -> bool {
        self.inlines.iter().all(|run| matches!(run.content, Content::Text(_)))
    }

    pub fn is_sentence(&self) -> bool {
        self.text.ends_with(['。', '，', '；']) && self.text.chars().count() > MAX_PLAIN_CHARS / 2
    }

    fn of(at: usize, block: &'a Block, chars: usize, body_size: u8) -> Option<Self> {
        let (inlines, tag, set) = match block {
            Block::Paragraph(inlines, look)
                if inlines
                    .iter()
                    .all(|inline| matches!(inline.content, Content::Text(_) | Content::Code(_) | Content::Break)) =>
            {
                (inlines, 0, *look)
            }
            Block::Heading(level, inlines) => (inlines, *level, crate::document::Look::default()),
            _ => return None,
        };
        if chars > MAX_MARKED_CHARS || inlines.iter().filter(|inline| inline.is_break()).count() > 1 + usize::from(tag)
        {
            return None;
        }
        let has_words = |inline: &&Inline| inline.as_str().chars().any(is_letter_or_digit);
        let is_bold = tag == 0 && inlines.iter().filter(has_words).all(|inline| inline.marks.has(Marks::BOLD));
        if (tag == 0 && (chars > MAX_CHARS && !is_bold)) || !inlines.iter().any(|inline| has_words(&inline)) {
            return None;
        }
        let text: Cow<'_, str> = if let [only] = &inlines[..] { only.as_str().into() } else { text_of(inlines).into() };
        let number = numbering::of(&text);
        let look = Look {
            tag,
            size_step: if set.size == 0 { 0 } else { (i16::from(set.size) - i16::from(body_size)).clamp(-9, 30) as i8 },
            numbering: number.map(|(numbering, ..)| numbering),
            is_bold,
            is_centered: set.centered,
            sign: text.chars().next().filter(|&c| !is_letter_or_digit(c) && !"“\"《（(".contains(c)),
        };
        let (number, is_bare_number) = number.map_or((0, false), |(_, number, is_bare)| (number, is_bare));
        let is_plausible = look.is_set_apart() || (chars <= MAX_PLAIN_CHARS && !matches!(ending_of(&text), 1 | 2));
        is_plausible.then_some(Self { at, text, look, kind: 0, is_bare_number, number, score: 0.0, inlines })
    }
}

impl<'a> Survey<'a> {
    pub fn new(blocks: &'a [Block], score: impl Fn(&str) -> f32) -> Self {
        let (mut before, mut chars_by_size) = (vec![0], [0; 256]);
        for (at, block) in blocks.iter().enumerate() {
            before.push(before[at] + chars_of(block));
            if let Block::Paragraph(_, look) = block {
                chars_by_size[usize::from(look.size)] += before[at + 1] - before[at];
            }
        }
        let body_size = (1..=u8::MAX).max_by_key(|&size| chars_by_size[usize::from(size)]).unwrap_or(u8::MAX);
        let candidate = |(at, block)| Candidate::of(at, block, before[at + 1] - before[at], body_size);
        let mut candidates: Vec<Candidate<'_>> = blocks.iter().enumerate().filter_map(candidate).collect();
        let (mut kinds, mut by_look) = (Vec::<Kind>::new(), foldhash::HashMap::default());
        for index in 0..candidates.len() {
            // A title under its number is of one kind with the others that have one.
            let is_under_number = index > 0
                && candidates[index - 1].is_bare_number
                && candidates[index - 1].at + 1 == candidates[index].at;
            let line = &mut candidates[index];
            line.score = score(&line.text);
            line.kind = *by_look.entry((line.look, line.is_bare_number, is_under_number)).or_insert_with(|| {
                kinds.push(Kind::default());
                kinds.len() - 1
            });
            let (line, kind) = (&candidates[index], &mut kinds[candidates[index].kind]);
            let last = kind.members.last().map(|&last| &candidates[last]);
            kind.chars += before[line.at + 1] - before[line.at];
            kind.score += line.score;
            kind.sentences += usize::from(matches!(ending_of(&line.text), 1 | 2));
            kind.after_images += usize::from(class_of(blocks.get(line.at.wrapping_sub(1))) == 1);
            kind.stacked += usize::from(last.is_some_and(|last| last.at + 1 == line.at));
            kind.in_sequence +=
                usize::from(line.number == 1 || last.is_some_and(|last| last.number + 1 == line.number));
            kind.members.push(index);
        }
        let tagged = candidates.iter().filter(|line| line.look.tag > 0).count();
        let bold = candidates.iter().filter(|line| line.look.is_bold).count();
        Self { blocks, candidates, kinds, body_size, before, tagged, bold }
    }

    /// The features of each candidate, in order.
    pub fn rate(&self, mut visit: impl FnMut(usize, &[f32])) {
        let mut features = Features(Vec::with_capacity(96));
        for (index, line) in self.candidates.iter().enumerate() {
            features.0.clear();
            self.describe_line(line, &mut features);
            self.describe_neighbours(index, &mut features);
            self.describe_kind(index, &mut features);
            visit(index, &features.0);
        }
    }

    pub fn is_under_picture(&self, line: &Candidate<'_>) -> bool {
        class_of(self.blocks.get(line.at.wrapping_sub(1))) == 1
    }

    pub fn is_last(&self, line: &Candidate<'_>) -> bool {
        line.at + 1 == self.blocks.len()
    }

    pub fn chars(&self) -> usize {
        self.before[self.blocks.len()]
    }

    fn chars_in(&self, from: usize, to: usize) -> usize {
        let end = self.blocks.len();
        self.before[to.min(end)] - self.before[from.min(to).min(end)]
    }

    fn describe_line(&self, line: &Candidate<'_>, features: &mut Features) {
        let (Candidate { at, look, text, inlines, .. }, whole) = (line, self.chars());
        let count = |signs: &[char]| text.matches(signs).count();
        features.numbers([
            line.score,
            f32::from(look.size_step),
            ratio(self.before[*at], whole),
            ratio(self.bold, self.blocks.len()),
            ratio(self.tagged, self.blocks.len()),
        ]);
        features.counts([
            self.chars_in(*at, at + 1),
            look.tag.into(),
            look.numbering.map_or(0, |numbering| numbering as usize + 1),
            ending_of(text),
        ]);
        features.counts([
            count(&['，', ',', '。']),
            count(&['：', ':', '|', '丨', '｜', '/']),
            self.before[*at],
            whole - self.before[at + 1],
        ]);
        features.counts([self.tagged, whole / self.blocks.len(), text.len() * 10 / self.chars_in(*at, at + 1).max(1)]);
        features.flags([look.is_bold, look.is_centered, look.sign.is_some(), line.is_bare_number, look.stands_out()]);
        let any = |has: fn(&Inline) -> bool| inlines.iter().any(has);
        features.flags([
            any(|run| run.link.is_some()),
            any(|run| run.marks.has(Marks::ITALIC)),
            any(|run| run.marks.has(Marks::BOLD)),
            any(Inline::is_break),
        ]);
    }

    fn describe_neighbours(&self, index: usize, features: &mut Features) {
        let at = self.candidates[index].at;
        for other in [at.wrapping_sub(2), at.wrapping_sub(1), at + 1, at + 2] {
            let block = self.blocks.get(other);
            features.counts([class_of(block), block.map_or(0, |_| self.chars_in(other, other + 1))]);
        }
        let above = self.blocks.get(at.wrapping_sub(1)).and_then(|block| runs(block).last());
        features.counts([above.map_or(0, |run| ending_of(run.as_str())), self.chars_in(at + 1, at + 5)]);
        for (other, place) in [(index.wrapping_sub(1), at.wrapping_sub(1)), (index + 1, at + 1)] {
            let line = self.candidates.get(other).filter(|line| line.at == place);
            features.numbers([line.map_or(-9.0, |line| line.score)]);
            features.flags([
                line.is_some_and(|line| line.is_bare_number),
                line.is_some_and(|line| line.look.numbering.is_some()),
            ]);
        }
    }

    fn describe_kind(&self, index: usize, features: &mut Features) {
        let (line, kind) = (&self.candidates[index], &self.kinds[self.candidates[index].kind]);
        let (count, place) = (kind.members.len(), kind.members.partition_point(|&member| member < index));
        let block_of = |place: usize| kind.members.get(place).map(|&member| self.candidates[member].at);
        let (first, last) = (block_of(0).unwrap_or(0), block_of(count - 1).unwrap_or(0));
        let span = self.chars_in(first, last).saturating_sub(kind.chars);
        let gaps = [
            block_of(place.wrapping_sub(1)).map(|above| (above, line.at)),
            block_of(place + 1).map(|below| (line.at, below)),
        ];
        for gap in gaps {
            features.counts(gap.map_or([9999, 999], |(from, to)| [self.chars_in(from + 1, to), to - from]));
        }
        features.counts([count, kind.chars / count, span / (count - 1).max(1)]);
        features.numbers(
            [kind.sentences, kind.after_images, kind.stacked, kind.in_sequence].map(|part| ratio(part, count)),
        );
        features.numbers([kind.score / count as f32, ratio(count, self.blocks.len()), ratio(span, self.chars())]);
    }
}
