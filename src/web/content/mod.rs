//! The main content of a general page. It is cut into [`passages`], a model rates each by its [`features`], the
//! [`verdicts`] keep sections whole, and what is left of the tree is read as any HTML is.

pub mod clues;
pub mod features;
pub mod passages;
mod pruning;
pub mod verdicts;

use std::borrow::Cow;

use url::Url;

use self::clues::Clues;
use self::features::{Scene, names_of, words_of};
use self::passages::Layout;
use self::pruning::Changes;
use super::WebPage;
use crate::document::html::{self, Standard};
use crate::document::{Block, Format};
use crate::failure::Result;
use crate::model::{Features, Model, Wording};
use crate::text::{decode, non_empty};

static MODEL: Model = Model::new(include_bytes!("weights.bin"));
/// Scores a block's tag, classes and id.
static NAMES: Wording = Wording(include_bytes!("names.bin"));

#[derive(Debug, Clone, Default)]
pub struct MainContent {
    pub title: String,
    pub site_name: Option<String>,
    pub author: Option<String>,
    pub lang: Option<String>,
    pub charset: String,
    pub blocks: Vec<Block>,
    /// The text of what is no HTML, in place of blocks.
    pub verbatim: Option<String>,
    /// How many characters of the page's text are not in it, the title aside.
    pub chars_left_out: usize,
    /// The page has scripts and next to no text.
    pub needs_browser: bool,
    /// The anchor that was asked for is on the page, and the content starts there.
    pub is_anchored: bool,
}

impl MainContent {
    pub fn text(&self, format: Format) -> Cow<'_, str> {
        self.verbatim.as_deref().map_or_else(|| format.write(&self.blocks).into(), Cow::from)
    }
}

/// Which part of a page is wanted.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    /// With its navigation and all else.
    pub is_whole: bool,
    /// The id of the element to start at.
    pub anchor: Option<&'a str>,
}

pub fn extract(bytes: &[u8], url: Option<&Url>, content_type: Option<&str>, scope: Scope<'_>) -> Result<MainContent> {
    if content_type.is_some_and(|kind| !kind.to_ascii_lowercase().contains("html")) {
        let (text, encoding) = decode(bytes, content_type);
        return Ok(MainContent {
            charset: encoding.name().to_lowercase(),
            verbatim: Some(text.into_owned()),
            ..MainContent::default()
        });
    }
    let mut page = WebPage::parse(bytes, url, content_type)?;
    let (clues, layout) = (Clues::of(&page.dom), Layout::of(page.dom.root_element(), scope.anchor));
    let (passages, shown) = (&layout.passages, verdicts::visible(&layout));
    let mut kept = if scope.is_whole { shown.clone() } else { chosen(&layout, &clues) };
    let headings = || (0..passages.len()).filter(|&at| matches!(layout.tag_of(at), "h1" | "h2"));
    let title = clues.own_title(headings().map(|at| passages[at].text.as_str()));
    let start = layout.anchored.unwrap_or(0).min(passages.len());
    if layout.anchored.is_some() {
        // What the link points at is wanted, whatever the model makes of it.
        if kept[start..].iter().take(3).all(|kept| !kept) {
            kept.clone_from(&shown);
        }
        kept[..start].fill(false);
        kept.iter_mut().zip(&shown).skip(start).take(1).for_each(|(kept, shown)| *kept = *shown);
    }
    // The result has the title by itself.
    let title_at =
        headings().find(|&at| passages[at].text == title).filter(|_| !scope.is_whole && layout.anchored.is_none());
    title_at.filter(|_| kept.iter().filter(|kept| **kept).count() > 1).inspect(|&at| kept[at] = false);
    let left_out = (start..passages.len()).filter(|&at| shown[at] && !kept[at] && Some(at) != title_at);
    let content = MainContent {
        chars_left_out: left_out.map(|at| passages[at].text.chars().count()).sum(),
        needs_browser: clues.has_scripts && needs_scripts(&layout),
        is_anchored: layout.anchored.is_some(),
        lang: non_empty(page.lang()),
        ..MainContent::default()
    };
    Changes::of(&layout, &kept).apply(&mut page.dom);
    let blocks = html::read(page.dom.root_element(), page.base.as_ref(), &Standard::in_language_of(&title));
    Ok(MainContent {
        title,
        site_name: clues.site_name,
        author: clues.author,
        charset: page.charset,
        blocks,
        ..content
    })
}

/// A short plea to turn scripts on is no text of the page's.
fn needs_scripts(layout: &Layout<'_>) -> bool {
    let own = layout.passages.iter().filter(|passage| passage.text.len() > 300 || !passage.text.contains("JavaScript"));
    own.map(|passage| passage.text.len()).sum::<usize>() < 40
}

fn chosen(layout: &Layout<'_>, clues: &Clues) -> Vec<bool> {
    let words = layout.passages.iter().map(|passage| MODEL.wording.weigh(|visit| words_of(passage, visit)));
    let names = layout.holders.iter().map(|holder| NAMES.weigh(|visit| names_of(holder.element, visit)));
    let scene = Scene::new(layout, clues, words.collect(), names.collect());
    let (mut features, mut ratings) = (Features::default(), vec![0.0; layout.passages.len()]);
    for at in scene.rated() {
        features.0.clear();
        scene.describe(at, &mut features);
        ratings[at] = MODEL.trees.probability(&features.0);
    }
    verdicts::judge(&scene, &ratings)
}
