//! The body as a row of lines, and the removal of some of them.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::{Removal, Rule};
use crate::document::{Block, CardKind, Content, Image, Inline, Marks, text_of};
use crate::text::{is_letter_or_digit, non_empty};
use crate::wechat::Facts;

const HEAD_LINES: usize = 16;
/// The head and the foot end once this much text that is no link has passed.
const HEAD_CHARS: usize = 200;
const FOOT_CHARS: usize = 750;
const FOOT_LINES: usize = 250;
const PROMOTION_DISCOUNT: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// Code, a formula, a video: never removed, and proof of content.
    Protected,
    Advert,
    OwnCard,
    /// Another account's card, a poll, a mini program.
    OtherCard,
    Image,
    /// A rule, or signs with no word among them.
    Ornament,
    /// Mostly a link to WeChat.
    Link,
    Words,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Setting {
    Plain,
    Centered,
    Heading,
    Item,
    Quote,
    Table,
}

pub struct Line<'a> {
    pub role: Role,
    pub setting: Setting,
    pub chars: usize,
    /// How many of them are links.
    pub linked: usize,
    /// A break stands before it, not a new block.
    pub continues: bool,
    inlines: Cow<'a, [Inline]>,
    /// Of several runs; made on demand, since the words of most lines do not matter.
    joined: OnceCell<String>,
}

impl<'a> Line<'a> {
    fn new(role: Role, setting: Setting, inlines: Cow<'a, [Inline]>) -> Self {
        let (mut chars, mut linked) = (0, 0);
        for inline in inlines.iter() {
            let count = inline.as_str().chars().count();
            (chars, linked) = (chars + count, linked + if inline.link.is_some() { count } else { 0 });
        }
        Self { role, setting, chars, linked, continues: false, inlines, joined: OnceCell::new() }
    }

    fn of_runs(setting: Setting, inlines: Cow<'a, [Inline]>) -> Self {
        let mut line = Self::new(Role::Words, setting, inlines);
        let is_mostly_link =
            line.linked * 2 >= line.chars || (line.inlines[0].link.is_some() && line.chars - line.linked <= 30);
        let is_code = |inline: &Inline| matches!(inline.content, Content::Code(_) | Content::Math(_));
        line.role = if line.inlines.iter().any(is_code) {
            Role::Protected
        } else if !line.inlines.iter().any(|inline| inline.as_str().chars().any(is_letter_or_digit)) {
            if line.images().next().is_some() { Role::Image } else { Role::Ornament }
        } else if is_mostly_link && line.leads_to_wechat() {
            Role::Link
        } else {
            Role::Words
        };
        line
    }

    pub fn text(&self) -> &str {
        if let [only] = &self.inlines[..] { only.as_str() } else { self.joined.get_or_init(|| text_of(&self.inlines)) }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.role, Role::Words | Role::Link)
    }

    /// How much of the article's own matter it may be.
    pub fn own_chars(&self) -> usize {
        match self.role {
            Role::Protected => self.chars.max(60),
            Role::Words => self.chars - self.linked,
            _ => 0,
        }
    }

    pub fn images(&self) -> impl Iterator<Item = &Image> {
        self.inlines.iter().filter_map(Inline::image)
    }

    pub fn could_be_qr(&self) -> bool {
        could_be_qr(&self.inlines)
    }

    pub fn is_bold(&self) -> bool {
        self.inlines.iter().all(|inline| inline.marks.has(Marks::BOLD))
    }

    pub fn leads_to_wechat(&self) -> bool {
        let host = |link: &'_ str| link.split_once("//").is_some_and(|(_, rest)| rest.starts_with("mp.weixin.qq.com/"));
        self.inlines.iter().any(|inline| inline.link.as_deref().is_some_and(host))
    }

    pub fn removal(&self, rule: Rule) -> Removal {
        let addresses = self
            .inlines
            .iter()
            .flat_map(|inline| [inline.image().map(|image| image.url.as_str()), inline.link.as_deref()]);
        let mut urls: Vec<String> = addresses.flatten().map(str::to_owned).collect();
        urls.dedup();
        let staying = if self.setting == Setting::Table { Vec::new() } else { remains(&self.inlines) };
        urls.retain(|url| staying.iter().filter_map(Inline::image).all(|image| image.url != *url));
        let text =
            non_empty(self.text().to_owned()).or_else(|| urls.first().cloned()).unwrap_or_else(|| "---".to_owned());
        Removal { rule, text, urls }
    }
}

fn could_be_qr(runs: &[Inline]) -> bool {
    let images = || runs.iter().filter_map(Inline::image);
    images().count() == 1 && images().all(|image| image.ratio.is_none_or(|ratio| (0.85..=1.25).contains(&ratio)))
}

/// What stays of a line that goes. Editors put a QR code or an icon into one line with its prompt, but also a photograph.
fn remains(runs: &[Inline]) -> Vec<Inline> {
    let has_words = runs.iter().any(|run| !run.as_str().trim().is_empty());
    let is_square = could_be_qr(runs) && runs.iter().filter_map(Inline::image).all(|image| image.ratio.is_some());
    runs.iter().filter(|run| has_words && !is_square && run.image().is_some() && run.link.is_none()).cloned().collect()
}

pub fn of<'a>(blocks: &'a [Block], facts: &Facts) -> Vec<Line<'a>> {
    let mut lines = Vec::with_capacity(blocks.len());
    add(blocks, None, facts, &mut lines);
    lines
}

fn add<'a>(blocks: &'a [Block], within: Option<Setting>, facts: &Facts, lines: &mut Vec<Line<'a>>) {
    for block in blocks {
        let setting = within.unwrap_or(match block {
            Block::Paragraph(_, look) if look.centered => Setting::Centered,
            Block::Heading(..) => Setting::Heading,
            _ => Setting::Plain,
        });
        match block {
            Block::Paragraph(inlines, _) | Block::Heading(_, inlines) => {
                let line = |(place, runs): (usize, &'a [Inline])| Line {
                    continues: place > 0,
                    ..Line::of_runs(setting, runs.into())
                };
                lines.extend(inlines.split(Inline::is_break).enumerate().map(line));
            }
            Block::List { items, .. } => items.iter().for_each(|item| add(item, Some(Setting::Item), facts, lines)),
            Block::Quote(inner) => add(inner, Some(Setting::Quote), facts, lines),
            Block::Card(kind, inlines) => lines.push(Line::new(card_role(kind, facts), setting, inlines.into())),
            Block::Rule => lines.push(Line::new(Role::Ornament, setting, Cow::default())),
            Block::Table(rows) if is_layout(rows) => {
                let cells: Vec<Vec<Inline>> = rows.iter().flatten().filter(|cell| !cell.is_empty()).cloned().collect();
                lines.push(Line::of_runs(Setting::Table, cells.join(&Inline::new(Content::Break)).into()));
            }
            Block::Table(_) | Block::Code { .. } | Block::Math(_) => {
                lines.push(Line::new(Role::Protected, setting, Cow::default()))
            }
        }
    }
}

/// A table that may only arrange a few things, or links, and hold no data.
fn is_layout(rows: &[Vec<Vec<Inline>>]) -> bool {
    let filled = || rows.iter().flatten().filter(|cell| !cell.is_empty());
    let is_plain = |cell: &&Vec<Inline>| cell.iter().all(|inline| inline.link.is_none() && inline.image().is_none());
    let (cells, plain) = (filled().count(), filled().filter(is_plain).count());
    (1..=200).contains(&cells) && (plain * 2 <= cells || rows.len() == 1 || cells <= 3)
}

/// Where the head ends, and where the foot begins. Between them only the unmistakable goes. Long promotion would fill
/// them, so lines that seem to be some take up less room.
pub fn edges(lines: &[Line<'_>], mut seems_promotion: impl FnMut(usize) -> bool) -> (usize, usize) {
    fn within(sizes: impl Iterator<Item = usize>, chars: usize) -> usize {
        sizes.scan(0, |passed, size| (std::mem::replace(passed, *passed + size) <= chars).then_some(())).count()
    }
    let mut size = |at: usize| lines[at].own_chars() / if seems_promotion(at) { PROMOTION_DISCOUNT } else { 1 };
    (
        within((0..lines.len()).take(HEAD_LINES).map(&mut size), HEAD_CHARS),
        lines.len() - within((0..lines.len()).rev().take(FOOT_LINES).map(size), FOOT_CHARS),
    )
}

/// Drops the lines for which `goes` says so. It must meet the lines in the order in which [`of`] lists them.
pub fn remove(blocks: &mut Vec<Block>, goes: &mut impl Iterator<Item = bool>) {
    blocks.retain_mut(|block| match block {
        Block::Paragraph(inlines, _) | Block::Heading(_, inlines) => {
            let count = inlines.split(Inline::is_break).count();
            let gone: Vec<usize> =
                goes.take(count).enumerate().filter_map(|(place, goes)| goes.then_some(place)).collect();
            if !gone.is_empty() {
                let left = |(place, line): (usize, &[Inline])| {
                    if gone.binary_search(&place).is_ok() { remains(line) } else { line.to_vec() }
                };
                let kept: Vec<Vec<Inline>> =
                    inlines.split(Inline::is_break).enumerate().map(left).filter(|line| !line.is_empty()).collect();
                *inlines = kept.join(&Inline::new(Content::Break));
            }
            !inlines.is_empty()
        }
        Block::List { items, .. } => {
            items.iter_mut().for_each(|item| remove(item, goes));
            items.retain(|item| !item.is_empty());
            !items.is_empty()
        }
        Block::Quote(inner) => {
            remove(inner, goes);
            !inner.is_empty()
        }
        _ => goes.next() != Some(true),
    });
}

fn card_role(kind: &CardKind, facts: &Facts) -> Role {
    match kind {
        CardKind::Advert => Role::Advert,
        CardKind::Media => Role::Protected,
        CardKind::Account { id, name } if facts.biz.as_ref() == Some(id) || facts.account.as_ref() == Some(name) => {
            Role::OwnCard
        }
        CardKind::Account { .. } | CardKind::Other => Role::OtherCard,
    }
}
