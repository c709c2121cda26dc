//! From the model's ratings to what goes. A block goes whole or stays whole.

use super::features::Scene;
use super::guards::{self, mentions};
use super::lines::{Line, Role, Setting};
use super::{Filter, Rule};

/// A line goes by itself from this probability on.
const SURE: f32 = 0.9;
/// Beside a line that goes, this is enough.
const LIKELY: f32 = 0.65;
const DOUBTFUL: f32 = 0.35;
const GAP_LINES: usize = 3;
/// The log-odds from which the wording is that of a prompt, and from which it is unmistakably so.
const PROMPT: f32 = 1.0;
const UNMISTAKABLE: f32 = 3.5;
/// An image is a banner if so many of the account's other articles have it at an edge.
const BANNER_REPEATS: usize = 3;
const LABEL_CHARS: usize = 16;
const SHORT_LABEL_CHARS: usize = 6;

struct Judge<'a> {
    scene: &'a Scene<'a>,
    lines: &'a [Line<'a>],
    ratings: Vec<f32>,
    verdicts: Vec<Option<Rule>>,
}

/// `rate` gives the probability that a line with these features is promotion.
pub fn judge(scene: &Scene<'_>, filter: &Filter, rate: impl Fn(&[f32]) -> f32) -> Vec<Option<Rule>> {
    let lines = scene.lines;
    let mut judge = Judge { scene, lines, ratings: vec![0.0; lines.len()], verdicts: vec![None; lines.len()] };
    scene.rate(|at, features| judge.ratings[at] = with_odds_raised(rate(features), leniency(scene, at)));
    judge.even_out_link_lists();
    judge.close_gaps();
    judge.overrule(filter);
    judge.rated_lines();
    judge.mend_blocks();
    judge.marked_lines(filter);
    judge.qr_codes();
    judge.banners();
    judge.decoration();
    judge.verdicts
}

fn speaks_of_code(line: &Line<'_>) -> bool {
    mentions(line.text(), "二维码 扫码 扫一扫 扫描 长按 qr")
}

/// A prompt, a link or what stands under many articles, if it goes by mistake, costs a reader less than a sentence
/// does, so it needs less certainty. A sentence that only its place speaks against needs more.
fn leniency(scene: &Scene<'_>, at: usize) -> f32 {
    match (scene.lines[at].role, scene.cues[at]) {
        (Role::Link, _) => 2.5,
        (_, [calls, channels, _]) if calls + channels > 0 && scene.scores[at] > Some(0.5) => 4.0,
        _ if scene.repeats[at] > 1 => 2.5,
        (_, [0, 0, 0])
            if scene.repeats[at] == 0 && scene.lines[at].chars > LABEL_CHARS && scene.scores[at] < Some(0.0) =>
        {
            0.4
        }
        _ => 1.0,
    }
}

fn with_odds_raised(probability: f32, factor: f32) -> f32 {
    probability * factor / (1.0 - probability + probability * factor)
}

impl Judge<'_> {
    fn goes(&self, at: usize) -> bool {
        self.verdicts.get(at).is_some_and(Option::is_some)
    }

    fn even_out_link_lists(&mut self) {
        let (own_chars, texts) = (self.scene.own_chars(), &self.scene.texts);
        for list in texts.chunk_by(|&a, &b| self.lines[a].role == Role::Link && self.lines[b].role == Role::Link) {
            let mean = list.iter().map(|&at| self.ratings[at]).sum::<f32>() / list.len() as f32;
            let (chars, heading) =
                (list.iter().map(|&at| self.lines[at].linked).sum::<usize>(), self.scene.text_beside(list[0], -1));
            // A list that rivals all the text is what the article is about, unless it is announced as something else.
            let is_announced = |heading: usize| {
                self.scene.scores[heading] > Some(0.0)
                    || self.scene.cues[heading][2] > 0
                    || self.scene.repeats[heading] > 1
            };
            let is_the_matter = 2 * chars > own_chars
                && !heading.is_some_and(is_announced)
                && list.iter().all(|&at| self.scene.repeats[at] == 0);
            list.iter().for_each(|&at| {
                self.ratings[at] = if is_the_matter && self.lines[at].role == Role::Link { 0.0 } else { mean }
            });
        }
    }

    /// A doubtful line with sure ones close by on both sides, or above it at the very end, is part of their block.
    fn close_gaps(&mut self) {
        let texts = &self.scene.texts;
        for (place, &at) in texts.iter().enumerate() {
            let has_sure = |others: &[usize]| others.iter().any(|&other| self.ratings[other] >= SURE);
            let (above, below) = (
                &texts[place.saturating_sub(GAP_LINES)..place],
                &texts[place + 1..texts.len().min(place + 1 + GAP_LINES)],
            );
            if (DOUBTFUL..LIKELY).contains(&self.ratings[at])
                && has_sure(above)
                && (below.is_empty() || has_sure(below))
            {
                self.ratings[at] = LIKELY;
            }
        }
    }

    fn overrule(&mut self, filter: &Filter) {
        for (at, line) in self.lines.iter().enumerate() {
            if self.ratings[at] < LIKELY {
                continue;
            }
            let length = if line.setting == Setting::Table { line.chars - line.linked } else { line.chars };
            let has_photographs = line.setting == Setting::Table
                && line.role == Role::Words
                && line.images().next().is_some()
                && !speaks_of_code(line);
            let is_in_reach = self.scene.is_at_edge(at) || self.scene.scores[at] >= Some(UNMISTAKABLE);
            if length > filter.max_chars || !is_in_reach || has_photographs || guards::protect(self.scene, at) {
                self.ratings[at] = 0.0;
            }
        }
    }

    /// Each stretch of likely lines that has a sure one.
    fn rated_lines(&mut self) {
        let stretches = self.scene.texts.chunk_by(|&a, &b| self.ratings[a].min(self.ratings[b]) >= LIKELY);
        for &at in stretches.filter(|stretch| stretch.iter().any(|&at| self.ratings[at] >= SURE)).flatten() {
            self.verdicts[at] = Some(if self.lines[at].role == Role::Link || self.heads_links(at) {
                Rule::RelatedLinks
            } else if self.scene.scores[at] >= Some(PROMPT) {
                Rule::Prompt
            } else if self.scene.repeats[at] > 0 {
                Rule::Repeated
            } else {
                Rule::Footer
            });
        }
    }

    fn heads_links(&self, at: usize) -> bool {
        let (line, next) = (&self.lines[at], self.scene.text_beside(at, 1));
        let is_label =
            line.role == Role::Words && line.chars <= LABEL_CHARS && !mentions(line.text(), "关注 在看 赞 扫 end");
        is_label
            && next.is_some_and(|next| self.lines[next].role == Role::Link || self.lines[next].text().starts_with('《'))
    }

    /// Gives back what would leave half a sentence or a label, or a section without its heading.
    fn mend_blocks(&mut self) {
        let runs_on =
            |at: usize| self.lines[at].role == Role::Words && self.lines[at].text().ends_with(['，', ',', '、']);
        let heads_text = |at: usize| {
            let (line, is_own) = (&self.lines[at], self.scene.repeats[at] == 0);
            let is_label =
                line.role == Role::Words && line.chars <= SHORT_LABEL_CHARS && self.scene.scores[at] < Some(PROMPT);
            let announces = line.setting == Setting::Heading || line.text().ends_with([':', '：']);
            self.scene.cues[at] == [0; 3] && ((is_own && announces) || (is_label && at >= self.scene.foot))
        };
        let pairs: Vec<(usize, usize)> = (0..self.lines.len())
            .filter(|&at| self.scene.scores[at].is_some())
            .filter_map(|at| Some((at, self.scene.text_beside(at, 1)?)))
            .collect();
        for &(first, second) in pairs.iter().chain(pairs.iter().rev()) {
            let is_spelt_out = self.lines[first].chars == 1 && self.lines[second].chars == 1;
            let is_one_sentence = || second == first + 1 && (runs_on(first) || is_spelt_out);
            match (self.goes(first), self.goes(second)) {
                (true, false) if is_one_sentence() || self.heads_links(first) || heads_text(first) => {
                    self.verdicts[first] = None
                }
                (false, true) if is_one_sentence() => self.verdicts[second] = None,
                _ => {}
            }
        }
    }

    fn marked_lines(&mut self, filter: &Filter) {
        // Some posts are nothing but an account's card.
        let is_lone_card = self.lines.iter().all(|line| line.role == Role::OwnCard);
        let is_patterned = |line: &Line<'_>| {
            let may_go = (1..=filter.max_chars).contains(&line.chars)
                && !matches!(line.setting, Setting::Quote | Setting::Table);
            !filter.patterns.is_empty() && may_go && filter.patterns.matches(line.text())
        };
        for (line, verdict) in self.lines.iter().zip(&mut self.verdicts) {
            *verdict = match line.role {
                Role::Advert => Some(Rule::Advert),
                Role::OwnCard if !is_lone_card => Some(Rule::OwnCard),
                Role::Words | Role::Link | Role::Ornament | Role::Image if is_patterned(line) => Some(Rule::Pattern),
                _ => *verdict,
            };
        }
    }

    /// The nearest line on one side that is no ornament.
    fn beside(&self, at: usize, step: isize) -> Option<usize> {
        let mut others = (1..=3)
            .map_while(|distance| at.checked_add_signed(step * distance).filter(|&other| other < self.lines.len()));
        others.find(|&other| self.lines[other].role != Role::Ornament)
    }

    /// The squarish image beside a prompt that speaks of scanning it.
    fn qr_codes(&mut self) {
        for (at, line) in self.lines.iter().enumerate() {
            let says_qr =
                || line.images().all(|image| image.alt.chars().count() <= 12 && mentions(&image.alt, "二维码 qrcode"));
            if self.lines.len() == 1 && line.role == Role::Image && says_qr() {
                self.verdicts[at] = Some(Rule::QrCode);
            }
            if !self.goes(at) || line.role != Role::Words || line.images().next().is_some() || !speaks_of_code(line) {
                continue;
            }
            let image = |step, other_way| {
                self.beside(at, step)
                    .filter(|&other| self.lines[other].role == Role::Image && !mentions(line.text(), other_way))
            };
            // With an image on both sides, the one above is more likely the article's last.
            let code = image(1, "上方 上面 上图 ↑ ▲ 👆 above").or_else(|| image(-1, "下方 下面 下图 ↓ ▼ 👇 below"));
            if let Some(code) = code.filter(|&code| self.lines[code].could_be_qr() || self.scene.repeats[code] > 0) {
                self.verdicts[code] = Some(Rule::QrCode);
            }
        }
    }

    /// Repeated images that stand before or after all the article's own matter, and images among the links that go.
    fn banners(&mut self) {
        let (scene, count) = (self.scene, self.lines.len());
        let is_banner = |at: usize| self.lines[at].role == Role::Image && scene.repeats[at] >= BANNER_REPEATS;
        let is_frame = |at: &usize| {
            let line = &self.lines[*at];
            let is_credit =
                || line.is_text() && line.chars <= 60 && scene.is_at_edge(*at) && guards::is_credit(line.text());
            self.goes(*at)
                || scene.repeats[*at] >= BANNER_REPEATS
                || matches!(line.role, Role::Ornament | Role::Link)
                || is_credit()
        };
        let (start, end) =
            ((0..count).take_while(is_frame).count(), count - (0..count).rev().take_while(is_frame).count());
        for at in (0..count).filter(|&at| self.lines[at].role == Role::Image && start < end) {
            let texts = [-1, 1].map(|steps| scene.text_beside(at, steps));
            // A picture that a line which stays tells the reader to scan stays with it.
            let is_spoken_of = || {
                [-1, 1]
                    .into_iter()
                    .filter_map(|step| self.beside(at, step))
                    .any(|other| !self.goes(other) && speaks_of_code(&self.lines[other]))
            };
            let is_after_promotion =
                texts[0].is_some_and(|text| self.goes(text)) && texts[1].is_none_or(|text| self.goes(text));
            let is_strip = self.lines[at].images().all(|image| image.ratio.is_some_and(|ratio| ratio < 0.25));
            if is_banner(at) && (at < start || at >= end || is_after_promotion) && !is_spoken_of() {
                self.verdicts[at].get_or_insert(Rule::Repeated);
            } else if is_after_promotion
                && at >= scene.foot.max(start)
                && (self.lines[at].leads_to_wechat() || (is_strip && texts[1].is_some()))
            {
                self.verdicts[at].get_or_insert(Rule::Footer);
            }
        }
    }

    /// Rules, arrows and end marks that are left at either end of the body, or between lines that go.
    fn decoration(&mut self) {
        let is_end_mark = |line: &Line<'_>| {
            let word = || line.text().chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase();
            line.role == Role::Words && line.chars <= 20 && ["end", "theend", "完", "全文完"].contains(&word().as_str())
        };
        if self.verdicts.iter().all(Option::is_none) {
            return;
        }
        let places: Vec<usize> = (0..self.lines.len()).collect();
        let is_left_over: Vec<bool> = places
            .iter()
            .map(|&at| {
                self.goes(at)
                    || self.lines[at].role == Role::Ornament
                    || (at >= self.scene.foot && is_end_mark(&self.lines[at]))
            })
            .collect();
        for stretch in places.chunk_by(|&a, &b| is_left_over[a] && is_left_over[b]) {
            let (Some(&first), Some(&last)) =
                (stretch.iter().find(|&&at| self.goes(at)), stretch.iter().rfind(|&&at| self.goes(at)))
            else {
                continue;
            };
            let is_at_end = stretch[0] == 0 || stretch.last() == places.last();
            for &at in stretch {
                let points_on = at == last + 1 && mentions(self.lines[at].text(), "↓ ▼ 👇 ⬇");
                if is_at_end || (first..last).contains(&at) || points_on {
                    self.verdicts[at].get_or_insert(Rule::Decoration);
                }
            }
        }
    }
}
