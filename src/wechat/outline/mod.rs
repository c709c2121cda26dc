//! The headings of an article. Authors set them by style as often as by tag, and use the tags for much else, so a model rates
//! each short line by its [`features`], and lines that look alike share one verdict.

mod captions;
pub mod features;
mod numbering;

use self::features::{Candidate, Survey};
use self::numbering::Numbering;
use super::promo::starts_as_credit;
use crate::document::{Block, Inline, text_of};
use crate::model::Model;

pub static MODEL: Model = Model::new(include_bytes!("weights.bin"));

/// The probability from which a kind of line is a heading.
const HEADING: f32 = 0.4;
/// One line of a kind stays out of its kind's verdict if it is rated beyond these.
const SURELY_NOT: f32 = 0.1;
const SURELY: f32 = 0.85;
/// A shorter article shows no habits, so its tags and large bold lines are believed, and its plain lines are left alone.
const SHORT_CHARS: usize = 400;
const LONE_TITLE_CHARS: usize = 12;
const MAX_LEVELS: usize = 4;

pub fn recover(blocks: Vec<Block>) -> Vec<Block> {
    let survey = Survey::new(&blocks, |text| MODEL.wording.score(text));
    let levels = levels(&survey, &judge(&survey, |features| MODEL.trees.probability(features)), blocks.len());
    let body_size = survey.body_size;
    let mut outlined: Vec<Block> = Vec::with_capacity(blocks.len());
    for (block, level) in blocks.into_iter().zip(levels) {
        match (block, level, outlined.last_mut()) {
            (
                Block::Paragraph(inlines, _) | Block::Heading(_, inlines),
                Level::Continues,
                Some(Block::Heading(_, title)),
            ) => {
                title.extend([Inline::text(" ")].into_iter().chain(inlines));
            }
            (Block::Paragraph(inlines, _) | Block::Heading(_, inlines), Level::Number(level), _) => {
                outlined.push(Block::Heading(level, vec![Inline::text(text_of(&inlines))]))
            }
            (Block::Paragraph(inlines, _) | Block::Heading(_, inlines), Level::Of(level), _) => {
                outlined.push(Block::Heading(level, inlines))
            }
            (Block::Heading(_, inlines), Level::None, _) => outlined.push(Block::paragraph(inlines)),
            (other, ..) => outlined.push(other),
        }
    }
    captions::set_apart(&mut outlined, body_size);
    outlined
}

/// Such as `作者｜山野`. A heading such as 参考文献 names nobody.
fn is_byline(text: &str) -> bool {
    text.trim_end_matches([':', '：']).contains([':', '：', '|', '｜', '丨', '/'])
        && text.chars().count() <= 30
        && (starts_as_credit(text)
            || text.strip_prefix('文').is_some_and(|rest| !rest.starts_with(char::is_alphabetic)))
}

/// Whether each candidate is a heading. `rate` gives the probability for a line with these features.
pub fn judge(survey: &Survey<'_>, rate: impl Fn(&[f32]) -> f32) -> Vec<bool> {
    let mut ratings = Vec::with_capacity(survey.candidates.len());
    survey.rate(|_, features| ratings.push(rate(features)));
    let mut sums = vec![(0.0, 0.0); survey.kinds.len()];
    for (line, rating) in survey.candidates.iter().zip(&ratings).filter(|(_, rating)| **rating > SURELY_NOT) {
        sums[line.kind] = (sums[line.kind].0 + rating, sums[line.kind].1 + 1.0);
    }
    let mut kind_sizes = vec![0; survey.kinds.len()];
    survey.candidates.iter().for_each(|line| kind_sizes[line.kind] += 1);
    let verdict = |(line, &own): (&Candidate<'_>, &f32)| {
        let (sum, count) = sums[line.kind];
        // The author has tagged it, which counts for more than the model's doubts.
        let least = if line.look.tag > 0 { HEADING / 2.0 } else { HEADING };
        let is_declared = line.look.is_declared();
        if own <= SURELY_NOT && !is_declared {
            return false;
        }
        let is_caption = survey.is_under_picture(line) && captions::is_marked(&line.text);
        if is_caption || is_byline(&line.text) || (!line.look.stands_out() && !line.is_only_words()) {
            return false;
        }
        if survey.chars() < SHORT_CHARS && (is_declared || !line.look.stands_out()) {
            return is_declared && !line.is_sentence() && (line.look.tag > 0 || !survey.is_last(line));
        }
        // A tag that is used once shows no habit either.
        let is_lone_title = line.look.tag > 0
            && kind_sizes[line.kind] == 1
            && line.is_only_words()
            && line.text.chars().count() <= LONE_TITLE_CHARS;
        (is_lone_title && !survey.is_last(line))
            || own > SURELY
            || (own > SURELY_NOT && if line.look.is_set_apart() { sum / count } else { own } >= least)
    };
    survey.candidates.iter().zip(&ratings).map(verdict).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    None,
    Of(u8),
    /// A section's number, which its title follows.
    Number(u8),
    Continues,
}

/// For each block. A tagged heading keeps its level; the others rank by their kind, below those.
fn levels(survey: &Survey<'_>, verdicts: &[bool], block_count: usize) -> Vec<Level> {
    let lines = &survey.candidates;
    let mut levels = vec![Level::None; block_count];
    let mut starts: Vec<(usize, &Candidate<'_>)> = Vec::new();
    let mut index = 0;
    while let Some(line) = lines.get(index) {
        let next = lines
            .get(index + 1)
            .filter(|next| next.at == line.at + 1 && verdicts[index + 1] && next.look.numbering.is_none());
        let is_broken =
            |next: &&Candidate<'_>| line.is_bare_number || (verdicts[index] && (next.look.is_like(&line.look)));
        let title = next.filter(is_broken);
        if let Some(title) = title {
            levels[title.at] = Level::Continues;
        }
        // The title's look decides, since a number is often drawn far larger.
        starts.extend(
            (title.is_some() || verdicts[index])
                .then(|| (index, title.filter(|_| line.is_bare_number).unwrap_or(line))),
        );
        index += 1 + usize::from(title.is_some());
    }
    let rank = |&(index, title): &(usize, &Candidate<'_>)| {
        // Large titles are on one level, though only some may have a number.
        let numbering =
            lines[index].look.numbering.filter(|&kind| title.look.size_step < 2 || kind < Numbering::Padded);
        (title.look.size_step, numbering.map_or(u8::MAX, |numbering| numbering as u8))
    };
    let mut ranks: Vec<_> = starts.iter().filter(|(_, title)| title.look.tag == 0).map(rank).collect();
    ranks.sort_unstable_by(|a, b| b.cmp(a));
    // Only a look that recurs earns a level of its own.
    let recurring: Vec<_> = ranks.chunk_by(|a, b| a == b).filter(|same| same.len() > 1).map(|same| same[0]).collect();
    let tags = starts.iter().map(|(_, title)| title.look.tag).filter(|&tag| tag > 0);
    let top = if tags.clone().count() > 1 { tags.min().unwrap_or(1).min(3) + 1 } else { 2 };
    let mut by_numbering: Vec<(_, u8)> = Vec::new();
    for start @ (index, title) in &starts {
        let above = recurring.iter().filter(|other| **other > rank(start)).count().min(MAX_LEVELS - 2) as u8;
        let (line, mut level) = (&lines[*index], if title.look.tag > 0 { title.look.tag } else { top + above });
        // Lines that are numbered alike are on one level, unless the author has tagged them otherwise.
        if let Some(numbering) = line.look.numbering {
            match by_numbering.iter().find(|(known, _)| *known == (numbering, title.look.size_step)) {
                Some((_, first)) if title.look.tag == 0 => level = *first,
                Some(_) => {}
                None => by_numbering.push(((numbering, title.look.size_step), level)),
            }
        }
        levels[line.at] = if line.is_bare_number { Level::Number(level) } else { Level::Of(level) };
    }
    levels
}
