//! A page as a row of passages: what stands between two block boundaries. A passage stays or goes whole, so no sentence
//! loses a word.

use std::ops::Range;

use ego_tree::{NodeId, NodeRef};
use scraper::{ElementRef, Node};

use crate::document::html::{attribute, is_block, is_tex_script};
use crate::text::fold_hash;

/// What an element or one of its ancestors is, one bit each.
pub const SETTINGS: [&[&str]; 17] = [
    &["nav", "navigation", "menu", "menubar"],
    &["aside", "complementary"],
    &["footer", "contentinfo"],
    &["dialog", "alertdialog"],
    &["header", "banner"],
    &["main"],
    &["article"],
    &["form", "search"],
    &["li"],
    &["table"],
    &["figure"],
    &["blockquote"],
    &["details", "tabpanel"],
    &["a"],
    &["button", "label", "tab"],
    &["noscript"],
    &["strong", "b"],
];
pub const BESIDE_CONTENT: u32 = 0b1111;
pub const ASIDE: u32 = 1 << 1;
const LINK: u32 = 1 << 13;
const CONTROL: u32 = 1 << 14;
const BOLD: u32 = 1 << 16;
const ARIA_HIDDEN: u32 = 1 << SETTINGS.len();
pub const HIDDEN: u32 = ARIA_HIDDEN << 1;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Kind {
    #[default]
    Text,
    /// Images, a player or a rule, with no word.
    Picture,
    /// Code or a formula.
    Literal,
    Table,
}

#[derive(Default)]
pub struct Passage {
    /// With white space collapsed. Its length in bytes measures Chinese and English about alike.
    pub text: String,
    pub kind: Kind,
    /// The place of the block that it stands in.
    pub holder: usize,
    pub settings: u32,
    /// Bytes of its text in links, in buttons and labels, and in bold.
    pub linked: usize,
    pub in_controls: usize,
    pub bold: usize,
    pub links: usize,
    pub pictures: usize,
    /// Its places in [`Layout::nodes`].
    pub nodes: Range<usize>,
}

/// A block element. Each comes after its parent.
pub struct Holder<'a> {
    pub element: ElementRef<'a>,
    pub parent: usize,
    pub depth: usize,
    pub passages: Range<usize>,
    /// The same for blocks with the same tags and classes, from their grandparent down.
    pub path: u64,
    /// The same for blocks with the same tag and first class.
    pub own_path: u64,
    pub hides: bool,
}

#[derive(Default)]
pub struct Layout<'a> {
    pub holders: Vec<Holder<'a>>,
    pub passages: Vec<Passage>,
    /// The texts and objects of all the passages.
    pub nodes: Vec<NodeId>,
    /// What no reader sees within a line.
    pub unseen: Vec<NodeId>,
    /// Elements that a style sheet sets apart from the one before, to which they would otherwise be glued.
    pub set_apart: Vec<NodeId>,
    /// The first passage at or after the element that was looked for.
    pub anchored: Option<usize>,
    anchor: Option<&'a str>,
    open: Passage,
    has_gap: bool,
}

pub fn heading_level(name: &str) -> Option<u8> {
    if let [b'h', level @ b'1'..=b'6'] = name.as_bytes() { Some(level - b'0') } else { None }
}

fn setting_of(name: &str) -> u32 {
    SETTINGS.iter().position(|names| names.contains(&name)).map_or(0, |place| 1 << place)
}

impl<'a> Layout<'a> {
    /// `anchor` is the id or name of an element to look for.
    pub fn of(root: ElementRef<'a>, anchor: Option<&'a str>) -> Self {
        let mut layout = Self { anchor, ..Self::default() };
        layout.holders.push(Holder {
            element: root,
            parent: 0,
            depth: 0,
            passages: 0..0,
            path: 0,
            own_path: 0,
            hides: false,
        });
        layout.children(*root, 0, 0);
        layout.close(0);
        layout.holders[0].passages.end = layout.passages.len();
        layout
    }

    pub fn tag_of(&self, passage: usize) -> &'a str {
        self.holders[self.passages[passage].holder].element.value().name()
    }

    /// From a block up to the root.
    pub fn lineage(&self, holder: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(holder), |&at| (at > 0).then(|| self.holders[at].parent))
    }

    /// Whether one of the nearest blocks around a passage has this tag.
    pub fn is_within(&self, passage: usize, tag: &str) -> bool {
        self.lineage(self.passages[passage].holder)
            .take(4)
            .any(|holder| self.holders[holder].element.value().name() == tag)
    }

    /// The passage of images just above, if this one is marked as a caption.
    pub fn picture_of_caption(&self, passage: usize) -> Option<usize> {
        let picture = (passage.saturating_sub(2)..passage).rfind(|&at| self.passages[at].kind == Kind::Picture)?;
        let is_caption = |holder: &Holder<'_>| {
            let is_marked = holder.element.value().name() == "figcaption"
                || attribute(holder.element, "class").is_some_and(|classes| classes.contains("caption"));
            is_marked && holder.passages.start > picture
        };
        let is_image = |&node: &NodeId| {
            self.holders[0]
                .element
                .tree()
                .get(node)
                .and_then(ElementRef::wrap)
                .is_some_and(|one| one.value().name() == "img")
        };
        let own = &self.passages[passage];
        let fits = own.kind == Kind::Text && self.nodes[self.passages[picture].nodes.clone()].iter().any(is_image);
        (fits && self.lineage(own.holder).take(3).any(|holder| is_caption(&self.holders[holder]))).then_some(picture)
    }

    fn close(&mut self, holder: usize) {
        let start = self.nodes.len();
        let open = std::mem::replace(&mut self.open, Passage { nodes: start..start, ..Passage::default() });
        if open.nodes.start < start {
            let kind = if open.text.is_empty() && open.kind == Kind::Text { Kind::Picture } else { open.kind };
            self.passages.push(Passage { holder, kind, nodes: open.nodes.start..start, ..open });
        }
    }

    fn add(&mut self, node: NodeId, settings: u32) {
        self.open.settings =
            if self.open.nodes.start == self.nodes.len() { settings } else { self.open.settings & settings };
        self.nodes.push(node);
    }

    /// Tells whether there was any word.
    fn words(&mut self, text: &str, settings: u32) -> bool {
        let before = self.open.text.len();
        for (place, word) in text.split(|c: char| c.is_ascii_whitespace() || c == '\u{a0}').enumerate() {
            self.has_gap |= place > 0;
            if !word.is_empty() {
                self.open.text.extend((std::mem::take(&mut self.has_gap) && !self.open.text.is_empty()).then_some(' '));
                self.open.text.push_str(word);
            }
        }
        let added = self.open.text.len() - before;
        for (setting, count) in
            [(LINK, &mut self.open.linked), (CONTROL, &mut self.open.in_controls), (BOLD, &mut self.open.bold)]
        {
            *count += if settings & setting == 0 { 0 } else { added };
        }
        added > 0
    }

    fn children(&mut self, parent: NodeRef<'a, Node>, holder: usize, settings: u32) {
        for child in parent.children() {
            match (child.value(), ElementRef::wrap(child)) {
                (Node::Text(text), _) if self.words(text, settings) => self.add(child.id(), settings),
                (_, Some(element)) => self.element(element, holder, settings),
                _ => {}
            }
        }
    }

    fn element(&mut self, element: ElementRef<'a>, holder: usize, outer: u32) {
        let name = element.value().name();
        let own = if name == "a" && is_only_a_target(element) { 0 } else { setting_of(name) };
        let (mut settings, mut classes, mut hides) = (outer | own, "", false);
        for (key, value) in element.value().attrs() {
            match key {
                "class" => classes = value,
                "role" => settings |= setting_of(value),
                "aria-hidden" if value == "true" => settings |= ARIA_HIDDEN,
                "hidden" => hides = true,
                "style" => hides |= crate::document::html::hides(value),
                "id" | "name" if self.anchor == Some(value) && self.anchored.is_none() => {
                    let follows_open = is_block(name) && self.open.nodes.start < self.nodes.len();
                    self.anchored = Some(self.passages.len() + usize::from(follows_open));
                }
                _ => {}
            }
        }
        match name {
            "script" if is_tex_script(element).is_some() => self.object(element, settings, Kind::Literal),
            "math" | "mjx-container" => self.object(element, settings, Kind::Literal),
            "head" | "script" | "style" | "template" | "svg" | "select" | "textarea" | "title" | "object"
            | "canvas" => self.unseen.push(element.id()),
            "img" if hides || is_pixel(element) || is_second_copy(element) => self.unseen.push(element.id()),
            "img" | "iframe" | "video" | "audio" | "embed" | "hr" => self.object(element, settings, Kind::Text),
            "br" if ends_paragraph(element) => self.close(holder),
            "br" => self.has_gap = true,
            _ if is_block(name)
                || heading_level(name).is_some()
                || matches!(name, "body" | "dialog")
                || holds_blocks(element) =>
            {
                self.block(element, holder, settings | if hides { HIDDEN } else { 0 }, classes, hides)
            }
            _ if hides || is_for_screen_readers(classes) || is_permalink(element) => self.unseen.push(element.id()),
            _ => {
                if !self.has_gap && self.is_glued(element, classes) {
                    self.has_gap = true;
                    self.set_apart.push(element.id());
                }
                self.open.links += usize::from(own == LINK);
                self.children(*element, holder, settings);
            }
        }
    }

    /// Two styled neighbours that each are a word or more, such as a label and a price.
    fn is_glued(&self, element: ElementRef<'_>, classes: &str) -> bool {
        let is_box = |one: ElementRef<'_>| {
            matches!(one.value().name(), "a" | "button" | "label" | "time") || attribute(one, "class").is_some()
        };
        let follows_box = || element.prev_sibling().and_then(ElementRef::wrap).is_some_and(is_box);
        let starts_word = || {
            element.text().next().is_some_and(|text| {
                text.len() > 1
                    && text.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || "$€£".contains(c))
            })
        };
        let ends_word = self.open.text.len() > 1 && self.open.text.ends_with(|c: char| c.is_ascii_alphanumeric());
        ends_word && (!classes.is_empty() || is_box(element)) && follows_box() && starts_word()
    }

    fn object(&mut self, element: ElementRef<'_>, settings: u32, kind: Kind) {
        self.open.pictures += usize::from(kind == Kind::Text);
        self.open.kind = if self.open.text.is_empty() && self.open.kind == Kind::Text { kind } else { self.open.kind };
        self.add(element.id(), settings);
    }

    fn block(&mut self, element: ElementRef<'a>, parent: usize, settings: u32, classes: &str, hides: bool) {
        self.close(parent);
        let (name, at, start) = (element.value().name(), self.holders.len(), self.passages.len());
        // Numbers in a class tell one post or product from the next.
        let own_path = fold_hash(
            name.bytes().chain(classes.bytes().take_while(|byte| *byte != b' ').filter(|byte| !byte.is_ascii_digit())),
        );
        let above = &self.holders[parent];
        let path = own_path ^ above.own_path.rotate_left(21) ^ self.holders[above.parent].own_path.rotate_left(42);
        self.holders.push(Holder {
            element,
            parent,
            depth: above.depth + 1,
            passages: start..start,
            path,
            own_path,
            hides,
        });
        match name {
            "pre" => self.whole(element, settings, Kind::Literal),
            "table" if holds_data(element) => self.whole(element, settings, Kind::Table),
            _ => self.children(*element, at, settings),
        }
        self.close(at);
        self.holders[at].passages.end = self.passages.len();
    }

    fn whole(&mut self, element: ElementRef<'_>, settings: u32, kind: Kind) {
        for node in element.descendants() {
            let within = node.parent().and_then(ElementRef::wrap).map(|parent| parent.value().name());
            match node.value() {
                Node::Text(text) if !matches!(within, Some("script" | "style")) => {
                    _ = self.words(text, settings | if within == Some("a") { LINK } else { 0 })
                }
                Node::Element(tag) => {
                    self.has_gap |= is_block(tag.name()) || tag.name() == "br";
                    let is_anchor = self.anchor.is_some() && tag.id() == self.anchor;
                    self.anchored = self.anchored.or(is_anchor.then_some(self.passages.len()));
                }
                _ => {}
            }
        }
        self.open.kind = kind;
        self.add(element.id(), settings);
    }
}

/// A second break in a row.
fn ends_paragraph(line_break: ElementRef<'_>) -> bool {
    let before = line_break
        .prev_siblings()
        .take(2)
        .find(|node| node.value().as_text().is_none_or(|text| !text.trim().is_empty()));
    before.and_then(ElementRef::wrap).is_some_and(|before| before.value().name() == "br")
}

/// A link around a card, or a component of the page's own.
fn holds_blocks(element: ElementRef<'_>) -> bool {
    element
        .child_elements()
        .any(|child| is_block(child.value().name()) || heading_level(child.value().name()).is_some())
}

/// Else it lays the page out.
fn holds_data(table: ElementRef<'_>) -> bool {
    let (mut cells, mut blocks) = (0, 0);
    for inner in table.descendent_elements().skip(1).take(300) {
        match inner.value().name() {
            "table" | "h1" | "h2" | "form" | "article" => return false,
            "td" | "th" => cells += 1,
            "div" | "p" | "br" | "li" => blocks += 1,
            _ => {}
        }
    }
    cells >= 4 && blocks <= 2 * cells
}

fn is_pixel(image: ElementRef<'_>) -> bool {
    matches!(attribute(image, "width"), Some("0" | "1"))
}

/// The image in a `noscript`, where a lazy one beside it has an address too.
fn is_second_copy(image: ElementRef<'_>) -> bool {
    let Some(fallback) = image.parent().and_then(ElementRef::wrap).filter(|parent| parent.value().name() == "noscript")
    else {
        return false;
    };
    let lazy = |other: Option<_>| {
        ["data-src", "data-original", "data-lazy-src"].iter().find_map(|name| attribute(other?, name))
    };
    lazy(fallback.prev_siblings().find_map(ElementRef::wrap)).is_some()
        || lazy(fallback.next_siblings().find_map(ElementRef::wrap))
            .is_some_and(|address| attribute(image, "src") == Some(address))
}

fn is_for_screen_readers(classes: &str) -> bool {
    classes
        .split(' ')
        .any(|class| matches!(class, "sr-only" | "screen-reader-text" | "visually-hidden" | "visuallyhidden"))
}

fn is_permalink(element: ElementRef<'_>) -> bool {
    element.value().name() == "a"
        && element.text().next().is_some_and(|text| matches!(text, "¶" | "§" | "#" | "🔗"))
        && element.text().nth(1).is_none()
}

/// XHTML's `<a id="…"/>` stays open when it is read as HTML, and would make a link of all that follows.
fn is_only_a_target(anchor: ElementRef<'_>) -> bool {
    attribute(anchor, "href").is_none() && attribute(anchor, "id").or_else(|| attribute(anchor, "name")).is_some()
}
