//! What the model is told of a passage, in training and in use alike. After any change here, train it again.

use std::ops::Range;

use foldhash::HashMap;
use scraper::ElementRef;

use super::clues::Clues;
use super::passages::{Kind, Layout, Passage, SETTINGS, heading_level};
use crate::model::{Features, ratio, words};
use crate::text::{fold_hash, prefix};

/// How many ever wider blocks around a passage are described.
const SURROUNDINGS: usize = 4;
const PROSE_BYTES: usize = 70;

/// The words by which a passage is scored.
pub fn words_of(passage: &Passage, visit: impl FnMut(usize)) {
    words(prefix(&passage.text, 160), visit);
}

/// The words by which a block is scored.
pub fn names_of(element: ElementRef<'_>, mut visit: impl FnMut(usize)) {
    words(element.value().name(), &mut visit);
    let names = element
        .value()
        .attrs()
        .filter(|(key, _)| matches!(*key, "class" | "id" | "role" | "itemprop" | "data-testid" | "aria-label"));
    names.for_each(|(_, value)| words(prefix(value, 120), &mut visit));
}

/// Sums of one measure over the passages before each, and over all.
struct Sums(Vec<f64>);

impl Sums {
    fn of(values: impl Iterator<Item = f32>) -> Self {
        let sums = values.scan(0.0, |sum, value| {
            *sum += f64::from(value);
            Some(*sum)
        });
        Self([0.0].into_iter().chain(sums).collect())
    }

    fn over(&self, range: &Range<usize>) -> f32 {
        (self.0[range.end] - self.0[range.start]) as f32
    }

    fn per(&self, other: &Self, range: &Range<usize>) -> f32 {
        self.over(range) / other.over(range).max(1.0)
    }

    fn share(&self, range: &Range<usize>) -> f32 {
        self.over(range) / self.over(&(0..self.0.len() - 1)).max(1.0)
    }
}

/// What a block inherits.
#[derive(Clone, Copy, Default)]
struct Lineage {
    /// The nearest block above that has more passages.
    wider: usize,
    lowest_name: f32,
    highest_name: f32,
    /// The nearer, the more each counts.
    mean_name: f32,
    /// The nearest block, itself included, that has the page's main heading; and the one that has its densest prose.
    with_heading: usize,
    with_prose: usize,
}

/// A page, and what is worked out once for all its passages.
pub struct Scene<'a> {
    pub layout: &'a Layout<'a>,
    pub clues: &'a Clues,
    pub word_scores: Vec<f32>,
    name_scores: Vec<f32>,
    lineages: Vec<Lineage>,
    bytes: Sums,
    linked: Sums,
    prose: Sums,
    worded: Sums,
    /// Bytes, weighed by how much of their passage the metadata repeats, and by how much of it is words of the title.
    stated: Sums,
    topical: Sums,
    priced: Sums,
    /// For each passage: how many have its text, and how many of those come before it.
    repeats: Vec<(usize, usize)>,
    /// For each passage, the number of the group of those with its path; for each group, its passages, bytes and linked bytes.
    groups: Vec<usize>,
    group_sizes: Vec<[usize; 3]>,
    /// For each block, how many have its path.
    twins: Vec<usize>,
    /// The last heading at or before each passage.
    headings: Vec<Option<usize>>,
    main_heading: Option<usize>,
    /// The block with the most prose close under it.
    pub densest: usize,
}

/// Numbers the keys as they first come. Also gives how many there are of each.
fn numbered(keys: impl Iterator<Item = u64>) -> (Vec<usize>, Vec<usize>) {
    let (mut known, mut counts) = (HashMap::default(), Vec::new());
    let number = |key| {
        let number = *known.entry(key).or_insert(counts.len());
        counts.resize(counts.len().max(number + 1), 0);
        counts[number] += 1;
        number
    };
    (keys.map(number).collect(), counts)
}

fn prose_of(passage: &Passage) -> usize {
    Some(passage.text.len() - passage.linked).filter(|&bytes| bytes >= PROSE_BYTES).unwrap_or(0)
}

impl<'a> Scene<'a> {
    /// There is a score for each passage's words, and for each block's names.
    pub fn new(layout: &'a Layout<'a>, clues: &'a Clues, word_scores: Vec<f32>, name_scores: Vec<f32>) -> Self {
        let Layout { passages, holders, .. } = layout;
        let sums = |measure: fn(&Passage) -> usize| Sums::of(passages.iter().map(|passage| measure(passage) as f32));
        let (texts, text_counts) = numbered(passages.iter().map(|passage| fold_hash(passage.text.bytes())));
        let mut seen = vec![0; text_counts.len()];
        let repeats = texts.iter().map(|&text| {
            (text_counts[text], {
                seen[text] += 1;
                seen[text] - 1
            })
        });
        let (groups, counts) = numbered(passages.iter().map(|passage| holders[passage.holder].path));
        let mut group_sizes: Vec<[usize; 3]> = counts.into_iter().map(|count| [count, 0, 0]).collect();
        let (paths, path_counts) = numbered(holders.iter().map(|holder| holder.path));
        let mut density = vec![0; holders.len()];
        for (passage, &group) in passages.iter().zip(&groups) {
            group_sizes[group][1] += passage.text.len();
            group_sizes[group][2] += passage.linked;
            layout
                .lineage(passage.holder)
                .zip([1, 2, 1])
                .for_each(|(at, weight)| density[at] += weight * prose_of(passage).min(600));
        }
        let echoes: Vec<[f32; 2]> = passages.iter().map(|passage| clues.echoes(&passage.text)).collect();
        let level = |at: usize| heading_level(layout.tag_of(at)).filter(|_| passages[at].kind == Kind::Text);
        let places = || 0..passages.len();
        let is_title = |at: &usize| level(*at).is_some() && clues.is_title(&passages[*at].text);
        let mut scene = Self {
            bytes: sums(|passage| passage.text.len()),
            linked: sums(|passage| passage.linked),
            prose: sums(prose_of),
            worded: Sums::of(
                passages.iter().zip(&word_scores).map(|(passage, score)| passage.text.len() as f32 * score),
            ),
            stated: Sums::of(passages.iter().zip(&echoes).map(|(passage, echo)| passage.text.len() as f32 * echo[0])),
            topical: Sums::of(passages.iter().zip(&echoes).map(|(passage, echo)| passage.text.len() as f32 * echo[1])),
            priced: sums(|passage| {
                usize::from(passage.text.len() < PROSE_BYTES && passage.text.contains(['$', '€', '£', '¥', '￥']))
            }),
            repeats: repeats.collect(),
            twins: paths.into_iter().map(|path| path_counts[path]).collect(),
            headings: places()
                .scan(None, |last, at| {
                    *last = level(at).map(|_| at).or(*last);
                    Some(*last)
                })
                .collect(),
            main_heading: places()
                .filter(is_title)
                .min_by_key(|&at| level(at))
                .or_else(|| places().find(|&at| level(at) == Some(1))),
            densest: (0..holders.len()).max_by_key(|&at| density[at]).unwrap_or(0),
            lineages: Vec::with_capacity(holders.len()),
            layout,
            clues,
            word_scores,
            name_scores,
            groups,
            group_sizes,
        };
        (0..holders.len()).for_each(|at| scene.lineages.push(scene.lineage_of(at)));
        scene
    }

    fn lineage_of(&self, at: usize) -> Lineage {
        let holders = &self.layout.holders;
        let (own, name) = (&holders[at], self.name_scores[at]);
        let Some(above) = self.lineages.get(own.parent) else { return Lineage::default() };
        // The classes of the outermost blocks describe the whole page, with its furniture.
        let name_that_tells = if self.bytes.share(&own.passages) > 0.9 { 0.0 } else { name };
        let densest = &holders[self.densest].passages;
        Lineage {
            wider: if holders[own.parent].passages == own.passages { above.wider } else { own.parent },
            lowest_name: above.lowest_name.min(name_that_tells),
            highest_name: above.highest_name.max(name_that_tells),
            mean_name: 0.8 * above.mean_name + 0.2 * name,
            with_heading: if self.main_heading.is_some_and(|heading| own.passages.contains(&heading)) {
                at
            } else {
                above.with_heading
            },
            with_prose: if own.passages.start <= densest.start && densest.end <= own.passages.end {
                at
            } else {
                above.with_prose
            },
        }
    }

    /// The passages of ever wider blocks around one.
    pub fn surroundings(&self, at: usize) -> impl Iterator<Item = (usize, &Range<usize>)> {
        let holder = self.layout.passages[at].holder;
        let first = if self.layout.holders[holder].passages.len() > 1 { holder } else { self.lineages[holder].wider };
        std::iter::successors(Some(first), |&at| Some(self.lineages[at].wider))
            .map(|at| (at, &self.layout.holders[at].passages))
    }

    fn near(&self, at: usize, before: usize, after: usize) -> Range<usize> {
        at.saturating_sub(before)..self.layout.passages.len().min(at + after)
    }

    /// Pictures are not rated, but go with the text around them.
    pub fn rated(&self) -> impl Iterator<Item = usize> {
        (0..self.layout.passages.len()).filter(|&at| !self.layout.passages[at].text.is_empty())
    }

    pub fn describe(&self, at: usize, features: &mut Features) {
        self.describe_words(at, features);
        self.describe_markup(at, features);
        self.describe_place(at, features);
        for (holder, range) in self.surroundings(at).take(SURROUNDINGS) {
            features.counts([range.len(), self.twins[holder]]);
            features.numbers([
                self.bytes.over(range),
                self.prose.share(range),
                self.linked.per(&self.bytes, range),
                self.worded.per(&self.bytes, range),
                self.name_scores[holder],
            ]);
        }
        for range in [self.near(at, 1, 0), self.near(at + 1, 0, 1), self.near(at, 5, 0), self.near(at + 1, 0, 5)] {
            features.numbers([
                self.bytes.over(&range),
                self.linked.per(&self.bytes, &range),
                self.worded.per(&self.bytes, &range),
            ]);
        }
        let all = 0..self.layout.passages.len();
        features.numbers([
            self.prose.over(&all),
            self.prose.per(&self.bytes, &all),
            self.linked.per(&self.bytes, &all),
        ]);
        features.flags(self.clues.kinds);
        for range in
            [at..at + 1, self.near(at, 4, 5)].iter().chain(self.surroundings(at).take(3).map(|(_, range)| range))
        {
            features.numbers([
                self.stated.per(&self.bytes, range),
                self.topical.per(&self.bytes, range),
                self.priced.over(range) / range.len() as f32,
            ]);
        }
        features.numbers([self.priced.over(&all), self.stated.over(&all)]);
    }

    fn describe_words(&self, at: usize, features: &mut Features) {
        let passage = &self.layout.passages[at];
        let (text, bytes) = (passage.text.as_str(), passage.text.len());
        let start = prefix(text, 200);
        let count = |test: fn(char) -> bool| start.chars().filter(|&c| test(c)).count();
        let (copies, earlier) = self.repeats[at];
        features.counts([
            bytes,
            passage.links,
            passage.pictures,
            copies,
            earlier,
            count(|c| matches!(c, ',' | '，' | '、')),
        ]);
        features.numbers([passage.linked, passage.in_controls, passage.bold].map(|part| ratio(part, bytes)));
        features.numbers([
            self.word_scores[at],
            ratio(count(|c| c.is_ascii_digit()), start.len()),
            ratio(count(|c| c.is_ascii_uppercase()), start.len()),
        ]);
        features.flags([
            ends_sentence(text),
            text.ends_with([':', '：']),
            text.ends_with('…') || text.ends_with("..."),
            self.clues.is_title(text),
            self.clues.is_description(text),
        ]);
    }

    fn describe_markup(&self, at: usize, features: &mut Features) {
        let (passage, tag) = (&self.layout.passages[at], self.layout.tag_of(at));
        let (holder, lineage) = (&self.layout.holders[passage.holder], &self.lineages[passage.holder]);
        let [count, bytes, linked] = self.group_sizes[self.groups[at]];
        features.counts([
            heading_level(tag).map_or(0, |level| 7 - usize::from(level)),
            passage.kind as usize,
            holder.depth,
            count,
        ]);
        features.flags([
            tag == "p",
            tag == "li",
            tag == "div",
            tag == "figcaption",
            matches!(tag, "td" | "th" | "dd" | "dt"),
        ]);
        (0..SETTINGS.len() + 2).for_each(|place| features.flags([passage.settings & 1 << place != 0]));
        features.numbers([
            self.name_scores[passage.holder],
            self.name_scores[holder.parent],
            lineage.lowest_name,
            lineage.highest_name,
            lineage.mean_name,
        ]);
        features.numbers([
            ratio(bytes, count),
            ratio(linked, bytes),
            bytes as f32 / self.bytes.over(&(0..self.layout.passages.len())).max(1.0),
        ]);
    }

    fn describe_place(&self, at: usize, features: &mut Features) {
        let Layout { passages, holders, .. } = self.layout;
        let (lineage, densest) = (&self.lineages[passages[at].holder], &holders[self.densest].passages);
        let from =
            |other: usize| if other <= at { self.bytes.over(&(other..at)) } else { -self.bytes.over(&(at..other)) };
        features.numbers([
            ratio(at, passages.len()),
            self.prose.share(&(0..at)),
            self.prose.over(&(at + 1..passages.len())),
        ]);
        features.numbers([
            self.main_heading.map_or(1e6, from),
            self.main_heading.map_or(1e6, |heading| at as f32 - heading as f32),
        ]);
        features.numbers([from(densest.start), from(densest.end), self.prose.share(densest)]);
        for (shared, own) in [
            (lineage.with_heading, self.main_heading.map_or(0, |heading| passages[heading].holder)),
            (lineage.with_prose, self.densest),
        ] {
            features.numbers([
                self.bytes.share(&holders[shared].passages),
                holders[own].depth as f32 - holders[shared].depth as f32,
            ]);
            features.counts([holders[passages[at].holder].depth - holders[shared].depth]);
        }
        let heading = self.headings[at];
        features.numbers([heading.map_or(0.0, |heading| self.word_scores[heading]), heading.map_or(1e6, from)]);
    }
}

pub fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '”', '’', ')', '）', '」']).ends_with(['.', '!', '?', '。', '！', '？'])
}
