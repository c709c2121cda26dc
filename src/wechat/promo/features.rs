//! What the model is told of a line, in training and in use alike. After any change here, train it again.

use std::ops::Range;

use super::cues::{cues, manners};
use super::guards::{self, Genre};
use super::habits::{Habits, hash_of_words};
use super::lines::{self, Line, Role};
use super::topic::{Overlap, Topic};
use crate::model::{Features, ratio};
use crate::wechat::Facts;

/// Stands for the wording of a line that there is not.
const NO_SCORE: f32 = -12.0;
const PROSE_SCORE: f32 = -7.0;
const PROMOTION_SCORE: f32 = -2.5;
const NEAR_LINES: usize = 4;
const TEMPLATE_LINES: usize = 40;
/// An article that repeats more of its text than this is a reprint, or a form that is filled in each day.
const MOST_REPEATED: f32 = 0.9;

/// Sums over the lines before one.
#[derive(Clone, Copy, Default)]
struct Tally {
    own_chars: usize,
    /// Of lines that are not worded as promotion, nor repeated.
    prose_chars: usize,
    texts: usize,
    links: usize,
    images: usize,
    calls: usize,
    /// Lines that could be promotion by themselves, or are what it comes with.
    hints: usize,
    repeated: usize,
    /// Of the words that a prompt uses, and of offers and ways to get in touch.
    cues: usize,
    offers: usize,
    score: f32,
    overlap: Overlap,
    /// The places of the last short line, which may head what follows, and of the last paragraph of prose.
    label: Option<usize>,
    prose: Option<usize>,
}

/// An article, and what is worked out once for all its lines.
pub struct Scene<'a> {
    pub lines: &'a [Line<'a>],
    pub genre: Genre,
    pub head: usize,
    pub foot: usize,
    /// Log-odds of the wording, for the lines of text that are rated.
    pub scores: Vec<Option<f32>>,
    pub repeats: Vec<usize>,
    pub cues: Vec<[usize; 3]>,
    manners: Vec<[bool; 6]>,
    known_articles: usize,
    topic: Topic,
    /// The places of the lines of text.
    pub texts: Vec<usize>,
    /// One more than there are lines.
    tallies: Vec<Tally>,
}

impl<'a> Scene<'a> {
    pub fn new(lines: &'a [Line<'a>], facts: &'a Facts, habits: &Habits, score: impl Fn(&str) -> f32) -> Self {
        let (title, mut scores) = (hash_of_words(&facts.title), vec![None; lines.len()]);
        let (head, foot) = lines::edges(lines, |at| {
            scores[at] = lines[at].is_text().then(|| score(lines[at].text()));
            scores[at] > Some(PROMOTION_SCORE) || habits.repeats(title, &lines[at]) > 0
        });
        let is_at_edge = |at: usize| at < head || at >= foot;
        for (at, line) in lines[..foot].iter().enumerate().skip(head) {
            let is_rated = line.is_text() && guards::may_be_call_to_follow(line);
            scores[at] = is_rated.then(|| score(line.text()));
        }
        let repeated = |(at, line)| if is_at_edge(at) { habits.repeats(title, line) } else { 0 };
        let mut repeats: Vec<usize> = lines.iter().enumerate().map(repeated).collect();
        let chars = |least| {
            lines.iter().zip(&repeats).filter(|(_, count)| **count >= least).map(|(line, _)| line.own_chars()).sum()
        };
        let has_own_image = lines.iter().zip(&repeats).any(|(line, count)| line.role == Role::Image && *count == 0);
        let mut known_articles = habits.others(title).count();
        if !has_own_image && (chars(0) == 0 || ratio(chars(1), chars(0)) > MOST_REPEATED) {
            (known_articles, repeats) = (0, vec![0; lines.len()]);
        }
        let (cues, manners): (Vec<_>, Vec<_>) = (0..lines.len())
            .map(|at| (scores[at] > Some(-4.0) || repeats[at] > 0).then(|| lines[at].text()))
            .map(|text| text.map(|text| (cues(text), manners(text))).unwrap_or_default())
            .unzip();
        let topic = Topic::of(lines, facts);
        let mut tallies = Vec::with_capacity(lines.len() + 1);
        tallies.push(Tally::default());
        for (at, line) in lines.iter().enumerate() {
            let (sum, score): (Tally, _) = (tallies[at], scores[at].unwrap_or(-5.0));
            tallies.push(Tally {
                own_chars: sum.own_chars + line.own_chars(),
                prose_chars: sum.prose_chars + if score < -2.0 && repeats[at] == 0 { line.own_chars() } else { 0 },
                texts: sum.texts + usize::from(line.is_text()),
                links: sum.links + usize::from(line.role == Role::Link),
                images: sum.images + usize::from(line.role == Role::Image),
                hints: sum.hints
                    + usize::from(score > -1.5 || repeats[at] > 0 || matches!(line.role, Role::Link | Role::OwnCard)),
                calls: sum.calls + usize::from(score > 1.0),
                repeated: sum.repeated + usize::from(line.is_text() && repeats[at] > 0),
                cues: sum.cues + cues[at].iter().sum::<usize>(),
                offers: sum.offers + usize::from(manners[at][0]) + usize::from(manners[at][5]),
                score: sum.score + if line.is_text() { score } else { 0.0 },
                overlap: scores[at].map_or(sum.overlap, |_| sum.overlap + topic.overlap(at, line)),
                label: (line.role == Role::Words && (2..=12).contains(&line.chars)).then_some(at).or(sum.label),
                prose: (line.own_chars() > 50 && score < -4.0).then_some(at).or(sum.prose),
            });
        }
        let texts = (0..lines.len()).filter(|&at| lines[at].is_text()).collect();
        Self {
            lines,
            genre: Genre::of(&facts.title, lines),
            head,
            foot,
            scores,
            repeats,
            cues,
            manners,
            known_articles,
            topic,
            texts,
            tallies,
        }
    }

    pub fn own_chars(&self) -> usize {
        self.tallies[self.lines.len()].own_chars
    }

    pub fn overlap(&self, at: usize) -> Overlap {
        self.tallies[at + 1].overlap - self.tallies[at].overlap
    }

    pub fn is_at_edge(&self, at: usize) -> bool {
        at < self.head || at >= self.foot
    }

    /// The line of text that stands `steps` such lines from the one at `at`.
    pub fn text_beside(&self, at: usize, steps: isize) -> Option<usize> {
        let from = if steps > 0 {
            self.tallies[at + 1].texts.checked_add_signed(steps - 1)
        } else {
            self.tallies[at].texts.checked_add_signed(steps)
        };
        self.texts.get(from?).copied()
    }

    /// The features of each line that is rated, in order.
    pub fn rate(&self, mut visit: impl FnMut(usize, &[f32])) {
        let mut features = Features(Vec::with_capacity(128));
        let mut last_call = None;
        // Most lines at the edges are prose among prose, and rating them would take a tenth of a conversion.
        let is_near_hint = |at: usize| {
            self.tallies[self.lines.len().min(at + 1 + NEAR_LINES)].hints
                > self.tallies[at.saturating_sub(NEAR_LINES)].hints
        };
        for at in (0..self.lines.len()).filter(|&at| {
            self.scores[at].is_some_and(|score| {
                score > -3.0
                    || (score > PROSE_SCORE && is_near_hint(at))
                    || self.repeats[at] > 0
                    || self.lines[at].role == Role::Link
            })
        }) {
            features.0.clear();
            self.describe_line(at, &mut features);
            self.describe_neighbours(at, &mut features);
            self.describe_template(at, &mut features);
            self.describe_place(at, last_call, &mut features);
            visit(at, &features.0);
            last_call = (self.scores[at] > Some(0.5)).then_some(at).or(last_call);
        }
    }

    fn describe_line(&self, at: usize, features: &mut Features) {
        let (line, text) = (&self.lines[at], self.lines[at].text());
        let share = ratio(self.repeats[at], self.known_articles);
        features.numbers([self.scores[at].unwrap_or(NO_SCORE), ratio(line.linked, line.chars), share]);
        features.counts([
            line.chars,
            line.setting as usize,
            self.repeats[at],
            self.known_articles,
            text.len() * 10 / line.chars.max(1),
        ]);
        let (is_sentence, is_numbered) = (text.ends_with(['。', '.']), guards::is_numbered(text));
        features.flags([
            line.role == Role::Link,
            line.leads_to_wechat(),
            line.is_bold(),
            line.continues,
            !text.starts_with(char::is_alphanumeric),
        ]);
        features.flags([is_sentence, is_numbered, text.starts_with('['), text.ends_with([':', '：'])]);
        features.flags(self.manners[at]);
        features.numbers(self.topic.shares(self.overlap(at)));
        features.counts(self.cues[at]);
        features.numbers([ratio(self.cues[at].iter().sum(), line.chars + 4)]);
        features.flags([self.genre.is_notice, self.genre.is_index]);
    }

    fn describe_neighbours(&self, at: usize, features: &mut Features) {
        for steps in [-2, -1, 1, 2] {
            let other = self.text_beside(at, steps);
            let line = other.map(|other| &self.lines[other]);
            features.numbers([other.map_or(NO_SCORE, |other| self.scores[other].unwrap_or(-5.0))]);
            features.counts([
                line.map_or(0, |line| line.chars),
                other.map_or(0, |other| self.repeats[other]),
                other.map_or(0, |other| self.cues[other].iter().sum()),
            ]);
            features.flags([line.is_some_and(|line| line.role == Role::Link)]);
        }
        for other in [at.wrapping_sub(1), at + 1] {
            let line = self.lines.get(other);
            let shape = line.and_then(|line| line.images().next()).map_or(-1.0, |image| image.ratio.unwrap_or(0.0));
            features.numbers([line.map_or(-1.0, |line| f32::from(line.role as u8)), shape]);
            features.counts([self.repeats.get(other).copied().unwrap_or(0)]);
        }
    }

    /// The run of repeated lines that this one is part of. A call anywhere in it tells what all of it is for.
    fn describe_template(&self, at: usize, features: &mut Features) {
        let goes_on = |other: &usize| self.repeats[*other] > 0 || !self.lines[*other].is_text();
        let start = (0..=at).rev().take(TEMPLATE_LINES).take_while(goes_on).last();
        let end = (at..self.lines.len()).take(TEMPLATE_LINES).take_while(goes_on).last();
        let run = start.zip(end).map_or(0..0, |(start, end)| start..end + 1);
        let (from, to) = (&self.tallies[run.start], &self.tallies[run.end]);
        features.counts([
            to.texts - from.texts,
            to.own_chars - from.own_chars,
            to.cues - from.cues,
            to.offers - from.offers,
        ]);
        features.numbers([self.best_score(run)]);
    }

    fn best_score(&self, range: Range<usize>) -> f32 {
        self.scores[range].iter().flatten().copied().fold(NO_SCORE, f32::max)
    }

    fn describe_place(&self, at: usize, last_call: Option<usize>, features: &mut Features) {
        let end = self.lines.len();
        let (before, after) = (at.saturating_sub(6)..at, at + 1..end.min(at + 7));
        for range in [0..at, at + 1..end, before.clone(), after.clone()] {
            self.describe_range(range, features);
        }
        features.numbers([before, after].map(|range| self.best_score(range)));
        let since_call = last_call.map_or([9999; 2], |call| {
            let (from, to) = (&self.tallies[call + 1], &self.tallies[at]);
            [to.prose_chars - from.prose_chars, to.texts - from.texts - (to.links - from.links)]
        });
        let whole = &self.tallies[end];
        let Tally { label, prose, .. } = self.tallies[at];
        features.counts([label, prose].map(|other| other.map_or(99, |other| (at - other).min(99))));
        features.numbers([label.and_then(|label| self.scores[label]).unwrap_or(NO_SCORE)]);
        features.counts(since_call);
        features.counts([whole.own_chars]);
        features.numbers([
            last_call.and_then(|call| self.scores[call]).unwrap_or(NO_SCORE),
            ratio(self.tallies[at].own_chars, whole.own_chars),
        ]);
    }

    fn describe_range(&self, range: Range<usize>, features: &mut Features) {
        let (from, to) = (&self.tallies[range.start], &self.tallies[range.end]);
        let texts = to.texts - from.texts;
        features.counts([
            texts,
            to.own_chars - from.own_chars,
            to.prose_chars - from.prose_chars,
            to.images - from.images,
        ]);
        let shares =
            [to.links - from.links, to.calls - from.calls, to.repeated - from.repeated, to.offers - from.offers]
                .map(|count| ratio(count, texts));
        features.numbers(shares);
        features.numbers(self.topic.shares(to.overlap - from.overlap));
        features.numbers([if texts == 0 { NO_SCORE } else { (to.score - from.score) / texts as f32 }]);
    }
}
