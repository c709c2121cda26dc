//! From the ratings to what stays. Guards stand above the model: a kept section has its heading, code, tables and pictures.

use std::ops::Range;

use foldhash::HashSet;

use super::features::{Scene, ends_sentence};
use super::passages::{ASIDE, BESIDE_CONTENT, HIDDEN, Kind, Layout, heading_level};
use crate::document::html::attribute;
use crate::model::ratio;
use crate::text::is_cjk;

/// Below 1, since a passage that is lost costs a reader more than one too many.
const CAUTION: f32 = 0.9;
const SURE: f32 = 0.9;
/// The trees have met few Chinese lines, and so heed this wording too little.
const FURNITURE_SCORE: f32 = -2.5;
const SHORT_BYTES: usize = 150;
const SENTENCE_BYTES: usize = 60;
/// A page with less content than this, in bytes, is a page of links, or not understood, and is given whole.
const MIN_BYTES: usize = 60;
/// Less hidden text than this is no article that a script reveals, but may be meant for an agent to obey.
const MIN_HIDDEN_BYTES: usize = 400;
/// A manual has at least so many blocks of code, with this share of its text kept already.
const MANUALS: [(usize, f32); 2] = [(3, 0.6), (20, 0.3)];

/// Whether each passage is one that a reader can get to see.
pub fn visible(layout: &Layout<'_>) -> Vec<bool> {
    let mut shown = vec![true; layout.passages.len()];
    let mut done = 0;
    for holder in layout.holders.iter().filter(|holder| holder.hides) {
        let is_panel = matches!(attribute(holder.element, "role"), Some("tabpanel" | "region"))
            || attribute(holder.element, "hidden") == Some("until-found");
        let mut sums = layout.passages[holder.passages.clone()].iter().scan(0, |sum, passage| {
            *sum += passage.text.len();
            Some(*sum)
        });
        if holder.passages.start >= done && !is_panel && !sums.any(|sum| sum >= MIN_HIDDEN_BYTES) {
            shown[holder.passages.clone()].fill(false);
            done = holder.passages.end;
        }
    }
    shown
}

/// Half the best F1 that the ratings promise, which is the threshold that gives it. So the less sure the model is of a page,
/// the more of it stays.
fn threshold(layout: &Layout<'_>, ratings: &[f32]) -> f32 {
    let mut rated: Vec<(f32, f32)> =
        ratings.iter().zip(&layout.passages).map(|(rating, passage)| (*rating, passage.text.len() as f32)).collect();
    rated.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let content: f32 = rated.iter().map(|(rating, bytes)| rating * bytes).sum();
    let (mut right, mut kept, mut best) = (0.0, 1.0, f32::MIN_POSITIVE);
    for (rating, bytes) in rated {
        (right, kept) = (right + rating * bytes, kept + bytes);
        best = best.max(right / (kept + content));
    }
    best
}

pub fn judge(scene: &Scene<'_>, ratings: &[f32]) -> Vec<bool> {
    let (layout, shown) = (scene.layout, visible(scene.layout));
    let least = CAUTION * threshold(layout, ratings);
    let mut judge = Judge {
        scene,
        layout,
        kept: ratings.iter().zip(&shown).map(|(rating, shown)| *shown && *rating >= least).collect(),
    };
    if judge.kept_bytes(0..shown.len()) < MIN_BYTES {
        let is_inside = |at: usize| shown[at] && layout.passages[at].settings & BESIDE_CONTENT == 0;
        judge.kept = (0..shown.len()).map(is_inside).collect();
        return if judge.kept_bytes(0..shown.len()) == 0 { shown } else { judge.kept };
    }
    let core = judge.core(0.9);
    if !judge.manual(core.clone()) {
        judge.article(ratings);
    }
    judge.running_text(core);
    judge.between_kept_ones();
    judge.captions();
    judge.headings();
    judge.kept.iter().zip(shown).map(|(kept, shown)| *kept && shown).collect()
}

struct Judge<'a> {
    scene: &'a Scene<'a>,
    layout: &'a Layout<'a>,
    kept: Vec<bool>,
}

impl Judge<'_> {
    fn bytes(&self, places: impl IntoIterator<Item = usize>) -> usize {
        places.into_iter().map(|at| self.layout.passages[at].text.len()).sum()
    }

    fn kept_bytes(&self, places: Range<usize>) -> usize {
        self.bytes(places.filter(|&at| self.kept[at]))
    }

    fn is_chinese(&self, at: usize) -> bool {
        self.layout.passages[at].text.chars().any(is_cjk)
    }

    fn is_furniture(&self, at: usize) -> bool {
        self.layout.passages[at].text.len() < SHORT_BYTES && self.scene.word_scores[at] < FURNITURE_SCORE
    }

    fn may_join(&self, at: usize) -> bool {
        self.layout.passages[at].settings & (BESIDE_CONTENT | HIDDEN) == 0
    }

    /// The passages of the smallest block around the densest prose that has this share of what is kept.
    fn core(&self, share: f32) -> Range<usize> {
        let kept: Vec<usize> = [0]
            .into_iter()
            .chain((0..self.kept.len()).scan(0, |sum, at| {
                *sum += self.kept_bytes(at..at + 1);
                Some(*sum)
            }))
            .collect();
        let mut blocks = self.layout.lineage(self.scene.densest).map(|at| self.layout.holders[at].passages.clone());
        blocks
            .find(|range| (kept[range.end] - kept[range.start]) as f32 >= share * kept[self.kept.len()] as f32)
            .unwrap_or_default()
    }

    /// Reference pages have many short and linked lines, each of which matters. Tells whether this is one.
    fn manual(&mut self, core: Range<usize>) -> bool {
        let passages = &self.layout.passages;
        let is_its = |at: &usize| {
            let passage = &passages[*at];
            let is_note =
                passage.settings & (BESIDE_CONTENT | HIDDEN) == ASIDE && 2 * passage.linked < passage.text.len();
            (self.may_join(*at) || is_note) && passage.in_controls < passage.text.len().max(1)
        };
        let own: Vec<usize> = core.clone().filter(is_its).collect();
        let listings = own.iter().filter(|&&at| self.kept[at] && passages[at].kind == Kind::Literal).count();
        let share = ratio(self.kept_bytes(core.clone()), self.bytes(own.iter().copied()));
        let is_manual =
            MANUALS.iter().any(|&(least_listings, least_share)| listings >= least_listings && share >= least_share);
        // Under a post come its comments.
        let last = core.rev().find(|&at| self.kept[at]).filter(|_| self.scene.clues.is_article()).unwrap_or(usize::MAX);
        own.into_iter().filter(|&at| is_manual && at <= last).for_each(|at| self.kept[at] = true);
        is_manual
    }

    /// Where most of the content is one run of prose, what stands outside it, what leads elsewhere, the lines above it and
    /// furniture within it need more certainty.
    fn article(&mut self, ratings: &[f32]) {
        let (passages, core) = (&self.layout.passages, self.core(0.6));
        let is_one_run =
            self.layout.lineage(self.scene.densest).take(2).any(|at| self.layout.holders[at].passages == core);
        let is_prose = |at: &usize| self.kept[*at] && ends_sentence(&passages[*at].text);
        let Some(start) = core.clone().find(is_prose).filter(|_| is_one_run) else { return };
        let is_declared = self.scene.clues.is_article();
        let path_of = |at: usize| self.layout.holders[passages[at].holder].path;
        for (at, passage) in passages.iter().enumerate().filter(|(_, passage)| passage.kind == Kind::Text) {
            // Adverts may split an article into several blocks.
            let is_outside = !core.contains(&at) && path_of(at) != path_of(start);
            let is_short = passage.text.len() < SHORT_BYTES;
            let is_furniture = self.is_furniture(at) && self.is_chinese(at);
            let is_doubtful = (is_furniture && at > start)
                || (is_declared && (is_outside || 2 * passage.linked > passage.text.len() || (at < start && is_short)));
            self.kept[at] &= !is_doubtful || ratings[at] >= SURE;
        }
    }

    /// Where most of the main block's own words stay, so do its sentences that are set like kept ones. The model knows few
    /// Chinese words, so there every sentence stays, and every line within that is not furniture.
    fn running_text(&mut self, core: Range<usize>) {
        let passages = &self.layout.passages;
        let is_plain = |at: &usize| {
            self.may_join(*at) && 2 * (passages[*at].linked + passages[*at].in_controls) < passages[*at].text.len()
        };
        let (kept, left): (Vec<usize>, Vec<usize>) = core.filter(is_plain).partition(|&at| self.kept[at]);
        if self.bytes(kept.iter().copied()) < self.bytes(left.iter().copied()) {
            return;
        }
        let is_sentence = |at: usize| passages[at].text.len() >= SENTENCE_BYTES && ends_sentence(&passages[at].text);
        let sure = kept.iter().chain(left.iter().filter(|&&at| is_sentence(at) && self.is_chinese(at)));
        let (first, last) = sure.fold((usize::MAX, 0), |(first, last), &at| (first.min(at), last.max(at)));
        let look_of = |at: usize| self.layout.holders[passages[at].holder].own_path;
        let looks: HashSet<u64> =
            kept.iter().copied().filter(|&at| ends_sentence(&passages[at].text)).map(look_of).collect();
        // A post or a product ends in pleas and small print.
        let has_plain_ends = !self.scene.clues.kinds.contains(&true);
        for &at in &left {
            let (is_within, is_furniture) = ((first..last).contains(&at), self.is_furniture(at));
            self.kept[at] = if self.is_chinese(at) {
                is_sentence(at) || (is_within && !is_furniture)
            } else {
                is_sentence(at) && !is_furniture && looks.contains(&look_of(at)) && (is_within || has_plain_ends)
            };
        }
    }

    /// A caption becomes its picture's description.
    fn captions(&mut self) {
        (0..self.kept.len())
            .filter(|&at| self.layout.picture_of_caption(at).is_some())
            .for_each(|at| self.kept[at] = false);
    }

    /// Code, tables and pictures beside kept text of their own block, and a plain sentence among kept ones.
    fn between_kept_ones(&mut self) {
        let (passages, rated) = (&self.layout.passages, self.kept.clone());
        let texts: Vec<usize> = (0..passages.len())
            .filter(|&at| passages[at].kind == Kind::Text && passages[at].in_controls < passages[at].text.len())
            .collect();
        let kept_texts: Vec<usize> = texts.iter().copied().filter(|&at| rated[at]).collect();
        let beside = |among: &[usize], at: usize| {
            let before = among.partition_point(|&text| text < at).checked_sub(1).map(|place| among[place]);
            [before, among.get(among.partition_point(|&text| text <= at)).copied()]
        };
        for (at, passage) in passages.iter().enumerate().filter(|(at, _)| !rated[*at]) {
            let is_kept_within = |other: Option<usize>, levels: usize| {
                other.is_some_and(|other| {
                    rated[other] && self.scene.surroundings(at).take(levels).any(|(_, range)| range.contains(&other))
                })
            };
            let [before, after] = beside(&texts, at);
            self.kept[at] = self.may_join(at)
                && match passage.kind {
                    Kind::Text => {
                        let is_plain = 2 * passage.linked < passage.text.len()
                            && ends_sentence(&passage.text)
                            && matches!(self.layout.tag_of(at), "p" | "li" | "dd");
                        let heads_it = |other: usize| heading_level(self.layout.tag_of(other)).is_some();
                        let is_in_section = before.is_some_and(heads_it)
                            && beside(&kept_texts, at).iter().all(|other| is_kept_within(*other, 2));
                        // The words of a Chinese sentence tell the model nothing.
                        let is_beside_kept = passage.text.ends_with('。')
                            && beside(&kept_texts, at).iter().any(|other| is_kept_within(*other, 1));
                        is_plain
                            && (is_in_section
                                || is_beside_kept
                                || (is_kept_within(before, 1) && is_kept_within(after, 1)))
                    }
                    Kind::Table if 2 * passage.linked > passage.text.len() => {
                        is_kept_within(before, 2) && is_kept_within(after, 2)
                    }
                    // Past a caption or a credit.
                    Kind::Picture if self.layout.is_within(at, "figure") => beside(&kept_texts, at)
                        .into_iter()
                        .any(|other| other.is_some_and(|other| other.abs_diff(at) <= 3) && is_kept_within(other, 3)),
                    _ => is_kept_within(before, 2) || is_kept_within(after, 2),
                };
        }
    }

    /// From the last upwards, so that a heading directly above a kept one stays too.
    fn headings(&mut self) {
        let passages = &self.layout.passages;
        for at in (0..passages.len()).rev() {
            let tag = self.layout.tag_of(at);
            let Some(level) = heading_level(tag).or(matches!(tag, "dt" | "summary" | "caption").then_some(7)) else {
                continue;
            };
            let ends_section =
                |other: &usize| heading_level(self.layout.tag_of(*other)).is_some_and(|own| own <= level && level < 7);
            let mut section = (at + 1..passages.len())
                .take(6)
                .filter(|&other| passages[other].kind != Kind::Picture)
                .take(2)
                .take_while(|other| !ends_section(other));
            let is_within = |other: usize| self.scene.surroundings(at).take(2).any(|(_, range)| range.contains(&other));
            self.kept[at] |= self.may_join(at) && section.any(|other| self.kept[other] && is_within(other));
        }
    }
}
