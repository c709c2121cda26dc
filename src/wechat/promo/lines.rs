//! The body as a row of lines, each with a role, and the removal of some of them.

use super::phrases::{self, Wording};
use super::{Filter, Owner, Removal, Rule};
use crate::document::{Block, CardKind, Content, Inline, text_of};
use crate::text::is_letter_or_digit;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// Code, a table, a quotation, a formula, a video: never removed, and proof of content.
    Protected,
    Advert,
    /// Matches one of the deployment's patterns.
    Patterned,
    OwnCard,
    /// Another account's card, a poll, a mini program.
    OtherCard,
    Image {
        could_be_qr: bool,
        says_qr: bool,
        links_to_article: bool,
        is_strip: bool,
    },
    /// Mostly a link; `internal` if to WeChat.
    Link {
        internal: bool,
    },
    /// A rule, or signs with no word among them.
    Ornament,
    /// Too long for any rule.
    Prose,
    Words,
}

pub struct Line<'a> {
    pub role: Role,
    pub chars: usize,
    inlines: &'a [Inline],
    wording: std::cell::OnceCell<Wording>,
}

impl<'a> Line<'a> {
    fn new(role: Role, inlines: &'a [Inline]) -> Self {
        Self {
            role,
            chars: inlines.iter().map(|inline| inline.as_str().chars().count()).sum(),
            inlines,
            wording: std::cell::OnceCell::new(),
        }
    }

    pub fn text(&self) -> String {
        text_of(self.inlines)
    }

    /// Read on demand: most lines stand where their words do not matter.
    pub fn wording(&self) -> Wording {
        *self.wording.get_or_init(|| {
            if matches!(self.role, Role::Words | Role::Link { .. }) {
                phrases::read(&self.text())
            } else {
                Wording::Ordinary
            }
        })
    }

    /// A quick test that rules out most lines before their words are read.
    pub fn mentions(&self, words: &[&str]) -> bool {
        self.inlines.iter().any(|inline| words.iter().any(|word| inline.as_str().contains(word)))
    }

    pub fn has_image(&self) -> bool {
        self.inlines.iter().any(|inline| inline.image().is_some())
    }

    pub fn removal(&self, rule: Rule) -> Removal {
        let addresses = self
            .inlines
            .iter()
            .flat_map(|inline| [inline.image().map(|image| image.url.as_str()), inline.link.as_deref()]);
        let mut urls: Vec<String> = addresses.flatten().map(str::to_owned).collect();
        urls.dedup();
        let text =
            crate::text::non_empty(self.text()).or_else(|| urls.first().cloned()).unwrap_or_else(|| "---".to_owned());
        Removal { rule, text, urls }
    }
}

pub fn of<'a>(blocks: &'a [Block], filter: &Filter, owner: Owner<'_>) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    for block in blocks {
        match block {
            Block::Paragraph(inlines, _) | Block::Heading(_, inlines) => {
                lines.extend(inlines.split(Inline::is_break).map(|line| of_runs(line, filter)))
            }
            Block::List { items, .. } => items.iter().for_each(|item| lines.extend(of(item, filter, owner))),
            Block::Card(kind, inlines) => lines.push(Line::new(card_role(kind, owner), inlines)),
            Block::Rule => lines.push(Line::new(Role::Ornament, &[])),
            Block::Quote(_) | Block::Code { .. } | Block::Math(_) | Block::Table(_) => {
                lines.push(Line::new(Role::Protected, &[]))
            }
        }
    }
    lines
}

/// Drops the lines for which `goes` says so. It must meet the lines in the order in which [`of`] lists them.
pub fn remove(blocks: &mut Vec<Block>, goes: &mut impl Iterator<Item = bool>) {
    blocks.retain_mut(|block| match block {
        Block::Paragraph(inlines, _) | Block::Heading(_, inlines) => {
            let count = inlines.split(Inline::is_break).count();
            let gone: Vec<bool> = goes.take(count).collect();
            if gone.contains(&true) {
                let kept: Vec<&[Inline]> =
                    inlines.split(Inline::is_break).zip(gone).filter(|(_, gone)| !gone).map(|(line, _)| line).collect();
                *inlines = kept.join(&Inline::new(Content::Break));
            }
            !inlines.is_empty()
        }
        Block::List { items, .. } => {
            items.iter_mut().for_each(|item| remove(item, goes));
            items.retain(|item| !item.is_empty());
            !items.is_empty()
        }
        _ => goes.next() != Some(true),
    });
}

fn card_role(kind: &CardKind, owner: Owner<'_>) -> Role {
    match kind {
        CardKind::Advert => Role::Advert,
        CardKind::Media => Role::Protected,
        CardKind::Account { id, name } if owner.id == Some(id) || owner.name == Some(name) => Role::OwnCard,
        CardKind::Account { .. } | CardKind::Other => Role::OtherCard,
    }
}

fn of_runs<'a>(inlines: &'a [Inline], filter: &Filter) -> Line<'a> {
    let mut line = Line::new(Role::Words, inlines);
    let is_internal = |inline: &Inline| inline.link.as_deref().is_some_and(|link| link.contains("//mp.weixin.qq.com/"));
    let linked: usize =
        inlines.iter().filter(|inline| inline.link.is_some()).map(|inline| inline.as_str().chars().count()).sum();
    let images = || inlines.iter().filter_map(Inline::image);
    // Editors put a QR code into the same paragraph as its prompt, but a photograph there must stay.
    let could_be_qr =
        images().count() == 1 && images().all(|image| image.ratio.is_none_or(|ratio| (0.85..=1.25).contains(&ratio)));
    line.role = if line.chars > filter.max_chars {
        Role::Prose
    } else if inlines.iter().any(|inline| matches!(inline.content, Content::Code(_) | Content::Math(_))) {
        Role::Protected
    } else if !filter.patterns.is_empty() && line.chars > 0 && filter.patterns.matches(&line.text()) {
        Role::Patterned
    } else if images().next().is_some() && line.chars == 0 {
        let says_qr = images().all(|image| {
            image.alt.chars().count() <= 12
                && ["二维码", "二維碼", "QR code", "qrcode"].iter().any(|word| image.alt.ends_with(word))
        });
        Role::Image {
            could_be_qr,
            says_qr,
            links_to_article: inlines.iter().all(is_internal),
            is_strip: images().all(|image| image.ratio.is_some_and(|ratio| ratio < 0.25)),
        }
    } else if images().next().is_some() && !could_be_qr {
        Role::Prose
    } else if !inlines.iter().any(|inline| inline.as_str().chars().any(is_letter_or_digit) || inline.image().is_some())
    {
        Role::Ornament
    } else if linked > 0 && (linked * 5 >= line.chars * 3 || (inlines[0].link.is_some() && line.chars - linked <= 30)) {
        Role::Link { internal: inlines.iter().any(is_internal) }
    } else {
        Role::Words
    };
    line
}
