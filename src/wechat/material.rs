//! The few pieces of a page that make a post's body, as the page had them. They are kept, so that a body can be made again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use url::Url;

use super::copies::{self, Places};
use super::images;
use super::markup::WeChat;
use super::media::{self, Clip, Medium};
use crate::document::html::{self, attribute, web_address};
use crate::document::{Block, CardKind, Content, Inline, card_line, typed_lists};
use crate::failure::Result;
use crate::{secrets, selector};

/// The element at which a paid article's free part ends. A bought copy has the paid flag, but not this.
const PAYWALL: &str = "mp-pay-preview-filter";

/// Stored in users' folders: a variant may be added, but none may change its name or meaning.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    /// An article's body.
    Markup(String),
    /// One element of the page, with its own tags.
    Element(String),
    /// Text with real newlines and a few links.
    Caption(String),
    Quote(Box<Part>),
    Picture(String),
    Player {
        medium: Medium,
        id: Option<String>,
    },
    Origin {
        account: String,
        url: String,
    },
    Paywall,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// What relative links start from, and cards point to.
    pub url: Option<Url>,
    pub parts: Vec<Part>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clips: Vec<Clip>,
    /// The files of the pictures that came with a saved page and have no address.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub copies: BTreeMap<String, String>,
}

/// A body in the making.
#[derive(Default)]
pub struct Body {
    pub material: Material,
    pub blocks: Vec<Block>,
    pub has_paywall: bool,
    pub places: Places,
}

impl Body {
    pub fn at(url: Option<&Url>) -> Self {
        Self { material: Material { url: url.cloned(), ..Material::default() }, ..Self::default() }
    }

    pub fn of(mut material: Material) -> Result<Self> {
        let parts = std::mem::take(&mut material.parts);
        let mut body = Self { material, ..Self::default() };
        parts.into_iter().try_for_each(|part| body.add(part).map(drop))?;
        Ok(body)
    }

    /// Tells whether the part shows anything.
    pub fn add(&mut self, part: Part) -> Result<bool> {
        let blocks = self.blocks_of(&part)?;
        Ok(self.push(part, blocks))
    }

    /// Adds the element that `rest_of_page` starts with, and tells whether the page closes it.
    pub fn add_element(&mut self, rest_of_page: &str) -> Result<bool> {
        let (dom, length) = html::parse_element(rest_of_page)?;
        let blocks = self.read(&dom, true);
        self.push(Part::Element(rest_of_page[..length.unwrap_or(rest_of_page.len())].to_owned()), blocks);
        Ok(length.is_some())
    }

    /// Makes a quotation of the one part so far.
    pub fn quote(&mut self) {
        if let Some(part) = self.material.parts.pop() {
            let blocks = std::mem::take(&mut self.blocks);
            self.push(Part::Quote(Box::new(part)), vec![Block::Quote(blocks)]);
        }
    }

    pub fn prepend(&mut self, other: Self) {
        self.material.parts.splice(0..0, other.material.parts);
        self.blocks.splice(0..0, other.blocks);
        self.places.extend(other.places);
    }

    fn push(&mut self, part: Part, blocks: Vec<Block>) -> bool {
        let shows = !blocks.is_empty();
        self.material.parts.extend(shows.then_some(part));
        self.blocks.extend(blocks);
        shows
    }

    fn read(&mut self, dom: &scraper::Html, is_element: bool) -> Vec<Block> {
        self.has_paywall |= dom.tree.values().any(|node| node.as_element().is_some_and(|tag| tag.name() == PAYWALL));
        let body = dom.select(selector!("body")).next().unwrap_or(dom.root_element());
        let root =
            body.child_elements().next().filter(|first| is_element || attribute(*first, "id") == Some("js_content"));
        self.in_dialect(|dialect, url| dialect.read(root.unwrap_or(body), url))
    }

    fn in_dialect(&mut self, read: impl FnOnce(&WeChat<'_>, Option<&Url>) -> Vec<Block>) -> Vec<Block> {
        let dialect = WeChat { clips: &self.material.clips, places: std::mem::take(&mut self.places).into() };
        let blocks = read(&dialect, self.material.url.as_ref());
        self.places = dialect.places.into_inner();
        blocks
    }

    fn blocks_of(&mut self, part: &Part) -> Result<Vec<Block>> {
        let url = self.material.url.as_ref();
        Ok(match part {
            Part::Markup(markup) => self.read(&html::parse(markup)?, false),
            Part::Element(markup) => self.read(&html::parse_element(markup)?.0, true),
            Part::Caption(text) => {
                let dom = html::parse(&caption_markup(text))?;
                self.in_dialect(|dialect, url| {
                    typed_lists::join(html::read_as_tagged(dom.root_element(), url, dialect))
                })
            }
            Part::Quote(part) => vec![Block::Quote(self.blocks_of(part)?)],
            Part::Picture(address) => {
                let url =
                    if copies::is_stand_in(address) { Url::parse(address).ok() } else { web_address(address, None) };
                let image = url.map(|url| Inline::new(Content::Image(images::at(url))));
                // As media it is the post itself, and the filter never takes it for a QR code.
                image.map(|image| Block::Card(CardKind::Media, vec![image])).into_iter().collect()
            }
            Part::Player { medium, id } => {
                let bare = Clip { id: id.clone().unwrap_or_default(), ..Clip::default() };
                vec![media::card(
                    *medium,
                    self.material.clips.iter().find(|clip| clip.id == bare.id).unwrap_or(&bare),
                    url,
                )]
            }
            Part::Origin { account, url } => {
                vec![Block::Card(CardKind::Other, card_line("转载自", account, Some(url)))]
            }
            Part::Paywall => {
                vec![Block::Card(CardKind::Other, card_line("付费内容", "试读到此结束", url.map(Url::as_str)))]
            }
        })
    }
}

impl Material {
    /// What may be stored.
    pub fn without_secrets(mut self) -> Self {
        self.rewrite(secrets::out_of_markup);
        Self { url: self.url.map(secrets::without_secrets), ..self }
    }

    pub fn rewrite(&mut self, change: impl Fn(&str) -> String) {
        for mut part in &mut self.parts {
            while let Part::Quote(inner) = part {
                part = inner;
            }
            if let Part::Markup(text) | Part::Element(text) | Part::Caption(text) | Part::Picture(text) = part {
                *text = change(text);
            }
        }
    }
}

/// A `<` that starts none of the tags that WeChat puts into captions is the author's own.
fn caption_markup(text: &str) -> String {
    const TAGS: [&str; 11] = ["a ", "a>", "/a>", "br>", "br/", "br /", "img ", "span ", "/span>", "mp-", "/mp-"];
    let mut parts = text.split('<');
    let mut markup = format!("<div style='white-space:pre-line'>{}", parts.next().unwrap_or_default());
    for part in parts {
        let is_tag = TAGS.iter().any(|tag| part.starts_with(tag))
            && part.contains('>')
            && (!part.starts_with("a ") || part.contains('='));
        markup.extend([if is_tag { "<" } else { "&lt;" }, part]);
    }
    markup
}
