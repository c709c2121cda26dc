//! Weighs each line's role against its place. The order matters: later rules build on earlier removals.

use std::ops::Range;

use super::Rule;
use super::lines::{Line, Role};
use super::phrases::Wording;

/// The head ends once this much of the article's own text has passed.
const HEAD_CHARS: usize = 60;
/// The footer reaches back over this much text that is neither promotion nor credit.
const FOOTER_CHARS: usize = 420;
/// Lines between two prompts are swept only after this much article: a short post may lie wholly between two.
const ARTICLE_CHARS: usize = 200;
/// An account's description of itself is long, so it is looked for among this many lines.
const LAST_LINES: usize = 24;
/// Neither zone is longer, however little its lines count.
const MAX_ZONE_LINES: usize = 200;
const SLOGAN_CHARS: usize = 30;
const MAX_SWEPT_CHARS: usize = 90;

struct Judge<'a> {
    lines: &'a [Line<'a>],
    verdicts: Vec<Option<Rule>>,
    head: usize,
    footer: usize,
    /// Where the article has gone on long enough for what follows a prompt to be footer too.
    established: usize,
}

pub fn judge(lines: &[Line<'_>]) -> Vec<Option<Rule>> {
    let head = lines_within(HEAD_CHARS, lines.iter());
    let footer = lines.len() - lines_within(FOOTER_CHARS, lines.iter().rev());
    let established = lines_within(ARTICLE_CHARS, lines.iter()) + 1;
    let mut judge = Judge { lines, verdicts: vec![None; lines.len()], head, footer, established };
    judge.marked_lines();
    judge.related_links();
    judge.about_us();
    judge.sweep_footer();
    judge.qr_codes();
    judge.decoration();
    judge.spare_lone_card();
    judge.verdicts
}

/// How many lines pass before the article's own text exceeds `chars`.
fn lines_within<'a>(chars: usize, lines: impl Iterator<Item = &'a Line<'a>>) -> usize {
    let left_after = |left: &mut usize, line| {
        *left = left.checked_sub(own_chars(line))?;
        Some(())
    };
    lines.take(MAX_ZONE_LINES).scan(chars, left_after).count()
}

/// How much a line counts as the article's own.
fn own_chars(line: &Line<'_>) -> usize {
    match line.role {
        Role::Prose => line.chars,
        Role::Protected => 60,
        Role::Words if line.wording() == Wording::Ordinary => line.chars,
        Role::Image { .. } => 20,
        _ => 0,
    }
}

impl Judge<'_> {
    fn remove(&mut self, range: Range<usize>, rule: Rule) {
        self.verdicts[range].iter_mut().for_each(|verdict| _ = verdict.get_or_insert(rule));
    }

    /// Removes a stretch of footer, but for any picture in it that could be a photograph.
    fn sweep(&mut self, range: Range<usize>) {
        for at in range {
            if !matches!(self.lines[at].role, Role::Image { links_to_article: false, is_strip: false, .. }) {
                self.remove(at..at + 1, Rule::Footer);
            }
        }
    }

    fn is_removed(&self, at: usize) -> bool {
        self.verdicts.get(at).is_some_and(Option::is_some)
    }

    fn at_edge(&self, at: usize) -> bool {
        at < self.head || at >= self.footer
    }

    fn marked_lines(&mut self) {
        for (at, line) in self.lines.iter().enumerate() {
            let could_follow = || (3..=80).contains(&line.chars) && line.mentions(&["注", "ollow"]);
            self.verdicts[at] = match line.role {
                Role::Advert => Some(Rule::Advert),
                Role::Patterned => Some(Rule::Pattern),
                Role::OwnCard => Some(Rule::OwnCard),
                Role::Words | Role::Link { internal: true }
                    if self.at_edge(at) && matches!(line.wording(), Wording::FollowUs | Wording::Prompt) =>
                {
                    Some(Rule::Prompt)
                }
                Role::Words if could_follow() && line.wording() == Wording::FollowUs => Some(Rule::Prompt),
                _ => None,
            };
        }
    }

    /// A "past articles" heading goes with the titles under it.
    fn related_links(&mut self) {
        let mut at = 0;
        while at < self.lines.len() {
            let line = &self.lines[at];
            let before_links =
                || self.lines[at + 1..].iter().take(3).any(|next| matches!(next.role, Role::Link { .. }));
            let is_heading = line.chars <= 30
                && (self.at_edge(at) || before_links())
                && matches!(line.wording(), Wording::PastArticles | Wording::SeeAlso);
            at = if is_heading { self.link_section(at) } else { at + 1 };
        }
    }

    /// Removes the section under `heading`, if it is one, and returns where it ends.
    fn link_section(&mut self, heading: usize) -> usize {
        let is_past = self.lines[heading].wording() == Wording::PastArticles;
        let (mut end, mut labels, mut links) = (heading + 1, 0, 0);
        for (at, line) in self.lines.iter().enumerate().skip(heading + 1) {
            match line.role {
                Role::Link { internal } if (internal || is_past) && line.wording() != Wording::Credit => {
                    (end, labels, links) = (at + 1, 0, links + 1)
                }
                Role::Image { links_to_article: true, .. } => (end, labels, links) = (at + 1, 0, links + 1),
                Role::Ornament | Role::Image { .. } if at < end + 3 => {}
                // Long lists have labels between their groups of links.
                Role::Words if line.chars <= 16 && labels == 0 && line.wording() == Wording::Ordinary => labels += 1,
                _ => break,
            }
        }
        let in_footer = heading >= self.footer && heading >= self.established;
        let heads_nothing = self.lines[heading + 1..]
            .iter()
            .find(|line| !matches!(line.role, Role::Ornament | Role::Image { .. }))
            .is_none_or(|next| next.wording() != Wording::Ordinary && next.wording() != Wording::Credit);
        // An article that is nothing but such a list is an index, and the list is its content.
        let mut around =
            self.lines[..heading].iter().take(MAX_ZONE_LINES).chain(self.lines[end..].iter().take(MAX_ZONE_LINES));
        let has_other_content = around.any(|line| own_chars(line) > 0);
        if has_other_content && ((links > 0 && (is_past || self.at_edge(heading))) || (in_footer && heads_nothing)) {
            self.remove(heading..end, Rule::RelatedLinks);
        }
        end
    }

    /// An "about us" heading in the footer goes with its text, if that leads up to a prompt or an offer.
    fn about_us(&mut self) {
        for heading in
            self.lines.len().saturating_sub(LAST_LINES).min(self.footer).max(self.established)..self.lines.len()
        {
            if self.lines[heading].wording() != Wording::AboutUs && !self.introduces_promoted_name(heading) {
                continue;
            }
            let section = self.lines[heading + 1..].iter().take(16).take_while(|line| {
                !matches!(line.role, Role::Protected | Role::Prose) && line.wording() != Wording::Credit
            });
            let calls = |&(offset, line): &(usize, &Line<'_>)| {
                self.is_removed(heading + 1 + offset)
                    || line.wording() == Wording::Pointer
                    || line.role == Role::Link { internal: true }
            };
            if let Some((offset, _)) = section.enumerate().filter(calls).last() {
                self.sweep(heading..heading + offset + 2);
            }
        }
    }

    /// "About X", then a text that starts with X, then a prompt that names X.
    fn introduces_promoted_name(&self, heading: usize) -> bool {
        let text = self.lines[heading].text();
        let Some(name) = ["关于", "關於", "About "]
            .iter()
            .find_map(|about| text.strip_prefix(about))
            .map(str::trim)
            .filter(|name| (2..=20).contains(&name.chars().count()))
        else {
            return false;
        };
        let mut after = heading + 1..self.lines.len();
        after.find(|&at| self.lines[at].role == Role::Words).is_some_and(|at| self.lines[at].text().starts_with(name))
            && after.any(|at| self.is_removed(at) && self.lines[at].mentions(&[name]))
    }

    /// Slogans, pointers and arrows that stand between two pieces of promotion in the footer belong to it.
    fn sweep_footer(&mut self) {
        let start = self.footer.max(self.established);
        let mut opened: Option<usize> = None;
        for at in start..self.lines.len() {
            let wording = self.lines[at].wording();
            if self.is_removed(at) || (wording == Wording::Pointer && opened.is_some()) {
                match opened.filter(|&from| self.is_filler(from..at)) {
                    Some(from) => self.sweep(from..at + 1),
                    None if !self.is_removed(at) => continue,
                    None => {}
                }
                opened = Some(at + 1);
            } else if wording == Wording::EndMark {
                opened = Some(at);
            }
        }
    }

    fn is_filler(&self, range: Range<usize>) -> bool {
        let lines = &self.lines[range];
        let is_slogan = |line: &Line<'_>| {
            line.chars <= SLOGAN_CHARS
                && line.wording() != Wording::Credit
                && !line.mentions(&["时间", "地点", "地址", "电话", "日期", "提取码", "密码", "http"])
        };
        lines.len() <= 10
            && lines.iter().all(|line| {
                matches!(line.role, Role::Ornament | Role::Image { .. } | Role::Link { internal: true })
                    || (line.role == Role::Words && is_slogan(line))
            })
            && lines.iter().filter(|line| line.role == Role::Words).map(|line| line.chars).sum::<usize>()
                <= MAX_SWEPT_CHARS
            && lines.iter().filter(|line| matches!(line.role, Role::Image { .. })).count() <= 3
    }

    /// The squarish image beside a removed prompt that speaks of scanning it.
    fn qr_codes(&mut self) {
        for (at, line) in self.lines.iter().enumerate() {
            if matches!(line.role, Role::Image { says_qr: true, .. }) && self.lines.len() == 1 {
                self.remove(at..at + 1, Rule::QrCode);
            }
            let speaks_of_code =
                || line.mentions(&["二维码", "二維碼", "扫码", "掃碼", "扫一扫", "长按", "長按", "QR"]);
            if !self.is_removed(at) || !speaks_of_code() || line.has_image() {
                continue;
            }
            let not_ornament = |&other: &usize| self.lines[other].role != Role::Ornament;
            let above = (0..at)
                .rev()
                .take(3)
                .find(not_ornament)
                .filter(|_| !line.mentions(&["下方", "下面", "下图", "↓", "▼", "👇", "below"]));
            let below = (at + 1..self.lines.len())
                .take(3)
                .find(not_ornament)
                .filter(|_| !line.mentions(&["上方", "上面", "上图", "↑", "▲", "👆", "above"]));
            let is_code = |&other: &usize| matches!(self.lines[other].role, Role::Image { could_be_qr: true, .. });
            let image_below = below.filter(|&other| matches!(self.lines[other].role, Role::Image { .. }));
            // With an image on both sides, the one above is more likely the article's last.
            if let Some(code) = image_below.or(above).filter(is_code) {
                self.remove(code..code + 1, Rule::QrCode);
            }
        }
    }

    /// Rules, arrows and end marks that are left at either end of the body, beside something removed.
    fn decoration(&mut self) {
        let is_left_over = |judge: &Self, at: usize| {
            judge.is_removed(at)
                || judge.lines[at].role == Role::Ornament
                || (judge.at_edge(at) && judge.lines[at].wording() == Wording::EndMark)
        };
        let count = self.lines.len();
        let leading = (0..count).take_while(|&at| is_left_over(self, at)).count();
        let trailing = (0..count).rev().take_while(|&at| is_left_over(self, at)).count();
        for range in [0..leading, count - trailing..count] {
            if range.clone().any(|at| self.is_removed(at)) {
                self.remove(range, Rule::Decoration);
            }
        }
        for at in 1..count {
            if self.lines[at].role == Role::Ornament
                && self.is_removed(at - 1)
                && self.lines[at].mentions(&["↓", "▼", "👇", "⬇"])
            {
                self.remove(at..at + 1, Rule::Decoration);
            }
        }
    }

    /// Some posts are nothing but an account's card.
    fn spare_lone_card(&mut self) {
        if self.lines.iter().all(|line| line.role == Role::OwnCard) {
            self.verdicts.fill(None);
        }
    }
}
