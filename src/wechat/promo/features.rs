//! What the model is told of a line, in training and in use alike. After any change here, train it again.

use std::ops::Range;

use super::guards::{self, Genre};
use super::habits::{Habits, hash_of_words};
use super::lines::{self, Line, Role};
use crate::model::{Features, Wording, ratio};
use crate::wechat::Facts;

/// Stands for the wording of a line that there is not.
const NO_SCORE: f32 = -12.0;
const PROSE_SCORE: f32 = -7.0;
const FOOTER_SCORE: f32 = -2.5;
const NEAR_LINES: usize = 4;
/// An article that repeats more of its text than this is a reprint, or a form that is filled in each day.
const MOST_REPEATED: f32 = 0.9;

/// How often a line names a thing that a reader is asked to do, the account's channels, and its other articles. The labelled
/// prompts are too few to teach all these words.
fn cues(text: &str) -> [usize; 3] {
    let (mut counts, mut last) = ([0; 3], ' ');
    for c in text.chars().map(Wording::plain) {
        match (std::mem::replace(&mut last, c), c) {
            ('关', '注')
            | ('点', '赞' | '击' | '亮' | '个')
            | ('在', '看')
            | ('星', '标')
            | ('扫', '码' | '描' | '一')
            | ('长', '按') => counts[0] += 1,
            ('转', '发')
            | ('回', '复')
            | ('投', '稿')
            | ('咨', '询')
            | ('留', '言')
            | ('欢', '迎')
            | ('订', '阅')
            | ('加' | '进' | '入', '群') => counts[0] += 1,
            ('众', '号')
            | ('微', '信')
            | ('维', '码')
            | ('后', '台')
            | ('流', '群')
            | ('星', '球')
            | ('推', '送')
            | ('名', '片')
            | ('蓝', '字') => counts[1] += 1,
            ('往', '期') | ('推', '荐') | ('阅', '读') | ('精', '彩' | '选') | ('更', '多') | ('回', '顾') => {
                counts[2] += 1
            }
            _ => {}
        }
    }
    counts
}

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
    score: f32,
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
    known_articles: usize,
    facts: &'a Facts,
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
            scores[at] > Some(FOOTER_SCORE) || habits.repeats(title, &lines[at]) > 0
        });
        let is_at_edge = |at: usize| at < head || at >= foot;
        for (at, line) in lines[..foot].iter().enumerate() {
            let is_rated = line.is_text() && (at < head || guards::may_be_call_to_follow(line));
            scores[at] = is_rated.then(|| score(line.text()));
        }
        let cues: Vec<[usize; 3]> = lines
            .iter()
            .zip(&scores)
            .map(|(line, score)| score.filter(|&score| score > -4.0).map_or([0; 3], |_| cues(line.text())))
            .collect();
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
                score: sum.score + if line.is_text() { score } else { 0.0 },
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
            known_articles,
            facts,
            texts,
            tallies,
        }
    }

    pub fn own_chars(&self) -> usize {
        self.tallies[self.lines.len()].own_chars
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
        let names_account = self.facts.account.as_ref().is_some_and(|name| text.contains(name));
        let (is_sentence, is_numbered) = (text.ends_with(['。', '.']), guards::is_numbered(text));
        features.flags([
            line.role == Role::Link,
            line.leads_to_wechat(),
            line.is_bold(),
            line.continues,
            names_account,
        ]);
        features.flags([is_sentence, is_numbered, text.starts_with('['), text.ends_with([':', '：'])]);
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

    fn describe_place(&self, at: usize, last_call: Option<usize>, features: &mut Features) {
        let end = self.lines.len();
        let (before, after) = (at.saturating_sub(6)..at, at + 1..end.min(at + 7));
        for range in [0..at, at + 1..end, before.clone(), after.clone()] {
            self.describe_range(range, features);
        }
        for range in [before, after] {
            features.numbers([self.scores[range].iter().flatten().copied().fold(NO_SCORE, f32::max)]);
        }
        let since_call = last_call.map_or([9999; 2], |call| {
            let (from, to) = (&self.tallies[call + 1], &self.tallies[at]);
            [to.prose_chars - from.prose_chars, to.texts - from.texts - (to.links - from.links)]
        });
        let whole = &self.tallies[end];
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
        let shares = [to.links - from.links, to.calls - from.calls, to.repeated - from.repeated]
            .map(|count| ratio(count, texts));
        features.numbers(shares);
        features.numbers([if texts == 0 { NO_SCORE } else { (to.score - from.score) / texts as f32 }]);
    }
}
